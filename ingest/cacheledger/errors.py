"""Failures that a user can act on. The CLI prints the message and exits with the code."""

ALERTS_EXIT_CODE = 5  # `check` found some. Click exits with 2 on a bad command line.


class UserError(Exception):
    """Bad input or settings. The message names the file, the line where there is one, and the remedy."""

    exit_code = 1


class BuildError(UserError):
    """dbt failed, or a data test did. The last good marts stay published."""

    exit_code = 3


class LockedError(UserError):
    """Another process is writing to the workspace."""

    exit_code = 4


class BadRecord(Exception):
    """One record is set aside and the rest of its file loads. The message never quotes the record's text."""


class BadFile(Exception):
    """Nothing in this file can be trusted, so none of it loads. The message gives the cause and a remedy."""


class OutdatedMartsError(UserError):
    def __init__(self) -> None:
        super().__init__(
            "An earlier release published these marts. `cacheledger run` brings them up to date."
        )
