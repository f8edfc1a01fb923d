"""What is true of the demo's invented university. Facts refer to one another by name."""

import datetime
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any, Literal

Level = Literal["bachelor", "master", "doctoral"]
PersonRole = Literal["professor", "researcher", "doctoral_student", "masters_student", "staff"]
PublicationKind = Literal["journal_article", "conference_paper", "book", "thesis"]


@dataclass(frozen=True)
class Department:
    name: str
    head: str
    founded: int
    email: str
    phone: str
    description: str


@dataclass(frozen=True)
class Programme:
    name: str
    level: Level
    department: str
    degree: str
    duration: str
    coordinator: str
    description: str
    courses: tuple[str, ...]


@dataclass(frozen=True)
class Course:
    name: str
    code: str
    credits: int
    teacher: str
    term: str = ""
    prerequisites: tuple[str, ...] = ()
    description: str = ""

    @property
    def has_page(self) -> bool:
        return bool(self.description)


@dataclass(frozen=True)
class Person:
    name: str
    role: PersonRole
    title: str
    department: str
    email: str
    phone: str = ""
    office: str = ""
    interests: tuple[str, ...] = ()
    biography: str = ""

    @property
    def has_page(self) -> bool:
        return bool(self.biography)


@dataclass(frozen=True)
class Project:
    name: str
    description: str
    members: tuple[str, ...]


@dataclass(frozen=True)
class Publication:
    name: str
    kind: PublicationKind
    authors: tuple[str, ...]
    year: int
    venue: str


@dataclass(frozen=True)
class Club:
    name: str
    meets: str
    description: str


@dataclass(frozen=True)
class Article:
    name: str
    date: datetime.date
    text: str


@dataclass(frozen=True)
class Meal:
    name: str
    day: str
    price: str


@dataclass(frozen=True)
class University:
    name: str
    founded: int
    address: str
    email: str
    phone: str
    description: str
    departments: tuple[Department, ...]
    programmes: tuple[Programme, ...]
    courses: tuple[Course, ...]
    people: tuple[Person, ...]
    projects: tuple[Project, ...]
    publications: tuple[Publication, ...]
    clubs: tuple[Club, ...]
    news: tuple[Article, ...]
    meals: tuple[Meal, ...]


_TABLES: dict[str, type] = {
    "departments": Department,
    "programmes": Programme,
    "courses": Course,
    "people": Person,
    "projects": Project,
    "publications": Publication,
    "clubs": Club,
    "news": Article,
    "meals": Meal,
}


@cache
def load() -> University:
    """Read the bundled ``university.toml``."""
    source = resources.files("ontocrawl.cli.demo").joinpath("university.toml")
    data = tomllib.loads(source.read_text(encoding="utf-8"))
    for table, kind in _TABLES.items():
        data[table] = tuple(kind(**_frozen(row)) for row in data[table])
    return University(**data)


def _frozen(row: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}
