"""Lay out an entity's neighbourhood: a branch for each property, and its entities at the tips."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ontocrawl.items import Entity, Relation
from ontocrawl.lessons import REJECTED
from ontocrawl.workspace.curation.listing import SUGGESTED, Listing, StatementRow

MAX_BRANCHES, MAX_TIPS = 10, 6
ROW, GAP = 26, 14


class Frame(NamedTuple):
    """Distances from the entity's own dot, in the picture's units."""

    width: int
    middle: int
    fork: int
    tip: int
    letters: int
    """How many letters fit into a tip's label."""


_FRAMES = {2: Frame(1000, 500, 225, 260, 32), 1: Frame(360, 14, 128, 146, 26)}


@dataclass
class PictureBranch:
    property: str
    is_incoming: bool
    entities: list[Entity]
    more: int
    side: int = 1
    top: int = 0

    def y_of(self, number: int) -> int:
        return self.top + ROW * number + ROW // 2

    def rows(self) -> int:
        return len(self.entities) + bool(self.more)

    def middle(self) -> int:
        return self.top + ROW * self.rows() // 2


@dataclass
class Picture:
    frame: Frame
    is_wide: bool
    height: int = 0
    branches: list[PictureBranch] = field(default_factory=list)


def draw(entity: Entity, rows: list[StatementRow], listing: Listing, sides: int) -> Picture:
    neighbours: dict[tuple[bool, str], list[Entity]] = defaultdict(list)
    for row in rows:
        if isinstance(row.stated, Relation) and listing.verdict_on(row) not in (
            REJECTED,
            SUGGESTED,
        ):
            is_incoming = row.subject.iri != entity.iri
            if other := row.subject if is_incoming else listing.by_iri.get(row.stated.target):
                neighbours[is_incoming, row.stated.property].append(other)
    branches = [
        PictureBranch(prop, is_incoming, others[:MAX_TIPS], len(others[MAX_TIPS:]))
        for (is_incoming, prop), others in neighbours.items()
    ]
    picture = Picture(_FRAMES[sides], sides == 2)
    heights = dict.fromkeys((1, -1)[:sides], GAP)
    for branch in sorted(branches, key=lambda each: -each.rows())[:MAX_BRANCHES]:
        branch.side = min(heights, key=heights.__getitem__)
        branch.top = heights[branch.side]
        heights[branch.side] += ROW * branch.rows() + GAP
        picture.branches.append(branch)
    picture.height = max(4 * ROW, *heights.values())
    for branch in picture.branches:
        branch.top += (picture.height - heights[branch.side]) // 2
    return picture
