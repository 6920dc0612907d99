"""A comparison of mitigations with the test of its choice, for the terminal and the notebook."""

from experimenter.core.observations.groups import GroupNames
from experimenter.core.reports import experiments, phrases
from experimenter.core.reports.audits import Setting, report_of
from experimenter.core.reports.comparisons import ComparisonReport
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult
from experimenter.core.training.results import (
    DeclaredCandidate,
    NotJudged,
    Recommendation,
)
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import labelled


class RecommendationReport(ComparisonReport):
    """For `mitigate`, which also tests its choice. Methods and metrics go by the keys that it takes."""

    board: Recommendation

    def __init__(
        self, board: Recommendation, words: Words | None = None, group_names: GroupNames | None = None
    ) -> None:
        super().__init__(board, words or Words(), board.primary, group_names)

    def name(self, candidate: DeclaredCandidate) -> str:
        return candidate.method

    def blocks(self) -> list[Block]:
        board = self.board
        parts = [
            self.summary(board.verdict if board.doubts else None, [str(self.board.reason)]),
            *([] if board.chosen else [blocks.text(_("Next step: {step}").format(step=self.next_step))]),
            *self._standings(),
        ]
        if board.chosen is not board.baseline:
            parts.append(self._unmitigated())
        if board.chosen and board.explanation and board.test:
            title = _("Before and after {method}").format(method=board.chosen.method)
            parts += [
                blocks.section(title, self._effects(board.chosen)),
                experiments.explanation_section(
                    _("What drives the recommended model"),
                    board.explanation,
                    self.words,
                    scores_only=board.learner == "scores",
                ),
                blocks.section(_("The test"), _tested(board.test, self.words)),
            ]
        return [
            *parts,
            blocks.section(_("Notes"), [blocks.bullets(map(str, board.warnings))]),
            blocks.text(_("Verdict: {verdict}").format(verdict=board.verdict)),
        ]


def _tested(audit: AuditResult | NotJudged, words: Words) -> list[Block]:
    if isinstance(audit, NotJudged):
        sentence = _("The test rows were not judged. {reason} Correct the test rows, and compare again.")
        return [blocks.text(sentence.format(reason=audit.reason))]
    findings = []
    for metric in dict.fromkeys(check.metric for check in audit.checks):
        grouping, check = audit.deciding(metric)
        label = _("{metric}, by {columns}").format(metric=metric, columns=grouping.title)
        findings.append(labelled(label, phrases.finding(check)))
    report = report_of(audit, Setting(words=words))
    return [blocks.text(f"{report.rows_used} {report.accuracy}"), blocks.bullets(findings)]
