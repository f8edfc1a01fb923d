"""Each column with each property that anything speaks for, and the features of that pair."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from ontocrawl.items import Attribute
from ontocrawl.mapping.values.columns import LABELLED, WHOLE, FactColumn, FactSource
from ontocrawl.mapping.values.destinations import Destination
from ontocrawl.mapping.values.evidence import MAX_FACTS, agreeing, by_looks, by_words, strength
from ontocrawl.mapping.values.looks import FactCells, shape_shares, traits_of
from ontocrawl.mapping.values.meanings import Matches, Meanings
from ontocrawl.mapping.values.reading import Value, ValueReader
from ontocrawl.mapping.values.witnesses import Keys, Witnesses
from ontocrawl.site.fact_model import ABOVE, Reference
from ontocrawl.site.model import Mention, Traits
from ontocrawl.text.names import personal
from ontocrawl.text.values import says_nothing
from ontocrawl.text.vocabulary import Vocabulary

_UNMISTAKABLE = ("email", "doi", "price", "phone", "picture", "latitude", "longitude")
_DAYS = ("date", "year")
_EXPECTED = ("email", "doi", "phone", "picture", *_DAYS)
"""A property that is meant for one of these takes little else."""
_SELF_EVIDENT = ("email", "doi", "isbn", "latitude", "longitude")
"""These mean the same under any label."""
_BY_TRUST = ("heading", "meta", "label", "markup")
_MAX_WITNESSED, _WELL_NAMED = 30, 0.6


@dataclass(eq=False)
class Pairing:
    column: FactColumn
    destination: Destination
    features: Traits
    read: list[tuple[Mention, list[Value]]]
    """What the column's sample gives as values of the property."""

    @property
    def trust(self) -> int:
        """The rank of the way in which the site gives the column the property's name, or 0."""
        how = self.column.source.key.how
        is_named = how in _BY_TRUST and self.features.get(f"named by {how}", 0) > _WELL_NAMED
        return 1 + _BY_TRUST.index(how) if is_named else 0


