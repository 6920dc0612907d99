"""Which approvals each release rests on, worked out from the records of a trail that has been verified."""

from collections.abc import Iterator
from typing import Any, TypedDict

from fbd_engine.core import chain
from fbd_engine.core.phases import BEFORE_RELEASE


class Approval(TypedDict):
    phase: str
    event: int
    #: It was given before the previous release, and so not for this one.
    carried_over: bool


class Released(TypedDict):
    number: int
    model_digest: str | None
    retrain: bool
    approvals: list[Approval]


def of_releases(trail: chain.Trail) -> Iterator[Released]:
    def of_type(name: str) -> list[dict[str, Any]]:
        return [record for record in trail.records if record["type"] == f"fbd_engine.{name}"]

    # A manifest names an approval, or the submission that it was given for.
    given = {review[key]: review["seq"] for review in of_type("review") for key in ("id", "submission")}
    previous = 0
    for release in sorted(of_type("release"), key=lambda record: record["seq"]):
        manifest = release["manifest"]
        events = {phase: given[manifest[f"approval.{phase}"]["record"]] for phase in BEFORE_RELEASE}
        yield Released(
            number=release["number"],
            model_digest=release.get("model_digest"),
            retrain="retrain" in manifest,
            approvals=[
                Approval(phase=phase.value, event=event, carried_over=event < previous)
                for phase, event in events.items()
            ],
        )
        previous = release["seq"]
