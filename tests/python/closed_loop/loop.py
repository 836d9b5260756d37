"""Runs applications against the mock, and writes their call logs."""

import hashlib
import json
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import pytest

from closed_loop.mock.server import Account, mock_providers
from closed_loop.remedies import planned_calls
from support import write_jsonl


@dataclass(frozen=True)
class Logging:
    name: str
    has_bodies: bool
    has_ids: bool

    def team(self, application):
        return f"{application.name}.{self.name}"

    def labels(self, application):
        """A scope of its own, so that all the logs can share a workspace."""
        return dict.fromkeys(("team", "account", "api_key"), self.team(application))

    def conversation(self, application, call):
        return f"{self.team(application)}.{call.slot.conversation}"

    def request_serial(self, application, serial):
        """Calls with one id would count once."""
        return hashlib.sha256(f"{self.team(application)} {serial}".encode()).hexdigest()[:24]


WITH_BODIES = [Logging("bodies_ids", True, True), Logging("bodies", True, False)]
WITHOUT_BODIES = [Logging("counts_ids", False, True), Logging("counts", False, False)]
LOGGINGS = WITH_BODIES + WITHOUT_BODIES


@dataclass
class Run:
    calls: list
    responses: list
    account: Account


class Loop:
    def __init__(self, server):
        self.server = server
        self.client = cache(lambda connect: connect(server.url))
        self.run = cache(self._run)

    def _run(self, application, action=None):
        api, calls = application.api, planned_calls(application, action)
        # An action that changes nothing needs no run. Unlike ==, repr sees the order of keys.
        if action and repr(calls) == repr(self.run(application).calls):
            return self.run(application)
        account = self.open_account(application.name)
        return Run(calls, [self.send(api, self.client(api.connect), call) for call in calls], account)

    def open_account(self, name):
        self.server.account = Account(name)
        return self.server.account

    def send(self, api, client, call):
        self.server.account.now = call.at
        self.server.account.reply = [
            {name: value for name, value in vars(part).items() if name != "marked"}
            for part in call.prompt.reply
        ]
        return api.send(client, api.model, call.prompt)

    def bill(self, application):
        return self.run(application).account.bill

    def real_saving(self, application, action):
        return self.bill(application) - self.run(application, action).account.bill

    def log(self, application, logging):
        run, api = self.run(application), application.api
        for call, served, response in zip(run.calls, run.account.served, run.responses, strict=True):
            serial = logging.request_serial(application, served.serial)
            line = {
                "timestamp": datetime.fromtimestamp(call.at, UTC).isoformat(),
                "ended_at": datetime.fromtimestamp(served.ended_at, UTC).isoformat(),
                **logging.labels(application),
                "response": json.loads(json.dumps(response).replace(served.serial, serial)),
            }
            if api.platform == "bedrock":
                line |= {"platform": api.platform, "model": api.model, "request_id": serial}
            if logging.has_ids:
                line["conversation_id"] = logging.conversation(application, call)
            if logging.has_bodies:
                line["request"] = served.body
            yield line

    def write_logs(self, folder, applications):
        for application in applications:
            for logging in LOGGINGS:
                write_jsonl(folder / f"{logging.team(application)}.jsonl", self.log(application, logging))

    def true_places(self, application, logging):
        """For each call, by the serial that ends its request id."""
        run = self.run(application)
        return {
            logging.request_serial(application, served.serial): application.places(len(call.slot.starts) - 1)
            for call, served in zip(run.calls, run.account.served, strict=True)
        }


@contextmanager
def closed_loop():
    with pytest.MonkeyPatch.context() as patch, mock_providers() as server:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("no_proxy", "127.0.0.1")
        yield Loop(server)
