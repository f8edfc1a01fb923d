"""Values: where they are found, which property they go to, and how they are read."""

import json

import pytest
from sites import (
    BOOKS,
    COURSES,
    GOODS,
    ORIGIN,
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
    observe,
    pairs,
    relation,
    slug,
    table,
)

from ontocrawl.graph.gathering import MAX_BATCH

XSD = "http://www.w3.org/2001/XMLSchema#"
SCHOOL = classes("Course") + attribute("credits", "Course", "integer")
SCHOOL += attribute("hours", "Course", "integer") + attribute("room", "Course")
SCHOOL += attribute("startDate", "Course", "date") + attribute("fee", "Course", "decimal")
SCHOOL += attribute("description", "Course") + attribute("online", "Course", "boolean")
SCHOOL += attribute("duration", "Course", "duration")
LIBRARY = classes("Book") + attribute("author", "Book")
SHOP = classes("Product", "Offer") + relation("offers", "Product", "Offer")
SHOP += attribute("sku", "Product") + attribute("price", "Offer", "decimal")
SHOP += attribute("currency", "Offer")
SHOP += """:availability a owl:ObjectProperty ; rdfs:domain :Offer ;
        rdfs:range schema:ItemAvailability .
    schema:Enumeration a owl:Class .
    schema:ItemAvailability a owl:Class ; rdfs:subClassOf schema:Enumeration .
    schema:InStock a schema:ItemAvailability . schema:OutOfStock a schema:ItemAvailability ."""
IN_STOCK, OUT_OF_STOCK = "https://schema.org/InStock", "https://schema.org/OutOfStock"
COURSES_IN = {"en": "Courses", "pt": "Cursos", "es": "Cursos", "fr": "Cours", "de": "Kurse"}
PRODUCTS_IN = {"en": "Products", "pt": "Produtos", "fr": "Produits", "de": "Produkte"}


def course_with(label, text, locale="en"):
    """What is read of a course whose page has this one field."""
    site = Website(locale)
    site.catalogue(COURSES_IN[locale[:2]], dict.fromkeys(COURSES[:4], fields({label: text})))
    return site.read(SCHOOL).about(COURSES[0])


@pytest.mark.parametrize(
    "template",
    [
        "<dl><dt>Credits</dt><dd>{0}</dd><dt>Room</dt><dd>{1}</dd></dl>",
        "<table><tr><th>Credits</th><td>{0}</td></tr><tr><th>Room</th><td>{1}</td></tr></table>",
        "<table><tr><td>Credits</td><td>{0}</td></tr><tr><td>Room</td><td>{1}</td></tr></table>",
        "<p><b>Credits:</b> {0}<br><b>Room:</b> {1}</p>",
        "<p>Credits: {0} | Room: {1}</p>",
        "<h3>Credits</h3><p>{0}</p><h3>Room</h3><p>{1}</p>",
        "<div><div>Credits</div><div>{0}</div></div><div><div>Room</div><div>{1}</div></div>",
        "<table><tr><th>Credits</th><th>Room</th></tr><tr><td>{0}</td><td>{1}</td></tr></table>",
        "<ul><li><span>Credits</span> <span>{0}</span><li><span>Room</span> <span>{1}</span></ul>",
    ],
    ids=["dl", "th", "td", "bold", "one line", "headings", "divs", "header row", "spans"],
)
def test_labelled_fields(template):
    rooms = ["Aula Magna", "B12", "Boathouse", "C4", "Wet Lab", "A7"]
    details = {name: template.format(n + 2, rooms[n]) for n, name in enumerate(COURSES)}
    result = Website().catalogue("Courses", details).read(SCHOOL)
    assert result.values("credits") == pairs(COURSES, range(2, 8))
    assert result.values("room") == pairs(COURSES, rooms)


def test_an_empty_cell_does_not_take_its_neighbours_value():
    rows = [(name, n if n % 2 else "", 10 * n) for n, name in enumerate(COURSES, 1)]
    result = Website().section("Courses", table(["Name", "Credits", "Hours"], rows)).read(SCHOOL)
    assert result.values("credits") == pairs(COURSES[::2], [1, 3, 5])
    assert result.values("hours") == pairs(COURSES, range(10, 70, 10))


