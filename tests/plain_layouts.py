"""The ways in which a plain site shows a set of things. Each returns its section's content."""

import random
from itertools import groupby

from plain_words import TOPICS
from sites import slug

PLAIN = ["table", "numbered", "transposed", "cards", "definitions", "sections", "details", "index"]
LABELLED = [*PLAIN, "tagged", "related", "prerequisites", "teasers", "sortable"]
UNLABELLED = ["bullets", "tiles", "lines", "groups", "bare_pages", "categories", "shelf", "typed"]
"""Layouts that show values without labels, if at all."""
ON_ONE_PAGE = ["table", "numbered", "transposed", "cards", "definitions", "sections", "shelf"]
ADDRESSES = ["/{slug}.html", "/{section}/{slug}/", "/site/{section}/{slug}/overview"]
ADDRESSES += ["/index.php?page={section}&id={number}"]
FIELDS = {
    "dl": ("<dt>{}</dt><dd>{}</dd>", "dl"),
    "lines": ("<p><b>{}:</b> {}</p>", "div"),
    "items": ("<li>{}: {}</li>", "ul"),
    "table": ("<tr><th>{}</th><td>{}</td></tr>", "table"),
}


def cells(tag, texts):
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


def link(text, path):
    return f'<a href="{path.replace("&", "&amp;")}">{text}</a>'


