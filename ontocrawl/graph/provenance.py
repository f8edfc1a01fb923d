"""A statement's evidence as plain RDF: a reified statement that PROV describes."""

import hashlib
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

import pyoxigraph as ox
from rdflib import OWL, PROV, RDF, RDFS, XSD

from ontocrawl.items import AGENTS, EVIDENCE, TERMS, TYPE, Evidence

PREFIXES = {"oc": TERMS, "evidence": EVIDENCE, "agent": AGENTS}
_CONFIDENCE, _DECIDED_BY = TERMS + "confidence", TERMS + "decidedBy"
_ENDS, _KINDS = (RDF.subject, RDF.predicate, RDF.object), (RDF.Statement, PROV.Entity)
_PAGE, _WORDS = PROV.wasDerivedFrom, PROV.value
_AGENT, _TIME = PROV.wasAttributedTo, PROV.generatedAtTime
_term = cache(ox.NamedNode)
_PEOPLE = ("lesson", "review")
_DIGITS = 24
_Said = dict[str, ox.NamedNode | ox.Literal]


class Provenance:
    """Writes the provenance of one document's statements, describing each agent once."""

    def __init__(self) -> None:
        self._agents: dict[tuple[str, str], ox.NamedNode] = {}

    @staticmethod
    def declarations() -> Iterator[ox.Quad]:
        for term in (_CONFIDENCE, _DECIDED_BY):
            yield from _quads(ox.NamedNode(term), {}, OWL.AnnotationProperty)

    def of(
        self,
        triple: ox.Triple,
        page: ox.NamedNode | None,
        words: ox.Literal | None,
        evidence: Evidence | None,
    ) -> Iterator[ox.Quad]:
        """Yield the quads that give a statement's provenance.

        The reified statement's IRI depends on the statement, the page and who decided, and on no
        figure or time.
        """
        ends = zip(_ENDS, triple, strict=True)
        said: _Said = dict(ends)
        if page:
            said[_PAGE] = page
        if words:
            said[_WORDS] = words
        agent = None
        if evidence:
            yield from self._introduce(evidence)
            said[_AGENT] = agent = self._agents[evidence.by, evidence.name]
            said[_DECIDED_BY] = ox.Literal(evidence.by)
            if evidence.confidence is not None:
                said[_CONFIDENCE] = _typed(f"{evidence.confidence:.3f}", XSD.decimal)
            if evidence.time:
                said[_TIME] = _typed(evidence.time, XSD.dateTime)
        digest = hashlib.sha256(f"{triple} {page} {agent}".encode()).hexdigest()
        node = ox.NamedNode(EVIDENCE + digest[:_DIGITS])
        yield from _quads(node, said, *_KINDS)

    def _introduce(self, evidence: Evidence) -> Iterator[ox.Quad]:
        by, name = evidence.by, evidence.name
        if (by, name) not in self._agents:
            own = f"-{quote(name, safe='', errors='replace')}" if name else ""
            agent = self._agents[by, name] = ox.NamedNode(AGENTS + by + own)
            kind = PROV.Person if by in _PEOPLE else PROV.SoftwareAgent
            label = "".join(filter(str.isprintable, name or by))
            yield from _quads(agent, {RDFS.label: ox.Literal(label)}, PROV.Agent, kind)


def _quads(subject: ox.NamedNode, said: _Said, *types: str) -> Iterator[ox.Quad]:
    yield from (ox.Quad(subject, _term(TYPE), _term(each)) for each in types)
    yield from (ox.Quad(subject, _term(name), value) for name, value in said.items())


def _typed(text: str, datatype: str) -> ox.Literal:
    return ox.Literal(text, datatype=_term(datatype))
