"""The commands that read the published marts. None waits for a run, or blocks one."""

import sys
from contextlib import redirect_stdout
from importlib import import_module
from threading import Thread
from typing import TextIO

import click
from click.core import ParameterSource
from duckdb import DuckDBPyConnection

from cacheledger.cli.options import (
    date_option,
    format_option,
    named_dimension,
    with_filters,
    with_workspace,
)
from cacheledger.marts import open_marts
from cacheledger.reporting.output import Result, query, write_csv, write_json
from cacheledger.reporting.slices import COLUMNS, CONTEXT, Filters
from cacheledger.reporting.totals import totals
from cacheledger.workspace import Workspace

output_option = click.option(
    "-o",
    "--output",
    type=click.File("w", encoding="utf-8", lazy=True),
    default="-",
    help="Write to this file instead of the terminal.",
)


def open_for_reading(workspace: Workspace) -> DuckDBPyConnection:
    """Python is idle while DuckDB opens the file, which is long enough to import what draws the tables."""
    if not workspace.marts.exists():
        workspace.require_warehouse()
    Thread(target=import_module, args=["cacheledger.reporting.terminal"]).start()
    return open_marts(workspace)


def _groupings(_: click.Context, __: click.Parameter, text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    return list(
        dict.fromkeys(CONTEXT if name.lower() == CONTEXT else named_dimension(name) for name in names)
    )


def _totals(db: DuckDBPyConnection, by: list[str], filters: Filters) -> Result:
    result = totals(db, by, filters)
    if CONTEXT not in by:
        return result
    from cacheledger.reporting.context import in_size_order

    return in_size_order(db, result)


def _write_data(result: Result, output_format: str, output: TextIO) -> None:
    if output_format == "json":
        write_json(result.rows, output)
    else:
        write_csv(result, output)


@click.command()
@click.option(
    "--by",
    default="team,model",
    show_default=True,
    callback=_groupings,
    help=f"What to group by, with commas between. "
    f"Choose from {', '.join(COLUMNS)}, {CONTEXT} (the prompt's size) and tag:NAME.",
)
@date_option("--since", "The first day.")
@date_option("--until", "The last day.")
@with_filters
@format_option("table", "json", "csv", "html")
@click.option(
    "--names", is_flag=True, help="Show users and paths in the HTML page. They are hidden by default."
)
@output_option
@with_workspace
def report(
    workspace: Workspace, by: list[str], filters: Filters, output_format: str, names: bool, output: TextIO
) -> None:
    """Show cost, hit rate, savings and wasted writes.

    The hit rate is the share of input tokens that were read from the cache. Net savings is what caching
    saved in all. Wasted writes is the extra paid to cache tokens that nothing then read.
    """
    with open_for_reading(workspace) as db:
        if output_format == "table":
            from cacheledger.reporting.report import print_report
            from cacheledger.reporting.solo import is_solo
            from cacheledger.reporting.summary import print_plans

            is_default = click.get_current_context().get_parameter_source("by") is ParameterSource.DEFAULT
            by = ["agent", "model"] if is_default and is_solo(db) else by
            with redirect_stdout(output):
                print_report(result := _totals(db, by, filters))
                if "billing" in result.columns:
                    print_plans(db)
        elif output_format == "html":
            from cacheledger.reporting.page.render import render_page

            if output.name == "-" and sys.stdout.isatty():
                raise click.UsageError("The page is too long for a terminal. Add -o report.html.")
            page = render_page(db, filters, shows_names=names)
            output.write(page)
        else:
            _write_data(_totals(db, by, filters), output_format, output)


@click.command()
@click.argument("statement", metavar="QUERY")
@format_option("table", "json", "csv")
@output_option
@with_workspace
def sql(workspace: Workspace, statement: str, output_format: str, output: TextIO) -> None:
    """Run a DuckDB SQL query on the tables.

    Try "show tables", or start from fct_usage. A QUERY of `-` is read from standard input.
    """
    statement = sys.stdin.read() if statement == "-" else statement
    with open_for_reading(workspace) as db:
        if not db.extract_statements(statement):
            raise click.BadParameter('it is empty. Try "show tables".', param_hint="QUERY")
        result = query(db, statement)
    if output_format == "table":
        from cacheledger.reporting.terminal import print_result

        with redirect_stdout(output):
            print_result(result)
    else:
        _write_data(result, output_format, output)


@click.command()
@date_option("--since", "The first day.")
@date_option("--until", "The last day.")
@with_filters
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="How many fixes to show. JSON has them all.",
)
@format_option("text", "json")
@with_workspace
def advise(workspace: Workspace, filters: Filters, limit: int, output_format: str) -> None:
    """Say what to change, ranked by the dollars it would save.

    A saving marked "up to" is not certain, and may overlap others. Problems that have stopped are listed
    as fixed.
    """
    with open_for_reading(workspace) as db:
        from cacheledger.reporting.advice import print_advice, recommendations

        if output_format == "json":
            write_json(recommendations(db, filters), sys.stdout)
        elif filters and not db.execute(f"from {filters.usage} limit 1").fetchall():
            # A misspelt team must not read as a team with nothing to fix.
            click.echo("No usage matches. `cacheledger report` shows what is loaded.")
        else:
            print_advice(db, filters, limit)


@click.command()
@click.argument("conversation", required=False)
@click.option("--team", help="Only this team's conversations.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="How many conversations to list.",
)
@click.option("--all", "every_call", is_flag=True, help="Show every call, even those with no miss.")
@format_option("text", "json")
@with_workspace
def explain(
    workspace: Workspace,
    conversation: str | None,
    team: str | None,
    limit: int,
    every_call: bool,
    output_format: str,
) -> None:
    """List conversations by cost, or show one call by call.

    Give an id from the list as CONVERSATION to see how it grew and where its cache missed. The start of
    the id is enough.
    """
    if not conversation:
        _list_conversations(workspace, team, limit, output_format)
        return
    with open_for_reading(workspace) as db:
        from cacheledger.reporting.explain import conversation_calls, find_conversation, print_timeline

        found = find_conversation(db, conversation, team)
        calls = conversation_calls(db, found)
    if output_format == "json":
        write_json(calls, sys.stdout)
    else:
        print_timeline(found, calls, every_call=every_call)


def _list_conversations(workspace: Workspace, team: str | None, limit: int, output_format: str) -> None:
    with open_for_reading(workspace) as db:
        from cacheledger.reporting.conversations import dearest_conversations, print_conversations
        from cacheledger.reporting.terminal import note, say

        dearest = dearest_conversations(db, limit, team)
    if output_format == "json":
        write_json(dearest, sys.stdout)
    elif dearest:
        print_conversations(dearest)
        note("`cacheledger explain CONVERSATION` shows one of them. The start of its id is enough.")
    else:
        say(f"No conversation is loaded{f' for {team}' if team else ''}. Calls need a conversation id.")
