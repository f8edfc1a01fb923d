"""A collection's class decision, in words."""

from collections.abc import Iterator

from ontocrawl.mapping.decoder import ACCEPT
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Table
from ontocrawl.text.text import counted

MAX_REASONS = 12
_KINDS = {
    "pages": "set of pages",
    "menu": "menu entry",
    "markup": "marked-up set",
    "values": "values of a relation",
    "portal": "portal itself",
}


def described(collection: Table) -> str:
    size, kind = len(collection.names), _KINDS.get(collection.kind, collection.kind)
    return f'{kind} "{collection.title:.60}" ({counted(size, "member")})'


def verdict(collection: Table) -> str:
    if collection.taught:
        cls = collection.cls
        return f"you placed it as {local_name(cls)}" if cls else "you rejected it"
    if not (cls := collection.best):
        return "not placed: its texts do not look like the names of things"
    name, chance = local_name(cls), f"{collection.chance:.0%}"
    if collection.cls:
        return f"placed as {name}, with a chance of {chance} ({ACCEPT:.0%} is needed)"
    if collection.chance < ACCEPT:
        return (
            f"not placed: its best class, {name}, has a chance of {chance} ({ACCEPT:.0%} is needed)"
        )
    return f"not placed, though {name} has a chance of {chance}: its names are read otherwise"


def points(collection: Table) -> Iterator[str]:
    """What moves the log-odds of its best class most, then the classes that lost."""
    if not collection.reasons:
        return
    strongest = sorted(collection.reasons.items(), key=lambda pair: -abs(pair[1]))[:MAX_REASONS]
    for reason, value in sorted(strongest, key=lambda pair: -pair[1]):
        if round(value, 1):
            yield f"{value:+5.1f}  {reason}"
    rivals = [f"{local_name(cls)} {chance:.0%}" for cls, chance in collection.chances.items()][1:]
    yield f"rival classes: {', '.join(rivals) or 'none'}"
