"""Where things live on the demo portal."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from ontocrawl.cli.demo.facts import load
from ontocrawl.cli.demo.markup import Html, join, link


def slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower()))


def path_of(name: str) -> str:
    """The address of the named thing, which must have one."""
    return _paths()[name]


def mention(name: str) -> str:
    """The name, linked if it has somewhere to go."""
    return link(name, path_of(name)) if name in _paths() else name


def mentions(names: Iterable[str]) -> Html:
    return join(map(mention, names), ", ")


@cache
def _paths() -> dict[str, str]:
    university = load()
    paths = {}
    for department in university.departments:
        subject = department.name.removeprefix("Department of ")
        paths[department.name] = f"/departments/{slug(subject)}/"
    for programme in university.programmes:
        section = "undergraduate" if programme.level == "bachelor" else "graduate"
        paths[programme.name] = f"/study/{section}/{slug(programme.name)}/"
    paths |= {c.name: f"/study/courses/{slug(c.code)}/" for c in university.courses if c.has_page}
    paths |= {p.name: f"/people/{slug(p.name)}/" for p in university.people if p.has_page}
    paths |= {p.name: f"/research/projects/#{slug(p.name)}" for p in university.projects}
    paths |= {a.name: f"/news/{a.date.year}/{slug(a.name)}/" for a in university.news}
    return paths
