"""Move spooled records into the raw tables. The caller holds one transaction around all of it."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from cacheledger import raw, records
from cacheledger.files.input_file import INCOMPLETE_LINE
from cacheledger.loading import cloud_versions, versions
from cacheledger.loading.made_up_ids import settle_made_up_ids
from cacheledger.loading.prompts import drop_repeated_fingerprints
from cacheledger.loading.result import LoadResult, SetAside


class Placement(msgspec.Struct, kw_only=True):
    """Where a piece that was read without failure lies in its file."""

    number: int
    file_id: int
    first_line: int
    kept_lines: int
    is_reread: bool  # by a newer reader or mapping


@dataclass
class Changes:
    files: list[raw.LoadedFile]
    placements: list[Placement]
    has_known_files: bool = False  # if all are new, no record can be replaced
    has_new_owners: bool = False


def land_records(db: DuckDBPyConnection, load_id: int, placements: list[Placement], spool: Path) -> None:
    db.execute(f"create or replace temp table placements ({raw.columns_ddl(Placement)})")
    raw.insert(db, "placements", placements, schema="temp")
    for kind, table in raw.RECORD_TABLES.items():
        if spooled := sorted(str(path) for path in spool.glob(f"{kind.__name__}.*.jsonl")):
            columnar = sorted(str(path) for path in spool.glob(f"{kind.__name__}.*.parquet"))
            parameters = [load_id, spooled, raw.json_columns(kind), *filter(None, [columnar])]
            db.execute(_insert_sql(kind, table, bool(columnar)), parameters)


def land_files(db: DuckDBPyConnection, load_id: int, changes: Changes, result: LoadResult) -> None:
    """After `land_records`: store the files' rows, delete what the new records replace, and note the load."""
    raw.store_files(db, changes.files)
    settle_made_up_ids(db, load_id)
    db.execute(
        f"""create or replace temp table changed as
        select started_at, record_hash, transport_id, file_id from raw.calls where load_id = {load_id}"""
    )
    has_versions = changes.has_known_files and versions.pair_versions(db)
    if has_versions:
        versions.hand_on_rejections(db)
    if result.rejected_count:
        result.set_aside = _newly_set_aside(db, load_id)
    if changes.has_known_files:
        if any(placement.is_reread for placement in changes.placements):
            _delete(db, "calls", _retired_ids(load_id))
        for table in raw.RECORD_TABLES.values():
            _delete(db, table, _reread_rows(table, load_id))
    drop_repeated_fingerprints(db, load_id)
    if has_versions:
        _settle_versions(db, load_id)
    has_cloud_bills = any(file.format in cloud_versions.FORMATS for file in changes.files)
    if has_cloud_bills:
        cloud_versions.settle_exports(db, load_id)
    if has_versions or has_cloud_bills:
        result.replaced_bills = raw.replaced_bills(db, load_id)
    if has_versions or any(file.is_superseded for file in changes.files):
        versions.drop_spent_versions(db)
    changed_from = raw.BEFORE_ANY_CALL if changes.has_new_owners else _earliest_change(db, load_id)
    raw.record_load(db, load_id, changed_from)
    db.execute("drop table changed")


def _settle_versions(db: DuckDBPyConnection, load_id: int) -> None:
    versions.replace_bills(db, load_id)
    for table in versions.COMPARED:
        _delete(db, table, versions.repeated_rows(table))


def _delete(db: DuckDBPyConnection, table: str, rowids: str) -> None:
    if table != "calls":
        db.execute(f"delete from raw.{table} where rowid in ({rowids})")
        return
    db.execute(
        f"""create temp table deleted as
        select rowid as row_id, started_at, record_hash, transport_id, file_id
        from raw.calls where rowid in ({rowids});
        insert into changed select * exclude (row_id) from deleted;
        delete from raw.calls where rowid in (select row_id from deleted);
        drop table deleted"""
    )


def _insert_sql(kind: type[records.Record], table: str, has_columns: bool) -> str:
    values = []
    for field in msgspec.structs.fields(kind):
        value = f'spooled."{field.name}"'
        if field.name == "piece":
            continue
        if field.name == "line":
            value += " + placements.first_line"
        elif raw.columns(kind)[field.name] == "timestamp":
            value = f"make_timestamp(epoch_us({value}))"
        if isinstance(field.default, int | str):  # spooled records leave their defaults out
            value = f"coalesce({value}, {field.default!r})"
        values.append(f'{value} as "{field.name}"')
    columns = "union all by name from read_parquet($4, union_by_name = true)" if has_columns else ""
    return f"""
        insert into raw.{table} by name
        select *, {raw.record_hash_sql(kind)} as record_hash
        from (
            select placements.file_id, $1 as load_id, {", ".join(values)}
            from (from read_json($2, format = 'newline_delimited', columns = $3) {columns}) as spooled
            inner join placements on spooled.piece = placements.number
        )
    """


def _earliest_change(db: DuckDBPyConnection, load_id: int) -> datetime | None:
    """A new copy of a call changes that call too, though a fork may have given the copy a much later time.

    A source's last writes close when it grows, however long ago they were.
    """
    # A table, and then a known start, so that DuckDB can tell which side of each join is the small one.
    ((start,),) = db.execute("select min(started_at) from changed").fetchall()
    earliest: datetime | None = db.execute(
        f"""with earlier as not materialized (from raw.calls where started_at < $1)
        select least(min(started_at), $1) from (
            select started_at from earlier semi join changed using (record_hash)
            union all select started_at from earlier semi join changed using (transport_id)
            union all select max(started_at) from raw.calls join raw.files using (file_id)
            where calls.load_id < {load_id}
                and source in (select source from raw.files semi join changed using (file_id))
            group by source
        )""",
        [start],
    ).fetchall()[0][0]
    return earliest


def _reread_rows(table: str, load_id: int) -> str:
    """The rowids of what this load has read again, from the very same bytes."""
    return f"""
        select stored.rowid from raw.{table} as stored semi join placements
            on placements.file_id = stored.file_id and (stored.line > kept_lines or kept_lines = 0)
        where stored.load_id < {load_id}
    """


def _retired_ids(load_id: int) -> str:
    """The rowids of calls that the new reading gives other ids, also in copies of the log that are gone."""
    return f"""
        with reread as (
            select calls.load_id = {load_id} as is_fresh, record_hash, file_id, line, source
            from raw.calls join raw.files using (file_id)
            where file_id in (select file_id from placements where is_reread)
        ),
        retired as (
            select record_hash, source from reread
            semi join (from reread where is_fresh) using (file_id, line)
            anti join (from reread where is_fresh) using (record_hash)
        )
        select calls.rowid from raw.calls join raw.files using (file_id)
        semi join retired using (record_hash, source)
        where calls.load_id < {load_id}
    """


def _newly_set_aside(db: DuckDBPyConnection, load_id: int) -> list[SetAside]:
    """A last line that is still being written is not lost."""
    found = db.execute(
        """select path, count(*), min(line), min_by(reason, line)
        from (
            select file_id, line, reason from raw.rejected_records where load_id = $1 and reason != $2
            except all select file_id, line, reason from raw.rejected_records where load_id < $1
        ) join raw.files using (file_id)
        group by path order by count(*) desc, path""",
        [load_id, INCOMPLETE_LINE],
    )
    return [SetAside(*row) for row in found.fetchall()]
