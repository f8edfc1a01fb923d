"""Collections that are neither lists nor page sets: submenus, and things in embedded data."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ontocrawl.knowledge.collections.traits import weigh_traits
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.naming import is_name, names_agree
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.values.markup import described_things, kinds_of, name_of, node_facts
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.urls import is_web


def menu_collections(site: Site, vocabulary: Vocabulary) -> Iterator[Collection]:
    """The pages that hang from one menu entry."""
    groups: dict[str, list[SitePage]] = defaultdict(list)
    for page in site.pages.values():
        for entry in page.menus if page.has_own_name else ():
            groups[entry].append(page)
    for entry, pages in groups.items():
        members = [Member(p.name, p, p.url, p, cues={"menu entry": (entry,)}) for p in pages]
        if members[1:]:
            collection = Collection("menu", entry, None, members, layout=entry)
            layouts = Counter(page.name_line and page.name_line.spans[0].slot for page in pages)
            alike = layouts.most_common(1)[0][1] / len(pages)
            weigh_traits(collection, vocabulary, {"prominent names": alike})
            yield collection


def markup_collections(site: Site, vocabulary: Vocabulary) -> Iterator[Collection]:
    """Things of one type that pages describe besides their own subject, and that they show."""
    groups: dict[tuple[str, ...], list[Member]] = defaultdict(list)
    for page in site.pages.values():
        texts = {span.text for span in page.observation.spans} if page.observation.embedded else ()
        for node in described_things(page):
            name, kinds = name_of(node), tuple(kinds_of(node))
            if (
                name in texts
                and is_name(name)
                and not site.is_common(name)
                and not names_agree(name, page.name)
            ):
                link = next(
                    (url for url in node.get("url", ()) if isinstance(url, str) and is_web(url)), ""
                )
                member = Member(name, page, link, cues={"markup type": kinds})
                member.fix_facts(list(node_facts(node, {}, -2)))
                groups[kinds].append(member)
    for kinds, members in groups.items():
        collection = Collection("markup", ", ".join(kinds), None, members, layout=kinds)
        weigh_traits(collection, vocabulary, {"prominent names": 1.0, "several fields": 1.0})
        yield collection
