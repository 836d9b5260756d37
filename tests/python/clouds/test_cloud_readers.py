"""Each cloud's export, in each form that it is saved in, gives the same lines."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pytest
from msgspec.structs import asdict

from cacheledger.errors import BadFile
from cacheledger.records import LeftOut
from fixtures.cloud_bills import (
    ACCOUNT,
    BILLING_ACCOUNT,
    SONNET_INPUT,
    SUBSCRIPTION,
    aws_line,
    azure_line,
    ec2_line,
    flattened,
    focus_line,
    google_line,
    legacy,
    write_bill,
)
from fixtures.gateways import litellm_row
from fixtures.turns import Turn
from support import read_file, write_jsonl

ROLE = f"arn:aws:sts::{ACCOUNT}:assumed-role/search/worker"
HAIKU = "Claude Haiku 4.5 (Amazon Bedrock Edition)"
CACHING = "Gemini 3 Flash Text Input Caching"


def read(path, lines, **options):
    """The format, the lines kept, and the count of the others."""
    name, records, rejected = read_file(write_bill(path, lines), **options)
    assert not rejected
    kept = sorted(
        (asdict(each) for each in records if type(each) is not LeftOut), key=lambda each: each["line"]
    )
    return name, kept, sum(each.line_count for each in records if type(each) is LeftOut)


def picked(lines, *names):
    return [tuple(line[name] for name in names) for line in lines]


@pytest.mark.parametrize(
    ("name", "shape"),
    [("cur.parquet", dict), ("cur.csv.gz", dict), ("cur.csv", legacy), ("cur.parquet", legacy)],
)
def test_aws(tmp_path, name, shape):
    lines = [
        ec2_line(),
        aws_line(SONNET_INPUT, 1234.567, 3.703701, principal=ROLE, tags={"iamPrincipal/team": "search"}),
        aws_line("USW2-MP:USW2_CacheWrite1hInputTokenCount-Units", 0.000012, 0.0000264, product=HAIKU),
        aws_line("USW2-MP:USW2_Hosts-Units", 3, 45, product="A monitoring service"),
    ]
    found, kept, others = read(tmp_path / name, list(map(shape, lines)))
    assert (found, others) == ("aws_cur", 2)
    assert picked(kept, "model", "token_kind", "token_count", "amount", "region", "api_key", "team") == [
        ("claude-sonnet-4.6", "uncached_input", 1_234_567, Decimal("3.703701"), "global", ROLE, "search"),
        ("claude-haiku-4.5", "cache_write_long", 12, Decimal("0.0000264"), "regional", None, None),
    ]
    assert set(picked(kept, "platform", "account", "period_start", "billing_period")) == {
        ("bedrock", ACCOUNT, datetime(2026, 11, 2, 10, tzinfo=UTC), date(2026, 11, 1))
    }


@pytest.mark.parametrize("net_of_discount", [0.0, None])
def test_an_aws_discount_counts_once(tmp_path, net_of_discount):
    usage = aws_line(SONNET_INPUT, 1000, 3)
    discount = aws_line(SONNET_INPUT, 1000, -0.3, line_item_line_item_type="EdpDiscount")
    _, gross, _ = read(tmp_path / "gross.csv", [usage, discount])
    assert picked(gross, "cost_type", "token_count", "amount") == [
        ("tokens", 10**6, 3),
        ("credit", None, Decimal("-0.3")),
    ]
    net = "line_item_net_unblended_cost"
    _, lines, _ = read(tmp_path / "net.csv", [usage | {net: 2.7}, discount | {net: net_of_discount}])
    assert picked(lines, "amount", "list_amount") == [(Decimal("2.7"), 3), (0, None)]


def test_aws_lines_without_tokens(tmp_path):
    arn = f"arn:aws:bedrock:us-west-2:{ACCOUNT}:provisioned-model/x7k2"
    committed = "USW2-MP:USW2_ProvisionedThroughput_1MonthCommit_ModelUnits_Usage-Units"
    lines = [
        aws_line(committed, 1, 158.4, product=HAIKU, resource=arn),
        aws_line("", 1, 12, product=HAIKU, line_item_line_item_type="Tax"),
        aws_line("USE1-Guardrail-ContentPolicyUnitsConsumed", 40, 0.006),
        aws_line("USE1-Something-New", 7, 5),
    ]
    assert picked(read(tmp_path / "cur.csv", lines)[1], "cost_type", "model", "workspace", "token_count") == [
        ("capacity", "claude-haiku-4.5", arn, None),
        ("fee", "claude-haiku-4.5", None, None),
        ("fee", None, None, None),
        ("unitemised", None, None, None),
    ]


def test_an_account_number_that_a_spreadsheet_changed(tmp_path):
    _, (line,), _ = read(tmp_path / "a.csv", [aws_line(SONNET_INPUT, 1, 1, account=ACCOUNT.lstrip("0"))])
    assert line["account"] == ACCOUNT
    with pytest.raises(BadFile, match="line 2: an account's number lost its last digits"):
        read(tmp_path / "b.csv", [aws_line(SONNET_INPUT, 1, 1, account="1.23457E+11")])


def _underscored(line):
    return flattened(line, "_") | {"credits": sum(credit["amount"] for credit in line["credits"])}


@pytest.mark.parametrize(
    ("name", "shape"),
    [("a.jsonl", dict), ("a.parquet", dict), ("a.csv", dict), ("a.csv", flattened), ("a.csv", _underscored)],
)
def test_google(tmp_path, name, shape):
    storage = "Generate content cached content storage token hours gemini 3.8 flash"
    lines = [
        google_line(CACHING, 4_000_000, 0.2, labels={"team": "search"}, credits=[-0.05, -0.025]),
        google_line(storage, 9_000_000, 4.5, service="Gemini API", unit="hour", project="lab"),
        google_line("N2 Instance Core running in Americas", 3600, 0.03, service="Compute Engine"),
        google_line("Vertex AI: Online/Batch Prediction N1 Predefined Instance Core", 3600, 0.04),
    ]
    found, kept, others = read(tmp_path / name, list(map(shape, lines)))
    assert (found, others) == ("google_billing", 2)
    assert picked(kept, "platform", "model", "cost_type", "token_count", "amount", "project", "team") == [
        ("vertex", "gemini-3-flash", "tokens", 4_000_000, Decimal("0.2"), "search-prod", "search"),
        ("vertex", "gemini-3-flash", "credit", None, Decimal("-0.075"), "search-prod", "search"),
        ("gemini_api", "gemini-3.8-flash", "storage", None, Decimal("4.5"), "lab", None),
    ]
    assert set(picked(kept, "account")) == {(BILLING_ACCOUNT,)}


def test_a_correction_cancels_its_tokens(tmp_path):
    lines = [google_line(CACHING, tokens, tokens / 10**6) for tokens in (5_000_000, -5_000_000, 4_000_000)]
    lines.append(google_line(CACHING, -(10**6), -1, hour=11))
    assert picked(read(tmp_path / "a.jsonl", lines)[1], "cost_type", "token_count", "amount") == [
        ("tokens", 4_000_000, 4),
        ("credit", None, -1),
    ]


@pytest.mark.parametrize("name", ["part_0_0001.csv", "part_0_0001.parquet"])
def test_azure(tmp_path, name):
    lines = [
        azure_line("5.6 sol ShortCo Cd Inp Std Gl 1M Tokens", 2.5, 1, tags={"Team": "chat", "env": "prod"}),
        azure_line("gpt 4.1 Batch Outp Data Zone Tokens", 1.125, 0.00495, unit="1K", product="Azure OpenAI"),
        azure_line("Provisioned Managed Global Unit", 360, 360, unit="1/Hour", tags={"deployment": "PTU-1"}),
        azure_line("D4s v5", 24, 4.6, MeterCategory="Virtual Machines", product="Dsv5 Series"),
    ]
    found, kept, others = read(tmp_path / name, lines)
    assert (found, others) == ("azure_cost", 1)
    assert picked(kept, "model", "cost_type", "token_count", "service_tier", "workspace", "team") == [
        ("gpt-5.6-sol", "tokens", 2_500_000, "standard", "chat-eastus2", "chat"),
        ("gpt-4.1", "tokens", 1125, "batch", "chat-eastus2", None),
        (None, "capacity", None, None, "ptu-1", None),
    ]
    assert set(picked(kept, "account", "project", "own_date")) == {
        (SUBSCRIPTION, "ai-prod", date(2026, 11, 2))
    }


@pytest.mark.parametrize("name", ["focus.csv", "focus.parquet", "focus.jsonl"])
def test_focus_from_every_cloud(tmp_path, name):
    marketplace = "USW2-MP:USW2_CacheReadInputTokenCount_Global-Units"
    meter = {"x_SkuMeterName": "V4 Pro Outp DZ Tokens", "x_SkuMeterSubcategory": "Azure Deepseek Models"}
    lines = [
        focus_line("AWS", "Amazon Bedrock", "$0.003 per 1K", 2, "1K tokens", 0.006, x_UsageType=SONNET_INPUT),
        focus_line("AWS", HAIKU, "AWS Marketplace software usage", 3, "Units", 0.3, SkuMeter=marketplace),
        focus_line("Microsoft", "Foundry Models", "V4 Pro", 4, "1000 Units", 0.01532, **meter),
        focus_line("Google Cloud", "Vertex AI", CACHING, 5, "count", 0.00000025, Tags={"team": "search"}),
        focus_line("AWS", "Amazon SageMaker", "ml.g5.xlarge", 1, "Hours", 1.4),
        focus_line("AWS", "Amazon S3", "Requests", 1, "Requests", 0.1, ServiceCategory="Storage"),
    ]
    found, kept, others = read(tmp_path / name, lines)
    assert (found, others) == ("focus", 2)
    assert picked(kept, "platform", "model", "token_kind", "token_count", "team") == [
        ("bedrock", "claude-sonnet-4.6", "uncached_input", 2000, None),
        ("bedrock", "claude-haiku-4.5", "cache_read", 3_000_000, None),
        ("azure", "deepseek-v4-pro", "output", 4000, None),
        ("vertex", "gemini-3-flash", "cache_read", 5, "search"),
    ]


def test_a_part_with_no_llm_line(tmp_path):
    assert read(tmp_path / "cur.parquet", [ec2_line()] * 3) == ("aws_cur", [], 3)


def test_a_bad_cell_sets_aside_only_an_llm_line(tmp_path):
    bad = {"line_item_unblended_cost": "#REF!"}
    lines = [ec2_line() | bad, aws_line(SONNET_INPUT, 1, 1) | bad, aws_line(SONNET_INPUT, 2, 2)]
    _, (line, _), (rejected,) = read_file(write_bill(tmp_path / "cur.csv", lines))
    assert (line.amount, rejected.line) == (2, 3)


def test_parquet_as_duckdb_writes_it(tmp_path):
    """Decimals, times without a zone, and a map."""
    duckdb.sql(f"""copy (select
        timestamp '2026-11-02 10:00:00' as line_item_usage_start_date,
        'AmazonBedrock' as line_item_product_code,
        '{SONNET_INPUT}' as line_item_usage_type, 1.234::decimal(18, 3) as line_item_usage_amount,
        1.234::decimal(18, 3) as line_item_unblended_cost, map {{'user_team': 'search'}} as resource_tags
    ) to '{tmp_path}/cur.parquet'""")
    _, (line, _), _ = read_file(tmp_path / "cur.parquet")
    assert (line.token_count, line.amount, line.team) == (1234, Decimal("1.234"), "search")


@pytest.mark.parametrize("name", ["bill.csv", "bill.jsonl"])
def test_a_mapped_bill(tmp_path, name):
    fields = {"timestamp": "day", "amount": "cost.usd", "model": "model", "token_kind": "what"}
    fields |= {"quantity": "used", "unit": "per", "team": "owner", "tag:env": "env"}
    shared = {"day": "2026-11-02", "model": "gpt-5.4", "owner": "search", "env": "prod", "per": "1K tokens"}
    kinds = {"Cached input": 0.5, "output": 30, "capacity": 100, "Support": 7, "input": -2}
    lines = [shared | {"what": what, "used": 2000, "cost": {"usd": usd}} for what, usd in kinds.items()]
    found, kept, _ = read(tmp_path / name, lines, fields=fields)
    assert found == "mapped_bill"
    assert picked(kept, "cost_type", "token_kind", "token_count", "amount") == [
        ("tokens", "cache_read", 2_000_000, Decimal("0.5")),
        ("tokens", "output", 2_000_000, 30),
        ("capacity", None, None, 100),
        ("unitemised", None, None, 7),
        ("credit", None, None, -2),
    ]
    assert {json.dumps(each) for each in picked(kept, "model", "team", "tags")} == {
        '["gpt-5.4", "search", {"env": "prod"}]'
    }
    with pytest.raises(BadFile, match="no column `teem`"):
        read(tmp_path / name, lines, fields=fields | {"team": "teem"})


@pytest.mark.parametrize("month", ["202611", "202611.0", "202,611", "2026-11"])
def test_an_invoice_month_as_a_spreadsheet_saves_it(tmp_path, month):
    line = flattened(google_line(CACHING, 1, 1, day="2026-10-31")) | {"invoice.month": month}
    assert picked(read(tmp_path / "a.csv", [line])[1], "billing_period") == [(date(2026, 11, 1),)]


def test_a_quantity_in_scientific_notation(tmp_path):
    line = flattened(google_line(CACHING, 1, 1))
    exact = [line | {"usage.amount": text} for text in ("1.2E7", "1.125E+03")]
    assert picked(read(tmp_path / "a.csv", exact)[1], "token_count") == [(12_000_000,), (1125,)]
    with pytest.raises(BadFile, match=r"line 2: `usage\.amount` lost its last digits"):
        read(tmp_path / "b.csv", [line | {"usage.amount": "1.23457E+11"}])


def test_a_large_azure_export_settles_its_dates_by_a_late_line(tmp_path):
    line = azure_line("5.4 inp Gl 1M Tokens", 1, 2.5, BillingPeriodEndDate="")
    other = line | {"MeterCategory": "Storage", "MeterSubCategory": "", "MeterName": "Hot LRS"}
    lines = [line, *[other] * 9_000, other | {"Date": "11/13/2026"}, *[other] * 9_000]
    _, kept, others = read(tmp_path / "a.csv", lines)
    assert (picked(kept, "own_date"), others) == ([(date(2026, 11, 2),)], 18_001)


def test_focus_from_another_provider(tmp_path):
    lines = [
        focus_line("Groq", "Inference", "llama-3.3-70b output tokens", 2, "1M Tokens", 1.58),
        focus_line("Groq", "Support", "Premium support", 1, "Months", 100),
    ]
    _, kept, others = read(tmp_path / "focus.csv", lines)
    assert (picked(kept, "platform", "model", "token_count"), others) == (
        [("groq", "llama-3.3-70b", 2 * 10**6)],
        1,
    )


@pytest.mark.parametrize(
    ("address", "workspace"),
    [
        ("https://Chat-EastUS2.openai.azure.com/openai/deployments/x", "chat-eastus2"),
        ("chat.services.ai.azure.com", "chat"),
        (
            "https://us-east5-aiplatform.googleapis.com/v1/projects/search-prod/locations/us-east5",
            "search-prod",
        ),
        ("https://proxy.example.com/projects/search-prod", None),
    ],
)
def test_a_gateway_names_the_workspace_as_the_bill_does(tmp_path, address, workspace):
    path = write_jsonl(tmp_path / "spend.jsonl", [litellm_row(Turn(1), api_base=address)])
    assert read_file(path)[1][0].workspace == workspace


@pytest.mark.parametrize(
    "spelled",
    [
        lambda name, value: [{"key": "other", "value": "x"}, {"key": name, "value": value}],
        lambda name, value: f"{{other=x, {name}={value}}}",
        lambda name, value: repr({"other": "x", name: value}),
    ],
    ids=["pairs", "athena", "pandas"],
)
@pytest.mark.parametrize("name", ["cur.csv", "cur.parquet"])
def test_maps_as_other_tools_save_them(tmp_path, name, spelled):
    line = aws_line("USW2-MP:USW2_InputTokenCount-Units", 1, 1.1, product=HAIKU)
    line |= {"product": spelled("product_name", HAIKU), "tags": spelled("user_team", "search")}
    assert picked(read(tmp_path / name, [line])[1], "model", "team") == [("claude-haiku-4.5", "search")]
