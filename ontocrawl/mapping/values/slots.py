"""Choose, for like mentions together, which column fills each property: the location map."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ontocrawl.items import IRI, Attribute, Evidence
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.models import Judge, by_the_models
from ontocrawl.mapping.values.columns import WHOLE, FactColumn, FactSource, sources_of
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.looks import distance
from ontocrawl.mapping.values.pairings import Pairer, Pairing
from ontocrawl.mapping.values.reading import Value
from ontocrawl.mapping.values.units import in_its_usual_unit
from ontocrawl.memo import shared_mapping
from ontocrawl.page.model import HIDDEN, LISTED, PREFORMATTED
from ontocrawl.site.fact_model import Fact, NearMiss, Reference, Unread
from ontocrawl.site.fields import column_of
from ontocrawl.site.model import Mention
from ontocrawl.site.shapes import MIN_PARAGRAPH, is_prose
from ontocrawl.site.site import Site
from ontocrawl.text.numbers import currency_in
from ontocrawl.text.values import XSD, says_nothing
from ontocrawl.text.vocabulary import Vocabulary

ACCEPT = -0.4
"""The log-odds from which a column gets a property: a chance of 40%."""
TAUGHT = 100.0
ADVISED = 50.0
MAX_VALUES = 100
_SURELY_NAMED, _NAMED_LEAD = 0.9, 3
_BEYOND_ADVICE = 3.0
"""Above this score, a column named by its own label keeps its property despite the advisor."""
_UNOFFERED = -3.0
"""The score of a pairing that nothing spoke for."""
Scored = Sequence[tuple[float, Pairing]]
FilledSlots = dict[Destination, list[Value]]


class _Offer(NamedTuple):
    """What one fact gives for a property."""

    score: float
    column: object
    fact: Fact
    values: list[Value]
    lead: float = 0
    """Its lead over offers that only guess at the property, which often give parts of values."""


class Filler:
    """Chooses the values of each property, for the mentions of one class."""

    def __init__(
        self, pairer: Pairer, judge: Judge, advice: Advice, site: Site, vocabulary: Vocabulary
    ) -> None:
        self._pairer, self._judge, self._site, self._vocabulary = pairer, judge, site, vocabulary
        self._destinations, self._advisor = pairer.meanings.destinations, advice
        self._advice = advice.about(self._destinations.cls, "column")
        self._advised_sources = {column.partition("/")[0] for column in self._advice}

    def fill(self, mentions: list[Mention]) -> list[FilledSlots]:
        """Return each mention's values.

        Also record how sure they are, and which were unreadable.
        """
        sources = sources_of(mentions, self._pairer.meanings, self._site, self._advised_sources)
        pairings = self._pairer.pairings(sources, mentions)
        offers: dict[Mention, dict[Destination, list[_Offer]]] = defaultdict(
            lambda: defaultdict(list)
        )
        scored = list(zip(self._judge(pairings), pairings, strict=True))
        advised = list(self._advised(sources, scored))
        defying = list(_defying(scored, advised, self._advised_sources))
        own = [x for x in scored if x[1].column.source.id not in self._advised_sources]
        for score, pairing in (*_followed(advised, defying), *_chosen([*own, *defying])):
            column, destination = pairing.column, pairing.destination
            is_usual = in_its_usual_unit(column, destination)
            evidence = (self._evidence(score, column),)
            for mention in column.source.facts:
                if destination.prop.iri not in (mention.roles or {}).values():
                    facts = list(filter(is_usual, column.facts_of(mention)))
                    lead = _NAMED_LEAD * bool(pairing.trust)
                    for offer in self._offers(destination, score, column, facts, mention, evidence):
                        offers[mention][destination].append(offer._replace(lead=lead))
        fillings = [self._filling(mention, offers[mention]) for mention in mentions]
        _note_near_misses(own, {x for filling in fillings for x in filling})
        self._note_unread(sources, dict(zip(mentions, fillings, strict=True)))
        return fillings

    def _advised(
        self, sources: Sequence[FactSource], scored: Scored
    ) -> Iterator[tuple[float, Pairing]]:
        """Yield the pairings that the advisor chose, with scores.

        If it gave several columns one property, the model still picks among them.
        """
        own = {(x.column, x.destination): (score, x) for score, x in scored}
        by_id = {source.id: source for source in sources}
        for name, prop in self._advice.items():
            source, _, part = name.partition("/")
            if source in by_id and (destination := self._destinations.by_property.get(prop)):
                key = FactColumn(by_id[source], part), destination
                score, pairing = own.get(key) or (_UNOFFERED, Pairing(*key, {}, []))
                yield ADVISED + max(score, _UNOFFERED), pairing

    def _evidence(self, score: float, column: FactColumn) -> Evidence:
        names = (
            x for x in self._advice if x.partition("/")[::2] == (column.source.id, column.part)
        )
        if score > ADVISED / 2 and (name := next(names, "")):
            return self._advisor.evidence(self._destinations.cls, "column", name)
        return by_the_models(score)

    def _offers(
        self,
        to: Destination,
        score: float,
        column: object,
        facts: Sequence[Fact],
        mention: Mention,
        evidence: tuple[Evidence, ...],
    ) -> Iterator[_Offer]:
        for fact in facts:
            if values := self._pairer.reader.values(to, fact, mention.host):
                own = score - distance(fact, mention) - 2 * bool(fact.style & HIDDEN)
                if score > ADVISED / 2 and to.kind == "relation" and not is_prose(fact.text):
                    values = [
                        x._replace(may_create=True) for x in values if isinstance(x, Reference)
                    ]
                yield _Offer(own, column, fact, [_with(x, evidence) for x in values])

    def _filling(self, mention: Mention, offers: dict[Destination, list[_Offer]]) -> FilledSlots:
        for fact in mention.facts if mention.roles else ():
            role = (mention.roles or {}).get(column := column_of(fact), "")
            if destination := self._destinations.by_property.get(role):
                rule = (mention.rules or {}).get(role)
                evidence = (Evidence("rule", rule) if rule else Evidence("lesson"),)
                for offer in self._offers(destination, TAUGHT, column, [fact], mention, evidence):
                    offers[destination].append(offer)
        scores = {x.prop.iri: max(y.score for y in own) for x, own in offers.items()}
        mention.scores = shared_mapping(scores)
        filling = {x: self._choose(own, x) for x, own in offers.items()}
        return filling | dict(self._currencies(filling, mention))

    def _choose(self, offers: list[_Offer], destination: Destination) -> list[Value]:
        best = max(offers, key=lambda offer: offer.score + offer.lead)
        if destination.kind == "relation":
            # Markup often gives only the first author of a byline.
            named = {offer.fact.text for offer in offers if offer.fact.label}
            alike = (x for x in offers if x.fact.text in named or x.score > ADVISED / 2)
            columns = {best.column, *(x.column for x in alike)}
            return [x for y in offers if y.column in columns for x in y.values][: 10 * MAX_VALUES]
        if destination.kind == "quantity":
            return best.values
        together = _together(best, offers)
        if best.score > ADVISED / 2 and best.fact.how in ("heading", "anchor", "words before"):
            # Steps under headings of their own, or links to several sites, are all values.
            others = (x for x in offers if x.score > ADVISED / 2 and x.fact.how == best.fact.how)
            firsts = {x.fact.label: x for x in reversed([*others])} | {best.fact.label: best}
            ordered = sorted(firsts.values(), key=lambda offer: offer.fact.at)
            together = [x for first in ordered for x in _together(first, offers)]
        values = [x for offer in together for x in offer.values if isinstance(x, Attribute)]
        values = list({value.value: value for value in values}.values())[:MAX_VALUES]
        first, is_listed = values[0], together[1:] and together[0].fact.style & LISTED
        if first.datatype is None and best.fact.style & PREFORMATTED:
            first.value = "\n".join(offer.fact.text for offer in together)
            return [first]
        is_text = first.datatype is None and len(first.value) >= MIN_PARAGRAPH
        if is_text and is_prose(first.value) and not is_listed and best.fact.how != "markup":
            first.value = "\n".join(value.value for value in values)
            return [first]
        is_single = self._vocabulary.ontology.is_single(destination.prop, destination.owner)
        is_single |= first.datatype not in (None, IRI, XSD + "anyURI")
        return [first] if is_single else [*values]

    def _currencies(
        self, filling: FilledSlots, mention: Mention
    ) -> Iterator[tuple[Destination, list[Value]]]:
        """Yield the currency that each price is in, if the ontology has a place for it."""
        meant, code = self._vocabulary.properties_for, mention.host.language
        for destination, (price, *_) in filling.items():
            if destination.prop.iri in meant("price", code) and isinstance(price, Attribute):
                options = map(self._destinations.by_property.get, meant("currency", code))
                near = (
                    x for x in options if x and x.via == destination.via and x.kind == "literal"
                )
                place = next(near, None)
                if place and place not in filling:
                    if sign := currency_in(price.quote, mention.host.stated_locale):
                        currency = replace(
                            price, property=place.prop.iri, value=sign, datatype=None
                        )
                        yield place, [currency]

    def _note_unread(
        self, sources: Sequence[FactSource], fillings: dict[Mention, FilledSlots]
    ) -> None:
        """Record the texts under a property's own label from which it got no value."""
        for source in (each for each in sources if each.key.how in ("label", "markup")):
            for mention, (fact, *_) in source.facts.items():
                named = self._pairer.meanings.named(fact.label, fact.how, mention.host)
                best = max(named, key=named.__getitem__, default=None)
                if best and named[best] >= _SURELY_NAMED and not says_nothing(fact.text):
                    if best.kind != "relation" and fillings[mention].keys().isdisjoint(named):
                        mention.unread += (Unread(best.prop.iri, fact.text, mention.host.url),)


