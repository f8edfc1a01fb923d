"""Each statement's page, quote, confidence, time and decider, in the RDF."""

import io
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pyoxigraph as ox
import pytest
from advising import add_berths
from mockportal import ROOT, SCHOOL, Commands, Portal, S
from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from sites import GOODS, PEOPLE, TERMS, Website, attribute, bullets, classes, fields, link, relation

from ontocrawl import tools
from ontocrawl.errors import InputError
from ontocrawl.graph.merging import join_portals
from ontocrawl.graph.rdf import FORMATS
from ontocrawl.graph.writers import write_entities
from ontocrawl.items import Attribute, Entity, Evidence
from ontocrawl.lessons import ACCEPTED, Lesson, Pick, Rule
from ontocrawl.ontology.crop import Crop
from ontocrawl.outputs import check_output
from ontocrawl.sources import load_ontology
from ontocrawl.workspace.curation.judging import EntityJudge
from ontocrawl.workspace.curation.workspace import Workspace

OC = Namespace("urn:ontocrawl:terms#")
BASE = Namespace("urn:ontocrawl:127.0.0.1:")
ROPES, OONA = BASE["rope-making"], BASE["oona-trevisick"]
CROP = Crop(load_ontology(str(SCHOOL)))
PIPELINE = """
from ontocrawl.items import Attribute, Entity, Relation

class Rebuilding:
    def process_item(self, old):
        values = [
            Attribute(x.property, x.value.upper(), x.datatype, x.source, x.quote)
            for x in old.attributes
        ]
        relations = [Relation(x.property, x.target, x.source, x.quote) for x in old.relations]
        iri = old.iri.replace("oona-", "o-")
        label = old.label.replace("Rope", "Cable")
        return Entity(iri, old.type, label, [], values, relations, old.sources, old.confidence)
"""


def evidence_in(graph):
    """By statement, what each decider says of it."""
    found = {}
    for node in graph.subjects(RDF.type, RDF.Statement):
        said = dict(graph.predicate_objects(node))
        triple = said[RDF.subject], said[RDF.predicate], said[RDF.object]
        found.setdefault(triple, {})[str(said.get(OC.decidedBy, ""))] = said | {"iri": node}
    return found


def written(entities, crop=CROP, extension="nt"):
    write_entities(file := io.BytesIO(), extension, entities, [crop], evidence=True)
    return file.getvalue()


def evidence_of(result):
    data = written(result.entities, result.findings.vocabulary.crop)
    return evidence_in(Graph().parse(data=data, format="nt"))


def exported(run):
    tools.export(run.folder / "evidence.nt", run.folder / ".ontocrawl", evidence=True)
    return Graph().parse(run.folder / "evidence.nt")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    with Portal().start() as portal:
        run = Commands(portal, tmp_path_factory.mktemp("evidence"))
        run.graph()
        yield run
        portal.shutdown()


def test_every_statement_has_evidence_and_the_graph_is_otherwise_the_same(crawled):
    plain, graph = Graph().parse(crawled.folder / "out.nt"), exported(crawled)
    stated = {x for x in plain if x[0] in BASE and x[1] != PROV.wasDerivedFrom}
    assert evidence_in(graph).keys() == stated
    assert {x for x in graph if x[0] in BASE} == {x for x in plain if x[0] in BASE}
    assert "urn:ontocrawl:evidence" not in (crawled.folder / "out.nt").read_text()
    for (said,) in (each.values() for each in evidence_in(graph).values()):
        assert 0.38 <= said[OC.confidence].toPython() <= 1
        assert said[PROV.wasDerivedFrom].startswith(crawled.portal.url)
        assert datetime.now(UTC) - said[PROV.generatedAtTime].toPython() < timedelta(minutes=10)
        assert (said[PROV.wasAttributedTo], RDF.type, PROV.SoftwareAgent) in graph
    credits = evidence_in(graph)[ROPES, S.credits, Literal(3)]["models"]
    assert str(credits[PROV.value]) == "Credits: 3"
    assert str(credits[PROV.wasDerivedFrom]) == f"{crawled.portal.url}/courses/rope-making"


