"""Render a random small graph as a plain site, in many layouts and among decoys."""

import random
from dataclasses import dataclass, field, replace

import plain_words as words
from plain_layouts import LABELLED, ON_ONE_PAGE, PLAIN, UNLABELLED, Layouts, cells, link
from sites import attribute, classes, relation, slug


@dataclass
class Kind:
    cls: str
    titles: list[str]
    things: dict[str, dict[str, str]]
    """By name, each thing's values by their labels."""
    relation: str = ""
    stated: list[str] = field(default_factory=list)
    """The labels that the ontology has a property for and the site shows."""


@dataclass
class PlainSite:
    turtle: str = ""
    kinds: list[Kind] = field(default_factory=list)
    pages: dict[str, str] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)


def term(label):
    first, *rest = label.split()
    return first + "".join(map(str.title, rest))


def plain_site(seed, *, is_hard=False):
    """A hard one has more layouts and decoys, and need not call a class by its own word."""
    return _Builder(random.Random(seed), is_hard).site


class _Builder:
    def __init__(self, rng, is_hard):
        self.rng, self.is_hard, self.site, self.menu = rng, is_hard, PlainSite(), {}
        self.absent, self.places = [], rng.sample(words.PLACES, len(words.PLACES))
        self.titles = [f"{a} {b}" for a in words.QUALITIES for b in words.TOPICS]
        rng.shuffle(self.titles)
        self.layouts = Layouts(rng, self.titles)
        self.bodies = self.layouts.bodies
        self._make_graph()
        if len(self.site.kinds) == 1 and rng.random() < 0.2:
            (kind,) = self.site.kinds
            self.bodies["/"] = kind.titles[0], self._shown(kind, "all", ON_ONE_PAGE)
        else:
            for kind in self.site.kinds:
                self._add_sections(kind)
            self._add_decoys()
            self.bodies["/"] = "Welcome", "<p>We have stood by the river since 1962.</p>"
        self._render()

    def _make_graph(self):
        rng, site = self.rng, self.site
        sample, count = rng.sample(words.SUBJECTS, 4), rng.choice([0, 1, 1, 1, 2, 2])
        chosen, absent = sample[:count], sample[count:]
        staff = None
        if not chosen or rng.random() < 0.5:
            first, last = words.CYRILLIC if rng.random() < 0.15 else words.PEOPLE
            names = [f"{a} {b}" for a, b in zip(first * 3, last[1:] * 4, strict=False)]
            staff = self._kind(
                rng.choice(words.STAFF), rng.sample(sorted(set(names)), self._size(14))
            )
        for subject in chosen:
            kind = self._kind(subject, self._titles(subject.cls))
            if staff and subject.relation:
                kind.relation = subject.relation
                kind.stated.append(subject.relation)
                site.turtle += relation(subject.relation, subject.cls, staff.cls)
                for values in kind.things.values():
                    values[subject.relation] = rng.choice(list(staff.things))
        for subject in absent[: rng.choice([0, 0, 1, 2])]:
            self._declare(subject.cls, subject.labels)
            self.absent.append(subject)
        if not staff and rng.random() < 0.3:
            self._declare("Person", [])
        idle = rng.choice([0, 0, 0, 5, 120])
        site.turtle += classes(*(f"Zq{chr(97 + n // 26)}{chr(97 + n % 26)}x" for n in range(idle)))

    def _size(self, most):
        return self.rng.choice([2, 3, 4, 5, 8, self.rng.randint(6, most)])

    def _titles(self, cls):
        rng, is_mixed = self.rng, self.rng.random() < 0.5
        pairs = [self.titles.pop().split() for _ in range(self._size(30))]
        if cls == "Function":
            short = [x.lower() for x in rng.sample(words.TOPICS, min(9, len(pairs)))]
            return ["_".join(each).lower() for each in pairs] if is_mixed else short
        if cls == "Dog":
            return rng.sample(words.PETS, min(12, len(pairs)))
        if cls == "Camera":
            return [f"{pairs[0][1]} {b[0]}{n}{'0' * (n % 3)}" for n, (_, b) in enumerate(pairs, 1)]
        if not is_mixed and self.is_hard and rng.random() < 0.3:
            return [self.places.pop() for _ in pairs[:8]]
        if is_mixed and rng.random() < 0.3:
            return [rng.choice(words.SMALL_FORMS).format(*each).capitalize() for each in pairs]
        mixed = [*words.TITLE_FORMS, f"{{}} {{}} and {rng.choice(words.TOPICS)}"]
        return [rng.choice(mixed if is_mixed else ["{} {}"]).format(*each) for each in pairs]

    def _kind(self, subject, names):
        things = {x: {k: self._value(k, n) for k in subject.labels} for n, x in enumerate(names)}
        stated = subject.labels[: self.rng.choice([0, 1, 9, 9, 9])]
        self._declare(subject.cls, stated)
        self.site.kinds.append(kind := Kind(subject.cls, subject.titles, things, stated=stated))
        return kind

    def _declare(self, cls, labels):
        self.site.turtle += classes(cls)
        for label in labels:
            kind = "integer" if label in words.NUMBERS else "date" if "date" in label else "string"
            name = f"{cls.lower()}_{term(label)}"
            self.site.turtle += attribute(name, cls, kind, f'rdfs:label "{label}"')

    def _value(self, label, number):
        rng = self.rng
        if label in words.NUMBERS:
            return str(rng.randint(2, 400))
        if label == "email":
            return f"user{number}@norvik.example"
        if "date" in label:
            return f"20{rng.randint(10, 30)}-0{rng.randint(1, 9)}-{rng.randint(13, 28)}"
        return rng.choice(words.WORDS[label])

    def _add_sections(self, kind):
        """Some of the things may be listed apart, under a word that says nothing of them."""
        rng, names = self.rng, list(kind.things)
        cut = len(names) // 2 if self.is_hard and names[7:] and rng.random() < 0.35 else len(names)
        first, rest = ({x: kind.things[x] for x in part} for part in (names[:cut], names[cut:]))
        self._add_section(shown := replace(kind, things=first))
        kind.stated = shown.stated
        if rest:
            title = f"{rng.choice(words.OBSCURE)} {len(self.menu) + 1}"
            self.menu[path := self.layouts.path(slug(title))] = title
            self.bodies[path] = title, self.layouts.table(replace(kind, things=rest), "", kind.cls)

    def _add_section(self, kind):
        rng, title = self.rng, kind.titles[0]
        layouts = LABELLED + UNLABELLED if self.is_hard else [*PLAIN, "bullets", "tiles", "shelf"]
        intro = rng.choice(["", "<p>Here is what we have at present. Do ask us for more.</p>"])
        if self.is_hard and kind.stated[1:] and rng.random() < 0.25:
            title, layouts = f"{rng.choice(words.OBSCURE)} {len(self.menu) + 1}", LABELLED
        elif self.is_hard and rng.random() < 0.25:
            title = rng.choice(kind.titles)
        elif rng.random() < 0.2:
            title, intro = f"Visit us {len(self.menu) + 1}", f"{intro}<h2>{title}</h2>"
            layouts = [x for x in layouts if x not in ("sections", "groups")]
        self.menu[path := self.layouts.path(slug(title))] = title
        self.bodies[path] = title, intro + self._shown(kind, slug(title), layouts)

    def _shown(self, kind, section, layouts):
        layout = self.rng.choice([x for x in layouts if x != "transposed" or len(kind.things) <= 5])
        self.site.layouts.append(layout)
        kind.stated = kind.stated if layout in LABELLED else []
        return getattr(self.layouts, layout)(kind, section)

    def _other_things(self, section):
        """Of a class that the ontology lacks."""
        things = {x: {"berth": f"B{n}", "zone": str(n % 3)} for n, x in enumerate(self._titles(""))}
        layout = self.rng.choice(["table", "cards", "details", "bullets", "tiles", "bare_pages"])
        return getattr(self.layouts, layout)(Kind("Name", [], things), section)

    def _news(self, section):
        rng, text = self.rng, "We are glad to tell you of it. " * 8
        news = {
            f"The {self.titles.pop().lower()} {rng.choice(words.HAPPENINGS)}": (
                f"<p>{rng.randint(1, 28)} May 2024</p><p>{text}{n}</p>"
            )
            for n in range(rng.randint(3, 25))
        }
        return self.layouts.pages(section, news)

    def _site_index(self, section):
        names = [name for kind in self.site.kinds for name in list(kind.things)[:3]]
        names += [*words.PARTS, *self.rng.sample(words.TOPICS, 6)]
        return (
            f"<ul>{cells('li', (link(x, f'/{section}/to/{slug(x)}') for x in sorted(names)))}</ul>"
        )

    def _add_decoys(self):
        rng = self.rng
        hours = cells("tr", (cells("td", [day, "9:00 to 17:00"]) for day in words.DAYS))
        outside = [link(title, f"https://{slug(title)}.example/") for title in self.titles[:5]]
        decoys = {
            rng.choice(["News", "Blog", "Journal"]): self._news,
            rng.choice(["Voyages", "Autumn", "Sundries"]): self._other_things,
            "Opening hours": lambda _: f"<table><tr><th>Day<th>Hours</tr>{hours}</table>",
            "FAQ": lambda _: "".join(
                f"<h3>{x}</h3><p>Please ask at the desk, {x.lower()}</p>" for x in words.QUESTIONS
            ),
            "About": lambda _: "".join(
                f"<h2>{x}</h2><p>A few words on {x.lower()}.</p>" for x in words.PARTS
            ),
            "Links": lambda _: f"<ul>{cells('li', outside)}</ul>",
        }
        if self.is_hard:
            decoys |= {subject.titles[0]: decoys["FAQ"] for subject in self.absent}
            decoys["A to Z"] = self._site_index
        for title in rng.sample(list(decoys), rng.randint(0, 4)):
            self.menu[path := self.layouts.path(slug(title))] = title
            self.bodies[path] = title, decoys[title](slug(title))

    def _render(self):
        entries, css = {"/": "Home", **self.menu}, self.layouts.css
        menu = cells("li", (link(title, path) for path, title in entries.items()))
        tag = self.rng.choice(["nav", "div"])
        for path, (title, body) in self.bodies.items():
            self.site.pages[path] = (
                f'<!doctype html><html lang="en"><title>{title} | Norvik</title><body>'
                f"<{tag}{css('menu')}><ul>{menu}</ul></{tag}>"
                f"<main{css('content')}><h1>{title}</h1>{body}</main>"
                "<footer><p>© Norvik</p></footer></body></html>"
            )
