"""From classed tables to things with values."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain, groupby, islice
from operator import attrgetter

from ontocrawl.graph.assembly import assemble
from ontocrawl.graph.associations import loose_facts
from ontocrawl.graph.hierarchy import find_classes, most_specific, own_cues, well_attested
from ontocrawl.graph.identity import Things
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.claims import placed_mentions
from ontocrawl.mapping.models import Judge
from ontocrawl.mapping.overruling import add_to_things
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.taught import Teacher
from ontocrawl.mapping.values.columns import layout_of
from ontocrawl.mapping.values.destinations import Destinations
from ontocrawl.mapping.values.meanings import Meanings
from ontocrawl.mapping.values.pairings import Pairer
from ontocrawl.mapping.values.reading import ValueReader
from ontocrawl.mapping.values.slots import Filler
from ontocrawl.mapping.values.witnesses import Witnesses
from ontocrawl.site.fact_file import FactFile
from ontocrawl.site.model import Mention, Table
from ontocrawl.text.names import name_key

MAX_BATCH = 1000
_PAGE_AS_ROWS = 4
_MAX_EXAMPLES, _MAX_RUN = 50, 25
_Kind = tuple[object, str, bool]
"""Mentions' layout, their table's class, and whether a user or the advisor gave it."""
_RESULTS = (
    "classes",
    "attributes",
    "scores",
    "unread",
    "near_misses",
    "parts",
    "references",
    "loose_facts",
)
"""The fields of a mention that reading it fills."""


def gather(
    tables: list[Table], things: Things, survey: Survey, judge: Judge, teacher: Teacher
) -> None:
    placed, vocabulary = placed_mentions(tables, survey), survey.vocabulary
    add_to_things(placed, teacher.rules, vocabulary)
    groups: dict[_Kind, list[Mention]] = defaultdict(list)
    # Pages come first, since what they give shows what the columns of lists hold.
    for table, mention in sorted(placed, key=lambda pair: bool(pair[1].row)):
        mention.cues = own_cues(mention) if survey.site.is_large else mention.cues
        groups[layout_of(mention), str(table.cls), bool(table.taught or table.advised)].append(
            mention
        )
    _BatchReader(survey, Witnesses(placed, vocabulary), judge, teacher.advice).read_all(groups)
    # Pages say what exists, then links to other addresses; bare names join what is there.
    for table, mention in sorted(
        placed, key=lambda x: (x[1].only_adds, bool(x[1].row), not x[1].page, not x[1].link)
    ):
        things.place(mention, table)
    for thing in things.all:
        thing.classes = well_attested(thing.classes, thing.broad_class, vocabulary.crop)


class _BatchReader:
    """Gives like mentions their classes and values."""

    def __init__(self, survey: Survey, witnesses: Witnesses, judge: Judge, advice: Advice) -> None:
        self._survey, self._witnesses, self._judge, self._advice = survey, witnesses, judge, advice
        self._reader = ValueReader(survey.site, survey.vocabulary)
        self._file = FactFile() if survey.site.is_large else None
        self._fillers: dict[str, Filler] = {}

    def read_all(self, groups: Mapping[_Kind, list[Mention]]) -> None:
        known = self._survey.vocabulary.known
        for (_, broad, is_decided), mentions in groups.items():
            # Every batch must see the mentions whose known values show what the slots mean.
            shown = (mention for mention in mentions if name_key(mention.name) in known)
            examples = list(islice(shown, _MAX_EXAMPLES)) if known else []
            for batch in _batches(mentions):
                self._read(list(dict.fromkeys((*batch, *examples))), broad, is_decided=is_decided)
                self._survey.site.make_room()

    def _read(self, batch: list[Mention], broad: str, *, is_decided: bool) -> None:
        notebook, witnesses = self._survey.notebook, self._witnesses
        shown = map(_all_that_is_read, batch) if notebook.is_kept else ()
        key = broad, is_decided, self._advice.on_values, *shown
        testimony, results = notebook.recall(key) or ({}, [])
        if results and witnesses.would_repeat(testimony):
            for mention, values in zip(batch, results, strict=True):
                for name, value in zip(_RESULTS, values, strict=True):
                    setattr(mention, name, value)
        else:
            witnesses.testimony = {}
            self._work_out(batch, broad, is_decided=is_decided)
            notebook.note(key, (witnesses.testimony, list(map(attrgetter(*_RESULTS), batch))))
        for mention in batch:
            mention.forget_facts()

    def _work_out(self, batch: list[Mention], broad: str, *, is_decided: bool) -> None:
        vocabulary, subclasses = self._survey.vocabulary, self._advice.about(broad, "subclass")
        find_classes(batch, broad, vocabulary, subclasses, is_decided=is_decided)
        by_class = defaultdict(list)
        for mention in batch:
            by_class[most_specific(mention.classes, vocabulary.crop)].append(mention)
        for cls, alike in by_class.items():
            if cls not in self._fillers:
                self._fillers[cls] = self._filler(cls)
            assemble(alike, self._fillers[cls].fill(alike), cls)
        site = self._survey.site
        for mention in batch:
            loose = loose_facts(mention, site)
            mention.loose_facts = self._file.put(loose) if self._file and loose else loose

    def _filler(self, cls: str) -> Filler:
        site, vocabulary, notebook = (
            self._survey.site,
            self._survey.vocabulary,
            self._survey.notebook,
        )
        meanings = notebook.result(cls, lambda: Meanings(Destinations(cls, vocabulary), vocabulary))
        pairer = Pairer(meanings, self._reader, self._witnesses, vocabulary)
        return Filler(pairer, self._judge, self._advice, site, vocabulary)


def _all_that_is_read(mention: Mention) -> Hashable:
    said = (tuple(x.items()) for x in (mention.cues, mention.roles or {}, mention.rules or {}))
    return mention.as_shown(), *said, *mention.facts


def _batches(mentions: list[Mention]) -> Iterator[list[Mention]]:
    """Split mentions into batches, so that few facts are held at once.

    Each batch is spread over all the mentions, and so is a fair sample.
    """
    size = sum(1 if each.row else _PAGE_AS_ROWS for each in mentions)
    count, runs = math.ceil(size / MAX_BATCH), list[list[Mention]]()
    for _, group in groupby(mentions, attrgetter("host")):  # so that a page is opened once
        own = list(group)
        runs += (own[first : first + _MAX_RUN] for first in range(0, len(own), _MAX_RUN))
    return (list(chain.from_iterable(runs[first::count])) for first in range(min(count, len(runs))))
