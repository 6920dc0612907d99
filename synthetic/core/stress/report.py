"""A stress test in words and blocks. Pages, documents and the API all show these, so they cannot disagree."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import named
from fairbridge.core.dials import SCENARIOS
from fbd_engine.core import blocks
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict, verdict_name
from synthetic.core.sentences import requirement_label
from synthetic.core.stress.results import Findings
from synthetic.core.stress.sweep_report import SweepReport, paragraph

_MOST_LISTED = 7
#: What usually puts a failure right, by way and by scenario.
_ADVICE = {
    "fixed": gettext_noop(
        "Make the model lean less on the inputs concerned, or send such cases to a person."
    ),
    "fixed_missing_values": gettext_noop("Change how gaps are filled, or send cases with gaps to a person."),
    "fixed_value_shift": gettext_noop("Narrow the gap, so that it has more room within the limit."),
    "fixed_actual_shift": gettext_noop(
        "Narrow the gap, or fit the model again as soon as actual values move."
    ),
    "fixed_shorter_shortlist": gettext_noop(
        "Change the order, or make sure that the whole shortlist is read."
    ),
    "fixed_longer_shortlist": gettext_noop("Change the order, or keep the shortlist at its tested length."),
    "retrained": gettext_noop("Add a mitigation that is fitted again with the model, or remove the proxies."),
    "retrained_under_representation": gettext_noop(
        "Collect more rows of the group, top it up, or reweigh the rows."
    ),
}


@dataclass(frozen=True)
class Requirement:
    """A scenario of the plan, against one group. It has no verdict if it could not be run."""

    key: str
    level: float
    label: str
    group: str
    verdict: Verdict | None
    finding: Message
    #: What the team calls the group, which ``group`` gives as the data has it.
    group_name: str = ""


class StressReport:
    """``labels`` names the plan's metrics, and ``required`` gives its level for each scenario.

    No words are kept between calls, since one request can word a report for a page and for a document.
    """

    def __init__(
        self,
        findings: Findings,
        labels: Mapping[str, str],
        required: Mapping[str, float],
        names: GroupNames | None = None,
    ) -> None:
        doubts = [named(doubt, names or {}) for doubt in findings.doubts]
        self.findings = findings.model_copy(update={"doubts": doubts})
        self.required, self.verdict = required, findings.verdict
        self.sweeps = [
            SweepReport(sweep, labels, findings.limits, findings.top_k, names) for sweep in findings.sweeps
        ]

    @property
    def requirements(self) -> list[Requirement]:
        requirements = []
        for key, level in self.required.items():
            label = requirement_label(key, level)
            own = [report for report in self.sweeps if report.sweep.key == key]
            for report in own:
                verdict, finding = report.sweep.verdict, report.finding(level)
                requirements.append(
                    Requirement(key, level, label, report.target, verdict, finding, report.group)
                )
            if not own:
                requirements.append(Requirement(key, level, label, "", None, message("synthetic.not_run")))
        return requirements

    @property
    def failures(self) -> list[Requirement]:
        return [requirement for requirement in self.requirements if requirement.verdict == Verdict.FAIL]

    @property
    def what_failed(self) -> Message:
        return paragraph(failure.finding for failure in self.failures)

    @property
    def advice(self) -> str:
        keys = [failure.key for failure in self.failures]
        if self.findings.top_k:
            usual = gettext_noop("Change the order, so that the limits hold whoever applies.")
            return " ".join(dict.fromkeys(_(_ADVICE.get(key, usual)) for key in keys))
        return " ".join(dict.fromkeys(_(_ADVICE.get(key) or _ADVICE[SCENARIOS[key][0]]) for key in keys))

    @property
    def _leads_with_doubts(self) -> bool:
        return bool(self.findings.doubts) and self.verdict != Verdict.FAIL

    @property
    def headline(self) -> Message:
        if self._leads_with_doubts:
            return message("synthetic.no_support")
        if verdicts := [sweep.verdict for sweep in self.findings.sweeps if sweep.verdict]:
            held = verdicts.count(Verdict.PASS)
            if 0 < held < len(verdicts):
                return message("synthetic.held_sweeps", held=held, required=len(verdicts))
            return message("synthetic.all_held" if held else "synthetic.none_held", count=len(verdicts))
        lost = sum(sweep.lost is not None for sweep in self.sweeps)
        return message("synthetic.none_required", lost=lost, swept=len(self.sweeps))

    def _details(self) -> list[Message]:
        requirements, doubts = self.requirements, [doubt.message for doubt in self.findings.doubts]
        unmet = [each for each in requirements if each.verdict not in (None, Verdict.PASS)]
        findings = [each.finding for each in sorted(unmet, key=lambda each: each.verdict != Verdict.FAIL)]
        sentences = doubts if self._leads_with_doubts else [*findings, *doubts]
        unmeasured = sum(not sweep.is_measured for sweep in self.sweeps)
        if unmeasured and self.verdict is None:
            sentences.append(message("synthetic.unmeasured_sweeps", count=unmeasured))
        if skipped := [(scenario.key, scenario.level) for scenario in requirements if not scenario.verdict]:
            sentences.append(message("synthetic.scenarios_not_run", scenarios=skipped))
        return list(dict.fromkeys(sentences))

    @property
    def detail(self) -> Message:
        return paragraph(self._details())

    @property
    def summary(self) -> Message:
        return paragraph([self.headline, *self._details()])

    @property
    def in_a_word(self) -> str:
        return _(
            "A stress test makes the data worse for one group, step by step, and checks the limits again."
        )

    def tables(self) -> list[Block]:
        """For a document, where no chart gives the figures."""
        return []

    @property
    def method(self) -> str:
        rows = self.findings.rows
        fixed = _(
            "Each bias was planted, level by level, in {rows:,} test rows, with the model kept as it is."
        )
        sentences = [fixed.format(rows=rows["fixed"])]
        if "retrained" in rows:
            retrained = _(
                "For training data, it was planted in the {rows:,} training rows; the pipeline was then "
                "fitted again and judged on the test rows as they are."
            )
            sentences.append(retrained.format(rows=rows["retrained"]))
        sentences.append(
            _("Rows are dropped or changed, and none is added. Each level has its own 95% interval.")
        )
        return " ".join(sentences)

    @property
    def notes(self) -> list[str]:
        return [str(note) for note in self.findings.notes]

    def verdict_blocks(self) -> list[Block]:
        return [blocks.verdict(self.verdict, str(self.headline), map(str, self._details()))]

    def requirement_blocks(self) -> list[Block]:
        table = requirements_table(self.requirements)
        return [blocks.folded(blocks.section(_("What the plan requires"), [table]))]

    def sweep_blocks(self) -> list[Block]:
        """Only the first is open. It is one that failed or, failing that, one where the limits gave way."""
        ordered = sorted(
            self.sweeps, key=lambda each: (each.sweep.verdict != Verdict.FAIL, each.lost is None)
        )
        sections = [sweep.section() for sweep in ordered]
        others = [blocks.folded(section) for section in sections[1:]]
        if len(others) > _MOST_LISTED:
            others = [blocks.fold(_("The other {count} tests").format(count=len(others)), others)]
        return [*sections[:1], *others]


def requirements_table(requirements: Iterable[Requirement], caption: str = "") -> Block:
    rows = [
        (
            row.label,
            with_bands_shown(row.group_name) or (_("Everyone") if row.verdict else ""),
            verdict_name(row.verdict) if row.verdict else _("Not run"),
            row.finding,
        )
        for row in requirements
    ]
    columns = [_("Scenario"), _("Group"), _("Verdict"), _("Finding")]
    return blocks.table(columns, rows, verdicts=[2], caption=caption)