def _with(value: Value, evidence: tuple[Evidence, ...]) -> Value:
    if isinstance(value, Reference):
        return value._replace(evidence=evidence)
    value.evidence = evidence
    return value


def _defying(scored: Scored, advised: Scored, asked: set[str]) -> Iterator[tuple[float, Pairing]]:
    """Yield the sure pairings of labelled columns that the advisor has denied."""
    agreed = {(x.column.source, x.destination) for _, x in advised}
    for score, pairing in scored:
        source = pairing.column.source
        if score >= _BEYOND_ADVICE and pairing.features.get("named by label", 0) >= 1:
            if source.id in asked and (source, pairing.destination) not in agreed:
                yield score, pairing


def _followed(advised: Scored, defying: Scored) -> Scored:
    barred = {x for _, pairing in defying for x in (pairing.column.source, pairing.destination)}
    return [x for x in advised if barred.isdisjoint((x[1].column.source, x[1].destination))]


def _note_near_misses(scored: Scored, filled: set[Destination]) -> None:
    best = {x.destination: (score, x) for score, x in sorted(scored, key=lambda pair: pair[0])}
    for score, pairing in (pair for to, pair in best.items() if to not in filled):
        mention = pairing.read[0][0]
        if column := column_of(fact := pairing.column.source.facts[mention][0]):
            mention.near_misses += (
                NearMiss(pairing.destination.prop.iri, column, fact.text, score),
            )


