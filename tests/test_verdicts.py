"""Sites that give less than they have, and what a search then says about its answer."""

import json
import re
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from mockportal import UNTHROTTLED, Reply, link, page, redirect
from test_deepweb import HOUSES, MANY, deepweb, ranked
from test_forms import select
from test_rewriting import CROP, MATCHER, query

from ontocrawl.cli.demo.library import BOOKS
from ontocrawl.forms.deepweb.answers import federate
from ontocrawl.forms.deepweb.harvesting import harvest
from ontocrawl.forms.deepweb.query import asked_class
from ontocrawl.forms.deepweb.results import Reader
from ontocrawl.forms.deepweb.searching import explain, search
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.source import Source
from ontocrawl.forms.deepweb.verdicts import Extent
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import portal_regions
from ontocrawl.text.vocabulary import Vocabulary

VOCABULARY = Vocabulary(CROP)
AUTHOR = "Noor Haddadi"
BY_HER = f"author = {AUTHOR}"
HERS = sorted(book.title for book in MANY if book.author == AUTHOR)
BOXES = "<p>Title <input name=title><p>Author <input name=author>"
RANGE = "<p>Pages <input name=min> to <input name=max>"
HEADINGS = ("Title", "Author", "Publisher", "Year", "Pages")


def table(books, headings=HEADINGS):
    rows = "".join("<tr>" + "".join(f"<td>{cell}" for cell in book) for book in books)
    return "<table><tr>" + "".join(f"<th>{x}" for x in headings) + f"{rows}</table>"


def paged(found, asked, headings=HEADINGS):
    start = int(asked.get("start", 0))
    more = link("Next", "/find?" + urlencode(asked | {"start": start + 10}))
    return table(found[start : start + 10], headings) + (more if found[start + 10 :] else "")


def loosely(asked, text):
    return asked.casefold() in text.casefold()


def matching(asked, books=MANY, fits=loosely):
    fields = [name for name in ("title", "author", "publisher") if name in asked]
    return [
        book
        for book in books
        if all(fits(asked[name], getattr(book, name)) for name in fields)
        if int(asked.get("min", 0)) <= book.pages <= int(asked.get("max", 9999))
    ]


def catalogue(portal, controls=BOXES, shows=paged, finds=matching, method="get"):
    form = f'<form action="/find" method={method}>{controls}<p><button>Search</button></form>'

    def results(path):
        if not path.startswith("/find"):
            return Reply("Not found", 404)
        asked = dict(parse_qsl(path.partition("?")[2]) + parse_qsl(portal.current.body))
        shown = (
            shows(found, asked) if (found := finds(asked)) else "<p>Sorry, we have no such book."
        )
        return shown if isinstance(shown, Reply) else page("Catalogue", form + shown)

    portal.pages, portal.fallback = {"/": page("Catalogue", form)}, results


def converse(portal, *where, steps=search):
    """The source once it has ended, and its answers. Plain HTTP is quicker than a crawl."""
    conditions, session = query(*where), Session(f"{portal.url}/", may_submit=steps is not explain)
    reader = Reader(VOCABULARY, asked_class([x.prop for x in conditions], CROP), conditions)
    begun = steps(session, conditions, reader) if conditions else harvest(session, reader)
    source = Source(session, begun, Scope(session.url), MATCHER, Withheld())
    while source.has_next:
        lead = source.next_lead()
        try:
            reply = build_opener(ProxyHandler({})).open(lead.url, lead.body and lead.body.content)
        except HTTPError as error:
            reply = error
        with reply:
            html = reply.read().decode()
        if reply.status == 200:
            source.read_forms(html, reply.url, "utf-8")
            parsed = parse_page(html, reply.url)
            parsed.observation.regions = portal_regions(parsed)
            source.receive(parsed.observation, "")
        else:
            source.receive(None, f"HTTP {reply.status}")
    found = reader.entities(reader.findings(session.haul.answers, session.haul.details))
    return source, federate([list(found.values())], conditions, reader)


def whole_answer(portal, *where):
    source, answers = converse(portal, *where)
    assert source.verdict.is_complete, source.verdict
    return sorted(entity.label for entity, _ in answers.ranked)


def titles(test, books=MANY):
    return sorted(book.title for book in books if test(book))


@pytest.mark.parametrize(
    "preset",
    [
        "Publisher " + select("publisher", *HOUSES),
        f"Publisher <select name=publisher><option>{HOUSES[0]}<option value=''>All</select>",
        "<label><input type=checkbox name=max value=250 checked> Short books only</label>",
        "Pages <input name=min value=200> to <input name=max value=300>",
        "<label>Max pages <input type=range name=max min=1 max=9999 value=250></label>",
    ],
    ids=["no any", "any is not chosen", "ticked", "filled in", "slider"],
)
def test_a_forms_presets_do_not_narrow_the_answer(portal, preset):
    catalogue(portal, f"{BOXES}<p>{preset}")
    assert whole_answer(portal, BY_HER) == HERS


