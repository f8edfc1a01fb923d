"""A collection's class decision, in words."""

from collections.abc import Iterable, Iterator

from ontocrawl.lessons import REJECTED
from ontocrawl.mapping.advice import Advice
from ontocrawl.mapping.decoder import ACCEPT
from ontocrawl.mapping.values.slots import ADVISED, TAUGHT
from ontocrawl.ontology.model import local_name
from ontocrawl.site.model import Mention, Table
from ontocrawl.text.text import counted
from ontocrawl.workspace.explanation.reasons import plain_reasons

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
    if collection.kind == "rule":
        return f"your rule makes them {local_name(collection.taught)}"
    if collection.advised and (advice := collection.advice):
        if collection.cls:
            return f"the advisor ({advice.by}) said that these are {local_name(collection.cls)}"
        if collection.advised == REJECTED:
            said = "saw no class in it" if advice.answer == REJECTED else "had its doubts"
            return f"left out: the advisor ({advice.by}) {said}"
    if collection.taught == REJECTED:
        return "you left it out"
    if not collection.mentions:
        return "left out: a rule decides its rows"
    if collection.taught:
        which = "most of these" if collection.is_mixed else "these"
        return f"you said that {which} are {local_name(collection.taught)}"
    if not (cls := collection.best):
        return "left out: its texts do not look like the names of things"
    name, chance = local_name(cls), f"{collection.chance:.0%}"
    if collection.cls and collection.defies_advice:
        return f"taken as {name} against the advisor, since it has a chance of {chance}"
    if collection.cls:
        return f"taken as {name}, with a chance of {chance} ({ACCEPT:.0%} is needed)"
    if collection.chance < ACCEPT:
        return (
            f"left out: its best class, {name}, has a chance of {chance} ({ACCEPT:.0%} is needed)"
        )
    return f"left out, though {name} has a chance of {chance}: its names are read otherwise"


def decided_by(prop: str, mentions: Iterable[Mention], advice: Advice) -> str:
    """Return who chose the column that gave these mentions a property, unless the models did."""
    score = max((each.scores.get(prop, 0) for each in mentions), default=0)
    adviser = "guessed" if prop in advice.guessed else "advised"
    return "taught" if score > (TAUGHT + ADVISED) / 2 else adviser * (score > ADVISED / 2)


def reasons_and_rivals(collection: Table) -> Iterator[str]:
    """Yield what speaks for and against a collection's best class, then the classes that lost."""
    if not collection.reasons():
        return
    yield from (f"{weight}: {reason}" for weight, reason in plain_reasons(collection))
    rivals = [f"{local_name(cls)} {chance:.0%}" for cls, chance in collection.chances.items()][1:]
    yield f"rival classes: {', '.join(rivals) or 'none'}"
