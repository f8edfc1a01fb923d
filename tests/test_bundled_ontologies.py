from pathlib import Path

import pytest
from rdflib import OWL, RDF, RDFS, Graph, Namespace, URIRef

FOLDER = Path(__file__).parent.parent / "ontologies"
PREFIX = "urn:ontocrawl:ontology:"
KINDS = {OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty}


def read(name):
    return Graph().parse(FOLDER / f"{name}.ttl")


def terms(graph):
    """Every term of ours that the graph mentions, so that a misspelt one counts too."""
    iris = {node for triple in graph for node in triple if isinstance(node, URIRef)}
    return {iri for iri in iris if iri.startswith(PREFIX) and "#" in iri}


def classes_in(graph, expression):
    union = graph.value(expression, OWL.unionOf)
    return list(graph.items(union)) if union else [expression]


@pytest.fixture(scope="module", params=["books", "education", "products"])
def ontology(request):
    return read(request.param)


def test_every_term_is_one_kind_of_class_or_property(ontology):
    assert terms(ontology)
    for term in terms(ontology):
        assert len(KINDS & set(ontology.objects(term, RDF.type))) == 1, term


def test_every_term_has_an_english_label(ontology):
    for term in terms(ontology):
        assert "en" in {label.language for label in ontology.objects(term, RDFS.label)}, term


def test_every_property_has_a_declared_domain_and_range(ontology):
    declared = set(ontology.subjects(RDF.type, OWL.Class))
    for term in terms(ontology) - declared:
        domain, range_ = ontology.value(term, RDFS.domain), ontology.value(term, RDFS.range)
        assert domain and range_, term
        assert set(classes_in(ontology, domain)) <= declared, term
        if (term, RDF.type, OWL.ObjectProperty) in ontology:
            assert set(classes_in(ontology, range_)) <= declared, term
        else:
            assert range_.startswith("http://www.w3.org/2001/XMLSchema#"), term


def test_inverses_swap_domain_and_range(ontology):
    for one, other in ontology.subject_objects(OWL.inverseOf):
        assert ontology.value(one, RDFS.domain) == ontology.value(other, RDFS.range), one
        assert ontology.value(one, RDFS.range) == ontology.value(other, RDFS.domain), one


def test_education_is_labelled_in_both_languages():
    graph = read("education")
    for term in terms(graph):
        languages = sorted(label.language for label in graph.objects(term, RDFS.label))
        assert languages == ["en", "pt"], term


def test_education_links_programs_to_institutions_as_obedu_does():
    graph, edu = read("education"), Namespace(f"{PREFIX}education#")
    assert graph.value(edu.provided_By_Program, RDFS.domain) == edu.Education_Program
    assert graph.value(edu.provided_By_Program, RDFS.range) == edu.Academic_Research_Institution
