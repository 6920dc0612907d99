"""What would change, for showing before a changed answer or a newer pack is accepted."""

from typing import Any

from fairbridge.core import planning
from fairbridge.core.advice import STANCES
from fairbridge.core.classification import classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.rulebook import Rulebook


def _conclusions(evaluation: Evaluation) -> dict[str, list[str]]:
    found, plan = classify(evaluation), planning.recommend(evaluation)
    return {
        "Class": [found.label],
        "Legal basis": found.basis,
        "Applies from": [found.applies_from] if found.applies_from else [],
        "Role": found.roles,
        "Duties": [duty["title"] for duty in found.duties],
        "Sensitive attributes": [
            each["label"] + " (no data)" * (each["has_data"] is False) for each in plan["attributes"]
        ],
        "Metrics": [
            f"{each['label']} ({each['role']}"
            + (")" if each["limit"] is None else f", limit {each['limit']:g})")
            for each in plan["metrics"]
        ],
        "Mitigations": [
            f"{each['label']} ({STANCES[each['stance']].lower()})" for each in plan["mitigations"]
        ],
        "Tasks": [each["title"] for each in plan["tasks"]],
        "Must be put right": [rule.says for rule in evaluation.rules("stop")],
        "Questions to answer": [question.text for question in evaluation.needed],
    }


def _compare(before: dict[str, list[str]], after: dict[str, list[str]]) -> list[dict[str, Any]]:
    return [
        {
            "topic": topic,
            "removed": [each for each in before[topic] if each not in after[topic]],
            "added": [each for each in after[topic] if each not in before[topic]],
        }
        for topic in before
        if set(before[topic]) != set(after[topic])
    ]


def between_conclusions(before: Evaluation, after: Evaluation) -> list[dict[str, Any]]:
    dropped = [before.book.questions[key].text for key in before.counted if key not in after.counted]
    topic = "Answers that stop counting"
    return _compare(_conclusions(before) | {topic: []}, _conclusions(after) | {topic: dropped})


def between_books(before: Rulebook, after: Rulebook) -> list[dict[str, str]]:
    """Every pack, page, rule and definition that was added, removed or changed."""
    old, new = _parts(before), _parts(after)
    return [
        {
            "kind": kind,
            "key": key,
            "change": "added"
            if (kind, key) not in old
            else "removed"
            if (kind, key) not in new
            else "changed",
            "before": old.get((kind, key), ("", None))[0],
            "after": new.get((kind, key), ("", None))[0],
        }
        for kind, key in old | new
        if old.get((kind, key)) != new.get((kind, key))
    ]


def _parts(book: Rulebook) -> dict[tuple[str, str], tuple[str, object]]:
    return (
        {
            ("pack", each["key"]): (f"{each['title']}, {each['version']}", each["digest"])
            for each in book.versions
        }
        | {("page", key): (page.title, page) for key, page in book.pages.items()}
        | {("rule", key): (f"{rule.says} ({rule.source})", rule) for key, rule in book.rules.items()}
        | {("ground", key): (ground.label, ground) for key, ground in book.grounds.items()}
        | {
            ("metric", key): (metric.label + (f", limit {metric.limit:g}" if metric.limit else ""), metric)
            for key, metric in book.metrics.items()
        }
    )
