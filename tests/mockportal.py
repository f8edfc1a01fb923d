"""A small portal on loopback, and real crawls of it in a process of their own."""

import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from rdflib import RDF, RDFS, Graph, Namespace

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
SCHOOL = ROOT / "tests" / "ontologies" / "school.ttl"
S = Namespace("http://school.example/terms#")
COURSES = {
    "Bell Founding": (5, "Oona Trevisick"),
    "Rope Making": (3, "Oona Trevisick"),
    "Celestial Navigation": (8, "Bartosz Ilunga"),
    "Lighthouse Optics": (6, "Yusuf Pendarves"),
    "Sail Repair": (2, "Zoë Marchetti"),
}
TEACHERS = sorted({teacher for _, teacher in COURSES.values()})


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location):
    return Reply(status=302, headers={"Location": location})


def slug(name):
    return name.lower().replace(" ", "-").replace("ë", "e")


def link(text, href):
    return f'<a href="{href}">{text}</a>'


def bullets(items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def page(title, content="", menu=""):
    entries = (
        link("About", "/about") + link("Courses", "/courses/") + link("Teachers", "/teachers/")
    )
    return (
        f'<!doctype html><html lang="en"><title>{title} | Quayside</title>'
        f"<nav>{entries}{menu}</nav><main><h1>{title}</h1>{content}</main></html>"
    )


def school_pages(courses=COURSES):
    teachers = {name: link(name, f"/teachers/{slug(name)}") for name in TEACHERS}
    pages = {
        "/": page("Welcome"),
        "/about": page("About", "<p>We teach the trades of the harbour.</p>"),
        "/courses/": page("Courses", bullets(link(n, f"/courses/{slug(n)}") for n in courses)),
        "/teachers/": page("Teachers", bullets(teachers.values())),
    }
    for name, (credits, teacher) in courses.items():
        fields = f"<dt>Credits<dd>{credits}<dt>Taught by<dd>{teachers[teacher]}"
        pages[f"/courses/{slug(name)}"] = page(name, f"<dl>{fields}</dl>")
    for name in TEACHERS:
        pages[f"/teachers/{slug(name)}"] = page(name, f"<p>Email: {slug(name)}@school.example</p>")
    return pages


def save(folder, pages):
    """As `wget --mirror --adjust-extension` does."""
    for path, html in pages.items():
        name = path + ("index.html" if path.endswith("/") else "" if "." in path else ".html")
        (file := folder / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(html)


class Portal(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a Reply, or a function that returns either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = school_pages()
        self.fallback = lambda path: Reply("Not found", 404)
        self.log, self.times, self.headers = [], [], []
        self.current = threading.local()

    def headers_of_this_thread(self):
        """Those of the request that is being answered."""
        return self.current.headers

    def start(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        portal = self.server
        portal.log.append(self.path)
        portal.times.append(time.monotonic())
        portal.headers.append(self.headers)
        portal.current.headers = self.headers
        portal.current.body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        reply = portal.pages.get(self.path) or portal.fallback(self.path)
        reply = reply() if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_POST = do_DELETE = do_GET

    def log_message(self, format, *args):
        pass


UNTHROTTLED = ("-s", "AUTOTHROTTLE_ENABLED=False", "-s", "DOWNLOAD_DELAY=0")


class Commands:
    """Runs the real commands in a folder. Requests for other hosts end up at the portal."""

    def __init__(self, portal, folder):
        self.portal, self.folder = portal, folder
        self.env = os.environ | {
            "SCRAPY_SETTINGS_MODULE": "ontocrawl.settings",
            "PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT))),
            "no_proxy": "127.0.0.1",
            **dict.fromkeys(("http_proxy", "https_proxy"), portal.url),
        }

    def start(self, program, *arguments, file_limit=0):
        """No file can grow past `file_limit` bytes, as on a full disk."""
        command = [BIN / program, *map(str, arguments)]
        if file_limit:
            command = ["sh", "-c", f'ulimit -f {file_limit // 512}; exec "$@"', "-", *command]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **pipes)

    def finish(self, process):
        try:
            process.output = process.communicate(timeout=90)[0]
        finally:
            process.kill()
        return process

    def ontocrawl(self, *arguments):
        return self.finish(self.start("ontocrawl", *arguments))

    def start_crawl(self, *options, output=("-O", "out.nt"), file_limit=0, **arguments):
        arguments = {"url": self.portal.url, "ontology": SCHOOL} | arguments
        given = (("-a", f"{name}={value}") for name, value in arguments.items() if value)
        flat = [part for pair in given for part in pair]
        return self.start(
            "scrapy",
            "crawl",
            "portal",
            *flat,
            *output,
            *UNTHROTTLED,
            *options,
            file_limit=file_limit,
        )

    def crawl(self, *options, **arguments):
        return self.finish(self.start_crawl(*options, **arguments))

    def graph(self, *options, **arguments):
        done = self.crawl(*options, **arguments)
        assert done.returncode == 0, done.output
        assert "Traceback" not in done.output
        return Graph().parse(self.folder / "out.nt")


def labels(graph, cls):
    return sorted(str(graph.value(node, RDFS.label)) for node in graph.subjects(RDF.type, cls))


def facts(graph, prop):
    """Pairs of a subject's label and a value, or the value's label."""
    return {
        (str(graph.value(subject, RDFS.label)), str(graph.value(value, RDFS.label) or value))
        for subject, value in graph.subject_objects(prop)
    }
