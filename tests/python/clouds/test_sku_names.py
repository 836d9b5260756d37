"""What SKU names mean. Listed prices check the reading: a wrong model, kind, tier, region or unit shows."""

import csv
import re
from collections import defaultdict
from decimal import Decimal

import pytest

from cacheledger.readers.clouds.skus import Sku, meaning, platform_of, tokens_in_unit
from fixtures.cloud_bills import aws_line, azure_line, google_line, write_bill
from support import SHARED, needs_shared, run

MARKETPLACE = "Claude Opus 7.2 (Amazon Bedrock Edition)"
WINDOW = "Context Window Size from 200001 to 1000000 Tokens"


@pytest.mark.parametrize(
    ("cloud", "service", "name", "expected"),
    [
        (
            "aws",
            "",
            "EUC1-Claude7.2Haiku-cache-read-input-token-count",
            "cache_read claude-haiku-7.2 regional",
        ),
        ("aws", "", "EU-Claude3.5Haiku-output-tokens-batch", "output claude-3.5-haiku batch regional"),
        (
            "aws",
            "",
            "APN1-Claude4Sonnet-input-tokens-long-context",
            "uncached_input claude-sonnet-4 regional long",
        ),
        (
            "aws",
            "",
            "UGW1-NovaMicro-cache-write-input-token-count",
            "cache_write_short nova-micro government",
        ),
        ("aws", "", "CAN1-Llama3-3-70B-input-tokens", "uncached_input llama-3.3-70b regional"),
        ("aws", "", "SAE1-deepseek.v3.2-mantle-output-tokens-flex", "output deepseek-v3.2 flex regional"),
        (
            "aws",
            "",
            "APS3-zai.glm-5.3-mantle-cache-read-tokens-global-priority",
            "cache_read glm-5.3 priority global",
        ),
        (
            "aws",
            MARKETPLACE,
            "EUW3-MP:EUW3_InputTokenCount_LCtx_Global-Units",
            "uncached_input claude-opus-7.2 global long",
        ),
        (
            "aws",
            MARKETPLACE,
            "EU-MP:EU_cache_write_tokens_1h_batch-Units",
            "cache_write_long claude-opus-7.2 batch regional",
        ),
        (
            "aws",
            MARKETPLACE,
            "USE2-MP:USE2_Reserved_3Month_OutputTPM_Global-Units",
            "capacity claude-opus-7.2 global",
        ),
        (
            "google",
            "",
            f"Claude Haiku 6 5 — Batch Output Tokens — europe-west1 — {WINDOW}",
            "output claude-haiku-6-5 batch regional long",
        ),
        (
            "google",
            "",
            "Gemini 2.5 Flash Lite Audio Input Caching Priority",
            "cache_read gemini-2.5-flash-lite priority global",
        ),
        (
            "google",
            "",
            "Gemini 2.5 Pro Thinking Text Output (Long) - Batch Predictions",
            "output gemini-2.5-pro batch global long",
        ),
        (
            "google",
            "",
            "Gemini 3.0 / 3.1 Pro Text Input - Predictions",
            "uncached_input gemini-3.1-pro global",
        ),
        (
            "google",
            "",
            "Gemini 3.1 Flash Image Image Output - Predictions",
            "output gemini-3.1-flash-image global",
        ),
        (
            "google",
            "",
            "Generate content output token count gemini 2.5 pro long input text",
            "output gemini-2.5-pro global long",
        ),
        ("google", "", "Vertex AI: Provisioned Throughput 1 Month", "capacity global"),
        (
            "azure",
            "Azure OpenAI GPT7",
            "72terra LoCo CdWr12h Fl Dz 1M Tokens",
            "cache_write_long gpt-7.2-terra flex regional long",
        ),
        (
            "azure",
            "Azure OpenAI",
            "gpt 4o mini0718 BatchOutp DataZone Tokens",
            "output gpt-4o-mini batch regional",
        ),
        (
            "azure",
            "Azure OpenAI",
            "gpt-4.1-mini-ft cchd Inp glbl Tokens",
            "cache_read ft:gpt-4.1-mini global",
        ),
        (
            "azure",
            "Azure OpenAI",
            "gpt-4o-aud-0603-txt Inp glbl Tokens",
            "uncached_input gpt-4o-audio global",
        ),
        ("azure", "Azure Grok Models", "4.3 Outp DZ Tokens", "output grok-4.3 regional"),
        ("azure", "Azure Kimi", "K2.5 cached glbl Tokens", "cache_read kimi-k2.5 global"),
        (
            "azure",
            "Azure Llama Models",
            "Llama 3.3 70B Inp glbl Tokens",
            "uncached_input llama-3.3-70b global",
        ),
    ],
)
def test_other_models_and_regions_in_the_same_grammars(cloud, service, name, expected):
    sku = meaning(cloud, service, name)
    assert (
        " ".join(filter(None, (sku.kind, sku.model, sku.service_tier, sku.region, sku.context_band)))
        == expected
    )


@pytest.mark.parametrize(
    ("unit", "tokens"),
    [
        ("1K tokens", 10**3),
        ("1M", 10**6),
        ("1,000 Tokens", 10**3),
        ("10K", 10**4),
        ("count", 1),
        ("Tokens", 1),
        ("Units", 7),
        ("1", 7),
        (None, 7),
        ("1/Hour", None),
        ("seconds", None),
    ],
)
def test_units(unit, tokens):
    assert tokens_in_unit(unit, Sku(unit_tokens="7")) == tokens