def test_the_manuals_query_filters_by_confidence_and_decider():
    manual = (ROOT / "docs" / "graph.md").read_text()
    (query,) = re.findall(r"```sparql\n(.*?)```", manual, re.S)
    deciders = {
        "sure": Evidence("models", confidence=0.95),
        "unsure": Evidence("models", confidence=0.6),
        "advised": Evidence("advisor", "owl"),
        "ruled": Evidence("rule", "teachers"),
        "typed": Evidence("review"),
    }
    values = [Attribute(str(S.email), x, evidence=(by,)) for x, by in deciders.items()]
    for extension, syntax in FORMATS.items():
        entity, store = Entity(OONA, str(S.Teacher), "Oona", [], values), ox.Store()
        store.load(written([entity], extension=extension), syntax)
        assert {row["o"].value for row in store.query(query)} == {"sure", "ruled", "typed"}


def test_every_syntax_holds_the_same_evidence_under_lasting_iris(crawled):
    entities, _ = Workspace(crawled.folder / ".ontocrawl").graph()
    entities[0].attributes.append(odd := Attribute("urn:p:note", "a", None, "http://x/a b"))
    odd.quote, odd.evidence = '<"]]>\x00', (Evidence("advisor", "o/w l#1\x00:7b", time=""),)

    def about_evidence(extension):
        quads = ox.parse(written(entities, extension=extension), FORMATS[extension])
        return {x for x in quads if x.subject.value.startswith("urn:ontocrawl:evidence#")}

    first = about_evidence("nt")
    assert all(about_evidence(extension) == first for extension in FORMATS)
    for each in entities[0].attributes:
        each.evidence = (replace(each.evidence[0], confidence=0.5, time="2001-01-01T00:00:00Z"),)
    assert {x.subject for x in about_evidence("nt")} == {x.subject for x in first}


def test_tools_take_no_evidence_for_a_thing(crawled, tmp_path):
    plain, full = crawled.folder / "out.nt", tmp_path / "full.nq"
    done = crawled.ontocrawl("export", "--evidence", "-o", full)
    assert "Wrote 9 entities" in done.output
    assert tools.evaluate(full, plain) == tools.evaluate(plain, plain)
    assert len(tools.merge([full, plain], SCHOOL).entities) == 9
    assert len(load_ontology(str(SCHOOL), str(full)).individuals) == 9


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_table_cannot_hold_evidence(crawled, tmp_path, name):
    with pytest.raises(InputError, match="evidence is written as RDF"):
        check_output(tmp_path / name, (), evidence=True)
    with pytest.raises(InputError, match="evidence is written as RDF"):
        tools.export(tmp_path / name, crawled.folder / ".ontocrawl", evidence=True)
    assert not (tmp_path / name).exists()


def test_a_review_is_credited_with_what_it_typed_and_accepted(run):
    run.graph()
    (portal,) = Workspace(run.folder / ".ontocrawl").crawled()
    EntityJudge(portal).state(str(ROPES), "credits", "4", "3")
    EntityJudge(portal).correct(str(OONA), str(S.Teacher), "Oona T.")
    EntityJudge(portal).judge_statements([(str(ROPES), str(S.taughtBy), str(OONA))], ACCEPTED)
    EntityJudge(portal).merge(str(BASE["sail-repair"]), "Bell Founding")
    with closing(sqlite3.connect(run.folder / ".ontocrawl" / "decisions.db")) as db, db:
        db.execute("UPDATE decisions SET time = '2020-05-01T10:00:00+00:00'")
    graph = exported(run)
    found, then = evidence_in(graph), datetime(2020, 5, 1, 10, tzinfo=UTC)
    merged = BASE["bell-founding"], OWL.sameAs, BASE["sail-repair"]
    for triple in (ROPES, S.credits, Literal(4)), (OONA, RDFS.label, Literal("Oona T.")), merged:
        (said,) = found[triple].values()
        assert said[PROV.generatedAtTime].toPython() == then
        assert (said[PROV.wasAttributedTo], RDF.type, PROV.Person) in graph
        assert said.keys().isdisjoint((OC.confidence, PROV.wasDerivedFrom))
    assert found[ROPES, S.taughtBy, OONA].keys() == {"models", "review"}
    assert found[OONA, S.teaches, ROPES].keys() == {"models", "review"}
    assert found[OONA, RDF.type, S.Teacher].keys() == {"models"}
    assert found[BASE["bell-founding"], SKOS.altLabel, Literal("Sail Repair")].keys() == {"models"}


