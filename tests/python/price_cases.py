"""The inputs of the two dbt builds that the price tests share."""

import csv

from support import SHARED

# Reported model, platform and provider; then the model, platform, region and tier that they mean.
SPELLINGS = [
    ("Claude Opus 4.8", "", "", "claude-opus-4-8", "anthropic", None, None),
    ("Claude Haiku 3.5", "", "", "claude-3-5-haiku", "anthropic", None, None),
    ("Claude Sonnet 4 Usage - Input Tokens", "", "", "claude-sonnet-4", "anthropic", None, None),
    (" CLAUDE-OPUS-5-5[1M] ", "Claude Code", "", "claude-opus-5-5", "anthropic", None, None),
    ("claude-opus-5-9", "", "", "claude-opus-5-9", "anthropic", None, None),
    ("claude-opus-5-5", "", "bedrock", "claude-opus-5-5", "bedrock", None, None),
    ("claude-opus-5-5", "Vertex AI", "", "claude-opus-5-5", "vertex", None, None),
    ("anthropic.claude-opus-5-5", "", "", "claude-opus-5-5", "bedrock", "regional", None),
    ("global.anthropic.claude-opus-5-5", "", "", "claude-opus-5-5", "bedrock", "global", None),
    ("us-gov.anthropic.claude-opus-5-5", "", "", "claude-opus-5-5", "bedrock", "government", None),
    ("bedrock/us-gov-west-1/anthropic.claude-opus-5", "", "", "claude-opus-5", "bedrock", "government", None),
    ("us.deepseek.r1-v1:0", "", "", "deepseek-r1", "bedrock", "regional", None),
    ("us.openai.gpt-6.1-sol", "", "", "gpt-6.1-sol", "bedrock", "regional", None),
    ("azure/eu/gpt-6.1-sol", "", "", "gpt-6.1-sol", "azure", "regional", None),
    ("gpt-4o-2024-08-06, cached input", "", "", "gpt-4o", "openai", None, None),
    ("gpt-4o-2024-05-13, input", "", "", "gpt-4o-2024-05-13", "openai", None, None),
    ("batch api | gpt-5-2025-08-07, output", "", "", "gpt-5", "openai", None, "batch"),
    ("ft-gpt-4o-2024-08-06, input", "", "", "ft:gpt-4o", "openai", None, None),
    ("gpt-5-turbo", "", "", "gpt-5-turbo", "openai", None, None),
    ("gpt-5.4-high-fast", "cursor", "", "gpt-5.4", "cursor", None, "fast"),
    ("composer-2.5-fast", "", "", "composer-2.5-fast", "cursor", None, None),
    ("anthropic/claude-opus-5.5:batch", "", "", "claude-opus-5-5", "openrouter", None, "batch"),
    ("google/gemini-3-pro-preview-20251117", "", "", "gemini-3-pro-preview", "openrouter", None, None),
    ("deepseek/deepseek-r1:free", "", "", "deepseek/deepseek-r1:free", "openrouter", None, None),
    ("models/gemini-2.5-flash", "", "", "gemini-2.5-flash", "gemini_api", None, None),
    ("gemini-2.5-flash-image", "", "", "gemini-2.5-flash-image", "gemini_api", None, None),
    (
        "projects/p/locations/eu/publishers/google/models/gemini-4-neon",
        "",
        "",
        "gemini-4-neon",
        "vertex",
        "regional",
        None,
    ),
    ("deepseek-chat", "", "openai", "deepseek-chat", "deepseek", None, None),
    (
        "projects/my-fast-app/locations/global/models/gemini-2.5-pro",
        "",
        "",
        "gemini-2.5-pro",
        "vertex",
        "global",
        None,
    ),
    ("groq/deepseek-r1", "", "", "deepseek-r1", "groq", None, None),
    ("deepseek-chat-v9", "", "", "deepseek-chat-v9", "deepseek", None, None),
    ("gpt-5-max", "openai", "", "gpt-5-max", "openai", None, None),
    ("claude-4-sonnet-1m-thinking", "cursor", "", "claude-sonnet-4", "cursor", None, None),
    ("gpt-5.4-extra-high", "cursor", "", "gpt-5.4", "cursor", None, None),
    ("mystery", "", "", "mystery", "unknown", None, None),
    ("", "", "anthropic", "unknown", "anthropic", None, None),
]

USER_SPELLINGS = [
    ("Prod-Chat", "", "openai", "gpt-5.5", "azure", None, None),
    ("prod-chat", "bedrock", "", "prod-chat", "bedrock", None, None),
    ("azure/prod-chat", "", "", "gpt-5.5", "azure", None, None),
    ("gpt-4o", "azure", "", "gpt-4.1", "azure", None, None),
    (
        "arn:aws:bedrock:us-east-1:1:application-inference-profile/x1",
        "",
        "",
        "claude-opus-5",
        "bedrock",
        "regional",
        None,
    ),
    ("House-Model-2027-01-05", "groq", "", "house-model", "groq", None, None),
    ("house-model-max", "groq", "", "house-model-max", "groq", None, None),
    ("helper", "", "", "house-model", "unknown", None, None),
    ("us.anthropic.claude-opus-9", "", "", "claude-opus-9", "bedrock", "regional", None),
]

ALIASES_CSV = """alias,model,platform
prod-chat,GPT-5.5,Azure
gpt-4o,gpt-4.1,
x1,us.anthropic.claude-opus-5,
helper,house-model,
"""

PRICES_CSV = """\
platform,provider,model,service_tier,context_band,valid_from,valid_to,discount_percent,input,read,write,output,storage
anthropic,,Claude Opus 5.5,,,2026-11-01,2026-11-30,,3,0.15,3.75,15,
anthropic,,claude-opus-5-5-20260101,,,2026-11-10,2026-11-12,,1,0.05,1.25,5,
,anthropic,,,,2026-10-01,,10,,,,,
anthropic,,claude-haiku-4-5,,,,,50%,,,,,
azure,,,,,,,20,,,,,
azure,,,,,,,20,,,,,
openai,,gpt-5.5,,,,,,4,,,24,
openai,,gpt-5.4,fast,long,,,,9,0.9,,40,
,,gemini-3.5-flash,,,,,,,,,,1
,,house-model,,,,,,1,0.5,,2,
,,claude-opus-9,,,,,,10,1,12.5,50,
deepseek,,,,,,,25,,,,,
,,us.anthropic.claude-sonnet-5,,,,,,1.5,0.15,2,8,
anthropic,,claude-opus-4-8,fast,,,,,7,0.7,8,35,
openai,,gpt-4.1,batch,,,,,,0.25,,,
Vertex AI,,gemini-2.5-pro,,,,,100,,,,,
antropic,,,,,,,5,,,,,
"""


def listed_spellings():
    path = SHARED / "reference/model-names.csv"
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []
