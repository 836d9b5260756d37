"""Logs of gateways and tracing tools."""

from cacheledger.readers.gateways import helicone, langfuse, litellm, otel

READERS = (litellm.READER, langfuse.READER, helicone.READER, otel.CLAUDE_CODE_READER, otel.SPANS_READER)
