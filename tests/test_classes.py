"""Which collections become instances, and of which class."""

import pytest
from sites import (
    BOOKS,
    COURSES,
    PEOPLE,
    TERMS,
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
    vocabulary,
)

from ontocrawl.text.naming import clean_name

SCHOOL = classes("Person", "Course", "Book") + attribute("credits", "Course", "integer")
SCHOOL += attribute("email", "Person")
RANKS = classes("Person") + classes("Professor", "Student", "Technician", under="Person")
RANKS += classes("DoctoralStudent", under="Student") + attribute("email", "Person")
WORKS = classes("Publication") + classes("JournalArticle", "ConferencePaper", under="Publication")
LANGUAGES = {
    "pt": ("Cursos", "Créditos", "Professores", "Livros"),
    "es": ("Cursos", "Créditos", "Profesores", "Libros"),
    "fr": ("Cours", "Crédits", "Enseignants", "Livres"),
    "de": ("Kurse", "Leistungspunkte", "Personen", "Bücher"),
}
TITLES = {
    "pt": "Ecologia Marinha, Direito do Mar, Geologia Costeira, Desenho Naval, Economia da Pesca,"
    " A Estrada do Sal, O Último Pomar, Cartas a um Barqueiro, Um Inverno de Garças",
    "es": "Ecología Marina, Derecho del Mar, Geología Costera, Diseño Naval, Economía de la Pesca,"
    " El camino de la sal, El último huerto, Cartas a un barquero, Un invierno de garzas",
    "fr": "Écologie marine, Droit de la mer, Géologie côtière, Dessin naval, Économie des pêches,"
    " La Route du sel, Le Dernier Verger, Lettres à un passeur, Un hiver de hérons",
    "de": "Meeresökologie, Seerecht, Geologie der Küste, Schiffbau, Ökonomie der Fischerei,"
    " Die Salzstraße, Der letzte Obstgarten, Briefe an einen Fährmann, Ein Winter der Reiher",
}


def mail(name):
    address = f"{slug(name)}@site.example"
    return f'<a href="mailto:{address}">{address}</a>'


def people(names):
    return grid(card(name, mail(name)) for name in names)


def test_a_label_above_cards_does_not_take_the_first_of_them():
    sorting = "<div><label>Sort by:</label> <select><option>Name<option>Age</select></div>"
    site = Website().section("People", sorting + people(PEOPLE))
    assert site.read(SCHOOL).instances() == {"Person": sorted(PEOPLE)}


@pytest.mark.parametrize("code", LANGUAGES)
def test_an_ontology_without_labels_reads_a_site_in_another_language(code):
    courses, credits, staff, books = LANGUAGES[code]
    titles = TITLES[code].split(", ")
    site = Website(code).section(staff, people(PEOPLE))
    site.catalogue(courses, {t: fields({credits: n}) for n, t in enumerate(titles[:5], 2)})
    site.section(books, grid(card(title, 1990 + n) for n, title in enumerate(titles[5:])))
    result = site.read(SCHOOL)
    assert result.instances() == {
        "Course": sorted(titles[:5]),
        "Book": sorted(titles[5:]),
        "Person": sorted(PEOPLE),
    }
    assert result.values("credits") == pairs(titles[:5], range(2, 7))


@pytest.mark.parametrize(
    ("code", "teachers", "students"),
    [
        ("pt", "Professores", "Alunos"),
        ("es", "Profesores", "Estudiantes"),
        ("fr", "Professeurs", "Étudiants"),
        ("de", "Professorinnen und Professoren", "Studierende"),
    ],
)
def test_one_english_label_on_an_opaque_term_is_enough(code, teachers, students):
    terms = classes("C1") + classes("C2", "C3", under="C1")
    terms += """:C1 rdfs:label "person"@en . :C2 rdfs:label "professor"@en .
        :C3 rdfs:label "student"@en ."""
    site = Website(code).section(teachers, people(PEOPLE[:3])).section(students, people(PEOPLE[3:]))
    assert site.read(terms).instances() == {"C2": sorted(PEOPLE[:3]), "C3": sorted(PEOPLE[3:])}


