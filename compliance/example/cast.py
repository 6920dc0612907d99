"""The examples' words, and the steps that they share."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.files.base import ContentFile
from django.utils import timezone

from compliance.example.portfolio import account
from compliance.example.words import name, read, roles
from experimenter import selectors
from experimenter.models import DatasetVersion, Run, Upload
from experimenter.services import datasets
from fairbridge.core.wording import in_sentence
from fairbridge.services import plans
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import labelled
from fbd_engine.models import Job, Project, Role, User
from fbd_engine.services import jobs, projects, reviews
from fbd_engine.templatetags.fbd import tag_words


def story() -> dict[str, Any]:
    """What the example's team types. Every figure is computed."""
    files = sorted(Path(__file__).with_name("story").glob("*.yaml"))
    return {key: value for file in files for key, value in read(file).items()}


def numbered(applications: pd.DataFrame, *, first: int) -> pd.DataFrame:
    """With the bank's own references, since these rows stand for its real cases."""
    return applications.assign(application_id=[f"A{first + row}" for row in range(len(applications))])


def translated(frame: pd.DataFrame) -> pd.DataFrame:
    """With its columns and their values named in the language that is spoken."""
    labels = {column: frame[column].map(name) for column in frame.select_dtypes(exclude="number")}
    return frame.assign(**labels).rename(columns=name)


def as_file(frame: pd.DataFrame, file_name: str) -> "ContentFile[bytes]":
    return ContentFile(frame.to_csv(index=False).encode(), name=file_name)


def finish(job: Job) -> None:
    """Do it here or, if a running server's worker was first, wait for that."""
    while Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).exists():
        if claimed := jobs.claim(job.pk):
            jobs.perform(claimed)
        else:
            time.sleep(0.2)
            jobs.recover()
    # It has ended, so this only raises if it failed.
    jobs.perform_now(job)


def new_project(key: str, details: dict[str, Any]) -> tuple[Project, User]:
    """With its owner. It has a reviewer and an auditor too."""
    owner = account("owner")
    project = projects.create_project(actor=owner, example=key, **details)
    for role in (Role.REVIEWER, Role.AUDITOR):
        projects.set_member(project, actor=owner, username=account(role).username, role=role)
    return project, owner


class Cast:
    #: The run that was put forward.
    candidate: Run

    def __init__(self, key: str, *, say: Callable[[str], None], told: dict[str, Any] | None = None) -> None:
        """``told`` is another story than the bank's."""
        self.say, self.story = say, told or story()
        self.project, self.owner = new_project(key, self.story["project"])
        self.reviewer = account("reviewer")

    def approve(self, phase: Phase) -> None:
        submission = reviews.submit(self.project, phase, actor=self.owner)
        reviews.review(
            self.project, phase, actor=self.reviewer, digest=submission.manifest_digest, approve=True
        )

    def record_duties(self, duties: dict[str, dict[str, str]]) -> None:
        """Each is in place from today."""
        in_place = {"status": "done", "day": timezone.localdate()}
        updates = {key: in_place | duty for key, duty in duties.items()}
        plans.update_tasks(self.project, actor=self.owner, updates=updates)

    def add_data(self, frame: pd.DataFrame, columns: dict[str, Any]) -> DatasetVersion:
        file = as_file(translated(frame), self.story["files"]["data"])
        upload = datasets.upload_file(
            self.project, actor=self.owner, file=file, purpose=Upload.Purpose.DEVELOPMENT
        )
        return datasets.confirm_dataset(self.project, upload, actor=self.owner, columns=roles(columns))

    def finish_run(self, run: Run) -> Run:
        finish(run.job)
        run = selectors.all_runs(self.project).get(pk=run.pk)
        self.tell_result(run.title, run.verdict, run.report().finding)
        return run

    def tell(self, detail: str) -> None:
        """Under the line that names the phase."""
        self.say(f"   {detail}")

    def tell_result(self, title: object, verdict: str | None, finding: object) -> None:
        self.tell(f"{labelled(title, in_sentence(tag_words(verdict)))}. {finding}")
