"""The technical documentation of AI Act Art 11, one section for each item of Annex IV."""

from typing import Any

from compliance import prompts
from compliance.core import blocks
from compliance.core.blocks import Block
from compliance.documents import evidence
from experimenter import selectors as experiments
from experimenter.core.wording import limit_text
from experimenter.models import Run
from fairbridge import selectors
from fairbridge.core.classification import DISCLAIMER
from fairbridge.core.schema import Section
from fairbridge.models import Plan
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Decision, Release

_METHOD = (
    "Rates carry 95% Wilson intervals. A limit is passed only if the whole interval of every gap "
    "lies within it, and "
    "failed only if one lies wholly beyond it, allowing for the number of comparisons. "
    "Anything else is inconclusive. "
    "Groups of fewer than 30 rows can fail a limit, but a pass does not speak for them. "
    "A verdict compares figures "
    "with the team's own limits, and is not a finding that the system is lawful."
)


def build(cycle: Cycle, run: Run, *, up_to: int) -> dict[str, Any]:
    """``up_to`` is the last event that the history tells of, so that releasing changes nothing in it."""
    found, report = selectors.classification(cycle), run.report()
    pin, _, book = selectors.pinned(cycle)
    due = "annex_iv" in found.documents
    return {
        "format": 1,
        "title": "Technical documentation",
        "subtitle": "Regulation (EU) 2024/1689, Article 11 and Annex IV",
        "project": cycle.project.name,
        "cycle": cycle.number,
        "generated_data": run.dataset.upload.generated,
        "standing": ""
        if due
        else "The answers given do not make this file a duty for this role and class. "
        "It is kept voluntarily.",
        "summary": {
            "facts": blocks.facts(
                [
                    ("Purpose", selectors.evaluation(cycle).counted.get("purpose", "")),
                    (
                        "AI Act class",
                        f"{found.label} ({', '.join(found.basis)})" if found.basis else found.label,
                    ),
                    ("Role", listed(found.roles).capitalize()),
                    ("Duties apply from", found.applies_from or ""),
                    (
                        "Impact assessment (Art 27)",
                        {True: "Required", False: "Not required", None: "Undetermined"}[found.fria_required],
                    ),
                    ("Evidence", f"{run.title}, on {run.dataset.title}"),
                ]
            ),
            **{key: report[key] for key in ("verdict", "headline", "largest_groups", "finding")},
            "disclosures": _disclosures(cycle, run, report),
        },
        "sections": [
            *_description(cycle),
            *_development(cycle, run, report),
            *_in_service(cycle, run, report, up_to),
            _section(
                "A",
                "Classification and duties",
                blocks.text(DISCLAIMER),
                *evidence.legal_class(cycle),
                *_elsewhere(cycle),
            ),
            _section(
                "B",
                "The answers behind the class and the plan",
                evidence.answers(cycle, Section.CLASSIFICATION, Section.PLAN),
                blocks.heading(f"Rule packs, read as of {pin.as_of}"),
                blocks.table(
                    ["Pack", "Version", "Digest"],
                    [(each["title"], each["version"], each["digest"][:16]) for each in book.versions],
                ),
            ),
        ],
    }


def _section(number: str, title: str, *parts: Block) -> dict[str, Any]:
    reference = f"Annex IV {number}" if number[0].isdigit() else ""
    shown = [part for part in parts if part.get("items", True)]
    return {
        "number": number,
        "reference": reference,
        "title": title,
        "blocks": shown or [blocks.gap("Not provided.")],
    }


def _stated(cycle: Cycle, key: str, *, labelled: bool = False) -> Block:
    statement, label = prompts.statements(cycle).get(key), str(prompts.PROMPTS[key].label)
    if statement is None:
        return blocks.gap(f"Not provided: {label[0].lower() if label[1].islower() else label[0]}{label[1:]}.")
    words = prompts.in_words(statement)
    return blocks.facts([(label, words)]) if labelled else blocks.text(words)