@pytest.mark.parametrize(
    ("cls", "heading", "names"),
    [
        ("Movie", "Films", BOOKS),
        ("Automobile", "Cars", ["Vela GT", "Corsair 200", "Tern Estate", "Brio 1.4", "Alba Coupé"]),
        ("Physician", "Doctors", PEOPLE),
        ("Lawyer", "Our attorneys", PEOPLE),
        ("Person", "Volunteers", PEOPLE),
        ("ResearchProject", "Projects", COURSES),
    ],
)
def test_a_synonym_or_a_narrower_word_names_the_class(cls, heading, names):
    details = {name: f"<p>With us since {2001 + n}.</p>" for n, name in enumerate(names)}
    site = Website().catalogue(heading, details)
    assert site.read(classes(cls, "Building")).instances() == {cls: sorted(names)}


@pytest.mark.parametrize(
    ("code", "heading"), [("pt", "Pessoas"), ("es", "Personas"), ("fr", "Personnes")]
)
def test_a_translation_may_be_an_irregular_plural_of_the_label(code, heading):
    result = Website(code).section(heading, people(PEOPLE)).read(SCHOOL)
    assert result.instances() == {"Person": sorted(PEOPLE)}


def test_a_plain_list_is_placed_by_its_heading():
    site = Website().section("About", "<h2>Courses</h2>" + bullets(COURSES))
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


def test_a_heading_that_says_nothing_leaves_the_list_to_the_title():
    site = Website().section("Courses", "<h2>Contents</h2>" + bullets(COURSES))
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


def test_a_list_does_not_fill_the_page_by_what_stands_between_its_records():
    prose = "".join(
        f"<p>{COURSES[n]} is taught on the quay, {'and so on ' * 9 * n}</p>" for n in range(6)
    )
    signs = [f"<figure><b>{name}</b><i>{n}</i></figure>" for n, name in enumerate(BOOKS[:3])]
    page = f"<section>{signs[0]}{signs[1]}</section>{prose}<section>{signs[2]}</section>"
    lists = Website().section("Courses", page).read(classes("Course")).findings.tables
    assert {
        c.traits["share of its host"] < 0.1 for c in lists if c.mentions[0].name == BOOKS[0]
    } == {True}


def test_an_alternative_label_places_a_list_that_was_left_out():
    site = Website().catalogue("Voyages", dict.fromkeys(COURSES, ""))
    assert site.read(SCHOOL).instances() == {}
    placed = site.read(SCHOOL + ':Course skos:altLabel "voyage" .')
    assert placed.instances() == {"Course": sorted(COURSES)}


def test_a_column_header_names_the_class():
    rows = [(name, f"B{n}", "Monday") for n, name in enumerate(COURSES, 10)]
    site = Website().section("Autumn", table(["Course", "Room", "Day"], rows))
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


def test_two_lists_on_one_page_have_a_class_each():
    books = grid(card(name, 1990 + n) for n, name in enumerate(BOOKS))
    site = Website().section("About", f"<h2>People</h2>{people(PEOPLE)}<h2>Books</h2>{books}")
    assert site.read(SCHOOL).instances() == {"Person": sorted(PEOPLE), "Book": sorted(BOOKS)}


def test_a_decision_keeps_its_confidence_and_its_reasons():
    rich = Website().catalogue(
        "Courses", {c: fields({"Credits": n}) for n, c in enumerate(COURSES)}
    )
    poor = Website().section("About", "<h2>Courses</h2>" + grid(card(c, "Monday") for c in COURSES))
    sure, unsure = rich.read(SCHOOL), poor.read(SCHOOL)
    assert 0.2 <= unsure[COURSES[0]].confidence < sure[COURSES[0]].confidence <= 1
    (collection,) = (each for each in unsure.findings.tables if each.cls)
    assert collection.reasons()["named by heading"] > 0


def test_without_evidence_there_is_no_subclass():
    site = Website().section("People", people(PEOPLE))
    assert site.read(RANKS).instances() == {"Person": sorted(PEOPLE)}


def test_an_only_subclass_is_not_guessed_either():
    site = Website().section("People", people(PEOPLE))
    terms = classes("Person") + classes("Professor", under="Person")
    assert site.read(terms).instances() == {"Person": sorted(PEOPLE)}


def test_a_heading_gives_the_subclass():
    content = f"<h2>Professors</h2>{people(PEOPLE[:2])}<h2>Doctoral students</h2>"
    content += f"{people(PEOPLE[2:4])}<h2>Visitors</h2>{people(PEOPLE[4:])}"
    assert Website().section("People", content).read(RANKS).instances() == {
        "Professor": sorted(PEOPLE[:2]),
        "DoctoralStudent": sorted(PEOPLE[2:4]),
        "Person": sorted(PEOPLE[4:]),
    }


