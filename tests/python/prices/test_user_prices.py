from datetime import UTC, datetime
from decimal import Decimal

import pytest

from cacheledger.errors import UserError
from cacheledger.settings.config import Config
from cacheledger.settings.prices import read_aliases, read_prices
from fixtures.calls import call
from price_cases import PRICES_CSV
from support import run, write_jsonl

COLUMNS = ("input_rate", "read_rate", "write_rate", "long_write_rate", "output_rate")


@pytest.mark.parametrize(
    ("platform", "model", "when", "basis", "rates"),
    [
        ("anthropic", "claude-opus-5-5", {"at": "2026-09-30 23:59:59"}, "list", "4 0.2 5 8 20"),
        ("anthropic", "claude-opus-5-5", {"at": "2026-10-01"}, "contract", "3.6 0.18 4.5 7.2 18"),
        ("anthropic", "claude-opus-5-5", {"at": "2026-11-30 23:59:59"}, "contract", "3 0.15 3.75 ? 15"),
        ("anthropic", "claude-opus-5-5", {"at": "2026-11-11"}, "contract", "3 0.15 3.75 ? 15"),
        (
            "anthropic",
            "claude-opus-5-5",
            {"at": "2026-11-11", "tier": "batch"},
            "contract",
            "1.8 0.09 2.25 3.6 9",
        ),
        ("anthropic", "claude-opus-5-5", {"at": "2026-12-01"}, "contract", "3.6 0.18 4.5 7.2 18"),
        ("bedrock", "claude-opus-5-5", {"region": "regional"}, "contract", "3.96 0.198 4.95 7.92 19.8"),
        ("anthropic", "claude-haiku-4-5", {}, "contract", "0.5 0.05 0.625 1 2.5"),
        ("azure", "gpt-5.5", {"prompt": 300_000}, "contract", "8 0.8 8 ? 36"),
        ("openai", "gpt-5.5", {}, "contract", "4 ? 4 ? 24"),
        ("openai", "gpt-5.5", {"prompt": 300_000}, "list", "10 1 10 ? 45"),
        ("openai", "gpt-5.4", {"tier": "priority", "prompt": 300_000}, "contract", "9 0.9 9 ? 40"),
        ("openai", "gpt-5", {}, "list", "1.25 0.125 1.25 ? 10"),
        ("vertex", "gemini-3.5-flash", {}, "list", "1.5 0.15 1.5 ? 9"),
        ("groq", "house-model", {"prompt": 10**7}, "contract", "1 0.5 ? ? 2"),
        ("bedrock", "claude-opus-9", {"region": "regional"}, "contract", "10 1 12.5 ? 50"),
        ("bedrock", "claude-sonnet-5", {"region": "regional"}, "contract", "1.5 0.15 2 ? 8"),
        ("bedrock", "claude-sonnet-5", {}, "contract", "1.8 0.18 2.25 3.6 9"),
        ("anthropic", "claude-opus-4-8", {"tier": "fast"}, "contract", "7 0.7 8 ? 35"),
        ("openai", "gpt-4.1", {"tier": "batch"}, "contract", "1 0.25 1 ? 4"),
        ("vertex", "gemini-2.5-pro", {"prompt": 300_000}, "contract", "0 0 0 ? 0"),
        ("deepseek", "deepseek-flash", {"at": "2026-11-02 02:00"}, "contract", "0.225 0.0045 0.225 ? 0.9"),
    ],
)
def test_rates_after_prices_csv(contracted, platform, model, when, basis, rates):
    rate = contracted.rate(platform, model, **when)
    assert rate["cost_basis"] == basis
    assert [rate[column] for column in COLUMNS] == [
        None if cell == "?" else Decimal(cell) for cell in rates.split()
    ]


def test_a_line_can_add_one_missing_rate(contracted):
    rate = contracted.rate("gemini_api", "gemini-3.5-flash")
    assert (rate["storage_rate"], rate["source"]) == (1, "prices.csv line 10")


