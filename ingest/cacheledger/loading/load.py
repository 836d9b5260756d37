"""The `load` step: find the files, and read them unless nothing has changed."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cacheledger import raw
from cacheledger.loading.discovery import discover
from cacheledger.loading.history import follow_sources
from cacheledger.loading.owners import Owners
from cacheledger.loading.result import LoadResult, Progress
from cacheledger.loading.settings import store_settings
from cacheledger.project import readers_digest
from cacheledger.settings.config import Source, read_config
from cacheledger.workspace import Workspace


def load(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    progress: Progress | None = None,
    *,
    are_agents_places: bool = False,
) -> LoadResult:
    """Load `paths`, or the configured sources. The caller holds the workspace's lock."""
    config = read_config(workspace.settings_file)
    with ThreadPoolExecutor() as aside:  # DuckDB takes as long to open as thousands of files to find
        stored = aside.submit(store_settings, workspace, config)
        owners = Owners(workspace, config)
        found = discover(workspace, owners, paths, are_agents_places=are_agents_places)
        stored.result()
    db = workspace.db
    seen = [(file.name, file.owner, file.is_named, file.size, file.modified_ns) for file in found]
    asked = bool(paths), are_agents_places
    inputs = raw.digest([seen, config.sources, config.read_options(Source()), asked, readers_digest()])
    if raw.states(db).get("loaded") == f"{inputs} {raw.last_load_id(db)}":
        problems = {
            file.path: file
            for file in raw.loaded_files(db, f"problem != '{raw.NO_USAGE}' and not is_superseded")
        }
        return LoadResult(len(found), passed_over=[problems[f.name] for f in found if f.name in problems])

    from cacheledger.loading.intake import take_in  # the readers take longer to import than all of the above

    follow_sources(workspace, config)
    result = take_in(workspace, config, owners, found, progress, has_paths=bool(paths))
    if not any(file.is_failure for file in result.passed_over):  # those are tried again every time
        raw.set_state(db, "loaded", f"{inputs} {raw.last_load_id(db)}")
    return result
