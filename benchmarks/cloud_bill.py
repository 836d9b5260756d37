"""Time `cacheledger load` on a simulated AWS bill in Parquet, beside polars' own filtered scan of it."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import duckdb

from compare import BIN, ROOT
from measure import Timing, in_turn, measure

# One line in a hundred is for Bedrock, and they are spread through the whole file.
BILL = """
with lines as (
    select
        range as n, range % 100 = 0 as is_llm, hash(range) as chance,
        timestamp '2026-11-01' + to_hours(range * 720 // $lines) as started_at,
        (100000000000 + hash(range, 1) % 40)::varchar as account,
        (['input-tokens', 'output-tokens', 'cache-read-input-token-count', 'cache-write-input-token-count'])[
            1 + (hash(range, 2) % 4)::int
        ] as kind,
        (['AmazonEC2', 'AmazonS3', 'AWSLambda', 'AmazonRDS', 'AmazonCloudWatch'])[1 + (chance % 5)::int]
            as other,
        (hash(range, 3) % 1000000) / 1000 as quantity
    from range($lines)
)
select
    md5(n::varchar) as identity_line_item_id,
    timestamp '2026-11-01' as bill_billing_period_start_date,
    'AWS' as bill_billing_entity,
    '999988887777' as bill_payer_account_id,
    account as line_item_usage_account_id,
    'Usage' as line_item_line_item_type,
    started_at as line_item_usage_start_date,
    started_at + interval 1 hour as line_item_usage_end_date,
    if(is_llm, 'AmazonBedrock', other) as line_item_product_code,
    if(is_llm, 'USE1-Claude4.6Sonnet-' || kind, 'USE1-Usage:' || chance % 300) as line_item_usage_type,
    if(is_llm, 'InvokeModelInference', 'Run') as line_item_operation,
    if(is_llm, null, 'i-' || hex(hash(chance % 50000))) as line_item_resource_id,
    if(is_llm, 'arn:aws:iam::' || account || ':role/app-' || chance % 10, null) as line_item_iam_principal,
    quantity as line_item_usage_amount,
    if(is_llm, '1K tokens', 'Hrs') as pricing_unit,
    'USD' as line_item_currency_code,
    quantity * 0.003 as line_item_unblended_cost,
    quantity * 0.0027 as line_item_net_unblended_cost,
    quantity * 0.003 as pricing_public_on_demand_cost,
    map {'product_name': if(is_llm, 'Amazon Bedrock', other), 'region': 'us-east-1'} as product,
    map {'user_team': 'team-' || chance % 10} as resource_tags
from lines
"""
SCAN = """
import sys, polars as pl
pl.scan_parquet(sys.argv[1]).filter(pl.col("line_item_product_code").str.contains("Bedrock")).collect()
"""


def time_load(bill: Path, lines: int) -> Timing:
    with TemporaryDirectory(dir=bill.parent) as scratch:
        timing = measure([BIN / "cacheledger", "--dir", scratch, "load", bill], Path(scratch))
        with duckdb.connect(Path(scratch, "warehouse.duckdb"), read_only=True) as db:
            ((landed,),) = db.sql("select count(token_count) from raw.billed_costs").fetchall()
    if landed != len(range(0, lines, 100)):
        raise click.ClickException(f"{landed:,} lines landed, which is not one in a hundred.")
    return timing


@click.command(help=__doc__)
@click.option("--lines", default=20_000_000, show_default=True)
@click.option("--rounds", default=3, show_default=True)
@click.option("--work", type=click.Path(path_type=Path, resolve_path=True), default=ROOT / "target/bench")
def main(lines: int, rounds: int, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    if not (bill := work / f"cur-of-{lines}.parquet").exists():
        duckdb.sql(BILL.replace("$lines", str(lines))).write_parquet(str(bill), compression="snappy")
    trials = {
        "polars' filtered scan": lambda: measure([sys.executable, "-c", SCAN, bill], work),
        "`cacheledger load`": lambda: time_load(bill, lines),
    }
    scan, load = (timings := in_turn(trials, rounds)).values()
    print(f"\n### A bill of {lines:,} lines, {bill.stat().st_size / 10**6:,.0f} MB\n")
    print("| Work | Seconds | Peak MB |\n|---|--:|--:|")
    for name, timing in timings.items():
        print(f"| {name} | {timing.seconds:.2f} | {timing.megabytes:,.0f} |")
    print(f"\nLoading takes {load.seconds / scan.seconds:.1f} times as long as the scan.")


if __name__ == "__main__":
    main()
