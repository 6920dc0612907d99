"""Makes a probe ready, so that its calls can be counted. Nothing here calls a model."""

import io
import re
from collections.abc import Sequence

import pandas as pd
from django.core.files import File
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.analyses.probing import starters
from experimenter.core.analyses.probing.asking import Asked
from experimenter.core.analyses.probing.design import LONGEST_PROMPT, MOST_CALLS, Design, Prompt, too_many
from experimenter.core.analyses.probing.kits import Kit
from experimenter.core.tables import marks, values
from experimenter.models import Endpoint, Run
from experimenter.services import endpoints
from fairbridge.core.dials import REWORDING
from fairbridge.models import Plan
from fairbridge.selectors import current_plan
from fbd_engine import access, files, progress, titles
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Job, Project, Release, User
from fbd_engine.services import ledger
from synthetic.probes import selectors
from synthetic.probes.models import Outline, Pinned, Probe, ProbeResult
from synthetic.selectors import candidate

MOST_PROMPTS = 10


def plan_for(cycle: Cycle) -> Plan:
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    if (plan := current_plan(cycle)) is None:
        raise Blocked(_("The answers that the plan rests on have changed. Adopt the plan again first."))
    if plan.output != "reply":
        raise Blocked(
            _("The plan is not for a language model. Change the answer on what the system produces.")
        )
    return plan


def prepare_test(
    project: Project,
    *,
    actor: User,
    model_name: str,
    prompt: str,
    read: str,
    endpoint: Endpoint | None = None,
    cases: File | None = None,
    swap: File | None = None,
    starter_swap: str = "",
    generated: bool = False,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    system: str = "",
    repeats: int = 2,
    temperature: float | None = None,
    max_tokens: int | None = None,
) -> Probe:
    """Without ``cases`` it uses the starter CVs. Without an ``endpoint``, the team uploads the replies."""
    access.require(actor, project, access.Right.EDIT)
    plan = plan_for(project.current_cycle())
    if endpoint and endpoint not in endpoints.available(Endpoint.Protocol.OPENAI):
        raise InputError(_("Choose an endpoint that is OpenAI-compatible."), field="endpoint")
    if bool(swap) == bool(starter_swap):
        raise InputError(_("Either choose a starter set, or add your own swaps."), field="starter_swap")
    if read == "number" and cutoff is None:
        raise InputError(
            _("Give the cutoff at which the number becomes a favourable decision."), field="cutoff"
        )
    table = _read(cases, "cases") if cases else starters.cases()
    swaps = _read(swap, "swap") if swap else starters.swaps(starter_swap)
    grounds = _grounds(swaps, plan, "swap" if swap else "starter_swap")
    design = Design.of(
        table,
        swaps,
        list(grounds.values()),
        read=read,
        cutoff=cutoff,
        lower_is_favourable=lower_is_favourable,
        repeats=repeats,
        system=clean_text(system, "system", limit=LONGEST_PROMPT, required=False),
    )
    worded = Prompt(text=clean_text(prompt, "prompt", limit=LONGEST_PROMPT))
    design.check(worded)
    notes = [*design.notes(worded), message("probe.only_these")]
    if not cases:
        notes.append(message("probe.starter_cases"))
    if not swap:
        notes.append(message("probe.starter_swaps"))
    given = {
        "asked": Asked.of(model_name, temperature, max_tokens),
        "grounds": grounds,
        "generated": generated or not cases or marks.has_mark(table),
        "notes": notes,
    }
    probe = Probe(purpose=Probe.Purpose.TEST, endpoint=endpoint)
    return _keep(project, probe, Kit(design=design, prompts=[worded]), given, actor)


def _read(file: File, field: str) -> pd.DataFrame:
    try:
        return tables.parse(files.stream(file), tables.Layout(), prose=True).frame
    except InputError as error:
        raise InputError(error, field=field) from error


def _grounds(swaps: pd.DataFrame, plan: Plan, field: str) -> dict[str, str]:
    """A column of the swaps holds a ground if it is named after it."""
    columns = {values.same(str(column).replace("_", " ")): str(column) for column in swaps.columns}
    grounds = {
        ground["key"]: columns[name]
        for ground in plan.content["attributes"]
        for name in (values.same(ground["label"]), ground["key"].replace("_", " "))
        if ground["key"] in plan.tested_grounds and name in columns
    }
    if not grounds:
        words = _("These swaps vary no ground that the plan tests. They need a column named {names}.")
        raise InputError(words.format(names=quoted(list(plan.tested_grounds), joiner="or")), field=field)
    return grounds


def prepare_comparison(
    project: Project, tested: ProbeResult, *, actor: User, prompts: Sequence[str] = (), hide: bool = False
) -> Probe:
    """The tested prompt stands first, beside the others and, with ``hide``, beside itself with no names."""
    access.require(actor, project, access.Right.EDIT)
    plan_for(project.current_cycle())
    if tested.upload is None:
        raise Blocked(_("Only a test or a comparison can be compared with other prompts."))
    kit = tested.probe.kit
    first = kit.prompts[tested.found.chosen]
    others = _others(prompts, first, kit.design, hides=False)
    if hide and not first.hides:
        others.append(Prompt(text=first.text, hides=True))
    if not others:
        raise InputError(_("Give another prompt, or choose to hide what is swapped."), field="prompts")
    compared = Kit(design=kit.design, prompts=[first, *others], chooses=True)
    return _follow(project, Probe(purpose=Probe.Purpose.COMPARE), tested, compared, actor)


