"""From classed tables to things with values."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from ontocrawl.graph.assembly import assemble
from ontocrawl.graph.associations import loose_facts
from ontocrawl.graph.hierarchy import find_classes, most_specific, well_attested
from ontocrawl.graph.identity import Things
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.claims import placed_mentions
from ontocrawl.mapping.models import Judge
from ontocrawl.mapping.values.columns import layout_of
from ontocrawl.mapping.values.destinations import Destinations
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.mapping.values.pairings import Pairer
from ontocrawl.mapping.values.reading import Reader
from ontocrawl.mapping.values.slots import Filler
from ontocrawl.mapping.values.witnesses import Witnesses
from ontocrawl.site.model import Mention, Table
from ontocrawl.site.pages import Site
from ontocrawl.text.names import name_key
from ontocrawl.text.vocabulary import Vocabulary

MAX_BATCH = 1000
_MAX_EXAMPLES = 50


def gather(
    tables: list[Table],
    things: Things,
    site: Site,
    vocabulary: Vocabulary,
    judge: Judge,
    advice: Advice,
) -> None:
    placed = placed_mentions(tables, site, vocabulary)
    groups: dict[tuple[object, str, bool], list[Mention]] = defaultdict(list)
    # Pages come first, since what they give shows what the columns of lists hold.
    for table, mention in sorted(placed, key=lambda pair: bool(pair[1].row)):
        groups[layout_of(mention), str(table.cls), bool(table.taught or table.advised)].append(
            mention
        )
    reader, witnesses = Reader(site, vocabulary), Witnesses(placed, vocabulary)

    @cache
    def filler(cls: str) -> Filler:
        meanings = Meanings(Destinations(cls, vocabulary), vocabulary)
        return Filler(
            Pairer(meanings, reader, witnesses, vocabulary), judge, advice, site, vocabulary
        )

    for (_, broad, is_decided), mentions in groups.items():
        # Every batch must see the mentions whose known values show what the slots mean.
        known = (mention for mention in mentions if name_key(mention.name) in vocabulary.known)
        examples = list(islice(known, _MAX_EXAMPLES))
        for batch in _batches(mentions):
            batch = list(dict.fromkeys((*batch, *examples)))
            subclasses = advice.about(broad, "subclass")
            find_classes(batch, broad, vocabulary, subclasses, is_decided=is_decided)
            by_class = defaultdict(list)
            for mention in batch:
                by_class[most_specific(mention.classes, vocabulary.crop)].append(mention)
            for cls, alike in by_class.items():
                assemble(alike, filler(cls).fill(alike), cls)
            for mention in batch:
                mention.loose_facts = loose_facts(mention, site)
                mention.forget_facts()
    # Pages say what exists, then links to other addresses; bare names join what is there.
    for table, mention in sorted(
        placed, key=lambda x: (x[1].only_adds, bool(x[1].row), not x[1].page, not x[1].link)
    ):
        things.place(mention, table)
    for thing in things.all:
        thing.classes = well_attested(thing.classes, thing.broad_class, vocabulary.crop)


def _batches(mentions: list[Mention]) -> Iterator[list[Mention]]:
    """So that few facts are held at once. Each is spread over all, and so is a fair sample."""
    count = math.ceil(len(mentions) / MAX_BATCH)
    return (mentions[first::count] for first in range(count))