def test_a_value_has_its_type_its_page_and_its_words():
    site = Website().catalogue(
        "Courses", {c: fields({"Credits": n}) for n, c in enumerate(COURSES)}
    )
    (value,) = site.read(SCHOOL)["Coastal Geology"].attributes
    assert (value.property, value.value, value.datatype) == (
        TERMS + "credits",
        "3",
        XSD + "integer",
    )
    assert (value.source, value.quote) == (ORIGIN + "/courses/coastal-geology", "Credits: 3")


def test_a_list_and_a_page_each_add_their_values():
    site = Website().catalogue(
        "Courses", {c: fields({"Credits": n}) for n, c in enumerate(COURSES)}
    )
    rows = ((f'<a href="{slug(c)}">{c}</a>', f"B{n}") for n, c in enumerate(COURSES))
    site.page("/courses/", "Courses", table(["Course", "Room"], rows))
    assert site.read(SCHOOL).about("Coastal Geology") == {"credits": "3", "room": "B3"}


def test_the_template_slot_of_a_description_is_chosen_across_pages():
    text = (
        "This is an introduction to {} for those who have never studied it, with weekly trips to "
    )
    text += "the shore and a short written report at the end."
    notice = "<p class='note'>We may cancel any class that has too few participants, in which case "
    notice += "we will write to you and return everything that you have paid.</p>"
    details = {
        c: f"{notice}<div class='body'><p>{text.format(c.lower())}</p></div>" for c in COURSES
    }
    result = Website().catalogue("Courses", details).read(SCHOOL)
    assert result.values("description") == pairs(COURSES, (text.format(c.lower()) for c in COURSES))


def test_unlabelled_values_go_by_their_shape():
    terms = classes("Person") + attribute("email", "Person") + attribute("phone", "Person")
    terms += attribute("jobTitle", "Person") + attribute("homepage", "Person", "anyURI")
    jobs = ["Director", "Archivist", "Head of Finance", "Boatswain", "Librarian", "Curator"]
    cards = (
        card(name, jobs[n], f"p{n}@site.example", f"+44 20 7946 010{n}", f"https://p{n}.example/")
        for n, name in enumerate(PEOPLE)
    )
    assert Website().section("People", grid(cards)).read(terms).about(PEOPLE[2]) == {
        "jobTitle": "Head of Finance",
        "email": "p2@site.example",
        "phone": "+44 20 7946 0102",
        "homepage": "https://p2.example/",
    }


def test_a_word_that_leads_in_to_the_next_line_is_no_job_title():
    terms = classes("Person") + attribute("jobTitle", "Person")
    cards = [card(name, "Director" if n % 2 else "By", BOOKS[n]) for n, name in enumerate(PEOPLE)]
    result = Website().section("People", grid(cards)).read(terms)
    assert result.values("jobTitle") == pairs(PEOPLE[1::2], ["Director"] * 3)


def test_every_row_of_a_table_too_long_to_read_at_once_gets_its_values():
    numbers = range(1, 2 * MAX_BATCH + 2)
    names = [f"{COURSES[n % 6]} {n}" for n in numbers]
    site = Website().section(
        "Courses", table(["Course", "Credits"], zip(names, numbers, strict=True))
    )
    assert site.read(SCHOOL).values("credits") == pairs(names, numbers)


def test_the_switchboard_on_every_page_is_nobodys_phone():
    terms = classes("Person") + attribute("email", "Person") + attribute("phone", "Person")
    box = "<div class='box'><p>+44 20 7946 0000</p><p>office@site.example</p></div>"
    details = {name: f"<p>p{n}@site.example</p>{box}" for n, name in enumerate(PEOPLE)}
    result = Website().catalogue("People", details).read(terms)
    assert result.about(PEOPLE[2]) == {"email": "p2@site.example"}


@pytest.mark.parametrize(
    ("code", "template"),
    [
        ("pt", "<li><b>{0}</b><br>{1} horas - {2} créditos</li>"),
        ("en", "<li><h3>{0}</h3><p>{1} hours · {2} credits</p></li>"),
        ("pt", "<li>{0} - {1} horas - {2} créditos</li>"),
        ("en", "<li>{0} ({2} credits, {1} hours)</li>"),
    ],
    ids=["portuguese", "english", "after the name", "in brackets"],
)
def test_a_compound_string_gives_each_of_its_values(code, template):
    items = "".join(template.format(name, 15 * n, n) for n, name in enumerate(COURSES, 2))
    result = Website(code).section(COURSES_IN[code], f"<ul>{items}</ul>").read(SCHOOL)
    assert result.values("hours") == pairs(COURSES, range(30, 120, 15))
    assert result.values("credits") == pairs(COURSES, range(2, 8))


