"""`ontocrawl evaluate`: a graph against a gold graph."""

import json

import pytest
from mockportal import SCHOOL, S
from rdflib import RDFS

from ontocrawl.api import evaluate
from ontocrawl.errors import InputError
from ontocrawl.graph.evaluation import Score

PREFIXES = f"@prefix : <{S}> . @prefix rdfs: <{RDFS}> . @prefix x: <http://x.example/> .\n"
GOLD = """
x:knots a :Course ; rdfs:label "Knots" ; :credits 5 ; :taughtBy x:ana .
x:sails a :Course ; rdfs:label "Sails" ; :credits 2 ; :taughtBy x:bo .
x:ana a :Teacher, :Person ; rdfs:label "Ana Reis" .
x:bo a :Teacher ; rdfs:label "Bo Lund" .
"""
FOUND = """
x:knots a :Course ; rdfs:label "Knot tying" ; :credits 5.0 .
x:1 a :Person ; rdfs:label "Dr. Ana REIS" ; :teaches x:knots .
x:2 a :Course ; rdfs:label "Bo Lund" ; :credits 2 .
"""


@pytest.fixture
def scored(tmp_path):
    def run(found, gold=GOLD, ontology=SCHOOL):
        for name, text in (("found.ttl", found), ("gold.ttl", gold)):
            (tmp_path / name).write_text(PREFIXES + text, "utf-8-sig", newline="\r\n")
        return evaluate(tmp_path / "found.ttl", tmp_path / "gold.ttl", ontology)

    return run


def courses(names):
    return "".join(f'[] a :Course ; rdfs:label "Course {name}" .' for name in names)


def test_instances_match_by_iri_or_by_name_within_their_class(scored):
    result = scored(FOUND)
    assert result.classes == {
        str(S.Course): Score(1, 2, 2),
        str(S.Person): Score(1, 1, 2),
        str(S.Teacher): Score(0, 0, 2),
    }
    assert (result.instances, result.exact) == (Score(2, 3, 4), Score(1, 3, 4))
    assert (result.attributes, result.relations) == (Score(1, 2, 2), Score(1, 1, 2))
    assert result.instances.f == pytest.approx(4 / 7)


def test_without_an_ontology_the_files_give_the_hierarchy(scored):
    found = 'x:1 a :Person ; rdfs:label "Bo Lund" .'
    assert scored(found, ontology=None).instances.correct == 0
    assert (
        scored(found + ":Teacher rdfs:subClassOf :Person .", ontology=None).instances.correct == 1
    )


def test_a_duplicate_is_an_error_and_namesakes_pair_by_their_values(scored):
    assert scored(courses("AA"), courses("AB")).instances == Score(1, 2, 2)
    twins = '[] a :Course ; rdfs:label "Knots" ; :credits {} .'
    result = scored(twins.format(1) + twins.format(2), twins.format(2) + twins.format(1))
    assert result.attributes == Score(2, 2, 2)


def test_a_nameless_gold_object_is_matched_through_its_owner(scored):
    found = 'x:c a :Course ; :taughtBy x:t . x:t a :Teacher ; rdfs:label "Ana" ; :email "a" .'
    result = scored(found, 'x:c a :Course ; :taughtBy [ a :Teacher ; :email "a" ] .')
    assert result.attributes.f == result.relations.f == 1


@pytest.mark.parametrize(
    ("count", "grade"), [(7, "high"), (6, "average"), (5, "average"), (4, "low")]
)
def test_the_grade_goes_by_recall(scored, count, grade):
    assert scored(courses(range(count)), courses(range(10))).grade == grade


@pytest.mark.parametrize(
    ("gold", "message"), [("", "holds no instances"), ("x:a a", "cannot read")]
)
def test_a_bad_gold_graph_is_named(scored, gold, message):
    with pytest.raises(InputError, match=message) as caught:
        scored(FOUND, gold)
    assert "gold.ttl" in str(caught.value)


def test_the_command_prints_a_table_or_json(scored, run):
    scored(FOUND)
    command = "evaluate", "found.ttl", "gold.ttl", "--ontology", SCHOOL
    rows = [" ".join(line.split()) for line in run.ontocrawl(*command).output.splitlines()]
    assert "Course 2 2 1 0.500 0.500 0.500" in rows
    assert rows[-1] == "Grade: average (instance recall 0.500)"
    assert json.loads(run.ontocrawl(*command, "--json").output)["relations"]["precision"] == 1
    done = run.ontocrawl("evaluate", "found.ttl", "gone.ttl")
    assert (done.returncode, done.output.count("\n")) == (2, 1)


def test_thousands_of_namesakes_pair_by_rare_values_and_then_by_common_ones(scored):
    def seminars(numbers):
        seminar = '[] a :Course ; rdfs:label "Seminar" ; :code "c{}" ; :credits {} .'
        return "".join(seminar.format(number, number % 3) for number in numbers)

    result = scored(seminars(reversed(range(3000))), seminars(range(900, 3900)))
    assert result.instances == Score(3000, 3000, 3000)
    assert result.attributes == Score(2100 + 3000, 6000, 6000)
