"""What a file's new content does to the records of those that its path held before.

Usage never shrinks: an earlier record goes only if the new content holds it with as much or more. Bills can.
"""

from duckdb import DuckDBPyConnection

from cacheledger import raw

_TOKENS = """
    input_tokens + cache_read_tokens + coalesce(cache_write_tokens, 0) + output_tokens + extra_output_tokens
"""
# For each table: what else must be equal, beside record_hash, and the size of the rows that share all that.
COMPARED = {
    "calls": (
        "iteration, case when id_may_repeat then (input_tokens, cache_read_tokens) end",
        f"max({_TOKENS})",
    ),
    "usage_buckets": ("platform, grouped_by, is_subscription", f"sum({_TOKENS})"),
    "explicit_caches": ("deleted_at", "0"),
    "session_costs": ("0", "max(reported_cost_usd)"),
    "names": ("name", "0"),
    **dict.fromkeys(raw.FINGERPRINT_TABLES.values(), ("0", "0")),
}


def pair_versions(db: DuckDBPyConnection) -> bool:
    """Pair each file that was just read with the other contents of its path. Returns whether any has."""
    ((pairs,),) = db.execute(
        """create or replace temp table versions as
        select
            fresh.file_id as fresh_id, other.file_id as other_id,
            fresh.reader_version != other.reader_version as is_read_otherwise,
            (fresh.written_ns, fresh.file_id) > (other.written_ns, other.file_id) as is_fresh_later
        from raw.files as fresh join raw.files as other using (path)
        where other.is_superseded and fresh.file_id in (select file_id from placements)"""
    ).fetchall()
    return bool(pairs)


def hand_on_rejections(db: DuckDBPyConnection) -> None:
    """A content that shares records with the new one was rewritten, so its faults are mended or found again.

    They pass to the new content as an earlier reading of it, which this load then replaces.
    """
    hashes = " union all ".join(
        f"select file_id, record_hash from raw.{table}"
        for table in ("calls", "usage_buckets", "billed_costs")
    )
    db.execute(
        f"""update raw.rejected_records set file_id = fresh_id from (
            with hashes as not materialized ({hashes})
            select distinct fresh_id, other_id from versions
            join hashes as other on other.file_id = other_id
            join hashes as fresh on fresh.file_id = fresh_id and fresh.record_hash = other.record_hash
            where other_id in (select file_id from raw.rejected_records)
        ) where file_id = other_id"""
    )


def repeated_rows(table: str) -> str:
    """A query for the rowids of the earlier contents' records that the new contents hold too."""
    key, size = COMPARED[table]
    query = f"""
        with sized as (
            select file_id, record_hash, row({key}) as key, {size} as size, list(rowid) as rowids
            from raw.{table}
            where file_id in (select fresh_id from versions union select other_id from versions)
            group by all
        )
        select unnest(other.rowids)
        from versions
        join sized as other on other.file_id = other_id
        join sized as fresh on fresh.file_id = fresh_id and fresh.record_hash = other.record_hash
        where fresh.key is not distinct from other.key and fresh.size >= other.size
    """
    # A newer reader or mapping may give a call another id, while the content that had the old one is gone.
    renamed = """
        union all select other.rowid
        from versions
        join raw.calls as other on other.file_id = other_id
        join raw.calls as fresh on fresh.file_id = fresh_id and fresh.started_at = other.started_at
        where is_read_otherwise and fresh.output_tokens = other.output_tokens
    """
    return query + renamed if table == "calls" else query


def replace_bills(db: DuckDBPyConnection, load_id: int) -> None:
    """The version that was written later replaces the other, from its first day to its last.

    One with a row that was set aside may have been cut off, and replaces nothing. Clouds' bills, which
    come in parts, are settled in cloud_versions.py.
    """
    db.execute(
        """create or replace temp table replaced as
        with pairs as (
            select
                if(is_fresh_later, fresh_id, other_id) as later_id,
                if(is_fresh_later, other_id, fresh_id) as earlier_id
            from versions
            where later_id not in (select file_id from raw.rejected_records)
        ),
        spans as (
            select file_id, platform, account, min(period_start) as first_at, max(period_end) as end_at
            from raw.billed_costs where file_id in (select later_id from pairs) group by all
        )
        select earlier.rowid as row_id, earlier.*, max(later_id) as later_id
        from pairs
        join spans on spans.file_id = later_id
        join raw.billed_costs as earlier on earlier.file_id = earlier_id
        where (earlier.platform, earlier.account) is not distinct from (spans.platform, spans.account)
            and earlier.period_start >= first_at and earlier.period_end <= end_at
            and earlier.billing_period is null
        group by all"""
    )
    db.execute(
        """insert into raw.replaced_bills by name
        with earlier as (
            select
                file_id, later_id, currency, min(period_start) as first_at, max(period_end) as end_at,
                min(coalesce(own_date, period_start::date)) as first_date,
                max(coalesce(own_date, period_start::date)) as last_date,
                sum(amount) as earlier_amount
            from replaced group by all
        )
        select * exclude (later_id, first_at, end_at), $1 as load_id, (
            select coalesce(sum(amount), 0) from raw.billed_costs as later
            where later.file_id = later_id and later.currency = earlier.currency
                and later.period_start >= first_at and later.period_end <= end_at
        ) as later_amount
        from earlier""",
        [load_id],
    )
    db.execute("delete from raw.billed_costs where rowid in (select row_id from replaced)")


def drop_spent_versions(db: DuckDBPyConnection) -> None:
    """A database that changes all day would otherwise leave a row behind in every load."""
    holders = " union ".join(f"select file_id from raw.{table}" for table in raw.FILE_TABLES)
    db.execute(
        f"""delete from raw.files where is_superseded
        and file_id not in ({holders} union select copy_of from raw.files where copy_of is not null)"""
    )
