"""Give collections their classes: their own evidence first, then each other's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.evidence import add_class_fit, weigh_evidence
from ontocrawl.knowledge.lists import list_collections, menu_collections
from ontocrawl.knowledge.model import Collection, Member
from ontocrawl.knowledge.pagesets import page_sets
from ontocrawl.knowledge.site import Site, SitePage
from ontocrawl.knowledge.traits import is_label, sample_of
from ontocrawl.matching.names import name_key
from ontocrawl.matching.vocabulary import Vocabulary

Support = dict[str, float]


def classify(site: Site, vocabulary: Vocabulary) -> list[Collection]:
    """Every collection that the site may hold, best first; those that score enough have a class."""
    of_pages = [*page_sets(site, vocabulary), *menu_collections(site, vocabulary)]
    about: set[SitePage] = set()
    # Which pages are about one thing depends on the lists, and how a list is read depends on that.
    for _ in range(2):
        collections = [*of_pages, *list_collections(site, vocabulary, about)]
        for collection in collections:
            weigh_evidence(collection, vocabulary)
        _exchange_support(collections, site, vocabulary)
        _discount_claimed(collections, vocabulary)
        _decide(collections)
        listings = _listings(collections, vocabulary)
        for collection in collections:
            _discount_listings(collection, listings, vocabulary)
        _decide(collections)
        about = {
            member.page
            for collection in collections
            if collection.cls
            for member in collection.members
            if member.page and not is_label(member, vocabulary)
        }
    for collection in collections:
        if cls := collection.cls:
            collection.members = [
                member
                for member in collection.members
                if not is_label(member, vocabulary)
                and not _lists(member, cls, listings, vocabulary)
            ]
    _drop_sections(collections, vocabulary)
    return sorted(collections, key=_rank)


def _drop_sections(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """A record that is named by a heading or a record of the list it holds is only a section."""
    placed = [collection for collection in collections if collection.cls]
    inner: dict[tuple[SitePage, str, str], set[tuple[int, int]]] = defaultdict(set)
    for collection in placed:
        for member in collection.members:
            if record := member.record:
                family = vocabulary.crop.lineage(str(collection.cls))[-1]
                for name in (member.name, *record.headings[:1]):
                    inner[member.host, name, family].add((record.start, record.end))

    def is_section(member: Member, family: str) -> bool:
        if not (record := member.record):
            return False
        return any(
            record.start <= start and end <= record.end and (start, end) != record[:2]
            for start, end in inner[member.host, member.name, family]
        )

    for collection in placed:
        family = vocabulary.crop.lineage(str(collection.cls))[-1]
        collection.members = [m for m in collection.members if not is_section(m, family)]


def _decide(collections: list[Collection]) -> None:
    for collection in collections:
        best = collection.best
        collection.cls = best if best and collection.score(best) >= weights.ACCEPT else None


def _identities(member: Member) -> Iterator[object]:
    yield name_key(member.name)
    if member.page:
        yield member.page


def _conviction(collection: Collection, vocabulary: Vocabulary) -> Support:
    """What a collection can tell others: its best class and that class's superclasses."""
    if not (best := collection.best):
        return {}
    strength = min(1.0, max(0.0, collection.score(best) - 2) / weights.ACCEPT)
    return dict.fromkeys(vocabulary.crop.lineage(best), strength) if strength else {}


