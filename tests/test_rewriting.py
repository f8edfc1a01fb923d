import json
import random
from datetime import date, timedelta
from email import message_from_bytes
from urllib.parse import parse_qsl

import pytest
from test_forms import SEARCH, select

from ontocrawl.errors import InputError
from ontocrawl.forms.concepts import ConceptMatcher
from ontocrawl.forms.deepweb.intervals import offered_interval
from ontocrawl.forms.deepweb.query import as_json, read_query
from ontocrawl.forms.deepweb.ranking import quality
from ontocrawl.forms.deepweb.rewriting import rewrite
from ontocrawl.forms.deepweb.submission import submit
from ontocrawl.forms.schema import read_schemas
from ontocrawl.ontology.crop import Crop
from ontocrawl.sources import load_ontology
from ontocrawl.text.vocabulary import Vocabulary

CROP = Crop(load_ontology("books"), [])
MATCHER = ConceptMatcher(Vocabulary(CROP))
LENGTHS = {
    "Under 100 pages": (0, 99),
    "100 to 299 pages": (100, 299),
    "300 to 499 pages": (300, 499),
    "500 pages or more": (500, 10**6),
}
ERAS = {
    "Before 1990": (0, 1989),
    "1990 - 1999": (1990, 1999),
    "2000": (2000, 2000),
    "2001 or later": (2001, 9999),
}
GERMAN = (
    f"<p>Verlag {select('p', 'Alle', 'Tarn', 'Moor')}<p><label for=v>Seiten</label>"
    f"{select('o', 'gleich', 'kleiner als', 'größer als')}<input id=v name=v>"
)
STEPS = (50, 150, 300, 600)
AUTHORS = (("Ana", "Reis"), ("Ana Maria", "Lund"), ("Reis", "van der Berg"), ("Tom", "Anand"))

# Each control with what a site does with it. Ends of boxes do not count: the harsher reading.
CONTROLS = {
    "pages": [
        (
            "Length " + select("l", "Any", *LENGTHS),
            lambda f, b: "l" not in f or LENGTHS[f["l"]][0] <= b["pages"] <= LENGTHS[f["l"]][1],
        ),
        (
            "Pages <input name=min> to <input name=max>",
            lambda f, b: int(f.get("min", -1)) < b["pages"] < int(f.get("max", 10**6)),
        ),
        (
            "Maximum pages " + select("most", "Any", *STEPS),
            lambda f, b: b["pages"] <= int(f.get("most", 10**6)),
        ),
    ],
    "publicationDate": [
        (
            "Publication date " + select("e", "Any", *ERAS),
            lambda f, b: (
                "e" not in f or ERAS[f["e"]][0] <= int(b["publicationDate"][:4]) <= ERAS[f["e"]][1]
            ),
        ),
        (
            "Publication date <input type=date name=after> to <input type=date name=before>",
            lambda f, b: f.get("after", "0") < b["publicationDate"] < f.get("before", "9"),
        ),
    ],
    "hasAuthor": [
        (
            "Author <input name=a>",
            lambda f, b: f.get("a", "").casefold() in b["hasAuthor"].casefold(),
        ),
        (
            "First name <input name=fn> Last name <input name=ln>",
            lambda f, b: all(f.get(k, "").casefold() in b[k].casefold() for k in ("fn", "ln")),
        ),
    ],
}


def schema_of(body, tag="<form>"):
    return read_schemas(f"{tag}{body}{SEARCH}</form>", "https://site.test/find?old=1", MATCHER)[0]


def query(*written):
    return read_query(as_json(written), CROP)


def day(rng):
    return str(date(1985, 1, 1) + timedelta(rng.randrange(7500)))


def book(rng):
    first, last = rng.choice(AUTHORS)
    return {
        "pages": rng.randrange(1, 800),
        "publicationDate": day(rng),
        "fn": first,
        "ln": last,
        "hasAuthor": f"{first} {last}",
    }


def condition(rng, prop):
    if prop == "hasAuthor":
        names = [" ".join(each) for each in rng.sample(AUTHORS, 2)]
        return [
            prop,
            *rng.choice(
                [("=", names[0]), ("in", names), ("contains", "reis"), ("contains", "a Lund")]
            ),
        ]
    low, high = sorted(day(rng) if prop != "pages" else rng.randrange(800) for _ in "ab")
    operator = rng.choice(["<", "<=", ">", ">=", "=", "between", "in"])
    return [prop, operator, [low, high] if operator in ("between", "in") else low]


