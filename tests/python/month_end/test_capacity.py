"""Committed capacity is a fee, shared by its users. Each case has an account of its own."""

from decimal import Decimal

import pytest

from bodies.examples import invocation
from fixtures.calls import chat
from fixtures.cloud_bills import aws_line, azure_line, google_line, write_bill
from support import run, write_jsonl

M = 10**6
AWS, GOOGLE = "111111111111", "01AB23-CD45EF-678901"
ARN = f"arn:aws:bedrock:us-east-1:{AWS}:provisioned-model/a1b2c3"


def fee(account, day="2026-11-02", **options):
    meter = "Provisioned Managed Global Unit"
    return azure_line(meter, 24, 100, day, unit="1/Hour", SubscriptionId=account, **options)


def azure_call(account, team, millions, model="gpt-5.4", day=2, **keys):
    """In calls below the long-context rate. A million tokens list at $2.50."""
    labels = {"platform": "azure", "region": "global", "account": account, "team": team}
    when = {"timestamp": f"2026-11-{day:02}T12:00:00Z"}
    return [chat(0, model, prompt=M // 10, **labels, **keys) | when for _ in range(10 * millions)]


def bedrock_call(team, tokens):
    counts = {"inputTokenCount": tokens, "cacheReadInputTokenCount": 0, "cacheWriteInputTokenCount": 0}
    labels = {"accountId": AWS, "requestId": team, "requestMetadata": {"team": team}, "modelId": ARN}
    return invocation(
        counts=counts, timestamp="2026-11-02T12:00:00Z", output={"outputTokenCount": 0}, **labels
    )


def vertex_call(team, tokens, traffic):
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 0, "trafficType": traffic}
    body = {"responseId": team, "modelVersion": "gemini-3.1-pro-preview", "usageMetadata": usage}
    labels = {"platform": "vertex", "region": "global", "account": GOOGLE, "team": team}
    return {"timestamp": "2026-11-02T12:00:00Z", "response": body, **labels}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capacity")
    named = {"tags": {"deployment": "Chat-PTU", "team": "platform"}}
    azure = [
        fee("named", **named),
        fee("named", "2026-11-03", **named),
        fee("named", tags={"deployment": "idle"}),
        fee("named", tags={"deployment": "spare", "team": "platform"}),
        azure_line("5.4 inp Gl 1M Tokens", 2, 5, SubscriptionId="named", tags={"team": "unlogged"}),
        fee("resource"),
        azure_line("5.4 inp Gl 1M Tokens", 2, 5, SubscriptionId="resource"),
    ]
    calls = [
        *azure_call("named", "support", 3, workspace="chat-ptu"),
        *azure_call("named", "legal", 1, workspace="chat-ptu", day=20),
        *azure_call("named", "early", 1, workspace="chat-ptu", day=1),
        *azure_call("resource", "committed", 1, "gpt-4o", workspace="chat-eastus2"),
        *azure_call("resource", "by_token", 2, workspace="chat-eastus2"),
        vertex_call("committed", 100_000, "PROVISIONED_THROUGHPUT"),
        vertex_call("by_token", 100_000, "ON_DEMAND"),
    ]
    write_jsonl(folder / "in/calls.jsonl", calls)
    write_jsonl(folder / "in/bedrock.jsonl", [bedrock_call("search", 9000), bedrock_call("ads", 1000)])
    write_bill(folder / "in/azure.csv", azure)
    hourly = {"account": AWS, "resource": ARN, "pricing_unit": "Hours"}
    write_bill(
        folder / "in/aws.csv", [aws_line("USE1-Claude3Haiku-ProvisionedThroughput-1Month", 1, 50, **hourly)]
    )
    google = [
        google_line("Vertex AI: Provisioned Throughput 1 Month", 1, 2700, unit="hour"),
        google_line("Gemini 3.1 Pro Text Input", 100_000, 0.2),
    ]
    write_bill(folder / "in/google.jsonl", google)
    return run(folder, folder / "in")


@pytest.mark.parametrize(
    ("account", "expected"),
    [
        (
            "named",
            {
                "support billed": (0, 150),
                "legal billed": (0, 50),
                "early estimate": (2.5, 0),  # before the deployment was billed
                "unlogged billed": (5, 0),
                "unallocated billed": (0, 100),
                "platform billed": (0, 100),
            },
        ),
        ("resource", {"committed billed": (0, 100), "by_token billed": (5, 0)}),
        (AWS, {"search billed": (0, 45), "ads billed": (0, 5)}),
        (GOOGLE, {"committed billed": (0, 2700), "by_token billed": (Decimal("0.2"), 0)}),
    ],
)
def test_its_users_share_the_fee_and_pay_nothing_by_the_token(marts, account, expected):
    rows = marts.rows(
        """select team || ' ' || basis as payer, sum(usage_usd) as usage, sum(fees_usd) as fees
        from fct_chargeback_lines where account = ? group by 1""",
        account,
    )
    assert {row["payer"]: (row["usage"], row["fees"]) for row in rows} == expected


def test_its_calls_are_valued_at_list_prices_but_are_no_part_of_the_bill(marts):
    rows = marts.rows(
        "select cost_basis, cost_usd from fct_usage where account = ? and team = 'committed'", GOOGLE
    )
    assert rows == [{"cost_basis": "subscription", "cost_usd": Decimal("0.2")}]
    assert marts.value("select sum(discount_usd) from fct_chargeback where team = 'support'") is None
    assert marts.values("select subject from fct_data_issues where issue = 'calls_beyond_report'") == []
