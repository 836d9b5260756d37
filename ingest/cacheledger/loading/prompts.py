"""The key that prompts are fingerprinted with, and keeping each fingerprint once."""

import os
import secrets

from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.workspace import Workspace


def fingerprint_key(workspace: Workspace) -> bytes:
    """The caller holds the workspace's lock."""
    if shared := os.environ.get("CACHELEDGER_KEY"):
        return shared.encode()
    path = workspace.fingerprint_key
    if not (path.exists() and path.stat().st_size):
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(32))
    return path.read_bytes().strip()


def drop_repeated_fingerprints(db: DuckDBPyConnection, load_id: int) -> None:
    """Every piece of a log gives its own. Each file keeps a copy, so that any other can be forgotten."""
    for table in raw.FINGERPRINT_TABLES.values():
        db.execute(
            f"""delete from raw.{table} where rowid in (
                select rowid from raw.{table}
                where file_id in (select file_id from raw.{table} where load_id = {load_id})
                qualify row_number() over (partition by file_id, record_hash order by line, load_id) > 1
            )"""
        )
