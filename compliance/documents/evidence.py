"""Blocks that present one kind of evidence, for any document to use."""

from typing import Any

from compliance.core import blocks
from compliance.core.blocks import Block
from experimenter.core.experiments import LEARNERS
from experimenter.core.wording import finding_sentences, limit_text
from experimenter.models import Run
from fairbridge import selectors
from fairbridge.core.advice import CERTAINTY_NOTES, STANCES
from fairbridge.core.schema import Section
from fairbridge.models import Plan, Risk
from fbd_engine.core.text import listed, quoted
from fbd_engine.models import Cycle


def cited(why: dict[str, Any]) -> str:
    note = CERTAINTY_NOTES.get(why["certainty"])
    return f"{why['says']} [{why['source']}{f'; {note}' if note else ''}. Rule {why['rule']}]"


def answers(cycle: Cycle, *wanted: str | Section) -> Block:
    """The counted answers to these questions, or to all in these sections."""
    found = selectors.evaluation(cycle)
    sections = [each for each in wanted if isinstance(each, Section)]
    keys = [key for key in found.counted if key in wanted or found.book.page_of[key].section in sections]
    return blocks.facts(selectors.answer_in_full(cycle, key) for key in keys)


def legal_class(cycle: Cycle) -> list[Block]:
    found = selectors.classification(cycle)
    duties = [
        (duty["title"], duty["why"]["source"], duty["applies_from"] or "No fixed date")
        for duty in found.duties
    ]
    return [
        blocks.bullets(cited(why) for why in found.reasons + found.warnings),
        *blocks.titled("Duties", blocks.table(["Duty", "Source", "Applies from"], duties)),
    ]


def dataset(run: Run) -> list[Block]:
    data, roles = run.dataset, run.dataset.as_roles()
    grounds = {each["key"]: each["label"] for each in run.plan.content["attributes"]}
    direction = "below" if roles.lower_is_favourable else "at or above"
    groups = [
        (
            column,
            "Not recorded" if label is None else label,
            f"{n:,}",
            f"{n / sum(size for _, size in counts):.1%}",
        )
        for column, counts in data.summary["groups"].items()
        for label, n in sorted(counts, key=lambda each: -each[1])[:50]
    ]
    decided = roles.favourable_decision or roles.favourable
    return [
        blocks.facts(
            [
                ("Dataset", data.title),
                ("SHA-256 of the file", data.upload.sha256),
                ("Size", f"{data.summary['rows']:,} rows, {data.summary['columns']} columns"),
                (
                    "Outcome",
                    f"{roles.outcome}; favourable: {quoted(list(roles.favourable))}"
                    if roles.outcome
                    else "None",
                ),
                (
                    "Recorded decision",
                    f"{roles.decision}; favourable: {quoted(list(decided))}"
                    if roles.decision and not run.learner
                    else "",
                ),
                (
                    "Cutoff",
                    f"{roles.score} {direction} {roles.cutoff:g} is favourable"
                    if roles.cutoff is not None and not (roles.decision or run.learner)
                    else "",
                ),
                (
                    "Sensitive columns",
                    "; ".join(f"{column} ({grounds.get(key, key)})" for key, column in data.grounds.items()),
                ),
                ("People in each row", roles.count or ""),
                (
                    "Renamed",
                    "; ".join(
                        f"{column}: “{old}” to “{new}”"
                        for column, names in roles.rename.items()
                        for old, new in names.items()
                    ),
                ),
                ("Legitimate factors", ", ".join(roles.given)),
                ("Read as “not known”", quoted(list(roles.missing))),
            ]
        ),
        blocks.bullets(data.summary["notes"]),
        *blocks.titled("Representation", blocks.table(["Column", "Group", "Rows", "Share"], groups)),
    ]


