"""Bring a warehouse in an earlier raw format to the current one. Every possible record is kept."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from cacheledger import raw, records
from cacheledger.masking import clean_tags, mask_api_key, mask_secrets
from cacheledger.sql import literal

Mask = Callable[[str], str | None]
# By name, because a project that has ours as a package may keep its own relations beside them.
_FORMAT_1_RELATIONS = """
    action_remedies actions build_marks cache_rules catalog_aliases catalog_models dim_models dim_prices
    fct_alerts fct_cache_hit_rate fct_cache_misses fct_cache_savings fct_cache_writes fct_chargeback
    fct_conversations fct_data_issues fct_explicit_caches fct_miss_causes fct_model_comparison
    fct_policy_replay fct_recommendations fct_reconciliation fct_requests fct_subscriptions
    fct_waste_reasons fct_wasted_writes int_advice_candidates int_bills int_cache_storage int_call_costs
    int_call_steps int_call_totals int_calls int_contexts int_coverage int_days int_labels int_merged_calls
    int_model_names int_overlaps int_peak_hours int_plan_fees int_prefix_matches int_priced_calls int_rates
    int_repeated_ids int_report_costs int_report_dates int_report_lines int_report_remainders
    int_report_rows int_report_waste int_reported_models int_resumed_calls int_source_ends int_teams
    int_timeline int_usage int_workload_days int_write_ledger issue_remedies list_prices peak_windows
    platform_terms stg_billed_costs stg_calls stg_explicit_caches stg_usage_buckets thresholds time_spine
"""


def upgrade(db: DuckDBPyConnection, warehouse: Path, scratch: Path) -> None:
    """Closes `db`. The change is one transaction, so a failure leaves the warehouse as it was."""
    is_format_1, was_masked = raw.states(db)["format_version"] == "1", 0
    with raw.transaction(db):
        if is_format_1:
            was_masked = _leave_format_1(db)
        for shape, table in raw.TABLES.items():
            _reshape(db, shape, table)
        db.execute("delete from raw.state where key in ('loaded', 'settings_read', 'built', 'marts_file')")
        load_id = raw.last_load_id(db) + 1
        raw.record_load(db, load_id, raw.BEFORE_ANY_CALL)
        raw.set_state(db, raw.UPGRADE_LOAD, str(load_id))
        raw.set_state(db, "format_version", str(raw.FORMAT_VERSION))
    if was_masked:
        _rewrite(db, warehouse, scratch)
    db.close()


def _leave_format_1(db: DuckDBPyConnection) -> int:
    """Returns how many distinct texts were masked."""
    _split_contents(db)
    covered = db.execute("select source, covered_by from raw.sources where covered_by != ''").fetchall()
    for shape, table in raw.TABLES.items():
        _reshape(db, shape, table)
    for link in covered:
        db.execute("insert into raw.source_links values (?, 'covered_by', ?)", link)
    db.execute("update raw.files set written_ns = modified_ns")
    db.execute(
        f"""update raw.files set problem = ?
        where format is not null and problem is null and file_id not in ({raw.FILES_WITH_RECORDS})""",
        [raw.NO_USAGE],
    )
    _set_aside_impossible_calls(db)
    _drop_models(db)
    return sum(_mask(db, shape, table) for shape, table in raw.TABLES.items())


def _split_contents(db: DuckDBPyConnection) -> None:
    """Format 1 had one row for a path. Records from before its `content_load_id` came from other contents."""
    stored = {name for (name,) in db.execute("show tables from raw").fetchall()}
    tables = [table for table in raw.RECORD_TABLES.values() if table in stored]
    parts = " union ".join(f"select file_id, load_id from raw.{table}" for table in tables)
    db.execute(
        f"""create temp table earlier as
        select
            file_id, parts.load_id,
            (select max(file_id) from raw.files) + row_number() over () as new_id
        from ({parts}) as parts join raw.files using (file_id) where parts.load_id < content_load_id;

        create or replace table raw.files as
        select *, false as is_superseded from raw.files
        union all by name
        select
            new_id as file_id, earlier.load_id, true as is_superseded,
            source, path, format, reader_version, path_team, path_user, path_account
        from earlier join raw.files using (file_id)"""
    )
    for table in tables:
        db.execute(
            f"""update raw.{table} as stored set file_id = new_id from earlier
            where stored.file_id = earlier.file_id and stored.load_id = earlier.load_id"""
        )


def _set_aside_impossible_calls(db: DuckDBPyConnection) -> None:
    """As a load does today. One of them would add millions of dollars."""
    is_impossible = f"""not is_rollup and {records.MOST_TOKENS_A_CALL}
        < greatest(input_tokens, cache_read_tokens, cache_write_tokens, output_tokens)"""
    db.execute(
        f"""insert into raw.rejected_records by name
        select file_id, load_id, record_hash, line, ? as reason from raw.calls where {is_impossible}""",
        [records.TOO_LARGE],
    )
    db.execute(f"delete from raw.calls where {is_impossible}")


def _reshape(db: DuckDBPyConnection, shape: type[msgspec.Struct], table: str) -> None:
    """Give a table today's columns. New ones take their defaults."""
    db.execute(f"create table raw.reshaped ({raw.table_ddl(shape)})")
    old, new = _columns(db, table), _columns(db, "reshaped")
    if old == new:
        db.execute("drop table raw.reshaped")
        return
    if old:
        defaults = {field.name: field.default for field in msgspec.structs.fields(shape)}
        values = []
        for name, kind in new:
            value, default = f'"{name}"' if (name, kind) in old else "null", defaults.get(name)
            values.append(f"coalesce({value}, {default!r})" if isinstance(default, int | str) else value)
        db.execute(f"insert into raw.reshaped select {', '.join(values)} from raw.{table}")
    db.execute(f"drop table if exists raw.{table}; alter table raw.reshaped rename to {table}")


