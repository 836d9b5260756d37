"""Seeded generators of large simulated inputs. Those that write files return their number of calls."""

from inputs.claude_code import transcripts
from inputs.copies import multiply_calls
from inputs.traffic import call_logs

__all__ = ["call_logs", "multiply_calls", "transcripts"]
