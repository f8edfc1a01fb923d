"""Linking things to an authority list, and the doubtful matches that wait in review."""

import json
from html import unescape

import pytest
from mockportal import S
from rdflib import OWL, RDF, SKOS, Graph, URIRef
from reviewing import reviewing
from sites import COURSES, PEOPLE, PREFIXES, TERMS, Website, attribute, classes, fields, vocabulary

from ontocrawl.errors import InputError
from ontocrawl.items import MATCHES
from ontocrawl.lessons import ADDED, REJECTED, EntityKey, Lesson

LIST = "https://list.example/"
HEAD = f"""@prefix a: <{LIST}> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix v: <https://list.example/terms#> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
"""
TERMS_TTL = HEAD + classes("Person", "Course") + classes("Lecturer", under="Person")
TERMS_TTL += (
    attribute("email", "Person") + attribute("orcid", "Person") + attribute("room", "Person")
)
TERMS_TTL += attribute("badge", "Person") + attribute("code", "Course")
UNIQUE = "owl:InverseFunctionalProperty"
HELENA, TOMAS = PEOPLE[:2]


def read(known, terms="", lessons=(), people=PEOPLE, courses=COURSES):
    site = Website()
    for n, name in enumerate(people):
        values = {
            "Email": f"p{n}@site.example",
            "ORCID": f"https://orcid.org/0000-0002-1825-009{n}",
        }
        site.page(f"/people/p{n}", name, fields(values | {"Badge": f"7{n}", "Room": f"R{n}"}))
    site.section("People", "".join(f'<li><a href="p{n}">{x}</a>' for n, x in enumerate(people)))
    site.catalogue("Courses", {x: fields({"Code": f"SEA-10{n}"}) for n, x in enumerate(courses)})
    return site.read(TERMS_TTL + terms, HEAD + known, lessons)


def taken(result):
    return {x.label: x.iri.removeprefix(LIST) for x in result.entities if x.iri.startswith(LIST)}


def linked(result):
    return {label: iri.removeprefix(LIST) for label, iri in result.values("exactMatch")}


def doubts(result):
    return sorted(
        (result.by_iri[x.subject].label, x.value.removeprefix(LIST), x.reason.partition(":")[0])
        for x in result.findings.doubtful_matches
    )


@pytest.mark.parametrize("place", ["ontology", "list"])
@pytest.mark.parametrize(
    ("mapping", "cls"),
    [
        (":Lecturer owl:equivalentClass v:Staff .", "Lecturer"),
        ("v:Staff rdfs:subClassOf :Lecturer .", "Lecturer"),
        ("v:Staff rdfs:subClassOf v:Don . :Lecturer skos:exactMatch v:Don .", "Lecturer"),
        (":Lecturer skos:narrowMatch v:Staff .", "Lecturer"),
        (":Lecturer skos:closeMatch v:Staff .", "Person"),
        (":Person rdfs:subClassOf v:Staff .", "Person"),
        (":Lecturer skos:broadMatch v:Staff .", "Person"),
    ],
)
def test_a_mapped_class_is_linked_and_gives_its_class_only_if_that_follows(mapping, cls, place):
    known = f'a:1 a v:Staff ; foaf:name "{HELENA}" . a:2 a v:Staff ; foaf:name "{COURSES[0]}" .'
    result = read(known + mapping) if place == "list" else read(known, mapping)
    assert (taken(result), doubts(result)) == ({HELENA: "1"}, [])
    above = result.findings.vocabulary.ontology.above[result[HELENA].type]
    assert (TERMS + "Lecturer" in above) == (cls == "Lecturer")


def test_a_list_of_unmapped_things_is_refused_with_the_class_to_map():
    with pytest.raises(InputError, match=r"<https://list.example/terms#Staff> owl:equivalentClass"):
        vocabulary(TERMS_TTL, HEAD + 'a:1 a v:Staff ; foaf:name "Ana" .')