def _exchange_support(collections: list[Collection], site: Site, vocabulary: Vocabulary) -> None:
    convictions = {c: _conviction(c, vocabulary) for c in collections}
    by_identity: dict[object, dict[Collection, None]] = defaultdict(dict)
    by_template: dict[object, list[Collection]] = defaultdict(list)
    for collection in collections:
        if collection.template:
            by_template[collection.template].append(collection)
        for member in collection.members if convictions[collection] else ():
            for identity in _identities(member):
                if len(others := by_identity[identity]) < 20:
                    others[collection] = None
    template_support = {t: _pooled(group, convictions) for t, group in by_template.items()}
    for collection in collections:
        members = sample_of(collection)
        shared: Support = defaultdict(float)
        for member in members:
            others = {o: None for i in _identities(member) for o in by_identity.get(i, ())}
            said = [convictions[o] for o in others if not _is_echo(collection, o)]
            for cls in {cls for each in said for cls in each}:
                shared[cls] += max(each.get(cls, 0.0) for each in said) / len(members)
        alike: Support = {}
        if collection.template:
            totals, size = template_support[collection.template]
            own, rest = convictions[collection], size - len(collection.members)
            for cls, total in totals.items() if rest else ():
                alike[cls] = (total - own.get(cls, 0.0) * len(collection.members)) / rest
        for kind, weight, support in (
            ("same members elsewhere", weights.SAME_MEMBERS, shared),
            ("same template elsewhere", weights.SAME_TEMPLATE, alike),
        ):
            for cls, share in support.items():
                if share > 0.05:
                    if cls not in collection.evidence:
                        add_class_fit(collection, cls, vocabulary)
                    points = collection.evidence[cls]
                    # Sites use one template for many things, so it only adds to other signs.
                    if support is alike:
                        share *= min(1.0, max(0.0, sum(points.values())) / weights.TEMPLATE_NEEDS)
                    points[kind] = weight * share


def _discount_claimed(collections: list[Collection], vocabulary: Vocabulary) -> None:
    """Names that a better collection has placed under an unrelated class count against one."""
    claims: dict[object, set[str]] = {}
    for collection in sorted(collections, key=_rank):
        members = sample_of(collection)
        held = [next((claims[i] for i in _identities(m) if i in claims), None) for m in members]
        for cls, points in collection.evidence.items():
            lineage = vocabulary.crop.lineage(cls)
            if share := fmean(bool(claim and claim.isdisjoint(lineage)) for claim in held):
                points["members are something else"] = weights.CLAIMED * share
        if (best := collection.best) and collection.score(best) >= weights.ACCEPT:
            family = set(vocabulary.crop.lineage(best))
            for identity in (i for member in collection.members for i in _identities(member)):
                claims.setdefault(identity, family)


def _rank(collection: Collection) -> float:
    return -collection.score(collection.best) if collection.best else 0


def _is_echo(collection: Collection, other: Collection) -> bool:
    """Whether another collection is the same list, or the same kind of list, seen again."""
    return other is collection or bool(
        collection.template and other.template == collection.template
    )


def _pooled(group: list[Collection], convictions: dict[Collection, Support]) -> tuple[Support, int]:
    totals: Support = defaultdict(float)
    for collection in group:
        for cls, strength in convictions[collection].items():
            totals[cls] += strength * len(collection.members)
    return totals, sum(len(collection.members) for collection in group)


def _listings(collections: list[Collection], vocabulary: Vocabulary) -> dict[SitePage, set[str]]:
    """Pages that are mostly a list, each with the broad classes of what it lists."""
    listings: dict[SitePage, set[str]] = defaultdict(set)
    for collection in collections:
        if collection.cls and collection.kind == "list" and collection.prominence >= 0.4:
            for host, count in Counter(member.host for member in collection.members).items():
                if count >= 3:
                    listings[host].add(collection.cls)
    return listings


def _lists(
    member: Member, cls: str, listings: dict[SitePage, set[str]], vocabulary: Vocabulary
) -> bool:
    is_a = vocabulary.ontology.is_a
    listed = listings.get(member.page, ()) if member.page else ()
    return any(is_a(cls, other) or is_a(other, cls) for other in listed)


def _discount_listings(
    collection: Collection, listings: dict[SitePage, set[str]], vocabulary: Vocabulary
) -> None:
    """A page that lists courses is no course, however much its address says so."""
    members = sample_of(collection)
    for cls, points in collection.evidence.items():
        if share := fmean(_lists(member, cls, listings, vocabulary) for member in members):
            points["members list the class"] = weights.LISTS_THE_CLASS * share
