"""Where the dbt project is."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_BUNDLED = _PACKAGE / "dbt_project"
# A wheel carries a copy of the project. A checkout has none, and uses its root.
PROJECT = _BUNDLED if (_BUNDLED / "dbt_project.yml").exists() else _PACKAGE.parents[1]


@cache
def project_digest() -> str:
    digest = hashlib.sha256((PROJECT / "dbt_project.yml").read_bytes())
    for folder in ("models", "macros", "seeds"):
        for path in sorted((PROJECT / folder).rglob("*.*")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
