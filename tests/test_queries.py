"""What is posted or pressed: only what is plainly a query."""

import pytest
from mockportal import COURSES, UNTHROTTLED, S, bullets, labels, page

from ontocrawl.crawl.browser.pressing import says_only_more
from ontocrawl.forms.schema import read_schemas
from ontocrawl.navigation.queries import is_query

BOXES = "<label>Title <input name=title></label><label>Keywords <input name=keywords></label>"


@pytest.mark.parametrize(
    ("action", "button", "is_sent"),
    [
        ("/x", "Search", True),
        ("/x", "Find books", True),
        ("/x", "Bücher suchen", True),
        ("/x", "Начать поиск", True),
        ("/catalogue/search", "Go", True),
        ("/x", "Go", False),
        ("/search/store", "Submit", False),
        ("/search", "Find & hold", False),
        ("/search", "Search and replace", False),
        ("/search", "Suche merken", False),
        ("/x", "Zoekopdracht bewaren", False),
        ("/x", "検索条件を登録", False),
        ("/books/3", "Päivitä", False),
    ],
)
def test_a_posted_form(action, button, is_sent):
    html = f'<form method=post action="{action}">{BOXES}<button>{button}</button></form>'
    (schema,) = read_schemas(html, "https://a.example/")
    assert (schema.is_search and not schema.doubt) is is_sent


def test_the_button_that_only_searches_is_the_one_pressed():
    buttons = "<button name=keep>Keep this search</button><button name=go>Search</button>"
    (schema,) = read_schemas(f"<form method=post>{BOXES}{buttons}</form>")
    assert (schema.form.submitter.name, schema.doubt) == ("go", "")


def test_a_doubtful_form_is_sent_once_it_is_trusted(run, portal):
    portal.pages["/"] = page("Library", f"<form method=post action=/x>{BOXES}<button>Go</button>")
    command = ("search", portal.url, "--ontology", "books", "--where", "title = Emma", *UNTHROTTLED)
    done = run.ontocrawl(*command)
    assert (done.returncode, "--trust '/x'" in done.output, "/x" in portal.log) == (4, True, False)
    run.ontocrawl(*command, "--trust", "/x")
    assert "/x" in portal.log


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("/api/courses/search", "{}", True),
        ("/Default.aspx/GetCourses", "", True),
        ("/api/kurssit", '{"page": 2, "pageSize": 20}', True),
        ("/ajax.php", "action=load_more&offset=20", True),
        ("/rpc", '[{"method": "courses.list", "id": 1}]', True),
        ("/graphql", '{"query": "query All { courses { mutation } }"}', True),
        ("/graphql", '{"query": "query A { a } mutation B { b }"}', False),
        ("/graphql", '[{"query": "{ a }"}, {"query": "# {\\nmutation { b }"}]', False),
        ("/graphql", '{"operationName": "Enrol", "extensions": {}}', False),
        ("/graphql", '{"query": "query A { a }, mutation B { b }"}', False),
        ("/graphql", '{"query": "' + "#" * 99 + '\\n{ a }"}', True),
        ("/graphql", '{"operationName": "GetCourses", "extensions": {}}', True),
        ("/api/search", '{"q": "a", "save": true}', False),
        ("/api/seats", "{}", False),
        ("/api/save-search", '{"query": "a", "name": "mine"}', False),
        ("/api/search", "_method=DELETE", False),
        ("/api/list", "action=clear", False),
        ("/api/progress", '{"page": 3, "book": 7}', False),
    ],
)
def test_a_scripts_post(path, body, expected):
    assert is_query("https://a.example" + path, body.encode(), {}) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("More", True),
        ("Load 20 more stories", True),
        ("Weitere Kurse laden", True),
        ("More courses", True),
        ("Book 5 more", False),
        ("Mehr buchen", False),
        ("Show more like this", False),
    ],
)
def test_what_says_only_more(text, expected):
    assert says_only_more(text, ["courses"]) is expected


@pytest.mark.parametrize(("request_", "is_sent"), [("/?page=2", True), ("/tyhjenna?page=1", False)])
def test_a_button_in_unknown_words_may_only_ask_for_a_page(run, portal, request_, is_sent):
    names = list(COURSES)
    portal.pages = {request_: "".join(f"<li>{name}" for name in names[3:])}
    portal.pages["/"] = page(
        "Courses",
        f"{bullets(names[:3])}<button>Näytä lisää</button><script>"
        f"document.querySelector('button').onclick = async (event) => {{ event.target.remove();"
        f"document.querySelector('ul').innerHTML += await (await fetch('{request_}')).text() }}"
        "</script>",
    )
    found = labels(run.graph(render="always"), S.Course)
    assert (request_ in portal.log, found) == (is_sent, sorted(names if is_sent else names[:3]))