def test_rewritten_queries_never_lose_a_true_answer():
    rng = random.Random(6)
    books, narrowed, answered = [book(rng) for _ in range(400)], 0, 0
    for _ in range(300):
        controls = [rng.choice(each) for each in CONTROLS.values()]
        schema = schema_of("".join(f"<p>{html}</p>" for html, _ in controls))
        rows = [condition(rng, prop) for prop in rng.choices(list(CONTROLS), k=rng.randint(1, 3))]
        conditions = read_query(json.dumps(rows), CROP)
        plan = rewrite(conditions, schema)
        plan.ways += plan.spare
        fillings = plan.fillings or [{}]
        found = [
            b for b in books if any(all(finds(f, b) for _, finds in controls) for f in fillings)
        ]
        true = [b for b in books if all(c.holds(str(b[c.prop.name])) for c in conditions)]
        assert all(each in found for each in true), (rows, fillings)
        narrowed, answered = narrowed + (len(found) < len(books)), answered + bool(true)
    assert min(narrowed, answered) > 150


@pytest.mark.parametrize(
    ("body", "written", "fillings"),
    [
        (
            CONTROLS["pages"][0][0],
            ["pages between 250 and 320"],
            [{"l": "100 to 299 pages"}, {"l": "300 to 499 pages"}],
        ),
        (CONTROLS["pages"][2][0], ["pages < 200"], [{"most": "300"}]),
        (CONTROLS["pages"][2][0], ["pages > 200"], []),
        (
            select("s", "Format", "Language") + "<input name=t>",
            ["language = Manx"],
            [{"s": "Language", "t": "Manx"}],
        ),
        ("Pages " + select("l", "Any", "100 to 199", "200 to 299"), ["pages < 150"], []),
        (
            "Language " + select("g", "Any", "Dutch", "Welsh"),
            ["language in welsh, Dutch"],
            [{"g": "Dutch"}, {"g": "Welsh"}],
        ),
        ("Language " + select("g", "Any", "Dutch", "Welsh"), ["language = Manx"], []),
        (
            "Publication date from <input name=f placeholder=dd/mm/yyyy> to <input name=t>",
            ["publicationDate >= 2001-03-10"],
            [{"f": "09/03/2001"}],
        ),
        (
            select("s", "Title", "Author") + "<input name=t>",
            ["title contains the", "author = Ana Reis"],
            [{"s": "Author", "t": "Ana Reis"}],
        ),
        (
            select("c", "pages", "lang")
            + select("o", "=", "contains", "≥", "≤")
            + "<input name=v>",
            ["pages >= 300"],
            [{"c": "pages", "o": "≥", "v": "299"}],
        ),
        (
            "<table><tr><td>Author<td><input name=x><td><input name=y>"
            "<tr><td><td>First name<td>Last name</table>",
            ["author = Ana Reis"],
            [{"x": "Ana", "y": "Reis"}],
        ),
    ],
)
def test_the_tightest_cover(body, written, fillings):
    assert rewrite(query(*written), schema_of(body)).fillings == fillings


@pytest.mark.parametrize(
    ("options", "written", "asked"),
    [
        (["Under 200", "200 to 399", "400 or more"], "pages = 200", ["200 to 399"]),
        (["Under 200", "200 to 399", "400 or more"], "pages <= 200", ["Under 200", "200 to 399"]),
        (["Under 200", "Under 400", "Under 600"], "pages = 200", ["Under 400"]),
        (["Over 100", "Over 200", "Over 300"], "pages >= 200", ["Over 100"]),
        (["100 and over", "200 and over", "300 and over"], "pages >= 200", ["200 and over"]),
        (["0 - 100", "100 - 200", "200 - 300"], "pages = 100", ["0 - 100", "100 - 200"]),
    ],
)
def test_an_amount_on_the_edge_of_an_option_is_not_lost(options, written, asked):
    body = f"<label>Pages {select('p', 'Any', *options)}</label>"
    assert rewrite(query(written), schema_of(body)).fillings == [{"p": each} for each in asked]


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("No more than 200", 200, 201),
        ("Not less than 200", 200, 199),
        ("Under 30 min", 29, 30),
        ("Less than 5 km from centre", 4, 5),
        ("Moins de 1 000 €", 999, 1000),
        ("Under 200 (12)", 199, 200),
        ("200+ (350)", 900, 199),
        ("$25 & Under", 25, 26),
        ("Até R$ 50", 50, 51),
        ("Fino al 90", 90, 91),
        ("300 pages", 300, 301),
    ],
)
def test_what_an_option_stands_for(text, inside, outside):
    low, high = offered_interval(text, "number", "en")
    assert low <= inside <= high and not low <= outside <= high


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("18 or older", "number"),
        ("Roughly 200", "number"),
        ("1990s", "date"),
        ("Anos 1990", "date"),
    ],
)
def test_an_option_whose_words_are_unknown_is_not_guessed(text, kind):
    assert offered_interval(text, kind, "en") is None


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("colour = red", "'colour' is no property of the ontology; the nearest are: "),
        ("pages != 3", "does not take '!='; it takes: = < <="),
        ("title < M", "it takes: = contains in"),
        ("pages < many", "takes a number"),
        ("publicationDate > 3/4/2001", "takes a date such as"),
        ("pages between 9 and 2", "low value first"),
        ("pages", "write a property, one of"),
    ],
)
def test_a_bad_condition_says_what_is_allowed(written, message):
    with pytest.raises(InputError, match=message):
        query(written)


