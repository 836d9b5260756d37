"""Whatever happens to the disk, the key or the recorder itself, the application gets its answer."""

import errno
import gc
import os
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cacheledger_capture import dropped, framing, log, record
from cacheledger_capture.fingerprints import Fingerprinter
from cacheledger_capture.key import fingerprint_key
from capture.clients import WAYS, messages
from capture.provider import PROMPT, REPLY


@pytest.fixture
def claude(provider, logs):
    return record(WAYS["anthropic"].connect(provider.url), logs.folder)


def ask(client):
    assert messages(client).content[0].text == REPLY


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_file_is_private_and_gives_each_block_once(claude, logs):
    ask(claude), ask(claude)
    first, second = (len(str(line["fingerprint"])) for line in logs.lines())
    assert second < first
    assert list(map(mode, logs.files())) == [0o600]


@pytest.mark.parametrize(
    "disturb",
    [
        lambda path: path.unlink(),
        lambda path: shutil.rmtree(path.parent),
        lambda path: path.write_text(""),
        lambda path: (path.rename(path.with_suffix(".1")), path.touch()),
    ],
    ids=["deleted", "folder deleted", "emptied", "rotated"],
)
def test_after_its_file_is_taken_a_new_one_stands_alone(disturb, claude, logs):
    ask(claude)
    (before,) = logs.lines()
    disturb(logs.files()[0])
    ask(claude)
    assert [line["fingerprint"] for line in logs.lines()] == [before["fingerprint"]]
    assert dropped() == 0


def test_a_change_of_directory_does_not_move_the_log(provider, logs, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    client = record(WAYS["anthropic"].connect(provider.url), "logs/")
    monkeypatch.chdir(tmp_path.parent)
    ask(client)
    assert len(logs.calls()) == 1


def test_a_folder_that_cannot_be_made_is_counted_with_one_warning(claude, logs, caplog):
    logs.folder.touch()
    for _ in range(3):
        ask(claude)
    assert (dropped(), len(caplog.messages)) == (3, 1)
    assert str(logs.folder) in caplog.text
    logs.folder.unlink()
    ask(claude)
    assert len(logs.calls()) == 1


def test_a_full_disk_leaves_no_half_line_and_loses_no_block(claude, logs, monkeypatch, tmp_path):
    write = os.write

    def fill_up(file, text):
        write(file, text[:20])
        raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", fill_up)
        ask(claude)
    ask(claude), ask(claude)
    first, second = (len(str(line["fingerprint"])) for line in logs.lines())
    assert (dropped(), len(logs.files()), second < first) == (1, 1, True)


def test_a_disk_that_hangs_holds_up_one_thread(claude, logs, monkeypatch):
    write, is_hanging, may_go_on = os.write, threading.Event(), threading.Event()

    def hang(file, text):
        is_hanging.set()
        may_go_on.wait(60)
        return write(file, text)

    monkeypatch.setattr(log, "_STALLED_AFTER_SECONDS", 0.01)
    monkeypatch.setattr(os, "write", hang)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(ask, claude)
        is_hanging.wait(60)
        ask(claude)
        may_go_on.set()
    assert (dropped(), len(logs.calls())) == (1, 1)


def test_a_stream_that_is_collected_during_a_write(claude, logs, monkeypatch):
    write, streams = os.write, [messages(claude, stream=True)]
    next(streams[0])

    def collect_and_write(file, text):
        streams.clear()
        gc.collect()
        return write(file, text)

    monkeypatch.setattr(os, "write", collect_and_write)
    ask(claude)
    assert (len(logs.calls()), len(logs.files())) == (2, 1)


def test_a_fault_in_fingerprinting_keeps_the_usage(claude, logs, monkeypatch, caplog):
    def fail(*_):
        raise RuntimeError(PROMPT)

    monkeypatch.setattr(Fingerprinter, "fingerprint", fail)
    ask(claude)
    assert (len(logs.calls()), dropped()) == (1, 0)
    assert "without its fingerprint" in caplog.text


def test_a_response_that_is_too_large_is_counted(claude, logs, monkeypatch):
    monkeypatch.setattr(framing, "MOST_HELD_BYTES", 100)
    ask(claude)
    assert (logs.lines(), dropped()) == ([], 1)


def test_a_key_is_made_once_and_kept_privately(monkeypatch, tmp_path):
    monkeypatch.setenv("CACHELEDGER_KEY", "")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with ThreadPoolExecutor(16) as pool:
        keys = set(pool.map(lambda _: fingerprint_key(), range(16)))
    (path,) = (tmp_path / "cacheledger").iterdir()
    assert (keys, mode(path)) == ({path.read_bytes()}, 0o600)
    monkeypatch.setenv("CACHELEDGER_KEY", path.read_text())  # as the manual says to share it
    assert {fingerprint_key()} == keys


def test_without_a_config_folder_the_process_has_its_own_key(monkeypatch, tmp_path, caplog):
    monkeypatch.delenv("CACHELEDGER_KEY")
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "file"))
    assert fingerprint_key() == fingerprint_key()
    assert ["Set CACHELEDGER_KEY" in message for message in caplog.messages] == [True]
