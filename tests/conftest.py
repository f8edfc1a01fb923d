import pytest
from hypothesis import settings
from mockportal import Commands, Portal

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def _serving():
    with Portal().start() as server:
        yield server
        server.shutdown()


@pytest.fixture
def portal():
    yield from _serving()


@pytest.fixture
def elsewhere():
    yield from _serving()


@pytest.fixture
def run(portal, tmp_path):
    return Commands(portal, tmp_path)
