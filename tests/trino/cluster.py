"""A Trino coordinator and worker on loopback, with an Iceberg catalog in a folder."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import trino

from support import ROOT

INSTALLATION = ROOT / "target/trino/server"
NODES = ("coordinator", "worker")


class Cluster:
    def __init__(self, port):
        self.port = port

    def rows(self, sql):
        with trino.dbapi.connect(
            "127.0.0.1", self.port, "tests", catalog="iceberg", timezone="UTC"
        ) as server:
            cursor = server.cursor().execute(sql)
            found = cursor.fetchall()
            return [
                dict(zip((column.name for column in cursor.description), row, strict=True)) for row in found
            ]

    def values(self, sql):
        return [next(iter(row.values())) for row in self.rows(sql)]


@contextmanager
def running_cluster(folder):
    ports = dict(zip(NODES, _free_ports(), strict=True))
    with ExitStack() as stack:
        processes = [stack.enter_context(_node(folder, name, ports)) for name in NODES]
        cluster = Cluster(ports["coordinator"])
        for _ in range(600):
            assert all(process.poll() is None for process in processes), f"A node stopped: see {folder}"
            with suppress(trino.exceptions.Error, trino.exceptions.HttpError):
                if len(cluster.rows("select 1 from system.runtime.nodes")) == len(NODES):
                    break
            time.sleep(1)
        else:
            raise TimeoutError(f"Trino did not start: see {folder}")
        yield cluster


def _free_ports():
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in NODES]


@contextmanager
def _node(folder, name, ports):
    home, server = folder / name, INSTALLATION / "opt/trino-server"
    for needed in (home / "etc/catalog", home / "plugin", folder / "lake"):
        needed.mkdir(parents=True, exist_ok=True)
    (home / "plugin/iceberg").symlink_to(server / "plugin/iceberg")
    settings = {
        "coordinator": name == "coordinator",
        "node.id": name,
        "node.environment": "test",
        "node.bind-ip": "127.0.0.1",
        "node.internal-address": "127.0.0.1",
        "http-server.http.port": ports[name],
        "discovery.uri": f"http://127.0.0.1:{ports['coordinator']}",
        "plugin.dir": home / "plugin",
        "query.max-stage-count": 1000,
    }
    catalog = {
        "connector.name": "iceberg",
        "iceberg.catalog.type": "TESTING_FILE_METASTORE",
        "hive.metastore.catalog.dir": (folder / "lake").as_uri(),
    }
    for path, properties in (
        ("etc/config.properties", settings),
        ("etc/catalog/iceberg.properties", catalog),
    ):
        (home / path).write_text("".join(f"{key}={value}\n" for key, value in properties.items()))
    command = [
        INSTALLATION / "bin/java",
        "-Xmx4G",
        "-XX:TieredStopAtLevel=1",  # the queries are too short to repay the optimising compiler
        "-XX:ReservedCodeCacheSize=512M",
        "-Djdk.attach.allowAttachSelf=true",
        "-Dconfig=etc/config.properties",
        *("-cp", server / "lib/*", "io.trino.server.TrinoServer"),
    ]
    with (
        (home / "server.log").open("w") as log,
        subprocess.Popen(command, cwd=home, stdout=log, stderr=log) as java,
    ):
        try:
            yield java
        finally:
            java.kill()
