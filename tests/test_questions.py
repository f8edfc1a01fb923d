"""Questions, previews and clicked columns, on crawled portals."""

import re
import shutil

import pytest
from mockportal import COURSES, S, bullets, facts, labels, link, page, slug
from rdflib import Graph

from ontocrawl.errors import InputError
from ontocrawl.graph.stages import entities_of
from ontocrawl.workspace.curation.columns import columns_of
from ontocrawl.workspace.curation.questions import question_about, questions_of
from ontocrawl.workspace.curation.sheets import find_sheet, sheets_of
from ontocrawl.workspace.curation.stored_pages import StoredPage
from ontocrawl.workspace.curation.teaching import Plan
from ontocrawl.workspace.curation.workspace import Workspace

CRAFTS = [
    f"{thing} {craft}"
    for thing in ("Pontoon", "Oar", "Net", "Hull", "Buoy")
    for craft in ("Varnishing", "Carving", "Mending", "Painting", "Testing")
]


def add_crafts(portal, names=CRAFTS):
    """A table that no word of the ontology names, with 14 columns."""
    head = "".join(f"<th>{x}" for x in ("Zork", "Frob", *(f"Quux {x}" for x in "abcdefghijkl")))
    rows = "".join(
        f"<tr><td>{name}<td>{'soon' if name == 'Oar Mending' else 1 + CRAFTS.index(name)}"
        + "".join(f"<td>{x}/{len(name)}" for x in range(12))
        for name in names
    )
    portal.pages["/about"] = page("About", link("Zork", "/zork"))
    portal.pages["/zork"] = page("Zork", f"<table><tr>{head}{rows}</table>")


def stored(run):
    (portal,) = Workspace(run.folder / ".ontocrawl").portals()
    return portal


def sheet_with(portal, name):
    return next(x for x in sheets_of(portal) if name in x.names and x.takes_lessons)


def test_the_first_question_is_about_the_long_list_and_is_not_asked_twice(run):
    add_crafts(run.portal)
    run.graph()
    portal = stored(run)
    question = question_about(questions_of(portal)[0])
    assert question.names == CRAFTS
    assert [x.label for x in columns_of(question.sheet) if not x.is_minor][-1] == "Quux l"
    plan = Plan(portal, question.sheet)
    plan.give_class("Course")
    plan.give_roles({"Frob": "credits"})
    effect = plan.preview()
    assert portal.decisions.history() == []
    assert (effect.lost, sorted(effect.gained[str(S.Course)])) == ({}, sorted(CRAFTS))
    (coverage,) = effect.coverages
    assert (coverage.filled, coverage.failures) == (24, [("Oar Mending", "soon")])
    plan.save()
    assert all(CRAFTS[0] not in each.names for each in questions_of(portal))

    # What is worked out bit by bit equals what is worked out at once.
    plan = Plan(portal, sheet_with(portal, "Oona Trevisick"))
    plan.reject()
    plan.preview()
    plan.save()
    assert entities_of(portal.reading.findings) == entities_of(stored(run).reading.findings)


def test_a_preview_in_the_terminal_tells_the_values_that_would_go_and_saves_nothing(run):
    run.graph()
    courses = sheet_with(stored(run), "Rope Making").key.id
    done = run.ontocrawl("teach", courses, "--map", "Taught by=credits", "--preview")
    for line in ("credits: filled 0 of 5 rows", 'cannot read "Oona', "credits: 0 values, from 5"):
        assert line in done.output
    assert stored(run).decisions.history() == []


def test_an_address_outlasts_a_new_first_row(run):
    add_crafts(run.portal, CRAFTS[1:])
    run.graph()
    before = sheet_with(stored(run), CRAFTS[1])
    add_crafts(run.portal)
    run.graph()
    after = find_sheet(stored(run), before.address)
    assert (after.names, after.address) == (CRAFTS, before.address)
    assert after.key.id != before.key.id
    with pytest.raises(InputError, match="has no collection"):
        find_sheet(stored(run), "0000000")


def test_a_rule_that_adds_makes_no_things_and_two_workspaces_agree_by_one_file(run):
    add_crafts(run.portal)
    for name, (credits, _) in COURSES.items():
        body = f"<p><span class=x>{credits + 20}</span></p>"
        run.portal.pages[f"/courses/{slug(name)}"] = page(name, body)
    run.portal.pages["/courses/faq"] = page("Common Questions", "<p><span class=x>9</span></p>")
    run.portal.pages["/"] = page("Welcome", bullets([link("Help", "/courses/faq")]))
    before = labels(run.graph(), S.Course)
    crafts = sheet_with(stored(run), CRAFTS[0]).key.id
    for decision in (
        ("--pages", "/courses/*", "--class", "Course", "--select", "credits=.x", "--adds"),
        (crafts, "--class", "Course", "--mostly", "--map", "Frob=credits"),
    ):
        done = run.ontocrawl("teach", *decision)
        assert done.returncode == 0, done.output
    run.ontocrawl("lessons", "--save", "lessons.toml")
    run.ontocrawl("export", "-o", "mine.nt")
    mine = Graph().parse(run.folder / "mine.nt")
    assert labels(mine, S.Course) == sorted([*before, *CRAFTS])
    assert {("Rope Making", "23"), ("Oar Carving", "7")} <= set(facts(mine, S.credits))
    shutil.rmtree(run.folder / ".ontocrawl")
    assert run.graph(lessons="lessons.toml").isomorphic(mine)


def test_a_clicked_column_waits_while_its_collection_is_left_out_and_replaces_a_mapped_one(run):
    add_crafts(run.portal)
    run.graph()
    portal = stored(run)
    plan = Plan(portal, sheet_with(portal, CRAFTS[0]))
    plan.give_class("Course")
    plan.give_roles({"Quux a": "credits"})
    plan.save()
    plan = Plan(portal, sheet_with(portal, CRAFTS[0]))
    shown = StoredPage(plan.sheet, plan.sheet.rows[0].mentions[0].host)
    at = shown.start_of(plan.sheet.rows[0]) + 1
    plan.add_clicked(shown.rule_for(at, str(S.Course), str(S.credits)), str(S.credits), "1")
    assert [(x.filled, x.rows) for x in plan.preview().coverages] == [(24, 25)]
    plan.save()
    assert sorted(x.topic for x in portal.lessons) == ["class", "rule"]
    plan = Plan(portal, sheet_with(portal, CRAFTS[0]))
    plan.reject()
    assert (plan.preview().gained, len(plan.preview().lost[str(S.Course)])) == ({}, 25)
    plan.save()
    assert labels(run.graph(), S.Course) == sorted(COURSES)


def test_a_column_that_gives_a_relation_says_so_and_can_be_ignored(run):
    rows = (
        f"<tr><td>{name}<td>{link(who, '/teachers/' + slug(who))}"
        for name, (_, who) in COURSES.items()
    )
    run.portal.pages["/courses/"] = page("Courses", f"<table><tr><th>Course<th>Zork{''.join(rows)}")
    run.portal.pages = {x: y for x, y in run.portal.pages.items() if not re.match("/courses/.", x)}
    assert len(facts(run.graph(), S.taughtBy)) == len(COURSES)
    plan = Plan(portal := stored(run), sheet_with(portal, "Rope Making"))
    assert [(x.label, x.property) for x in columns_of(plan.sheet)] == [("Zork", str(S.taughtBy))]
    plan.give_roles({"Zork": "ignored"})
    assert (str(S.taughtBy), len(COURSES), 0, len(COURSES)) in plan.preview().shifts
