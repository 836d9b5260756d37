"""The command that lets cron and CI fail on an alert."""

import sys
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import click

from cacheledger.cli.options import date_option, format_option, with_filters, with_workspace
from cacheledger.cli.reading import open_for_reading
from cacheledger.errors import ALERTS_EXIT_CODE
from cacheledger.reporting.alerts import ALERT_DIMENSIONS, latest_alerts, low_hit_rates
from cacheledger.reporting.output import printable, write_json
from cacheledger.reporting.slices import Filters
from cacheledger.settings.config import read_config
from cacheledger.workspace import Workspace


def _rate(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    number, sign, rest = text.strip().partition("%")
    with suppress(InvalidOperation):
        if not rest and 0 <= (rate := Decimal(number) / (100 if sign else 1)) <= 1:
            return float(rate)
    raise click.BadParameter(f"{text} is not a rate from 0 to 1. Write it like 0.8 or 80%.")


@click.command()
@date_option("--since", "The first day. Default: the last three days of each source.")
@click.option(
    "--min-hit-rate",
    metavar="RATE",
    callback=_rate,
    help="Also fail if a workload's hit rate is below this (0.8 or 80%), or is unknown.",
)
@with_filters
@format_option("text", "json")
@with_workspace
def check(workspace: Workspace, filters: Filters, min_hit_rate: float | None, output_format: str) -> None:
    """Print the latest alerts, and fail if there are any.

    It then exits with status 5, so cron or CI can act on it.
    """
    if min_hit_rate is None and not filters.are_within(ALERT_DIMENSIONS):
        raise click.UsageError(
            "Alerts can be filtered only by team and model. Other filters need --min-hit-rate."
        )
    with open_for_reading(workspace) as db:
        alerts = latest_alerts(db, filters)
        if min_hit_rate is not None:
            least_tokens = read_config(workspace.settings_file).alerts.least_tokens
            alerts = low_hit_rates(db, filters, min_hit_rate, least_tokens) + alerts
    if output_format == "json":
        write_json(alerts, sys.stdout)
    else:
        for alert in alerts:
            subject = ", ".join(filter(None, (alert["team"], alert["model"], alert["subject"])))
            line = f"{alert['alert_date']}  {alert['alert']}  {subject or 'all usage'}: {alert['message']}"
            click.echo(printable(line))
        if not alerts and sys.stdout.isatty():
            click.echo("No alerts.")
    sys.exit(ALERTS_EXIT_CODE if alerts else 0)
