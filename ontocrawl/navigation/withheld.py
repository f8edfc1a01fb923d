"""The requests that were not sent because they might act, for the summary."""

from collections import defaultdict
from dataclasses import dataclass

from ontocrawl.page.patterns import pattern_for, split_address
from ontocrawl.page.urls import page_key

MAX_KINDS = 200


@dataclass
class WithheldKind:
    """A group of like requests that were not sent."""

    count: int
    example: str
    """A link's or a button's text, or a method."""
    pattern: str
    """A pattern that covers their addresses, written as `trust` takes it."""
    reason: str


class Withheld:
    def __init__(self) -> None:
        self._requests: dict[str, tuple[str, str, str]] = {}

    def __len__(self) -> int:
        return len(self._requests)

    def __contains__(self, key: str) -> bool:
        return key in self._requests

    def add(self, url: str, text: str, reason: str) -> None:
        self._requests.setdefault(page_key(url), (url, text, reason))

    def discard(self, key: str) -> None:
        """Take a request off the list, since another link has shown that it only reads."""
        self._requests.pop(key, None)

    def kinds(self) -> list[WithheldKind]:
        """Group the requests by text, reason and build of address, the largest group first."""
        groups = defaultdict(list)
        for url, text, reason in self._requests.values():
            address = split_address(url)
            names = sorted(each.partition("=")[0] for each in address.parameters)
            groups[text, reason, address.path.count("/"), *names].append(url)
        largest = sorted(groups.items(), key=lambda group: -len(group[1]))[:MAX_KINDS]
        return [
            WithheldKind(len(urls), str(text), pattern_for(urls), str(reason))
            for (text, reason, *_), urls in largest
        ]
