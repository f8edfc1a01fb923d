"""One thing that is probably missing."""

import shlex
from dataclasses import dataclass, field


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
    """Those that act on one crawl, to be pasted into a shell."""

    crawling: tuple[str, ...] = ()
    """The crawl's own arguments."""
    locating: tuple[str, ...] = ()
    """Those that say where it is stored."""
    budget: tuple[str, ...] = ()
    """If it stopped early, those that would let it go on."""

    def crawl(self, *arguments: str) -> str:
        return shlex.join(("ontocrawl", "crawl", *self.crawling, *arguments))

    def stored(self, *arguments: str) -> str:
        return shlex.join(("ontocrawl", *arguments, *self.locating))
