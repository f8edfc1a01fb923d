"""The review app over HTTP: its guards, its SPARQL endpoint, and life beside a crawl."""

import json
import os
import subprocess
import threading
from urllib.parse import urlencode

import pytest
from mockportal import COURSES, Commands, Portal, S, labels
from rdflib import Graph
from reviewing import reviewing

COUNT = "SELECT (COUNT(*) AS ?n) { ?course a :Course }"
KNOTS = "urn:ontocrawl:127.0.0.1:rope-making"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Portal().start() as portal:
        run = Commands(portal, tmp_path_factory.mktemp("review"))
        run.graph()
        with reviewing(run) as started:
            started.site = portal
            yield started
        portal.shutdown()


def ask(app, query, accept="*/*"):
    return app.request("GET", "/sparql?" + urlencode({"query": query}), None, {"Accept": accept})


def count(app):
    return int(json.loads(ask(app, COUNT)[1])["results"]["bindings"][0]["n"]["value"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_write_from_elsewhere_is_refused(app, headers):
    form = {"iri": KNOTS, "verdict": "rejected"}
    assert app.request("POST", app.portal + "entities", form, headers)[0] == 403
    assert count(app) == len(COURSES)


def test_a_decision_shows_in_sparql_at_once(app):
    own = {"Origin": app.url[:-1], "Sec-Fetch-Site": "same-origin"}
    app.request("POST", app.portal + "entities", {"iri": KNOTS, "verdict": "rejected"}, own)
    assert count(app) == len(COURSES) - 1
    app.request("POST", "/undo", {})
    assert count(app) == len(COURSES)


def test_a_whole_filter_is_not_judged_if_it_is_no_longer_what_was_shown(app):
    status, text, _ = app.request(
        "POST", app.portal + "entities", {"shown": 2, "verdict": "rejected"}
    )
    assert (status, "has changed" in text, count(app)) == (400, True, len(COURSES))


def test_accepting_all_leaves_what_was_rejected(app):
    app.request("POST", app.portal + "entities", {"iri": KNOTS, "verdict": "rejected"})
    assert (
        app.request("POST", app.portal + "entities", {"shown": 9, "verdict": "accepted"})[0] == 303
    )
    assert count(app) == len(COURSES) - 1
    assert app.request("POST", "/undo", {"decision": "abc"})[0] == 400
    for _ in range(2):
        app.request("POST", "/undo", {})


def test_the_protocol_has_three_ways_to_ask_and_several_formats(app):
    direct = {"Content-Type": "application/sparql-query", "Accept": "text/csv"}
    assert app.request("POST", "/sparql", COUNT, direct)[1].split() == ["n", "5"]
    assert json.loads(app.request("POST", "/sparql", {"query": "ASK { ?s ?p ?o }"})[1])["boolean"]
    _, text, headers = ask(app, "CONSTRUCT WHERE { ?s a :Course ; rdfs:label ?name }")
    assert labels(Graph().parse(data=text, format=headers.get_content_type()), S.Course) == sorted(
        COURSES
    )
    in_page = f"SELECT ?o {{ GRAPH <{app.site.url}/courses/rope-making> {{ ?s :credits ?o }} }}"
    assert ask(app, in_page, "text/csv;q=0.9, application/sparql-results+xml;q=0.1")[1].split() == [
        "o",
        "3",
    ]


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <{}> {{ ?s ?p ?o }}",
        "sErViCe SILENT <{}> {{ ?s ?p ?o }}",
        "FILTER(1<2)SERVICE site:#>\n{{ ?s ?p ?o }}",
        "?a ?b true.SERVICE<{}>{{ ?s ?p ?o }}",
        "\\u0053ERVICE <{}> {{ ?s ?p ?o }}",
    ],
)
def test_service_is_refused(app, pattern):
    endpoint = f"{app.site.url}/endpoint"
    assert (
        ask(app, f"PREFIX site: <{endpoint}> SELECT * {{ {pattern.format(endpoint)} }}")[0] == 400
    )
    assert not any("endpoint" in path for path in app.site.log)


def test_the_word_service_is_otherwise_harmless(app):
    query = 'SELECT ?service { BIND("Service desk" AS ?service) } # service'
    assert ask(app, query, "text/csv")[1].splitlines() == ["service", "Service desk"]


def test_updates_are_refused(app):
    update = "DELETE WHERE { ?s ?p ?o }"
    answers = [
        app.request("POST", "/sparql", {"update": update}),
        app.request("POST", "/sparql", update, {"Content-Type": "application/sparql-update"}),
        ask(app, update),
    ]
    assert [(status, "only reads" in text) for status, text, _ in answers] == [
        (403, True),
        (403, True),
        (400, True),
    ]
    assert count(app) == len(COURSES)


def test_an_endless_query_is_stopped_and_the_next_one_answered(app):
    patterns = " . ".join(f"?s{n} ?p{n} ?o{n}" for n in range(7))
    status, text, _ = ask(app, f"SELECT (COUNT(*) AS ?n) {{ {patterns} }}")
    assert (status, text) == (409, "the query was stopped after 10 seconds\n")
    assert count(app) == len(COURSES)


@pytest.mark.parametrize(
    "path",
    [
        "entity?iri=x",
        "collections/x",
        "entities?collection=x",
        "tree?under=x",
        "../x/",
        "../../graph.x",
    ],
)
def test_what_does_not_exist_gets_a_message(app, path):
    status, text, _ = app.request("GET", app.portal + path, None, {"Accept": "text/html"})
    assert (status in (400, 404), "That did not work" in text) == (True, True)


def test_a_decision_taken_while_a_crawl_runs_is_in_that_crawls_output(run):
    run.graph()
    reached, decided = threading.Event(), threading.Event()
    html = run.portal.pages["/courses/sail-repair"]
    run.portal.pages["/courses/sail-repair"] = lambda: (reached.set(), decided.wait(60), html)[2]
    with reviewing(run) as app:
        crawl = run.start_crawl()
        assert reached.wait(60)
        assert "It is running" in app.request("GET", app.portal)[1]
        app.request("POST", app.portal + "entities", {"iri": KNOTS, "verdict": "rejected"})
        decided.set()
        assert run.finish(crawl).returncode == 0
        assert "Rope Making" not in app.request("GET", app.portal + "changes?kind=gone")[1]
    assert "Rope Making" not in labels(Graph().parse(run.folder / "out.nt"), S.Course)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another account")
def test_another_account_is_refused(app):
    curl = ["curl", "--silent", "--noproxy", "*", app.url + "sparql"]
    assert "only the account" in subprocess.check_output(curl, user=65534, text=True)
    assert "only the account" not in subprocess.check_output(curl, text=True)
