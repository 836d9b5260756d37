"""Time a command, and the memory of all its processes together."""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median
from threading import Event, Thread
from time import perf_counter

import psutil


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def measure(command: Sequence[object], home: Path, environment: Mapping[str, object] | None = None) -> Timing:
    """Peers read the home folder, so every command gets a scratch one."""
    variables = os.environ | {
        name: str(value) for name, value in {"HOME": home, **(environment or {})}.items()
    }
    peak, is_done = 0, Event()

    def watch() -> None:
        nonlocal peak
        children = []
        for tick in count(1):
            if is_done.wait(0.02):
                return
            with suppress(psutil.Error):
                if tick % 10 == 0:  # listing them is slow enough to disturb a quick command
                    children = process.children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss for each in (process, *children)))

    started = perf_counter()
    process = psutil.Popen(
        list(map(str, command)), env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    Thread(target=watch, daemon=True).start()
    output, _ = process.communicate()
    seconds = perf_counter() - started
    is_done.set()
    if process.returncode != 0:
        raise SystemExit(f"{command} failed:\n{output.decode()[-2000:]}")
    return Timing(seconds, peak / 10**6)


def in_turn(trials: Mapping[str, Callable[[], Timing]], rounds: int) -> dict[str, Timing]:
    """Median times and peak memory. Taking turns spreads the machine's drift over all the trials."""
    timings = [{name: trial() for name, trial in trials.items()} for _ in range(rounds)]
    return {
        name: Timing(
            median(each[name].seconds for each in timings), max(each[name].megabytes for each in timings)
        )
        for name in trials
    }
