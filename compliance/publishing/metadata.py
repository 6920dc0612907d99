"""Exactly what leaves for the catalogue.

It is built from typed text, counts and gaps. Nothing that comes from a table is in it: no cell, no group's
name, no column's name and no file's name.
"""

from collections.abc import Callable
from typing import Any, cast

from django.db.models import QuerySet
from typing_extensions import TypedDict

from compliance.publishing import catalogue
from compliance.publishing.models import Entry
from experimenter import selectors
from experimenter.causes import whole_verdict
from experimenter.core.reports import phrases
from experimenter.models import DatasetVersion, Run, Upload
from fbd_engine.core import canonical, language
from fbd_engine.core.text import MADE_UP, listed
from fbd_engine.core.verdicts import verdict_name
from fbd_engine.models import Project

Kind = Entry.Kind


class Metadata(TypedDict, total=False):
    """An entry in the catalogue's own terms. An update replaces these fields, and leaves its others."""

    name: str
    description: dict[str, str]
    keyword: list[str]
    license: str
    same_as: str
    version: str
    size: dict[str, str | int]
    type: str
    relevant_resource: list[str]
    related_experiment: list[str]
    experimental_workflow: str
    execution_settings: str
    reproducibility_explanation: str


def sources(project: Project, kind: str) -> QuerySet[Any]:
    """What an entry of this kind can describe."""
    if kind == Kind.DATASET:
        own = DatasetVersion.objects.filter(cycle__project=project)
        return own.filter(upload__purpose=Upload.Purpose.DEVELOPMENT).select_related("upload")
    runs = selectors.all_runs(project).exclude(result=None)
    return runs.none() if kind == Kind.LEARNING_RESOURCE else runs


def source_of(entry: Entry) -> Any:
    return sources(entry.project, entry.kind).filter(pk=entry.source).first()


def current(project: Project) -> QuerySet[Entry]:
    """Those that are not withdrawn, and not in a catalogue that this installation has left."""
    here = ["", catalogue.addresses().get("api_url", "")]
    return project.entries.exclude(state=Entry.State.WITHDRAWN).filter(api_url__in=here)


def digest(sent: Metadata) -> str:
    return canonical.sha256(canonical.dumps(sent).encode())


def body(entry: Entry) -> Metadata:
    listing, source = entry.listing, source_of(entry)
    # The catalogue is in English, and the digest of what was sent must not follow the reader's language.
    with language.english():
        facts, fields = _BUILDERS[entry.kind](entry, source)
        if entry.project.example:
            facts.insert(0, MADE_UP)
    keywords = [each.strip().lower() for each in listing.keywords.split(",") if each.strip()]
    typed: Metadata = {
        "name": listing.name,
        "description": {"plain": "\n\n".join([listing.description, *facts])},
        "keyword": list(dict.fromkeys([*keywords, entry.marker])),
        "license": listing.licence,
        # The catalogue would lower-case it in “relevant_link”.
        "same_as": listing.address,
    }
    return cast(Metadata, {name: value for name, value in (typed | fields).items() if value})


def _identifiers(entry: Entry, **which: Any) -> list[str]:
    linked = current(entry.project).filter(**which).exclude(identifier="")
    return list(linked.values_list("identifier", flat=True))


def _dataset(_entry: Entry, dataset: DatasetVersion) -> tuple[list[str], Metadata]:
    facts = f"A table of {dataset.summary['rows']:,} rows and {dataset.summary['columns']:,} columns."
    if dataset.upload.generated:
        facts += " The rows were generated, and describe no real people."
    return [facts], {
        "version": str(dataset.version),
        "size": {"unit": "rows", "value": dataset.summary["rows"]},
    }


def _what_was_tested(run: Run) -> str:
    return (
        run.description.replace(run.subject, "The team's own pipeline") if run.pipeline else run.description
    )


def _outcome(run: Run) -> str:
    """It is the same on the experiment and on the model, so that neither can be published without it."""
    verdict = verdict_name(whole_verdict(run)).lower() if run.verdict else "none"
    parts = [f"Result against the limits that the team chose: {verdict}."]
    if run.missing_grounds:
        parts.append(f"The data does not record {listed(run.missing_grounds)}, which the plan also tests.")
    if small := run.audit.too_small:
        parts.append(
            f"{len(small):,} {'group was' if len(small) == 1 else 'groups were'} too small to be judged."
        )
    if run.audit.unknown_apart:
        parts.append("People whose group is not recorded were not judged as a group.")
    if run.doubts or run.audit.doubts:
        parts.append("The test rows cannot support a pass.")
    if run.dataset.upload.generated:
        parts.append("It was tested on generated rows, not on real people's.")
    return " ".join([*parts, "This is a statistical test, and no finding about the law."])


def _figures(run: Run) -> str:
    audit, lines = run.audit, []
    measured = {check.metric for check in audit.checks}
    for metric in run.plan.metrics:
        if (key := metric["key"]) in measured:
            check = audit.deciding(key)[1]
            figure = phrases.amount(key, check.value, check.limit, infinite=check.low is not None)
            if interval := phrases.interval(key, check.low, check.high, check.limit):
                figure += f" (interval {interval})"
            if check.without_small_groups != "same":
                figure += ", set by a group too small to judge"
            verdict = f" {verdict_name(check.verdict)}." if check.verdict else ""
            if check.verdict and check.low is None:
                verdict += f" {phrases.finding(check)}"
            lines.append(
                f"{metric['label']}: {figure}. Limit: {phrases.limit_text(key, check.limit)}.{verdict}"
            )
    return "\n".join(["For each metric, the comparison of groups that decides it:", *lines])


def _experiment(entry: Entry, run: Run) -> tuple[list[str], Metadata]:
    grounds = [label for key, label in run.plan.tested_grounds.items() if key in run.dataset.grounds]
    libraries = ", ".join(f"{name} {version}" for name, version in run.result.libraries.items())
    return [_outcome(run), _figures(run)], {
        "relevant_resource": _identifiers(entry, kind=Kind.DATASET, source=run.dataset_id),
        "experimental_workflow": f"{_what_was_tested(run)}. Groups were compared by: {listed(grounds)}.",
        "execution_settings": f"Seed {run.seed}. Split: {run.split}." if run.learner else f"Seed {run.seed}.",
        "reproducibility_explanation": f"Run with {libraries}. In the project's audit trail, the result "
        f"has the digest {run.result.digest}.",
    }


def _model(entry: Entry, run: Run) -> tuple[list[str], Metadata]:
    return [_outcome(run)], {
        "type": _what_was_tested(run)[:256] if run.learner else "",
        "related_experiment": _identifiers(entry, kind=Kind.EXPERIMENT, source=run.pk),
        "relevant_resource": _identifiers(entry, kind=Kind.DATASET, source=run.dataset_id),
    }


def _learning_resource(entry: Entry, _source: None) -> tuple[list[str], Metadata]:
    return [], {"relevant_resource": _identifiers(entry, pk__in=entry.listing.about)}


_BUILDERS: dict[str, Callable[[Entry, Any], tuple[list[str], Metadata]]] = {
    Kind.DATASET: _dataset,
    Kind.EXPERIMENT: _experiment,
    Kind.MODEL: _model,
    Kind.LEARNING_RESOURCE: _learning_resource,
}
