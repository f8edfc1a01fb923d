"""An app answers many addresses with one document, which need not be fetched for each."""

from collections import Counter
from collections.abc import Sequence
from urllib.parse import urlsplit

from ontocrawl.page.urls import folder_of

MIN_ALIKE = 3
_MAX_KEPT = 50


class Shells:
    def __init__(self) -> None:
        self._documents: dict[str, str] = {}
        """Apps' HTML: by address for its routes, and by folder while all its pages have been alike.
        """
        self._alike: Counter[str] = Counter()

    def learn(self, url: str, html: str, data_urls: Sequence[str]) -> None:
        """Learn from a page that was rendered, and the data that it asked for."""
        self._keep(url.partition("#")[0], html)
        address, folder = urlsplit(url), folder_of(url)
        *above, name = address.path.strip("/").split("/")
        if above and not (address.query or address.fragment):
            # Only a script that reads the address can ask for the record that it names.
            is_routed = any(name in each for each in data_urls)
            self._keep(folder, html if self._documents.get(folder, html) == html else "")
            self._alike[folder] += is_routed

    def document_for(self, url: str, *, is_record: bool) -> str:
        """Return the known HTML for an address, or "" if it must be fetched."""
        page, mark, _ = url.partition("#")
        if mark:
            return self._documents.get(page, "")
        is_known = is_record and self._alike[folder_of(url)] >= MIN_ALIKE
        return self._documents.get(folder_of(url), "") if is_known else ""

    def _keep(self, key: str, html: str) -> None:
        self._documents.pop(key, None)
        self._documents[key] = html
        if len(self._documents) > _MAX_KEPT:
            oldest = next(iter(self._documents))
            del self._documents[oldest], self._alike[oldest]