PAPERS = ["Sediment transport in tidal inlets", "A census of harbour seals from aerial images"]
PAPERS += ["Kelp growth under warming seas", "Modelling storm surges on coarse grids"]
PAPERS += ["Noise from ferries and the song of whales", "Salt marshes as sinks of carbon"]
JOURNALS = ["Coastal Research", "Marine Mammal Letters", "Journal of Algae"] * 2


@pytest.mark.parametrize(
    "template",
    [
        "H. Prado and A. Okafor, “{title},” <em>{venue}</em>, pp. 45–67, {year}. "
        "<a href='https://doi.org/{doi}'>DOI</a>",
        "Helena Prado, Amara Okafor. {title}. {venue}, {year}. https://doi.org/{doi}",
        "Prado, H., & Okafor, A. ({year}). {title}. <i>{venue}</i>, 12(3), 45–67. doi:{doi}",
        "<b>{title}</b><br>Helena Prado and Amara Okafor<br><i>{venue}</i>, {year}<br>{doi}",
    ],
    ids=["ieee", "plain", "apa", "lines"],
)
def test_a_citation_is_taken_apart(template):
    terms = classes("Publication") + attribute("year", "Publication", "gYear")
    terms += attribute("doi", "Publication") + attribute("journal", "Publication")
    items = (
        template.format(title=title, year=2015 + n, venue=JOURNALS[n], doi=f"10.5555/sea.{n}1")
        for n, title in enumerate(PAPERS)
    )
    result = Website().section("Publications", bullets(items)).read(terms)
    assert result.instances() == {"Publication": sorted(PAPERS)}
    assert result.about(PAPERS[2]) == {
        "year": "2017",
        "doi": "10.5555/sea.21",
        "journal": "Journal of Algae",
    }


@pytest.mark.parametrize(
    "template",
    [
        "<p>by {0}</p><p>{1} March 2021</p>",
        "<p>By {0}</p><p>March {1}, 2021</p>",
        "<p>By {0} | March {1}, 2021</p>",
        "<p>Posted on {1} March 2021 by {0}</p>",
    ],
    ids=["day first", "month first", "one line", "date first"],
)
@pytest.mark.parametrize("date", ["publicationDate", "datePublished"])
def test_a_byline_gives_author_and_date(template, date):
    terms = classes("Article") + attribute("author", "Article")
    terms += attribute(date, "Article", "date")
    details = {title: template.format(PEOPLE[n], 20 + n) for n, title in enumerate(PAPERS)}
    result = Website().catalogue("Articles", details).read(terms)
    assert result.about(PAPERS[2]) == {"author": PEOPLE[2], date: "2021-03-22"}


def json_ld(name, sku, price):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR", "availability": IN_STOCK}
    data = {"@context": "https://schema.org", "@type": "Product", "name": name, "sku": sku}
    return f'<script type="application/ld+json">{json.dumps(data | {"offers": offer})}</script>'


def microdata(name, sku, price):
    return f"""<div itemscope itemtype="https://schema.org/Product">
        <meta itemprop="name" content="{name}"><span itemprop="sku">{sku}</span>
        <div itemprop="offers" itemscope itemtype="https://schema.org/Offer">
        <meta itemprop="price" content="{price}"><meta itemprop="priceCurrency" content="EUR">
        <link itemprop="availability" href="{IN_STOCK}"></div></div>"""


def rdfa(name, sku, price):
    return f"""<div vocab="https://schema.org/" typeof="Product">
        <meta property="name" content="{name}"><span property="sku">{sku}</span>
        <div property="offers" typeof="Offer">
        <meta property="price" content="{price}"><meta property="priceCurrency" content="EUR">
        <link property="availability" href="{IN_STOCK}"></div></div>"""


def open_graph(name, sku, price):
    tags = {"og:type": "product", "og:title": name, "product:retailer_item_id": sku}
    tags |= {"product:price:amount": price, "product:price:currency": "EUR"}
    tags |= {"product:availability": "in stock"}
    return "".join(f'<meta property="{key}" content="{text}">' for key, text in tags.items())


