"""The sets of names that are found on a site before any ontology is looked at."""

from sites import (
    BOOKS,
    COURSES,
    ORIGIN,
    PEOPLE,
    Website,
    bullets,
    fields,
    link,
    observe,
    slug,
    table,
)

from ontocrawl.page.model import text_of
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.site.tables import find_tables


def tables_of(website):
    return find_tables(Site(Shelf.of(observe(website.html())), ORIGIN + "/", {}))


def holding(names, tables):
    return [each for each in tables if {m.name for m in each.mentions} == set(names)]


def test_kinds_that_share_a_skin_and_a_folder_come_apart():
    site = Website()
    for title, names, label in (("One", COURSES, "Credits"), ("Two", BOOKS, "Binding")):
        site.section(title, bullets(link(name, "/wiki/") for name in names))
        for n, name in enumerate(names):
            site.page(f"/wiki/{slug(name)}", name, fields({label: n, f"{label} note": "None"}))
    templates = {m.host.template for t in tables_of(site) for m in t.mentions if not m.row}
    names = [sorted(page.name for page in template.pages) for template in templates]
    assert sorted(COURSES) in names and sorted(BOOKS) in names


def test_links_that_do_not_name_their_pages_take_the_pages_names():
    entries = (f'<a href="/c/{slug(x)}">Entry {n}</a>' for n, x in enumerate(COURSES))
    site = Website().section("All", bullets(entries))
    for n, name in enumerate(COURSES):
        site.page(f"/c/{slug(name)}", name, fields({"Credits": n}))
    (found,) = holding(COURSES, tables_of(site))
    assert sorted(m.name for m in found.mentions if m.host.name == "All") == sorted(COURSES)


def test_a_column_that_holds_some_of_a_grids_rows_keeps_each_to_its_own():
    folders = ["/day/", "/day/", "/evening/"] * 2
    rows = [[link(c, f), p] for c, f, p in zip(COURSES, folders, PEOPLE, strict=True)]
    rows += [[link(b, "/evening/"), p] for b, p in zip(BOOKS, PEOPLE, strict=True)]
    half = table(["Course", "Teacher"], rows[:3]) + table(["Course", "Teacher"], rows[3:])
    found = holding(COURSES[:2] + COURSES[3:5], tables_of(Website().section("All", half)))
    texts = [text_of(m.host.observation.spans[slice(*m.row)]) for m in found[0].mentions]
    assert texts == [f"{COURSES[n]} {PEOPLE[n]}" for n in (0, 1, 3, 4)]
