"""The commands that charge a month back to teams, and close it."""

from contextlib import redirect_stdout
from datetime import date, datetime
from typing import TextIO

import click

from cacheledger.cli.options import format_option, named_dimension, wait_option, with_filters, with_workspace
from cacheledger.cli.reading import open_for_reading, output_option
from cacheledger.reporting.chargeback import charges, choose_month, print_charges
from cacheledger.reporting.focus import focus_rows
from cacheledger.reporting.output import write_csv, write_json
from cacheledger.reporting.slices import PERIODS, Filters
from cacheledger.workspace import Workspace

_MONTH = click.DateTime(["%Y-%m"])


def _first_day(_: click.Context, __: click.Parameter, moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def _groupings(_: click.Context, __: click.Parameter, text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    return list(
        dict.fromkeys("basis" if name.lower() == "basis" else named_dimension(name) for name in names)
    )


@click.command()
@click.option(
    "--month",
    type=_MONTH,
    callback=_first_day,
    metavar="YYYY-MM",
    help="The month to show. Default: the last finished one.",
)
@click.option(
    "--by",
    default="team",
    show_default=True,
    callback=_groupings,
    help="What to group by, with commas between. Choose basis (the kind of charge), "
    "or any dimension of `report` except dates, context and cost_basis.",
)
@with_filters
@format_option("table", "csv", "json", "focus")
@output_option
@with_workspace
def chargeback(
    workspace: Workspace,
    month: date | None,
    by: list[str],
    filters: Filters,
    output_format: str,
    output: TextIO,
) -> None:
    """Show what each team owes for a month.

    Bills are shared among teams by their usage. The same usage at list and contract prices is shown too.
    """
    if {*by, *filters.values} & {*PERIODS, "cost_basis"}:
        raise click.UsageError(
            "Charges are for one --month, and cannot be split by date or cost_basis. "
            "For that, use `cacheledger report`."
        )
    with open_for_reading(workspace) as db:
        month = choose_month(db, month)
        if output_format == "table":
            with redirect_stdout(output):
                print_charges(db, month, by, filters)
        elif output_format == "focus":
            write_csv(focus_rows(db, month, by, filters), output)
        elif output_format == "csv":
            write_csv(charges(db, month, by, filters), output)
        else:
            write_json(charges(db, month, by, filters).rows, output)


@click.command()
@click.argument("month", type=_MONTH, callback=_first_day, metavar="YYYY-MM")
@click.option("--undo", is_flag=True, help="Reopen the month, so that its charges follow the data again.")
@wait_option
@with_workspace
def close(workspace: Workspace, month: date, undo: bool, wait: float) -> None:
    """Freeze a finished month's chargeback.

    If that month's usage or bills change later, the difference is charged as an adjustment in the next
    open month.
    """
    from cacheledger import closing
    from cacheledger.building.build import build
    from cacheledger.cli.steps import build_and_publish, progress
    from cacheledger.loading.settings import refresh_settings
    from cacheledger.runs import recorded_run

    workspace.require_warehouse()
    with recorded_run(workspace, "close", wait):
        config = refresh_settings(workspace)
        if undo:
            closing.reopen_month(workspace.db, month)
            outcome = f"Reopened {month:%Y-%m}."
        elif closing.is_closed(workspace.db, month):
            outcome = f"{month:%Y-%m} was closed already, and stays as it was. --undo reopens it."
        else:
            closing.require_finished(month, config.time_zone)
            with progress("Building"):
                build(workspace)
            closing.close_month(workspace.db, month)
            outcome = f"Closed {month:%Y-%m}."
        click.echo(outcome)
        build_and_publish(workspace)
    if not undo:
        with open_for_reading(workspace) as db:
            print_charges(db, month, ["team"], Filters())