def procedure(run: Run) -> Block:
    content, split = run.result.content, run.result.content.get("split")
    rows = "The team states that the system was not built on these rows."
    if split:
        rows = (
            f"{split['train']:,} for training, {split['validation']:,} for validation and "
            f"{split['test']:,} held out for "
            f"the test, split at random within each group and outcome (seed {run.seed})."
        ) + (
            f" {split['unused']:,} rows with no outcome could not be learned from." if split["unused"] else ""
        )
    return blocks.facts(
        [
            ("Run", f"{run.title}, finished on {run.result.created:%Y-%m-%d}, started by {run.author}"),
            ("Plan", f"Version {run.plan.version}, adopted on {run.plan.created:%Y-%m-%d}"),
            ("Model", LEARNERS.get(run.learner, "The team's own system, known by its recorded decisions")),
            ("Inputs", ", ".join(content.get("inputs", []))),
            ("Rows", rows),
            (
                "Libraries",
                ", ".join(f"{name} {version}" for name, version in sorted(run.result.libraries.items())),
            ),
            ("Digest of the result", run.result.digest),
        ]
    )


def findings(run: Run) -> Block:
    return blocks.bullets(finding_sentences(run.result.content["findings"]))


def plan(adopted: Plan) -> list[Block]:
    content = adopted.content
    metrics = [
        (
            f"{each['label']} ({each['role']})",
            limit_text(each["key"], each["limit"]),
            "\n".join(
                [
                    each["means"],
                    *(cited(why) for why in each["reasons"]),
                    *[each["limit_note"]] * (each["limit"] == each["suggested_limit"]),
                ]
            ),
        )
        for each in content["metrics"]
    ]
    attributes = [
        (
            each["label"] + " (special category)" * each["special_category"],
            "Tested" if each["has_data"] else "No data: a gap",
            listed(list(dict.fromkeys(why["source"] for why in each["reasons"]))) or "Added by the team",
        )
        for each in content["attributes"]
    ]
    mitigations = [
        (each["label"], STANCES[each["stance"]], cited(each["reasons"][0])) for each in content["mitigations"]
    ]
    cautions = [cited(why) for why in content["warnings"]] + [
        f"{each['says']} [{each['source']}]" for each in content["clashes"]
    ]
    return [
        blocks.table(["Metric", "Limit", "What it means, and why it was chosen"], metrics),
        *blocks.titled("Protected grounds", blocks.table(["Ground", "Status", "Source"], attributes)),
        *blocks.titled("Mitigations in the plan", blocks.table(["Mitigation", "Status", "Why"], mitigations)),
        *blocks.titled("Cautions", blocks.bullets(cautions)),
        *blocks.titled(
            "Metrics not chosen",
            blocks.bullets(f"{each['label']}. {each['says']}" for each in content["not_chosen"]),
        ),
    ]


def risk_register(cycle: Cycle) -> list[Block]:
    rows = [
        (
            f"{risk.title}\nArises in: {str(risk.get_bias_source_display()).lower()}. Affects: {risk.right}",
            risk.rating,
            f"{risk.measure}\nOwner: {risk.owner}",
            risk.residual_rating,
        )
        for risk in selectors.risks(cycle)
    ]
    withdrawn = [f"{risk.title}: {risk.withdrawn}" for risk in selectors.lines(cycle, Risk) if risk.withdrawn]
    return [
        blocks.table(["Risk", "Before", "Measure", "After"], rows),
        *blocks.titled("Risks withdrawn", blocks.bullets(withdrawn)),
        *blocks.titled(
            "Suggested by the answers, but not assessed",
            blocks.bullets(each["title"] for each in selectors.suggested_risks(cycle)),
        ),
    ]


def measures(cycle: Cycle, adopted: Plan) -> Block:
    updates = selectors.task_updates(cycle)
    rows = [
        (
            task["title"],
            *(
                (update.get_status_display(), update.note)
                if (update := updates.get(task["key"]))
                else ("Missing", "")
            ),
        )
        for task in adopted.content["tasks"]
    ]
    return blocks.table(["Measure", "Status", "Note"], rows)


def stakeholders(cycle: Cycle) -> Block:
    rows = [
        (each.title, each.get_kind_display(), f"{each.get_involvement_display()}. {each.engagement}")
        for each in selectors.stakeholders(cycle)
    ]
    return blocks.table(["Stakeholder", "Part", "Engagement"], rows)
