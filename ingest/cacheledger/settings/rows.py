"""Settings as raw tables hold them, so that models read only sources and seeds."""

from datetime import date
from decimal import Decimal

from msgspec import Struct

from cacheledger.records import Instant


class GeneralSettings(Struct, kw_only=True):
    time_zone: str


class SourceSettings(Struct, kw_only=True):
    source: str
    provider: str | None = None
    platform: str | None = None
    account: str | None = None
    team: str | None = None
    region: str | None = None
    monthly_fee_usd: Decimal | None = None
    subscribed_users: int | None = None
    subscribed_from: date | None = None
    subscribed_to: date | None = None


class SourceLink(Struct, kw_only=True):
    source: str
    setting: str  # covered_by or provider_key
    value: str


class TeamRule(Struct, kw_only=True):
    line: int  # the first match wins
    field: str  # api_key, workspace, user, project, source, account, team or tag
    tag: str | None = None
    regex: str  # the glob pattern, anchored, in syntax that RE2 and Java share
    literal: str = ""  # lower-case text that every match holds
    team: str
    valid_from: date | None = None
    valid_to: date | None = None  # the last day covered


class UserPrice(Struct, kw_only=True):
    """Either a discount or rates. docs/prices.md says what a blank covers and inherits."""

    line: int
    platform: str | None = None
    provider: str | None = None
    model: str | None = None
    service_tier: str | None = None
    region: str | None = None
    is_peak: bool | None = None
    context_band: str | None = None
    valid_from: Instant | None = None
    valid_to: Instant | None = None  # the first instant not covered
    discount_percent: Decimal | None = None
    input_rate: Decimal | None = None
    read_rate: Decimal | None = None
    write_rate: Decimal | None = None
    long_write_rate: Decimal | None = None
    output_rate: Decimal | None = None
    audio_input_rate: Decimal | None = None
    audio_read_rate: Decimal | None = None
    storage_rate: Decimal | None = None
    search_rate: Decimal | None = None


class UserAlias(Struct, kw_only=True):
    line: int
    alias: str
    model: str
    platform: str | None = None
