"""What readers yield: one class for each raw table. The tables' columns are derived from these fields.

Counts land as the source reported them, with flags that say what they include. Staging makes them disjoint.
Every datetime carries a time zone. Nothing here may hold prompt text, response text or a secret.
"""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, json

if TYPE_CHECKING:
    import polars

# The loader checks every record against these bounds and sets aside those that break one.
Count = Annotated[int, Meta(ge=0, le=10**14)]
MOST_TOKENS_A_CALL, TOO_LARGE = 10**9, "it counts over a billion tokens in one call"
Label = Annotated[str, Meta(max_length=1024)]
Instant = Annotated[datetime, Meta(tz=True)]
Hash = Annotated[int, Meta(ge=0, lt=2**53)]  # keyed, so that it cannot be used to test a guess
BodyPath = Annotated[str, Meta(pattern=r"^[\w.\[\]]{1,100}$")]  # a place in a request, such as system[0]
# Entries stand between spaces, and their fields between colons.
Entries = Annotated[str, Meta(pattern=r"^[0-9: ]*(?:(?:time|id|number)[0-9: ]*)*$")]
TokenKind = Literal["uncached_input", "cache_read", "cache_write_short", "cache_write_long", "output"]


class Record(Struct, kw_only=True, omit_defaults=True, gc=False):
    line: int = 0  # the loader fills in the line being read, unless the reader names another
    piece: int = 0  # the loader's own: which piece of which file


class Owned(Record, kw_only=True):
    """Who used which model, and who bills for it."""

    model: Label | None = None  # as spelled in the source
    provider: Label | None = None  # the model's maker: a hint, used when the spelling is unknown
    # anthropic, openai, gemini_api, deepseek, bedrock, vertex, azure, openrouter, cursor or another biller.
    # None leaves it to the model's spelling, and then to its maker.
    platform: Label | None = None
    account: Label | None = None
    workspace: Label | None = None
    api_key: Label | None = None  # an id or a name; the loader masks anything shaped like a secret
    user: Label | None = None
    team: Label | None = None
    project: Label | None = None  # an agent's working directory
    tags: dict[Label, Label] | None = None


class Metered(Owned, kw_only=True):
    """The settings that choose a price."""

    service_tier: Label | None = None  # as reported: default, batch, flex-tier, ON_DEMAND_FLEX; window_8h...
    speed: Label | None = None  # "fast" marks fast mode
    region: Label | None = None  # as reported: global, us, eu, us-gov...


class Usage(Metered, kw_only=True):
    input_tokens: Count = 0
    input_includes_reads: bool = False
    input_includes_writes: bool = False
    cache_read_tokens: Count = 0
    cache_write_tokens: Count | None = None  # all lifetimes; None when the source has no such count
    cache_write_long_tokens: Count | None = None  # the 1-hour or 12-hour part; None when it gives no split
    output_tokens: Count = 0
    extra_output_tokens: Count = 0  # billed reasoning that the source counts outside `output_tokens`
    audio_input_tokens: Count = 0  # part of the prompt, cached or not
    audio_read_tokens: Count = 0  # part of `cache_read_tokens`
    web_search_count: Count = 0
    reported_cost_usd: Decimal | None = None
    is_cost_billed: bool = False  # the reported cost is the biller's own charge, not a client's estimate
    is_charged: bool = True
    is_subscription: bool = False  # the record itself says that a flat plan covers it
    agent: Label | None = None  # claude_code, codex, opencode, gemini_cli, cursor
    quirk: Label | None = None  # a reason to doubt the record: an `issue` in the issue remedies seed


class Call(Usage, kw_only=True):
    """One request to a model. Copies that share a `request_id` and an `iteration` count once."""

    request_id: Label  # the provider's response id, else a stable id made from the record's content
    started_at: Instant
    ended_at: Instant | None = None
    iteration: int = 0  # 0 for a whole call; 1, 2... for the separately billed steps of one
    transport_id: Label | None = None  # the HTTP request id, which some sources give instead of a response id
    id_may_repeat: bool = False  # a gateway may have reused the id, so other input counts mean another call
    copy_rank: int = 0  # among copies with equal counts the lowest is the original
    is_rollup: bool = False  # the row sums several requests, so it has no place on a timeline
    conversation_id: Label | None = None  # one growing prompt: each subagent has its own
    thread: Literal["main", "subagent"] | None = None
    follows: Literal["compaction", "clear"] | None = None  # what came just before, in this conversation
    client_version: Label | None = None
    effort: Label | None = None
    diagnosis: Label | None = None  # the provider's own reason for a miss, as reported
    explicit_cache: Label | None = None  # the name of the Gemini cache that the request used
    prompt_hash: Hash | None = None  # names its `Prompt`, where the request was logged
    called_tools: Label | None = None  # their names, between spaces; None where the log cannot show them


class Fingerprint(Record, kw_only=True):
    """A part of a prompt's shape. It is named by its content. Sizes and offsets are bytes of text."""


