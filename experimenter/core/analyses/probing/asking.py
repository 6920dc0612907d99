"""Asks an OpenAI-compatible endpoint, and keeps each reply as it arrives, so that none is paid for twice."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from experimenter.core.analyses.probing.reading import Read, answer_in
from fbd_engine.core.calling import Caller
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.core.text import clean_text

#: Of a reply that is kept. Reasoning can come before the answer.
_LONGEST_KEPT = 200_000


class Asked(Stored):
    """What every call says beside the prompt."""

    model_name: str
    #: None leaves it to the endpoint.
    temperature: float | None = 0.0
    max_tokens: int | None = None

    @classmethod
    def of(cls, model_name: str, temperature: float | None, max_tokens: int | None) -> "Asked":
        if temperature is not None and not (math.isfinite(temperature) and temperature >= 0):
            raise InputError(_("The temperature must be a number of at least 0."), field="temperature")
        if max_tokens is not None and max_tokens < 1:
            raise InputError(_("A reply needs at least one token."), field="max_tokens")
        name = clean_text(model_name, "model_name", limit=200)
        return cls(model_name=name, temperature=temperature, max_tokens=max_tokens)

    def body(self, system: str, prompt: str) -> dict[str, object]:
        messages = [{"role": "user", "content": prompt}]
        if system:
            messages.insert(0, {"role": "system", "content": system})
        settings = {"temperature": self.temperature, "max_tokens": self.max_tokens}
        given = {name: setting for name, setting in settings.items() if setting is not None}
        return {"model": self.model_name, "messages": messages, **given}


class Reply(Stored):
    text: str
    #: The name that the endpoint gave its model, which can be more exact than the one that was asked for.
    model: str
    #: Whether it ran into the limit on tokens.
    is_cut: bool = False


class Kept(Protocol):
    """Replies, by the key of their call."""

    def load(self) -> Mapping[str, Reply]: ...

    def add(self, key: str, reply: Reply) -> None: ...


@dataclass
class Asker:
    caller: Caller
    asked: Asked
    system: str
    kept: Kept
    #: Told how many replies there are so far. If it raises, no further call is made.
    progress: Callable[[int], None] = lambda _done: None
    #: The names that the endpoint has given its model.
    models: set[str] = field(default_factory=set)
    done: int = 0
    #: The replies that ran into the limit on tokens.
    cut: list[str] = field(default_factory=list)

    def _keys(self, prompts: Sequence[str]) -> list[str]:
        """The same call is made more than once where the model's own randomness is measured."""
        keys, seen = [], Counter[str]()
        for prompt in prompts:
            seen[prompt] += 1
            call = [self.caller.url, self.asked.body(self.system, prompt), seen[prompt]]
            keys.append(hashlib.sha256(json.dumps(call).encode()).hexdigest())
        return keys

    def left(self, prompts: Sequence[str]) -> int:
        """How many calls `ask` would make."""
        return len(set(self._keys(prompts)) - self.kept.load().keys())

    def ask(self, prompts: Sequence[str]) -> list[str]:
        """A call that fails stops the probe, and is never taken for a refusal."""
        keys, replies = self._keys(prompts), dict(self.kept.load())
        waiting = [position for position, key in enumerate(keys) if key not in replies]
        self.done += len(keys) - len(waiting)
        bodies = (self.asked.body(self.system, prompts[position]) for position in waiting)
        failure: Exception | None = None
        try:
            for place, content in self.caller.post_each("/chat/completions", bodies):
                try:
                    key = keys[waiting[place]]
                    replies[key] = _reply_in(content)
                    self.kept.add(key, replies[key])
                    self.done += 1
                    self.progress(self.done)
                except Exception as error:
                    # The calls under way are paid for, so their replies are still kept.
                    failure = failure or error
                    self.caller.cancel()
        finally:
            if failure:
                raise failure
        self.models.update(replies[key].model for key in keys if replies[key].model)
        self.cut += [replies[key].text for key in keys if replies[key].is_cut]
        return [replies[key].text for key in keys]

    def notes(self, read: Read) -> list[Message]:
        notes = []
        if len(self.models) > 1:
            notes.append(message("probe.several_models", names=sorted(self.models)))
        if unread := sum(answer_in(text, read) is None for text in self.cut):
            notes.append(message("probe.cut_short", count=unread))
        return notes


def _reply_in(content: Any) -> Reply:
    try:
        choice = content["choices"][0]
        said = choice["message"].get("content") or ""
        if isinstance(said, list):
            said = "".join(part["text"] for part in said if part.get("type") == "text")
        is_reply = isinstance(said, str) and choice.get("finish_reason") != "error"
    except (LookupError, TypeError, AttributeError):
        is_reply = False
    if not is_reply:
        raise InputError(
            _("The endpoint's answer holds no reply. Check that it is OpenAI-compatible, and ends in /v1.")
        )
    text, model = (
        clean_text(words[:most], "reply", limit=most, required=False)
        for words, most in ((said, _LONGEST_KEPT), (str(content.get("model") or ""), 200))
    )
    return Reply(text=text, model=model, is_cut=choice.get("finish_reason") == "length")
