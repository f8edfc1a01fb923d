"""Render a random small graph as a plain site, in many layouts and among decoys."""

import random
from dataclasses import dataclass, field

from sites import attribute, classes, relation, slug

QUALITIES = [
    "Amber",
    "Northern",
    "Coastal",
    "Hidden",
    "Silent",
    "Modern",
    "Early",
    "Applied",
    "Royal",
    "Little",
    "Winter",
    "Open",
    "Golden",
    "Urban",
    "Ancient",
    "Practical",
    "Wild",
    "Deep",
    "Advanced",
    "Quiet",
    "Western",
    "Digital",
    "Hollow",
    "Bright",
]
TOPICS = [
    "Harbour",
    "Orchard",
    "Lantern",
    "Meadow",
    "Geometry",
    "Weaving",
    "Rivers",
    "Signals",
    "Pottery",
    "Voyage",
    "Garden",
    "Mechanics",
    "Archive",
    "Compass",
    "Horizon",
    "Chemistry",
    "Ballads",
    "Engines",
    "Forest",
    "Mirror",
    "Bridges",
    "Thunder",
]
PEOPLE = [
    [
        "Helena",
        "Tomas",
        "Amara",
        "Pierre",
        "Ingrid",
        "Rafael",
        "Mei",
        "Karim",
        "Olga",
        "Daniel",
        "Priya",
        "Jonas",
        "Lucia",
        "Henry",
    ],
    [
        "Prado",
        "Lindqvist",
        "Okafor",
        "Galland",
        "Solberg",
        "Quintana",
        "Chen",
        "Haddad",
        "Novak",
        "Fischer",
        "Menon",
        "Doyle",
    ],
]
CYRILLIC = [
    ["Иван", "Алексей", "Дмитрий", "Сергей", "Павел", "Николай", "Михаил", "Андрей"],
    ["Петров", "Смирнов", "Волков", "Козлов", "Соколов", "Морозов", "Лебедев", "Орлов"],
]
WORDS = {
    "level": ["Basic", "Intermediate", "Expert"],
    "colour": ["Red", "Slate grey", "Green"],
    "material": ["Oak", "Stainless steel", "Wool"],
    "status": ["Done", "Running", "Planned"],
    "job title": ["Analyst", "Technician", "Senior Engineer"],
    "genre": ["Comedy", "Drama", "Science fiction"],
    "region": ["North", "South", "Islands"],
}
NUMBERS = ["credits", "pages", "weight", "capacity", "duration", "length"]
# The class, its plural, its attributes, and the label of its relation to people.
KINDS = [
    ("Course", "Courses", ["credits", "level"], "instructor"),
    ("Book", "Books", ["pages", "genre"], "author"),
    ("Product", "Products", ["weight", "colour", "material"], ""),
    ("Project", "Projects", ["status", "start date"], "leader"),
    ("Film", "Films", ["duration", "genre"], "director"),
    ("Hotel", "Hotels", ["capacity", "region"], "manager"),
    ("Trail", "Trails", ["length", "level", "region"], ""),
    ("Workshop", "Workshops", ["start date", "capacity"], "tutor"),
    ("Ship", "Ships", ["length", "status"], "captain"),
    ("Dataset", "Datasets", ["status", "region"], "curator"),
    ("Function", "Functions", ["status"], ""),
    ("Publication", "Publications", ["pages"], "author"),
    ("Department", "Departments", ["region"], "head"),
]
STAFF = [("Person", "People"), ("Employee", "Employees"), ("Teacher", "Teachers")]
LAYOUTS = ["table", "transposed", "cards", "definitions", "sections", "details"]
UNLABELLED = ["bullets", "tiles", "lines", "groups", "bare_pages", "categories"]
"""Layouts that show values without labels, if at all."""
TITLE_FORMS = ["{} {}", "{} {}", "{} {}", "The {} {}", "A {1} of {0} Days", "{1} in the {0} Age"]
SMALL_FORMS = ["El {1} de {0}", "La {1} {0}", "{0} {1}", "Un {1} sur la {0}"]
ADDRESSES = ["/{slug}.html", "/{section}/{slug}/", "/site/{section}/{slug}/overview"]
ADDRESSES += ["/index.php?page={section}&id={number}"]
OBSCURE = ["Discover", "Our offer", "Aanbod", "Explore", "Oferta", "Katalog"]


@dataclass
class Kind:
    cls: str
    title: str
    things: dict[str, dict[str, str]]
    """By name, each thing's values by their labels."""
    relation: str = ""


