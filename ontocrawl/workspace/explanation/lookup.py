"""Find the entity or the page that a user asks about, among a workspace's portals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import Levenshtein

from ontocrawl.errors import InputError
from ontocrawl.graph.things import Thing
from ontocrawl.page.urls import address_of, clean_url, is_web
from ontocrawl.text.names import name_key
from ontocrawl.workspace.explanation.entities import about_entity
from ontocrawl.workspace.explanation.pages import about_page, links_to
from ontocrawl.workspace.explanation.replay import Replay
from ontocrawl.workspace.explanation.scores import described, reasons_and_rivals, verdict

MAX_NEAREST = 5
_MAX_COLLECTIONS = 3


@dataclass
class Explanation:
    portal: str
    """Its start URL."""
    crawled: str
    """When the crawl that is explained began."""
    lines: list[str]


def explain_in(replays: list[Replay], subject: str) -> list[Explanation]:
    if not subject:
        raise InputError("give an entity's name or a page's address")
    find = _addresses if is_web(subject) else _names
    return [
        Explanation(replay.portal.url, replay.crawl.began, list(lines))
        for replay, lines in find(subject, replays)
    ]


def _addresses(subject: str, replays: list[Replay]) -> Iterator[tuple[Replay, Iterable[str]]]:
    if owners := [each for each in replays if subject in each.exported]:
        found = [(each, each.findings.by_iri.get(subject)) for each in owners]
        yield from ((each, about_entity(thing, each)) for each, thing in found if thing)
        if any(thing for _, thing in found):
            return
    try:
        url = address_of(clean_url(subject))
    except ValueError:
        raise InputError(f"{subject!r} is not a valid address") from None
    for replay in (
        [each for each in replays if each.visit_to(url)]
        or [each for each in replays if url in each.scope]
        or [each for each in replays if links_to(url, each)]
        or replays
    ):
        yield replay, about_page(url, replay)


def _names(name: str, replays: list[Replay]) -> list[tuple[Replay, Iterable[str]]]:
    replays = [each for each in replays if each.shelf]
    found: list[tuple[Replay, Iterable[str]]] = [
        (each, about_entity(thing, each)) for each in replays for thing in _things(name, each)
    ]
    found = found or [(each, lines) for each in replays if (lines := _only_seen(name, each))]
    if found:
        return found
    key = name_key(name)
    names = sorted({thing.name for each in replays for thing in each.findings.things.all})
    names.sort(key=lambda n: (key not in name_key(n), -Levenshtein.ratio(key, name_key(n))))
    hint = f"the nearest are: {'; '.join(names[:MAX_NEAREST])}" if names else "none was found"
    raise InputError(f"no entity is called {name!r}; {hint}")


def _things(name: str, replay: Replay) -> list[Thing]:
    things, key = replay.findings.things, name_key(name)
    return (
        [t for t in things.all if name in (t.iri, *(part.iri for part in t.parts))]
        or [t for t in things.all if key in map(name_key, (t.name, *t.other_names))]
        or things.named(name)
    )


def _only_seen(name: str, replay: Replay) -> list[str]:
    """Describe the collections that have a name which is on the portal but is no entity."""
    key, lines = name_key(name), []
    holding = [
        (collection, member)
        for collection in replay.findings.tables
        if (member := next((m for m in collection.mentions if name_key(m.name) == key), None))
    ]
    for collection, member in holding[:_MAX_COLLECTIONS]:
        lines.append(f"  {described(collection)} on {member.host.url}")
        lines += (f"    {x}" for x in (verdict(collection), *reasons_and_rivals(collection)))
    return [f"{name}: seen, but not an entity. It is in:", *lines] if lines else []
