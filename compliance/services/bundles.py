from django.utils.translation import gettext as _

from compliance.core import bundle
from compliance.models import Document
from fbd_engine import files, integrity, keys
from fbd_engine.access import Right
from fbd_engine.core import signing
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Project, User
from fbd_engine.services import ledger


def export(project: Project, *, actor: User) -> bytes:
    """The trail, its records and the issued documents. Datasets appear only by their digests."""
    with ledger.writing(project, actor=actor, right=Right.READ) as cycle:
        trail, problems = integrity.check_project(project, with_files=False)
        # Signing a trail that was tampered with would vouch for it.
        if problems:
            raise Blocked(
                _("The audit trail does not verify, so it cannot be exported. {problem}").format(
                    problem=problems[0]
                )
            )
        ledger.log(cycle, actor, "bundle.exported")
        ledger.checkpoint(project.pk)
        trail = integrity.read_trail(project.pk, integrity.records_of(project))
        documents = list(Document.objects.filter(cycle__project=project))
    involved = {event["actor"] for event in trail.events} | {
        each["data"].get("member") for each in trail.payloads.values()
    }
    return bundle.write(
        project.slug,
        trail,
        documents={bundle.document_name(each.sealed()): files.read(each) for each in documents},
        people={str(user.pk): str(user) for user in User.objects.filter(pk__in=involved - {None})},
        public_keys=keys.public_keys(),
        sign=lambda manifest: signing.sign(keys.signing_key(), "bundle", manifest),
    )