@pytest.mark.parametrize("markup", [json_ld, microdata, rdfa, open_graph])
def test_embedded_data_is_read_as_machines_write_it_even_on_a_german_page(markup):
    data = {name: markup(name, f"K-{n}", f"1{n}.125") for n, name in enumerate(GOODS)}
    in_head = markup in (json_ld, open_graph)
    details = dict.fromkeys(GOODS, "") if in_head else data
    site = Website("de").catalogue("Produkte", details, heads=data if in_head else None)
    assert site.read(SHOP).about(GOODS[2]) == {
        "sku": "K-2",
        "offers": {"price": "12.125", "currency": "EUR", "availability": IN_STOCK},
    }


def test_broken_embedded_data_leaves_the_visible_fields():
    heads = dict.fromkeys(GOODS, '<script type="application/ld+json">{"@type": "Prod</script>')
    details = {name: fields({"SKU": f"K-{n}"}) for n, name in enumerate(GOODS)}
    site = Website().catalogue("Products", details, heads=heads)
    assert site.read(SHOP).about(GOODS[2]) == {"sku": "K-2"}


@pytest.mark.parametrize(
    ("locale", "label", "text", "expected"),
    [
        ("en", "Fee", "$1,299.95", {"fee": "1299.95"}),
        ("pt-BR", "Taxa", "R$ 1.299,95", {"fee": "1299.95"}),
        ("de", "Gebühr", "1.299 €", {"fee": "1299"}),
        ("fr", "Frais", "1\u202f299,95 €", {"fee": "1299.95"}),
        ("pt", "Horas", "1.200", {"hours": "1200"}),
        ("de", "Stunden", "1.200", {"hours": "1200"}),
        ("en-US", "Start date", "03/04/2021", {"startDate": "2021-03-04"}),
        ("en-GB", "Start date", "03/04/2021", {"startDate": "2021-04-03"}),
        ("en", "Start date", "23/04/2021", {"startDate": "2021-04-23"}),
        ("pt-BR", "Data de início", "03/04/2021", {"startDate": "2021-04-03"}),
        ("es", "Fecha de inicio", "3 de abril de 2021", {"startDate": "2021-04-03"}),
        ("fr", "Date de début", "1er août 2021", {"startDate": "2021-08-01"}),
        ("de", "Beginn", "3. März 2021", {"startDate": "2021-03-03"}),
        ("en", "Online", "Yes", {"online": "true"}),
        ("de", "Online", "Nein", {"online": "false"}),
        ("en", "Duration", "1 h 30 min", {"duration": "PT1H30M"}),
    ],
)
def test_literals_are_read_in_the_pages_locale(locale, label, text, expected):
    assert course_with(label, text, locale) == expected


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("Credits", "to be announced"),
        ("Credits", "3 to 6"),
        ("Credits", "3-6"),
        ("Credits", "4.5"),
        ("Fee", "On request"),
        ("Fee", "call 020 7946 0000"),
        ("Start date", "Spring 2021"),
        ("Start date", "March 2021"),
        ("Start date", "3 March"),
        ("Start date", "next Monday"),
        ("Start date", "31/02/2021"),
        ("Start date", "03/04/2021"),
        ("Online", "Partly"),
        ("Room", "N/A"),
        ("Room", "–"),
    ],
)
def test_a_value_that_cannot_be_read_safely_is_not_guessed(label, text):
    assert course_with(label, text) == {}


@pytest.mark.parametrize(
    ("locale", "template", "currency"),
    [
        ("en-GB", "£{}.95", "GBP"),
        ("en-US", "${}.95", "USD"),
        ("en-CA", "${}.95", "CAD"),
        ("pt-BR", "R$ {},95", "BRL"),
        ("de", "{},95 €", "EUR"),
        ("de-CH", "CHF {}.95", "CHF"),
    ],
)
def test_a_price_keeps_its_currency(locale, template, currency):
    cards = grid(card(name, template.format(20 + n)) for n, name in enumerate(GOODS))
    result = Website(locale).section(PRODUCTS_IN[locale[:2]], cards).read(SHOP)
    assert result.about(GOODS[2]) == {"offers": {"price": "22.95", "currency": currency}}


def test_the_currency_may_be_called_price_currency():
    cards = grid(card(name, "£22.95") for name in GOODS)
    result = Website().section("Products", cards).read(SHOP.replace(":currency", ":priceCurrency"))
    assert result.about(GOODS[2]) == {"offers": {"price": "22.95", "priceCurrency": "GBP"}}


def related_goods(n):
    others = [(n - step) % len(GOODS) for step in (1, 2, 3)]
    cards = (card(link(GOODS[other], ""), f"£{20 + other}.95") for other in others)
    return "<h2>You may also like</h2>" + grid(cards)


