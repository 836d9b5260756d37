"""What the application says about its calls: the keys of a call log."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum
from typing import Any

from cacheledger_capture.problems import named, warn

Labels = Mapping[str, Any]

KEYS = frozenset(
    {
        *("model", "provider", "platform", "request_id", "account", "workspace", "team", "user", "api_key"),
        *("project", "tags", "conversation_id", "thread", "follows", "region", "service_tier", "effort"),
        *("client_version", "cached_content"),
    }
)
current: ContextVar[Labels | None] = ContextVar("cacheledger_labels", default=None)


@contextmanager
def labels(**values: Any) -> Iterator[None]:
    """Label the calls that start inside the block. An inner block adds to an outer one."""
    token = current.set(merged(current.get(), cleaned(values)))
    try:
        yield
    finally:
        with suppress(ValueError):  # a generator that was closed in another context
            current.reset(token)


def merged(outer: Labels | None, inner: Labels | None) -> Labels:
    if not (outer and inner):
        return outer or inner or {}
    both = {**outer, **inner}
    if "tags" in outer and "tags" in inner:
        both["tags"] = outer["tags"] | inner["tags"]
    return both


def cleaned(values: Labels) -> Labels:
    """A copy in plain text, so that a UUID is written and a later change to a dict is not."""
    found = {}
    for name, value in values.items():
        if name not in KEYS:
            warn(f"the label `{name}` is left out, because a call log has no such key. Put it in `tags`.")
        elif name == "follows" and value not in (None, "compaction", "clear"):
            warn('the label `follows` is left out, because it must be "compaction" or "clear".')
        elif value is not None:
            try:
                found[name] = _tags(value) if name == "tags" else _text(value)
            except Exception as error:
                warn(f"the label `{name}` is left out ({named(error)}). Give text, or for `tags` a dict.")
    return found


def _tags(tags: Mapping[Any, Any]) -> dict[str, str]:
    return {_text(name): _text(value) for name, value in tags.items() if value is not None}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value.value if isinstance(value, Enum) else value)
    return text.encode(errors="replace").decode()  # half of a surrogate pair would spoil the line
