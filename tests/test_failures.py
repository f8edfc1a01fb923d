"""Each failure gives one clear message and its exit code, and loses nothing."""

import socket
import sqlite3
import threading

import pytest
from mockportal import SCHOOL, bullets, link, page

from ontocrawl.errors import StorageError
from ontocrawl.workspace.writing import PortalStore


@pytest.fixture
def fails(run, tmp_path):
    def check(code, message, *options, **arguments):
        (tmp_path / "out.nt").write_text("earlier")
        done = run.crawl(*options, **arguments)
        errors = [line for line in done.output.splitlines() if " ERROR: " in line]
        assert (done.returncode, len(errors)) == (code, 1), done.output
        assert message in errors[0]
        assert "Traceback" not in done.output
        assert (tmp_path / "out.nt").read_text() == "earlier"
        assert not list(tmp_path.glob(".*.part"))
        return done

    return check


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ontology": "missing.ttl"}, "missing.ttl does not exist"),
        ({"ontology": "broken.ttl"}, "cannot read broken.ttl: Parser error at line 2"),
        ({"classes": "Coarse"}, "no class 'Coarse'; the nearest are Course"),
        ({"url": None}, "url is missing"),
        ({"url": "file:///etc/passwd"}, "must be an http or https address"),
        ({"max_page": 3}, "did you mean max_pages?"),
    ],
)
def test_bad_input_is_refused_before_any_request(fails, portal, tmp_path, arguments, message):
    (tmp_path / "broken.ttl").write_text("<urn:a> a <urn:b> .\n<urn:c> ] .")
    fails(2, message, **arguments)
    assert portal.log == []


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("ONTOCRAWL_WORKSPCE=x", "did you mean ONTOCRAWL_WORKSPACE"),
        ('ITEM_PIPELINES={"no.Such": 300}', "cannot load the pipeline no.Such"),
    ],
)
def test_mistakes_in_settings(fails, setting, message):
    fails(2, message, "-s", setting)


def test_a_dead_start_url(fails, portal):
    portal.pages.clear()
    fails(3, f"{portal.url}/: HTTP 404")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        fails(3, "connection refused", url=f"http://127.0.0.1:{closed.getsockname()[1]}/")


def test_finding_nothing_says_why_and_shows_what_was_seen(fails, portal):
    boats = ("Kittiwake", "Fulmar", "Guillemot", "Petrel", "Shearwater")
    cards = bullets(f"<h3>{boat}</h3><p>A {n + 20}-foot lugger</p>" for n, boat in enumerate(boats))
    portal.pages = {"/": f"<p>{link('Fleet', '/fleet')}", "/fleet": page("Fleet", cards)}
    done = fails(4, "their words match no class")
    assert 'Left out is the list "Fleet" of 5 on /fleet (Kittiwake; Guillemot;' in done.output


def test_an_unwritable_output(fails, portal):
    fails(5, "cannot write out.nt/x.ttl", output=("-O", "out.nt/x.ttl"))
    assert portal.log == []


def test_a_full_disk(fails, tmp_path):
    (tmp_path / "full.nt").symlink_to("/dev/full")
    fails(5, "No space left", output=("-O", "full.nt"))


def test_the_ontology_is_never_overwritten(fails, tmp_path):
    (tmp_path / "mine.ttl").write_text(SCHOOL.read_text())
    fails(2, "is an input", output=("-O", "mine.ttl"), ontology="mine.ttl")


def test_one_portal_is_crawled_once_at_a_time(tmp_path):
    first, other = PortalStore(tmp_path, "a"), PortalStore(tmp_path, "b")
    with pytest.raises(StorageError, match="another crawl of this portal"):
        PortalStore(tmp_path, "a")
    first.close()
    other.close()


def test_a_newer_or_damaged_workspace_is_refused_untouched(tmp_path):
    store = PortalStore(tmp_path, "a")
    store.close()
    db = sqlite3.connect(store.path)
    db.execute("PRAGMA user_version = 999")
    db.close()
    for content, message in ((store.path.read_bytes(), "newer"), (b"x" * 999, "not a database")):
        store.path.write_bytes(content)
        with pytest.raises(StorageError, match=message):
            PortalStore(tmp_path, "a")
        assert store.path.read_bytes() == content


def test_a_server_that_hangs_is_not_waited_for_past_the_budget_of_time(run, portal):
    released = threading.Event()
    portal.pages["/about"] = lambda: released.wait(80) and "late"
    done = run.crawl(max_minutes=0.1)
    released.set()
    assert ("/about was not read: timed out" in done.output, portal.log.count("/about")) == (
        True,
        1,
    )
