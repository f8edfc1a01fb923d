"""Round one: what a collection's own surroundings say about its class."""

from collections import Counter, defaultdict
from statistics import fmean

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.traits import sample_of
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.values.shapes import shapes_in
from ontocrawl.matching.lemmas import is_common_word
from ontocrawl.matching.names import name_key, personal
from ontocrawl.matching.text import words
from ontocrawl.matching.vocabulary import Vocabulary

_ABOUT_THE_PAGE = ("page title", "page address", "link to the page", "outer heading")
_ABOUT_THE_MEMBER = ("column header", "type word", "markup type", "word in the name", "title")
_TELLING_SHAPES = ("price", "doi", "isbn", "venue", "code")
_HANDLE_LIKENESS = 0.4
_FILLS_PAGE = 0.5
_TIE_BREAK = 0.995
_LABEL_SAMPLE = 12
_MAX_OWNERS = 4
"""A property that more classes than this declare as theirs suggests none of them."""


def weigh_evidence(collection: Collection, vocabulary: Vocabulary) -> None:
    if collection.own_evidence is None:
        collection.evidence = _from_cues(collection, vocabulary)
        for cls, share in _known_names(collection, vocabulary).items():
            collection.evidence.setdefault(cls, {})["known names"] = weights.KNOWN_NAMES * share
        asked = Counter(m.host.answers_for for m in collection.members if m.record)
        for cls, count in (pair for pair in asked.items() if pair[0]):
            points = weights.ANSWERS * count / len(collection.members)
            collection.evidence.setdefault(cls, {})["answers a search for the class"] = points
        for cls in sorted({*collection.evidence, *_suggested_by_fields(collection, vocabulary)}):
            add_class_fit(collection, cls, vocabulary)
        collection.own_evidence = collection.evidence
    collection.evidence = {cls: dict(points) for cls, points in collection.own_evidence.items()}


def add_class_fit(collection: Collection, cls: str, vocabulary: Vocabulary) -> None:
    """How well the members' fields and names suit a class."""
    points, members = collection.evidence.setdefault(cls, {}), sample_of(collection)
    own = _specific_properties(cls, vocabulary)
    # Reading fields is dear, and they cannot save what does not look like a set of things.
    is_credible = sum(collection.traits.values()) > weights.MIN_TRAITS
    found = _named_properties(collection, vocabulary) if is_credible else {}
    if fitting := sum(share for iri, share in found.items() if iri in own):
        points["field labels"] = weights.FIELD_LABELS * (1 - weights.PER_FIELD_LABEL**fitting)
    if cls in vocabulary.person_classes or collection.has_other_name_column:
        share = fmean(personal(member.name, member.host.language) for member in members)
        if cls not in vocabulary.person_classes:
            points["personal names"] = weights.IMPERSONAL_NAMES * share**2
        else:
            other = 1 - share - _HANDLE_LIKENESS * fmean(map(_may_be_handle, members))
            cost = weights.IMPERSONAL_NAMES
            cost = weights.WRONG_COLUMN if collection.has_other_name_column else cost
            points["personal names"] = weights.PERSONAL_NAMES * share + cost * other**2


def _may_be_handle(member: Member) -> bool:
    is_word = member.name.replace("-", "").isidentifier()
    return is_word and not is_common_word(member.name, member.host.language)


def _specific_properties(cls: str, vocabulary: Vocabulary) -> set[str]:
    properties = vocabulary.crop.reachable_properties(cls)
    return {prop.iri for prop in properties if prop.domain or prop.expected_on}


def _suggested_by_fields(collection: Collection, vocabulary: Vocabulary) -> set[str]:
    """The classes whose own properties the fields name, and people where the names are people's."""
    if sum(collection.traits.values()) < 1.5:
        return set()
    crop = vocabulary.crop
    found = set()
    for iri in _named_properties(collection, vocabulary):
        owners = {m for union in crop.properties[iri].domain for m in union if m in crop.classes}
        if owners & crop.dependents:
            owners = set(crop.children[None])
        found |= owners - crop.dependents if len(owners) <= _MAX_OWNERS else set()
    return found


