"""Read a list of results to its end, and judge whether that is the end of the answer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontocrawl.forms.deepweb.blocks import keep_data_block
from ontocrawl.forms.deepweb.pages import FetchedPage, Step, quoted
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.forms.deepweb.submission import PAGING
from ontocrawl.forms.deepweb.verdicts import SourceVerdict, complete, partial, together, unknown
from ontocrawl.forms.model import Schema
from ontocrawl.page.model import Observation
from ontocrawl.text.text import counted

USUAL_CAPS = (50, 100, 200, 250, 300, 500, 1000, 2000, 5000, 10_000)
_MIN_PAGE_SIZE, _MAX_ODD_CAP = 10, 200
_ROUND_STEPS = (5, 12, 16)
_MIN_REMARK = 6
_SLACK = 1.1
"""A few records that are missing are likelier misread than withheld."""


@dataclass
class ListOutcome:
    """Of one question, with all its pages."""

    verdict: SourceVerdict = field(default_factory=unknown)
    is_cut: bool = False
    """Whether narrower questions may show what it lacks."""
    stated: int | None = None
    texts: set[str] = field(default_factory=set)
    """Those of its records."""
    rows: int = 0
    new: int = 0
    pages: list[Observation] = field(default_factory=list)


def joined(parts: Sequence[ListOutcome]) -> ListOutcome:
    if not parts[1:]:
        return parts[0]
    texts = {text for part in parts for text in part.texts}
    verdict = together(part.verdict for part in parts)
    if verdict.is_complete:
        verdict = complete(f"each of {len(parts)} answers was read to its end")
    is_cut, new = any(part.is_cut for part in parts), sum(part.new for part in parts)
    return ListOutcome(verdict, is_cut, None, texts, sum(part.rows for part in parts), new)


def read_list(
    session: Session,
    page: FetchedPage,
    origin: FetchedPage,
    schema: Schema | None = None,
    *,
    patience: int = 0,
    most: float = math.inf,
) -> Step[ListOutcome]:
    """Read a list of results page by page. `origin` is the page of its form.

    With `patience`, give up after so many pages with nothing new.
    """
    outcome, first, barren = ListOutcome(stated=page.total), page, 0
    while page.observation and (texts := {x.text for x in page.records} - outcome.texts):
        new = session.haul.add(page)
        if outcome.texts <= {x.text for x in page.records}:  # "See all" starts over
            outcome.rows = 0
        outcome.texts |= texts
        outcome.rows, outcome.new = outcome.rows + len(page.records), outcome.new + new
        outcome.pages.append(page.observation)
        barren = 0 if new else barren + 1
        if not (onward := page.onward(schema)):
            _judge_end(outcome, first.notice(origin))
            _judge_last_page(outcome, first, page)
            break
        if 0 < patience <= barren or len(outcome.pages) >= most:
            outcome.verdict = partial(f"its list has over {len(outcome.pages)} pages")
            break
        # Posted pages share an address, so only this tells them apart in the stored search.
        place = f" (page {len(outcome.pages) + 1})" if onward.body else ""
        page = yield onward._replace(reason=PAGING, asked=session.asked + place)
        if page.observation and origin.observation:
            keep_data_block(page.observation, page.html, origin.observation)
    else:
        _judge_gap(outcome, page, origin)
    if page.problem:
        outcome.verdict = partial(f"some results were not read ({page.problem})")
        outcome.is_cut = False
    return outcome


def _judge_end(outcome: ListOutcome, notice: Sequence[str]) -> None:
    """Judge whether a list whose last page leads no further is complete."""
    stated, count, rows = outcome.stated, len(outcome.texts), outcome.rows
    naming = [line for line in notice if re.search(rf"\b{count}\b", line)]
    is_round = count >= _MIN_PAGE_SIZE and any(count % step == 0 for step in _ROUND_STEPS)
    is_announced = naming and count <= _MAX_ODD_CAP
    if stated and count <= stated <= rows and stated not in USUAL_CAPS:
        outcome.verdict = complete(f"it states {counted(stated, 'result')}, and all were read")
    elif stated and stated > rows:
        outcome.verdict = partial(f"it states {stated} results, and {count} could be read")
        outcome.is_cut = stated > _SLACK * count
    elif count in USUAL_CAPS or (is_round and (is_announced or not outcome.pages[1:])):
        outcome.verdict = unknown(f"it ends at {count}, as a limit would{quoted(naming)}")
        outcome.is_cut = True
    else:
        outcome.verdict = complete(f"its list ends after {counted(rows, 'result')}")


def _judge_last_page(outcome: ListOutcome, first: FetchedPage, last: FetchedPage) -> None:
    """Doubt a list that ends on a full page, with a remark that its first page lacks."""
    if outcome.verdict.is_complete and not outcome.stated and last is not first:
        remarks = [line for line in last.notice(first) if line.count(" ") >= _MIN_REMARK]
        if remarks and len(last.records) == len(first.records):
            outcome.verdict = unknown(f"it ends after {len(outcome.pages)} pages{quoted(remarks)}")
            outcome.is_cut = True


def _judge_gap(outcome: ListOutcome, page: FetchedPage, origin: FetchedPage) -> None:
    """Judge a list that led to a page with no new records. Some pagers do go one past the end."""
    if not outcome.pages:
        outcome.verdict = complete(f"it shows no result{quoted(page.notice(origin))}")
        if outcome.stated:
            outcome.verdict = partial(f"it states {outcome.stated} results, but none was found")
        return
    _judge_end(outcome, [])
    sizes = [len(each.regions[0].records) for each in outcome.pages]
    has_ended = outcome.stated == outcome.rows or (not outcome.stated and sizes[-1] < sizes[0])
    if not has_ended:
        said = "" if page.records else quoted(page.notice(origin))
        gap = unknown(f"page {len(sizes) + 1} of its results shows no more{said}")
        outcome.verdict = together([outcome.verdict, gap])
        outcome.is_cut |= (outcome.stated or 0) > outcome.rows
