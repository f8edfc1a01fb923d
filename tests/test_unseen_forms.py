"""Search programs whose words, scripts and columns nobody has told us about."""

import re
import signal
import threading
from urllib.parse import parse_qsl, urlencode

import pytest
from advising import WARM_UP, reply_to
from mockportal import UNTHROTTLED, Reply, link, page
from test_deepweb import HOUSES, MANY, by_keyword, deepweb, install, ranked
from test_forms import select
from test_rewriting import query, schema_of

from ontocrawl.cli.demo.library import BOOKS, catalogue
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.rewriting import rewrite
from ontocrawl.forms.schema import read_schemas
from ontocrawl.ontology.crop import Crop
from ontocrawl.sources import load_ontology
from ontocrawl.text.vocabulary import Vocabulary

HEADINGS = ("Title", "Quill", "Spine", "Year", "Bulk")
AUTHOR = BOOKS[0].author
# The names of a row's controls depend on its operator, and "Wipe" tries to change data.
ADDING = """<form id=filters></form><button type=button id=wipe>Wipe</button>
<a href="#" class=filter>Quill</a> <a href="#" class=filter>Bulk</a><script>
wipe.onclick = () => fetch("/wipe");
for (const entry of document.querySelectorAll(".filter")) entry.onclick = () => {
    const name = entry.text.toLowerCase(), row = filters.appendChild(document.createElement("p"));
    const operators = name == "bulk" ? ["equals", "greater than", "smaller than"]
        : ["not equal", "contains"];
    row.innerHTML = `<select>${operators.map((x) => "<option>" + x)}</select><input name=${name}0>`;
    row.firstChild.onchange = (e) => row.lastChild.name = name + e.target.selectedIndex;
};</script>"""
LOOSE = """<input id=box placeholder=Search><script>
box.onkeyup = (e) => { if (e.key == "Enter") location = "/?view=rows&w=" + box.value };</script>"""
ICON = '<a href="/show/{}" title="Show record"><i class="icon-eye"></i></a>'


def browse(portal, controls, finds, books=MANY, columns=range(5)):
    """A table of ten rows a page. Only the page behind a row's icon shows all its values."""

    def listing(path):
        if number := re.fullmatch(r"/show/(\d+)", path):
            fields = zip(HEADINGS, books[int(number[1])], strict=True)
            rows = "".join(f"<tr><th>{label}<td>{value}" for label, value in fields)
            return page("Show record", f"<table>{rows}</table>")
        if path.partition("?")[0] != "/":
            return Reply("Not found", 404)
        asked = dict(parse_qsl(path.partition("?")[2]))
        start = int(asked.pop("start", 0))
        found = [(n, book) for n, book in enumerate(books) if finds(asked, book)]
        head = "<tr><th>" + "".join(f"<th>{HEADINGS[c]}" for c in columns)
        rows = "".join(
            f"<tr><td>{ICON.format(n)}" + "".join(f"<td>{book[c]}" for c in columns)
            for n, book in found[start : start + 10]
        )
        more = link("Next", "/?" + urlencode(asked | {"start": start + 10}))
        total = f"<p>{len(found)} results</p>"
        table = f"{total}<table>{head}{rows}</table>{more * bool(found[start + 10 :])}"
        return page("Stock", controls + table)

    portal.pages, portal.fallback = {}, listing


def titles(books, test):
    return sorted(book.title for book in books if test(book))


def searches(portal):
    return [path for path in portal.log if "?" in path and "start=" not in path]


def test_conditions_that_a_script_adds_are_sent_under_the_names_it_gives_them(run, portal):
    def finds(asked, book):
        is_within = int(asked.get("bulk1", 0)) < book.pages < int(asked.get("bulk2", 9999))
        return is_within and asked.get("quill1", "") in book.author

    browse(portal, ADDING, finds)
    done = deepweb(run, ["author", "=", AUTHOR], ["pages", "between", [200, 400]])
    true = titles(MANY, lambda book: book.author == AUTHOR and 200 <= book.pages <= 400)
    assert sorted(ranked(run)) == true != []
    (sent,) = searches(portal)
    assert dict(parse_qsl(sent[2:])) == {"quill1": AUTHOR, "bulk1": "199", "bulk2": "401"}
    assert "took the column 'bulk' for " in done.output
    assert "/wipe" not in portal.log


def test_a_box_with_no_form_goes_where_its_script_would_go(run, portal):
    browse(portal, LOOSE, lambda asked, book: asked.get("w", "") in book.title)
    deepweb(run, ["title", "contains", "Tides"])
    assert sorted(ranked(run)) == titles(MANY, lambda book: "Tides" in book.title)
    assert searches(portal)[-1] == "/?view=rows&w=Tides"


def test_a_value_that_was_seen_shows_what_a_box_searches(run, portal):
    boxes = "<p>Alpha <input name=a><p>Beta <input name=b>"
    install(portal, boxes, lambda x, b: x.get("a", "") in b.title and x.get("b", "") in b.publisher)
    deepweb(run, ["publisher", "=", "Tarn Press"])
    assert sorted(ranked(run)) == titles(BOOKS, lambda book: book.publisher == "Tarn Press")
    assert searches(portal)[-1] == "/find?a=&b=Tarn+Press"


def test_an_empty_answer_is_not_believed_of_a_box_that_finds_nothing_that_was_seen(run, portal):
    boxes = "<p>Author <input name=a><p>Beta <input name=b>"
    install(portal, boxes, lambda x, b: x.get("a", "") in b.title and x.get("b", "") in b.author)
    deepweb(run, ["author", "=", AUTHOR])
    assert sorted(ranked(run)) == titles(BOOKS, lambda book: book.author == AUTHOR)


