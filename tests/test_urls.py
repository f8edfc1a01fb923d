import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.navigation.scope import Scope
from ontocrawl.page.urls import Resolver, _key_of_parts, _repaired, _resolve, clean_url, page_key

PARTS = ["a", "B-1", ".", "..", "/", "//", "?", "&", "=", "#", "%2F", "%", " ", "é", ":", "\\"]
PARTS += [
    "http://",
    "x.example",
    ":80",
    ":8080",
    "@",
    "(",
    "%2f",
    "%2e",
    "utm_source=1",
    ";jsessionid=1",
]


@settings(max_examples=2000)
@given(
    st.sampled_from(["http://x.example/a/b?c", "https://x.example:8443/", "http://x.example/é/"]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=7).map("".join).map(str.strip),
)
def test_the_quick_way_to_resolve_a_link_agrees_with_the_thorough_one(base, reference):
    assert Resolver(base, has_routes=True)(reference) == _resolve(base, reference)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PARTS), max_size=7).map("".join))
def test_the_quick_way_to_clean_an_address_agrees_with_the_thorough_one(rest):
    assert clean_url(url := f"https://x.example/{rest}") == _repaired(url)


@settings(max_examples=2000)
@given(
    st.sampled_from(["http://x.example", "https://www.x.example:8443", "http://www.www.example/"]),
    st.lists(st.sampled_from([*PARTS[:8], "/", "/index.html", "/index.php", "%41"]), max_size=6),
)
def test_the_quick_way_to_a_pages_key_agrees_with_the_thorough_one(origin, parts):
    assert page_key(url := origin + "".join(parts)) == _key_of_parts(url)


@pytest.mark.parametrize(
    ("reference", "url"),
    [
        ("..\\c d.html", "http://x.example/c%20d.html"),
        ("/p;jsessionid=AB12?utm_source=mail&id=3", "http://x.example/p?id=3"),
        ("http://me:secret@X.example:80", "http://x.example/"),
        ("http://[broken/", ""),
        ("javascript:go()", ""),
    ],
)
def test_resolving(reference, url):
    assert Resolver("http://x.example/a/b")(reference) == url


def test_spellings_of_one_page_share_a_key():
    assert page_key("https://www.x.example/a/index.html?b=1&a=2") == page_key(
        "http://x.example/a?a=2&b=1"
    )


@pytest.mark.parametrize(
    ("home", "other", "is_sister"),
    [
        ("cs.tum.de", "ma.tum.de", True),
        ("example.ac.uk", "library.example.ac.uk", True),
        ("wiki.harbour.internal", "staff.harbour.internal", True),
        ("example.ac.uk", "other.ac.uk", False),
        ("ann.github.io", "bob.github.io", False),
        ("10.0.3.4", "10.9.3.4", False),
    ],
)
def test_a_sister_host_shares_the_portals_registered_domain(home, other, is_sister):
    assert Scope(f"https://{home}/").sister_host(f"https://{other}/") == (
        other if is_sister else None
    )
