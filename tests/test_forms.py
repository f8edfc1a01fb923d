import random

import pytest

from ontocrawl.forms.schema import read_schemas

SEARCH = "<button>Search</button>"
MONTHS = "January February March April May June July August September October November December"


def select(name, *options):
    return (
        f'<select name="{name}">' + "".join(f"<option>{o}</option>" for o in options) + "</select>"
    )


def schema(body, button=SEARCH, tag="<form>"):
    (found,) = read_schemas(f"{tag}{body}{button}</form>", "https://site.test/")
    return found


def labels(body):
    return {"+".join(each.names): each.label for each in schema(body).attributes}


@pytest.mark.parametrize(
    "html",
    [
        '<form method="post"><input name="t"><input type="submit" value="Search"></form>',
        '<form><input name="q"></form>',
        '<form><input name="x" placeholder="Pesquisar"><button>Enviar</button></form>',
        '<form><input name="x"><button>搜索</button></form>',
        f"<form>{select('a', 'Any colour', 'Red')}{select('b', 'Any size', 'S')}</form>",
    ],
)
def test_search_forms(html):
    assert [each.is_search for each in read_schemas(html)] == [True]


@pytest.mark.parametrize(
    ("body", "button", "veto"),
    [
        ('<input name="u"><input type="password" name="p">', SEARCH, "it asks for a password"),
        ('Email <input name="x">', SEARCH, 'it asks for "Email"'),
        ('<input name="q"><textarea name="m"></textarea>', SEARCH, "it takes a message"),
        ('<input name="q">', "<button>Subscribe</button>", 'its button says "Subscribe"'),
        ('<input name="q">', "<button>Delete</button>", 'its button says "Delete"'),
        ('Find your account <input name="q">', SEARCH, 'it asks for "Find your account"'),
        ('<input name="q">' + select("a", "Delete all"), SEARCH, 'it offers "Delete all"'),
        ('<input name="q">', "<button>Stop mails</button>", 'its button says "Stop mails"'),
        ('<input name="q">', "<button>Verwijderen</button>", 'its button says "Verwijderen"'),
        ('Quantity <input name="n">', SEARCH, 'it asks for "Quantity"'),
    ],
)
def test_the_veto_holds_against_any_sign_of_a_search(body, button, veto):
    found = schema(body, button, '<form method="get" action="/search">')
    assert (found.asks_for_records, found.veto, found.is_search) == (True, veto, False)


def test_a_sort_menu_is_no_search():
    assert not schema("Sort by " + select("s", "Price", "Name"), "<button>Go</button>").is_search


def test_a_form_keeps_the_controls_of_later_cells_and_those_that_name_it():
    html = """<table><tr><td><form id="f">Title <input name="t"></td>
      <td>Author <input name="a"></form></td></tr></table>
      <input name="stray"> <label>Year <input name="y" form="f"></label>"""
    (found,) = read_schemas(html)
    assert [(a.label, a.names) for a in found.attributes] == [
        ("Title", ["t"]),
        ("Author", ["a"]),
        ("Year", ["y"]),
    ]


