"""A bare `cacheledger run`, for one developer with nothing but agents' logs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cacheledger.cli.agent_logs import find_logs
from cacheledger.workspace import default_folder
from fixtures import agents, developer
from fixtures.reports import Usage, console_usage
from fixtures.turns import Turn, write_json
from support import Marts, write_jsonl

PERSONAL = ".local/share/cacheledger"
APPLICATION_CALL = {
    "timestamp": Turn(100).iso(),
    "response": agents.claude_answer(Turn(100))["message"] | {"type": "message"},
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, and an empty folder to work in."""
    for name in ("home", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "home"


def typed(*arguments, status=0, **options):
    command = [sys.executable, "-m", "cacheledger", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == status and "Traceback" not in result.stderr, result.stdout + result.stderr
    return result.stdout + result.stderr


def calls_by_agent(folder):
    return dict(Marts(folder).values("select (agent, sum(request_count)) from fct_usage group by agent"))


def test_from_an_empty_folder_it_says_what_was_spent_where_and_what_to_change(home, tmp_path):
    developer.write_week(home)
    session = next(home.rglob(f"{developer.LONG_SESSION}.jsonl"))
    session.write_text("{broken\n" + session.read_text())
    session.with_name("MEMORY.md").write_text("Notes.")
    session.with_name("just-begun.jsonl").touch()

    printed = typed("run")

    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert "Claude Code ~/.claude/projects" in lines and "Cost $13.49 at list prices" in lines
    assert any(line.startswith("/src/shop 200") and "$9.01" in line for line in lines)
    assert any(line.startswith(developer.LONG_SESSION) and line.endswith("$7.96") for line in lines)
    assert "100k to 200k 118 $7.22 53.5%" in lines and "about $2.08 Compact or clear earlier" in lines
    assert "list-price equivalents" in printed and "1 file could not be read in full" in printed
    assert not [word for word in ("teams.csv", "unassigned", "Fix the", "MEMORY.md") if word in printed]
    assert not any(Path().iterdir())
    assert developer.LONG_SESSION in typed("explain", cwd=tmp_path)
    assert "teams.csv" not in typed("status")
    assert typed("run", "--quiet") == ""


def test_later_runs_find_every_new_agent_and_keep_what_was_purged(home):
    purged = developer.write_claude(home, "session", "/src/shop", [Turn(1)])
    typed("run")
    purged.unlink()
    assert "Found no agent's logs this time" in typed("run")

    write_jsonl(
        home / ".codex/archived_sessions/a.jsonl", [agents.codex_meta(), *agents.codex_turns([Turn(2)])]
    )
    chat = [agents.gemini_header(), *agents.gemini_messages([Turn(3)])]
    write_jsonl(home / ".gemini/tmp/shop/chats/session-a.jsonl", chat)
    opencode = home / ".local/share/opencode"
    agents.opencode_db(opencode / "opencode.db", [agents.opencode_message(Turn(4))])
    message = agents.opencode_message(Turn(5))
    write_json(opencode / f"storage/message/ses_a/{message['id']}.json", message)
    write_jsonl(home / ".qwen/projects/shop/chats/a.jsonl", agents.qwen_chat([Turn(6)]))
    write_jsonl(home / ".pi/agent/sessions/shop/a.jsonl", [agents.pi_header(), agents.pi_answer(Turn(7))])
    entries = {"claw": [agents.pi_header("claw"), agents.pi_answer(Turn(8))]}
    agents.openclaw_db(home / ".openclaw/agents/main/agent/openclaw-agent.sqlite", entries)
    (opencode / "opencode-beta.db").write_text("One damaged database must not hide the rest.")
    credentials = write_json(opencode / "auth.json", {})

    printed = typed("run")

    assert "opencode-beta.db" in printed and "count twice" in printed
    once = dict.fromkeys(["claude_code", "codex", "gemini_cli", "qwen_code", "pi", "openclaw"], 1)
    assert calls_by_agent(home / PERSONAL) == once | {"opencode": 2}
    assert credentials.name not in typed("status")


def test_finding_nothing_says_where_it_looked_and_leaves_nothing_behind(home):
    (home / ".claude/projects/-src-shop").mkdir(parents=True)
    printed = typed("run", status=1)
    assert "~/.codex/sessions" in printed and "cacheledger run PATH" in printed
    assert "cacheledger run" in typed("report", status=1)
    assert list(home.iterdir()) == [home / ".claude"] and not any(Path().iterdir())


def test_named_files_go_to_a_local_workspace_which_never_takes_in_agents_logs(home, tmp_path):
    developer.write_claude(home, "session", "/src/shop", [Turn(1)])
    typed("run")
    typed("run", write_jsonl(tmp_path / "calls.jsonl", [APPLICATION_CALL]))
    typed("run")
    assert calls_by_agent(tmp_path / "work/warehouse") == {None: 1}
    assert calls_by_agent(home / PERSONAL) == {"claude_code": 1}
    assert [row["agent"] for row in json.loads(typed("report", "--by", "agent", "--format", "json"))] == [
        None
    ]


def test_a_new_named_workspace_keeps_finding_agents_beside_its_sources(home, tmp_path):
    folder = tmp_path / "chosen"
    developer.write_claude(home, "first", "/src/shop", [Turn(1)])
    typed("load", "--dir", folder)
    developer.write_claude(home, "second", "/src/shop", [Turn(2)])
    write_jsonl(folder / "logs/calls.jsonl", [APPLICATION_CALL])
    (folder / "cacheledger.toml").write_text('[sources.app]\npath = "logs"\n')
    typed("run", env=os.environ | {"CACHELEDGER_DIR": str(folder)})
    assert calls_by_agent(folder) == {"claude_code": 2, None: 1}
    assert not (home / PERSONAL).exists()


@pytest.mark.parametrize(("held", "is_chosen"), [("teams.csv", True), (".keep", True), ("views.py", False)])
def test_a_local_folder_named_warehouse_wins_unless_it_is_something_else(home, tmp_path, held, is_chosen):
    write_json(tmp_path / "work/warehouse" / held, {})
    expected = tmp_path / "work/warehouse" if is_chosen else home / PERSONAL
    assert default_folder(starts_here=False).resolve() == expected


@pytest.mark.parametrize(
    ("variable", "agent", "log"),
    [
        ("CLAUDE_CONFIG_DIR", "Claude Code", "projects/shop/a.jsonl"),
        ("XDG_CONFIG_HOME", "Claude Code", "claude/projects/shop/a.jsonl"),
        ("CODEX_HOME", "Codex", "sessions/2026/08/03/a.jsonl"),
        ("GEMINI_CLI_HOME", "Gemini CLI", ".gemini/tmp/shop/chats/a.json"),
        ("XDG_DATA_HOME", "OpenCode", "opencode/opencode.db"),
        ("OPENCODE_DB", "OpenCode", ""),
        ("QWEN_HOME", "Qwen Code", "projects/shop/chats/a.jsonl"),
        ("QWEN_RUNTIME_DIR", "Qwen Code", "projects/shop/chats/a.jsonl"),
        ("PI_CODING_AGENT_DIR", "pi", "sessions/shop/a.jsonl"),
        ("PI_CODING_AGENT_SESSION_DIR", "pi", "a.jsonl"),
        ("OPENCLAW_HOME", "OpenClaw", ".openclaw/agents/main/sessions/a.jsonl"),
        ("OPENCLAW_STATE_DIR", "OpenClaw", "agents/main/sessions/a.jsonl"),
    ],
)
def test_an_agents_own_variable_moves_its_place(home, monkeypatch, variable, agent, log):
    path = write_json(home / "moved [1]" / log, {})
    assert not find_logs()
    monkeypatch.setenv(variable, "~/moved [1]")
    ((place, (found,)),) = find_logs().items()
    assert place.agent == agent and path.is_relative_to(found)


def test_what_an_agent_saved_among_its_logs_is_not_the_developers_usage(home):
    folder = developer.write_claude(home, "session", "/src/shop", [Turn(1)]).parent
    export = console_usage(folder / "memory/usage.csv", [Usage()])
    write_jsonl(folder / "calls.jsonl", [APPLICATION_CALL])
    write_jsonl(folder / "session/tool-results/printed.txt", [agents.claude_answer(Turn(2))])
    assert "Loaded 1 record from 1 file" in typed("run")
    assert calls_by_agent(home / PERSONAL) == {"claude_code": 1}
    assert "Loaded 1 record from 1 file" in typed("load", "--dir", home / PERSONAL, export)
    console_usage(folder / "memory/other.csv", [Usage(output=7)])
    assert "Loaded 0 records" in typed("load")
