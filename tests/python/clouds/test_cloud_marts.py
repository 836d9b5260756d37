"""What the marts say from clouds' bills, alone and beside logs. Each case has an account of its own."""

from decimal import Decimal

import pytest

from bodies import examples
from fixtures.cloud_bills import SONNET_INPUT, aws_line, azure_line, ec2_line, google_line, write_bill
from support import run, write_jsonl

ALONE, DISCOUNTED, LOGGED, KEYED, BUSY, QUIET = (str(number) * 12 for number in range(1, 7))
READ = "USE1-Claude4.6Sonnet-cache-read-input-token-count-cross-region-global"
WRITE = "USE1-Claude4.6Sonnet-cache-write-input-token-count-cross-region-global"
OUTPUT = "USE1-Claude4.6Sonnet-output-tokens-cross-region-global"
HAIKU_INPUT = "USE1-Claude4.5Haiku-input-tokens-cross-region-global"
RATES = {SONNET_INPUT: 3, READ: 0.3, WRITE: 3.75, OUTPUT: 15, HAIKU_INPUT: 1}
STORAGE = "Gemini 3.1 Pro Text Input Caching Storage"


def millions(usage_type, count, account, paid=1.0, **options):
    cost = count * RATES[usage_type]
    net = {"line_item_net_unblended_cost": round(cost * paid, 8)}
    return aws_line(usage_type, count * 1000, cost, account=account, **options | net)


def traffic(account, paid=1.0):
    """The 2 million written at 10:00 are never read. Those written at 14:00 may have been."""
    return [
        millions(WRITE, 2, account, paid, hour=10),
        millions(WRITE, 1, account, paid, hour=14, tags={"user_team": "search"}),
        millions(READ, 6, account, paid, hour=14),
        millions(SONNET_INPUT, 1, account, paid, hour=14),
        millions(OUTPUT, 1, account, paid, hour=14),
    ]


def invocation(account, tokens, arn):
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": "2026-11-02T10:30:00Z",
        "accountId": account,
        "requestId": f"request-{account}",
        "modelId": "global.anthropic.claude-sonnet-4-6",
        "identity": {"arn": arn},
        "requestMetadata": {"team": "logged"},
        "input": {"inputTokenCount": tokens, "cacheReadInputTokenCount": 0, "cacheWriteInputTokenCount": 0},
        "output": {"outputTokenCount": 0},
    }


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clouds")
    aws = [
        *traffic(ALONE),
        aws_line("USE1-Something-New", 7, 5, account=ALONE),
        aws_line("USE1-Claude9.9Sonnet-input-tokens", 1000, 8, account=ALONE, day="2026-11-03"),
        aws_line(
            "", 1, 4, account=ALONE, line_item_line_item_type="Tax", line_item_usage_end_date="2026-12-01"
        ),
        ec2_line(account=ALONE),
        *traffic(DISCOUNTED, 0.8),
        millions(SONNET_INPUT, 5, LOGGED, 0.5),
        aws_line("USE1-Something-New", 7, 5, account=LOGGED),
        millions(SONNET_INPUT, 4, KEYED, principal="role/app"),
        millions(SONNET_INPUT, 2, KEYED, principal="role/other", tags={"iamPrincipal/team": "other"}),
        millions(HAIKU_INPUT, 1, BUSY, day="2026-11-05"),
        millions(HAIKU_INPUT, 9, QUIET, day="2026-11-05"),
    ]
    for number in (1, 2):
        write_bill(folder / f"aws/cur-0000{number}.csv", aws[number - 1 :: 2])
    write_jsonl(
        folder / "bedrock/log.jsonl",
        [invocation(LOGGED, 4 * 10**6, "a"), invocation(KEYED, 4 * 10**6, "role/app")],
    )
    body = examples.message(
        "msg_1",
        input_tokens=2 * 10**6,
        output_tokens=0,
        cache_read_input_tokens=0,
        cache_creation_input_tokens=0,
    )
    call = {"timestamp": "2026-11-05T10:00:00Z", "platform": "bedrock", "region": "global"}
    cache = {
        "name": "cachedContents/a",
        "model": "models/gemini-3.1-pro-preview",
        "usageMetadata": {"totalTokenCount": 10**6},
    }
    cache |= {
        "createTime": "2026-11-02T10:00:00Z",
        "updateTime": "2026-11-02T10:00:00Z",
        "expireTime": "2026-11-02T11:00:00Z",
    }
    write_jsonl(
        folder / "app/log.jsonl",
        [
            call | {"response": body | {"model": "claude-haiku-4-5"}},
            {"timestamp": cache["createTime"], "platform": "vertex", "response": cache},
        ],
    )
    google = [
        google_line(STORAGE, 3 * 10**6, 13.5, unit="hour"),
        google_line("Gemini 3.1 Pro Text Input Caching", 10**7, 2, credits=[-0.5]),
    ]
    write_bill(folder / "google/billing.jsonl", google)
    azure = [
        azure_line("5.4 inp Gl 1M Tokens", 1, 2.3, BillingCurrency="EUR", SubscriptionId="euros"),
        azure_line("5.4 cd inp Gl 1M Tokens", 3, 0.69, BillingCurrency="EUR", SubscriptionId="euros"),
        azure_line("5.4 inp Gl 1M Tokens", 1, 2500, SubscriptionId="wrong-unit"),
        azure_line("Provisioned Managed Global Unit", 360, 360, unit="1/Hour", SubscriptionId="committed"),
    ]
    write_bill(folder / "azure/costs.csv", azure)
    sources = "".join(
        f'[sources.{name}]\npath = "{name}"\n' for name in ("aws", "google", "azure", "bedrock", "app")
    )
    (folder / "cacheledger.toml").write_text(sources + 'covered_by = ["aws", "google"]\n')
    return run(folder)