LAYOUTS = {
    "before": "<p>{0}: <input name='a'><p>{1}: <input name='b'>",
    "above": "{0}<br><input name='a'><br>{1}<br><input name='b'>",
    "below": "<div><input name='a'><br>{0}</div><div><input name='b'><br>{1}</div>",
    "after": "<p><input name='a'> {0}</p><p><input name='b'> {1}</p>",
    "cells": "<table><tr><td>{0}<td><input name='a'><tr><td>{1}<td><input name='b'></table>",
    "header": "<table><tr><th>{0}<th>{1}<tr><td><input name='a'><td><input name='b'></table>",
    "for": "<label for='j'>{1}</label><input name='a' id='i'><input name='b' id='j'>"
    "<label for='i'>{0}</label>",
    "placeholder": "<input name='a' placeholder='{0}'><input name='b' placeholder='{1}'>",
    "hints": "{0} * <small>(any part)</small><br><input name='a'><br>{1} *<br><input name='b'>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_labels_in_every_layout(layout):
    words = ["Harbour", "Vessel", "Cargo", "Flag state", "Owner", "Berth"]
    rng = random.Random(layout)
    for one, other in (rng.sample(words, 2) for _ in range(5)):
        found = labels(LAYOUTS[layout].format(one, other))
        assert {name: label.partition(" *")[0] for name, label in found.items()} == {
            "a": one,
            "b": other,
        }


def test_a_first_option_labels_its_list():
    assert labels(select("m", "-- Select a harbour --", "Oslo", "Bergen")) == {
        "m": "Select a harbour"
    }


DAYS, YEARS = range(1, 32), range(2020, 2025)


def date_lists(prefix):
    parts = (
        select(f"{prefix}1", *DAYS),
        select(f"{prefix}2", *MONTHS.split()),
        select(f"{prefix}3", *YEARS),
    )
    return "".join(parts)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Price (£) <input name='a'> to <input name='b'>", ("a b", "range", "currency", "GBP")),
        (
            "Weight (kg) <input name='minW'> <input name='maxW'>",
            ("minW maxW", "range", "number", "kg"),
        ),
        (
            "Price " + select("p", "Any", "€0 - €10", "€10 - €50", "Over €50"),
            ("p", "range", "currency", "EUR"),
        ),
        ("Sailing " + date_lists("d"), ("d1 d2 d3", "finite", "date", None)),
        (
            f"Sailing {date_lists('d')} to {date_lists('e')}",
            ("d1 d2 d3 e1 e2 e3", "range", "date", None),
        ),
        (
            "First name <input name='a'> Last name <input name='b'>",
            ("a b", "infinite", "char", None),
        ),
        (
            select("f", "Title", "Author", "Subject") + "<input name='t'>",
            ("f t", "infinite", "char", None),
        ),
        (
            "Title <input name='t'>" + select("o", "All words", "Exact phrase"),
            ("t o", "infinite", "char", None),
        ),
        ("<input type='checkbox' name='c'> In stock", ("c", "boolean", "char", None)),
        (
            "Deck <input type=radio name=r> Upper <input type=radio name=r> Main",
            ("r", "finite", "char", None),
        ),
        ("ISBN <input name='i'>", ("i", "infinite", "id", None)),
        ("Leaves " + select("h", "8:00", "9:00", "10:00"), ("h", "finite", "time", None)),
    ],
)
def test_one_condition(body, expected):
    (found,) = schema(body).attributes
    assert (" ".join(found.names), found.domain_type, found.value_type, found.unit) == expected


def test_from_and_to_without_a_scale_are_two_places():
    assert labels("From <input name='a'> To <input name='b'>") == {"a": "From", "b": "To"}


def test_defaults():
    body = """<p>Flag <select name=f><option>Malta<option selected>Norway</select>
      <p>Deck <input type=radio name=r> Upper <input type=radio name=r checked> Main
      <p>Berths <input name=n value=2><p>Owner <input name=o>"""
    assert [each.default for each in schema(body).attributes] == ["Norway", "Main", "2", None]


@pytest.mark.parametrize(
    ("body", "logic"),
    [
        ("Title <input name=t><br>Author <input name=a>", "conjunctive"),
        ("Title <input name=t><p>or</p>Author <input name=a>", "disjunctive"),
        (select("f", "Title", "Author") + "<input name=t>", "exclusive"),
        ("Title <input name=t><br>Author <input name=a><p>or</p>ISBN <input name=i>", "hybrid"),
    ],
)
def test_logic(body, logic):
    assert schema(body).logic == logic


def test_any_tag_soup_gives_each_named_control_exactly_one_attribute():
    rng = random.Random(5)
    pieces = [
        "<td>",
        "</td>",
        "<tr>",
        "<table>",
        "</table>",
        "<br>",
        "<label>",
        "</label>",
        "<div>",
    ]
    pieces += ["</div>", "to", "or", "Min price:", "Year", "First name", "Last name", "(hint)"]
    kinds = ["<input name={}>", "<input type=checkbox name={}>", select("{}", *YEARS), select("{}")]
    kinds += [select("{}", "Title", "Author"), select("{}", "All words", "Exact phrase")]
    for _ in range(200):
        names = [f"n{letter}" for letter in "abcdefg"[: rng.randint(1, 7)]]
        body = " ".join(
            " ".join(rng.choices(pieces, k=3)) + rng.choice(kinds).format(n) for n in names
        )
        assert sorted(n for each in schema(body).attributes for n in each.names) == names


def test_a_form_that_posts_ticked_rows_is_vetoed_in_any_language():
    rows = "".join(f"<p><input type=checkbox name=r value={n}> Rij {n}" for n in range(4))
    tag = '<form method="post" action="/zoeken">'
    found = schema(select("a", "Kies", "Intrekken") + rows, "<button>Ga</button>", tag)
    assert found.veto == "it posts ticked rows"


def test_a_box_named_q_lifts_no_veto():
    assert (
        schema("Your e-mail <input name=q>", "<button>Go</button>").veto
        == 'it asks for "Your e-mail"'
    )


def test_each_row_of_selector_operator_and_box_is_one_condition():
    lists = select("c{0}", "Title", "Author") + select("o{0}", "=", "contains")
    row = lists.replace("</select>", "</select><br>") + "<input name=v{0}><br>"
    assert list(labels(row.format(1) + row.format(2))) == ["c1+o1+v1", "c2+o2+v2"]