class Pairer:
    """Pairs columns with the properties that they may hold, for the mentions of one class."""

    def __init__(
        self, meanings: Meanings, reader: ValueReader, witnesses: Witnesses, vocabulary: Vocabulary
    ) -> None:
        self.meanings, self.reader = meanings, reader
        self._witnesses, self._vocabulary = witnesses, vocabulary
        self._is_person = meanings.destinations.cls in vocabulary.person_classes

    def pairings(self, sources: Sequence[FactSource], mentions: Sequence[Mention]) -> list[Pairing]:
        witnesses, has_known = self._witnesses, self._vocabulary.known
        known = {x: keys for x in mentions if has_known and (keys := witnesses.known(x))}
        known = dict(list(known.items())[:_MAX_WITNESSED])
        columns = (column for source in sources for column in source.columns())
        found = [each for x in columns for each in self._of_column(x, len(mentions), known)]
        _compare_with_named(found)
        return found

    def _of_column(
        self, column: FactColumn, mentions: int, known: dict[Mention, Keys]
    ) -> Iterator[Pairing]:
        cells = [(mention, facts[:MAX_FACTS]) for mention, facts in column.cells()]
        meanings, how, (mention, (fact, *_)) = self.meanings, column.source.key.how, cells[0]
        named = {} if how == "shape" else meanings.named(fact.label, how, mention.host)
        looks, own_pages = (
            shape_shares(column, cells),
            {x: self._witnesses.on_its_page(x) for x, _ in cells},
        )
        evidence: dict[Destination, Traits] = defaultdict(dict)
        for feature, matches in (
            *by_words(column, cells, named, meanings),
            *by_looks(column, cells, looks, meanings, is_person=self._is_person),
            ("shows known values", agreeing(column, known, meanings)),
            ("agrees with their pages", agreeing(column, own_pages, meanings)),
        ):
            for destination, value in matches.items():
                evidence[destination][feature] = value
        traits = traits_of(column, cells, mentions) if evidence else {}
        for destination, features in evidence.items():
            if column.part != WHOLE and destination in named and f"named by {how}" not in features:
                continue  # it would only repeat the whole field
            read = list(self._read(destination, cells))
            if any(values for _, values in read):
                pairing = Pairing(column, destination, features, [x for x in read if x[1]])
                features["unreadable"] = 1 - len(pairing.read) / len(read)
                features |= self._of_its_label(pairing, named, traits)
                features |= self._of_its_looks(pairing, looks, traits)
                features |= self._of_its_names(pairing) if destination.kind == "relation" else {}
                yield pairing

    def _read(
        self, destination: Destination, cells: FactCells
    ) -> Iterator[tuple[Mention, list[Value]]]:
        for mention, facts in cells:
            if any(fact.image or fact.links or not says_nothing(fact.text) for fact in facts):
                read = (self.reader.values(destination, fact, mention.host) for fact in facts)
                yield mention, [value for values in read for value in values]

    def _of_its_label(self, pairing: Pairing, named: Matches, traits: Traits) -> Traits:
        column, features, how = pairing.column, pairing.features, pairing.column.source.key.how
        own, resembles = features.get(f"named by {how}", 0), features.get("resembles its label", 0)
        is_guess = (1 - max(own, resembles)) * (1 - features.get("shows known values", 0))
        # A field that is labelled for a publisher or an advisor may well end with the date.
        rivals = (y for x, y in named.items() if column.shape not in _DAYS or not x.takes_any_text)
        lead = max(0, strength(max(rivals, default=0)) - own)
        needs_a_label = column.shape not in _SELF_EVIDENT
        is_made = self._vocabulary.ontology.is_made_for
        return {
            **{f"{name}, unnamed": value * is_guess for name, value in traits.items()},
            **{name: traits[name] for name in ("hidden", "far", "aside")},
            "another property is named better": lead * needs_a_label,
            "labelled as something else": how in LABELLED
            and not (own or resembles)
            and needs_a_label,
            "a piece of a line": how == "piece",
            "a citation's": how == "shape",
            "a machine's date": how == "time",
            f"a category by its {how}": how in ABOVE and "meant for category" in features,
            "has no domain": not is_made(pairing.destination.prop, pairing.destination.owner),
            "through another object": bool(pairing.destination.via),
        }

    def _of_its_looks(self, pairing: Pairing, looks: Traits, traits: Traits) -> Traits:
        destination, has, code = (
            pairing.destination,
            pairing.features.get,
            pairing.read[0][0].host.language,
        )

        def is_meant(shape: str) -> float:
            return self.meanings.for_shape(shape, code).get(destination, 0)

        is_free = destination.takes_any_text
        wanted = [looks.get(x, 0) for x in _EXPECTED if is_meant(x) > 0.9 and is_free]
        clashing = (looks.get(x, 0) for x in _UNMISTAKABLE if not is_meant(x))
        texts = (x[0].value for _, x in pairing.read if isinstance(x[0], Attribute))
        best = self._vocabulary.classes(code).best
        return {
            "classes' names, for a venue": has("meant for venue", 0)
            and sum(best(text) > 0.9 for text in texts) / len(pairing.read),
            "prose, for a short value": traits["prose"] * (not is_meant("description")),
            "the first words under a person": traits["first"] * has("meant for role", 0),
            "few different categories": traits["few different"] * has("meant for category", 0),
            "in italics, for a venue": traits["italic"] * has("meant for venue", 0),
            "looks like something else": is_free * max(clashing, default=0),
            "lacks the looks": 1 - max(wanted, default=1),
        }

    def _of_its_names(self, pairing: Pairing) -> Traits:
        """Score how well the things that a column names suit the property's range."""
        vocabulary, prop = self._vocabulary, pairing.destination.prop
        names = [x for _, values in pairing.read for x in values[:4] if isinstance(x, Reference)]
        members = {x for union in prop.range for x in union if x in vocabulary.ontology.classes}
        placed = [self._witnesses.classes_of(each.name, each.link) for each in names]

        def suits(cls: str) -> bool:
            return not members or any(vocabulary.are_kin(cls, each) for each in members)

        people = fmean(personal(each.name) for each in names)
        for_people = len(members & vocabulary.person_classes) / len(members) if members else 0.5
        fitting = fmean(any(map(suits, classes)) for classes in placed)
        return {
            "names things of its range": fitting,
            "names things of other classes": fmean(map(bool, placed)) - fitting,
            "no people, for people": (for_people == 1) * max(0, 0.8 - people - fitting),
            "people, for other things": (for_people == 0) * max(0, people - fitting),
        }


def _compare_with_named(pairings: Sequence[Pairing]) -> None:
    """Add features for whether a column repeats a more trusted column's values of a property.

    If it does, it holds that property.
    """

    def texts(values: list[Value]) -> set[str]:
        return {x.name if isinstance(x, Reference) else x.value for x in values}

    named: dict[tuple[Mention, Destination], list[tuple[int, set[str]]]] = defaultdict(list)
    for each in (each for each in pairings if each.trust):
        for mention, values in each.read:
            named[mention, each.destination].append((each.trust, texts(values)))
    for each in pairings:
        outcomes, own = [], each.trust
        for mention, values in each.read:
            if others := [
                x for trust, x in named.get((mention, each.destination), ()) if trust > own
            ]:
                outcomes.append(any(texts(values) & other for other in others))
        each.features["agrees with a named column"] = sum(outcomes) / (len(outcomes) + 1)
        each.features["differs from a named column"] = outcomes.count(False) / (len(outcomes) + 1)
