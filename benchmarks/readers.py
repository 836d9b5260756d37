"""Time `cacheledger load` on simulated input in every format, and print the results as Markdown."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import duckdb

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/python"))  # the builders of inputs

from cacheledger.raw import RECORD_TABLES
from cacheledger.readers import READERS
from cacheledger.records import Rejected
from compare import BIN, ROOT
from formats import BLOCK, GENERATORS
from measure import Timing, measure

NAMES = [reader.name for reader in READERS]


def landed(workspace: Path) -> dict[str, int]:
    """The records of each format, leaving out those that were set aside."""
    tables = [table for kind, table in RECORD_TABLES.items() if kind is not Rejected]
    records = " union all ".join(f"select file_id from raw.{table}" for table in tables)
    with duckdb.connect(workspace / "warehouse.duckdb", read_only=True) as db:
        query = f"select format, count(*) from ({records}) join raw.files using (file_id) group by format"
        return dict(db.sql(query).fetchall())


def time_load(name: str, records: int, work: Path) -> Timing:
    with TemporaryDirectory(dir=work) as scratch:
        workspace = Path(scratch)
        (folder := workspace / "input").mkdir()
        GENERATORS[name](folder, records // BLOCK)
        timing = measure([BIN / "cacheledger", "--dir", workspace, "load", folder], workspace)
        if (found := landed(workspace)) != {name: records}:
            raise click.ClickException(f"{name}: expected {records:,} records, but these landed: {found}")
    return timing


@click.command(help=__doc__)
@click.argument("words", nargs=-1, metavar="[FORMAT]...")
@click.option("--records", "sizes", type=int, multiple=True, help=f"One or more multiples of {BLOCK}.")
@click.option("--work", type=click.Path(path_type=Path, resolve_path=True), default=ROOT / "target/bench")
def main(words: tuple[str, ...], sizes: tuple[int, ...], work: Path) -> None:
    # An option takes one value, so in `--records 1000 50000` the second arrives among the formats.
    sizes = (*sizes, *(int(word) for word in words if word.isdecimal())) or (1_000, 1_000_000)
    names = [word for word in words if not word.isdecimal()] or NAMES
    if missing := [name for name in (*NAMES, *names) if name not in GENERATORS]:
        raise click.ClickException(f"benchmarks/formats.py has no generator for {missing[0]}.")
    if any(size < BLOCK or size % BLOCK for size in sizes):
        raise click.BadParameter(f"must be a multiple of {BLOCK}", param_hint="--records")
    work.mkdir(parents=True, exist_ok=True)
    headings = "".join(f" Seconds, {size:,} | Peak MB, {size:,} |" for size in sizes)
    print(f"\n### Loading each format\n\n| Format |{headings}\n|---|{'--:|--:|' * len(sizes)}")
    for name in names:
        timings = [time_load(name, size, work) for size in sizes]
        cells = "".join(f" {timing.seconds:.2f} | {timing.megabytes:,.0f} |" for timing in timings)
        print(f"| {name} |{cells}", flush=True)


if __name__ == "__main__":
    main()