def test_a_small_list_is_read_and_filtered_but_a_long_one_is_not(run, portal):
    browse(portal, "", lambda *_: True, BOOKS, columns=range(4))
    deepweb(run, ["title", "contains", "Tides"], ["pages", "<", 300])
    assert sorted(ranked(run)) == titles(BOOKS, lambda b: "Tides" in b.title and b.pages < 300)
    browse(portal, "", lambda *_: True, MANY * 4)
    portal.log.clear()
    done = deepweb(run, ["pages", "<", 300])
    assert (done.returncode, portal.log) == (4, ["/robots.txt", "/"])
    assert "its list has over 40 pages" in done.output


def test_a_link_that_filters_by_the_value_narrows_a_list(run, portal):
    facets = " ".join(link(f"{x} (144)", "/?" + urlencode({"s": x})) for x in HOUSES)
    many = [book._replace(title=f"{book.title}{x}") for book in MANY for x in "abcd"]
    browse(portal, facets, lambda asked, book: asked.get("s", "") in book.publisher, many)
    deepweb(run, ["publisher", "=", "Tarn Press"], ["title", "contains", "Tides"])
    true = titles(many, lambda book: book.publisher == "Tarn Press" and "Tides" in book.title)
    assert sorted(ranked(run)) == true != []


def test_a_stored_search_explains_and_is_taught(run, portal):
    form = "<form><p>Alpha <input name=a><p>Spine <input name=s><button>Search</button></form>"
    browse(portal, form, lambda asked, book: asked.get("s", "") in book.publisher, MANY * 4)
    failed = deepweb(run, ["publisher", "=", "Nobody Atall"])
    assert failed.returncode == 4
    listed = run.ontocrawl("collections").output
    (collection,) = re.findall(r"^(\w{7}) .*gives Book", listed, re.M)
    assert run.ontocrawl("teach", collection, "--map", "Spine=publisher").returncode == 0
    assert f'"Spine: {MANY[0].publisher}"' in run.ontocrawl("explain", MANY[0].title).output
    done = deepweb(run, ["publisher", "=", "Nobody Atall"])
    assert (done.returncode, ranked(run)) == (0, [])
    assert "/?a=&s=Nobody+Atall" in portal.log


def test_the_advisor_places_a_column_that_a_condition_needs(run, portal, model):
    browse(portal, "", lambda *_: True, BOOKS)
    script = {'label "Spine"': "publishedBy", "Short History": "Book"}
    model.answer = lambda prompt: reply_to(prompt, WARM_UP | script)
    asked = "--ontology", "books", "--where", "publisher contains Tarn", "-o", "out.nt"
    run.ontocrawl("search", portal.url, *asked, *UNTHROTTLED, *model.options)
    assert sorted(ranked(run)) == titles(BOOKS, lambda book: "Tarn" in book.publisher)


def test_a_search_that_was_killed_resumes(run, portal):
    install(portal, "Title <input name=q>", by_keyword("title"))
    reached, killed, third = threading.Event(), threading.Event(), "/find?q=e&start=20"
    portal.pages[third] = lambda: (reached.set(), killed.wait(30), portal.fallback(third))[-1]
    asked = "--ontology", "books", "--where", "title contains e", "-o", "out.nt", *UNTHROTTLED
    process = run.start("ontocrawl", "search", portal.url, *asked)
    assert reached.wait(60)
    process.send_signal(signal.SIGKILL)
    run.finish(process)
    killed.set()
    portal.log.clear()
    done = run.ontocrawl("search", portal.url, *asked)
    assert sorted(ranked(run)) == titles(BOOKS, lambda book: "e" in book.title.lower())
    assert "resumed with 1 page" in done.output
    assert "/find?q=e&start=10" not in portal.log


@pytest.mark.parametrize(
    ("operators", "filling"),
    [
        (["=", "!=", "LIKE", "LIKE %%", "SQL"], {"o": "LIKE %%", "v": "Tides"}),
        (["=", "!=", "NOT LIKE", "LIKE"], {"o": "LIKE", "v": "%Tides%"}),
    ],
)
def test_a_table_of_conditions_in_the_words_of_sql(operators, filling):
    row = f"<tr><td>title<td>TEXT<td>{select('o', *operators)}<td><textarea name=v></textarea>"
    schema = schema_of(f"<table>{row}</table>")
    assert schema.is_search
    assert rewrite(query("title contains Tides"), schema).fillings == [filling]


def test_the_two_ends_of_a_range_take_two_rows():
    rows = (
        f"<p>{select(f'c{n}', 'title', 'pages')}{select(f'o{n}', '=', '>', '<')}<input name=v{n}>"
        for n in (1, 2)
    )
    (filling,) = rewrite(query("pages between 100 and 200"), schema_of("".join(rows))).fillings
    assert filling == {"c1": "pages", "o1": ">", "v1": "99", "c2": "pages", "o2": "<", "v2": "201"}


def test_the_librarys_title_is_no_job_title():
    matcher = ConceptMatcher(Vocabulary(Crop(load_ontology("education"), [])))
    forms = read_schemas("".join(map(str, catalogue({}).content)), "", matcher)
    (form,) = (each for each in forms if each.attributes[1:])
    concepts = [each.concept and each.concept.rpartition("#")[2] for each in form.attributes]
    assert concepts == [None, "has_Author", None]
