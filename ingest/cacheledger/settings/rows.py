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
    covered_by: str | None = None
    monthly_fee_usd: Decimal | None = None
    subscribed_users: int | None = None
    subscribed_from: date | None = None
    subscribed_to: date | None = None


class TeamRule(Struct, kw_only=True):
    line: int  # the first match wins
    field: str  # api_key, workspace, user, project, source or tag
    tag: str | None = None
    regex: str  # the glob pattern, anchored, in syntax that RE2 and Java share
    team: str
    valid_from: date | None = None
    valid_to: date | None = None  # the last day covered


class UserPrice(Struct, kw_only=True):
    line: int
    model: str | None = None
    valid_from: Instant | None = None


class UserAlias(Struct, kw_only=True):
    line: int
    alias: str
    model: str
