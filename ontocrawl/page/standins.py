"""Tell a page that has changed from a notice that stands in its place, whatever the notice says."""

from collections import defaultdict
from collections.abc import Collection, Container, Sequence
from statistics import median

from ontocrawl.page.model import BREADCRUMB, CHROME, HEADING, TERM, Observation, Span
from ontocrawl.page.urls import folder_of, is_web, page_key

_MIN_STANDING = 1 / 3
"""The share of what a page held that must still be there, or have a successor in its place."""
_MIN_ROWS = 3
_MIN_TELLING = 4
"""A shorter text, such as a small number, can turn up anywhere by chance."""
_LIKE_LENGTH = 2.5


def has_lost_its_things(
    before: Observation, now: Observation, texts: Collection[str], onward: Container[str]
) -> bool:
    """Whether the places that held a page's things are gone, or hold something else.

    `texts` are the names and values that it gave; `onward` has the keys of the pages that it led
    to and that gave some. A list that keeps one row, or has all new rows, has lost nothing.
    """
    old, new = _own(before), _own(now)
    joined = "\n".join(texts)
    held = [span for span in old if _gave(span, texts, joined) or _key(span) in onward]
    held = [span for span in held if span.style & HEADING != 1] or held
    places, successors = _by_place(held), _by_place(new)
    shown = {span.text for span in new} | set(map(_key, new))
    terms, new_terms = ({s.text for s in each if s.style & TERM} for each in (old, new))
    has_its_frame = not terms.isdisjoint(new_terms) if terms else _heading(old) == _heading(new)
    has_its_slots = {span.slot for span in old} == set(successors)
    labelled = {label for slot in successors for label in _labels(slot, new)}
    standing = sum(
        len(spans)
        for slot, spans in places.items()
        if any(_is_shown(span, shown, successors.get(slot, ())) for span in _telling(spans))
        or _lead_alike(successors.get(slot, ()), spans)
        or (has_its_frame and _read_alike(successors.get(slot, ()), spans, has_its_slots))
        or (_labels_stay(slot, old, new) and len(successors[slot]) >= min(len(spans), _MIN_ROWS))
        or len(_labels(slot, old) & labelled) > 1  # values may have become links
    )
    return standing < _MIN_STANDING * len(held)


def _own(page: Observation) -> list[Span]:
    return [span for span in page.spans if not span.style & (CHROME | BREADCRUMB)]


def _key(span: Span) -> str:
    return page_key(span.link) if is_web(span.link) else ""


def _gave(span: Span, texts: Collection[str], joined: str) -> bool:
    if span.text in texts:
        return True
    _, colon, value = span.text.partition(": ")
    return (bool(colon) and value in texts) or (len(span.text) > 20 and span.text in joined)


def _by_place(spans: Sequence[Span]) -> dict[int, list[Span]]:
    places = defaultdict(list)
    for span in spans:
        places[span.slot].append(span)
    return places


def _heading(spans: Sequence[Span]) -> str:
    return next((span.text for span in spans if span.style & HEADING), "")


def _telling(spans: Sequence[Span]) -> Sequence[Span]:
    return [span for span in spans if len(span.text) >= _MIN_TELLING or _key(span)] or spans


def _is_shown(span: Span, shown: Container[str], in_its_place: Sequence[Span]) -> bool:
    """Whether a span is still on the page, even in another place, as after a redesign."""
    if len(span.text) >= _MIN_TELLING and span.text in shown:
        return True
    if key := _key(span):
        return key in shown
    return any(each.text == span.text for each in in_its_place[:50])


def _lead_alike(new: Sequence[Span], old: Sequence[Span]) -> bool:
    """Whether links into the same folders fill a place. At a site's top, any link would."""
    folders = {folder_of(span.link) for span in old if _key(span)}
    alike = [span for span in new if _key(span) and folder_of(span.link) in folders]
    return any("/" in folder_of(span.link) or "?" in span.link for span in alike)


def _read_alike(new: Sequence[Span], old: Sequence[Span], has_its_slots: bool) -> bool:
    """Whether other texts of the same build fill a place."""
    if not new or {_host(span) for span in new}.isdisjoint(map(_host, old)):
        return False
    ratio = (median(len(s.text) for s in new) + 10) / (median(len(s.text) for s in old) + 10)
    is_alike = 1 / _LIKE_LENGTH < ratio < _LIKE_LENGTH
    is_list = min(len(new), len(old)) >= _MIN_ROWS
    return is_alike and (is_list or (has_its_slots and len(old) < _MIN_ROWS))


def _host(span: Span) -> str:
    return _key(span).partition("/")[0]


def _labels_stay(slot: int, old: Sequence[Span], new: Sequence[Span]) -> bool:
    """Whether a value in this place still follows one of the labels that values there followed."""
    return not _labels(slot, old).isdisjoint(_labels(slot, new))


def _labels(slot: int, spans: Sequence[Span]) -> set[str]:
    found = set()
    for index, span in enumerate(spans):
        if span.slot == slot:
            before = spans[index - 1]
            if ": " in span.text:
                found.add(span.text.partition(": ")[0])
            elif index and before.slot != slot and (before.style & TERM or ":" in before.text):
                found.add(before.text)
    return found
