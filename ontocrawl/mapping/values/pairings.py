"""Each column with each property that anything speaks for, and the features of that pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from ontocrawl.mapping.values.columns import ABOVE, LABELLED, WHOLE, Column, Source
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.looks import Cells, looks_of, nouns_in, traits_of
from ontocrawl.mapping.values.meanings import LOOSELY, Matches, Meanings
from ontocrawl.mapping.values.reading import Reader, Value
from ontocrawl.mapping.values.witnesses import Keys, Witnesses, keys_of
from ontocrawl.site.model import Mention, Reference, Traits
from ontocrawl.site.shapes import TEXT
from ontocrawl.text.names import personal
from ontocrawl.text.values import says_nothing
from ontocrawl.text.vocabulary import Vocabulary

_UNMISTAKABLE = ("email", "doi", "price", "phone", "picture", "latitude", "longitude")
_DAYS = ("date", "year")
_EXPECTED = ("email", "doi", "phone", "picture", "date", "year")
_SELF_EVIDENT = ("email", "doi", "isbn", "latitude", "longitude")
"""These mean the same under any label."""
_OF_ONE_THING = ("role", "venue", "organisation")
"""A heading over several things gives none of these."""
_ENDS = {"start": "start", "end": "end", "end date": "end", "end time": "end"}
_WELL_NAMED = 0.8
_MAX_FACTS, _MAX_OF_A_TYPE, _MAX_WITNESSED = 8, 3, 30


@dataclass(eq=False)
class Pairing:
    column: Column
    destination: Destination
    features: Traits
    read: list[tuple[Mention, list[Value]]]
    """What the column's sample gives as values of the property."""


