import json
from urllib.parse import parse_qsl, urlencode

import pytest
from mockportal import UNTHROTTLED, Reply, link, page
from rdflib import PROV, RDFS, Graph, Literal, URIRef
from test_forms import select

from ontocrawl.cli.demo.library import BOOKS
from ontocrawl.cli.demo.server import serve
from ontocrawl.items import RANK

CAP = 50
NOTHING = "<table><tr><th>Title<th>Author<tr><td colspan=2>Nothing matched.</table>"
MANY = [
    book._replace(title=f"{book.title}, Part {n}", pages=book.pages + n)
    for book in BOOKS
    for n in (1, 2, 3)
]
UNSAFE = '<form action="/subscribe"><input name="email"><button>Subscribe</button></form>'


def install(portal, controls, finds, books=BOOKS, columns=5):
    """A catalogue that shows ten results a page, fifty at most, and none for an empty search."""
    form = f'{UNSAFE}<form action="/find">{controls}<button>Search</button></form>'

    def results(path):
        if not path.startswith("/find?"):
            return Reply("Not found", 404)
        asked = dict(parse_qsl(path.partition("?")[2]))
        start = int(asked.pop("start", 0))
        found = [b for b in books if set(asked.values()) - {"Any"} and finds(asked, b)][:CAP]
        rows = [("th", ("Title", "Author", "Publisher", "Year", "Pages"))] + [
            ("td", b) for b in found[start : start + 10]
        ]
        table = "".join(
            "<tr>" + "".join(f"<{t}>{c}</{t}>" for c in row[:columns]) for t, row in rows
        )
        more = link("Next", "/find?" + urlencode(asked | {"start": start + 10})) * bool(
            found[start + 10 :]
        )
        sort = link("Sort by title", path + "&sort=title")
        return page("Results", form + (f"{sort}<table>{table}</table>{more}" if found else NOTHING))

    portal.pages, portal.fallback = {"/": page("Catalogue", form)}, results


def by_keyword(*fields):
    return lambda asked, book: any(
        asked["q"].casefold() in getattr(book, f).casefold() for f in fields
    )


def deepweb(run, *conditions, url=None, **arguments):
    arguments |= {
        "url": url or run.portal.url,
        "ontology": "books",
        "query": json.dumps(conditions),
    }
    given = [part for name, value in arguments.items() for part in ("-a", f"{name}={value}")]
    return run.finish(run.start("scrapy", "crawl", "deepweb", *given, "-O", "out.nt", *UNTHROTTLED))


def ranked(run, name="out.nt"):
    graph = Graph().parse(run.folder / name)
    places = {
        int(place): str(graph.value(s, RDFS.label))
        for s, place in graph.subject_objects(URIRef(RANK))
    }
    return [places[number] for number in range(1, len(places) + 1)]


def test_the_demo_library_answers_and_explains(run):
    where = ("--where", "author = Ines Calloway", "--where", "pages < 300")
    with serve() as url:
        command = ("search", f"{url}library/", "--ontology", "books", *where, *UNTHROTTLED)
        done, plan = run.ontocrawl(*command, "-o", "out.ttl"), run.ontocrawl(*command, "--explain")
    assert done.returncode == 0, done.output
    true = [b.title for b in BOOKS if b.author == "Ines Calloway" and b.pages < 300]
    assert sorted(ranked(run, "out.ttl")) == sorted(true)
    assert f"{len(true)} answers" in done.output
    assert "0 searches" in plan.output
    assert "author=Ines Calloway" in plan.output


def test_sources_are_merged_and_a_dead_one_is_reported(run, portal, elsewhere):
    install(portal, "Author <input name=q>", by_keyword("author"), BOOKS[:24])
    install(elsewhere, "<input name=q>", by_keyword("title", "author"), BOOKS[12:], columns=3)
    urls = f"{portal.url},{elsewhere.url},{portal.url}/gone"
    done = deepweb(run, ["author", "=", "Noor Haddadi"], url=urls)
    assert done.returncode == 0
    assert "/gone gave no answer: cannot read it: HTTP 404" in done.output
    assert sorted(ranked(run)) == sorted(b.title for b in BOOKS if b.author == "Noor Haddadi")
    graph = Graph().parse(run.folder / "out.nt")
    shared = graph.value(predicate=RDFS.label, object=Literal("Rethinking Salt Marshes"))
    assert len(set(graph.objects(shared, PROV.wasDerivedFrom))) == 2
    assert not any("subscribe" in path or "sort=" in path for path in portal.log + elsewhere.log)


def test_a_lone_result_is_found(run, portal):
    install(portal, "Title <input name=q>", by_keyword("title"))
    deepweb(run, ["title", "=", "notes on tides"], ["author", "contains", "Noor"])
    assert ranked(run) == ["Notes on Tides"]


def test_no_match_replaces_the_last_answer_but_unchecked_results_do_not(run, portal):
    install(portal, "Author <input name=q>", by_keyword("author"), columns=3)
    (run.folder / "out.nt").write_text(old := f'<urn:old> <{RANK}> "1" .\n')
    done = deepweb(run, ["author", "=", "Noor Haddadi"], ["pages", "<", 900])
    assert (done.returncode, (run.folder / "out.nt").read_text()) == (4, old)
    assert "none of 7 results shows the values to check" in done.output
    assert (deepweb(run, ["author", "=", "Nobody Atall"]).returncode, ranked(run)) == (0, [])


