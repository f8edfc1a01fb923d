"""How promising a page and its links are, by the words of the ontology."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from ontocrawl.navigation.frontier import EXPLORE, FAR, TRANSLATED, Lead
from ontocrawl.navigation.listed import listed_links
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import local_name
from ontocrawl.page.model import BREADCRUMB, CHROME, HEADING, TERM, Link, Observation, Span, text_of
from ontocrawl.page.translations import leads_to_translation
from ontocrawl.page.urls import segments
from ontocrawl.text.names import name_key
from ontocrawl.text.text import plain, split_title
from ontocrawl.text.vocabulary import Vocabulary

TAUGHT = 0.9
IN_ADDRESS = 0.8
BESIDE_THE_LIST = 0.85
"""The factor for an address outside the main list: tags and feeds share the records' folder."""
UNDER_HEADING = 0.7
KNOWN_NAME = 0.7
RECORD_OF_RELEVANT_PAGE = 0.5
ALLOWED = 0.35
"""The least score of a link into a folder that `allow` names. Its page then counts as relevant."""
EXPLORE_FURTHER = 0.15
"""The score of a link that names nothing, on an irrelevant page that was reached by exploring."""
ALLOW = "allow names its folder"
MORE = "more of a list"
IN_TRANSLATION = "in another language"
MIN_RELEVANCE = 0.3
_MAX_CHOOSER_SPANS = 20
_WHOLE_LABEL, _MAX_LABEL = 0.9, 40


def site_name(start: Observation) -> str:
    """The end of the start page's title, unless it is one word, which may well name a class."""
    name = plain("".join(split_title(start.title)[-1:]))
    return name if " " in name else ""


