"""The page gets forwarded, so it names people and paths only when the command asks for them."""

import re
from collections import Counter

from duckdb import DuckDBPyConnection

from cacheledger.reporting.page.detail import DIMENSIONS, Columns
from cacheledger.reporting.solo import is_solo

_LABELS = {*DIMENSIONS, "conversation_id"} - {"model", "provider", "platform", "cost_basis"}
# An e-mail address, a telephone number, the key that Claude Code names after its user, or a path.
_PERSONAL = re.compile(r"\w@[\w-]+\.\w|\+\d{7}|claude_code_key_|(^|[\s:=])(~?/[^/\s]|[A-Za-z]:[\\/]|\\\\)")
_HOME = re.compile(r"(^|[\\/])(home|Users)[\\/][^\\/]+$")


class Names:
    """Hides names one for one, so that every sum stays the same."""

    def __init__(self, db: DuckDBPyConnection, *, are_shown: bool) -> None:
        users = db.execute("select distinct user_name from fct_usage where user_name != ''").fetchall()
        self._users = {user for (user,) in users}
        self._are_shown = are_shown
        self._stand_ins: dict[tuple[bool, str], str] = {}
        self._uses: Counter[str] = Counter()
        hidden = () if are_shown else ("user_name",) if is_solo(db) else ("user_name", "project")
        self.dimensions = [name for name in DIMENSIONS if name not in hidden]

    def hidden_in(self, table: Columns) -> Columns:
        if self._are_shown:
            return table
        table = dict(table)
        for name in sorted(_LABELS & table.keys()):
            shown = {text: self._shown(name, text) for text in dict.fromkeys(table[name])}
            table[name] = [shown[text] for text in table[name]]
        if "dimension" in table:
            table["value"] = list(map(self._shown, table["dimension"], table["value"]))
        return table

    def _shown(self, dimension: str, text: str | None) -> str | None:
        if not text or dimension not in _LABELS:
            return text
        is_project = dimension == "project"
        is_user = dimension != "team" and not self._users.isdisjoint((text, text.rpartition(" ")[0]))
        if not (is_project or is_user or _PERSONAL.search(text)):
            return text
        if (is_project, text) not in self._stand_ins:
            name = self._folder(text) if is_project else "hidden name"
            self._uses[name] += 1
            is_unique = is_project and self._uses[name] == 1
            self._stand_ins[is_project, text] = name if is_unique else f"{name} ({self._uses[name]})"
        return self._stand_ins[is_project, text]

    def _folder(self, path: str) -> str:
        path = path.rstrip("/\\")
        name = re.split(r"[\\/]", path)[-1]
        return "home folder" if _HOME.search(path) or name in self._users else name or "root folder"
