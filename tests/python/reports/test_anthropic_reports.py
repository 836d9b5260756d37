import json
from datetime import date, timedelta
from decimal import Decimal

import pytest
from msgspec import structs

from cacheledger.errors import BadFile
from fixtures import reports
from fixtures.reports import Cost, Usage
from support import read_file, write_jsonl

USAGE = Usage(uncached=1, read=20, written=300, written_long=4_000, output=50_000)


def edited(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("build", "name", "key", "dimensions"),
    [
        (reports.console_usage, "anthropic_console_usage", "search", "api_key_name,workspace_name,model,"),
        (reports.anthropic_usage_page, "anthropic_api_usage", "key_search", "api_key_id,model,"),
    ],
)
def test_usage_is_disjoint_with_writes_by_lifetime(tmp_path, build, name, key, dimensions):
    usages = [USAGE, Usage(is_batch=True, is_long_context=True)]
    found, (bucket, batch), rejected = read_file(build(tmp_path / "usage", usages))
    assert (found, rejected, bucket.api_key, bucket.own_date) == (name, [], key, date(2026, 6, 21))
    assert (bucket.input_tokens, bucket.cache_read_tokens, bucket.output_tokens) == (1, 20, 50_000)
    assert (bucket.cache_write_tokens, bucket.cache_write_long_tokens) == (4_300, 4_000)
    assert not bucket.input_includes_reads and not bucket.input_includes_writes
    assert bucket.grouped_by.startswith(dimensions)
    assert (bucket.service_tier, bucket.context_band) == ("standard", "base")
    assert (batch.service_tier, batch.context_band) == ("batch", "long")


@pytest.mark.parametrize("build", [reports.console_cost, reports.anthropic_cost_page])
def test_costs_are_dollars_though_the_api_gives_cents(tmp_path, build):
    costs = [Cost(kind=kind) for kind in ("uncached", "read", "written", "written_long", "output")]
    costs += [Cost(kind="web_search"), Cost(kind="code_execution"), Cost(amount="-0.001")]
    _, billed, _ = read_file(build(tmp_path / "cost", costs))
    assert [cost.amount for cost in billed] == [Decimal("12.34")] * 7 + [Decimal("-0.001")]
    assert [cost.cost_type for cost in billed] == ["tokens"] * 5 + ["web_search", "fee", "credit"]
    kinds = ["uncached_input", "cache_read", "cache_write_short", "cache_write_long", "output", None]
    assert [cost.token_kind for cost in billed[:6]] == kinds
    assert billed[5].model is None


@pytest.mark.parametrize(
    ("times", "minutes"),
    [([""], 1440), ([" 00:00"], 60), (["", " 04:00"], 60), ([" 04:00", " 04:07"], 1)],
)
def test_the_whole_console_file_decides_its_bucket_width(tmp_path, times, minutes):
    _, buckets, _ = read_file(reports.console_usage(tmp_path / "a", [Usage(f"2026-06-21{t}") for t in times]))
    assert {bucket.period_end - bucket.period_start for bucket in buckets} == {timedelta(minutes=minutes)}
    assert (buckets[0].own_date is None) == (minutes < 1440)


def test_a_blank_count_is_set_aside_and_a_missing_column_is_named(tmp_path):
    path = reports.console_usage(tmp_path / "usage", [Usage(read=""), Usage(), Usage()])
    _, buckets, (rejected,) = read_file(path)
    assert (len(buckets), rejected.line) == (2, 2)
    assert rejected.reason == "`usage_input_tokens_cache_read` is blank"
    with pytest.raises(BadFile, match="lacks `usage_input_tokens_cache_write_1h`"):
        read_file(edited(path, "write_1h", "other"))


def test_a_null_workspace_beside_others_is_the_default_one(tmp_path):
    _, buckets, _ = read_file(reports.anthropic_usage_page(tmp_path / "a", [Usage(), Usage(workspace="eu")]))
    assert [bucket.workspace for bucket in buckets] == ["Default", "space_eu"]


def test_a_page_saved_in_another_zone_keeps_its_utc_day(tmp_path):
    path = reports.anthropic_usage_page(tmp_path / "usage", [USAGE])
    _, (bucket,), _ = read_file(edited(path, "2026-06-21T00:00:00Z", "2026-06-20T20:00:00-04:00"))
    assert bucket.own_date == date(2026, 6, 21)


def test_pages_may_be_listed_joined_or_stripped_to_their_buckets(tmp_path):
    page = json.loads(reports.anthropic_usage_page(tmp_path / "page", [USAGE]).read_text())
    paths = [write_jsonl(tmp_path / "joined", [page, page])]
    paths += [write_jsonl(tmp_path / str(n), [[part] * 2]) for n, part in enumerate((page, page["data"][0]))]
    whole, *others = (
        [structs.replace(record, line=0) for record in read_file(path)[1]]
        for path in (tmp_path / "page", *paths)
    )
    assert others == [whole * 2] * 3


def test_groups_that_count_a_user_twice_are_refused(tmp_path):
    path = reports.anthropic_usage_page(tmp_path / "usage", [USAGE])
    with pytest.raises(BadFile, match="two RBAC groups"):
        read_file(edited(path, "api_key_id", "rbac_group_id"))


def test_the_claude_code_report(tmp_path):
    usage = {
        "model": "claude-opus-5-5",
        "tokens": {"input": 1, "output": 2, "cache_read": 3, "cache_creation": 4},
        "estimated_cost": {"amount": 1025, "currency": "USD"},
    }
    actor = {"type": "user_actor", "email_address": "dev@example.com"}
    day = {"date": "2026-06-21", "actor": actor, "customer_type": "subscription", "model_breakdown": [usage]}
    name, (bucket,), _ = read_file(write_jsonl(tmp_path / "report", [{"data": [day], "has_more": False}]))
    assert (name, bucket.user, bucket.is_subscription) == ("claude_code_report", "dev@example.com", True)
    assert (bucket.input_tokens, bucket.cache_read_tokens, bucket.cache_write_tokens) == (1, 3, 4)
    assert (bucket.reported_cost_usd, bucket.is_cost_billed) == (Decimal("10.25"), False)


def test_names(tmp_path):
    _, names, _ = read_file(reports.names_page(tmp_path / "names", keys=["search"], workspaces=["eu"]))
    assert [(name.kind, name.id, name.name) for name in names] == [
        ("api_key", "key_search", "search"),
        ("workspace", "space_eu", "eu"),
    ]
