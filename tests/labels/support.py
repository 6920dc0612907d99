from django.core.files.base import ContentFile

from experimenter.labels import selectors
from experimenter.labels.services import ratings
from fbd_engine.services import jobs
from tests.labels.simulated import applicants
from tests.team.base import COLUMNS

WORDS = {"decided_by": "Data steward", "reason": "The records were thought incomplete."}


def csv(frame):
    return frame.to_csv(index=False).encode()


def as_file(frame, name="other.csv"):
    return ContentFile(csv(frame), name=name)


def audited(team, data, **more):
    file = ratings.upload_ratings(team.project, actor=team.owner, file=ContentFile(data, name="ratings.csv"))
    columns = {"item": "item", "rater": "rater", "label": "label", "favourable": ["good"]}
    columns |= {"grounds": {"sex": "sex"}, "rater_group": ["team"]} | more
    audit = ratings.start_audit(team.project, file, actor=team.owner, **columns)
    jobs.perform_now(audit.job)
    return selectors.all_audits(team.project).get(pk=audit.pk)


def developing(team, label_makers=("records",)):
    team.to_development(label_makers=list(label_makers))
    team.data(csv(applicants()), COLUMNS | {"inputs": ["income"]})
    return team
