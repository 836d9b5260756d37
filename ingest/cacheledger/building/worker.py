"""dbt in a process of its own, which parses the project while its parent is still loading.

It then reads one JSON list of arguments from standard input, runs them, and prints a JSON list of failures.
"""

import gc
import json
import os
from queue import SimpleQueue
from threading import Thread


def _listen(commands: SimpleQueue[list[str]]) -> None:
    # Unbuffered, because a thread that holds sys.stdin's lock would hang any process that dbt forks.
    for line in open(0, "rb", buffering=0):  # noqa: SIM115
        commands.put(json.loads(line))
    os._exit(1)  # the parent is gone, and an orphan would keep the warehouse locked


def main() -> None:
    commands: SimpleQueue[list[str]] = SimpleQueue()
    Thread(target=_listen, args=[commands], daemon=True).start()
    gc.disable()  # the process is short-lived
    from dbt.artifacts.schemas.run import RunExecutionResult
    from dbt.cli.main import dbtRunner
    from dbt.contracts.graph.manifest import Manifest

    outcome = dbtRunner().invoke(["parse"])
    command = commands.get()
    if isinstance(outcome.result, Manifest):
        outcome = dbtRunner(outcome.result).invoke(command)
    failures = [str(outcome.exception)] if outcome.exception else []
    if isinstance(outcome.result, RunExecutionResult):
        failed = (result for result in outcome.result if result.status in ("error", "fail"))
        failures += (f"{result.node.name}: {result.message}" for result in failed)
    os.write(1, f"\n{json.dumps(failures)}\n".encode())  # dbt wraps sys.stdout in colour codes
    os._exit(0)  # skips tearing down dbt's objects


if __name__ == "__main__":
    main()
