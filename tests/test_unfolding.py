"""Lists that take scrolling, pressing or clicking, in real Chromium under the default settings."""

import json
from itertools import product
from urllib.parse import parse_qsl

from mockportal import COURSES, Reply, S, facts, link, page, slug
from rdflib import Graph

_ADJECTIVES = "Coastal", "Ancient", "Modern", "Applied", "Polar", "Rural"
_SUBJECTS = (
    "Botany",
    "Optics",
    "Rigging",
    "Geology",
    "Weaving",
    "Law",
    "Music",
    "Trade",
    "Farming",
    "Art",
)
NAMES = [f"{first} {second}" for first, second in product(_ADJECTIVES, _SUBJECTS)]
HELPERS = """const $ = (selector) => document.querySelector(selector), box = $("#box");
const get = async (url) => (await fetch(url)).json();
const row = (x) => `<tr><td>${x.name}</td><td>${x.credits}</td></tr>`;
const table = (rows) => `<table><thead><tr><th>Course</th><th>Credits</th></tr></thead>
    <tbody>${rows.map(row).join("")}</tbody></table>`;"""
INTRODUCTION = "<p>" + "All our courses are taught by the harbour, in small groups. " * 9


def courses(start, count):
    numbers = range(start, start + count)
    return [{"id": 7 * n + 3, "name": NAMES[n], "credits": 2 + n % 7} for n in numbers]


def credits_of(*lists):
    return {(each["name"], str(each["credits"])) for rows in lists for each in rows}


def scripted(code, rows=()):
    script = f"<script>{HELPERS} const rows = {json.dumps(rows)}; {code}</script>"
    return page("Courses", f'{INTRODUCTION}</p><div id="box"></div>{script}')


def serve(portal, lists):
    portal.pages = {f"/{name}/": html for name, html in lists.items()}
    portal.pages["/"] = page("Welcome", "".join(link(f"Courses, {x}", f"/{x}/") for x in lists))


def data(value):
    return Reply(json.dumps(value), headers={"Content-Type": "application/json"})


NUMBERS = """(function draw(n) {
    const buttons = [1, 2, 3].map((k) => `<button ${k == n ? "disabled" : ""}>${k}</button>`);
    box.innerHTML = `${table(rows.slice(3 * n - 3, 3 * n))}<div>${buttons.join("")}</div>`;
    box.querySelectorAll("button").forEach((each, k) => (each.onclick = () => draw(k + 1)));
})(1)"""
WINDOW = """box.style = "height: 300px; overflow: auto";
box.innerHTML = `<div style="height: ${100 * rows.length}px"><div id=part></div></div>`;
(box.onscroll = () => {
    const first = Math.floor(box.scrollTop / 100);
    part.style.transform = `translateY(${100 * first}px)`;
    part.innerHTML = table(rows.slice(first, first + 4));
})()"""
TABS = """box.innerHTML = `<div role=tablist><button role=tab aria-selected=true>Spring</button>
    <button role=tab>Autumn</button></div><div role=tabpanel>${table(rows.slice(0, 4))}</div>`;
$("[role=tab] + *").onclick = () => ($("[role=tabpanel]").innerHTML = table(rows.slice(4)))"""
SHADOW = """box.innerHTML = "<course-list><b slot=next>›</b></course-list>";
const root = box.firstChild.attachShadow({ mode: "open" });
(function draw(n) {
    root.innerHTML = `${table(rows.slice(n, n + 4))}<button><slot name=next></slot></button>`;
    root.querySelector("button").onclick = () => n + 4 < rows.length && draw(n + 4);
})(0)"""


def test_pagers_windows_tabs_and_shadow_roots_give_all_their_rows(run, portal):
    scripts = {"numbers": NUMBERS, "window": WINDOW, "tabs": TABS, "shadow": SHADOW}
    rows = {name: courses(10 * n, 8) for n, name in enumerate(scripts)}
    serve(portal, {name: scripted(code, rows[name]) for name, code in scripts.items()})
    assert facts(run.graph(), S.credits) == credits_of(*rows.values())


CARDS = """(async function draw(n) {
    const { items } = await get(`/api/courses?page=${n}`);
    box.innerHTML = `<ul>${items.map((x) => `<li><h3>${x.name}</h3></li>`).join("")}</ul>
        <button aria-label="Next page"></button>`;
    $("button").onclick = () => n < 2 && draw(n + 1);
})(1)"""


