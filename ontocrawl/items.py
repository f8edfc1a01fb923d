"""What pipelines and exporters receive."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

Decider = Literal["models", "advisor", "rule", "lesson", "known", "query", "review", "pipeline"]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Who decided on a statement, how surely, and when."""

    by: Decider
    name: str = ""
    """The name of the advisor's model, or of the rule."""
    confidence: float | None = None
    """The chance that the fitted models give it, if they weighed it."""
    time: str = ""
    """When its page was read, or when a review or a pipeline decided."""


@dataclass(slots=True)
class Attribute:
    """A value of one of the ontology's properties."""

    property: str
    value: str
    datatype: str | None = None
    """An XSD type's IRI, `IRI` when the value is itself an address, or None for plain text."""
    source: str = ""
    """The address of the page that states the value."""
    quote: str = ""
    """The words in which the page states it."""
    evidence: tuple[Evidence, ...] = field(default=(), compare=False, repr=False)
    """Who made the statement, and then who accepted it."""


@dataclass(slots=True)
class Relation:
    """A link to another entity, by its IRI."""

    property: str
    target: str
    source: str = ""
    quote: str = ""
    evidence: tuple[Evidence, ...] = field(default=(), compare=False, repr=False)


@dataclass(slots=True)
class Entity:
    """One instance of one of the ontology's classes."""

    iri: str
    type: str
    label: str
    alt_labels: list[str] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    """The pages it came from; the first one gave its name and class."""
    confidence: float = 1.0
    grounds: list[Attribute] = field(default_factory=list, compare=False, repr=False)
    """The evidence for its class and its names, as attributes of `TYPE` and `LABEL`."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


IRI = "IRI"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
EXACT_MATCH = "http://www.w3.org/2004/02/skos/core#exactMatch"
MATCHES = SAME_AS, EXACT_MATCH
"""The properties that lead to a known instance and to a known concept."""
REVIEW = "urn:ontocrawl:review"
"""Stands for the page of a statement that a user added."""
TERMS = "urn:ontocrawl:terms#"
RANK = TERMS + "rank"
"""The attribute that gives an answer's place in a search, from 1."""
EVIDENCE, AGENTS = OF_EVIDENCE = "urn:ontocrawl:evidence#", "urn:ontocrawl:agent#"
"""How the IRIs start that stand for evidence in a graph, and for no thing."""
