"""When an application's calls start, on a simulated clock. Each shape is a function of a random source."""

from dataclasses import dataclass
from datetime import UTC, datetime

START = datetime(2026, 11, 10, 6, tzinfo=UTC).timestamp()
BRISK, SLOW = (20, 100), (7 * 60, 25 * 60)


@dataclass(frozen=True)
class Slot:
    conversation: int
    starts: tuple[float, ...]  # of the conversation's calls, up to this one
    batch: int | None = None  # calls of a fan-out share one

    @property
    def at(self):
        return self.starts[-1]


def _starts(random, first, count, pauses):
    starts = [round(first, 3)]
    while len(starts) < count:
        starts.append(round(starts[-1] + random.uniform(*pauses), 3))
    return tuple(starts)


def chats(count=5, turns=8, pauses=BRISK):
    """Conversations that overlap, and differ a little in length."""

    def slots(random):
        for number, first in enumerate(_starts(random, START, count, (40, 200))):
            starts = _starts(random, first, turns + random.randint(-1, 1), pauses)
            yield from (Slot(number, starts[: turn + 1]) for turn in range(len(starts)))

    return slots


def one_shots(count=36, pauses=BRISK):
    return lambda random: [Slot(n, (at,)) for n, at in enumerate(_starts(random, START, count, pauses))]


def fan_outs(count=5, width=8, first_goes_ahead=False):
    def slots(random):
        for batch, first in enumerate(_starts(random, START, count, (100, 240))):
            for n, at in enumerate(_starts(random, first, width, (0.005, 0.05))):
                yield Slot(batch * width + n, (at + 15 * (first_goes_ahead and n > 0),), batch)

    return slots
