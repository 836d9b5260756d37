"""The commands that change a workspace. Each holds its lock."""

from collections.abc import Callable
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from cacheledger.cli.options import Command, date_option, paths_argument, wait_option, with_workspace
from cacheledger.errors import UserError
from cacheledger.reporting.figures import plural
from cacheledger.runs import recorded_run
from cacheledger.settings.config import read_config
from cacheledger.workspace import Workspace


@click.command()
@paths_argument
@click.option("-q", "--quiet", is_flag=True, help="Print nothing unless something is wrong.")
@wait_option
@with_workspace
def run(workspace: Workspace, paths: tuple[Path, ...], quiet: bool, wait: float) -> None:
    """Load logs and exports, and print a summary.

    PATHS are files or folders in any known format. Run it again as files arrive: nothing counts twice.

    With no PATHS, it loads the sources in cacheledger.toml. If you have no workspace yet, it finds your
    coding agents' logs, and keeps their usage in a personal workspace that works from any folder.
    """
    from cacheledger.cli.steps import finish_run

    load_files = _loader(workspace, paths, quiet=quiet)
    with recorded_run(workspace, "run", wait):
        load_files()
        finish_run(workspace, quiet=quiet)


@click.command()
@paths_argument
@wait_option
@with_workspace
def load(workspace: Workspace, paths: tuple[Path, ...], wait: float) -> None:
    """Read new and changed files (the first step of `run`).

    It also reads the settings. Reports do not change until you `build` and `publish`.
    """
    load_files = _loader(workspace, paths, quiet=False)
    with recorded_run(workspace, "load", wait):
        load_files()


@click.command()
@click.option("--full-refresh", is_flag=True, help="Rebuild everything, and not only what has changed.")
@wait_option
@with_workspace
def build(workspace: Workspace, full_refresh: bool, wait: float) -> None:
    """Build and test the tables (the second step of `run`)."""
    from cacheledger.building.build import build
    from cacheledger.cli.steps import progress
    from cacheledger.loading.settings import refresh_settings

    workspace.require_warehouse()
    with recorded_run(workspace, "build", wait), progress("Building"):
        refresh_settings(workspace)
        was_built = build(workspace, full_refresh=full_refresh)
    click.echo("Built. Use `cacheledger publish` to update reports." if was_built else "Nothing has changed.")


@click.command()
@click.option("--postgres", metavar="URI", help="Also write to this PostgreSQL database.")
@click.option(
    "--parquet", type=click.Path(file_okay=False, path_type=Path), help="Also write to this folder."
)
@wait_option
@with_workspace
def publish(workspace: Workspace, postgres: str | None, parquet: Path | None, wait: float) -> None:
    """Publish the built tables (the last step of `run`).

    They go to marts.duckdb, which reports read, and to any other place that cacheledger.toml names.
    """
    from msgspec.structs import replace

    from cacheledger.cli.steps import progress
    from cacheledger.publishing.publish import publish

    workspace.require_warehouse()
    targets = read_config(workspace.settings_file).publish
    targets = replace(
        targets,
        postgres=postgres or targets.postgres,
        parquet=str(parquet.resolve()) if parquet else targets.parquet,
    )
    with recorded_run(workspace, "publish", wait), progress("Publishing"):
        places = publish(workspace, targets)
    click.echo(f"Published to {' and '.join(places)}.")


def _trino_option(name: str, **settings: Any) -> Callable[[Command], Command]:
    """profiles.yml reads the same variables."""
    return click.option(f"--{name}", envvar=f"CACHELEDGER_TRINO_{name.upper()}", show_envvar=True, **settings)


