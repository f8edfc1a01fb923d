"""Layouts that wikis, data browsers and shops have in common."""

from sites import (
    COURSES,
    PEOPLE,
    Website,
    attribute,
    bullets,
    classes,
    fields,
    link,
    pairs,
    relation,
    slug,
    table,
)

from ontocrawl.page.parser import parse_page

ROOMS = ["Aula Magna", "Boat Shed", "Chart Room", "Dry Dock"]


def test_tables_that_share_a_name_column_stay_apart_and_a_key_is_no_part_of_a_name():
    terms = classes("Course", "Room") + relation("room", "Course", "Room")
    terms += attribute("seats", "Room", "integer") + attribute("credits", "Course", "integer")
    rooms = [(n, name, 20 + n, "east") for n, name in enumerate(ROOMS)]
    keyed = [f'<a href="/db/rooms/{n}">{name}</a> <em>{n}</em>' for n, name in enumerate(ROOMS)]
    courses = [(n, name, 5, keyed[n % 4]) for n, name in enumerate(COURSES)]
    site = Website().page("/", "Data", link("rooms", "/db/") + link("courses", "/db/"))
    site.page("/db/rooms", "rooms", table(["id", "name", "seats", "wing"], rooms))
    site.page("/db/courses", "courses", table(["id", "name", "credits", "room"], courses))
    result = site.read(terms)
    assert result.instances() == {"Course": sorted(COURSES), "Room": ROOMS}
    assert result.related("room") == sorted((x, ROOMS[n % 4]) for n, x in enumerate(COURSES))


def test_a_label_that_heads_a_column_of_many_lists_is_still_a_label():
    terms = classes("Course") + attribute("roomName", "Course") + attribute("hallway", "Course")
    labels = "Room name here", "Hallway here"
    details = {x: fields({labels[0]: f"R{n}", labels[1]: f"H{n}"}) for n, x in enumerate(COURSES)}
    site = Website().catalogue("Courses", details)
    for n in range(12):
        site.page(f"/plans/{n}", f"Plan {n}", table(["Day", *labels], [("Monday", "-", "-")]))
    assert site.read(terms).values("roomName") == sorted(
        (x, f"R{n}") for n, x in enumerate(COURSES)
    )


def test_numbers_in_neighbouring_rows_are_no_pager():
    rows = [(f'<a href="/r/{n}">{n}</a>', name, 2) for n, name in enumerate(COURSES, 1)]
    page = parse_page(table(["id", "name", "room"], rows), "http://x.test/")
    assert {each.role for each in page.observation.links} == {"link"}


def test_the_labels_of_an_infobox_are_no_things_and_a_heading_loses_its_control():
    terms = classes("Project", "Person") + attribute("status", "Project")
    terms += relation("lead", "Project", "Person") + relation("teamMember", "Project", "Person")
    teams = {
        name: [PEOPLE[(n + k) % len(PEOPLE)] for k in range(3)] for n, name in enumerate(COURSES)
    }
    details = {
        name: f'<table><tr><th colspan="2">{name}<tr><th>Status<td>Open'
        f"<tr><th>Lead<td>{link(lead, '/people/')}</table>"
        '<h2>Team<span><span>[</span><a href="?part=1">change</a><span>]</span></span></h2>'
        + bullets(link(each, "/people/") for each in team)
        for name, (lead, *team) in teams.items()
    }
    site = Website().catalogue("Projects", details).catalogue("People", dict.fromkeys(PEOPLE, ""))
    result = site.read(terms)
    assert result.instances()["Project"] == sorted(COURSES)
    assert result.related("teamMember") == sorted((x, y) for x in teams for y in teams[x][1:])


def test_breadcrumb_trails_give_a_tree_of_categories():
    terms = classes("Product", "Category") + attribute("stock", "Product", "integer")
    terms += relation("category", "Product", "Category") + relation(
        "broader", "Category", "Category"
    )
    above = {"Deck": "", "Ropes": "Deck", "Cleats": "Deck", "Galley": "", "Stoves": "Galley"}
    leaves = ["Ropes", "Cleats", "Stoves"]
    goods = {f"{x} {y[:-1]}": y for x in ("Trident", "Marlin", "Osprey", "Tern") for y in leaves}

    def trail(*names):
        crumbs = ['<a href="/">Home</a>', *(link(name, "/c/") for name in names if name)]
        return f'<nav class="breadcrumb">{bullets(crumbs)}</nav>'

    site = Website().section("Products", bullets(link(name, "/p/") for name in goods))
    for name, parent in above.items():
        held = (link(x, "/p/") for x, leaf in goods.items() if name in (leaf, above[leaf]))
        site.page(f"/c/{slug(name)}", name, trail(parent) + bullets(held))
    for n, (name, leaf) in enumerate(goods.items()):
        shown = fields({"Availability": f"In stock ({n + 2} left)"})
        site.page(f"/p/{slug(name)}", name, trail(above[leaf], leaf) + shown)
    result = site.read(terms)
    assert result.instances() == {"Category": sorted(above), "Product": sorted(goods)}
    assert result.related("broader") == sorted((x, y) for x, y in above.items() if y)
    assert set(goods.items()) <= set(result.related("category"))
    assert result.values("stock") == pairs(goods, map(str, range(2, 14)))