class PageScores:
    """Scores one page and the links on it."""

    def __init__(
        self, page: Observation, lead: Lead, vocabulary: Vocabulary, wanted: Wanted, site: str
    ) -> None:
        self._page, self._lead, self._vocabulary, self._wanted = page, lead, vocabulary, wanted
        self._classes = vocabulary.classes(page.language)
        self._site = site

    @cached_property
    def _record_links(self) -> dict[str, float]:
        """For each link in a list, how well the list's headings or columns name a class."""
        found: dict[str, float] = {}
        for urls, headings, headers in listed_links(self._page):
            named = max(self._best(headers), max(map(self._names_class, headings), default=0))
            found |= {url: max(named, found.get(url, 0.0)) for url in urls}
        return found

    @cached_property
    def main_links(self) -> set[str]:
        """The addresses that the records of the page's main list link to."""
        records = (record for region in self._page.regions[:1] for record in region.records)
        return {x.link for record in records for x in record.fields if not x.style & CHROME}

    @cached_property
    def is_relevant(self) -> bool:
        """Whether the page shows any sign of the ontology's classes or properties."""
        is_foretold = self._lead.score > MIN_RELEVANCE and self._lead.reason != "start"
        return is_foretold or self.names_a_class or self.shows_labels

    @cached_property
    def names_a_class(self) -> bool:
        page = self._page
        own = (span for span in page.spans if not span.style & CHROME)
        texts = [s.text for s in own if s.style & (HEADING | TERM | BREADCRUMB)]
        return self._best((page.title, *segments(page.url), *texts, *self.types)) >= MIN_RELEVANCE

    @cached_property
    def types(self) -> list[str]:
        """The types of the things in the page's embedded data, spelled out as words."""
        things = self._page.embedded
        return [spell_out(local_name(str(x))) for thing in things for x in thing.get("@type", ())]

    @cached_property
    def labels(self) -> set[str]:
        own = (span for span in self._page.spans if not span.style & CHROME)
        return {s.text.partition(":")[0] for s in own if s.style & TERM or ":" in s.text[:30]}

    @cached_property
    def shows_labels(self) -> bool:
        properties = self._vocabulary.properties(self._page.language)
        return sum(properties.best(label) >= _WHOLE_LABEL for label in self.labels) >= 2

    def values(self) -> list[str]:
        """The texts that stand under a property's label, or after one in their line."""
        page, is_label = self._page, self._vocabulary.properties(self._page.language).best
        own, found = [x for x in page.spans if not x.style & (CHROME | HEADING)], []
        for before, span in pairwise((Span("", 0, 0), *own)):
            inline, _, value = span.text.partition(": ")
            is_marked = before.style & TERM or before.text.endswith(":")
            label = page.headers.get(span.line) or (before.text if is_marked else "")
            label, value = (inline, value) if value and not label else (label, span.text)
            if 0 < len(label) <= _MAX_LABEL and not span.style & TERM:
                found += [value] * (is_label(label.rstrip(":")) >= _WHOLE_LABEL)
        return found

    @property
    def has_things(self) -> bool:
        """Whether its main heading is a class's label, or its values stand under properties'."""
        main = text_of([span for span in self._page.spans if span.style & HEADING == 1])
        return self._classes.best(main) >= _WHOLE_LABEL or self.shows_labels

    def is_a_term(self, text: str) -> bool:
        """Tell whether a text is the label of a class or a property."""
        properties = self._vocabulary.properties(self._page.language)
        return max(self._classes.best(text), properties.best(text)) >= _WHOLE_LABEL

    def score(self, link: Link) -> tuple[float, str]:
        """A link's score from 0 to 1, and the reason for it."""
        score, reason = self._own_score(link)
        is_translated = self._lead.reason == IN_TRANSLATION or self.is_translation(link.url)
        return (TRANSLATED, IN_TRANSLATION) if is_translated and score else (score, reason)

    def is_translation(self, url: str) -> bool:
        return url in self._translations or leads_to_translation(self._page, url)

    @cached_property
    def _translations(self) -> set[str]:
        """The addresses of the page's translations.

        A page with next to no text has none: it only offers a choice of languages.
        """
        links = self._page.links if len(self._page.spans) > _MAX_CHOOSER_SPANS else ()
        return {link.url for link in links if link.role == "translation"}

    def _own_score(self, link: Link) -> tuple[float, str]:
        lead, relevant = self._lead, self.is_relevant
        if link.role in ("frame", "refresh"):
            return lead.score, lead.reason
        if relevant or lead.reason == "start":
            unnamed = EXPLORE
        else:
            unnamed = EXPLORE_FURTHER if lead.score >= EXPLORE else FAR
        address = self._best(segments(link.url))
        address *= 1 if link.url in self.main_links else BESIDE_THE_LIST
        scores = [
            (self._names_class(link.text), "its text names a class"),
            (IN_ADDRESS * address, "its address names a class"),
            (UNDER_HEADING * self._classes.best(link.menu), "its menu names a class"),
            (unnamed, "exploring"),
        ]
        if link.url in self._wanted:
            scores.append((TAUGHT, "a lesson placed what it leads to"))
        if name_key(link.text) in self._vocabulary.known:
            scores.append((KNOWN_NAME, "its text is a known name"))
        if (named := self._record_links.get(link.url)) is not None:
            scores.append((UNDER_HEADING * named, "its list names a class"))
            scores.append((RECORD_OF_RELEVANT_PAGE * relevant, "a record on a relevant page"))
            if self._wanted.has_rows_on(self._page.url):
                scores.append((TAUGHT, "a record on a rule's page"))
        is_numbered = plain(link.text).isdecimal() and link.url not in self.main_links
        if link.role in ("next", "page") or is_numbered:
            further = max(lead.score, RECORD_OF_RELEVANT_PAGE * relevant)
            if link.role == "next" and (self.names_a_class or self.shows_labels):
                further = IN_ADDRESS  # a list's next page has more things than any one row's
            scores.append((min(further, IN_ADDRESS if relevant else EXPLORE), MORE))
        return max(scores)

    def _names_class(self, text: str) -> float:
        """Return how well a text names a class, once the site's name is taken out of it.

        A university's own name is on all its pages, and says nothing of any.
        """
        match = self._classes.best(text)
        if match and self._site and self._site in plain(text):
            return self._classes.best(plain(text).replace(self._site, ","))
        return match

    def _best(self, texts: Iterable[str]) -> float:
        return max(map(self._classes.best, texts), default=0.0)
