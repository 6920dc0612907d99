"""The words for the evidence of every gate. Manifests store these keys, with their figures."""

from django.apps import apps
from django.utils import translation

from compliance.prompts import PROMPTS
from compliance.suppliers.models import PAPERS
from experimenter.core.training import catalogue
from fairbridge.core.classification import LABELS
from fairbridge.core.wording import in_sentence, shown
from fbd_engine import wiring
from fbd_engine.core.language import gettext, ngettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.messages import say
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import capital, in_passing, semicolons
from fbd_engine.core.verdicts import verdict_name
from fbd_engine.progress import PHASE_NAMES
from synthetic.core.sentences import requirement_label

SENTENCES = {
    "due_review": _("Look at its class again"),
    "due_at_once": _("Report serious incident {number} at once (Art 26(5)); known since {known}"),
    "due_report": _("Report serious incident {number} (Art 73)"),
    "due_planned": _("Planned: {duty:pack}"),
    "due_duty": _("Applies: {duty:pack}"),
    "due_class": _("The rules for its class apply"),
    "choice": "{choice:choice}",
    "sentences": "{sentences:sentences}",
    "lines": "{lines:lines}",
    "pack": "{words:pack}",
    "ground": "{ground:ground}",
    "ticked": "{options:semicolons}",
    "on_topic": _("{topic}. {question}"),
    "named": _("{name}: {words}"),
    "waiver": _("Waiver: {check}"),
    "waived_until": _("Until {date}: {reason}"),
    "requirement": "{requirement:requirement}",
    "exempt": _("Not required: {requirement:requirement}"),
    "cited": _("{says} ({source})"),
    "untested": _("Not tested here. {reason}"),
    "phase": _("{phase:phase}"),
    "approval": _("{phase:phase} approval"),
    "approved": _("Approved on {date} at {time} UTC."),
    "submitted": _("Submitted on {date} at {time} UTC, and to be approved before this phase."),
    # Scoping and risk assessment.
    "yes": _("Yes"),
    "no": _("No"),
    "not_ticked": _("No: {option}"),
    "ask_supplier": _("Not known: left to the supplier"),
    "note": _("Note: {note}"),
    "class": _("AI Act class"),
    "risk_class": "{risk:risk_class}",
    "risk_class_with_basis": _("{risk:risk_class} ({basis:commas})"),
    "classification_due": _("It is time to look at the system's class again"),
    "organisation_changed": _("Your organisation's details have changed. Choose whether to take them over"),
    "rules": _("Rules"),
    "packs": _("{count} packs, as of {date}"),
    "stakeholder": _("Stakeholder: {title}"),
    "engagement": _("{kind}. {involvement}: {engagement}"),
    "risk": _("Risk: {title}"),
    "risk_to": _("Risk: {title} ({group})"),
    "rating": _("{likelihood}, {severity:lower}"),
    "risk_and_measure": _("{rating}; with the measure: {residual:lower}. Owner: {owner}. Measure: {measure}"),
    "withdrawn": _("Withdrawn: {title}"),
    "plan": _("Fairness plan"),
    "plan_terms": _("Version {version}. Limits: {limits:semicolons}. Tested by: {grounds:commas}."),
    "plan_without_data": _(
        "Version {version}. No test is planned, since there is no data on any ground. "
        "Limits for a later one: {limits:semicolons}."
    ),
    "duty_done": _("In place since {day}. Owner: {owner}. {words}"),
    "duty_planned": _("Planned for {day}. Owner: {owner}. {words}"),
    "plan_stress": _("Stress: {levels:requirements}."),
    "unjustified_limit": _("Direct and unjustified parts {limit:g}"),
    "limit": _("{metric} {limit:g}"),
    # Development.
    "paper": "{paper:paper}",
    "supplied": _("{supplier} supplies {system}."),
    "supplier_within": _(
        "It reports gaps within its own limits by {groups:listed20}, a claim that was not checked here."
    ),
    "supplier_beyond": _("It tested by {groups:listed20}, and reports a gap beyond its own limits."),
    "supplier_unclear": _(
        "It tested by {groups:listed20}, and its results are inconclusive or name no limits."
    ),
    "supplier_no_population": _("It has not said whose data it tested on."),
    "supplier_left_out": _("It gave no results by {groups:listed20}."),
    "supplier_no_tests": _("It has given no test results for groups of people."),
    "supplier_unconfirmed": _("Nobody has confirmed that the imported pack is the supplier's."),
    "supplier_edited": _("The team changed the test results that the pack gave."),
    "papers_missing": _("Missing: {papers:semicolons}."),
    "papers_not_owed": _("Not called for, in the team's view: {papers:semicolons}."),
    "data_file": _("Data file"),
    "file": _("{name}, SHA-256 {digest}…"),
    "data": _("Data"),
    "dataset": _("{name}, version {version}"),
    "generated_dataset": _("{name}, version {version} (generated data)"),
    "dataset_rows": _("{title}, {rows:,} rows"),
    "nominated_run": _("Nominated run"),
    "run": _("Run {number}: {description}"),
    "audit_of_decisions": _("Audit of recorded decisions"),
    "audit_of_results": _("Audit of results"),
    "learner": "{learner:learner}",
    "pipeline": _("Pipeline {name}"),
    "own_model": _("{format} model {name}"),
    "endpoint": _("Endpoint {name}"),
    "trained": _("{model}, {methods:methods}"),
    "topped_up": _("{model}, {methods:methods}, topped up with generated rows"),
    "why_this_run": _("Why this run"),
    "result": _("Result"),
    "run_verdict": _("Run {number}: {verdict:verdict}"),
    "withdrawn_run": _("A test that was withdrawn"),
    "withdrawn_because": _(
        "Run {number} was put forward and then withdrawn. Its result: {verdict:verdict}. The team's reason: "
        "{reason}"
    ),
    "model_file": _("Model file"),
    "digest": _("SHA-256 {digest}…"),
    "sign_off": _("Legal sign-off"),
    "single_person": _("(Recorded in single-person mode.)"),
    "ratings": _("Ratings"),
    "no_ratings": _("No ratings"),
    "rater_audit": _("Rater audit"),
    "rater_audit_of": _("Rater audit {number}: {name}"),
    "stress_test": _("Stress test"),
    "stress_test_of": _("Stress test {number} of run {run}"),
    "stress_result": _("Stress result"),
    "corrective_action": _("Corrective action"),
    "remedy": _("Remedy"),
    # Deployment.
    "monitoring_plan": _("Monitoring plan"),
    "schedule": _(
        "Live decisions are checked {every:lower}, and {owner} is responsible. An alert is raised after "
        "{days:days} without data. The system is re-evaluated at least every {months:months}."
    ),
    "schedule_of_results": _(
        "Live results are checked {every:lower}, and {owner} is responsible. An alert is raised after "
        "{days:days} without data. The system is re-evaluated at least every {months:months}."
    ),
    "schedule_by_review": _(
        "The team checks {every:lower} how the system is working, and {owner} is responsible. No decisions "
        "are sent here, so no alert is raised automatically. Its use is reviewed at least every "
        "{months:months}."
    ),
    "schedule_by_hand": _(
        "The team checks live results {every:lower}, outside this product, and {owner} is responsible. "
        "No alert is raised automatically. The system is re-evaluated at least every {months:months}."
    ),
    "statement": "{prompt:prompt}",
    "not_applicable": _("Not applicable: {reason}"),
    "attached": _("Attached: {name}"),
    "input": _("Input: {name}"),
    "input_rules": _("Meaning and unit: {unit}\nValid values: {allowed}\nIf missing or invalid: {blank}"),
    "residual_risk": _("Residual risk: {title}"),
    "judged_overall": _("Residual risks, taken together"),
    "judged_quality": _("Conformity: the quality management system"),
    "judged_documentation": _("Conformity: the technical documentation"),
    "judged_process": _("Conformity: development and monitoring"),
    "upheld": _("Accepted by {name}: {reason}"),
    "not_upheld": _("Not accepted by {name}: {reason}"),
    "retrain": _("Retrain"),
    "retrain_of": _("“{name}” is a retrain of the model in release {number}."),
    "retrain_foreseen": _(
        "It is put forward as one of the changes planned in advance (Art 43(4)), which are: {words}"
    ),
    "retrain_comparison": _("Old against new"),
    "retrain_compared": _("Release {number} beside run {run}, by group"),
    "retrain_same_rows": _(
        "Both models decided the same {rows:,} rows of the new table. If the earlier one learned from any "
        "of them, its figures flatter it."
    ),
    "retrain_recorded": _(
        "The figures are from different rows, because the product holds recorded results and no model. "
        "A difference may come from the rows."
    ),
    "retrain_endpoint": _(
        "The figures are from different rows, because the earlier model's endpoint may now answer for "
        "another. A difference may come from the rows."
    ),
    "retrain_unscorable": _(
        "The figures are from different rows, because the earlier model was purged or cannot read the new "
        "table. A difference may come from the rows."
    ),
    "system_name": _("Name of the system"),
    "content": _("Content {digest}…"),
    "document": _("{kind}, version {version}"),
    "baseline": _("Baseline"),
    "baseline_rows": _("{rows:,} rows of {title}"),
    "no_baseline": _("None was measured."),
    # Monitoring.
    "explanation_due": _("Request {number} for an explanation is due on {date}"),
    "explanation_overdue": _("Request {number} for an explanation was due on {date}"),
    # Re-evaluation.
    "release_retired": _("Release {number} was retired, so nothing is in service."),
    "why_opened": _("Why it was opened"),
    "decision": _("Decision"),
    "outcome": _("{outcome}. {reason}"),
    "confirmation": _("Changes and answers"),
    "confirmed": _("The team confirmed that its answers still hold."),
    "live_measures": _("Live results meet the plan"),
    "live_results": _("Live decisions meet the plan"),
}


