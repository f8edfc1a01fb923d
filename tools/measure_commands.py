"""Measure each command and review page on a small input, and on one 100 times larger.

    python tools/measure_commands.py [--keep FOLDER] [WORD ...]

Prints CPU seconds and peak memory, on Linux. With words, it measures only the rows that have one
of them. `--keep` holds on to the inputs, the crawled workspaces and the outputs for the next run.
"""

import argparse
import compileall
import json
import os
import random
import re
import shlex
import signal
import subprocess
import tempfile
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from multiprocessing import Process
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

SCALES = 1, 100
PAGES, ENTITIES, CLASSES, ANSWERS = 20, 200, 30, 20
"""The sizes of the small inputs."""
TERMS, BASE = "urn:ontocrawl:ontology:education#", "urn:x:"
NO_DELAY = "-s AUTOTHROTTLE_ENABLED=0 -s DOWNLOAD_DELAY=0 -s HTTPPROXY_ENABLED=0"
COMMANDS = {
    "start-up": "--version",
    "ontology": "ontology classes.ttl",
    "translate": "translate books.jsonl --map books.toml --ontology books -o books.ttl",
    "export": "export --workspace stored -o export.ttl",
    "export --evidence": "export --workspace stored --evidence -o evidence.nq",
    "diff": "diff --workspace stored",
    "diff --sparql": "diff --workspace stored --sparql",
    "merge": "merge north.ttl south.ttl --ontology education -o merged.nq",
    "evaluate": "evaluate north.ttl south.ttl --ontology education",
    "search": "search {library} --ontology books --where 'pages > 9' --fresh -o found.ttl "
    f"--workspace searched {NO_DELAY}",
    "explain a name": "explain '{name}' --workspace crawled",
    "explain a page": "explain https://site.example/people/1.html --workspace crawled",
    "teach": "teach {collection} --class Researcher --workspace crawled",
}
REVIEW_PAGES = {
    "stored": {
        "entities, first visit": "entities",
        "entities, filtered": "entities?verdict=undecided&confidence=low&text=ae",
        "statements": "statements?page=4000",
        "statements, filtered": "statements?confidence=low&text=ae",
        "an entity": f"entity?iri={BASE}7",
        "completing a name": "names?text=zz",
        "duplicates": "duplicates",
        "changes": "changes",
        "SPARQL, first query": "../../sparql?query=ASK%7B%7D",
        "download": "../../graph.ttl",
        "rejecting one": ("entities", {"iri": f"{BASE}0", "verdict": "rejected"}),
        "accepting all": ("entities", {"shown": "{entities}", "verdict": "accepted"}),
        "rejecting another": ("entities", {"iri": f"{BASE}1", "verdict": "rejected"}),
        "decisions": "../../decisions",
    },
    "crawled": {
        "link tree": "tree",
        "overview, first visit": "?read=1",
        "overview": "",
        "collections": "collections",
        "a collection": "collections/{collection}",
        "an answer": ("collections/{collection}", {"class": "Researcher"}),
        "search form": "../../search",
    },
}


def name(number):
    chance = random.Random(number)
    syllables = [chance.choice("bdklmnprstv") + chance.choice("aeiou") for _ in range(7)]
    return f"{''.join(syllables[:3])} {''.join(syllables[3:])}".title()


def entities(numbers, base=BASE):
    from ontocrawl.items import Attribute, Entity, Relation

    kinds = (
        ("Course", "taught_By", ("course_Code", "term", "description")),
        ("Professor", "teaches", ("email", "office", "telephone")),
    )
    for n in numbers:
        page, (cls, link, properties) = f"https://site.example/{n}", kinds[n % 2]
        values = [Attribute(TERMS + p, f"{p} {n}", None, page, f"{p}: {n}") for p in properties]
        links = [Relation(TERMS + link, f"{base}{n ^ 1}", page)]
        yield Entity(f"{base}{n}", TERMS + cls, name(n), [], values, links, [page], 1 - n % 50 / 99)


