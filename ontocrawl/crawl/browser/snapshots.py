"""Join what one address has shown at different moments into one document."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

from lxml import etree

from ontocrawl.page.obstacles import says_loading
from ontocrawl.page.tree import Element
from ontocrawl.text.paging import direction, paging_words
from ontocrawl.text.text import plain, tidy

_UNREAD = ("head", "script", "style", "svg", "template", "select", "noscript")
_LISTS = ("table", "ul", "ol", "dl")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_DIGITS = re.compile(r"\d+")
_MOSTLY, _ALIKE = 0.6, 0.4
_SHAPE_TEXTS = 50


class ShownText(NamedTuple):
    value: str
    holder: Element
    path: tuple[str, ...]
    """The tags above it."""


def texts_in(element: Element, above: tuple[str, ...] = ()) -> Iterator[ShownText]:
    if not _is_read(element):
        return
    path = above if element.tag == "row-name" else (*above, element.tag)
    if value := tidy(element.text or ""):
        yield ShownText(value, element, path)
    for child in element:
        yield from texts_in(child, path)
        if value := tidy(child.tail or ""):
            yield ShownText(value, element, path)


def shows_more_rows(whole: Element, snapshot: Element) -> bool:
    """Whether a snapshot has new texts in a repeating place, beyond a pager's changing numbers."""
    before = list(texts_in(whole))
    places, known = Counter(text.path for text in before), {text.value for text in before}
    new = {
        text.value
        for text in texts_in(snapshot)
        if text.value not in known and places[text.path] > 1
        if {"nav", "button"}.isdisjoint(text.path) and not says_loading(text.value)
    }
    if len(new) > 2 or (_links(snapshot) - _links(whole) and new):
        return True
    wordings = {_DIGITS.sub("", value) for value in known}
    return any(_DIGITS.sub("", value) not in wordings for value in new)


def shows_another_subject(whole: Element, snapshot: Element) -> bool:
    """Whether the main heading has changed, as when "Next" leads to the next record."""
    first, second = _main_heading(whole), _main_heading(snapshot)
    if first == second or not (first and second) or _continues_table(whole, snapshot):
        return False
    return (
        paging_words("unit").isdisjoint(plain(second).split()) and not _DIGITS.findall(second)[1:]
    )


def _continues_table(whole: Element, snapshot: Element) -> bool:
    """Whether only a table's rows have changed, and a heading that tells which are shown."""
    columns = [
        [text.value for text in texts_in(root) if {"thead", "th"} & set(text.path)]
        for root in (whole, snapshot)
    ]
    is_headed = any(len(row.findall("th")) > 1 for row in snapshot.iter("tr"))
    if not is_headed or columns[0] != columns[1]:
        return False
    title, texts = _main_heading(snapshot), list(texts_in(snapshot))
    known = {_DIGITS.sub("", text.value) for text in texts_in(whole)}
    around = (x.value for x in texts if "table" not in x.path and x.value not in title)
    cells = (text.value for text in texts if "table" in text.path)
    words = set(plain(" ".join((_main_heading(whole), *cells))).split())
    is_related = not words.isdisjoint(plain(title).split())
    return is_related and all(_DIGITS.sub("", value) in known for value in around)


class _Contents(dict[Element, tuple[str, ...]]):
    """A cache of each element's texts and links, which are equal for two showings of a row."""

    def __missing__(self, element: Element) -> tuple[str, ...]:
        parts = [tidy(element.text or ""), _target(element)]
        for child in element:
            parts += self[child] if _is_read(child) else ()
            parts.append(tidy(child.tail or ""))
        self[element] = content = tuple(filter(None, parts))
        return content


def merge_snapshot(whole: Element, snapshot: Element) -> None:
    """Add the rows that `whole` lacks. Of other things that differ, the earlier stays."""
    _merge(whole, snapshot, _Contents())


def _merge(whole: Element, snapshot: Element, contents: _Contents) -> None:
    known = {contents[child]: child for child in filter(_is_read, whole)}
    shown = [(contents[child], child) for child in filter(_is_read, snapshot)]
    still_shown = {content for content, _ in shown}
    gone = [child for content, child in known.items() if content and content not in still_shown]
    fresh = [n for n, (content, _) in enumerate(shown) if content and content not in known]
    fresh = [n for n in fresh if not _is_pager(shown[n][1])]
    if not fresh:
        return
    new = [shown[n][1] for n in fresh]
    if new[0].tag in ("dt", *_HEADINGS) and len(whole.findall(new[0].tag)) > 1:
        _add_loose_rows(whole, [child for _, child in shown[fresh[0] :]])
        return
    end = None
    for child in new:
        if (earlier := _grown_into(gone, child, contents)) is not None:
            gone.remove(earlier)
            whole.replace(earlier, copy := deepcopy(child))
            end = copy if end is earlier else end
        elif not _are_rows(child, gone, new) and (earlier := _twin(gone, child)) is not None:
            gone.remove(earlier)
            _merge(earlier, child, contents)
        else:
            end = _last_row(whole, child) if end is None else end
            place = len(whole) if end is None else whole.index(end) + 1
            whole.insert(place, end := deepcopy(child))


