"""Recognise links that are commands rather than names, by their markup or their address."""

from ontocrawl.navigation.orders import words_of
from ontocrawl.navigation.queries import operations_in
from ontocrawl.navigation.roles import ShownLink, folder_shape
from ontocrawl.text.paging import reading_words

MIN_BAR, MAX_BAR = 3, 6
"""The sizes of a toolbar. Fewer buttons are no menu; more into one folder are a list of names."""


def is_a_command(shown: ShownLink, *, is_on_start_page: bool) -> bool:
    """Tell whether a link looks like a button and is not plainly a menu's entry or a name."""
    if not shown.link.is_button or shown.is_heading:
        return False
    page = shown.page
    if is_on_start_page and page.is_only_buttons:
        return False
    is_below_its_page = bool(page.key.partition("/")[2]) and shown.key.startswith(page.key)
    if shown.is_in_menu and len(shown.place.links) >= MIN_BAR and not is_below_its_page:
        return False
    return len(shown.kin) < MIN_BAR or not _are_names(shown)


def asked_operations(shown: ShownLink) -> list[str]:
    """Return the words of a link's `action=` or the like, unless the site picks pages by it."""
    if not (asked := operations_in(shown.link.url)):
        return []
    namesakes = [x for x in shown.kin[:MAX_BAR] if operations_in(x.link.url) == asked]
    if len({each.label for each in namesakes}) >= MIN_BAR:
        return []
    routing = frozenset() if shown.link.is_button else shown.page.routing_keys
    return words_of(" ".join(asked[key] for key in asked.keys() - routing)).split()


def _are_names(shown: ShownLink) -> bool:
    """Tell whether a button and its kin are names, not a toolbar.

    They are if they are many, have their records' text between them, or are a filter's values.
    """
    if len(shown.kin) > MAX_BAR:
        return True
    places = [each.link.span for each in shown.kin]
    between = shown.page.spans[min(places) : max(places)]
    if sum(not span.link and any(map(str.isalnum, span.text)) for span in between) > 1:
        return True
    kinds = reading_words("neutral") | reading_words("query_keys") | reading_words("query_options")
    return not kinds.isdisjoint(words_of(folder_shape(shown.key)).split()[-1:])