def test_a_page_that_fails_keeps_the_time_when_it_was_read(run, portal):
    run.graph()
    (path,) = (run.folder / ".ontocrawl").glob("*.sqlite")
    then = datetime.now(UTC).replace(microsecond=0) - timedelta(days=2)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE visits SET read = ?", (then.isoformat(),))
    portal.pages["/courses/rope-making"] = replace(portal.fallback(""), status=403)
    done = run.crawl()
    assert "0 new, 0 changed, 0 gone" in done.output
    found = evidence_in(exported(run))
    assert found[ROPES, S.credits, Literal(3)]["models"][PROV.generatedAtTime].toPython() == then
    fresh = found[BASE["sail-repair"], S.credits, Literal(2)]["models"]
    assert fresh[PROV.generatedAtTime].toPython() > then + timedelta(days=1)


def test_a_pipeline_is_credited_only_with_what_it_changed(run):
    (run.folder / "mine.py").write_text(PIPELINE)
    graph = run.graph("-s", 'ITEM_PIPELINES={"mine.Rebuilding": 300}', evidence="true")
    found, oona = evidence_in(graph), BASE["o-trevisick"]
    assert found == evidence_in(exported(run))
    for triple in (ROPES, S.credits, Literal(3)), (ROPES, S.taughtBy, oona):
        assert found[triple]["models"][OC.confidence].toPython() > 0.5
    assert found[oona, RDF.type, S.Teacher].keys() == {"models"}
    assert found[ROPES, RDFS.label, Literal("Cable Making")].keys() == {"pipeline"}
    (said,) = found[oona, S.email, Literal("OONA-TREVISICK@SCHOOL.EXAMPLE")].values()
    assert (str(said[OC.decidedBy]), OC.confidence in said) == ("pipeline", False)
    assert "oona-trevisick@" not in (run.folder / "out.nt").read_text()


def test_the_advisor_is_named_and_has_no_confidence(run, portal, model):
    add_berths(portal)
    run.graph(*model.options)
    graph, berth = exported(run), BASE["quorn-drift"]
    for triple in (RDF.type, S.Course), (S.credits, Literal(3)), (S.taughtBy, OONA):
        said = evidence_in(graph)[berth, *triple]["advisor"]
        assert str(graph.value(said[PROV.wasAttributedTo], RDFS.label)) == "owl"
        assert OC.confidence not in said


def test_a_taught_collection_is_a_persons_lesson(run, portal):
    add_berths(portal)
    run.graph()
    (stored,) = Workspace(run.folder / ".ontocrawl").crawled()
    table = next(x for x in stored.reading.findings.tables if "quorndrift" in x.names)
    done = run.ontocrawl("teach", table.key.id, "--class", "Course", "--map", "Wt=credits")
    assert done.returncode == 0, done.output
    found, berth = evidence_in(exported(run)), BASE["quorn-drift"]
    for triple in (RDF.type, S.Course), (S.credits, Literal(3)):
        assert found[berth, *triple].keys() == {"lesson"}
        assert PROV.generatedAtTime in found[berth, *triple]["lesson"]


