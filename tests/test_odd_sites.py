"""Real crawls of the mock school, with one kind of oddity each."""

import gzip
import random
import re
import secrets
import time
from itertools import pairwise
from urllib.parse import parse_qsl, quote, urlencode

import pytest
from mockportal import (
    COURSES,
    TEACHERS,
    Reply,
    S,
    bullets,
    facts,
    labels,
    link,
    page,
    redirect,
    slug,
)

from ontocrawl.page.decoding import decode
from ontocrawl.page.parser import parse_page

CREDITS = {(name, str(credits)) for name, (credits, _) in COURSES.items()}
NAMES = "<p>Zoë Marchetti and Jürgen Østvold, “quoted”</p>"


def assert_whole(graph):
    assert (labels(graph, S.Course), labels(graph, S.Teacher)) == (sorted(COURSES), TEACHERS)
    assert facts(graph, S.credits) == CREDITS


def without_menu_entry(portal):
    entry = link("Courses", "/courses/")
    portal.pages = {path: html.replace(entry, "") for path, html in portal.pages.items()}
    for path in [path for path in portal.pages if path.startswith("/teachers")]:
        portal.pages[path] = portal.pages[path].replace("/courses/", "/teachers/")


def served_through(portal, change, strip=lambda path: path.partition("?")[0]):
    pages, portal.pages = portal.pages, {}
    portal.fallback = lambda path: (
        change(pages[strip(path)], path) if strip(path) in pages else Reply(status=404)
    )


@pytest.mark.parametrize(
    ("header", "meta", "real", "extra"),
    [
        ("utf-8", "windows-1252", "cp1252", b""),
        ("utf-8", "iso-8859-1", "utf-8", b""),
        ("iso-8859-1", "utf-8", "utf-8", b""),
        ("iso-8859-1", "", "cp1252", b""),
        ("none", "", "utf-8", b""),
        ("utf-8", "utf-8", "utf-8", b"cut off: \xc3"),
        ("utf-8", "utf-8", "utf-16", b""),
    ],
)
def test_text_survives_a_wrong_or_missing_charset(header, meta, real, extra):
    body = f'<meta charset="{meta}">{NAMES}'.encode(real) + extra
    assert NAMES in decode(body, f"text/html; charset={header}")[1]


@pytest.mark.parametrize(
    "way",
    [
        '<select onchange="location=this.value"><option value="/courses/">Courses</select>',
        "<button onclick=\"window.location.href = '/courses/'\">Courses</button>",
        "<a href=\"javascript:void(window.open('/courses/'))\">Courses</a>",
        "<script>function popup(to) { window.open(to, 'w') }</script>"
        "<a href=# onclick=\"popup('/courses/'); return false\">Courses</a>",
        '<table><tr data-href="/courses/"><td>Courses</table>',
        '<form action="/courses/"><input type="submit" value="Courses"></form>',
        '<object data="/courses/"></object>',
        '<svg><a xlink:href="/courses/"><text>Courses</text></a></svg>',
        "<script>location.replace('/courses/')</script>",
    ],
)
def test_ordinary_ways_to_another_page_are_links(way):
    links = parse_page(way, "https://site.example/").observation.links
    assert [each.url for each in links if each.role != "act"] == ["https://site.example/courses/"]


@pytest.mark.parametrize(
    "way",
    [
        '<form action="/x" method="post"><button>Go</button></form>',
        '<form action="/x"><input name="q"></form>',
        "<a href=/x onclick=\"return confirm('Sure?')\">Go</a>",
        "<button onclick=\"if (confirm('Sure?')) location = '/x'\">Go</button>",
        "<button onclick=\"location = '/x/' + id\">Go</button>",
        "<script>if (mobile) location = '/x'</script>",
        '<select><option value="3">Three</select>',
        "<button onclick=\"fetch('/x')\">Go</button>",
        "<button onclick=\"send('/x.php')\">Go</button>",
        "<button onclick=\"request.open('GET', '/x')\">Go</button>",
        "<button onclick=\"event.location = '/x'\">Go</button>",
        "<script>function ask(to) { if (confirm('Sure?')) location = to }</script>"
        "<a href=# onclick=\"ask('/x')\">Go</a>",
        "<a href=\"javascript:if (confirm('Sure?')) location = '/x'\">Go</a>",
        '<a href=/x data-turbo-method="delete">Go</a>',
        '<a href=/x hx-post="/x">Go</a>',
        '<a href=/x data-bs-confirm-text="Sure?">Go</a>',
        '<form action="/x" onsubmit="return confirm(1)"><button>Go</button></form>',
    ],
)
def test_other_controls_are_not(way):
    links = parse_page(way, "https://site.example/").observation.links
    assert [each.url for each in links if each.role != "act"] == []


