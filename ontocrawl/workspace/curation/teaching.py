"""Decisions about whole collections."""

from collections.abc import Mapping, Sequence

from ontocrawl.errors import InputError
from ontocrawl.lessons import DOUBTFUL, IGNORED, NAME, REJECTED, Lesson
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.site.fields import column_named
from ontocrawl.text.terms import classes_of, find_term
from ontocrawl.text.text import shortened
from ontocrawl.workspace.curation.columns import SheetColumn, column_in_words, columns_of
from ontocrawl.workspace.curation.effects import Effect, effect_of
from ontocrawl.workspace.curation.portal import StoredPortal
from ontocrawl.workspace.curation.sheets import Sheet

_CLASSED_BY_THE_ONTOLOGY = "the ontology gives {} their class; they can only be kept or rejected"


class Plan:
    """Changes to one collection, which are previewed and saved as one decision."""

    def __init__(self, portal: StoredPortal, sheet: Sheet) -> None:
        self.portal, self.sheet, self.cls = portal, sheet, sheet.collection.cls
        self.lessons: list[Lesson] = []
        self.steps: list[str] = []
        """The changes, in words."""

    def give_class(self, written: str, *, mostly: bool = False) -> None:
        """Give the collection a class. `mostly` leaves out the rows that are unlike the rest."""
        sheet = self._unless_a_rule()
        if sheet.takes_lessons:
            self.cls = find_term(written, classes_of(self.portal.crop), "class of this crawl")
        elif written not in (self.cls, local_name(self.cls or "")):
            raise InputError(_CLASSED_BY_THE_ONTOLOGY.format(sheet.kind))
        self.lessons.append(Lesson(sheet.key, "class", f"{self.cls}{DOUBTFUL * mostly}"))
        self.steps.append(f"{'most of ' * mostly}these are {local_name(str(self.cls))}")

    def reject(self) -> None:
        self.cls = None
        self.lessons.append(Lesson(self._unless_a_rule().key, "class", REJECTED))
        self.steps.append("left out of the graph")

    def give_roles(self, roles: Mapping[str, str]) -> None:
        """Give columns their roles.

        A role is a property, NAME, IGNORED, or empty to leave the column to the crawler.
        """
        if roles and not (sheet := self._unless_a_rule()).takes_lessons:
            raise InputError(_CLASSED_BY_THE_ONTOLOGY.format(sheet.kind))
        if sum(role == NAME for role in roles.values()) > 1:
            raise InputError("only one column can hold the names")
        for written, role in roles.items():
            column = self._column(written)
            said = {NAME: "holds the names", IGNORED: "is ignored", "": "is left to the crawler"}
            if role not in said:
                self.drop_clicked(role := self.property_named(role))
            if role == NAME:
                earlier = (each for each in sheet.collection.lessons if each.answer == NAME)
                self.lessons[:0] = (each._replace(answer="") for each in earlier)
            self.lessons.append(Lesson(sheet.key, "column", role, column.id))
            self.steps.append(
                f"{column_in_words(column)} {said.get(role) or f'fills {local_name(role)}'}"
            )

    def add_clicked(self, rule: Lesson, prop: str, text: str) -> None:
        """Add a rule made by a click. A property has one column, so it replaces any earlier one."""
        if any(
            x.answer == prop or (x.answer and x.about.id == rule.about.id) for x in self.lessons
        ):
            raise InputError(f"two columns fill {local_name(prop)}; change one of them")
        mapped = (each for each in self.sheet.collection.lessons if each.answer == prop)
        earlier = (*mapped, *filter(None, [self.sheet.clicked.get(prop)]))
        self.lessons = [*(each._replace(answer="") for each in earlier), *self.lessons, rule]
        self.steps.append(f"texts like “{shortened(text, 40)}” fill {local_name(prop)}")

    def drop_clicked(self, prop: str) -> None:
        if (rule := self.sheet.clicked.get(prop)) and rule._replace(answer="") not in self.lessons:
            self.withdraw([rule], f"my column for {local_name(prop)} is removed")

    def withdraw(self, lessons: Sequence[Lesson], step: str) -> None:
        if not lessons:
            raise InputError(f"nothing was decided about {self.sheet.title}")
        self.lessons += (lesson._replace(answer="") for lesson in lessons)
        self.steps.append(step)

    def withdraw_all(self) -> None:
        is_rule = self.sheet.kind == "rule"
        step = "the rule is withdrawn" if is_rule else "left to the crawler again"
        self.withdraw([*self.sheet.collection.lessons, *self.sheet.clicked.values()], step)

    def property_named(self, written: str) -> str:
        if not self.cls:
            raise InputError("give the collection a class before its columns get properties")
        usable = properties_for(self.cls, self.portal.vocabulary)
        written = written if any(x.iri == written for x in usable) else local_name(written)
        return find_term(written, usable, f"property of {local_name(self.cls)}")

    @property
    def summary(self) -> str:
        return f"{self.sheet.title}: {', '.join(self.steps)}"

    def preview(self) -> Effect:
        if not self.lessons:
            raise InputError("say what to change: the class, or what a column is")
        return effect_of(self.portal, self.lessons)

    def save(self) -> int:
        """Save the lessons as one decision, and return its number."""
        return self.portal.decide(self.summary, self.lessons)

    def _unless_a_rule(self) -> Sheet:
        if self.sheet.kind == "rule":
            raise InputError(
                f"{self.sheet.title} is a rule: teach it again with --pages, or withdraw it"
            )
        return self.sheet

    def _column(self, written: str) -> SheetColumn:
        sheet, ids = self.sheet, (column_named(written), f"#{written}")
        for rows in (None, sheet.rows):
            for column in (columns := columns_of(sheet, rows)):
                if column.id in ids:
                    return column
        titles = ", ".join(x.label or x.id for x in columns if not x.is_minor) or "none"
        raise InputError(f"{sheet.title} has no column {written!r}; there are: {titles}")
