"""Everything the engine calls in the apps above it, named by dotted path.

These are plain tables, not registrations, so a missing entry shows in review and a broken one
fails the system check.
"""

from collections.abc import Iterator

from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.phases import Phase
from fbd_engine.core.requirements import Requirement

_NOMINATED = "experimenter.selectors.nomination"

#: What each gate requires, in the order of the work. A pack chooses its questions by their conditions.
GATES: dict[Phase, list[Requirement]] = {
    Phase.SCOPING: [
        Requirement("classification", "fairbridge.gates.scoping_answered"),
        Requirement("class", "fairbridge.gates.use_not_prohibited"),
        Requirement(
            "stakeholders", "fairbridge.gates.stakeholders_identified", "unless_exempt", _("Stakeholders")
        ),
        Requirement("readiness", "fairbridge.gates.readiness_answered"),
    ],
    Phase.RISK: [
        Requirement("risk_questions", "fairbridge.gates.risk_questions_answered"),
        Requirement("risks", "fairbridge.gates.risks_recorded", "unless_exempt", _("Risk register")),
        Requirement(
            "harms", "fairbridge.gates.harms_assessed", "if_required", _("Harms to fundamental rights")
        ),
        Requirement("plan", "fairbridge.gates.plan_adopted"),
    ],
    Phase.DEVELOPMENT: [
        Requirement(
            "supplier", "compliance.suppliers.gates.papers_checked", "if_required", _("The supplier's papers")
        ),
        Requirement("data", "experimenter.gates.data_confirmed", "unless_exempt", _("Test data"), _NOMINATED),
        Requirement(
            "raters",
            "experimenter.labels.gates.raters_audited",
            "unless_exempt",
            _("A check on who labelled the data"),
        ),
        Requirement(
            "curation",
            "experimenter.labels.gates.curation_logged",
            "unless_exempt",
            _("A log of edits to the data"),
        ),
        Requirement(
            "run", "experimenter.gates.run_nominated", "unless_exempt", _("A test of the system"), _NOMINATED
        ),
        Requirement("probe", "synthetic.probes.gates.prompt_pinned"),
        Requirement("withdrawn", "experimenter.gates.withdrawal_disclosed"),
        Requirement("limits", "experimenter.gates.candidate_meets_plan"),
        Requirement("causes", "experimenter.causes.checks"),
        Requirement("accuracy", "experimenter.accuracy.threshold_met", "if_required", _("Accuracy")),
        Requirement("real_rows", "synthetic.gates.tested_on_real_rows"),
        Requirement("development_questions", "fairbridge.gates.development_questions_answered"),
        Requirement(
            "stress",
            "synthetic.gates.stress_tested",
            "unless_exempt",
            _("Stress test"),
            "synthetic.selectors.gate_test",
        ),
    ],
    Phase.DEPLOYMENT: [
        Requirement("retrain", "compliance.retraining.gates.retrain_compared"),
        Requirement("tasks", "fairbridge.gates.tasks_addressed"),
        Requirement("monitoring_plan", "experimenter.monitoring.gates.monitoring_planned"),
        Requirement("statements", "compliance.gates.statements_written"),
        Requirement(
            "provider_file",
            "compliance.provider.gates.file_complete",
            "if_required",
            _("The provider's file"),
        ),
        Requirement("documents", "compliance.gates.documents_ready"),
    ],
    # Monitoring has nothing to pass. Its checks only report.
    Phase.MONITORING: [
        Requirement("attention", "experimenter.monitoring.gates.needs_attention"),
        Requirement("live_results", "experimenter.monitoring.gates.latest_results"),
    ],
    Phase.REEVALUATION: [
        Requirement("confirmation", "experimenter.monitoring.gates.answers_confirmed"),
        Requirement("decision", "fbd_engine.gates.decision_recorded"),
        Requirement("continuing", "experimenter.monitoring.gates.monitoring_supports_continuing"),
        Requirement("events", "experimenter.monitoring.gates.events_disclosed"),
    ],
}

