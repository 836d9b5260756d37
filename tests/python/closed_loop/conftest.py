import pytest

from closed_loop.applications import APPLICATIONS
from closed_loop.loop import closed_loop
from support import Marts, cacheledger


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