def test_fetched_rows_are_paged_directly_and_give_the_values_that_are_not_shown(run, portal):
    rows = courses(0, 18)
    bare = "get('/api/more?offset=0').then(({ results }) => (box.innerHTML = table(results)))"
    serve(portal, {"cards": scripted(CARDS), "bare": scripted(bare)})
    for n in (0, 5):
        answer = {"total": 8, "results": courses(30, 8)[n : n + 5]}
        portal.pages[f"/api/more?offset={n}"] = data(answer)
    for n in range(5):
        portal.pages[f"/api/courses?page={n + 1}"] = data({"items": rows[4 * n : 4 * n + 4]})
    assert facts(run.graph(), S.credits) == credits_of(rows, courses(30, 8))
    assert [path[-1] for path in portal.log if "/api/courses" in path] == list("123456")


def test_a_short_page_is_passed_and_a_refusal_is_told(run, portal):
    rows = courses(0, 15)
    serve(portal, {"cards": scripted(CARDS)})
    for n, part in enumerate((rows[:4], rows[4:8], rows[8:11], rows[11:]), 1):
        portal.pages[f"/api/courses?page={n}"] = data({"items": part, "more": True})
    portal.pages["/api/courses?page=5"] = Reply("{}", status=403)
    assert "HTTP 403 for further rows" in run.crawl().output
    assert facts(Graph().parse(run.folder / "out.nt"), S.credits) == credits_of(rows)


APP = """(onhashchange = onpopstate = async () => {
    const id = (location.hash || location.pathname).match(/\\d+/)?.[0];
    await get("/api/settings");
    if (id) {
        const { name, credits } = await get(`/api/courses/${id}`);
        return (box.innerHTML = `<h1>${name}</h1><dl><dt>Credits</dt><dd>${credits}</dd></dl>`);
    }
    const all = await get("/api/courses");
    box.innerHTML = `<h1>Courses</h1><ul>${all.map((x) => `<li>${x.name}</li>`).join("")}</ul>`;
    box.querySelectorAll("li").forEach((each, n) => each.addEventListener("click", () => {
        fetch(`/api/courses/${all[n].id}/seen`).catch(() => 0);
        OPEN;
    }));
})()"""


def serve_app(portal, rows, opening):
    shell = f"<div id=box></div><script>{HELPERS}{APP.replace('OPEN', opening)}</script>"
    portal.pages = {"/": shell, "/api/settings": data({})}
    portal.pages["/api/courses"] = data([{"id": x["id"], "name": x["name"]} for x in rows])
    for each in rows:
        portal.pages[f"/api/courses/{each['id']}"] = data(each)
        portal.pages[f"/courses/{each['id']}"] = shell


def test_rows_that_open_a_route_cost_one_request_each(run, portal):
    serve_app(portal, rows := courses(0, 5), "location.hash = `#/courses/${all[n].id}`")
    assert facts(run.graph(), S.credits) == credits_of(rows)
    own = [f"/api/courses/{each['id']}" for each in rows]
    once = ["/", "/api/courses", "/api/settings", "/robots.txt", "/sitemap.xml"]
    assert sorted(portal.log) == sorted([*own, *once])


def test_an_app_with_addresses_of_its_own_is_not_fetched_for_each(run, portal):
    opening = "history.pushState(0, '', `/courses/${all[n].id}`); box.innerHTML = ''"
    serve_app(portal, rows := courses(0, 7), opening)
    assert facts(run.graph(), S.credits) == credits_of(rows)
    assert sum(path.startswith("/courses/") for path in portal.log) <= 4
    assert not any(path.endswith("/seen") for path in portal.log)


DIALOGS = """box.innerHTML = `<table><tr><th>Course</th></tr>
    ${rows.map((x) => `<tr style="cursor: pointer"><td>${x.name}</td></tr>`).join("")}</table>`;
box.onclick = async ({ target }) => {
    const { credits } = await get(`/api/courses/${rows[target.closest("tr").rowIndex - 1].id}`);
    const dialog = document.body.appendChild(document.createElement("dialog"));
    dialog.innerHTML = `<dl><dt>Credits</dt><dd>${credits}</dd></dl><button>Close</button>`;
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
}"""


def test_what_a_row_shows_in_a_dialog_belongs_to_it(run, portal):
    rows = courses(0, 4)
    serve(portal, {"courses": scripted(DIALOGS, [x | {"credits": 0} for x in rows])})
    portal.pages |= {f"/api/courses/{each['id']}": data(each) for each in rows}
    assert facts(run.graph(), S.credits) == credits_of(rows)


