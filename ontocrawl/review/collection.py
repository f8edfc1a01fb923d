"""One collection's page: its rows beside a stored page, and changes with their preview."""

from collections.abc import Mapping
from dataclasses import dataclass

from starlette.responses import Response

from ontocrawl.errors import InputError
from ontocrawl.lessons import REJECTED, Lesson
from ontocrawl.mapping.values.destinations import properties_for
from ontocrawl.ontology.model import local_name
from ontocrawl.review.collections import sheet_asked_for
from ontocrawl.review.context import Ask, number_in
from ontocrawl.text.terms import classes_of
from ontocrawl.text.text import shortened
from ontocrawl.workspace.curation.columns import columns_of, surveyed_rows
from ontocrawl.workspace.curation.stored_pages import StoredPage, pages_showing
from ontocrawl.workspace.curation.teaching import Plan

PAGE_SIZE = 20
_AUTOMATIC, _UNCHOSEN, _DROPPED = "automatic", "unchosen", "dropped"
_COLUMN, _PICK, _RULE = "column:", "pick:", "rule:"
"""The prefixes of the form's field names."""


@dataclass
class Picked:
    """A text that was clicked on a stored page."""

    field: str
    text: str
    property: str = ""
    rule: Lesson | None = None


class FormChanges:
    """Turns the fields of a collection's form into a plan of what they change."""

    def __init__(self, ask: Ask, fields: Mapping[str, str]) -> None:
        self.plan, self.picks = Plan(ask.portal, sheet_asked_for(ask)), list[Picked]()
        self._fields, self._table = fields, self.plan.sheet.collection
        self.choice = fields.get("class", self._table.taught or _AUTOMATIC)
        self.is_mixed = "mostly" in fields if "class" in fields else self._table.is_mixed

    def read(self) -> None:
        self._read_class()
        held = {x.part: x.answer for x in self._table.lessons if x.topic == "column"}
        asked = {x: "" if role == _AUTOMATIC else role for x, role in self._named(_COLUMN).items()}
        self.plan.give_roles({x: role for x, role in asked.items() if role != held.get(x, "")})
        for prop in self._named(_RULE):
            self.plan.drop_clicked(prop)
        for place, prop in self._named(_PICK).items():
            if prop != _DROPPED:
                self._read_pick(place, "" if prop == _UNCHOSEN else prop)

    def read_click(self) -> None:
        """Add the text that has just been clicked, unless it is a column already."""
        if (place := self._fields.get("pick")) and place not in self._named(_PICK):
            self._read_pick(place, "")

    def _read_class(self) -> None:
        plan, table = self.plan, self._table
        if self.choice == _AUTOMATIC:
            if table.taught:
                taught = [each for each in table.lessons if each.topic == "class"]
                plan.withdraw(taught, "its class is left to the crawler")
        elif self.choice == REJECTED:
            if table.taught != REJECTED:
                plan.reject()
        elif (self.choice, self.is_mixed) != (table.taught, table.is_mixed):
            plan.give_class(self.choice, mostly=self.is_mixed)

    def _read_pick(self, place: str, prop: str) -> None:
        plan, (number, _, at) = self.plan, place.partition(":")
        page = StoredPage.numbered(plan.sheet, number_in(number))
        picked = Picked(_PICK + place, page.text_at(number_in(at)))
        page.check_click(number_in(at))
        self.picks.append(picked)
        if prop:
            picked.property = plan.property_named(prop)
            picked.rule = page.rule_for(number_in(at), str(plan.cls), picked.property)
            plan.add_clicked(picked.rule, picked.property, picked.text)

    def _named(self, start: str) -> dict[str, str]:
        return {x.removeprefix(start): y for x, y in self._fields.items() if x.startswith(start)}


def show(ask: Ask) -> Response:
    changes, problem, preview = FormChanges(ask, ask.query), "", None
    plan, sheet = changes.plan, changes.plan.sheet
    try:
        changes.read()
        preview = plan.preview() if plan.lessons else None
        changes.read_click()  # last, so that a stray one leaves the other changes in view
    except InputError as error:
        problem = str(error)
    paged = ask.paged([*sheet.rows, *sheet.rows_left_out], PAGE_SIZE)
    columns = columns_of(
        sheet, list({id(x): x for x in (*surveyed_rows(sheet), *paged.rows)}.values())
    )
    place = min(max(0, number_in(ask.query.get("row", ""))), len(paged.rows) - 1)
    row = paged.rows[place] if paged.rows else None
    pages = pages_showing(row) if row else []
    page = next((x for x in pages if str(x.number) == ask.query.get("on")), pages and pages[0])
    return ask.render(
        "collection.html",
        sheet=sheet,
        changes=changes,
        preview=preview,
        problem=problem,
        classes=classes_of(ask.portal.crop),
        properties=properties_for(plan.cls, ask.portal.vocabulary) if plan.cls else [],
        paged=paged,
        all_columns=columns,
        row=row,
        pages=pages,
        stored=StoredPage(sheet, page) if page else None,
    )


def save(ask: Ask) -> Response:
    changes = FormChanges(ask, {name: ask.field(name) for name in ask.form if ask.field(name)})
    changes.read()
    for unchosen in (each for each in changes.picks if not each.rule):
        raise InputError(f"say which property “{shortened(unchosen.text, 40)}” is, or drop it")
    plan = changes.plan
    effect = plan.preview()
    if useless := effect.empty_rules:
        raise InputError(f"nothing was saved: the new column gives no {local_name(useless[0])}")
    address = f"/portals/{ask.portal.id}/collections/{plan.sheet.address}"
    return ask.done(plan.save(), effect, address)
