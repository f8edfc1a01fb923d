"""Pages that list a class, as opposed to being about one of its instances."""

from collections import Counter, defaultdict
from statistics import fmean

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.traits import is_term, sample_of, spoiled
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.values.markup import kinds_of, subjects
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import ASIDE
from ontocrawl.page.urls import is_web, page_key

Listings = dict[str, set[str]]
_MIN_LISTING_SHARE, _MIN_LISTING_SIZE = 0.4, 3
_MAX_LEAD_LINES = 12
"""A page that says more than this before its list is about something else."""


def find_listings(collections: list[Collection], site: Site, vocabulary: Vocabulary) -> Listings:
    """The index pages of each class: those named after it, and those that are mostly its list.

    A category with one item is such a page too, if its list is built like the longer ones.
    """
    listings: Listings = defaultdict(set)
    classes_by_template: dict[object, set[str]] = defaultdict(set)
    lists = [c for c in collections if c.kind == "list" and not _lists_its_peers(c)]
    for collection in (each for each in lists if each.cls):
        family = vocabulary.family(str(collection.cls))
        counts = Counter(m.host for m in collection.members if m.share >= _MIN_LISTING_SHARE)
        for host in (host for host, count in counts.items() if count >= _MIN_LISTING_SIZE):
            listings[host.key].update(family)
            classes_by_template[collection.template].update(family)
    for collection in (each for each in lists if each.template):
        for member in collection.members if collection.template in classes_by_template else ():
            if member.share >= _MIN_LISTING_SHARE:
                listings[member.host.key] |= classes_by_template[collection.template]
    starts: dict[SitePage, int] = {}
    for member in (m for c in lists for m in c.members if m.share >= _MIN_LISTING_SHARE and c.cls):
        if member.record:
            starts[member.host] = min(
                member.record.start, starts.get(member.host, member.record.start)
            )
    for page in site.pages.values():
        if page.key in listings and _is_about_one(page, starts.get(page, 0), site, vocabulary):
            del listings[page.key]
        if is_term(page.name, page, vocabulary):
            for cls in vocabulary.classes(page.language).match(page.name):
                listings[page.key].update(vocabulary.family(cls))
    for page in site.pages.values():  # the same list, filtered or sorted
        whole = site.pages.get(page.key.partition("?")[0], page)
        if (
            whole is not page
            and whole.key in listings
            and _main_place(page) == _main_place(whole) != []
        ):
            listings[page.key] |= listings[whole.key]
    return listings


def _main_place(page: SitePage) -> list[int]:
    return [region.place for region in page.observation.regions[:1]]


def _lists_its_peers(collection: Collection) -> bool:
    """Whether it leads to pages that show it in turn, as "You may also like" does."""
    hosts = {member.host for member in collection.members}
    return 2 * sum(member.page in hosts for member in collection.members) > len(collection.members)


def _is_about_one(page: SitePage, list_start: int, site: Site, vocabulary: Vocabulary) -> bool:
    """Whether a page declares its subject's class, or says much of it before listing others."""
    kinds = (*page.beside_name, *(kind for thing in subjects(page)[:1] for kind in kinds_of(thing)))
    if any(vocabulary.classes(page.language).best(kind) >= 0.8 for kind in kinds):
        return True
    lead = page.lines_between(page.name_line.start, list_start) if page.name_line else []
    own = [
        line
        for line in lead
        if not (line.style & ASIDE or line.spans[0].link or site.is_frequent(line.text))
    ]
    return len(own) > _MAX_LEAD_LINES


def is_listing(member: Member, cls: str, listings: Listings) -> bool:
    """Whether a member's page, or the page that its link only filters, lists the class."""
    if member.page:
        return cls in listings.get(member.page.key, ())
    is_filter = "?" in member.link and is_web(member.link)
    return is_filter and cls in listings.get(page_key(member.link).partition("?")[0], ())


def leads_to_listings(collection: Collection, cls: str, listings: Listings) -> bool:
    """Whether most of its pages that were read list the class. Those left unread will too."""
    verdicts = [is_listing(member, cls, listings) for member in collection.members if member.page]
    return sum(verdicts) > max(1, len(verdicts) / 2)


def discount_listings(collection: Collection, listings: Listings, vocabulary: Vocabulary) -> None:
    """A page that lists courses is no course, however much its address says so."""
    members = sample_of(collection)
    for cls, points in collection.evidence.items():
        top = vocabulary.family(cls)[-1]
        if share := fmean(is_listing(member, top, listings) for member in members):
            points["members list the class"] = weights.LISTS_THE_CLASS * spoiled(share)
