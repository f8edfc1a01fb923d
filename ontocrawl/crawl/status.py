"""Whether a crawl has failed. Any component may say so, and those that write must ask."""

from dataclasses import dataclass

from ontocrawl.errors import OntocrawlError


@dataclass
class Status:
    error: OntocrawlError | None = None
    interrupted: bool = False
    is_resumable: bool = False
    """Whether it failed in such a way that the same command may go on from there."""

    def fail(self, error: OntocrawlError, *, resumable: bool = True) -> None:
        """Fail the crawl: no more is fetched and no output is replaced. The first cause is kept."""
        if not self.error:
            self.error, self.is_resumable = error, resumable
