"""Relations between things, and the suggestions that wait for a review."""

import json

import pytest
from sites import (
    BOOKS,
    COURSES,
    ORIGIN,
    PEOPLE,
    TERMS,
    Website,
    bullets,
    card,
    classes,
    fields,
    grid,
    link,
    pairs,
    relation,
    slug,
    table,
)

from ontocrawl.mapping.values.trust import MIN_PROPERTY_MATCH
from ontocrawl.site.cuts import people_in
from ontocrawl.text.names import split_names

SCHOOL = classes("Person", "Course")
SCHOOL += relation("taughtBy", "Course", "Person", "owl:inverseOf :teaches")
SCHOOL += relation("teaches", "Person", "Course")
LIBRARY = classes("Person", "Book") + relation("author", "Book", "Person")
LIBRARY += relation("translator", "Book", "Person")
FACULTY = classes("Department", "Person") + relation("memberOf", "Person", "Department")
UNIVERSITY = classes("University", "Programme") + relation("providedBy", "Programme", "University")
DEPARTMENTS = {
    "Department of Biology": PEOPLE[:2],
    "Department of Physics": PEOPLE[2:4],
    "Department of History": PEOPLE[4:],
}
MEMBERS = sorted((name, unit) for unit, names in DEPARTMENTS.items() for name in names)


def staff():
    return Website().catalogue("People", {p: f"<p>Room {n}</p>" for n, p in enumerate(PEOPLE)})


def courses(template):
    details = {
        course: template.format(name=name, link=link(name, "/people/"))
        for course, name in zip(COURSES, PEOPLE, strict=True)
    }
    return staff().catalogue("Courses", details)


@pytest.mark.parametrize(
    "template",
    [
        "<dl><dt>Taught by</dt><dd>{link}</dd></dl>",
        "<dl><dt>Taught by</dt><dd>{name}</dd></dl>",
        "<p>Instructor: {name}</p>",
        "<p>{link}</p>",
        "<p>{name}</p>",
        "<p>This year it is taught by {link} in the boathouse.</p>",
    ],
    ids=["label and link", "label", "other label", "link", "name", "link in text"],
)
def test_a_page_relates_its_thing_to_another_and_back(template):
    result = courses(template).read(SCHOOL)
    assert result.instances() == {"Course": sorted(COURSES), "Person": sorted(PEOPLE)}
    assert result.related("taughtBy") == pairs(COURSES, PEOPLE)
    assert result.related("teaches") == pairs(PEOPLE, COURSES)


def test_a_relation_has_its_page_and_its_words():
    (found,) = courses("<p>Taught by: {link}</p>").read(SCHOOL)[COURSES[0]].relations
    assert found.source == ORIGIN + "/courses/marine-ecology"
    assert found.quote == "Taught by: Helena Prado"


def test_a_relation_is_found_from_the_side_of_its_value():
    details = {
        p: f"<h2>Teaching</h2>{bullets([link(COURSES[n], '/courses/')])}"
        for n, p in enumerate(PEOPLE)
    }
    site = Website().catalogue("People", details).catalogue("Courses", dict.fromkeys(COURSES, ""))
    terms = classes("Person", "Course") + relation("taughtBy", "Course", "Person")
    assert site.read(terms).related("taughtBy") == pairs(COURSES, PEOPLE)


@pytest.mark.parametrize(
    ("code", "books", "author", "translator"),
    [
        ("en", "Books", "Author", "Translator"),
        ("en", "Books", "Written by", "Translated by"),
        ("pt", "Livros", "Autora", "Tradutor"),
        ("fr", "Livres", "Auteur", "Traduction"),
        ("de", "Bücher", "Autorin", "Übersetzer"),
    ],
)
def test_the_label_chooses_between_properties_and_its_values_become_things(
    code, books, author, translator
):
    details = {
        b: fields({author: PEOPLE[n], translator: PEOPLE[n - 1]}) for n, b in enumerate(BOOKS)
    }
    result = Website(code).catalogue(books, details).read(LIBRARY)
    assert result.instances() == {"Book": sorted(BOOKS), "Person": sorted(PEOPLE)}
    assert result.related("author") == pairs(BOOKS, PEOPLE)
    assert result.related("translator") == pairs(BOOKS, PEOPLE[-1:] + PEOPLE[:-1])


