"""Features of one name as a member of its table: how it differs from the others."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontocrawl.mapping.models import Features
from ontocrawl.mapping.targets import Targets
from ontocrawl.page.model import HEADING, STRONG, TERM
from ontocrawl.page.urls import folder_of, is_web
from ontocrawl.site.model import Mention, Traits
from ontocrawl.site.site import COUNT, Site
from ontocrawl.site.traits import name_traits, row_of
from ontocrawl.text.languages import in_any_language
from ontocrawl.text.text import plain

_WHOLE_LABEL = 0.85


def row_features(mentions: Sequence[Mention], cls: str, site: Site, targets: Targets) -> Features:
    """Return the features of one column's mentions, with a row for each mention."""
    names = list(_traits(mentions[0], site, targets))
    rows = (tuple(_traits(mention, site, targets).values()) for mention in mentions)
    matrix = np.fromiter(rows, (float, len(names)), len(mentions))
    own: Features = {name: matrix[:, [number]] for number, name in enumerate(names)}
    folders = [_top_folder(mention.link) for mention in mentions]
    commonest = Counter(folders).most_common(1)[0][0]
    own["leads elsewhere"] = np.array([[bool(x and commonest) and x != commonest] for x in folders])
    usual = {name: values.mean() for name, values in own.items()}
    is_person = cls in targets.vocabulary.person_classes
    odd = ["is a sentence", "has commas", "has a break", "starts small", "digits", "is cut off"]
    odd += ["is common text", "leads into the menu", "is a term", "is marked", "is a question"]
    odd += ["follows a name", "has a count", "leads to a list", "leads elsewhere"]
    lacking = ("linked", "has its page", "is marked", "capitals", "has a row")
    lengths = own["length"] - np.median(own["length"])
    lengths /= 0.25 + np.abs(lengths).mean()
    return {
        **{f"alone {name}": own[name] * (1 - usual[name]) ** 2 for name in odd},
        **{f"not {name}": (1 - own[name]) * usual[name] ** 2 for name in lacking},
        "longer": np.clip(lengths - 1.5, 0, 3),
        "shorter": np.clip(-lengths - 1.5, 0, 3),
        "no person's name": is_person
        * usual["person"]
        * np.clip(-np.log(own["person"] + 1e-3) - 1, 0, 5),
        "one word for a person": is_person * own["is one word"] * (1 - usual["is one word"]),
        "a person's name among others": (not is_person) * own["person"] * (1 - usual["person"]),
        "names a class": own["names a class"],
        "is a total": own["is a total"],
        "is a series of names": own["is a series of names"],
        "has its page": own["has its page"],
    }


def _top_folder(link: str) -> str:
    return "/".join(folder_of(link).split("/")[:2]) if is_web(link) else ""


def _traits(mention: Mention, site: Site, targets: Targets) -> Traits:
    name, cell, vocabulary = mention.name, mention.cell, targets.vocabulary
    code, words = mention.host.language, plain(name).split()
    is_short = len(words) < 4
    names_class = is_short and max(targets.named(name, code).values(), default=0) >= _WHOLE_LABEL
    names_property = is_short and vocabulary.properties(code).best(name) >= 0.95
    return name_traits(name) | {
        "is a series of names": "," in name
        and not mention.link
        and all(site.frequency[part.strip()] for part in name.split(",")),
        "linked": bool(mention.link),
        "follows a name": not mention.has_its_cell and cell.text.find(name) > len(name) / 2,
        "has a count": mention.host.has_counts
        and any(COUNT.search(span.text) for span in row_of(mention)),
        "leads to a list": bool(mention.page and mention.page.is_a_list),
        "has its page": bool(mention.own_page),
        "has a row": bool(
            mention.row and mention.row.end - mention.row.start > cell.end - cell.start
        ),
        "is marked": bool(cell.style & (HEADING | STRONG | TERM)),
        "is common text": site.is_frequent(cell.text) and not mention.own_page,
        "leads into the menu": bool(mention.page and site.is_in_menu(mention.page)),
        "is a term": names_class or names_property,
        "names a class": names_class and any(map(vocabulary.classes(code).is_plural, words)),
        "is a total": is_short and words[0] in in_any_language("totals"),
    }
