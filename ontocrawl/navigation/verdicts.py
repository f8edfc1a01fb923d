"""What one page says of the family of links that led to it."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ontocrawl.navigation.families import main_list
from ontocrawl.navigation.frontier import Probe
from ontocrawl.navigation.lists import Lists
from ontocrawl.navigation.repeats import MIN_NEWS, without_digits
from ontocrawl.page.model import CHROME, HEADING, TERM, Observation, Span
from ontocrawl.text.text import plain

_MAX_ASIDES = 8
_MAX_ASIDE = 40


class Verdict(Enum):
    VALUES = auto()
    """The page adds values of the ontology's properties."""
    NEWS = auto()
    NOTHING = auto()
    REFUTED = auto()
    """The page adds nothing, and shows that the rest of its family will add nothing either."""


class Sample(NamedTuple):
    """A page that was fetched to try a family of links."""

    page: Observation
    is_marked: bool
    """Whether it asks not to be indexed, or names the page that links to it as its original."""
    shuns_crawlers: bool
    values: Callable[[], list[str]]
    """Returns the page's texts that stand under labels of the ontology's properties."""


def added_by(page: Observation, probe: Probe) -> list[Span]:
    """Return a page's spans that were not shown with the link to it.

    Headings are left out, since they repeat the subject.
    """
    own = (span for span in page.spans if not span.style & (CHROME | HEADING))
    return [span for span in own if hash(span.text) not in probe.shown]


def verdict_on(sample: Sample, probe: Probe, earlier: set[str], lists: Lists) -> Verdict:
    """Judge what a sample adds to the page or row that linked to it.

    `earlier` is what the family's earlier samples added. Without it, template text looks like news.
    """
    page, region = sample.page, main_list(sample.page)
    if probe.kind == "variation" and region and region.place == probe.place:
        if lists.news:
            return Verdict.NEWS
        return Verdict.REFUTED if probe.sorts else Verdict.NOTHING
    titles = {hash(span.text) for span in page.spans if span.style & HEADING == 1}
    if sample.shuns_crawlers and probe.kind == "view" and not titles <= probe.shown:
        return Verdict.REFUTED  # it is about the page, and not about the page's subject
    if any(hash(text) not in probe.shown for text in sample.values()):
        return Verdict.VALUES
    if probe.kind == "offshoot":
        return Verdict.REFUTED if sample.shuns_crawlers else Verdict.NOTHING
    added = added_by(page, probe)
    news = {span.text for span in added} - earlier
    if probe.kind == "row":
        if earlier and news:
            return Verdict.NEWS
        return Verdict.REFUTED if _echoes_its_row(page, added, earlier, lists) else Verdict.NOTHING
    worded = set(map(without_digits, news)) - set(map(without_digits, earlier))
    is_marked = sample.is_marked or probe.is_discouraged
    is_telling = not is_marked and (earlier or probe.kind == "variation")
    return Verdict.NEWS if is_telling and len(worded) >= MIN_NEWS else Verdict.NOTHING


def _echoes_its_row(page: Observation, added: list[Span], earlier: set[str], lists: Lists) -> bool:
    """Tell whether a page only sets out a row under its list's headers, with no other field."""
    texts = {plain(span.text) for span in page.spans}
    headers = max(lists.headers, key=lambda each: len(each & texts), default=frozenset())
    others = [span for span in added if plain(span.text) not in headers]
    if 2 * len(headers & texts) <= len(headers) or any(span.style & TERM for span in others):
        return False
    if earlier:
        return {"", *(span.text for span in added)} == earlier
    # With no second page to compare, only the list's own table and a few words will do.
    is_table = bool(page.headers) and set(map(plain, page.headers.values())) <= headers
    return is_table and len(others) <= _MAX_ASIDES and all(_is_aside(x, page) for x in others)


def _is_aside(span: Span, page: Observation) -> bool:
    is_field = span.line in page.headers or ":" in span.text or span.image
    return len(span.text) <= _MAX_ASIDE and not is_field