def _referenced(cycle: Cycle, key: str) -> list[Block]:
    kept = [blocks.text("This document is not drawn up here, and must accompany this file. The team states:")]
    return [*kept * (key in prompts.statements(cycle)), _stated(cycle, key, labelled=True)]


def _elsewhere(cycle: Cycle) -> list[Block]:
    keys = [key for key in prompts.asked(cycle) if key not in prompts.ANNEX_IV]
    return [blocks.heading("Other documents that are due, and kept separately")] * bool(keys) + [
        _stated(cycle, key, labelled=True) for key in keys
    ]


def _description(cycle: Cycle) -> list[dict[str, Any]]:
    identity = [_stated(cycle, key, labelled=True) for key in ("provider", "version")]
    return [
        _section("1(a)", "Purpose, provider and version", evidence.answers(cycle, "purpose"), *identity),
        _section("1(b)", "Interaction with other systems", _stated(cycle, "interactions")),
        _section("1(c)", "Software versions and updates", _stated(cycle, "software")),
        _section("1(d)", "Forms of supply", _stated(cycle, "supply")),
        _section("1(e)", "Hardware", _stated(cycle, "hardware")),
        _section("1(f)", "Product illustrations", _stated(cycle, "product")),
        _section("1(g)", "The deployer's interface", _stated(cycle, "interface")),
        _section("1(h)", "Instructions for use", *_referenced(cycle, "instructions_for_use")),
    ]


def _development(cycle: Cycle, run: Run, report: dict[str, Any]) -> list[dict[str, Any]]:
    nomination = experiments.nomination(cycle)
    design = evidence.answers(
        cycle,
        "affected_people",
        "vulnerable_groups",
        "alternatives_considered",
        "benefit_over_alternatives",
        "model_logic",
        "model_trade_offs",
    )
    return [
        _section("2(a)", "Development methods", _stated(cycle, "methods")),
        _section(
            "2(b)",
            "Design, and the people concerned",
            design,
            blocks.facts([("Why this run was put forward", nomination.reason if nomination else "")]),
            *blocks.titled("Stakeholders", evidence.stakeholders(cycle)),
        ),
        _section("2(c)", "Architecture and computing resources", _stated(cycle, "architecture")),
        _section(
            "2(d)",
            "Data",
            evidence.answers(cycle, Section.DATA, "label_source"),
            blocks.heading("The dataset that was tested"),
            *evidence.dataset(run),
            *blocks.titled(f"What run {run.number} found in the data", evidence.findings(run)),
            evidence.answers(cycle, Section.FINDINGS),
        ),
        _section("2(e)", "Human oversight", evidence.answers(cycle, Section.OVERSIGHT)),
        _section("2(f)", "Changes planned in advance", _stated(cycle, "planned_changes")),
        _section(
            "2(g)",
            "Validation and testing",
            evidence.procedure(run),
            blocks.text(_METHOD),
            blocks.result(report, run.title),
            blocks.heading("Robustness and other tests"),
            _stated(cycle, "robustness"),
        ),
        _section("2(h)", "Cybersecurity", _stated(cycle, "cybersecurity")),
    ]


def _in_service(cycle: Cycle, run: Run, report: dict[str, Any], up_to: int) -> list[dict[str, Any]]:
    accuracy = report["accuracy"]
    performance = (
        f"In run {run.number}, the decision matched the recorded outcome in {accuracy['value']} of "
        "cases (95% interval "
        f"{accuracy['detail']}). Section 2(g) gives this for each group, and section 2(d) "
        "describes the inputs."
        if accuracy
        else f"Accuracy is not known, because the data of run {run.number} holds no outcomes."
    )
    readiness = [key for key in selectors.evaluation(cycle).counted if key.startswith("ready_")]
    return [
        _section(
            "3",
            "Abilities, limits and control",
            blocks.text(performance),
            evidence.answers(cycle, "model_limits", "keeps_learning", Section.INTERPRETATION),
            blocks.text(
                "Section 5 lists the sources of risk, and section 2(e) the arrangements for oversight."
            ),
        ),
        _section("4", "Why these metrics suit the system", *evidence.plan(run.plan)),
        _section(
            "5",
            "Risk management",
            *evidence.risk_register(cycle),
            *blocks.titled("Organisational measures", evidence.measures(cycle, run.plan)),
            *blocks.titled("Readiness at scoping", evidence.answers(cycle, *readiness)),
        ),
        _section("6", "Changes over the lifecycle", _history(cycle, up_to)),
        _section("7", "Standards", _stated(cycle, "standards")),
        _section("8", "EU declaration of conformity", *_referenced(cycle, "declaration_of_conformity")),
        _section("9", "Monitoring after release", _monitoring(cycle, run.plan)),
    ]


