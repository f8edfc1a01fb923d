"""Decide whether following a link only reads. Without evidence that it does, it is left.

A name belongs to one address, whereas a control says the same on every record. So the judge learns
which labels the site repeats, and may ask to see more pages before it decides.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from weakref import WeakKeyDictionary

from ontocrawl.navigation.commands import asked_operations, is_a_command
from ontocrawl.navigation.orders import ends_session, says_order, words_of
from ontocrawl.navigation.roles import (
    PAGE_FILE,
    Place,
    ShownLink,
    folder_shape,
    last_part,
    shape_of,
)
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.paging import paging_words, reading_words
from ontocrawl.text.vocabulary import Vocabulary

READ = ""
MARKED = "its markup says that it acts"
TOKEN = "its address carries a token"
ORDER = "its words say that it acts"
CONTROL = "every record has such a control"
BUTTON = "it is a button, and nothing shows that it only reads"
OPERATION = "its address names an operation that is not known to read"
UNSURE = "nothing shows that it only reads"

MIN_LIST = 3
"""So many names into one folder are a list, even if one of them reads like an order."""
_MAX_MENU = 12
_WHOLE_LABEL = 0.95
_STEM = 5
_DIGITS = re.compile(r"\d+")


class LinkJudge:
    def __init__(self, vocabulary: Vocabulary, *, is_logged_in: bool) -> None:
        self._vocabulary, self._is_logged_in = vocabulary, is_logged_in
        self._first_target: dict[tuple[int, str], str] = {}
        self._second_target: dict[tuple[int, str], str] = {}
        """A second page key for each slot and label that leads to more than one address."""
        self._showings: Counter[str] = Counter()
        """On how many pages each link has been, by its key."""
        self._named_shapes: Counter[str] = Counter()
        self._contents: set[int] = set()
        self._start_pages: set[str] = set()
        self._on_start_page: set[str] = set()
        self._counts: WeakKeyDictionary[Place, dict[str | None, int]] = WeakKeyDictionary()

    def observe(self, links: Sequence[ShownLink], *, is_start: bool) -> None:
        """Learn from the links of one page that have not been followed yet."""
        is_copy = bool(links) and links[0].page.content in self._contents
        self._contents.update(each.page.content for each in links[:1])
        for each in links:
            label = each.place.slot, each.label
            if self._first_target.setdefault(label, each.key) != each.key and not is_copy:
                self._second_target.setdefault(label, each.key)
        keys = {each.key for each in links}
        self._showings.update(keys)
        if is_start:
            self._on_start_page |= keys
            self._start_pages.update(each.page.key for each in links[:1])

    def is_plain(self, shown: ShownLink) -> bool:
        """Tell whether a link can be judged at once, as no other page could change the verdict."""
        if shown.link.role in ("next", "frame", "refresh", "translation"):
            return True
        if shown.may_be_about_its_page:
            return False
        return shown.is_in_menu or (len(shown.kin) >= MIN_LIST and bool(folder_shape(shown.key)))

    def objection(self, shown: ShownLink, like_pages: int) -> str:
        """Return why a link must not be followed, or READ.

        `like_pages` is how many pages like the link's own have been read.
        """
        link = shown.link
        if link.role == "act":
            return MARKED
        is_listed = len(shown.kin) >= MIN_LIST and self._is_among_names(shown)
        is_name = is_listed and not (shown.is_in_menu or self._is_everywhere(shown, like_pages))
        if ends_session(link.url, link.text, *_classes(link.icon)) and not (
            is_name and self._is_long_list(shown)
        ):
            return ORDER
        if link.role == "next" or self._is_pager_entry(shown):
            return READ
        if shown.has_own_token and not (is_name or self._names_things(shown)):
            return TOKEN
        if not (is_listed or shown.is_heading) and says_order(link.url, link.text):
            return ORDER
        is_given = link.role in ("frame", "refresh", "translation")
        has_role = is_given or self._has_a_reading_role(shown, like_pages)
        doubt = self._doubt(shown) if has_role and not is_given else ""
        if has_role and not doubt:
            self._named_shapes[shape_of(shown.key)] += 1
            return READ
        if self._says_details(shown) or self._names_things(shown) or self._leads_to_a_page(shown):
            return READ
        return doubt or (CONTROL if self._other_target(shown) else UNSURE)

    def _doubt(self, shown: ShownLink) -> str:
        """Return why a link in a name's or menu entry's place may still be a command, or ""."""
        queries = reading_words("query_verbs")
        if not all(x in queries or self._is_harmless(x, shown) for x in asked_operations(shown)):
            return OPERATION
        is_command = is_a_command(shown, is_on_start_page=shown.page.key in self._start_pages)
        return BUTTON if is_command and not self._offers_to_show(shown) else ""

    def _offers_to_show(self, shown: ShownLink) -> bool:
        """Tell whether a label only offers to show something, like "View all courses" or "2024"."""
        words = [word for word in shown.label.split() if not word.isdecimal()]
        fillers = in_any_language("function_words") | reading_words("scope")
        known = list(takewhile(lambda x: x in fillers or self._is_harmless(x, shown), words))
        is_whole = bool(shown.link.text) and known == words and not fillers.issuperset(words or "0")
        verbs = [*known, *words[-1:]] if known else []  # some languages put the verb last
        return is_whole or not reading_words("details").isdisjoint(verbs)

    def _has_a_reading_role(self, shown: ShownLink, like_pages: int) -> bool:
        """Whether it is a menu's entry or a name."""
        is_repeated = bool(self._other_target(shown))
        is_per_record = shown.is_about_its_page or (
            is_repeated and shown.place.label_counts[shown.label] > 1
        )
        if self._is_logged_in and self._may_be_account_menu(shown):
            return not (is_per_record or is_repeated) and _is_ordinary_entry(shown)
        if shown.is_in_menu and not is_per_record:
            return True
        is_everywhere = self._is_everywhere(shown, like_pages)
        if is_everywhere and self._controls_in(shown.place):
            return False
        if shown.kin[1:] and self._is_among_names(shown):
            return not is_repeated or len(shown.kin) >= MIN_LIST
        if is_repeated:
            return False
        if shown.is_heading:
            return True
        if is_per_record or 2 * self._controls_in(shown.place) >= len(shown.place.links):
            return False
        return self._is_a_lone_name(shown, is_everywhere=is_everywhere)

    def _is_a_lone_name(self, shown: ShownLink, *, is_everywhere: bool) -> bool:
        if self._is_logged_in:
            return shown.is_in_text and not is_everywhere and "?" not in shown.key
        if shown.is_in_text or shown.is_about_a_row:
            return shown.is_in_text
        if shown.place.links[1:] or not shown.page.links[1:]:
            return True
        return "?" not in shown.key and not (is_everywhere and not folder_shape(shown.key))

    def _may_be_account_menu(self, shown: ShownLink) -> bool:
        is_short = len(shown.place.links) <= _MAX_MENU and not shown.is_heading
        return shown.is_in_menu or (is_short and shown.key in self._on_start_page)

    def _is_pager_entry(self, shown: ShownLink) -> bool:
        """Tell whether a numbered link is built like its page's "next" link.

        A number is not enough: a row of stars to rate with is numbered too.
        """
        return shown.link.role == "page" and shape_of(shown.key) in shown.page.next_shapes

    def _is_long_list(self, shown: ShownLink) -> bool:
        return len(shown.kin) > _MAX_MENU // 2 and bool(folder_shape(shown.key))

    def _is_everywhere(self, shown: ShownLink, like_pages: int) -> bool:
        """Whether each record has this very link: on its own page, or in its row."""
        rows = shown.place.label_counts[shown.label]
        is_in_each_row = rows > 1 and rows == shown.place.most_rows
        return 1 < like_pages <= self._showings[shown.key] or is_in_each_row

    def _other_target(self, shown: ShownLink) -> str:
        """Return the key of another page that the same label in the same slot leads to, or ""."""
        label = shown.place.slot, shown.label
        second = self._second_target.get(label, "")
        if not (self._is_logged_in or shown.may_name_a_record):
            return ""  # a name that two editions or languages of the site share
        return self._first_target[label] if second == shown.key else second

    def _is_among_names(self, shown: ShownLink) -> bool:
        """Tell whether a link's kin are mostly names, not controls.

        A long list of distinct labels is names even if they recur: categories share many names, but
        no record has that many controls.
        """
        kin = shown.kin
        if len(kin) > _MAX_MENU and not shown.is_about_its_page:
            if 2 * len(shown.place.labels_by_folder[shown.folder]) > len(kin):
                return True
        return 2 * self._controls_in(shown.place, shown.folder) < len(kin)

    def _controls_in(self, place: Place, folder: str | None = None) -> int:
        counts = self._counts.setdefault(place, {})
        if folder not in counts:
            links = place.links if folder is None else place.by_folder[folder]
            counts[folder] = sum(map(self._is_control, links))
        return counts[folder]

    def _is_control(self, shown: ShownLink) -> bool:
        is_repeated = bool(self._other_target(shown)) and not self._says_details(shown)
        is_paging = shown.link.role == "next" or self._is_pager_entry(shown)
        return shown.link.role == "act" or (is_repeated and not is_paging)

    def _says_details(self, shown: ShownLink) -> bool:
        words = shown.label.split()
        return not reading_words("details").isdisjoint(words) and all(
            word in in_any_language("function_words") or self._is_harmless(word, shown)
            for word in words
        )

    def _names_things(self, shown: ShownLink) -> bool:
        """Whether its text is one of the ontology's labels, in the plural, as no order is."""
        text, code = shown.link.text, shown.page.language
        classes, properties = self._vocabulary.classes(code), self._vocabulary.properties(code)
        is_label = max(classes.best(text), properties.best(text)) >= _WHOLE_LABEL
        return is_label and any(map(classes.is_plural, shown.label.split()))

    def _leads_to_a_page(self, shown: ShownLink) -> bool:
        """Whether its address is built like a page's own: a folder and an identifier, no more."""
        key, other = shown.key, self._other_target(shown)
        if self._named_shapes[shape_of(key)] > 1 and _DIGITS.search(last_part(key)):
            return True
        if "?" not in key and not (shown.is_about_its_page or self._is_logged_in):
            end = last_part(key)
            is_slug = other and not end.isdecimal() and end != last_part(other)
            if (is_slug and not shown.shares_its_end) or PAGE_FILE.search(key):
                return True
        # What its label's other addresses do not share identifies the record.
        own = set(_address_words(shown.page.key))
        fixed = [w for w in _address_words(key) if not other or w in _address_words(other)]
        new = set(key.partition("?")[2].split("&")) - set(
            shown.page.key.partition("?")[2].split("&")
        )
        return sum(each[-1:].isdigit() for each in new) < 2 and all(
            self._is_harmless(word, shown) or any(word[:_STEM] == o[:_STEM] for o in own)
            for word in fixed
        )

    def _is_harmless(self, word: str, shown: ShownLink) -> bool:
        lists = reading_words("details"), reading_words("neutral"), paging_words("unit")
        if any(word in each for each in lists):
            return True
        return self._vocabulary.classes(shown.page.language).best(word) >= _WHOLE_LABEL


def _is_ordinary_entry(shown: ShownLink) -> bool:
    """Tell whether a menu's entry is unlikely to sign the user out.

    Signing out comes last in its menu, or has an address of another build than the pages'.
    """
    entries = shown.place.links
    return shown is not entries[-1] and 2 * shown.place.builds[shown.build] > len(entries)


def _classes(icon: str) -> list[str]:
    """Return an icon's classes with and without their font's prefix, as in `fa-sign-out`."""
    return [part for name in icon.split() for part in (name, name.partition("-")[2])]


def _address_words(key: str) -> list[str]:
    return words_of(_DIGITS.sub(" ", re.sub("^[^/?]*|[?&]p=", " ", key))).split()
