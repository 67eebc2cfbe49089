"""The streaming form of OpenAI's chat completions, as llama.cpp, Ollama and others serve it."""

from collections.abc import AsyncGenerator, Sequence

from pydantic import BaseModel, Field
from yarl import URL

from maxd_agents.relay.web import Endpoint, RemoteError, parse, read_body

MAX_STREAM_BYTES = 8 << 20  # a token takes about 250, and a model may reason at length
PATH = "/chat/completions"

Message = dict[str, str]


class Delta(BaseModel):
    content: str | None = None
    """Reasoning that the server has recognised comes under other keys, which are left unread."""


class Choice(BaseModel):
    delta: Delta | None = None
    message: Delta | None = None
    finish_reason: str | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(default_factory=list)
    error: object = None


def completions_url(url: URL) -> URL:
    """People give a server's address, its API's base, or the whole path."""
    base = url.path.rstrip("/").removesuffix(PATH) if url.path.strip("/") else "/v1"
    return url.with_path(base + PATH, keep_query=True)


async def complete(endpoint: Endpoint, model: str, messages: Sequence[Message]) -> AsyncGenerator[str]:
    """The answer, piece by piece. Closing this closes the connection, which tells the server to stop."""
    async with endpoint.post({"model": model, "messages": messages, "stream": True}) as response:
        if response.content_type != "text/event-stream":  # a server that cannot stream
            yield _text(_choice(await read_body(response)))
            return
        async for line in response.content:
            if response.content.total_bytes > MAX_STREAM_BYTES:
                raise RemoteError(f"its reply is larger than {MAX_STREAM_BYTES >> 20} MiB")
            field, _, data = line.strip().partition(b":")
            if field != b"data" or not data:
                continue
            if data.strip() == b"[DONE]":
                return
            yield _text(choice := _choice(data))
            if choice.finish_reason:
                return
        raise RemoteError("its reply broke off")


def _choice(data: bytes) -> Choice:
    completion = parse(Completion, data, "a chat completion")
    if completion.error:
        raise RemoteError("it reported an error: see its own log")
    return completion.choices[0] if completion.choices else Choice()


def _text(choice: Choice) -> str:
    return (choice.delta or choice.message or Delta()).content or ""
