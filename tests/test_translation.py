"""The semantic translator, and `ontocrawl translate` on top of it."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mockportal import ROOT, facts, labels
from rdflib import PROV, RDF, XSD, Graph, Literal, Namespace, URIRef

from ontocrawl.api import translate
from ontocrawl.errors import OntocrawlError
from ontocrawl.graph.translation.model import (
    DATUM,
    ConfigurationError,
    Location,
    Slot,
    Vertex,
)
from ontocrawl.graph.translation.translator import Translator

PORTFOLIO = ROOT / "tests" / "ontologies" / "portfolio.ttl"
G = Namespace("http://guests.example/terms#")
MAP = """class = "Portfolio"
[fields]
name = "label"
activities = "activity"
"addresses.number" = "address/number"
"addresses.street" = "address/street"
"addresses.city" = "address/city/label"
addresses.phones = "address/phone/digits"
"""
GUESTS = [
    {
        "name": "John Doe",
        "activities": ["Catering", "Parties"],
        "addresses": [
            {"number": 150, "street": "Taylor St.", "city": "Harrisburg", "phones": ["51", "52"]},
            {"number": "213", "street": "Market Ln.", "city": None},
        ],
    },
    {"name": "Jane Roe", "addresses": [{"street": "Mill Rd.", "city": "Harrisburg"}]},
]


@pytest.fixture
def paper():
    """The model and the location map of the portfolio example, by the names of its vertices."""
    u = {n: Vertex(f"u{n}", DATUM, p) for n, p in ((2, "name"), (3, "activities"), (9, "name"))}
    u |= {n: Vertex(f"u{n}", DATUM, p) for n, p in ((5, "number"), (6, "street"), (10, "number"))}
    u[7], u[8] = Vertex("u7", "City", "city", [u[9]]), Vertex("u8", "Phone", "phone", [u[10]])
    u[4] = Vertex("u4", "Address", "address", [u[5], u[6], u[7], u[8]])
    u[1] = Vertex("u1", "Portfolio", "", [u[2], u[3], u[4]])
    filled = {"L1": (2, 3), "L2": (5, 6, 9), "L3": (10,)}
    locations = {
        u[vertex]: Location(label, index)
        for label, vertices in filled.items()
        for index, vertex in enumerate(vertices, 1)
    }
    return u, locations


def shape(instance):
    inside = instance.values or sorted(map(shape, instance.children))
    return f"{instance.vertex.name}({' '.join(inside)})"


def conforms(instance):
    """Tell whether an entity's edges are the model's, and its leaves are data."""
    if instance.vertex.concept == DATUM:
        return bool(instance.values) and not instance.children
    return bool(instance.children) and all(
        child.vertex in instance.vertex.children and conforms(child) for child in instance.children
    )


def test_the_portfolio_example(paper):
    u, locations = paper
    phones = [Slot("L3", [["51"]]), Slot("L3", [["52"]])]
    w3 = Slot("L2", [["150"], ["Connecticut Sq."], ["Harrisbugh"]], phones)
    w7 = Slot("L2", [["213"], ["Market Ln."], []])
    w1 = Slot("L1", [["John Doe"], ["Catering", "Parties"]], [w3, w7])
    (entity,) = Translator(u[1], locations).translate(w1)
    assert shape(entity) == (
        "u1(u2(John Doe) u3(Catering Parties) "
        "u4(u5(150) u6(Connecticut Sq.) u7(u9(Harrisbugh)) u8(u10(51)) u8(u10(52))) "
        "u4(u5(213) u6(Market Ln.)))"
    )


def test_areas_are_connected_however_the_slots_nest(paper):
    u, locations = paper
    translator = Translator(u[1], locations)
    (skipping,) = translator.translate(Slot("L1", [["Jo"], []], [Slot("L3", [["51"]])]))
    assert shape(skipping) == "u1(u2(Jo) u4(u8(u10(51))))"
    guests = [Slot("L1", [[name], []]) for name in ("Jo", "Al")]
    inverted = translator.translate(Slot("L2", [["7"], [], []], guests))
    assert list(map(shape, inverted)) == ["u1(u2(Jo) u4(u5(7)))", "u1(u2(Al) u4(u5(7)))"]


@pytest.mark.parametrize(
    ("vertex", "location", "message"),
    [
        (6, None, "data vertex u6 has no label and index"),
        (6, Location("", 2), "data vertex u6 has no label"),
        (6, Location("L2", 1), "indices of L2 must run from 1 to 3, but u6 has 1"),
        (9, Location("L2", 4), "u9 has 4"),
        (4, Location("L2", 4), "u4 is mapped, but is no data vertex"),
    ],
)
def test_a_broken_location_map_names_the_vertex(paper, vertex, location, message):
    u, locations = paper
    broken = {key: value for key, value in (locations | {u[vertex]: location}).items() if value}
    with pytest.raises(ConfigurationError, match=message):
        Translator(u[1], broken)


@pytest.mark.parametrize(
    ("slot", "message"),
    [(Slot("L9", [["x"]]), "the slot L9"), (Slot("L2", [["1"], []]), "slot L2 has 2 attributes")],
)
def test_a_broken_record_names_the_slot(paper, slot, message):
    u, locations = paper
    with pytest.raises(ConfigurationError, match=message):
        Translator(u[1], locations).translate(Slot("L1", [["Jo"], []], [slot]))


@pytest.mark.parametrize(
    ("children", "message"),
    [
        ([], "u1 has no edge"),
        ([Vertex("u2", "City", "city")], "u2: leaves"),
        ([Vertex("u2", DATUM, "name"), Vertex("u3", DATUM, "name")], "u1 has two children alike"),
    ],
)
def test_a_broken_model_names_the_vertex(children, message):
    with pytest.raises(ConfigurationError, match=message):
        Translator(Vertex("u1", "Portfolio", "", children), {})


@given(st.randoms(use_true_random=True))
def test_every_result_conforms_and_holds_the_values_of_its_record(random):
    def vertex(name, depth):
        if depth and (depth == 3 or random.random() < 0.5):
            return Vertex(name, DATUM, name)
        below = [vertex(f"{name}.{n}", depth + 1) for n in range(random.randint(1, 3))]
        return Vertex(name, "Thing", name, below)

    model, filled, stated = vertex("u", 0), {}, set()
    for leaf in (each for each in model.walk() if each.concept == DATUM):
        filled.setdefault(f"L{random.randrange(4)}", []).append(leaf)
    locations = {v: Location(k, n) for k, vs in filled.items() for n, v in enumerate(vs, 1)}

    def slot(depth):
        label = random.choice(sorted(filled))
        values = [[random.random() for _ in range(random.randrange(3))] for _ in filled[label]]
        stated.update((v, x) for v, xs in zip(filled[label], values, strict=True) for x in xs)
        return Slot(label, values, [slot(depth + 1) for _ in range(random.randrange(4 - depth))])

    def values_in(instance):
        own = {(instance.vertex, value) for value in instance.values}
        return own.union(*map(values_in, instance.children))

    translator = Translator(model, locations)
    for _ in range(10):
        stated.clear()
        entities = translator.translate(slot(0))
        assert all(map(conforms, entities))
        assert set().union(*map(values_in, entities)) == stated


@pytest.fixture
def translated(tmp_path):
    def run(records=GUESTS, map_text=MAP, encoding="utf-8", newline="\n"):
        text = records if isinstance(records, str) else "\n".join(map(json.dumps, records))
        for name, content in (("in.jsonl", text), ("map.toml", map_text)):
            (tmp_path / name).write_text(content, encoding, newline=newline)
        output = tmp_path / "out.ttl"
        result = translate(tmp_path / "in.jsonl", tmp_path / "map.toml", PORTFOLIO, output)
        return Graph().parse(output), result.warnings

    return run


@pytest.mark.parametrize("saved", [(), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_nested_records_become_objects_and_equal_ones_are_merged(translated, saved):
    graph, warnings = translated(GUESTS, MAP, *saved)
    assert warnings == []
    assert facts(graph, G.activity) == {("John Doe", "Catering"), ("John Doe", "Parties")}
    assert labels(graph, G.City) == ["Harrisburg"]
    assert len(facts(graph, G.city)) == 2
    address = graph.value(None, G.number, Literal("150", datatype=XSD.integer))
    phones = graph.objects(address, G.phone)
    assert sorted(str(graph.value(phone, G.digits)) for phone in phones) == ["51", "52"]
    assert len(labels(graph, G.Address)) == 3


def test_values_are_typed_in_the_locale_and_never_guessed(translated):
    fields = '[fields]\nname = "label"\nfee = "fee"\nsince = "since"\nplan = "plan"'
    records = [
        {"name": "A", "fee": "R$ 1.299,50", "since": "03/04/2021", "plan": "premium"},
        {"name": "B", "fee": 1.299, "since": "em breve", "plan": "gold"},
    ]
    graph, warnings = translated(records, f'class = "Portfolio"\nlocale = "pt-BR"\n{fields}')
    assert facts(graph, G.fee) == {("A", "1299.5"), ("B", "1.299")}
    assert facts(graph, G.since) == {("A", "2021-04-03")}
    assert facts(graph, G.plan) == {("A", str(G.Premium))}
    assert 'line 2: left out since "em breve": it cannot be read as date' in warnings[0]
    graph, warnings = translated(records[:1], f'class = "Portfolio"\n{fields}')
    assert not facts(graph, G.since)


def test_nan_is_a_missing_value_but_infinity_is_an_unreadable_one(translated):
    records = [{"name": "A", "fee": float("nan")}, {"name": "B", "fee": float("inf")}]
    graph, warnings = translated(
        records, 'class = "Portfolio"\n[fields]\nname = "label"\nfee = "fee"'
    )
    assert not facts(graph, G.fee)
    assert len(warnings) == 1
    assert "line 2: left out fee" in warnings[0]


def test_flat_fields_make_the_objects_in_between_and_known_things_keep_their_iri(translated):
    fields = 'name = "label"\ntown = "address/city"\nurl = ["@id", "@source"]'
    record = {"name": "Jo", "town": "Paris", "url": "http://guests.example/jo"}
    graph, _ = translated([record], f'class = "Portfolio"\n[fields]\n{fields}')
    jo = URIRef(record["url"])
    address = graph.value(jo, G.address)
    assert (address, RDF.type, G.Address) in graph
    assert (address, G.city, G.paris) in graph
    assert (address, PROV.wasDerivedFrom, jo) in graph


def test_records_may_nest_the_other_way_round(translated):
    fields = 'street = "address/street"\n"guests.name" = "label"'
    record = {"street": "Mill Rd.", "guests": [{"name": "Jo"}, {"name": "Al"}]}
    graph, _ = translated([record], f'class = "Portfolio"\n[fields]\n{fields}')
    assert facts(graph, G.address) == {("Jo", "Mill Rd. (Address)"), ("Al", "Mill Rd. (Address)")}


def test_namesakes_that_differ_stay_apart_whatever_the_order(translated):
    map_text = 'class = "Portfolio"\n[fields]\nname = "label"\nfee = "fee"'
    records = [{"name": "Jo", "fee": fee} for fee in (1, 2, 1)] + [{"name": "Al"}] * 2
    graph, _ = translated(records, map_text)
    assert labels(graph, G.Portfolio) == ["Al", "Jo", "Jo"]
    assert graph.isomorphic(translated(records[::-1], map_text)[0])


@pytest.mark.parametrize(
    ("records", "map_text", "message"),
    [
        ("", MAP, "holds no records"),
        ('{"name": "A"}\n{"name": ', MAP, "line 2: each line must be one JSON object"),
        ("[1]", MAP, "line 1: each line must be one JSON object"),
        ([{"nome": "A"}], 'class = "City"\n[fields]\nname = "label"', "did you mean nome?"),
        ([{"name": {"first": "A"}}], MAP, "line 1: name is a slot, not an attribute"),
        ([{"addresses": ["Mill Rd."]}], MAP, "line 1: the slot addresses must hold objects"),
        (GUESTS, "", "name the class"),
        (GUESTS, "class = ", "cannot read"),
        (GUESTS, 'class = "Portfolio"', "needs a [fields] table"),
        (GUESTS, MAP.replace("Portfolio", "Portfolo"), "the nearest are Portfolio"),
        (GUESTS, MAP.replace("/street", "/stret"), "Address has no property 'stret'; the nearest"),
        (GUESTS, MAP.replace("address/street", "street"), "outside the domain of 'street'"),
        (GUESTS, MAP.replace("/street", "/street/label"), "street takes a literal"),
        (GUESTS, MAP.replace("address/street", "address[City]/label"), "cannot lead from"),
        (GUESTS, MAP + 'nick = "label"', "the vertex label can be filled by one field only"),
    ],
)
def test_bad_input_is_named_and_leaves_the_output(translated, tmp_path, records, map_text, message):
    (tmp_path / "out.ttl").write_text("earlier")
    with pytest.raises(OntocrawlError, match=re.escape(message)):
        translated(records, map_text)
    assert (tmp_path / "out.ttl").read_text() == "earlier"


def test_a_name_means_the_property_beside_the_class_and_not_a_foreign_namesake(tmp_path):
    foreign = "<http://other.example/note> a owl:DatatypeProperty . :note a owl:DatatypeProperty ."
    texts = {
        "in.jsonl": '{"note": "x"}',
        "map.toml": 'class = "City"\nfields.note = "note"',
        "terms.ttl": PORTFOLIO.read_text() + foreign,
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (city,) = translate(*(tmp_path / name for name in texts)).entities
    assert city.attributes[0].property == str(G.note)


def test_the_command_runs_the_example_in_the_manual(run, tmp_path):
    manual = (ROOT / "docs" / "tools.md").read_text()
    for name, language in (("books.jsonl", "json"), ("books.toml", "toml")):
        (tmp_path / name).write_text(re.search(rf"```{language}\n(.*?)```", manual, re.S)[1])
    command = "translate", "books.jsonl", "--map", "books.toml", "--ontology", "books"
    graph = Graph().parse(data=run.ontocrawl(*command).output)
    books = Namespace("urn:ontocrawl:ontology:books#")
    assert labels(graph, books.Author) == ["Neil Gaiman", "Terry Pratchett"]
    assert len(facts(graph, books.hasAuthor)) == 3
    done = run.ontocrawl(*command, "-o", "books.toml/out.ttl")
    assert (done.returncode, done.output.count("\n")) == (5, 1)
