"""Load, build and publish as the commands run them, saying how each went. Progress needs a terminal."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from cacheledger.building.build import build
from cacheledger.loading.load import load
from cacheledger.loading.result import LoadResult, Progress
from cacheledger.marts import open_marts
from cacheledger.publishing.publish import publish
from cacheledger.reporting.figures import plural
from cacheledger.reporting.output import printable
from cacheledger.settings.config import read_config
from cacheledger.workspace import Workspace

_FILES_LISTED = 5


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def load_step(workspace: Workspace, paths: Sequence[Path], *, are_agents_places: bool = False) -> LoadResult:
    with progress("Loading") as show:
        return load(workspace, paths, show, are_agents_places=are_agents_places)


def describe_counts(result: LoadResult) -> None:
    counts = [f"{plural(result.record_count, 'record')} from {plural(result.read_files, 'file')}"]
    if result.unchanged_files:
        counts.append(f"{plural(result.unchanged_files, 'file')} unchanged")
    if result.left_out_lines:
        counts.append(f"{plural(result.left_out_lines, 'line')} of other services left out")
    if result.rejected_count:
        counts.append(f"{plural(result.rejected_count, 'record')} set aside")
    if failures := sum(file.is_failure for file in result.passed_over):
        counts.append(f"{plural(failures, 'file')} could not be read")
    click.echo(f"Loaded {'; '.join(counts)}.")


def describe_load(result: LoadResult, *, quiet: bool = False) -> None:
    """Whatever was lost, or set aside for the first time, is said even when `quiet`."""
    if not quiet:
        describe_counts(result)
    files = sorted(result.passed_over, key=lambda file: not file.is_failure)
    _list("Passed over", [f"{file.path}: {file.problem}" for file in files if file.is_failure or not quiet])
    barren = sorted(result.barren, key=lambda pair: not pair[1])
    _list(
        "Found nothing in",
        [
            f"{file.path}: it was recognised as {file.format}, but holds no usage."
            for file, is_odd in barren
            if is_odd or not quiet
        ],
    )
    _list(
        "Set aside",
        [
            f"{plural(file.count, 'record')} of {file.path}, first at line {file.line}: {file.reason}"
            for file in result.set_aside
        ],
    )
    _list(
        "Replaced",
        [
            f"{bill.first_date} to {bill.last_date} of the bill {path} with its later version: "
            f"{bill.earlier_amount:,.2f} {bill.currency} is now {bill.later_amount:,.2f}."
            for path, bill in result.replaced_bills
            if not quiet or bill.later_amount < bill.earlier_amount
        ],
    )
    _list(
        "Counted once",
        [
            f"{copy.path}: it is a copy of {original.path}."
            for copy, original in result.copies
            if not quiet or copy.path_account != original.path_account
        ],
    )


def _list(verb: str, lines: list[str]) -> None:
    for line in lines[:_FILES_LISTED]:
        click.echo(printable(f"{verb} {line}"), err=True)
    if more := len(lines[_FILES_LISTED:]):
        click.echo(f"{verb}: {plural(more, 'more file')}; see `cacheledger status`.", err=True)


def build_and_publish(workspace: Workspace) -> None:
    with progress("Building"):
        build(workspace)
    with progress("Publishing"):
        publish(workspace, read_config(workspace.settings_file).publish, unless_current=True)


def finish_run(workspace: Workspace, *, quiet: bool = False) -> None:
    build_and_publish(workspace)
    if not quiet:
        from cacheledger.reporting.summary import print_summary  # tables take a while to import

        with open_marts(workspace) as marts:
            print_summary(marts, workspace.settings_file)
