"""The raw schema of warehouse.duckdb: the lasting record, which outlives the files it was read from."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import msgspec
from duckdb import DuckDBPyConnection
from msgspec import inspect

from cacheledger import records
from cacheledger.errors import LockedError, UserError
from cacheledger.settings import rows
from cacheledger.settings.config import Alerts

# Raise this, and extend upgrade.py, whenever a table that holds loaded data changes shape.
FORMAT_VERSION = 3
BEFORE_ANY_CALL = datetime(2000, 1, 1, tzinfo=UTC)
UPGRADE_LOAD = "upgraded_in_load"  # a key of raw.state: that load edited stored records in place
NO_USAGE = "it is in a known format, but holds no usage"
# As in profiles.yml. Past the limit DuckDB spills to disk.
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "memory_limit": os.environ.get("CACHELEDGER_MEMORY", "3GB"),
}


class LoadedFile(msgspec.Struct, kw_only=True):
    """One content. The row follows it as it is moved or grows, and stays when it is gone."""

    file_id: int
    source: str
    path: str  # where it was last seen
    format: str | None = None  # None when no reader could read it
    problem: str | None = None  # why it was passed over
    is_failure: bool = False  # it is in a format we read, or may be, so its usage is missing
    reader_version: str = ""  # of the reader and of the options it was given
    size: int = 0
    modified_ns: int = 0
    path_team: str | None = None
    path_user: str | None = None
    path_account: str | None = None  # from the path, else from the source that owned the path
    load_id: int  # the last that read any of it
    content_digest: str = ""
    complete_bytes: int = 0
    complete_lines: int = 0
    head_digest: str | None = None  # None, with a weaker content_digest, in rows from raw format 1
    written_ns: int = 0  # its modification time when first seen, which orders the versions of a bill
    is_superseded: bool = False  # another content has taken its path, as when a log is rotated
    copy_of: int | None = None  # the file that has the same content, and holds the records
    left_out_lines: int = 0  # a cloud's lines for other services

    @property
    def name(self) -> str:
        return self.path.rpartition(os.sep)[2]

    @property
    def is_barren(self) -> bool:
        """It was read without fault, and gave no record."""
        return self.problem == NO_USAGE


class ReplacedBill(msgspec.Struct, kw_only=True):
    """Days of a bill that a later version under the same name has replaced."""

    file_id: int  # the earlier version
    load_id: int
    first_date: date
    last_date: date
    currency: str
    earlier_amount: Decimal
    later_amount: Decimal


class ClosedMonth(msgspec.Struct, kw_only=True):
    usage_month: date  # its first day
    closed_at: datetime


class ClosedCharge(msgspec.Struct, kw_only=True):
    """A row of fct_chargeback_lines, as it stood when its month was closed."""

    usage_month: date
    team: str
    basis: str
    corrects_month: date | None
    provider: str | None
    platform: str
    model: str | None
    source: str | None
    account: str
    workspace: str | None
    api_key: str | None
    user_name: str | None
    project: str | None
    agent: str | None
    workload: str | None
    client_version: str | None
    service_tier: str | None
    region: str | None
    tags: dict[str, str] | None
    list_cost_usd: Decimal | None
    contract_cost_usd: Decimal | None
    discount_usd: Decimal | None
    usage_usd: Decimal | None
    fees_usd: Decimal
    credits_usd: Decimal
    charge_usd: Decimal | None
    unpriced_tokens: int | None


class Load(msgspec.Struct, kw_only=True):
    load_id: int
    loaded_at: datetime
    changed_from: datetime | None = None  # the earliest call that this load bears on directly


class Run(msgspec.Struct):
    command: str
    started_at: datetime
    ended_at: datetime | None
    status: str  # succeeded, failed or killed
    message: str | None


FINGERPRINT_TABLES: dict[type[records.Record], str] = {
    records.Prompt: "prompts",
    records.PromptBlock: "prompt_blocks",
    records.PromptText: "prompt_texts",
    records.PromptTurn: "prompt_turns",
}
RECORD_TABLES: dict[type[records.Record], str] = {
    records.Call: "calls",
    records.UsageBucket: "usage_buckets",
    records.BilledCost: "billed_costs",
    records.ExplicitCache: "explicit_caches",
    records.SessionCost: "session_costs",
    records.Name: "names",
    records.Rejected: "rejected_records",
    **FINGERPRINT_TABLES,
}
SETTINGS_TABLES: dict[type[msgspec.Struct], str] = {
    rows.GeneralSettings: "settings",
    Alerts: "alert_settings",
    rows.SourceSettings: "sources",
    rows.SourceLink: "source_links",
    rows.TeamRule: "team_rules",
    rows.UserPrice: "user_prices",
    rows.UserAlias: "user_aliases",
}
_LEDGER_TABLES: dict[type[msgspec.Struct], str] = {
    LoadedFile: "files",
    ReplacedBill: "replaced_bills",
    ClosedMonth: "closed_months",
    ClosedCharge: "closed_charges",
    Load: "loads",
    Run: "runs",
}
TABLES: dict[type[msgspec.Struct], str] = {**RECORD_TABLES, **SETTINGS_TABLES, **_LEDGER_TABLES}  # type: ignore[dict-item]
FILE_TABLES = (*RECORD_TABLES.values(), "replaced_bills")  # whose rows belong to a file
FILES_WITH_RECORDS = " union ".join(
    f"select file_id from raw.{table}"
    for kind, table in RECORD_TABLES.items()
    if kind is not records.Rejected
)

_PERIOD = """
    period_start, period_end, account, workspace, api_key, user,
    model, service_tier, context_band, region, speed
