"""The requests that were not sent because they might act, for the summary."""

from collections import defaultdict
from dataclasses import dataclass

from ontocrawl.page.patterns import pattern_for, split_address
from ontocrawl.page.urls import page_key

MAX_KINDS = 200


@dataclass
class WithheldKind:
    count: int
    example: str
    """A link's or a button's text, or a method."""
    pattern: str
    """As `trust` takes it."""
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
        """Another link has shown that it is a read."""
        self._requests.pop(key, None)

    def kinds(self) -> list[WithheldKind]:
        """Requests with the same text and addresses of the same build, the commonest first."""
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
