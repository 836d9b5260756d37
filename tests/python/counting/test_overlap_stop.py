"""Calls that may be part of a report stop the run until a setting decides."""

import csv
from decimal import ROUND_HALF_UP, Decimal

from counting.scenes import M, Scene
from fixtures.reports import console_usage
from support import SHARED, cacheledger, needs_shared, run, write_jsonl


def test_the_run_stops_and_prints_a_setting_that_works(tmp_path):
    s, exports, folder = Scene(None, "", 0), tmp_path / "exports", tmp_path / "warehouse"
    console_usage(exports / "tokens.csv", [s.usage(output=3 * M)])
    write_jsonl(exports / "calls.jsonl", [s.call(output=M, api_key="our-own-name-for-it")])

    lines = [line.strip() for line in cacheledger(folder, "run", exports, status=3).stderr.splitlines()]
    assert not (folder / "marts.duckdb").exists()
    section = lines.index("[sources.call_log]")
    covered, separate = lines[section + 1 : section + 3]
    assert covered.startswith('covered_by = "anthropic_console_usage"')
    assert separate.startswith('covered_by = "none"')

    (folder / "cacheledger.toml").write_text(f"[sources.call_log]\n{covered}\n")
    marts = run(folder, exports)
    assert marts.value("select sum(cost_usd) from fct_cache_savings") == 60

    cacheledger(folder, "forget", "anthropic_console_usage")
    assert marts.value("select sum(cost_usd) from fct_cache_savings") == 20


@needs_shared
def test_a_real_log_ties_out_to_its_bill(tmp_path):
    sample = SHARED / "samples/anthropic_reconcile"
    (log,), (bill,) = sample.glob("*.jsonl"), sample.glob("*.csv")
    (tmp_path / "cacheledger.toml").write_text(f"""
        [sources.app]
        path = '{log}'
        provider = "anthropic"
        fields = {{ timestamp = "timestamp", model = "model_id", usage = "usage_raw" }}
        covered_by = "console"
        [sources.console]
        path = '{bill}'
    """)
    marts = run(tmp_path)
    rows = marts.rows("from fct_reconciliation where usage_date = '2026-06-21' and model not like '%haiku%'")
    assert [row["status"] for row in rows] == ["matches"] * 8
    for row in rows:
        assert row["computed_usd"].quantize(Decimal("0.01"), ROUND_HALF_UP) == row["billed_usd"]
    with bill.open(encoding="utf-8") as file:
        total = sum(Decimal(row["cost_usd"]) for row in csv.DictReader(file))
    assert marts.rows("select basis, sum(charge_usd) as usd from fct_chargeback group by basis") == [
        {"basis": "billed", "usd": total}
    ]
    assert abs(marts.value("select sum(cost_usd) from fct_cache_savings") - total) < Decimal("0.02")
