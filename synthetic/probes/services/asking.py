"""Gets a probe its replies, from an endpoint or from an upload, and hands on what they show."""

import hashlib
import io
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict

import pandas as pd
from django.core.files import File
from django.http import FileResponse
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.analyses.probing.asking import Asker, Reply
from experimenter.core.analyses.probing.design import PROMPT, REPLY, as_csv
from experimenter.core.analyses.probing.examples import Example, examples
from experimenter.core.analyses.probing.kits import HELD_OUT, LAYOUT, WORDING, Ask, Probed
from experimenter.core.tables import marks, values
from experimenter.models import DatasetVersion, Upload
from experimenter.services import datasets, endpoints, runs, setups
from fairbridge.models import Plan
from fbd_engine import access, downloads, files, progress, titles
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger
from synthetic.probes import selectors
from synthetic.probes.models import KeptReply, Probe, ProbeResult
from synthetic.probes.services import preparing, rewording, watching
from synthetic.selectors import candidate

#: The column that ties an uploaded reply to its question.
QUESTION = "question"


def obstacle(cycle: Cycle, probe: Probe) -> str | None:
    """Why it cannot get its replies now."""
    if probe.outcome:
        return _("This probe has finished.")
    if files.purge_of(probe):
        return _("Its cases were purged. Prepare another probe.")
    if probe.purpose == Probe.Purpose.REPEAT:
        is_current = probe.release == progress.release_in_service(cycle.project)
        return None if is_current else _("Its release is no longer in service.")
    if probe.cycle_id != cycle.pk:
        return _("Its cycle has ended.")
    if probe.run and probe.run != candidate(cycle):
        return _("Its run is no longer the nominated one.")
    return None


def _require_waiting(cycle: Cycle, probe: Probe) -> None:
    progress.require_open(cycle)
    if problem := obstacle(cycle, selectors.probes(cycle.project).get(pk=probe.pk)):
        raise Blocked(problem)
    if probe.run is None:
        preparing.plan_for(cycle)


def send(project: Project, probe: Probe, *, actor: User, calls: int) -> Job:
    """``calls`` is the count that the team has accepted. A probe that stopped goes on from there."""
    with ledger.writing(project, actor=actor) as cycle:
        _require_waiting(cycle, probe)
        if probe.endpoint is None:
            raise Blocked(_("This probe has no endpoint. Download its prompts, and upload the replies."))
        if calls != probe.outlined.calls:
            words = _("This probe takes {count:,} calls. Confirm that number.")
            raise InputError(words.format(count=probe.outlined.calls), field="calls")
        endpoints.caller(probe.endpoint)
        return watching.enqueue(cycle, probe, actor, requested_by=actor)


def _ids(probe: Probe, position: int, questions: pd.DataFrame) -> list[str]:
    """They differ from probe to probe, so that old replies cannot pass for new ones."""
    places = (f"{probe.pk} {position} {place}" for place in questions.index)
    return [f"q{hashlib.sha256(place.encode()).hexdigest()[:14]}" for place in places]


def _questions(probe: Probe) -> pd.DataFrame:
    kit, parts = probe.kit, []
    for position, prompt in enumerate(kit.prompts):
        questions = kit.design.questions(prompt, kit.cases)
        system = {"system": kit.design.system} if kit.design.system else {}
        columns = {QUESTION: _ids(probe, position, questions), **system, PROMPT: list(questions[PROMPT])}
        parts.append(pd.DataFrame(columns | {REPLY: ""}))
    return pd.concat(parts, ignore_index=True)


def download(probe: Probe, *, actor: User) -> FileResponse:
    """The prompts with their replies or, until there are any, the prompts to put to the system."""
    project = probe.cycle.project
    access.require(actor, project, Right.ROWS)
    if probe.outcome:
        return downloads.stored(probe.outcome, actor=actor)
    name = f"probe-{probe.number}-prompts.csv"
    data = b"\xef\xbb\xbf" + as_csv(_questions(probe))
    return downloads.made(project, data, actor=actor, name=name, holds_rows=True)


def upload_replies(project: Project, probe: Probe, *, actor: User, file: File) -> Job:
    access.require(actor, project, Right.EDIT)
    if probe.endpoint:
        raise Blocked(_("This probe gets its replies from its endpoint."))
    try:
        replies = _uploaded(file, list(_questions(probe)[QUESTION]))
    except InputError as error:
        raise type(error)(error, field="file") from error
    with ledger.writing(project, actor=actor) as cycle:
        _require_waiting(cycle, probe)
        if not (probe.job and probe.job.is_active):
            probe.forget_rows()
            kept = (KeptReply(probe=probe, key=key, text=text) for key, text in replies.items())
            KeptReply.objects.bulk_create(kept, batch_size=500)
        return watching.enqueue(cycle, probe, actor, requested_by=actor)