@pytest.mark.parametrize(("binding", "count"), [("Paperback", 11), ("Scroll", 1)])
def test_namesakes_on_cards_get_their_values_from_their_own_pages(run, portal, binding, count):
    choice = select("q", "Any", "Paperback", "Scroll")
    form = f'<form action="/find">Format {choice}<button>Search</button></form>'
    portal.pages = {"/": page("Catalogue", form)}
    for asked, numbers in (("Paperback", range(1, 12)), ("Scroll", [0])):
        cards = (
            f"<div class=card><h3>{link('Collected Poems', f'/book/{n}')}</h3>"
            f"<p>Year: {1990 + n}</p>"
            f"{link('Add to basket', f'/basket/add?id={n}')}</div>"
            for n in numbers
        )
        portal.pages[f"/find?q={asked}"] = page("Results", form + "".join(cards))
        for n in numbers:
            portal.pages[f"/book/{n}"] = page(
                "Collected Poems", f"<dl><dt>Format<dd>{asked}<dt>Pages<dd>{100 + n}</dl>"
            )
    done = deepweb(run, ["format", "=", binding])
    assert done.returncode == 0, done.output
    assert ranked(run) == ["Collected Poems"] * count
    assert not any("basket" in path for path in portal.log)


@pytest.mark.parametrize(("searched", "exit_code"), [(("title", "author"), 0), (("title",), 4)])
def test_a_probe_tells_no_match_from_a_box_that_searches_something_else(
    run, portal, searched, exit_code
):
    install(portal, "<input name=q>", by_keyword(*searched))
    done = deepweb(run, ["author", "=", "Nobody Atall"])
    assert (done.returncode, "cannot narrow the query" in done.output) == (
        exit_code,
        bool(exit_code),
    )


HOUSES = sorted({book.publisher for book in BOOKS})


@pytest.mark.parametrize(
    ("controls", "finds"),
    [
        ("Publisher " + select("p", "Any", *HOUSES), lambda asked, b: asked["p"] == b.publisher),
        (
            "Pages <input name=min> to <input name=max>",
            lambda asked, b: int(asked["min"]) <= b.pages <= int(asked["max"]),
        ),
        ("<input name=q>", by_keyword("title")),
    ],
    ids=["options", "ranges", "words"],
)
def test_a_harvest_gets_past_the_cap(run, portal, controls, finds):
    install(portal, controls, finds, MANY)
    deepweb(run)
    assert sorted(ranked(run)) == sorted(book.title for book in MANY)


def test_a_harvest_keeps_to_its_budget_and_says_so(run, portal):
    install(portal, "<input name=q>", by_keyword("title"), MANY)
    done = deepweb(run, max_pages=5)
    # The form, an empty search, a word that no record has, and two pages. robots.txt comes on top.
    assert (len(portal.log), len(ranked(run))) == (1 + 5, 20)
    assert "max_pages=5 was reached, so some records may be missing" in done.output


def test_a_portal_crawl_names_its_forms_and_harvests_them_only_if_asked(run):
    with serve() as url:
        command = (
            "crawl",
            url,
            "--ontology",
            "books",
            "--classes",
            "Book",
            "-o",
            "out.nt",
            *UNTHROTTLED,
        )
        left = run.ontocrawl(*command)
        run.ontocrawl(*command, "--forms")
    assert f"(--forms harvests them): {url}library/" in left.output
    names = set(map(str, Graph().parse(run.folder / "out.nt").objects(None, RDFS.label)))
    assert {book.title for book in BOOKS} <= names


def test_titles_that_look_like_numbers_or_controls_are_titles(run, portal):
    odd = [BOOKS[0]._replace(title=title) for title in ("1984", "Next", "Home")]
    install(portal, "Author <input name=q>", by_keyword("author"), odd + BOOKS)
    deepweb(run, ["author", "=", BOOKS[0].author], ["publisher", "contains", "Press"])
    true = [b.title for b in odd + BOOKS if b.author == BOOKS[0].author and "Press" in b.publisher]
    assert sorted(ranked(run)) == sorted(true)


def test_a_form_that_grows_takes_the_next_condition_and_keeps_the_first(run, portal):
    def row(number, column="title", value=""):
        columns = select(f"c{number}", *dict.fromkeys((column, "title", "author")))
        operators = select(f"o{number}", "contains", "=")
        return f'<div>{columns}{operators}<input name="v{number}" value="{value}"></div>'

    def finds(asked, book):
        pairs = ((asked[f"c{n}"], asked.get(f"v{n}", "")) for n in (1, 2) if f"c{n}" in asked)
        return all(value in getattr(book, column) for column, value in pairs)

    install(portal, row(1), finds, MANY)
    results, grown = portal.fallback, row(1, "author", "Noor Haddadi") + row(2)
    portal.fallback = lambda path: (
        results(path).replace(row(1), grown) if "?" in path else results(path)
    )
    deepweb(run, ["title", "contains", "Tides"], ["author", "=", "Noor Haddadi"])
    assert sorted(ranked(run)) == [f"Notes on Tides, Part {n}" for n in (1, 2, 3)]
    assert (
        portal.log[-1]
        == "/find?c1=author&o1=contains&v1=Noor+Haddadi&c2=title&o2=contains&v2=Tides"
    )