class Pairer:
    """For the mentions of one class."""

    def __init__(
        self, meanings: Meanings, reader: Reader, witnesses: Witnesses, vocabulary: Vocabulary
    ) -> None:
        self.meanings, self.reader = meanings, reader
        self._witnesses, self._vocabulary = witnesses, vocabulary

    def pairings(self, sources: Sequence[Source], mentions: Sequence[Mention]) -> list[Pairing]:
        witnesses, has_known = self._witnesses, self._vocabulary.known
        known = {x: keys for x in mentions if has_known and (keys := witnesses.known(x))}
        known = dict(list(known.items())[:_MAX_WITNESSED])
        columns = (column for source in sources for column in source.columns())
        found = [each for x in columns for each in self._of_column(x, len(mentions), known)]
        _compare_with_named(found)
        return found

    def _of_column(
        self, column: Column, mentions: int, known: dict[Mention, Keys]
    ) -> Iterator[Pairing]:
        cells = [(mention, facts[:_MAX_FACTS]) for mention, facts in column.cells()]
        evidence: dict[Destination, Traits] = defaultdict(dict)
        looks, named = looks_of(column, cells), self._named(column, cells)
        for feature, matches in (
            *self._by_words(column, cells, named),
            *self._by_looks(column, cells, looks),
            ("shows known values", self._agreeing(column, known)),
            ("agrees with their pages", self._agreeing(column, self._own_pages(column, cells))),
        ):
            for destination, strength in matches.items():
                evidence[destination][feature] = strength
        if column.part != WHOLE:  # else it would only repeat the whole field
            unwanted = [x for x in named if f"named by {column.source.key.how}" not in evidence[x]]
            evidence = {x: own for x, own in evidence.items() if x not in unwanted}
        traits = traits_of(column, cells, mentions) if evidence else {}
        for destination, features in evidence.items():
            reader = self.reader
            read = [
                (x, [value for fact in facts for value in reader.values(destination, fact, x.host)])
                for x, facts in cells
                if not all(says_nothing(fact.text) and not fact.image for fact in facts)
                or facts[0].links
            ]
            if any(values for _, values in read):
                pairing = Pairing(column, destination, features, [x for x in read if x[1]])
                features["unreadable"] = 1 - len(pairing.read) / len(read)
                features |= self._against(pairing, named, looks, traits)
                features |= self._of_names(pairing) if destination.kind == "relation" else {}
                yield pairing

    def _named(self, column: Column, cells: Cells) -> Matches:
        """By its label."""
        mention, (fact, *_) = cells[0]
        how = column.source.key.how
        return {} if how == "shape" else self.meanings.named(fact.label, how, mention.host)

    def _by_words(
        self, column: Column, cells: Cells, named: Matches
    ) -> Iterator[tuple[str, Matches]]:
        """A part has its field's label only for a property that wants just that part."""
        mention, (fact, *_) = cells[0]
        how, page = column.source.key.how, mention.host
        hint = Counter(facts[0].hint for _, facts in cells).most_common(1)[0][0]
        hint = "" if how in LABELLED else hint
        if end := _ENDS.get(column.shape):
            for words in filter(None, (fact.label, *hint.split(", ")[:2])):
                whole = self.meanings.named(words, "hint", page)
                ended = self.meanings.named(f"{words} {end}", "hint", page)
                yield (
                    "named as an end",
                    {x: _strength(y) for x, y in ended.items() if x not in whole},
                )
            return
        if column.part == WHOLE and max(named.values(), default=0) < _WELL_NAMED:
            for kind, words in (
                ("label", fact.label * (how in LABELLED)),
                ("hint", hint.partition(",")[0]),
            ):
                found = self.meanings.resembling(words, how if kind == "label" else kind, page)
                yield (
                    f"resembles its {kind if how != 'script' else 'key'}",
                    {x: y for x, y in found.items() if y > 0.3},
                )
        meant = self.meanings.for_shape(column.shape, page.language)
        for feature, matches in ((how, named), ("hint", self.meanings.named(hint, "hint", page))):
            yield (
                f"named by {feature}",
                {
                    destination: _strength(match)
                    for destination, match in matches.items()
                    if column.part == WHOLE or destination in meant or _wants(destination, column)
                    if feature != "hint" or destination.kind != "relation" or column.part
                },
            )

    def _by_looks(
        self, column: Column, cells: Cells, looks: Traits
    ) -> Iterator[tuple[str, Matches]]:
        meanings, shape, code = self.meanings, column.shape, cells[0][0].host.language
        is_person = meanings.destinations.cls in self._vocabulary.person_classes
        if shape == WHOLE:
            is_short = all(len(facts[0].text) < 40 for _, facts in cells)
            choices = meanings.destinations.choices if is_short else []
            yield "is one of its choices", dict.fromkeys(choices, 1.0)
            return
        if shape == TEXT:  # words may be of any sort, though none of them is known to be
            is_above = column.source.key.how in ABOVE
            possible = ["role"] if is_person else ["category", *["venue"] * (not is_above)]
            looks = dict.fromkeys(possible, 0.0) | looks
            looks = {x: y for x, y in looks.items() if not (is_above and x in _OF_ONE_THING)}
            kinds: Counter[Destination] = Counter()
            for _, facts in cells:
                kinds.update(
                    {x for noun in nouns_in(facts[0].text, code) for x in meanings.above(noun)}
                )
            yield (
                "kinds of its noun",
                {x: n / len(cells) for x, n in kinds.items() if 3 * n > len(cells)},
            )
        for sort, share in looks.items():
            matches = meanings.for_shape(sort.removeprefix("next "), code)
            close = {x: match for x, match in matches.items() if match > LOOSELY}
            best = max(close.values(), default=0)
            if shape != TEXT or sort in possible:
                yield f"meant for {sort}", dict.fromkeys(close, 1.0)
            yield (
                "another is meant for it more",
                {x: min(1, (best - y) ** 0.15) for x, y in close.items()},
            )
            if shape == TEXT:
                yield f"words of {sort}", dict.fromkeys(close, share)
            elif not close:
                yield (
                    "loosely meant for its shape",
                    dict.fromkeys(matches, 1 / max(1, len(matches))),
                )
        if len(typed := meanings.of_type(shape)) <= _MAX_OF_A_TYPE:
            is_plain = shape in ("number", "website")
            feature = "only one of its plain type" if is_plain else "only one of its type"
            yield feature, dict.fromkeys(typed, 1 / max(1, len(typed)) ** 2)

    def _own_pages(self, column: Column, cells: Cells) -> dict[Mention, Keys]:
        return {mention: self._witnesses.on_its_page(mention) for mention, _ in cells}

    def _agreeing(self, column: Column, witnessed: dict[Mention, Keys]) -> Matches:
        """For each property, in how many of the cases that can be checked it has that value."""
        agreed: Counter[str] = Counter()
        checked: Counter[str] = Counter()
        for mention, known in witnessed.items():
            if known and (facts := column.facts_of(mention)[:_MAX_FACTS]):
                shown = {key for fact in facts for key in keys_of(fact.text, mention.host.locale)}
                checked.update(known.keys())
                agreed.update(prop for prop, keys in known.items() if keys & shown)
        usable = self.meanings.destinations.by_property
        shares = {
            usable[x]: count / (checked[x] + 0.3) for x, count in agreed.items() if x in usable
        }
        return {destination: share for destination, share in shares.items() if share > 0.5}

    def _against(self, pairing: Pairing, named: Matches, looks: Traits, traits: Traits) -> Traits:
        column, destination, features = pairing.column, pairing.destination, pairing.features
        how, code = column.source.key.how, pairing.read[0][0].host.language
        own = features.get(f"named by {how}", 0) if how != "plain" else 0
        # A field that is labelled for a publisher or an advisor may well end with the date.
        rivals = (y for x, y in named.items() if column.shape not in _DAYS or not x.takes_any_text)
        best = max(own, _strength(max(rivals, default=0)))
        resembles = features.get("resembles its label", 0)
        is_guess = (1 - max(own, resembles)) * (1 - features.get("shows known values", 0))

        def is_meant(shape: str) -> float:
            return self.meanings.for_shape(shape, code).get(destination, 0)

        is_free = destination.takes_any_text
        is_labelled = (
            how in LABELLED and not (own or resembles) and column.shape not in _SELF_EVIDENT
        )
        wanted = [x for x in _EXPECTED if is_meant(x) > 0.9 and is_free]
        clashing = (looks.get(x, 0) for x in _UNMISTAKABLE if not is_meant(x))
        return {
            **{f"{name}, unnamed": value * is_guess for name, value in traits.items()},
            **{name: traits[name] for name in ("hidden", "far", "aside")},
            "prose, for a short value": traits["prose"] * (not is_meant("description")),
            "the first words under a person": traits["first"] * features.get("meant for role", 0),
            "few different categories": traits["few different"]
            * features.get("meant for category", 0),
            "another property is named better": (best - own) * (column.shape not in _SELF_EVIDENT),
            "labelled as something else": is_labelled,
            "a part of its field": bool(column.part and own) and not is_meant(column.shape),
            "a piece of a line": how == "piece",
            f"a category by its {how}": how in ABOVE and "meant for category" in features,
            "in italics, for a venue": traits["italic"] * features.get("meant for venue", 0),
            "a citation's": how == "shape",
            "a machine's date": how == "time",
            "looks like something else": is_free * max(clashing, default=0),
            "lacks the looks": bool(wanted)
            * (1 - max((looks.get(x, 0) for x in wanted), default=0)),
            "has no domain": not self._vocabulary.ontology.is_made_for(
                destination.prop, destination.owner
            ),
            "through another object": bool(destination.via),
        }

    def _of_names(self, pairing: Pairing) -> Traits:
        """How well the things that it names suit the property's range."""
        vocabulary, prop = self._vocabulary, pairing.destination.prop
        names = [x for _, values in pairing.read for x in values[:4] if isinstance(x, Reference)]
        members = {
            cls for union in prop.range for cls in union
        } & vocabulary.ontology.classes.keys()
        placed = [self._witnesses.classes_of(each.name, each.link) for each in names]

        def suits(cls: str) -> bool:
            return not members or any(vocabulary.are_kin(cls, each) for each in members)

        people = fmean(personal(each.name) for each in names)
        for_people = members & vocabulary.person_classes
        fitting = fmean(any(map(suits, classes)) for classes in placed)
        return {
            "names things of its range": fitting,
            "names things of other classes": fmean(map(bool, placed)) - fitting,
            "no people, for people": (bool(members) and for_people == members)
            * max(0, 0.8 - people - fitting),
            "people, for other things": (bool(members) and not for_people)
            * max(0, people - fitting),
        }


