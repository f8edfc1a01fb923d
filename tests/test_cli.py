"""The `ontocrawl` command, run from a folder with no Scrapy project."""

import json

import pytest
from mockportal import COURSES, SCHOOL, UNTHROTTLED, S, facts, labels, school_pages
from rdflib import Graph, Namespace

from ontocrawl.cli.demo.facts import load

EDU = Namespace("urn:ontocrawl:ontology:education#")


@pytest.fixture(autouse=True)
def _no_project(run):
    del run.env["SCRAPY_SETTINGS_MODULE"]


def test_the_demo_finds_what_is_true_of_its_university(run, tmp_path):
    done = run.ontocrawl("demo")
    assert done.returncode == 0, done.output
    graph, truth = Graph().parse(tmp_path / "ontocrawl-demo" / "university.ttl"), load()
    assert labels(graph, EDU.University) == [truth.name]
    assert labels(graph, EDU.Department) == sorted(each.name for each in truth.departments)
    assert labels(graph, EDU.Course) == sorted(each.name for each in truth.courses)
    assert labels(graph, EDU.Professor) == sorted(
        p.name for p in truth.people if p.role == "professor"
    )
    assert facts(graph, EDU.taught_By) == {(c.name, c.teacher) for c in truth.courses}
    assert facts(graph, EDU.provided_By_Program) == {
        (p.name, p.department) for p in truth.programmes
    }
    assert facts(graph, EDU.publication_Year) == {(p.name, str(p.year)) for p in truth.publications}
    assert truth.clubs[0].name not in map(str, graph.objects())


def test_many_portals_into_one_graph_where_a_failing_one_keeps_its_part(
    run, portal, elsewhere, tmp_path
):
    others = {f"{name} II": details for name, details in COURSES.items()}
    elsewhere.pages = school_pages(others)
    (tmp_path / "portals.toml").write_text(
        f"[defaults]\nontology = '{SCHOOL}'\n"
        f"[portals.one]\nurl = '{portal.url}'\n[portals.two]\nurl = '{elsewhere.url}'\n"
    )
    for expected in (0, 3):
        done = run.ontocrawl("crawl", "--config", "portals.toml", "-o", "all.ttl", *UNTHROTTLED)
        assert done.returncode == expected, done.output
        assert labels(Graph().parse(tmp_path / "all.ttl"), S.Course) == sorted(COURSES | others)
        elsewhere.pages = {}


def test_bad_input_is_one_line(run, portal):
    done = run.ontocrawl("crawl", portal.url, "--ontology", "educaton", "-o", "out.ttl")
    assert (done.returncode, done.output.count("\n")) == (2, 1)
    assert "one of: books, education, products" in done.output


def test_ontology_shows_the_crop(run, tmp_path):
    lines = run.ontocrawl("ontology", SCHOOL, "--classes", "Person").output.splitlines()
    assert '├─ Apprentice  "apprentice"' in lines
    assert "Only as values: Course" in lines
    assert json.loads(run.ontocrawl("ontology", SCHOOL, "--json").output)["counts"]["classes"] == 4
    assert list(tmp_path.iterdir()) == []


def test_namesakes_on_two_portals_stay_apart_and_no_old_graph_escapes_a_new_pipeline(
    run, portal, elsewhere, tmp_path
):
    elsewhere.pages = school_pages({name: (n + 1, by) for name, (n, by) in COURSES.items()})
    command = [
        "crawl",
        portal.url,
        elsewhere.url,
        "--ontology",
        SCHOOL,
        "-o",
        "all.nt",
        *UNTHROTTLED,
    ]
    assert run.ontocrawl(*command).returncode == 0
    assert labels(Graph().parse(tmp_path / "all.nt"), S.Course) == sorted([*COURSES, *COURSES])
    assert len(labels(Graph().parse(tmp_path / "all.nt"), S.Teacher)) == 4
    (tmp_path / "all.nt").unlink()
    elsewhere.pages = {}
    done = run.ontocrawl(*command, "-s", 'ITEM_PIPELINES={"examples.privacy.PrivacyPipeline": 300}')
    assert done.returncode == 3
    assert not (tmp_path / "all.nt").exists()


def test_records_keeps_the_order_of_many_files_and_reports_the_unreadable(run):
    names = [f"{number}.html" for number in range(20)]
    for name in names[:7] + names[8:]:
        (run.folder / name).write_text(f"<a rel=next href='http://x.example/{name}'>Next</a>")
    done = run.ontocrawl("records", *names, "--json")
    lines = [json.loads(line) for line in done.output.splitlines() if line.startswith("{")]
    assert [each["next"] for each in lines] == [
        f"http://x.example/{n}" for n in names if n != "7.html"
    ]
    assert (done.returncode, "cannot read 7.html" in done.output) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["--help"], {"scrapy", "rdflib", "lxml"}),
        (["crawl", "URL", "--ontology", SCHOOL, "-o", "a.nt"], {"aiohttp", "playwright"}),
    ],
    ids=["help", "a plain crawl"],
)
def test_a_command_does_not_import_what_it_does_not_use(run, arguments, unneeded):
    run.portal.pages = {"/": run.portal.pages["/courses/"]}
    run.env["PYTHONPROFILEIMPORTTIME"] = "1"
    output = run.ontocrawl(
        *(run.portal.url if each == "URL" else each for each in arguments)
    ).output
    imported = {line.rpartition("|")[2].strip() for line in output.splitlines()}
    assert imported & {"ontocrawl", *unneeded} == {"ontocrawl"}