def totals(marts, account, *columns, where="true"):
    sums = ", ".join(f"sum({name})" for name in columns)
    return tuple(marts.row(f"select {sums} from fct_usage where account = ? and {where}", account).values())


def subjects(marts, issue):
    return marts.values("select subject from fct_data_issues where issue = ? order by 1", issue)


SONNET = "model = 'claude-sonnet-4-6'"
FIGURES = ("cost_usd", "net_savings_usd", "wasted_usd", "unknown_usd")


def test_a_bill_alone_gives_hit_rate_savings_and_a_range_of_waste(marts):
    assert totals(marts, ALONE, "cache_read_tokens", "total_input_tokens", where=SONNET) == (6 * 10**6, 10**7)
    # Reads saved 6 x 2.70, and writes cost 3 x 0.75 more than plain input.
    assert totals(marts, ALONE, *FIGURES, where=SONNET) == tuple(
        map(Decimal, ("31.05", "13.95", "1.5", "0.75"))
    )
    assert marts.values(
        f"select distinct is_estimate from fct_usage where account = ? and {SONNET}", ALONE
    ) == [False]


def test_a_discount_lowers_savings_and_waste_too(marts):
    full = totals(marts, ALONE, *FIGURES, where=SONNET)
    assert totals(marts, DISCOUNTED, *FIGURES) == tuple(figure * Decimal("0.8") for figure in full)
    assert totals(marts, DISCOUNTED, "list_cost_usd") == (Decimal("31.05"),)


def test_every_llm_line_keeps_its_dollars(marts):
    assert totals(marts, ALONE, "cost_usd") == (Decimal("31.05") + 5 + 8 + 4,)
    assert totals(marts, "committed", "cost_usd") == (360,)
    assert subjects(marts, "unplaced_bill_line") == ["USE1-Something-New: $10.00"]
    assert subjects(marts, "billed_without_rate") == ["USE1-Claude9.9Sonnet-input-tokens: $8.00"]
    assert subjects(marts, "billed_rate_implausible") == ["5.4 inp Gl 1M Tokens: $2500.00"]
    assert marts.value("select record_count from fct_data_issues where issue = 'other_services'") == 1
    assert not subjects(marts, "exports_disagree")


def test_logged_calls_come_out_of_a_discounted_bill_by_their_tokens(marts):
    assert totals(marts, LOGGED, "total_input_tokens") == (5 * 10**6,)
    assert totals(marts, LOGGED, "cost_usd", where="source = 'aws'") == (Decimal("1.5") + 5,)


def test_logged_calls_come_out_of_their_own_caller(marts):
    query = "select team, sum(total_input_tokens) as tokens from fct_usage where account = ? group by 1"
    assert marts.rows(f"{query} order by 1", KEYED) == [
        {"team": "logged", "tokens": 4 * 10**6},
        {"team": "other", "tokens": 2 * 10**6},
    ]


def test_calls_without_an_account_come_out_of_the_one_that_spent_most(marts):
    assert (
        marts.value("select sum(total_input_tokens) from fct_usage where model = 'claude-haiku-4-5'") == 10**7
    )
    assert subjects(marts, "account_assumed") == [f"claude-haiku-4-5 in account {QUIET}"]


def test_storage_that_is_logged_and_billed_counts_once(marts):
    assert marts.value("select sum(storage_cost_usd) from fct_usage") == Decimal("13.5")
    assert marts.value("select sum(net_savings_usd) from fct_usage where platform = 'vertex'") == Decimal(
        "4.5"
    )
    assert marts.value("select sum(charge_usd) from fct_chargeback where platform = 'vertex'") == 15


def test_a_bill_in_euros_gives_its_tokens_at_list_prices(marts):
    assert totals(marts, "euros", "cache_read_tokens", "cost_usd") == (3 * 10**6, Decimal("3.25"))
    assert subjects(marts, "other_currency") == ["EUR"]
