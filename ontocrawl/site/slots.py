"""What the slots of a site's templates are: their tags, their classes and their likeness."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from zlib import crc32

from ontocrawl.page.model import SlotStep
from ontocrawl.page.tree import INLINE

_TAIL = 4
"""So many steps of a path tell a place; the same card is wrapped otherwise on other pages."""
_STATE = re.compile(r"odd|even|first|last|active|current|selected|\d$")
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")
_ROOT = SlotStep(0, "", "")


class Slots:
    def __init__(self) -> None:
        self._steps: dict[int, SlotStep] = {}
        self.block, self.place = cache(self._block), cache(self._place)
        self.depth, self.words = cache(self._depth), cache(self._words)
        self.wrapper, self.cell = cache(self._wrapper), cache(self._cell)
        self.steps = cache(self._steps_to)

    def add(self, steps: Mapping[int, SlotStep]) -> None:
        for slot in steps.keys() - self._steps.keys():
            step = steps[slot]  # the classes of the body describe its page, not the template
            self._steps[slot] = step._replace(classes="") if step.tag in ("html", "body") else step

    def tag(self, slot: int) -> str:
        return self._steps.get(slot, _ROOT).tag

    def _path(self, slot: int) -> Iterator[tuple[int, SlotStep]]:
        """Yield each slot and step from a slot up to the root."""
        while step := self._steps.get(slot):
            yield slot, step
            slot = step.parent

    def _block(self, slot: int) -> int:
        """Return the slot of the nearest element that starts a line."""
        return next((each for each, step in self._path(slot) if step.tag not in INLINE), slot)

    def _cell(self, slot: int) -> int:
        """Return the slot of the HTML table cell that a slot is directly in, or 0."""
        near = islice(self._path(self.block(slot)), 3)
        return next((each for each, step in near if step.tag in ("td", "th")), 0)

    def _wrapper(self, slot: int) -> int:
        """Return the nearest inline slot that is set apart by its class or its tag, or 0."""
        for each, step in self._path(slot):
            if step.tag not in INLINE:
                break
            if step.classes or step.tag in ("time", "small", "cite"):
                return each
        return 0

    def _place(self, slot: int) -> int:
        """Return a number shared by slots whose paths end alike."""
        tail = [
            f"{step.tag}.{_lasting(step.classes)}" for _, step in islice(self._path(slot), _TAIL)
        ]
        return crc32("/".join(tail).encode()) if tail else slot

    def _steps_to(self, slot: int) -> tuple[str, ...]:
        """Return the tags and classes of the nearest elements around a slot."""
        return tuple(f"{x.tag}.{_lasting(x.classes)}" for _, x in islice(self._path(slot), 8))

    def _depth(self, slot: int) -> int:
        return sum(1 for _ in self._path(slot))

    def _words(self, slot: int) -> tuple[str, ...]:
        """Return the words of the HTML classes around a slot, nearest first."""
        names = (
            name for _, step in islice(self._path(slot), 8) for name in step.classes.split()[:6]
        )
        return tuple(dict.fromkeys(filter(None, map(words_in, names))))


def words_in(name: str) -> str:
    """Return the words in an HTML class or id, in lower case."""
    return " ".join(_WORD_BREAK.sub(" ", name).lower().split())


def _lasting(classes: str) -> str:
    return next((name for name in classes.split() if not _STATE.search(name)), "")
