"""`ontocrawl merge`: coreference across graphs."""

from itertools import permutations

import pytest
from mockportal import SCHOOL, S, facts, labels
from rdflib import OWL, PROV, RDFS, SKOS, Dataset, Graph, Literal, URIRef

from ontocrawl.api import merge
from ontocrawl.errors import OntocrawlError

PREFIXES = f"""@prefix : <{S}> . @prefix rdfs: <{RDFS}> . @prefix owl: <{OWL}> .
@prefix prov: <{PROV}> . @prefix a: <http://a.example/> . @prefix b: <http://b.example/> .
"""
MORE = """
:Work a owl:Class ; owl:disjointWith :Person .
:doi a owl:DatatypeProperty ; rdfs:domain :Work .
:isbn a owl:DatatypeProperty ; rdfs:domain :Work .
:gtin13 a owl:DatatypeProperty .
:born a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :Person .
:badge a owl:DatatypeProperty, owl:InverseFunctionalProperty .
:ledBy a owl:ObjectProperty, owl:FunctionalProperty ; rdfs:range :Person ; owl:inverseOf :leads .
:leads a owl:ObjectProperty .
:ship a :Work ; rdfs:label "The Ship" .
"""


def thing(iri, cls, label, more=""):
    return f'{iri} a :{cls} ; rdfs:label "{label}" ; {more} .\n'


@pytest.fixture
def merged(tmp_path):
    """Also checks that every order of the arguments gives the same file."""
    (ontology := tmp_path / "school.ttl").write_text(SCHOOL.read_text() + MORE)

    def run(*texts, suffix="ttl"):
        paths = [tmp_path / f"{n}.trig" for n in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(PREFIXES + text, "utf-8-sig", newline="\r\n")
        output, results = tmp_path / f"out.{suffix}", set()
        for order in permutations(paths):
            merge(order, ontology, output)
            results.add(output.read_text())
        assert len(results) == 1
        return Graph().parse(output) if suffix == "ttl" else Dataset().parse(output)

    return run


def test_a_person_gets_one_label_and_one_type_and_keeps_every_source(merged):
    graph = merged(
        thing("a:1", "Person", "Ana Reis", "prov:wasDerivedFrom a:page"),
        thing("b:1", "Teacher", "Reis, A.", "prov:wasDerivedFrom b:page")
        + thing("b:c", "Course", "Knots", ":taughtBy b:1"),
        thing("b:2", "Person", "Prof. Dr. Ana Reis"),
    )
    assert (labels(graph, S.Teacher), labels(graph, S.Person)) == (["Ana Reis"], [])
    assert facts(graph, S.taughtBy) == {("Knots", "Ana Reis")}
    assert ("Ana Reis", "Reis, A.") in facts(graph, SKOS.altLabel)
    assert len(facts(graph, PROV.wasDerivedFrom)) == len(facts(graph, OWL.sameAs)) == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Person", "Yusuf Pendarves"), ("Person", "Yusuf Pendarvs")),
        (("Person", "Ana Reis", ':badge "7"'), ("Person", "Ana Lund", ':badge "7"')),
        (("Work", "A", ':doi "10.1000/X1"'), ("Work", "B", ":doi <https://doi.org/10.1000/x1>")),
        (("Work", "A", ':isbn "0-306-40615-2"'), ("Work", "B", ':isbn "9780306406157"')),
        (("Work", "A", ':isbn "0-306-40615-2"'), ("Work", "B", ":gtin13 9780306406157")),
        (("Work", "Larkmere Almanac"), ("Work", "LARKMERE ALMANAC")),
        (("Work", "A", "owl:sameAs b:1"), ("Work", "B")),
    ],
)
def test_these_are_one(merged, one, other):
    assert len(labels(merged(thing("a:1", *one), thing("b:1", *other)), S[one[0]])) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Person", "Ana Reis", ":born 1970"), ("Person", "Ana Reis", ":born 1985")),
        (("Teacher", "Ana Reis"), ("Apprentice", "Ana Reis")),
        (("Person", "Maria Reis"), ("Person", "Mario Reis")),
        (("Work", "Larkmere", ':doi "10.1000/a"'), ("Work", "Larkmere", ':doi "10.1000/b"')),
        (("Work", "A", ':isbn "n/a"'), ("Work", "B", ':isbn "n/a"')),
        (("Course", "Introduction to Physics"), ("Course", "Introduction to Physics")),
    ],
)
def test_these_are_two(merged, one, other):
    graph = merged(thing("a:1", *one), thing("b:1", *other))
    assert sum(len(labels(graph, S[cls])) for cls in {one[0], other[0]}) == 2


def test_an_initial_that_fits_two_people_joins_neither(merged):
    names = ["A. Reis", "Ana Reis", "Artur Reis"]
    graph = merged(*(thing(f"a:{n}", "Person", name) for n, name in enumerate(names)))
    assert labels(graph, S.Person) == names