BODY = """<input type=hidden name=token value=t1><input name=q><input name=off value=1 disabled>
<select name=s><option value=a>A<option value=b selected>B</select>
<input type=checkbox name=c value=1 checked><input type=checkbox name=d value=1>
<input type=reset name=r><input type=submit name=go value=Search>"""
SENT = [("token", "t1"), ("q", "café ☃"), ("s", "b"), ("c", "1"), ("go", "Search")]


def test_a_get_drops_the_old_query_and_uses_the_pages_charset():
    fetch = submit(schema_of(BODY), {"q": "café ☃"}, "https://site.test/", "cp1252")
    assert fetch.url == "https://site.test/find?token=t1&q=caf%E9+%26%239731%3B&s=b&c=1&go=Search"


def test_a_post_is_encoded_as_the_form_says():
    plain = submit(schema_of(BODY, "<form method=POST>"), {"q": "café ☃"}, "", "utf-8")
    assert (plain.url, parse_qsl(plain.body.content.decode())) == (
        "https://site.test/find?old=1",
        SENT,
    )
    tag = "<form method=post enctype=multipart/form-data accept-charset=utf-8>"
    body = submit(schema_of(BODY, tag), {"q": "café ☃"}, "", "cp1252").body
    parts = message_from_bytes(
        f"Content-Type: {body.type}\r\n\r\n".encode() + body.content
    ).get_payload()
    assert [
        (p.get_param("name", header="content-disposition"), p.get_payload(decode=True).decode())
        for p in parts
    ] == SENT


def test_a_vetoed_form_cannot_be_submitted():
    with pytest.raises(ValueError, match="only a search form"):
        submit(schema_of("<input name=q><input type=password name=p>"), {}, "", "utf-8")


def test_the_papers_example_of_equation_7():
    assert (round(quality(8, 12, 0.085), 3), round(quality(10, 12, 0.093), 3)) == (0.752, 0.926)


@pytest.mark.parametrize(
    ("tag", "body", "where", "filling"),
    [
        (
            "<form>",
            "<p>Pages is less than <input name=a><p>Pages is greater than <input name=b>",
            "pages between 100 and 200",
            {"a": "201", "b": "99"},
        ),
        (
            "<form>",
            "<p>Publication date is greater than or equal to <input name=a>",
            "publicationDate >= 2001-07-02",
            {"a": "2001-07-01"},
        ),
        ("<form>", "<p>Pages not less than <input name=a>", "pages > 100", {"a": "99"}),
        ("<html lang=de><form>", GERMAN, "pages < 20.5", {"o": "kleiner als", "v": "21"}),
        ("<html lang=de><form>", GERMAN, "pages = 14.7", {"o": "gleich", "v": "14,7"}),
    ],
)
def test_comparisons_in_labels_and_in_other_languages(tag, body, where, filling):
    assert rewrite(query(where), schema_of(body, tag)).fillings == [filling]


def test_two_conditions_in_one_text_are_refused_but_a_title_may_say_and():
    with pytest.raises(InputError, match="give each its own --where"):
        query("publisher = Tarn and pages < 30")
    assert query("title = Love and Death in Venice")[0].values == ("Love and Death in Venice",)
    assert query('title = "Salt and x < 3"')[0].values == ("Salt and x < 3",)
