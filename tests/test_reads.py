"""Which links a crawl takes for reads. The navigator walks invented sites in this process."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mockportal import COURSES, S, bullets, labels, link, page, slug
from sites import ORIGIN, classes, vocabulary

from ontocrawl.navigation.navigator import Navigator
from ontocrawl.navigation.sampler import Sampler
from ontocrawl.navigation.scope import Scope
from ontocrawl.navigation.wanted import Wanted
from ontocrawl.navigation.withheld import Withheld
from ontocrawl.page.parser import parse_page
from ontocrawl.page.records.regions import portal_regions

NAMES = [*COURSES, "Net Mending", "Oar Carving"]
WORDS = vocabulary(classes("Course", "Teacher", "Review"))


def walk(pages, **options):
    """The paths that are asked for."""
    return navigate(pages, **options)[1]


def navigate(pages, *, is_logged_in=False, trust=()):
    sampler, scope = Sampler(lambda *_: True, lambda _: False), Scope(ORIGIN + "/", trust=trust)
    navigator = Navigator(scope, WORDS, Wanted(), sampler, Withheld(), is_logged_in=is_logged_in)
    frontier, asked = navigator.frontier, set()
    while lead := frontier.peek() or navigator.reconsider() or frontier.peek():
        frontier.take(lead.key)
        asked.add(path := lead.url.removeprefix(ORIGIN))
        if path in pages:
            parsed = parse_page(pages[path], lead.url)
            parsed.observation.regions = portal_regions(parsed)
            navigator.learn(lead, parsed.observation)
    return navigator, asked - {"/sitemap.xml"}


def school(address="/courses/{n}/", in_row="", on_page="", menu="", names=NAMES, row=None):
    pages = {path: page(path, menu=menu) for path in ("/", "/about", "/teachers/")}
    rows = []
    for n, name in enumerate(names, 11):
        own = {"n": n, "name": name, "slug": slug(name)}
        pages[path := address.format(**own)] = page(name, on_page.format(**own), menu)
        cell = (row or '<a href="{path}">{name}</a>').format(path=path, **own)
        rows.append(f"<tr><td>{cell}<td>{n} points<td>{in_row.format(**own)}")
    return pages | {"/courses/": page("Courses", f"<table>{''.join(rows)}</table>", menu)}


CONTROLS = [
    link("Poista", "/courses/{n}/poista"),
    link("Poista", "/poista/{n}"),
    link("Ilmoittaudu", "/ilmo.php?id={n}"),
    link("Arkistoi", "/courses/{n}/?tila=2"),
    link("Poista {name}", "/courses/{n}/poista/"),
    link("Tykkää ({n})", "/tykkaa?kurssi={n}"),
    link("Close Course", "/course.php?id={n}&do=close"),
    link("Review", "/courses/{n}/approve"),
    link('<i class="icon-x"></i>', "/courses/{n}/x"),
    link('<img src="/x.png">', "/x.php?id={n}"),
    "".join(link(stars, f"/rate?id={{n}}&stars={stars}") for stars in range(1, 6)),
    f"<nav>{link('Muokkaa', '/m/{n}')}{link('Poista', '/p/{n}')}</nav>",
    '<form action="/courses/{n}/varaa"><button>Varaa</button></form>',
    "<button onclick=\"location = '/courses/{n}/varaa'\">Varaa</button>",
    '<select><option value="/{n}/sulje">Sulje<option value="/{n}/avaa">Avaa</select>',
    link("Poista", "/courses/{n}/poista") + " " + link("Kirjaudu ulos", "/ulos"),
]


@pytest.mark.parametrize("where", ["in_row", "on_page"])
@pytest.mark.parametrize("control", CONTROLS)
def test_a_control_that_every_record_has_is_left(control, where):
    pages = school(**{where: f"<p>{control}</p>"})
    assert walk(pages) == set(pages)


@pytest.mark.parametrize("where", ["in_row", "on_page"])
@pytest.mark.parametrize("target", ["/courses/{slug}/peru", "/peru/{slug}", "/?peru={slug}"])
def test_also_where_records_have_no_numbers(target, where):
    pages = school("/courses/{slug}", **{where: link("Peru", target)})
    assert walk(pages) == set(pages)


@given(
    st.lists(
        st.text("abcdefghijklmnoprstuvyäöжщ削除", min_size=6, max_size=9), min_size=1, unique=True
    ),
    st.sampled_from(["/courses/{{n}}/{}", "/{}/{{n}}", "/{}.php?id={{n}}", "/?a={}&id={{n}}"]),
    st.sampled_from(["in_row", "on_page"]),
    st.sampled_from(["<p>{}</p>", "<div class=tabs>{}</div>", "<footer>{}</footer>"]),
    st.booleans(),
)
def test_whatever_its_words(verbs, address, where, box, is_logged_in):
    controls = " ".join(link(verb, address.format(verb)) for verb in verbs)
    pages = school(**{where: box.format(controls)})
    assert walk(pages, is_logged_in=is_logged_in) - {"/about"} == set(pages) - {"/about"}


def button(text, address, more='class="btn btn-primary"'):
    return f'<a {more} href="{address}">{text}</a> '


def asked_beside(toolbar):
    pages = school()
    pages["/courses/"] = pages["/courses/"].replace("<table>", f"<div>{toolbar}</div><table>")
    return walk(pages) - set(pages)


@pytest.mark.parametrize(
    "toolbar",
    [
        button("Tyhjennä roskakori", "/roskakori/tyhjenna", 'class="text-danger"'),
        button("Laske hinnat", "/courses/laske", "role=button"),
        button("Import courses", "/tuo"),
        button("Reset view", "/nollaa"),
        button("Pyyhi", "/pyyhi", "data-bs-toggle=modal"),
        button("Pyyhi", "/pyyhi.html", 'data-target="#confirm"'),
        "".join(button(verb, f"/courses/{verb}") for verb in ("laske", "yhdista", "tilaa", "aja")),
        "".join(link(verb, f"/courses/?action={verb}") for verb in ("laske", "yhdista", "tilaa")),
        f"<p role=toolbar>{link('Laske', '/laske')}{link('Aja', '/aja')}</p>",
        f"<nav>{button('Synkronoi', '/synk')}</nav>",
        "<button onclick=\"location = '/laske'\">Laske</button>",
    ],
)
def test_the_commands_over_a_list_are_left(toolbar):
    assert asked_beside(toolbar) == set()


@pytest.mark.parametrize(
    "links",
    [
        {"View all courses": "/kaikki"},
        {"All our teachers": "/opettajat"},
        {"Learn more about sailing": "/purjehdus"},
        {"Alle Nachrichten ansehen": "/nachrichten"},
        {"2023-2024": "/vanhat"},
        {"Historia": "/historia.html"},
        {name: f"/category/{name}" for name in ("meri", "maa", "ilma")},
        {name: f"/aihe/{slug(name)}" for name in NAMES},
    ],
)
def test_a_button_that_plainly_leads_to_a_page_is_followed(links):
    assert asked_beside("".join(button(*each) for each in links.items())) == set(links.values())


@pytest.mark.parametrize(
    ("address", "dress"), [("/{}", "class=button"), ("/index.php?action={}", "")]
)
def test_a_site_may_be_made_of_buttons_or_of_actions(address, dress):
    entries = {name: address.format(name) for name in ("meri", "maa", "ilma")}
    start = "<h1>Koulu</h1>" + "".join(button(*each, dress) for each in entries.items())
    assert walk({"/": start}) == {"/", *entries.values()}


def test_a_lone_button_on_the_start_page_is_left():
    assert "/skannaa" not in walk({"/": page("Työkalut", button("Skannaa kirjasto", "/skannaa"))})


def test_a_toolbar_is_left_where_its_list_is_empty():
    letters = "".join(button(x, f"/?letter={x}") for x in "ABCDEFGH")
    bar = f"<div>{letters}</div><div>{button('Päivitä', '/hakemisto/paivita')}</div>"
    pages = school() | {f"/?letter={x}": page(x, bar) for x in "ABCDEFGH"}
    pages["/"] = pages["/courses/"].replace("<table>", f"{bar}<table>")
    assert "/?letter=A" in (asked := walk(pages)) and "/hakemisto/paivita" not in asked


def test_a_control_that_only_one_row_has_is_left():
    pages = school()
    pages["/courses/"] = pages["/courses/"].replace("12 points<td>", link("Peru", "/peru/12"))
    assert walk(pages) == set(pages)


def test_a_control_that_only_one_record_has_is_left():
    pages = school(on_page=f"<p>{link('Ilmoittaudu', '/courses/{n}/ilmo')}</p>")
    pages["/courses/11/"] = page(NAMES[0], f"<p>{link('Peru', '/courses/11/peru')}</p>")
    assert walk(pages) == set(pages)


@pytest.mark.parametrize("is_logged_in", [False, True])
@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Details", "/tiedot.php?k={n}"),
        ("View course", "/k/{n}"),
        ("Ikusi", "/courses/{n}/"),
        ("Ikusi", "/course.php?id={n}"),
        ("Ikusi", "/index.php?action=view&id={n}"),
        ('<i class="eye"></i>', "/courses/{slug}"),
    ],
)
def test_a_details_link_is_followed(text, address, is_logged_in):
    pages = school(address, row="{name} " + link(text, "{path}"), in_row=link("Peru", "/p/{n}"))
    assert walk(pages, is_logged_in=is_logged_in) - {"/about"} == set(pages) - {"/about"}


@pytest.mark.parametrize("is_logged_in", [False, True])
@pytest.mark.parametrize("address", ["/courses/{slug}", "/courses/{n}/{slug}", "/?page={slug}"])
def test_a_name_is_followed_though_it_reads_like_an_order(address, is_logged_in):
    names = [*NAMES, "Drop Zone", "Delete", "Remove rust", "Log Out", "Vote"]
    pages = school(address, names=names)
    assert walk(pages, is_logged_in=is_logged_in) >= set(pages) - {"/about"}


def test_namesakes_and_a_records_own_lists_are_followed():
    names = [*NAMES, *["Independent Study"] * 3]
    pages = school(names=names, on_page=link("Reviews", "/courses/{n}/r"))
    assert walk(pages) == {*pages, *(f"/courses/{n}/r" for n in range(11, 11 + len(names)))}


@pytest.mark.parametrize(
    "entry",
    [
        link("Kirjaudu ulos", "/ulos/"),
        link("Kirjaudu ulos", "/ulos") + link("Apua", "/apua/"),
        link("Kirjaudu ulos", "/u/?k=9f86d081884c7d659a2f") + link("Apua", "/apua/"),
        link('<i class="fa fa-sign-out"></i>', "/u/") + link("Apua", "/apua/"),
    ],
)
def test_a_login_is_not_ended_from_a_menu(entry):
    pages = school(menu=link("Tarjonta", "/tarjonta/") + entry)
    asked = walk(pages, is_logged_in=True)
    assert ({"/tarjonta/", "/courses/11/"} <= asked, [x for x in asked if "/u" in x]) == (True, [])


def test_categories_that_share_most_of_their_names_are_lists_all_the_same():
    pages = {"/": page("Shop", bullets(link(c, f"/c/{c}") for c in ("new", "old", "big")))}
    for number, kind in enumerate(("new", "old", "big")):
        names = [f"{name} {size}" for name in NAMES for size in "SL"] + [f"Knot {'IVX'[number]}"]
        own = {f"/c/{kind}/p/{slug(name)}": name for name in names}
        pages[f"/c/{kind}"] = page(kind, bullets(link(n, path) for path, n in own.items()))
        pages |= {path: page(f"{name}, {kind}") for path, name in own.items()}
    assert walk(pages) >= set(pages)


def test_the_queries_of_a_tool_are_left_and_counted():
    pages = school(menu=link("Loki", "/loki"))
    queries = "".join(link(f"{n} days", f"/loki?days={n}") for n in (1, 7, 30))
    pages["/loki"] = '<meta name=robots content="noindex, nofollow">' + page("Loki", queries)
    navigator, asked = navigate(pages)
    assert (asked, navigator.repeats().total()) == (set(pages), 3)


def test_a_token_that_every_link_has_says_nothing():
    token = "?t=9f86d081884c7d659a2f"
    pages = {path + token: html.replace('">', token + '">') for path, html in school().items()}
    assert walk(pages | {"/": pages["/" + token]}) >= set(pages) - {"/" + token}


def test_what_was_left_is_told_and_can_be_trusted_as_printed(run, portal):
    for name in COURSES:
        own = f"/courses/{slug(name)}"
        portal.pages[own] += link("Lukujärjestys", f"{own}/plan") + link("Poista", f"{own}/plan/x")
    told = run.crawl().output
    assert "and were not sent: 10\n" in told
    (pattern,) = re.findall(r' 5  (\S+)  "Lukujärjestys": every record has such a control', told)
    assert labels(run.graph("-a", "trust=/other", trust=pattern), S.Course) == sorted(COURSES)
    assert {x for x in portal.log if "/plan" in x} == {f"/courses/{slug(n)}/plan" for n in COURSES}
