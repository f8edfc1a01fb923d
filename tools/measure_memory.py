"""Peak memory and processor time of one crawl of a generated shop whose pages have 60 KB.

    python tools/measure_memory.py [PAGES]

Each product's page has the shop's menus and scripts, a data sheet, prose, reviews and related
products. The default is 5,000 pages.
"""

import random
import resource
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

PAGE_BYTES, ROWS_A_PAGE = 60_000, 24
ONTOLOGY = """
@prefix : <https://shop.example/terms#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:Product a owl:Class . :Brand a owl:Class .
:price a owl:DatatypeProperty ; rdfs:domain :Product ; rdfs:range xsd:decimal .
:material a owl:DatatypeProperty ; rdfs:domain :Product ; rdfs:range xsd:string .
:description a owl:DatatypeProperty ; rdfs:domain :Product ; rdfs:range xsd:string .
:brand a owl:ObjectProperty ; rdfs:domain :Product ; rdfs:range :Brand .
"""
SYLLABLES = [a + b for a in "bdfgklmnprstv" for b in ("a", "el", "i", "or", "um")]
NOUNS = [
    "Lamp",
    "Chair",
    "Kettle",
    "Blanket",
    "Shelf",
    "Mirror",
    "Basket",
    "Clock",
    "Stool",
    "Vase",
]
WORDS = [
    "the",
    "a",
    "with",
    "for",
    "and",
    "made",
    "light",
    "strong",
    "warm",
    "of",
    "in",
    "every",
    "room",
    "easy",
    "to",
    "clean",
    "lasts",
]
FIELDS = [
    "Width",
    "Height",
    "Depth",
    "Weight",
    "Seats",
    "Load",
    "Cable",
    "Volume",
    "Parts",
    "Warranty",
]


def word(rng):
    return "".join(rng.choices(SYLLABLES, k=3)).title()


def prose(rng, length):
    return " ".join(rng.choices(WORDS, k=length)).capitalize() + "."


class Shop:
    def __init__(self, pages):
        rng = random.Random(0)
        count = pages * ROWS_A_PAGE // (ROWS_A_PAGE + 1)
        self.names = [f"{word(rng)} {word(rng)} {rng.choice(NOUNS)}" for _ in range(count)]
        self.brands = [word(rng) for _ in range(40)]
        entries = (f'<li class="entry"><a href="/help#{n}">{word(rng)}</a>' for n in range(120))
        self.menu = f'<ul><li><a href="/products/">Products</a>{"".join(entries)}</ul>'

    def page(self, path):
        if path.startswith("/products/"):
            return self._framed("Products", self._listing(int(path.partition("=")[2] or 1)))
        if path.startswith("/product/"):
            number = int(path.rpartition("/")[2])
            return self._framed(self.names[number], self._product(number))
        return self._framed("Welcome", "") if path in ("/", "/help") else None

    def _framed(self, title, content):
        html = (
            f'<!doctype html><html lang="en"><title>{title} | Homewares</title>'
            f"<header><nav>{self.menu}</nav></header><main><h1>{title}</h1>{content}</main>"
            "<footer><p>Homewares Ltd, 1 Quay Street</footer>"
        )
        return f"{html}<script>{'track(1);' * ((PAGE_BYTES - len(html)) // 9)}</script>"

    def _card(self, number):
        link = f'<a href="/product/{number}">{self.names[number]}</a>'
        price = f'<span class="price">${9 + number % 400}.50</span>'
        return f'<div class="card"><h3>{link}</h3>{price}</div>'

    def _listing(self, page):
        numbers = range(len(self.names))[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
        more = f'<a rel="next" href="/products/?page={page + 1}">Next</a>'
        return "".join(map(self._card, numbers)) + more * (numbers.stop < len(self.names))

    def _product(self, number):
        rng = random.Random(number)
        sheet = {"Price": f"${9 + number % 400}.50", "Brand": rng.choice(self.brands)}
        sheet |= {"Material": rng.choice(["Oak", "Steel", "Wool"])}
        sheet |= {field: f"{rng.randrange(500)} cm" for field in FIELDS}
        reviews = (
            f'<article class="review"><h4>{prose(rng, 4)}</h4><b>{word(rng)} {word(rng)}</b>'
            f"<p>{prose(rng, 50)}</p></article>"
            for _ in range(8)
        )
        return (
            f"<table>{''.join(f'<tr><th>{x}<td>{y}' for x, y in sheet.items())}</table>"
            f"<h2>Description</h2>{''.join(f'<p>{prose(rng, 60)}' for _ in range(4))}"
            f"<h2>Reviews</h2>{''.join(reviews)}<h2>You may also like</h2>"
            + "".join(map(self._card, rng.sample(range(len(self.names)), 6)))
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = (self.server.shop.page(self.path) or "").encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def main():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, TemporaryDirectory() as folder:
        server.shop = shop = Shop(int(sys.argv[1]) if sys.argv[1:] else 5000)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        Path(folder, "shop.ttl").write_text(ONTOLOGY)
        command = ["ontocrawl", "crawl", f"http://127.0.0.1:{server.server_port}/", "-o", "out.nt"]
        command += ["--ontology", "shop.ttl", "-sAUTOTHROTTLE_ENABLED=0", "-sDOWNLOAD_DELAY=0"]
        subprocess.run([*command, "-sONTOCRAWL_RENDER=never"], cwd=folder, check=True)
        graph = Path(folder, "out.nt").read_text()
    found, priced = (
        graph.count("#type> <https://shop.example/terms#Product>"),
        graph.count('#price> "'),
    )
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{found} of {len(shop.names)} products, {priced} with a price")
    print(f"{used.ru_utime + used.ru_stime:.1f} CPU seconds, {used.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
