"""Judge a long list by a few of its pages, while the crawl goes on."""

from collections import Counter
from collections.abc import Sequence

from ontocrawl.lessons import Lesson
from ontocrawl.mapping.reading import classify_tables
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.taught import Teacher
from ontocrawl.site.model import PAGE, Table
from ontocrawl.site.shelf import Shelf
from ontocrawl.site.site import Site
from ontocrawl.text.vocabulary import Vocabulary

_MIN_SHARED_LABELS = 2
_NEARLY = 0.15


def may_hold_things(
    shelf: Shelf,
    sample: list[str],
    vocabulary: Vocabulary,
    lessons: Sequence[Lesson],
) -> bool:
    """False only if nothing on the sample's pages comes near a class, or could be taught one."""
    site = Site(shelf, "", {})
    pages = set(map(site.page_at, sample)) - {None}
    survey = Survey(site, vocabulary)
    teacher = Teacher(lessons, survey)
    for table in classify_tables(survey.begin_reading(), survey, teacher):
        if any(mention.host in pages or mention.page in pages for mention in table.mentions):
            if _is_nearly_placed(table) or _has_data_sheets(table):
                return True
    return False


def _is_nearly_placed(table: Table) -> bool:
    """The rest of the site may add to the evidence for a set of pages."""
    is_set = any(column.key.unit == PAGE for column in table.columns) and table.mentions[2:]
    return bool(table.cls or (is_set and table.chance >= _NEARLY))


def _has_data_sheets(table: Table) -> bool:
    """Pages with the same labelled fields are about things, though OB may lack their words."""
    mentions = [mention for mention in table.mentions if not mention.row]
    labels = Counter(x for m in mentions for x in {f.label for f in m.facts if f.how == "label"})
    usual = [count for count in labels.values() if count >= max(3, len(mentions) / 2)]
    return len(usual) >= _MIN_SHARED_LABELS
