"""Judge a long list by a few of its pages, while the crawl goes on."""

from collections import Counter
from collections.abc import Sequence

from ontocrawl.knowledge import weights
from ontocrawl.knowledge.collections.classify import classify
from ontocrawl.knowledge.collections.taught import Teacher
from ontocrawl.knowledge.model import Collection
from ontocrawl.knowledge.page_names import name_pages
from ontocrawl.knowledge.site import Site
from ontocrawl.lessons.model import Lesson
from ontocrawl.matching.vocabulary import Vocabulary
from ontocrawl.page.model import Observation

_MIN_SHARED_LABELS = 2


def may_hold_things(
    sample: list[Observation],
    way_there: list[Observation],
    vocabulary: Vocabulary,
    lessons: Sequence[Lesson],
) -> bool:
    """False only if nothing on these pages comes near a class, or could be taught one."""
    site = Site([*sample, *way_there], "", {}, {})
    name_pages(site, vocabulary)
    pages = {site.page_at(each.url) for each in sample} - {None}
    for collection in classify(site, vocabulary, Teacher(lessons, site, vocabulary)):
        if any(member.host in pages or member.page in pages for member in collection.members):
            if _is_nearly_placed(collection) or _has_data_sheets(collection):
                return True
    return False


def _is_nearly_placed(collection: Collection) -> bool:
    """The rest of the site may add to the evidence for a set of pages."""
    best, is_set = collection.best, collection.kind == "pages" and collection.members[2:]
    is_near = is_set and best and collection.score(best) >= weights.NEARLY
    return bool(collection.cls or is_near)


def _has_data_sheets(collection: Collection) -> bool:
    """Pages with the same labelled fields are about things, though OB may lack their words."""
    members = collection.members if collection.kind == "pages" else []
    labels = Counter(x for m in members for x in {f.label for f in m.facts if f.how == "label"})
    usual = [count for count in labels.values() if count >= max(3, len(members) / 2)]
    return len(usual) >= _MIN_SHARED_LABELS
