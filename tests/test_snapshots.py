"""What is made of a page's snapshots and requests, and which pages get a browser at all."""

import json

import pytest
from mockportal import COURSES, Reply, S, bullets, labels, link, page, slug

from ontocrawl.crawl.browser.grids import make_plain_tables
from ontocrawl.crawl.browser.json_paging import Exchange, json_lists_in
from ontocrawl.crawl.browser.json_rows import shown_records
from ontocrawl.crawl.browser.pressing import Clickable, subject_of
from ontocrawl.crawl.browser.snapshots import merge_snapshot, shows_another_subject, texts_in
from ontocrawl.navigation.queries import Press, ScriptRequests
from ontocrawl.page.parser import parse_html, parse_page
from ontocrawl.page.signs import script_signs
from ontocrawl.spiders.trials import BrowserTrials

SITE = "https://site.example"


def shown(root):
    return " ".join(text.value for text in texts_in(root))


def cards(*names):
    return "".join(f"<div class=card><h3>{name}</h3><p>new</p></div>" for name in names)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (f"{cards(*'AB')}<p>Page 1", f"{cards('C')}<p>Page 2", "A new B new C new Page 1"),
        (bullets("ABC"), bullets("DBC"), "A B C D"),
        (bullets(["A", "Loading…"]), bullets("ABC"), "A B C"),
        ("<dl><dt>A<dd>1<dt>B<dd>2", "<dl><dt>C<dd>1<dt>D<dd>3", "A 1 B 2 C 1 D 3"),
        ("<dl><dt>A<dd>1<dt>B<dd>2", "<dl><dt>C<dd>3<dt>D<dd>2", "A 1 B 2 C 3 D 2"),
    ],
)
def test_snapshots_are_joined_row_by_row(first, second, expected):
    merge_snapshot(whole := parse_html(first), parse_html(second))
    assert shown(whole) == expected


@pytest.mark.parametrize(("heading", "expected"), [("Rope Making", True), ("Bells, page 2", False)])
def test_the_next_record_is_no_further_page(heading, expected):
    first, second = (parse_html(f"<h1>{text}</h1>{cards(*'AB')}") for text in ("Bells", heading))
    assert shows_another_subject(first, second) is expected


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [("Bells: Elm to Fir", "Cast here", False), ("Bells of Ghent", "Cast in Ghent", True)],
)
def test_a_heading_may_tell_which_rows_a_table_shows(heading, text, expected):
    def table(heading, text, *names):
        rows = "".join(f"<tr><td>{name}<td>3" for name in names)
        return parse_html(f"<h1>{heading}</h1><p>{text}</p><table><tr><th>Name<th>Tons{rows}")

    first = table("Bells: Ash to Box", "Cast here", "Ash", "Box")
    assert shows_another_subject(first, table(heading, text, "Elm", "Fir")) is expected


def test_a_grid_with_a_pinned_column_becomes_a_table():
    def part(column, *texts):
        return "".join(
            f"<div role=row aria-rowindex={n}><div role=gridcell aria-colindex={column}>{text}"
            "</div></div>"
            for n, text in enumerate(texts)
        )

    make_plain_tables(root := parse_html(f"<div role=grid>{part(2, 5, 3)}{part(1, 'A', 'B')}"))
    assert [shown(row) for row in root.iter("tr")] == ["A 5", "B 3"]


def feed_of(urls, rows, **more):
    answer = json.dumps({"rows": rows, **more})
    return json_lists_in([Exchange(SITE + url, "GET", {}, "", answer) for url in urls])[0]


@pytest.mark.parametrize(
    ("urls", "more", "expected"),
    [
        (["/a?from=0&to=2", "/a?from=2&to=4"], {}, "/a?from=4&to=6"),
        (["/a/1.json", "/a/2.json"], {}, "/a/3.json"),
        (["/a"], {"next": "/a?cursor=xy"}, "/a?cursor=xy"),
        (["/a?page=1"], {"total": 9}, "/a?page=2"),
        (["/a?page=1"], {"total": 2}, None),
        (["/a?after=17", "/a?after=40"], {}, None),
    ],
)
def test_the_request_for_further_rows(urls, more, expected):
    following = feed_of(urls, [{"name": "A"}, {"name": "B"}], **more).following()
    assert (following and following.url.removeprefix(SITE)) == expected


@pytest.mark.parametrize(("last_id", "expected"), [(4, f"{SITE}/a?after=4"), (9, None)])
def test_a_cursor_is_not_taken_for_an_offset(last_id, expected):
    json_list = feed_of(["/a?after=0"], [{"id": 1}, {"id": 2}])
    json_list.exchanges += feed_of(["/a?after=2"], [{"id": 3}, {"id": last_id}]).exchanges
    following = json_list.following()
    assert (following and following.url) == expected


