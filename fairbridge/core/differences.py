"""What would change, for showing before a changed answer or a newer pack is accepted."""

from collections.abc import Iterable

from fairbridge.core import planning
from fairbridge.core.advice import stance_in_sentence
from fairbridge.core.classification import classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import (
    Attribute,
    Effect,
    PlannedMetric,
    RuleChange,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Metric
from fairbridge.core.wording import cited, shown
from fbd_engine.core import language
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_


def _conclusions(evaluation: Evaluation) -> dict[str, list[tuple[str, str]]]:
    """Each in English, which is compared, and in the reader's language."""
    found, plan = classify(evaluation), planning.recommend(evaluation)

    def worded() -> dict[str, Iterable[str]]:
        return {
            N_("Class"): [found.label],
            N_("Legal basis"): map(shown, found.basis),
            N_("Applies from"): [found.applies_from] if found.applies_from else [],
            N_("Role"): map(shown, found.roles),
            N_("Duties"): [shown(duty["title"]) for duty in found.duties],
            N_("Sensitive attributes"): map(_ground, plan["attributes"]),
            N_("Metrics"): map(_metric, plan["metrics"]),
            N_("Mitigations"): [
                f"{shown(each['label'])} ({stance_in_sentence(each['stance'])})"
                for each in plan["mitigations"]
            ],
            N_("Tasks"): [shown(task["title"]) for task in plan["tasks"]],
            N_("Must be put right"): [shown(rule.says) for rule in evaluation.rules("stop")],
            N_("Questions to answer"): [shown(question.text) for question in evaluation.needed],
        }

    with language.english():
        english = {topic: list(texts) for topic, texts in worded().items()}
    return {topic: list(zip(english[topic], texts, strict=True)) for topic, texts in worded().items()}


def _ground(ground: Attribute) -> str:
    label = shown(ground["label"])
    return _("{ground} (no data)").format(ground=label) if ground["has_data"] is False else label


def _metric(metric: PlannedMetric) -> str:
    if metric["limit"] is None:
        words = _("{metric} (primary)") if metric["role"] == "primary" else _("{metric} (supporting)")
    elif metric["role"] == "primary":
        words = _("{metric} (primary, limit {limit:g})")
    else:
        words = _("{metric} (supporting, limit {limit:g})")
    return words.format(metric=shown(metric["label"]), limit=metric["limit"])


def between_conclusions(before: Evaluation, after: Evaluation) -> list[Effect]:
    """In the reader's language."""
    dropped = [before.book.questions[key].text for key in before.counted if key not in after.counted]
    last = N_("Answers that stop counting")
    old = _conclusions(before)
    old[last] = []
    new = _conclusions(after) | {last: [(text, shown(text)) for text in dropped]}
    return [
        {
            "topic": _(topic),
            "removed": [words for english, words in old[topic] if english not in dict(new[topic])],
            "added": [words for english, words in new[topic] if english not in dict(old[topic])],
        }
        for topic in old
        if dict(old[topic]).keys() != dict(new[topic]).keys()
    ]


def between_books(before: Rulebook, after: Rulebook) -> list[RuleChange]:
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
        if old.get((kind, key), ("", None))[1] != new.get((kind, key), ("", None))[1]
    ]


def _parts(book: Rulebook) -> dict[tuple[str, str], tuple[str, object]]:
    return (
        {
            ("pack", each["key"]): (f"{shown(each['title'])}, {each['version']}", each["digest"])
            for each in book.versions
        }
        | {("page", key): (shown(page.title), page) for key, page in book.pages.items()}
        | {("rule", key): (cited(rule.says, rule.source), rule) for key, rule in book.rules.items()}
        | {("ground", key): (shown(ground.label), ground) for key, ground in book.grounds.items()}
        | {("metric", key): (_definition(metric), metric) for key, metric in book.metrics.items()}
    )


def _definition(metric: Metric) -> str:
    label = shown(metric.label)
    return _("{metric}, limit {limit:g}").format(metric=label, limit=metric.limit) if metric.limit else label