def _history(cycle: Cycle, up_to: int) -> Block:
    earlier = {"cycle__project": cycle.project, "seq__lte": up_to}
    steps: list[tuple[Any, str]] = [
        (each, f"Release {each.number}, “{each.name}”") for each in Release.objects.filter(**earlier)
    ]
    steps += [
        (each, f"Plan adopted. {each.summary} {each.reason}") for each in Plan.objects.filter(**earlier)
    ]
    steps += [
        (each, f"Proposed at re-evaluation: {str(each.get_outcome_display()).lower()}. {each.reason}")
        for each in Decision.objects.filter(**earlier)
    ]
    rows = [
        (f"{record.created:%Y-%m-%d}", record.cycle.number, words.strip())
        for record, words in sorted(steps, key=lambda step: step[0].seq)
    ]
    return blocks.table(["Date", "Cycle", "Change recorded in this project"], rows)


def _monitoring(cycle: Cycle, plan: Plan) -> Block:
    monitoring = experiments.monitoring_plan(cycle)
    if monitoring is None:
        return blocks.gap("Not provided: the monitoring plan.")
    limits = [
        f"{each['label']}: {limit_text(each['key'], each['limit'])}"
        for each in plan.content["metrics"]
        if each["limit"] is not None
    ]
    return blocks.facts(
        [
            ("Schedule", monitoring.summary),
            ("Limits", "; ".join(limits)),
            ("Grounds", ", ".join(plan.tested_grounds.values())),
            ("If a limit is broken", f"A re-evaluation opens. {monitoring.response}"),
        ]
    )


def _disclosures(cycle: Cycle, run: Run, report: dict[str, Any]) -> list[str]:
    """Everything that qualifies the verdict, gathered on the first page."""
    plan, checks = run.plan, gates.gate(cycle, Phase.DEVELOPMENT).checks
    found = ["The data was generated. The figures describe no real people."] * run.dataset.upload.generated
    found += [
        f"Waived until {check.waiver.expires} by {check.waiver.author}. "
        f"{check.waiver.finding} Reason: {check.waiver.reason}"
        for check in checks
        if check.waiver
    ]
    found += [
        f"Not met, and not waived. {check.label}: {check.message}" for check in checks if check.needs_waiver
    ]
    if untested := [each["label"].lower() for each in plan.content["attributes"] if not each["has_data"]]:
        found.append(f"Not tested, for lack of data: {listed(untested, most=50)}.")
    if report["not_judged"]:
        found.append(f"Too small to judge: {report['not_judged']}.")
    found += [
        f"The team overrode the recommendation. {words} Reason: {plan.reason}"
        for words in plan.content["overrides"]
    ]
    found += [
        f"Version {each.version} of the plan was adopted after results existed. Reason: {each.reason}"
        for each in Plan.objects.filter(cycle=cycle, after_results=True)
    ]
    found += [
        f"The model uses a protected ground in live decisions. Legal sign-off by {check.message}"
        for check in checks
        if check.key == "sign_off" and check.satisfied
    ]
    return found + [
        f"A quick audit of {each.dataset.title} was made on {each.created:%Y-%m-%d}, before the plan. "
        f"{each.report()['finding']}"
        for each in experiments.quick_audits(cycle.project)
    ]
