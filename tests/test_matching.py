"""Labels, names and values."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.ontology.model import Label
from ontocrawl.text.labels import LabelMatcher
from ontocrawl.text.languages import detect
from ontocrawl.text.names import may_be_same_person, name_parts
from ontocrawl.text.text import edit_cost
from ontocrawl.text.values import XSD, read_number, read_value

TERMS = {
    "Course": [Label("course", "en"), Label("disciplina", "pt")],
    "Thesis": [Label("thesis", "en")],
    "Organization": [Label("organization", "en")],
    "Publication": [Label("publicação", "pt")],
    "Dataset": [Label("data set", "en")],
}


@pytest.mark.parametrize(
    ("text", "language", "named"),
    [
        ("Theses", "en", {"Thesis"}),
        ("Organisations", "en", {"Organization"}),
        ("List of all our courses (12)", "en", {"Course"}),
        ("Courses and datasets", "en", {"Course", "Dataset"}),
        ("Evening courses", "en", {"Course"}),
        ("Course calendar", "en", set()),
        ("Fees for courses", "en", set()),
        ("Publicações recentes", "pt", {"Publication"}),
        ("Disciplinas obrigatórias", "pt", {"Course"}),
        ("Horário das disciplinas", "pt", set()),
    ],
)
def test_a_text_names_the_class_of_its_head_noun(text, language, named):
    matches = LabelMatcher(TERMS, language).match(text)
    assert {term for term, score in matches.items() if score >= 0.6} == named


def test_edit_cost_is_the_distance_over_the_longer_length():
    assert edit_cost("kitten", "sitting") == 3 / 7


def test_function_words_overrule_a_wrong_lang_attribute():
    assert (
        detect(["Os cursos da escola são para os alunos do ensino, com aulas na praia"] * 3, "en")
        == "pt"
    )
    assert detect(["Rio de Janeiro"], "en") == "en"


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Prof. Dr. Inês Maria Valente", "Inês Valente", True),
        ("Valente, I.", "Inês Valente", True),
        ("J.-P. Morvan", "Jean-Paul Morvan", True),
        ("Ivo Valente", "Inês Valente", False),
        ("Inês Valente", "Inês Morvan", False),
    ],
)
def test_name_variants(one, other, same):
    assert may_be_same_person(name_parts(one), name_parts(other)) == same


@pytest.mark.parametrize(
    ("text", "datatype", "locale", "value"),
    [
        ("1.299,00 €", "decimal", "de", "1299"),
        ("$224,600", "decimal", "es", "224600"),
        ("2.760 horas", "decimal", "pt", "2760"),
        ("2.760", "decimal", "en", "2.76"),
        ("-$5", "decimal", "en", "-5"),
        ("$1.2M", "decimal", "en", None),
        ("3 to 5", "integer", "en", None),
        ("4.5", "integer", "en", None),
        ("03/04/2021", "date", "pt", "2021-04-03"),
        ("03/04/2021", "date", "en-US", "2021-03-04"),
        ("03/04/2021", "date", "en", None),
        ("3 de abril de 2021", "date", "es", "2021-04-03"),
        ("April 2021", "date", "en", None),
        ("Published in 2021.", "gYear", "en", "2021"),
        ("1 hr 30 mins", "duration", "en", "PT1H30M"),
        ("n/a", "string", "en", None),
        ("javascript:alert(1)", "anyURI", "en", None),
    ],
)
def test_values(text, datatype, locale, value):
    assert read_value(text, XSD + datatype, locale) == value


@given(st.integers(0, 10**11))
def test_numbers_read_back_in_either_convention(cents):
    number = Decimal(cents) / 100
    english = f"{number:,.2f}"
    assert read_number(english, "en") == number
    assert read_number(english.translate(str.maketrans(",.", ".,")), "de") == number


@given(
    st.text("0123456789 .,:-/$€hT²٣", max_size=24),
    st.sampled_from(["decimal", "integer", "date", "dateTime", "time", "duration", "gYear"]),
)
def test_whatever_is_read_is_well_formed(text, datatype):
    from rdflib import Literal

    value = read_value(text, XSD + datatype, "en")
    assert value is None or (
        value.isascii() and not Literal(value, datatype=XSD + datatype).ill_typed
    )
