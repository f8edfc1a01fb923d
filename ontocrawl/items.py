"""What pipelines and exporters receive."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Attribute:
    """A value of one of the ontology's properties."""

    property: str
    value: str
    datatype: str | None = None
    """An XSD type's IRI, `IRI` when the value is itself an address, or None for plain text."""
    source: str = ""
    """The page that says so."""
    quote: str = ""
    """The words in which it does."""


@dataclass(slots=True)
class Relation:
    """A link to another entity, by its IRI."""

    property: str
    target: str
    source: str = ""
    quote: str = ""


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


IRI = "IRI"
RANK = "urn:ontocrawl:terms#rank"
"""The attribute that gives an answer's place in a search, from 1."""
