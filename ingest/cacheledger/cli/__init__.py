"""The command line. Each command imports what it needs, so that the quick ones start quickly."""

import sys
from typing import NoReturn

import click
import duckdb

from cacheledger.cli import reading, setup, writing
from cacheledger.cli.options import folder_option
from cacheledger.errors import UserError
from cacheledger.reporting.output import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="cacheledger")
@folder_option
def cacheledger(folder: object) -> None:
    """See what LLM prompt caching saves, what it wastes, why, and what to change.

    Start with `cacheledger demo`, or `cacheledger run PATH` on your logs and exports.
    """


for module in (writing, reading, setup):
    for command in module.COMMANDS:
        cacheledger.add_command(command)


def main() -> None:
    try:
        cacheledger(prog_name="cacheledger")
    except UserError as error:
        _fail(error, error.exit_code)
    except (OSError, duckdb.Error) as error:  # a full disk, a missing permission, a user's own SQL
        _fail(error, UserError.exit_code)


def _fail(error: Exception, exit_code: int) -> NoReturn:
    click.echo(f"Error: {printable(error)}", err=True)
    sys.exit(exit_code)
