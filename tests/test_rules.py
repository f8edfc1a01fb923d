"""Rules: a user's address patterns and selectors."""

import re

import pytest
from advising import BERTHS, add_berths
from mockportal import S, facts, labels
from rdflib import Graph
from sites import (
    COURSES,
    PEOPLE,
    TERMS,
    Website,
    attribute,
    bullets,
    classes,
    fields,
    link,
    pairs,
    relation,
    slug,
    table,
)

from ontocrawl.errors import InputError
from ontocrawl.graph.rule_reports import rule_reports
from ontocrawl.lessons import Lesson
from ontocrawl.mapping.keys import key_of
from ontocrawl.page.patterns import PagePatterns
from ontocrawl.workspace.lessons_format import read_lessons

SCHOOL = classes("Course", "Person") + relation("taughtBy", "Course", "Person")
SCHOOL += attribute("credits", "Course", "integer") + attribute("room", "Course")
SCHOOL += attribute("syllabus", "Course", "anyURI")
NUMBERS = range(2, 8)
BERTH_RULE = "--pages", "/q/*", "--class", "Course", "--select", "credits=dt:contains(Wt) + dd"


def rules(*entries):
    head = f'format = 1\n[[site]]\nhost = "site.example"\nontology = "{TERMS}"\n'
    text = head + "".join(f"[[site.rule]]\n{entry}\n" for entry in entries)
    (lessons,) = read_lessons(text.encode(), "f").values()
    return lessons


def scrawled():
    rows = (
        f'<div class="x" data-n="{n}">No. {n}: <b>{name}</b> for {n} pts, by <i>{person}</i>'
        f' <a href="../plans/{n}.pdf">plan</a></div>'
        for n, name, person in zip(NUMBERS, COURSES, PEOPLE, strict=True)
    )
    return Website().section("Board", "".join(rows))


@pytest.mark.parametrize(
    ("rows", "name", "credits"),
    [
        ("div.x", '"b"', '{ pattern = "(\\\\d+) pts" }'),
        ("//div[@class='x']", '"./b"', '"@data-n"'),
        (".x", '"b::text"', '"::attr(data-n)"'),
        ("//b/..", '{ pattern = ": (.*) for" }', '{ select = ".", pattern = "for (\\\\d+)" }'),
    ],
)
def test_css_xpath_and_patterns_give_the_same(rows, name, credits):
    picks = f'name = {name}, credits = {credits}, taughtBy = "i", syllabus = "a::attr(href)"'
    rule = f'pages = "/board"\nclass = "Course"\nrows = "{rows}"\nfields = {{ {picks} }}'
    found = scrawled().read(SCHOOL, lessons=rules(rule))
    assert found.instances() == {"Course": sorted(COURSES), "Person": sorted(PEOPLE)}
    assert found.values("credits") == pairs(COURSES, NUMBERS)
    assert found.related("taughtBy") == pairs(COURSES, PEOPLE)
    plans = (f"https://site.example/plans/{n}.pdf" for n in NUMBERS)
    assert found.values("syllabus") == pairs(COURSES, plans)


def test_a_rule_may_fix_one_field_and_leave_the_rest():
    details = {
        name: fields({"Credits": 99, "Room": f"B{n}"}) + f"<p class=real>{n}</p>" * (n > 2)
        for n, name in zip(NUMBERS, COURSES, strict=True)
    }
    rule = 'name = "ECTS"\npages = "/courses/*"\nclass = "Course"\nfields.credits = ".real"'
    found = Website().catalogue("Courses", details).read(SCHOOL, lessons=rules(rule))
    assert found.values("credits") == pairs(COURSES, [99, *NUMBERS[1:]])
    assert found.values("room") == pairs(COURSES, (f"B{n}" for n in NUMBERS))
    report = str(*rule_reports(found.findings))
    assert report == "Rule 'ECTS': 6 pages gave 5 Course, credits 5 of 6"


def test_rows_keep_their_automatic_columns_and_own_pages():
    rows = [(link(name, "/c/"), n) for n, name in zip(NUMBERS, COURSES, strict=True)]
    site = Website().catalogue("C", {name: fields({"Room": "B1"}) for name in COURSES})
    site.page("/c/", "Board", table(["Thing", "Credits"], rows))
    found = site.read(SCHOOL, lessons=rules('pages = "/c"\nclass = "Course"\nrows = "tbody tr"'))
    assert found.values("credits") == pairs(COURSES, NUMBERS)
    assert found.values("room") == pairs(COURSES, ["B1"] * 6)


