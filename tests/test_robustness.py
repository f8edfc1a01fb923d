"""The demo portal's graph barely moves when things change that carry no meaning."""

import random
import re

import pytest
from rdflib import SKOS, Graph
from sites import Result, observe, vocabulary

from ontocrawl.cli.demo.facts import load
from ontocrawl.cli.demo.site import pages
from ontocrawl.sources import bundled_ontologies

EDUCATION = bundled_ontologies()["education"].read_text("utf-8")
MIN_AGREEMENT = 0.95
SEEDS = [1, 2]


@pytest.fixture(scope="module")
def observations():
    return observe(pages())


@pytest.fixture(scope="module")
def original(observations):
    return Result(observations, vocabulary(EDUCATION))


def statements(result):
    """By label, since IRIs may depend on addresses."""
    entities = result.entities
    return {
        "instances": {(e.label, e.type) for e in entities},
        "attributes": {(e.label, a.property, a.value) for e in entities for a in e.attributes},
        "relations": {
            (e.label, r.property, result.by_iri[r.target].label)
            for e in entities
            for r in e.relations
        },
    }


def assert_barely_moved(original, changed):
    after = statements(changed)
    for kind, before in statements(original).items():
        f1 = 2 * len(before & after[kind]) / (len(before) + len(after[kind]))
        assert f1 >= MIN_AGREEMENT, (
            kind,
            sorted(before - after[kind]),
            sorted(after[kind] - before),
        )


def with_renamed_classes(site, seed):
    def renamed(match):
        names = (f"c{random.Random(f'{seed}{n}').getrandbits(24):x}" for n in match[1].split())
        return f' class="{" ".join(names)}"'

    return {path: re.sub(r' class="([^"]*)"', renamed, html) for path, html in site.items()}


def with_opaque_urls(site, seed):
    numbers = random.Random(seed).sample(range(100, 1000), len(site))
    paths = {path: f"/node/{n}" for path, n in zip(site, numbers, strict=True)} | {"/": "/"}
    return {
        paths[path]: re.sub(r'(?<=href=")/[^"#]*', lambda m: paths.get(m[0], m[0]), html)
        for path, html in site.items()
    }


TRUTH = load()
TRUE_RELATIONS = {
    "headed_By": [(x.name, x.head) for x in TRUTH.departments],
    "coordinated_By": [(x.name, x.coordinator) for x in TRUTH.programmes],
    "provided_By_Program": [(x.name, x.department) for x in TRUTH.programmes],
    "has_Course": [(x.name, name) for x in TRUTH.programmes for name in x.courses],
    "taught_By": [(x.name, x.teacher) for x in TRUTH.courses],
    "has_Prerequisite": [(x.name, name) for x in TRUTH.courses for name in x.prerequisites],
    "member_Of": [(x.name, x.department) for x in TRUTH.people],
    "has_Participant": [(x.name, name) for x in TRUTH.projects for name in x.members],
    "has_Author": [(x.name, name) for x in TRUTH.publications for name in x.authors],
}
TRUE_VALUES = {
    "course_Code": [(x.name, x.code) for x in TRUTH.courses],
    "credits": [(x.name, str(x.credits)) for x in TRUTH.courses],
    "term": [(x.name, x.term) for x in TRUTH.courses if x.term],
    "degree_Awarded": [(x.name, x.degree) for x in TRUTH.programmes],
    "duration": [(x.name, x.duration) for x in TRUTH.programmes],
    "email": [(x.name, x.email) for x in (*TRUTH.people, *TRUTH.departments)],
    "telephone": [(x.name, x.phone) for x in (*TRUTH.people, *TRUTH.departments) if x.phone],
    "office": [(x.name, x.office) for x in TRUTH.people if x.office],
    "job_Title": [(x.name, x.title) for x in TRUTH.people],
    "research_Interest": [(x.name, topic) for x in TRUTH.people for topic in x.interests],
    "founding_Year": [(x.name, str(x.founded)) for x in TRUTH.departments],
    "publication_Year": [(x.name, str(x.year)) for x in TRUTH.publications],
    "venue": [(x.name, x.venue) for x in TRUTH.publications],
}


@pytest.mark.parametrize("prop", [*TRUE_RELATIONS, *TRUE_VALUES])
def test_the_graph_that_the_others_are_compared_with_is_right(original, prop):
    if prop in TRUE_VALUES:
        assert original.values(prop) == sorted(TRUE_VALUES[prop])
    else:
        assert original.related(prop) == sorted(TRUE_RELATIONS[prop])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("change", [with_renamed_classes, with_opaque_urls])
def test_markup_and_addresses_need_not_mean_anything(original, change, seed):
    site = change(pages(), seed)
    assert site != pages()
    assert_barely_moved(original, Result(observe(site), vocabulary(EDUCATION)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_the_pages_changes_nothing(original, observations, seed):
    shuffled = random.Random(seed).sample(observations, len(observations))
    assert Result(shuffled, vocabulary(EDUCATION)).entities == original.entities


def without_alternative_labels():
    graph = Graph().parse(data=EDUCATION)
    assert (None, SKOS.altLabel, None) in graph
    graph.remove((None, SKOS.altLabel, None))
    return vocabulary(graph.serialize(format="nt"))


def test_without_alternative_labels_less_is_found_and_words_are_taken_literally(
    original, observations
):
    changed = Result(observations, without_alternative_labels())
    ontology = changed.findings.vocabulary.ontology
    others = [e for e in changed.entities if not ontology.is_a(original[e.label].type, e.type)]
    # Only an alternative label says that "Academic staff" are professors and not staff members.
    assert {e.type.rpartition("#")[2] for e in others} == {"Staff_Member"}
    assert statements(changed)["relations"] <= statements(original)["relations"]
    for cls in ("Course", "Department", "University"):
        assert changed.instances()[cls] == original.instances()[cls]
    assert changed.related("taught_By") == original.related("taught_By")