def _strength(match: float) -> float:
    return min(1.0, max(0.0, (match - 0.4) / 0.6))


def _wants(destination: Destination, column: Column) -> bool:
    """Whether a value of its type may be a part of a text, and this the part."""
    types = " ".join(destination.datatypes).lower()
    return column.shape in ("date", "year", "time", "duration") and column.shape in types


def _compare_with_named(pairings: Sequence[Pairing]) -> None:
    """A column that repeats what a label or embedded data gives as a property is that property."""

    def keys(values: list[Value]) -> set[str]:
        return {x.name if isinstance(x, Reference) else x.value for x in values}

    named: dict[tuple[Mention, Destination], list[tuple[Source, set[str]]]] = defaultdict(list)
    for each in pairings:
        if max(each.features.get(f"named by {how}", 0) for how in LABELLED[:4]) > 0.8:
            for mention, values in each.read:
                named[mention, each.destination].append((each.column.source, keys(values)))
    for each in pairings:
        outcomes = [
            any(keys(values) & other for other in others)
            for mention, values in each.read
            if (
                others := [
                    x
                    for source, x in named.get((mention, each.destination), ())
                    if source is not each.column.source
                ]
            )
        ]
        each.features["agrees with a named column"] = sum(outcomes) / (len(outcomes) + 1)
        each.features["differs from a named column"] = outcomes.count(False) / (len(outcomes) + 1)
