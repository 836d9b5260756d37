"""The parts of the summary for one developer, who has projects and conversations but no teams."""

import json
import re
from pathlib import Path

from duckdb import DuckDBPyConnection

from cacheledger.reporting.conversations import dearest_conversations, print_conversations
from cacheledger.reporting.figures import plural
from cacheledger.reporting.terminal import heading, note, say
from cacheledger.workspace import with_tilde

# Traces name applications' own agents in the same column.
_CODING_AGENTS = "'claude_code', 'codex', 'cursor', 'gemini_cli', 'openclaw', 'opencode', 'pi', 'qwen_code'"
_TOP_CONVERSATIONS = 5
# Nobody should edit an agent's own files, and one developer needs no teams.
UNMENDABLE_ISSUES = ("rejected_records", "unread_file", "unassigned")


def is_solo(db: DuckDBPyConnection) -> bool:
    """All usage is from coding agents, with no team and at most one user."""
    return bool(
        db.execute(
            f"""select 1 from fct_usage
            having bool_and(coalesce(agent, '') in ({_CODING_AGENTS}) and team = 'unassigned')
                and count(distinct user_name) <= 1"""
        ).fetchall()
    )


def print_dearest_conversations(db: DuckDBPyConnection) -> None:
    if conversations := dearest_conversations(db, _TOP_CONVERSATIONS):
        heading("Dearest conversations (cacheledger explain CONVERSATION)")
        print_conversations(conversations)


def print_plan_hint(db: DuckDBPyConnection, settings_file: Path) -> None:
    """Most agents' logs do not say how they were paid for. Once a fee is set, the comparison is shown."""
    dearest = db.execute(
        """select source from fct_usage where not exists (from fct_subscriptions)
        group by source having sum(cost_usd) > 0 order by sum(cost_usd) desc, source limit 1"""
    ).fetchone()
    if not dearest:
        return
    source = dearest[0] if re.fullmatch(r"[\w-]+", dearest[0], re.ASCII) else json.dumps(dearest[0])
    heading("On a flat monthly plan?")
    say("Then these dollars are list-price equivalents, and not what you pay.", indent=2)
    say(f"To compare the two, put your fee in {with_tilde(settings_file)} and run again:", indent=2)
    say(f"[sources.{source}]", indent=4)
    say("subscription = { monthly_fee_usd = 100 }", indent=4)


def print_unread(db: DuckDBPyConnection) -> None:
    ((files,),) = db.execute(
        "select count(*) from fct_data_issues where issue in ('rejected_records', 'unread_file')"
    ).fetchall()
    if files:
        say()
        note(
            f"{plural(files, 'file')} could not be read in full, so some usage may be missing. "
            "`cacheledger status` has the details."
        )