def _named_properties(collection: Collection, vocabulary: Vocabulary) -> dict[str, float]:
    """The properties that the fields name, each with the share of members that have it."""
    if collection.named_properties is None:
        members = collection.members[:: len(collection.members) // _LABEL_SAMPLE + 1]
        found: Counter[str] = Counter()
        for member in members:
            code, matches = member.host.language, []
            for fact in member.facts[:300]:
                if fact.how in ("label", "unit", "heading", "markup"):
                    matches.append(vocabulary.properties(code).match(fact.label))
                shapes = [fact.label] if fact.how == "shape" else []
                if member.record and fact.how == "plain":
                    shapes = [
                        shape for shape, _ in shapes_in(fact, code) if shape in _TELLING_SHAPES
                    ]
                matches += [vocabulary.properties_for(shape, code) for shape in shapes]
            found.update(
                {max(m, key=m.__getitem__) for m in matches if m and max(m.values()) >= 0.8}
            )
        collection.named_properties = {iri: count / len(members) for iri, count in found.items()}
    return collection.named_properties


def _from_cues(collection: Collection, vocabulary: Vocabulary) -> dict[str, dict[str, float]]:
    members = sample_of(collection)
    evidence: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for member in members:
        matches = _cue_matches(member, vocabulary)
        for kind, classes in matches.items():
            weight = weights.CUES[kind] / len(members)
            if kind == "page title" and _is_headed_by_title(member):
                weight = weights.TITLE_AS_HEADING / len(members)
            if kind in _ABOUT_THE_PAGE:
                weight *= min(1.0, 0.3 + 2 * collection.prominence)
            for cls, match in classes.items():
                evidence[cls][kind] += weight * match
                if kind == "heading" and _is_just_named(member, match, vocabulary):
                    evidence[cls]["heading is just the class"] += weights.BARE_HEADING / len(
                        members
                    )
    return {cls: dict(points) for cls, points in evidence.items()}


def _is_headed_by_title(member: Member) -> bool:
    """Whether its list fills the page and has no heading."""
    return member.share >= _FILLS_PAGE and not member.cues.get("heading")


def _is_just_named(member: Member, match: float, vocabulary: Vocabulary) -> bool:
    """Whether a heading such as "Courses" stands over plain names, which no menu has."""
    is_plain = not member.link and not member.is_furniture and not vocabulary.is_large
    if not is_plain or match < weights.WHOLE_LABEL or not member.record:
        return False
    heading, classes = member.cues["heading"][0], vocabulary.classes(member.host.language)
    return member.record.parent < 0 and any(map(classes.is_plural, words(heading)))


def _cue_matches(member: Member, vocabulary: Vocabulary) -> dict[str, dict[str, float]]:
    found: dict[str, dict[str, float]] = {}
    for kind, texts in member.all_cues():
        matcher = vocabulary.classes("en" if kind == "markup type" else member.host.language)
        match_text = matcher.match if kind in _ABOUT_THE_MEMBER else matcher.match_plural
        for cls, match in (pair for text in texts for pair in match_text(text).items()):
            if match < weights.MIN_NAMING and (kind == "word in the name" or vocabulary.is_large):
                continue
            match *= 1 if match >= weights.MIN_NAMING else weights.HINT
            classes = found.setdefault(kind, {})
            for level, above in enumerate(vocabulary.family(cls)):
                classes[above] = max(classes.get(above, 0.0), match * weights.PER_LEVEL**level)
    strong = (found[kind] for kind in weights.NEAR_CUES if kind in found)
    if near := next((each for each in strong if max(each.values()) >= weights.MIN_SHADOWING), None):
        for classes in found.values():
            for cls in classes:
                classes[cls] *= (
                    weights.SHADOWED if near.keys().isdisjoint(vocabulary.family(cls)) else 1
                )
    return found


def _known_names(collection: Collection, vocabulary: Vocabulary) -> dict[str, float]:
    """For each class, how sure the names that OB already holds make us (NECOW, step iii-B)."""
    crop = vocabulary.crop
    counts: Counter[str] = Counter()
    # A page repeats its own name in lists that are about other things.
    listed = (m for m in collection.members if not (m.record and m.name == m.host.name))
    keys = {name_key(member.name) for member in listed} & vocabulary.known.keys()
    for key in sorted(keys):
        types = {crop.stand_in(t) for known in vocabulary.known[key] for t in known.types}
        counts.update(
            {above for t in types & crop.classes.keys() for above in vocabulary.family(t)}
        )
    tops = {vocabulary.family(cls)[-1] for cls in counts}
    placed = min(len(keys), sum(counts[top] for top in tops))
    # A menu or an index holds a little of everything, known names included.
    trust = 1 - 0.8 * fmean(member.is_furniture for member in sample_of(collection))
    trust *= 0.5 if "inside a thing's page" in collection.traits else 1  # they may be its values
    chance = min(0.7, len(collection.members) / 100)
    # One common name may be chance, and three hardly are. Of equals, the broader class is safer.
    return {
        cls: (1 - 0.75 ** ((count - chance) ** 2))
        * trust
        * (count / placed) ** 3
        * _TIE_BREAK ** len(vocabulary.family(cls))
        for cls, count in sorted(counts.items())
    }
