"""A small company with a gateway's log and its Anthropic bill. Opus 5.5's output lists at $20 a million."""

import json
from decimal import Decimal

from fixtures.calls import call
from fixtures.reports import Cost, anthropic_cost_page
from support import cacheledger, write_jsonl

M = 10**6
SETTINGS = """
[sources.app]
path = "app"
covered_by = "bill"
[sources.bill]
path = "bill"
"""


def line(day, team, millions, **keys):
    return call(0, output=millions * M, team=team, **keys) | {"timestamp": f"{day}T12:00:00Z"}


def write_bill(folder, usage="64"):
    """A fifth off the list price, with a fee and a credit."""
    costs = [
        Cost("2026-10-05", amount=usage, model="claude-opus-5-5", kind="output"),
        Cost("2026-10-06", amount="8", kind="code_execution"),
        Cost("2026-10-07", amount="-4", kind="credit"),
        Cost("2026-11-05", amount="16", model="claude-opus-5-5", kind="output"),
    ]
    anthropic_cost_page(folder / "bill/costs.json", costs)


def write_company(folder):
    lines = [
        line("2026-10-05", "search", 2, project="web", tags={"customer": "acme"}, client_version="v1"),
        line("2026-10-05", "search", 1, project="app", tags={"customer": "zenith"}),
        line("2026-10-05", "ads", 1, project="web", user="=ana"),
        *(line("2026-10-20", "ads", 1, tags={"customer": name}) for name in ("acme", "zenith", "zenith")),
        line("2026-11-05", "search", 1),
    ]
    write_jsonl(folder / "app/calls.jsonl", lines)
    write_bill(folder)
    (folder / "cacheledger.toml").write_text(SETTINGS)
    (folder / "prices.csv").write_text("model,discount_percent\nclaude-opus-5-5,10\n")


def chargeback(folder, month, *options):
    printed = cacheledger(folder, "chargeback", "--month", month, "--format", "json", *options).stdout
    return json.loads(printed, parse_float=Decimal)


def charges(folder, month, by="team", *options):
    return {row[by]: row["charge_usd"] for row in chargeback(folder, month, "--by", by, *options)}
