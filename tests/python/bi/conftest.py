import shutil

import pytest

from fixtures.postgres import postgres, postgres_port  # noqa: F401
from fixtures.teams import write_odd_teams
from support import run


@pytest.fixture(scope="session")
def odd_teams(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd_teams")
    return run(folder / "workspace", write_odd_teams(folder / "calls.jsonl"))


@pytest.fixture
def workspace(odd_teams, tmp_path):
    """A built workspace that the test may change."""
    return shutil.copytree(odd_teams.folder, tmp_path / "workspace", ignore=shutil.ignore_patterns(".cache"))
