"""A collection's class decision, in words."""

from collections.abc import Iterator, Mapping

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.classify import needed_score
from ontocrawl.knowledge.model import Collection
from ontocrawl.matching.text import counted
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.ontology.model import local_name

MAX_RIVALS = 3
_KINDS = {
    "pages": "set of pages",
    "menu": "menu entry",
    "markup": "marked-up set",
    "values": "values of a relation",
    "portal": "portal itself",
}


def described(collection: Collection) -> str:
    size, kind = len(collection.members), _KINDS.get(collection.kind, collection.kind)
    return f'{kind} "{collection.title:.60}" ({counted(size, "member")})'


def verdict(collection: Collection, vocabulary: Vocabulary) -> str:
    needed = needed_score(vocabulary)
    if collection.taught:
        return (
            "you rejected it"
            if not collection.cls
            else f"you placed it as {local_name(collection.cls)}"
        )
    if not (cls := collection.cls or collection.best):
        return "not placed: nothing about it names a class"
    name, score = local_name(cls), collection.score(cls)
    if collection.cls:
        return f"placed as {name}, with {score:.1f} points ({needed:g} are needed)"
    if score < needed:
        return f"not placed: its best class, {name}, has {score:.1f} points ({needed:g} are needed)"
    own = sum(collection.evidence[cls].values())
    if own < weights.MIN_EVIDENCE:
        return (
            f"not placed: only {own:.1f} of its {score:.1f} points are evidence for {name} "
            f"({weights.MIN_EVIDENCE:g} are needed)"
        )
    return f"not placed, though {name} has {score:.1f} points"


def points(collection: Collection) -> Iterator[str]:
    """The evidence for its best class, then the classes that lost."""
    if not (cls := collection.cls or collection.best):
        return
    yield from _listed(collection.evidence[cls], "")
    yield from _listed(collection.traits, " (for any class)")
    rivals = sorted(collection.evidence.keys() - {cls}, key=lambda c: (-collection.score(c), c))
    scores = [f"{local_name(each)} {collection.score(each):.1f}" for each in rivals[:MAX_RIVALS]]
    yield f"rival classes: {', '.join(scores) or 'none'}"


def _listed(earned: Mapping[str, float], note: str) -> Iterator[str]:
    for kind, value in sorted(earned.items(), key=lambda pair: -pair[1]):
        if round(value, 1):
            yield f"{value:+5.1f}  {kind}{note}"