@pytest.mark.parametrize("series", ["{}, {} and {}", "{}, {}, and {}"])
def test_a_cell_may_name_several_things_or_none(series):
    cells = [series.format(*PEOPLE), PEOPLE[3], "TBA", "To be announced", "–"]
    rows = zip(COURSES, [*cells, "Staff"], strict=True)
    result = Website().section("Courses", table(["Course", "Taught by"], rows)).read(SCHOOL)
    assert result.related("taughtBy") == pairs([COURSES[0]] * 3 + [COURSES[1]], PEOPLE[:4])
    assert result.instances()["Person"] == sorted(PEOPLE[:4])


def test_embedded_data_relates_things():
    def script(book, name):
        data = {"@type": "Book", "name": book, "translator": {"@type": "Person", "name": name}}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    heads = {book: script(book, PEOPLE[n]) for n, book in enumerate(BOOKS)}
    result = Website().catalogue("Books", dict.fromkeys(BOOKS, ""), heads=heads).read(LIBRARY)
    assert result.related("translator") == pairs(BOOKS, PEOPLE)
    assert result.related("author") == []


def test_a_value_outside_the_range_is_not_related():
    details = {c: fields({"Taught by": link(BOOKS[n], "/books/")}) for n, c in enumerate(COURSES)}
    site = Website().catalogue("Courses", details).catalogue("Books", dict.fromkeys(BOOKS, ""))
    result = site.read(SCHOOL + classes("Book"))
    assert result.instances() == {"Course": sorted(COURSES), "Book": sorted(BOOKS)}
    assert result.related("taughtBy") == []


def test_a_link_on_every_page_is_no_relation():
    box = f"<div class='box'><p>Page kept by {link(PEOPLE[0], '/people/')}</p></div>"
    result = courses("<p>{link}</p>" + box).read(SCHOOL)
    assert result.related("taughtBy") == pairs(COURSES, PEOPLE)


def test_a_relation_within_one_class_needs_its_label():
    terms = classes("Course") + relation("prerequisite", "Course", "Course")
    details = {
        name: fields({"Prerequisites": link(COURSES[n - 1], "/courses/") if n else "None"})
        + f"<p>See also {link(COURSES[n - 3], '/courses/')}</p>"
        for n, name in enumerate(COURSES)
    }
    result = Website().catalogue("Courses", details).read(terms)
    assert result.instances() == {"Course": sorted(COURSES)}
    assert result.related("prerequisite") == pairs(COURSES[1:], COURSES[:-1])


def test_the_neighbours_in_a_pager_are_not_under_the_heading_above_it():
    names = [f"{level} {course}" for level in ("Basic", "Applied", "Further") for course in COURSES]
    details = {
        name: f"<h2>See also</h2><p>{link(names[n - 9], '')}</p><table><tr>"
        f'<td><a href="{slug(names[n - 1])}">Prev</a><td><a href="{slug(names[n - 17])}">Next</a>'
        f"<tr><td>{names[n - 1]}<td>{names[n - 17]}</table>"
        for n, name in enumerate(names)
    }
    terms = classes("Course") + relation("seeAlso", "Course", "Course")
    result = Website().catalogue("Courses", details).read(terms)
    assert result.related("seeAlso") == pairs(names, names[9:] + names[:9])


