"""Logs and exports of coding agents."""

from cacheledger.readers.agents import claude_code

READERS = (claude_code.READER,)
