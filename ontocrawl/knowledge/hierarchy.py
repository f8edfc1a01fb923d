"""Hierarchy analysis (NECOW, step iii-C): each thing keeps its most specific class."""

from collections.abc import Mapping

from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.weights import MIN_NAMING
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.ontology.crop import Crop

# What a member says of itself counts for more than where it is listed.
_SPECIFICITY = {
    "type word": 1.0,
    "markup type": 1.0,
    "type field": 0.95,
    "column header": 0.9,
    "word in the name": 0.85,
    "heading": 0.8,
    "menu entry": 0.7,
    "outer heading": 0.6,
    "page title": 0.55,
    "folder": 0.5,
    "breadcrumb": 0.5,
    "link to the page": 0.45,
    "page address": 0.4,
}
_MAX_TYPE_FIELD = 60
_CLEAR_LEAD = 0.04


def classes_of(member: Member, collection: Collection, vocabulary: Vocabulary) -> dict[str, float]:
    """The classes that a member is found under, from its collection's downward."""
    broad = collection.cls
    assert broad
    matcher, is_a = vocabulary.classes(member.host.language), vocabulary.ontology.is_a
    fields = [f.text for f in member.facts if f.how in ("plain", "label", "heading")][:8]
    if member.record:
        fields += [
            f.text for f in member.record.fields[:12] if not f.link and member.name not in f.text
        ]
    cues = member.cues | {"type field": tuple(t for t in fields if len(t) <= _MAX_TYPE_FIELD)}
    distinguishing = vocabulary.kinds_of(broad, member.host.language)
    found = {broad: 0.3}
    for kind, weight in _SPECIFICITY.items():
        for text in cues.get(kind, ()):
            kinds = {cls: 0.9 * m for cls, m in distinguishing.match(text).items() if m >= 0.9}
            for cls, match in (kinds | _naming(matcher.match(text))).items():
                if is_a(cls, broad):
                    found[cls] = max(found.get(cls, 0.0), weight * match)
    return found


def _naming(matches: dict[str, float]) -> dict[str, float]:
    return {cls: match for cls, match in matches.items() if match >= MIN_NAMING}


def most_specific(classes: Mapping[str, float], crop: Crop) -> str:
    """The deepest of the classes; between rivals the better attested, else what they share."""
    is_a = crop.ontology.is_a
    leaves = [c for c in sorted(classes) if not any(o != c and is_a(o, c) for o in classes)]
    best = max(leaves, key=classes.__getitem__)
    rivals = [cls for cls in leaves if classes[cls] > classes[best] - _CLEAR_LEAD]
    shared = (above for above in crop.lineage(best) if all(is_a(r, above) for r in rivals))
    return next(shared, best)
