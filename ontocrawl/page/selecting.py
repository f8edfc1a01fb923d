"""Find the parts of a page that a user's CSS or XPath selector names."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from cssselect import SelectorError
from lxml import etree
from parsel import Selector
from parsel.csstranslator import css2xpath

from ontocrawl.errors import InputError
from ontocrawl.page.parser import base_of, parse_document, read_document
from ontocrawl.page.tree import Node
from ontocrawl.page.urls import Resolver
from ontocrawl.text.text import tidy

_XPATH = re.compile(r"[/(@]|\.\.?(?:/|$)|(?:re:|set:)?[a-z-]+(?:\(|::(?!text$|attr\())")
_ADDRESS = re.compile(r"@[\w-]*(?:href|src)$")


class Selected(NamedTuple):
    start: int
    end: int
    """Its range among the page's spans. For a text or an attribute, that of its context."""
    element: Selector | None
    text: str | None = None
    """Its text, where no span shows it: for a text node, an attribute, a script or a meta tag."""
    is_address: bool = False

    @property
    def is_header(self) -> bool:
        """Whether it is a table's row of headings."""
        return bool(self.element is not None and self.element.xpath("self::tr[th[2] and not(td)]"))


def as_xpath(selector: str) -> str:
    """Return a CSS or XPath selector as XPath. Raises InputError if it is neither."""
    try:
        xpath = selector if _XPATH.match(selector) else css2xpath(selector)
        Selector(text="<p>").xpath(xpath)
    except (SelectorError, ValueError) as error:
        raise InputError(f"cannot read the selector {selector!r}: {error}") from None
    return xpath


class Document:
    """A page's elements as a browser's inspector shows them, each with the spans that it holds."""

    def __init__(self, html: str, url: str) -> None:
        root = parse_document(html)
        whole = deepcopy(root)  # reading takes the scripts and the head out
        self.twins = twins = dict(zip(root.iter(), whole.iter(), strict=True))
        self._resolve = Resolver(base_of(root, url))
        self.page = page = read_document(root, url)
        self.spans = page.observation.spans
        self._ranges = {twins.get(node.element): (node.start, node.end) for node in page.nodes}
        self.whole = Selected(0, len(self.spans), Selector(root=whole, type="html"))

    def selected(self, node: Node) -> Selected:
        return Selected(node.start, node.end, Selector(root=self.twins[node.element], type="html"))

    def select(self, xpath: str, within: Selected) -> Iterator[Selected]:
        try:
            found = within.element.xpath(xpath) if within.element else []
        except ValueError as error:
            raise InputError(str(error)) from None
        for each in found:
            if not isinstance(each.root, etree._Element):
                is_address = bool(_ADDRESS.search(xpath))
                text = self._resolve(each.get()) if is_address else tidy(each.get())
                yield within._replace(element=None, text=text, is_address=is_address)
            elif each.root in self._ranges:
                yield Selected(*self._ranges[each.root], each)
            else:
                get = each.root.get
                text = get("content") or get("value") or each.xpath("string()").get("")
                yield within._replace(element=each, text=tidy(text))
