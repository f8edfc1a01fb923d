"""The frame around every page of the demo portal: menu, breadcrumbs and footer."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontocrawl.cli.demo.facts import University
from ontocrawl.cli.demo.markup import Html, bullets, join, link, tag

_MENU: dict[str, tuple[str, ...]] = {
    "/about/": (),
    "/departments/": (),
    "/study/": ("/study/undergraduate/", "/study/graduate/"),
    "/research/": ("/research/projects/", "/research/publications/"),
    "/people/": (),
    "/campus/": ("/campus/clubs/", "/campus/cafeteria/", "/campus/parking/"),
    "/news/": (),
    "/library/": (),
}

_STYLE = Html("""
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #22303a }
header, main, footer, .breadcrumbs { padding: 1rem max(1rem, 50% - 30rem) }
header { background: #16404d }
header a { color: #fff; text-decoration: none }
a { color: #12637a }
.brand { font: 1.6rem Georgia, serif }
nav ul, footer ul { display: flex; flex-wrap: wrap; gap: .5rem 1.5rem; padding: 0 }
nav li, footer li { position: relative; list-style: none }
.submenu { display: none; position: absolute; width: 14rem; padding: .8rem; background: #16404d }
li:hover > .submenu, li:focus-within > .submenu { display: grid }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1rem }
.card { padding: .8rem 1rem; border: 1px solid #d5dde0; border-radius: 6px }
.card h3, .card p { margin: .2rem 0 }
table { width: 100%; border-collapse: collapse }
th, td { padding: .4rem; border-bottom: 1px solid #d5dde0; text-align: left }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .3rem 0 }
dt { font-weight: 600 }
main li { margin: .4rem 0 }
footer, .breadcrumbs { background: #f0f4f5; font-size: .9rem }
""")


@dataclass(frozen=True)
class DemoPage:
    path: str
    title: str
    content: tuple[Html, ...]


def page(path: str, title: str, *content: Html) -> DemoPage:
    return DemoPage(path, title, content)


def render(current: DemoPage, university: University, titles: Mapping[str, str]) -> str:
    """The whole document. ``titles`` gives every page's title by path, for the navigation."""
    title = university.name if current.path == "/" else f"{current.title} | {university.name}"
    head = tag(
        "head",
        Html('<meta charset="utf-8">'),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        tag("style", _STYLE),
    )
    body = [
        tag("header", tag("a", university.name, href="/", class_="brand"), _menu(titles)),
        _breadcrumbs(current, titles),
        tag("main", join([tag("h1", current.title), *current.content], "\n")),
        _footer(university),
    ]
    document = tag("html", head, tag("body", join(body, "\n")), lang="en")
    return f"<!DOCTYPE html>\n{document}\n"


def _menu(titles: Mapping[str, str]) -> Html:
    items = []
    for path, children in _MENU.items():
        submenu = bullets((link(titles[child], child) for child in children), class_="submenu")
        items.append(join([link(titles[path], path), submenu if children else ""]))
    return tag("nav", bullets(items), aria_label="Main")


def _breadcrumbs(current: DemoPage, titles: Mapping[str, str]) -> Html:
    if current.path == "/":
        return Html()
    above = sorted(path for path in titles if current.path.startswith(path))[1:-1]
    trail = [link("Home", "/"), *(link(titles[path], path) for path in above), current.title]
    return tag("nav", join(trail, " / "), class_="breadcrumbs", aria_label="Breadcrumb")


def _footer(university: University) -> Html:
    links = [
        link("Contact", "/contact/"),
        link("Privacy", "/privacy/"),
        link("Webmail", "https://mail.larkmere.example/"),
        link("Log out", "/logout"),
    ]
    return tag("footer", bullets(links), tag("p", f"© {university.name}, {university.address}"))
