"""Attach a recorder to one client. Only that object changes: no class and no module is patched."""

import os
from pathlib import Path
from typing import Any, TypeVar

from cacheledger_capture.call import Recorder
from cacheledger_capture.key import fingerprint_key
from cacheledger_capture.labelling import cleaned
from cacheledger_capture.log import log_in
from cacheledger_capture.problems import named, warn
from cacheledger_capture.sdks import anthropic_openai, bare_httpx, boto, google

Client = TypeVar("Client")

_SDKS = (anthropic_openai, google, boto, bare_httpx)


def record(client: Client, folder: str | os.PathLike[str], **labels: Any) -> Client:
    """Log the client's calls in the folder, with any of a call log's keys as labels, and return the client.

    Recording a client again replaces its folder and its labels.
    """
    kind = type(client).__name__
    try:
        sdk = next((sdk for sdk in _SDKS if sdk.recognises(client)), None)
        if sdk is None:
            warn(
                f"a {kind} is not recorded. Give a client of anthropic, openai, google-genai, boto3 or httpx."
            )
        else:
            log = log_in(Path(folder).expanduser().absolute(), fingerprint_key())
            sdk.attach(client, Recorder(log, cleaned(labels)))
    except Exception as error:
        warn(f"a {kind} is not recorded ({named(error)}).")
    return client
