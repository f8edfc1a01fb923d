"""Try whether a rule does what it says on the stored pages."""

from ontocrawl.errors import InputError
from ontocrawl.graph.findings import Findings
from ontocrawl.graph.rule_reports import RuleReport
from ontocrawl.lessons import NAME, Lesson, Rule, standing
from ontocrawl.mapping.rules import CheckedRule
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.text.terms import classes_of, find_term
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.explanation.replay import Replay


def tried_rule(portal: StoredPortal, rule: Rule, cls: str) -> tuple[Lesson, str]:
    """Try a rule, and return the lesson that adds it and a report of what it does.

    Its class and fields may be named as a user types them.
    """
    cls = find_term(cls, classes_of(portal.crop), "class of this crawl")
    own, what = properties_for(cls, portal.vocabulary), f"property of {local_name(cls)}"
    fields = ((x if x == NAME else find_term(x, own, what), pick) for x, pick in rule.fields)
    name = rule.id or f"{local_name(cls)} at {rule.pages}"
    lesson = Lesson(rule._replace(id=name, fields=tuple(sorted(fields))), "rule", cls)
    CheckedRule(lesson, portal.vocabulary)
    report = _report_on(lesson, portal.reading_with([lesson]).findings)
    if report.has_pages and report.waits:
        raise InputError(f"the rule was not added: its pages have no {local_name(cls)} to add to")
    news = str(report) if report.has_pages else f"Rule {name!r}: the next crawl looks for its pages"
    if report.has_pages and (fault := report.fault()):
        # After a redesign, the pages that it must fit are those of the crawl that has failed.
        later = _findings_of_a_later_crawl(portal, lesson)
        if not later or (report := _report_on(lesson, later)).fault():
            raise InputError(f"the rule was not added: {report.fault() or fault}")
        news = f"{report}, on the pages of the crawl that failed. Crawl again"
    return lesson, news


def _report_on(lesson: Lesson, findings: Findings) -> RuleReport:
    return RuleReport(next(x for x in findings.rules if x.checked.lesson == lesson), findings)


def _findings_of_a_later_crawl(portal: StoredPortal, lesson: Lesson) -> Findings | None:
    with portal.open() as store:
        if (latest := store.crawls()[0]).id == portal.crawl.id or not store.page_numbers(latest.id):
            return None
        lessons = standing([*portal.lessons, lesson])
        return Replay(store, latest, lambda: (portal.vocabulary, lessons)).findings