@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ({"hasMore": True}, {"hasMore": False}, True),
        ({"hasMore": True}, {"hasMore": True}, False),
        ({"last": False}, {"last": True}, True),
        ({"next": "/a?page=2"}, {"next": None}, True),
        ({"total": 3}, {"total": 3}, True),
        ({"total": 9}, {"total": 9}, False),
        ({}, {}, False),
    ],
)
def test_a_short_page_ends_a_list_only_if_it_says_so(first, last, expected):
    json_list = feed_of(["/a?page=1"], [{"name": "A"}, {"name": "B"}], **first)
    json_list.exchanges += feed_of(["/a?page=2"], [{"name": "C"}], **last).exchanges
    assert json_list.is_complete is expected


def test_a_text_that_the_first_rows_share_is_not_given_to_others():
    rows = [{"name": name, "open": True} for name in ("Ash", "Elm")]
    root = parse_html(bullets(f"<b>{row['name']}</b> enrolling" for row in rows))
    template = shown_records(root, [feed_of(["/a"], rows)]).template()
    assert [template.fits({"name": "Oak", "open": x}) for x in ("True", "False")] == [True, False]


@pytest.mark.parametrize(
    ("press", "path", "body", "expected"),
    [
        (Press.NUMBER, "/api/courses?p=2", "", True),
        (Press.NUMBER, "/api/tahdet?n=2", "", False),
        (Press.NEXT, "/wizard/vahvista", "", False),
        (Press.ROW, "/api/courses/7", "", True),
        (Press.ROW, "/api/courses/7/varaa", "", False),
        (Press.NUMBER, "/courses/", "__EVENTTARGET=grid$ctl14$ctl01", True),
        (Press.NEXT, "/courses/", "__EVENTTARGET=grid&__EVENTARGUMENT=Page$Next", True),
        (Press.NEXT, "/courses/", "__EVENTTARGET=grid&__EVENTARGUMENT=Delete$Next", False),
        (Press.NEXT, "/courses/", "step=2&seats=3", False),
        (Press.NUMBER, "/basket", "__EVENTTARGET=grid", False),
        (Press.UNKNOWN, "/courses/", "__EVENTTARGET=grid&__EVENTARGUMENT=Page$2", False),
        (Press.NONE, "/courses/", "__EVENTTARGET=grid&__EVENTARGUMENT=Page$2", False),
    ],
)
def test_what_may_be_asked_for_after_a_press(press, path, body, expected):
    judge = ScriptRequests(f"{SITE}/courses/")
    judge.expect(press)
    assert judge.is_read("POST" if body else "GET", SITE + path, body.encode(), {}) is expected


@pytest.mark.parametrize(
    ("press", "path", "expected"),
    [
        (Press.TAB, "/api/courses?page=1&term=autumn", True),
        (Press.TAB, "/api/courses/7/reviews", True),
        (Press.TAB, "/api/courses/7/review", False),
        (Press.TAB, "/api/courses/7?do=like", False),
        (Press.UNKNOWN, "/api/courses?page=2&term=spring&limit=20", True),
        (Press.UNKNOWN, "/api/courses?page=1&term=spring", False),
        (Press.UNKNOWN, "/api/courses?page=2&term=spring&action=markAllRead", False),
    ],
)
def test_a_tab_or_an_unknown_button_needs_evidence_of_a_read(press, path, expected):
    judge = ScriptRequests(f"{SITE}/courses/")
    assert judge.is_read("GET", f"{SITE}/api/courses?page=1&term=spring", b"", {})
    judge.expect(press, "Reviews")
    assert judge.is_read("GET", SITE + path, b"", {}) is expected


@pytest.mark.parametrize(
    ("press", "path", "expected"),
    [
        (Press.NONE, "/bundle?modules=grid", True),
        (Press.TAB, "/assets/panel-4f2a.js?v=3", True),
        (Press.TAB, "/like.js?course=7&callback=done", False),
        (Press.UNKNOWN, "/cart/add?all=1&callback=done", False),
        (Press.UNKNOWN, "/vote.js", False),
    ],
)
def test_a_script_after_a_press_may_be_a_call(press, path, expected):
    judge = ScriptRequests(f"{SITE}/courses/")
    judge.expect(press)
    assert judge.is_code(SITE + path) is expected


def tiles(count, marks=""):
    card = f"<div class=card {marks}><h3>{link('Rope Making', '/rope')}</h3><p>3 credits</div>"
    return f"<div>{card * count}</div>"


def marked_rows(marks):
    return "".join(f"<tr {marks}><td>{name}<td>5 credits" for name in COURSES)