@pytest.mark.parametrize(
    ("cloud", "service", "name"),
    [
        ("aws", "A vault", "USE1-MP:USE1_Tokenization-Units"),
        ("aws", "AmazonCognito", "USE1-CognitoUserPoolsM2MTokenOp"),
        ("google", "Vertex AI", "Imagen 4 Generation (output)"),
        ("azure", "Cognitive Services Speech", "S1 Speech To Text"),
        ("azure", "Azure Cosmos DB Provisioned Throughput", "100 RU/s"),
        ("azure", "Storage Azure Premium SSD v2", "Premium LRS Provisioned Throughput (MBps)"),
    ],
)
def test_other_services_with_similar_words(cloud, service, name):
    assert platform_of(cloud, service, name) is None


# Each difference between a listed price and ours: the names, the listed price over ours, and the reason.
EXPLAINED = [
    (r"^5\.6 luna", (5, 5), "On 11 August, Azure had yet to follow the cut of 30 July"),
    (r"^5\.6 terra", (1.25, 1.25), "The same"),
    (
        r"ShCo CdWr12h Dz|LoCo Cd Wr 12hr Dz",
        (1.09, 1.1),
        "The one zone quoted costs 1.2 times global, not 1.1",
    ),
    (r"^56 sol .* Rg", (1.13, 1.14), "The one region quoted costs 1.25 times global"),
    (
        r"gpt-(35|4)-.*(regional|regnl)|embedding-ada-reg",
        (0.9, 0.91),
        "Old models cost no more in most regions",
    ),
    (r"4\.1 nano cached|4o.mini.0718", (1, 1.02), "Azure rounds its price for a thousand tokens"),
    (r"^V[34]", (0.99, 1.01), "The same"),
    (r"(gpt-35|gpt-4-32K|o1 mini).*Batch", None, "We list no batch rate for this retired model"),
    (r"o1-pro cached", None, "OpenAI lists no read rate for this model"),
]


@pytest.fixture(scope="module")
def listed(tmp_path_factory):
    """Each name, and the marts from bills that buy one unit of each for a dollar, in its own account."""
    folder = tmp_path_factory.mktemp("skus")
    with (SHARED / "reference/sku-names.csv").open(encoding="utf-8") as file:
        names = list(csv.DictReader(file))
    bills = defaultdict(list)
    for number, row in enumerate(names):
        day, name, product, unit = (
            (row["as_of"] + "-15")[:10] if row["as_of"] else "2026-11-15",
            *(row[column] for column in ("name", "product", "unit")),
        )
        if row["cloud"] == "aws":
            edition = product if "Edition" in product else MARKETPLACE if "-MP:" in name else None
            line = aws_line(name, 1, 1, day, account=f"n{number}", product=edition)
        elif row["cloud"] == "gcp":
            line = google_line(
                name, 10**6, 1, day, service=product or "Claude", billing_account_id=f"n{number}"
            )
        else:
            line = azure_line(name, 1, 1, day, unit=unit, product=product, SubscriptionId=f"n{number}")
        bills[row["cloud"]].append(line)
    marts = run(folder, *(write_bill(folder / f"{cloud}.csv", lines) for cloud, lines in bills.items()))
    return names, marts


@needs_shared
def test_every_listed_name_keeps_its_dollar_and_has_its_kind(listed):
    names, marts = listed
    assert marts.value("select sum(cost_usd) from fct_usage") == len(names)
    found = {row["account"]: row for row in marts.rows("from fct_usage")}
    columns = {
        "input": "uncached_input_tokens",
        "output": "output_tokens",
        "cache_storage": "storage_cost_usd",
    }
    for number, row in enumerate(names):
        if row["kind"] not in ("", "capacity"):
            column = columns.get(row["kind"]) or "_".join(row["kind"].split("_")[:2]) + "_tokens"
            assert found[f"n{number}"][column] > 0, row["name"]


@needs_shared
def test_every_listed_price_equals_ours_or_is_explained(listed):
    names, marts = listed
    priced = set(marts.values("select distinct model from dim_prices"))
    found = {row["account"]: row for row in marts.rows("from fct_usage")}
    ratios = defaultdict(list)
    for number, row in enumerate(names):
        usage = found[f"n{number}"]
        if row["usd_per_unit"] and row["kind"] != "capacity" and usage["model"] in priced:
            ours = usage["list_cost_usd"]
            ratios[row["name"], row["as_of"]].append(ours and float(Decimal(row["usd_per_unit"]) / ours))
    assert len(ratios) > 750
    unexplained = {}
    for (name, _), each in ratios.items():
        # Azure lists a name again for its dearer regions, so the cheapest is the one to compare.
        least = None if None in each else round(min(each), 3)
        reasons = [bounds for pattern, bounds, _ in EXPLAINED if re.search(pattern, name)]
        is_explained = None in reasons if least is None else any(r and r[0] <= least <= r[1] for r in reasons)
        if least != pytest.approx(1, abs=0.005) and not is_explained:  # lists round their prices
            unexplained[name] = least
    assert unexplained == {}
