"""The command that lets cron and CI fail on an alert."""

import sys
from datetime import date

import click

from cacheledger.cli.options import date_option, format_option, team_option, with_workspace
from cacheledger.errors import ALERTS_EXIT_CODE
from cacheledger.marts import open_marts
from cacheledger.reporting.output import printable, query, write_json
from cacheledger.workspace import Workspace

_LATEST_ALERTS = """
    from fct_alerts
    where (len($teams) = 0 or list_contains($teams, team))
        and (alert in ('stale_source', 'bills_disagree') or coalesce(alert_date >= $since, is_recent))
    order by alert_date desc, alert, team, model, subject
"""


@click.command()
@date_option("--since", "The first day. Default: the last three days of each source.")
@team_option
@format_option("text", "json")
@with_workspace
def check(workspace: Workspace, since: date | None, teams: tuple[str, ...], output_format: str) -> None:
    """Print the latest alerts. Exits with 5 if there are any."""
    with open_marts(workspace) as db:
        alerts = query(db, _LATEST_ALERTS, {"since": since, "teams": list(teams)}).rows
    if output_format == "json":
        write_json(alerts, sys.stdout)
    else:
        for alert in alerts:
            subject = ", ".join(filter(None, (alert["team"], alert["model"], alert["subject"])))
            click.echo(printable(f"{alert['alert_date']}  {alert['alert']}  {subject}: {alert['message']}"))
        if not alerts and sys.stdout.isatty():
            click.echo("No alerts.")
    sys.exit(ALERTS_EXIT_CODE if alerts else 0)
