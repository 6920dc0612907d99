"""The public functions on models. The modules behind them are slow to import, so that happens on use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experimenter.core.observations import notices
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.groups import MIN_GROUP, GroupNames
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.outputs import check_limits
from experimenter.core.public.reading import check_min_group, check_seed, checked, following, settled
from experimenter.core.public.results import Result
from experimenter.core.reports.recommendations import RecommendationReport
from experimenter.core.reports.words import Words
from experimenter.core.tables import recognition, values
from experimenter.core.training.recommending import Policy
from experimenter.core.training.results import Recommendation
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted

if TYPE_CHECKING:
    from experimenter.core.models.fitted import Model


class FittedModel:
    """A model with its preprocessing. Get one from `mitigate` or `load_model`."""

    def __init__(self, model: "Model") -> None:
        self._model = model

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Decide each row.

        Args:
            frame: A table with the columns that the model reads. Any others are ignored.

        Returns:
            A table with the same index. ``decision`` is in the outcome's own labels, as text, and is empty
            where there is no score. ``score`` is what it rests on. If the model sends close cases to a
            person, ``review`` marks them. A model of a number gives only ``value``, and one of a ranking
            ``place`` and ``selected``. ``attrs["warnings"]`` lists signs that ``frame`` is not written
            as the training rows were, such as other units.

        Raises:
            ValueError: A column is missing, or the model decides by group and meets a new one.

        Example:
            >>> import pandas as pd
            >>> from experimenter.core import mitigate
            >>> loans = pd.DataFrame({"sex": ["F", "M"] * 1000, "income": [10, 10, 50, 50] * 500})
            >>> loans["repaid"] = ["no", "no", "yes", "yes"] * 500
            >>> model = mitigate(
            ...     loans,
            ...     sensitive=["sex"],
            ...     outcome="repaid",
            ...     favourable=["yes"],
            ...     limits={"demographic_parity": 0.3},
            ...     inputs=["income"],
            ...     learner="logistic",
            ...     methods=["none"],
            ... ).model()
            >>> model.predict(pd.DataFrame({"income": [12, 48]}))["decision"].tolist()
            ['no', 'yes']
        """
        frame = settled(frame, {}, self._model.columns)
        notices.refuse_totals(frame, self._model.numeric_inputs)
        decisions = self._model.table(frame)
        decisions.attrs["warnings"] = [str(caution) for caution in self._model.cautions(frame)]
        return decisions

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as JSON, with no pickle and no training rows. `load_model` has an example.

        Args:
            path: The file to write, or to replace. `load_model` and ``fbd score`` read it.

        Raises:
            ValueError: The file cannot be written.
        """
        try:
            Path(path).write_bytes(self._model.dumps())
        except OSError as error:
            raise InputError(
                _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
            ) from error


def _read(path: str | PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)) from error


def load_model(path: str | PathLike[str]) -> FittedModel:
    """Read a saved model. It decides exactly as it did when it was tested.

    Args:
        path: A file from ``model.save``, from ``fbd mitigate --save``, or downloaded from a run.

    Raises:
        ValueError: The file cannot be read, is damaged, or needs a newer version.

    Example:
        >>> import tempfile
        >>> import pandas as pd
        >>> from experimenter.core import load_model, mitigate
        >>> cases = pd.DataFrame({"sex": ["F", "M"] * 1000, "points": [2, 2, 8, 8] * 500})
        >>> cases["repaid"] = ["no", "no", "yes", "yes"] * 500
        >>> result = mitigate(
        ...     cases,
        ...     sensitive=["sex"],
        ...     outcome="repaid",
        ...     favourable=["yes"],
        ...     score="points",
        ...     cutoff=5,
        ...     limits={"demographic_parity": 0.3},
        ...     methods=["none"],
        ... )
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     result.model().save(f"{folder}/model.json")
        ...     model = load_model(f"{folder}/model.json")
        >>> model.predict(pd.DataFrame({"points": [4, 5]}))["decision"].tolist()
        ['no', 'yes']
    """
    from experimenter.core.models import loading

    return FittedModel(loading.loads(_read(path)))


class Mitigation(Result[Recommendation]):
    """The candidates that `mitigate` compared, with their models."""

    def __init__(
        self,
        content: Recommendation,
        models: Mapping[str, "Model"],
        words: Words | None = None,
        group_names: GroupNames | None = None,
    ) -> None:
        super().__init__(content)
        self._models, self._words, self._group_names = models, words, group_names

    def model(self, method: str | None = None) -> FittedModel:
        """A candidate's model. Only the recommended one has met the test rows. `mitigate` has an example.

        Args:
            method: A fitted candidate's ``method``, such as "reweighing", or "none" for the model with no
                mitigation. The default is the recommended candidate.

        Raises:
            ValueError: That candidate was not fitted, or none was named and none is recommended.
        """
        method = method or self._content.recommended
        if method is None or method not in self._models:
            problem = _("No candidate is recommended. {reason}").format(reason=self._content.reason)
            if method:
                problem = _("No candidate “{method}” was fitted.").format(method=method)
            raise InputError(
                _("{problem} Name one of {choices}.").format(
                    problem=problem, choices=quoted(list(self._models), most=20, joiner="or")
                )
            )
        return FittedModel(self._models[method])

    def _blocks(self) -> list[Block]:
        return RecommendationReport(self._content, self._words, self._group_names).blocks()


def mitigate(
    frame: pd.DataFrame,
    *,
    sensitive: Sequence[str],
    outcome: str | None = None,
    favourable: Sequence[object] = (),
    limits: Mapping[str, float],
    learner: str | None = None,
    methods: Sequence[str] = (),
    test: pd.DataFrame | None = None,
    allow: Sequence[str] = (),
    inputs: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    split: str = "stratified",
    split_column: str | None = None,
    review_share: float = 0.1,
    pipeline: str | PathLike[str] | None = None,
    model: object = None,
    favourable_class: Sequence[object] = (),
    model_details: Mapping[str, Any] | None = None,
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    score: str | None = None,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    value: str | None = None,
    actual: str | None = None,
    cluster: str | None = None,
    rank: str | None = None,
    top_k: int | None = None,
    ranking: str | None = None,
    bands: Mapping[str, Sequence[float]] | None = None,
    given: Sequence[str] = (),
    count: str | None = None,
    id: str | None = None,
    where: Mapping[str, Sequence[object]] | None = None,
    join: pd.DataFrame | None = None,
    on: str | None = None,
    unknown: str | None = None,
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    reference: Mapping[str, str] | None = None,
    group_names: GroupNames | None = None,
    words: Mapping[str, str] | None = None,
    min_group: int = MIN_GROUP,
    seed: int = 0,
    progress: Callable[[int, str], None] = lambda percent, step: None,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
) -> Mitigation:
    """Fit a model with each mitigation, recommend one on validation rows, and test only that one.

    The model is a ``learner`` or your ``model``. With neither, it is the ``score`` column if one is named,
    and gradient boosting if not. The recommendation is the most accurate allowed candidate that passes every
    limit, or failing that, the most accurate whose gaps lie within them. Where the rows cannot support a
    pass, ``doubts`` says why.

    Args:
        frame: The table to learn from, with a row for each person.
        sensitive: The columns of groups. Their intersections are included.
        outcome: The column of what really happened, which the models learn.
        favourable: The outcomes that are good for the person. They are never guessed.
        limits: By metric, the most that a gap may be, or the least that a ratio may be. The first is the
            primary metric.
        learner: "logistic", "boosting" or "forest", or "scores" for the ``score``, ``value`` or ``rank``
            column. For numbers, "linear" takes the place of "logistic".
        methods: The mitigations to compare with none, such as "reweighing". "a+b" chains two. The default
            is the quick ones. ``fbd mitigate --help`` names them all.
        test: The test rows, which are only ever scored. Without it, 30% of ``frame`` is held out.
        allow: Objections to overlook: "attribute" (it needs a person's group to decide),
            "inferred-group" (it infers one), "randomised", "levelling-down" and "constant". A number that
            may be set by sex also needs "not-insurance", by which you state that it is no insurance price.
        inputs: The columns to learn from. The default is every other column that raises no doubt. With a
            ``score``, they are those that a correction of it may read.
        include: Columns to learn from despite a doubt, such as a sensitive one.
        exclude: Columns not to learn from, such as an earlier system's decisions.
        split: "stratified" splits the rows at random, "person" keeps each person's rows together, and
            "time" holds out the latest.
        split_column: The column of the person or the time to split by.
        review_share: The share of cases, around a shared cutoff, that go to a person. At most 0.5.
        pipeline: As ``model``, but ``score`` and ``cutoff`` then belong to an earlier system.
        model: Your own model, which scores the rows: the path of a file or an MLflow folder, a URL, a fitted
            estimator, or a function of a DataFrame. ``cutoff`` is then 0.5 by default, and the model must
            give again any scores in ``score``.
        favourable_class: The model's classes that are favourable, if not those in ``favourable``.
        model_details: What its file does not say, such as ``{"levels": {"job": ["clerk", "nurse"]}}``.
        decision: The column of an earlier system's decisions. It is then no input.
        favourable_decision: Its decisions in the person's favour, if not those in ``favourable``.
        score: The column of your own model's scores, which can be mitigated only after training.
        cutoff: A score at or above it is favourable.
        lower_is_favourable: A score below the cutoff, or a lower value, is favourable.
        value: The column of your own model's numbers, which can be mitigated only after training.
        actual: The column of what that number turned out to be. It takes the place of ``outcome``.
        cluster: For numbers and ranks, rows that share this column stay on one side of every split.
        rank: The column of each row's place, 1 being first. It takes the place of ``outcome``.
        top_k: How many places count as selected.
        ranking: The column that says which list a place is in, if there are several.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors, within which groups are also compared.
        count: The column that says how many people each row stands for.
        id: The column that names each case or person. Its rows stay on one side of every split and count
            once, and it is never an input. Without it, a column that looks like one is checked.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        unknown: With "apart", people of unknown group are counted but not compared. The default is "group".
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name are merged.
        reference: By sensitive column, the group to compare the others with.
        group_names: By sensitive column, what to call its coded groups in sentences and charts, such as
            ``{"SEX": {"2": "Women"}}``. No figure changes, and nor does `to_dict`.
        words: What ``good_outcome``, ``bad_outcome``, ``good_decision`` and ``bad_decision`` mean, such as
            ``{"good_outcome": "repaid", "good_decision": "approved"}``. They too change only the sentences.
        min_group: A smaller group can fail a limit, but a pass does not speak for it.
        seed: For the split, the learners, and any decision by lot.
        progress: Is called with the per cent done and the name of the step that begins.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Returns:
        The comparison. ``to_dict()`` gives its JSON, whose ``verdict`` is from the test rows, and
        ``model()`` the recommended model.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import numpy as np
        >>> import pandas as pd
        >>> from experimenter.core import mitigate
        >>> random = np.random.default_rng(0)
        >>> sex, income = random.choice(["F", "M"], 6000), random.normal(size=6000)
        >>> job = np.where((sex == "F") == (random.random(6000) < 0.9), "nurse", "driver")
        >>> repaid = np.where(2 * income + 2 * (sex == "M") + random.logistic(size=6000) > 1, "yes", "no")
        >>> result = mitigate(
        ...     pd.DataFrame({"sex": sex, "income": income, "job": job, "repaid": repaid}),
        ...     sensitive=["sex"],
        ...     outcome="repaid",
        ...     favourable=["yes"],
        ...     limits={"demographic_parity": 0.15},
        ...     learner="logistic",
        ...     methods=["drop_proxies"],
        ... )
        >>> [(candidate["method"], candidate["verdict"]) for candidate in result.to_dict()["candidates"]]
        [('none', 'fail'), ('drop_proxies', 'pass')]
        >>> result.model().predict(pd.DataFrame({"income": [-2, 2]}))["decision"].tolist()
        ['no', 'yes']
    """
    roles = Roles.of(locals())
    from experimenter.core.models import sandbox
    from experimenter.core.models.opening import open_model
    from experimenter.core.public import own_models
    from experimenter.core.training import choosing, splits
    from experimenter.core.training.design import Experiment
    from experimenter.core.training.studies import study_of

    if not isinstance(limits, Mapping) or not limits or None in limits.values():
        raise InputError(_("Give a limit for the mitigations to aim at, such as demographic_parity=0.1."))
    check_limits(limits, roles.output)
    check_min_group(min_group)
    check_seed(seed)
    if sum((bool(learner), bool(pipeline), model is not None)) > 1:
        raise InputError(_("Give a learner, a model or a pipeline, and only one of them."))

    def names(given: object) -> list[str]:
        return [str(name) for name in as_list(() if given is None else given)]

    table, policy = checked(frame, roles, locals(), split_column), Policy(names(allow))
    notes = table.notes
    if test is not None:
        tested = following(test, table, roles, locals(), "test")
        notices.refuse_totals(tested.frame, list(table.frame.columns))
        test, notes = (
            tested.frame,
            notes + [message("audit.in_test_rows", note=note) for note in tested.notes],
        )
    frame, roles = table.frame, table.roles
    if roles.output == "number":
        groups = {name: values.coded(frame[name], roles.missing) for name in roles.sensitive if name in frame}
        grounds = [ground for ground, _signs in recognition.likely_grounds(groups).values()]
        policy = replace(policy, may_price_by_sex="sex" in grounds)
    worded, called = Words.of(words), checked_names(frame, roles)
    share = splits.TEST_SHARE if test is None else 0
    with sandbox.session():
        own = None
        if pipeline:
            own = open_model(pipeline, as_list(favourable_class) or roles.favourable, details=model_details)
        elif model is not None:
            if own_models.saved_here(model):
                raise InputError(_("That model was saved here. Mitigate the model that it was made from."))
            own = own_models.to_test(model, frame, roles, favourable_class, model_details)
            # The model gives the scores from here on, and it has taken the cutoff.
            if own.output == "score":
                roles = replace(roles, score=None, cutoff=None, lower_is_favourable=False)
        experiment = Experiment(
            roles=roles,
            inputs=names(inputs),
            limits=dict(limits),
            primary=next(iter(limits)),
            learner=learner or ("pipeline" if own else "scores" if score or value or rank else "boosting"),
            seed=int(seed),
            split=split,
            split_column=split_column,
            pipeline=own,
            review_share=review_share,
            min_group=int(min_group),
            allow_constant="constant" in policy.allow,
        )
        experiment, warnings = choosing.with_inputs(frame, experiment, names(include), names(exclude), share)
        result, models = choosing.choose(
            study_of(frame, experiment, share), names(methods), policy, test, progress
        )
    return Mitigation(
        result.model_copy(update={"warnings": notes + warnings + result.warnings}), models, worded, called
    )
