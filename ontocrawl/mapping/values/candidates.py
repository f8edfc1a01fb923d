"""For each fact about a mention, the properties that it may belong to."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from ontocrawl.mapping.values.destinations import Destination, Destinations
from ontocrawl.mapping.values.reading import Reader, Value
from ontocrawl.mapping.values.trust import HIDDEN_COST, MIN_NAMING, MIN_PROPERTY_MATCH, TRUST
from ontocrawl.page.model import HIDDEN
from ontocrawl.site.fields import column_of
from ontocrawl.site.model import BESIDE_NAME, OWN_LINK, Fact, Mention
from ontocrawl.site.pages import Site
from ontocrawl.site.shapes import shapes_in
from ontocrawl.text.languages import in_any_language, language
from ontocrawl.text.text import plain
from ontocrawl.text.values import XSD
from ontocrawl.text.vocabulary import Vocabulary

SlotKey = tuple[str, object]
_SELF_EVIDENT = {"email", "doi", "isbn"}
"""Shapes that mean the same under any label."""
_UNMISTAKABLE = {*_SELF_EVIDENT, "price", "phone"}
_SCATTERED = {"file format", "author"}
"""Shapes of which one slot may hold several values, each on a line of its own."""
_MAX_ROLE_LENGTH = 120
_MAX_CHOICE_LENGTH = 40
_DATE_AT_END = re.compile(r"\(([^()]*\d{4})\)\.?$|[.,;] ((?:\w+[ /](?:de )?){0,2}\d{4})\.?$")


class Candidate(NamedTuple):
    score: float
    destination: Destination
    fact: Fact
    values: list[Value]
    slot: SlotKey
    """The same for the same place on the table's other pages."""
    is_guess: bool = False
    """Whether no label speaks for it, so that other mentions must have it in the same slot."""


def slot_of(fact: Fact) -> SlotKey:
    return (
        (fact.how, plain(fact.label))
        if fact.label and fact.how != "shape"
        else (fact.label, fact.slot)
    )


