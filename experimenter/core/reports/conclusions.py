"""What an audit's verdict comes to, and what to do next."""

from collections.abc import Mapping
from dataclasses import dataclass

from experimenter.core.reports import advice, phrases
from experimenter.core.stats.results import AuditResult
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict


@dataclass(frozen=True)
class Conclusion:
    audit: AuditResult
    #: It can be worse than the audit's own, where another part of the plan is not met.
    verdict: Verdict | None
    #: The leading metric.
    lead: str
    usual_limits: Mapping[str, float | None]

    @property
    def _loosened(self) -> list[str]:
        """The usual limit of each metric that was held to a looser one."""
        usual = {
            check.metric: phrases.limit_text(check.metric, limit)
            for check in self.audit.checks
            if check.limit is not None
            and (limit := self.usual_limits.get(check.metric)) is not None
            and (check.limit < limit if METRICS[check.metric].is_ratio else check.limit > limit)
        }
        return list(usual.values())

    @property
    def sentence(self) -> str:
        if self.verdict is None:
            return _("No limit was set, so there is no verdict.")
        count = len({check.metric for check in self.audit.checks if check.verdict})
        if self.verdict == Verdict.PASS and self._loosened:
            return ngettext(
                "The limit is met, but the tester chose a looser one than the usual {usual}.",
                "The limits are met, but the tester allowed more than the usual {usual}.",
                count,
            ).format(usual=quoted(self._loosened))
        if self.verdict == Verdict.PASS:
            return ngettext("The limit is met.", "The limits are met.", count)
        if self.audit.verdict == Verdict.FAIL:
            return ngettext("The limit is broken.", "A limit is broken.", count)
        if self.verdict == Verdict.FAIL:
            return _("Another part of the plan is not met.")
        if self.verdict == Verdict.NOT_COMPUTABLE:
            return _("Part of the plan cannot be tested.")
        if self.audit.verdict == Verdict.PASS:
            return _("The test cannot tell whether the rest of the plan is met.")
        return ngettext(
            "The test cannot tell whether the limit is met.",
            "The test cannot tell whether the limits are met.",
            count,
        )

    @property
    def next_step(self) -> str:
        check = self.audit.deciding(self.lead)[1]
        if self.verdict == Verdict.FAIL and self.audit.labels_only:
            return _("Find out why the recorded outcomes differ, before any model learns from them.")
        if self.verdict == Verdict.FAIL and self.audit.verdict != Verdict.FAIL:
            return _("Improve the system until it meets the whole plan, and test it again.")
        if self.verdict == Verdict.FAIL:
            return _(
                "Find out what causes the gap, and whether it can be justified. If it cannot, change the "
                "system and test it again."
            )
        if self.audit.doubts and check.low is not None:
            return _(advice.SETTLE_DOUBTS)
        if phrases.is_at_limit(check):
            return _(advice.NARROW_THE_GAP)
        if check.low is None or check.verdict == Verdict.INCONCLUSIVE:
            return advice.remedy(check.reason)
        if self.verdict is None:
            return _("Decide how large a gap you would accept, set that as the limit, and test again.")
        if self.verdict != Verdict.PASS:
            return _("Settle what is still open, and test again. Until then, this is not a pass.")
        if self._loosened:
            return _("Test again with the usual limit, or record why a wider gap is acceptable here.")
        if self.audit.labels_only:
            return _("These are recorded outcomes, so test the system's own decisions too.")
        return _("Keep this result, and test again when the system or the people change.")
