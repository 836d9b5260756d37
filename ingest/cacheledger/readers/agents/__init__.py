"""Logs and exports of coding agents."""

from cacheledger.readers.agents import claude_code, codex, gemini_cli, opencode, opencode_db

READERS = (opencode_db.READER, claude_code.READER, codex.READER, gemini_cli.READER, opencode.READER)
