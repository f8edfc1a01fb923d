"""Tell a heading or a menu entry that only says a class from the name of a thing."""

import re

from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain, words
from ontocrawl.text.vocabulary import Vocabulary

_TALLY = re.compile(r" \(\d+ \w+\)$")


def is_term(name: str, code: str, vocabulary: Vocabulary) -> bool:
    """Whether a name only says a class, as "Gold Sponsors" does."""
    classes, name = vocabulary.classes(code), _TALLY.sub("", name)
    if not (match := classes.best(name)):
        return plain(name).partition(" ")[0] in in_any_language("totals") and name.count(" ") < 3
    if match * vocabulary.distinctness >= 0.9:
        return True
    is_plural = any(classes.best(word) >= 0.87 and classes.is_plural(word) for word in words(name))
    return is_plural and match >= 0.8 and name.count(" ") < 3