"""
# What makes two rows the same record. It is hashed once here, since models join and sort on it.
_IDENTITY: dict[type[records.Record], str] = {
    records.Call: "request_id",
    records.UsageBucket: _PERIOD,
    records.BilledCost: f"{_PERIOD}, cost_type, token_kind",
    records.ExplicitCache: "name, updated_at",
    records.SessionCost: "session_id, stated_at",
    records.Name: "kind, id",
    records.Rejected: "line",
    records.Prompt: "prompt_hash",
    records.PromptBlock: "section_hash + position",
    records.PromptText: "masked_hash",
    records.PromptTurn: "turn_hash",
}

_SQL_TYPES: dict[type[inspect.Type], str] = {
    inspect.BoolType: "boolean",
    inspect.DateTimeType: "timestamp",  # always UTC
    inspect.DateType: "date",
    inspect.DecimalType: "decimal(38,14)",
    inspect.DictType: "varchar",  # JSON text
    inspect.IntType: "bigint",
    inspect.LiteralType: "varchar",
    inspect.StrType: "varchar",
}


@cache
def columns(shape: type[msgspec.Struct]) -> dict[str, str]:
    info = inspect.type_info(shape)
    assert isinstance(info, inspect.StructType)
    return {
        field.name: _SQL_TYPES[
            type(field.type.types[0] if isinstance(field.type, inspect.UnionType) else field.type)
        ]
        for field in info.fields
    }


def columns_ddl(shape: type[msgspec.Struct]) -> str:
    return ", ".join(f'"{name}" {kind}' for name, kind in columns(shape).items() if name != "piece")


def table_ddl(shape: type[msgspec.Struct]) -> str:
    provenance = "file_id bigint, load_id bigint, record_hash bigint, " if shape in RECORD_TABLES else ""
    return provenance + columns_ddl(shape)


def record_hash_sql(kind: type[records.Record]) -> str:
    if kind in FINGERPRINT_TABLES:
        return _IDENTITY[kind]  # a hash already
    identity = _IDENTITY[kind] if kind is records.Call else f"cast(row({_IDENTITY[kind]}) as varchar)"
    return f"cast(md5_number({identity}) >> 66 as bigint)"


def json_columns(shape: type[msgspec.Struct]) -> dict[str, str]:
    """Column types for parsing JSON. A plain timestamp would drop the offset instead of applying it."""
    return {name: "timestamptz" if kind == "timestamp" else kind for name, kind in columns(shape).items()}


def connect(path: Path, spill: Path) -> DuckDBPyConnection:
    """Open the warehouse, creating raw if need be."""
    try:
        db = duckdb.connect(path, config=_CONFIG | {"temp_directory": str(spill)})
    except duckdb.IOException as error:
        if "lock" not in str(error):
            raise
        raise LockedError(
            f"Another program has {path} open. Close it, and point readers at "
            f"marts.duckdb, which never blocks a run.\n{error}"
        ) from None
    _prepare(_configured(db), path)
    return db


def cursor(db: DuckDBPyConnection) -> DuckDBPyConnection:
    """Another connection, for another thread."""
    return _configured(db.cursor())


def _configured(db: DuckDBPyConnection) -> DuckDBPyConnection:
    db.execute("set python_enable_replacements = false")  # a missing table is no Python variable
    db.execute("set TimeZone = 'UTC'; set preserve_insertion_order = false; set enable_progress_bar = false")
    return db


def _prepare(db: DuckDBPyConnection, path: Path) -> None:
    try:
        version = int(states(db)["format_version"])
    except duckdb.CatalogException:
        _create(db)
        return
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has raw format {version}, and this cacheledger reads up to "
            f"{FORMAT_VERSION}. Upgrade cacheledger; nothing was changed."
        )


def _create(db: DuckDBPyConnection) -> None:
    with transaction(db):
        db.execute("create schema raw; create table raw.state (key varchar, value varchar)")
        for shape, table in TABLES.items():
            db.execute(f"create table raw.{table} ({table_ddl(shape)})")
        set_state(db, "format_version", str(FORMAT_VERSION))


@contextmanager
def transaction(db: DuckDBPyConnection) -> Iterator[None]:
    db.begin()
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()


def insert(
    db: DuckDBPyConnection, table: str, structs: Sequence[msgspec.Struct], schema: str = "raw"
) -> None:
    """One JSON parameter: `executemany` takes a millisecond a row."""
    if structs:
        encoder = msgspec.json.Encoder()
        layout, lines = encoder.encode(json_columns(type(structs[0]))), encoder.encode_lines(structs)
        db.execute(
            f"""insert into {schema}.{table} by name select unnest(from_json_strict(line, ?))
            from (select unnest(string_split(?, chr(10))) as line)""",
            [layout.decode(), lines.decode().rstrip()],
        )


def states(db: DuckDBPyConnection) -> dict[str, str]:
    return dict(db.execute("select key, value from raw.state").fetchall())


def settings_state(state: dict[str, str]) -> dict[str, str]:
    """The part that changes whenever the settings tables do."""
    return {key: value for key, value in state.items() if key.startswith("settings.")}


def set_state(db: DuckDBPyConnection, key: str, value: str) -> None:
    db.execute("delete from raw.state where key = ?", [key])
    db.execute("insert into raw.state values (?, ?)", [key, value])


def loaded_files(db: DuckDBPyConnection, condition: str = "true") -> list[LoadedFile]:
    sql = f"select coalesce(to_json(list(files)), '[]') from raw.files where {condition}"
    return msgspec.json.decode(db.execute(sql).fetchall()[0][0], type=list[LoadedFile])


def store_files(db: DuckDBPyConnection, files: Sequence[LoadedFile]) -> None:
    file_ids = msgspec.json.encode([file.file_id for file in files]).decode()
    db.execute("delete from raw.files where file_id in (select unnest(cast(? as bigint[])))", [file_ids])
    insert(db, "files", files)


def replaced_bills(db: DuckDBPyConnection, load_id: int) -> list[tuple[str, ReplacedBill]]:
    """Those of one load, each with its path."""
    found = db.execute(
        """select path, bills from raw.replaced_bills as bills join raw.files using (file_id)
        where bills.load_id = ? order by path, first_date""",
        [load_id],
    )
    return [(path, ReplacedBill(**bill)) for path, bill in found.fetchall()]


def record_load(db: DuckDBPyConnection, load_id: int, changed_from: datetime | None) -> None:
    insert(db, "loads", [Load(load_id=load_id, loaded_at=datetime.now(UTC), changed_from=changed_from)])


def load_names(db: DuckDBPyConnection) -> list[str]:
    """Each load's number and time, which no other workspace shares."""
    names = db.execute("select load_id || '-' || epoch_us(loaded_at) from raw.loads order by load_id")
    return [name for (name,) in names.fetchall()]


def last_load_id(db: DuckDBPyConnection) -> int:
    return int(db.execute("select coalesce(max(load_id), 0) from raw.loads").fetchall()[0][0])


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:16]