@pytest.mark.parametrize("has_related", [False, True])
def test_the_price_is_not_the_old_one_nor_that_of_delivery_or_another_product(has_related):
    details = {
        name: f"<p class='price'><del>£{40 + n}.00</del> <ins>£{20 + n}.95</ins></p>"
        "<p class='ship'>Free delivery over £75.00</p>" + related_goods(n) * has_related
        for n, name in enumerate(GOODS)
    }
    result = Website().catalogue("Products", details).read(SHOP)
    assert [result.about(g)["offers"]["price"] for g in GOODS] == [f"2{n}.95" for n in range(6)]


def test_each_product_has_an_offer_of_its_own():
    cards = grid(card(name, "£9.99") for name in GOODS)
    result = Website().section("Products", cards).read(SHOP)
    offers = [relation.target for name in GOODS for relation in result[name].relations]
    assert len(set(offers)) == len(GOODS)
    assert {result.by_iri[iri].type for iri in offers} == {TERMS + "Offer"}
    assert not any(result[name].attributes for name in GOODS)


@pytest.mark.parametrize(
    ("code", "template", "texts"),
    [
        ("en", "Availability: {}", ["In stock", "Out of stock", "Ask us"]),
        ("en", "<b>Availability</b> {}", ["IN STOCK", "Out-of-stock", "Soon"]),
        ("en", "Availability: {}", ["In stock (4 available)", "Out of stock", "Ask us"]),
        ("en", "{}", ["In stock", "Out of stock", "Ask us"]),
        ("de", "Verfügbarkeit: {}", ["Auf Lager", "Nicht auf Lager", "Auf Anfrage"]),
    ],
    ids=["as named", "spelt otherwise", "with an aside", "unlabelled", "translated"],
)
def test_an_enumerated_value_becomes_its_iri(code, template, texts):
    details = {
        name: f"<p class='a'>{n + 5} €</p><p class='b'>{template.format(texts[n % 3])}</p>"
        for n, name in enumerate(GOODS)
    }
    result = Website(code).catalogue(PRODUCTS_IN[code], details).read(SHOP)
    found = [result.about(name)["offers"].get("availability") for name in GOODS]
    assert found == [IN_STOCK, OUT_OF_STOCK, None] * 2


def test_several_authors_are_several_values():
    details = {
        b: fields({"Authors": f"{PEOPLE[n]} and {PEOPLE[n - 1]}"}) for n, b in enumerate(BOOKS)
    }
    result = Website().catalogue("Books", details).read(LIBRARY)
    assert result.about(BOOKS[2]) == {"author": [PEOPLE[2], PEOPLE[1]]}


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("Topics", "tides, sea birds, rope", ["tides", "sea birds", "rope"]),
        ("Topic", "tides, sea birds, rope", "tides, sea birds, rope"),
        ("Topics", "how the tide turns, and why", "how the tide turns, and why"),
    ],
    ids=["plural", "singular", "phrase"],
)
def test_a_plural_label_splits_a_short_enumeration(label, text, expected):
    site = Website().catalogue("Books", dict.fromkeys(BOOKS, fields({label: text})))
    assert site.read(LIBRARY + attribute("topic", "Book")).about(BOOKS[0]) == {"topic": expected}


def test_preformatted_lines_are_one_value():
    script = "load rope\ntie knot {}\npull"
    details = {c: f"<h2>Example</h2><pre>{script.format(n)}</pre>" for n, c in enumerate(COURSES)}
    result = Website().catalogue("Courses", details).read(SCHOOL + attribute("example", "Course"))
    assert result.values("example") == pairs(COURSES, map(script.format, range(6)))


@pytest.mark.parametrize("wanted", [[10], [13], [10, 13]], ids=str)
def test_a_number_in_a_label_tells_properties_apart(wanted):
    details = {
        name: fields({"ISBN-10": f"00000000{n}9", "ISBN-13": f"97800000000{n}2"})
        for n, name in enumerate(BOOKS)
    }
    terms = LIBRARY + "".join(
        attribute(f"n{n}", "Book", more=f'rdfs:label "ISBN-{n}"') for n in wanted
    )
    values = {10: "0000000029", 13: "9780000000022"}
    result = Website().catalogue("Books", details).read(terms)
    assert result.about(BOOKS[2]) == {f"n{n}": values[n] for n in wanted}


