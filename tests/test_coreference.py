"""Which mentions are one thing, and which only look alike."""

import pytest
from sites import (
    BOOKS,
    COURSES,
    GOODS,
    PEOPLE,
    Website,
    attribute,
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

KEY, SINGLE = "a owl:InverseFunctionalProperty", "a owl:FunctionalProperty"
SCHOOL = classes("Person", "Course") + relation("teacher", "Course", "Person")
SCHOOL += attribute("email", "Person", more=KEY) + attribute("office", "Person")
SCHOOL += attribute("birthYear", "Person", "gYear", SINGLE)
SCHOOL += attribute("credits", "Course", "integer")
SHOP = classes("Product") + attribute("sku", "Product") + attribute("colour", "Product")
SHOP += attribute("price", "Product", "decimal")


def staff(names=PEOPLE):
    return Website().catalogue(
        "People", {p: fields({"Office": f"B{n}"}) for n, p in enumerate(names)}
    )


def taught_by(first, names=PEOPLE):
    rows = zip(COURSES, [first, *PEOPLE[1:]], strict=True)
    return staff(names).section("Courses", table(["Course", "Teacher"], rows)).read(SCHOOL)


def test_a_link_joins_a_record_to_its_page_whatever_it_calls_it():
    entries = (f'<a href="/people/{slug(p)}">Dr {p.split()[1]}</a>' for p in PEOPLE)
    result = staff().section("Committee", "<h2>People</h2>" + bullets(entries)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(PEOPLE)}


def test_a_page_at_two_addresses_is_one_thing():
    site = staff()
    for n, name in enumerate(PEOPLE):
        site.pages[f"/people/profile?id={n}"] = site.pages[f"/people/{slug(name)}"]
    assert site.read(SCHOOL).instances() == {"Person": sorted(PEOPLE)}


def test_two_people_who_link_to_one_employer_are_two():
    cards = grid(card(f'<a href="https://kestrel.example/">{p}</a>', "Engineer") for p in PEOPLE)
    assert Website().section("People", cards).read(SCHOOL).instances() == {"Person": sorted(PEOPLE)}


ISBNS = ["9780000000019", "9780000000026", "9780000000033", "9780000000040", "9780000000057"]
ISBNS += ["9780000000064"]
DOIS = [f"10.5555/sea.{n}1" for n in range(6)]


@pytest.mark.parametrize(
    ("key", "values", "again"),
    [
        ("ISBN", ISBNS, [f"{i[:3]}-{i[3]}-{i[4:12]}-{i[12]}" for i in ISBNS]),
        ("GTIN", ISBNS, ISBNS),
        ("DOI", DOIS, [f"https://doi.org/{doi.upper()}" for doi in DOIS]),
    ],
    ids=["isbn", "gtin", "doi"],
)
def test_a_key_joins_records_with_different_names(key, values, again):
    terms = classes("Book") + attribute(key.lower(), "Book")
    terms += attribute("pages", "Book", "integer")
    spanish = ["El camino", "Las garzas", "Bajo el tejado", "Cartas", "El huerto", "La lluvia"]
    site = Website().catalogue("Books", {b: fields({key: values[n]}) for n, b in enumerate(BOOKS)})
    rows = zip(spanish, again, range(200, 206), strict=True)
    result = site.section("Stock", table(["Book", key, "Pages"], rows)).read(terms)
    assert result.instances() == {"Book": sorted(BOOKS)}
    assert result.values("pages") == pairs(BOOKS, range(200, 206))
    assert result[BOOKS[0]].alt_labels == ["El camino"]


@pytest.mark.parametrize("key", ["SKU", "Bin"])
def test_a_local_key_joins_a_short_name_to_the_full_one(key):
    terms = SHOP + attribute("bin", "Product", more=KEY)
    details = {name: fields({key: f"K-{n}"}) for n, name in enumerate(GOODS)}
    rows = ((" ".join(g.split()[1:]), f"K-{n}", f"£{n + 5}") for n, g in enumerate(GOODS))
    site = Website().catalogue("Products", details)
    result = site.section("Price list", table(["Product", key, "Price"], rows)).read(terms)
    assert result.instances() == {"Product": sorted(GOODS)}
    assert result.values("price") == pairs(GOODS, range(5, 11))


def test_people_who_share_an_office_mailbox_stay_apart():
    rows = ((name, "office@site.example") for name in PEOPLE)
    result = Website().section("People", table(["Name", "Email"], rows)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(PEOPLE)}


@pytest.mark.parametrize("by", ["hreflang", "address"])
def test_a_translated_page_is_the_same_thing(by):
    titles = ["Ecologia Marinha", "Hidráulica das Marés", "Arquitetura Naval", "Geologia Costeira"]
    titles += ["Economia da Pesca", "Acústica dos Oceanos"]
    site, entries = Website(), []
    site.catalogue("Courses", {c: fields({"Credits": n}) for n, c in enumerate(COURSES)})
    for n, (name, title) in enumerate(zip(COURSES, titles, strict=True)):
        original = f"/courses/{slug(name)}"
        path = f"/cursos/{slug(title)}" if by == "hreflang" else "/pt" + original
        head = f'<link rel="alternate" hreflang="en" href="{original}">' * (by == "hreflang")
        site.page(path, title, fields({"Créditos": n}), head, "pt")
        entries.append(f'<a href="{path}">{title}</a>')
    site.page(
        "/cursos/" if by == "hreflang" else "/pt/courses/", "Cursos", bullets(entries), "", "pt"
    )
    result = site.read(SCHOOL)
    assert result.instances() == {"Course": sorted(COURSES)}
    assert [result[name].alt_labels for name in COURSES] == [[title] for title in titles]


@pytest.mark.parametrize(
    "variant",
    [
        "H. Prado",
        "Prado, H.",
        "PRADO Helena",
        "Prof. Dr. Helena Prado",
        "Helena Prado, PhD",
        "Helena M. Prado",
        "Heléna Prado",
        "Prado, Helena",
        "Helena Praddo",
        "Helnea Prado",
    ],
)
def test_a_variant_of_a_name_is_the_same_person(variant):
    result = taught_by(variant)
    assert result.instances()["Person"] == sorted(PEOPLE)
    assert result.related("teacher") == pairs(COURSES, PEOPLE)


def test_a_slip_in_a_long_name_is_the_same_person():
    rows = zip(COURSES, [*PEOPLE[:-1], "Rafael Quintanna"], strict=True)
    result = staff().section("Courses", table(["Course", "Teacher"], rows)).read(SCHOOL)
    assert result.related("teacher") == pairs(COURSES, PEOPLE)


def test_variants_in_two_lists_are_merged_with_their_values():
    rows = ((", ".join(p.split()[::-1]), 1960 + n) for n, p in enumerate(PEOPLE))
    result = staff().section("Birthdays", table(["Person", "Birth year"], rows)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(PEOPLE)}
    assert result.about(PEOPLE[2]) == {"birthYear": "1962", "office": "B2"}


@pytest.mark.parametrize("other", ["Hugo Prado", "Helena Prada Ruiz", "Helena Bravo"])
def test_a_similar_name_is_another_person(other):
    assert (COURSES[0], other) in taught_by(other).related("teacher")


@pytest.mark.parametrize(
    "two", [("Daniel Moreira", "Daniela Moreira"), ("John Hale Jr.", "John Hale Sr.")], ids=str
)
def test_near_namesakes_in_one_list_stay_apart(two):
    names = [*PEOPLE, *two]
    result = Website().section("People", grid(card(n, "Engineer") for n in names)).read(SCHOOL)
    assert len(result.instances()["Person"]) == len(names)


def test_initials_that_fit_two_people_are_given_to_neither():
    result = taught_by("H. Prado", [*PEOPLE, "Hugo Prado"])
    assert {p for c, p in result.related("teacher") if c == COURSES[0]} <= {"H. Prado"}


@pytest.mark.parametrize(
    ("label", "values"),
    [("Birth year", range(1960, 1967)), ("Email", [f"p{n}@site.example" for n in range(7)])],
    ids=["functional", "key"],
)
def test_namesakes_with_conflicting_facts_stay_apart(label, values):
    names = [*PEOPLE, PEOPLE[0]]
    rows = zip(names, values, strict=True)
    result = Website().section("People", table(["Name", label], rows)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(names)}
    assert len(result.by_iri) == len(names)


def test_a_link_tells_namesakes_apart():
    site = staff().page("/people/helena-prado-2", PEOPLE[0], fields({"Office": "Z9"}))
    entries = [link(p, "/people/") for p in PEOPLE]
    entries.append(f'<a href="/people/helena-prado-2">{PEOPLE[0]}</a>')
    site.page("/people/", "People", bullets(entries))
    site.section("Courses", table(["Course", "Teacher"], zip(COURSES, entries[1:], strict=True)))
    result = site.read(SCHOOL)
    assert result.instances()["Person"] == sorted([*PEOPLE, PEOPLE[0]])
    (teacher,) = result[COURSES[-1]].relations
    assert [value.value for value in result.by_iri[teacher.target].attributes] == ["Z9"]


def test_namesakes_of_unrelated_classes_stay_apart():
    site = staff().catalogue("Books", dict.fromkeys([*BOOKS, PEOPLE[0]], ""))
    assert site.read(SCHOOL + classes("Book")).instances() == {
        "Person": sorted(PEOPLE),
        "Book": sorted([*BOOKS, PEOPLE[0]]),
    }


def test_variants_with_nearly_one_name_stay_apart():
    names = ["Copper Kettle 1 L", "Copper Kettle 2 L", "Copper Kettle 1.2 L", "Copper Kettle 3 L"]
    names += ["Fjord Mixer S", "Fjord Mixer S+", "Fjord Mixer (Red)", "Fjord Mixer (Blue)"]
    names += ["Copper Kettle 12 L"]
    cards = grid(card(name, f"£{20 + n}") for n, name in enumerate(names))
    result = Website().section("Products", cards).read(SHOP)
    assert result.values("price") == pairs(names, range(20, 29))


def test_variants_with_one_name_and_their_own_skus_stay_apart():
    names = [*GOODS, GOODS[0], GOODS[0]]
    rows = ((name, f"K-{n}") for n, name in enumerate(names))
    result = Website().section("Products", table(["Product", "SKU"], rows)).read(SHOP)
    assert result.instances() == {"Product": sorted(names)}
    assert result.values("sku") == pairs(names, (f"K-{n}" for n in range(8)))


def test_variants_with_their_own_pages_stay_apart_under_one_sku():
    names = ["Linen Apron Red", "Linen Apron Blue", "Linen Apron Green"]
    details = {name: fields({"SKU": f"K-{n}", "Colour": "Plain"}) for n, name in enumerate(GOODS)}
    details |= {name: fields({"SKU": "K-9", "Colour": name.split()[-1]}) for name in names}
    result = Website().catalogue("Products", details).read(SHOP)
    assert result.instances() == {"Product": sorted(details)}


def test_two_rows_of_one_table_are_two_things():
    names = [
        *PEOPLE,
        "Martin Hansen",
        "Martin Hanson",
        "Li Wei",
        "Wei Li",
        "Wei Zhang",
        "Wei Zhang",
    ]
    rows = ((name, f"B{n}") for n, name in enumerate(names))
    result = Website().section("People", table(["Name", "Office"], rows)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(names)}
