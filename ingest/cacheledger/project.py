"""Where the dbt project is, and digests that show when it or a reader has changed."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_BUNDLED = _PACKAGE / "dbt_project"
# A wheel carries a copy of the project. A checkout has none, and uses its root.
PROJECT = _BUNDLED if (_BUNDLED / "dbt_project.yml").exists() else _PACKAGE.parents[1]
USERS_SCHEMA = "main_workspace"  # where dbt builds the models in a workspace's own folder
_DBT_SUFFIXES = (".sql", ".yml", ".yaml", ".md", ".csv")


@cache
def project_digest() -> str:
    folders = [PROJECT / name for name in ("models", "macros", "seeds", "tests/dbt")]
    return _digest(folders, _DBT_SUFFIXES, (PROJECT / "dbt_project.yml").read_bytes())


def sql_digest(folder: Path) -> str:
    return _digest([folder], _DBT_SUFFIXES)


@cache
def readers_digest() -> str:
    """Of the code and the seeds that turn users' files into rows."""
    folders = [_PACKAGE / name for name in ("files", "readers", "settings")]
    return _digest([*folders, PROJECT / "seeds/skus"], (".py", ".csv"))


def _digest(folders: Iterable[Path], suffixes: tuple[str, ...], start: bytes = b"") -> str:
    digest = hashlib.sha256(start)
    for top in folders:
        for folder, _, names in sorted(os.walk(top)):
            for name in sorted(name for name in names if name.endswith(suffixes)):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (half the time)
                    digest.update(os.fsencode(name) + file.read())
    return digest.hexdigest()[:16]
