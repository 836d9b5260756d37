"""The random draws behind traffic. None depends on a caching habit, so a changed habit keeps the traffic."""

from datetime import UTC, datetime
from math import ceil
from random import Random

from cacheledger.demo.rules import DAY, HOUR
from cacheledger.demo.workloads import Every, OfficeHours

_BUSYNESS_BY_HOUR = (1, 1, 1, 1, 1, 1, 2, 5, 12, 18, 20, 19, 13, 16, 20, 20, 17, 12, 7, 4, 3, 2, 2, 1)
_WEEKEND_SHARE = 0.2


class Chance(Random):
    def id(self) -> str:
        return f"{self.getrandbits(128):032x}"

    def near(self, average: int) -> int:
        """A size that is mostly below the average and sometimes far above it."""
        return ceil(average * (0.2 + 2.4 * self.random() ** 2))

    def starts(self, schedule: Every | OfficeHours, midnight: float) -> list[float]:
        if isinstance(schedule, Every):
            first = schedule.from_hour * HOUR
            times = ceil((DAY - first) / schedule.seconds) if schedule.times is None else schedule.times
            return [midnight + first + number * schedule.seconds for number in range(times)]
        is_weekend = datetime.fromtimestamp(midnight, UTC).weekday() >= 5
        expected = schedule.per_weekday * (_WEEKEND_SHARE if is_weekend else 1) * self.uniform(0.85, 1.15)
        hours = self.choices(range(24), _BUSYNESS_BY_HOUR, k=int(expected + self.random()))
        return sorted(midnight + hour * HOUR + self.milliseconds(0, HOUR) for hour in hours)

    def milliseconds(self, least: float, most: float) -> float:
        """A number of seconds, no finer than a log's timestamps."""
        return int((least + (most - least) * self.random()) * 1000) / 1000


def response_seconds(output_tokens: int) -> float:
    return 2 + output_tokens / 100
