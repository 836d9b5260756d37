"""The command that explains a change in cost."""

import sys
from calendar import monthrange
from datetime import date

import click

from cacheledger.cli.options import condition, format_option, with_filters, with_workspace
from cacheledger.cli.reading import open_for_reading
from cacheledger.reporting import comparison
from cacheledger.reporting.output import write_json
from cacheledger.reporting.slices import Filters
from cacheledger.workspace import Workspace

_SIDE = "FIRST..LAST|DIMENSION=VALUE"


def _side(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> Filters:
    values: dict[str, list[str]] = {}
    for name, value in (condition(text) for text in texts if "=" in text):
        values.setdefault(name, []).append(value)
    periods = [_period(text) for text in texts if "=" not in text]
    if len(periods) > 1:
        raise click.BadParameter("give one range of dates for each side.")
    since, until = periods[0] if periods else (None, None)
    return Filters(since, until, values)


def _period(text: str) -> tuple[date | None, date | None]:
    """A day or a month, or a range from one to another. One end of a range may be left open."""
    first, dots, last = (part.strip() for part in text.partition(".."))
    try:
        since = _days(first)[0] if first or not last else None
        until = _days(last if dots else first)[1] if last or not dots else None
    except ValueError:
        raise click.BadParameter(
            f"write {text} like 2026-11-01..2026-11-07, 2026-11 or version=v2."
        ) from None
    if since and until and until < since:
        raise click.BadParameter(f"{text} ends before it starts.")
    return since, until


def _days(text: str) -> tuple[date, date]:
    if text.count("-") == 1:
        first = date.fromisoformat(f"{text}-01")
        return first, first.replace(day=monthrange(first.year, first.month)[1])
    return date.fromisoformat(text), date.fromisoformat(text)


@click.command()
@click.option(
    "--before",
    required=True,
    multiple=True,
    metavar=_SIDE,
    callback=_side,
    help="The usage to start from: a range of days, a month such as 2026-11, or a value such as version=v1. "
    "Repeat to combine them.",
)
@click.option(
    "--after",
    required=True,
    multiple=True,
    metavar=_SIDE,
    callback=_side,
    help="The usage to compare it with.",
)
@with_filters
@format_option("text", "json")
@with_workspace
def compare(
    workspace: Workspace, before: Filters, after: Filters, filters: Filters, output_format: str
) -> None:
    """Explain a change in cost between two periods or versions.

    It splits the difference into four effects: volume, model mix, caching and price.

    \b
    cacheledger compare --before 2026-11-01..2026-11-07 --after 2026-11-08..2026-11-14
    cacheledger compare --before version=v1 --after version=v2
    """
    with open_for_reading(workspace) as db:
        compared = comparison.compare(db, before, after, filters)
    if output_format == "json":
        write_json(compared.effects, sys.stdout)
        for caveat in compared.caveats:
            click.echo(caveat, err=True)
    else:
        comparison.print_comparison(compared)
