import pytest

from ontocrawl.page.parser import parse_page


def roles(html):
    links = parse_page(
        f"<p>Results</p><div>{html}</div>", "http://x.example/list?p=2"
    ).observation.links
    return {
        link.url.removeprefix("http://x.example/"): link.role
        for link in links
        if link.role != "link"
    }


def pager(entries, current):
    return " ".join(f"<b>{e}</b>" if e == current else f"<a href='/{e}'>{e}</a>" for e in entries)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<link rel=next href=/n>", "n"),
        ("<a href=/b>Previous</a> <a href=/n>Next 20 results »</a>", "n"),
        *(
            (f"<a href=/n>{word}</a>", "n")
            for word in ("Próxima página", "Weiter", "下一页", "Далее")
        ),
        ("<a href=/n><img src=r.gif alt='next page'></a>", "n"),
        ("<a href='/list?page=3' class=pager-next><i></i></a>", "list?page=3"),
        (pager("123", "2") + " <a href=/3>›</a> <a href=/9>»</a>", "3"),
        (pager("12345", "2"), "3"),
        ("<a href=/1 class=active>1</a> <a href=/2>2</a> <a href=/3>3</a>", "2"),
        (pager("ABCDEFG", "C"), "D"),
        (pager(["2031", "2030", "2029"], "2031"), "2030"),
        ("<a href='/list?offset=20'>Load more</a>", "list?offset=20"),
        ("<button data-url='/list?page=3'>Mehr laden</button>", "list?page=3"),
        ("<a href=/book/7>Next</a><p><a href=?p=1>1</a> 2 <a href=?p=3>3</a>", "list?p=3"),
        (pager("123", "3"), None),
        ("<a href=/steps>Next steps</a> <a href=/story>More</a>", None),
        ("<a href=/s class=carousel-next>Next</a>", None),
        ("<a href=http://other.example/>Next</a>", None),
    ],
)
def test_the_next_page(html, expected):
    assert next((url for url, role in roles(html).items() if role == "next"), None) == expected


def test_an_index_without_a_current_entry_is_still_a_pager():
    assert roles(pager("ABCDEF", "")) == dict.fromkeys("ABCDEF", "page")