def test_presets_are_explained_and_harvested(portal):
    catalogue(portal, f"{BOXES}<p>Publisher {select('publisher', *HOUSES)}")
    told = converse(portal, BY_HER, steps=explain)[0].verdict.evidence
    assert f"it presets Publisher ({HOUSES[0]}), so it is asked in {len(HOUSES)} ways" in told
    assert whole_answer(portal) == titles(bool)


@pytest.mark.parametrize(
    ("where", "true"),
    [
        ("title contains Tides", titles(lambda book: "Tides" in book.title)),
        (BY_HER.lower(), HERS),
        ("author = Nobody Atall", []),
    ],
)
def test_a_box_that_takes_only_whole_values_in_their_own_case(portal, where, true):
    catalogue(portal, finds=lambda asked: matching(asked, fits=str.__eq__))
    assert whole_answer(portal, where) == true


def test_a_single_hit_may_lead_straight_to_its_own_page(portal):
    catalogue(portal, shows=lambda found, asked: redirect("/book/7"))
    book = BOOKS[0]
    fields = "".join(f"<dt>{x}<dd>{y}" for x, y in zip(HEADINGS[1:], book[1:], strict=True))
    portal.pages["/book/7"] = page(book.title, f"<dl>{fields}</dl>")
    assert whole_answer(portal, f"author = {book.author}", f"pages = {book.pages}") == [book.title]


def refusing(found, _):
    return table(found) if len(found) < 15 else "<p>Too many matches. Please narrow your search."


def limited(found, _):
    return table(found[:15])


def expiring(found, asked):
    is_late = int(asked.get("start", 0)) > 10
    return (
        "<p>Your session has expired."
        if is_late
        else f"<p>{len(found)} results{paged(found, asked)}"
    )


@pytest.mark.parametrize(
    ("shows", "evidence"),
    [
        (refusing, 'it withholds its results (it says "Too many matches.'),
        (limited, "it shows at most 15 results"),
        (expiring, f"it states {len(HERS)} results, and 20 could be read"),
    ],
)
def test_an_answer_that_is_cut_short_is_asked_in_parts_or_else_called_partial(
    portal, shows, evidence
):
    catalogue(portal, BOXES + RANGE, shows)
    assert whole_answer(portal, BY_HER) == HERS
    assert whole_answer(portal, BY_HER, "pages > 1") == HERS
    catalogue(portal, BOXES, shows)
    source = converse(portal, BY_HER)[0]
    assert source.failure or source.verdict.extent is Extent.PARTIAL
    assert evidence in (source.failure or source.verdict.reasons)


def a_taste(found, asked):
    whole = link("See all results", "/find?" + urlencode(asked | {"whole": 1}))
    acting = link("Mark all as read", "/find?" + urlencode(asked | {"mark": 1}))
    if "mark" in asked:
        return "<p>Done."
    return table(found) if "whole" in asked else f"{table(found[:7])}<p>{acting}<p>{whole}"


def two_pages(found, asked):
    is_cut = found[20:] and asked.get("start") == "10"
    remark = "<p>No further results can be shown for a search as wide as this." if is_cut else ""
    return paged(found[:20], asked) + remark


@pytest.mark.parametrize("shows", [a_taste, two_pages, lambda found, _: table(found[:16])])
def test_a_list_that_only_seems_to_end_is_not_taken_for_the_answer(portal, shows):
    catalogue(portal, BOXES + RANGE, shows)
    assert whole_answer(portal, BY_HER) == HERS


def test_a_full_page_is_no_limit_where_other_lists_go_on(portal):
    books = [book for book in MANY if book.author != AUTHOR or book.title in HERS[:10]]
    catalogue(portal, finds=lambda asked: matching(asked, books))
    assert whole_answer(portal, BY_HER) == HERS[:10]


@pytest.mark.parametrize(
    ("extra", "count"), [("", len(HERS)), ("<input type=hidden name=do value=delete>", 10)]
)
def test_a_pager_that_posts_is_followed_unless_it_may_act(portal, extra, count):
    def shows(found, asked):
        start = int(asked.get("start", 0))
        sent = asked | {"start": start + 10}
        hidden = "".join(f'<input type=hidden name={x} value="{y}">' for x, y in sent.items())
        pager = f"<form method=post action=/find>{hidden}{extra}<button>Next</button></form>"
        return table(found[start : start + 10]) + (pager if found[start + 10 :] else "")

    catalogue(portal, shows=shows, method="post")
    source, answers = converse(portal, BY_HER)
    assert (len(answers.ranked), source.verdict.is_complete) == (count, not extra)


