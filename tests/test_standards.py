"""robots.txt by RFC 9309, sitemaps by their protocol, and forms as Chromium sends them."""

import gzip
import shutil

import pytest
from mockportal import Reply, S, labels, redirect, school_pages
from playwright.sync_api import sync_playwright

from ontocrawl.forms.deepweb.submission import submit
from ontocrawl.forms.schema import read_schemas
from ontocrawl.spiders.sitemaps import read_sitemap

CLOSED = "Disallow: /teachers\n"
URL = "https://a.example/x?a=1&b=2"
XML_URL = URL.replace("&", "&amp;")


@pytest.mark.parametrize(
    ("reply", "is_closed"),
    [
        (Reply(f"User-agent: *\n{CLOSED}", 203), True),
        (Reply(f"User-agent: *\n{CLOSED}", 403), False),
        (f"User-agent: *\n{CLOSED}User-agent: onto\nAllow: /\n", True),
        (f"User-agent: onto\n{CLOSED}", False),
        (f"\ufeffUser-agent: OntoCrawl/9.9\r{CLOSED}User-agent: *\nAllow: /\n", True),
        (f"User-agent: *\n{'# filler' * 60_000}\n{CLOSED}", True),
    ],
    ids=["203", "403", "a prefix is not us", "nor closes", "a version", "large"],
)
def test_robots(run, portal, reply, is_closed):
    portal.pages["/robots.txt"] = reply
    run.graph()
    assert ("/teachers/" not in portal.log) is is_closed


def test_our_group_holds_when_the_user_adds_an_address(run, portal):
    portal.pages["/robots.txt"] = f"User-agent: ontocrawl\n{CLOSED}"
    run.graph("-s", "USER_AGENT=ontocrawl (me@example.org)")
    assert "/teachers/" not in portal.log


def test_robots_is_followed_through_five_redirects_to_any_name(run, portal, elsewhere):
    portal.pages["/robots.txt"] = redirect(elsewhere.url + "/1")
    elsewhere.pages = {f"/{n}": redirect(f"/{n + 1}") for n in range(1, 5)}
    elsewhere.pages["/5"] = f"User-agent: *\n{CLOSED}"
    run.graph()
    assert "/teachers/" not in portal.log


@pytest.mark.parametrize("packing", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{URL}\r\n\r\n",
        f'\ufeff\n<?xml version="1.0"?><urlset><url><loc>\n {XML_URL} </loc></url></urlset>',
        f'<s:urlset xmlns:s="urn:s" xmlns:i="urn:i"><s:url><s:loc><![CDATA[{URL}]]></s:loc>'
        "<i:image><i:loc>https://a.example/picture</i:loc></i:image></s:url></s:urlset>",
        f"<rss><channel><link>https://a.example/</link><item><link>{XML_URL}</link></item></channel></rss>",
        f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="/"/><entry><link href="{XML_URL}"/>'
        '<link rel="edit" href="/edit"/></entry></feed>',
        f"<urlset><url><loc>{XML_URL}</loc></url><url><lo",
    ],
    ids=["text", "xml", "prefixes", "rss", "atom", "cut off"],
)
def test_sitemap_formats(text, packing):
    assert read_sitemap(packing(text.encode()), "https://a.example/map") == ([URL], [])


def test_a_large_sitemap_that_robots_names_on_another_site_is_read(run, portal, elsewhere):
    portal.pages |= {"/courses/oars": school_pages({"Oars": (2, "Zoë Marchetti")})["/courses/oars"]}
    portal.pages["/robots.txt"] = f"# Sitemap: /old.xml\nSitemap: {elsewhere.url}/map.txt # ours"
    listed = f"{portal.url}/courses/oars\n{elsewhere.url}/about" + "\n" * 17 * 2**20
    elsewhere.pages["/map.txt"] = listed
    assert "Oars" in labels(run.graph(), S.Course)
    assert (elsewhere.log, "/old.xml" in portal.log) == (["/robots.txt", "/map.txt"], False)


CONTROLS = """
<input name=q value="a  b*~é€&#10;" dirname=q.dir><input type=hidden name=state value=" a&#10;b ">
<input type=hidden name=_charset_><textarea name=search_in>\nall\nof it</textarea>
<fieldset disabled><legend><input name=kept value=1></legend><input name=lost value=1></fieldset>
<select name=a><option disabled>Pick<optgroup disabled><option>x</optgroup><option> y  z </select>
<select name=b><option disabled selected>Pick<option>y</select>
<select name=c size=3><option>x</select>
<select name=d multiple><option selected>x<option>y<option selected value="">z</select>
<input type=radio name=r value=1 checked><input type=radio name=r value=" 2" checked>
<input type=checkbox name=k checked><input type=checkbox name=l><input type=range name=n max=10>
<input type=reset name=reset><button type=button name=z>?</button>
"""


@pytest.mark.parametrize(
    ("form", "button", "charset"),
    [
        ("action=/find?old=1", "<button name=op value=1>Search</button>", "utf-8"),
        ("action=/a", "<button formaction=/search formmethod=POST>Search</button>", "utf-8"),
        ("method=post", "<input type=submit name=go value=Search formenctype=text/plain>", "utf-8"),
        ("method=post action=/find", "<button type=odd name=go>Search</button>", "iso-8859-1"),
        ("accept-charset='none latin1'", "<input type=image alt=Search>", "utf-8"),
    ],
)
def test_a_form_is_sent_as_chromium_sends_it(form, button, charset):
    html = f"<form {form}>{CONTROLS}{button.replace(' ', ' id=go ', 1)}</form>"
    url, sent = "http://127.0.0.1/page?p=1", []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()

        def answer(route):
            sent.append((route.request.url, route.request.post_data_buffer or b""))
            body = html.encode(charset, "xmlcharrefreplace")
            route.fulfill(body=body, content_type=f"text/html; charset={charset}")

        page.route("**", answer)
        page.goto(url)
        with page.expect_navigation():
            page.evaluate("go.click()")
    fetch = submit(read_schemas(html, url)[0], {}, url, charset)
    assert (fetch.url, fetch.body.content if fetch.body else b"") == sent[1]
