"""`ontocrawl explain`, on the workspace of a real crawl."""

from contextlib import closing

import pytest
from mockportal import SCHOOL, Commands, Portal, S, bullets, link, page, redirect

from ontocrawl.api import explain
from ontocrawl.errors import InputError, OntocrawlError
from ontocrawl.workspace.store import StoreReader

MENTORS = ":mentors a owl:ObjectProperty ; rdfs:domain :Person ; rdfs:range :Person ."
BOATS = ["Harbour Light", "Northern Star", "Spring Tide", "Morning Breeze"]


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    """The portal is gone by the time that anything is explained."""
    with Portal().start() as portal:
        links = {"Gone": "/gone", "Log out": "/logout", "Private": "/private/", "Old": "/old"}
        links |= {"Guide": "/guide.pdf", "Partner": "http://partner.example/", "Fleet": "/fleet"}
        portal.pages |= {
            "/": page("Welcome", "<p>" + " and ".join(link(*each) for each in links.items())),
            "/old": redirect("/new"),
            "/new": page("New"),
            "/fleet": page("Fleet", bullets(f"<b>{b}</b> <i>{len(b)} tons</i>" for b in BOATS)),
        }
        run = Commands(portal, tmp_path_factory.mktemp("explain"))
        (run.folder / "school.ttl").write_text(SCHOOL.read_text() + MENTORS)
        run.done = run.crawl(ontology="school.ttl", deny="/private/")
        portal.shutdown()
    assert run.done.returncode == 0, run.done.output
    return run


def told(run, subject, **options):
    (explanation,) = explain(subject, run.folder / ".ontocrawl", **options)
    return "\n".join(explanation.lines)


def test_an_entity_has_its_evidence_quotes_and_pages(crawled):
    text = told(crawled, "bell founding")
    assert text.startswith("Bell Founding: Course, confidence")
    for part in (
        "taken as Course",
        "for: its headings, titles or addresses name the class",
        "rival classes:",
        "taughtBy: Oona Trevisick",
    ):
        assert part in text
    assert f'credits: 5\n    "Credits: 5" on {crawled.portal.url}/courses/bell-founding' in text
    assert "not in the graph" not in text
    assert "table" not in text
    assert told(crawled, "urn:ontocrawl:127.0.0.1:bell-founding") == text


def test_a_page_is_saved_as_the_crawl_read_it(crawled):
    path = "/teachers/zoe-marchetti"
    done = crawled.ontocrawl("explain", crawled.portal.url + path, "--save-page", "page.html")
    assert done.returncode == 0, done.output
    assert (crawled.folder / "page.html").read_text("utf-8-sig") == crawled.portal.pages[path]


def test_suggestions_are_counted_kept_and_shown(crawled):
    assert "1 relation is only suggested" in crawled.done.output
    (path,) = (crawled.folder / ".ontocrawl").glob("*.sqlite")
    with closing(StoreReader(path)) as store:
        assert [each.property for each in store.suggestions()] == [str(S.mentors)]
    assert "Teacher mentors Teacher: the ontology allows it" in told(crawled, "O. Trevisick")


@pytest.mark.parametrize(
    ("path", "parts"),
    [
        ("/courses/", [": fetched", 'link "Courses"', "is the start page", "taken as Course"]),
        ("/fleet", [": fetched", "left out", "Harbour Light", "No entity came from it"]),
        ("/gone", ["not read: HTTP 404", 'link "Gone"']),
        ("/old", ["redirects to", "/new"]),
        ("/logout", ["not fetched: its words say that it acts", "--trust '/logout'"]),
        ("/private/", ["not fetched: deny=/private/"]),
        ("/guide.pdf", ["not that of a web page"]),
        ("/unlinked", ["no page that was read links to it"]),
    ],
)
def test_what_became_of_a_page(crawled, path, parts):
    text = told(crawled, crawled.portal.url + path)
    assert [part for part in parts if part not in text] == [], text


def test_what_is_no_entity(crawled):
    assert "outside the portal" in told(crawled, "http://partner.example/")
    assert "seen, but not an entity" in told(crawled, "Harbour Light")
    with pytest.raises(InputError, match="the nearest are: Bell Founding;"):
        told(crawled, "Bel Fonding")
    with pytest.raises(InputError, match="has no portal 'other'; there are: 127"):
        told(crawled, "Bell Founding", portal="other")


def test_a_budget_and_a_pipeline_are_named_as_causes(run):
    pipelines = 'ITEM_PIPELINES={"examples.privacy.PrivacyPipeline": 300}'
    run.graph("-s", pipelines)
    assert "school.example (not in the graph)" in told(run, "Oona Trevisick")
    run.graph(max_pages=3, fresh="true")
    assert "max_pages=3 was reached" in told(run, run.portal.url + "/courses/sail-repair")


def test_the_command_changes_nothing_and_prints_no_control_characters(crawled):
    (path,) = (crawled.folder / ".ontocrawl").glob("*.sqlite")
    before = path.read_bytes()
    assert "Rope Making: Course" in crawled.ontocrawl("explain", "Rope Making").output
    done = crawled.ontocrawl("explain", crawled.portal.url + "/\x1b[2J")
    assert (done.returncode, "\x1b" in done.output) == (0, False)
    assert path.read_bytes() == before


def test_a_missing_or_damaged_workspace_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no crawl"):
        explain("Ada", tmp_path / "none")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "a.sqlite").write_bytes(b"x" * 999)
    with pytest.raises(OntocrawlError, match="not a database"):
        explain("Ada", tmp_path)
