"""A thing that has a property of only one of its class's subclasses is of that subclass."""

from collections.abc import Mapping, Sequence

from ontocrawl.graph.hierarchy import most_specific, well_attested
from ontocrawl.mapping.values.columns import WHOLE, Column, Source, sources_of
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.memo import shared_mapping
from ontocrawl.site.model import Mention
from ontocrawl.site.pages import Site
from ontocrawl.text.values import says_nothing
from ontocrawl.text.vocabulary import Vocabulary

_BY_DOMAIN, _SURELY_NAMED = 0.5, 0.95
_MAX_OTHERS = 0.1


def narrow_by_domains(
    mentions: Sequence[Mention],
    meanings: Meanings,
    advice: Mapping[str, str],
    site: Site,
    vocabulary: Vocabulary,
) -> None:
    """For mentions of one layout that no word has given a subclass. `advice` is by column."""
    broad, crop = meanings.destinations.cls, vocabulary.crop
    if not crop.children.get(broad):
        return
    classes = {x: most_specific(well_attested(x.classes, broad, crop), crop) for x in mentions}
    if broad not in classes.values():
        return
    advised = {name.partition("/")[0] for name in advice}
    for source in sources_of(mentions, meanings, site, advised):
        for column, prop in _meanings_of(source, advice, advised, vocabulary):
            if prop in meanings.destinations.by_property or not (
                cls := _domain(prop, broad, vocabulary)
            ):
                continue
            cells = (
                x
                for x in source.facts
                for fact in column.facts_of(x)[:1]
                if not says_nothing(fact.text)
            )
            having = list(cells)
            # If things of other subclasses have the column too, it tells nothing.
            others = sum(
                classes[x] != broad and not crop.ontology.is_a(classes[x], cls) for x in having
            )
            for mention in having if others <= _MAX_OTHERS * len(having) else ():
                if classes[mention] == broad:
                    mention.classes = shared_mapping({**mention.classes, cls: _BY_DOMAIN})


def _meanings_of(
    source: Source, advice: Mapping[str, str], advised: set[str], vocabulary: Vocabulary
) -> list[tuple[Column, str]]:
    if source.id in advised:
        parts = ((name.partition("/"), prop) for name, prop in advice.items())
        return [(Column(source, part), prop) for (own, _, part), prop in parts if own == source.id]
    if source.key.how != "label":
        return []
    mention, (fact, *_) = next(iter(source.facts.items()))
    matches = vocabulary.properties(mention.host.language).match(fact.label)
    named = [prop for prop, match in matches.items() if match >= _SURELY_NAMED]
    return [(Column(source, WHOLE), prop) for prop in named if not named[1:]]


def _domain(prop: str, broad: str, vocabulary: Vocabulary) -> str:
    """The one subclass of `broad` from which on it applies, if there is one."""
    crop, found = vocabulary.crop, vocabulary.crop.properties.get(prop)
    members = {member for union in (found.domain if found else ()) for member in union}
    below = [x for x in members if x in crop.placeable and broad in crop.lineage(x)[1:]]
    return below[0] if len(below) == 1 else ""
