"""A chat-completions endpoint on loopback, whose model answers by a script."""

import json
import re
from http.server import BaseHTTPRequestHandler

from mockportal import Portal, Reply, bullets, link, page, slug

BERTHS = {
    "Zenith Alpha": (5, "Oona Trevisick"),
    "Quorn Drift": (3, "Oona Trevisick"),
    "Mizzen Two": (8, "Bartosz Ilunga"),
    "Pale Fathom": (6, "Yusuf Pendarves"),
    "Tally Ho": (2, "Zoë Marchetti"),
}
WARM_UP = {
    "Danube": "River",
    "Silver birch": "Tree",
    "12 May 1802": "planted",
    "31 m": "height",
    "Taxus baccata": "species",
    "Taller than": "height",
    "Towns on its banks": "^liesOn",
    "Mouth": "flowsInto",
}
RIGHT = WARM_UP | {
    r'label "Wt"': "credits",
    "@school": "email",
    r'Course A, \w+ B.*"With"': "taughtBy",
    r'^\d+ (?!.*(?:cut|labelled)).*: "(?:Zenith Alpha|Quorn Drift|Mizzen Two)"; ': "Course",
    r'^\d+ (?!.*cut).*: "(?:Oona Trevisick|Bartosz Ilunga)"; ': "Teacher",
}


def add_berths(portal, berths=BERTHS):
    """In place of the courses, and in words that match nothing in the ontology."""
    pages = {path: x for path, x in portal.pages.items() if not path.startswith("/courses/")}
    pages["/q/"] = page("Berths", bullets(link(name, f"/q/{slug(name)}") for name in berths))
    for name, (credits, teacher) in berths.items():
        fields = f"<dt>Wt<dd>{credits}<dt>With<dd>{link(teacher, f'/teachers/{slug(teacher)}')}"
        pages[f"/q/{slug(name)}"] = page(name, f"<dl>{fields}</dl>")
    entry = link("Courses", "/courses/"), link("Berths", "/q/")
    portal.pages = {path: html.replace(*entry) for path, html in pages.items()}


def reply_to(prompt, script=RIGHT):
    """Each question gets the answer of the first pattern that it holds."""
    asked = re.findall(r"^([A-Z]{2}[1-9]\d*) (.*)", prompt, re.M)
    return "\n".join(
        f"{name} = {next((x for found, x in script.items() if re.search(found, text)), 'none')}"
        for name, text in asked
    )


class Model(Portal):
    """`answer` takes a prompt, and gives the model's text or a whole Reply."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = _Handler
        self.answer, self.requests = reply_to, []
        self.options = "-s", f"ONTOCRAWL_ADVISOR={self.url}/v1", "-s", "ONTOCRAWL_ADVISOR_MODEL=owl"

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.log.append(self.path)
        model.headers.append(self.headers)
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = model.answer(model.prompts[-1])
        if not isinstance(reply, Reply):
            reply = Reply(json.dumps({"choices": [{"message": {"content": reply}}]}))
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body.encode())

    def log_message(self, format, *args):
        pass
