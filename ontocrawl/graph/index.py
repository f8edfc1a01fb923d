"""Find a graph's entities by the keys that lessons have for them."""

from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property
from typing import NamedTuple

from ontocrawl.items import Entity
from ontocrawl.lessons import EntityKey
from ontocrawl.page.urls import path_of
from ontocrawl.text.names import name_key
from ontocrawl.text.naming import names_agree


class Origin(NamedTuple):
    """The portal that a graph is from, which keeps a lesson from passing to another thing."""

    start: str
    """The portal's address."""
    given: Container[str]
    """The ends of all IRIs that it has ever given out."""


UNKNOWN = Origin("", ())


class EntityIndex:
    def __init__(self, entities: Iterable[Entity], base_iri: str, origin: Origin = UNKNOWN) -> None:
        self.by_iri = {entity.iri: entity for entity in entities}
        self.base_iri, self._origin = base_iri, origin

    def key_of(self, iri: str) -> EntityKey:
        entity = self.by_iri[iri]
        page = path_of(entity.sources[0]) if entity.sources else ""
        return EntityKey(iri.removeprefix(self.base_iri), entity.label, page)

    def find(self, key: EntityKey) -> str | None:
        """Return the IRI that a lesson's entity has here.

        Another workspace may have given another.
        """
        if key.id in self.by_iri:
            return key.id
        if key.page and not _is_under(key.page, self._folder):
            return None  # it is another portal's, on the same host
        if (iri := self.base_iri + key.id) in self.by_iri:
            return iri
        if key.id in self._origin.given:
            return None  # its thing has gone
        there = [e for e in self.named(key.name) if key.page in map(path_of, e.sources)]
        if not there:  # the site may have changed the name on the entity's own page
            own = self._by_first_page.get(key.page, [])
            there = own if len(own) == 1 and names_agree(own[0].label, key.name) else []
        return there[0].iri if len(there) == 1 else None

    def named(self, name: str) -> list[Entity]:
        return self._by_name.get(name_key(name), [])

    @cached_property
    def _folder(self) -> str:
        """The folder of the start page, or "" if the portal does not keep to it."""
        start = path_of(self._origin.start) if self._origin.start else ""
        folder = start.rpartition("/")[0] if "." in start.rpartition("/")[2] else start.rstrip("/")
        pages = (page for entity in self.by_iri.values() for page in entity.sources)
        return folder if all(_is_under(path_of(page), folder) for page in pages) else ""

    @cached_property
    def _by_name(self) -> dict[str, list[Entity]]:
        found = defaultdict(list)
        for entity in self.by_iri.values():
            for key in set(map(name_key, (entity.label, *entity.alt_labels))):
                found[key].append(entity)
        return found

    @cached_property
    def _by_first_page(self) -> dict[str, list[Entity]]:
        found = defaultdict(list)
        for entity in self.by_iri.values():
            for page in entity.sources[:1]:
                found[path_of(page)].append(entity)
        return found


def _is_under(path: str, folder: str) -> bool:
    return f"{path}/".startswith((f"{folder}/", f"{folder}?"))
