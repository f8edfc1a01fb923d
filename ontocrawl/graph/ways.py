"""Decide which property, if any, a set of like associations states, and which way round."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple

from ontocrawl.graph.associations import HOLDING, Association
from ontocrawl.graph.references import Statement
from ontocrawl.graph.things import Pair, Thing, pair_of
from ontocrawl.items import Evidence
from ontocrawl.lessons import INVERSE
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.models import Judge, by_the_models
from ontocrawl.mapping.values.slots import ADVISED
from ontocrawl.ontology.model import Property, local_name
from ontocrawl.site.model import Column, Traits
from ontocrawl.site.pages import Template
from ontocrawl.text.overlaps import Overlaps
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

ACCEPT = -0.4
"""In log-odds."""
_SAMPLE = 60
_MIN_MATCH = 0.65
_USUAL = ("author", "place", "organisation", "category")
"""The shapes whose properties a bare name most often stands for."""


class Way(NamedTuple):
    prop: Property
    forward: bool
    """Whether it runs from an association's source to its target."""


@dataclass(eq=False)
class Tie:
    """Like associations, as statements of one property."""

    associations: list[Association]
    way: Way
    features: Traits
    score: float = 0.0
    advice: Evidence | None = None

    def statements(self) -> list[Statement]:
        (prop, forward), evidence = self.way, (self.advice or by_the_models(self.score),)
        found = (each.statement(prop, forward=forward) for each in self.associations)
        return [each._replace(evidence=evidence) for each in found]


