import pytest

from closed_loop.applications import APPLICATIONS
from closed_loop.loop import closed_loop
from closed_loop.shortfalls import SHORTFALLS
from support import Marts, cacheledger


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := SHORTFALLS.get(item.name):
            item.add_marker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))


@pytest.fixture(scope="session")
def loop(scratch_home):
    with closed_loop() as loop:
        yield loop


@pytest.fixture(scope="session")
def marts(loop, tmp_path_factory):
    """Every application's logs in one workspace."""
    marts = Marts(tmp_path_factory.mktemp("closed_loop"))
    marts.logs = tmp_path_factory.mktemp("closed_loop_logs")
    loop.write_logs(marts.logs, APPLICATIONS)
    result = cacheledger(marts.folder, "run", marts.logs)
    marts.output = result.stdout + result.stderr
    return marts
