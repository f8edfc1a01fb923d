"""How fast the review app answers with 100,000 entities and 400,000 statements.

python tools/measure_review.py
"""

import random
import re
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from ontocrawl.items import Attribute, Entity, Relation
from ontocrawl.portals import Portal
from ontocrawl.workspace.store import GraphInfo
from ontocrawl.workspace.writing import PortalStore

SIZE = 100_000
TERMS, BASE, SITE = "urn:ontocrawl:ontology:education#", "urn:x:", "https://site.example"


def entities():
    chance = random.Random(0)
    for number in range(SIZE):
        page, kind = f"{SITE}/{number}", ("Course", "Professor")[number % 2]
        name = " ".join("".join(chance.choices("aeioulmnrst", k=7)).title() for _ in range(2))
        names = (
            ("course_Code", "term", "description")
            if kind == "Course"
            else ("email", "office", "telephone")
        )
        values = [
            Attribute(TERMS + p, f"{p} {number}", None, page, f"{p}: {number}") for p in names
        ]
        link = Relation(TERMS + ("taught_By", "teaches")[number % 2], f"{BASE}{number ^ 1}", page)
        yield Entity(
            f"{BASE}{number}",
            TERMS + kind,
            name,
            [],
            values,
            [link],
            [page],
            chance.uniform(0.5, 1),
        )


def fill(workspace):
    portal = Portal(SITE, "education")
    with closing(PortalStore(workspace, portal.key)) as store:
        crawl = store.begin_crawl(None, "", portal.as_stored(), BASE, "")
        info = GraphInfo(crawl, "", "", "", portal.reading([]), SIZE, 3 * SIZE)
        store.save_graph(info, {"written": entities()}, {}, [], [])
        return store.path.stem


def measure(home):
    opener, numbers = build_opener(ProxyHandler({})), iter(range(SIZE))

    def timed(title, path, form=None, repeats=5):
        seconds = []
        for _ in range(repeats + 1):
            data = form and urlencode(form()).encode()
            began = time.perf_counter()
            opener.open(Request(home + path, data, {"Referer": home + path})).read()
            seconds.append(time.perf_counter() - began)
        print(f"{title:44}{seconds[0]:8.2f}{median(seconds[1:] or seconds):8.2f}", flush=True)

    def rejection():
        return {"iri": f"{BASE}{next(numbers)}", "verdict": "rejected"}

    print(f"{'seconds':44}{'first':>8}{'later':>8}")
    timed("entities, page 1,000", "entities?page=1000")
    timed("entities, by two facets and a text", "entities?verdict=undecided&confidence=low&text=ae")
    timed("statements, page 4,000", "statements?page=4000")
    timed("statements, by a facet and a text", "statements?confidence=low&text=ae")
    timed("an entity's page", f"entity?iri={BASE}7")
    timed("rejecting one, with the list shown again", "entities", rejection)
    timed("accepting all", "entities", lambda: {"shown": SIZE, "verdict": "accepted"}, 0)
    timed("entities, page 1,000, after that", "entities?page=1000")
    timed("rejecting one, after that", "entities", rejection)


def main():
    with tempfile.TemporaryDirectory() as folder:
        portal = fill(Path(folder))
        command = ["ontocrawl", "review", "--port", "0", "--workspace", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                address = re.search(r"http\S+", app.stdout.readline())[0]
                measure(f"{address}portals/{portal}/")
            finally:
                app.terminate()


if __name__ == "__main__":
    main()
