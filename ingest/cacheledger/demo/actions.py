"""Taking a recommendation. The seed then gives the same traffic, so the real saving can be measured."""

from dataclasses import replace
from typing import Any

from cacheledger.demo.rules import RULES
from cacheledger.demo.workloads import Agent, AnyWorkload


def apply(workload: AnyWorkload, action: str, *, pings: int = 24, trim_tokens: int = 10_000) -> AnyWorkload:
    """The workload after an action of `fct_recommendations`."""
    no_edits = {"holds_prefix_still": True} if isinstance(workload, Agent) else {}
    changes: dict[str, dict[str, Any]] = {
        "use_long_ttl": {"lifetime": "long", "keep_alive_pings": 0},
        "use_short_ttl": {"lifetime": "short", "keep_alive_pings": 0},
        "keep_alive": {"lifetime": "short", "keep_alive_pings": pings},
        "disable_caching": {"caching": False, "keep_alive_pings": 0},
        "enable_caching": {"caching": True},
        "stabilize_prefix": {"leading_timestamp": False, **no_edits},
        "warm_before_fan_out": {"warms_first": True},
        "reach_minimum": {"prefix_tokens": max(workload.prefix_tokens, RULES[workload.model].minimum_tokens)},
        "trim_baseline": {"prefix_tokens": max(workload.prefix_tokens - trim_tokens, 0)},
    }
    return replace(workload, **changes[action])
