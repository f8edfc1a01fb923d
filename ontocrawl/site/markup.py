"""Facts from what a page embeds for machines: JSON-LD, microdata, RDFa and `<meta>` tags."""

import re
from collections.abc import Iterator
from typing import Any

from ontocrawl.ontology.labels import spell_out
from ontocrawl.ontology.model import local_name
from ontocrawl.page.state import IN_A_SCRIPT
from ontocrawl.page.urls import is_web
from ontocrawl.site.fact_model import Fact
from ontocrawl.site.pages import SitePage
from ontocrawl.text.naming import names_agree
from ontocrawl.text.text import tidy

MarkupItem = dict[str, Any]
# These describe the page or the site, whatever it is about.
_CONTAINERS = re.compile(
    r"Page$|WebSite|BreadcrumbList|ItemList|ListItem|Navigation|ImageObject|^WP"
)
_INSIDE = ("mainEntity", "itemListElement", "item", "about")
_ABOUT_THE_PAGE = {"name", "headline", "url", "mainEntityOfPage", "isPartOf", "potentialAction"}
_META = re.compile(
    r"(?:product:|og:(?=price|brand|avail|desc|isbn|image$)|book:|citation_|dc\.|dcterms\."
    r"|article:(?=published|section))(.+)"
)
_META_LABELS = {"price:amount": "price", "price:currency": "currency", "retailer_item_id": "SKU"}
_META_LABELS |= {"published_time": "date published", "firstpage": "page start"}
_META_LABELS |= {"lastpage": "page end", "journal_title": "journal"}
_BARE_VALUES = ("value", "maxValue", "text", "contentUrl", "url")
_TAGS = re.compile(r"</?[a-z][^<>]*>")


def kinds_of(node: MarkupItem) -> list[str]:
    return [spell_out(local_name(kind)) for kind in node.get("@type", ()) if isinstance(kind, str)]


def name_of(node: MarkupItem) -> str:
    names = (*node.get("name", ()), *node.get("headline", ()), *node.get("title", ()))
    return next((x if isinstance(x, str) else name_of(x) for x in names), "")


def described_things(page: SitePage) -> Iterator[MarkupItem]:
    """Yield the things that the markup describes, out of their pages and lists."""
    waiting = list(reversed(page.observation.embedded))
    while waiting:
        node = waiting.pop()
        if any(_CONTAINERS.search(local_name(str(kind))) for kind in node.get("@type", ())):
            if "breadcrumb list" not in kinds_of(node):
                waiting += [v for k in _INSIDE for v in node.get(k, ()) if isinstance(v, dict)][
                    ::-1
                ]
        else:
            yield node


def subjects(page: SitePage) -> list[MarkupItem]:
    """Return the marked-up things that describe what the page itself is about."""
    things = list(described_things(page))
    named = [thing for thing in things if name_of(thing) and names_agree(name_of(thing), page.name)]
    unnamed = [thing for thing in things if not name_of(thing)]
    is_marked_up = any(IN_A_SCRIPT not in thing for thing in named)
    return named + (unnamed if len(unnamed) < 3 and not is_marked_up else [])


def markup_facts(page: SitePage) -> Iterator[Fact]:
    for group, node in enumerate(subjects(page)):
        facts = node_facts(node, _by_id(page), -2 - group)
        yield from (x._replace(how="script") for x in facts) if IN_A_SCRIPT in node else facts
    for name, text in page.observation.meta.items():
        if (key := _META.fullmatch(name)) and "title" not in key[1][:5]:
            label = _META_LABELS.get(key[1]) or re.sub("[:_.]", " ", key[1])
            yield from (Fact(label, part, "meta") for part in text.split("\n") if part)


def node_facts(
    node: MarkupItem, by_id: dict[str, MarkupItem], group: int, depth: int = 0
) -> Iterator[Fact]:
    for key, values in node.items():
        if key.startswith("@") or key in _ABOUT_THE_PAGE or (depth and key in _BARE_VALUES):
            continue
        label = spell_out(local_name(key))
        for number, value in enumerate(values):
            if isinstance(value, str):
                text = tidy(_TAGS.sub(" ", value))
                yield Fact(label, text, "markup", (("", text),) * is_web(text), group=group)
                continue
            value = by_id.get(str(value.get("@id")), value) | value
            text, bare = name_of(value), _first(value, _BARE_VALUES)
            if text and (stated := _first(value, ("value",))):  # a property that has no term
                yield Fact(text, stated, "markup", group=group)
            if text or bare:
                links = ((text, url),) if (url := _first(value, ("url", "contentUrl"))) else ()
                yield Fact(label, text or bare, "markup", links, group=group)
            # An object without a name, such as an offer, only carries values of its owner.
            if depth < 2 and not number and (not text or "offer" in label):
                yield from node_facts(value, by_id, group, depth + 1)


def _first(node: MarkupItem, keys: tuple[str, ...]) -> str:
    return next((x for key in keys for x in node.get(key, ()) if isinstance(x, str)), "")


def _by_id(page: SitePage) -> dict[str, MarkupItem]:
    return {str(node["@id"]): node for node in page.observation.embedded if "@id" in node}