def test_a_query_is_sent_in_the_charset_of_its_page():
    (found,) = parse_page(
        '<a href="/é?q=é">x</a>', "https://a.example/", "cp1252"
    ).observation.links
    assert found.url == "https://a.example/%C3%A9?q=%E9"


def test_a_list_behind_a_chain_of_pages_that_name_nothing_is_reached(run, portal):
    without_menu_entry(portal)
    steps = ["/about", "/north", "/quay", "/gate", "/yard", "/shed", "/listing"]
    for here, there in pairwise(steps):
        portal.pages[here] = page(here[1:].title(), link("Onward", there))
    portal.pages["/listing"] = portal.pages.pop("/courses/")
    assert_whole(run.graph())


def test_pages_that_only_a_sitemap_names_are_read(run, portal, elsewhere):
    without_menu_entry(portal)
    del portal.pages["/courses/"]

    def listed(tag, urls):
        return f"<{tag}>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + f"</{tag}>"

    pages = [portal.url + path for path in (*portal.pages, "/logout")]
    maps = [portal.url + "/a.xml.gz", portal.url + "/index.xml", elsewhere.url + "/b.xml"]
    portal.pages["/robots.txt"] = "Sitemap: http://[broken\nSitemap: /index.xml\n"
    portal.pages["/index.xml"] = listed("sitemapindex", maps).replace("url>", "sitemap>")
    packed = gzip.compress(listed("urlset", pages).encode())
    portal.pages["/a.xml.gz"] = Reply(packed, headers={"Content-Type": "application/gzip"})
    assert_whole(run.graph())
    assert ("/logout" in portal.log, elsewhere.log) == (False, [])


@pytest.mark.parametrize(
    "stamp",
    [
        lambda href, _: f"{href}?tk={secrets.token_hex(4)}",
        lambda href, came: f"{href}?from={quote(came, '')}",
        lambda href, _: f"/s/{secrets.token_hex(12)}{href}",
    ],
    ids=["token", "trail", "path"],
)
def test_addresses_that_never_repeat_are_bounded(run, portal, stamp):
    served_through(
        portal,
        lambda html, came: re.sub('href="([^"]+)"', lambda m: f'href="{stamp(m[1], came)}"', html),
        lambda path: re.sub(r"^/s/\w+|\?.*", "", path),
    )
    assert_whole(run.graph())
    assert len(portal.log) < 50


def test_filters_and_calendars_are_bounded(run, portal):
    def filtered(path):
        chosen = dict(parse_qsl(path.partition("?")[2]))
        options = [
            (name, value) for name in ("level", "term", "sort") for value in ("one", "two", "six")
        ]
        filters = [link(f"{v} {k} courses", "?" + urlencode(chosen | {k: v})) for k, v in options]
        names = random.Random(path).sample(sorted(COURSES), 5)
        cards = (
            f"<article><h3>{link(n, f'/courses/{slug(n)}')}</h3><p>Taught here</article>"
            for n in names
        )
        return page(
            f"Courses {' '.join(chosen.values())}",
            f"<aside>{bullets(filters)}</aside><div>{''.join(cards)}</div>",
        )

    def month(path):
        number = int(path.rpartition("/")[2])
        title = time.strftime("Course calendar, %B %Y", time.gmtime(number * 31 * 86400))
        return page(title, link("Next month", number + 1) + link("Month before", number - 1))

    portal.pages["/courses/"] = filtered("")
    portal.pages["/"] = page("Welcome", link("Course calendar", "/calendar/500"))
    portal.fallback = lambda path: (
        filtered(path) if "?" in path else month(path) if "calendar" in path else Reply(status=404)
    )
    assert_whole(run.graph())
    assert len(portal.log) < 50