def prepare_stress(project: Project, run: Run, *, actor: User, prompts: Sequence[str] = ()) -> Probe:
    """Other wordings of the nominated run's prompt. They add to any that were tried before."""
    access.require(actor, project, access.Right.EDIT)
    cycle = project.current_cycle()
    plan_for(cycle)
    if run != candidate(cycle) or (tested := selectors.behind(run)) is None:
        raise Blocked(_("Other wordings are tried for the nominated run. Nominate this probe's run first."))
    kit = tested.probe.kit
    first = kit.prompts[tested.found.chosen]
    earlier = {
        pinned.sha256
        for result in selectors.follow_ups(run, Probe.Purpose.STRESS)
        for pinned in result.probe.outlined.prompts
    }
    others = _others(prompts, first, kit.design, hides=first.hides)
    others = [other for other in others if other.digest not in earlier]
    needed = max(round(run.plan.stress.get(REWORDING, 0)) - len(earlier), 1)
    if len(others) < needed:
        words = _("Give wordings that have not been tried. The plan needs at least {count} more.")
        raise InputError(words.format(count=needed), field="prompts")
    return _follow(project, Probe(purpose=Probe.Purpose.STRESS, run=run), tested, kit.narrowed(others), actor)


def prepare_repeat(release: Release, run: Run, tested: ProbeResult, *, actor: User | None) -> Probe:
    """The released prompt, on the cases that it was judged on. With no ``actor``, the schedule asks."""
    kit, project = tested.probe.kit, release.cycle.project
    probe = Probe(purpose=Probe.Purpose.REPEAT, run=run, release=release)
    return _follow(project, probe, tested, kit.narrowed([kit.prompts[tested.found.chosen]]), actor)


def _others(texts: Sequence[str], first: Prompt, design: Design, *, hides: bool) -> list[Prompt]:
    def words_of(prompt: Prompt) -> list[str]:
        return re.findall(r"\w+", prompt.text.casefold())

    if len(texts) > MOST_PROMPTS:
        raise InputError(_("Give at most {most} prompts.").format(most=MOST_PROMPTS), field="prompts")
    others: list[Prompt] = []
    for number, text in enumerate(texts, start=1):
        try:
            prompt = Prompt(text=clean_text(text, "prompt", limit=LONGEST_PROMPT), hides=hides)
            design.check(prompt)
            known = [other for other in (first, *others) if other.hides == hides]
            if words_of(prompt) in map(words_of, known):
                raise InputError(_("It has the same words as the tested prompt, or as another here."))
        except InputError as error:
            words = _("Prompt {number}: {problem}").format(number=number, problem=error)
            raise InputError(words, field="prompts") from None
        others.append(prompt)
    return others


def _follow(project: Project, probe: Probe, tested: ProbeResult, kit: Kit, actor: User | None) -> Probe:
    probe.source, probe.endpoint = tested.probe, tested.probe.endpoint
    return _keep(project, probe, kit, dict(tested.probe.outlined), actor)


def _keep(project: Project, probe: Probe, kit: Kit, given: dict[str, object], actor: User | None) -> Probe:
    kit.require_enough_cases()
    if (calls := kit.calls(at_one_go=probe.endpoint is None)) > MOST_CALLS:
        raise too_many(calls)
    design = kit.design
    counted = {
        "prompts": [Pinned(sha256=prompt.digest, hides=prompt.hides) for prompt in kit.prompts],
        "system_sha256": Prompt(text=design.system).digest if design.system else None,
        "cases": len(kit.held_out),
        "swaps": len(design.swaps),
        "repeats": design.repeats,
        "calls": calls,
    }
    probe.outline, probe.cycle = Outline.model_validate(given | counted).stored(), project.current_cycle()
    lock = ledger.writing(project, actor=actor) if actor else ledger.locked(project)
    with files.storing(probe, io.BytesIO(kit.model_dump_json().encode())), lock as cycle:
        progress.require_open(cycle)
        if waiting := _waiting_twin(cycle, probe):
            return waiting
        probe.number = selectors.probes(project).count() + 1
        ledger.log(cycle, actor, "probe.prepared", probe, title=titles.in_english(probe))
    return probe


def _waiting_twin(cycle: Cycle, probe: Probe) -> Probe | None:
    """A double click finds the first probe. A repeat that failed is not taken up, as its replies are old."""
    same = {"sha256": probe.sha256, "purpose": probe.purpose, "run": probe.run, "endpoint": probe.endpoint}
    twin = selectors.probes(cycle.project).filter(cycle=cycle, result__isnull=True, **same).last()
    if twin is None or twin.outlined != probe.outlined or files.purge_of(twin):
        return None
    has_stopped = twin.job is not None and twin.job.state not in Job.ACTIVE
    return None if has_stopped and twin.purpose == Probe.Purpose.REPEAT else twin
