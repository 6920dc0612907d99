"""The example in service."""

from datetime import timedelta

import numpy as np
import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance.example.cast import Cast, as_file, numbered, translated
from compliance.example.words import name
from experimenter.monitoring import review, selectors
from experimenter.monitoring.models import Batch
from experimenter.monitoring.services import alerts, changes, incidents, intake, plans
from experimenter.services import trained
from fbd_engine.core.messages import Message
from fbd_engine.core.phases import Phase
from fbd_engine.models import Decision
from fbd_engine.services import lifecycle
from synthetic.core.credit import credit_applications

_WEEKS, _EACH_WEEK = 12, 2500


class Operation(Cast):
    def plan_monitoring(self) -> None:
        plans.plan_monitoring(self.project, actor=self.owner, **self.story["monitoring"])

    def monitor(self) -> None:
        """Twelve weeks of new applicants, decided by the released model. Late on, incomes rise."""
        self.say(_("5. Monitoring:"))
        model, today = trained.model_of(self.candidate), timezone.localdate()
        assert model is not None
        log = numbered(credit_applications(_WEEKS * _EACH_WEEK, seed=2), first=200_001)
        position, first = np.arange(len(log)), today - timedelta(days=today.weekday() + 7 * _WEEKS)
        week = position // _EACH_WEEK
        log["income"] = np.where(week >= _WEEKS - 3, log["income"] * 1.25, log["income"]).round()
        log = translated(log)
        log["decided_on"] = np.datetime64(first) + position * 7 // _EACH_WEEK
        decided = model.predict(log)
        log["decision"], log["score"] = np.array(model.labels)[decided.decisions], decided.scores.round(4)
        feed = plans.set_feed(self.project, actor=self.owner, id=name("application_id"), time="decided_on")
        self.send(log.drop(columns=feed.outcome), Batch.Kind.DECISIONS)
        self.send(log.loc[week < 8, [feed.id, feed.outcome]], Batch.Kind.OUTCOMES)
        for alert in selectors.alerts(self.project):
            self.tell(f"{alert.title}. {alert.said}")
            alerts.act(alert, "acknowledged", actor=self.owner)
            alerts.act(alert, "resolved", actor=self.owner, reason=self.story["alert_resolved"])
        self.handle_incident()

    def handle_incident(self) -> None:
        words, today = self.story["incident"], timezone.localdate()
        incident = incidents.record(self.project, actor=self.owner, aware_on=today, **words["recorded"])
        incidents.assess(incident, actor=self.owner, serious=False, reason=words["assessed"])
        for step, text in words["steps"].items():
            incidents.update(incident, actor=self.owner, step=step, text=text)
        self.tell(_("{name} is recorded and closed.").format(name=incident.name))

    def send(self, frame: pd.DataFrame, kind: str) -> None:
        file = as_file(frame, self.story["files"][kind])
        batch = intake.receive(self.project, actor=self.owner, file=file, kind=kind).batch
        self.tell(_("Monitored batch {number}: {summary}").format(number=batch.number, summary=batch.summary))

    def reevaluate(self) -> None:
        """The incident has opened it."""
        words, project = self.story["reevaluation"], self.project
        confirmed = changes.confirm_answers(
            project, actor=self.owner, digest=review.answers_digest(project.current_cycle())
        )
        for each in confirmed.results["findings"]:
            label, finding = (Message.model_validate(each[part]) for part in ("label", "finding"))
            self.tell_result(label, each["verdict"], finding)
        lifecycle.propose_decision(
            project, actor=self.owner, outcome=Decision.Outcome.CONTINUE, reason=words["decided"]
        )
        self.approve(Phase.REEVALUATION)
        self.say(_("6. Re-evaluation: the release continues."))