#: Takes a cycle, and returns the `Rulings` of its packs on those requirements.
RULINGS = "fairbridge.selectors.rulings"

#: Takes a cycle, and returns its `fbd_engine.endings.Ending` if it is on the short path.
ENDING = "compliance.endings.ending"
#: Takes a cycle and a phase that lacks its approval, and tells whether the team may work in the next one.
MAY_GO_PAST = "compliance.endings.may_go_past"

#: Returns the answers that the organisation gave once, for every project to confirm.
ORGANISATION_ANSWERS = "compliance.organisation.selectors.answers"

#: Checked after the deployment approval, before a release is recorded.
RELEASE_CHECKS = ["compliance.gates.documents_issued"]

#: Takes a cycle, and returns an unsaved record of the data that its release was tested on, and a summary.
BASELINE = "experimenter.monitoring.services.plans.measure_baseline"
#: Takes a cycle, and returns the digest of the model that it puts forward, or None if that is not known.
MODEL_DIGEST = "experimenter.candidate.digest_put_forward"

#: Each takes a project, and yields what is wrong with the totals that it keeps outside its records. The
#: first also takes its records, its trail and the trusted keys. The second reads files, so it is slow.
TOTALS_CHECK = "experimenter.monitoring.seals.problems"
TOTALS_RECOUNT = "experimenter.monitoring.recount.problems"

#: Takes a run, and returns its `experimenter.monitoring.repeats.Repeated` if its test can be made again.
REPEATED_TEST = "synthetic.probes.services.watching.repeated"

#: A panel that the overview shows too.
QUICK_AUDITS = "experimenter.views.panels.quick_audits"

#: Each takes a request, and returns the HTML that sums up the phase's work.
PANELS: dict[Phase, list[str]] = {
    Phase.SCOPING: [
        "compliance.organisation.views.panel",
        "compliance.views.panels.way_back",
        "fairbridge.views.panels.classification",
        QUICK_AUDITS,
    ],
    Phase.RISK: ["fairbridge.views.panels.plan"],
    Phase.DEVELOPMENT: [
        "fairbridge.views.panels.findings",
        "compliance.suppliers.views.papers.panel",
        "experimenter.views.panels.own_test",
        "synthetic.probes.views.panel",
        "fbd_engine.views.work.folded",
    ],
    Phase.DEPLOYMENT: [
        "compliance.organisation.views.panel",
        "compliance.views.panels.documents",
        "fbd_engine.views.lifecycle.releases_panel",
        "compliance.suppliers.views.packs.panel",
    ],
    Phase.MONITORING: [
        "experimenter.monitoring.views.dashboard.panel",
        "synthetic.probes.views.repeats_panel",
        "compliance.explanations.views.panel",
    ],
    Phase.REEVALUATION: ["fbd_engine.views.lifecycle.reevaluations_panel"],
}

#: By their route, the panels of the pages Data and Runs.
WORK = {
    "data": [
        "experimenter.views.panels.datasets",
        "experimenter.labels.views.curation.panel",
        "synthetic.views.panels.generations",
    ],
    "runs": [
        "compliance.retraining.views.panel",
        "experimenter.views.panels.runs",
        "synthetic.views.panels.stress_tests",
    ],
}

#: Takes a cycle, and returns its datasets. The menu offers Data and Runs to any team that has some.
DATASETS = "experimenter.selectors.datasets"

#: Called inside the transaction that opens a cycle, with the new cycle and the last one.
CYCLE_STARTERS = [
    "fairbridge.services.cycles.start",
    "compliance.services.languages.start",
    "compliance.services.statements.carry_over",
    "compliance.suppliers.services.carry_over",
]

