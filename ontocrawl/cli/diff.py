"""`ontocrawl diff`: what the last good crawl of each portal changed."""

import json
import sys
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from ontocrawl.cli.terminal import complain, say
from ontocrawl.errors import InputError
from ontocrawl.graph.changes import Changes, PropertyValue, changes_between
from ontocrawl.graph.update import sparql_update
from ontocrawl.items import TYPE, Entity
from ontocrawl.ontology.model import local_name
from ontocrawl.page.urls import page_key
from ontocrawl.workspace.curation.portal import StoredPortal


def show(portals: Sequence[StoredPortal], *, as_json: bool) -> None:
    for portal in _with_graphs(portals):
        before, after = portal.stored("earlier"), portal.written()
        changes = changes_between(before, after)
        if as_json:
            print(
                json.dumps(
                    {"portal": portal.portal.name, "url": portal.portal.url} | _as_data(changes)
                )
            )
            continue
        counts = ", ".join(f"{len(found)} {kind}" for kind, found in vars(changes).items())
        say(f"{portal.name}, crawled at {portal.crawl.began}: {counts}")
        names = {entity.iri: entity.label for entity in (*before, *after)}
        say(*(" ".join(line.splitlines()) for line in _lines(changes, names)))


def show_update(portals: Sequence[StoredPortal], graph: str, *, replaces: bool) -> None:
    if graph and portals[1:]:
        raise InputError("--graph names one portal's graph; choose the portal with --portal")
    for portal in _with_graphs(portals):
        own = (
            f"urn:ontocrawl:graph:{quote(portal.portal.name or page_key(portal.portal.url), ':/')}"
        )
        undelivered = portal.stored("undelivered")
        before = None if replaces else portal.stored("earlier") + undelivered
        is_exact = not (undelivered or portal.has_wavered())
        lines = sparql_update(before, portal.written(), graph or own, is_exact=is_exact)
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)


def _with_graphs(portals: Sequence[StoredPortal]) -> list[StoredPortal]:
    if not (found := [portal for portal in portals if portal.info]):
        raise InputError("no crawl has given a graph yet")
    for portal in found:
        with portal.open() as store:
            if store.crawls()[0].id != portal.crawl.id:
                complain(
                    f"the latest crawl of {portal.name} gave no graph; this is the one before",
                    "warning",
                )
    return found


def _lines(changes: Changes, names: dict[str, str]) -> Iterator[str]:
    def named(entity: Entity) -> str:
        return f"{entity.label} ({local_name(entity.type)})"

    def said(fact: PropertyValue) -> str:
        prop, value = fact
        shown = local_name(value) if prop == TYPE else names.get(value, value)
        return f"{local_name(prop)}: {shown[:200]}"

    yield from (f"+ {named(entity)}" for entity in changes.new)
    yield from (f"- {named(entity)}" for entity in changes.gone)
    for entity, added, removed in changes.changed:
        yield f"~ {named(entity)}"
        yield from (f"    - {said(fact)}" for fact in removed)
        yield from (f"    + {said(fact)}" for fact in added)


def _as_data(changes: Changes) -> dict[str, object]:
    def named(entity: Entity) -> dict[str, object]:
        return {"iri": entity.iri, "type": entity.type, "label": entity.label}

    return {
        "new": list(map(named, changes.new)),
        "changed": [
            named(e) | {"added": added, "removed": gone} for e, added, gone in changes.changed
        ],
        "gone": list(map(named, changes.gone)),
    }