def test_what_was_taught_about_the_other_columns_still_holds():
    rows = [(name, n, 99, "B1") for n, name in zip(NUMBERS, COURSES, strict=True)]
    site = Website().section("Courses", table(["Course", "Load", "Credits", "Where"], rows))
    key = key_of(site.read(SCHOOL).findings.things.all[0].table)
    taught = [
        Lesson(key, "column", TERMS + x, y) for x, y in (("room", "where"), ("credits", "credits"))
    ]
    rule = 'pages = "/courses"\nclass = "Course"\nrows = "tr"\nfields.credits = "td:nth-child(2)"'
    found = site.read(SCHOOL, lessons=taught + rules(rule))
    assert found.instances() == {"Course": sorted(COURSES)}
    assert found.values("credits") == pairs(COURSES, NUMBERS)
    assert found.values("room") == pairs(COURSES, ["B1"] * 6)


def staffed():
    details = {
        course: fields({"Taught by": link(person, "/people/"), "Room": "Hall B"})
        + f'<a class=lead href="/people/{slug(PEOPLE[0])}">Ask</a>'
        for course, person in zip(COURSES, PEOPLE, strict=True)
    }
    return Website().catalogue("People", dict.fromkeys(PEOPLE, "")).catalogue("Courses", details)


def test_a_relation_may_be_picked_by_its_address():
    rule = 'pages = "/courses/*"\nclass = "Course"\nfields.taughtBy = ".lead::attr(href)"'
    found = staffed().read(SCHOOL, lessons=rules(rule))
    assert found.related("taughtBy") == pairs(COURSES, PEOPLE[:1] * 6)
    assert str(*rule_reports(found.findings)).endswith("taughtBy 6 of 6 (all the same)")


def test_a_field_gets_no_credit_for_what_other_columns_give():
    rule = 'pages = "/courses/*"\nclass = "Course"\nfields.taughtBy = "h1"'
    (report,) = rule_reports(staffed().read(SCHOOL, lessons=rules(rule)).findings)
    assert report.fault().startswith("what it finds is no taughtBy")


def test_rows_that_are_one_thing_count_once_and_names_can_be_rewritten():
    site = Website().section("A", bullets(["Team II", "Team 3"])).section("B", bullets(["Team 2"]))
    name = "re:replace(string(.), ' II$', '', ' 2')"
    rule = (
        f'name = "x"\npages = "/a, /b"\nclass = "Course"\nrows = "main li"\nfields.name = "{name}"'
    )
    (report,) = rule_reports(site.read(SCHOOL, lessons=rules(rule)).findings)
    assert str(report) == "Rule 'x': 3 rows on 2 pages gave 2 Course"


def test_only_lets_no_namesake_in():
    site = Website().catalogue("People", dict.fromkeys(PEOPLE, fields({"Room": "B1"})))
    site.catalogue("Alumni", dict.fromkeys(PEOPLE, fields({"Room": "B2"})))
    terms = classes("Person") + attribute("room", "Person", more="a owl:FunctionalProperty")
    found = site.read(terms, lessons=rules('pages = "/alumni/*"\nclass = "Person"\nonly = true'))
    assert found.values("room") == pairs(PEOPLE, ["B2"] * 6)


