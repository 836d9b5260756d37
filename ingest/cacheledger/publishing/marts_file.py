"""marts.duckdb. It is replaced by a rename, so a reader neither blocks a run nor sees half of one."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.errors import UserError
from cacheledger.project import project_digest
from cacheledger.workspace import Workspace

_OLDEST_READER = "v1.0.0"
# These are most of the file, so only their tails are written again.
_CALL_MARTS = ("fct_requests", "fct_cache_writes", "fct_cache_misses")
# A build that was killed may leave dbt's work tables, whose names have a double underscore.
_IS_MART = """
    database_name = current_database() and schema_name = 'main'
    and regexp_full_match(table_name, '(fct|dim)(_[a-z]+)+')
"""
_COLUMN_DESCRIPTIONS = (
    f"select table_name, column_name, comment from duckdb_columns() where {_IS_MART} and comment != ''"
)


def is_as_written(state: dict[str, str], published: Path) -> bool:
    """Whether it is the file that was last published, and not a copy put in its place."""
    return published.exists() and state.get("marts_file", "").partition(" ")[2] == _identity(published)


def write_marts_file(db: DuckDBPyConnection, workspace: Workspace) -> None:
    log = workspace.marts.with_suffix(".duckdb.wal")
    if log.exists():
        raise UserError(
            f"A program has written to {workspace.marts}, and DuckDB would replay its changes onto "
            f"the new marts. Close it, delete {log.name}, and open the file read-only from now on."
        )
    draft = workspace.scratch / "marts.draft"
    for leftover in workspace.scratch.glob("marts.draft*"):
        if leftover.is_file():
            leftover.unlink()
    if start := _changed_from(db, workspace.marts):
        shutil.copyfile(workspace.marts, draft)
    # No log, since a draft that is cut short is thrown away.
    options = f"type duckdb, storage_version '{_OLDEST_READER}', recovery_mode 'no_wal_writes'"
    db.execute(f"attach {_literal(str(draft))} as draft ({options})")
    # Two at a time, because DuckDB compresses a table of under a few hundred thousand rows on one core.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(_run, db), _copy_scripts(db, start)))
    db.execute("checkpoint draft; detach draft")
    _replace(draft, workspace.marts)
    ((mark,),) = db.execute("select max(mark) from build_marks").fetchall()
    raw.set_state(db, "marts_file", f"{mark} {_identity(workspace.marts)}")


def _copy_scripts(db: DuckDBPyConnection, start: datetime | None) -> list[str]:
    """The SQL that copies each mart and its descriptions, the largest first."""
    scripts = dict.fromkeys(_CALL_MARTS, "")
    for mart, description in _marts(db):
        if start and mart in _CALL_MARTS:
            tail = f"where started_at >= timestamp '{start}'"
            copy = f"delete from draft.{mart} {tail}; insert into draft.{mart} from main.{mart} {tail}"
        else:
            copy = f"create or replace table draft.{mart} as from main.{mart}"
        scripts[mart] = f"{copy}; begin; comment on table draft.{mart} is {_literal(description)};"
    for mart, name, text in db.execute(_COLUMN_DESCRIPTIONS).fetchall():
        scripts[mart] += f'comment on column draft.{mart}."{name}" is {_literal(text)};'
    return [f"{script} commit" for script in scripts.values() if script]


def _run(db: DuckDBPyConnection, script: str) -> None:
    with db.cursor() as cursor:
        cursor.execute(f"set enable_progress_bar = false; {script}")


def _changed_from(db: DuckDBPyConnection, published: Path) -> datetime | None:
    """The first call that builds have replaced since this very file was written. None: write a new one."""
    if not is_as_written(state := raw.states(db), published):
        return None
    mark = state["marts_file"].partition(" ")[0]
    ((start,),) = db.execute(
        "select coalesce(min(replaced_from), '9999-01-01') from build_marks where mark > ?", [int(mark)]
    ).fetchall()
    return start if start.year > 1970 else None


def _identity(published: Path) -> str:
    status = published.stat()
    return f"{status.st_size} {status.st_mtime_ns} {project_digest()}"


def _marts(db: DuckDBPyConnection) -> list[tuple[str, str]]:
    return db.execute(
        f"""select table_name, coalesce(comment, '') from (
            select database_name, schema_name, table_name, comment from duckdb_tables()
            union all select database_name, schema_name, view_name, comment from duckdb_views()
        ) where {_IS_MART} order by table_name"""
    ).fetchall()


def _literal(text: str) -> str:
    return str(duckdb.ConstantExpression(text))


def _replace(draft: Path, published: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    draft.chmod(0o444)  # a client that opens it for writing would leave a log behind
    draft.replace(published)
