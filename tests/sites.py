"""Small invented sites and ontologies, interpreted in this process and without a server."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ontocrawl.graph.interpret import interpret
from ontocrawl.graph.stages import entities_of
from ontocrawl.mapping.survey import Survey
from ontocrawl.ontology.crop import Crop
from ontocrawl.ontology.model import local_name
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import portal_regions
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.sources import load_ontology
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

ORIGIN = "https://site.example"
TERMS = "http://terms.example/#"
PREFIXES = f"""
@prefix : <{TERMS}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <https://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
PEOPLE = ["Helena Prado", "Tomas Lindqvist", "Amara Okafor", "Pierre Galland", "Ingrid Solberg"]
PEOPLE += ["Rafael Quintana"]
COURSES = ["Marine Ecology", "Tidal Hydraulics", "Naval Architecture", "Coastal Geology"]
COURSES += ["Fisheries Economics", "Ocean Acoustics"]
BOOKS = ["The Salt Road", "A Winter of Herons", "Under the Slate Roof", "Letters to a Ferryman"]
BOOKS += ["The Last Orchard", "Nine Kinds of Rain"]
GOODS = ["Copper Kettle 2 L", "Cast Iron Skillet", "Oak Chopping Board", "Enamel Stock Pot"]
GOODS += ["Ceramic Pepper Mill", "Linen Tea Towel"]


def classes(*names, under=""):
    parent = f"; rdfs:subClassOf :{under}" if under else ""
    return "".join(f":{name} a owl:Class {parent} .\n" for name in names)


def attribute(name, domain, datatype="string", more=""):
    ends = f"rdfs:domain :{domain} ; rdfs:range xsd:{datatype}"
    return f":{name} a owl:DatatypeProperty ; {ends} ; {more} .\n"


def relation(name, domain, range_, more=""):
    return (
        f":{name} a owl:ObjectProperty ; rdfs:domain :{domain} ; rdfs:range :{range_} ; {more} .\n"
    )


def slug(name):
    return plain(name).replace(" ", "-")


def link(name, folder):
    return f'<a href="{folder}{slug(name)}">{name}</a>'


def bullets(items):
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def card(name, *lines):
    text = "".join(f"<p>{line}</p>" for line in lines)
    return f'<div class="card"><h3 class="card-title">{name}</h3>{text}</div>'


def grid(cards):
    return f'<div class="row">{"".join(cards)}</div>'


def table(header, rows):
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def fields(pairs):
    return "<dl>" + "".join(f"<dt>{k}</dt><dd>{v}</dd>" for k, v in pairs.items()) + "</dl>"


class Page(NamedTuple):
    title: str
    content: str
    head: str
    language: str


class Website:
    """Pages in one frame, whose menu leads to each section."""

    def __init__(self, language="en", name="Norvik"):
        self.language, self.name = language, name
        self.pages, self.menu = {}, []
        self.page("/", name, f"<p>{name}, 1962.</p>")

    def page(self, path, title, content="", head="", language=""):
        self.pages[path] = Page(title, content, head, language or self.language)
        return self

    def section(self, title, content, path=""):
        path = path or f"/{slug(title)}/"
        self.menu.append(f'<a href="{path}">{title}</a>')
        return self.page(path, title, content)

    def catalogue(self, title, details, path="", heads=None):
        """A section that links to a page for each name in `details`."""
        path = path or f"/{slug(title)}/"
        for name, content in details.items():
            self.page(path + slug(name), name, content, (heads or {}).get(name, ""))
        return self.section(title, bullets(link(name, path) for name in details), path)

    def html(self):
        return {path: self._framed(path, page) for path, page in self.pages.items()}

    def read(self, turtle, known="", lessons=()):
        pages = self.html()
        return Result(observe(pages), vocabulary(turtle, known), lessons, html=[*pages.values()])

    def _framed(self, path, page):
        title = self.name if path == "/" else f"{page.title} | {self.name}"
        return (
            f'<!doctype html><html lang="{page.language}"><head><meta charset="utf-8">'
            f"<title>{title}</title>{page.head}</head><body>"
            f'<header><a class="logo" href="/">{self.name}</a>'
            f"<nav>{bullets(self.menu)}</nav></header>"
            f"<main><h1>{page.title}</h1>{page.content}</main>"
            f"<footer><p>© {self.name}</p></footer></body></html>"
        )


@cache
def vocabulary(turtle, known=""):
    with TemporaryDirectory() as folder:
        terms, instances = Path(folder, "terms.ttl"), Path(folder, "known.ttl")
        terms.write_text(PREFIXES + turtle, "utf-8")
        instances.write_text(PREFIXES + known, "utf-8")
        return Vocabulary(Crop(load_ontology(str(terms), str(instances) if known else None)))


def observe(pages):
    observations = []
    for path, html in pages.items():
        page = parse_page(html, ORIGIN + path)
        page.observation.regions = portal_regions(page)
        observations.append(page.observation)
    return observations


class Result:
    """The entities as the last pipeline leaves them. Terms go by their local names."""

    def __init__(self, observations, vocabulary, lessons=(), minted=None, html=()):
        shelf = Shelf(observations.__getitem__, lambda number: html[number] if html else "")
        for number, observation in enumerate(observations):
            shelf.add(number, observation.url)
        self.findings = interpret(
            Survey(Site(shelf, ORIGIN + "/", {}), vocabulary),
            base_iri="urn:t:",
            minted={} if minted is None else minted,
            lessons=lessons,
        )
        self.entities = entities_of(self.findings)
        self.by_iri = {entity.iri: entity for entity in self.entities}

    def __getitem__(self, label):
        (entity,) = (entity for entity in self.entities if entity.label == label)
        return entity

    def instances(self):
        """The sorted labels of each class that has any; namesakes come twice."""
        found = defaultdict(list)
        for entity in sorted(self.entities, key=lambda entity: entity.label):
            found[local_name(entity.type)].append(entity.label)
        return dict(found)

    def values(self, prop):
        """Sorted pairs of a label and a value."""
        return sorted(
            (entity.label, each.value)
            for entity in self.entities
            for each in entity.attributes
            if local_name(each.property) == prop
        )

    def related(self, prop):
        """Sorted pairs of labels."""
        return sorted(
            (entity.label, self.by_iri[each.target].label)
            for entity in self.entities
            for each in entity.relations
            if local_name(each.property) == prop
        )

    def about(self, label):
        """An entity's values by property, with those of a part such as an offer under its link."""
        return self._values_of(self[label])

    def _values_of(self, entity):
        found = defaultdict(list)
        for each in entity.attributes:
            found[local_name(each.property)].append(each.value)
        for each in entity.relations:
            if each.target not in self.findings.by_iri:
                found[local_name(each.property)].append(self._values_of(self.by_iri[each.target]))
        return {prop: values if values[1:] else values[0] for prop, values in found.items()}


def pairs(subjects, values):
    """What `Result.values` and `Result.related` give when each subject has the value beside it."""
    return sorted(zip(subjects, map(str, values), strict=True))
