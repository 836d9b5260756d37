"""OpenRouter's activity CSV: one row a call, with cache reads but no count of writes."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.files.table import Row, find_table, require_table
from cacheledger.readers.reader import Reader
from cacheledger.records import Call, Record

_NEEDED = ("generation_id", "created_at", "tokens_prompt", "tokens_completion", "tokens_cached")
_TIME_IN_ID = re.compile(r"gen-(\d{10})-")


def _started_at(row: Row, generation_id: str) -> datetime:
    """Excel saves these times as `23:48.8`, with no date. The id holds the time to about two seconds."""
    try:
        return row.required_instant("created_at")
    except (BadRecord, BadFile):
        if seconds := _TIME_IN_ID.match(generation_id):
            return datetime.fromtimestamp(int(seconds[1]), UTC)
        raise


def _call(row: Row) -> Iterator[Record]:
    generation_id, model, app = row.text("generation_id"), row.text("model_permaslug"), row.text("app_name")
    if generation_id is None:
        raise BadRecord("`generation_id` is blank")
    started_at, milliseconds = _started_at(row, generation_id), row.count("generation_time_ms")
    # With the customer's own key the upstream provider bills the tokens, and OpenRouter only a fee.
    upstream_cost, cost = row.money("byok_usage_inference"), row.money("cost_total")
    reads = row.count("tokens_cached")
    yield Call(
        request_id=generation_id,
        started_at=started_at,
        ended_at=None if milliseconds is None else started_at + timedelta(milliseconds=milliseconds),
        platform="openrouter",
        model=model,
        provider=model.partition("/")[0] if model and "/" in model else None,
        user=row.text("user"),
        api_key=row.text("api_key_name"),
        tags={"app": app} if app else None,
        input_tokens=row.required_count("tokens_prompt"),
        input_includes_reads=True,
        input_includes_writes=True,
        cache_read_tokens=reads or 0,
        output_tokens=row.count("tokens_completion") or 0,
        reported_cost_usd=upstream_cost or cost,
        is_cost_billed=cost is not None and not upstream_cost,
        quirk="cache_counts_missing" if reads is None else None,
    )


def _is_summary(file: InputFile) -> bool:
    return find_table(file, "Date", "Slug", "Usage", "Prompt Tokens") is not None


def _read(file: InputFile) -> Iterator[Record]:
    if _is_summary(file):
        raise BadFile(
            "this OpenRouter summary has no cache counts. "
            "Export the activity with one row a generation, which has a `tokens_cached` column."
        )
    return require_table(file, *_NEEDED, "model_permaslug").records(_call)


READER = Reader(
    "openrouter_activity",
    "OpenRouter activity",
    1,
    lambda file: find_table(file, "generation_id", "tokens_prompt") is not None or _is_summary(file),
    _read,
)
