"""Log an application's LLM calls for cacheledger, with fingerprints in place of text (docs/capture.md).

This package needs only the standard library, and imports none of the SDKs that it watches.
"""

from cacheledger_capture.labelling import labels
from cacheledger_capture.problems import dropped
from cacheledger_capture.sdks import record

__all__ = ["dropped", "labels", "record"]
