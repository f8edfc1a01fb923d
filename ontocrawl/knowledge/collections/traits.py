"""Whether a collection is a set of things at all, whatever their class."""

import re
from statistics import fmean

from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.naming import names_agree
from ontocrawl.knowledge.site import SitePage
from ontocrawl.knowledge.weights import TRAITS
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.lemmas import lemma
from ontocrawl.matching.names import name_key
from ontocrawl.matching.text import fold, plain, words
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import UNSEEN, Record

SAMPLE = 100
_WHOLE_LABEL = 0.87
_COUNTED = re.compile(r"\(\s*\d{1,3}\s*\)$")
_CODE = re.compile(r"[^\W\d_]{2,}[ -]?(?!(?:19|20)\d\d)\d{3,4}[A-Za-z]?")
"""As "Math 101": a number that is too high to count weeks or pages, and is no year."""
_TALLY = re.compile(r" \(\d+ \w+\)$")


def sample_of(collection: Collection) -> list[Member]:
    return collection.members[:: len(collection.members) // SAMPLE + 1]


def is_counted(record: Record) -> bool:
    """Whether it is a name and a count, as a category or a filter is: "Tents (12)"."""
    shown = [span for span in record.fields if not span.style & UNSEEN]
    return 0 < len(shown) <= 2 and bool(_COUNTED.search(shown[-1].text))


def spoiled(share: float) -> float:
    """A stray heading among the names is nothing, but a list with many of them is a menu."""
    return min(1.0, share * (1 + 3 * share))


def is_term(name: str, page: SitePage, vocabulary: Vocabulary) -> bool:
    """Whether a name only says a class, as a heading or a menu entry does: "Gold Sponsors"."""
    code, classes = page.language, vocabulary.classes(page.language)
    name = _TALLY.sub("", name)
    if not (match := classes.best(name)):
        return plain(name).partition(" ")[0] in in_any_language("totals") and name.count(" ") < 3
    if match >= 0.93 and not vocabulary.is_large:
        return True
    is_plural = any(
        classes.best(w) >= _WHOLE_LABEL and (lemma(w, code) != fold(w) or w.endswith("s"))
        for w in words(name)
    )
    return is_plural and match >= 0.8 and name.count(" ") < 3


def weigh_traits(collection: Collection, vocabulary: Vocabulary, found: dict[str, float]) -> None:
    """Set the collection's traits: those `found` by whoever proposed it, and those of its names."""
    members = sample_of(collection)
    places = {(member.record and member.host, name_key(member.name)) for member in members}
    names = len({name_key(member.name) for member in collection.members})
    found = {
        "many members": min(1.0, max(0, names - 2) / 5),
        "few members": {1: 1.0, 2: 0.4}.get(names, 0.0),
        "names are labels": spoiled(fmean(_is_label(member, vocabulary) for member in members)),
        "names repeat": 1 - len(places) / len(members),
        "names agree with links": fmean(map(_agrees, members)),
    } | found
    collection.traits = {name: TRAITS[name] * value for name, value in found.items() if value}


def _is_label(member: Member, vocabulary: Vocabulary) -> bool:
    """A term of the ontology, a date, a time or "Week 3"."""
    name = member.name
    digits = sum(map(str.isdigit, name))
    if len(name) < 30 and digits and sum(map(str.isalpha, name)) <= digits + 4:
        return not _CODE.fullmatch(name)
    names_property = vocabulary.properties(member.host.language).best(name) >= 0.93
    return (names_property and not vocabulary.is_large) or is_term(name, member.host, vocabulary)


def _agrees(member: Member) -> bool:
    if not member.page:
        return False
    texts = (member.page.name,) if member.record else member.page.anchors[:5]
    return any(names_agree(member.name, text) for text in texts)
