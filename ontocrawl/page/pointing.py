"""Write the selector for a text that a user has pointed at, so that it holds on like pages."""

import re
from collections.abc import Callable, Iterator, Sequence

from cssselect.xpath import GenericTranslator

from ontocrawl.errors import InputError
from ontocrawl.lessons import Pick
from ontocrawl.page.model import Span
from ontocrawl.page.selecting import Document, Selected, as_xpath
from ontocrawl.page.tree import INLINE, Element, Node

_LABELLED = re.compile(r"([^:：]{1,40}[:：])\s+\S")
_CLASS = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_ROWS = "tr", "li", "dt", "article"
_literal = GenericTranslator.xpath_literal


def row_around(document: Document, name: int, at: int, names: Sequence[int]) -> Node:
    """Return the element that is a name's row, as far as it takes to hold the span `at`.

    It holds none of the other `names`. The span may then lie in one of its siblings.
    """
    node = document.page.owners[name]
    while (above := node.parent) and above.tag and not node.start <= at < node.end:
        holds_others = any(above.start <= other < above.end for other in names if other != name)
        if holds_others or (node.tag in _ROWS and at >= node.end):
            break
        node = above
    return node


def is_in_another_row(row: Node, at: int) -> bool:
    """Whether a span lies beyond a row and its siblings up to the next of its build."""
    if not row.parent or at < row.end:
        return False
    later = (x for x in row.parent.children if x.index > row.index and x.tag == row.tag)
    later = (x for x in later if x.tag in _ROWS or x.step == row.step)
    return at >= next((each.start for each in later), row.parent.end)


def row_selector(document: Document, row: Node, names: Sequence[int]) -> str:
    """Return a selector for a row and those of the other `names`, by shared tags and classes."""
    alike = [row]
    for node in (document.page.owners[name] for name in names):
        while node.parent and node.depth > row.depth:
            node = node.parent
        alike += [node] * (node.tag_path == row.tag_path)
    levels = alike, [each.parent for each in alike if each.parent and each.parent.tag]
    steps = (_css_step(*(document.twins[x.element] for x in own)) for own in levels[::-1] if own)
    return " > ".join(steps)


def pick_for(
    document: Document, at: int, row: Node | None, is_label: Callable[[Span], bool]
) -> Pick:
    """Return a selector for the span `at`: by its label, else its class, else its position."""
    within = document.whole if row is None else document.selected(row)
    for pick in _picks(document, at, row, is_label):
        found = list(document.select(as_xpath(pick.select), within))
        if any(_shows(each, at, document) for each in found) and _are_together(found):
            return pick
    raise InputError("no selector leads from a row or a page to that text; write a rule for it")


def _picks(
    document: Document, at: int, row: Node | None, is_label: Callable[[Span], bool]
) -> Iterator[Pick]:
    page, spans = document.page, document.spans
    node = page.owners[at]
    own = document.twins[node.element]
    top = document.twins[row.element] if row else own.getroottree().getroot()
    if labelled := _LABELLED.match(spans[at].text):
        texts = f".//text()[starts-with(normalize-space(), {_literal(labelled[1])})]"
        yield Pick(texts, r"[:：]\s*(.+)")
    if at > (row.start if row else 0) and is_label(spans[at - 1]):
        label = page.owners[at - 1]
        while label.parent and label.parent.end <= at:
            label = label.parent
        if label.end == at:
            written = _literal(str(document.twins[label.element].xpath("normalize-space()")))
            after = f".//{label.element.tag}[normalize-space() = {written}]/following-sibling::"
            yield Pick(after + ("text()[normalize-space()][1]" if label.parent is node else "*[1]"))
    steps: list[str] = []
    for element in (own, *own.iterancestors()):
        if element is top:
            yield Pick("/".join((".", *steps)))
            return
        if row and element.getparent() is top.getparent():
            count = sum(x.tag == element.tag for x in _siblings_between(top, element)) + 1
            yield Pick("/".join((f"following-sibling::{element.tag}[{count}]", *steps)))
            return
        if css := _css_step(element).partition(".")[2]:
            if not steps:
                yield Pick(f"{element.tag}.{css}")
            marked = f"{element.tag}[contains(concat(' ', @class, ' '), ' {css} ')]"
            yield Pick("/".join((f".//{marked}", *steps)))
        is_one_of_several = not steps and element.tag in ("a", "li")
        position = sum(1 for _ in element.itersiblings(element.tag, preceding=True)) + 1
        steps.insert(0, str(element.tag) + f"[{position}]" * (not is_one_of_several))


def _siblings_between(first: Element, last: Element) -> Iterator[Element]:
    for each in first.itersiblings():
        if each is last:
            return
        yield each


def _css_step(element: Element, *others: Element) -> str:
    """Return an element's tag with a class that the others have too.

    A class with a digit is skipped, since it is mostly one thing's own.
    """
    own = filter(_CLASS.fullmatch, element.get("class", "").split())
    classes = (x for x in own if all(x in other.get("class", "").split() for other in others))
    tag = str(element.tag) if str(element.tag).isalnum() else "*"
    return ".".join(filter(None, (tag, next(classes, ""))))


def _shows(found: Selected, at: int, document: Document) -> bool:
    if found.text is None:
        return found.start <= at < found.end
    return found.text == document.spans[at].text


def _are_together(found: Sequence[Selected]) -> bool:
    """Whether the matches could be one field's values: one, or a run of links or list entries."""
    elements = [each.element.root for each in found if each.element is not None]
    is_run = all(x.tag in INLINE or x.tag == "li" for x in elements)
    return len(found) == 1 or (is_run and len({x.getparent() for x in elements}) == 1)
