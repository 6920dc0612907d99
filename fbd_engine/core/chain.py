"""The audit chain: how an event is built, and how a whole trail is checked.

The database and an exported bundle are both read into a `Trail`, so one verifier serves both.
The format is specified in docs/bundle-format.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

from fbd_engine.core import canonical, signing
from fbd_engine.core.language import gettext as _

FORMAT = 1
GENESIS = "0" * 64
#: The action that replaces earlier events' commitments, and what stands in place of the erased words.
ERASURE, ERASED = "details.erased", "[erased]"


class Event(TypedDict):
    format: int
    chain: str
    seq: int
    #: The digest of the event before.
    previous: str
    time: str
    action: str
    actor: str | None
    subject: str
    #: The digest of its payload.
    commitment: str


class Payload(TypedDict):
    """An event's details, which are kept apart from it so that they can be erased."""

    salt: str
    data: dict[str, Any]
    #: The digest of each record that it logged, by id.
    records: dict[str, str]


class Checkpoint(TypedDict):
    """Signs that a chain once ended at ``head``, after ``length`` events."""

    format: int
    chain: str
    length: int
    head: str
    time: str
    key: str
    signature: str


def is_erasable(action: object) -> bool:
    """Results, issued documents, signatures and erasures are never rewritten."""
    return action != ERASURE and not str(action).endswith((".finished", ".issued", ".signed"))


@dataclass(frozen=True)
class Trail:
    """As it was read. Until `problems` has found none, any part may lack the shape that is named here."""

    chain: str
    events: list[Event]
    #: By the sequence number of their event.
    payloads: dict[int, Payload]
    records: list[dict[str, Any]]
    checkpoints: list[Checkpoint]

    @cached_property
    def hashes(self) -> list[str]:
        return [canonical.digest("event", event) for event in self.events]

    @property
    def head(self) -> str:
        return self.hashes[-1] if self.events else GENESIS

    def contains(self, length: int, head: str) -> bool:
        """Whether the trail once ended at ``head`` after ``length`` events."""
        return 0 < length <= len(self.events) and self.hashes[length - 1] == head

    @cached_property
    def signed_lengths(self) -> set[int]:
        return {each["length"] for each in self.checkpoints if isinstance(each.get("length"), int)}

    @cached_property
    def erasures(self) -> dict[int, dict[int, str]]:
        """Each erasure's number, and the new commitment that it gives to each earlier event."""
        return {
            position: {
                int(seq): digest
                for seq, digest in _part(self.payloads.get(position), "data", "commitments").items()
                if seq.isdecimal()
            }
            for position, event in enumerate(self.events, start=1)
            if event.get("action") == ERASURE
        }


def _part(value: Any, *path: str) -> dict[str, Any]:
    """The object at ``path``, or an empty one if damage has left something else there."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def problems(trail: Trail, public_keys: list[str]) -> list[str]:
    """Everything wrong with the trail, earliest event first."""
    return [
        *_broken_links(trail),
        *_bad_erasures(trail),
        *_changed_records(trail),
        *_bad_checkpoints(trail, public_keys),
    ]


def _broken_links(trail: Trail) -> Iterator[str]:
    if not trail.events:
        yield _("The trail has no events.")
    previous = GENESIS
    rewritten = {seq: digest for each in trail.erasures.values() for seq, digest in each.items()}
    for position, event in enumerate(trail.events, start=1):
        if event.get("format") != FORMAT or event.get("chain") != trail.chain:
            yield _("Event {position} is unreadable, or belongs to another chain or format.").format(
                position=position
            )
            return
        if event.get("seq") != position:
            yield _("Event {position} is missing or out of order: event {other} is in its place.").format(
                position=position, other=event.get("seq")
            )
            return
        if event.get("previous") != previous:
            yield _("Event {position} was changed: it no longer links to its neighbour.").format(
                position=max(position - 1, 1)
            )
            return
        if position not in trail.payloads:
            yield _("The details of event {position} are missing.").format(position=position)
        elif canonical.digest("payload", trail.payloads[position]) != rewritten.get(
            position, event.get("commitment")
        ):
            yield _("The details of event {position} were changed.").format(position=position)
        previous = trail.hashes[position - 1]
    for seq in sorted(trail.payloads.keys() - range(1, len(trail.events) + 1)):
        yield _("There are details for event {seq}, which is not in the trail.").format(seq=seq)


def _bad_erasures(trail: Trail) -> Iterator[str]:
    for position, commitments in trail.erasures.items():
        # Anyone with the database could append the event. Only the key's holder can sign it.
        if position not in trail.signed_lengths:
            yield _("The erasure in event {position} has no signed checkpoint.").format(position=position)
        for seq in commitments:
            if not 0 < seq < position or not is_erasable(trail.events[seq - 1].get("action")):
                yield _("The erasure in event {position} rewrites event {seq}, which no erasure may.").format(
                    position=position, seq=seq
                )


def _changed_records(trail: Trail) -> Iterator[str]:
    logged: dict[Any, tuple[Any, int | None]] = {
        record_id: (digest, seq)
        for seq, payload in trail.payloads.items()
        for record_id, digest in _part(payload, "records").items()
    }
    for record in trail.records:
        kind, record_id = record.get("type"), record.get("id")
        digest, seq = logged.pop(record_id, (None, None))
        if digest is None:
            yield _("The {kind} record {record_id} was added without an event.").format(
                kind=kind, record_id=record_id
            )
        elif canonical.digest("record", record) != digest:
            yield _("The {kind} record {record_id} was changed after event {seq} logged it.").format(
                kind=kind, record_id=record_id, seq=seq
            )
    for record_id, (_digest, seq) in logged.items():
        yield _("Record {record_id}, logged by event {seq}, is missing.").format(record_id=record_id, seq=seq)


def _bad_checkpoints(trail: Trail, public_keys: list[str]) -> Iterator[str]:
    for checkpoint in trail.checkpoints:
        length = checkpoint.get("length")
        if not signing.is_signed(checkpoint, "checkpoint", public_keys):
            yield _("The checkpoint at event {length} is not signed by a trusted key.").format(length=length)
        elif checkpoint["chain"] != trail.chain or not trail.contains(
            checkpoint["length"], checkpoint["head"]
        ):
            yield _(
                "The trail was cut short or rewritten: it does not match the checkpoint at event {length}."
            ).format(length=length)