def _translated(label: object) -> str:
    """Django's lazy labels follow the page's language even where a sentence is wanted in English."""
    with translation.override(None):
        english = str(label)
    return gettext(english)


def _choice(path: str) -> str:
    app, model, field, value = path.split(".")
    choices = apps.get_model(app, model)._meta.get_field(field).flatchoices
    return _translated({str(code): label for code, label in choices}[value])


def _ground(stored: str) -> str:
    """It is stored as it stands in an English sentence."""
    label = capital(stored)
    return stored if shown(label) == label else in_sentence(shown(label))


FORMATS = {
    "days": lambda count: ngettext("{count} day", "{count} days", count).format(count=count),
    # After "every".
    "months": lambda count: ngettext("month", "{count} months", count).format(count=count),
    "choice": _choice,
    "learner": lambda learner: gettext(catalogue.LEARNER_NAMES[learner]),
    "lines": lambda lines: "\n".join(map(say, lines)),
    "lower": lambda name: in_passing(say(name)),
    "methods": lambda methods: in_passing(str(catalogue.label_of(catalogue.chain(methods)))),
    "pack": shown,
    "ground": _ground,
    "paper": lambda key: _translated(PAPERS[key][0]),
    "phase": lambda phase: _translated(PHASE_NAMES[Phase(phase)]),
    "prompt": lambda key: str(PROMPTS[key].label),
    "requirement": lambda key: gettext(wiring.requirements()[key][1].label),
    "requirements": lambda levels: semicolons(requirement_label(*level) for level in levels),
    "risk_class": lambda risk: gettext(LABELS[risk]),
    "semicolons": lambda items: semicolons(map(say, items)),
    "verdict": verdict_name,
}
