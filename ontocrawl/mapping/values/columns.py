"""Like mentions' facts as columns: what stands under one label or in one place, and its parts."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.page.model import LISTED
from ontocrawl.page.urls import site_name_of
from ontocrawl.site.fact_model import ABOVE, OWN_LINK, Fact
from ontocrawl.site.fields import untaught_facts
from ontocrawl.site.model import Mention
from ontocrawl.site.shapes import TEXT, date_with_time, shapes_in
from ontocrawl.site.site import Site
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain

WHOLE = ""
SAMPLE = 16
LABELLED = ("label", "heading", "markup", "meta", "script")
"""The ways in which a field is labelled."""
PASSING = ("unit", "words before", "anchor")
"""Any word may stand so by a value, so these count only if the word names a property."""
_MAX_TEXTS = 3


class SourceKey(NamedTuple):
    how: str
    label: str
    slot: int


@dataclass(eq=False)
class FactSource:
    """The facts with one label, or without a label in one place of a template."""

    key: SourceKey
    id: str
    """An id that is the same from crawl to crawl."""
    facts: dict[Mention, list[Fact]] = field(default_factory=lambda: defaultdict(list))
    _parts: dict[Mention, dict[str, list[Fact]]] = field(default_factory=dict)

    @cached_property
    def sample(self) -> list[Mention]:
        return list(self.facts)[:: len(self.facts) // SAMPLE + 1]

    def columns(self) -> list["FactColumn"]:
        shapes = (shape for mention in self.sample for shape in self.parts_of(mention))
        return [FactColumn(self, shape) for shape in dict.fromkeys(shapes)]

    def parts_of(self, mention: Mention) -> dict[str, list[Fact]]:
        if mention not in self._parts:
            facts = self.facts.get(mention, [])
            self._parts[mention] = _by_shape(facts, mention.host.locale, self.key.how)
        return self._parts[mention]


@dataclass(frozen=True)
class FactColumn:
    source: FactSource
    part: str
    """WHOLE, or a shape. Words of no other shape are numbered: "text 1" is their first run."""

    @property
    def id(self) -> str:
        return f"{self.source.id}/{self.part}" if self.part else self.source.id

    @property
    def shape(self) -> str:
        return TEXT if self.part.startswith(TEXT) else self.part

    def facts_of(self, mention: Mention) -> list[Fact]:
        if self.part == WHOLE and self.source.key.how != "shape":
            return self.source.facts.get(mention, [])
        return self.source.parts_of(mention).get(self.part, [])

    def cells(self) -> list[tuple[Mention, list[Fact]]]:
        """Return this column's facts for a sample of the mentions."""
        return [(x, facts) for x in self.source.sample if (facts := self.facts_of(x))]


def layout_of(mention: Mention) -> object:
    """Return a key shared by mentions whose facts lie in the same places."""
    return (mention.column.key, mention.has_its_cell) if mention.row else mention.host.template


def sources_of(
    mentions: Sequence[Mention], meanings: Meanings, site: Site, kept: Container[str] = ()
) -> list[FactSource]:
    """Group the facts of mentions of one layout by label or place.

    A label in `kept` counts even if it names no property.
    """
    sources: dict[SourceKey, FactSource] = {}
    for mention in mentions:
        for fact in _facts(mention, meanings, site):
            is_named = fact.how == "shape" or meanings.named(fact.label, fact.how, mention.host)
            is_labelled = fact.how in LABELLED and fact.how != "heading"
            if is_named or is_labelled or (kept and label_id(fact.how, fact.label) in kept):
                key = SourceKey(
                    fact.how, fact.label if fact.how == "shape" else plain(fact.label), 0
                )
            elif fact.how in PASSING:
                continue
            else:
                fact = fact._replace(label="", how="plain") if fact.how == "heading" else fact
                key = SourceKey(fact.how, "", fact.slot)
            if key not in sources:
                sources[key] = FactSource(key, _id_of(key, mention))
            sources[key].facts[mention].append(fact)
    return list(sources.values())


def label_id(how: str, label: str) -> str:
    return f"{how}: {plain(label)}"


def usual_labels(mentions: Sequence[Mention], meanings: Meanings, site: Site) -> set[str]:
    """Return the ids of the labels that many of the mentions have."""
    counts = Counter(
        label
        for mention in mentions
        for label in {label_id(x.how, x.label) for x in _facts(mention, meanings, site) if x.label}
    )
    return {label for label, count in counts.items() if count >= max(2, len(mentions) / 5)}


def _id_of(key: SourceKey, mention: Mention) -> str:
    if key.label:
        return label_id(key.how, key.label)
    place = key.slot, layout_of(mention) if mention.row else None
    return f"{key.how} #{zlib.crc32(repr(place).encode()):08x}"


def _facts(mention: Mention, meanings: Meanings, site: Site) -> Iterator[Fact]:
    for fact in untaught_facts(mention):
        if fact.how != "anchor":
            yield fact
        elif not site.is_common_link(fact.text):
            # An icon says nothing, but the site that it leads to does.
            if site.is_outside(fact.text) and not meanings.named(
                fact.label, "anchor", mention.host
            ):
                fact = fact._replace(label=site_name_of(fact.text))
            yield fact
    if mention.row and site.is_outside(mention.link) and mention.link.strip("/").count("/") < 4:
        yield Fact("website", mention.link, "shape", slot=OWN_LINK)


def _by_shape(facts: list[Fact], locale: str, how: str) -> dict[str, list[Fact]]:
    if how == "shape":
        return {facts[0].label: facts} if facts else {}
    parts: dict[str, list[Fact]] = defaultdict(list, {WHOLE: facts})
    texts = 0
    for fact in facts if how not in PASSING else ():
        for shape, text in shapes_in(fact, locale):
            if how in ABOVE and shape not in (TEXT, "year", "date"):
                continue
            if shape == TEXT:
                if plain(text) in in_any_language("function_words"):
                    continue
                texts += not (texts and (fact.style & LISTED or fact.links))
                if texts > _MAX_TEXTS or how in LABELLED:
                    continue
            links = tuple(x for x in fact.links if x[0] and x[0] in text and shape != "picture")
            stated = date_with_time(fact.text, locale) if shape == "date" else ""
            part = fact._replace(text=text, links=links, image="", stated=stated, whole=fact.quote)
            parts[f"{TEXT} {texts}" if shape == TEXT else shape].append(part)
    return parts
