"""Publish to marts.duckdb, and from there to every other configured place."""

from cacheledger import raw
from cacheledger.building.build import UNFINISHED, refuse_undecided_overlaps
from cacheledger.errors import BuildError, UserError
from cacheledger.publishing.marts_file import write_marts_file
from cacheledger.settings.config import Publishing
from cacheledger.workspace import Workspace


def publish(workspace: Workspace, targets: Publishing, *, unless_current: bool = False) -> list[str]:
    """Returns where the marts went. The caller holds the workspace's lock."""
    with raw.connect(workspace) as db:
        state = raw.states(db)
        version = raw.digest([state.get("built"), targets])
        if unless_current and state.get("published") == version and workspace.marts.exists():
            return []
        if state.get("built") == UNFINISHED:
            raise BuildError("The last build did not finish. Run `cacheledger build` first.")
        if not db.execute("from information_schema.tables where table_name = 'fct_data_issues'").fetchall():
            raise UserError("Nothing is built yet. Run `cacheledger build` or `dbt build` first.")
        refuse_undecided_overlaps(db, workspace)
        write_marts_file(db, workspace)
        places = [str(workspace.marts)]
        raw.set_state(db, "published", version)
    return places