@pytest.mark.parametrize(
    "reply",
    [
        redirect("/"),
        redirect("/courses/"),
        redirect("/account"),
        Reply("<title>Just a moment...</title><h1>school.example</h1>"),
        Reply(b"%PDF-1.4 <h1>Teachers</h1>"),
        Reply(""),
        Reply(page("Coming soon", "<p>This page is being written.</p>")),
    ],
    ids=["home", "list", "login", "challenge", "pdf", "empty", "placeholder"],
)
def test_a_listed_thing_outlives_a_page_that_is_not_its_own(run, portal, reply):
    portal.pages["/account"] = page("Members", "<form><input type=password name=p></form>")
    portal.pages |= dict.fromkeys(["/courses/rope-making", "/courses/sail-repair"], reply)
    assert labels(run.graph(), S.Course) == sorted(COURSES)


def test_a_page_that_sets_a_cookie_and_reloads_is_asked_for_again(run, portal):
    gate = Reply('<meta http-equiv="refresh" content="0">', headers={"Set-Cookie": "ok=1; Path=/"})
    portal.pages["/home"] = portal.pages["/"]
    onward = Reply(headers={"Refresh": "0; url=/home"})
    portal.pages["/"] = lambda: onward if portal.headers[-1]["Cookie"] == "ok=1" else gate
    assert_whole(run.graph())


def test_a_budget_gives_the_same_graph_whatever_the_order_of_the_responses(run, portal, tmp_path):
    outputs = []
    pages = dict(portal.pages)
    for slow in ("/courses/", "/teachers/"):
        portal.pages = pages | {slow: lambda slow=slow: (time.sleep(0.5), pages[slow])[1]}
        run.graph("-s", f"ONTOCRAWL_WORKSPACE=w{len(outputs)}", max_pages=6)
        outputs.append((tmp_path / "out.nt").read_text())
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("address", ["/courses/{}", "/index.php?id={}"])
def test_pages_that_differ_only_in_name_and_numbers_are_all_read(run, portal, address):
    names = [f"Welding {190 + number}" for number in range(30)]
    listing = bullets(link(name, address.format(n)) for n, name in enumerate(names))
    portal.pages = {"/": page("Welcome"), "/courses/": page("Courses", listing)}
    for number, name in enumerate(names):
        body = bullets([f"Credits: {number}", "Language: English", "Level: Basic", "Term: Autumn"])
        portal.pages[address.format(number)] = page(name, body).replace(f"{name} | ", "")
    assert facts(run.graph(), S.credits) == {(name, str(n)) for n, name in enumerate(names)}


def test_like_links_are_followed_when_a_part_changes_that_had_not(run, portal):
    for number, name in enumerate(COURSES):
        address = f"/teacher.php?id={max(0, number - 2)}&course={number}"
        portal.pages[f"/courses/{slug(name)}"] += link("Teacher profile", address)
    portal.fallback = lambda path: (
        page(TEACHERS[int(path[16])]) if "?id" in path else Reply(status=404)
    )
    run.graph()
    assert {path[16] for path in portal.log if "?id" in path} == {"0", "1", "2"}


def test_other_orders_of_a_list_come_after_its_records(run, portal):
    listing = portal.pages["/courses/"]
    orders = "".join(link(by, f"/courses/?sort={by}") for by in ("Title", "Date"))
    portal.pages["/courses/"] = listing.replace("</h1>", f"</h1><p>{orders}</p>")
    portal.fallback = lambda path: listing if "sort" in path else Reply(status=404)
    assert_whole(run.graph())
    first_sorted = next(n for n, path in enumerate(portal.log) if "sort" in path)
    assert {f"/courses/{slug(name)}" for name in COURSES} <= set(portal.log[:first_sorted])


def test_a_login_box_on_every_page_makes_no_login_page(run, portal):
    box = "<form method=post><input name=user><input type=password name=word></form>"
    portal.pages = {path: html + box for path, html in portal.pages.items()}
    portal.pages |= {"/all/": portal.pages["/courses/"], "/courses/": redirect("/all/")}
    done = run.crawl()
    assert (done.returncode, "asks for a login" in done.output) == (0, False)