class WayChooser:
    def __init__(
        self, classes: Mapping[Thing, str], vocabulary: Vocabulary, judge: Judge, advice: Advice
    ) -> None:
        self.classes, self.vocabulary, self._judge = classes, vocabulary, judge
        self.fitting, self.ways, self._advice = cache(self._fitting), cache(self._ways), advice

    def best_ties(
        self, sets: Sequence[list[Association]], labelled: Sequence[Statement]
    ) -> list[Tie]:
        """Return each set of like associations' likeliest way, however unlikely; surest first."""
        stated: dict[tuple[Thing, str], set[Thing]] = defaultdict(set)
        for source, prop, target, *_ in labelled:
            stated[source, prop.iri].add(target)
            for inverse in prop.inverses:
                stated[target, inverse].add(source)
        pairs = Counter(x for own in sets for x in {pair_of(*each[:2]) for each in own})
        best = []
        for own in sets:
            cls, name = own[0].source.broad_class, self.id_of(own[0])
            if advised := self._advice.about(cls, "relation").get(name):
                if said := self.vocabulary.crop.properties.get(advised.removeprefix(INVERSE)):
                    by = self._advice.evidence(cls, "relation", name)
                    best.append(Tie(own, Way(said, advised == said.iri), {}, ADVISED, by))
            elif ties := list(self._ties(own, stated, pairs)):
                for tie, score in zip(ties, self._judge(ties), strict=True):
                    tie.score = score
                best.append(max(ties, key=lambda tie: tie.score))
        return sorted(best, key=lambda tie: -tie.score)

    def general_ways(self, one: str, other: str) -> list[Way]:
        """Return the most general properties made for two classes, and only one way round."""
        ways = [x for x in self.ways(one, other) if x.prop.domain and x.prop.range]
        ways = [x for x in ways if Way(x.prop, not x.forward) not in ways]
        general = {iri for prop, _ in ways for iri in (prop.iri, *prop.inverses)}
        return [way for way in ways if general.isdisjoint(way.prop.parents)]

    def sets_of(self, found: Iterable[Association]) -> list[list[Association]]:
        """Group like associations into sets, with each pair of things once in a set."""
        sets: dict[object, dict[object, Association]] = defaultdict(dict)
        for each in found:
            key = each.kind, each.place, self._label(each), *(x.broad_class for x in each[:2])
            sets[key].setdefault(each[:2], each)
        return [list(own.values()) for own in sets.values()]

    def id_of(self, one: Association) -> str:
        """Return the id of an association's set, which is the same from crawl to crawl.

        Sets that are much alike share it.
        """
        places = one.place if type(one.place) is tuple else (one.place,)
        lasting = [
            x.key if isinstance(x, Column) else x for x in places if not isinstance(x, Template)
        ]
        target = local_name(self.vocabulary.family(one.target.broad_class)[-1])
        return f"{target} {one.kind} #{zlib.crc32(repr((lasting, self._label(one))).encode()):08x}"

    def _label(self, one: Association) -> str:
        is_named = self.vocabulary.properties(one.page.language).best(one.label) >= _MIN_MATCH
        return plain(one.label) * is_named

    def _fitting(self, source: str, target: str) -> list[Property]:
        allows = self.vocabulary.ontology.allows
        return [x for x in self.vocabulary.crop.properties_of(source) if allows(x, source, target)]

    def _ways(self, one: str, other: str) -> list[Way]:
        forth, back = self.fitting(one, other), self.fitting(other, one)
        inverses = {iri for prop in forth for iri in prop.inverses}
        return [Way(x, True) for x in forth] + [
            Way(x, False) for x in back if x.iri not in inverses
        ]

    def _ties(
        self,
        own: list[Association],
        stated: Mapping[tuple[Thing, str], set[Thing]],
        pairs: Counter[Pair],
    ) -> Iterable[Tie]:
        sample = own[:: len(own) // _SAMPLE + 1]
        classes = Counter((self.classes[x.source], self.classes[x.target]) for x in sample)
        fits: Counter[Way] = Counter()
        for pair, count in classes.items():
            fits.update(dict.fromkeys(self.ways(*pair), count))
        if not fits:
            return
        first, general = own[0], self.general_ways(*classes.most_common(1)[0][0])
        matches = self.vocabulary.properties(first.page.language).match(first.label)
        matches = {iri: match for iri, match in matches.items() if match >= _MIN_MATCH}
        if first.label and not matches:  # as "Team" over a list is short for "team member"
            alike = Overlaps({way.prop.iri: way.prop.labels for way in fits if way.forward})
            scores = alike.of(first.label, first.page.language)
            matches = {iri: score for iri, score in scores.items() if score >= _MIN_MATCH}
        shared = self._of_set(own, sample, pairs)
        for way, count in fits.items():
            names = {way.prop.iri} if way.forward else way.prop.inverses
            match = max((matches.get(iri, 0) for iri in names), default=0)
            best = max((x for iri, x in matches.items() if iri != way.prop.iri), default=0)
            meaning, is_bound = self._of_meaning(way, first), way.prop.domain and way.prop.range
            if (
                match
                or is_bound
                or meaning["the usual property"]
                or meaning["called after its values' class"]
            ):
                features = {
                    "named by its label": match,
                    "its label names another property": max(0, best - match),
                    "the only way": general == [way],
                    "one of few ways": (way in general) / len(general or [0]),
                    "fits only some": 1 - count / len(sample),
                    **{f"{name}, unnamed": x * (1 - match) for name, x in shared.items()},
                    "has no domain or no range": not (is_bound or match),
                    **meaning,
                    **self._of_statements(way, own, stated),
                }
                yield Tie(own, way, features)

    def _of_set(
        self, own: list[Association], sample: list[Association], pairs: Counter[Pair]
    ) -> Traits:
        first, vocabulary = own[0], self.vocabulary
        sources, targets = {x.source for x in own}, {x.target for x in own}
        is_person = first.target.broad_class in vocabulary.person_classes
        names_class = vocabulary.classes(first.page.language).best(first.label) >= _MIN_MATCH
        return {
            first.kind: 1.0,
            "of one family": vocabulary.are_kin(first.source.broad_class, first.target.broad_class),
            "nearly all with all": len(own) / (len(sources) * len(targets)) * (len(sources) > 2),
            "many people to one": is_person * min(2, max(0, math.log(len(own) / len(sources) / 5))),
            "a lone case": len(sources) == 1,
            "few cases": 1 / len(own),
            "shown elsewhere too": fmean(pairs[pair_of(*x[:2])] > 1 for x in sample),
            "its label names a class": names_class,
        }

    def _of_meaning(self, way: Way, first: Association) -> Traits:
        vocabulary, (prop, forward) = self.vocabulary, way
        value = first.target if forward else first.source
        code = first.page.language

        def is_meant(shape: str, iris: Iterable[str]) -> float:
            return max((vocabulary.properties_for(shape, code).get(x, 0) for x in iris), default=0)

        holds = max(is_meant("holding", [prop.iri]), is_meant("within", prop.inverses))
        within = max(is_meant("within", [prop.iri]), is_meant("holding", prop.inverses))
        nests = (holds - within) * (1 if forward else -1) * (1 if first.kind in HOLDING else -1)
        named = (vocabulary.classes("en").match(label.text) for label in prop.labels[:1])
        above = vocabulary.ontology.above[self.classes[value]]
        members = {member for union in prop.range for member in union}
        is_person = value.broad_class in vocabulary.person_classes
        usual = [shape for shape in _USUAL if is_person == (shape == "author")]
        return {
            "the usual property": max(is_meant(shape, [prop.iri]) for shape in usual) ** 8,
            "called after its values' class": any(
                x in above and y > 0.8 for own in named for x, y in own.items()
            ),
            "made for its values' class": value.broad_class in members,
            "nested as it says": max(0, nests),
            "nested against what it says": max(0, -nests),
        }

    def _of_statements(
        self,
        way: Way,
        own: list[Association],
        stated: Mapping[tuple[Thing, str], set[Thing]],
    ) -> Traits:
        """Return features for how a way agrees with what labels state and the property allows."""
        prop, forward = way
        values: dict[Thing, set[Thing]] = defaultdict(set)
        for source, target, *_ in own:
            values[source if forward else target].add(target if forward else source)
        told = ((found, stated.get((subject, prop.iri))) for subject, found in values.items())
        checks = [value in others for found, others in told if others for value in found]
        is_single = self.vocabulary.ontology.is_single(prop, self.classes[next(iter(values))])
        return {
            "agrees with labels": sum(checks) / (len(checks) + 1),
            "differs from labels": checks.count(False) / (len(checks) + 1),
            "several values, where one is allowed": is_single * (1 - len(values) / len(own)),
        }
