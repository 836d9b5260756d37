"""Options that several commands share."""

from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from cacheledger.reporting.slices import PERIODS, Filters, dimension
from cacheledger.workspace import Workspace, default_folder

Command = Callable[..., Any]

folder_option = click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The workspace, which is the folder that holds your settings and loaded usage. "
    "Default: CACHELEDGER_DIR, else ./warehouse, else your personal workspace.",
)
wait_option = click.option(
    "--wait",
    type=click.FloatRange(min=0),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait if another command is writing to the workspace.",
)
paths_argument = click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
team_option = click.option("--team", "teams", multiple=True, help="Only this team. Repeat for several.")


def named_folder(folder: Path | None) -> Path | None:
    """--dir may come before or after the command's name."""
    return folder or click.get_current_context().find_root().params["folder"]


def with_workspace(command: Command) -> Command:
    @folder_option
    @wraps(command)
    def wrapper(folder: Path | None, **options: object) -> None:
        starts_here = bool(options.get("paths")) or command.__name__ in ("init", "pull")
        command(Workspace(named_folder(folder) or default_folder(starts_here=starts_here)), **options)

    return wrapper


def with_filters(command: Command) -> Command:
    """Gathers --team, --model, --where and any dates into one `filters` argument."""

    @team_option
    @click.option("--model", "models", multiple=True, help="Only this model. Repeat for several.")
    @click.option(
        "--where",
        multiple=True,
        metavar="DIMENSION=VALUE",
        callback=lambda _, __, texts: [condition(text) for text in texts],
        help="Only the usage with this value, as in project=/src/shop. Repeat for several. "
        "Leave the value empty for usage that has none.",
    )
    @wraps(command)
    def wrapper(*arguments: object, where: list[tuple[str, str]], **options: Any) -> None:
        where += [("team", team) for team in options.pop("teams")]
        where += [("model", model) for model in options.pop("models")]
        values = {name: [value for other, value in where if other == name] for name, _ in where}
        filters = Filters(options.pop("since", None), options.pop("until", None), values)
        if filters.since and filters.until and filters.until < filters.since:
            raise click.UsageError(f"--until {filters.until} is before --since {filters.since}.")
        command(*arguments, filters=filters, **options)

    return wrapper


def condition(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise click.BadParameter(f"{text} has no = sign. Write it like project=/src/shop.")
    column = named_dimension(name)
    if column not in PERIODS:
        return column, value
    formats = ["%Y-%m-%d", "%Y-%m"] if column == "month" else ["%Y-%m-%d"]
    return column, str(click.DateTime(formats).convert(value.strip(), None, None).date())


def named_dimension(name: str) -> str:
    try:
        return dimension(name)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def date_option(name: str, help: str) -> Callable[[Command], Command]:
    def as_date(_: click.Context, __: click.Parameter, moment: datetime | None) -> date | None:
        return moment.date() if moment else None

    return click.option(
        name, type=click.DateTime(["%Y-%m-%d"]), callback=as_date, metavar="YYYY-MM-DD", help=help
    )


def format_option(*formats: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True
    )
