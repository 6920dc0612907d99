"""What is known, and what is not, about a model that a team brought."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from experimenter.core.analyses.experiment_results import ExperimentResult
from experimenter.core.training.results import SplitSizes
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted


@dataclass(frozen=True)
class Origin:
    name: str
    format: str
    added: date
    #: A file has a digest, and an endpoint an address.
    digest: str | None
    address: str | None
    favourable: Sequence[str]
    cutoff: float | None
    details: Mapping[str, Any]
    other_scores: bool
    labels_only: bool
    #: Whether the run mitigated it, which may have moved its cutoff or fitted it again.
    is_mitigated: bool

    @property
    def caveats(self) -> list[str]:
        """To be said wherever someone approves the result or relies on it."""
        caveats = [_replaceable()] if self.address else []
        if self.other_scores:
            caveats.append(
                _("The model was not checked against recorded scores, which the team states are another's.")
            )
        return caveats

    def inputs(self, names: Sequence[str]) -> str:
        if self.address:
            words = _("The endpoint was sent: {names}. It may ignore some of these, or look up other data.")
        elif self.details.get("columns"):
            words = _("As the team names the file's inputs: {names}.")
        else:
            words = _("As the file names them: {names}.")
        return words.format(names=", ".join(names))

    def rows(self, split: SplitSizes, seed: int) -> str:
        if not split.train:
            return _(
                "{test:,} for the test, and none kept back. The model was fitted elsewhere, so nothing here "
                "shows whether it has seen them."
            ).format(test=split.test)
        words = _(
            "{test:,} for the test, and {others:,} for explaining the model and for any mitigation (seed "
            "{seed}). The model was fitted elsewhere, so nothing here shows whether it has seen them."
        )
        return words.format(test=split.test, others=split.train + split.validation, seed=seed)

    def facts(self, result: ExperimentResult) -> list[tuple[str, str]]:
        stated = [
            (_("What it gives"), self._output()),
            (_("Stated by the team"), self._details()),
            (_("Check against recorded scores"), self._check(result)),
        ]
        source = self._source()
        if self.is_mitigated:
            source += " " + _(
                "The results are for this model with the run's mitigation, and not for it alone."
            )
        return [(_("Origin"), source), *((label, words) for label, words in stated if words)]

    def _source(self) -> str:
        if self.address:
            words = _("The {format} endpoint “{name}”, as it answered from {day}.")
            return f"{words.format(format=self.format, name=self.name, day=self.added)} {_replaceable()}"
        words = _("The {format} file “{name}”, uploaded on {day}. Its digest is {digest}.")
        return words.format(format=self.format, name=self.name, day=self.added, digest=self.digest)

    def _output(self) -> str:
        if not self.favourable:
            return _("A number.")
        if self.labels_only:
            words = _("Only a class, with no score. The team states that {classes} is favourable.")
        elif self.is_mitigated:
            words = _(
                "The probability of {classes}, which the team states is favourable. Before the mitigation, "
                "its cutoff was {cutoff:g}."
            )
        else:
            words = _("The probability of {classes}, which the team states is favourable from {cutoff:g} up.")
        return words.format(classes=quoted(self.favourable, joiner="or"), cutoff=self.cutoff)

    def _details(self) -> str:
        names = {
            "columns": _("Its inputs."),
            "levels": _("Its categories, and their order."),
            "classes": _("The names of its classes."),
            "filler": _("What stands for an empty category."),
            "answer": _("Which of its answers to read."),
        }
        return " ".join(words for key, words in names.items() if key in self.details)

    def _check(self, result: ExperimentResult) -> str:
        if self.other_scores:
            return _("None. The team states that the table's scores are not this model's.")
        if (agreement := result.agreement) is None:
            return (
                _("None, since it gives no score.")
                if self.labels_only
                else _("None. No column was named as holding any.")
            )
        if agreement.differing:
            words = _("It differs from “{column}” in {differing:,} of {rows:,} rows.")
        elif agreement.is_reversed:
            words = _("It gives the figures in “{column}”, but favours their other end.")
        else:
            words = _("It agrees with “{column}” in all {rows:,} rows that were compared.")
        return words.format(**dict(agreement))


def _replaceable() -> str:
    return _(
        "A model can be replaced behind its endpoint, so nothing here shows that the one in service is the "
        "one that was tested."
    )
