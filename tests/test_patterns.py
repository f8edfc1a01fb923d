"""The patterns of `allow`, `deny` and `trust`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mockportal import SCHOOL, UNTHROTTLED

from ontocrawl.errors import InputError
from ontocrawl.navigation.scope import Scope
from ontocrawl.page.patterns import pattern_for
from ontocrawl.page.urls import clean_url

SITE = "https://example.org"


@pytest.mark.parametrize(
    ("pattern", "denied", "kept"),
    [
        ("/archive/*/courses/", "/archive/2019/courses/a", "/archive/2019/"),
        ("*/print", "/a/b/print", "/a/b"),
        ("/*.php", "/a/b.php?x=1", "/a/b.html"),
        ("/list?sort=*", "/list?page=2&sort=name", "/list?page=2"),
        ("?action=edit", "/w/index.php?title=A&action=edit", "/w/index.php?action=editors"),
        ("/*?*sort=*", "/a?resort=1", "/a?page=1"),
        ("/*?", "/a?b", "/a"),
        ("example.org/a[1]/", "/a%5B1%5D/x", "/a1/x"),
        ("/Bücher/", "/B%C3%BCcher/1", "/Bucher/1"),
    ],
)
def test_deny(pattern, denied, kept):
    scope = Scope(SITE + "/", deny=[pattern])
    assert (SITE + denied in scope, SITE + kept in scope) == (False, True)


@pytest.mark.parametrize("pattern", ["*.pdf", "news", "news/", "a b", "index.php?view=a"])
def test_a_pattern_that_would_match_nothing_is_refused(pattern):
    with pytest.raises(InputError, match="write it like"):
        Scope(SITE, deny=[pattern])


def test_a_path_in_allow_opens_no_other_host():
    scope = Scope(SITE, allow=["/news/", "docs.example.org/*/api/"])
    assert scope.names_folder_of(SITE + "/news/1")
    assert "https://other.example/news/1" not in scope
    assert "https://docs.example.org/v2/api/x" in scope
    assert "https://docs.example.org/v2/" not in scope


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("/node/*", "/node/3", True),
        ("/node/*", "/node/3/delete", False),
        ("/node/*", "/node/3?delete=1", False),
        ("/node/**", "/node/3/plan?week=1", True),
        ("/x.php?id=*", "/x.php?id=3", True),
        ("/x.php?id=*", "/x.php?id=3&do=drop", False),
    ],
)
def test_trust_reaches_no_further_than_it_says(pattern, path, expected):
    assert Scope(SITE, trust=[pattern]).is_trusted(SITE + path) is expected


@given(st.lists(st.tuples(*[st.text("ab1 ,*['é", min_size=1, max_size=3)] * 3), min_size=1))
def test_a_printed_pattern_covers_its_addresses(parts):
    urls = [clean_url(f"{SITE}/{folder}/{name}?k={value}") for folder, name, value in parts]
    pattern = pattern_for(urls)
    assert set(pattern).isdisjoint(" ,'")
    assert all(map(Scope(SITE, trust=[pattern]).is_trusted, urls))


def test_deny_may_repeat_in_both_commands(run, portal):
    run.graph("-a", "deny=/about", deny="/teachers/")
    denying = ("--deny", "/about", "--deny", "/teachers/", *UNTHROTTLED)
    done = run.ontocrawl("crawl", portal.url, "--ontology", SCHOOL, "-o", "o.nt", *denying)
    assert (done.returncode, [x for x in portal.log if x.startswith(("/ab", "/te"))]) == (0, [])
