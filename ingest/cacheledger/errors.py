"""Failures that a user can act on. The CLI prints the message and exits with the code."""


class UserError(Exception):
    """Bad input or settings. The message names the file, the line where there is one, and the remedy."""

    exit_code = 1


class BuildError(UserError):
    """dbt failed, or a data test did. The last good marts stay published."""

    exit_code = 3


class LockedError(UserError):
    """Another process is writing to the workspace."""

    exit_code = 4