def tabs(second):
    bar = '<a role=tab href="#a">About</a> <a role=tab href="#b">Times</a>'
    return f"<p>{bar}</p><div id=a>For all.</div><div id=b hidden>{second}</div>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("<p>Our courses:</p><div id=list></div>", True),
        ("<table><tr><th>Course<th>Credits</table>", True),
        (f"{bullets(COURSES)}<button>Next</button>", True),
        (f"{bullets(COURSES)}<button>Next</button>{link('Next', '?page=2')}", False),
        ("<div id=notice></div><p>Our courses are good.</p>", False),
        ("<p>Our courses:</p><div id=status aria-live=polite></div>", False),
        (f"{bullets(link(n, slug(n)) for n in [*COURSES, 'Law'])}<div id=share></div>", False),
        ("<img src=a.jpg><button>Next</button>", False),
        (f"{tiles(7)}<div role=button>Load more</div>", True),
        (f"{tiles(7)}<input type=button value='Show more courses'>", True),
        (f"{tiles(7)}<input type=submit value=Next>", False),
        (f"{tiles(7)}<div class=infinite-scroll></div>", True),
        (f"{tiles(20)}<div id=end></div>", True),
        (f"{tiles(13)}<div id=end></div>", False),
        (tiles(7, 'hx-get="?p=2" hx-trigger=revealed'), True),
        (f"<p>Showing 7 of 80 courses</p>{tiles(7)}", True),
        (f"<p>80 courses</p>{tiles(20)}", True),
        (f"<p>249 rows</p>{tiles(49)}", False),
        (f"<p>Showing 74–80 of 80</p>{tiles(7)}", False),
        (f"<p>1–7 of 80</p>{tiles(7)}{link('Next', '?page=2')}", False),
        (f"<p>22-28 May, 2019</p>{tiles(7)}", False),
        (f"<table>{marked_rows('data-id=7')}</table>", True),
        (f"<table>{marked_rows('')}</table>", False),
        (
            f"<table>{marked_rows('')}<tr><td><button hx-get=?page=2>Load more</button></table>",
            True,
        ),
        ("<dl><dt>Seats<dd>Loading...</dl>", True),
        ("<dl><dt>Room<dd>Loading dock</dl>", False),
        (tabs(""), True),
        (tabs("Loading..."), True),
        (tabs("Mondays"), False),
    ],
)
def test_signs_that_scripts_add_something(content, expected):
    html = page("Courses", f"{content}<script src=a.js></script>")
    assert bool(script_signs(parse_page(html, f"{SITE}/"), html)) is expected


def rendered_share(additions):
    """Of pages with one sign: how many are run, and how many are told of as skipped."""
    trials, signs, run = BrowserTrials(), frozenset(["tabs"]), 0
    for added in additions:
        if trials.admit(signs, "/courses/"):
            pages = (parse_page(page("Knots", "<p>For all.</p>" + x)) for x in ("", added))
            trials.learn(signs, "/courses/", has_paid=trials.shows_more(*pages))
            run += 1
    return run, trials.take_doubtful()


@pytest.mark.parametrize(
    ("additions", "expected"),
    [
        (["<dl><dt>Level<dd>Easy</dl>"] * 30, (30, 0)),
        ([f"<h2>Seats</h2><p>{x}" for x in ("Free", "Full")] * 15, (30, 0)),
        (["<p>We use cookies.<p>Agree"] * 30, (5, 25)),
        ([f"<p>Seen {n} times" for n in range(30)], (1, 0)),
    ],
)
def test_a_template_is_run_while_it_pays_and_the_rest_is_told(additions, expected):
    assert rendered_share(additions) == expected


def test_the_later_states_of_a_pager_are_no_rows():
    def grid(name, numbers):
        pager = "".join(f"<td>{link(n, 'javascript:go()')}" for n in numbers)
        rows = f"<tr><td>{name}<td>5<tr><td colspan=2><table><tr>{pager}</table>"
        return parse_html(f"<table>{rows}</table>")

    merge_snapshot(whole := grid("Knots", [1, 2, "..."]), grid("Oars", ["...", 3, 4]))
    assert [x.value for x in texts_in(whole)] == ["Knots", "5", "Oars", "5", "1", "2", "..."]


def test_rows_that_come_without_their_table_keep_their_cells():
    spans = parse_page("<tr><td>Knots</td><td>5</td></tr>").observation.spans
    assert [span.text for span in spans] == ["Knots", "5"]


def test_the_type_and_not_the_ending_makes_a_page(run, portal):
    plans = {f"/plans/{n}.pdf": Reply("%PDF-", headers={"Content-Type": "a/b"}) for n in range(9)}
    for name in COURSES:
        portal.pages[f"/courses/{slug(name)}.txt"] = portal.pages.pop(f"/courses/{slug(name)}")
    listed = bullets(link(name, f"{slug(name)}.txt") for name in COURSES)
    files = bullets(link(f"Course plan {n}", path) for n, path in enumerate(plans))
    portal.pages |= plans | {"/courses/": page("Courses", listed), "/about": page("About", files)}
    graph = run.graph()
    assert (labels(graph, S.Course), len(set(graph.subjects(S.credits)))) == (sorted(COURSES), 5)
    assert len(plans.keys() & portal.log) in (1, 2)


@pytest.mark.parametrize(("caption", "is_declared"), [("Dismiss", False), ("Reviews", True)])
def test_only_a_declared_tab_vouches_for_its_own_word(caption, is_declared):
    blank = dict.fromkeys(Clickable._fields, "")
    tab = Clickable(**blank | {"text": caption, "is_tab": True, "is_declared_tab": is_declared})
    judge = ScriptRequests(f"{SITE}/courses/")
    judge.expect(Press.TAB, subject_of(tab))
    assert judge.is_read("GET", f"{SITE}/api/courses/7/{caption.lower()}", b"", {}) is is_declared
