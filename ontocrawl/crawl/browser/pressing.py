"""Choose among a page's controls. Only what shows more of a list, and tabs, are pressed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontocrawl.navigation.orders import says_order, words_of
from ontocrawl.navigation.queries import Press
from ontocrawl.page.pagination import NOT_PAGING, says_only_more
from ontocrawl.text.paging import direction
from ontocrawl.text.text import plain

_ONWARD = re.compile(r"\bnext\b|\b(?:chevron|arrow|angle|caret) (?:right|forward)\b")
_TO_THE_END = re.compile(r"\b(?:last|double|end)\b")
_ICON_NAME = re.compile(r"[a-z]+(?:_[a-z]+)+")


class Clickable(NamedTuple):
    """Something that takes a click and is no link, as `view.js` describes it."""

    place: int
    text: str
    label: str
    """Its accessible name, as a screen reader would say it."""
    markup: str
    surroundings: str
    """The classes and ids inside the control (`markup`), and those around it."""
    before: str
    """For a number or a sign, the number that stands before it."""
    is_button: bool
    is_tab: bool
    is_declared_tab: bool
    """Whether its own markup calls it a tab. A bar of tabs may hold buttons that act, too."""
    is_selected: bool
    is_in_menu: bool
    submits: bool
    is_in_questionnaire: bool
    """Whether its form takes answers, which its "Next" would hand in."""


def ways_on(
    controls: Sequence[Clickable], number: int, headings: list[str]
) -> Iterator[tuple[Clickable, Press]]:
    """Yield the controls that may show more of a list now on page `number`, the surest first."""
    buttons = [x for x in reversed(controls) if not (x.is_tab or NOT_PAGING.search(x.surroundings))]
    loose = [each for each in buttons if not (each.is_in_menu or each.submits)]
    yield from ((x, Press.MORE) for x in loose if says_only_more(x.text or x.label, headings))
    after = [each for each in buttons if plain(each.before) == str(number)]
    yield from ((each, Press.NUMBER) for each in after if plain(each.text) == str(number + 1))
    yield from ((x, Press.NEXT) for x in buttons if _says_next(x) and not x.is_in_questionnaire)
    yield from ((each, Press.NUMBER) for each in after if each.text in ("...", "…"))
    unknown = (each for each in loose if each.is_button and not _is_known(each))
    yield from ((each, Press.UNKNOWN) for each in unknown)


def closed_tabs(controls: Sequence[Clickable]) -> list[str]:
    """Return the captions of the tabs that are not selected and name no action."""
    tabs = [each for each in controls if each.is_tab and each.text and not each.submits]
    closed = (x.text for x in tabs if not (x.is_selected or says_order("", x.text)))
    return list(dict.fromkeys(closed)) if tabs[1:] else []


def subject_of(tab: Clickable) -> str:
    """Return the words by which a tab may ask for data.

    One that only looks like a tab may act, so it gets none.
    """
    return tab.text if tab.is_declared_tab else ""


def _says_next(control: Clickable) -> bool:
    said = direction(control.label) or direction(control.text)
    if said in ("next", "arrow"):
        return True
    is_icon = not plain(control.text) or _ICON_NAME.fullmatch(control.text)
    words = words_of(f"{control.markup} {control.text}".replace("_", " "))
    is_onward = _ONWARD.search(words) and not _TO_THE_END.search(words)
    return bool(is_icon and is_onward and said != "back")


def _is_known(control: Clickable) -> bool:
    """Whether a control is part of a pager, or says that it acts."""
    texts = control.text, control.label
    return any(plain(x).isdecimal() or direction(x) or says_order("", x) for x in texts if x)
