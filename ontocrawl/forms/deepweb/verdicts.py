"""Whether an answer holds all that its source has, and how that is known."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

_MAX_EVIDENCE = 3


class Extent(IntEnum):
    """From the best to the worst."""

    COMPLETE = 0
    UNKNOWN = 1
    PARTIAL = 2


_WORDS = {
    Extent.COMPLETE: "complete",
    Extent.UNKNOWN: "not known to be complete",
    Extent.PARTIAL: "partial",
}


class SourceVerdict(NamedTuple):
    extent: Extent
    evidence: tuple[str, ...]

    @property
    def is_complete(self) -> bool:
        return self.extent is Extent.COMPLETE

    @property
    def reasons(self) -> str:
        return "; ".join(self.evidence[:_MAX_EVIDENCE])

    def __str__(self) -> str:
        return f"{_WORDS[self.extent]}: {self.reasons}"


def complete(*evidence: str) -> SourceVerdict:
    return SourceVerdict(Extent.COMPLETE, evidence)


def unknown(*evidence: str) -> SourceVerdict:
    return SourceVerdict(Extent.UNKNOWN, evidence)


def partial(*evidence: str) -> SourceVerdict:
    return SourceVerdict(Extent.PARTIAL, evidence)


def together(verdicts: Iterable[SourceVerdict]) -> SourceVerdict:
    """Return the worst of them, with all the evidence against completeness, or else all for it."""
    ranked = sorted(verdicts, key=lambda each: -each.extent)
    telling = [each for each in ranked if not each.is_complete] or ranked
    evidence = dict.fromkeys(text for each in telling for text in each.evidence)
    return SourceVerdict(ranked[0].extent, tuple(evidence))