def test_a_role_line_gives_the_subclass():
    roles = ["Professor", "Associate Professor", "Doctoral student", "Student", "Lab technician"]
    cards = (card(n, r, mail(n)) for n, r in zip(PEOPLE, [*roles, "Accountant"], strict=True))
    assert Website().section("People", grid(cards)).read(RANKS).instances() == {
        "Professor": sorted(PEOPLE[:2]),
        "DoctoralStudent": [PEOPLE[2]],
        "Student": [PEOPLE[3]],
        "Technician": [PEOPLE[4]],
        "Person": [PEOPLE[5]],
    }


def test_a_role_that_only_mentions_a_subclass_does_not_give_it():
    roles = ["Student Adviser", "Secretary to Professor Hale", "Head of Student Services"]
    roles += ["Accountant", "Receptionist", "Caretaker"]
    cards = (card(n, r, mail(n)) for n, r in zip(PEOPLE, roles, strict=True))
    site = Website().section("People", grid(cards))
    assert site.read(RANKS).instances() == {"Person": sorted(PEOPLE)}


def test_a_subclass_in_a_biography_is_no_evidence():
    text = "<p>{} was a student in Bergen, and now keeps the accounts for every professor here.</p>"
    site = Website().catalogue("People", {name: text.format(name) for name in PEOPLE})
    assert site.read(RANKS).instances() == {"Person": sorted(PEOPLE)}


def test_the_distinguishing_word_of_a_type_field_gives_the_subclass():
    kinds = ["Journal", "Conference", "Journal", "Conference", "Journal", "Other"]
    rows = zip(BOOKS, kinds, range(2011, 2017), strict=True)
    site = Website().section("Publications", table(["Title", "Type", "Year"], rows))
    assert site.read(WORKS).instances() == {
        "JournalArticle": sorted(BOOKS[:5:2]),
        "ConferencePaper": sorted(BOOKS[1:4:2]),
        "Publication": [BOOKS[5]],
    }


def test_headings_between_records_are_no_entities():
    groups = {"Natural Sciences": COURSES[:2], "Applied Arts": COURSES[2:4], "Other": COURSES[4:]}
    content = "".join(
        f"<h2>{heading}</h2>" + bullets(f"<b>{name}</b> – 6 credits" for name in names)
        for heading, names in groups.items()
    )
    site = Website().section("Courses", content)
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES)}


EMPLOYERS = ["Brandt Marine", "University of Tarn", "Kestrel Labs", "Morgan Hale Ltd"]
EMPLOYERS += ["Port Authority", "Oslo Maritime Institute"]
JOBS = ["Chief Executive", "Senior Lecturer", "Data Engineer", "Managing Partner"]
JOBS += ["Harbour Master", "Research Fellow"]


@pytest.mark.parametrize(
    "template",
    [
        '<li class="card"><h3>{0}</h3><p>{1}</p><p>{2}</p></li>',
        '<li><p class="eyebrow">{1}</p><h3>{0}</h3><h4>{2}</h4></li>',
        "<li><strong>{0}</strong><br>{1}<br><em>{2}</em></li>",
        "<li>{0} ({2})</li>",
        "<li>{0} – {1}, {2}</li>",
        '<li>{0}, <a href="https://employer.example/{2}">{2}</a></li>',
    ],
    ids=["card", "job first", "lines", "brackets", "dash", "linked employer"],
)
def test_job_titles_and_affiliations_are_no_people(template):
    rows = zip(PEOPLE, JOBS, EMPLOYERS, strict=True)
    site = Website().section("Speakers", f"<ul>{''.join(template.format(*r) for r in rows)}</ul>")
    terms = classes("Person") + classes("Speaker", under="Person")
    assert site.read(terms).instances() == {"Speaker": sorted(PEOPLE)}


def test_a_card_is_named_by_its_heading_and_not_by_a_labelled_field():
    dogs = {"Biscuit": "Beagle", "Luna": "Border Collie", "Max": "Labrador", "Pepper": "Whippet"}
    cards = (card(name, f"Breed: {x}", f"Age: {len(x)}") for name, x in dogs.items())
    terms = classes("Dog") + attribute("breed", "Dog") + attribute("age", "Dog", "integer")
    assert Website().section("Dogs", grid(cards)).read(terms).values("breed") == [*dogs.items()]


