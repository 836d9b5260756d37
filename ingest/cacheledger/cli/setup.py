"""The commands that start a workspace, or look into one."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from cacheledger.cli.options import named_folder, wait_option, with_workspace
from cacheledger.errors import LockedError, UserError
from cacheledger.marts import open_marts
from cacheledger.runs import recorded_run
from cacheledger.workspace import Workspace


@click.command()
@wait_option
@with_workspace
def init(workspace: Workspace, wait: float) -> None:
    """Make a workspace with starter settings.

    Files that already exist are left alone.
    """
    from cacheledger.loading.settings import refresh_settings

    with recorded_run(workspace, "init", wait):
        for starter in (files("cacheledger") / "starters").iterdir():
            if not (path := workspace.folder / starter.name).exists():
                path.write_bytes(starter.read_bytes())
        refresh_settings(workspace)
    click.echo(
        f"{workspace.folder} is ready. List your logs and exports in {workspace.settings_file}, "
        "and then use `cacheledger run`."
    )


@click.command()
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to put it. Default: ./demo.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed gives other traffic.")
@wait_option
def demo(folder: Path | None, seed: int, wait: float) -> None:
    """Try cacheledger on a simulated company.

    It simulates a month of calls, and loads them into a workspace of its own.
    """
    from cacheledger.cli.steps import describe_load, finish_run, load_step, progress
    from cacheledger.demo import write_demo

    # CACHELEDGER_DIR is passed over, lest simulated calls join real ones.
    workspace = Workspace(named_folder(folder) or Path("demo"))
    marker = workspace.folder / ".simulated"
    if not marker.exists() and any(workspace.folder.glob("[!.]*")):
        raise UserError(f"{workspace.folder} holds other files. Give the demo an empty folder with --dir.")
    with recorded_run(workspace, "demo", wait):
        if not (marker.exists() and workspace.warehouse.exists()) or marker.read_text() != str(seed):
            marker.write_text("")
            for database in (workspace.marts, *workspace.folder.glob(f"{workspace.warehouse.name}*")):
                database.unlink(missing_ok=True)
            with progress("Simulating"):
                write_demo(workspace.folder, seed)
            marker.write_text(str(seed))
        click.echo("This traffic is simulated.")
        describe_load(load_step(workspace, []))
        finish_run(workspace)
    click.echo(f"\nNext: cacheledger advise --dir {shlex.quote(str(workspace.folder))}")


@click.command()
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="How many lines to show in each list.",
)
@with_workspace
def status(workspace: Workspace, limit: int) -> None:
    """Show what is loaded, and what is missing or in doubt.

    It lists each source, the files and records that could not be read, how the latest runs ended, and
    anything that makes a figure incomplete, with what to do about it.
    """
    from cacheledger.reporting.status import print_issues, print_loaded

    workspace.require_warehouse()
    try:
        # Under the lock, because even a reader of the warehouse would make a starting run fail.
        with workspace.writing():
            print_loaded(workspace.db, limit)
    except LockedError as error:
        click.echo(error)
    if workspace.marts.exists():
        with open_marts(workspace) as marts:
            print_issues(marts, limit)
