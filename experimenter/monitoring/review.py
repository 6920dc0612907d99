"""What a re-evaluation looks at: the law, the data and the results, then and now."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from experimenter.core import verdicts, wording
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Batch, Modification
from experimenter.monitoring.series import Series, obstacle
from fairbridge import selectors as rules
from fairbridge.core import differences
from fairbridge.core.rulebook import Rulebook
from fairbridge.gates import SECTION_NAMES
from fairbridge.models import Answer, PackPin
from fbd_engine import progress
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Release


def digest_of(book: Rulebook) -> str:
    return canonical.digest("content", book.versions)


def installed_digest() -> str:
    """Empty if a pack is broken, which the Rules page explains."""
    paths = sorted((settings.DATA_DIR / "packs").glob("*.y*ml"))
    return _installed_digest(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths))


@lru_cache(maxsize=1)
def _installed_digest(_own_packs: tuple[Any, ...]) -> str:
    try:
        return digest_of(rules.installed_rules())
    except InputError:
        return ""


def answers_digest(cycle: Cycle) -> str:
    return canonical.digest("content", {key: str(each.pk) for key, each in rules.answers(cycle).items()})


def live_results(series: Series) -> dict[str, Any]:
    """Every period since the last re-evaluation together, so that many small ones can add up to a pass."""
    last = progress.last_reevaluated(series.project)
    figures = series.together(last.created.date() if last and last.seq > series.release.seq else None)
    if figures is None:
        return {"n": 0, "verdict": "not_computable", "findings": [], "groupings": []}
    findings = figures["findings"]
    if missing := series.run.missing_grounds:
        words = _("The plan tests {grounds}, but no column records it.").format(grounds=listed(missing))
        findings.append({"metric": "", "label": _("Grounds"), "verdict": "not_computable", "finding": words})
    batches = selectors.unreviewed(series.project, Batch).filter(release__number__gte=series.release.number)
    if batches.filter(generated=True).exists():
        words = _("Some batches were generated, so they cannot show how real people are treated.")
        findings.append(
            {"metric": "", "label": _("Real cases"), "verdict": "not_computable", "finding": words}
        )
    shares = [
        {
            "by": each["by"][0],
            "shares": [[group["values"], group["share"]["value"]] for group in each["groups"]],
        }
        for each in figures["groupings"]
        if "groups" in each
    ]
    verdict = verdicts.worst([each["verdict"] for each in findings]) or "not_computable"
    return {"n": figures["n"], "verdict": verdict, "findings": findings, "groupings": shares}


def since_release(cycle: Cycle, release: Release) -> dict[str, Any]:
    series = Series.of(release)
    live, tested = live_results(series), series.run.result.content["audit"]
    now = {each["metric"]: each for each in live["findings"]}
    latest = series.periods.exclude(assessed=0).only("start", "figures").last()
    modifications = Modification.objects.filter(cycle__project=cycle.project, seq__gt=release.seq)
    return {
        "release": release.number,
        "law": _law(cycle, release),
        "data": {
            "live_rows": live["n"],
            "groups": [] if obstacle(series.run) else _groups(series, live),
            "period": latest and series.period_name(latest.start),
            "drift": latest.figures["drift"] if latest and latest.figures else [],
        },
        "results": [{"tested": each, "live": now.get(each["metric"])} for each in series.findings(tested)],
        "modifications": list(modifications.values("created", "description", "substantial")),
        "answers": _answers(cycle, release),
        "digest": answers_digest(cycle),
    }


def _law(cycle: Cycle, release: Release) -> dict[str, Any]:
    pin = PackPin.objects.filter(cycle=release.cycle, seq__lt=release.seq).last()
    assert pin is not None
    try:
        then, book = pin.rulebook(), rules.installed_rules()
    except InputError as error:
        return {"as_of": pin.as_of, "problem": str(error), "changes": [], "effects": []}
    before, after = rules.evaluate(cycle, then, pin.as_of), rules.evaluate(cycle, book, cycle.today)
    return {
        "as_of": pin.as_of,
        "changes": differences.between_books(then, book),
        "effects": differences.between_conclusions(before, after),
    }


def _groups(series: Series, live: dict[str, Any]) -> list[dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}

    def row(column: str, label: str | None) -> dict[str, Any]:
        name = wording.group_name({"values": {column: label}})
        empty = {"column": column, "name": name, "tested": 0, "live": 0 if live["n"] else None}
        return found.setdefault(f"{column}\n{name}".casefold(), empty)

    for column, sizes in series.baseline.groups.items():
        for label, n in sizes:
            row(column, label)["tested"] = n / series.baseline.rows
    for each in live["groupings"]:
        for labels, share in each["shares"]:
            row(each["by"], labels[each["by"]])["live"] = share
    return sorted(found.values(), key=lambda each: each["column"])


def _answers(cycle: Cycle, release: Release) -> list[dict[str, Any]]:
    then = {each.key: each.value for each in Answer.objects.filter(cycle=release.cycle, seq__lt=release.seq)}
    found, now = rules.evaluation(cycle), rules.answers(cycle)
    return [
        dict(zip(("question", "answer"), rules.answer_in_full(cycle, key), strict=True))
        | {
            "section": str(found.book.page_of[key].section),
            "section_name": str(SECTION_NAMES[found.book.page_of[key].section]),
            "changed": then.get(key) != now[key].value,
        }
        for key in found.book.questions
        if key in found.counted and key in now
    ]


def unassessed_modifications(release: Release) -> list[Modification]:
    """Substantial ones that came after the release's run was first put in service."""
    project, run = release.cycle.project, release.manifest["run"]["record"]
    first = next(each for each in selectors.releases(project) if each.manifest["run"]["record"] == run)
    return list(Modification.objects.filter(cycle__project=project, substantial=True, seq__gt=first.seq))