def _columns(db: DuckDBPyConnection, table: str) -> list[tuple[str, str]]:
    return db.execute(
        """select column_name, data_type from duckdb_columns()
        where schema_name = 'raw' and table_name = ? order by column_index""",
        [table],
    ).fetchall()


def _mask(db: DuckDBPyConnection, shape: type[msgspec.Struct], table: str) -> int:
    """Mask as a load does today. Returns how many distinct texts changed."""
    changed = 0
    for column, mask, condition in _masks(shape):
        texts = db.execute(
            f'select distinct "{column}" from raw.{table} where "{column}" != \'\' and {condition}'
        )
        batches = iter(lambda: texts.fetchmany(100_000), [])  # noqa: B023
        pairs = [[text, masked] for batch in batches for (text,) in batch if (masked := mask(text)) != text]
        if pairs:
            changed += len(pairs)
            db.execute(
                f"""update raw.{table} set "{column}" = pair[2]
                from (select unnest(from_json(?, '[["varchar"]]')) as pair)
                where "{column}" = pair[1] and {condition}""",
                [msgspec.json.encode(pairs).decode()],
            )
    if changed and issubclass(shape, records.Record):
        db.execute(f"update raw.{table} set record_hash = {raw.record_hash_sql(shape)}")
    if changed and table == "team_rules":
        db.execute("update raw.team_rules set literal = ''")  # it only speeds matching up, and may hold a key
    return changed


def _masks(shape: type[msgspec.Struct]) -> Iterator[tuple[str, Mask, str]]:
    """Each column of text, its mask, and the rows that the mask is for."""
    special: dict[str, Mask] = {"api_key": mask_api_key, "tags": _clean_tags}
    for column, kind in raw.columns(shape).items():
        if kind == "varchar":
            yield column, special.get(column, mask_secrets), "true"
    if shape is records.Name:
        yield from ((column, mask_api_key, "kind = 'api_key'") for column in ("id", "name"))
    if raw.TABLES[shape] == "team_rules":
        yield "regex", mask_api_key, "field = 'api_key'"


def _clean_tags(text: str) -> str | None:
    cleaned = clean_tags(tags := json.loads(text))
    if cleaned == tags:
        return text
    return msgspec.json.encode(cleaned).decode() if cleaned else None


def _drop_models(db: DuckDBPyConnection) -> None:
    """They hold the keys too, and today's models have other names and schemas. The next build makes those."""
    found = db.execute(
        """select table_name, table_type from information_schema.tables
        where table_schema = 'main' and list_contains(?, table_name)""",
        [_FORMAT_1_RELATIONS.split()],
    ).fetchall()
    for name, kind in found if ("build_marks", "BASE TABLE") in found else []:
        db.execute(f"drop {'view' if kind == 'VIEW' else 'table'} main.{name}")


def _rewrite(db: DuckDBPyConnection, warehouse: Path, scratch: Path) -> None:
    """DuckDB leaves what was overwritten in the file's free blocks, so the keys go only with the file."""
    scratch.mkdir(mode=0o700, exist_ok=True)
    draft = scratch / "upgraded.duckdb"
    db.execute(f"checkpoint; attach {literal(str(draft))} as upgraded")
    db.execute("copy from database warehouse to upgraded; detach upgraded")
    db.close()
    draft.chmod(warehouse.stat().st_mode)
    draft.replace(warehouse)
