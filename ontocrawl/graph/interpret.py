"""From a site's observations to what it holds. No page is fetched and nothing is stored."""

from collections.abc import MutableMapping, Sequence

from ontocrawl.graph.associations import associations
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.gathering import gather
from ontocrawl.graph.identity import Things
from ontocrawl.graph.index import Origin
from ontocrawl.graph.iris import assign_iris
from ontocrawl.graph.linking import Linker
from ontocrawl.graph.references import ReferenceResolver, Statement
from ontocrawl.graph.settling import settle_values
from ontocrawl.graph.splits import Splits
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.models import Judges, Models, shipped_judges
from ontocrawl.mapping.own_entity import own_entity
from ontocrawl.mapping.reading import classify_tables
from ontocrawl.mapping.survey import Survey
from ontocrawl.mapping.taught import Teacher
from ontocrawl.site.site import Site


def interpret(
    survey: Survey,
    *,
    base_iri: str,
    minted: MutableMapping[str, str],
    lessons: Sequence[Lesson] = (),
) -> Findings:
    findings, vocabulary = things_in(survey, lessons), survey.vocabulary
    linker = Linker(findings.things, vocabulary, lessons)
    assign_iris(findings.things, vocabulary, base_iri, minted)
    findings.doubtful_matches = list(linker.suggestions())
    findings.origin = Origin(survey.site.address, set(minted.values()))
    for thing in findings.things.all:
        settle_values(thing, vocabulary)
    survey.site.make_room()
    return findings


def things_in(
    survey: Survey,
    lessons: Sequence[Lesson] = (),
    models: Models | None = None,
    judges: Judges | None = None,
) -> Findings:
    """Classify the tables, read their rows, and join the mentions of each thing."""
    site, vocabulary, candidates = survey.site, survey.vocabulary, survey.begin_reading()
    teacher = Teacher(lessons, survey)
    tables = classify_tables(candidates, survey, teacher, models)
    survey.make_room()
    if any(table.cls for table in tables):
        tables += map(teacher.judged, own_entity(site, vocabulary))
    things = Things(site, vocabulary, splits := Splits(lessons))
    judges = judges or shipped_judges()
    gather(tables, things, survey, judges.columns, teacher)
    resolver = ReferenceResolver(things, site, vocabulary, teacher)
    labelled = resolver.statements()
    tables += resolver.tables.values()
    things.settle_names()
    site.make_room()
    if splits:
        labelled = _after_splits(labelled, things, site)
    decided = teacher.advice, candidates, teacher.rules
    return Findings(site, vocabulary, tables, things, labelled, judges.ties, *decided)


def _after_splits(labelled: list[Statement], things: Things, site: Site) -> list[Statement]:
    """Point statements at the things that a user has split off.

    A page that was split off may name its thing only in passing; that thing is then made here.
    """
    list(associations(things, site))
    pages = (site.page_at(each.page) for each in labelled)
    return [
        each._replace(target=things.as_on(each.target, page)) if page else each
        for each, page in zip(labelled, pages, strict=True)
    ]