def test_a_table_with_a_column_for_each_thing_and_an_empty_corner():
    names = ["Lumo X100", "Lumo X200", "Lumo Z5", "Lumo Mini"]
    rows = {"Weight": ["410 g", "465 g", "620 g", "280 g"], "Megapixels": [24, 33, 45, 20]}
    body = "".join(f"<tr><th>{k}" + "".join(f"<td>{x}" for x in v) for k, v in rows.items())
    head = "<tr><th>" + "".join(f"<th>{name}" for name in names)
    terms = classes("Camera") + attribute("megapixels", "Camera", "integer")
    result = Website().section("Cameras", f"<table>{head}{body}</table>").read(terms)
    assert result.values("megapixels") == pairs(names, rows["Megapixels"])


def test_a_label_is_found_inside_a_heading_without_spaces():
    matcher = vocabulary(':Temple a owl:Class ; rdfs:label "寺院"@ja .').classes("ja")
    assert matcher.best("寺院") > matcher.best("京都の寺院") > matcher.best("京都の寺院一覧") > 0.7
    assert matcher.best("京都の神社") == 0


def test_category_pages_are_no_instances():
    shelves = {"Sea Stories": BOOKS[:3], "Country Life": BOOKS[3:]}
    site = Website().catalogue(
        "Books", {s: grid(card(link(b, "/books/")) for b in books) for s, books in shelves.items()}
    )
    for n, name in enumerate(BOOKS):
        site.page(f"/books/{slug(name)}", name, fields({"Pages": 200 + n}))
    assert site.read(SCHOOL).instances() == {"Book": sorted(BOOKS)}


def test_categories_that_were_not_fetched_are_like_those_that_were():
    shelves = {"Sea Stories": BOOKS[:3], "Country Life": BOOKS[3:]}
    names = [*shelves, "Far Travels", "Old Crafts", "Wild Weather", "Fine Cooking", "True Crime"]
    site = Website().section("Books", bullets(link(name, "/books/") for name in names))
    for shelf, books in shelves.items():
        site.page(f"/books/{slug(shelf)}", shelf, grid(card(link(b, "/books/")) for b in books))
    for n, name in enumerate(BOOKS):
        site.page(f"/books/{slug(name)}", name, fields({"Pages": 200 + n}))
    assert site.read(SCHOOL).instances() == {"Book": sorted(BOOKS)}


def test_questions_about_a_class_are_no_instances():
    questions = ["How do I enrol?", "Can I pay monthly?", "Is there an exam?", "Where do we meet?"]
    cards = grid(
        card(q, f"Please ring the office on extension {n}.") for n, q in enumerate(questions)
    )
    assert Website().section("Courses", cards).read(SCHOOL).instances() == {}


def test_a_name_with_a_count_is_a_category():
    entries = [link(name, "/books/") for name in BOOKS]
    entries.append('<a href="/books/sea-stories">Sea Stories</a> (12)')
    result = Website().section("Books", bullets(entries)).read(SCHOOL)
    assert result.instances() == {"Book": sorted(BOOKS)}


@pytest.mark.parametrize(
    ("home", "folder", "fetched", "is_placed"),
    [
        ("/courses/", "/courses/", 0, True),
        ("/node/", "/node/", 2, True),
        ("/node/", "/node/", 0, False),
        ("/courses/", "/leaflets/", 0, False),
    ],
)
def test_unfetched_links_among_the_pages_of_a_class_are_of_that_class(
    home, folder, fetched, is_placed
):
    unseen = ["Rope Work", "Harbour Law", "Polar Weather", "Sail Design", "Deep Diving"]
    details = {name: fields({"Credits": n}) for n, name in enumerate(COURSES)}
    site = Website().catalogue("Courses", details, home)
    listed = [*unseen, *COURSES[:fetched]]
    site.section("Autumn", grid(card(link(name, folder), "Monday") for name in listed))
    assert site.read(SCHOOL).instances() == {"Course": sorted(COURSES + unseen * is_placed)}


@pytest.mark.parametrize(
    ("first", "second"),
    [("/{}/", "/{}/page/2"), ("/en/{}/", "/en/{}/page/2"), ("/?page={}", "/?page={}&p=2")],
)
def test_like_lists_under_two_menu_entries_are_two_collections(first, second):
    site = Website()
    for name in COURSES:
        site.page(f"/node/{slug(name)}", name, "<p>Course</p>" + fields({"Credits": len(name)}))
    for title, names in (("Get ahead", COURSES), ("Musings", BOOKS)):
        cards = [card(link(name, "/node/"), f"About {name.lower()}") for name in names]
        site.section(title, grid(cards[:3]), first.format(slug(title)))
        site.page(second.format(slug(title)), title, grid(cards[3:]))
    lists = (c for c in site.read(SCHOOL).findings.tables if c.kind == "list")
    names = [sorted({member.name for member in collection.mentions}) for collection in lists]
    assert sorted(COURSES) in names and sorted(BOOKS) in names


