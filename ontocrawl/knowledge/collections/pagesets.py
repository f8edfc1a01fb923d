"""Propose collections of pages that are each about one thing: one folder, one template."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from ontocrawl.knowledge.collections.traits import weigh_traits
from ontocrawl.knowledge.model import Collection, Fact, Member
from ontocrawl.knowledge.site import Line, Site, SitePage
from ontocrawl.knowledge.values.facts import facts_beside_name, read_facts
from ontocrawl.knowledge.values.markup import kinds_of, markup_facts, subjects
from ontocrawl.matching.languages import in_any_language
from ontocrawl.matching.text import plain, split_title
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import ASIDE, BREADCRUMB, TERM
from ontocrawl.page.urls import folder_of, folder_path_of, segments

MIN_LAYOUT_LIKENESS = 0.4
MAX_LAYOUTS = 30
_MIN_CONSTANT_SHARE = 0.3
_MIN_LABEL_SHARE = 0.9
_MAX_LABEL_LENGTH = 40


def page_sets(site: Site, vocabulary: Vocabulary) -> list[Collection]:
    folders: dict[object, list[SitePage]] = defaultdict(list)
    below: dict[str, list[SitePage]] = defaultdict(list)
    for page in site.pages.values():
        if page is not site.start and page.has_own_name:
            kinds = tuple(kind for thing in subjects(page)[:1] for kind in kinds_of(thing))
            folders[folder_of(page.url), _name_slot(page), kinds, _section(page)].append(page)
            if segments(page.url)[1:]:
                below[folder_of(page.url)].append(page)
    sets = []
    kin_in = {folder: _Kin(len(pages), _line_counts(pages)) for folder, pages in below.items()}
    for pages in folders.values():
        kin = kin_in.get(folder_of(pages[0].url)) or _Kin(len(pages), _line_counts(pages))
        sets += [_PageSet(alike, kin, site, vocabulary) for alike in _by_layout(pages, site)]
    return [each.collection() for each in sets]


class _Kin(NamedTuple):
    """The pages of a folder. What only they repeat is a value, and not the site's furniture."""

    size: int
    lines: Counter[str]


def _line_counts(pages: list[SitePage]) -> Counter[str]:
    return Counter(text for page in pages for text in {line.text for line in page.lines})


def _crumbs(page: SitePage) -> tuple[str, ...]:
    trail = (span for span in page.observation.spans if span.style & BREADCRUMB)
    return tuple(span.text for span in trail if plain(span.text) and span.text != page.name)


def _section(page: SitePage) -> tuple[str, ...]:
    """The top of its breadcrumb trail, which tells kinds of page apart where addresses do not."""
    trail = (span for span in page.observation.spans if span.style & BREADCRUMB and span.link)
    return tuple(span.text for span in trail if span.link != page.url)[:2]


def _name_slot(page: SitePage) -> int | None:
    return page.name_line.spans[0].slot if page.name_line else None


def _layout(page: SitePage, site: Site) -> frozenset[object]:
    """The places that its own text fills, and the labels that it shares with other pages."""
    slots = {line.spans[0].slot for line in page.lines if not site.is_common(line.text)}
    labels = {
        line.text
        for line in page.lines
        if line.style & TERM or line.text.endswith(":")
        if site.frequency[line.text] > 2
    }
    return frozenset((*slots, *labels))


def _by_layout(pages: list[SitePage], site: Site) -> list[list[SitePage]]:
    groups: dict[frozenset[object], list[SitePage]] = {}
    for page in pages:
        layout = _layout(page, site)
        likeness = {g: 2 * len(layout & g) / (len(layout) + len(g) or 1) for g in groups}
        best = max(likeness, key=likeness.__getitem__, default=layout)
        is_alike = likeness.get(best, 0) >= MIN_LAYOUT_LIKENESS or len(groups) >= MAX_LAYOUTS
        groups.setdefault(best if is_alike else layout, []).append(page)
    return list(groups.values())


class _PageSet:
    def __init__(
        self, pages: list[SitePage], kin: _Kin, site: Site, vocabulary: Vocabulary
    ) -> None:
        self._pages, self._site, self._vocabulary = pages, site, vocabulary
        self._kin, self._within = kin, _line_counts(pages)

    def collection(self) -> Collection:
        pages = self._pages
        read = self._facts
        members = [Member(p.name, p, p.url, p, None, self._cues(p), read) for p in pages]
        slots = Counter(slot for page in pages for slot in {ln.spans[0].slot for ln in page.lines})
        usual = frozenset(slot for slot, count in slots.items() if count >= 0.8 * len(pages))
        title = folder_path_of(pages[0].url)
        collection = Collection("pages", title, (_name_slot(pages[0]), usual), members)
        collection.layout = title, _name_slot(pages[0]), _section(pages[0])
        sample = members[:: len(members) // 20 + 1]
        labelled = fmean(any(f.how in ("label", "markup") for f in m.facts) for m in sample)
        traits = {"prominent names": 1.0, "several fields": labelled}
        weigh_traits(collection, self._vocabulary, traits)
        return collection

    def _cues(self, page: SitePage) -> dict[str, tuple[str, ...]]:
        folders = segments(page.url)[:-1]
        title = split_title(page.observation.title)
        kinds = [kind for thing in subjects(page) for kind in kinds_of(thing)]
        declared = page.observation.meta.get("og:type", "").rpartition(":")[2].rpartition(".")[2]
        return {
            "folder": folders[-1:],
            "outer folder": folders[:-1],
            "breadcrumb": _crumbs(page),
            "title": tuple(part for part in title if part not in page.name + self._site.name),
            "type word": page.beside_name,
            "markup type": tuple(kinds or [declared] * (declared not in ("article", "website"))),
        }

    def _facts(self, member: Member) -> list[Fact]:
        page = member.host
        properties = self._vocabulary.properties(page.language)
        values = self._vocabulary.value_classes(page.language)
        least = _MIN_CONSTANT_SHARE * len(self._pages)

        def names_property(text: str) -> bool:
            return (
                len(text) <= _MAX_LABEL_LENGTH
                and max(properties.best(text), values.best(text)) >= 0.8
            )

        def names_type(text: str) -> bool:
            return plain(text) in in_any_language("type_labels") or values.best(text) >= 0.9

        def is_label(line: Line) -> bool:
            """Short text that the template repeats, or that names a property."""
            count, first = self._within[line.text], line.spans[0]
            if count < least or first.link or line.text[-1].isdigit():
                return False
            is_template = count > 2 and count >= _MIN_LABEL_SHARE * len(self._pages)
            return properties.best(line.text) >= 0.85 or (is_template and names_type(line.text))

        lines = [
            line
            for line in page.lines
            if line != page.name_line and not line.style & BREADCRUMB
            if not line.text or not self._is_furniture(line) or is_label(line)
        ]
        beside = [fact for text in page.beside_name for fact in facts_beside_name(text)]
        return [*beside, *markup_facts(page), *read_facts(lines, is_label, names_property)]

    def _is_furniture(self, line: Line) -> bool:
        site = self._site
        elsewhere = site.frequency[line.text] - self._kin.lines[line.text]
        outside = len(site.pages) - self._kin.size
        if any(span.link and not site.is_common_link(span.link) for span in line.spans):
            return False
        if line.style & ASIDE:
            return elsewhere > 2 and site.is_frequent(line.text)
        return site.is_common(line.text) and elsewhere >= max(1, _MIN_CONSTANT_SHARE * outside)
