"""Tell "no match" from "too many matches" and other refusals, in any language.

A word that no record has shows what the site says when nothing matches.
"""

from collections.abc import Iterable, Sequence

from ontocrawl.forms.deepweb.filling import Filling
from ontocrawl.forms.deepweb.pages import FetchedPage, OpenForm, Step
from ontocrawl.forms.deepweb.session import Session
from ontocrawl.text.text import plain

NONSENSE = "zqxjkvwq"
_MIN_SENTENCE = 3


class Refusals:
    def __init__(self, session: Session, form: OpenForm) -> None:
        self._session, self._form = session, form
        self._no_match: dict[str, tuple[FetchedPage, Filling]] = {}
        """By the box that took the word, the answer and all that was entered."""

    def in_answer(self, page: FetchedPage, filling: Filling) -> Step[list[str]]:
        """Return the lines by which a page without records says something other than "no match"."""
        origin = self._form.page
        notice = page.notice(origin)
        if page.total == 0 or not notice or not (box := self._box(filling)):
            return []
        if box not in self._no_match:
            entered = filling | {box: NONSENSE}
            self._no_match[box] = (yield from self._session.send(self._form, entered)), entered
        other, entered = self._no_match[box]
        if other.records or other.problem:
            return []
        # Both may repeat the question, and one may add advice to what the other says.
        usual, echo = other.notice(origin), _words([*filling.values(), *entered.values()])
        is_among_them = usual and not _unlike(usual, notice, echo, least=1)
        return [] if is_among_them else _unlike(notice, usual, echo, least=_MIN_SENTENCE)

    def _box(self, filling: Filling) -> str:
        """Name a box that was given words, or else an empty one that takes them."""
        attributes = self._form.schema.attributes
        boxes = [(x, box.name) for x in attributes for box in x.value_controls if not box.is_choice]
        worded = (name for _, name in boxes if any(map(str.isalpha, filling.get(name, ""))))
        free = (name for x, name in boxes if x.value_type == "char" and not filling.get(name))
        return next(worded, "") or next(free, "")


def _unlike(lines: Sequence[str], others: Sequence[str], echo: set[str], least: int) -> list[str]:
    """Return the lines with at least so many words of their own."""
    known = _words(others) | echo
    return [line for line in lines if len(_words([line]) - known) >= least]


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in plain(text).split() if not word.isdecimal()}
