"""Which way each feature can speak. A few dozen sites cannot teach the sign of a rare one."""

from ontocrawl.mapping.context import OWN_OPINION
from ontocrawl.mapping.features import ATTRIBUTE_SIGNS
from ontocrawl.site.profiles import SIGNS
from reading.fitting import Belief

_FOR = (
    *("named by", "hinted by", "named at", "named in", "named outright", "headed by", "range of"),
    *("holds a", "holds known", "known names are dense", "names are kinds", "the site's name"),
    *("leads its", "fields fit", "lists like it", "pages like its own are of the"),
    *("people's names", "people with", "organisations'", "places'", "events", "products"),
    *("articles", "its names are in another", "its rows have related", "like the class"),
    *("its pages are lists, and", "heads labelled", "label says name"),
)
_AGAINST = (
    *("named as another", "fields fit another", "names are classes", "holds others'", "another"),
    *("known names are elsewhere", "people's names for other", "its names are in a table of"),
    *("pages like its own are of another", "is furniture", "is common", "like another"),
    *("organisations' names for other", "its pages list", "stands over", "many things, and"),
    *("large set, and", "a role that"),
)


_TELLING = {
    **dict.fromkeys(("is a question", *ATTRIBUTE_SIGNS), -3),
    "its pages are lists of the class": -6,
    **dict.fromkeys(("is a series of names", "is a total", "alone has a count"), -6),
    **dict.fromkeys(("alone leads to a list", "alone follows a name"), -4),
    **dict.fromkeys(("headed by its very name", "its links lead among the class's pages"), 2),
}
"""Signs that are seldom wrong, and too rare to learn from nothing: about what each is worth."""


def about_pairs(name: str) -> Belief:
    if weight := _TELLING.get(name):
        return (weight, 0.7 * weight, None) if weight > 0 else (weight, None, 0.7 * weight)
    if name.startswith(_AGAINST):
        return -0.5, None, 0
    return (0.6, 0, None) if name.startswith(_FOR) else (0, None, None)


def about_context(name: str) -> Belief:
    if name == OWN_OPINION or name.startswith("like the class"):
        return 0.5, 0.2, None
    return about_pairs(name) if name in _TELLING else (0, *about_pairs(name)[1:])


def about_names(name: str) -> int:
    return name in ("heads labelled values", "label says name", "leads to its page")


def about_kin(name: str) -> int:
    return 1 if name in SIGNS or name.startswith(("same", "credibility")) else -("distance" in name)


def about_rows(name: str) -> Belief:
    if name in _TELLING:
        return about_pairs(name)
    return (0, 0, None) if name == "has its page" else (-1, None, 0)
