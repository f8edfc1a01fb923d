"""Reading and cropping ontologies."""

import pytest
from mockportal import SCHOOL, Reply
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from ontocrawl.errors import InputError
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.declarations import declarations
from ontocrawl.sources import load_ontology

PREFIXES = """
@prefix : <urn:t#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <https://schema.org/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
OWL_XML = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE Ontology [<!ENTITY t "urn:t#">]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:t">
  <Declaration><Class IRI="&t;Crêpe"/></Declaration>
  <Declaration><Class IRI="&t;Dish"/></Declaration>
  <SubClassOf><Class IRI="&t;Crêpe"/><Class IRI="&t;Dish"/></SubClassOf>
</Ontology>"""


@pytest.fixture
def load(tmp_path):
    def loaded(content):
        content = (PREFIXES + content).encode() if isinstance(content, str) else content
        (tmp_path / "ontology.txt").write_bytes(content)
        return load_ontology(str(tmp_path / "ontology.txt"))

    return loaded


def names(terms):
    return sorted(term.name for term in (terms.values() if isinstance(terms, dict) else terms))


@pytest.mark.parametrize("syntax", ["turtle", "xml", "pretty-xml", "json-ld", "nt"])
def test_the_syntax_comes_from_the_content(load, syntax):
    ontology = load(Graph().parse(SCHOOL).serialize(format=syntax, encoding="utf-8"))
    assert names(ontology.classes) == ["Apprentice", "Course", "Person", "Teacher"]
    assert (ontology.counts.object_properties, ontology.counts.datatype_properties) == (2, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(load, encoding):
    text = (PREFIXES + ":Crêpe a owl:Class .").replace("\n", "\r\n")
    assert names(load(text.encode(encoding)).classes) == ["Crêpe"]


def test_owl_xml(load):
    assert load(OWL_XML.encode("latin-1")).is_a("urn:t#Crêpe", "urn:t#Dish")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "declares no classes"),
        (b'<urn:a> <urn:b> "x"@portuguese .', "needs a tag such as"),
        (b"<!DOCTYPE html><html><p>Log in", "a web page"),
        (b'<urn:a> <urn:b> "\xe9" .', "line 1 is not UTF-8"),
        (b'{"@context": "http://127.0.0.1:9/c", "@id": "urn:a"}', "cannot read"),
        (OWL_XML.replace("SubClassOf", "Nonsense").encode("latin-1"), "cannot read"),
    ],
)
def test_unusable_files(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_an_ontology_by_url(portal):
    portal.pages["/o"] = Reply(SCHOOL.read_bytes(), headers={"Content-Type": "text/plain"})
    assert len(load_ontology(portal.url + "/o").classes) == 4
    with pytest.raises(InputError, match="Not Found"):
        load_ontology(portal.url + "/none")


def test_imports_come_from_neighbours_or_are_a_warning(load, tmp_path):
    base = "<urn:base> a owl:Ontology ; owl:imports <urn:t> . :Base a owl:Class ."
    (tmp_path / "any-name.ttl").write_text(PREFIXES + base)
    (tmp_path / "broken.ttl").write_text("]")
    ontology = load(
        "<urn:t> a owl:Ontology ; owl:imports <urn:base>, <urn:lost> . :A a owl:Class ."
    )
    assert names(ontology.classes) == ["A", "Base"]
    assert len(ontology.warnings) == 1
    assert "urn:lost" in ontology.warnings[0]


def test_labels(load):
    ontology = load("""
        :PhDThesis_Draft a owl:Class . :X_0001 a owl:Class .
        :C2000 a owl:Class ; rdfs:label "livro"@pt-BR, "book"@en ; skos:altLabel "volume" .""")
    found = {c.name: [(x.text, x.language) for x in c.labels] for c in ontology.classes.values()}
    assert found["C2000"] == [("book", "en"), ("livro", "pt"), ("volume", "")]
    assert found["X_0001"] == []
    assert found["PhDThesis_Draft"][0][0].endswith("thesis draft")


def test_equivalents_and_cycles_become_one_class_with_all_their_labels(load):
    crop = Crop(
        load("""
        :Car a owl:Class ; owl:equivalentClass :Auto . :Auto a owl:Class ; rdfs:subClassOf :Auto .
        :Van rdfs:subClassOf :Lorry, :Auto . :Lorry rdfs:subClassOf :Van ."""),
        ["Car"],
    )
    assert len(crop.classes) == 2
    assert [label.text for label in crop.classes["urn:t#Car"].labels] == ["car", "auto"]


def test_same_individuals_are_one(load):
    ontology = load("""
        :City a owl:Class . :a a :City ; rdfs:label "Köln" ; owl:sameAs :b .
        :b a :City ; rdfs:label "Cologne" .""")
    assert [[x.text for x in i.labels] for i in ontology.individuals.values()] == [
        ["Köln", "Cologne"]
    ]


def test_where_properties_apply(load):
    crop = Crop(
        load("""
        :A a owl:Class . :B a owl:Class . :SubB rdfs:subClassOf :B .
        :C a owl:Class ; rdfs:subClassOf [ owl:onProperty :restricted ; owl:allValuesFrom :A ] .
        :union a owl:DatatypeProperty ; rdfs:domain [ owl:unionOf ( :A :B ) ] .
        :both a owl:DatatypeProperty ; rdfs:domain :A, :B .
        :included a rdf:Property ; schema:domainIncludes :A, :C ; schema:rangeIncludes schema:Text .
        :restricted a owl:ObjectProperty .
        :forth a owl:ObjectProperty ; rdfs:domain :A ; rdfs:range :B .
        :back a owl:ObjectProperty ; owl:inverseOf :forth .""")
    )
    assert {c: names(crop.properties_of(f"urn:t#{c}")) for c in ("A", "SubB", "C")} == {
        "A": ["forth", "included", "restricted", "union"],
        "SubB": ["back", "restricted", "union"],
        "C": ["included", "restricted"],
    }
    restricted = crop.properties["urn:t#restricted"]
    assert crop.ontology.allows(restricted, "urn:t#C", "urn:t#A")
    assert not crop.ontology.allows(restricted, "urn:t#C", "urn:t#B")


def test_a_skos_scheme_is_a_vocabulary(load):
    crop = Crop(
        load("""
        :news a skos:Concept ; skos:prefLabel "News" ; skos:narrower :obituary .
        :obituary a skos:Concept . :recipe a skos:Concept ."""),
        ["News"],
    )
    assert names(crop.classes) == ["news", "obituary"]


@pytest.mark.parametrize("name", ["Book", "book", ":Book", "urn:t#Book", "<urn:t#Book>", "Buch"])
def test_the_crop_reaches_one_step_and_holds_no_instances(load, name):
    crop = Crop(
        load("""
        :Book a owl:Class ; rdfs:label "Buch"@de . :Novel rdfs:subClassOf :Book .
        :Person a owl:Class . :Poet rdfs:subClassOf :Person . :Town a owl:Class . :emma a :Novel .
        :author a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range :Person .
        :about a owl:ObjectProperty ; rdfs:domain :Book ; rdfs:range owl:Thing .
        :bornIn a owl:ObjectProperty ; rdfs:domain :Person ; rdfs:range :Town ."""),
        [name],
    )
    assert (names(crop.classes), names(crop.value_classes)) == (["Book", "Novel"], ["Person"])
    declared = set(declarations(crop))
    assert (URIRef("urn:t#author"), RDFS.range, URIRef("urn:t#Person")) in declared
    assert (URIRef("urn:t#Novel"), RDF.type, OWL.Class) in declared
    assert not {"urn:t#emma", "urn:t#Poet", "urn:t#Town"} & {str(s) for s, _, _ in declared}


def test_classes_that_are_only_aligned_to_are_not_looked_for():
    assert all(iri.startswith("urn:ontocrawl:") for iri in Crop(load_ontology("education")).classes)


def test_manchester_syntax(load):
    ontology = load(
        b"Prefix: : <urn:t#>\nOntology: <urn:t>\nClass: Course\n"
        b"DataProperty: credits\n    Domain: Course\n    Range: xsd:integer\n"
    )
    assert names(ontology.classes) == ["Course"]
    assert ontology.properties["urn:t#credits"].datatypes == {
        "http://www.w3.org/2001/XMLSchema#integer"
    }


def test_skos_xl_labels(load):
    ontology = load("""@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        :C042 a owl:Class ; xl:prefLabel [ xl:literalForm "Vessel"@en ] .""")
    assert [label.text for label in ontology.classes["urn:t#C042"].labels] == ["Vessel"]


def test_an_import_is_found_by_proteges_catalog(load, tmp_path):
    (tmp_path / "my imports").mkdir()
    (tmp_path / "my imports" / "b.ttl").write_text(PREFIXES + ":Base a owl:Class .")
    (tmp_path / "catalog-v001.xml").write_text(
        '<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><group xml:base="">'
        '<uri name="http://t.example/base" uri="my%20imports/b.ttl"/></group></catalog>'
    )
    ontology = load("<urn:t> a owl:Ontology ; owl:imports <http://t.example/base> .")
    assert (names(ontology.classes), ontology.warnings) == (["Base"], [])


def test_terms_that_an_ontology_only_says_its_own_match_are_not_used(load):
    ontology = load(""":Book a owl:Class . <http://other.example/title> a rdf:Property .
        :name a rdf:Property ; owl:equivalentProperty <http://other.example/title> .""")
    assert names(Crop(ontology).properties) == ["name"]