def _chosen(scored: Scored) -> Iterator[tuple[float, Pairing]]:
    """Yield the accepted pairings, best first.

    A column has one meaning, and its parts have none where a text is taken whole.
    """
    taken: dict[FactColumn, tuple[float, Destination]] = {}
    for score, pairing in sorted(scored, key=lambda x: -x[0]):
        column, destination = pairing.column, pairing.destination
        if score < ACCEPT:
            return
        whole = taken.get(FactColumn(column.source, WHOLE))
        if whole and column.part.startswith(("text", "author", "description")):
            continue
        # Relations to different classes may share a label; each name then finds its own.
        best, first = taken.setdefault(column, (score, destination))
        are_relations = first.kind == destination.kind == "relation" and column.source.key.label
        if first is destination or (are_relations and score > best - 1):
            yield score, pairing


def _together(best: _Offer, offers: list[_Offer]) -> list[_Offer]:
    """Return the offers that are values of the same field as the best offer."""
    fact = best.fact
    if fact.how == "anchor":
        return [offer for offer in offers if offer.fact.how == "anchor"]
    alike = [offer for offer in offers if offer.column == best.column]
    together = [offer for offer in alike if offer.fact.group == fact.group]
    # Under a heading, a list is the values and the paragraphs around it are remarks.
    listed = [x for x in (together if fact.label else alike) if x.fact.style & LISTED]
    if fact.how == "heading":
        return (
            listed if listed[1:] else [x for x in together if x.fact.slot == together[0].fact.slot]
        )
    if fact.label:
        return together
    return alike if listed[1:] or fact.links or fact.how == "piece" else [best]
