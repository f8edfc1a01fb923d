"""The demo portal's pages about teaching, people and research: what a crawl should find."""

from collections.abc import Iterator

from ontocrawl.cli.demo.facts import (
    Course,
    Department,
    Person,
    PersonRole,
    Programme,
    Publication,
    PublicationKind,
    University,
)
from ontocrawl.cli.demo.layout import DemoPage, page
from ontocrawl.cli.demo.links import mention, mentions, path_of, slug
from ontocrawl.cli.demo.markup import (
    Html,
    bullets,
    card,
    fields,
    grid,
    join,
    link,
    listing,
    mail,
    table,
    tag,
)

_PUBLICATIONS_PER_PAGE = 6

_ROLE_HEADINGS: dict[PersonRole, str] = {
    "professor": "Faculty",
    "researcher": "Researchers",
    "doctoral_student": "PhD students",
    "masters_student": "Master's students",
    "staff": "Administrative and technical staff",
}

_KIND_NAMES: dict[PublicationKind, str] = {
    "journal_article": "Journal article",
    "conference_paper": "Conference paper",
    "book": "Book",
    "thesis": "Thesis",
}


def academic_pages(university: University) -> Iterator[DemoPage]:
    departments = grid(card(mention(d.name), d.description) for d in university.departments)
    yield page("/departments/", "Departments", departments)
    yield from (_department(d, university) for d in university.departments)
    yield from _study(university)
    yield from (_programme(p, university) for p in university.programmes)
    yield from (_course(c, university) for c in university.courses if c.has_page)
    yield _people(university)
    yield from (_profile(p, university) for p in university.people if p.has_page)
    yield from _research(university)
    yield from _publications(university)


def _department(department: Department, university: University) -> DemoPage:
    programmes = [p for p in university.programmes if p.department == department.name]
    members = [p for p in university.people if p.department == department.name]
    details = {
        "Head of department": mention(department.head),
        "Established": str(department.founded),
        "Email": mail(department.email),
        "Phone": department.phone,
    }
    return page(
        path_of(department.name),
        department.name,
        tag("p", department.description),
        fields(details),
        listing("Degree programmes", [mention(p.name) for p in programmes]),
        listing("Academic staff", [mention(p.name) for p in members if p.role == "professor"]),
    )


def _study(university: University) -> Iterator[DemoPage]:
    yield page(
        "/study/",
        "Study",
        tag("p", "Classes are small, and the people who teach you also lead our research."),
        grid(
            [
                card(link("Undergraduate", "/study/undergraduate/"), "Take your first degree."),
                card(link("Graduate", "/study/graduate/"), "Specialise, or train in research."),
            ]
        ),
    )
    bachelors = [p for p in university.programmes if p.level == "bachelor"]
    yield page(
        "/study/undergraduate/",
        "Undergraduate programmes",
        tag("p", "Applications for the autumn close on 31 January."),
        grid(card(mention(p.name), p.description) for p in bachelors),
    )
    graduate = [p for p in university.programmes if p.level != "bachelor"]
    yield page(
        "/study/graduate/",
        "Graduate programmes",
        tag("p", "We consider applications all year round."),
        table(
            ["Programme", "Department", "Duration"],
            ([mention(p.name), mention(p.department), p.duration] for p in graduate),
        ),
    )


def _programme(programme: Programme, university: University) -> DemoPage:
    catalogue = {course.name: course for course in university.courses}
    courses = [catalogue[name] for name in programme.courses]
    details = {
        "Degree": programme.degree,
        "Duration": programme.duration,
        "Offered by": mention(programme.department),
        "Programme director": mention(programme.coordinator),
    }
    return page(
        path_of(programme.name),
        programme.name,
        tag("p", programme.description),
        fields(details),
        tag("h2", "Courses"),
        table(
            ["Course", "Code", "Credits", "Teacher"],
            ([mention(c.name), c.code, str(c.credits), mention(c.teacher)] for c in courses),
        ),
    )


def _course(course: Course, university: University) -> DemoPage:
    details = {
        "Course code": course.code,
        "Credits": str(course.credits),
        "Term": course.term,
        "Instructor": mention(course.teacher),
        "Prerequisites": mentions(course.prerequisites),
        "Programmes": mentions(p.name for p in university.programmes if course.name in p.courses),
    }
    return page(path_of(course.name), course.name, tag("p", course.description), fields(details))


def _people(university: University) -> DemoPage:
    sections = []
    for role, heading in _ROLE_HEADINGS.items():
        people = [p for p in university.people if p.role == role]
        cards = grid(card(mention(p.name), p.title, p.department, mail(p.email)) for p in people)
        sections.append(tag("section", tag("h2", heading), cards))
    return page("/people/", "People", *sections)


def _profile(person: Person, university: University) -> DemoPage:
    courses = [mention(c.name) for c in university.courses if c.teacher == person.name]
    projects = [mention(p.name) for p in university.projects if person.name in p.members]
    details = {
        "Position": person.title,
        "Department": mention(person.department),
        "Email": mail(person.email),
        "Phone": person.phone,
        "Office": person.office,
        "Research interests": ", ".join(person.interests),
    }
    return page(
        path_of(person.name),
        person.name,
        fields(details),
        tag("p", person.biography),
        listing("Teaching", courses),
        listing("Projects", projects),
    )


def _research(university: University) -> Iterator[DemoPage]:
    yield page(
        "/research/",
        "Research",
        tag("p", "Most of our research crosses departments, and much of it starts at the river."),
        bullets(
            [
                link("Current projects", "/research/projects/"),
                link("Recent publications", "/research/publications/"),
            ]
        ),
    )
    content = []
    for project in university.projects:
        content.append(tag("h2", project.name, id=slug(project.name)))
        content.append(tag("p", project.description, " Members: ", mentions(project.members), "."))
    yield page("/research/projects/", "Research projects", *content)


def _publications(university: University) -> Iterator[DemoPage]:
    starts = range(0, len(university.publications), _PUBLICATIONS_PER_PAGE)
    first = "/research/publications/"
    paths = [first, *(f"{first}page/{number}/" for number in range(2, len(starts) + 1))]
    for index, start in enumerate(starts):
        batch = university.publications[start : start + _PUBLICATIONS_PER_PAGE]
        title = f"Publications, page {index + 1}" if index else "Publications"
        yield page(paths[index], title, bullets(map(_citation, batch)), _pager(paths, index))


def _citation(publication: Publication) -> Html:
    stop = "" if publication.name.endswith("?") else "."
    return join(
        [
            tag("span", ", ".join(publication.authors), class_="authors"),
            f" ({publication.year}). ",
            tag("strong", publication.name),
            f"{stop} ",
            tag("em", publication.venue),
            ". ",
            tag("small", _KIND_NAMES[publication.kind]),
        ]
    )


def _pager(paths: list[str], current: int) -> Html:
    items = [
        tag("span", str(index + 1)) if index == current else link(str(index + 1), path)
        for index, path in enumerate(paths)
    ]
    if current > 0:
        items.insert(0, link("« Previous", paths[current - 1]))
    if current + 1 < len(paths):
        items.append(link("Next »", paths[current + 1]))
    return tag("nav", bullets(items), class_="pagination", aria_label="Pagination")
