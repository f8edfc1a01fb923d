"""Match a collection's facts to the properties of its class, and read their values."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ontocrawl.items import IRI, Attribute
from ontocrawl.knowledge.model import Fact, Member
from ontocrawl.knowledge.shapes import is_prose, shapes_in
from ontocrawl.knowledge.site import Site
from ontocrawl.knowledge.weights import MIN_PROPERTY_MATCH
from ontocrawl.matching.text import plain
from ontocrawl.matching.values import XSD, read_value, within_limits
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.ontology.model import Property
from ontocrawl.page.urls import is_web

_TRUST = {"label": 1.0, "unit": 0.9, "anchor": 0.9, "heading": 0.85, "shape": 0.7}
_MIN_SLOT_SHARE = 0.3
"""An unlabelled value counts only in a slot that holds such values for this share of members."""
_MIN_PARAGRAPH = 100
_MAX_VALUES = 50


class _Candidate(NamedTuple):
    score: float
    fact: Fact
    attribute: Attribute
    shape: str = ""


def read_attributes(
    members: list[tuple[Member, str]], site: Site, vocabulary: Vocabulary
) -> dict[Member, list[Attribute]]:
    """The values of each member of one collection, given with its class."""
    reader = _Reader(site, vocabulary)
    found = {member: list(reader.candidates(member, cls)) for member, cls in members}
    slots = Counter(
        key for each in found.values() for key in {(c.fact.slot, c.shape) for c in each if c.shape}
    )
    needed = _MIN_SLOT_SHARE * len(members)
    return {
        member: _choose(
            [c for c in found[member] if not c.shape or slots[c.fact.slot, c.shape] >= needed],
            cls,
            vocabulary,
        )
        for member, cls in members
    }


def _choose(candidates: list[_Candidate], cls: str, vocabulary: Vocabulary) -> list[Attribute]:
    """For each property, the values under the best label; the first such label if it repeats."""
    by_property: dict[str, list[_Candidate]] = defaultdict(list)
    for candidate in candidates:
        by_property[candidate.attribute.property].append(candidate)
    chosen = []
    for iri, rivals in by_property.items():
        best = max(rivals, key=lambda candidate: candidate.score)
        together = [
            c for c in rivals if (c.score, c.fact.position) == (best.score, best.fact.position)
        ]
        values = list({c.attribute.value: c.attribute for c in together}.values())[:_MAX_VALUES]
        single = vocabulary.ontology.is_single(vocabulary.ontology.properties[iri], cls)
        if best.attribute.datatype is None and len(best.attribute.value) >= _MIN_PARAGRAPH:
            best.attribute.value = "\n".join(attribute.value for attribute in values)
            single = True
        chosen += (
            [best.attribute]
            if single or best.attribute.datatype not in (None, IRI, XSD + "anyURI")
            else values
        )
    return chosen


class _Reader:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._usable: dict[str, dict[str, Property]] = {}

    def candidates(self, member: Member, cls: str) -> Iterator[_Candidate]:
        vocabulary, code = self._vocabulary, member.host.language
        if cls not in self._usable:
            self._usable[cls] = {p.iri: p for p in vocabulary.crop.properties_of(cls)}
        usable = self._usable[cls]
        for fact in member.facts:
            matches = vocabulary.properties(code).match(fact.label) if fact.how in _TRUST else {}
            named = [(s, p) for p, s in matches.items() if p in usable and s >= MIN_PROPERTY_MATCH]
            best = max(named, default=(0.0, ""))[0]
            for iri in (iri for score, iri in named if score == best):
                if attribute := self._read(usable[iri], fact, fact.text, member):
                    yield _Candidate(best * _TRUST[fact.how], fact, attribute)
                    break
            if named or fact.how not in ("plain", "heading", "label"):
                continue
            for shape, text in self._shapes(fact, member):
                if fact.how == "label" and shape not in ("email", "doi", "website"):
                    continue
                matches = vocabulary.properties_for(shape, code)
                options = sorted(((s, p) for p, s in matches.items() if p in usable), reverse=True)
                for score, iri in options[:1]:
                    if attribute := self._read(usable[iri], Fact("", text), text, member):
                        yield _Candidate(score * _TRUST["shape"], fact, attribute, shape)

    def _shapes(self, fact: Fact, member: Member) -> Iterator[tuple[str, str]]:
        yield from shapes_in(fact)
        for anchor, url in fact.links:
            if (
                self._site.is_outside(url)
                and plain(anchor)
                and plain(anchor) in plain(url)
                and "." in anchor
            ):
                yield "website", url
        if fact.how == "plain" and not fact.links and fact is self._first_text(member):
            if len(fact.text) <= 120 and not fact.text.endswith(".") and "@" not in fact.text:
                yield "role", fact.text
        if fact.how == "plain" and len(fact.text) >= _MIN_PARAGRAPH and is_prose(fact.text):
            yield "description", fact.text

    def _first_text(self, member: Member) -> Fact | None:
        return next((f for f in member.facts if plain(f.text) and f.how != "anchor"), None)

    def _read(self, prop: Property, fact: Fact, text: str, member: Member) -> Attribute | None:
        source, locale = member.host.url, member.host.observation.locale
        address = next((url for _, url in fact.links if is_web(url)), text)
        documents = self._vocabulary.document_classes
        if not prop.datatypes and prop.range and all(union & documents for union in prop.range):
            return (
                Attribute(prop.iri, address, IRI, source)
                if self._site.is_outside(address)
                else None
            )
        for datatype in sorted(prop.datatypes, key=lambda d: (d == XSD + "string", d)):
            is_address = datatype == XSD + "anyURI"
            if fact.how == "anchor" and not is_address:
                continue
            if fact.how == "unit" and datatype == XSD + "string":
                continue
            value = read_value(address if is_address else text, datatype, locale)
            if value is not None and (value := within_limits(value, prop)) is not None:
                return Attribute(
                    prop.iri, value, None if datatype == XSD + "string" else datatype, source
                )
        return None
