"""A text that is clicked in one row or page gives a selector that finds its like in the others."""

import re

import pytest

from ontocrawl.page.model import TERM
from ontocrawl.page.outline import outline
from ontocrawl.page.pointing import is_in_another_row, pick_for, row_around, row_selector
from ontocrawl.page.selecting import Document, as_xpath

NAMES = "Alder", "Birch", "Cedar"
ROWS = {
    "cell": ("<table>{}</table>", "<tr><td>{name}<td>x<td>{value}"),
    "stripes": ("<table>{}</table>", "<tr class={name}><td>{name}<td>{value}"),
    "class": ("{}", "<div class=card><h3>{name}</h3>{odd}<p class='n-7 size'>{value}</p></div>"),
    "label in the text": ("<ul>{}</ul>", "<li><b>{name}</b><br>{odd}Size: {value}<br>Age: 1"),
    "bold label": ("{}", "<article><h2>{name}</h2><p>{odd}<b>Size:</b> {value}</p></article>"),
    "term": ("{}", "<section><h2>{name}</h2><dl>{odd}<dt>Size<dd>{value}</dl></section>"),
    "quoted label": ("<ul>{}</ul>", '<li>{name} {odd}<b>"Tree\'s" size:</b> <i>{value}</i>'),
    "sibling": ("<dl>{}</dl>", "<dt>{name}<dd>about<dd><i>{value}</i>"),
    "heading's sibling": ("{}", "<h3>{name}</h3><p>about</p><p>{value}</p>"),
}


def index_of(document, text):
    return next(at for at, span in enumerate(document.spans) if span.text.endswith(text))


def picked(document, pick, within):
    for found in document.select(as_xpath(pick.select), within):
        text = found.text or document.spans[found.start].text
        yield re.search(pick.pattern, text)[1] if pick.pattern else text


def is_label(span):
    return span.text.endswith(":") or bool(span.style & TERM)


@pytest.mark.parametrize(("frame", "row"), ROWS.values(), ids=ROWS)
def test_in_rows(frame, row):
    rows = (
        row.format(name=name, value=f"{n}0 m", odd="<span>new</span><br>" * (n == 2))
        for n, name in enumerate(NAMES, 1)
    )
    document = Document(frame.format("".join(rows)), "http://h.example/")
    names, at = [index_of(document, name) for name in NAMES], index_of(document, "10 m")
    node = row_around(document, names[0], at, names)
    assert (is_in_another_row(node, at), is_in_another_row(node, names[1])) == (False, True)
    pick = pick_for(document, at, node, is_label)
    found = document.select(as_xpath(row_selector(document, node, names)), document.whole)
    assert [list(picked(document, pick, x)) for x in found] == [["10 m"], ["20 m"], ["30 m"]]


def test_one_link_of_several_stands_for_all_of_them_on_every_page():
    def listing(*names):
        links = ", ".join(f"<a href=/{name}>{name}</a>" for name in names)
        return Document(f"<h1>T</h1><p><a href=/>Up</a><p>{links}", "http://h.example/")

    one, other = listing("Ash", "Elm"), listing("Fir", "Oak", "Yew")
    pick = pick_for(one, index_of(one, "Elm"), None, is_label)
    assert list(picked(other, pick, other.whole)) == ["Fir", "Oak", "Yew"]


def test_an_outline_keeps_a_tables_empty_cells_and_ends_each_box():
    page = Document("<table><tr><td><td>a<br>b<td><td>c</table><p>d", "http://h.example/").page
    said = [x.text.strip() or x.kind for x in outline(page, range(4))]
    assert " ".join(said) == (
        "table row cell end cell a break b end cell end cell c end end end block d end"
    )