@pytest.mark.parametrize(
    "entry",
    [
        f'a foaf:Person ; foaf:name "Prof. Dr. {HELENA}"',
        'a schema:Person ; schema:givenName "Helena" ; schema:familyName "Prado"',
        f'a schema:Person ; schema:name "Lena Lund" ; schema:alternateName "{HELENA}"',
        'a v:Person ; v:preferredNameForThePerson "Prado, Helena, 1961-"',
        f'a :Person ; rdfs:label "Елена Прадо"@ru ; skos:hiddenLabel "{HELENA}"@pt-BR',
        f'a :Person ; xl:altLabel [ xl:literalForm "{HELENA}"@en ]',
        f'a :Person ; v:p7 "{HELENA}" . v:p7 rdfs:subPropertyOf skos:prefLabel',
        f'wdt:P31 a:Q5 ; rdfs:label "{HELENA}"@en . a:Q5 owl:equivalentClass :Person',
        'a foaf:Person ; foaf:name "H. Prado" ; foaf:mbox <mailto:p0@site.example>',
        'a :Person ; foaf:name "Lena Lund" ; owl:sameAs <https://orcid.org/0000-0002-1825-0090>',
        'a :Person ; v:P496 "0000-0002-1825-0090" . v:P496 owl:equivalentProperty :orcid',
        'a :Person ; v:no "70" . v:no owl:equivalentProperty :badge . :Person owl:hasKey (v:no)',
        f'a :Person ; v:no "70" . :badge rdfs:subPropertyOf v:no . v:no a {UNIQUE}',
        'a :Person ; :badge "70" ; :room "R0" . :Person owl:hasKey (:badge :room)',
    ],
)
def test_an_entry_is_found_by_any_of_its_names_and_keys(entry):
    result = read(f"a:1 {entry} .")
    assert (taken(result), doubts(result)) == ({HELENA: "1"}, [])


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ('foaf:name "Helena Pardo"', "the name is only alike"),
        ('foaf:name "Prado, H."', "the name is only alike"),
        (
            f'foaf:name "{HELENA}" ; v:orcid "0000-0001-5000-0007"',
            "the name agrees, but orcid differs",
        ),
        (
            f'foaf:name "{HELENA}" ; foaf:mbox <mailto:h@x.example>',
            "the name agrees, but email differs",
        ),
        (
            'foaf:name "Ola Berg" ; :email "p0@site.example"',
            "the email agrees, but the name differs",
        ),
        (
            f'foaf:name "{HELENA}" ; :badge "70" ; :room "R9" . :Person owl:hasKey (:badge :room)',
            "the name agrees, but room differs",
        ),
    ],
)
def test_a_doubtful_match_is_only_suggested(entry, why):
    result = read(f"a:1 a foaf:Person ; {entry} .")
    assert (taken(result), doubts(result)) == ({}, [(HELENA, "1", why)])


def test_namesakes_in_the_list_wait_unless_a_value_tells_them_apart():
    known = "".join(f'a:{n} a foaf:Person ; foaf:name "{PEOPLE[n // 2]}" .' for n in range(4))
    result = read(known + 'a:3 schema:email "p1@site.example" . a:0 v:born "1961" .')
    assert taken(result) == {TOMAS: "3"}
    assert [each.reason for each in result.findings.doubtful_matches] == [
        f"2 known things have this name: {HELENA} (born 1961)",
        f"2 known things have this name: {HELENA}",
    ]


def test_namesakes_on_the_site_wait_unless_a_key_tells_them_apart():
    known, people = f'a:1 a foaf:Person ; foaf:name "{HELENA}" .', [*PEOPLE, HELENA]
    result = read(known, people=people)
    assert taken(result) == {}
    assert doubts(result) == [(HELENA, "1", "2 things of the portal may be this one")] * 2
    result = read(known + 'a:1 :orcid "0000-0002-1825-0096" .', people=people)
    assert (result.by_iri[LIST + "1"].sources[0][-2:], doubts(result)) == ("p6", [])


def test_a_namesake_is_ruled_out_only_by_a_value_that_the_other_has_right():
    known = "".join(f'a:{n} a :Person ; foaf:name "{HELENA}" .' for n in range(2))
    known, single = known + 'a:0 :room "R9" .', ":room a owl:FunctionalProperty ."
    assert [each[1] for each in doubts(read(known, single))] == ["0", "1"]
    assert taken(read(known + 'a:1 :room "R0" .', single)) == {HELENA: "1"}


def test_initials_among_an_entrys_other_names_are_not_enough():
    known = f'a:1 a :Person ; foaf:name "{HELENA}" ; skos:altLabel "Prado, H.", "H. Prado" .'
    result = read(known, people=["H. Prado", *PEOPLE[1:]])
    assert (taken(result), doubts(result)) == ({}, [("H. Prado", "1", "the name is only alike")])


def test_a_near_name_with_another_key_or_number_is_no_match():
    assert doubts(read('a:1 a :Person ; foaf:name "Helena Pardo" ; :email "h@x.example" .')) == []
    known = 'a:1 a :Course ; rdfs:label "Naval Architecture II" .'
    assert doubts(read(known, courses=[*COURSES[3:], "Naval Architecture I"])) == []


def concept(number, label, more=""):
    return f'a:{number} a skos:Concept ; skos:prefLabel "{label}"@en ; {more} .'


def test_a_concept_is_linked_to_and_does_not_lend_its_iri():
    known = concept(1, "Sea life", f'skos:altLabel "{COURSES[0].lower()}"')
    known += concept(2, "Tides", 'skos:notation "SEA-101"')
    known += concept(3, COURSES[2], 'skos:notation "SEA-900"')
    result = read(known)
    assert (taken(result), linked(result)) == ({}, {COURSES[0]: "1", COURSES[1]: "2"})
    assert doubts(result) == [(COURSES[2], "3", "the name agrees, but code differs")]
    assert result.findings.doubtful_matches[0].property == str(SKOS.exactMatch)


def test_notations_of_another_scheme_refute_nothing():
    assert linked(read(concept(1, COURSES[0], 'skos:notation "577.7"'))) == {COURSES[0]: "1"}


