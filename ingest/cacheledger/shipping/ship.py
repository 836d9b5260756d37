"""Make Trino's raw tables equal ours, by comparing the two and sending what differs.

Trino has no transaction across tables. So `state` is emptied first and filled last, and the models refuse
to build while it is empty.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import msgspec
from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.errors import UserError
from cacheledger.shipping.server import Columns, Destination, Server, connect
from cacheledger.sql import quoted
from cacheledger.workspace import Workspace

_KEPT_TABLES = ("state", "loads", *raw.RECORD_TABLES.values())
_REPLACED_TABLES = tuple(table for table in raw.TABLES.values() if table not in _KEPT_TABLES)
# A part is what one load took from one file. Later loads may delete its rows, but never add or edit any.
_PARTS = """
    select load_id, file_id, count(*), sum(record_hash % 1000000007), sum(line) from {}
    group by load_id, file_id
"""
_PARTS_PER_DELETE = 500


@dataclass
class Shipment:
    sent_records: int = 0
    deleted_records: int = 0


def ship(workspace: Workspace, destination: Destination) -> Shipment:
    """The caller holds the workspace's lock."""
    db, shipment = workspace.db, Shipment()
    with connect(destination) as server:
        server.rows(f"create schema if not exists {quoted(destination.schema)}")
        _refuse_foreign_tables(server)
        for table in ("state", "loads"):
            server.create(table, _columns(db, table))
        last_load_id = _last_shared_load(db, server)
        shipped_state = dict(server.rows("select key, value from state"))
        server.rows("delete from state")

        state = raw.states(db)
        for table in raw.RECORD_TABLES.values():
            if last_load_id < int(
                state.get(raw.UPGRADE_LOAD, 0)
            ):  # its columns and rows are of an older format
                server.rows(f"drop table if exists {table}")
            server.create(table, _columns(db, table))
        _send(db, server, "loads", f"load_id > {last_load_id}")
        for table in raw.RECORD_TABLES.values():
            _mirror_records(db, server, table, shipment)
        for table in _REPLACED_TABLES:
            key = f"shipped.{table}"
            state[key] = raw.digest([_columns(db, table), sorted(_json_rows(db, table))])
            if state[key] != shipped_state.get(key):
                server.rows(f"drop table if exists {table}")
                server.create(table, _columns(db, table))
                _send(db, server, table)
        pairs = (msgspec.json.encode(pair).decode() for pair in state.items())
        server.insert("state", _columns(db, "state"), pairs)
    return shipment


def _refuse_foreign_tables(server: Server) -> None:
    """Shipping drops tables with names as common as `files`."""
    tables = {name for (name,) in server.rows("show tables")}
    if tables and not ("state" in tables and tables <= {*_KEPT_TABLES, *_REPLACED_TABLES}):
        raise UserError(f"{server.destination} holds other tables. Name an empty schema with --raw-schema.")


def _last_shared_load(db: DuckDBPyConnection, server: Server) -> int:
    loads = "select load_id, loaded_at from {}"
    theirs = set(server.rows(loads.format("loads")))
    if not theirs <= set(db.execute(loads.format("raw.loads")).fetchall()):
        raise UserError(
            f"{server.destination} holds loads that this workspace never made, which shipping would delete. "
            "Name another schema with --raw-schema, or drop this one and build with --full-refresh."
        )
    return int(max((load_id for load_id, _ in theirs), default=0))


def _mirror_records(db: DuckDBPyConnection, server: Server, table: str, shipment: Shipment) -> None:
    ours = set(db.execute(_PARTS.format(f"raw.{table}")).fetchall())
    theirs = set(server.rows(_PARTS.format(table)))
    stale = sorted(theirs - ours)
    for start in range(0, len(stale), _PARTS_PER_DELETE):
        parts = stale[start : start + _PARTS_PER_DELETE]
        # The range lets Iceberg pass over data files.
        shipment.deleted_records += server.rows(
            f"delete from {table} where load_id between {parts[0][0]} and {parts[-1][0]} and {_among(parts)}"
        )[0][0]
    if missing := list(ours - theirs):
        shipment.sent_records += _send(db, server, table, _among(missing))


def _among(parts: list[tuple[int, ...]]) -> str:
    """One number for each part, because both engines look up a list of numbers quickly."""
    keys = ", ".join(str(load_id * 2**32 + file_id) for load_id, file_id, *_ in parts)
    return f"load_id * {2**32} + file_id in ({keys})"


def _send(db: DuckDBPyConnection, server: Server, table: str, condition: str = "true") -> int:
    return server.insert(table, _columns(db, table), _json_rows(db, table, condition))


def _json_rows(db: DuckDBPyConnection, table: str, condition: str = "true") -> Iterator[str]:
    texts = ", ".join(f"cast({quoted(name)} as varchar)" for name in _columns(db, table))
    db.execute(f"select to_json([{texts}]) from raw.{table} where {condition}")
    for (row,) in chain.from_iterable(iter(lambda: db.fetchmany(10_000), [])):
        yield row


def _columns(db: DuckDBPyConnection, table: str) -> Columns:
    """A bare timestamp keeps only milliseconds on Trino."""
    described = db.execute(f"describe raw.{table}").fetchall()
    return {name: "timestamp(6)" if kind == "TIMESTAMP" else kind for name, kind, *_ in described}
