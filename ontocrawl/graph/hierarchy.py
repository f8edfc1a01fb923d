"""Hierarchy analysis (NECOW, step iii-C): each thing keeps its most specific class."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from ontocrawl.mapping.values.trust import MIN_NAMING
from ontocrawl.memo import shared_mapping
from ontocrawl.ontology.crop import Crop
from ontocrawl.site.fact_model import BESIDE_NAME
from ontocrawl.site.model import Cues, Mention
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.names import personal
from ontocrawl.text.text import plain
from ontocrawl.text.vocabulary import Vocabulary

SPECIFICITY = {
    "type word": 1.0,
    "markup type": 1.0,
    "type field": 1.0,
    "unlabelled field": 0.92,
    "label": 0.9,
    "heading": 0.8,
    "menu entry": 0.7,
    "outer heading": 0.6,
    "page title": 0.55,
    "folder": 0.5,
    "breadcrumb": 0.5,
    "link to the page": 0.45,
    "page address": 0.4,
    "its table": 0.3,
}
"""How closely each kind of cue speaks of the one thing, and not of its surroundings."""
_FIELDS = ("plain", "label", "heading", "piece")
_DECIDED, _A_PERSON = 0.64, 0.6
_MAX_TYPE_FIELD = 70
_MAX_FIELDS = 12
_MIN_TYPE_SLOT_SHARE = 0.25
_MIN_WEIGHT, _MIN_SHARE_OF_SUPERCLASS = 0.39, 0.6
_CLEAR_LEAD = 0.035
_WHOLE_LABEL = 0.94
_BESIDE_A_FIELD = ("label", "type word", "heading")
"""All other cues of a field's value are about the thing that has the field."""
_ABOUT_THE_LIST = (
    "heading",
    "outer heading",
    "page title",
    "link to the page",
    "menu entry",
    "folder",
    "page address",
    "breadcrumb",
)


def own_cues(mention: Mention) -> Cues:
    """Return a mention's cues, without those about the page of which it is only a field."""
    if mention.has_its_cell:
        return mention.cues
    kept = *_BESIDE_A_FIELD, "outer heading"
    return shared_mapping({kind: texts for kind, texts in mention.cues.items() if kind in kept})


def find_classes(
    mentions: list[Mention],
    broad: str,
    vocabulary: Vocabulary,
    advice: Mapping[str, str],
    *,
    is_decided: bool,
) -> None:
    """Set the classes that each mention of one table is found under.

    `advice` has the class that the advisor sees in a text, by the text's plain form. If a user
    or the advisor has decided on the `broad` class, only a thing's own role can move it out.
    """
    top, is_a = vocabulary.family(broad)[-1], vocabulary.ontology.is_a
    people = [x for x in vocabulary.crop.children.get(broad, ()) if x in vocabulary.person_classes]
    people *= broad not in vocabulary.person_classes  # as under foaf:Agent
    fields = {mention: list(_type_fields(mention, top, vocabulary)) for mention in mentions}
    # One venue that happens to be called "Journal of..." does not make its slot a type field.
    slots = Counter(slot for found in fields.values() for slot in {slot for slot, _, _ in found})
    for mention in mentions:
        found = {broad: SPECIFICITY["its table"]}
        said = [
            (weight, matches)
            for slot, weight, matches in fields[mention]
            if slots[slot] >= _MIN_TYPE_SLOT_SHARE * len(mentions)
        ]
        for kind, texts in mention.cues.items():
            code = "en" if kind == "markup type" else mention.host.language
            if kind in SPECIFICITY and (mention.has_its_cell or kind in _BESIDE_A_FIELD):
                loose = kind in _ABOUT_THE_LIST
                said += [
                    (SPECIFICITY[kind], _kinds(t, top, code, vocabulary, loose=loose))
                    for t in texts
                ]
        for weight, matches in said:
            for cls, match in matches.items():
                found[cls] = max(found.get(cls, 0.0), weight * match)
        if advised := advice and _advised_classes(mention, advice, broad, vocabulary.crop):
            narrower = (x for x in found if x == broad or any(is_a(x, y) for y in advised))
            found = {cls: found[cls] for cls in narrower} | advised
        if is_decided and broad != top:
            kept = {x for x in found if is_a(x, broad) or found[x] >= SPECIFICITY["label"]}
            found = {x: found[x] for x in found if x in kept} | {broad: _DECIDED}
        if len(people) == 1 and personal(mention.name) > _A_PERSON:
            found[people[0]] = SPECIFICITY["label"]
        mention.classes = shared_mapping(found)


