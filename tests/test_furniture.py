"""A menu or footer that is known from other pages is read as if it were new."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontocrawl.page.furniture import KnownFurniture
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import find_regions
from ontocrawl.page.signs import script_signs

ORIGIN = "https://site.test"
ENTRIES = [
    '<a href="/birds">Birds</a>',
    '<a href="walks.html">Walks</a>',
    '<a href="../maps/">Maps</a>',
    '<a href="#top">To the top</a>',
    '<a href="//">Here</a>',
    '<a href="?page=2">2</a>',
    '<a href="/birds?page=3"><i class="icon"></i></a>',
    '<a href="/older" rel="next">Next</a>',
    "<button>Load more</button>",
    "<a href=\"javascript:show('/kit')\">Kit</a>",
    '<a href="/out" data-confirm="Sure?">Leave</a>',
    '<img src="logo.png" alt="Estuary Trust">',
    '<time datetime="2024-05-01">May Day</time>',
    "<b>1</b>",
    "Tides<ul><li><a href=/a>Spring</a><li><a href=/b>Neap</a><li><a href=c>Ebb</a><li>Flood</ul>",
    "<table><tr><th>Day<th>Hours<tr><td>Monday<td>9 to 5</table>",
]
FRAMES = [
    "<nav>{}</nav>",
    "<div class=toolbar><nav>{}</nav></div>",
    "<footer>{}</footer>",
    "<ul><li>Guides<div role=menu>{}</div></ul>",
    "<a href=/all><nav>{}</nav></a>",
]
CONTENTS = [
    "",
    '<b class="current">1</b><time datetime="2024"></time>',
    "<h1>Herons</h1><p>They nest in <b>April</b>.</p>",
    "<ul><li><a href=/1>Tern</a> 5<li><a href=/2>Owl</a> 6<li><a href=/3>Ibis</a> 7</ul>",
    "<script>function show(url) { location = url; }</script>",
]
PATHS = ["/", "/birds", "/birds?page=2", "/birds/heron/"]


def menu(entries):
    return f"<ul>{''.join(f'<li>{entry}</li>' for entry in entries)}</ul>"


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(ENTRIES), min_size=3, max_size=6),
    st.lists(
        st.tuples(*map(st.sampled_from, (PATHS, CONTENTS, FRAMES, CONTENTS))),
        min_size=2,
        max_size=6,
    ),
)
def test_pages_give_the_same_whatever_was_read_before(entries, pages):
    known = KnownFurniture()
    for path, above, frame, below in pages:
        html = f"<body>{above}{frame.format(menu(entries))}{below}"
        usual = parse_page(html, ORIGIN + path)
        quick = parse_page(html, ORIGIN + path, furniture=known)
        assert quick.observation == usual.observation
        assert script_signs(quick, html) == script_signs(usual, html)


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parent / "pages").glob("*.html")), ids=lambda x: x.stem
)
def test_a_whole_page_gives_the_same_the_second_time(file):
    html, known = file.read_text("utf-8"), KnownFurniture()
    parse_page(html, f"{ORIGIN}/other/page", furniture=known)
    again = parse_page(html, f"{ORIGIN}/list", furniture=known)
    usual = parse_page(html, f"{ORIGIN}/list")
    assert again.observation == usual.observation
    assert find_regions(again) == find_regions(usual)


def test_lists_that_are_never_closed_do_not_end_the_reading():
    html = "<nav>" + f"<ul>{'<li><a href=/a>Tides</a></li>' * 4}<li>" * 400
    assert len(parse_page(html, ORIGIN, furniture=KnownFurniture()).observation.links) == 1600


def test_a_known_menu_is_not_walked_again():
    html = f"<nav>{menu(f'<a href=/{n}>Walk {n}</a>' for n in range(500))}</nav><h1>Herons</h1>"
    known = KnownFurniture()
    first, second = (parse_page(html, ORIGIN + path, furniture=known) for path in PATHS[:2])
    assert len(second.nodes) == len(first.nodes) < 10
    assert second.observation.links[-1].url == f"{ORIGIN}/499"
    assert second.observation.links[-1] is first.observation.links[-1]