LATE_DIALOG = """box.innerHTML = `<table><tr><th>Course</th></tr>
    ${rows.map((x) => `<tr style="cursor: pointer"><td>${x.name}</td></tr>`).join("")}</table>`;
const dialog = document.body.appendChild(document.createElement("dialog"));
box.onclick = ({ target }) => {
    const { credits } = rows[target.closest("tr").rowIndex - 1];
    dialog.showModal();
    setTimeout(() => (dialog.innerHTML = `<dl><dt>Credits</dt><dd>${credits}</dd></dl>`), 600);
}"""


def test_a_dialog_that_is_filled_late_is_not_given_to_the_next_row(run, portal):
    serve(portal, {"courses": scripted(LATE_DIALOG, rows := courses(0, 4))})
    assert facts(run.graph(), S.credits) == credits_of(rows)


def test_a_post_back_pager_is_followed_and_no_other_post_back(run, portal):
    rows, posted = courses(0, 9), []

    def post_back(text, argument):
        return link(text, f"javascript:post('{argument}')")

    def grid():
        fields = dict(parse_qsl(portal.current.body))
        posted.extend([fields["__EVENTARGUMENT"]] if fields else [])
        n = int(fields.get("__EVENTARGUMENT", "1")[-1])
        cells = "".join(
            f"<tr><td>{x['name']}<td>{x['credits']}<td>{post_back('Pick', 'Pick$1')}"
            for x in rows[3 * n - 3 : 3 * n]
        )
        pager = "".join(f"<td>{k if k == n else post_back(k, f'Page${k}')}" for k in (1, 2, 3))
        return page(
            "Courses",
            "<form method=post><input type=hidden name=__EVENTTARGET value=grid>"
            "<input type=hidden name=__EVENTARGUMENT><table><tr><th>Course<th>Credits<th>"
            f"{cells}<tr><td colspan=3><table><tr>{pager}</table></table>"
            f"{post_back('Tyhjennä', 'Page$9')}</form><script>function post(argument) {{"
            "const [form] = document.forms; form.__EVENTARGUMENT.value = argument; form.submit() }"
            "</script>",
        )

    portal.pages = {"/": grid}
    assert facts(run.graph(), S.credits) == credits_of(rows)
    assert posted == ["Page$2", "Page$3"]


def cells(rows):
    return "".join(f"<tr data-id={x['id']}><td>{x['name']}<td>{x['credits']}" for x in rows)


def listed(rows, below):
    return page("Courses", f"<table><tr><th>Course<th>Credits{rows}</table>{below}")


def test_a_next_link_that_keeps_its_address_is_read_to_the_end(run, portal):
    parts = [courses(3 * n, 3) for n in range(4)]
    pages = [listed(cells(x), link("Next", "/?go=next") * (x != parts[-1])) for x in parts]
    portal.pages = {"/": pages.pop(0), "/?go=next": lambda: pages.pop(0)}
    assert facts(run.graph(), S.credits) == credits_of(*parts)


def test_bare_rows_join_their_table_and_sent_rows_are_opened(run, portal):
    first, second = courses(0, 4), courses(4, 4)
    more = "<tr><td><button hx-get=/?page=2>Load more</button>"
    script = """<script>document.querySelector("tbody").onclick = async ({ target }) => {
        const row = target.closest("tr"), more = target.getAttribute("hx-get");
        if (more) row.outerHTML = await (await fetch(more)).text();
        else location = "/courses/" + row.dataset.id }</script>"""
    portal.pages = {"/": listed(cells(first) + more, script), "/?page=2": cells(second)}
    for x in first + second:
        portal.pages[f"/courses/{x['id']}"] = page(x["name"], f"<p>Room: {x['id']}</p>")
    assert facts(run.graph(), S.credits) == credits_of(first, second)
    assert portal.log.count("/?page=2") == 1
    assert {f"/courses/{x['id']}" for x in first + second} <= set(portal.log)


def test_a_template_that_shows_nothing_more_is_tried_once(run, portal):
    place = f"{INTRODUCTION}</p><div id=reviews></div></main><script>0</script>"
    for path in (f"/courses/{slug(name)}" for name in COURSES):
        portal.pages[path] = portal.pages[path].replace("</main>", place)
    assert "run in a browser: 1\n" in run.crawl("-s", "CONCURRENT_REQUESTS=1").output
