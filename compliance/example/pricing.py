"""An insurer whose first tariff overprices women, using the same services as the pages."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance.example.cast import story, translated
from compliance.example.journey import Journey
from compliance.example.words import name, read
from experimenter.monitoring.models import Batch
from experimenter.monitoring.services import plans
from experimenter.services import comparisons, runs, trained
from fairbridge.services import answers
from fbd_engine.core.errors import InputError
from fbd_engine.models import Project

_PAST, _WEEKS, _EACH_WEEK = 20_000, 8, 1500


def policies(count: int, *, seed: int, first: int) -> pd.DataFrame:
    """Claims go by the cover and by health. The tariff also loads part-time work, which is mostly women's."""
    random = np.random.default_rng(seed)
    is_woman, smokes = random.random(count) < 0.5, random.random(count) < 0.2
    is_part_time = random.random(count) < np.where(is_woman, 0.75, 0.08)
    cover, earlier = random.integers(0, 3, count), random.poisson(1.2, count).clip(0, 6)
    cost = 420 * 1.5**cover * 1.25**earlier * np.where(smokes, 1.4, 1)
    claims = cost * (random.random(count) < 0.9) * random.lognormal(-0.06, 0.35, count) / 0.9
    return pd.DataFrame(
        {
            "policy": [f"P{first + row}" for row in range(count)],
            "sex": np.where(is_woman, "Female", "Male"),
            "cover": np.array(["basic", "standard", "full"])[cover],
            "earlier_claims": earlier,
            "smoker": np.where(smokes, "yes", "no"),
            "working_hours": np.where(is_part_time, "part-time", "full-time"),
            "premium": (1.14 * cost * np.where(is_part_time, 1.73, 1)).round(2),
            "claims": claims.round(2),
        }
    )


class Insurer(Journey):
    def develop(self) -> None:
        self.say(_("3. Development and evaluation:"))
        project, owner, reasons = self.project, self.owner, self.story["nominations"]
        book = policies(_PAST, seed=1, first=100_001)
        dataset = self.add_data(book, self.story["columns"])
        tariff = self.finish_run(runs.start_run(project, dataset, actor=owner))
        self.tell(tariff.report().headline)
        runs.nominate(project, tariff, actor=owner, reason=reasons["tariff"], held_out=True)
        answers.save_answers(project, actor=owner, answers=self.story["answers"]["development"])
        self.meet_closed_gate()
        try:
            comparisons.start_comparison(
                project, dataset, actor=owner, learner="scores", methods=["group_adjustment"]
            )
        except InputError as refusal:
            self.tell(_("Adjusting the tariff by sex is refused. {refusal}").format(refusal=refusal))
        self.put_forward(dataset, learner="linear", method="drop_proxies", reason=reasons["refitted"])

    def monitor(self) -> None:
        """Eight weeks of policies, priced by the released model. The claims of the first six come later."""
        self.say(_("5. Monitoring:"))
        model, today = trained.model_of(self.candidate), timezone.localdate()
        assert model is not None
        log = translated(policies(_WEEKS * _EACH_WEEK, seed=2, first=200_001))
        policy, premium, claims = map(name, ("policy", "premium", "claims"))
        position, first = np.arange(len(log)), today - timedelta(days=today.weekday() + 7 * _WEEKS)
        log["priced_on"] = np.datetime64(first) + position * 7 // _EACH_WEEK
        log[premium] = model.predict(log).scores.round(2)
        plans.set_feed(self.project, actor=self.owner, id=policy, time="priced_on")
        self.send(log.drop(columns=claims), Batch.Kind.DECISIONS)
        self.send(log.loc[position < 6 * _EACH_WEEK, [policy, claims]], Batch.Kind.OUTCOMES)
        self.handle_incident()


def told() -> dict[str, Any]:
    """The insurer's own words, and those of the bank's statements that would suit any firm."""
    own, banks = read(Path(__file__).with_suffix(".yaml")), story()["statements"]
    return own | {"statements": {key: banks[key] for key in own["shared_statements"]} | own["statements"]}


def play(say: Callable[[str], None]) -> Project:
    return Insurer("pricing", say=say, told=told()).travel(voluntary=True)
