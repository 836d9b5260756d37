"""Show a call what the application reads from a response, by replacing methods on that one object."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any

from cacheledger_capture.call import Call


class Tap:
    def __init__(self, response: Any, call: Call) -> None:
        self._response, self._call = response, call
        self._replaced: list[str] = []
        self._is_reading = False

    def iterator(self, name: str, of_events: bool = False) -> None:
        original = getattr(self._response, name)
        show = self._call.add_event if of_events else self._call.feed

        def iterate(*arguments: Any, **options: Any) -> Iterator[Any]:
            try:
                self._is_reading = True
                for part in original(*arguments, **options):
                    show(part)
                    self._is_reading = False
                    yield part
                    self._is_reading = True
            finally:
                self._finish()

        self._replace(name, iterate)

    def async_iterator(self, name: str, of_events: bool = False) -> None:
        original = getattr(self._response, name)
        show = self._call.add_event if of_events else self._call.feed

        async def iterate(*arguments: Any, **options: Any) -> AsyncIterator[Any]:
            try:
                self._is_reading = True
                async with aclosing(original(*arguments, **options)) as parts:
                    async for part in parts:
                        show(part)
                        self._is_reading = False
                        yield part
                        self._is_reading = True
            finally:
                self._finish()

        self._replace(name, iterate)

    def file_reads(self) -> None:
        original = self._response.read

        def read(*arguments: Any, **options: Any) -> Any:
            self._is_reading = True
            try:
                chunk = original(*arguments, **options)
            finally:
                self._is_reading = False
            self._call.feed(chunk or b"")
            if self._response.closed:
                self._finish()
            return chunk

        self._replace("read", read)

    def closing(self) -> None:
        original = self._response.close

        def close() -> None:
            try:
                original()
            finally:
                self._closed()

        self._replace("close", close)

    def async_closing(self) -> None:
        original = self._response.aclose

        async def aclose() -> None:
            try:
                await original()
            finally:
                self._closed()

        self._replace("aclose", aclose)

    def _closed(self) -> None:
        """A response closes itself inside its last read, before it hands over the last bytes."""
        if not self._is_reading:
            self._finish()

    def _replace(self, name: str, method: Any) -> None:
        setattr(self._response, name, method)
        self._replaced.append(name)

    def _finish(self) -> None:
        """Taking the methods off again leaves no cycle of references to keep the response in memory."""
        for name in self._replaced:
            vars(self._response).pop(name, None)
        self._call.finish()
