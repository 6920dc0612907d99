"""Exactly what leaves for the catalogue.

It is built from typed text, counts and gaps. Nothing that comes from a table is in it: no cell, no group's
name, no column's name and no file's name.
"""

from typing import Any

from django.db.models import QuerySet

from compliance.publishing import catalogue
from compliance.publishing.models import Entry
from experimenter import selectors
from experimenter.core import report, wording
from experimenter.models import DatasetVersion, Run, Upload
from fbd_engine.core import canonical
from fbd_engine.core.text import counted, listed
from fbd_engine.models import Project

Kind = Entry.Kind
#: Every field that `body` can fill. An update replaces these, and leaves the others as they are.
FIELDS = {
    *("name", "description", "keyword", "license", "same_as", "version", "size", "type"),
    *("relevant_resource", "related_experiment"),
    *("experimental_workflow", "execution_settings", "reproducibility_explanation"),
}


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


def digest(sent: dict[str, Any]) -> str:
    return canonical.sha256(canonical.dumps(sent).encode())


def body(entry: Entry) -> dict[str, Any]:
    listing, source = entry.listing, source_of(entry)
    facts, fields = _BUILDERS[entry.kind](entry, source)
    keywords = [each.strip().lower() for each in listing.keywords.split(",") if each.strip()]
    found = {
        "name": listing.name,
        "description": {"plain": "\n\n".join([listing.description, *facts])},
        "keyword": list(dict.fromkeys([*keywords, entry.marker])),
        "license": listing.licence,
        # The catalogue would lower-case it in “relevant_link”.
        "same_as": listing.address,
    }
    return {name: value for name, value in (found | fields).items() if value}


def _identifiers(entry: Entry, **which: Any) -> list[str]:
    linked = current(entry.project).filter(**which).exclude(identifier="")
    return list(linked.values_list("identifier", flat=True))


def _dataset(_entry: Entry, dataset: DatasetVersion) -> tuple[list[str], dict[str, Any]]:
    facts = f"A table of {dataset.summary['rows']:,} rows and {dataset.summary['columns']:,} columns."
    facts += " The rows were generated, and describe no real people." * dataset.upload.generated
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
    verdict = wording.VERDICT_NAMES[run.verdict].lower() if run.verdict else "none"
    parts = [f"Result against the limits that the team chose: {verdict}."]
    if run.missing_grounds:
        parts.append(f"The data does not record {listed(run.missing_grounds)}, which the plan also tests.")
    if small := report.not_judged(run.result.content["audit"]):
        parts.append(f"{counted(len(small), 'group was', 'groups were')} too small to be judged.")
    if run.doubts:
        parts.append("The test rows may not be independent of the model, so they cannot bear a pass.")
    if run.dataset.upload.generated:
        parts.append("It was tested on generated rows, not on real people's.")
    return " ".join([*parts, "This is a statistical test, and no finding about the law."])


def _figures(run: Run) -> str:
    audit, lines = run.result.content["audit"], []
    measured = {check["metric"] for each in audit["groupings"] for check in each["checks"]}
    for metric in run.plan.content["metrics"]:
        if (key := metric["key"]) in measured:
            check = report.deciding(audit, key)[1]
            span = f" (interval {span})" if (span := wording.interval(check)) else ""
            verdict = f" {wording.VERDICT_NAMES[check['verdict']]}." if check["verdict"] else ""
            span += ", set by a group too small to judge" * ("without_small_groups" in check)
            limit = wording.limit_text(key, check["limit"])
            lines.append(
                f"{metric['label']}: {wording.amount(key, check['value'])}{span}. Limit: {limit}.{verdict}"
            )
    return "\n".join(["For each metric, the comparison of groups that decides it:", *lines])


def _experiment(entry: Entry, run: Run) -> tuple[list[str], dict[str, Any]]:
    grounds = [label for key, label in run.plan.tested_grounds.items() if key in run.dataset.grounds]
    libraries = ", ".join(f"{name} {version}" for name, version in run.result.libraries.items())
    return [_outcome(run), _figures(run)], {
        "relevant_resource": _identifiers(entry, kind=Kind.DATASET, source=run.dataset_id),
        "experimental_workflow": f"{_what_was_tested(run)}. Groups were compared by: {listed(grounds)}.",
        "execution_settings": f"Seed {run.seed}." + f" Split: {run.split}." * bool(run.learner),
        "reproducibility_explanation": f"Run with {libraries}. In the project's audit trail, the result "
        f"has the digest {run.result.digest}.",
    }


def _model(entry: Entry, run: Run) -> tuple[list[str], dict[str, Any]]:
    return [_outcome(run)], {
        "type": _what_was_tested(run)[:256] if run.learner else "",
        "related_experiment": _identifiers(entry, kind=Kind.EXPERIMENT, source=run.pk),
        "relevant_resource": _identifiers(entry, kind=Kind.DATASET, source=run.dataset_id),
    }


def _learning_resource(entry: Entry, _source: None) -> tuple[list[str], dict[str, Any]]:
    return [], {"relevant_resource": _identifiers(entry, pk__in=entry.listing.about)}


_BUILDERS: dict[str, Any] = {
    Kind.DATASET: _dataset,
    Kind.EXPERIMENT: _experiment,
    Kind.MODEL: _model,
    Kind.LEARNING_RESOURCE: _learning_resource,
}
