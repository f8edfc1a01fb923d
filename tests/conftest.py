from pathlib import Path

import pytest
from advising import Model
from hypothesis import settings
from mockportal import Commands, Portal

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A known miss must still fail, so that the list can only hold what is true."""
    misses, cause = {}, ""
    for line in (Path(__file__).parent / "known_misses.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            cause = line.lstrip("# ")
        elif line:
            misses[line] = cause
    for item in items:
        if item.name in misses:
            item.add_marker(pytest.mark.xfail(reason=misses[item.name], strict=True))


def _serving(kind=Portal):
    with kind().start() as server:
        yield server
        server.shutdown()


@pytest.fixture
def portal():
    yield from _serving()


@pytest.fixture
def elsewhere():
    yield from _serving()


@pytest.fixture
def model():
    yield from _serving(Model)


@pytest.fixture
def run(portal, tmp_path):
    return Commands(portal, tmp_path)
