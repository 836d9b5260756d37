"""What a line of a cloud's bill is for."""

import re
from typing import Any, get_args

from cacheledger.files.table import Column, Row
from cacheledger.readers.clouds import skus
from cacheledger.readers.clouds.layouts import Layout
from cacheledger.records import TokenKind

_CLOUDS = {"aws": r"\baws\b|amazon", "google": r"google|\bgcp\b", "azure": "microsoft|azure"}
_CREDIT, _FEE = "credit|refund|discount", "tax|fee|purchase|adjustment|rounding|unused|negation"


def columns(layout: Layout) -> list[Column]:
    """Those that `product` reads."""
    named = layout.columns
    return [
        *named.providers,
        *named.services,
        *named.skus,
        *named.units,
        named.line_type,
        named.platform,
        named.model,
    ]


def product(layout: Layout, row: Row) -> dict[str, Any]:
    """Nothing, for a line of another service."""
    named, line_type = layout.columns, row.label(layout.columns.line_type) or ""
    if platform := row.label(named.platform):
        kind = line_kind(line_type, "unitemised")
        return {"platform": platform, "model": row.label(named.model), "cost_type": kind}
    providers = " ".join(_cells(row, named.providers)).lower()
    cloud = layout.cloud or next((cloud for cloud, name in _CLOUDS.items() if re.search(name, providers)), "")
    services, names = _cells(row, named.services) or [""], _cells(row, named.skus)
    if cloud:
        platform = skus.platform_of(cloud, " ".join(services), " ".join(names))
    else:
        vendor = next(iter(_cells(row, named.providers)), "unknown").lower()
        words = " ".join([vendor, *services]), " ".join([*names, *_cells(row, named.units)])
        platform = skus.platform_of("other", *words) and vendor
    if not platform:
        return {}
    meanings = [(name, skus.meaning(cloud, services[-1], name)) for name in names or [services[-1]]]
    name, sku = next((pair for pair in meanings if pair[1].kind != "unitemised"), meanings[0])
    unit = next(reversed(_cells(row, named.units)), None)
    return {"cloud": cloud, "platform": platform} | sku_fields(name, sku, unit, line_type)


def sku_fields(name: str, sku: skus.Sku, unit: str | None, line_type: str) -> dict[str, Any]:
    kind, unit_tokens = line_kind(line_type, sku.kind), skus.tokens_in_unit(unit, sku)
    fields = {"sku": name, "model": sku.model, "service_tier": sku.service_tier, "region": sku.region}
    fields |= {"context_band": sku.context_band}
    if kind not in get_args(TokenKind):
        return fields | {"cost_type": kind}
    if unit_tokens is None:  # sold by the second or the image
        return fields | {"cost_type": "unitemised"}
    return fields | {"cost_type": "tokens", "token_kind": kind, "unit_tokens": unit_tokens}


def line_kind(line_type: str, sku_kind: str) -> str:
    """The tax or the discount on a SKU has that SKU's name, and none of its tokens."""
    word = line_type.lower()
    if "usage" in word or not re.search(f"{_CREDIT}|{_FEE}", word):
        return sku_kind
    if re.search(_CREDIT, word):
        return "credit"
    return "capacity" if sku_kind == "capacity" and "tax" not in word else "fee"


def _cells(row: Row, columns: tuple[Column, ...]) -> list[str]:
    return [cell for column in columns if (cell := row.label(column))]
