"""Portals that need JavaScript, in real Chromium."""

import json
import os
import signal
import threading

import pytest
from mockportal import COURSES, Reply, S, facts, labels, link, page, redirect, slug

from ontocrawl.middlewares.boundary import may_load
from ontocrawl.page.obstacles import is_shell
from ontocrawl.page.parser import parse_page

SHELL = '<!doctype html><title>Quayside</title><div id="app"></div><script src="/app.js"></script>'
APP = """
const app = document.querySelector("#app"), base = "BASE";
const get = async (path) => (await fetch("/api" + path)).json();
const route = (location.hash.slice(1) || location.pathname).replace(/\\/$/, "");
let next = 0;
async function more() {
  const names = await get(`/courses?from=${next}`);
  next += names.length;
  const item = ([name, id]) => `<li><a href="${base}/courses/${id}">${name}</a></li>`;
  app.querySelector("ul").insertAdjacentHTML("beforeend", names.map(item).join(""));
  if (!names.length) app.querySelector("button")?.remove();
}
(async () => {
  if (route === "/courses") {
    app.innerHTML = "<h1>Courses</h1><ul></ul>";
    GROWTH;
    await more();
  } else if (route) {
    const { name, credits } = await get(route);
    app.innerHTML = `<h1>${name}</h1><dl><dt>Credits</dt><dd>${credits}</dd></dl>`;
  } else {
    app.innerHTML = `<h1>Welcome</h1><a href="${base}/courses/">Courses</a>`;
  }
})();
"""
BUTTON = """app.insertAdjacentHTML("beforeend", "<button>Load more courses</button>");
    app.querySelector("button").onclick = more"""
LATE_BUTTON = BUTTON.replace("= more", "= () => setTimeout(more, 900)")
SCROLL = """const grow = () => (app.style.paddingBottom = `${2000 * (next + 1)}px`);
    grow(); onscroll = () => more().then(grow)"""
CREDITS = {(name, str(credits)) for name, (credits, _) in COURSES.items()}
NO_BROWSER = {"PATH": os.devnull, "PLAYWRIGHT_BROWSERS_PATH": os.devnull}


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def as_app(portal, growth=BUTTON, base="", more=""):
    portal.pages = {path: SHELL for path in portal.pages if "teachers" not in path}
    portal.pages["/app.js"] = script(APP.replace("GROWTH", growth).replace("BASE", base) + more)
    rows = [(name, slug(name)) for name in COURSES]
    for start in range(len(rows) + 1):
        portal.pages[f"/api/courses?from={start}"] = json.dumps(rows[start : start + 2])
    for name, (credits, _) in COURSES.items():
        portal.pages[f"/api/courses/{slug(name)}"] = json.dumps({"name": name, "credits": credits})


@pytest.mark.parametrize(
    ("growth", "base"),
    [(BUTTON, ""), (SCROLL, "#"), (LATE_BUTTON, ""), ("onscroll = more", "")],
    ids=["button", "scroll", "late", "too short to scroll"],
)
def test_an_app_is_rendered_and_its_list_unfolded(run, portal, growth, base):
    as_app(portal, growth, base)
    assert facts(run.graph(), S.credits) == CREDITS
    assert portal.log.count("/app.js") == 1


def test_the_browser_keeps_to_the_boundary_and_only_reads(run, portal, elsewhere):
    astray = f"""
    const away = "{elsewhere.url}";
    for (const url of [away + "/data", "/detour", "/logout", "/closed/data"]) fetch(url);
    const body = JSON.stringify({{ query: "# a\\nmutation {{b}}" }});
    fetch("/graphql", {{ method: "POST", body }});
    fetch("/things/1", {{ method: "DELETE" }}).catch(() => 0);
    for (const tag of ["script", "iframe", "img"])
      document.body.append(Object.assign(document.createElement(tag), {{ src: away + "/" + tag }}));
    new WebSocket(away.replace("http", "ws"));
    new Worker(URL.createObjectURL(new Blob([`fetch("${{away}}/w").catch(() => 0)`])));
    navigator.sendBeacon(away + "/b");
    open(away + "/popup");
    if (route.endsWith("sail-repair")) location.href = away + "/courses/";
    """
    as_app(portal, more=astray)
    portal.pages["/detour"] = redirect(elsewhere.url + "/data")
    portal.pages["/robots.txt"] = "User-agent: *\nDisallow: /closed/"
    assert labels(run.graph(), S.Course) == sorted(COURSES)
    assert "/detour" in portal.log
    assert (
        elsewhere.log,
        {"/logout", "/closed/data", "/things/1", "/graphql"} & set(portal.log),
    ) == (
        [],
        set(),
    )


