"""teams.csv. Patterns match in any letter case, because people type names and emails in any."""

import re
from pathlib import Path

from cacheledger.errors import BadFile, BadRecord, UserError
from cacheledger.files.grid import column_key
from cacheledger.files.input_file import InputFile
from cacheledger.files.secrets import mask_secrets
from cacheledger.files.table import Row, require_table
from cacheledger.settings.config import Config, ReadOptions
from cacheledger.settings.rows import TeamRule

_FIELDS = {column_key(field): field for field in ("api_key", "workspace", "user", "project", "source", "tag")}
_GLOB_PART = re.compile(r"\*+|\[(?P<negated>!?+)(?P<members>[^\]]+)\]|.", re.DOTALL)
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|&]")


def read_teams(path: Path, config: Config) -> list[TeamRule]:
    if not path.exists():
        return []
    file = InputFile(path, options=ReadOptions(date_order=config.date_order))
    try:
        if not any(line.strip()[:1] not in (b"", b"#") for _, line in file.lines()):
            return []
        rules = []
        for row in require_table(file, "field", "pattern", "team").rows():
            if not (row.text(row.table.names[0]) or "").startswith("#"):
                rules.append(_rule(row))
    except BadRecord as error:
        raise UserError(f"{path}: line {file.line}: {error}.") from None
    except BadFile as error:
        raise UserError(f"{path}: {error}") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    for misshapen in file.rejected:
        raise UserError(
            f"{path}: line {misshapen.line}: {misshapen.reason}. "
            "Give a field, a pattern and a team, and put quotation marks around a cell that has a comma."
        )
    return rules


def _rule(row: Row) -> TeamRule:
    name, _, tag = (row.text("field") or "").partition(":")
    field, pattern, team = _FIELDS.get(column_key(name)), row.text("pattern"), row.text("team")
    if field is None or (field == "tag") != bool(tag.strip()):
        raise BadRecord("`field` must be api_key, workspace, user, project, source or tag:<name>")
    if pattern is None:
        raise BadRecord("`pattern` is blank. Write * to match every value")
    if team is None:
        raise BadRecord("`team` is blank. Name the team, or remove the line")
    valid_from, valid_to = row.day("valid_from"), row.day("valid_to")
    if valid_from and valid_to and valid_to < valid_from:
        raise BadRecord("`valid_to` is before `valid_from`. Give the first and the last day covered")
    return TeamRule(
        line=row.line,
        field=field,
        tag=tag.strip() or None,
        regex=_regex(_masked(pattern)),
        team=mask_secrets(team),
        valid_from=valid_from,
        valid_to=valid_to,
    )


def _masked(pattern: str) -> str:
    """Records hold a label in place of each key, so a rule must hold the same label."""
    masked = mask_secrets(pattern)
    if masked != pattern and re.search(r"[*?\[]", pattern):
        raise BadRecord(
            "keys are not stored, so part of one cannot match. "
            "Write the whole key with no wildcard, or * and its last four characters"
        )
    return masked


def _regex(glob: str) -> str:
    return f"(?is)^{_GLOB_PART.sub(_translate, glob)}$"


def _translate(part: re.Match[str]) -> str:
    if members := part["members"]:
        if any(first > last for first, last in re.findall(r"(?=(.)-(.))", members)):
            raise BadRecord("`pattern` has a range that runs backwards. Write [[] for a plain bracket")
        return f"[{'^' if part['negated'] else ''}{_escaped(members)}]"
    return {"*": ".*", "?": "."}.get(part[0][0]) or _escaped(part[0])


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
