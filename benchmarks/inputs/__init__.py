"""Seeded generators of large simulated inputs. Each returns the number of calls that it wrote."""

from inputs.claude_code import transcripts
from inputs.copies import multiply_calls
from inputs.traffic import call_logs

__all__ = ["call_logs", "multiply_calls", "transcripts"]