class Layouts:
    def __init__(self, rng, titles):
        self.rng, self.titles = rng, titles
        self.address, self.is_hashed = rng.choice(ADDRESSES), rng.random() < 0.4
        self.bodies = {}
        """By path, each page's title and content."""

    def css(self, name):
        hashed = "css-" + "".join(random.Random(name).choices("bcdfghjkmnpqrstvwxz", k=6))
        return f' class="{hashed if self.is_hashed else name}"'

    def path(self, section, name=""):
        if not name:
            start = self.address.partition("{slug}")[0].partition("&")[0]
            return start.format(section=section) if "{" in start else f"/{section}.html"
        return self.address.format(section=section, slug=slug(name), number=len(self.bodies))

    def page(self, section, name, body):
        """Adds a page, and returns a link to it."""
        self.bodies[path := self.path(section, name)] = name, body
        return link(name, path)

    def pages(self, section, bodies):
        return self._list(self.page(section, name, body) for name, body in bodies.items())

    def table(self, kind, _, name_header=""):
        return self._table(*self._rows(kind, name_header))

    def numbered(self, kind, section):
        """As a database shows it: a row's number leads to a page that is not there."""
        head, *rows = self._rows(kind)
        first = self.rng.choice([1, 1, 407])
        numbers = [link(n, f"/{section}/rows/{n}") for n in range(first, first + len(rows))]
        numbered = ([n, *row] for n, row in zip(numbers, rows, strict=True))
        return self._table([self.rng.choice(["id", "No.", "#"]), *head], *numbered)

    def sortable(self, kind, section):
        """Each header leads to another order, and each row's number to a page of that row alone."""
        (head, *rows), word = self._rows(kind), kind.titles[0].lower()
        orders = [f"/{section}/by/{slug(text)}" for text in head]
        head = ["id", *map(link, head, orders)]
        for number, row in enumerate(rows, 1):
            path = f"/{section}/rows/{number}"
            self.bodies[path] = f"{word}: {number}", self._table(head, [number, *row])
            row.insert(0, link(number, path))
        for column, path in enumerate(orders, 1):
            ordered = self._table(head, *sorted(rows, key=lambda row: row[column]))
            self.bodies[path] = word, f"<h3>{len(rows)} rows by {path.split('/')[-1]}</h3>{ordered}"
        return f"<h3>{len(rows)} rows</h3>{self._table(head, *rows)}"

    def transposed(self, kind, _):
        top = self.rng.choice(["td", "th"])
        has_corner = top == "td" or self.rng.random() < 0.5
        rows = [
            f"<th>{label * bool(n or has_corner)}</th>{cells('td' if n else top, texts)}"
            for n, (label, *texts) in enumerate(zip(*self._rows(kind), strict=True))
        ]
        return f"<table{self.css('data')}>{cells('tr', rows)}</table>"

    def cards(self, kind, _):
        style, tag = self.rng.choice(list(FIELDS)[:3]), self.rng.choice(["h2", "h3", "div"])
        cards = (
            f"<div{self.css('card')}><{tag}{self.css('title')}>{name}</{tag}>"
            f"{self._fields(values, style)}</div>"
            for name, values in kind.things.items()
        )
        return f"<div{self.css('grid')}>{''.join(cards)}</div>"

    def definitions(self, kind, _):
        entries = (
            f"<dt>{name}</dt>" + cells("dd", (f"{k.capitalize()}: {v}" for k, v in values.items()))
            for name, values in kind.things.items()
        )
        return f"<dl>{''.join(entries)}</dl>"

    def sections(self, kind, _):
        return "".join(f"<h2>{name}</h2>{body}" for name, body in self._sheets(kind).items())

    def details(self, kind, section):
        return self.pages(section, self._sheets(kind))

    def index(self, kind, section):
        """As a wiki shows a category: by first letters."""
        sheets = self._sheets(kind)
        links = {x: self.page(section, x, f"{sheets[x]}<p>Notes on {x}.</p>") for x in sheets}
        return "".join(
            f"<div{self.css('letter')}><h3>{letter}</h3>{self._list(map(links.get, names))}</div>"
            for letter, names in groupby(sorted(links), lambda name: name[0])
        )

    def tagged(self, kind, section):
        """Each tag has a page that lists its things, and they all link to each other."""
        sheets, rng = self._sheets(kind), self.rng
        links = {name: self.page(section, name, body) for name, body in sheets.items()}
        paths = dict(zip(links, list(self.bodies)[-len(links) :], strict=True))
        cloud, is_counted = [], rng.random() < 0.5
        for tag in (self.titles.pop() for _ in range(rng.randint(2, 8))):
            names = rng.sample(list(links), rng.randint(1, min(6, len(links))))
            tag_link = self.page("tags", tag, self._list(map(links.get, names)))
            cloud.append(tag_link + f" ({len(names)})" * is_counted)
            for name in names:
                sheets[name] += f"<div{self.css('tag')}>{tag_link}</div>"
        self.bodies |= {paths[name]: (name, body) for name, body in sheets.items()}
        box = rng.choice(["aside", "div"])
        return (
            f"{self._list(links.values())}<{box}><h2>Tags</h2>{self._list(cloud, 'cloud')}</{box}>"
        )

    def related(self, kind, section):
        """Each thing's page recommends some of the others."""
        sheets = self._sheets(kind)
        links = {name: self.page(section, name, body) for name, body in sheets.items()}
        for path in list(self.bodies)[-len(links) :]:
            name, body = self.bodies[path]
            others = [
                links[x] for x in self.rng.sample(list(links), min(4, len(links))) if x != name
            ]
            cards = "".join(f"<div{self.css('also')}><h3>{x}</h3></div>" for x in others)
            self.bodies[path] = name, f"{body}<h2>You may also like</h2>{cards}"
        return self._list(links.values())

    def teasers(self, kind, section):
        """The list does not name the things, and their pages are each built in their own way."""
        items, is_picture = [], self.rng.random() < 0.5
        for number, (name, values) in enumerate(kind.things.items(), 1):
            sheet = self._fields(values, self.rng.choice(list(FIELDS)))
            path = self.path(section, name)
            self.bodies[path] = name, f"<div{self.css(f'look-{slug(name)}')}>{sheet}</div>"
            text = f'<img src="/{number}.jpg">' if is_picture else f"Number {number}"
            items.append(link(text, path))
        return self._list(items)

    def prerequisites(self, kind, section):
        """A field names several of the other things."""
        sheets, names = self._sheets(kind), list(kind.things)
        for number, name in enumerate(names):
            if earlier := self.rng.sample(names[:number], min(number, self.rng.choice([1, 1, 2]))):
                sheets[name] += f"<p><b>Comes after:</b> {', '.join(earlier)}</p>"
        return self.pages(section, sheets)

    def typed(self, kind, _):
        """A word before each name says its class, as in a program's manual."""
        word = f"<em{self.css('word')}>{kind.cls.lower()}</em>"
        entries = (
            f"<dt>{word} <span{self.css('sig')}>{name}</span></dt><dd>More on {name}.</dd>"
            for name in kind.things
        )
        return "".join(f"<dl>{entry}</dl>" for entry in entries)

    def bullets(self, kind, _):
        return f"<ul>{cells('li', kind.things)}</ul>"

    def tiles(self, kind, _):
        tiles = (
            f"<li{self.css('tile')}><h3>{name}</h3><p>{next(iter(values.values()))}</p></li>"
            for name, values in kind.things.items()
        )
        return f"<ul>{''.join(tiles)}</ul>"

    def shelf(self, kind, section):
        """As a shop shows its goods, whose own pages are not there."""
        cards = (
            f"<div{self.css('item')}><h3>{link(name, f'/{section}/p/{slug(name)}')}</h3>"
            f"<p{self.css('cost')}>€{self.rng.randint(2, 90)}.50</p><p>Ships today</p></div>"
            for name in kind.things
        )
        count = f"<p>Showing <b>1</b> to <b>{len(kind.things)}</b> of <b>140</b></p>"
        return f"{count}<div{self.css('shelf')}>{''.join(cards)}</div>"

    def lines(self, kind, _):
        forms = ["<b>{}</b><br>{}", "<strong>{}</strong> – {}", "{} ({})", "{} – {}"]
        form = self.rng.choice([*forms, "<h3>{}</h3><p>{}</p><p>{}</p>"])
        employers = [f"{x} {y}" for x in TOPICS for y in ("Labs", "Marine")]
        lines = (
            form.format(name, next(iter(values.values())), self.rng.choice(employers))
            for name, values in kind.things.items()
        )
        return f"<ul>{cells('li', lines)}</ul>"

    def groups(self, kind, _):
        names, headings = list(kind.things), ["This Year", "Earlier", "Other"]
        count = max(1, min(3, len(names) // 2))
        lists = (cells("li", names[n::count]) for n in range(count))
        return "".join(f"<h2>{a}</h2><ul>{b}</ul>" for a, b in zip(headings, lists, strict=False))

    def categories(self, kind, section):
        names, shelves = list(kind.things), {}
        count = max(1, min(5, len(names) // 2))
        for first in range(count):
            own = {x: self._fields(kind.things[x], "lines") for x in names[first::count]}
            shelves[self.titles.pop()] = self.pages(section, own)
        return self.pages(section, shelves) if count > 1 else shelves.popitem()[1]

    def bare_pages(self, kind, section):
        texts = {name: f"<p>With us since {2001 + n}.</p>" for n, name in enumerate(kind.things)}
        return self.pages(section, texts)

    def _rows(self, kind, name_header=""):
        labels = map(str.capitalize, next(iter(kind.things.values())))
        head = [name_header or self.rng.choice(["Name", kind.cls]), *labels]
        return [head, *([name, *values.values()] for name, values in kind.things.items())]

    def _table(self, head, *rows):
        body = cells("tr", (cells("td", row) for row in rows))
        return f"<table{self.css('data')}><tr>{cells('th', head)}</tr>{body}</table>"

    def _list(self, items, css="list"):
        return f"<ul{self.css(css)}>{cells('li', items)}</ul>"

    def _sheets(self, kind):
        style = self.rng.choice(list(FIELDS))
        return {name: self._fields(values, style) for name, values in kind.things.items()}

    def _fields(self, values, style):
        shape, box = FIELDS[style]
        pairs = "".join(shape.format(label.capitalize(), x) for label, x in values.items())
        return f"<{box}{self.css('facts')}>{pairs}</{box}>"
