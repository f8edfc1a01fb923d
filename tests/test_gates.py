"""`expect` and `shapes`: what a graph must meet before it replaces the last."""

import pytest
from mockportal import COURSES, SCHOOL, UNTHROTTLED, S, labels, school_pages
from rdflib import Graph
from rdflib.compare import isomorphic

SHAPES = f"""@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <{S}> .
[] a sh:NodeShape ; sh:targetClass :Course ; sh:property [ sh:path :credits ; sh:maxInclusive 10 ] ,
    [ sh:path :credits ; sh:minInclusive 4 ; sh:severity sh:Warning ] ."""


def crawl(run, gates):
    (run.folder / "shapes.ttl").write_text(SHAPES)
    (run.folder / "astray.ttl").write_text(SHAPES.replace("terms#", "terms/"))
    (run.folder / "pattern.ttl").write_text(SHAPES.replace("sh:maxInclusive 10", 'sh:pattern "("'))
    entry = f'[portals.school]\nurl = "{run.portal.url}"\nontology = "{SCHOOL}"\n{gates}'
    (run.folder / "portals.toml").write_text(entry)
    return run.ontocrawl("crawl", "--config", "portals.toml", "-o", "out.nt", *UNTHROTTLED)


@pytest.mark.parametrize(
    ("gates", "later", "cause"),
    [
        (
            "expect = { Course = 5, Person = 4 }",
            dict(list(COURSES.items())[1:]),
            "school: expect asks for at least 5 Course, and it has 4",
        ),
        (
            'shapes = "shapes.ttl"',
            COURSES | {"Rope Making": (300, "Oona Trevisick")},
            "1 violation of MaxInclusive on credits, as at urn:ontocrawl:127.0.0.1:rope-making",
        ),
    ],
)
def test_a_failure_keeps_the_old_graph_and_names_the_cause(run, portal, gates, later, cause):
    assert crawl(run, gates).returncode == 0
    before = (run.folder / "out.nt").read_bytes()
    portal.pages = school_pages(later)
    done = crawl(run, gates)
    assert (done.returncode, (run.folder / "out.nt").read_bytes()) == (6, before)
    assert cause in " ".join(done.output.split())
    assert run.ontocrawl("export", "-o", "all.nt").returncode == 0
    assert isomorphic(Graph().parse(run.folder / "all.nt"), Graph().parse(data=before))


@pytest.mark.parametrize(
    ("gates", "cause"),
    [
        ("expect = { Cuorse = 5 }", "the nearest are: Course"),
        ("expect = { Course = -1 }", "above 0"),
        ("expect = 5", "write expect as"),
        (f'shapes = "{SCHOOL}"', "holds no SHACL shapes"),
        ('shapes = "astray.ttl"', "targets no class of the ontology"),
        ('shapes = "pattern.ttl"', "pattern.ttl has the faulty sh:pattern '('"),
        ('shapes = "gone.ttl"', "gone.ttl"),
    ],
)
def test_a_slip_shows_before_the_crawl(run, portal, gates, cause):
    done = crawl(run, gates)
    assert (done.returncode, portal.log) == (2, [])
    assert cause in done.output


def test_scrapy_crawl_has_them_too(run):
    assert run.crawl(expect="Course=6").returncode == 6
    assert not (run.folder / "out.nt").exists()
    assert labels(run.graph(expect="Course=5,Teacher=4"), S.Course) == sorted(COURSES)
