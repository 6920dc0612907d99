"""Parts that only a provider's file has, and only under rules that call for them."""

from dataclasses import replace
from itertools import takewhile

from compliance.documents import results
from compliance.documents.outline import Part, part
from compliance.documents.sources import Sources
from compliance.models import Judgement
from compliance.provider import selectors
from experimenter import accuracy
from fairbridge.core.accuracy import in_words
from fairbridge.models import Plan
from fbd_engine.checks import Status
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import capital, listed
from fbd_engine.core.verdicts import Verdict, verdict_name

_ASSESSMENT = ["Assessment", "assessment"]
#: The reason for leaving a part out silently, which is never printed.
_OTHER_RULES = "The project's rules do not call for it."


def is_required(sources: Sources) -> bool:
    return selectors.is_required(sources.cycle)


def is_not_required(sources: Sources) -> bool:
    return not is_required(sources)


def if_required(*parts: Part) -> list[Part]:
    """They are left out of a file whose rules do not require ``provider_file``."""

    def kept(inner: Part) -> Part:
        return inner.unless(
            lambda sources: inner.exemption(sources) if is_required(sources) else _OTHER_RULES, silently=True
        )

    return [kept(each) for each in parts]


def otherwise(shorter: Part) -> Part:
    """What such a file has in their place."""
    return shorter.unless(lambda sources: _OTHER_RULES if is_required(sources) else "", silently=True)


def _plans_behind(sources: Sources) -> tuple[Plan, Plan | None]:
    """The version of the plan that set the present threshold, and the one before it."""
    so_far = Plan.objects.filter(cycle__project=sources.cycle.project_id, version__lte=sources.plan.version)
    plans = list(so_far.order_by("-version"))
    same = list(takewhile(lambda plan: plan.accuracy == sources.plan.accuracy, plans))
    return same[-1], plans[len(same)] if len(plans) > len(same) else None


def _when_set(sources: Sources) -> str:
    first, before = _plans_behind(sources)
    words = f"Version {first.version} of the plan, adopted on {first.created:%Y-%m-%d}"
    if not first.after_results:
        return f"{words}, before its cycle had any result."
    words += ", after results existed."
    if before and (was := before.accuracy):
        words += f" Until then it was {in_words(was)} ({was['label'].lower()})."
    return words


def headline(sources: Sources) -> list[Block]:
    """For every summary. An accuracy that falls short comes before the verdict on the fairness limits."""
    found = accuracy.finding(sources.cycle, sources.run) if sources.is_tested else None
    if found is None or sources.reported:
        return results.headline(sources)
    if found.status in (Status.PASS, Status.UNTESTED, Status.MISSING):
        stated = blocks.text(_accuracy_result(found))
    else:
        stated = blocks.verdict(found.status.value, found.words, [])
    accurate = [blocks.heading("Accuracy against its threshold"), stated]
    if _plans_behind(sources)[0].after_results:
        accurate.append(blocks.text(f"The threshold was set late: {_when_set(sources)}"))
    fair = [blocks.heading("Result against the plan's fairness limits"), *results.headline(sources)[1:]]
    return [*accurate, *fair] if stated["type"] == "verdict" else [*fair, *accurate]


def _accuracy_result(found: accuracy.Finding) -> str:
    if found.status == Status.MISSING:
        return "No result has been given."
    verdict = "Not tested here" if found.status == Status.UNTESTED else verdict_name(Verdict(found.status))
    return f"{verdict}. {found.words}"


def _threshold(sources: Sources) -> list[Block]:
    found, threshold = accuracy.finding(sources.cycle, sources.run), sources.plan.accuracy
    if found is None or threshold is None:
        return []
    return [
        blocks.heading("Accuracy against its threshold"),
        blocks.facts(
            [
                ("Measure", sources.answers.get("accuracy_metric", threshold["label"])),
                ("Threshold", capital(in_words(threshold))),
                ("Set in", _when_set(sources)),
                ("Why it suits the purpose", sources.answers.get("accuracy_reason", "")),
                ("Result", _accuracy_result(found)),
                ("The team's test", sources.answers.get("accuracy_report", "")),
            ]
        ),
    ]


