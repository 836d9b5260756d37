"""Seeded generators of large simulated inputs. Each returns the number of calls that it wrote."""

from .claude_code import transcripts
from .traffic import call_logs

__all__ = ["call_logs", "transcripts"]
