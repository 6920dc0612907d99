from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.training import catalogue
from experimenter.models import Comparison, ComparisonResult, DatasetVersion, Run
from experimenter.services import setups
from fairbridge.models import Plan
from fbd_engine import titles
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import quoted
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger, parts

MOST_CANDIDATES = 40


def blocked(plan: Plan) -> set[str]:
    """The mitigations that the plan rules out, and so are not even simulated."""
    return {
        mitigation["key"] for mitigation in plan.content["mitigations"] if mitigation["stance"] == "block"
    }


def usual_learner(run: Run) -> str | None:
    """What to compare mitigations on, after this run. The team's own scores, if only cutoffs may change."""
    if run.learner:
        return run.learner
    retrains = any(
        method.stage != "after" and method.family in run.plan.mitigations
        for method in catalogue.methods_for(run.plan.output).values()
    )
    if run.dataset.has_scores and not (retrains and run.dataset.can_train):
        return "scores"
    return "boosting" if run.dataset.can_train else None


def compare_after(project: Project, run: Run, *, actor: User) -> Comparison:
    """The plan's quick mitigations, on a run's data and model."""
    setup = run.same_setup()
    setup["learner"] = usual_learner(run) or ""
    del setup["plan"]
    return start_comparison(project, actor=actor, **setup)


def start_comparison(
    project: Project, dataset: DatasetVersion, *, actor: User, methods: Sequence[str] = (), **setup: Any
) -> Comparison:
    """``setup`` is as for `setups.prepare`. With no ``methods``, the plan's quick ones are compared."""
    if not (setup.get("learner") or setup.get("pipeline")):
        raise InputError(
            _("A comparison needs a model: a learner, the table's scores or a pipeline."), field="learner"
        )
    comparison = setups.prepare(Comparison(dataset=dataset), project, actor=actor, **setup)
    plan = comparison.plan
    chains = [
        catalogue.chain(name, plan.output)
        for name in methods or catalogue.usual_methods(plan.limits, plan.mitigations, plan.output)
    ]
    if not chains:
        raise Blocked(
            _("The plan names no mitigation. Say what you can change, in the risk assessment's questions.")
        )
    if barred := sorted(
        {method.key for chain in chains for method in chain if method.family in blocked(plan)}
    ):
        raise InputError(_("The plan rules out {keys}.").format(keys=quoted(barred)), field="methods")
    comparison.methods = catalogue.with_rivals(
        [catalogue.key_of(chain) for chain in chains], plan.output, blocked(plan)
    )
    if len(comparison.methods) > MOST_CANDIDATES:
        raise InputError(
            _("Compare at most {most} candidates at a time.").format(most=MOST_CANDIDATES), field="methods"
        )
    with ledger.writing(project, actor=actor) as cycle:
        setups.require_current(cycle, comparison)
        comparison.signed_off = sorted({signed.method for signed in plan.opinions})
        same = comparison.same_setup() | {"methods": comparison.methods, "signed_off": comparison.signed_off}
        if earlier := Comparison.objects.filter(**same, job__state__in=[*Job.ACTIVE, Job.State.DONE]).first():
            return earlier
        comparison.number = Comparison.objects.filter(cycle__project=project).count() + 1
        comparison.job = jobs.start(
            cycle,
            actor=actor,
            kind="comparison",
            title=titles.in_english(comparison),
            link=project.url("comparison", comparison.pk),
            arguments={"comparison": str(comparison.pk)},
        )
        ledger.log(cycle, actor, "run.started", comparison, title=titles.in_english(comparison))
    return comparison


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    from experimenter.core.models import sandbox
    from experimenter.core.training.comparison import compare
    from experimenter.core.training.recommending import Policy
    from experimenter.core.training.studies import study_of

    comparison = Comparison.objects.get(pk=job.arguments["comparison"])
    policy = Policy(families=comparison.plan.mitigations, signed_off=comparison.signed_off)
    report(5, _("Reading the table"))
    with sandbox.session():
        study = study_of(setups.frame_of(comparison), setups.experiment_of(comparison))
        leaderboard = compare(study, comparison.methods, policy, report, parts.spread_of(job))[0]
    result = ComparisonResult(
        comparison=comparison, content=leaderboard.stored(), libraries=library_versions()
    )

    def commit(cycle: Cycle) -> None:
        ledger.log(cycle, None, "analysis.finished", result, title=titles.in_english(comparison))

    return commit
