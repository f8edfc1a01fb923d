"""What a crawl learns of a program's addresses: pagers, sorted lists, views and row pages."""

import random
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from mockportal import COURSES, Reply, S, bullets, facts, labels, link, page, slug
from sites import fields, table

from ontocrawl.page.views import added_keys, view_shape

CRAFTS = ["Oar", "Net", "Hull", "Buoy", "Mast", "Keel"]
ROWS = [
    (f"{thing} {work}", 1 + n % 7, f"Shed {'ABC'[n % 3]}")
    for n, (thing, work) in enumerate(
        (x, y) for x in CRAFTS for y in ("Carving", "Mending", "Painting", "Testing", "Design")
    )
]
HEADERS = ["No", "Course", "Credits", "Room"]
CREDITS = {(name, str(credits)) for name, credits, _ in ROWS}
SHUN = '<meta name="robots" content="noindex, nofollow">'


def serve_database(portal, *, cap=0, row_page=None, keys=("o", "at", "only")):
    """With a `cap`, the list has no pager and shows only so many rows."""
    order, offset, only = keys

    def cells(n):
        return link(n + 1, f"/db/courses/{n + 1}"), *ROWS[n]

    def answer(address):
        path, query = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        if path.startswith("/db/courses/"):
            n = int(path.rpartition("/")[2]) - 1
            own = row_page(n) if row_page else table(HEADERS, [(n + 1, *ROWS[n])])
            return page(ROWS[n][0], own)
        if path != "/db/courses":
            return Reply("Not found", 404)
        kept = [n for n, row in enumerate(ROWS) if query.get(only, row[2]) == row[2]]
        kept.sort(key=lambda n: cells(n)[int(query[order])] if order in query else n)
        start, rest = int(query.pop(offset, 0)), "".join(f"&{k}={v}" for k, v in query.items())
        head = [link(x, f"?{order}={n}") for n, x in enumerate(HEADERS)]
        shown = table(head, map(cells, kept[start : start + (cap or 10)]))
        more = link("Next", f"?{offset}={start + 10}{rest}") * (start + 10 < len(kept) and not cap)
        rooms = bullets(link(f"Shed {x}", f"?{only}=Shed+{x}") for x in "ABC")
        return page("Courses", f"<p>{len(kept)} rows</p><aside>{rooms}</aside>{shown}{more}")

    portal.pages = {"/": f"<title>Data</title><h1>Data</h1>{link('Courses', '/db/courses')}"}
    portal.fallback = answer


@pytest.mark.parametrize("seed", range(2))
def test_a_table_is_paged_to_its_end_and_its_orders_and_rows_are_left(run, portal, seed):
    order, offset, only = keys = random.Random(seed).sample(["zq", "wk", "vj", "xh"], 3)
    serve_database(portal, keys=keys)
    assert facts(run.graph(), S.credits) == CREDITS
    asked = [path for path in portal.log if path.startswith("/db/courses")]
    assert [path for path in asked if f"{order}=" in path] == []
    assert sum(path.startswith("/db/courses/") for path in asked) == 1
    first_filter = min(n for n, path in enumerate(asked) if f"{only}=" in path)
    assert asked.index(f"/db/courses?{offset}=20") < first_filter
    assert len(asked) <= 7


def test_filters_are_followed_where_the_list_shows_fewer_rows_than_it_has(run, portal):
    serve_database(portal, cap=10)
    assert facts(run.graph(), S.credits) == CREDITS


def test_a_filter_that_is_the_default_does_not_stand_for_the_others(run, portal):
    states = link("Open", "?state=open") + link("Closed", "?state=closed")
    for query, rows in (("", ROWS[:10]), ("?state=open", ROWS[:10]), ("?state=closed", ROWS[10:])):
        portal.pages[f"/courses/{query}"] = page("Courses", states + table(HEADERS[1:], rows))
    assert facts(run.graph(), S.credits) == CREDITS


def test_row_pages_are_read_if_some_add_a_value_beside_the_table(run, portal):
    def row_page(n):
        return table(HEADERS, [(n + 1, *ROWS[n])]) + "<p>Taught by: Oona Trevisick</p>" * (
            n % 3 < 1
        )

    serve_database(portal, row_page=row_page)
    run.crawl()
    assert sum(path.startswith("/db/courses/") for path in portal.log) == len(ROWS)


def test_row_pages_are_read_if_they_add_to_their_rows(run, portal):
    teachers = ["Ilse Brandvold", "Oona Trevisick", "Pavel Drozdov"]
    serve_database(portal, row_page=lambda n: f"<dl><dt>Taught by<dd>{teachers[n % 3]}</dl>")
    taught = {(row[0], teachers[n % 3]) for n, row in enumerate(ROWS)}
    assert facts(run.graph(), S.taughtBy) == taught


def test_row_pages_are_read_if_they_tie_rows_that_are_known(run, portal):
    serve_database(portal, row_page=lambda n: f"<dl><dt>Follows<dd>{ROWS[n % 3][0]}</dl>")
    run.crawl()
    assert sum(path.startswith("/db/courses/") for path in portal.log) == len(ROWS)


def test_row_pages_are_left_if_they_set_out_their_rows_again(run, portal):
    serve_database(portal, row_page=lambda n: fields(dict(zip(HEADERS[1:], ROWS[n], strict=True))))
    assert facts(run.graph(), S.credits) == CREDITS
    assert sum(path.startswith("/db/courses/") for path in portal.log) == 2


