"""Whose a line of a cloud's bill is, in the words that the cloud's own logs use."""

import re
from typing import Any

from msgspec import json

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.mending import decode_mended
from cacheledger.files.table import Column, Row
from cacheledger.readers.clouds.layouts import Columns
from cacheledger.readers.embedded import cell_json
from cacheledger.readers.labels import as_tags

# The legacy report has a column for each tag.
TAG_COLUMN = re.compile(r"(?i)(?:resource_?tags|cost_?category|tags|labels)[/_.](.+)")
_TAG_PREFIX = re.compile(r"^(?:(?:resourceTags|iamPrincipal|accountTag|costCategory)/)?(?:user[:_])?")
_OWN_MODEL = re.compile("provisioned-model|application-inference-profile|custom-model|imported-model")


def owner(cloud: str | None, named: Columns, row: Row) -> dict[str, Any]:
    billing, sub = row.label(named.billing_account), row.label(named.sub_account)
    resource = row.label(named.resource) or ""
    if cloud == "aws":
        return {
            "account": _aws_account(sub or billing, row),
            "workspace": resource if _OWN_MODEL.search(resource) else None,
            "api_key": row.label(named.principal),
        }
    if cloud == "google":
        return {"account": billing, "workspace": _last_part(sub), "project": _last_part(sub)}
    if cloud == "azure":  # which writes one id now in upper case and now in lower
        place = re.match(r"/subscriptions/([^/]+)(?:/resourcegroups/([^/]+))?", resource.lower())
        return {
            "account": _last_part(sub and sub.lower()) or (place and place[1]),
            "workspace": _last_part(resource.lower()),
            "project": place and place[2],
        }
    return {"account": None if billing == "unknown" else billing}


def tag_columns(named: Columns, names: tuple[str, ...]) -> list[Column]:
    return [*filter(TAG_COLUMN.fullmatch, names), *named.tags]


def tags(named: Columns, columns: list[Column], row: Row) -> dict[str, Any]:
    """AWS's `iamPrincipal/team` and `user:team` are also plain `team`."""
    found: dict[str, str] = {}
    for column in columns:
        if cell := row.label(column):
            single = column not in named.tags and TAG_COLUMN.fullmatch(str(column))
            found |= {single[1]: cell} if single else _pairs(row, column, cell)
    found = {_TAG_PREFIX.sub("", name): value for name, value in found.items()} | found
    by_lower_name = {name.lower(): value for name, value in found.items()}
    return {
        "tags": json.encode(found).decode() if found else None,
        "team": row.label(named.team) or by_lower_name.get("team"),
        "deployment": by_lower_name.get("deployment"),
    }


def _pairs(row: Row, column: Column, cell: str) -> dict[str, str]:
    # Azure leaves out the braces.
    text = cell_json(row, column) if cell.startswith(("{", "[")) else "{" + cell + "}"
    try:
        value = decode_mended(json.decode, text)
    except ValueError:
        value = cell.strip("{}[]").replace(", ", ",")  # as in team=search,env=prod
    if isinstance(value, list) and all(isinstance(pair, dict) for pair in value):
        value = {pair.get("key", pair.get("Key")): pair.get("value", pair.get("Value")) for pair in value}
    if isinstance(value, dict) and None in value:
        raise BadRecord("its tags are not pairs of a key and a value")
    return {name: tag for name, tag in (as_tags(value) or {}).items() if tag}


def _aws_account(number: str | None, row: Row) -> str | None:
    if number and re.fullmatch(r"\d[.,]\d+E\+?\d+", number, re.IGNORECASE):
        raise BadFile(
            f"line {row.line}: an account's number lost its last digits to scientific notation. "
            "Load the original export, or format the column as text before saving."
        )
    digits = re.fullmatch(r"'?(\d+)(?:\.0+)?", number or "")  # a spreadsheet drops leading zeros
    return digits[1].zfill(12) if digits else number


def _last_part(path: str | None) -> str | None:
    return (path or "").rstrip("/").rpartition("/")[2] or None
