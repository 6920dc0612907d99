"""Parts that only a provider's file has, and only under rules that call for them."""

from dataclasses import replace
from itertools import takewhile

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance.documents import results
from compliance.documents.days import dated
from compliance.documents.outline import Part, part
from compliance.documents.sources import Sources
from compliance.models import Judgement
from compliance.provider import selectors
from experimenter import accuracy
from fairbridge.core.accuracy import in_words
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Plan
from fairbridge.selectors import shown_entry
from fbd_engine.checks import Status
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import capital, listed
from fbd_engine.core.verdicts import Verdict, verdict_name

_ASSESSMENT = [N_("Assessment"), "assessment"]
#: The reason for leaving a part out silently, which is never printed.
_OTHER_RULES = N_("The project's rules do not call for it.")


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
    if first.after_results:
        words = _("Version {version} of the plan, adopted on {day:%Y-%m-%d}, after results existed.")
    else:
        words = _(
            "Version {version} of the plan, adopted on {day:%Y-%m-%d}, before its cycle had any result."
        )
    words = words.format(version=first.version, day=first.created)
    if first.after_results and before and (was := before.accuracy):
        until = _("Until then it was {threshold} ({measure}).")
        words += " " + until.format(threshold=in_words(was), measure=in_sentence(shown(was["label"])))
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
    accurate = [blocks.heading(_("Accuracy against its threshold")), stated]
    if _plans_behind(sources)[0].after_results:
        accurate.append(blocks.text(_("The threshold was set late: {when}").format(when=_when_set(sources))))
    fair = [blocks.heading(_("Result against the plan's fairness limits")), *results.headline(sources)[1:]]
    return [*accurate, *fair] if stated["type"] == "verdict" else [*fair, *accurate]


def _accuracy_result(found: accuracy.Finding) -> str:
    if found.status == Status.MISSING:
        return _("No result has been given.")
    verdict = _("Not tested here") if found.status == Status.UNTESTED else verdict_name(Verdict(found.status))
    return f"{verdict}. {found.words}"


def _threshold(sources: Sources) -> list[Block]:
    found, threshold = accuracy.finding(sources.cycle, sources.run), sources.plan.accuracy
    if found is None or threshold is None:
        return []
    return [
        blocks.heading(_("Accuracy against its threshold")),
        blocks.facts(
            [
                (
                    pgettext("what is measured", "Measure"),
                    sources.answers.get("accuracy_metric", shown(threshold["label"])),
                ),
                (_("Threshold"), capital(in_words(threshold))),
                (_("Set in"), _when_set(sources)),
                (_("Why it suits the purpose"), sources.answers.get("accuracy_reason", "")),
                (_("Result"), _accuracy_result(found)),
                (_("The team's test"), sources.answers.get("accuracy_report", "")),
            ]
        ),
    ]


accuracy_threshold = results.measured(_threshold).unless(
    lambda sources: "" if sources.plan.accuracy else _OTHER_RULES, silently=True
)


@part([N_("Inputs"), "inputs"])
def _inputs(sources: Sources) -> list[Block]:
    specified = selectors.inputs(sources.cycle)
    rows = [(name, each.unit, each.allowed, each.if_missing) for name, each in specified.items() if each]
    columns = [_("Input"), _("Meaning and unit"), _("Valid values"), _("If missing or invalid")]
    printed = [blocks.table(columns, rows, caption=_("What each input must be"))]
    if names := [name for name, each in specified.items() if each is None]:
        printed.append(
            blocks.gap(_("the unit, range and rule for gaps of {names}").format(names=listed(names, most=3)))
        )
    return printed


def inputs(described: Part) -> list[Part]:
    """A table of the run's inputs or, where it names none or too many, the team's description."""

    def unless_listed(sources: Sources) -> str:
        return _OTHER_RULES if selectors.inputs(sources.cycle) else ""

    return if_required(_inputs, replace(described, exemption=unless_listed))


def _signed(judgement: Judgement, sources: Sources) -> str:
    is_kept = sources.retrain and judgement.seq < sources.retrain.seq
    kept = _("Carried over from an earlier model") if is_kept else None
    return blocks.cell(judgement.judged_by, dated(judgement.created), kept)


def _judged(sources: Sources, *, about_risk: bool) -> list[Block]:
    points = [point for point in selectors.points(sources.cycle) if point.is_about_risk == about_risk]
    yes, no = (_("Acceptable"), _("Not acceptable")) if about_risk else (_("Confirmed"), _("Not confirmed"))
    rows = [
        (
            blocks.cell(
                shown_entry(sources.cycle, str(point.title)),
                pgettext("risk that remains", "Left: {rating}").format(
                    rating=in_sentence(point.risk.residual_rating)
                )
                if point.risk
                else None,
            ),
            yes if judgement.holds else no,
            judgement.reason,
            _signed(judgement, sources),
        )
        for point in points
        if (judgement := point.judgement)
    ]
    columns = (
        [_("Risk"), _("Judgement"), _("Why"), pgettext("who judged", "By")]
        if about_risk
        else [
            pgettext("point of an assessment", "Check"),
            _("Finding"),
            pgettext("for a finding", "Grounds"),
            pgettext("who judged", "By"),
        ]
    )
    printed = [blocks.table(columns, rows, detailed=[0, 3])]
    if not all(point.judgement and point.judgement.holds for point in points):
        lacking = _("a judgement that each residual risk is acceptable")
        printed.append(
            blocks.gap(lacking if about_risk else _("a conformity assessment that confirms each point"))
        )
    return printed


@part(_ASSESSMENT)
def residual_risks(sources: Sources) -> list[Block]:
    return [
        blocks.heading(_("Judgement of the residual risks (Art 9(5))")),
        *_judged(sources, about_risk=True),
    ]


def has_notified_body(sources: Sources) -> bool:
    """Unless internal control is the only route, or the team states that no body took part."""
    body = sources.statements.get("notified_body")
    return not sources.holds("duty_conformity_internal") and (body is None or body.applies)


@part([N_("Standards"), "statements", "standards_harmonised"])
def procedure(sources: Sources) -> list[Block]:
    if sources.holds("duty_conformity_product"):
        return [
            blocks.facts([(_("Procedure"), _("That of the product's own law, extended to AI (Art 43(3))"))])
        ]
    if has_notified_body(sources):
        return [blocks.facts([(_("Procedure"), _("Assessment by a notified body (Art 43(1), Annex VII)"))])]
    printed = [blocks.facts([(_("Procedure"), _("Internal control (Art 43, Annex VI)"))])]
    if sources.holds("duty_conformity_biometric") and not sources.said("standards_harmonised"):
        lacking = _(
            "a notified body, which a biometric system needs unless harmonised standards cover it in full"
        )
        printed.append(blocks.gap(lacking))
    return printed


@part(_ASSESSMENT)
def conformity(sources: Sources) -> list[Block]:
    return [blocks.heading(_("The provider's own checks (Annex VI)")), *_judged(sources, about_risk=False)]
