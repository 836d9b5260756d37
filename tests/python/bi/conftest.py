import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

from fixtures.postgres import PASSWORD, Database
from fixtures.teams import write_odd_teams
from support import run

_numbers = count()


@pytest.fixture(scope="session")
def postgres_port():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not programs:
        absent = pytest.fail if os.environ.get("CACHELEDGER_REQUIRE_COMPONENTS") else pytest.skip
        absent("PostgreSQL is not installed (apt-get install postgresql)")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # PostgreSQL refuses to run as root, and pytest's folders are closed to other users.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def call(program, *arguments):
            command = [Path(programs).with_name(program), "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k '' -c fsync=off"
        call("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        yield port
        call("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def postgres(postgres_port):
    """An empty database."""
    name = f"test_{next(_numbers)}"
    Database(postgres_port, "postgres").execute(f"create database {name}")
    return Database(postgres_port, name)


@pytest.fixture(scope="session")
def odd_teams(tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd_teams")
    return run(folder / "workspace", write_odd_teams(folder / "calls.jsonl"))


@pytest.fixture
def workspace(odd_teams, tmp_path):
    """A built workspace that the test may change."""
    return shutil.copytree(odd_teams.folder, tmp_path / "workspace", ignore=shutil.ignore_patterns(".cache"))