accuracy_threshold = results.measured(_threshold).unless(
    lambda sources: "" if sources.plan.accuracy else _OTHER_RULES, silently=True
)


@part(["Inputs", "inputs"])
def _inputs(sources: Sources) -> list[Block]:
    specified = selectors.inputs(sources.cycle)
    rows = [(name, each.unit, each.allowed, each.if_missing) for name, each in specified.items() if each]
    columns = ["Input", "Meaning and unit", "Valid values", "If missing or invalid"]
    printed = [blocks.table(columns, rows, caption="What each input must be")]
    if missing := [name for name, each in specified.items() if each is None]:
        printed.append(blocks.gap(f"the unit, range and rule for gaps of {listed(missing, most=3)}"))
    return printed


def inputs(described: Part) -> list[Part]:
    """A table of the run's inputs or, where it names none or too many, the team's description."""

    def unless_listed(sources: Sources) -> str:
        return _OTHER_RULES if selectors.inputs(sources.cycle) else ""

    return if_required(_inputs, replace(described, exemption=unless_listed))


def _signed(judgement: Judgement, sources: Sources) -> str:
    is_kept = sources.retrain and judgement.seq < sources.retrain.seq
    kept = "Carried over from an earlier model" if is_kept else None
    return blocks.cell(judgement.judged_by, f"{judgement.created:%Y-%m-%d}", kept)


def _judged(sources: Sources, *, about_risk: bool) -> list[Block]:
    points = [point for point in selectors.points(sources.cycle) if point.is_about_risk == about_risk]
    yes, no = ("Acceptable", "Not acceptable") if about_risk else ("Confirmed", "Not confirmed")
    rows = [
        (
            blocks.cell(
                str(point.title), f"Left: {point.risk.residual_rating.lower()}" if point.risk else None
            ),
            yes if judgement.holds else no,
            judgement.reason,
            _signed(judgement, sources),
        )
        for point in points
        if (judgement := point.judgement)
    ]
    columns = ["Risk", "Judgement", "Why", "By"] if about_risk else ["Check", "Finding", "Grounds", "By"]
    printed = [blocks.table(columns, rows, detailed=[0, 3])]
    if not all(point.judgement and point.judgement.holds for point in points):
        lacking = "a judgement that each residual risk is acceptable"
        printed.append(
            blocks.gap(lacking if about_risk else "a conformity assessment that confirms each point")
        )
    return printed


@part(_ASSESSMENT)
def residual_risks(sources: Sources) -> list[Block]:
    return [blocks.heading("Judgement of the residual risks (Art 9(5))"), *_judged(sources, about_risk=True)]


def has_notified_body(sources: Sources) -> bool:
    """Unless internal control is the only route, or the team states that no body took part."""
    body = sources.statements.get("notified_body")
    return not sources.holds("duty_conformity_internal") and (body is None or body.applies)


@part(["Standards", "statements", "standards_harmonised"])
def procedure(sources: Sources) -> list[Block]:
    if sources.holds("duty_conformity_product"):
        return [blocks.facts([("Procedure", "That of the product's own law, extended to AI (Art 43(3))")])]
    if has_notified_body(sources):
        return [blocks.facts([("Procedure", "Assessment by a notified body (Art 43(1), Annex VII)")])]
    printed = [blocks.facts([("Procedure", "Internal control (Art 43, Annex VI)")])]
    if sources.holds("duty_conformity_biometric") and not sources.said("standards_harmonised"):
        lacking = (
            "a notified body, which a biometric system needs unless harmonised standards cover it in full"
        )
        printed.append(blocks.gap(lacking))
    return printed


@part(_ASSESSMENT)
def conformity(sources: Sources) -> list[Block]:
    return [blocks.heading("The provider's own checks (Annex VI)"), *_judged(sources, about_risk=False)]
