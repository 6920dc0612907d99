"""Rates in the data's own words, such as “repaid, but refused”."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from experimenter.core.reports import rounding
from experimenter.core.reports.phrases import times_as_often
from fbd_engine.core import formats, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext, ngettext, ngettext_noop
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, clean_text, quoted

#: Labels that can be a sentence's subject as they are, and that have no capital within it.
_PEOPLE = ("men", "women", "boys", "girls", "males", "females", "others")


@dataclass(frozen=True)
class _RateWords:
    name: str
    #: The sentence that compares two groups. Two forms are for “the … group” and for a plural name.
    sentence: str | tuple[str, str]
    #: The people that it is a share of, where that is not the whole group.
    among: str = ""


# Outcomes and decisions are the team's own words. A translation quotes them, and builds no grammar on them.
_RATES = {
    "selection_rate": _RateWords(
        "{good_decision}",
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "{first} was {good_decision} {one} of the time, and {second} {other}.",
            "{first} were {good_decision} {one} of the time, and {second} {other}.",
        ),
    ),
    "adverse_rate": _RateWords(
        "{bad_decision}",
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "{first} was {bad_decision} {one} of the time, and {second} {other}.",
            "{first} were {bad_decision} {one} of the time, and {second} {other}.",
        ),
    ),
    "no_answer_rate": _RateWords(
        _("no answer"), _("{first} got no answer {one} of the time, and {second} {other}.")
    ),
    "selection_share": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("share of all those {good_decision}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of all those {good_decision}, {first} made up {one}, and {second} {other}."),
    ),
    "base_rate": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        "{good_outcome}",
        _("{first} {good_outcome} {one} of the time, and {second} {other}."),
    ),
    "bad_outcome_rate": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        "{bad_outcome}",
        _("{first} {bad_outcome} {one} of the time, and {second} {other}."),
    ),
    "fnr": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("{good_outcome}, but {bad_decision}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "of those who {good_outcome}, {first} was {bad_decision} {one} of the time, and {second} "
            "{other}.",
            "of those who {good_outcome}, {first} were {bad_decision} {one} of the time, and {second} "
            "{other}.",
        ),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those who {good_outcome}"),
    ),
    "fpr": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("{bad_outcome}, but {good_decision}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "of those who {bad_outcome}, {first} was {good_decision} {one} of the time, and {second} "
            "{other}.",
            "of those who {bad_outcome}, {first} were {good_decision} {one} of the time, and {second} "
            "{other}.",
        ),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those who {bad_outcome}"),
    ),
    "ppv": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("{good_decision}, and {good_outcome}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those {good_decision}, {first} {good_outcome} {one} of the time, and {second} {other}."),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those {good_decision}"),
    ),
    "false_omission_rate": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("{bad_decision}, but {good_outcome}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those {bad_decision}, {first} {good_outcome} {one} of the time, and {second} {other}."),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those {bad_decision}"),
    ),
    "fn_share": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("wrongly {bad_decision}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "{first} was wrongly {bad_decision} {one} of the time, and {second} {other}.",
            "{first} were wrongly {bad_decision} {one} of the time, and {second} {other}.",
        ),
        _("of the whole group"),
    ),
    "fp_share": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("wrongly {good_decision}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        ngettext_noop(
            "{first} was wrongly {good_decision} {one} of the time, and {second} {other}.",
            "{first} were wrongly {good_decision} {one} of the time, and {second} {other}.",
        ),
        _("of the whole group"),
    ),
    "auc": _RateWords(
        _("AUC of the score"),
        _("the score ranked people rightly {one} of the time for {first}, and {other} for {second}."),
    ),
    "accuracy": _RateWords(
        _("decision matched outcome"),
        _("the decision matched the outcome {one} of the time for {first}, and {other} for {second}."),
    ),
    "mean_score_favourable": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("mean score of those who {good_outcome}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those who {good_outcome}, {first} averaged {one} of the score's range, and {second} {other}."),
        _("of the score's range"),
    ),
    "mean_score_unfavourable": _RateWords(
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("mean score of those who {bad_outcome}"),
        # Translators: quote each outcome or decision as a bare label, and never inflect it.
        _("of those who {bad_outcome}, {first} averaged {one} of the score's range, and {second} {other}."),
        _("of the score's range"),
    ),
}
#: Where outcomes stand in for decisions, the rates whose sentences fit.
OF_OUTCOMES = {"selection_rate": "base_rate", "adverse_rate": "bad_outcome_rate"}
#: The same comparisons as ratios, for a harm that is too rare to show in a difference.
_MULTIPLES: dict[str, str | tuple[str, str]] = {
    # Translators: quote each outcome or decision as a bare label, and never inflect it.
    "adverse_rate": ngettext_noop(
        "{first} was {bad_decision} {how_often} as {second}: {one} against {other}.",
        "{first} were {bad_decision} {how_often} as {second}: {one} against {other}.",
    ),
    # Translators: quote each outcome or decision as a bare label, and never inflect it.
    "fnr": ngettext_noop(
        "of those who {good_outcome}, {first} was {bad_decision} {how_often} as {second}: {one} against "
        "{other}.",
        "of those who {good_outcome}, {first} were {bad_decision} {how_often} as {second}: {one} against "
        "{other}.",
    ),
    # Translators: quote each outcome or decision as a bare label, and never inflect it.
    "bad_outcome_rate": _("{first} {bad_outcome} {how_often} as {second}: {one} against {other}."),
}


@dataclass(frozen=True)
class Pair:
    """Two groups that a sentence compares."""

    names: Sequence[str]
    values: Sequence[float]
    #: The names that the user gave to groups, which are plural nouns such as “Women”.
    nouns: Collection[str] = ()
    #: What their gap is held to, if it is, so that rounding cannot seem to cross it.
    metric: str | None = None
    limit: float | None = None

    def said(self, sentence: str | tuple[str, str], *, as_numbers: bool = False, **more: object) -> str:
        """The sentence, which names {first} and {second}, with their figures as {one} and {other}."""
        # Another language would have to inflect a name, so there it is always quoted.
        are_nouns = formats.is_english() and all(
            name in self.nouns or name.lower() in _PEOPLE for name in self.names
        )
        if are_nouns:
            first, second = (name.lower() if name.lower() in _PEOPLE else name for name in self.names)
        else:
            # Translators: it fills {first} and {second}. Choose a form that needs no inflection there.
            first, second = (gettext("the “{group}” group").format(group=name) for name in self.names)
        form = gettext(sentence) if isinstance(sentence, str) else ngettext(*sentence, 2 if are_nouns else 1)
        one, other = (rounding.numbers if as_numbers else rounding.shares)(
            self.values, self.metric, self.limit
        )
        return form.format(first=first, second=second, one=one, other=other, **more)


@dataclass(frozen=True)
class Words:
    """Outcomes complete "people who …", and decisions complete "were …"."""

    # Translators: it is quoted as a label, so give a noun phrase with no article.
    good_outcome: str = field(default_factory=partial(gettext, _("had the favourable outcome")))
    # Translators: it is quoted as a label, so give a noun phrase with no article.
    bad_outcome: str = field(default_factory=partial(gettext, _("had the unfavourable outcome")))
    # Translators: it is quoted as a label, so give a noun phrase with no article.
    good_decision: str = field(default_factory=partial(gettext, _("given the favourable decision")))
    # Translators: it is quoted as a label, so give a noun phrase with no article.
    bad_decision: str = field(default_factory=partial(gettext, _("given the unfavourable decision")))

    @classmethod
    def of(cls, given: Mapping[str, str] | None) -> "Words":
        """From a keyword argument."""
        known = list(vars(cls()))
        if not isinstance(given or {}, Mapping) or any(key not in known for key in given or {}):
            raise InputError(
                gettext("Words can be given for {choices}, such as good_outcome=repaid.").format(
                    choices=quoted(known)
                )
            )
        return cls(
            **{key: clean_text(text, f"words for {key}", limit=80) for key, text in (given or {}).items()}
        )

    def in_english(self) -> "Words":
        """The team's own words stay as they are."""
        usual = vars(Words())
        with language.english():
            return Words(**{key: words for key, words in vars(self).items() if words != usual[key]})

    def for_outcomes(self) -> "Words":
        """When the outcomes themselves are audited, they stand where decisions would."""
        # Translators: this is then quoted as a label, so {outcome} alone will do.
        people = gettext("people who {outcome}")
        return replace(
            self,
            good_decision=people.format(outcome=self.good_outcome),
            bad_decision=people.format(outcome=self.bad_outcome),
        )

    def rate_name(self, rate: str) -> str:
        return capital(gettext(_RATES[rate].name).format(**vars(self)))

    def rate_base(self, rate: str) -> str:
        among = _RATES[rate].among
        return gettext(among).format(**vars(self)) if among else ""

    def comparison(self, rate: str, pair: Pair, stratum: str | None = None) -> str:
        """One sentence that gives both groups' rates."""
        higher, lower = pair.values
        is_multiple = pair.metric is not None and METRICS[pair.metric].comparison == "multiple"
        if is_multiple and lower and higher >= 1.005 * lower:
            how_often = times_as_often(higher / lower, pair.limit)
            sentence = pair.said(_MULTIPLES[rate], how_often=how_often, **vars(self))
        else:
            sentence = pair.said(_RATES[rate].sentence, **vars(self))
        if stratum:
            return gettext("With {stratum}, {comparison}").format(stratum=stratum, comparison=sentence)
        return capital(sentence)
