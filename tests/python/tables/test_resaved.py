"""Every CSV gives the same records however a spreadsheet saved it."""

import csv
import io
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from msgspec.structs import replace

from cacheledger.settings.config import Config
from cacheledger.settings.teams import read_teams
from fixtures import reports
from fixtures.reports import Cost, Usage
from support import read_file

DAYS = [Usage("2026-06-03", key="café, bar"), Usage("2026-06-21", read=0, written_long=1_234)]
HOURS = [Usage("2026-06-03 00:00", key="café; bar", cost="1234.567"), Usage("2026-06-21 16:00")]
COSTS = [Cost("2026-06-03", amount="1.234", tokens=4_567), Cost(amount="1234.567"), Cost(amount="-0.07")]
RULES = [
    {"field": "user", "pattern": "zoë@*", "team": "Ops, EU", "valid_from": "2026-06-03", "valid_to": ""},
    {"field": "api_key", "pattern": "a-*", "team": "Équipe", "valid_from": "", "valid_to": "2026-06-21"},
]
FILES = {
    "console_daily": (reports.console_usage, DAYS),
    "console_hourly": (reports.console_usage, HOURS),
    "console_cost": (reports.console_cost, COSTS),
    "openai_usage": (reports.openai_usage_csv, DAYS),
    "openai_cost": (reports.openai_cost_csv, COSTS),
    "deepseek_daily": (reports.deepseek_usage, DAYS),
    "deepseek_hourly": (reports.deepseek_usage, HOURS),
    "deepseek_cost": (reports.deepseek_cost, COSTS),
    "cursor": (reports.cursor_usage, HOURS),
    "openrouter": (reports.openrouter_activity, HOURS),
    "teams": (reports.write_csv, RULES),
}


def numbers(grouping, mark):
    marks = str.maketrans({",": grouping, ".": mark})
    return lambda cell: f"{Decimal(cell):,}".translate(marks) if re.fullmatch(r"-?[\d.]+", cell) else cell


def dates(spell):
    def respell(cell):
        is_date = re.match(r"\d{4}-\d\d-\d\d", cell)
        return spell(datetime.fromisoformat(cell).replace(tzinfo=UTC)) if is_date else cell

    return respell


def serial(at):
    return str(round((at - datetime(1899, 12, 30, tzinfo=UTC)) / timedelta(days=1), 8))


SAVINGS = {
    "bom": {"encoding": "utf-8-sig"},
    "crlf": {"line_end": "\r\n"},
    "cr": {"line_end": "\r"},
    "utf-16": {"encoding": "utf-16"},
    "windows-1252": {"encoding": "cp1252"},
    "tabs": {"delimiter": "\t"},
    "decimal commas": {"delimiter": ";", "cells": [numbers("", ",")]},
    "title": {"title": [["Usage for June, 2026"], []]},
    "empty rows": {"between": [[], ["", "", ""]]},
    "upper-case header": {"header": str.upper},
    "spaced header": {"header": lambda name: name.replace("_", " ").title()},
    "thousands commas": {"cells": [numbers(",", ".")]},
    "thousands points": {"delimiter": ";", "cells": [numbers(".", ",")]},
    "thousands spaces": {"delimiter": ";", "cells": [numbers("\u00a0", ",")]},
    "month first": {"cells": [dates(lambda at: f"{at.month}/{at.day}/{at:%y %I:%M %p}")]},
    "day first": {"cells": [dates(lambda at: f"{at:%d/%m/%Y %H:%M}".removesuffix(" 00:00"))]},
    "serial dates": {"cells": [dates(serial)]},
    "all at once": {
        "encoding": "utf-16",
        "line_end": "\r\n",
        "delimiter": "\t",
        "title": [["Bericht"]],
        "between": [[]],
        "header": str.upper,
        "cells": [numbers(".", ","), dates(lambda at: f"{at:%d.%m.%Y %H:%M}")],
    },
}


def resave(path, encoding="utf-8", line_end="\n", delimiter=",", title=(), between=(), header=str, cells=()):
    names, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end)
    writer.writerows([*title, map(header, names)])
    for row in rows:
        for respell in cells:
            row = map(respell, row)
        writer.writerows([row, *between])
    path.write_bytes(text.getvalue().encode(encoding, errors="replace"))


def records(path):
    if path.stem == "teams":
        return [replace(rule, line=0) for rule in read_teams(path, Config())]
    _, found, rejected = read_file(path)
    assert rejected == []
    return [replace(record, line=0) for record in found]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_saving_changes_nothing(tmp_path, name, saving):
    build, rows = FILES[name]
    path = build(tmp_path / f"{name}.csv", rows)
    clean = records(path)
    resave(path, **SAVINGS[saving])
    assert records(path) == clean
    assert len(clean) == len(rows)