def test_like_records_that_lead_into_different_sections_have_a_class_each():
    site = Website()
    for name in COURSES:
        site.page(f"/courses/{slug(name)}", name, "<p>Credits: 5</p>")
    for name in BOOKS:
        site.page(f"/books/{slug(name)}", name, "<p>In print.</p>")
    entries = [link(c, "/courses/") for c in COURSES] + [link(b, "/books/") for b in BOOKS]
    result = site.section("New", bullets(sorted(entries, key=len))).read(SCHOOL)
    assert result.instances() == {"Course": sorted(COURSES), "Book": sorted(BOOKS)}


def test_breadcrumbs_tell_kinds_of_page_apart_in_one_folder():
    site = Website()
    for kind, label, names in (("Courses", "Credits", COURSES), ("Books", "Pages", BOOKS)):
        trail = f'<nav class="breadcrumb"><a href="/">Home</a> › {link(kind, "/")}</nav>'
        for name in names:
            site.page(f"/node/{len(site.pages)}", name, f"{trail}<p>{label}: {len(name)}</p>")
    result = site.read(SCHOOL + attribute("pages", "Book", "integer"))
    assert result.instances() == {"Course": sorted(COURSES), "Book": sorted(BOOKS)}


def test_an_entry_without_a_link_belongs_to_its_list():
    names = [*(link(name, "/books/") for name in BOOKS[:-1]), BOOKS[-1]]
    site = Website().section("Books", bullets(f"<b>{name}</b><br>Hardback" for name in names))
    assert site.read(SCHOOL).instances() == {"Book": sorted(BOOKS)}


def test_a_large_ontology_does_not_place_everything():
    words = "Action Answer Article Audience Brand Comment Contact Duration Event Game Guide House"
    words += (
        " Language Map Menu Message Order Place Question Rating Report Review Role Room Service"
    )
    kinds = ["", "Medical", "Sports", "Music", "Radio", "Legal", "Travel", "Web", "Food", "Bank"]
    many = [kind + word for word in words.split() for kind in kinds]
    site = Website().catalogue("Books", {b: fields({"Pages": 99 + n}) for n, b in enumerate(BOOKS)})
    site.section("Contact", bullets(["By Post", "By Telephone", "In the Shop", "Press Office"]))
    site.section("Your order", bullets(["Delivery Times", "Returns", "Gift Wrap", "Payment"]))
    result = site.read(classes("Book", *many))
    assert result.findings.vocabulary.distinctness < 1
    assert result.instances() == {"Book": sorted(BOOKS)}


VESSELS = classes("Vessel", "Port") + attribute("tonnage", "Vessel", "integer")
VESSELS += attribute("launched", "Vessel", "gYear") + relation("homePort", "Vessel", "Port")
FLEET = {
    "Morwenna": (410, 1961, 38, "Falmouth"),
    "Grey Petrel": (1250, 1974, 71, "Bergen"),
    "Silver Darling": (96, 1988, 22, "Lerwick"),
    "Northern Anna": (730, 1959, 55, "Bergen"),
    "Saint Piran": (305, 2003, 31, "Falmouth"),
    "Kittiwake": (58, 2011, 17, "Lerwick"),
}
KNOWN = "".join(
    f':v{n} a :Vessel ; rdfs:label "{name}" ; :tonnage {row[0]} ; :launched "{row[1]}"^^xsd:gYear .'
    for n, (name, row) in enumerate(list(FLEET.items())[:3])
)
JARGON = ["GRT", "Keel", "LOA", "Lies"]


def fleet(layout):
    site = Website()
    if layout == "table":
        return site.section("Afloat", table(["", *JARGON], ((n, *r) for n, r in FLEET.items())))
    if layout == "cards":
        return site.section("Afloat", grid(card(name, *row) for name, row in FLEET.items()))
    details = {name: fields(dict(zip(JARGON, row, strict=True))) for name, row in FLEET.items()}
    return site.catalogue("Afloat", details)