class Prompt(Fingerprint, kw_only=True):
    """Four sections of blocks, and then a chain of turns. The opening is the messages before any reply."""

    prompt_hash: Hash
    key_id: Label  # hashes under different keys cannot be compared
    tools_hash: Hash
    system_hash: Hash
    settings_hash: Hash
    opening_hash: Hash
    last_turn_hash: Hash  # of the masked opening, where there are no turns
    tools_end: Count
    system_end: Count
    opening_end: Count
    size: Count
    block_count: Count
    last_path: BodyPath
    breakpoints: Entries  # offset:blocks before it
    is_long_lived: bool  # its last breakpoint asks for the long lifetime
    is_explicit_only: bool  # it turns off the breakpoints that OpenAI would add
    # Prompts that share one of these are alike enough to compare.
    loose_head_hash: Hash  # the masked tools, in any order, and the masked system text
    middle_hash: Hash  # a piece from the middle of the opening or, if that is short, of the system text
    lead_hash: Hash  # the opening's first piece


class PromptBlock(Fingerprint, kw_only=True):
    """A tool, a setting, or a block of content in the system text or the opening."""

    section_hash: Hash
    position: Count
    path: BodyPath
    index_in_path: Count  # a message may have several blocks
    tool_name: Label | None = None
    start_offset: Count  # within the section
    size: Count
    exact_hash: Hash
    sorted_hash: Hash  # with JSON keys in order
    masked_hash: Hash  # and with its volatile values masked
    volatile_values: Entries  # kind:line:offset:hash


class PromptText(Fingerprint, kw_only=True):
    """A long block's text, cut at points that its content chooses."""

    masked_hash: Hash
    pieces: Entries  # hash:offset:size:first line:last line


class PromptTurn(Fingerprint, kw_only=True):
    """A message after the opening. Its hash covers all the turns before it, so turns form a tree."""

    turn_hash: Hash
    parent_hash: Hash
    position: Count
    path: BodyPath
    is_reply: bool  # the model wrote it
    size: Count
    end_offset: Count  # from the opening's end
    sorted_hash: Hash  # of this message alone
    masked_hash: Hash
    pair_hash: Hash  # of this message and the one before, which finds it again in another history
    # The time and the last turn of the file's first call that held it.
    seen_at: Instant | None = None
    last_turn_hash: Hash | None = None


class UsageBucket(Usage, kw_only=True):
    """A row of a provider's usage report. Rows repeated inside one export add up."""

    period_start: Instant
    period_end: Instant
    own_date: date | None = None  # a daily bucket's date, as the export has it
    # The dimensions that the export has, from: api_key_id, api_key_name, workspace_id, workspace_name, user,
    # model, service_tier, context_band, region, speed. Comma-separated, in that order.
    grouped_by: Label
    context_band: Literal["base", "long"] | None = None
    request_count: Count | None = None


class BilledCost(Metered, kw_only=True):
    """A row of a provider's bill. Rows repeated inside one export add up."""

    period_start: Instant
    period_end: Instant
    own_date: date | None = None
    grouped_by: Label  # as for usage, and then token_kind
    context_band: Literal["base", "long"] | None = None
    cost_type: Literal["tokens", "web_search", "storage", "fee", "capacity", "credit", "unitemised"]
    token_kind: TokenKind | None = None
    token_count: Count | None = None  # where the bill gives a quantity
    amount: Decimal  # in whole units of the currency, never cents; a credit is negative
    list_amount: Decimal | None = None  # before discounts
    currency: Label = "USD"
    sku: Label | None = None  # as a cloud's or a mapped bill names what was bought
    billing_period: date | None = (
        None  # its first day. Only clouds' bills, whose exports come in parts, have one
    )
    is_replaced: bool = False  # the loader's own: a later export of that period counts instead


class ExplicitCache(Owned, kw_only=True):
    """One sighting of a Gemini `cachedContents` resource. The latest sighting of a name counts."""

    name: Label
    token_count: Count
    created_at: Instant
    updated_at: Instant
    expires_at: Instant
    deleted_at: Instant | None = None


class SessionCost(Record, kw_only=True):
    """An agent's own running total for a session, which checks the sum of that session's calls."""

    session_id: Label  # its calls have this `conversation_id`, or one that starts with it and "/"
    stated_at: Instant
    reported_cost_usd: Decimal


class Name(Record, kw_only=True):
    """The name behind an id in a provider's reports."""

    kind: Literal["api_key", "workspace"]
    id: Label
    name: Label


class Rejected(Record, kw_only=True):
    """A record that was set aside. The reason never quotes it."""

    reason: str


class LeftOut(Record, kw_only=True):
    """How many of a bill's lines were for other services. The count is kept with the file."""

    line_count: int


class RecordColumns(Record, kw_only=True):
    """Many records of one kind, as a column for each field that they fill. A null is the field's default."""

    kind: type[Record]
    frame: "polars.DataFrame"  # tags are JSON text

    def rows(self) -> Iterator[Record]:
        for row in self.frame.iter_rows(named=True):
            fields = {name: value for name, value in row.items() if value is not None}
            yield self.kind(**fields | ({"tags": json.decode(row["tags"])} if "tags" in fields else {}))
