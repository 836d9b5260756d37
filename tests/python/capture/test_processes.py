"""Whole programs: however they fork and however they end, each call is in the folder once."""

import os
import subprocess
import sys
import zipfile

from capture.provider import KEY
from support import ROOT

PROGRAM = """
import multiprocessing, os, sys, threading
import anthropic, httpx2
from cacheledger_capture import labels, record

# A connection that is kept open must not be shared with a forked child.
http_client = httpx2.Client(limits=httpx2.Limits(max_keepalive_connections=0))
client = record(anthropic.Anthropic(base_url=sys.argv[1], http_client=http_client), sys.argv[2])
streams = []

def ask(name, stream=False):
    with labels(conversation_id=name):
        result = client.messages.create(
            model="claude", max_tokens=9, messages=[{"role": "user", "content": "PLANTED"}], stream=stream
        )
    if stream:
        streams.append(result)
        next(result)

if __name__ == "__main__":
    ask("parent")
    ask("left open", stream=True)
    if os.fork() == 0:
        ask("fork that exits")
        sys.exit()
    os.wait()
    if os.fork() == 0:
        ask("fork that skips cleaning up")
        os._exit(0)
    os.wait()
    with multiprocessing.get_context("fork").Pool(3) as pool:  # which ends by killing its workers
        pool.map(ask, [f"pool {number}" for number in range(12)])
    for method in ("fork", "spawn"):
        child = multiprocessing.get_context(method).Process(target=ask, args=(f"left open in {method}", True))
        child.start()
        child.join()
    threading.Thread(target=ask, args=("thread that outlives the program",)).start()
"""
NAMES = [
    *("parent", "left open", "fork that exits", "fork that skips cleaning up", "left open in fork"),
    *("left open in spawn", "thread that outlives the program", *(f"pool {number}" for number in range(12))),
]


def test_two_programs_with_children_share_a_folder_and_a_key(provider, logs, tmp_path):
    (program := tmp_path / "program.py").write_text(PROGRAM)
    settings = {"CACHELEDGER_KEY": "", "XDG_CONFIG_HOME": str(tmp_path / "config"), "ANTHROPIC_API_KEY": KEY}
    command = [sys.executable, program, provider.url, logs.folder]
    running = [
        subprocess.Popen(command, env=os.environ | settings, stderr=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert [(each.communicate(timeout=200)[1], each.returncode) for each in running] == [("", 0)] * 2
    assert sorted(call.conversation_id for call in logs.calls()) == sorted(NAMES * 2)
    assert len({line["fingerprint"]["prompt"]["key_id"] for line in logs.lines()}) == 1
    first_lines = [path.read_text().splitlines()[0] for path in logs.files()]
    assert all('"blocks":[{' in line for line in first_lines)  # no child leans on its parent's file


def built(project, folder):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    return wheel


def own_files(wheel):
    return {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("cacheledger_capture/")}


def test_it_installs_alone_and_is_in_the_main_wheel(tmp_path):
    alone = built(ROOT / "ingest/cacheledger_capture", tmp_path / "alone")
    assert own_files(alone) == own_files(built(ROOT, tmp_path / "main"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    python = tmp_path / "bare/bin/python"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-index", alone]
    subprocess.run(install, check=True, env=environment)
    use = "from cacheledger_capture import dropped, labels, record; print(dropped())"
    assert subprocess.check_output([python, "-I", "-c", use], text=True) == "0\n"