@click.command()
@_trino_option("host", required=True, help="The address of Trino's coordinator.")
@_trino_option("port", type=click.IntRange(1, 65535), default=8080, show_default=True)
@_trino_option("user", default="cacheledger", show_default=True)
@_trino_option("catalog", default="iceberg", show_default=True, help="An Iceberg catalog.")
@click.option(
    "--raw-schema",
    "schema",
    default="raw",
    show_default=True,
    help="The schema to copy to. Each workspace needs its own.",
)
@click.option(
    "--max-query-length",
    type=click.IntRange(min=10_000),
    default=1_000_000,
    show_default=True,
    help="The server's query.max-length. More means fewer, larger inserts.",
)
@wait_option
@with_workspace
def ship(workspace: Workspace, wait: float, **where: Any) -> None:
    """Copy what is loaded to Trino, for dbt to build there.

    If the server needs a password, put it in CACHELEDGER_TRINO_PASSWORD. That also turns on HTTPS.
    """
    if not find_spec("trino"):
        raise UserError("Shipping to Trino needs its client: pip install 'cacheledger[trino]'.")
    from cacheledger.cli.steps import progress
    from cacheledger.loading.settings import refresh_settings
    from cacheledger.shipping.server import Destination
    from cacheledger.shipping.ship import ship

    workspace.require_warehouse()
    destination = Destination(**where)
    with recorded_run(workspace, "ship", wait), progress("Shipping"):
        refresh_settings(workspace)
        shipment = ship(workspace, destination)
    click.echo(
        f"{destination} is up to date: {plural(shipment.sent_records, 'record')} sent, "
        f"{shipment.deleted_records:,} deleted."
    )


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="SOURCE_OR_PATH...")
@click.option("--yes", is_flag=True, help="Go ahead even if the files are gone and cannot be loaded again.")
@wait_option
@with_workspace
def forget(workspace: Workspace, targets: tuple[str, ...], yes: bool, wait: float) -> None:
    """Undo the loading of a source, file or folder.

    Its usage leaves every report. The files themselves are not touched.
    """
    from cacheledger.cli.steps import build_and_publish
    from cacheledger.loading.forget import forget
    from cacheledger.loading.settings import refresh_settings

    workspace.require_warehouse()
    with recorded_run(workspace, "forget", wait):
        sources = refresh_settings(workspace).sources
        files = forget(workspace, targets, even_if_gone=yes)
        click.echo(f"Forgot {plural(len(files), 'file')}.")
        if any(file.source in sources and sources[file.source].path for file in files):
            click.echo("The next run loads again whatever is still under a configured source's path.")
        elif workspace.finds_agents:
            click.echo("The next run loads again whatever is still in an agent's usual place.")
        build_and_publish(workspace)


@click.command()
@click.argument("provider", type=click.Choice(["anthropic", "openai"]))
@date_option("--since", "The first day. Default: carry on from the last pull, or go back 30 days.")
@date_option("--until", "The last day. Default: today.")
@click.option(
    "--group-by",
    default="",
    metavar="A,B",
    help="What to group usage by, in the provider's names, such as model,api_key_id.",
)
@click.option(
    "--bucket-width",
    type=click.Choice(["1d", "1h"]),
    default="1d",
    show_default=True,
    help="Daily or hourly usage.",
)
@click.option("--account", help="A name for this organisation, if you pull several.")
@click.option("--base-url", help="The address of a proxy to use instead of the provider's API.")
@wait_option
@with_workspace
def pull(
    workspace: Workspace,
    provider: str,
    since: date | None,
    until: date | None,
    group_by: str,
    wait: float,
    **how: Any,
) -> None:
    """Fetch usage and costs from Anthropic or OpenAI.

    It needs an admin key in ANTHROPIC_ADMIN_KEY or OPENAI_ADMIN_KEY. It saves files in the workspace's
    pulled/ folder, which you then load with `cacheledger run`.
    """
    from cacheledger.pull import pull

    dimensions = [name.strip() for name in group_by.split(",") if name.strip()]
    with recorded_run(workspace, "pull", wait):
        result = pull(provider, workspace, since, until, group_by=dimensions, **how)
    for warning in result.warnings:
        click.echo(warning, err=True)
    click.echo(
        f"Saved {plural(len(result.saved), 'file')} for {result.since} to {result.until} in {result.folder}."
    )


def _loader(workspace: Workspace, paths: tuple[Path, ...], *, quiet: bool) -> Callable[[], None]:
    """Checks that there is input before a workspace is made, so that a slip leaves no folder behind."""
    from cacheledger.cli.first_run import load_agents, require_logs
    from cacheledger.cli.steps import describe_load, load_step
    from cacheledger.loading.discovery import require_paths

    require_paths(paths)
    if paths or not workspace.finds_agents:
        return lambda: describe_load(load_step(workspace, paths), quiet=quiet)
    if workspace.is_new:
        require_logs()
    return lambda: load_agents(workspace, quiet=quiet)
