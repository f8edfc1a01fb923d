"""Pre-categorisation (NECOW, step ii): the thing whose portal this is."""

from collections.abc import Iterator

from ontocrawl.items import Evidence
from ontocrawl.mapping.values.trust import MIN_NAMING
from ontocrawl.site.cells import Cell
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.site import Site
from ontocrawl.text.lemmas import lemma
from ontocrawl.text.names import name_key
from ontocrawl.text.text import edit_cost, fold, split_title, words
from ontocrawl.text.vocabulary import Vocabulary

MAX_EDIT_COST = 0.1
_WHOLE_LABEL = 0.95
_BY_ITS_NAME = 0.7


def own_entity(site: Site, vocabulary: Vocabulary) -> Iterator[Table]:
    """Yield a table of the portal's owner, if the ontology knows its name or that says a class."""
    if not (start := site.start):
        return
    for name in filter(None, (site.name, *split_title(start.observation.title))):
        if known := _known_as(name, vocabulary):
            name, cls = known
        elif name != site.name or not (cls := _class_in(name, start.language, vocabulary)):
            continue
        chance = 1.0 if known else _BY_ITS_NAME
        mention = Mention(name, Cell(start, name), confidence=chance, classes={cls: 1.0})
        mention.has_its_cell, mention.placed_by = False, Evidence("known" if known else "models")
        yield Table("portal", name, [mention], chances={cls: chance}, cls=cls)
        return


def _known_as(name: str, vocabulary: Vocabulary) -> tuple[str, str] | None:
    key, crop = name_key(name), vocabulary.crop
    nearest = min(vocabulary.known, key=lambda known: edit_cost(key, known), default="")
    for known in (
        vocabulary.known[nearest] if nearest and edit_cost(key, nearest) <= MAX_EDIT_COST else ()
    ):
        for cls in sorted(map(crop.stand_in, known.types)):
            if cls in crop.classes:
                # Under its own spelling, a name that is only near is matched in a review.
                spelt = (x.text for x in known.labels if name_key(x.text) == key)
                return next(spelt, name), cls
    return None


def _class_in(name: str, code: str, vocabulary: Vocabulary) -> str:
    """Return the class that a site's name says, or "".

    "Larkmere University" is a university, but "Best Recipes" is no recipe.
    """
    matcher = vocabulary.classes(code)
    plural = any(matcher.match(word) and lemma(word, code) != fold(word) for word in words(name))
    found = matcher.match(name)
    if code == "de" and words(name)[1:]:  # a place follows its noun: "Universität Bonn"
        found = dict(found) | {c: 0.85 * m for c, m in matcher.match(words(name)[0]).items()}
    matches = {cls: m for cls, m in found.items() if MIN_NAMING <= m < _WHOLE_LABEL}
    return "" if plural else max(matches, key=matches.__getitem__, default="")
