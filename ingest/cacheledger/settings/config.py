"""cacheledger.toml."""

import json
import tomllib
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

import msgspec

from cacheledger.errors import UserError
from cacheledger.files.options import UNSETTLED_ZONE, ReadOptions

# A word that the models would not know would be priced as global.
_Region = Annotated[
    str, msgspec.Meta(pattern=r"(?i)^(global|regional|government|apac|europe|[a-z]{2}|[a-z]+(-[a-z0-9]+)+)$")
]


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A misspelt key is an error: ignoring it would change the dollars in silence."""


class Subscription(Section, frozen=True):
    monthly_fee_usd: Decimal  # for each user
    users: Annotated[int, msgspec.Meta(gt=0)] | None = None  # default: the users seen in each month
    valid_from: date | None = None
    valid_to: date | None = None  # the last day covered


class Source(ReadOptions, frozen=True, kw_only=True):
    path: str | None = None
    platform: str | None = None
    account: str | None = None
    team: str | None = None
    region: _Region | None = None
    covered_by: str | tuple[str, ...] = ()
    provider_key: str | tuple[str, ...] = ()
    subscription: Subscription | None = None


class Alerts(Section, frozen=True):
    hit_rate_drop: Decimal = Decimal("0.15")
    waste_factor: Decimal = Decimal(3)
    cost_factor: Decimal = Decimal(2)
    bill_gap: Decimal = Decimal("0.02")
    stale_after_days: Annotated[int, msgspec.Meta(ge=0, le=36_500)] = 3
    least_usd: Decimal = Decimal(1)
    least_requests: int = 30
    least_tokens: int = 100_000


class Publishing(Section, frozen=True):
    postgres: str | None = None  # a URI; the password belongs in PGPASSWORD or ~/.pgpass
    postgres_schema: str = "cacheledger"
    parquet: str | None = None  # a folder, relative to the settings file
    parquet_versions: Annotated[int, msgspec.Meta(ge=2)] = 3


class Config(Section, frozen=True):
    time_zone: str = "UTC"
    date_order: Literal["dmy", "mdy"] | None = None  # for CSV files whose source does not say
    sources: dict[str, Source] = {}
    alerts: Alerts = Alerts()
    publish: Publishing = Publishing()

    def read_options(self, source: Source) -> ReadOptions:
        """The source's own, completed by the workspace's."""
        chosen = {field: getattr(source, field) for field in ReadOptions.__struct_fields__}
        chosen["date_order"] = source.date_order or self.date_order
        if not source.log_time_zone and self.time_zone not in ("UTC", "Etc/UTC"):
            chosen["log_time_zone"] = UNSETTLED_ZONE
        return ReadOptions(**chosen)


def read_config(path: Path) -> Config:
    if not path.exists():
        return Config()
    try:
        data = path.read_bytes()
        table = tomllib.loads(data.decode(json.detect_encoding(data)), parse_float=Decimal)
        config = msgspec.convert(table, Config, strict=False)
        ZoneInfo(config.time_zone)
    except ZoneInfoNotFoundError:
        raise UserError(f"{path}: unknown time_zone. Use an IANA name such as Europe/Berlin.") from None
    except ValueError as error:
        raise UserError(f"{path}: {error}. docs/settings.md lists the settings.") from None
    for name, source in config.sources.items():
        if source.log_time_zone and source.log_time_zone not in available_timezones():
            raise UserError(
                f"{path}: source {name} has an unknown log_time_zone. Use a name such as UTC or Asia/Tokyo."
            )
        if source.path is None and (
            source.fields
            or source.date_order
            or source.log_time_zone
            or source.input_includes_cache is not None
        ):
            raise UserError(f"{path}: source {name} says how to read its files, so it needs a `path`.")
    return config
