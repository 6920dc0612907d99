"""A chatbot that takes the short path, using the same services as the pages."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from django.utils.translation import gettext as _

from compliance.example.cast import finish, new_project
from compliance.example.words import read
from compliance.services import short_path as services
from fairbridge import short_path
from fairbridge.core.wording import shown
from fairbridge.selectors import classification
from fairbridge.services import answers
from fbd_engine.models import Project


def play(say: Callable[[str], None]) -> Project:
    story = read(Path(__file__).with_suffix(".yaml"))
    project, owner = new_project("chatbot", story["project"])
    answers.save_answers(project, actor=owner, answers=story["answers"])
    cycle = project.current_cycle()
    legal_class, review_on = classification(cycle), cycle.today + timedelta(days=365)
    say(
        _("Class: {label}, {basis}.").format(
            label=legal_class.label, basis=", ".join(map(shown, legal_class.basis))
        )
    )
    job = services.finish(
        project,
        actor=owner,
        digest=short_path.basis(cycle),
        statements=story["statements"],
        review_on=review_on,
        **story["signature"],
    )
    finish(job)
    say(
        _(
            "The record is signed and issued with the notices. It is to be looked at again by {review_on}."
        ).format(review_on=review_on)
    )
    return project
