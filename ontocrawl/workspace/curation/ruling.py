"""Add a rule, if it does what it says on the stored pages."""

from ontocrawl.errors import InputError
from ontocrawl.graph.rule_reports import RuleReport
from ontocrawl.lessons import NAME, Lesson, Rule
from ontocrawl.mapping.rules import CheckedRule
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.text.terms import classes_of, find_term
from ontocrawl.workspace.curation.portal import StoredPortal


def add_rule(portal: StoredPortal, rule: Rule, cls: str) -> RuleReport:
    """It replaces one of the same name. Its class and fields may be named as a user types them."""
    cls = find_term(cls, classes_of(portal.crop), "class of this crawl")
    own, what = properties_for(cls, portal.vocabulary), f"property of {local_name(cls)}"
    fields = ((x if x == NAME else find_term(x, own, what), pick) for x, pick in rule.fields)
    name = rule.id or f"{local_name(cls)} at {rule.pages}"
    lesson = Lesson(rule._replace(id=name, fields=tuple(sorted(fields))), "rule", cls)
    CheckedRule(lesson, portal.vocabulary)
    applied = portal.reading_with([lesson]).findings.rules
    report = RuleReport(next(each for each in applied if each.checked.lesson == lesson))
    if report.has_pages and report.fault:
        raise InputError(f"the rule was not added: {report.fault}")
    portal.decide(f"Added the rule {name!r}", [lesson])
    return report