def test_a_mention_adds_nothing_to_where_a_thing_is_listed():
    site = Website().catalogue(
        "Departments",
        {
            unit: "<h2>People</h2>" + grid(card(link(p, "/people/"), "Fellow") for p in names)
            for unit, names in DEPARTMENTS.items()
        },
    )
    text = "<p>Once gave a talk at the {} in the summer.</p>"
    details = {
        name: text.format(link(list(DEPARTMENTS)[n // 2 - 1], "/departments/"))
        for n, name in enumerate(PEOPLE)
    }
    assert site.catalogue("People", details).read(FACULTY).related("memberOf") == MEMBERS


@pytest.mark.parametrize(("label", "expected"), [("autor", "compiler"), ("compilador", "author")])
def test_a_label_in_the_sites_language_beats_a_translation(label, expected):
    terms = LIBRARY + relation("compiler", "Book", "Person", f'rdfs:label "{label}"@es')
    details = {name: fields({"Autor": PEOPLE[n]}) for n, name in enumerate(BOOKS)}
    result = Website("es").catalogue("Libros", details).read(terms)
    assert result.related(expected) == pairs(BOOKS, PEOPLE)
    assert result.related("author") + result.related("compiler") == result.related(expected)
    matches = result.findings.vocabulary.properties("es").match("Autor")
    assert [iri for iri in matches if matches[iri] >= MIN_PROPERTY_MATCH] == [TERMS + expected]


def test_a_byline_adds_the_authors_that_embedded_data_leaves_out():
    def script(book, name):
        data = {"@type": "Book", "name": book, "author": {"@type": "Person", "name": name}}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    heads = {book: script(book, PEOPLE[n]) for n, book in enumerate(BOOKS)}
    details = {b: bullets([PEOPLE[n], PEOPLE[n - 1]]) for n, b in enumerate(BOOKS)}
    result = Website().catalogue("Books", details, heads=heads).read(LIBRARY)
    assert result.related("author") == pairs(BOOKS * 2, PEOPLE + PEOPLE[-1:] + PEOPLE[:-1])


def test_a_list_belongs_to_the_thing_whose_page_holds_it():
    details = {
        unit: "<h2>People</h2>" + grid(card(name, f"{slug(name)}@site.example") for name in names)
        for unit, names in DEPARTMENTS.items()
    }
    assert Website().catalogue("Departments", details).read(FACULTY).related("memberOf") == MEMBERS


def test_a_list_belongs_to_the_thing_that_heads_it():
    content = "".join(f"<h2>{unit}</h2>{bullets(names)}" for unit, names in DEPARTMENTS.items())
    site = Website().catalogue("Departments", dict.fromkeys(DEPARTMENTS, ""))
    assert site.section("People", content).read(FACULTY).related("memberOf") == MEMBERS


def test_a_nested_list_belongs_to_the_item_around_it():
    content = bullets(unit + bullets(names) for unit, names in DEPARTMENTS.items())
    result = Website().section("Departments and people", content).read(FACULTY)
    assert result.instances() == {"Department": sorted(DEPARTMENTS), "Person": sorted(PEOPLE)}
    assert result.related("memberOf") == MEMBERS


def test_a_page_belongs_to_the_thing_above_it_in_the_link_tree():
    site = Website().catalogue("Departments", dict.fromkeys(DEPARTMENTS, ""))
    entries = []
    for name, unit in MEMBERS:
        folder = f"/departments/{slug(unit)}/people/"
        site.page(folder + slug(name), name, f"<p>{slug(name)}@site.example</p>")
        entries.append(link(name, folder))
    assert site.section("People", bullets(entries)).read(FACULTY).related("memberOf") == MEMBERS


@pytest.mark.parametrize(
    ("code", "name", "heading"),
    [
        ("en", "Norvik University", "Programmes"),
        ("pt", "Universidade Federal de Norvik", "Programas"),
        ("de", "Universität Norvik", "Studiengänge"),
    ],
)
def test_the_portals_own_entity_provides_what_it_lists(code, name, heading):
    result = Website(code, name).catalogue(heading, dict.fromkeys(COURSES, "")).read(UNIVERSITY)
    assert result.instances() == {"University": [name], "Programme": sorted(COURSES)}
    assert result.related("providedBy") == pairs(COURSES, [name] * 6)


def test_a_stated_provider_is_not_replaced_by_the_portals_own_entity():
    providers = ["Tarn University", "University of Lerwick"] * 3
    details = {name: fields({"Provided by": providers[n]}) for n, name in enumerate(COURSES)}
    site = Website(name="Norvik University").catalogue("Programmes", details)
    assert site.read(UNIVERSITY).related("providedBy") == pairs(COURSES, providers)


def test_the_portals_own_entity_may_be_a_known_one():
    site = Website(name="Norvik").catalogue("Programmes", dict.fromkeys(COURSES, ""))
    result = site.read(UNIVERSITY, ':nu a :University ; rdfs:label "Norvik" .')
    assert [each.target for each in result[COURSES[0]].relations] == [TERMS + "nu"]


def test_a_portal_about_universities_is_not_one():
    site = Website(name="University Guide").catalogue("Programmes", dict.fromkeys(COURSES, ""))
    assert site.read(UNIVERSITY).instances() == {"Programme": sorted(COURSES)}


def suggestions(result):
    return sorted(tuple(each[:3]) for each in result.findings.relations.suggestions())


def test_a_relation_that_the_site_does_not_show_is_only_suggested():
    result = courses("").read(SCHOOL)
    assert not any(entity.relations for entity in result.entities)
    assert suggestions(result) == [
        (TERMS + "Course", TERMS + "taughtBy", TERMS + "Person"),
        (TERMS + "Person", TERMS + "teaches", TERMS + "Course"),
    ]


def test_a_relation_that_the_site_shows_is_not_suggested():
    assert suggestions(courses("<p>Taught by: {link}</p>").read(SCHOOL)) == []


def test_a_link_that_two_properties_fit_is_only_suggested():
    result = courses("<p>{link}</p>").read(SCHOOL + relation("examiner", "Course", "Person"))
    assert not any(entity.relations for entity in result.entities)
    assert [each for each in suggestions(result) if each[0] == "urn:t:marine-ecology"] == [
        ("urn:t:marine-ecology", TERMS + prop, "urn:t:helena-prado")
        for prop in ("examiner", "taughtBy")
    ]


def test_a_known_name_in_short_prose_relates():
    result = courses("<p>This year the class is given by {name} in the boathouse.</p>").read(SCHOOL)
    assert result.related("taughtBy") == pairs(COURSES, PEOPLE)


def test_addresses_under_a_relations_label_become_no_things():
    terms = classes("Course", "Company") + relation("sponsor", "Course", "Company")
    details = {c: fields({"Sponsor": f"desk{n}@firm.example"}) for n, c in enumerate(COURSES)}
    assert Website().catalogue("Courses", details).read(terms).instances() == {
        "Course": sorted(COURSES)
    }


def test_a_limit_on_professors_leaves_room_for_other_teachers():
    terms = SCHOOL + classes("Professor", under="Person")
    terms += """:Course rdfs:subClassOf
        [ owl:onProperty :taughtBy ; owl:maxQualifiedCardinality 1 ; owl:onClass :Professor ] ."""
    result = courses(f"<p>Taught by: {{name}}, {PEOPLE[0]}</p>").read(terms)
    assert len(result[COURSES[2]].relations) == 2


def test_a_speakers_line_gives_neither_the_time_nor_the_employer_as_a_part_of_the_name():
    assert people_in("11:00 am Ada Moreno, University of Leeds: Sparse graphs") == ["Ada Moreno"]
    assert people_in("John Price, MIT: Sparse graphs") == ["John Price"]


def test_a_field_makes_things_of_values_that_few_share():
    units = ["Physics", "History", "Biology"] * 2
    details = {name: fields({"Department": units[n]}) for n, name in enumerate(PEOPLE)}
    site = Website().catalogue("People", details)
    rows = zip((link(name, "/people/") for name in PEOPLE), units, strict=True)
    site.page("/people/", "People", table(["Name", "Dept."], rows))
    assert site.read(FACULTY).related("memberOf") == pairs(PEOPLE, units)


def test_a_struck_name_is_no_value():
    old, new = (link(name, "/people/") for name in PEOPLE[:2])
    details = {course: fields({"Taught by": f"<del>{old}</del> {new}"}) for course in COURSES}
    result = staff().catalogue("Courses", details).read(SCHOOL)
    assert result.related("taughtBy") == sorted((course, PEOPLE[1]) for course in COURSES)


def test_a_suffix_belongs_to_its_name():
    assert split_names("John Smith, Jr., Ana Reis") == ["John Smith Jr.", "Ana Reis"]


def test_a_longer_name_does_not_mention_the_thing_whose_name_it_holds():
    rows = [(name, f"Applied {course}") for name, course in zip(PEOPLE, COURSES, strict=True)]
    site = Website().section("People", table(["Name", "Item"], rows))
    result = site.catalogue("Courses", dict.fromkeys(COURSES, "")).read(SCHOOL)
    assert (sorted(COURSES), []) == (result.instances()["Course"], result.related("taughtBy"))
