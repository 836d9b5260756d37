"""Providers' own usage reports and bills."""

from cacheledger.readers.reader import Reader
from cacheledger.readers.reports import (
    anthropic_api,
    anthropic_console,
    claude_code_report,
    cursor,
    deepseek,
    names,
    openai_cost,
    openai_usage,
    openrouter,
)

READERS: tuple[Reader, ...] = (
    anthropic_console.USAGE_READER,
    anthropic_console.COST_READER,
    anthropic_api.USAGE_READER,
    anthropic_api.COST_READER,
    claude_code_report.READER,
    openai_usage.READER,
    openai_cost.READER,
    deepseek.USAGE_READER,
    deepseek.COST_READER,
    cursor.READER,
    openrouter.READER,
    names.READER,
)
