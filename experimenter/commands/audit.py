import argparse
import json
import sys
from dataclasses import asdict
from inspect import signature
from pathlib import Path
from typing import Any

from experimenter.commands import model_options
from experimenter.commands import options as shared
from experimenter.core import audit
from experimenter.core.analyses import reproduction
from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.observations.roles import ROLES, Roles
from experimenter.core.outputs import check_limits
from experimenter.core.public.audits import handout_of, require_pdf, write_report, write_tables
from experimenter.core.public.results import content_of, with_warnings
from experimenter.core.reports import junit
from experimenter.core.tables import Layout, dates
from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import Verdict


def _parser() -> argparse.ArgumentParser:
    parser = shared.parser(
        "audit", _("Rates by group, gaps and verdicts. It exits with 1 unless every limit is passed.")
    )
    add = parser.add_argument
    add(
        "--limit",
        action="append",
        default=[],
        type=shared.pair("METRIC=0.1", float),
        metavar="METRIC=VALUE",
        help=_("repeatable"),
    )
    add(
        "--search",
        action="store_true",
        help=_("also seek badly treated subgroups, and measure individual consistency"),
    )
    add(
        "--input",
        action="append",
        default=[],
        metavar="COL",
        help=_("search only these columns (repeatable)"),
    )
    add("--report", type=Path, metavar="FILE", help=_("write a report of two pages to a .pdf file"))
    add("--export", type=Path, metavar="FILE", help=_("write the tables to a .csv or .xlsx file"))
    add("--junit", type=Path, metavar="FILE", help=_("write the verdict on each --limit as JUnit XML"))
    add(
        "--reproduce",
        type=Path,
        metavar="RESULT",
        help=_("repeat the audit saved with --json in RESULT, and compare"),
    )
    models = parser.add_argument_group(_("your own model"))
    models.add_argument(
        "--model",
        metavar="MODEL",
        help=_(
            "score the rows with a file of LightGBM, XGBoost, CatBoost, ONNX or skops, an MLflow "
            "folder or zip, or a URL; or one downloaded from a run, or saved by “fbd mitigate "
            "--save”"
        ),
    )
    model_options.add(models)
    numbers = parser.add_argument_group(_("numbers and rankings"))
    shared.add_roles(numbers, [name for name in ROLES if name not in (*shared.SHARED_ROLES, "group_names")])
    shared.add_words(parser)
    return parser


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    _check_outputs(options)
    if options.reproduce:
        return _reproduce(
            options.file, options.reproduce, shared.joined(options), options.model, as_json=options.json
        )
    settings = _settings(options)
    is_recorded = bool(options.json or options.report or options.export)
    joined = shared.joined(options)
    needed = None if joined or options.model else _needed(settings)
    table, digest = shared.read(options.file, shared.layout(options), needed, digest=is_recorded)
    result = audit(table.frame, **settings, **joined, model=options.model)
    if options.export or options.report:
        noted = with_warnings(result, [*table.notes, *content_of(result).warnings])
        handout = handout_of(noted, options.file.name, [(_("SHA-256 of the file"), digest)])
        if options.export:
            write_tables(result, options.export, handout)
        if options.report:
            write_report(options.report, handout)
    if options.junit:
        _write_junit(options.junit, junit.report(content_of(result), f"fbd audit {options.file.name}"))
    layout = dates.with_day(table.frame, table.layout, settings["bands"])
    provenance = {"sha256": digest, "layout": asdict(layout), "settings": settings}
    if joined:
        provenance["join"] = {"name": options.join.name, "on": options.on}
    if options.json:
        # Looking up the versions takes time, so only the JSON that records them does it.
        provenance["libraries"] = library_versions()
    shared.show(result, table, as_json=options.json, provenance=provenance)
    return 0 if content_of(result).verdict in (None, Verdict.PASS) else 1


def _check_outputs(options: argparse.Namespace) -> None:
    for flag, path in (
        ("--export", options.export),
        ("--junit", options.junit),
        ("--report", options.report),
    ):
        if path and path.resolve() in (options.file.resolve(), options.join and options.join.resolve()):
            raise InputError(
                _("{flag} would overwrite the table itself. Choose another name.").format(flag=flag)
            )
    if options.junit and (options.reproduce or not options.limit):
        raise InputError(_("--junit reports on limits. Give at least one --limit, and no --reproduce."))
    if options.report:
        require_pdf(options.report)
        if options.reproduce:
            raise InputError(_("--report is for a new audit. Leave out --reproduce."))


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    if not (options.sensitive or options.probability):
        raise InputError(_("Name a column of groups with --sensitive. “fbd profile FILE” suggests some."))
    settings: dict[str, Any] = shared.chosen(options, ROLES, options.sensitive) | {
        "words": dict(options.words),
        "seed": options.seed,
        "limits": dict(options.limit),
        "min_group": options.min_group,
        "search": options.search,
        "inputs": options.input,
    }
    if options.model or options.favourable_class or options.model_details:
        settings |= {
            "favourable_class": options.favourable_class,
            "model_details": model_options.details(options),
        }
    else:
        check_limits(settings["limits"], Roles.of(settings).for_limits(settings["limits"]).output)
    return settings


def _write_junit(path: Path, report: bytes) -> None:
    try:
        path.write_bytes(report)
    except OSError as error:
        raise InputError(
            _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
        ) from error


def _needed(settings: dict[str, Any]) -> list[str] | None:
    # In a table of counts, any column can show that some rows are totals, or that the counts are weights.
    if settings["count"] or settings.get("not_selected") or (settings["search"] and not settings["inputs"]):
        return None
    return list(dict.fromkeys([*Roles.of(settings).columns, *settings["inputs"]]))


def _reproduce(file: Path, saved: Path, joined: dict[str, Any], model: str | None, *, as_json: bool) -> int:
    try:
        recorded = unfolding.load_json(saved.read_bytes())
        provenance = recorded.pop("provenance")
        # They include the notes on reading the file, which are not the audit's own.
        del recorded["warnings"]
        settings, expected = provenance["settings"], provenance["sha256"]
        layout = Layout.stored(provenance["layout"])
        signature(audit).bind(None, **settings)
        needed = _needed(settings)
    except unfolding.TooDeep as error:
        raise InputError(
            _("{path} is not a result saved from “fbd audit --json”: {cause}.").format(
                path=saved, cause=error
            )
        ) from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            _("{path} is not a result saved from “fbd audit --json”.").format(path=saved)
        ) from error
    if ("join" in provenance) != bool(joined):
        raise InputError(
            _("Give --join and --on if, and only if, the audit in {path} had them.").format(path=saved)
        )
    if ("model" in recorded) != bool(model):
        raise InputError(_("Give --model if, and only if, the audit in {path} had one.").format(path=saved))
    table, digest = shared.read(file, layout, None if joined or model else needed, digest=True)
    differences = [] if digest == expected else [message("audit.other_file", name=str(file))]
    differences += reproduction.differences(
        recorded, content_of(audit(table.frame, **settings, **joined, model=model)).stored()
    )
    if (libraries := library_versions()) != provenance.get("libraries"):
        print("fbd:", _("The libraries' versions differ from those recorded."), file=sys.stderr)
    if as_json:
        outcome = reproduction.Reproduction(reproduced=not differences, differences=differences)
        print(json.dumps({"format": 1, **outcome.public(), "libraries": libraries}, indent=2))
    elif differences:
        print("\n".join([_("Not reproduced:"), *(f"  - {difference}" for difference in differences)]))
    else:
        print(_("Reproduced: every figure is the same."))
    return 1 if differences else 0
