"""What an application sends, apart from any API's spelling of it."""

from dataclasses import dataclass, field


@dataclass
class Text:
    text: str
    marked: bool = False  # a breakpoint follows


@dataclass
class ToolCall:
    id: str
    name: str
    input: dict
    marked: bool = False


@dataclass
class ToolResult:
    call: ToolCall
    text: str
    marked: bool = False


@dataclass
class Prompt:
    system: list[Text]
    # The user's and the model's turns, each a list of parts. The last is the reply that this call will get.
    transcript: list[list]
    tools: list[dict] = field(default_factory=list)
    parameters: dict = field(default_factory=dict)  # as the SDK takes them
    marks_latest: bool = False  # a breakpoint at the very end, in the API's usual way
    long_ttl: bool = False

    @property
    def messages(self):
        return [("assistant" if i % 2 else "user", parts) for i, parts in enumerate(self.transcript[:-1])]

    @property
    def reply(self):
        return self.transcript[-1]

    @property
    def parts(self):
        return self.system + [part for _, parts in self.messages for part in parts]

    @property
    def has_breakpoint(self):
        return self.marks_latest or any(part.marked for part in self.parts)
