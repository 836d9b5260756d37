"""A month's charges in the columns of FOCUS 1.4, the FinOps Foundation's format for bills."""

import json
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from duckdb import DuckDBPyConnection

from cacheledger.reporting.chargeback import charges
from cacheledger.reporting.output import Result, Row
from cacheledger.reporting.slices import Filters

_COLUMNS = """
    BilledCost EffectiveCost ListCost ContractedCost BillingAccountId BillingAccountName BillingCurrency
    BillingPeriodStart BillingPeriodEnd ChargePeriodStart ChargePeriodEnd ChargeCategory ChargeClass
    ChargeDescription PricingQuantity PricingUnit ServiceCategory ServiceName ServiceProviderName
    HostProviderName InvoiceIssuerName Tags x_Platform x_Model x_Team x_Basis
"""
_ALWAYS_BY = ("team", "platform", "account", "model", "basis")
_CATEGORIES = {"usage_usd": "Usage", "fees_usd": "Purchase", "credits_usd": "Credit"}


def focus_rows(db: DuckDBPyConnection, month: date, by: Sequence[str], filters: Filters) -> Result:
    """Dimensions that FOCUS has no column for go in `Tags`."""
    tagged = ["team", *(name for name in by if name not in _ALWAYS_BY)]
    found = charges(db, month, [*_ALWAYS_BY, *tagged[1:]], filters).rows
    columns = _COLUMNS.split()
    rows = [_description(charge, tagged) | costs for charge in found for costs in _costs(charge)]
    return Result(columns, [{name: row[name] for name in columns} for row in rows])


def _costs(charge: Row) -> Iterator[Row]:
    """FOCUS allows no unknown cost, so where there is no list or contract price, the charge stands in."""
    for measure, category in _CATEGORIES.items():
        if not (amount := charge[measure]):
            continue
        is_usage = category == "Usage"
        contract = charge["contract_cost_usd"] if is_usage and charge["discount_usd"] is not None else None
        yield {
            "ChargeCategory": category,
            "ChargeDescription": f"{category} of {charge['team']} ({charge['basis']})",
            "BilledCost": amount,
            "EffectiveCost": amount,
            "ListCost": amount + (charge["discount_usd"] or 0) if is_usage else amount,
            "ContractedCost": amount if contract is None else contract,
        }


def _description(charge: Row, tagged: Sequence[str]) -> Row:
    billed, used = charge["usage_month"], charge["corrects_month"] or charge["usage_month"]
    tags = {name.removeprefix("tag:"): charge[name] for name in reversed(tagged) if charge[name]}
    return {
        "BillingAccountId": charge["account"] or "unknown",
        "BillingAccountName": charge["account"] or None,
        "BillingCurrency": "USD",
        "BillingPeriodStart": _midnight(billed),
        "BillingPeriodEnd": _midnight(_next_month(billed)),
        "ChargePeriodStart": _midnight(used),
        "ChargePeriodEnd": _midnight(_next_month(used)),
        "ChargeClass": "Correction" if charge["corrects_month"] else None,
        "PricingQuantity": 1,
        "PricingUnit": "Shares",
        "ServiceCategory": "AI and Machine Learning",
        "ServiceName": "LLM usage",
        "ServiceProviderName": charge["platform"],
        "HostProviderName": charge["platform"],
        "InvoiceIssuerName": charge["platform"],
        "Tags": json.dumps(tags, ensure_ascii=False, sort_keys=True),
        "x_Platform": charge["platform"],
        "x_Model": None if charge["model"] == "unknown" else charge["model"],
        "x_Team": charge["team"],
        "x_Basis": charge["basis"],
    }


def _next_month(month: date) -> date:
    return (month + timedelta(days=31)).replace(day=1)


def _midnight(day: date) -> str:
    return f"{day}T00:00:00Z"
