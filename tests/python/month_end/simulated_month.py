"""A simulated company's November: its calls, their logs and bills, and what each team truly owes.

`python -m month_end.simulated_month FOLDER` writes the files of docs/month-end.md.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from fixtures.cloud_bills import ACCOUNT, aws_line, azure_line, ec2_line, google_line, write_bill
from fixtures.gateways import litellm_row
from fixtures.reports import write_csv
from fixtures.turns import Turn
from support import write_jsonl

RATES = {  # dollars for a million tokens uncached, read, written and output, at list prices
    "anthropic": ("4", "0.2", "5", "20"),
    "bedrock": ("3", "0.3", "3.75", "15"),
    "azure": ("2.5", "0.25", "0", "15"),
    "vertex": ("2", "0.2", "0", "12"),
}
CONSOLE_KINDS = ("input_no_cache", "input_cache_read", "input_cache_write_5m", "output")
AWS_SKUS = ("input-tokens", "cache-read-input-token-count", "cache-write-input-token-count", "output-tokens")
AZURE_SKUS = ("inp", "cd inp", None, "opt")
GOOGLE_SKUS = ("Input", "Input Caching", None, "Output")
ANTHROPIC_DISCOUNT, AWS_DISCOUNT = Decimal("0.15"), Decimal("0.1")
DEPLOYMENT, DEPLOYMENT_USD_A_DAY = "chat-ptu", 24
BEDROCK_MODEL = "global.anthropic.claude-sonnet-4-6"
GATEWAY_MODELS = {"anthropic": "claude-opus-5-5", "bedrock": BEDROCK_MODEL, "azure": "azure/gpt-5.4"}


@dataclass(frozen=True)
class Flow:
    team: str
    platform: str
    buyer: str  # the key, role, resource or project that the bill shows
    logs: str
    calls_a_day: int


FLOWS = [
    Flow("search", "anthropic", "gateway", "gateway", 30),
    Flow("support", "anthropic", "gateway", "gateway", 20),
    Flow("research", "anthropic", "research-notebooks", "", 12),
    Flow("search", "bedrock", "gateway", "gateway bedrock", 10),
    Flow("ads", "bedrock", "shared-jobs", "bedrock", 25),
    Flow("support", "bedrock", "shared-jobs", "bedrock", 8),
    Flow("research", "bedrock", "research", "", 15),
    Flow("support", "azure", DEPLOYMENT, "gateway", 30),
    Flow("legal", "azure", DEPLOYMENT, "gateway", 12),
    Flow("search", "azure", "gateway-eastus2", "gateway", 9),
    Flow("ads", "azure", "ads-swedencentral", "", 14),
    Flow("legal", "vertex", "legal-prod", "", 20),
    Flow("research", "vertex", "research-lab", "", 10),
]


@dataclass(frozen=True)
class Call:
    number: int
    flow: Flow
    at: datetime
    tokens: tuple[int, int, int, int]

    @property
    def day(self):
        return f"{self.at:%Y-%m-%d}"

    @property
    def list_usd(self):
        return sum(list_usd(self.flow.platform, kind, count) for kind, count in enumerate(self.tokens))


def list_usd(platform, kind, tokens):
    return tokens * Decimal(RATES[platform][kind]) / 10**6


def simulate():
    chance, calls = Random(0), []
    for flow in FLOWS:
        writes = flow.platform in ("anthropic", "bedrock")
        for day in range(1, 31):
            for _ in range(chance.randint(flow.calls_a_day // 2, flow.calls_a_day * 3 // 2)):
                at = datetime(2026, 11, day, tzinfo=UTC) + timedelta(seconds=chance.randrange(86_000))
                most = (60_000, 100_000, 20_000 * writes, 9_000)
                calls.append(Call(len(calls), flow, at, tuple(chance.randint(n // 9, n) for n in most)))
    return calls


def billed_rows(calls, platform):
    """Each day, buyer and kind of token, as a bill sums them: the count and its list price."""
    sums = Counter()
    for call in calls:
        if call.flow.platform == platform and call.flow.buyer != DEPLOYMENT:
            sums.update({(call.day, call.flow.buyer, kind): n for kind, n in enumerate(call.tokens) if n})
    return [(*key, tokens, list_usd(platform, key[2], tokens)) for key, tokens in sums.items()]


def anthropic_bill(calls):
    """Discounted, and rounded to the cent."""
    for day, key, kind, _, usd in billed_rows(calls, "anthropic"):
        yield {
            "usage_date_utc": day,
            "model": "Claude Opus 5.5",
            "workspace": "Default",
            "api_key": key,
            "token_type": CONSOLE_KINDS[kind],
            "cost_usd": round(usd * (1 - ANTHROPIC_DISCOUNT), 2),
            "list_price_usd": round(usd, 2),
            "cost_type": "token",
        }


def role(name):
    return f"arn:aws:iam::{ACCOUNT}:role/{name}"


def aws_bill(calls):
    """The discount is on lines of its own. The gateway's role is tagged with the team that runs it."""
    yield ec2_line()
    for day, buyer, kind, tokens, usd in billed_rows(calls, "bedrock"):
        sku = f"USE1-Claude4.6Sonnet-{AWS_SKUS[kind]}-cross-region-global"
        team = {"gateway": "platform", "research": "research"}.get(buyer)
        owner = {
            "day": day,
            "hour": None,
            "principal": role(buyer),
            "tags": team and {"iamPrincipal/team": team},
        }
        yield aws_line(sku, tokens / 1000, usd, **owner)
        yield aws_line(sku, 0, -usd * AWS_DISCOUNT, line_item_line_item_type="EdpDiscount", **owner)