def _is_pager(element: Element) -> bool:
    """Whether an element has only numbers and signs, all but one of them on scripted controls."""
    if not all(map(_is_pager_entry, texts_in(element))) or _links(element):
        return False
    is_plain = [{"a", "button"}.isdisjoint(text.path) for text in texts_in(element)]
    return sum(is_plain) < 2 < len(is_plain)


def _is_pager_entry(text: ShownText) -> bool:
    words = plain(text.value)
    return not words or words.isdecimal() or bool(direction(text.value))


def _add_loose_rows(whole: Element, parts: list[Element]) -> None:
    """Append rows whose names and values are plain siblings, even values seen in earlier rows."""
    tags = {tag for tag, count in Counter(each.tag for each in whole).items() if count > 1}
    end = 1 + max(n for n, each in enumerate(whole) if each.tag in tags)
    last = max(n for n, each in enumerate(parts) if each.tag in tags)
    for place, part in enumerate(parts[: last + 1], end):
        whole.insert(place, deepcopy(part))


def new_part(before: Element, after: Element) -> Element | None:
    """Return the element of `after` that holds its new texts: a tab's panel, or a dialog."""
    known = {text.value for text in texts_in(before)}
    counts: Counter[Element] = Counter()
    news: Counter[Element] = Counter()
    for text in texts_in(after):
        holders = text.holder, *text.holder.iterancestors()
        counts.update(holders)
        news.update(holders if text.value not in known and not says_loading(text.value) else ())
    if not news:
        return None
    part = after
    while part.tag not in _LISTS and part.get("role") not in ("tabpanel", "dialog", "grid"):
        child = max(part, key=news.__getitem__, default=part)
        is_frame = part.tag in ("html", "body") or news[part] < _MOSTLY * counts[part]
        has_tabs = any(each.get("role") == "tab" for each in part.iter())
        holds_all = news[child] == news[part] and child.tag not in _LISTS
        is_enough = news[child] >= _MOSTLY * news[part] or part.tag in ("html", "body")
        if child is part or not (holds_all or ((is_frame or has_tabs) and is_enough)):
            break
        part = child
    return part


def add_tab(whole: Element, caption: str, snapshot: Element) -> None:
    """Add a tab's panel to the page, under its caption."""
    if (panel := new_part(whole, snapshot)) is not None:
        place = next((each for tag in ("main", "body") for each in whole.iter(tag)), whole)
        section = etree.SubElement(place, "section")
        section.append(heading(caption))
        section.append(deepcopy(panel))
        section[-1].tail = None


def heading(caption: str) -> Element:
    element = etree.Element("h2")
    element.text = tidy(caption)
    return element


def heading_words(root: Element) -> list[str]:
    headings = (each for each in root.iter("title", "h1", "h2"))
    return plain(" ".join(str(text) for each in headings for text in each.itertext())).split()


def _main_heading(root: Element) -> str:
    """Return the first heading of the highest rank that does not repeat, as those of rows do."""
    found = [text for text in texts_in(root) if not set(text.path).isdisjoint(_HEADINGS)]
    holders = Counter(path for path, _ in {(text.path, text.holder) for text in found})
    own = [text for text in found if holders[text.path] == 1]
    first = min(own, key=lambda text: min(set(text.path) & set(_HEADINGS)), default=None)
    return " ".join(text.value for text in own if text.holder is first.holder) if first else ""


def _is_read(element: Element) -> bool:
    return isinstance(element.tag, str) and element.tag not in _UNREAD


def _target(element: Element) -> str:
    target = element.get("href", "")
    return "" if target.startswith("javascript:") else target


def _links(element: Element) -> set[str]:
    return set(map(_target, element.iter("a"))) - {""}


def _grown_into(gone: list[Element], child: Element, contents: _Contents) -> Element | None:
    """Return the element among `gone` that `child` has only added to, if any."""
    content = set(contents[child])
    for earlier in gone[-100:]:
        if earlier.tag == child.tag:
            if all(value in content or says_loading(value) for value in contents[earlier]):
                return earlier
    return None


def _twin(gone: list[Element], child: Element) -> Element | None:
    """Return the element in `gone` most like `child`, whose classes may change with its state."""
    twins = [each for each in gone if each.tag == child.tag]
    return max(twins, key=lambda each: _likeness(each, child), default=None)


def _are_rows(child: Element, gone: list[Element], new: list[Element]) -> bool:
    """Whether `child` is a list's entry, and not a frame around a list or a part of a row."""
    if child.tag in ("tr", "li") or child.get("role") in ("row", "listitem"):
        if next(child.iterdescendants("tr", "li"), None) is None:
            return True
    others = [x for x in (*gone[-10:], *new[:10]) if x is not child and x.tag == child.tag]
    return len(others) > 1 and sum(_likeness(each, child) > _ALIKE for each in others) > 1


def _last_row(whole: Element, first_new: Element) -> Element | None:
    """Return the last row like the new one.

    New rows go after it, and so before a pager or a footer.
    """
    alike = (each for each in reversed(whole) if each.tag == first_new.tag)
    return next((each for each in alike if _likeness(each, first_new) > _ALIKE), None)


def _likeness(one: Element, other: Element) -> float:
    first, second = _shape(one), _shape(other)
    return len(first & second) / len(first | second)


def _shape(element: Element) -> set[object]:
    classes = element.get("class", "").split()[:1]
    return {element.tag, *classes, *(text.path for text in islice(texts_in(element), _SHAPE_TEXTS))}