@pytest.mark.parametrize(("only", "count"), [("false", 6), ("true", 3)])
def test_only_shuts_out_the_other_lists_of_its_class(only, count):
    site = Website().section("People", bullets(PEOPLE[3:])).section("Crew", bullets(PEOPLE[:3]))
    rule = f'pages = "/crew"\nclass = "Person"\nrows = "main li"\nonly = {only}'
    assert site.read(SCHOOL, lessons=rules(rule)).instances() == {"Person": sorted(PEOPLE[:count])}


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('class = "Cuorse"', "the nearest are: Course"),
        ('class = "Course"\nrows = "div["', "cannot read the selector"),
        ('class = "Course"\nrows = "//div["', "cannot read the selector"),
        ('class = "Course"\nfields.credit = "b"', "the nearest are: credits"),
        ('class = "Course"\nfields.name = { pattern = "(" }', "cannot read the pattern"),
        ('class = "Course"\nfields.name = {}', "needs a selector or a pattern"),
    ],
)
def test_a_slip_names_the_rule(rest, cause):
    with pytest.raises(InputError, match=f"the rule 'mine': .*{cause}"):
        scrawled().read(SCHOOL, lessons=rules(f'name = "mine"\npages = "/board"\n{rest}'))


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("/a", ["/a", "/a/", "/a/index.html", "/a?page=2"], ["/ab", "/a/b"]),
        ("/a/*", ["/a/b", "/a/b/"], ["/a/", "/a/index.html", "/a/b/c"]),
        ("/a/**", ["/a/", "/a/b/c"], ["/ab"]),
        ("/list?kind=a", ["/list?page=2&kind=a"], ["/list", "/list?kind=b"]),
        ("/a, /b", ["/a", "/b"], ["/"]),
    ],
)
def test_a_pattern_names_whole_paths(pattern, inside, outside):
    patterns = PagePatterns(pattern)
    assert [x for x in inside + outside if f"https://site.example{x}" in patterns] == inside


def test_it_applies_at_once_and_a_redesign_is_an_error_that_names_it(run, portal):
    add_berths(portal)
    run.graph()
    assert "finds no field" in run.ontocrawl("teach", *BERTH_RULE[:-1], "credits=.no").output
    taught = run.ontocrawl("teach", "berths", *BERTH_RULE[:-1], "credits=dd:first-of-type")
    assert "Rule 'berths': 5 pages gave 5 Course, credits 5 of 5" in taught.output
    run.ontocrawl("export", "-o", "all.nt")
    expected = {(name, str(credits)) for name, (credits, _) in BERTHS.items()}
    assert facts(Graph().parse(run.folder / "all.nt"), S.credits) == expected
    assert facts(run.graph(), S.credits) == expected
    before = (run.folder / "out.nt").read_bytes()
    last = {"/q/tally-ho": portal.pages["/q/tally-ho"]}
    redesigned = {
        path: re.sub(r"<dd>(\d)", r"<dd><b>\1</b>", x) for path, x in portal.pages.items()
    }
    redesigned = {path: x.replace("<dl>", "<dl><dt>New<dd>Yes") for path, x in redesigned.items()}
    for pages, cause in (
        (redesigned, "what it finds is no credits"),
        (redesigned | last, "1 of 5"),
    ):
        portal.pages = pages
        done = run.crawl()
        assert (done.returncode, (run.folder / "out.nt").read_bytes()) == (6, before)
        assert re.search(f"the rule 'berths' does not match: .*{cause}", done.output)
    portal.pages = redesigned
    run.crawl()
    mended = run.ontocrawl("teach", "berths", *BERTH_RULE[:-1], "credits=dd b")
    assert "credits 5 of 5, on the pages of the crawl that failed" in mended.output
    assert run.ontocrawl("export", "-o", "out.nt").returncode == 6
    assert (run.folder / "out.nt").read_bytes() == before
    assert facts(run.graph(), S.credits) == expected
    assert run.ontocrawl("teach", "berths", "--forget").returncode == 0
    assert labels(run.graph(force="true"), S.Course) == []


@pytest.mark.parametrize(
    "rule", [BERTH_RULE, ("--pages", "/q/", "--rows", "li", "--class", "Course")]
)
def test_it_steers_the_crawl(run, portal, rule):
    add_berths(portal)
    run.graph()
    assert run.ontocrawl("teach", *rule).returncode == 0
    assert labels(run.graph(max_pages=9, fresh="true"), S.Course) == sorted(BERTHS)
    assert sum(path.startswith("/q/") for path in portal.log[-9:]) == 6


def test_a_page_that_nothing_links_to_is_fetched(run, portal):
    run.graph()
    portal.pages["/hidden"] = portal.pages["/about"].replace("<p>", bullets(PEOPLE) + "<p>")
    run.ontocrawl("teach", "--pages", "/hidden", "--rows", "main li", "--class", "Apprentice")
    assert labels(run.graph(), S.Apprentice) == sorted(PEOPLE)
