"""Round one: what a collection's own surroundings say about its class."""

from collections import Counter, defaultdict
from statistics import fmean

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.traits import sample_of
from ontocrawl.matching.names import name_key, personal
from ontocrawl.matching.vocabulary import Vocabulary

_ABOUT_THE_PAGE = ("page title", "page address", "link to the page", "outer heading")


def weigh_evidence(collection: Collection, vocabulary: Vocabulary) -> None:
    members = sample_of(collection)
    evidence: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for member in members:
        for kind, classes in _cue_matches(member, vocabulary).items():
            weight = weights.CUES[kind] / len(members)
            if kind in _ABOUT_THE_PAGE:
                weight *= min(1.0, 0.3 + 2 * collection.prominence)
            for cls, match in classes.items():
                evidence[cls][kind] += weight * match
    for cls, share in _known_names(collection, vocabulary).items():
        evidence[cls]["known names"] = weights.KNOWN_NAMES * share
    collection.evidence = {cls: dict(points) for cls, points in evidence.items()}
    for cls in evidence:
        add_class_fit(collection, cls, vocabulary)


def add_class_fit(collection: Collection, cls: str, vocabulary: Vocabulary) -> None:
    """Evidence that can confirm a class but never suggests one: field labels and name shapes."""
    points, members = collection.evidence.setdefault(cls, {}), sample_of(collection)
    if found := _labelled_properties(collection, vocabulary):
        ontology = vocabulary.ontology
        fitting = sum(
            share
            for iri, share in found.items()
            if (prop := ontology.properties[iri]).domain or prop.expected_on
            if ontology.in_domain(prop, cls)
        )
        points["field labels"] = weights.FIELD_LABELS * (1 - 0.5**fitting)
    if cls in vocabulary.person_classes:
        share = fmean(personal(member.name, member.host.language) for member in members)
        points["personal names"] = (
            weights.PERSONAL_NAMES * share + weights.IMPERSONAL_NAMES * (1 - share) ** 2
        )
    elif collection.has_other_name_column:
        share = fmean(personal(member.name, member.host.language) for member in members)
        points["personal names"] = weights.IMPERSONAL_NAMES * share**2


def _labelled_properties(collection: Collection, vocabulary: Vocabulary) -> dict[str, float]:
    """The properties that field labels name, each with the share of members that have it."""
    members = sample_of(collection)[:30]
    found: Counter[str] = Counter()
    for member in members:
        matcher = vocabulary.properties(member.host.language)
        labels = {f.label for f in member.facts if f.how in ("label", "unit", "heading")}
        best = (
            max(m, key=m.__getitem__)
            for m in map(matcher.match, labels)
            if m and max(m.values()) >= 0.8
        )
        found.update(set(best))
    return {iri: count / len(members) for iri, count in found.items()}


def _cue_matches(member: Member, vocabulary: Vocabulary) -> dict[str, dict[str, float]]:
    matcher, crop = vocabulary.classes(member.host.language), vocabulary.crop
    found: dict[str, dict[str, float]] = {}
    for kind, texts in member.cues.items():
        for text in texts:
            for cls, match in matcher.match(text).items():
                if kind == "word in the name" and match < weights.MIN_NAMING:
                    continue
                match *= 1 if match >= weights.MIN_NAMING else weights.HINT
                classes = found.setdefault(kind, {})
                for level, above in enumerate(crop.lineage(cls)):
                    classes[above] = max(classes.get(above, 0.0), match * weights.PER_LEVEL**level)
    near = next(
        (
            found[k]
            for k in weights.NEAR_CUES
            if max(found.get(k, {0: 0}).values()) >= weights.MIN_NAMING
        ),
        None,
    )
    for classes in found.values() if near else ():
        for cls in classes:
            if near and near.keys().isdisjoint(crop.lineage(cls)):
                classes[cls] *= weights.SHADOWED
    return found


def _known_names(collection: Collection, vocabulary: Vocabulary) -> dict[str, float]:
    """For each class, how sure the names that OB already holds make us (NECOW, step iii-B)."""
    crop = vocabulary.crop
    counts: Counter[str] = Counter()
    keys = {name_key(member.name) for member in collection.members}
    for key in keys & vocabulary.known.keys():
        types = {crop.stand_in(t) for known in vocabulary.known[key] for t in known.types}
        counts.update({c for t in types for c in crop.lineage(t) if c in crop.classes})
    return {cls: 1 - 0.5**count for cls, count in counts.items()}
