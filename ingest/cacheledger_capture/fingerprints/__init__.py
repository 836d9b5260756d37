"""A prompt's shape without its text. The recorder and cacheledger's loader both use this."""

from cacheledger_capture.fingerprints.fingerprinter import Fingerprinter
from cacheledger_capture.fingerprints.tool_calls import called_tools

__all__ = ["Fingerprinter", "called_tools"]