class Proposer:
    def __init__(self, site: Site, vocabulary: Vocabulary) -> None:
        self._site, self._vocabulary = site, vocabulary
        self._reader = Reader(site, vocabulary)
        self._labelled: dict[tuple[Destinations, str, str], list[tuple[float, Destination]]] = {}

    def candidates(
        self, mention: Mention, destinations: Destinations, taught: Mapping[SlotKey, Destination]
    ) -> Iterator[Candidate]:
        """`taught` holds the slots that known instances have shown the meaning of."""
        roles = mention.roles or {}
        for candidate in self._by_itself(mention, destinations, taught):
            if candidate.destination.prop.iri not in roles.values():
                yield candidate
        for fact in mention.facts if roles else ():
            if destination := destinations.by_property.get(roles.get(column_of(fact), "")):
                yield from self._read([(TRUST["lesson"], destination)], fact, mention)

    def _by_itself(
        self, mention: Mention, destinations: Destinations, taught: Mapping[SlotKey, Destination]
    ) -> Iterator[Candidate]:
        facts, roles = mention.facts, mention.roles
        if roles:  # the units and links in a column are read as facts of their own
            lines = {f.at for f in facts if column_of(f) in roles and f.how != "piece"}
            facts = [f for f in facts if column_of(f) or f.at not in lines]
            facts = [f for f in facts if column_of(f) not in roles]
        for fact in facts:
            if destination := taught.get(slot_of(fact)) if taught else None:
                yield from self._read([(TRUST["known value"], destination)], fact, mention)
            elif fact.how == "shape":
                yield from self._by_shape(fact, fact.label, fact.text, mention, destinations)
            else:
                yield from self._by_label_or_looks(fact, mention, destinations)
        if (role := self._role(mention, destinations)) and role in facts:
            yield from self._by_shape(role, "role", role.text, mention, destinations)
        if (
            mention.row
            and self._site.is_outside(mention.link)
            and mention.link.strip("/").count("/") < 4
        ):
            own_link = Fact("", mention.link, "plain", slot=OWN_LINK)
            yield from self._by_shape(own_link, "website", mention.link, mention, destinations)

    def named_by(
        self, label: str, destinations: Destinations, code: str
    ) -> list[tuple[float, Destination]]:
        """Those that a label names best: by their property, or by their values' class."""
        if (found := self._labelled.get((destinations, label, code))) is None:
            matches, usable = (
                self._vocabulary.properties(code).match(label),
                destinations.by_property,
            )
            found = [(score, usable[iri]) for iri, score in matches.items() if iri in usable]
            for cls, score in self._vocabulary.value_classes(code).match(label).items():
                if score >= MIN_NAMING and (destination := destinations.leading_to(cls)):
                    found.append((0.9 * score, destination))
            if not any(score >= MIN_PROPERTY_MATCH for score, _ in found):
                alike = self._vocabulary.properties_like(label, code).items()
                found = [(0.9 * score, usable[iri]) for iri, score in alike if iri in usable]
            best = max((score for score, _ in found), default=0.0)
            found = [pair for pair in found if pair[0] >= max(MIN_PROPERTY_MATCH, best - 0.11)]
            found.sort(key=lambda pair: (-pair[0], pair[1].via is not None))
            self._labelled[destinations, label, code] = found
        return found

    def _by_label_or_looks(
        self, fact: Fact, mention: Mention, destinations: Destinations
    ) -> Iterator[Candidate]:
        code = mention.host.language
        named = self.named_by(fact.label, destinations, code) if fact.label else []
        if fact.how == "anchor":
            named = self._for_link(fact, named, destinations, code)
        elif fact.how in ("markup", "meta"):
            named = self._for_markup(fact, named, destinations, code)
        yield from self._read([(score * TRUST[fact.how], t) for score, t in named], fact, mention)
        if fact.how == "label" and named and (date := _DATE_AT_END.search(fact.text)):
            for shape in ("date", "year"):
                yield from self._by_shape(fact, shape, date[1] or date[2], mention, destinations)
        if named or fact.how not in ("plain", "piece", "heading", "label"):
            return
        shapes = list(shapes_in(fact, code))
        for shape, text in shapes:
            says_when = shape in ("year", "date") and plain(fact.label) in self._date_labels(code)
            if (
                fact.how != "label"
                or shape in _SELF_EVIDENT
                or shape in ("price", "website")
                or says_when
            ):
                yield from self._by_shape(fact, shape, text, mention, destinations)
        if fact.how == "plain" and destinations.choices and len(fact.text) < _MAX_CHOICE_LENGTH:
            options = [(TRUST["shape"], destination) for destination in destinations.choices]
            yield from self._read(options, fact, mention, is_guess=True)
        if fact.hint and fact.how != "label" and fact.text:
            evident = [
                x for x, text in shapes if x in _UNMISTAKABLE and 2 * len(text) > len(fact.text)
            ]
            scores = [
                (score * TRUST["class name"], destination)
                for score, destination in self.named_by(fact.hint, destinations, "en")
                if destination.kind != "relation"
                if all(self._may_take(destination, shape, code) for shape in evident)
            ]
            yield from self._read(
                scores,
                fact._replace(how="plain", label="", group=fact.slot),
                mention,
                is_guess=True,
            )

    def _may_take(self, destination: Destination, shape: str, code: str) -> bool:
        """Any text would pass as a string, so a string's property must be meant for the shape."""
        is_typed = not destination.prop.datatypes <= {XSD + "string"}
        return is_typed or destination.prop.iri in self._vocabulary.properties_for(shape, code)

    def _date_labels(self, code: str) -> list[str]:
        return [
            plain(text)
            for each in (code, "en")
            for text in language(each).stand_ins.get("date", ())
        ]

    def _for_link(
        self,
        fact: Fact,
        named: list[tuple[float, Destination]],
        destinations: Destinations,
        code: str,
    ) -> list[tuple[float, Destination]]:
        """An icon says nothing, but the site that it leads to does."""
        if not self._site.is_outside(fact.text) and not named:
            return []
        if self._site.is_common_link(fact.text):
            return []
        host = (urlsplit(fact.text).hostname or "").split(".")
        return named or [p for p in self.named_by(host[-2:][0], destinations, code) if p[0] >= 0.9]

    def _for_markup(
        self,
        fact: Fact,
        named: list[tuple[float, Destination]],
        destinations: Destinations,
        code: str,
    ) -> list[tuple[float, Destination]]:
        """Its keys are English, and may be the very properties that the ontology aligns to."""
        aligned = self._vocabulary.aligned.get(plain(fact.label), ())
        exact = [
            (1.0, destinations.by_property[iri])
            for iri in aligned
            if iri in destinations.by_property
        ]
        return exact or self.named_by(fact.label, destinations, "en")

    def _by_shape(
        self, fact: Fact, shape: str, text: str, mention: Mention, destinations: Destinations
    ) -> Iterator[Candidate]:
        matches = self._vocabulary.properties_for(shape, mention.host.language)
        usable = destinations.by_property
        options = [(s * TRUST["shape"], usable[iri]) for iri, s in matches.items() if iri in usable]
        options.sort(key=lambda pair: (-pair[0], pair[1].via is not None))
        links = tuple(link for link in fact.links if shape == "author" and link[0] in text)
        group = -1 if shape in _SCATTERED else fact.at
        found = Fact(shape, text, "shape", links, fact.slot, fact.at, group, fact.style)
        yield from self._read(options[:1], found, mention, is_guess=shape not in _SELF_EVIDENT)

    def _role(self, mention: Mention, destinations: Destinations) -> Fact | None:
        """The short line right under a person's name."""
        if destinations.cls not in self._vocabulary.person_classes:
            return None
        start = mention.host.name_line.start if mention.host.name_line and not mention.row else -1
        texts = (f for f in mention.facts if f.how in ("plain", "label") and plain(f.text))
        fact = next((f for f in texts if f.at > start or f.slot == BESIDE_NAME), None)
        if not fact or fact.label or fact.links or len(fact.text) > _MAX_ROLE_LENGTH:
            return None
        shapes = {shape for shape, _ in shapes_in(fact, mention.host.language)}
        is_other = shapes & {"author", "email", "handle", "phone", "website", "year", "description"}
        is_lead_in = plain(fact.text) in in_any_language("function_words")
        return None if is_other or is_lead_in or fact.text == mention.name else fact

    def _read(
        self,
        options: list[tuple[float, Destination]],
        fact: Fact,
        mention: Mention,
        *,
        is_guess: bool = False,
    ) -> Iterator[Candidate]:
        """The first option that the text can be a value of; for relations, each."""
        for score, destination in options:
            if values := self._reader.values(destination, fact, mention.host):
                score -= HIDDEN_COST * bool(fact.style & HIDDEN)
                yield Candidate(score, destination, fact, values, slot_of(fact), is_guess)
                if destination.kind != "relation":
                    return
