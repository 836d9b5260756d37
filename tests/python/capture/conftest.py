import pytest

from cacheledger_capture import problems
from capture.logs import Logs
from capture.provider import PLANTED, Provider


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch, caplog):
    monkeypatch.setenv("CACHELEDGER_KEY", f"{PLANTED}-fingerprint-key")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setattr(problems, "_warned", set())
    monkeypatch.setattr(problems, "_dropped", 0)
    yield
    assert not [
        each
        for each in caplog.get_records("call")
        if each.name == "cacheledger_capture" and PLANTED in each.getMessage()
    ]


@pytest.fixture
def provider():
    with Provider() as server:
        yield server


@pytest.fixture
def logs(tmp_path):
    return Logs(tmp_path / "logs")
