"""OB´ in every format."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mockportal import COURSES, SCHOOL, S, labels
from rdflib import PROV, RDFS, Dataset, Graph, URIRef
from rdflib.compare import isomorphic

from ontocrawl.graph.writers import writer_for
from ontocrawl.items import IRI, Attribute, Entity, Relation
from ontocrawl.ontology.crop import Crop
from ontocrawl.sources import load_ontology

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
SYNTAXES = {"ttl": "turtle", "nt": "nt", "nq": "nquads", "trig": "trig", "jsonld": "json-ld"}
SYNTAXES |= {"rdf": "xml", "owl": "xml"}
HOSTILE = '"""\\ \n<script>alert(1)</script> ]]> &amp; \u2028 😀 . <urn:a> <urn:b> <urn:c> .'
CROP = Crop(load_ontology(str(SCHOOL)))


def written(extension, entities, crop=CROP):
    file = io.BytesIO()
    writer = writer_for(file, extension, [crop])
    for entity in entities:
        writer.add(entity)
    writer.finish()
    return file.getvalue()


def triples(extension, entities, crop=CROP):
    dataset = Dataset().parse(data=written(extension, entities, crop), format=SYNTAXES[extension])
    graph = Graph()
    for subject, predicate, value, _ in dataset.quads():
        graph.add((subject, predicate, value))
    return graph


def course(label, page="http://x.example/list"):
    values = [
        Attribute(str(S.credits), "3", "http://www.w3.org/2001/XMLSchema#integer", page + "/1")
    ]
    values += [Attribute("urn:p:seeAlso", page, IRI)]
    relations = [Relation(str(S.taughtBy), "urn:x:t")]
    return Entity("urn:x:c", str(S.Course), label, ["other"], values, relations, [page])


@pytest.mark.parametrize("extension", SYNTAXES)
def test_every_format_gives_the_same_graph_with_hostile_text_as_text(extension):
    entities = [course(HOSTILE + "\x00\x1b\r\n", "http://x.example/a b|<c>%#d#e")]
    crop = Crop(load_ontology("education"))
    graph = triples(extension, entities, crop)
    assert isomorphic(graph, triples("nt", entities, crop))
    assert labels(graph, S.Course) == [HOSTILE + "\n"]
    source = graph.value(URIRef("urn:x:c"), PROV.wasDerivedFrom)
    assert str(source) == "http://x.example/a%20b%7C%3Cc%3E%25#d%23e"


@given(st.text(), st.sampled_from(sorted(SYNTAXES)))
def test_any_text_reads_back_alike(text, extension):
    entities = [course(f"a{text}z")]
    assert labels(triples(extension, entities), S.Course) == labels(
        triples("nt", entities), S.Course
    )


@pytest.mark.parametrize("extension", ["nq", "trig"])
def test_each_statement_sits_in_the_graph_of_its_page(extension):
    dataset = Dataset().parse(data=written(extension, [course("A")]), format=SYNTAXES[extension])
    pages = {p: str(page) for _, p, _, page in dataset.quads((URIRef("urn:x:c"), None, None))}
    assert pages[S.credits] == "http://x.example/list/1"
    assert pages[RDFS.label] == "http://x.example/list"


@pytest.mark.parametrize("text", ["=1+1", "+1 555", "-x", "@SUM(A1)", " =A1", "\t=A1"])
def test_a_csv_value_is_never_a_formula(text):
    (row,) = csv.DictReader(io.StringIO(written("csv", [course(text)]).decode()))
    assert (row["label"], row["type"], row["credits"]) == ("'" + text, "Course", "3")


def test_feeds_of_several_formats_in_one_crawl(run, tmp_path):
    names = [f"out.{extension}" for extension in (*SYNTAXES, "jsonl", "csv", "json")]
    graph = run.graph(output=[part for name in names for part in ("-O", name)])
    for name in ("out.ttl", "out.jsonld", "out.rdf", "out.owl"):
        assert isomorphic(Graph().parse(tmp_path / name), graph)
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert {r["label"]: r["credits"] for r in rows if r["type"] == "Course"} == {
        name: [str(credits)] for name, (credits, _) in COURSES.items()
    }
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + len(rows)


def test_appending_gives_a_valid_file_or_a_refusal(run, tmp_path):
    (tmp_path / "out.ttl").write_text("<urn:a> <urn:b> <urn:c> . # no newline")
    assert run.crawl(output=("-o", "out.ttl")).returncode == 0
    graph = Graph().parse(tmp_path / "out.ttl")
    assert (URIRef("urn:a"), None, None) in graph
    assert labels(graph, S.Course) == sorted(COURSES)
    (tmp_path / "out.rdf").write_text("<earlier/>")
    done = run.crawl(output=("-o", "out.rdf"))
    assert (done.returncode, (tmp_path / "out.rdf").read_text()) == (2, "<earlier/>")
    assert "use -O" in done.output
