"""Choose, across a table, which slot fills each property: the location map."""

from collections import Counter, defaultdict

from ontocrawl.items import IRI, Attribute
from ontocrawl.mapping.values.candidates import Candidate, Proposer, SlotKey
from ontocrawl.mapping.values.destinations import Destination, Destinations
from ontocrawl.mapping.values.reading import Value
from ontocrawl.mapping.values.teaching import taught_slots
from ontocrawl.page.model import LISTED, PREFORMATTED
from ontocrawl.site.model import Mention
from ontocrawl.site.shapes import MIN_PARAGRAPH, is_prose
from ontocrawl.text.numbers import currency_in
from ontocrawl.text.values import XSD
from ontocrawl.text.vocabulary import Vocabulary

MIN_SLOT_SHARE = 0.3
"""An unlabelled value counts only in a slot that holds such values for this share of mentions."""
USUAL_SLOT_BONUS = 0.25
MAX_VALUES = 100
_FAR = 400
"""A value this many spans from the page's name has lost all that distance can cost it."""
Filling = dict[Destination, list[Value]]


def fill(
    mentions: list[Mention],
    destinations: Destinations,
    proposer: Proposer,
    vocabulary: Vocabulary,
) -> list[Filling]:
    """The values of mentions that are built alike and have the same class."""
    taught = taught_slots(mentions, destinations, proposer, vocabulary)
    found = [list(proposer.candidates(mention, destinations, taught)) for mention in mentions]
    usage = Counter(key for each in found for key in {(c.destination, c.slot) for c in each})
    texts: dict[tuple[Destination, SlotKey], set[str]] = defaultdict(set)
    for candidate in (c for each in found for c in each if c.is_guess):
        texts[candidate.destination, candidate.slot].add(candidate.fact.text)

    def is_credible(candidate: Candidate, mention: Mention) -> bool:
        count = usage[key := (candidate.destination, candidate.slot)]
        is_template = not mention.row and count > 4 and len(texts[key]) == 1
        return not candidate.is_guess or (
            count >= MIN_SLOT_SHARE * len(mentions) and not is_template
        )

    fillings = []
    for mention, candidates in zip(mentions, found, strict=True):
        rivals: dict[Destination, list[tuple[float, Candidate]]] = defaultdict(list)
        for each in candidates:
            if is_credible(each, mention):
                bonus = USUAL_SLOT_BONUS * usage[each.destination, each.slot] / len(mentions)
                rivals[each.destination].append(
                    (each.score + bonus - _distance(each, mention), each)
                )
        filling = {t: _choose(ranked, destinations.cls, vocabulary) for t, ranked in rivals.items()}
        fillings.append(_with_currency(filling, mention, destinations, vocabulary))
    return fillings


def _distance(candidate: Candidate, mention: Mention) -> float:
    """What a page says of its subject comes soon after the name."""
    name, at = mention.host.name_line, candidate.fact.at
    if mention.row or at < 0:
        return 0.0
    gap = at - name.start if name else at
    return (0.2 if candidate.is_guess else 0.1) * min(1.0, (gap if gap >= 0 else -4 * gap) / _FAR)


def _choose(ranked: list[tuple[float, Candidate]], cls: str, vocabulary: Vocabulary) -> list[Value]:
    best = max(ranked, key=lambda pair: pair[0])[1]
    destination, fact = best.destination, best.fact
    if destination.kind == "relation":
        labelled = [c for _, c in ranked if not c.is_guess]
        # Markup often gives only the first author of a byline.
        named = {c.fact.text for c in labelled}
        slots = {c.slot for _, c in ranked if c.fact.text in named} if labelled else {best.slot}
        same = [c for _, c in ranked if not c.is_guess or c.slot in slots]
        return [value for candidate in same for value in candidate.values][: 10 * MAX_VALUES]
    together = [
        candidate
        for _, candidate in ranked
        if (candidate.slot, candidate.fact.group) == (best.slot, fact.group)
        or (candidate.fact.how == fact.how == "anchor" and candidate.slot != best.slot)
    ]
    # Under a heading, a list is the values and the paragraphs around it are remarks.
    listed = [c for c in together if c.fact.style & LISTED]
    if fact.how == "heading" and listed[1:]:
        together = listed
    elif fact.how == "plain" and not listed[1:] and not fact.links:
        together = [best]
    elif fact.how == "heading":
        together = [c for c in together if c.fact.slot == together[0].fact.slot]
    values = [v for candidate in together for v in candidate.values if isinstance(v, Attribute)]
    values = list({value.value: value for value in values}.values())[:MAX_VALUES]
    first = values[0]
    if fact.style & PREFORMATTED and first.datatype is None:
        first.value = "\n".join(candidate.fact.text for candidate in together)
        return [first]
    is_text = first.datatype is None and len(first.value) >= MIN_PARAGRAPH and is_prose(first.value)
    if is_text and not listed[1:] and fact.how != "markup":
        first.value = "\n".join(value.value for value in values)
        return [first]
    is_single = vocabulary.ontology.is_single(
        destination.prop, destination.via[1] if destination.via else cls
    )
    return [first] if is_single or first.datatype not in (None, IRI, XSD + "anyURI") else [*values]


def _with_currency(
    filling: Filling, mention: Mention, destinations: Destinations, vocabulary: Vocabulary
) -> Filling:
    """A price keeps the currency it was written with, where the ontology has a place for it."""
    code = mention.host.language
    prices = vocabulary.properties_for("price", code)
    for destination, values in list(filling.items()):
        if destination.prop.iri in prices and isinstance(price := values[0], Attribute):
            options = (
                destinations.by_property.get(p) for p in vocabulary.properties_for("currency", code)
            )
            place = next(
                (t for t in options if t and t.via == destination.via and t.kind == "literal"), None
            )
            currency = currency_in(price.quote, mention.host.observation.locale)
            if place and currency and place not in filling:
                filling[place] = [
                    Attribute(place.prop.iri, currency, None, price.source, price.quote)
                ]
    return filling