STAFF = classes("Person", "Team") + classes("Professor", under="Person")
STAFF += attribute("room", "Person") + attribute("email", "Person")
STAFF += relation("memberOf", "Person", "Team")


def staff():
    details = {
        name: f"<p>p{n}@site.example</p>" + fields({"Room": f"B{n}"}) + f'<p class="z">zq{n}</p>'
        for n, name in enumerate(PEOPLE)
    }
    teams = {
        name: bullets(link(each, "/people/") for each in PEOPLE[n::3])
        for n, name in enumerate(["Deep Water", "Rigging and Sails", "Harbour Works"])
    }
    return Website().catalogue("People", details).catalogue("Teams", teams)


def test_a_confidence_is_that_of_the_statements_own_column_or_tie():
    result = staff().read(STAFF)
    thing, entity = result.findings.by_iri["urn:t:helena-prado"], result[PEOPLE[0]]
    chances = {
        x.property: x.evidence[0].confidence for x in (*entity.attributes, *entity.relations)
    }
    assert len(set(chances.values())) == 3
    (tie,) = [
        x
        for x in result.findings.relations.chooser.best_ties(result.findings.relations.sets, [])
        if x.score > 0
    ][:1]
    scores = {
        TERMS + "memberOf": tie.score,
        TERMS + "room": thing.mentions[0].scores[TERMS + "room"],
    }
    for prop, score in scores.items():
        assert chances[prop] == pytest.approx(1 / (1 + 2.718282**-score), abs=0.02)


def test_rules_and_known_instances_are_credited():
    rule = Rule("rooms", "/people/*", "", ((TERMS + "room", Pick(".z")),))
    known = f':hp a :Professor ; rdfs:label "{PEOPLE[0]}" .'
    result = staff().read(STAFF, known, [Lesson(rule, "rule", TERMS + "Person")])
    found, terms = evidence_of(result), Namespace(TERMS)
    assert found[terms.hp, RDF.type, terms.Professor].keys() == {"known"}
    said = found[terms.hp, terms.room, Literal("zq0")]["rule"]
    assert said[PROV.wasAttributedTo] == URIRef("urn:ontocrawl:agent#rule-rooms")
    assert found[URIRef("urn:t:amara-okafor"), RDF.type, terms.Person].keys() == {"rule"}
    assert found[terms.hp, terms.email, Literal("p0@site.example")].keys() == {"models"}


def test_a_part_rests_on_its_value():
    terms = classes("Product", "Offer") + relation("offers", "Product", "Offer")
    site = Website().catalogue("Products", {x: fields({"Price": "$12.50"}) for x in GOODS})
    found = evidence_of(site.read(terms + attribute("price", "Offer", "decimal")))
    offer = URIRef("urn:t:cast-iron-skillet-offer")
    about = [each["models"] for triple, each in found.items() if offer in triple]
    assert len(about) == 4
    assert len({(each[OC.confidence], each[PROV.wasDerivedFrom]) for each in about}) == 1


def test_joined_portals_keep_the_evidence_of_each():
    one, other = staff().read(STAFF), staff().read(STAFF)
    for entity in other.entities:
        entity.sources = [each.replace("site.", "other.") for each in entity.sources]
        for each in (*entity.attributes, *entity.relations, *entity.grounds):
            each.source = each.source.replace("site.", "other.")
    crop = one.findings.vocabulary.crop
    joined = join_portals([one.entities, other.entities], [crop]).entities
    graph = Graph().parse(data=written(joined, crop), format="nt")
    person = graph.value(None, RDFS.label, Literal(PEOPLE[0]))
    for prop in RDF.type, RDFS.label, URIRef(TERMS + "room"):
        nodes = set(graph.subjects(RDF.subject, person)) & set(graph.subjects(RDF.predicate, prop))
        hosts = sorted(graph.value(x, PROV.wasDerivedFrom).split("/")[2] for x in nodes)
        assert hosts == ["other.example", "site.example"]
        assert all(graph.value(x, OC.confidence) for x in nodes)
