"""The commands that read the published marts. None waits for a run, or blocks one."""

import sys
from contextlib import redirect_stdout
from importlib import import_module
from threading import Thread
from typing import TextIO

import click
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
from cacheledger.reporting.slices import COLUMNS, Filters
from cacheledger.reporting.totals import totals
from cacheledger.workspace import Workspace

output_option = click.option(
    "-o", "--output", type=click.File("w", encoding="utf-8", lazy=True), default="-", help="A file to write."
)


def _open_marts(workspace: Workspace) -> DuckDBPyConnection:
    """Python is idle while DuckDB opens the file, which is long enough to import what draws the tables."""
    Thread(target=import_module, args=["cacheledger.reporting.terminal"]).start()
    return open_marts(workspace)


def _groupings(_: click.Context, __: click.Parameter, text: str) -> list[str]:
    return list(dict.fromkeys(named_dimension(name) for name in text.split(",") if name.strip()))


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
    help=f"Any of {', '.join(COLUMNS)} and tag:NAME.",
)
@date_option("--since", "The first day.")
@date_option("--until", "The last day.")
@with_filters
@format_option("table", "json", "csv", "html")
@output_option
@with_workspace
def report(workspace: Workspace, by: list[str], filters: Filters, output_format: str, output: TextIO) -> None:
    """Hit rate, cost, savings and waste."""
    with _open_marts(workspace) as db:
        if output_format == "table":
            from cacheledger.reporting.report import print_report
            from cacheledger.reporting.summary import print_plans

            with redirect_stdout(output):
                print_report(result := totals(db, by, filters))
                if "billing" in result.columns:
                    print_plans(db)
        elif output_format == "html":
            from cacheledger.reporting.page.render import render_page

            if output.name == "-" and sys.stdout.isatty():
                raise click.UsageError("The page is too long for a terminal. Add -o report.html.")
            page = render_page(db, filters)
            output.write(page)
        else:
            _write_data(totals(db, by, filters), output_format, output)


@click.command()
@click.argument("statement", metavar="QUERY")
@format_option("table", "json", "csv")
@output_option
@with_workspace
def sql(workspace: Workspace, statement: str, output_format: str, output: TextIO) -> None:
    """Run DuckDB SQL on the marts. `-` reads the query from standard input."""
    statement = sys.stdin.read() if statement == "-" else statement
    with _open_marts(workspace) as db:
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
    "--limit", type=click.IntRange(min=1), default=10, show_default=True, help="Fixes shown as text."
)
@format_option("text", "json")
@with_workspace
def advise(workspace: Workspace, filters: Filters, limit: int, output_format: str) -> None:
    """What to change, ranked by dollars, and what has been fixed."""
    with _open_marts(workspace) as db:
        from cacheledger.reporting.advice import print_advice, recommendations

        if output_format == "json":
            write_json(recommendations(db, filters), sys.stdout)
        else:
            print_advice(db, filters, limit)


@click.command()
@click.argument("conversation")
@click.option("--team", help="Whose, if several teams use the same id.")
@click.option("--all", "every_call", is_flag=True, help="Show long runs of hits too.")
@format_option("text", "json")
@with_workspace
def explain(
    workspace: Workspace, conversation: str, team: str | None, every_call: bool, output_format: str
) -> None:
    """One conversation's reads, writes, pauses and misses. The start of its id is enough."""
    with _open_marts(workspace) as db:
        from cacheledger.reporting.explain import conversation_calls, find_conversation, print_timeline

        found = find_conversation(db, conversation, team)
        calls = conversation_calls(db, found)
    if output_format == "json":
        write_json(calls, sys.stdout)
    else:
        print_timeline(found, calls, every_call=every_call)
