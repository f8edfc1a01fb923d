"""The commands that a crawl's summary suggests."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ontocrawl.errors import InputError
from ontocrawl.graph.gaps.model import Commands
from ontocrawl.inputs import WORKSPACE
from ontocrawl.portals import ARGUMENTS, LISTS, Portal, read_portals

_BUDGETS = ("max_pages", "max_minutes")
_FOR_ONE_RUN = ("fresh", "force")
_ONLY_VARIABLES = re.compile(r"(?:[\w-]+\s*[=:]\s*(?:\w+ )?\$\{\w+\}[;\s]*)+")


class Launch(NamedTuple):
    """How a crawl was started, beyond its arguments."""

    workspace: Path
    output: str = ""
    settings: tuple[str, ...] = ()
    spider: str = ""
    """The spider's name, if `scrapy crawl` runs it.

    Only that command has the project's components.
    """


def commands_for(portal: Portal, launch: Launch, stopped_by: str) -> Commands:
    usual, located = _unchanged(portal), []
    if launch.workspace != WORKSPACE:
        located = [("--workspace", str(launch.workspace))]
    changed = [name for name in ARGUMENTS if getattr(portal, name) != getattr(usual, name)]
    own = [*_options(portal, (x for x in changed if x not in ("url", *_FOR_ONE_RUN))), *located]
    own += [("--config", portal.config)] if portal.config else []
    if launch.spider:
        program = "scrapy", "crawl", launch.spider
        own.insert(0, ("--portal", portal.name) if portal.config else ("--url", portal.url))
        own += [("--output", launch.output)] if launch.output else []
    else:
        program = "ontocrawl", "crawl", portal.name if portal.config else portal.url
        own.append(("-o", launch.output or "out.ttl"))
    spent = (name for name in _BUDGETS if stopped_by.startswith(name))
    budget = (x for name in spent for x in (_option(name), _tenfold(portal, name)))
    located += [("--portal", portal.name)] if portal.name else []
    locating = tuple(word for option in located for word in option)
    lists = tuple(_options(portal, LISTS))
    return Commands(program, tuple(own), lists, launch.settings, locating, tuple(budget))


def _unchanged(portal: Portal) -> Portal:
    """Return the portal as it would be if the command line named only its address or its entry."""
    with suppress(InputError):  # the entry may be gone, or may lack what the command line gave
        if portal.config:
            return read_portals(Path(portal.config), [portal.name])[0]
    return Portal(portal.url, "")


def _options(portal: Portal, names: Iterable[str]) -> Iterator[tuple[str, ...]]:
    for name in names:
        value = getattr(portal, name)
        if name in ("cookies", "headers"):  # the command is stored, so it may hold no secret
            text = ("; " if name == "cookies" else "\n").join(value)
            value = text if _ONLY_VARIABLES.fullmatch(text) else value and f"${{{name.upper()}}}"
        elif name == "expect":
            value = ",".join(f"{cls}={least}" for cls, least in value)
        for each in value if name in LISTS else filter(None, [value]):
            yield (_option(name),) if each is True else (_option(name), str(each))


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _tenfold(portal: Portal, budget: str) -> str:
    return str(max(1, round(10 * getattr(portal, budget))))