def write_graphs(size):
    """Write two graphs that share half of their things, and a workspace of two crawls."""
    from ontocrawl.ontology.crop import Crop
    from ontocrawl.outputs import write_graph
    from ontocrawl.portals import Portal
    from ontocrawl.sources import load_ontology
    from ontocrawl.workspace.store import GraphInfo
    from ontocrawl.workspace.writing import PortalStore

    crops, portal = [Crop(load_ontology("education"))], Portal("https://site.example", "education")
    for graph, first in ("north", 0), ("south", size // 2):
        things = entities(range(first, first + size), f"urn:{graph}:")
        write_graph(Path(f"{graph}.ttl"), things, crops)
    with closing(PortalStore(Path("stored"), portal.key)) as store:
        for first in size // 10, 0:
            crawl = store.begin_crawl(None, "", portal.as_stored(), BASE, "")
            info = GraphInfo(crawl, "", "", "", portal.reading([]), size, 3 * size)
            store.save_graph(info, {"written": entities(range(first, first + size))}, [], [])
            store.mark.unlink(missing_ok=True)  # as when its output has been written


def write_records(size):
    books = (
        {"title": name(n), "authors": [name(-n // 3), name(-n // 7)], "pages": str(50 + n % 400)}
        | {"press": {"name": f"{name(n % (size // 50))} Press"}}
        for n in range(size)
    )
    Path("books.jsonl").write_text("".join(json.dumps(book) + "\n" for book in books))
    fields = 'title = "label"\npages = "pages"\nauthors = "hasAuthor"\n"press.name" = "publishedBy"'
    Path("books.toml").write_text(f'class = "Book"\n[fields]\n{fields}')


def write_ontology(size):
    head = """@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . :C0 a owl:Class ."""
    terms = (
        f""":C{n} a owl:Class ; rdfs:label "{name(n)}" ; rdfs:subClassOf :C{(n - 1) // 5} .
        :v{n} a owl:DatatypeProperty ; rdfs:label "{name(-n)}" ; rdfs:domain :C{n} .
        :r{n} a owl:ObjectProperty ; rdfs:domain :C{n} ; rdfs:range :C{n * 7 % size} ."""
        for n in range(1, size)
    )
    Path("classes.ttl").write_text("\n".join((head, *terms)))


def page(title, body):
    menu = '<nav><a href="/">Home</a> <a href="/people/list0.html">Professors</a></nav>'
    return f'<html lang="en"><title>{title}</title>{menu}<main><h1>{title}</h1>{body}</main></html>'


def write_site(size):
    """Write a page for each professor and course, and lists of both."""
    for folder, title, first in ("people", "Professors", 1), ("courses", "Courses", 0):
        (path := Path("site.example", folder)).mkdir(parents=True)
        for start in range(0, size, 100):
            numbers = range(start + first, min(size, start + 100), 2)
            rows = "".join(f'<li><a href="{n}.html">{name(n)}</a></li>' for n in numbers)
            more = f'<a href="list{start + 100}.html">Next</a>' * (start + 100 < size)
            (path / f"list{start}.html").write_text(page(title, f"<ul>{rows}</ul>{more}"))
    for n in range(0, size, 2):
        teacher = f'<a href="/people/{n + 1}.html">{name(n + 1)}</a>'
        course = f"<p>Code: C{n:04}</p><p>Credits: {n % 7 + 2}</p><p>Taught by: {teacher}</p>"
        person = f"<p>Professor</p><p>Email: p{n}@site.example</p><p>Office: B{n % 300}</p>"
        Path(f"site.example/courses/{n}.html").write_text(page(name(n), course))
        Path(f"site.example/people/{n + 1}.html").write_text(page(name(n + 1), person))
    home = page("Example University", '<a href="/courses/list0.html">Courses</a>')
    Path("site.example/index.html").write_text(home)


def prepare(folder, scale):
    os.chdir(folder)
    write_graphs(ENTITIES * scale)
    write_records(ENTITIES * scale)
    write_ontology(CLASSES * scale)
    write_site(PAGES * scale)
    run("crawl ./site.example --ontology education --workspace crawled -o crawl.ttl", "crawl")
    run("collections --json --workspace crawled", "collections")


@contextmanager
def library(size):
    """Serve a search form whose answers are `size` books, 50 to a page."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
            body = '<form>Title <input name="title"> Author <input name="author">'
            body += "<button>Search</button></form>"
            if asked:
                start = int(asked.get("start", 0))
                shown = range(start, min(size, start + 50))
                books = ((name(n), name(-n // 3), 50 + n % 400) for n in shown)
                rows = "".join("<tr><td>{}<td>{}<td>{}".format(*book) for book in books)
                body += f"<table><tr><th>Title<th>Author<th>Pages{rows}</table>"
                following = urlencode(asked | {"start": start + 50})
                body += f'<a href="?{following}">Next</a>' * (start + 50 < size)
            self.send_response(200 if urlsplit(self.path).path == "/" else 404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page("Library catalogue", body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def run(command, title):
    """Run a command, keep what it prints, and return its CPU seconds and peak megabytes."""
    with Path(f"{title}.txt").open("w") as out:
        process = subprocess.Popen(["ontocrawl", *shlex.split(command)], stdout=out, stderr=out)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"ontocrawl {command} failed:\n{Path(f'{title}.txt').read_text()}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def usage(pid):
    """Return the CPU seconds and peak megabytes of a running process and its children."""
    process = Path(f"/proc/{pid}")
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:15]
    peak = re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())[1]
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(peak) / 1024
    children = (x for file in process.glob("task/*/children") for x in file.read_text().split())
    return tuple(map(sum, zip(own, *map(usage, children), strict=True)))


def review(workspace, pages, facts):
    """Visit the pages in turn. A pair is a form to post, with the page that is shown after it."""
    command = ["ontocrawl", "review", "--port", "0", "--workspace", workspace]
    opener, portal = build_opener(ProxyHandler({})), next(Path(workspace).glob("*.sqlite")).stem
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
        try:
            root = re.search(r"http\S+", app.stdout.readline())[0]
            for title, asked in pages.items():
                path, form = (asked, {}) if isinstance(asked, str) else asked
                url = urljoin(f"{root}portals/{portal}/", path.format(**facts))
                data = urlencode({k: v.format(**facts) for k, v in form.items()}).encode()
                before = usage(app.pid)[0]
                opener.open(Request(url, data or None, {"Referer": url})).read()
                seconds, peak = usage(app.pid)
                yield f"review: {title}", (seconds - before, peak)
        finally:
            app.send_signal(signal.SIGINT)


def measure(folder, scale, words):
    def wanted(rows, kind=""):
        return {t: x for t, x in rows.items() if not words or any(w in kind + t for w in words)}

    def forget_decisions():
        for path in Path().glob("*/decisions.db*"):
            path.unlink()

    if not folder.exists():
        folder.mkdir(parents=True)
        # In a process of its own, since a command's peak memory starts at that of its parent.
        (preparing := Process(target=prepare, args=(folder, scale))).start()
        preparing.join()
    os.chdir(folder)
    listed = map(json.loads, Path("collections.txt").read_text().splitlines())
    collection = next(each["id"] for each in listed if name(1) in each["names"])
    facts = {"name": name(1), "collection": collection, "entities": ENTITIES * scale}
    with library(ANSWERS * scale) as url:
        for title, command in wanted(COMMANDS).items():
            forget_decisions()
            yield title, run(command.format(**facts, library=url), title)
    for workspace, pages in REVIEW_PAGES.items():
        if chosen := wanted(pages, "review: "):
            forget_decisions()
            yield from review(workspace, chosen, facts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    compileall.compile_dir(Path(find_spec("ontocrawl").origin).parent, quiet=1)  # as if installed
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.keep or temporary).resolve()
        small, large = (measure(folder / str(scale), scale, options.words) for scale in SCALES)
        small = dict(small)
        print(f"{'':32}{'CPU s':>7}{'x100':>7}{'MB':>7}{'x100':>7}")
        for title, (seconds, peak) in large:
            cells = f"{small[title][0]:7.2f}{seconds:7.2f}{small[title][1]:7.0f}{peak:7.0f}"
            print(f"{title:32}{cells}", flush=True)


if __name__ == "__main__":
    main()
