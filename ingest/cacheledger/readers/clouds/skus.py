"""What the name of a cloud's SKU means. The words and the grammars are in seeds/skus."""

import csv
import re
import zlib
from dataclasses import dataclass
from functools import lru_cache

from cacheledger.project import PROJECT

_TEXTS = [
    (PROJECT / f"seeds/skus/cacheledger__{name}.csv").read_text(encoding="utf-8")
    for name in ("llm_services", "sku_words", "sku_models")
]
_SERVICES, _WORDS, _MODELS = (list(csv.DictReader(text.splitlines())) for text in _TEXTS)
SEEDS_VERSION = zlib.crc32("".join(_TEXTS).encode())  # so that editing a seed reads the bills again

_UNIT = re.compile(r"(\d*) ?(k|m|thousand|million)? ?(tokens?|count|units?|requests?)?")
_SCALES = {None: 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}


@dataclass(frozen=True)
class Sku:
    kind: str = "unitemised"  # a kind of token, or another `cost_type`
    model: str | None = None
    service_tier: str | None = None
    region: str | None = None
    context_band: str | None = None
    unit_tokens: str = "1"  # where the bill's own unit does not say


def llm_pattern(cloud: str | None = None) -> str:
    """Every LLM line has this in its service or its SKU. `platform_of` then decides."""
    rows = (row for row in _SERVICES if cloud in (None, row["cloud"]))
    return "(?i)" + "|".join(row["sku_pattern"] or row["service_pattern"] for row in rows)


def platform_of(cloud: str, service: str, name: str) -> str | None:
    """None for a line of another service."""
    for row in _SERVICES:
        is_service = row["cloud"] == cloud and re.search(row["service_pattern"], service, re.IGNORECASE)
        if is_service and re.search(row["sku_pattern"], name, re.IGNORECASE):
            return row["platform"]
    return None


@lru_cache(maxsize=4096)
def meaning(cloud: str, service: str, name: str) -> Sku:
    words, fields = _words(name), dict[str, str]()
    for row in _WORDS:
        if row["cloud"] in ("", cloud):
            words, found = re.subn(rf"\b(?:{row['pattern']})\b", "", words)
            words = " ".join(words.split())
            if row["field"] and (found or not row["pattern"]):
                fields.setdefault(row["field"], row["value"])
    # Unless the name was understood, its other words need not be a model's.
    names_model = fields.get("kind", "unitemised") not in ("unitemised", "fee", "capacity", "web_search")
    return Sku(**fields, model=_model(cloud, service, words if names_model else ""))


def tokens_in_unit(unit: str | None, sku: Sku) -> int | None:
    """From `1K tokens`, `1M` or `count`. None for a unit such as hours."""
    parts = _UNIT.fullmatch(re.sub(r"(?<=\d)[,. ](?=000)", "", (unit or "").lower()))
    if not parts:
        return None
    number, scale, noun = parts.groups()
    if number in ("", "1") and not scale and (noun or "unit").startswith("unit"):
        return int(sku.unit_tokens)
    return int(number or 1) * _SCALES[scale]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9.]+|/", name.lower()))


def _model(cloud: str, service: str, words: str) -> str | None:
    model = f"{_words(service)}|{words}".replace(" ", "-")
    for row in _MODELS:
        if row["cloud"] in ("", cloud):
            model = re.sub(row["pattern"], row["replacement"], model)
    return model or None
