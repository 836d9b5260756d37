"""Give one object methods of its own, and leave its class alone."""

from collections.abc import Callable
from typing import Any


def override(client: Any, attach_to_copy: Callable[[Any], None], **methods: Any) -> None:
    """Under `copy.copy`, a copy would inherit these methods, and so send with the original's settings."""

    def shallow_copy() -> Any:
        other = object.__new__(type(client))
        vars(other).update(vars(client))
        attach_to_copy(other)
        return other

    vars(client).update(methods, __reduce_ex__=lambda _protocol: (shallow_copy, ()))
