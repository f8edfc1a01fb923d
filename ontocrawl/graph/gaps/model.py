"""One thing that is probably missing."""

import json
import shlex
from dataclasses import astuple, dataclass, field
from typing import Any, Self


@dataclass
class Gap:
    kind: str
    """ "total", "pager", "class", "table", "doubt", "subclass", "property" or "value"."""
    text: str
    command: str
    classes: list[str] = field(default_factory=list)
    """The names of those whose instances it says are missing."""
    collection: str = ""
    """The id of the one that it points to."""

    def __str__(self) -> str:
        return f"{self.text}: {self.command}"


@dataclass(frozen=True)
class Commands:
    """Writes the commands that act on one crawl, to be pasted into a shell."""

    program: tuple[str, ...] = ("ontocrawl", "crawl")
    arguments: tuple[tuple[str, ...], ...] = ()
    """The crawl's own, each as an option of `ontocrawl crawl` with its value."""
    lists: tuple[tuple[str, ...], ...] = ()
    """The options that may be repeated, wherever they were given. A change adds to them."""
    settings: tuple[str, ...] = ()
    locating: tuple[str, ...] = ()
    """The options that say where the crawl is stored."""
    budget: tuple[str, ...] = ()
    """If the crawl stopped early, the options that would let it go on."""

    def as_json(self) -> str:
        return json.dumps(astuple(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts: list[Any] = [
            tuple(x if isinstance(x, str) else tuple(x) for x in part) for part in json.loads(text)
        ]
        return cls(*parts)

    def crawl(self, *change: str) -> str:
        """Return the crawl's command with one option added, or with another value for it."""
        kept = [each for each in self.arguments if each[:1] != change[:1]]
        listed = [each for each in self.lists if each[:1] == change[:1]]
        options = [each for each in (*kept, *listed, change) if each]
        if self.program[0] == "scrapy":  # which keeps only the last of a name
            names = dict.fromkeys(each[0] for each in options)
            options = [(x, ",".join(y[-1] for y in options if y[0] == x and y[1:])) for x in names]
        words = (x for each in options for x in self._spelled(*each))
        settings = (x for setting in self.settings for x in ("-s", setting))
        return shlex.join((*self.program, *words, *settings))

    def option(self, name: str, value: str = "") -> str:
        """Return an option as the program that ran the crawl takes it."""
        return shlex.join(self._spelled(name, value))

    def stored(self, *arguments: str) -> str:
        return shlex.join(("ontocrawl", *arguments, *self.locating))

    def _spelled(self, name: str, value: str = "") -> tuple[str, ...]:
        if self.program[0] == "scrapy":
            return "-a", f"{name.removeprefix('--').replace('-', '_')}={value or 'true'}"
        return (name, value) if value else (name,)
