"""Lists in the layouts that sites use, their fields, and `ontocrawl records`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import find_regions
from ontocrawl.page.records.views import region_as_data
from ontocrawl.workspace.codec import pack_observation, unpack_observation

BIRDS = ["Arctic Tern", "Barn Owl", "Curlew", "Dunlin", "Eider Duck", "Fulmar", "Gannet", "Heron"]
BIRDS += ["Ibis", "Jackdaw", "Kestrel", "Lapwing"]
TOPICS = [
    f"{a} {b}"
    for a in ("Coastal", "Upland", "Urban")
    for b in ["walks", "maps", "news", "tips", "kit"]
]


def about(name):
    return f"The {name.lower()} nests along the estuary from April, and is best seen at dawn."


def each(template, names=BIRDS):
    return "".join(
        template.format(name=name, about=about(name), a=f'<a href="/b/{name}">{name}</a>')
        for name in names
    )


def site(content):
    links = [f'<a href="/t/{topic}">{topic}</a>' for topic in TOPICS]
    menu = "".join(f"<li>{link}</li>" for link in links)
    facets = "".join(f"<li>{link} <span>({n})</span></li>" for n, link in enumerate(links))
    return parse_page(
        f"<div><ul>{menu}</ul></div><div><div><h1>Birds</h1>{content}</div>"
        f"<div><ul>{facets}</ul><p>{' '.join(links)}</p></div></div>",
        "http://x.example/birds",
    )


def main_list(content):
    return region_as_data(find_regions(site(content))[0])["records"]


CARD = "<div class=card><h3>{a}</h3><p>{about}</p></div>"
ADVERT = "<div class=promo><iframe src=/ad></iframe><span>Buy binoculars today</span></div>"
THIRDS = [BIRDS[n : n + 4] for n in (0, 4, 8)]
LAYOUTS = {
    "cards": f"<div>{each(CARD)}</div>",
    "definitions": f"<dl>{each('<dt>{a}</dt><dd>{about}</dd>')}</dl>",
    "row pairs": f"<table>{each('<tr><td>{a}</td></tr><tr><td>{about}</td></tr>')}</table>",
    "headings": each("<h2>{name}</h2><p>{about}</p>"),
    "line breaks": f"<p>{each('{a} {about}<br>')}</p>",
    "double breaks": f"<div>{each('<b>{name}</b><br>{about}<br><br>')}</div>",
    "rules": f"<div>{each('{a}<br>{about}<hr>')}</div>",
    "grid": "".join(f"<div class=row>{each(CARD, row)}</div>" for row in THIRDS),
    "table grid": "<table>"
    + "".join(f"<tr>{each('<td><h3>{a}</h3><p>{about}</p></td>', row)}</tr>" for row in THIRDS)
    + "</table>",
    "groups": "".join(
        f"<h2>Part {n}</h2><ul>{each('<li>{a} {about}</li>', row)}</ul>"
        for n, row in enumerate(THIRDS)
    ),
    "adverts": f"<div>{ADVERT.join(each(CARD, row) for row in THIRDS)}</div>",
    "header rows": "<table>"
    + "".join("<tr><th>Bird<th>Notes" + each("<tr><td>{a}<td>{about}", row) for row in THIRDS)
    + "</table>",
    "hidden parts": f"<div>{each(CARD.replace('</p>', '</p><p hidden>Saved it</p>'))}</div>",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_main_list_beats_menus_facets_and_tag_clouds(layout):
    assert [r["text"] for r in main_list(LAYOUTS[layout])] == [f"{n} {about(n)}" for n in BIRDS]


def test_an_article_has_no_list():
    paragraphs = (" ".join(map(about, BIRDS[:n])) for n in (2, 5, 1, 3, 6, 2))
    assert find_regions(site("".join(f"<p>{text}</p>" for text in paragraphs))) == []


@pytest.mark.parametrize(
    "html",
    [
        "<div><div><img src=/b.png><b>Spring count</b><i>Join in</i></div>"
        f"<div><h1>Birds</h1><p>{about('Heron')}</p></div></div>",
        "<div><div><nav><p><a href=/>Home</a></p><p><a href=/birds>Birds</a></p></nav></div>"
        f"<div><section><p>Heron</p><p>{about('Heron')}</p></section></div>"
        "<div><footer><p>Estuary Trust</p><p>Charity 1024</p></footer></div></div>",
        f"<h1>Heron</h1><div><div><nav>{each('<p>{a}</p>', BIRDS[:6])}</nav></div>"
        f"<div><nav>{each('<p>{a}</p>', BIRDS[6:])}</nav></div></div>",
    ],
    ids=["a banner and a body", "menu, content and footer", "two menus"],
)
def test_the_parts_of_a_page_are_not_even_a_minor_list(html):
    assert find_regions(parse_page(html, "http://x.example/birds"), minor=True) == []


def test_several_lists_each_keep_their_headings():
    sightings = each("<tr><td>{name}<td>Seen from the north hide<td>3 May", BIRDS[:6])
    content = f"<h2>Species</h2>{LAYOUTS['cards']}<h2>Sightings</h2><table>{sightings}</table>"
    lists = {
        r.records[0].headings[:1]: r.records
        for r in reversed(find_regions(site(content), minor=True))
    }
    first, second = lists["Species",], lists["Sightings",]
    assert (len(first), first[-1].headings) == (12, ("Species", "Birds"))
    assert (len(second), second[0].headings) == (6, ("Sightings", "Birds"))


@pytest.mark.parametrize(
    ("whole", "parent", "child"),
    [
        ("<ul>{}</ul>", "<li>{}<ul>{}</ul></li>", "<li>{a} {about}</li>"),
        ("<div>{}</div>", "<div>{}</div>{}", '<div style="margin-left:2em">{a} {about}</div>'),
        ("<p>{}</p>", "{}<br>{}", "&nbsp;&nbsp;&nbsp;{a} {about}<br>"),
        ("<pre>{}</pre>", "{}\n{}", "\t{a} {about}\n"),
    ],
)
def test_hierarchy_by_nesting_or_by_indentation(whole, parent, child):
    groups = (parent.format(each("{a} {about}", row[:1]), each(child, row[1:])) for row in THIRDS)
    records = main_list(whole.format("".join(groups)))
    assert [r.get("parent") for r in records] == [None, 0, 0, 0, None, 4, 4, 4, None, 8, 8, 8]
    assert records[5]["headings"] == [BIRDS[4], "Birds"]


def test_fields_line_up_and_leave_gaps():
    card = '<li><img src="{name}.png" alt=""><h3>{a}</h3>'
    card += "<p class=status>Rare</p><p class=about>{about}</p>"
    common = card.replace("<p class=status>Rare</p>", "").replace("{a}", "{name}")
    records = main_list(f"<ul>{each(card, BIRDS[:6])}{each(common, BIRDS[6:])}</ul>")
    assert records[2]["fields"] == {
        "li/img": {"image": "http://x.example/Curlew.png"},
        "li/h3": {"text": "Curlew", "link": "http://x.example/b/Curlew"},
        "li/p.status": {"text": "Rare"},
        "li/p.about": {"text": about("Curlew")},
    }
    assert list(records[8]["fields"]) == ["li/img", "li/h3", "li/p.about"]


def test_spanning_cells_are_expanded_under_their_headers():
    head = "<thead><tr><th rowspan=2>Site<th colspan=2>Bird<tr><th>Name<th>Notes</thead>"
    rows = "".join(
        f"<tr><td rowspan=4>Hide {n}" + each("<tr><td>{a}<td>{about}", row).removeprefix("<tr>")
        for n, row in enumerate(THIRDS)
    )
    fields = main_list(f"<table>{head}{rows}</table>")[6]["fields"]
    assert {name: value["text"] for name, value in fields.items()} == {
        "Site": "Hide 1",
        "Name": "Gannet",
        "Notes": about("Gannet"),
    }


def test_nested_repeats_become_child_slots():
    def paper(n, name):
        authors = "".join(f"<li><b>Author {a}</b> <i>Place {a}</i></li>" for a in range(1 + n % 3))
        return each(CARD, [name]).replace("</p>", f"</p><ul>{authors}</ul>")

    records = main_list(f"<div>{''.join(paper(*pair) for pair in enumerate(BIRDS))}</div>")
    (authors,) = (value for value in records[1]["fields"].values() if isinstance(value, list))
    assert authors == [
        {"li/b": {"text": f"Author {a}"}, "li/i": {"text": f"Place {a}"}} for a in (0, 1)
    ]


SOUP = [
    "<ul>",
    "<li>",
    "</ul>",
    "<table>",
    "<tr>",
    "<td rowspan=3>",
    "<th colspan=9999>",
    "</table>",
]
SOUP += [
    "<br>",
    "<hr>",
    "<h2>",
    "</h2>",
    "<a href=/x>",
    "</a>",
    "<div class=c>",
    "</div>",
    "<pre>\n",
]
SOUP += [
    "<img src=i>",
    "1",
    "2",
    "next",
    "some longer words",
    "&nbsp;",
    "<dl><dt>",
    "<dd>",
    "</html>",
]


@given(
    st.lists(st.lists(st.sampled_from(SOUP), max_size=9).map("".join), max_size=5),
    st.integers(1, 6),
)
def test_any_markup_gives_ordered_records_that_survive_the_workspace(parts, times):
    page = parse_page("".join(part * times for part in parts), "http://x.example/")
    page.observation.regions = find_regions(page)
    for region in page.observation.regions:
        bounds = [bound for record in region.records for bound in record[:2]]
        assert bounds == sorted(bounds)
        assert len(region_as_data(region)["records"]) == len(region.records)
    assert unpack_observation(pack_observation(page.observation)) == page.observation


def test_the_command_reads_files_and_addresses(run, portal, tmp_path):
    html = f"{LAYOUTS['cards']}<a href='?p=2'>Next</a>".replace("Curlew", "[red]Curlew\x1b[2J")
    portal.pages["/birds"] = html
    (tmp_path / "a.html").write_text(html, "utf-16")
    (tmp_path / "urls.json").write_text('{"a.html": "https://x.example/birds"}')
    done = run.ontocrawl(
        "records", "a.html", portal.url + "/birds", "--json", "--url-map", "urls.json"
    )
    lines = [json.loads(line) for line in done.output.splitlines()]
    assert [line["next"] for line in lines] == [
        "https://x.example/birds?p=2",
        portal.url + "/birds?p=2",
    ]
    assert [len(line["regions"][0]["records"]) for line in lines] == [12, 12]
    done = run.ontocrawl("records", "lost.html", "a.html")
    assert done.returncode == 2
    assert "cannot read lost.html" in done.output
    assert "[red]Curlew[2J" in done.output


def test_long_records_of_a_minor_list_keep_all_their_fields():
    def box(name):
        return "".join(f"<b>{name} fact {n}</b> <i>value {n}</i> " for n in range(20))

    boxes = "".join(f"<li class=box>{box(name)}<u>end of {name}</u></li>" for name in "ABC")
    rows = "".join(f"<li><h3><a href=/{n}>Course {n}</a></h3><p>{'Text. ' * 30}" for n in range(20))
    html = f"<main><ul>{rows}</ul></main><aside><ul>{boxes}</ul></aside>"
    minor = [region for region in find_regions(parse_page(html), minor=True) if region.score < 0]
    ends = {record.fields[-1].text for region in minor for record in region.records}
    assert {"end of A", "end of B", "end of C"} <= ends