def test_no_chain_of_namesakes_joins_two_that_conflict(merged):
    years = (":born 1970", "", ":born 1985")
    graph = merged(*(thing(f"a:{n}", "Person", "Ana Reis", x) for n, x in enumerate(years)))
    assert len(labels(graph, S.Person)) == 3


def test_an_ordinary_name_is_joined_through_a_shared_neighbour(merged):
    graphs = (
        thing(f"{p}:c", "Course", "Rope Making", f":taughtBy {p}:t")
        + thing(f"{p}:t", "Teacher", "Ana Reis")
        for p in "ab"
    )
    assert labels(merged(*graphs), S.Course) == ["Rope Making"]


def test_a_rare_name_does_not_join_things_that_belong_to_others(merged):
    graphs = (
        thing(f"{p}:c", "Course", "Larkmere Knots", f":taughtBy {p}:t")
        + thing(f"{p}:t", "Teacher", name)
        for p, name in (("a", "Ana Reis"), ("b", "Bo Lund"))
    )
    assert len(labels(merged(*graphs), S.Course)) == 2


def test_one_iri_keeps_the_best_attested_value_of_a_functional_property(merged):
    graph = merged(*(thing("a:c", "Course", "Knots", f":credits {n}") for n in (3, 5, '"5"')))
    assert list(graph.objects(None, S.credits)) == [Literal(5)]


def test_a_relation_that_is_left_out_takes_its_inverse_along(merged):
    graphs = (
        thing("a:c", "Course", "Knots", f":ledBy a:{n}")
        + thing(f"a:{n}", "Person", n, ":leads a:c")
        for n in ("Ana", "Bo")
    )
    graph = merged(*graphs)
    ((course, person),) = facts(graph, S.ledBy)
    assert facts(graph, S.leads) == {(person, course)}


def test_what_contradicts_the_ontology_is_left_out(merged):
    graph = merged(
        thing("a:c", "Course", "Knots", ':credits "many" ; :taughtBy a:p ; :badge "7"')
        + thing("a:p", "Apprentice", "Bo Lund", ':credits 3 ; :badge "7"')
    )
    assert facts(graph, S.credits) == facts(graph, S.taughtBy) == set()
    assert len(facts(graph, S.badge)) == 1


def test_an_iri_that_two_crawls_made_from_one_name_does_not_join_namesakes(merged):
    iri = "<urn:ontocrawl:example.edu:knots>"
    graphs = (
        thing(iri, "Course", "Knots", f":credits {n} ; prov:wasDerivedFrom a:{n}") for n in (3, 5)
    )
    assert facts(merged(*graphs), S.credits) == {("Knots", "3"), ("Knots", "5")}


def test_a_known_thing_keeps_the_iri_of_the_ontology(merged):
    graph = merged(*(thing(iri, "Work", "Ship", ':doi "10.1000/a"') for iri in ("a:1", ":ship")))
    assert list(graph.subjects(S.doi)) == [S.ship]


def test_statements_stay_in_the_graphs_of_their_pages(merged):
    graphs = (
        thing(f"{p}:1", "Person", "Ana Reis") + f'{p}:page {{ {p}:1 :email "x"@en }}' for p in "ab"
    )
    quads = merged(*graphs, suffix="nq").quads((None, S.email, Literal("x", "en"), None))
    assert {quad[3] for quad in quads} == {URIRef(f"http://{p}.example/page") for p in "ab"}


@pytest.mark.parametrize(
    ("text", "message"), [("", "holds no instance"), ("a:1 a", "cannot read .*0.trig.*line")]
)
def test_a_bad_graph_is_named_and_leaves_the_output(merged, tmp_path, text, message):
    (tmp_path / "out.ttl").write_text("earlier")
    with pytest.raises(OntocrawlError, match=message):
        merged(text)
    assert (tmp_path / "out.ttl").read_text() == "earlier"


def test_the_command_merges_two_crawls_of_one_portal_into_that_graph(run, tmp_path):
    graph = run.graph()
    assert run.crawl(output=("-O", "out.nq")).returncode == 0
    done = run.ontocrawl("merge", "out.nt", "out.nq", "--ontology", SCHOOL, "-o", "all.nt")
    assert "9 entities, after joining 9 duplicates" in done.output
    crawled, result = (
        {triple for triple in each if triple[0].startswith("urn:ontocrawl:")}
        for each in (graph, Graph().parse(tmp_path / "all.nt"))
    )
    assert result == crawled
    for arguments in (("gone.ttl", "-o", "all.nt"), ("out.nt", "-o", "out.nt")):
        done = run.ontocrawl("merge", "--ontology", SCHOOL, *arguments)
        assert (done.returncode, done.output.count("\n")) == (2, 1)
