"""Sending messages to a model, through its provider's own SDK."""

import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.narrate.models.prompts import Message

DEFAULT_MODELS = {"openai": "gpt-6.2-sol", "anthropic": "claude-sonnet-5-6", "local": "local"}
_KEYS = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY", "local": "GLASSDESK_LOCAL_KEY"}
_TITLES = {"openai": "OpenAI", "anthropic": "Anthropic", "local": "The local server"}
_LOCAL_HEADERS = ("host", "accept", "content-type", "content-length", "user-agent")
_ENDINGS = {
    **dict.fromkeys(("refusal", "content_filter"), "refused to write it"),
    **dict.fromkeys(("length", "max_tokens", "model_context_window_exceeded"), "ran past its limit"),
}

Piece = tuple[str | None, str | None]
"""Of a stream: some text, and the reason that it ended."""


@dataclass(frozen=True)
class Reply:
    text: str
    trouble: str | None = None
    """Why it is no use, where the model finished and was paid all the same."""


@dataclass(frozen=True)
class Model:
    provider: str
    name: str
    url: str
    """A local server's."""
    timeout: float

    @property
    def is_paid(self) -> bool:
        return self.provider != "local"

    def check(self) -> None:
        if self.is_paid and not self._key:
            raise GlassdeskError(f"{_TITLES[self.provider]} needs a key: set {_KEYS[self.provider]}.")

    def complete(self, messages: Sequence[Message]) -> Reply:
        """One request, never retried. No message quotes the provider, whose errors can echo the key."""
        deadline, texts, ending = time.monotonic() + self.timeout, [], None
        try:
            for text, reason in (self._anthropic if self.provider == "anthropic" else self._openai)(messages):
                texts.append(text or "")
                ending = ending or reason
                if time.monotonic() > deadline:
                    raise TimeoutError
        except Exception as error:  # Junk from a server surfaces as almost any kind of error.
            raise self._explained(error) from None
        if ending is None:
            raise TryLaterError(f"{_TITLES[self.provider]}'s reply was cut off, or was not a model's.")
        return Reply("".join(texts).encode(errors="replace").decode(), _ENDINGS.get(ending))

    @property
    def _key(self) -> str:
        return os.environ.get(_KEYS[self.provider], "").strip()

    def _openai(self, messages: Any) -> Iterator[Piece]:
        import openai

        def only_its_own(request: Any) -> None:
            """The SDK adds OpenAI's organisation and other headers from the environment."""
            for name in [name for name in request.headers if name not in _LOCAL_HEADERS]:
                del request.headers[name]
            request.headers.update({"authorization": f"Bearer {self._key}"} if self._key else {})

        local: dict[str, Any] = {} if self.is_paid else {"trust_env": False, "event_hooks": {"request": [only_its_own]}}
        transport = openai.DefaultHttpxClient(follow_redirects=False, **local)
        limit: dict[str, Any] = {"max_completion_tokens": 4000} if self.is_paid else {"max_tokens": 200}
        where = None if self.is_paid else self.url
        with openai.OpenAI(
            api_key=self._key or "none", base_url=where, timeout=self.timeout, max_retries=0, http_client=transport
        ) as client:
            for chunk in client.chat.completions.create(model=self.name, messages=messages, stream=True, **limit):
                for choice in chunk.choices:
                    yield choice.delta.content, "refusal" if choice.delta.refusal else choice.finish_reason

    def _anthropic(self, messages: Any) -> Iterator[Piece]:
        import anthropic

        transport = anthropic.DefaultHttpxClient(follow_redirects=False)
        request = {"model": self.name, "max_tokens": 4000, "system": messages[0]["content"], "messages": messages[1:]}
        with (
            anthropic.Anthropic(
                api_key=self._key, timeout=self.timeout, max_retries=0, http_client=transport
            ) as client,
            client.messages.stream(**request) as stream,
        ):
            yield from ((text, None) for text in stream.text_stream)
            yield None, stream.get_final_message().stop_reason

    def _explained(self, error: Exception) -> GlassdeskError:
        who, status, kind = _TITLES[self.provider], getattr(error, "status_code", 0), type(error).__name__
        if status in (401, 403):
            return GlassdeskError(f"{who} did not accept the key. Check {_KEYS[self.provider]}.")
        if status in (402, 429):
            return TryLaterError(f"{who} is limiting requests, or the account is out of credit.")
        if status in (400, 404, 422):
            return GlassdeskError(f"{who} rejected the request ({status}). Check the setting narrator.model.")
        if status >= 500:
            return TryLaterError(f"{who} is overloaded or down ({status}).")
        if "Timeout" in kind:
            return TryLaterError(f"{who} did not answer within {self.timeout:g} s.")
        if "Connect" in kind:
            return TryLaterError(f"{who} could not be reached, or the connection broke.")
        return TryLaterError(f"{who}'s reply was cut off, or was not a model's.")
