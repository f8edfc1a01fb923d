"""The two steps: instantiate each slot alone, then attach the pieces bottom-up.

With the model fixed, a slot costs a bounded number of look-ups and nothing is copied twice, so
the time is linear in the number of slots.
"""

from collections.abc import Mapping

from ontocrawl.graph.translation.configuration import Area, Configuration
from ontocrawl.graph.translation.model import Instance, Location, Slot, Vertex


class Translator:
    def __init__(self, model: Vertex, locations: Mapping[Vertex, Location]) -> None:
        self._configuration = Configuration(model, locations)
        self._lineage = self._configuration.lineage

    def translate(self, record: Slot) -> list[Instance]:
        """Return a record's entity; several, if it nests the other way round than the model."""
        kept: dict[Instance, bool] = {}
        return [root for root in self._translate(record) if _prune(root, kept)]

    def _translate(self, slot: Slot) -> list[Instance]:
        area = self._configuration.area_of(slot)
        own = self._instantiate(slot, area)
        outside: dict[Vertex, list[Instance]] = {}
        for piece in (piece for child in slot.children for piece in self._translate(child)):
            meeting = self._configuration.meeting_point(area.root, piece.vertex)
            if meeting is area.root:
                self._attach(piece, own, area)
            else:
                outside.setdefault(meeting, []).append(piece)
        roots = [own[area.root]]
        for meeting in sorted(outside, key=lambda vertex: -len(self._lineage[vertex])):
            roots = self._climb(roots, meeting, outside[meeting])
        return roots

    def _instantiate(self, slot: Slot, area: Area) -> dict[Vertex, Instance]:
        """Copy the branches of the slot's influence area that have data (step 1)."""
        own = {area.root: Instance(area.root)}
        for vertex, values in zip(area.data, slot.attributes, strict=True):
            if values:
                self._reach(vertex, own).values = values
        return own

    def _reach(self, vertex: Vertex, own: dict[Vertex, Instance]) -> Instance:
        """Return a vertex's instance below those in `own`, making what is missing on the way."""
        if vertex not in own:
            parent = self._reach(self._lineage[vertex][-2], own)
            parent.children.append(own.setdefault(vertex, Instance(vertex)))
        return own[vertex]

    def _attach(self, piece: Instance, own: dict[Vertex, Instance], area: Area) -> None:
        """Attach a piece that is in or below the parent's area (step 2)."""
        if piece.vertex in area.vertices:  # one object, described twice
            self._reach(piece.vertex, own).children += piece.children
        else:
            self._reach(self._lineage[piece.vertex][-2], own).children.append(piece)

    def _climb(
        self, roots: list[Instance], meeting: Vertex, pieces: list[Instance]
    ) -> list[Instance]:
        """Hang pieces above or beside the parent's area from their common ancestor (step 2)."""
        tops = [piece for piece in pieces if piece.vertex is meeting] or [Instance(meeting)]
        below = [*roots, *(piece for piece in pieces if piece.vertex is not meeting)]
        for top in tops:
            own = {meeting: top}
            for piece in below:
                self._reach(self._lineage[piece.vertex][-2], own).children.append(piece)
        return tops


def _prune(instance: Instance, kept: dict[Instance, bool]) -> bool:
    """Drop the objects that have no data beneath them, and tell whether anything is left."""
    if instance not in kept:
        instance.children = [child for child in instance.children if _prune(child, kept)]
        kept[instance] = bool(instance.children or instance.values)
    return kept[instance]
