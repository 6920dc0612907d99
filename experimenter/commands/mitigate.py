import argparse
import sys
from pathlib import Path
from typing import Any

from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.commands.score import require_new, write
from experimenter.core.public.mitigations import mitigate
from experimenter.core.public.results import content_of, with_warnings
from experimenter.core.tables import Layout, Table
from experimenter.core.training import recipes
from experimenter.core.training.catalogue import EVERY_METHOD, LEARNERS
from experimenter.core.training.recommending import OBJECTIONS
from experimenter.core.training.splits import SPLITS
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import Verdict

_MEASURED = ("actual", "cluster", "rank", "top_k", "ranking")
_AS_GIVEN = (
    *("learner", "methods", "allow", "inputs", "include", "exclude", "split", "split_column"),
    *("review_share", "model", "pipeline", "favourable_class", "min_group"),
)


def _parser() -> argparse.ArgumentParser:
    parser = shared.parser(
        "mitigate",
        _(
            "Compares mitigations on validation rows, recommends one, and tests it. It exits with 1 "
            "unless that model passes every limit on the test rows."
        ),
    )
    models = parser.add_argument_group(_("models and mitigations"))
    add = models.add_argument

    def repeat(flag: str, dest: str, metavar: str | None, words: str, **more: Any) -> None:
        add(
            flag,
            dest=dest,
            action="append",
            default=[],
            metavar=metavar,
            help=arguments.repeatable(words),
            **more,
        )

    repeat(
        "--limit",
        "limits",
        "METRIC=VALUE",
        _("the first is the primary"),
        type=shared.pair("METRIC=0.1", float),
    )
    add(
        "--learner",
        choices=list(LEARNERS),
        help=_("default: the --score, --value or --rank column, or boosting"),
    )
    add(
        "--model",
        metavar="MODEL",
        help=_(
            "your own: a file of LightGBM, XGBoost, CatBoost, ONNX or skops, an MLflow folder or "
            "zip, or a URL"
        ),
    )
    add(
        "--pipeline", type=Path, metavar="FILE", help=_("as --model, but --score is then an earlier system's")
    )
    model_options.add(models)
    repeat(
        "--method",
        "methods",
        "NAME",
        _("one of {methods}, or a chain A+B; default: the quick ones").format(
            methods=", ".join(EVERY_METHOD)
        ),
    )
    repeat("--allow", "allow", None, _("recommend such a candidate too"), choices=list(OBJECTIONS))
    repeat("--input", "inputs", "COL", _("learn from these columns only"))
    repeat("--include", "include", "COL", _("learn from this column despite a doubt"))
    repeat("--exclude", "exclude", "COL", _("do not learn from this column"))
    add("--split", choices=list(SPLITS), default="stratified")
    add("--split-column", metavar="COL", help=_("the person or the time to split by"))
    add("--review-share", type=float, default=0.1, metavar="X", help=_("of cases, around a shared cutoff"))
    add("--recipe", choices=list(recipes.recipes()), help=_("clean and set up a published benchmark file"))
    add(
        "--test",
        type=Path,
        metavar="FILE",
        help=_("test rows, which are only ever scored; default: 30%% of the table"),
    )
    add(
        "--predictions",
        type=Path,
        metavar="OUT.csv",
        help=_("write the recommended model's decisions for --test"),
    )
    add("--save", type=Path, metavar="MODEL.json", help=_("write the recommended model, for “fbd score”"))
    shared.add_roles(parser.add_argument_group(_("numbers and rankings")), _MEASURED)
    shared.add_words(parser)
    return parser


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    if options.predictions and not options.test:
        raise InputError(_("--predictions needs --test, the rows to decide."))
    if options.predictions and (options.where or options.join):
        raise InputError(
            _("--predictions cannot be used with --where or --join. Use --save, and then “fbd score”.")
        )
    if len(dict(options.limits)) < len(set(options.limits)):
        raise InputError(_("A metric has two different limits. Give --limit once for each."))
    require_new(
        [options.predictions, options.save],
        [options.file, options.test, options.pipeline, options.join, options.model and Path(options.model)],
    )
    settings = shared.roles(
        options, without=["weight", "probability", "selected", "not_selected"], with_value=True
    )
    settings |= {name: getattr(options, name) for name in (*_AS_GIVEN, *_MEASURED)}
    settings |= {"limits": dict(options.limits), "reference": dict(options.reference)}
    settings |= shared.chosen(options, ["group_names"], options.sensitive) | {"words": dict(options.words)}
    settings["model_details"] = model_options.details(options)
    if options.recipe:
        table = Table(recipes.cleaned(options.recipe, options.file), Layout(), [], [])
        for name, value in recipes.recipes()[options.recipe]["settings"].items():
            settings[name] = settings[name] or value
    elif not (
        options.sensitive and (options.actual or options.rank or (options.outcome and options.favourable))
    ):
        raise InputError(
            _(
                "Name the columns with --sensitive and --outcome, and the good outcome with "
                "--favourable. For a number, name --actual in their place, and for a ranking --rank and "
                "--top-k."
            )
        )
    else:
        table = shared.read(options.file, shared.layout(options))[0]
    test = shared.read_later(options.test, options, table).frame if options.test else None
    result = mitigate(
        table.frame, **settings, test=test, progress=_say if sys.stderr.isatty() else lambda *_: None
    )
    content = content_of(result)
    if content.recommended is None and (options.predictions or options.save):
        warnings = [*content.warnings, message("training.nothing_written")]
        result = with_warnings(result, warnings)
    # The comparison is shown first, so that a file that cannot be written does not lose it.
    shared.show(result, table, as_json=options.json)
    if content.recommended and options.save:
        result.model().save(options.save)
    if content.recommended and options.predictions:
        write(result.model().predict(test), options.predictions)
    return 0 if content.verdict == Verdict.PASS else 1


def _say(percent: int, step: str) -> None:
    print(f"fbd: {percent:3}% {step}", file=sys.stderr)
