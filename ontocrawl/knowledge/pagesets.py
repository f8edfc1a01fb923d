"""Propose collections of pages that are each about one thing: one folder, one template."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from ontocrawl.knowledge.facts import read_facts
from ontocrawl.knowledge.model import Collection, Fact, Member
from ontocrawl.knowledge.naming import is_name
from ontocrawl.knowledge.site import Line, Site, SitePage, split_title
from ontocrawl.knowledge.traits import weigh_traits
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import local_name
from ontocrawl.page.model import ASIDE, BREADCRUMB
from ontocrawl.page.urls import folder_of, segments

MIN_LAYOUT_LIKENESS = 0.4
MAX_LAYOUTS = 30
_MIN_CONSTANT_SHARE = 0.3


def page_sets(site: Site, vocabulary: Vocabulary) -> list[Collection]:
    folders: dict[object, list[SitePage]] = defaultdict(list)
    for page in site.pages.values():
        if page is not site.start and is_name(page.name):
            folders[folder_of(page.url), _name_slot(page)].append(page)
    return [
        _collection(alike, site, vocabulary)
        for pages in folders.values()
        for alike in _by_layout(pages, site)
    ]


def _name_slot(page: SitePage) -> int | None:
    return page.name_line.spans[0].slot if page.name_line else None


def _by_layout(pages: list[SitePage], site: Site) -> list[list[SitePage]]:
    groups: list[tuple[frozenset[int], list[SitePage]]] = []
    for page in pages:
        layout = frozenset(ln.spans[0].slot for ln in page.lines if not site.is_common(ln.text))

        def likeness(other: frozenset[int], layout: frozenset[int] = layout) -> float:
            return 2 * len(layout & other) / (len(layout) + len(other) or 1)

        best = max(groups, key=lambda group: likeness(group[0]), default=None)
        if best and (likeness(best[0]) >= MIN_LAYOUT_LIKENESS or len(groups) >= MAX_LAYOUTS):
            best[1].append(page)
        else:
            groups.append((layout, [page]))
    return [pages for _, pages in groups]


def _collection(pages: list[SitePage], site: Site, vocabulary: Vocabulary) -> Collection:
    within = Counter(text for page in pages for text in {line.text for line in page.lines})
    members = [
        Member(
            page.name,
            page,
            page.url,
            page,
            None,
            _cues(page, site),
            _facts(page, within, len(pages), site, vocabulary),
        )
        for page in pages
    ]
    slot = _name_slot(pages[0])
    slots = Counter(s for page in pages for s in {line.spans[0].slot for line in page.lines})
    usual = frozenset(s for s, count in slots.items() if count >= 0.8 * len(pages))
    title = "/" + folder_of(pages[0].url).partition("/")[2]
    collection = Collection("pages", title, (slot, usual), members)
    labelled = fmean(any(fact.how == "label" for fact in member.facts) for member in members)
    weigh_traits(collection, vocabulary, {"prominent names": 1.0, "several fields": labelled})
    return collection


def _cues(page: SitePage, site: Site) -> dict[str, tuple[str, ...]]:
    folders = segments(page.url)[:-1]
    crumbs = [s.text for s in page.observation.spans if s.style & BREADCRUMB and s.link]
    return {
        "folder": folders[-1:],
        "outer folder": folders[:-1],
        "breadcrumb": tuple(crumb for crumb in crumbs if crumb != page.name),
        "title": tuple(
            p for p in split_title(page.observation.title) if p not in page.name + site.name
        ),
        "type word": tuple(page.beside_name),
        "markup type": tuple(_markup_types(page)),
        "word in the name": (page.name,),
    }


def _markup_types(page: SitePage) -> Iterator[str]:
    for thing in page.observation.embedded:
        names = [n for n in thing.get("name", thing.get("headline", ())) if isinstance(n, str)]
        if any(name in page.name or page.name in name for name in names):
            yield from (spell_out(local_name(str(kind))) for kind in thing.get("@type", ()))


def _facts(
    page: SitePage, within: Counter[str], count: int, site: Site, vocabulary: Vocabulary
) -> list[Fact]:
    outside = len(site.pages) - count
    properties = vocabulary.properties(page.language)

    def is_furniture(line: Line) -> bool:
        elsewhere = site.frequency[line.text] - within[line.text]
        return site.is_common(line.text) and elsewhere >= max(1, _MIN_CONSTANT_SHARE * outside)

    def is_label(line: Line) -> bool:
        constant = within[line.text] >= _MIN_CONSTANT_SHARE * count
        return constant and not line.spans[0].link and properties.best(line.text) >= 0.9

    lines = [
        line
        for line in page.lines
        if line is not page.name_line and not line.style & (ASIDE | BREADCRUMB)
        if not line.text or not is_furniture(line) or is_label(line)
    ]
    beside = [Fact("", text, slot=-1, how="plain") for text in page.beside_name]
    return beside + list(read_facts(lines, is_label))
