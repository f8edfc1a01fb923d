"""Labels, names and values."""

import pytest

from ontocrawl.ontology.model import Label
from ontocrawl.text.labels import LabelMatcher
from ontocrawl.text.languages import detect
from ontocrawl.text.names import may_be_same_person, name_parts
from ontocrawl.text.text import edit_cost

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
