"""Give collections their classes: their own evidence first, then each other's."""

from collections import defaultdict
from itertools import pairwise

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections import support
from ontocrawl.knowledge.collections.evidence import weigh_evidence
from ontocrawl.knowledge.collections.keys import key_of
from ontocrawl.knowledge.collections.listings import (
    Listings,
    discount_listings,
    find_listings,
    is_listing,
    leads_to_listings,
)
from ontocrawl.knowledge.collections.lists import readings
from ontocrawl.knowledge.collections.others import markup_collections, menu_collections
from ontocrawl.knowledge.collections.pagesets import page_sets
from ontocrawl.knowledge.collections.pools import pool_records
from ontocrawl.knowledge.collections.taught import Teacher, add_taught_evidence, discount_copies
from ontocrawl.knowledge.collections.traits import is_counted, is_term
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.lessons.model import REJECTED
from ontocrawl.matching.vocabulary import Vocabulary

_WHOLE_KIND = 0.9


def classify(site: Site, vocabulary: Vocabulary, teacher: Teacher) -> list[Collection]:
    """Every collection that the site may hold, best first; those that score enough have a class."""
    fixed = page_sets(site, vocabulary)
    fixed += [*menu_collections(site, vocabulary), *markup_collections(site, vocabulary)]
    known: dict[object, list[Collection]] = {}
    about: set[SitePage] | None = None
    collections: list[Collection] = []
    listings: Listings = {}
    # Which pages are about one thing depends on the lists, and how a list is read depends on that.
    for _ in range(2):
        earlier, about = about, _pages_about_things(collections, listings)
        if about == earlier:
            break
        collections = list(fixed)
        for key, pool in pool_records(site, vocabulary, about).items():
            same = key, len(pool.rows), pool.rows[0].page, pool.rows[-1].page
            if same not in known:
                known[same] = list(readings(pool, site, vocabulary))
            collections += known[same]
        teacher.teach(collections)
        listings = _weigh(collections, site, vocabulary)
    for rivals in known.values():  # records have one name column for a class
        for better, worse in pairwise(sorted(rivals, key=support.rank)):
            worse.cls = None if worse.cls == better.cls and not worse.taught else worse.cls
    _drop_non_members([c for c in collections if c.cls], listings, vocabulary)
    return sorted(collections, key=support.rank)


def needed_score(vocabulary: Vocabulary) -> float:
    return weights.ACCEPT_AMONG_MANY if vocabulary.is_large else weights.ACCEPT


def _weigh(collections: list[Collection], site: Site, vocabulary: Vocabulary) -> Listings:
    for collection in collections:
        weigh_evidence(collection, vocabulary)
        add_taught_evidence(collection)
    support.exchange_support(collections, vocabulary)
    _decide(collections, vocabulary)
    discount_copies(collections, vocabulary)
    for collection in (each for each in collections if each.taught == REJECTED):
        collection.evidence = {}
    _decide(collections, vocabulary)
    listings = find_listings(collections, site, vocabulary)
    for collection in collections:
        discount_listings(collection, listings, vocabulary)
    support.discount_claimed(collections, vocabulary)
    _decide(collections, vocabulary)
    return listings


def _decide(collections: list[Collection], vocabulary: Vocabulary) -> None:
    needed = needed_score(vocabulary)
    for collection in collections:
        best = collection.best
        is_shown = best and sum(collection.evidence[best].values()) >= weights.MIN_EVIDENCE
        collection.cls = best if best and is_shown and collection.score(best) >= needed else None
        if collection.taught in collection.evidence:
            collection.cls = collection.taught


def _pages_about_things(collections: list[Collection], listings: Listings) -> set[SitePage]:
    return {
        member.page
        for collection in collections
        for member in (collection.members if collection.cls else ())
        if member.page and not is_listing(member, str(collection.cls), listings)
    }


def _drop_non_members(placed: list[Collection], listings: Listings, vocabulary: Vocabulary) -> None:
    """Headings, index pages, and records that are only sections around a list of their class."""
    inner: dict[tuple[SitePage, str, str], set[tuple[int, int]]] = defaultdict(set)
    tops = {collection: vocabulary.family(str(collection.cls))[-1] for collection in placed}
    for collection in placed:
        for member in collection.members:
            if record := member.record:
                for name in (member.name, *record.headings[: record.parent < 0]):
                    inner[member.host, name, tops[collection]].add((record.start, record.end))

    def is_member(member: Member, top: str) -> bool:
        named = vocabulary.classes(member.host.language).match(member.name)
        # A course may be called "Thesis", but a course called "Courses" is a heading.
        is_own_term = not named or any(vocabulary.ontology.is_a(cls, top) for cls in named)
        is_tabled = any(member.cues.get("column header", ()))
        if (is_own_term or not is_tabled) and is_term(member.name, member.host, vocabulary):
            return False
        kinds = vocabulary.kinds_of(top, member.host.language)
        if member.link and " " not in member.name and kinds.best(member.name) >= _WHOLE_KIND:
            return False  # "Graduate" leads to the graduate programmes
        if is_listing(member, top, listings):
            return False
        record = member.record
        if record and is_counted(record):
            return False
        return not record or not any(
            record.start <= start and end <= record.end and (start, end) != record[:2]
            for start, end in inner[member.host, member.name, top]
        )

    for collection in placed:
        key_of(collection)
        members, top = collection.members, tops[collection]
        if leads_to_listings(collection, top, listings):
            members = [member for member in members if member.page or not member.link]
        collection.members = [member for member in members if is_member(member, top)]