def test_a_failing_api_leaves_a_page_as_the_last_crawl_saw_it(run, portal):
    as_app(portal)
    run.graph()
    portal.pages["/api/courses/rope-making"] = Reply(status=500)
    portal.pages["/api/courses/sail-repair"] = Reply(status=403)
    assert facts(run.graph(), S.credits) == CREDITS


def test_lists_that_come_back_empty_say_nothing_of_the_next_one(run, portal):
    filling = """<ul class=all><li>Loading…</ul><script>fetch("/api" + location.pathname)
        .then((r) => r.text()).then((items) => (document.querySelector(".all").innerHTML = items))
        </script>"""
    terms = ("spring", "summer", "autumn", "winter", "evening")
    portal.pages = {"/": page("Welcome", "".join(link(f"Courses, {t}", f"/{t}") for t in terms))}
    for term in terms:
        portal.pages |= {f"/{term}": page("Courses", filling), f"/api/{term}": Reply("")}
    portal.pages["/api/evening"] = "".join(f"<li>{link(name, slug(name))}" for name in COURSES)
    assert labels(run.graph(), S.Course) == sorted(COURSES)


def test_ctrl_c_ends_an_endless_script(run, portal):
    spinning = threading.Event()
    endless = "<div id=app></div><script>fetch('/tick').then(() => { for (;;); })</script>"
    portal.pages["/teachers/oona-trevisick"] = endless
    portal.pages["/tick"] = lambda: (spinning.set(), "")[1]
    crawl = run.start_crawl()
    assert spinning.wait(60)
    crawl.send_signal(signal.SIGINT)
    assert run.finish(crawl).returncode == 130
    assert (run.folder / "out.nt").exists()


def test_always_renders_pages_that_are_no_shells(run, portal):
    adding = (
        "<script>document.querySelector('ul').innerHTML += '<li><a href=/x>Net Mending'</script>"
    )
    portal.pages["/courses/"] += adding
    assert "Net Mending" not in labels(run.graph(), S.Course)
    assert "Net Mending" in labels(run.graph(render="always"), S.Course)


def test_without_a_browser_it_says_how_to_get_one_and_reads_the_rest(run, portal):
    portal.pages |= dict.fromkeys(["/courses/rope-making", "/courses/sail-repair"], SHELL)
    run.env |= NO_BROWSER
    done = run.crawl()
    assert (done.returncode, "Traceback" in done.output) == (0, False)
    assert (
        "2 pages seem to need JavaScript, but no browser is installed; install Chromium"
        in done.output
    )


def test_a_site_without_shells_never_loads_playwright(run, portal):
    portal.pages = {path: html + "<script>count()</script>" for path, html in portal.pages.items()}
    run.env["PYTHONPROFILEIMPORTTIME"] = "1"
    output = run.crawl().output
    assert ("scrapy.crawler" in output, "playwright" in output) == (True, False)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (SHELL, True),
        ("<app-root>Loading…</app-root><script src=a.js></script>", True),
        (page("Courses", "<p>This term:</p><ul id=list></ul><script src=a.js></script>"), True),
        (
            page(
                "Courses",
                f"<a href=/>Home</a> {'Ours. ' * 20}<ol class=a></ol><script src=a.js></script>",
            ),
            True,
        ),
        (page("Courses", "<p>There are none.</p><script src=a.js></script>"), False),
        (page("Photos", "<img src=a.jpg><div id=lightbox></div><script src=a.js></script>"), False),
        ('<div id="app"></div>', False),
        ("<script>location = '/home'</script>", False),
    ],
)
def test_what_is_a_shell(html, expected):
    assert is_shell(parse_page(html, "https://site.example/")) is expected


@pytest.mark.parametrize(
    ("portal_address", "other", "expected"),
    [
        ("8.8.8.8", ["9.9.9.9"], True),
        ("8.8.8.8", ["9.9.9.9", "10.0.0.7"], False),
        ("8.8.8.8", ["127.0.0.1"], False),
        ("8.8.8.8", ["::ffff:127.0.0.1"], False),
        ("8.8.8.8", ["fe80::1"], False),
        ("8.8.8.8", [], False),
        ("192.168.1.5", ["9.9.9.9"], False),
    ],
)
def test_other_hosts_serve_only_public_portals_from_public_addresses(
    portal_address, other, expected
):
    assert may_load([portal_address], other) is expected
