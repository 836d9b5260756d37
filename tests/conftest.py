import os

import pytest

from support import Marts, cacheledger

_OWN_VARIABLES = (
    "CACHELEDGER_DIR",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "OPENCLAW_",
    "OPENCODE_DB",
    "PI_CODING_AGENT_",
    "QWEN_HOME",
    "QWEN_RUNTIME_DIR",
    "XDG_",
)


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        for name in [name for name in os.environ if name.startswith(_OWN_VARIABLES)]:
            patch.delenv(name)
        # Above each worker's own folder, so that all of them share one compiled project.
        base = tmp_path_factory.getbasetemp()
        patch.setenv(
            "XDG_CACHE_HOME", str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
        )
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory, scratch_home):
    """The demo's marts. Tests must leave its workspace as it is."""
    marts = Marts(tmp_path_factory.mktemp("demo"))
    marts.output = cacheledger(marts.folder, "demo").stdout
    return marts