def telling_texts(mention: Mention) -> Iterator[tuple[str, str]]:
    """Yield the texts that could show a thing's subclass, each after its kind of cue."""
    for kind, texts in mention.cues.items():
        if kind in SPECIFICITY and (mention.has_its_cell or kind in _BESIDE_A_FIELD):
            yield from ((kind, text) for text in texts if len(text) <= _MAX_TYPE_FIELD)
    fields = (x for x in mention.facts if x.how in _FIELDS and 0 < len(x.text) <= _MAX_TYPE_FIELD)
    yield from (("unlabelled field", fact.text) for fact in islice(fields, _MAX_FIELDS))


def advised_text(mention: Mention, cls: str, advice: Mapping[str, str]) -> tuple[str, str] | None:
    """Return the text in which the advisor saw a mention's class: plain, and as written."""
    texts = (text for _, text in telling_texts(mention)) if advice else ()
    return next(((plain(x), x) for x in texts if advice.get(plain(x)) == cls), None)


def naming_text(mention: Mention, cls: str, vocabulary: Vocabulary) -> str:
    """Return the closest of the words around a mention that name a class, if any do."""
    match = vocabulary.classes(mention.host.language).match
    texts = (text for kind in SPECIFICITY for text in mention.cues.get(kind, ()))
    return next((text for text in texts if match(text).get(cls, 0) >= MIN_NAMING), "")


def _advised_classes(
    mention: Mention, advice: Mapping[str, str], broad: str, crop: Crop
) -> dict[str, float]:
    found: dict[str, float] = {}
    for kind, text in telling_texts(mention):
        if (cls := advice.get(plain(text), "")) in crop.classes and crop.ontology.is_a(cls, broad):
            found[cls] = max(found.get(cls, 0), 1 + SPECIFICITY[kind])
    return found


def _type_fields(
    mention: Mention, top: str, vocabulary: Vocabulary
) -> Iterator[tuple[object, float, dict[str, float]]]:
    """Yield a mention's short fields that name a kind of its class, by slot."""
    code, name_line = mention.host.language, mention.host.name_line
    start = name_line.start - 4 if name_line and not mention.row else -1
    near = 0
    for fact in mention.facts:
        if fact.how not in _FIELDS or not 0 < len(fact.text) <= _MAX_TYPE_FIELD:
            continue
        is_stated = fact.how != "plain" and not in_any_language("type_labels").isdisjoint(
            plain(fact.label).split()
        )
        near += fact.at >= start or fact.slot == BESIDE_NAME
        names_other = fact.label and vocabulary.properties(code).best(fact.label) > 0.8
        is_near = (
            0 < near <= _MAX_FIELDS
            and not names_other
            and (fact.at >= start or fact.slot == BESIDE_NAME)
        )
        if (is_stated or is_near) and (matches := _kinds(fact.text, top, code, vocabulary)):
            weight = SPECIFICITY["type field" if is_stated else "unlabelled field"]
            yield fact.label or fact.slot, weight, matches


def _kinds(
    text: str, top: str, code: str, vocabulary: Vocabulary, *, loose: bool = False
) -> dict[str, float]:
    """Return the classes under `top` that a text names, by a label or its telling words."""
    is_a, matches = vocabulary.ontology.is_a, vocabulary.classes(code).match(text)
    named = {cls: match for cls, match in matches.items() if match >= MIN_NAMING and is_a(cls, top)}
    if whole := {cls: match for cls, match in named.items() if match >= _WHOLE_LABEL}:
        return whole
    partly = vocabulary.kinds_of(top, code).match(text)
    found = {
        cls: 0.9 * match for cls, match in partly.items() if match >= (MIN_NAMING if loose else 0.8)
    }
    if named:  # in "thesis publications", the noun gives the class and its modifier the kind
        hints = (cls for cls in (*matches, *partly) if cls not in named)
        found |= {c: 0.8 for c in hints if c not in found and any(is_a(c, head) for head in named)}
    return found | named


def well_attested(classes: Mapping[str, float], broad: str, crop: Crop) -> Mapping[str, float]:
    """Drop the classes that are only hinted at, or shown far less plainly than a superclass."""

    def is_attested(cls: str) -> bool:
        above = max(weight for other, weight in classes.items() if crop.ontology.is_a(cls, other))
        return classes[cls] >= max(_MIN_WEIGHT, _MIN_SHARE_OF_SUPERCLASS * above)

    return shared_mapping({c: x for c, x in classes.items() if c == broad or is_attested(c)})


def most_specific(classes: Mapping[str, float], crop: Crop) -> str:
    """Return the deepest class; of rivals, the better attested, or else what they share."""
    if len(classes) == 1:
        return next(iter(classes))
    is_a = crop.ontology.is_a
    leaves = [c for c in sorted(classes) if not any(o != c and is_a(o, c) for o in classes)]
    best = max(leaves, key=classes.__getitem__)
    rivals = [cls for cls in leaves if classes[cls] > classes[best] - _CLEAR_LEAD]
    shared = (above for above in crop.lineage(best) if all(is_a(r, above) for r in rivals))
    return next(shared, best)
