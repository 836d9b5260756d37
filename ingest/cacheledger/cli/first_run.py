"""`run` and `load` with no path, for someone who has named no sources: find their agents' logs."""

from collections.abc import Iterable
from pathlib import Path

import click

from cacheledger.cli.agent_logs import Place, find_logs, usual_places
from cacheledger.cli.steps import describe_counts, describe_load, load_step
from cacheledger.errors import UserError
from cacheledger.loading.owners import as_stored
from cacheledger.reporting.output import printable
from cacheledger.settings.config import read_config
from cacheledger.workspace import Workspace, with_tilde


def require_logs() -> None:
    if not find_logs():
        raise UserError(
            "\n".join(
                [
                    "Found no logs of a coding agent. These are the usual places:",
                    *(f"  {line}" for line in _by_agent(usual_places())),
                    "To load logs or exports from elsewhere, use `cacheledger run PATH`.",
                    "To see an example, use `cacheledger demo`.",
                ]
            )
        )


def load_agents(workspace: Workspace, *, quiet: bool) -> None:
    """The places are searched anew each time, so an agent that is installed later is found."""
    workspace.agents_marker.touch()
    found = find_logs()
    if not quiet:
        _describe(workspace, list(found))
    if not found or any(source.path for source in read_config(workspace.settings_file).sources.values()):
        describe_load(load_step(workspace, []), quiet=quiet)
    if found:
        _load(workspace, [path for paths in found.values() for path in paths], quiet=quiet)


def _load(workspace: Workspace, paths: list[Path], *, quiet: bool) -> None:
    result = load_step(workspace, paths, are_agents_places=True)
    # Agents' folders hold notes and idle sessions too, and the summary counts the files that gave trouble.
    if quiet:
        describe_load(result, quiet=True)
    else:
        describe_counts(result)
    databases = {as_stored(str(path.resolve())) for path in paths if path.is_file()}
    for file in result.passed_over:
        if file.path in databases and not (quiet and file.is_failure):  # those were named above
            click.echo(printable(f"Passed over {file.path}: {file.problem}"), err=True)


def _describe(workspace: Workspace, places: list[Place]) -> None:
    click.echo("Found logs of:" if places else "Found no agent's logs this time. What was loaded is kept.")
    for line in _by_agent(places):
        click.echo(printable(f"  {line}"))
    agents = {place.agent for place in places}
    if "OpenClaw" in agents and agents & {"Claude Code", "Codex"}:
        click.echo("If OpenClaw answers through Claude Code or Codex, those calls count twice.")
    click.echo(printable(f"Your usage is kept in {with_tilde(workspace.folder)}."))


def _by_agent(places: Iterable[Place]) -> list[str]:
    shown: dict[str, list[str]] = {}
    for place in places:
        shown.setdefault(place.agent, []).append(with_tilde(place.home / place.pattern))
    width = max(map(len, shown), default=0)
    return [f"{agent:{width}}  {', '.join(paths)}" for agent, paths in shown.items()]
