"""Lessons about collections, and about which mentions are one thing."""

from sites import (
    COURSES,
    ORIGIN,
    PEOPLE,
    TERMS,
    Result,
    Website,
    attribute,
    bullets,
    card,
    classes,
    fields,
    grid,
    link,
    observe,
    pairs,
    relation,
    table,
    vocabulary,
)

from ontocrawl.graph.splits import mention_of
from ontocrawl.lessons import IGNORED, NAME, REJECTED, EntityKey, Lesson
from ontocrawl.mapping.keys import key_of
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.workspace.curation.columns import columns_of
from ontocrawl.workspace.curation.sheets import sheets_in

SCHOOL = (
    classes("Course", "Person", "Room")
    + attribute("credits", "Course", "integer")
    + attribute("fee", "Course", "integer")
    + relation("taughtBy", "Course", "Person")
)
LATER = ["Kelp Farming", "Harbour Law", "Diving Medicine", "Weather Routing", "Net Mending"]


def read(site, *lessons, minted=None):
    return Result(observe(site.html()), vocabulary(SCHOOL), lessons, minted)


def key(result, member, kind="list"):
    collections = (each for each in result.findings.tables if each.kind == kind)
    return key_of(next(c for c in collections if member in [m.name for m in c.mentions]))


def obscure(names=COURSES, last=range(6)):
    rows = [[name, 10 + n, 700 + n, last[n]] for n, name in enumerate(names)]
    return Website().section("Quux", table(["Zork", "Blee", "Frob", "Grue"], rows))


def placed(site, cls="Course", member=COURSES[0], kind="list"):
    return Lesson(key(read(site), member, kind), "class", cls if cls == REJECTED else TERMS + cls)


def test_a_list_that_matches_nothing_takes_the_class_and_the_columns_it_is_given():
    lesson = placed(obscure())
    assert read(obscure()).instances() == {}
    result = read(
        obscure(last=PEOPLE),
        lesson,
        Lesson(lesson.about, "column", TERMS + "credits", "blee"),
        Lesson(lesson.about, "column", TERMS + "taughtBy", "grue"),
    )
    assert result.instances() == {"Course": sorted(COURSES), "Person": sorted(PEOPLE)}
    assert result.values("credits") == pairs(COURSES, range(10, 16))
    assert result.related("taughtBy") == pairs(COURSES, PEOPLE)
    assert result.values("fee") == []


def test_another_column_can_hold_the_names_and_the_former_one_a_value():
    rows = [[f"Unit {name}", name, 5] for name in COURSES]
    site = Website().section("Quux", table(["Name", "Zork", "Blee"], rows))
    lesson = placed(site, member=f"Unit {COURSES[0]}")
    result = read(site, lesson, Lesson(lesson.about, "column", NAME, "zork"))
    assert result.instances() == {"Course": sorted(COURSES)}


def test_a_mapped_column_displaces_the_one_that_the_label_chose():
    rows = [[name, 1 + n, 20 + n] for n, name in enumerate(COURSES)]
    site = Website().section("Courses", table(["Course", "Credits", "Blee"], rows))
    about = key(read(site), COURSES[0])
    mapped = read(site, Lesson(about, "column", TERMS + "credits", "blee"))
    assert mapped.values("credits") == pairs(COURSES, range(20, 26))
    assert read(site, Lesson(about, "column", IGNORED, "credits")).values("credits") == []


def test_a_lesson_holds_when_all_members_have_changed():
    assert read(obscure(LATER), placed(obscure())).instances() == {"Course": sorted(LATER)}


def test_a_lesson_holds_when_the_site_is_redesigned_and_the_page_moved():
    redesigned = Website().section("Xyzzy", grid(card(name, "Open") for name in COURSES))
    assert read(redesigned, placed(obscure())).instances() == {"Course": sorted(COURSES)}


def test_a_lesson_does_not_pass_to_another_list_of_the_same_build():
    other = Website().section("Plugh", obscure(LATER).pages["/quux/"].content)
    assert read(other, placed(obscure())).instances() == {}


def catalogue(title="Courses"):
    details = {name: fields({"Credits": 3 + n}) for n, name in enumerate(COURSES)}
    return Website().catalogue(title, details)


