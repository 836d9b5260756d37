"""The command line. Each command imports what it needs, so that the quick ones start quickly."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import click
import duckdb

from cacheledger.cli.options import folder_option
from cacheledger.errors import UserError
from cacheledger.reporting.output import printable

# Each command's module, in the order of --help.
_COMMANDS = {
    **dict.fromkeys(["demo", "init", "status"], "setup"),
    **dict.fromkeys(["run", "load", "build", "publish", "forget", "pull", "ship"], "writing"),
    **dict.fromkeys(["report", "advise", "explain", "sql"], "reading"),
    "compare": "comparing",
    "check": "checking",
    **dict.fromkeys(["chargeback", "close"], "month_end"),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # For a misspelt name all are added, so that click can suggest one.
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:
            self.add_command(getattr(import_module(f"{__name__}.{_COMMANDS[name]}"), name))
        return self.commands.get(cmd_name)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cacheledger")
@folder_option
def cacheledger(folder: object) -> None:
    """See what LLM prompt caching saves, what it wastes, why, and what to change.

    \b
    cacheledger demo       shows a simulated company
    cacheledger run        finds and reads your coding agents' logs
    cacheledger run PATH   reads any other logs, usage exports or bills
    """


def main() -> None:
    try:
        colour = False if os.environ.get("NO_COLOR") else None
        cacheledger(prog_name="cacheledger", max_content_width=100, color=colour)
    except UserError as error:
        _fail(error, error.exit_code)
    except (OSError, duckdb.Error) as error:  # a full disk, a missing permission, a user's own SQL
        _fail(error, UserError.exit_code)


def _fail(error: Exception, exit_code: int) -> NoReturn:
    click.echo(f"Error: {printable(error)}", err=True)
    sys.exit(exit_code)
