"""The demo portal: an invented university's web site, built from its facts."""

from collections.abc import Iterator, Mapping

from ontocrawl.cli.demo.academic import academic_pages
from ontocrawl.cli.demo.facts import Article, University, load
from ontocrawl.cli.demo.layout import DemoPage, page, render
from ontocrawl.cli.demo.library import catalogue
from ontocrawl.cli.demo.links import mention, path_of
from ontocrawl.cli.demo.markup import (
    Html,
    bullets,
    card,
    fields,
    grid,
    link,
    listing,
    mail,
    table,
    tag,
)


def pages(asked: Mapping[str, str] | None = None) -> dict[str, str]:
    """Every page's HTML, by URL path. ``/logout`` is linked but has no page.

    ``asked`` is what was entered in the library's form.
    """
    university = load()
    site = [
        *_general(university),
        *academic_pages(university),
        *_campus(university),
        *_news(university),
        catalogue(asked or {}),
    ]
    titles = {each.path: each.title for each in site}
    return {each.path: render(each, university, titles) for each in site}


def _general(university: University) -> Iterator[DemoPage]:
    highlights = [
        card(link("Study with us", "/study/"), "Find the degree that suits you."),
        card(link("Our research", "/research/"), "See what we are working on."),
        card(link("Life on campus", "/campus/"), "Make the riverside your home."),
    ]
    yield page(
        "/",
        university.name,
        tag("p", f"Teaching and research by the river since {university.founded}."),
        grid(highlights),
        listing("Latest news", [mention(article.name) for article in university.news[:3]]),
    )
    yield page(
        "/about/",
        "About",
        tag("p", university.description),
        tag("p", f"It opened in {university.founded} as an evening school for harbour pilots."),
    )
    contact = {
        "Address": university.address,
        "Phone": university.phone,
        "Email": mail(university.email),
    }
    yield page("/contact/", "Contact", fields(contact))
    yield page(
        "/privacy/",
        "Privacy",
        tag("p", "This site sets no cookies. We keep server logs for thirty days."),
        tag("h2", "Your rights"),
        tag("p", "To see or correct what we hold about you, write to ", mail(university.email)),
    )


def _campus(university: University) -> Iterator[DemoPage]:
    services = [
        link("Join a club", "/campus/clubs/"),
        link("See what is for lunch", "/campus/cafeteria/"),
        link("Find somewhere to park", "/campus/parking/"),
        link("Check bus times", "https://buses.example/larkmere"),
    ]
    yield page(
        "/campus/",
        "Campus life",
        tag("p", "Everything on campus is within a ten-minute walk."),
        bullets(services),
    )
    yield page(
        "/campus/clubs/",
        "Student clubs",
        grid(card(c.name, c.description, f"Meets: {c.meets}") for c in university.clubs),
    )
    yield page(
        "/campus/cafeteria/",
        "Cafeteria",
        tag("p", "Lunch is served from noon until half past two."),
        table(["Day", "Dish", "Price"], ([m.day, m.name, m.price] for m in university.meals)),
    )
    rules = [
        "Permits are required on weekdays between 8:00 and 18:00.",
        "Visitors can buy a day ticket at the main gate.",
        "The riverside car park closes during spring tides.",
    ]
    yield page("/campus/parking/", "Parking", bullets(rules))


def _news(university: University) -> Iterator[DemoPage]:
    teasers = (tag("article", tag("h2", mention(a.name)), _dateline(a)) for a in university.news)
    yield page("/news/", "News", *teasers)
    for article in university.news:
        yield page(path_of(article.name), article.name, _dateline(article), tag("p", article.text))


def _dateline(article: Article) -> Html:
    date = article.date
    return tag("p", tag("time", f"{date.day} {date:%B %Y}", datetime=date.isoformat()))