def _uploaded(file: File, wanted: Sequence[str]) -> dict[str, str]:
    frame = tables.parse(files.stream(file), tables.Layout(), columns=[QUESTION, REPLY], prose=True).frame
    given = frame[QUESTION].astype(str)
    if unknown := sorted(set(given) - set(wanted)):
        words = _("{ids} is not a question of this probe. Answer the file that this probe gives.")
        raise InputError(words.format(ids=quoted(unknown, most=3)))
    if twice := sorted(set(given[given.duplicated()])):
        raise InputError(_("{ids} has more than one row. Keep one.").format(ids=quoted(twice, most=3)))
    if lacking := sorted(set(wanted) - set(given)):
        words = _("{ids} has no row. Give every question one, with an empty reply if the system refused.")
        raise InputError(words.format(ids=quoted(lacking, most=3)))
    texts = [clean_text(str(text), "reply", limit=200_000, required=False) for text in frame[REPLY]]
    if not any(texts):
        raise InputError(_("The column “reply” is empty. Fill in what the system replied."))
    return dict(zip(given, texts, strict=True))


class _Rows:
    """A probe's kept replies."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe

    def load(self) -> Mapping[str, Reply]:
        return {row.key: Reply.model_validate(row, from_attributes=True) for row in self.probe.kept.all()}

    def add(self, key: str, reply: Reply) -> None:
        row = KeptReply(probe=self.probe, key=key, **dict(reply))
        KeptReply.objects.bulk_create([row], ignore_conflicts=True)


def _progress(job: Job, probe: Probe, report: jobs.Report) -> Callable[[int], None]:
    calls, told = probe.outlined.calls, 0.0

    def tell(done: int) -> None:
        nonlocal told
        if not jobs.beat(job):
            raise Blocked(_("The probe was stopped."))
        if files.purge_of(probe):
            raise Blocked(_("Its cases were purged. Prepare another probe."))
        if time.monotonic() - told > 1:
            told = time.monotonic()
            report(95 * done // calls, _("{done:,} of {calls:,} replies").format(done=done, calls=calls))

    return tell


def _replies(job: Job, probe: Probe, report: jobs.Report) -> tuple[Ask, Asker | None]:
    if probe.endpoint is None:
        kept = _Rows(probe).load()
        return lambda position, questions: [kept[key].text for key in _ids(probe, position, questions)], None
    caller, tell = endpoints.caller(probe.endpoint), _progress(job, probe, report)
    asker = Asker(caller, probe.outlined.asked, probe.kit.design.system, _Rows(probe), tell)
    return lambda _position, questions: asker.ask(list(questions[PROMPT])), asker


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    probe = selectors.probes(job.project).get(pk=job.arguments["probe"])
    plan = probe.run.plan if probe.run else preparing.plan_for(job.project.current_cycle())
    try:
        roles = setups.roles_of(probe.run) if probe.run else probe.kit.design.roles
        ask, asker = _replies(job, probe, report)
        found, table = probe.kit.conduct(ask, roles, plan.limits, plan.primary)
    finally:
        if files.purge_of(probe):
            probe.forget_rows()
    if asker:
        notes = asker.notes(probe.kit.design.read)
        found = found.model_copy(update={"models": sorted(asker.models), "notes": notes})
    result = ProbeResult(probe=probe, cycle=probe.cycle, content=found.stored())
    transcript = b"\xef\xbb\xbf" + as_csv(marks.marked(table) if probe.outlined.generated else table)
    answers, dataset = (b"", None) if probe.run else _dataset(probe, table, plan, found)

    def commit(cycle: Cycle) -> None:
        _require_waiting(cycle, probe)
        with ExitStack() as stack:
            stack.enter_context(files.storing(result, io.BytesIO(transcript)))
            if dataset:
                stack.enter_context(files.storing(dataset.upload, io.BytesIO(answers)))
                result.upload = dataset.upload
            made = [dataset.upload, dataset] if dataset else []
            for record in made:
                record.author = job.requested_by
            ledger.log(
                cycle, None, "probe.finished", *made, result, subject=probe.pk, title=titles.in_english(probe)
            )
            probe.forget_rows()
            if dataset:
                runs.start_run(cycle.project, dataset, actor=job.requested_by)
            elif probe.purpose == Probe.Purpose.STRESS:
                rewording.record(cycle, probe, job)
            else:
                watching.raise_alerts(cycle, result)

    return commit


def _dataset(probe: Probe, table: pd.DataFrame, plan: Plan, found: Probed) -> tuple[bytes, DatasetVersion]:
    outline, kit = probe.outlined, probe.kit
    data = as_csv(marks.marked(kit.answers(table)) if outline.generated else kit.answers(table))
    upload = Upload(
        cycle=probe.cycle,
        name=f"probe-{probe.number}-answers.csv",
        purpose=Upload.Purpose.DEVELOPMENT,
        generated=outline.generated,
        recognised_by=Upload.Sign.COLUMN if outline.generated else None,
        origin=selectors.origin(probe, found).stored(),
    )
    columns = asdict(kit.design.roles) | {"grounds": outline.grounds, "inputs": []}
    dataset = datasets.describe(upload, tables.parse(io.BytesIO(data), LAYOUT), columns, plan)
    dataset.version = 1
    return data, dataset


def examples_of(result: ProbeResult, *, actor: User) -> list[Example]:
    """From the prompt that fared worst, or from the chosen one on the held-out cases."""
    downloads.rows_shown(result, actor=actor)
    with files.opened(result) as file:
        table = tables.parse(file, LAYOUT, prose=True).frame.astype(str)
    if HELD_OUT in table:
        table = table[table[HELD_OUT] == "yes"]
    else:
        table = table[values.numbers(table[WORDING]) == rewording.worst_of(result.found.audits) + 1]
    roles = result.probe.kit.design.roles
    return examples(table.reset_index(drop=True), roles)
