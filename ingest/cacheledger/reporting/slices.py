"""The dimensions that usage can be grouped and filtered by, and the marts that hold them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from cacheledger.errors import UserError
from cacheledger.sql import literal, quoted

DAILY_KEYS = ("team", "provider", "platform", "model", "cost_basis")
WORKLOAD_KEYS = (*DAILY_KEYS, "workload")  # the unit of advice
_LABELS = ("source", "account", "workspace", "api_key", "project", "agent", "service_tier", "region")
# What people type, and the column that it stands for.
COLUMNS = {name: name for name in (*WORKLOAD_KEYS, *_LABELS)} | {
    "user": "user_name",
    "version": "client_version",
    "conversation": "conversation_id",
    "day": "usage_date",
    "week": "week",
    "month": "month",
}
PERIODS = ("usage_date", "week", "month")
CONTEXT = "context"  # the size of the prompt, which only `report --by` takes
_TAG = "tag:"

# Only calls have tags and conversations. One that wrote nothing has no row in the ledger, and no waste.
_CALLS_AND_THE_REST = """(
    select
        calls.*,
        1 as request_count,
        writes.waste_reason,
        0 * calls.cost_usd as storage_cost_usd,
        0 * calls.cost_usd as idle_storage_usd,
        coalesce(writes.read_back_tokens, 0 * calls.cache_write_tokens) as read_back_tokens,
        coalesce(writes.wasted_tokens, 0 * calls.cache_write_tokens) as wasted_tokens,
        coalesce(writes.open_tokens, 0 * calls.cache_write_tokens) as open_tokens,
        coalesce(writes.unknown_tokens, 0 * calls.cache_write_tokens) as unknown_tokens,
        coalesce(writes.wasted_usd, 0 * calls.write_premium_usd) as wasted_usd,
        coalesce(writes.unknown_usd, 0 * calls.write_premium_usd) as unknown_usd
    from fct_requests as calls
    left join fct_cache_writes as writes using (call_id)
    union all by name
    select *, 'beyond_all_reads' as waste_reason from fct_usage_beyond_calls
)"""

_SIZES_AND_THE_REST = """(
    select *, 0 * cost_usd as storage_cost_usd, 0 * cost_usd as idle_storage_usd from fct_context_usage
    union all by name
    from fct_usage_beyond_calls
)"""


def dimension(name: str) -> str:
    """The column for a name that someone typed. Only a tag's name keeps its letter case."""
    key = name.strip().lower()
    if key.startswith(_TAG) and (tag := name.strip()[len(_TAG) :].strip()):
        return _TAG + tag
    if key in COLUMNS or key in COLUMNS.values():
        return COLUMNS.get(key, key)
    raise ValueError(f"{name.strip()} is not one of {', '.join(COLUMNS)} or tag:NAME")


def expression(column: str) -> str:
    if column.startswith(_TAG):
        pointer = "/" + column.removeprefix(_TAG).replace("~", "~0").replace("/", "~1")
        return f"json_extract_string(tags, {literal(pointer)})"
    return (
        f"cast(date_trunc('{column}', usage_date) as date)" if column in ("week", "month") else quoted(column)
    )


def usage_with(columns: Iterable[str]) -> str:
    """All usage, from the smallest marts that have these columns."""
    names = set(columns)
    needs_calls = any(name.startswith(_TAG) or name in ("conversation_id", "waste_reason") for name in names)
    if CONTEXT in names:
        if needs_calls:
            raise UserError(
                "context cannot be combined with a tag or a conversation. Try `cacheledger explain`."
            )
        return _SIZES_AND_THE_REST
    return _CALLS_AND_THE_REST if needs_calls else "fct_usage"


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None  # the last day shown
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)  # a column must have one of its values

    def __bool__(self) -> bool:
        return bool(self.since or self.until or self.values)

    @property
    def sql(self) -> str:
        """With literals, because a query with parameters is planned twice."""
        conditions = [_condition(column, values) for column, values in self.values.items()]
        conditions += [f"usage_date >= date '{self.since}'"] if self.since else []
        conditions += [f"usage_date <= date '{self.until}'"] if self.until else []
        return " and ".join(conditions) or "true"

    @property
    def usage(self) -> str:
        return f"(from {usage_with(self.values)} where {self.sql})"

    @property
    def calls(self) -> str:
        return f"(from fct_requests where {self.sql})"

    @property
    def has_tags(self) -> bool:
        return any(name.startswith(_TAG) for name in self.values)

    def by_workload(self, mart: str) -> str:
        """A mart by workload and day. A finer filter chooses the workloads that have such usage."""
        if self.are_within(WORKLOAD_KEYS + PERIODS):
            return f"(from {mart} where {self.sql})"
        keys = ", ".join(("usage_date", *WORKLOAD_KEYS))
        return f"(from {mart} semi join {self.usage} using ({keys}))"

    def are_within(self, columns: Iterable[str]) -> bool:
        return self.values.keys() <= set(columns)


def _condition(column: str, values: Sequence[str]) -> str:
    """A period is named by any of its days. An empty value stands for usage that lacks the dimension."""
    if column in PERIODS:
        unit = "day" if column == "usage_date" else column
        starts = ", ".join(f"date_trunc('{unit}', date {literal(value)})" for value in values)
        return f"date_trunc('{unit}', usage_date) in ({starts})"
    return f"coalesce({expression(column)}, '') in ({', '.join(map(literal, values))})"