@pytest.mark.parametrize(
    ("prop", "label"),
    [
        ("courseCode", "Code"),
        ("itemNumber", "Item no."),
        ("phone", "Tel"),
        ("creator", "Author"),
    ],
)
def test_a_label_may_be_a_shorter_or_a_usual_word_for_the_property(prop, label):
    details = {name: fields({label: f"ext {n}4"}) for n, name in enumerate(COURSES)}
    result = Website().catalogue("Courses", details).read(SCHOOL + attribute(prop, "Course"))
    assert result.about(COURSES[2]) == {prop: "ext 24"}


def test_an_english_abstract_still_stands_under_spanish_labels():
    english = "This is a study of the tides that we made in the year {}, and of what they do to "
    english += "the sand of the bay when the wind is from the west and the river is in flood. "
    spanish = "Este es un estudio de las mareas que hicimos en el año {}, y de lo que hacen con "
    spanish += "la arena de la bahía cuando el viento es del oeste y el río viene con crecida. "
    texts = [(english if n < 2 else spanish).format(2001 + n) * 4 for n in range(6)]
    details = {
        name: fields({"Editorial": f"Faro {n}", "Idioma": "inglés"}) + f"<p>{texts[n]}</p>"
        for n, name in enumerate(BOOKS)
    }
    site = Website("es").catalogue("Libros", details)
    assert "en" in {page.language for page in observe(site.html())}
    result = site.read(LIBRARY + attribute("publisher", "Book"))
    assert result.values("publisher") == pairs(BOOKS, (f"Faro {n}" for n in range(6)))


def test_a_visible_value_beats_a_hidden_one():
    details = {
        name: f"<div hidden><p>Room: Z{n}</p></div><p>Room: B{n}</p>"
        for n, name in enumerate(COURSES)
    }
    assert Website().catalogue("Courses", details).read(SCHOOL).about(COURSES[2]) == {"room": "B2"}


def test_the_headers_of_a_long_table_label_nothing_of_the_page():
    details = {
        name: fields({"Credits": n})
        + table(["Week", "Tide", "Room"], [(w, f"{w + n} m", f"B{w}") for w in range(1, 5)])
        for n, name in enumerate(COURSES)
    }
    result = Website().catalogue("Courses", details).read(SCHOOL)
    assert result.about(COURSES[2]) == {"credits": "2"}


def test_one_date_settles_the_order_of_day_and_month_for_the_site():
    dates = ["09/12/2005", "11/28/2006", "01/02/2003", "03/04/2001"]
    terms = classes("Book") + attribute("published", "Book", "date")
    site = Website().section("Books", table(["Book", "Published"], zip(BOOKS, dates, strict=False)))
    assert site.read(terms).about(BOOKS[0]) == {"published": "2005-09-12"}


def test_columns_named_by_verbs_abbreviations_and_compounds():
    terms = classes("Book") + attribute("writer", "Book") + attribute("publisher", "Book")
    terms += attribute("averageRating", "Book", "decimal") + attribute("isbn13", "Book")
    headers = ["Book", "Written by", "Publishing house", "Rating", "ISBN-13"]
    rows = [(b, PEOPLE[n], "Tarn", "3.5 out of 5", f"978000000000{n}") for n, b in enumerate(BOOKS)]
    assert Website().section("Books", table(headers, rows)).read(terms).about(BOOKS[0]) == {
        "writer": PEOPLE[0],
        "publisher": "Tarn",
        "averageRating": "3.5",
        "isbn13": "9780000000000",
    }


def test_a_field_that_holds_one_name_is_taken_whole():
    houses = ["Wren, Lark and Finch", "Quayside Books", "Tarn Press"] * 2
    terms = classes("Book", "Company") + relation("publisher", "Book", "Company")
    terms += ":publisher a owl:FunctionalProperty .\n"
    site = Website().section(
        "Books", table(["Book", "Publisher"], zip(BOOKS, houses, strict=False))
    )
    assert site.read(terms).related("publisher") == pairs(BOOKS, houses)


def test_miles_are_no_millions():
    assert course_with("Hours", "60,038 miles") == {"hours": "60038"}


@pytest.mark.parametrize(
    "shown",
    [
        "${}<sup>45</sup>",
        '${}<span class="cents">45</span>',
        "{},<sup>45</sup> €",
        "${}.<b>45</b>",
        '{}<i class="c">45</i> €',
    ],
)
def test_raised_cents_are_cents(shown):
    details = {c: fields({"Fee": shown.format(60 + n)}) for n, c in enumerate(COURSES)}
    assert Website().catalogue("Courses", details).read(SCHOOL).about(COURSES[2]) == {
        "fee": "62.45"
    }