def test_a_form_that_only_fails_is_not_asked_on_and_on(portal):
    catalogue(portal, shows=lambda *_: Reply("Forbidden", 403))
    source = converse(portal, BY_HER)[0]
    assert "HTTP 403" in source.failure
    assert source.session.submissions == 4


def test_one_row_does_not_make_a_year_of_a_count_of_pages(portal):
    odd = ("Title", "Author", "Publisher", "Vintage", "Bulk")
    catalogue(portal, shows=lambda found, asked: paged(found, asked, odd))
    book = MANY[0]
    answers = converse(portal, f"title = {book.title}", "pages > 300")[1]
    assert [list(values) for values in answers.failing.values()] == [[str(book.pages)]]


def test_a_header_of_plain_cells_is_told_by_its_links_that_sort(portal):
    def shows(found, asked):
        head = "".join(f"<td>{link(x, f'/find?sort={x}')}" for x in HEADINGS)
        return table(found, ()).replace("<tr>", f"<tr>{head}", 1)

    catalogue(portal, shows=shows)
    true = titles(lambda book: book.author == AUTHOR and "Press" in book.publisher)
    source, answers = converse(portal, BY_HER, "publisher contains Press")
    assert sorted(entity.label for entity, _ in answers.ranked) == true
    assert source.session.haul.answers[0].regions[0].columns[2].header == "Publisher"


def test_results_that_fail_the_check_are_counted_with_their_values(portal):
    catalogue(portal)
    (line,) = converse(portal, "author = Haddadi")[1].rejections()
    assert f"left out: {len(HERS)}, with values such as '{AUTHOR}' (contains would" in line


APP = """<main id=app></main><script>
app.innerHTML = `<h1>Catalogue</h1>%s<div id=shown></div>`;
const show = async (asked) => {
    const rows = await (await fetch("/api?" + new URLSearchParams(asked))).json();
    shown.innerHTML = "<table><tr><th>Title<th>Author<th>Publisher<th>Year<th>Pages"
        + rows.map((row) => "<tr><td>" + row.join("<td>")).join("");
};
%s</script>"""


@pytest.mark.parametrize(
    ("controls", "handler"),
    [
        (
            f"<form id=f>{BOXES}<button>Search</button></form>",
            "f.onsubmit = (event) => { event.preventDefault(); show(new FormData(f)); };",
        ),
        ("<input id=box placeholder=Search>", "box.oninput = () => show({author: box.value});"),
    ],
    ids=["form", "loose box"],
)
def test_a_search_that_only_a_script_sends_is_made_in_the_browser(run, portal, controls, handler):
    def reply(path):
        if not path.startswith("/api"):
            return APP % (controls, handler)
        found = matching(dict(parse_qsl(path.partition("?")[2])))
        return Reply(json.dumps(found), headers={"Content-Type": "application/json"})

    portal.pages, portal.fallback = {"/robots.txt": Reply("", 404)}, reply
    done = deepweb(run, ["author", "=", AUTHOR])
    assert done.returncode == 0, done.output
    assert sorted(ranked(run)) == HERS


def test_a_form_that_changes_nothing_has_not_answered(portal):
    catalogue(portal, shows=lambda *_: "")
    assert "gave no record for any value" in converse(portal, f"author = {AUTHOR}")[0].failure


def test_a_taught_column_holds_for_other_queries_and_a_guess_is_called_one(run, portal):
    odd = ("Title", "Author", "Spine", "Year", "Bulk")
    catalogue(portal, shows=lambda found, asked: paged(found, asked, odd))
    asked = "search", portal.url, "--ontology", "books", "-o", "out.nt", *UNTHROTTLED, "--where"
    run.ontocrawl(*asked, BY_HER, "--where", "pages > 100")
    listed = run.ontocrawl("collections").output
    (collection,) = re.findall(r"^(\w{7}) .*gives Book", listed, re.M)
    assert "(guessed)" in run.ontocrawl("explain", HERS[0]).output
    taught = run.ontocrawl("teach", collection, "--map", "Spine=publisher")
    assert "Later searches" in taught.output
    other = next(book for book in MANY if book.author != AUTHOR)
    done = run.ontocrawl(*asked, f"title = {other.title}")
    assert other.publisher in (run.folder / "out.nt").read_text(), done.output
