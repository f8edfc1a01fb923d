"""Crawls from Python. Each program runs in a process of its own, since it starts a reactor."""

import re

from mockportal import COURSES, SCHOOL
from test_manual import EXAMPLE_SITE, blocks

from ontocrawl.cli.demo.server import serve

PRELUDE = """
import asyncio, gc, logging, os, signal, threading
from rdflib import RDF, RDFS, Namespace
from ontocrawl import api
from ontocrawl.errors import InputError, UnreachableError
from ontocrawl.portals import portal_from

S = Namespace("http://school.example/terms#")
FAST = {{"AUTOTHROTTLE_ENABLED": False, "DOWNLOAD_DELAY": 0}}
url, school = {url!r}, {school!r}

def courses(graph):
    return sorted(str(graph.value(x, RDFS.label)) for x in graph.subjects(RDF.type, S.Course))
"""


def run_program(run, program):
    prelude = PRELUDE.format(url=run.portal.url, school=str(SCHOOL))
    done = run.finish(run.start("python", "-c", prelude + program))
    assert done.returncode == 0, done.output
    return done.output.splitlines()


def test_it_is_called_again_and_again_and_leaves_its_host_alone(run):
    program = """
def state():
    handlers = map(signal.getsignal, (signal.SIGINT, signal.SIGTERM))
    return gc.get_threshold(), *handlers, logging.root.level, [*logging.root.handlers]

class Shout:
    def process_item(self, item):
        item.label = item.label.upper()
        return item

async def notebook():
    print(courses(api.graph_of(url, school, settings=FAST)))
    both = (api.graph_of_async(url, school, settings=FAST, workspace=name) for name in "ab")
    print(*map(courses, await asyncio.gather(*both)), sep="\\n")

before = state()
print(courses(api.graph_of(url, school, settings=FAST | {"ITEM_PIPELINES": {Shout: 300}})))
for wrong, error in ((url + "/none", school), UnreachableError), ((url, "none"), InputError):
    try:
        api.graph_of(*wrong, settings=FAST)
    except error:
        print("refused")
asyncio.run(notebook())
print(state() == before)
"""
    shouted, plain = str([name.upper() for name in sorted(COURSES)]), str(sorted(COURSES))
    assert run_program(run, program) == [shouted, "refused", "refused", *[plain] * 3, "True"]


def test_a_cancelled_crawl_is_resumed(run):
    program = """
async def main():
    portal, loop = portal_from({"url": url, "ontology": school}), asyncio.get_running_loop()

    def on_page(crawl):
        if crawl.summary.pages == 3:
            loop.call_soon_threadsafe(task.cancel)

    slow = FAST | {"DOWNLOAD_DELAY": 0.2}
    task = asyncio.create_task(api.crawl_async([portal], None, slow, on_page))
    await asyncio.wait([task])
    (outcome,) = await api.crawl_async([portal], None, FAST)
    print(task.cancelled(), 3 <= outcome.figures["resumed"] < 13, courses(outcome.graph()))

asyncio.run(main())
"""
    assert run_program(run, program)[-1] == f"True True {sorted(COURSES)}"


def test_the_manuals_examples_work(run):
    with serve() as url:
        examples = "\n".join(blocks("docs/python.md", "python"))
        program = EXAMPLE_SITE.sub(url.rstrip("/"), examples)
        program = program.replace("https://library.example", f"{url}library/")
        fast = "import ontocrawl.spiders.defaults as d; d._CONDUCT |= FAST\n"
        lines = run_program(run, fast + program)
    assert "Database Systems" in lines
    assert any(re.fullmatch(r"\d\d+ entities", line) for line in lines)
    assert "Database Systems" in (run.folder / "out.ttl").read_text()
