"""Where each coding agent keeps its logs. Only those folders are read: its credentials lie beside them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Place:
    agent: str
    home: Path
    pattern: str  # within `home`, the folders of logs, or the databases
    log_pattern: str = "*.jsonl"  # within such a folder

    def paths(self) -> list[Path]:
        """An agent that was installed but never used has folders and no logs."""
        matches = self.home.glob(self.pattern) if self.pattern else [self.home]
        return sorted(path for path in matches if self._holds_logs(path))

    def _holds_logs(self, path: Path) -> bool:
        logs = path.rglob(self.log_pattern) if path.is_dir() else [path]
        return any(log.is_file() and log.stat().st_size for log in logs)


def usual_places() -> Iterator[Place]:
    """An agent's own variable moves its folder for us as it does for the agent."""
    home = Path.home()
    if claude := _variable("CLAUDE_CONFIG_DIR"):
        yield Place("Claude Code", claude, "projects")
    else:
        yield Place("Claude Code", home / ".claude", "projects")
        yield Place("Claude Code", (_variable("XDG_CONFIG_HOME") or home / ".config") / "claude", "projects")

    codex = _variable("CODEX_HOME") or home / ".codex"
    yield Place("Codex", codex, "sessions", "*.jsonl*")
    yield Place("Codex", codex, "archived_sessions", "*.jsonl*")

    yield Place("Gemini CLI", (_variable("GEMINI_CLI_HOME") or home) / ".gemini", "tmp/*/chats", "*.json*")

    opencode = (_variable("XDG_DATA_HOME") or home / ".local/share") / "opencode"
    if database := _variable("OPENCODE_DB"):
        yield Place("OpenCode", opencode / database, "")
    else:
        yield Place("OpenCode", opencode, "opencode*.db")
    yield Place("OpenCode", opencode, "storage/message", "*.json")

    qwen = _variable("QWEN_RUNTIME_DIR") or _variable("QWEN_HOME") or home / ".qwen"
    yield Place("Qwen Code", qwen, "projects")

    pi = _variable("PI_CODING_AGENT_DIR") or home / ".pi/agent"
    yield Place("pi", _variable("PI_CODING_AGENT_SESSION_DIR") or pi / "sessions", "")

    openclaw = _variable("OPENCLAW_STATE_DIR") or (_variable("OPENCLAW_HOME") or home) / ".openclaw"
    yield Place("OpenClaw", openclaw, "agents/*/sessions", "*.jsonl*")
    yield Place("OpenClaw", openclaw, "agents/*/agent/openclaw-agent.sqlite")


def find_logs() -> dict[Place, list[Path]]:
    return {place: paths for place in usual_places() if (paths := place.paths())}


def _variable(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(value).expanduser() if value else None
