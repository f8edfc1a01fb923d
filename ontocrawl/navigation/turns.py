"""Responses steer a crawl in the order of the requests, so that timing changes nothing."""

from collections import deque
from collections.abc import Callable

from ontocrawl.navigation.frontier import Frontier, Lead


class Turns:
    """Hands out links to fetch, and learns from their responses in the same order.

    A link is chosen only once all but the last `width - 1` requests have been learnt from.
    """

    def __init__(self, frontier: Frontier, width: int, when_idle: Callable[[], None]) -> None:
        """`when_idle` may add to the frontier when it is empty and no page is on its way."""
        self._frontier, self._width, self._when_idle = frontier, max(1, width), when_idle
        self._asked: deque[Lead] = deque()
        self._arrived: dict[int, Callable[[], None]] = {}

    def __len__(self) -> int:
        return len(self._asked)

    def is_ready(self) -> bool:
        """Learn from the responses that are due, and tell whether a link may be asked for now."""
        while self._asked and (len(self._asked) >= self._width or not self._frontier.peek()):
            if id(self._asked[0]) not in self._arrived:
                return False
            self._arrived.pop(id(self._asked.popleft()))()
        if not (self._asked or self._frontier.peek()):
            self._when_idle()
        return bool(self._frontier.peek())

    def take(self) -> Lead | None:
        if lead := self.is_ready() and self._frontier.peek():
            self._frontier.take(lead.key)
            self._asked.append(lead)
        return lead or None

    def add(self, lead: Lead) -> None:
        """Give a turn to a link that was requested without `take`."""
        self._asked.append(lead)

    def arrive(self, lead: Lead, learn: Callable[[], None]) -> None:
        """Note that a link's response has come. `learn` is called when it is that link's turn."""
        self._arrived[id(lead)] = learn

    def finish(self) -> None:
        """Learn from the responses that have come, and stop waiting for the rest."""
        while self._asked:
            self._arrived.pop(id(self._asked.popleft()), lambda: None)()