def test_a_footnote_mark_is_no_part_of_a_name_or_a_number():
    rows = [(f"{name}<sup>{n + 1}</sup>", f"{n + 2}<sup>7</sup>") for n, name in enumerate(COURSES)]
    result = Website().section("Courses", table(["Course", "Credits"], rows)).read(SCHOOL)
    assert result.values("credits") == pairs(COURSES, range(2, 8))


def test_a_class_name_does_not_make_a_price_a_colour():
    terms = classes("Product") + attribute("colour", "Product")
    terms += attribute("price", "Product", "decimal")
    details = {x: f'<p class="price_color">£{20 + n}.50</p>' for n, x in enumerate(GOODS)}
    assert Website().catalogue("Products", details).read(terms).about(GOODS[2]) == {"price": "22.5"}


def test_a_value_may_stand_over_its_label():
    figure = "<div><div><b>{}</b></div><div>{}</div></div>"
    details = {
        c: figure.format(n + 2, "Credits") + figure.format(30 + n, "Hours")
        for n, c in enumerate(COURSES)
    }
    result = Website().catalogue("Courses", details).read(SCHOOL)
    assert result.about(COURSES[2]) == {"credits": "4", "hours": "32"}


@pytest.mark.parametrize(
    ("prop", "header"), [("damage", "Dmg"), ("preparationTime", "Prep"), ("hitPoints", "HP")]
)
def test_a_header_may_shorten_its_property(prop, header):
    rows = [(name, n + 11) for n, name in enumerate(COURSES)]
    terms = classes("Course") + attribute(prop, "Course", "integer")
    terms += attribute("seats", "Course", "integer")
    result = Website().section("Courses", table(["Course", header], rows)).read(terms)
    assert result.about(COURSES[2]) == {prop: "13"}


def test_an_unlabelled_date_and_time_go_to_the_start():
    terms = classes("Event") + attribute("startDate", "Event", "dateTime")
    terms += attribute("endDate", "Event", "dateTime")
    cards = grid(card(x, f"{n + 3}. März 2021 · 19:30 Uhr") for n, x in enumerate(COURSES))
    result = Website("de").section("Veranstaltungen", cards).read(terms)
    assert result.about(COURSES[2]) == {"startDate": "2021-03-05T19:30:00"}


def test_pages_show_what_an_unlabelled_column_of_their_list_holds():
    rooms = ["Boathouse", "Wet Lab", "Aula Magna", "Chart Room", "Sail Loft", "Old Mill"]
    cards = (card(link(c, "/courses/"), rooms[n]) for n, c in enumerate(COURSES))
    site = Website().section("Courses", grid(cards))
    for name, room in zip(COURSES[:4], rooms, strict=False):
        site.page(f"/courses/{slug(name)}", name, fields({"Room": room}))
    assert site.read(SCHOOL).values("room") == pairs(COURSES, rooms)


@pytest.mark.parametrize(
    "shown",
    [
        "p2 [at] site [dot] example",
        '<a href="/cdn-cgi/l/email-protection" data-cfemail="01713341726875642f6479606c716d64">'
        "[email protected]</a>",
    ],
    ids=["in words", "by a CDN"],
)
def test_a_masked_address_is_read(shown):
    details = {name: fields({"Email": f"p{n}@site.example"}) for n, name in enumerate(PEOPLE)}
    details[PEOPLE[2]] = fields({"Email": shown})
    terms = classes("Person") + attribute("email", "Person")
    assert Website().catalogue("People", details).read(terms).about(PEOPLE[2]) == {
        "email": "p2@site.example"
    }


def test_a_picture_gives_its_real_address():
    picture = '<img src="data:image/gif;base64,R0lG" data-lazy-src="/i/{}.jpg" alt="">'
    details = {name: picture.format(n) + "<p>In stock</p>" for n, name in enumerate(GOODS)}
    terms = classes("Product") + attribute("image", "Product", "anyURI")
    result = Website().catalogue("Products", details).read(terms)
    assert result.about(GOODS[2]) == {"image": ORIGIN + "/i/2.jpg"}