#: Each takes a review, inside the transaction that records it.
REVIEWED = [
    "experimenter.monitoring.services.notices.tell_of_review",
    "compliance.retraining.steps.after_review",
]
#: Takes a cycle and a phase. If that is reviewed together with another, it gives the page on which.
JOINT_REVIEW = "compliance.retraining.standing.review_address"
#: Takes a cycle and a job, inside the transaction that stores the job's result.
JOB_DONE = "compliance.retraining.steps.after_job"

#: Takes a cycle, and returns what its runs found, for FairBridge to follow up.
OBSERVER = "experimenter.selectors.observations"

#: Takes a cycle, and tells whether any result exists in it.
HAS_RESULTS = "experimenter.selectors.has_results"
#: Gives the datasets that the generator made, each with the ``source_id`` of the one that it learned from.
GENERATED_DATASETS = "synthetic.selectors.generated_datasets"

#: Job kind to a `fbd_engine.services.jobs.Handler`.
JOBS = {
    "run": "experimenter.services.runs.perform",
    "comparison": "experimenter.services.comparisons.perform",
    "analysis": "experimenter.services.analyses.perform",
    "generation": "synthetic.services.generations.perform",
    "stress": "synthetic.services.stress.perform",
    "probe": "synthetic.probes.services.asking.perform",
    "raters": "experimenter.labels.services.ratings.perform",
    "document": "compliance.services.documents.perform",
    "retrain": "compliance.retraining.steps.compare",
    "release": "compliance.retraining.steps.release",
}

#: Takes a job, and returns the address of the page on which it can be asked for again.
JOB_FORM = "experimenter.selectors.form_of"

#: The kinds whose handlers offer parts to other workers, through `fbd_engine.services.parts`.
SHARED_JOBS = ("comparison", "stress")

#: The schedule. Each is called with no arguments, every half lease, beside each web server.
PERIODIC = [
    "experimenter.monitoring.services.schedule.watch_projects",
    "experimenter.monitoring.services.schedule.remind",
    "synthetic.probes.services.watching.repeat_due",
    "experimenter.monitoring.services.deliveries.send_due",
    "compliance.services.short_path.remind",
    "compliance.desk.standing.refresh_all",
    "compliance.publishing.steps.follow",
    "compliance.explanations.reminders.remind",
    "fbd_engine.services.throttling.forget_old",
    "fbd_engine.scrubbing.scrub",
]

#: Tables from an audit action to its sentence. An action that is in none cannot be logged.
WORDING = [
    "fbd_engine.events.WORDING",
    "fairbridge.events.WORDING",
    "experimenter.events.WORDING",
    "experimenter.labels.events.WORDING",
    "experimenter.monitoring.events.WORDING",
    "synthetic.events.WORDING",
    "synthetic.probes.events.WORDING",
    "compliance.events.WORDING",
    "compliance.desk.events.WORDING",
    "compliance.publishing.events.WORDING",
    "compliance.suppliers.events.WORDING",
    "compliance.explanations.events.WORDING",
]


def requirements() -> dict[str, tuple[Phase, Requirement]]:
    return {requirement.key: (phase, requirement) for phase in Phase for requirement in GATES[phase]}


def every_path() -> Iterator[str]:
    for phase in Phase:
        for requirement in GATES[phase]:
            yield from filter(None, [requirement.check, requirement.volunteered])
        yield from PANELS[phase]
    for panels in WORK.values():
        yield from panels
    yield from (
        RULINGS,
        DATASETS,
        ENDING,
        MAY_GO_PAST,
        ORGANISATION_ANSWERS,
        BASELINE,
        REPEATED_TEST,
        TOTALS_CHECK,
        TOTALS_RECOUNT,
        *REVIEWED,
        JOINT_REVIEW,
        JOB_DONE,
        MODEL_DIGEST,
        JOB_FORM,
        OBSERVER,
        HAS_RESULTS,
        GENERATED_DATASETS,
        *RELEASE_CHECKS,
        *CYCLE_STARTERS,
        *JOBS.values(),
        *PERIODIC,
        *WORDING,
    )