def test_a_thing_of_a_class_of_concepts_takes_the_concepts_iri():
    result = read(concept(1, COURSES[0]), ":Course rdfs:subClassOf skos:Concept .")
    assert (taken(result), linked(result)) == ({COURSES[0]: "1"}, {})


def test_one_word_needs_a_mapped_scheme_or_a_thesaurus_that_holds_the_class():
    courses, mercury = [*COURSES, "Mercury"], concept(9, "Mercury", "skos:inScheme a:all")
    why = "one word agrees, and the concept may be of any kind"
    assert doubts(read(mercury, courses=courses)) == [("Mercury", "9", why)]
    others = "".join(concept(*each) for each in enumerate(COURSES[:4]))
    assert linked(read(mercury + others, courses=courses))["Mercury"] == "9"
    mapped = mercury + concept(8, HELENA, "skos:broader a:9") + ":Course skos:closeMatch a:all ."
    result = read(mapped, courses=courses)
    assert (linked(result), doubts(result)) == ({"Mercury": "9"}, [])


@pytest.mark.parametrize(("answer", "entry"), [(REJECTED, "1"), (ADDED, "2")])
def test_a_match_that_has_become_sure_does_not_overrule_a_review(answer, entry):
    key = EntityKey("helena-prado", HELENA, "/people/p0")
    lesson = Lesson(key, "statement", answer, MATCHES[0], LIST + entry)
    assert taken(read(f'a:1 a foaf:Person ; foaf:name "{HELENA}" .', lessons=[lesson])) == {}


def test_a_portal_is_not_taken_for_a_known_one_of_nearly_its_name():
    site = Website(name="Norvik University").catalogue("Courses", dict.fromkeys(COURSES, ""))
    known = HEAD + 'a:1 a :University ; rdfs:label "Narvik University" .'
    result = site.read(classes("University", "Course"), known)
    assert (taken(result), doubts(result)) == (
        {},
        [("Norvik University", "1", "the name is only alike")],
    )


def test_doubtful_matches_are_decided_in_review_and_the_lessons_last(run):
    names = ["Oona Trevisick", "Oona Trevisick", "Bartosz Illunga", "Yusuf Pendarves"]
    names += ["Zoe Marchetti"]
    entries = (f'a:{n} a foaf:Person ; foaf:name "{name}" .' for n, name in enumerate(names))
    (run.folder / "staff.ttl").write_text(
        PREFIXES + HEAD + "".join(entries) + concept(9, "Rope making")
    )
    oona, bartosz = (f"urn:ontocrawl:127.0.0.1:{x}" for x in ("oona-trevisick", "bartosz-ilunga"))
    assert "Doubtful matches with known things: 3; settle" in run.crawl(known="staff.ttl").output
    with reviewing(run) as app:
        waiting = f"{app.portal}statements?verdict=suggested"

        def judge(subject, entry, verdict, prop=OWL.sameAs):
            claim = json.dumps([subject, str(prop), LIST + entry])
            return app.request(
                "POST", f"{app.portal}statements", {"claim": claim, "verdict": verdict}
            )

        assert "Doubtful matches with known things" in app.request("GET", app.portal)[1]
        assert "the name is only alike: Bartosz Illunga" in unescape(app.request("GET", waiting)[1])
        status, text, _ = app.request("POST", waiting, {"shown": "3", "verdict": "accepted"})
        assert (status, "has a rival" in text) == (400, True)
        assert judge(oona, "1", "accepted")[0] == judge(bartosz, "2", "rejected")[0] == 303
        assert judge(oona, "0", "accepted")[0] == 400
        assert "No statement fits" in app.request("GET", waiting)[1]
        assert app.request("GET", f"{app.portal}entity?iri={oona}")[0] == 200
        ropes = oona.replace("oona-trevisick", "rope-making")
        assert judge(ropes, "9", "accepted", SKOS.exactMatch)[0] == 303
        entity = f"{app.portal}entity?iri={LIST}4"
        assert "It is not that one" in app.request("GET", entity)[1]
        headers = app.request("POST", entity, {"iri": LIST + "4", "action": "unlink"})[2]
        assert "zoe-marchetti" in app.request("GET", headers["Location"])[1]
        assert "Doubtful matches" not in app.request("GET", app.portal)[1]
    assert run.ontocrawl("lessons", "--save", "lessons.toml").returncode == 0
    done = run.crawl("-s", "ONTOCRAWL_WORKSPACE=other", known="staff.ttl", lessons="lessons.toml")
    assert (done.returncode, "Doubtful matches" in done.output) == (0, False)
    graph = Graph().parse(run.folder / "out.nt")
    assert list(graph.subject_objects(OWL.sameAs)) == [(URIRef(oona), URIRef(LIST + "1"))]
    assert [x for x in graph.subjects(RDF.type, S.Teacher) if LIST in x] == [URIRef(LIST + "3")]
    assert graph.value(None, SKOS.exactMatch, URIRef(LIST + "9")).endswith(":rope-making")
