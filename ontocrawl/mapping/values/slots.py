"""Choose, for like mentions together, which column fills each property: the location map."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontocrawl.items import IRI, Attribute
from ontocrawl.mapping.models import Judge
from ontocrawl.mapping.values.columns import WHOLE, Column, Source, sources_of
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.looks import distance
from ontocrawl.mapping.values.pairings import Pairer, Pairing
from ontocrawl.mapping.values.reading import Value
from ontocrawl.mapping.values.units import in_its_usual_unit
from ontocrawl.page.model import HIDDEN, LISTED, PREFORMATTED
from ontocrawl.site.fields import column_of
from ontocrawl.site.model import Fact, Mention, Unread
from ontocrawl.site.pages import Site
from ontocrawl.site.shapes import MIN_PARAGRAPH, is_prose
from ontocrawl.text.numbers import currency_in
from ontocrawl.text.values import XSD, says_nothing
from ontocrawl.text.vocabulary import Vocabulary

ACCEPT = -0.4
"""The log-odds from which a column gets a property: a chance of 40%."""
TAUGHT = 100.0
MAX_VALUES = 100
_SURELY_NAMED, _NAMED_LEAD = 0.9, 3
Filling = dict[Destination, list[Value]]


class _Offer(NamedTuple):
    """What one fact gives for a property."""

    score: float
    column: object
    fact: Fact
    values: list[Value]
    lead: float = 0
    """Over offers that only guess at the property, which often give parts of the values."""


class Filler:
    """For the mentions of one class."""

    def __init__(self, pairer: Pairer, judge: Judge, site: Site, vocabulary: Vocabulary) -> None:
        self._pairer, self._judge, self._site, self._vocabulary = pairer, judge, site, vocabulary
        self._destinations = pairer.meanings.destinations

    def fill(self, mentions: list[Mention]) -> list[Filling]:
        """Also sets how sure each mention's values are, and which could not be read."""
        sources = sources_of(mentions, self._pairer.meanings, self._site)
        pairings = self._pairer.pairings(sources, mentions)
        offers: dict[Mention, dict[Destination, list[_Offer]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for score, pairing in _chosen(pairings, self._judge(pairings)):
            column, destination = pairing.column, pairing.destination
            is_usual = in_its_usual_unit(column, destination)
            for mention in column.source.facts:
                if destination.prop.iri not in (mention.roles or {}).values():
                    facts = list(filter(is_usual, column.facts_of(mention)))
                    lead = _NAMED_LEAD * bool(pairing.trust)
                    for offer in self._offers(destination, score, column, facts, mention):
                        offers[mention][destination].append(offer._replace(lead=lead))
        fillings = [self._filling(mention, offers[mention]) for mention in mentions]
        self._note_unread(sources, dict(zip(mentions, fillings, strict=True)))
        return fillings

    def _offers(
        self, to: Destination, score: float, column: object, facts: Sequence[Fact], mention: Mention
    ) -> Iterator[_Offer]:
        for fact in facts:
            if values := self._pairer.reader.values(to, fact, mention.host):
                own = score - distance(fact, mention) - 2 * bool(fact.style & HIDDEN)
                yield _Offer(own, column, fact, values)

    def _filling(self, mention: Mention, offers: dict[Destination, list[_Offer]]) -> Filling:
        for fact in mention.facts if mention.roles else ():
            role = (mention.roles or {}).get(column := column_of(fact), "")
            if destination := self._destinations.by_property.get(role):
                for offer in self._offers(destination, TAUGHT, column, [fact], mention):
                    offers[destination].append(offer)
        mention.scores = {x.prop.iri: max(y.score for y in own) for x, own in offers.items()}
        filling = {x: self._choose(own, x) for x, own in offers.items()}
        return filling | dict(self._currencies(filling, mention))

    def _choose(self, offers: list[_Offer], destination: Destination) -> list[Value]:
        best = max(offers, key=lambda offer: offer.score + offer.lead)
        if destination.kind == "relation":
            # Markup often gives only the first author of a byline.
            named = {offer.fact.text for offer in offers if offer.fact.label}
            columns = {best.column} | {x.column for x in offers if x.fact.text in named}
            return [x for y in offers if y.column in columns for x in y.values][: 10 * MAX_VALUES]
        if destination.kind == "quantity":
            return best.values
        together = _together(best, offers)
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
        self, filling: Filling, mention: Mention
    ) -> Iterator[tuple[Destination, list[Value]]]:
        """A price keeps the currency it was written with, where the ontology has a place for it."""
        meant, code = self._vocabulary.properties_for, mention.host.language
        for destination, (price, *_) in filling.items():
            if destination.prop.iri in meant("price", code) and isinstance(price, Attribute):
                options = map(self._destinations.by_property.get, meant("currency", code))
                near = (
                    x for x in options if x and x.via == destination.via and x.kind == "literal"
                )
                place = next(near, None)
                if place and place not in filling:
                    if sign := currency_in(price.quote, mention.host.observation.locale):
                        yield (
                            place,
                            [Attribute(place.prop.iri, sign, None, price.source, price.quote)],
                        )

    def _note_unread(self, sources: Sequence[Source], fillings: dict[Mention, Filling]) -> None:
        """The texts under a property's own label from which it got no value."""
        for source in (each for each in sources if each.key.how in ("label", "markup")):
            for mention, (fact, *_) in source.facts.items():
                named = self._pairer.meanings.named(fact.label, fact.how, mention.host)
                best = max(named, key=named.__getitem__, default=None)
                if best and named[best] >= _SURELY_NAMED and not says_nothing(fact.text):
                    if best.kind != "relation" and fillings[mention].keys().isdisjoint(named):
                        mention.unread += (Unread(best.prop.iri, fact.text, mention.host.url),)


def _chosen(
    pairings: Sequence[Pairing], scores: Sequence[float]
) -> Iterator[tuple[float, Pairing]]:
    """A column has one meaning, and its parts have none where a text is taken whole."""
    taken: dict[Column, tuple[float, Destination]] = {}
    for score, pairing in sorted(zip(scores, pairings, strict=True), key=lambda x: -x[0]):
        column, destination = pairing.column, pairing.destination
        if score < ACCEPT:
            return
        whole = taken.get(Column(column.source, WHOLE))
        if whole and column.part.startswith(("text", "author", "description")):
            continue
        # Relations to different classes may share a label; each name then finds its own.
        best, first = taken.setdefault(column, (score, destination))
        are_relations = first.kind == destination.kind == "relation" and column.source.key.label
        if first is destination or (are_relations and score > best - 1):
            yield score, pairing


def _together(best: _Offer, offers: list[_Offer]) -> list[_Offer]:
    """The offers that are values of one field with the best."""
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
