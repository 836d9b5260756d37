"""teams.csv. Patterns match in any letter case, because people type names and emails in any."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from unicodedata import normalize

from msgspec.structs import replace

from cacheledger.errors import BadRecord
from cacheledger.files.grid import column_key
from cacheledger.files.table import Row
from cacheledger.masking import is_sentence, mask_api_key, mask_secrets, mask_tag
from cacheledger.settings.config import Config
from cacheledger.settings.rows import TeamRule
from cacheledger.settings.sheet import read_sheet

_FIELD_NAMES = ("api_key", "workspace", "user", "project", "source", "account", "team", "tag")
_FIELDS = {column_key(field): field for field in _FIELD_NAMES}
_GLOB_PART = re.compile(r"\*+|\[(?P<negated>!?+)(?P<members>[^\]]+)\]|.", re.DOTALL)
_START_OF_HEX_KEY = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{8,}\*", re.IGNORECASE)
_DAY = timedelta(days=1)
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|&]")


def read_teams(path: Path, config: Config) -> list[TeamRule]:
    rules = read_sheet(path, config, ["field", "pattern", "team"], _rule)
    renames = [rule for rule in rules if rule.field == "team"]
    others = [rule for rule in rules if rule.field != "team"]
    return others + [part for rule in renames for part in _with_later_names(rule, renames)]


def _with_later_names(rule: TeamRule, renames: list[TeamRule]) -> Iterator[TeamRule]:
    """The models rename once, so a team that is renamed again needs a part of the rule for each name.

    Only a rule that starts later follows another, which lets two teams swap names on one day.
    """
    first, last = _days(rule)
    changes = {_days(other)[0] for other in renames}
    changes |= {_days(other)[1] + _DAY for other in renames if _days(other)[1] < last}
    starts = [first, *sorted(day for day in changes if first < day <= last)]
    ends = [*(day - _DAY for day in starts[1:]), rule.valid_to]
    for start, end in zip(starts, ends, strict=True):
        yield replace(rule, team=_name_on(start, rule, renames), valid_from=start, valid_to=end)


def _name_on(day: date, rule: TeamRule, renames: list[TeamRule]) -> str:
    for other in renames:
        first, last = _days(other)
        if _days(rule)[0] < first <= day <= last and re.search(other.regex, rule.team):
            return _name_on(day, other, renames)
    return rule.team


def _days(rule: TeamRule) -> tuple[date, date]:
    return rule.valid_from or date(1970, 1, 1), rule.valid_to or date.max


def _rule(row: Row) -> TeamRule:
    name, _, tag = (row.text("field") or "").partition(":")
    field, pattern, team = _FIELDS.get(column_key(name)), row.text("pattern"), row.text("team")
    if field is None or (field == "tag") != bool(tag.strip()):
        raise BadRecord(
            "`field` must be api_key, workspace, user, project, source, account, team or tag:<name>"
        )
    if pattern is None:
        raise BadRecord("`pattern` is blank. Write * to match every value")
    if team is None:
        raise BadRecord("`team` is blank. Name the team, or remove the line")
    valid_from, valid_to = row.day("valid_from"), row.day("valid_to")
    if valid_from and valid_to and valid_to < valid_from:
        raise BadRecord("`valid_to` is before `valid_from`. Give the first and the last day covered")
    glob = normalize("NFC", _masked(field, tag, pattern))
    regex = _account_regex(glob) if field == "account" else _regex(glob)
    return TeamRule(
        line=row.line,
        field=field,
        tag=mask_secrets(tag.strip()) or None,
        regex=regex,
        literal=_longest_literal(glob),
        team=normalize("NFC", mask_secrets(team)),
        valid_from=valid_from,
        valid_to=valid_to,
    )


def _masked(field: str, tag: str, pattern: str) -> str:
    """Records hold a label in place of each key, so a rule must hold the same label."""
    mask = mask_api_key if field == "api_key" else mask_secrets
    masked = mask_tag(tag, pattern) if field == "tag" else mask(pattern)
    if field == "tag" and is_sentence(masked):
        raise BadRecord("a tag that could be a sentence is not stored, so it cannot match. Use a shorter tag")
    is_start_of_key = field == "api_key" and _START_OF_HEX_KEY.fullmatch(pattern)
    if is_start_of_key or (masked != pattern and re.search(r"[*?\[]", pattern)):
        raise BadRecord(
            "keys are not stored, so part of one cannot match. "
            "Write the whole key with no wildcard, or * and its last four characters"
        )
    return masked


def _regex(glob: str) -> str:
    return f"(?is)^{_GLOB_PART.sub(_translate, glob)}$"


def _account_regex(glob: str) -> str:
    """A spreadsheet takes an AWS account for a number: it drops leading zeros, or rounds it."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", glob, re.IGNORECASE):
        raise BadRecord("the account lost digits to scientific notation. Type it again in a text cell")
    return f"^0*{glob}$" if re.fullmatch(r"\d{9,11}", glob) else _regex(glob)


def _longest_literal(glob: str) -> str:
    """In ASCII, because engines fold the case of other letters differently."""
    parts = (part[0] for part in _GLOB_PART.finditer(glob))
    plain = "".join(part if len(part) == 1 and part.isascii() and part != "?" else "*" for part in parts)
    return max(plain.lower().split("*"), key=len)


def _translate(part: re.Match[str]) -> str:
    if members := part["members"]:
        if any(first > last for first, last in re.findall(r"(?=(.)-(.))", members)):
            raise BadRecord("`pattern` has a range that runs backwards. Write [[] for a plain bracket")
        return f"[{'^' if part['negated'] else ''}{_escaped(members)}]"
    if (decomposed := normalize("NFD", part[0])) != part[0]:  # as a Mac spells accents in paths
        return f"(?:{part[0]}|{decomposed})"
    return {"*": ".*", "?": "."}.get(part[0][0]) or _escaped(part[0])


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)