def test_what_a_framework_leaves_in_a_script_is_read():
    def script(name, number):
        state = {"props": {"product": {"title": name, "sku": f"K-{number}"}, "sku": "none"}}
        return f"<script>window.state = {json.dumps(state)};</script>"

    details = {name: script(name, n) for n, name in enumerate(GOODS)}
    assert Website().catalogue("Products", details).read(SHOP).about(GOODS[2]) == {"sku": "K-2"}


def test_tags_that_are_left_open_close_as_in_a_browser():
    items = (f"<h2>{name}</h2><div><p>Credits: {n + 2}" for n, name in enumerate(COURSES))
    result = Website().section("Courses", bullets(items)).read(SCHOOL)
    assert result.values("credits") == pairs(COURSES, range(2, 8))


def test_a_measure_becomes_a_quantity_with_its_unit():
    terms = classes("Cabin", "Quantity") + relation("floorSize", "Cabin", "Quantity")
    terms += attribute("value", "Quantity", "decimal") + attribute("unitText", "Quantity")
    details = {name: fields({"Floor size": f"{40 + n} m²"}) for n, name in enumerate(BOOKS)}
    result = Website().catalogue("Cabins", details).read(terms)
    assert result.about(BOOKS[2]) == {"floorSize": {"value": "42", "unitText": "m²"}}


def test_what_cannot_be_read_is_counted():
    texts = ["3 to 6", "TBA", "4", "5", "6", "7"]
    details = {name: fields({"Credits": text}) for name, text in zip(COURSES, texts, strict=True)}
    assert Website().catalogue("Courses", details).read(SCHOOL).findings.unread() == [
        (TERMS + "credits", "3 to 6", ORIGIN + "/courses/marine-ecology")
    ]


def test_a_range_is_inherited_or_comes_from_a_restriction():
    terms = (
        classes("Course")
        + """
        :count a owl:DatatypeProperty ; rdfs:range xsd:integer .
        :seats a owl:DatatypeProperty ; rdfs:subPropertyOf :count .
        :hours a owl:DatatypeProperty .
        :motto a owl:DatatypeProperty ;
            rdfs:range <http://www.w3.org/1999/02/22-rdf-syntax-ns#langString> .
        :Course rdfs:subClassOf [ owl:onProperty :hours ; owl:allValuesFrom xsd:decimal ] ."""
    )
    shown = fields({"Seats": "30 places", "Hours": "1,200.5", "Motto": "Sail on"})
    result = Website().catalogue("Courses", dict.fromkeys(COURSES, shown)).read(terms)
    assert [(each.value, each.datatype) for each in result[COURSES[0]].attributes] == [
        ("1200.5", XSD + "decimal"),
        ("Sail on", "@en"),
        ("30", XSD + "integer"),
    ]


def test_a_number_in_another_unit_than_its_column_is_counted_as_unread():
    weights = ["2 kg", "250 g", "1.5 kg", "3 kg", "4 kg", "1 kg"]
    site = Website().section(
        "Products", table(["Name", "Weight"], zip(GOODS, weights, strict=True))
    )
    result = site.read(classes("Product") + attribute("weight", "Product", "decimal"))
    assert (result.about(GOODS[1]), result.about(GOODS[2])) == ({}, {"weight": "1.5"})
    assert [each.text for each in result.findings.unread()] == ["250 g"]


def test_a_span_of_hours_gives_its_start_and_its_end():
    terms = classes("Course") + "".join(
        attribute(x, "Course", "time") for x in ("startTime", "endTime")
    )
    details = {c: fields({"Time": f"{9 + n}–{11 + n}.30 Uhr"}) for n, c in enumerate(COURSES)}
    result = Website().catalogue("Courses", details).read(terms)
    assert result.about(COURSES[0]) == {"startTime": "09:00:00", "endTime": "11:30:00"}


@pytest.mark.parametrize(
    ("cell", "fee"),
    [
        ("<span hidden>£999</span>£20", "20"),
        ('<span style="text-decoration:line-through">£90</span> £70', "70"),
        ("£20 (£5 deposit)", "20"),
        ("Was £80, now £60", None),
        ("Free (£5 deposit)", None),
        ("50p", None),
    ],
)
def test_of_several_amounts_only_the_plain_price_counts(cell, fee):
    rows = [(name, f"£{10 + n}" if n else cell) for n, name in enumerate(COURSES)]
    result = Website().section("Courses", table(["Course", "Fee"], rows)).read(SCHOOL)
    assert result.about(COURSES[0]).get("fee") == fee
    assert result.about(COURSES[1]) == {"fee": "11"}