def add_tabs(portal, label, content, head="", title="{0}: {1}", own="<dl><dt>Credits<dd>5</dl>"):
    for name, *_ in ROWS:
        tab = f"/w?title={slug(name)}&mode=two"
        portal.pages[f"/courses/{slug(name)}"] = page(name, own, link(label, tab))
        portal.pages[tab] = page(title.format(label, name), head + content(name))
    names = (link(name, f"/courses/{slug(name)}") for name, *_ in ROWS)
    portal.pages["/courses/"] = page("Courses", bullets(names))


@pytest.mark.parametrize(("head", "most"), [(SHUN, 1), ("", 6)])
def test_a_view_that_adds_nothing_is_tried_and_left(run, portal, head, most):
    add_tabs(portal, "Versions", lambda name: f"<p>Saved {len(name)} times.</p>", head=head)
    done = run.crawl()
    assert 1 <= sum("mode=two" in path for path in portal.log) <= most
    assert "only to repeat what was read" in done.output
    run.crawl(trust="/w?mode=two&title=*", fresh="true")
    assert len({path for path in portal.log if "mode=two" in path}) == len(ROWS)


def test_a_marked_view_with_values_is_read_though_the_first_is_empty(run, portal):
    figures = {name: f"<dl><dt>Credits<dd>{credits}</dl>" for name, credits, _ in ROWS[1:]}
    add_tabs(portal, "Figures", lambda name: figures.get(name, ""), head=SHUN, title="{1}", own="")
    assert facts(run.graph(), S.credits) == {x for x in CREDITS if x[0] != ROWS[0][0]}


def test_the_views_that_were_tried_give_no_things(run, portal):
    add_tabs(portal, "Editing", lambda _: "<textarea>x</textarea>", title="{0} {1}")
    assert labels(run.graph(), S.Course) == sorted(row[0] for row in ROWS)


def test_a_view_with_something_to_say_is_read_for_every_thing(run, portal):
    add_tabs(portal, "Plan", lambda name: f"<p>{name} begins.</p><p>Then more {name}.</p>")
    run.crawl()
    assert sum("mode=two" in path for path in portal.log) == len(ROWS)


def test_a_page_below_another_is_no_view_of_it(run, portal):
    portal.pages["/courses/"] = page("Courses", f"<p>{link('This year', '/courses/now/')}</p>")
    for n, start in enumerate((0, 10, 20)):
        more = link("Next", f"/courses/now/page/{n + 2}") * (n < 2)
        address = f"/courses/now/page/{n + 1}" if n else "/courses/now/"
        portal.pages[address] = page("Courses", table(HEADERS[1:], ROWS[start : start + 10]) + more)
    assert facts(run.graph(), S.credits) == CREDITS


def test_dead_links_to_files_are_not_all_asked_for(run, portal):
    portal.pages["/about"] = page("About", bullets(link(x, f"/f/{slug(x)}.pdf") for x, *_ in ROWS))
    run.crawl()
    assert 3 <= sum(path.endswith(".pdf") for path in portal.log) <= 5


def test_a_tool_that_shuns_crawlers_is_no_source_and_its_tools_are_left(run, portal):
    entries = [f"{link(name, f'/courses/{slug(name)}')} Credits: 99" for name in COURSES]
    tools = bullets(link(f"{name} report", f"/tool/{name}") for name in CRAFTS)
    portal.pages["/"] = page("Welcome", menu=link("Log", "/log") + link("Tools", "/tools"))
    portal.pages |= {
        "/log": page("Log", SHUN + bullets(entries)),
        "/tools": page("Tools", SHUN + tools),
    }
    portal.pages |= {f"/tool/{name}": page(f"{name} report", SHUN) for name in CRAFTS}
    assert facts(run.graph(), S.credits) == {(x, str(y[0])) for x, y in COURSES.items()}
    assert sum(path.startswith("/tool/") for path in portal.log) == 1


def test_a_category_that_shuns_crawlers_still_leads_to_its_things(run, portal):
    listed = bullets(link(name, f"/courses/{slug(name)}") for name in COURSES)
    portal.pages["/"] = page("Welcome", menu=link("Autumn", "/autumn"))
    portal.pages |= {"/autumn": page("Autumn", SHUN + listed), "/courses/": page("Soon")}
    assert len(facts(run.graph(), S.credits)) == len(COURSES)


@pytest.mark.parametrize("shy", ["/", "/courses/", "/courses/."])
def test_things_are_read_though_their_pages_shun_crawlers(run, portal, shy):
    for path in (path for path in portal.pages if re.match(shy, path)):
        portal.pages[path] = portal.pages[path].replace("<nav>", f"{SHUN}<nav>")
    graph = run.graph()
    assert (labels(graph, S.Course), len(facts(graph, S.credits))) == (
        sorted(COURSES),
        len(COURSES),
    )


@pytest.mark.parametrize(
    ("own", "other", "shape"),
    [
        ("h/wiki/Oslo_Fjord", "h/w?do=edit&title=Talk:Oslo+Fjord", "w/do/edit/title/talk/*"),
        ("h/item?id=7&lang=en", "h/print/7.html?rev=31", "print/*/rev/0"),
        ("h/wiki/Oslo", "h/wiki/Oslo_Fjord", ""),
        ("h", "h/about", ""),
    ],
)
def test_the_shape_of_a_view(own, other, shape):
    assert view_shape(own, other) == shape


def test_only_a_list_s_own_address_is_varied():
    assert added_keys("h/list?page=2", "h/list?by=name&page=1") == {"by"}
    assert added_keys("h/list", "h/other?by=name") == set()