@pytest.mark.parametrize("layout", ["table", "cards", "pages"])
def test_three_known_instances_teach_the_class_and_the_slots(layout):
    assert fleet(layout).read(VESSELS).instances() == {}
    result = fleet(layout).read(VESSELS, KNOWN)
    assert result.instances() == {"Vessel": sorted(FLEET)}
    assert result.values("tonnage") == pairs(FLEET, (row[0] for row in FLEET.values()))
    assert result.values("launched") == pairs(FLEET, (row[1] for row in FLEET.values()))


def test_known_things_keep_their_iris():
    result = fleet("pages").read(VESSELS + KNOWN)
    assert [result[name].iri for name in FLEET] == [
        *(f"{TERMS}v{n}" for n in range(3)),
        *(f"urn:t:{slug(name)}" for name in list(FLEET)[3:]),
    ]


def test_known_instances_teach_the_slot_of_a_relation():
    known = KNOWN + "".join(
        f':v{n} :homePort :p{n} . :p{n} a :Port ; rdfs:label "{port}" .'
        for n, port in enumerate(["Falmouth", "Bergen", "Lerwick"])
    )
    result = fleet("pages").read(VESSELS, known)
    assert result.related("homePort") == pairs(FLEET, (row[3] for row in FLEET.values()))
    assert result["Bergen"].iri == TERMS + "p1"


def test_a_known_namesake_of_another_class_lends_neither_class_nor_iri():
    site = Website().catalogue("Books", dict.fromkeys([*BOOKS, "Morwenna"], ""))
    result = site.read(VESSELS + classes("Book"), KNOWN)
    assert result.instances() == {"Book": sorted([*BOOKS, "Morwenna"])}
    assert result["Morwenna"].iri == "urn:t:morwenna"


def test_the_subclass_of_known_instances_does_not_spread_to_their_neighbours():
    known = "".join(f':p{n} a :Professor ; rdfs:label "{PEOPLE[n]}" .' for n in range(3))
    result = Website().section("People", people(PEOPLE)).read(RANKS, known)
    assert result.instances() == {"Professor": sorted(PEOPLE[:3]), "Person": sorted(PEOPLE[3:])}


def test_known_names_in_an_index_do_not_class_it():
    ports = ["Falmouth", "Bergen", "Lerwick"]
    known = KNOWN + "".join(f':p{n} a :Port ; rdfs:label "{p}" .' for n, p in enumerate(ports))
    others = ["Anchor Drill", "Ballast", "Fog Signals", "Insurance", "Pilotage", "Salvage"]
    entries = sorted([*list(FLEET)[:3], *ports, *others])
    site = fleet("pages").section("A to Z", bullets(link(entry, "/a-z/") for entry in entries))
    found = site.read(VESSELS, known).instances()
    assert found.pop("Vessel") == sorted(FLEET)
    assert set(found.pop("Port", ())) <= set(ports)
    assert found == {}


def test_known_names_in_a_menu_do_not_class_it():
    entries = [link(name, "/afloat/") for name in list(FLEET)[:3]]
    entries += [link(name, "/") for name in ("Opening Hours", "Gift Vouchers", "Getting Here")]
    site = fleet("pages")
    for path, page in site.pages.items():
        site.pages[path] = page._replace(content=f"{page.content}<div>{bullets(entries)}</div>")
    assert site.read(VESSELS, KNOWN).instances() == {"Vessel": sorted(FLEET)}


def test_a_known_value_that_its_label_explains_teaches_no_other_slot():
    details = {
        name: fields({"Berth": row[0] if n < 3 else 7, "Tonnage": row[0]})
        for n, (name, row) in enumerate(FLEET.items())
    }
    result = Website().catalogue("Vessels", details).read(VESSELS, KNOWN)
    assert result.values("tonnage") == pairs(FLEET, (row[0] for row in FLEET.values()))


def test_brackets_inside_a_name_are_no_arguments_of_a_function():
    names = ["Poly(ethylene) glycol", "Friend(s) of the Earth", "Platinum(II,IV) in Medicine"]
    signatures = ["tide(port, day=1) -> float", "ebb()"]
    assert list(map(clean_name, names + signatures)) == [*names, "tide", "ebb"]


def test_names_that_could_be_peoples_are_not_when_their_list_says_otherwise():
    boats = ["Grey Gull", "North Star", "Sea Holly", "Morning Tide"]
    site = Website().section("Fleet", grid(card(name, "A lugger") for name in boats))
    assert site.read(classes("Person")).instances() == {}
