"""Everything that qualifies the verdict. Every document prints it in its summary."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance.documents import history
from compliance.documents.sources import Sources
from experimenter import selectors
from experimenter.core.reports.experiments import inferring_words
from experimenter.core.reports.phrases import not_judged
from experimenter.core.reports.rounding import share
from experimenter.gates import sensitive_input_words
from experimenter.models import Run
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Plan
from fairbridge.selectors import evaluation
from fbd_engine import gates, manifests
from fbd_engine.checks import Check
from fbd_engine.core.formats import is_english
from fbd_engine.core.messages import message, without_advice
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.text import listed, semicolons
from fbd_engine.core.verdicts import verdict_name
from fbd_engine.manifests import manifest_of
from fbd_engine.models import Cycle, Release, Waiver
from fbd_engine.models.projects import per_cycle
from synthetic.probes import selectors as probes
from synthetic.selectors import gate_test

#: The warnings that say whom the figures speak for, or what they take on trust.
_ABOUT_THE_ROWS = {
    f"audit.{key}"
    for key in ("where", "joined", "who_matched", "unknown_apart", "weighted", "followed_up", "probable")
}
_CLEARLY_LESS = 0.005


def disclosures(sources: Sources) -> list[str]:
    release = sources.reported.release if sources.reported else None
    exempt = _exemptions(sources, release)
    if sources.is_tested:
        return [
            *_disclosures(sources.cycle, sources.run, tuple(not_judged(sources.report.audit)), release),
            *exempt,
        ]
    checks = [] if release else gates.gate(sources.cycle, Phase.DEVELOPMENT).checks
    withdrawn = [check.message for check in checks if check.key == "withdrawn" and not check.waiver]
    return [*withdrawn, *_waivers(checks, release), *_weak_answers(sources.cycle), *exempt]


def _exemptions(sources: Sources, release: Release | None) -> list[str]:
    """Those that the headline has not cited already."""
    if release:
        evidence = list(manifests.read(release.manifest).values())
    else:
        evidence = [
            item for phase in BEFORE_RELEASE[:-1] for item in gates.gate(sources.cycle, phase).evidence
        ]
    lifted: dict[str, list[str]] = {}
    for item in evidence:
        if item.key.startswith("exempt."):
            name = message("evidence.requirement", requirement=item.key.removeprefix("exempt."))
            lifted.setdefault(str(item.summary), []).append(in_sentence(str(name)))
    if stand_in := sources.candidate.stand_in:
        lifted.pop(str(stand_in.summary), None)
    return [
        _("Not required: {names}. {rule}").format(names=listed(names), rule=rule)
        for rule, names in lifted.items()
    ]


def _waivers(checks: list[Check], release: Release | None) -> list[str]:
    manifest = release.manifest if release else {}
    released = [str(entry["record"]) for key, entry in manifest.items() if key.startswith("waiver.")]
    waivers = [*Waiver.objects.filter(pk__in=released), *(check.waiver for check in checks if check.waiver)]
    # A finding is stored in English. While its check stands, that says the same in any other language.
    restated = {} if is_english() else {check.waiver: check.finding for check in checks}
    restated |= {
        check.waiver: _("{label}: in doubt, as set out above.").format(label=check.label)
        for check in checks
        if check.in_doubt
    }
    return [
        _("A check was not met, and is waived until {day:%Y-%m-%d}. {finding} Reason: {reason}").format(
            day=waiver.expires,
            finding=restated.get(waiver) or gates.waived_finding(waiver),
            reason=waiver.reason,
        )
        for waiver in waivers
    ] + [
        _("Not met, and not waived. {label}: {message}").format(label=check.label, message=check.message)
        for check in checks
        if check.needs_waiver
    ]


def _unadvised(finding: str, run: Run) -> str:
    """A waiver stored its finding as text, with the advice that the gate gave on each doubt."""
    for doubt in run.audit.doubts or []:
        in_full = str(doubt.message)
        with without_advice():
            finding = finding.replace(in_full, str(doubt.message))
    return finding


@per_cycle
def _disclosures(cycle: Cycle, run: Run, unjudged: tuple[str, ...], release: Release | None) -> list[str]:
    """With a release, waivers and sign-offs are those that it was recorded with, whatever came later."""
    plan, checks = run.plan, [] if release else gates.gate(cycle, Phase.DEVELOPMENT).checks
    manifest = (
        release.manifest if release else manifest_of([item for check in checks for item in check.evidence])
    )
    dropped = history.dropped_grounds(cycle, run)
    told = [ground.disclosure for ground in dropped.values()]
    if run.dataset.upload.generated:
        told.append(_("The data was generated. The figures describe no real people."))
    # Before the waivers, since a long list is cut short on the first page.
    if run.experiment.infers_group:
        told.append(inferring_words())
    told += _levelled_down(run)
    told += run.origin.caveats if run.origin else []
    if tested := probes.behind(run):
        told += map(str, probes.caveats(tested))
    told += [str(note) for note in run.audit.warnings if note.key in _ABOUT_THE_ROWS]
    told += [_unadvised(words, run) for words in _waivers(checks, release)]
    is_checked = "waiver.sensitive_input" in manifest or any(
        check.key == "sensitive_input" for check in checks
    )
    if run.sensitive_inputs and not is_checked:
        told.append(sensitive_input_words(run))
    if not release and run.audit.output == "decision":
        test = gate_test(cycle)
        if test is None:
            told.append(_("No stress test was made of this run against the plan."))
        elif not test.verdict:
            told.append(_("This run's stress test was judged against no requirement."))
    if untested := [
        in_sentence(shown(ground["label"]))
        for ground in plan.content["attributes"]
        if not ground["has_data"] and ground["key"] not in dropped
    ]:
        told.append(_("Not tested, for lack of data: {grounds}.").format(grounds=listed(untested, most=50)))
    told += unjudged
    told += [*map(str, run.experiment.absent or []), *_weak_answers(cycle)]
    told += [
        _("The team overrode the recommendation. {override} Reason: {reason}").format(
            override=shown(override), reason=plan.reason
        )
        for override in plan.content["overrides"]
    ]
    told += [
        _("Version {version} of the plan was adopted after results existed. Reason: {reason}").format(
            version=late.version, reason=late.reason
        )
        for late in Plan.objects.filter(
            cycle__project=cycle.project, version__lte=plan.version, after_results=True
        )
    ]
    needed = _("The model's mitigation needed a lawyer's opinion.")
    if run.experiment.needs_sensitive_attribute:
        needed = _("The model uses a protected ground in live decisions.")
    if removal := run.removal:
        told.append(
            _("{removal} An improvement does not prove that their labels were wrong.").format(removal=removal)
        )
    told += [
        _("{need} Legal sign-off by {signer}").format(need=needed, signer=entry["summary"])
        for key, entry in manifest.items()
        if key.startswith("sign_off")
    ]
    return told + [
        _(
            "A quick audit of {title} was made on {day:%Y-%m-%d}, before the plan. {verdict}. {finding}"
        ).format(
            title=audit.dataset.title,
            day=audit.created,
            verdict=verdict_name(audit.verdict),
            finding=audit.report().finding,
        )
        for audit in selectors.quick_audits(cycle.project)
    ]


def _levelled_down(run: Run) -> Iterator[str]:
    """A narrower gap reads as a gain. Runs of version 0.1.0 keep the words that were approved."""
    before, after = run.experiment.baseline, run.audit
    if before is None or after.output != "decision" or run.result.predates_doubts:
        return
    for old, new in zip(before.singles, after.singles, strict=True):
        rates = [
            [group.rate("selection_rate") or 0 for group in grouping.groups if not group.small]
            for grouping in (old, new)
        ]
        if len(rates[0]) == len(rates[1]) > 1 and all(
            now < then - _CLEARLY_LESS for then, now in zip(*rates, strict=True)
        ):
            yield _(
                "By {by}, every group that was judged gets the favourable decision less often with the "
                "mitigation than without it. The lowest rate falls from {before} to {after}."
            ).format(by=new.title, before=share(min(rates[0])), after=share(min(rates[1])))


def _weak_answers(cycle: Cycle) -> Iterator[str]:
    """No gate holds these back, so whoever signs must not have to find them in a later section."""
    answers = evaluation(cycle)
    if answers.counted.get("human_review") == "none":
        yield _("No person reviews the output before it takes effect.")
    if isinstance(powers := answers.counted.get("overseer_powers"), list):
        options = answers.book.options(answers.book.questions["overseer_powers"])
        if lacking := [in_sentence(shown(words)) for key, words in options.items() if key not in powers]:
            yield _("Those who oversee it cannot: {powers}.").format(powers=semicolons(lacking))
    if answers.counted.get("data_is_representative") is False:
        yield _("The team says that the data does not represent the people and the setting that it is for.")
