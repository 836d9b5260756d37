"""Time building a million fingerprinted calls against the same calls without their fingerprints."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs.fingerprinted import call_logs
from measure import in_turn, measure

CALLS, ROUNDS = 1_000_000, 3


def main() -> None:
    with TemporaryDirectory() as scratch:
        home, names = Path(scratch), ("with", "without")
        call_logs(home / "with", home / "without", CALLS, seed=1)

        def command(name, *arguments):
            return measure(
                [sys.executable, "-m", "cacheledger", "--dir", home / f"{name}.w", *arguments], home
            )

        loads = {name: command(name, "load", home / name) for name in names}
        command("without", "build")  # compiles the project
        builds = in_turn({name: partial(command, name, "build", "--full-refresh") for name in names}, ROUNDS)
        for step, timings in (("load", loads), ("build", builds)):
            own, plain = (timings[name].seconds for name in names)
            print(f"{step}: {own:.1f} s with fingerprints, {plain:.1f} s without ({own / plain:.1f}x)")


if __name__ == "__main__":
    main()
