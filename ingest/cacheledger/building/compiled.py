"""A cache of dbt's output, which knows nothing of any model.

Most of a small build is dbt starting, parsing and rendering the same text again. So dbt builds an empty
warehouse once, as a full refresh, and later builds refill its tables with the SQL that dbt compiled for them.
"""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import msgspec
from duckdb import DuckDBPyConnection
from filelock import FileLock
from platformdirs import user_cache_path

from cacheledger import raw
from cacheledger.building import dbt
from cacheledger.project import project_digest
from cacheledger.sql import literal
from cacheledger.workspace import Workspace

_THREADS = 4
# A release may turn a view into a table, or drop a model, so this goes by what the warehouse holds.
_OLD_RELATIONS = """
    with relations as (
        select 'table' as kind, database_name, schema_name, table_name as name from duckdb_tables()
        union all select 'view', database_name, schema_name, view_name from duckdb_views()
        union all select function_type, database_name, schema_name, function_name from duckdb_functions()
    )
    select kind, schema_name, name from relations
    where database_name = 'warehouse' and (
        starts_with(schema_name, 'main_cacheledger_')
        or (schema_name, name) in (select (schema_name, name) from relations where database_name = 'empty')
    )
"""


class Step(msgspec.Struct):
    name: str
    needs: set[str]  # the steps that must come first
    sql: str
    table: str | None  # None for a test, which must return no rows


@dataclass
class Compiled:
    folder: Path

    @property
    def empty_warehouse(self) -> Path:
        return self.folder / "warehouse.duckdb"

    @property
    def steps_file(self) -> Path:
        return self.folder / "steps.json"

    def create_relations(self, db: DuckDBPyConnection) -> None:
        """Replace the project's seeds, views and tables by those that dbt made."""
        db.execute(f"attach {literal(str(self.empty_warehouse))} as empty (read_only)")
        relations = db.execute(_OLD_RELATIONS).fetchall()
        with raw.transaction(db):
            for kind, schema, name in relations:
                db.execute(f'drop {kind} if exists warehouse."{schema}"."{name}"')
            db.execute("copy from database empty to warehouse")
        db.execute("detach empty")

    def refill(self, db: DuckDBPyConnection) -> None:
        """Several steps at a time, as dbt does, since DuckDB plans each query on one core."""
        runs: dict[str, Future[None]] = {}
        with ThreadPoolExecutor(_THREADS) as pool:
            for step in msgspec.json.decode(self.steps_file.read_bytes(), type=list[Step]):
                runs[step.name] = pool.submit(_run, db, step, [runs[name] for name in step.needs])
        # A step whose parent failed raises the parent's error.
        if errors := dict.fromkeys(str(error) for run in runs.values() if (error := run.exception())):
            raise dbt.Failed(*errors)


def _run(db: DuckDBPyConnection, step: Step, parents: list[Future[None]]) -> None:
    for parent in parents:
        parent.result()
    try:
        # Each commits by itself: DuckDB would plan later joins as if uncommitted tables were empty.
        with raw.cursor(db) as cursor, raw.transaction(cursor):
            if step.table:
                cursor.execute(f"truncate {step.table}; insert into {step.table} by name {step.sql}")
            elif count := cursor.sql(step.sql).shape[0]:
                raise dbt.Failed(f"{step.name}: {count:,} rows fail this check.")
    except duckdb.Error as error:
        raise dbt.Failed(f"{step.name}: {error}") from None


def compile_once() -> Compiled | None:
    """None where the user's cache folder cannot be written."""
    versions = [
        project_digest(),
        Step.__struct_fields__,
        version("dbt-core"),
        version("dbt-duckdb"),
        duckdb.__version__,
    ]
    compiled = Compiled(user_cache_path("cacheledger") / raw.digest(versions))
    if not compiled.steps_file.exists():
        try:
            compiled.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(compiled.folder / "lock"):
                if not compiled.steps_file.exists():
                    _compile(compiled)
        except OSError:
            return None
    return compiled


def _compile(compiled: Compiled) -> None:
    with TemporaryDirectory(dir=compiled.folder) as folder:
        empty = Workspace(Path(folder))
        with empty.writing():
            empty.db  # noqa: B018 (opening it creates the raw tables)
            nodes = dbt.build(empty, dbt.MODELS_AND_CHECKS)
            empty.db.execute("drop schema raw cascade")
        empty.warehouse.replace(compiled.empty_warehouse)
        # Last, and by a rename, because it marks the rest as complete.
        (draft := Path(folder, "steps")).write_bytes(msgspec.json.encode(list(_steps(nodes))))
        draft.replace(compiled.steps_file)


def _steps(nodes: list[Any]) -> Iterator[Step]:
    """Seeds and views need no step, so whatever reads a view needs the steps behind it."""
    behind: dict[str, set[str]] = {}
    for node in nodes:
        needs = {name for parent in node.depends_on_nodes for name in behind.get(parent, ())}
        if node.config.materialized in ("table", "incremental", "test"):
            yield Step(node.name, needs, node.compiled_code, node.relation_name)
            needs = {node.name}
        behind[node.unique_id] = needs
