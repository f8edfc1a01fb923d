"""What shows, in any site and language, that a page is about things of the ontology."""

from dataclasses import dataclass
from math import log1p

from ontocrawl.navigation.frontier import Lead
from ontocrawl.navigation.scores import PageScores
from ontocrawl.page.model import ASIDE, CHROME, HEADING, Observation
from ontocrawl.page.urls import segments
from ontocrawl.text.name_kinds import kinds_of_name
from ontocrawl.text.vocabulary import Vocabulary

_MAX_HEADINGS, _MAX_LABELS, _MAX_PROPERTIES = 12, 8, 5
_MIN_MATCH = 0.8


@dataclass
class PageFeatures:
    url: str
    features: dict[str, float]


def features_of(
    lead: Lead, page: Observation, scores: PageScores, vocabulary: Vocabulary
) -> dict[str, float]:
    """Return the features that one page and the link to it show, for the model in `focus.py`."""
    own = [span for span in page.spans if not span.style & (CHROME | ASIDE)]
    size = 1 + sum(len(span.text) for span in own)
    headings = [span for span in own if span.style & HEADING][:_MAX_HEADINGS]
    name = min(headings, key=lambda span: span.style & HEADING).text if headings else page.title
    as_class = vocabulary.classes(page.language).best
    as_property = vocabulary.properties(page.language).best
    properties = sum(as_property(label) >= _MIN_MATCH for label in scores.labels)
    address = segments(page.url)
    return {
        "its link's score": lead.score,
        "its link is a record's": lead.is_record,
        "its address names a class": max(map(as_class, address), default=0),
        "it names a class": scores.names_a_class,
        "its markup names a class": max(map(as_class, scores.types), default=0),
        "it bears a person's name": kinds_of_name(name).person if vocabulary.person_classes else 0,
        "labels": log1p(min(len(scores.labels), _MAX_LABELS)),
        "labels of properties": log1p(min(properties, _MAX_PROPERTIES)),
        "headings of properties": log1p(sum(as_property(x.text) >= _MIN_MATCH for x in headings)),
        "length": log1p(size) / 3,
        "share of links": sum(len(span.text) for span in own if span.link) / size,
        "pager": any(link.role in ("next", "page") for link in page.links),
        "noindex": "noindex" in page.robots,
        "another is canonical": bool(page.canonical) and segments(page.canonical) != address,
    }