def azure_bill(calls):
    for day, resource, kind, tokens, usd in billed_rows(calls, "azure"):
        yield azure_line(f"5.4 {AZURE_SKUS[kind]} Gl 1M Tokens", tokens / 10**6, usd, day, resource=resource)
    for day in sorted({call.day for call in calls}):
        place = {"unit": "1/Hour", "resource": "gateway-eastus2", "tags": {"deployment": DEPLOYMENT}}
        yield azure_line("Provisioned Managed Global Unit", 24, DEPLOYMENT_USD_A_DAY, day, **place)


def google_bill(calls):
    return [
        google_line(f"Gemini 3.1 Pro Text {GOOGLE_SKUS[kind]}", tokens, usd, day, project=project)
        for day, project, kind, tokens, usd in billed_rows(calls, "vertex")
    ]


def gateway_row(call):
    flow, (uncached, read, written, output) = call.flow, call.tokens
    row = litellm_row(
        Turn(call.number, uncached, read, written, output=output),
        request_id=f"chatcmpl-11111111-0000-4000-8000-{call.number:012}",
        startTime=call.at.isoformat(),
        endTime=(call.at + timedelta(seconds=4)).isoformat(),
        model=f"azure/{DEPLOYMENT}" if flow.buyer == DEPLOYMENT else GATEWAY_MODELS[flow.platform],
        custom_llm_provider=flow.platform,
        api_base="https://gateway-eastus2.openai.azure.com/" if flow.platform == "azure" else "",
        spend=0,
        messages={},
        response={},
    )
    row["metadata"] |= {"user_api_key_team_alias": flow.team, "user_api_key_alias": f"{flow.team}-app"}
    return row


def invocation(call):
    uncached, read, written, output = call.tokens
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": call.at.isoformat(),
        "accountId": ACCOUNT,
        "requestId": f"00000000-0000-4000-8000-{call.number:012}",
        "modelId": BEDROCK_MODEL,
        "identity": {"arn": role(call.flow.buyer)},
        "requestMetadata": {} if call.flow.buyer == "gateway" else {"team": call.flow.team},
        "input": {
            "inputTokenCount": uncached,
            "cacheReadInputTokenCount": read,
            "cacheWriteInputTokenCount": written,
        },
        "output": {"outputTokenCount": output},
    }


def without_the_late_day(calls):
    return [call for call in calls if not (call.flow.platform == "vertex" and call.at.day == 30)]


def write_month(folder):
    """Google's export lacks the last day. The whole one is in late/."""
    calls = simulate()
    write_jsonl(
        folder / "gateway/spend.jsonl", [gateway_row(it) for it in calls if "gateway" in it.flow.logs]
    )
    write_jsonl(folder / "bedrock/log.jsonl", [invocation(it) for it in calls if "bedrock" in it.flow.logs])
    write_csv(folder / "bills/anthropic/november.csv", anthropic_bill(calls))
    write_bill(folder / "bills/aws/november.parquet", list(aws_bill(calls)))
    write_bill(folder / "bills/azure/november.csv", list(azure_bill(calls)))
    write_bill(folder / "bills/google/november.jsonl", google_bill(without_the_late_day(calls)))
    write_bill(folder / "late/november.jsonl", google_bill(calls))


def true_shares(calls):
    """Each call pays its own price, which also shares Anthropic's rounded days and the deployment's fee."""
    pots, worth, owed = Counter({DEPLOYMENT: 30 * DEPLOYMENT_USD_A_DAY}), defaultdict(Counter), Counter()
    for row in anthropic_bill(calls):
        pots[row["usage_date_utc"], row["api_key"]] += row["cost_usd"]
    for call in calls:
        team, platform, buyer = call.flow.team, call.flow.platform, call.flow.buyer
        if platform == "anthropic" or buyer == DEPLOYMENT:
            worth[DEPLOYMENT if buyer == DEPLOYMENT else (call.day, buyer)][team, platform] += call.list_usd
        else:
            owed[team, platform] += call.list_usd * (1 - AWS_DISCOUNT if platform == "bedrock" else 1)
    for pot, users in worth.items():
        owed.update({user: pots[pot] * usd / users.total() for user, usd in users.items()})
    return owed


if __name__ == "__main__":
    write_month(Path(sys.argv[1]))
