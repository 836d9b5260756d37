"""prices.csv and model_aliases.csv."""

from pathlib import Path

from cacheledger.settings.config import Config
from cacheledger.settings.rows import UserAlias, UserPrice


def read_prices(path: Path, config: Config) -> list[UserPrice]:
    return []


def read_aliases(path: Path, config: Config) -> list[UserAlias]:
    return []
