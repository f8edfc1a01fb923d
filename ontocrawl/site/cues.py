"""The texts around a table's names that may say what they are."""

from collections import defaultdict
from functools import cache, lru_cache

from ontocrawl.memo import forgettable, remembered, shared_mapping
from ontocrawl.page.model import HEADING, STRONG, TERM, UNSEEN, Record, Span
from ontocrawl.page.urls import is_in_page, is_web, segments
from ontocrawl.site.model import PAGE, Column, Cues, CueShares, Mention
from ontocrawl.site.pages import SitePage
from ontocrawl.site.site import COMMON_SHARE, Site
from ontocrawl.site.slots import words_in
from ontocrawl.site.traits import few, row_of
from ontocrawl.text.text import plain, split_title

FIELD = "field label"
_ONLY_HINTS = ("name", "classes", "page classes", "field", FIELD)
_MAX_FIELD = 40
_MAX_FIELDS = 8
_OPEN_PAGES = 1000


def _best_records(page: SitePage) -> dict[int, Record]:
    """Map each span to its record in the best list that holds it."""
    regions = reversed(page.observation.regions)
    return {at: x for region in regions for x in region.records for at in range(x.start, x.end)}


def _naming(cues: Cues) -> Cues:
    return shared_mapping({x: texts for x, texts in cues.items() if texts and x not in _ONLY_HINTS})


class CueFinder:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._of_host, self._of_page = (
            remembered(self._host_cues),
            forgettable(lru_cache(_OPEN_PAGES)(self._page_cues)),
        )
        self._naming_page = forgettable(cache(lambda page: _naming(self._of_page(page))))
        self._records_on = lru_cache(4)(_best_records)

    def of_column(self, column: Column) -> CueShares:
        found: dict[tuple[str, tuple[str, ...], str], float] = defaultdict(float)
        sample = few(column.sample)
        for mention in sample:
            for kind, texts in self.of_mention(mention).items():
                if texts:
                    found[kind, texts, mention.host.language] += 1 / len(sample)
        return found

    def naming(self, mention: Mention) -> Cues:
        """Return only the cues that may name a mention's class outright."""
        cues = self._around(mention, with_rows=False)
        if page := mention.own_page:
            own = self._naming_page(page)
            cues |= {**own, "type word": cues.get("type word", ()) + own.get("type word", ())}
        record = mention.row and self._records_on(mention.host).get(mention.cell.start)
        if record and (headings := [x for x in record.headings if x != mention.host.name]):
            # The headings between its list's records, which need not be marked up as such.
            cues |= {"heading": tuple(headings[:1]), "outer heading": tuple(headings[1:])}
        return _naming(cues)

    def of_mention(self, mention: Mention) -> Cues:
        cues = self._around(mention, with_rows=True)
        if page := mention.own_page:
            own = self._of_page(page)
            cues |= {**own, **{x: cues.get(x, ()) + own[x] for x in (FIELD, "type word")}}
        return cues

    def _around(self, mention: Mention, *, with_rows: bool) -> dict[str, tuple[str, ...]]:
        site, cell = self._site, mention.cell
        cues = {"name": (mention.name,), "classes": site.slots.words(cell.slot)}
        if mention.column.key.unit != PAGE:
            headings = [text for text in cell.headings if text != cell.page.name]
            if not mention.column.is_furniture:
                cues |= self._of_host(cell.page)
            rest = [cell.word_before, *cell.text.replace(mention.name, "|").split("|")]
            cues |= {
                "label": tuple(filter(None, [mention.column.key.label])),
                "heading": tuple(headings[:1]),
                "outer heading": tuple(headings[1:]),
                "type word": tuple(text for text in rest if 0 < len(plain(text)) <= _MAX_FIELD),
            }
            if with_rows:
                cues["classes"] += (words_in(cell.page.observation.spans[cell.start].anchor),)
                cues |= self._row_cues(mention)
        elif mention.column.key.label:
            cues["label"] = (mention.column.key.label,)
        if is_web(mention.link) and not (site.is_outside(mention.link) or is_in_page(mention.link)):
            folders = segments(mention.link)[:-1]
            cues |= {"folder": folders[-1:], "outer folder": folders[:-1]}
        return cues

    def _row_cues(self, mention: Mention) -> Cues:
        cell, spans = mention.cell, row_of(mention)
        headers = cell.page.observation.headers
        labels = [headers.get(span.line, "") for span in spans]
        labels += (self.label_in(span) for span in spans)
        short = [s.text for s in spans if len(s.text) <= _MAX_FIELD and not s.style & UNSEEN]
        others = [text for text in short if text != cell.text and text not in labels]
        return {
            FIELD: tuple(dict.fromkeys(x for x in labels if x and x != mention.column.key.label)),
            "field": tuple(others[:_MAX_FIELDS]),
        }

    def label_in(self, span: Span) -> str:
        text, style = span.text, span.style
        label, colon, _ = text.partition(":")
        is_marked = style & TERM or (style & (STRONG | HEADING) and self._site.frequency[text] > 2)
        return label if (colon or is_marked) and len(label) <= _MAX_FIELD else ""

    def _host_cues(self, page: SitePage) -> Cues:
        address = [part for part in segments(page.url) if any(map(str.isalpha, part))]
        titles = () if page.name == self._site.name else (page.name, page.title)
        return {
            "page title": tuple(dict.fromkeys(filter(None, titles))),
            "page address": tuple(address[-1:]),
            "page folder": tuple(address[-3:-1]),
            "link to the page": (*page.anchors[:3], *page.menus[:1]),
        }

    def _page_cues(self, page: SitePage) -> Cues:
        site, observation = self._site, page.observation
        trail = (span.text for span in page.breadcrumbs)
        title = split_title(observation.title)
        declared = observation.meta.get("og:type", "").rpartition(":")[2].rpartition(".")[2]
        fills_the_site = len(page.template.pages) > COMMON_SHARE / 2 * len(site.pages)
        lines = (x for x in page.lines[:200] if fills_the_site or not site.is_common(x.text))
        spans = [span for line in lines for span in line.spans]
        return {
            "breadcrumb": tuple(text for text in trail if plain(text) and text != page.name),
            "title": tuple(part for part in title if part not in page.name + site.name),
            "type word": page.beside_name,
            "markup type": page.kinds or (declared,) * (declared not in ("", "article", "website")),
            "page classes": tuple(map(words_in, observation.body_classes.split()[:12])),
            "menu entry": page.menus[:2],
            FIELD: tuple(dict.fromkeys(filter(None, (map(self.label_in, spans)))))[:30],
        }
