"""Open the published marts, as any other reader of them would."""

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger.errors import UserError
from cacheledger.workspace import Workspace


def open_marts(workspace: Workspace) -> DuckDBPyConnection:
    if not workspace.marts.exists():
        raise UserError(
            f"{workspace.folder} has no marts yet. Start with `cacheledger run PATH`, or pass --dir."
        )
    db = duckdb.connect(workspace.marts, read_only=True, config={"autoinstall_known_extensions": False})
    db.execute("set python_enable_replacements = false; set enable_progress_bar = false")
    return db
