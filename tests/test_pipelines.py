"""Users' own pipelines, and switching ours off."""

import json
import re

import pytest
from mockportal import COURSES, ROOT, TEACHERS, S, facts, labels
from rdflib import Graph

from ontocrawl.cli.demo.server import serve

PIPELINES = """
from pathlib import Path
from scrapy.exceptions import DropItem

class Spy:
    def open_spider(self):
        self.seen = ["open"]
    def process_item(self, item):
        self.seen.append(f"{type(item).__name__} {item.type.partition('#')[2]}")
        return item
    def close_spider(self):
        Path("seen").write_text("\\n".join(self.seen))

class Edit:
    async def process_item(self, item):
        if item.label == "Oona Trevisick":
            raise DropItem("no")
        item.iri = item.iri.replace("bartosz", "b")
        item.label = item.label.upper()
        return item

class Crash:
    def process_item(self, item):
        return 1 / (item.label != "Sail Repair") and item

class Forgetful:
    def process_item(self, item):
        pass
"""


@pytest.fixture
def using(tmp_path):
    (tmp_path / "mine.py").write_text(PIPELINES)
    return lambda name, order=300: ("-s", f"ITEM_PIPELINES={json.dumps({name: order})}")


@pytest.mark.parametrize("ending", [(), ("-s", "CLOSESPIDER_PAGECOUNT=11")])
def test_a_pipeline_sees_only_finished_entities_however_the_crawl_ends(
    run, using, tmp_path, ending
):
    run.graph(*using("mine.Spy"), *ending)
    seen = (tmp_path / "seen").read_text().splitlines()
    assert sorted(seen) == ["Entity Course"] * 5 + ["Entity Teacher"] * 4 + ["open"]


def test_what_a_pipeline_changes_or_drops_is_so_in_relations_too(run, using, tmp_path):
    graph = run.graph(*using("mine.Edit"))
    assert facts(graph, S.taughtBy) == {
        (name.upper(), by.upper()) for name, (_, by) in COURSES.items() if by != "Oona Trevisick"
    }
    assert "oona" not in (tmp_path / "out.nt").read_text().lower()


@pytest.mark.parametrize(
    ("name", "message"), [("Crash", "sail-repair: ZeroDivision"), ("Forgetful", "returned None")]
)
def test_a_broken_pipeline_fails_the_crawl(run, using, tmp_path, name, message):
    done = run.crawl(*using(f"mine.{name}"))
    assert done.returncode == 1
    assert message in done.output
    assert not (tmp_path / "out.nt").exists()


def test_our_pipelines_can_be_switched_off(run, using):
    graph = run.graph(*using("ontocrawl.pipelines.RelationshipPipeline", None))
    assert labels(graph, S.Teacher) == TEACHERS
    assert facts(graph, S.taughtBy) == set()


def test_relations_follow_the_types_that_the_hierarchy_pipeline_leaves(run, using, portal):
    portal.pages = {
        path.replace("teachers", "people"): re.sub("(?i)teachers", "people", html)
        for path, html in portal.pages.items()
    }
    graph = run.graph()
    assert labels(graph, S.Teacher) == TEACHERS
    assert facts(graph, S.taughtBy) == {(name, by) for name, (_, by) in COURSES.items()}
    graph = run.graph(*using("ontocrawl.pipelines.HierarchyPipeline", None))
    assert labels(graph, S.Person) == TEACHERS
    assert facts(graph, S.taughtBy) == set()


def test_the_documented_pipeline(run, using, tmp_path):
    example = (ROOT / "examples" / "privacy.py").read_text()
    assert example.partition("\n\n")[2] in (ROOT / "docs" / "pipelines.md").read_text()
    with serve() as url:
        run.graph(*using("examples.privacy.PrivacyPipeline"), url=url, ontology="education")
    graph = Graph().parse(tmp_path / "out.nt")
    text = " ".join(map(str, graph.all_nodes()))
    assert "Marta Velloway" in text
    assert "@larkmere" not in text
    assert "diallore" not in text.lower()