@dataclass
class PlainSite:
    turtle: str = ""
    kinds: list[Kind] = field(default_factory=list)
    pages: dict[str, str] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)


def term(label):
    first, *rest = label.split()
    return first + "".join(map(str.title, rest))


def plain_site(seed, *, may_be_obscure=False):
    """With `may_be_obscure`, a section's title need not name its class."""
    return _Builder(random.Random(seed), may_be_obscure).site


class _Builder:
    def __init__(self, rng, may_be_obscure):
        self.rng, self.site, self.sections, self.bodies = rng, PlainSite(), {}, {}
        self.address, self.is_hashed = rng.choice(ADDRESSES), rng.random() < 0.4
        self.titles = [f"{a} {b}" for a in QUALITIES for b in TOPICS]
        rng.shuffle(self.titles)
        self._make_graph()
        for kind in self.site.kinds:
            is_obscure = may_be_obscure and rng.random() < 0.3
            self._add_section(
                kind, rng.choice(OBSCURE) + " " * len(self.sections) if is_obscure else kind.title
            )
        self._add_decoys()
        self._render()

    def _make_graph(self):
        rng, site = self.rng, self.site
        sample, count = rng.sample(KINDS, 4), rng.choice([0, 1, 1, 1, 2, 2])
        chosen, absent = sample[:count], sample[count:]
        staff = None
        if not chosen or rng.random() < 0.5:
            first, last = CYRILLIC if rng.random() < 0.15 else PEOPLE
            names = rng.sample(
                [f"{a} {b}" for a, b in zip(first * 3, last[1:] * 4, strict=False)][
                    : len(last) * 2
                ],
                self._size(14),
            )
            staff = self._kind(
                *rng.choice(STAFF), ["job title", "email"], list(dict.fromkeys(names))
            )
        for cls, title, labels, related in chosen:
            kind = self._kind(cls, title, labels, self._titles(cls))
            if staff and related:
                kind.relation = related
                site.turtle += relation(related, cls, staff.cls)
                for values in kind.things.values():
                    values[related] = rng.choice(list(staff.things))
        for cls, _, labels, _ in absent[: rng.choice([0, 0, 1, 2])]:
            site.turtle += classes(cls) + "".join(self._property(x, cls) for x in labels)
        idle = rng.choice([0, 0, 0, 5, 120])
        site.turtle += classes(*(f"Zq{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(idle)))

    def _size(self, most):
        return self.rng.choice([2, 3, 4, 5, 8, self.rng.randint(6, most)])

    def _titles(self, cls):
        rng, is_mixed = self.rng, self.rng.random() < 0.5
        words = [self.titles.pop().split() for _ in range(self._size(30))]
        if cls == "Function":
            names = ["_".join(each).lower() for each in words]
            return (
                names if is_mixed else [x.lower() for x in rng.sample(TOPICS, min(9, len(names)))]
            )
        if is_mixed and rng.random() < 0.3:
            return [rng.choice(SMALL_FORMS).format(*each).capitalize() for each in words]
        forms = [*TITLE_FORMS, f"{{}} {{}} and {rng.choice(TOPICS)}"] if is_mixed else ["{} {}"]
        return [rng.choice(forms).format(*each) for each in words]

    def _kind(self, cls, title, labels, names):
        things = {name: {x: self._value(x, n) for x in labels} for n, name in enumerate(names)}
        self.site.turtle += classes(cls) + "".join(self._property(x, cls) for x in labels)
        self.site.kinds.append(kind := Kind(cls, title, things))
        return kind

    def _property(self, label, cls):
        datatype = "integer" if label in NUMBERS else "date" if "date" in label else "string"
        return attribute(f"{cls.lower()}_{term(label)}", cls, datatype, f'rdfs:label "{label}"')

    def _value(self, label, number):
        rng = self.rng
        if label in NUMBERS:
            return str(rng.randint(2, 400))
        if label == "email":
            return f"user{number}@norvik.example"
        if "date" in label:
            return f"20{rng.randint(10, 30)}-0{rng.randint(1, 9)}-{rng.randint(13, 28)}"
        return rng.choice(WORDS[label])

    def _css(self, name):
        hashed = "css-" + "".join(random.Random(name).choices("bcdfghjkmnpqrstvwxz", k=6))
        return f' class="{hashed if self.is_hashed else name}"'

    def _path(self, section, name=""):
        if not name:
            start = self.address.partition("{slug}")[0].partition("&")[0]
            return start.format(section=section) if "{" in start else f"/{section}.html"
        return self.address.format(section=section, slug=slug(name), number=len(self.bodies))

    def _add_section(self, kind, title):
        layouts = [x for x in LAYOUTS if x != "transposed" or len(kind.things) <= 5]
        layout = self.rng.choice(layouts + UNLABELLED * (title == kind.title))
        self.site.layouts.append(layout)
        intro = self.rng.choice(["", "<p>Here is what we have at present. Do ask us for more.</p>"])
        if layout not in ("sections", "groups") and title == kind.title and self.rng.random() < 0.2:
            title, intro = f"Visit us {len(self.sections) + 1}", f"{intro}<h2>{title}</h2>"
        section = slug(title) + "x" * title.endswith(" ") * len(title)
        self.sections[self._path(section)] = title.strip()
        body = getattr(self, f"_{layout}")(kind, section)
        self.bodies[self._path(section)] = title.strip(), intro + body
        if layout in UNLABELLED:
            kind.things = {name: {} for name in kind.things}

    def _tiles(self, kind, _):
        tiles = (
            f"<li{self._css('tile')}><h3>{name}</h3><p>{next(iter(values.values()))}</p></li>"
            for name, values in kind.things.items()
        )
        return f"<ul>{''.join(tiles)}</ul>"

    def _lines(self, kind, _):
        forms = [
            "<b>{}</b><br>{}",
            "<strong>{}</strong> – {}",
            "{} ({})",
            "<h3>{}</h3><p>{}</p><p>{}</p>",
        ]
        form, employers = (
            self.rng.choice(forms),
            [f"{x} {y}" for x in TOPICS for y in ("Labs", "Marine")],
        )
        lines = (
            form.format(x, next(iter(kind.things[x].values())), self.rng.choice(employers))
            for x in kind.things
        )
        return f"<ul><li>{'</li><li>'.join(lines)}</li></ul>"

    def _groups(self, kind, _):
        names, headings = list(kind.things), ["This Year", "Earlier", "Other"]
        count = max(1, min(3, len(names) // 2))
        lists = ("".join(f"<li>{x}</li>" for x in names[n::count]) for n in range(count))
        return "".join(f"<h2>{a}</h2><ul>{b}</ul>" for a, b in zip(headings, lists, strict=False))

    def _categories(self, kind, section):
        names, shelves = list(kind.things), {}
        count = max(1, min(5, len(names) // 2))
        for first in range(count):
            own = {x: self._fields(kind.things[x], "lines") for x in names[first::count]}
            shelves[self.titles.pop()] = self._pages(section, own)
        return self._pages(section, shelves) if count > 1 else shelves.popitem()[1]

    def _bare_pages(self, kind, section):
        texts = {name: f"<p>With us since {2001 + n}.</p>" for n, name in enumerate(kind.things)}
        return self._pages(section, texts)

    def _rows(self, kind):
        head = [
            self.rng.choice(["Name", kind.cls]),
            *map(str.capitalize, next(iter(kind.things.values()))),
        ]
        return [head, *([name, *values.values()] for name, values in kind.things.items())]

    def _table(self, kind, _):
        head, *rows = self._rows(kind)
        body = "".join(
            "<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows
        )
        headers = "".join(f"<th>{x}</th>" for x in head)
        return f"<table{self._css('data')}><tr>{headers}</tr>{body}</table>"

    def _transposed(self, kind, _):
        top = self.rng.choice(["td", "th"])
        rows = [
            f"<tr><th>{label}</th>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"
            for n, (label, *cells) in enumerate(zip(*self._rows(kind), strict=True))
            for tag in ["td" if n else top]
        ]
        return f"<table{self._css('data')}>{''.join(rows)}</table>"

    def _fields(self, values, style):
        pairs = [(label.capitalize(), value) for label, value in values.items()]
        shape, box = {
            "dl": ("<dt>{}</dt><dd>{}</dd>", "dl"),
            "table": ("<tr><th>{}</th><td>{}</td></tr>", "table"),
            "lines": ("<p><b>{}:</b> {}</p>", "div"),
            "items": ("<li>{}: {}</li>", "ul"),
        }[style]
        return f"<{box}{self._css('facts')}>{''.join(shape.format(*x) for x in pairs)}</{box}>"

    def _cards(self, kind, _):
        style, tag = self.rng.choice(["dl", "lines", "items"]), self.rng.choice(["h2", "h3", "div"])
        cards = (
            f"<div{self._css('card')}><{tag}{self._css('title')}>{name}</{tag}>"
            f"{self._fields(values, style)}</div>"
            for name, values in kind.things.items()
        )
        return f"<div{self._css('grid')}>{''.join(cards)}</div>"

    def _definitions(self, kind, _):
        entries = (
            f"<dt>{name}</dt>"
            + "".join(f"<dd>{k.capitalize()}: {v}</dd>" for k, v in values.items())
            for name, values in kind.things.items()
        )
        return f"<dl>{''.join(entries)}</dl>"

    def _sections(self, kind, _):
        style = self.rng.choice(["dl", "lines", "items", "table"])
        return "".join(f"<h2>{n}</h2>{self._fields(v, style)}" for n, v in kind.things.items())

    def _bullets(self, kind, _):
        return "<ul>" + "".join(f"<li>{name}</li>" for name in kind.things) + "</ul>"

    def _details(self, kind, section):
        style = self.rng.choice(["dl", "lines", "items", "table"])
        return self._pages(section, {n: self._fields(v, style) for n, v in kind.things.items()})

    def _pages(self, section, bodies, after=""):
        items = []
        for name, body in bodies.items():
            self.bodies[path := self._path(section, name)] = name, body
            items.append(f'<li><a href="{path.replace("&", "&amp;")}">{name}</a>{after}</li>')
        return f"<ul{self._css('list')}>{''.join(items)}</ul>"

    def _other_things(self, section):
        """Of a class that the ontology lacks."""
        things = {x: {"berth": f"B{n}", "zone": str(n % 3)} for n, x in enumerate(self._titles(""))}
        layout = self.rng.choice(["table", "cards", "details", "bullets", "tiles", "bare_pages"])
        return getattr(self, f"_{layout}")(Kind("Name", "", things), section)

    def _add_decoys(self):
        rng = self.rng
        verbs = ["opens its doors", "wins a prize", "returns in spring", "is closed for a week"]
        news = {
            f"The {self.titles.pop().lower()} {rng.choice(verbs)}": (
                f"<p>{rng.randint(1, 28)} May 2024</p>"
                f"<p>{'We are glad to tell you of it. ' * 8}{n}</p>"
            )
            for n in range(rng.randint(3, 25))
        }
        days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
        questions = [
            "Where can I park?",
            "Do you take cards?",
            "Can I bring a dog?",
            "Who can join?",
        ]
        parts = ["Our History", "Our Mission", "Getting Here", "Accessibility", "Privacy"]
        decoys = {
            rng.choice(["News", "Blog", "Journal"]): lambda s: self._pages(s, news),
            rng.choice(["Voyages", "Autumn", "Sundries"]): self._other_things,
            "Opening hours": lambda _: (
                "<table><tr><th>Day</th><th>Hours</th></tr>"
                + "".join(f"<tr><td>{day}</td><td>9:00 to 17:00</td></tr>" for day in days)
                + "</table>"
            ),
            "FAQ": lambda _: "".join(
                f"<h3>{q}</h3><p>Please ask at the desk, {q.lower()}</p>" for q in questions
            ),
            "About": lambda _: "".join(
                f"<h2>{x}</h2><p>A few words on {x.lower()}.</p>" for x in parts
            ),
            "Links": lambda _: (
                "<ul>"
                + "".join(
                    f'<li><a href="https://{slug(t)}.example/">{t}</a></li>'
                    for t in self.titles[:5]
                )
                + "</ul>"
            ),
        }
        for title in rng.sample(list(decoys), rng.randint(0, 4)):
            self.sections[path := self._path(slug(title))] = title
            self.bodies[path] = title, decoys[title](slug(title))

    def _render(self):
        entries = {"/": "Home", **self.sections}
        menu = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in entries.items())
        tag = self.rng.choice(["nav", "div"])
        self.bodies["/"] = "Welcome", "<p>We have stood by the river since 1962.</p>"
        for path, (title, body) in self.bodies.items():
            self.site.pages[path] = (
                f'<!doctype html><html lang="en"><title>{title} | Norvik</title><body>'
                f"<{tag}{self._css('menu')}><ul>{menu}</ul></{tag}>"
                f"<main{self._css('content')}><h1>{title}</h1>{body}</main>"
                "<footer><p>© Norvik</p></footer></body></html>"
            )
