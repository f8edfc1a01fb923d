"""Portals behind a login."""

import zlib
from contextlib import closing
from sqlite3 import connect

import pyoxigraph as ox
import pytest
from mockportal import COURSES, SCHOOL, UNTHROTTLED, Reply, S, facts, labels, link, page, redirect
from rdflib import Graph

from ontocrawl.errors import InputError
from ontocrawl.login import Login
from ontocrawl.portals import portal_from

SESSION, TOKEN = "s3ss10n-5ecret-77", "t0ken-5ecret-4242"


def test_secrets_reach_the_portal_and_nothing_else(run, portal, elsewhere, tmp_path):
    pages, portal.pages = portal.pages, {}
    pages["/"] = page(
        "Welcome", link("More courses", "/more") + link("Courses there", elsewhere.url)
    )
    pages["/more"] = redirect(f"{elsewhere.url}/about?key={TOKEN}")
    pages["/teachers/oona-trevisick"] = page(
        "Oona Trevisick", f"<p>Email: {SESSION}@school.example"
    )

    def guarded(path):
        sent = portal.headers[-1]
        is_in = sent["Cookie"] == f"id={SESSION}" and sent["Authorization"] == f"Bearer {TOKEN}"
        return pages.get(path, Reply(status=404)) if is_in else Reply(status=401)

    portal.fallback = guarded
    (tmp_path / "portals.toml").write_text(
        f'[portals.school]\nurl = "{portal.url}"\nontology = "{SCHOOL}"\n'
        f'allow = ["{elsewhere.url}"]\ncookies = {{ id = "{SESSION}" }}\n'
        'headers = { Authorization = "Bearer ${SCHOOL_TOKEN}" }\n'
    )
    command = ("crawl", "--config", "portals.toml", "-o", "out.nq", *UNTHROTTLED)
    command += ("-s", "LOG_LEVEL=DEBUG", "-s", "COOKIES_DEBUG=True", "-s", "CONCURRENT_REQUESTS=1")
    assert "SCHOOL_TOKEN, which is not set" in run.ontocrawl(*command).output
    run.env["SCHOOL_TOKEN"] = TOKEN
    done = run.ontocrawl(*command)
    assert done.returncode == 0, done.output
    assert set(COURSES) <= set(labels(Graph().parse(data=_triples(tmp_path / "out.nq")), S.Course))
    assert len(elsewhere.log) > 2
    written = [done.output, *elsewhere.log, *map(str, elsewhere.headers)]
    files = (path for path in tmp_path.rglob("*") if path.is_file() and path.name != "portals.toml")
    written += (path.read_text("latin-1") for path in files)
    with closing(connect(next(tmp_path.glob(".ontocrawl/*.sqlite")))) as db:
        pages = db.execute("SELECT observation FROM visits WHERE observation NOT NULL")
        written += (str(zlib.decompress(data)) for (data,) in pages)
    assert not [text for text in written if "5ecret" in text]


def _triples(path):

    return "".join(f"{quad.triple} .\n" for quad in ox.parse(path=path))


def login(url="https://school.example", **arguments):
    return Login(portal_from({"url": url, "ontology": "education"} | arguments))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.school.example/a", True),
        ("http://school.example/", False),
        ("https://school.example:8443/", False),
        ("https://cdn.school.example/", False),
    ],
)
def test_where_a_login_goes(url, expected):
    assert login(cookies="a=b").is_for(url) is expected


def test_cookies_may_be_pasted_as_a_browser_shows_them():
    assert login(cookies="a=1; b=x=y;", headers="Cookie: c=3").cookies == {
        "a": "1",
        "b": "x=y",
        "c": "3",
    }


@pytest.mark.parametrize("arguments", [{"cookies": SESSION}, {"headers": f"X-Key: a\r{SESSION}"}])
def test_a_malformed_secret_is_not_repeated_in_the_error(arguments):
    with pytest.raises(InputError, match="write each of the") as caught:
        login(**arguments)
    assert SESSION not in str(caught.value)


@pytest.mark.parametrize(
    "written",
    ["s%3Aab12/cd34+e=", "s:ab12/cd34%2Be%3d", "s%253Aab12%252Fcd34+e=", r"s:ab12\/cd34&#43;e="],
)
def test_a_secret_is_hidden_however_it_is_escaped(written):
    hide = login(cookies="id=s%3Aab12/cd34+e=; campus=Navigation").secrets.hide
    assert hide(f"Navigation?t={written}&a") == "Navigation?t=REDACTED&a"


@pytest.mark.parametrize(
    ("cookies", "text", "hidden"),
    [
        ("k=a8F3", "/x?key=a8F3&b /a8F3/ ba8F3", "/x?key=REDACTED&b /REDACTED/ ba8F3"),
        ("user=ana3; sid=a8F3", "ana3@a.example a8F3", "ana3@a.example REDACTED"),
        ("k=${KEY}", "Hello swordfish, %3Dswordfish", "Hello REDACTED, %3DREDACTED"),
        ("k=${PIN}", "?pin=x7 and x7", "?pin=REDACTED and x7"),
        ("lang=en; ok=1", "?lang=en&id=1 <p lang=en>en", "?lang=REDACTED&id=1 <p lang=en>en"),
    ],
)
def test_a_short_secret_is_hidden_and_ordinary_text_is_not(cookies, text, hidden, monkeypatch):
    monkeypatch.setenv("KEY", "swordfish")
    monkeypatch.setenv("PIN", "x7")
    assert login(cookies=cookies).secrets.hide(text) == hidden


def test_links_that_must_carry_the_token_are_followed(run, portal):
    pages, portal.pages = portal.pages, {}

    def guarded(target):
        path, _, query = target.partition("?")
        if path not in pages or (path != "/" and query != "auth=k9Zq1"):
            return Reply(status=404)
        return pages[path].replace('">', '?auth=k9Zq1">')

    portal.fallback = guarded
    done = run.crawl("-s", "LOG_LEVEL=DEBUG", headers="X-Key: k9Zq1")
    written = (run.folder / "out.nt").read_text()
    assert len(facts(Graph().parse(data=written), S.credits)) == len(COURSES)
    assert "k9Zq1" not in written + done.output


def test_the_word_that_stands_for_a_secret_does_not_summon_it():
    secrets = login(cookies=f"id={SESSION}").secrets
    assert secrets.reveal("/post?text=REDACTED") == "/post?text=REDACTED"
