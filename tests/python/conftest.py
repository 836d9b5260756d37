import pytest

from support import Marts, cacheledger


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("CACHELEDGER_DIR", raising=False)
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory, scratch_home):
    """The demo's marts. Tests must leave its workspace as it is."""
    marts = Marts(tmp_path_factory.mktemp("demo"))
    marts.output = cacheledger(marts.folder, "demo").stdout
    return marts