def test_what_is_rejected_does_not_come_back_through_a_copy():
    site = catalogue().section("Popular courses", bullets(COURSES[:3]))
    assert read(site).instances() == {"Course": sorted(COURSES)}
    assert read(site, placed(site, REJECTED, COURSES[5])).instances() == {}


def test_rejecting_an_excerpt_leaves_the_things_that_are_listed_elsewhere():
    featured = grid(card(link(name, "/courses/"), "New") for name in COURSES[:3])
    site = catalogue().section("Featured courses", featured)
    collections = read(site).findings.tables
    excerpt = next(c for c in collections if c.kind == "list" and len(c.mentions) == 3)
    result = read(site, Lesson(key_of(excerpt), "class", REJECTED))
    assert result.instances() == {"Course": sorted(COURSES)}


def test_a_taught_class_overrules_the_evidence_and_keeps_the_iris():
    site, minted = Website().section("Courses", bullets(COURSES)), {}
    before = read(site, minted=minted)
    after = read(site, placed(site, "Room"), minted=minted)
    assert after.instances() == {"Room": sorted(COURSES)}
    assert after.by_iri.keys() == before.by_iri.keys()


def test_the_values_of_a_relation_can_be_rejected():
    rows = zip(COURSES, PEOPLE, strict=True)
    site = Website().catalogue("Courses", {c: fields({"Taught by": p}) for c, p in rows})
    assert read(site).instances()["Person"] == sorted(PEOPLE)
    result = read(site, placed(site, REJECTED, PEOPLE[0]))
    assert (list(result.instances()), result.related("taughtBy")) == (["Course"], [])


def test_namesakes_that_were_split_keep_their_own_iris_from_crawl_to_crawl():
    site = Website().section("People", bullets([*PEOPLE, PEOPLE[0]]))
    whole = read(site, minted=(minted := {}))
    first, second = map(mention_of, whole.findings.by_iri[whole[PEOPLE[0]].iri].mentions)
    assert (first, second) == (("/people", f"{PEOPLE[0]} (1)"), ("/people", f"{PEOPLE[0]} (2)"))
    lesson = Lesson(EntityKey("helena-prado"), "split", "2", *second)
    once, again = (read(site, lesson, minted=minted) for _ in range(2))
    assert once.instances() == {"Person": sorted([*PEOPLE, PEOPLE[0]])}
    assert whole.by_iri.keys() < once.by_iri.keys() == again.by_iri.keys()


def test_the_pages_of_a_placed_list_are_wanted():
    site = Website().section("Quux", bullets(link(name, "/x/") for name in COURSES))
    wanted = Wanted([placed(site)])
    urls = [ORIGIN + path for path in ("/quux/", "/x/unseen", "/about", "/y/other")]
    assert [url in wanted for url in urls] == [True, True, False, False]
    assert urls[1] not in Wanted([placed(site, REJECTED)])


def test_split_namesakes_keep_their_iris_when_the_rows_change_places():
    def site(order):
        rows = [[name, f"{n}@x.example"] for n, name in enumerate([*PEOPLE, PEOPLE[0]])][::order]
        return Website().section("People", table(["Person", "Zork"], rows))

    def records(result):
        things = (t for t in result.findings.things.all if t.name == PEOPLE[0])
        return {thing.iri: mention_of(thing.mentions[0])[1] for thing in things}

    lesson, minted = Lesson(EntityKey("h"), "split", "2", "/people", f"{PEOPLE[0]} 6@x.example"), {}
    first = records(read(site(1), lesson, minted=minted))
    assert (len(first), first) == (2, records(read(site(-1), lesson, minted=minted)))


def test_each_part_of_a_citation_is_shown_with_its_own_property():
    terms = classes("Publication", "Person") + relation("author", "Publication", "Person")
    entries = (
        f"{who} ({2010 + n}). {title} of the Northern Seas. <i>Journal of Tides</i>, 12(3), 45-67."
        for n, (who, title) in enumerate(zip(PEOPLE, COURSES, strict=True))
    )
    findings = Website().section("Publications", bullets(entries)).read(terms).findings
    listed = next(c for c in findings.tables if c.cls == TERMS + "Publication")
    sheet = next(each for each in sheets_in(findings) if each.collection is listed)
    shown = {column.label: column.property for column in columns_of(sheet)}
    assert (shown["author"], shown["year"], shown["venue"]) == (TERMS + "author", "", "")
