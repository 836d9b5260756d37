"""Save a report as one file a day, so that no bucket is ever split between files."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import msgspec

from cacheledger.pull.client import Client
from cacheledger.pull.providers import Query, Report
from cacheledger.pull.saving import save_json

DAY = timedelta(days=1)
SETTLING_TIME = timedelta(days=3)  # for so long after its end, a day's figures may still change
_BUCKETS_A_DAY = {"1d": 1, "1h": 24}


class _SavedDay(msgspec.Struct):
    query: Query
    fetched_at: datetime
    data: list[msgspec.Raw]


class _Bucket(msgspec.Struct):
    starting_at: datetime | None = None
    start_time: datetime | None = None  # seconds since 1970


class DailyReport:
    def __init__(self, report: Report, folder: Path, bucket_width: str) -> None:
        self._report, self._folder = report, folder
        self._query: Query = {"bucket_width": bucket_width, "group_by[]": list(report.group_by)}
        self._most_buckets = report.most_buckets[bucket_width]
        self._most_days = self._most_buckets // _BUCKETS_A_DAY[bucket_width]

    def first_saved_day(self) -> date | None:
        for path in sorted(self._folder.glob("*.json")):
            with suppress(ValueError):
                return date.fromisoformat(path.stem)
        return None

    def update(self, client: Client, since: date, until: date, now: datetime) -> Iterator[Path]:
        """Fetch the days that are missing or were not yet settled, oldest first."""
        for first, last in reversed(self._windows(since, until)):
            for day, buckets in sorted(self._fetch(client, first, last).items()):
                save_json(self._path(day), _SavedDay(self._query, now, buckets))
                yield self._path(day)

    def _windows(self, since: date, until: date) -> list[tuple[date, date]]:
        """Runs of days to fetch, newest first, each short enough for one page."""
        windows: list[tuple[date, date]] = []
        for day in (until - back * DAY for back in range((until - since).days + 1)):
            if self._is_settled(day):
                continue
            if windows and windows[-1][0] == day + DAY and (windows[-1][1] - day).days < self._most_days:
                windows[-1] = day, windows[-1][1]
            else:
                windows.append((day, day))
        return windows

    def _is_settled(self, day: date) -> bool:
        try:
            saved = msgspec.json.decode(self._path(day).read_bytes(), type=_SavedDay)
        except (OSError, ValueError):
            return False
        return saved.query == self._query and saved.fetched_at >= _midnight(day + DAY) + SETTLING_TIME

    def _fetch(self, client: Client, first: date, last: date) -> dict[date, list[msgspec.Raw]]:
        times = client.provider.time_range(_midnight(first), _midnight(last + DAY))
        query = self._query | times | {"limit": self._most_buckets}
        days = defaultdict(list)
        for text in client.entries(self._report.path, query, "page"):
            day = _day_of(text)
            if day is None:
                raise client.failure(self._report.path, "answered with a bucket that has no start")
            if first <= day <= last:  # part of another day must not replace the whole of it
                days[day].append(text)
        return days

    def _path(self, day: date) -> Path:
        return self._folder / f"{day}.json"


def _day_of(text: msgspec.Raw) -> date | None:
    try:
        bucket = msgspec.json.decode(text, type=_Bucket, strict=False)
    except ValueError:
        return None
    start = bucket.starting_at or bucket.start_time
    return start.date() if start else None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
