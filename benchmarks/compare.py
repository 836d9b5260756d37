"""Time every interface beside the peers, on simulated inputs, and print the results as Markdown."""

import shutil
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

import click
import duckdb

import peers
from inputs import call_logs, multiply_calls, transcripts
from measure import Timing, in_turn, measure

ROOT, BIN = Path(__file__).resolve().parents[1], Path(sys.executable).parent


class Bench:
    def __init__(self, work: Path, seed: int, rounds: int) -> None:
        self.work, self.seed, self.rounds = work, seed, rounds
        self.workspace = work / "warehouse"

    def made(self, name: str, generate: Callable[[Path], int]) -> tuple[Path, int]:
        """An input and its number of calls. It is kept for the next run."""
        folder, note = self.work / f"{name}-{self.seed}", self.work / f"{name}-{self.seed}.calls"
        if not (note.exists() and folder.exists()):
            note.write_text(str(generate(folder)))
        return folder, int(note.read_text())

    def transcripts(self, gigabytes: float) -> tuple[Path, int]:
        return self.made(f"{gigabytes}gb", lambda folder: transcripts(folder, gigabytes, self.seed))

    def logs(self, calls: int, **shape: object) -> Path:
        name = "-".join(map(str, [calls, *shape.values()]))
        return self.made(name, lambda folder: call_logs(folder, calls, self.seed, **shape))[0]

    def ours(self, *arguments: object) -> Timing:
        return measure([BIN / "cacheledger", "--dir", self.workspace, *arguments], self.work)

    def afresh(self, *arguments: object) -> Timing:
        shutil.rmtree(self.workspace, ignore_errors=True)
        return self.ours(*arguments)

    def dbt(self, *arguments: str) -> Timing:
        output = self.workspace / ".cache/dbt"
        places = {
            "DBT_PROJECT_DIR": ROOT,
            "DBT_PROFILES_DIR": ROOT,
            "DBT_TARGET_PATH": output,
            "DBT_LOG_PATH": output,
        }
        return measure([BIN / "dbt", *arguments], self.work, places | {"CACHELEDGER_DIR": self.workspace})

    def readers_of_marts(self) -> dict[str, Callable[[], Timing]]:
        with duckdb.connect(self.workspace / "marts.duckdb", read_only=True) as db:
            ((longest,),) = db.sql(
                "select arg_max(conversation_id, request_count) from fct_conversations"
            ).fetchall()
        query = "select model, median(total_input_tokens) from fct_requests group by model"
        return {
            "report": partial(self.ours, "report"),
            "report --format html": partial(self.ours, "report", "--format", "html"),
            "sql, over every call": partial(self.ours, "sql", query),
            "advise": partial(self.ours, "advise"),
            "explain": partial(self.ours, "explain", longest),
        }

    @cached_property
    def token_bill_calls_a_second(self) -> float:
        folder, calls = self.transcripts(0.2)
        return calls / peers.token_bill(self.work, folder).seconds


def show(title: str, timings: dict[str, Timing], peer_seconds: dict[str, float]) -> None:
    """A ratio is the peer's time over ours: above 1, we are faster."""
    headings = ["", "Seconds", "Peak MB", *(f"× {peer}" for peer in peer_seconds)]
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for name, timing in timings.items():
        ratios = "".join(f" {seconds / timing.seconds:,.1f} |" for seconds in peer_seconds.values())
        print(f"| {name} | {timing.seconds:.2f} | {timing.megabytes:,.0f} |{ratios}", flush=True)


def agent_logs(bench: Bench, gigabytes: float) -> None:
    folder, calls = bench.transcripts(gigabytes)
    first = {
        "ccusage": partial(peers.ccusage, bench.work, folder),
        "load": partial(bench.afresh, "load", folder),
        "first run": partial(bench.afresh, "run", folder),
        "run, nothing new": partial(bench.ours, "run", folder),
    }
    timings = in_turn(first, bench.rounds)
    later = {"publish": partial(bench.ours, "publish"), "dbt build, all tests": partial(bench.dbt, "build")}
    timings |= in_turn(bench.readers_of_marts() | later, bench.rounds)
    peer_seconds = {"ccusage": timings["ccusage"].seconds}
    if gigabytes <= 2:
        timings["Token Bill, once"] = peers.token_bill(bench.work, folder)
        peer_seconds["Token Bill"] = timings["Token Bill, once"].seconds
    show(f"{gigabytes:g} GB of transcripts, {calls:,} calls", timings, peer_seconds)


def many_calls(bench: Bench, calls: int) -> None:
    timings = {"load": bench.afresh("load", bench.logs(calls))}
    timings |= in_turn({"full build": partial(bench.ours, "build", "--full-refresh")}, bench.rounds)
    timings["publish"] = bench.ours("publish")
    timings |= in_turn(bench.readers_of_marts(), bench.rounds)
    days = (bench.logs(calls // 30, days=1, first_day=day) for day in range(30, 30 + bench.rounds))
    next_day = {
        "one more day: load": lambda: bench.ours("load", next(days)),
        "one more day: build": partial(bench.ours, "build"),
        "one more day: publish": partial(bench.ours, "publish"),
    }
    timings |= in_turn(next_day, bench.rounds)
    show(
        f"{calls:,} calls in 30 days", timings, {"Token Bill's rate": calls / bench.token_bill_calls_a_second}
    )


def lopsided(bench: Bench) -> None:
    timings = {}
    for shape in ("teams", "one_workspace", "one_conversation"):
        for calls in (100_000, 1_000_000):
            bench.afresh("load", bench.logs(calls, shape=shape))
            timings[f"{shape}, {calls:,} calls"] = bench.ours("build")
    show("A full build of lopsided traffic", timings, {})


def hundred_million(bench: Bench) -> None:
    bench.afresh("load", bench.logs(10**7))
    multiply_calls(bench.workspace / "warehouse.duckdb", times=10)
    with duckdb.connect(bench.workspace / "warehouse.duckdb", read_only=True) as db:
        ((calls,),) = db.sql("select count(*) from raw.calls").fetchall()
    capped = ["prlimit", f"--data={8 * 10**9}", BIN / "cacheledger", "--dir", bench.workspace]
    timings = {name: measure([*capped, name], bench.work) for name in ("build", "publish", "report")}
    show(f"{calls:,} calls in 300 days, capped at 8 GB", timings, {})


SUITES: dict[str, Callable[[Bench], None]] = {
    "small": partial(agent_logs, gigabytes=0.02),
    "2gb": partial(agent_logs, gigabytes=2),
    "1m": partial(many_calls, calls=10**6),
    "10m": partial(many_calls, calls=10**7),
    "lopsided": lopsided,
    "10gb": partial(agent_logs, gigabytes=10),
}
ON_REQUEST = {"100m": hundred_million}  # it needs 60 GB of disk


@click.command(help=__doc__)
@click.argument("suites", nargs=-1, type=click.Choice([*SUITES, *ON_REQUEST]))
@click.option("--work", type=click.Path(path_type=Path, resolve_path=True), default=ROOT / "target/bench")
@click.option("--seed", default=1)
@click.option("--rounds", default=3)
def main(suites: tuple[str, ...], work: Path, seed: int, rounds: int) -> None:
    work.mkdir(parents=True, exist_ok=True)
    bench = Bench(work, seed, rounds)
    for suite in suites or SUITES:
        (SUITES | ON_REQUEST)[suite](bench)


if __name__ == "__main__":
    main()
