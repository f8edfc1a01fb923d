from urllib.parse import urlsplit

import lxml.html
import pytest

from ontocrawl.cli.demo.facts import load
from ontocrawl.cli.demo.markup import tag
from ontocrawl.cli.demo.site import pages


@pytest.fixture(scope="module")
def site():
    return {path: lxml.html.fromstring(html) for path, html in pages().items()}


def links(document):
    return [urlsplit(href) for href in document.xpath("//a/@href")]


def test_every_internal_link_resolves_except_logout(site):
    internal = {url for page in site.values() for url in links(page) if not url.scheme}
    assert {url.path for url in internal} - set(site) == {"/logout"}
    for url in internal:
        if url.fragment:
            assert url.fragment in site[url.path].xpath("//@id")


def test_every_page_is_reachable_from_the_home_page(site):
    seen, frontier = set(), {"/"}
    while frontier:
        seen |= frontier
        found = {url.path for path in frontier for url in links(site[path]) if not url.scheme}
        frontier = (found & set(site)) - seen
    assert seen == set(site)


def test_nothing_points_to_a_real_host(site):
    for page in site.values():
        assert not page.xpath("//script | //link | //*[@src]")
        for url in links(page):
            if url.scheme:
                assert (url.hostname or url.path).endswith(".example")


def test_every_name_shows_on_a_page(site):
    university = load()
    tables = [value for value in vars(university).values() if isinstance(value, tuple)]
    names = [university.name, *(fact.name for table in tables for fact in table)]
    text = " ".join(page.find(".//main").text_content() for page in site.values())
    assert [name for name in names if name not in text] == []
    assert len(set(names)) == len(names), "facts refer to one another by name"


def test_facts_refer_only_to_things_that_exist():
    university = load()
    people = {person.name for person in university.people}
    courses = {course.name for course in university.courses}
    departments = {department.name for department in university.departments}
    assert {department.head for department in university.departments} <= people
    assert {programme.coordinator for programme in university.programmes} <= people
    assert {course.teacher for course in university.courses} <= people
    assert {name for project in university.projects for name in project.members} <= people
    assert {name for work in university.publications for name in work.authors} <= people
    assert {name for course in university.courses for name in course.prerequisites} <= courses
    assert {name for programme in university.programmes for name in programme.courses} == courses
    assert {each.department for each in university.people + university.programmes} <= departments


def test_text_and_attributes_are_escaped_once():
    markup = tag("p", tag("b", "<R&D>"), title='"quoted"')
    assert markup == '<p title="&quot;quoted&quot;"><b>&lt;R&amp;D&gt;</b></p>'