def test_lines_with_no_effect_are_found(tmp_path):
    """Line 3 is another spelling of line 2's model, line 7 repeats line 6, and line 18 has a typing error."""
    (tmp_path / "prices.csv").write_text(PRICES_CSV)
    marts = run(tmp_path, write_jsonl(tmp_path / "calls.jsonl", [call(0, output=1)]))
    found = marts.values("select subject from fct_data_issues where issue = 'unused_price_line'")
    assert set(found) == {f"prices.csv, line {line}" for line in (3, 7, 18)}


def test_new_models_are_in_dim_models(contracted):
    found = contracted.rows("from dim_models where is_user_defined order by model")
    assert [
        (row["model"], row["provider"], row["bills_writes"], row["short_break_even_reads"]) for row in found
    ] == [
        ("claude-opus-9", "anthropic", True, 1),
        ("house-model", "unknown", False, None),
    ]


def read(tmp_path, text, reader=read_prices, encoding="utf-8"):
    path = tmp_path / "settings.csv"
    path.write_bytes(text.encode(encoding))
    return reader(path, Config())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("model,input_rate,output_rate,valid_to\ngpt-5,1.25,10,2026-11-30\n", "utf-8"),
        ("Model;Input Rate;Output Rate;Valid To\r\nGPT-5;1,25;10;30.11.2026\r\n;;;\r\n", "utf-8-sig"),
        (
            "Our prices\n\nMODEL\tINPUT\tOUTPUT\tvalid_to\tNote\n gpt-5 \t$1.25\t$10.00\t11/30/2026\tx\n",
            "utf-16",
        ),
        ("# ours\nmodel,input,output,valid_to\n# old\ngpt-5,1.25,10,2026-11-30\n", "utf-8"),
    ],
)
def test_prices_as_people_save_them(tmp_path, text, encoding):
    (price,) = read(tmp_path, text, encoding=encoding)
    assert (price.model, price.input_rate, price.output_rate) == ("gpt-5", Decimal("1.25"), 10)
    assert price.valid_to == datetime(2026, 12, 1, tzinfo=UTC)


@pytest.mark.parametrize("text", ["", "\n", "# none yet\n", "model,input,output\n"])
def test_an_empty_file_has_no_prices(tmp_path, text):
    assert read(tmp_path, text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model,input,outptu\nm,1,2", "line 1: unknown column `outptu`"),
        ("model,input,output\nm,1,", "line 2: .* give `output_rate` too"),
        ("model,input,output\n,1,2", "line 2: rates need a `model`"),
        ("model,input,output\nm,,", "line 2: give either"),
        ("model,input,output,discount\nm,1,2,5", "line 2: give either"),
        ("model,input,output\nm,0.000003,2", "line 2: .* a million tokens"),
        ("model,input,output\nm,-1,2", "line 2: `input_rate` must be"),
        ("model,input,output\nm,cheap,2", "line 2: `input`"),
        ("model,input,output\nm,1,5,2", "line 2: the row has 4 cells"),
        ("model,discount\nclaude-*,5", "line 2: `model` takes one exact name"),
        ("platform,discount\nazure,0.15", "line 2: .* Add a % sign"),
        ("platform,discount\nazure,120", "line 2: .* from 0 to 100"),
        ("region,discount\nus-east-1,5", "line 2: `region` must be"),
        ("discount,valid_from,valid_to\n5,2026-02-02,2026-02-01", "line 2: `valid_to` is before"),
        ("discount,valid_from,valid_to\n5,,2026-02-01\n6,2026-02-01,", "line 3: line 2 prices the same"),
    ],
)
def test_a_bad_price_names_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=f"settings.csv: {message}"):
        read(tmp_path, text + "\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("alias,model\na,", "line 2: give both"),
        ("alias,model\na.b,x\nA-B,y", "line 3: line 2 gives this alias"),
    ],
)
def test_a_bad_alias_names_its_line(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, text + "\n", read_aliases)
