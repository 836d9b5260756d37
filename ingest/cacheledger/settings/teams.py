"""teams.csv."""

from pathlib import Path

from cacheledger.settings.config import Config
from cacheledger.settings.rows import TeamRule


def read_teams(path: Path, config: Config) -> list[TeamRule]:
    return []
