"""The organisation's details are given once, and change no project by themselves."""

import pytest
from django.core.exceptions import PermissionDenied

from compliance import guidance, suggestions
from compliance import selectors as written
from compliance.desk import redaction
from compliance.documents import standing
from compliance.models import Organisation
from compliance.organisation import selectors, services
from compliance.services.statements import carry_over
from experimenter.monitoring.models import Notification
from fairbridge.selectors import answers, organisation_answers
from fbd_engine.backups import tables
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent, AuditPayload
from fbd_engine.services import erasure, ledger, tokens
from tests.documents.support import DEPLOYER
from tests.editing.tabs import Tab, signed_in
from tests.test_access import bearer
from tests.words.visible import MOST_WORDS, words

DETAILS = {"name": "Example Bank", "address": "1 Old Street", "quality_data": "Procedure 4."}
LETTERHEAD = "Example Bank\n1 Old Street"


def save(team, **details):
    return services.save(actor=team.officer, details=details)


def newer(team):
    return [difference.key for difference in selectors.differences(team.cycle, selectors.current())]


def test_a_project_uses_the_details_and_a_later_change_waits_for_its_choice(team):
    team.to_deployment()
    save(team, **DETAILS)
    owner = signed_in(team.owner)
    tab = Tab(owner, team.project.url("statements"))
    assert tab.holds({"provider": LETTERHEAD}) and not written.statements(team.cycle)
    assert tab.save() == 302
    assert '"version":1' in AuditEvent.objects.get(action="statement.reused").payload.text
    team.document(provider={"text": LETTERHEAD}).approve(Phase.DEPLOYMENT)
    document, events = team.issue(), AuditEvent.objects.filter(chain=team.project.pk).count()
    assert newer(team) == []

    save(team, address="2 New Street", quality_data="Procedure 5.", ready_privacy="gap")
    save(team, place="Dublin")
    assert AuditEvent.objects.filter(chain=team.project.pk).count() == events
    assert team.gate(Phase.DEPLOYMENT).is_approved and not standing.superseded(team.cycle, document)
    told = Notification.objects.filter(notice__event="organisation.changed")
    assert sorted(told.values_list("user__username", flat=True)) == ["contributor", "owner"]
    for page in (team.project.url("documents"), team.project.url("phase", Phase.DEPLOYMENT)):
        assert "details have changed" in Tab(owner, page).text

    tab = Tab(owner, team.project.url("newer-details"))
    assert "2 New Street" in tab.text and "approvals lapse: Scoping" in tab.text
    assert tab.save(quality_data="keep") == 302
    assert "quality_data" not in newer(team) and team.gate(Phase.DEPLOYMENT).is_approved
    tab = Tab(owner, tab.address)
    save(team, address="3 Newer Street")
    assert tab.save(provider="take") == 400 and "changed again" in tab.problems
    assert tab.save(provider="take") == 302
    assert written.statements(team.cycle)["provider"].text == "Example Bank\n3 Newer Street"
    assert standing.superseded(team.cycle, document) and team.gate(Phase.SCOPING).is_approved
    assert Tab(owner, tab.address).save(ready_privacy="take") == 302
    assert answers(team.cycle)["ready_privacy"].value == "gap" and not team.gate(Phase.SCOPING).is_approved
    save(team, quality_data="Procedure 6.")
    assert "quality_data" in newer(team)


def test_carrying_a_statement_over_does_not_hide_a_change_and_a_buyer_is_not_its_provider(team):
    team.to_deployment(scoping=DEPLOYER).state(deployer={"text": "The old name"})
    save(team, **DETAILS)
    with ledger.locked(team.project) as cycle:
        carry_over(cycle, cycle)
    assert newer(team) == ["deployer"]
    suggested = suggestions.of(team.cycle)
    assert suggested["deployer"].text == LETTERHEAD and "provider" not in suggested


def test_the_signatory_is_offered_their_function_and_their_name_can_be_erased(team):
    save(team, **DETAILS, signatory="contributor", function="Counsel", place="Dublin")
    signing = {"function": "Counsel", "on_behalf_of": "Example Bank", "place": "Dublin"}
    assert selectors.for_signing(team.cycle, team.contributor) == signing
    assert selectors.for_signing(team.cycle, team.owner) == signing | {"function": ""}
    editor = Tab(signed_in(team.officer), "/organisation/")
    assert editor.save(without=["_seen"], ready_privacy="gap") == 302
    assert organisation_answers() == {"ready_privacy": "gap"}
    page = Tab(signed_in(team.outsider), "/organisation/")
    assert "The contributor" in page.text and "The reviewer" not in page.text
    assert len(words(page.reply.content)) <= MOST_WORDS

    erasure.erase_account(team.contributor, actor=team.admin, reason="Case 7")
    assert "contributor" not in Tab(page.client, page.address).text
    save(team, address="Care of Typed Name")
    with pytest.raises(Blocked, match="organisation's details"):
        redaction.erase(team.project, actor=team.officer, words="Typed Name", reason="Case 8")
    assert not AuditPayload.objects.filter(text__contains="Typed Name").exists()


def test_the_details_survive_a_backup(team):
    saved = save(team, **DETAILS, signatory="owner")
    lines = list(tables.lines_of(Organisation))
    Organisation.objects.all().delete()
    tables.load(Organisation, iter(lines))
    restored = selectors.current()
    assert (restored.details, restored.changed, restored.signatory) == (DETAILS, saved.changed, team.owner)


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"address": "1 Street"}, "name"),
        ({"name": "x" * 301}, "name"),
        ({"name": "Bank", "adress": "1 Street"}, "details"),
        ({"name": "Bank", "ready_privacy": "yes"}, "ready_privacy"),
        ({"name": "Bank", "signatory": "nobody"}, "signatory"),
        ({"name": "Bank", "quality_data": guidance.of("quality_data").example}, "quality_data"),
    ],
)
def test_bad_details_are_refused_by_name(team, details, field):
    with pytest.raises(InputError) as refused:
        save(team, **details)
    assert refused.value.field == field and selectors.current().version == 0


def test_the_api_changes_only_what_it_is_sent_and_refuses_a_stale_version_and_a_token(team):
    team.to_development()
    with pytest.raises(PermissionDenied):
        services.save(actor=team.owner, details=DETAILS)

    def post(client, address="/api/v1/organisation/", **body):
        return client.post(address, body, content_type="application/json")

    officer = signed_in(team.officer)
    post(officer, details=DETAILS)
    reply = post(officer, details={"address": "", "ready_privacy": "gap"}, version=1).json()
    expected = {"name": "Example Bank", "quality_data": "Procedure 4.", "ready_privacy": "gap"}
    assert reply == {"details": expected, "version": 2} and organisation_answers() == {"ready_privacy": "gap"}
    assert post(officer, details={"name": "Other"}, version=1).status_code == 409
    token = bearer(tokens.create_token(actor=team.owner, project=team.project, name="Pipeline"))
    type(team.owner).objects.filter(pk=team.owner.pk).update(is_officer=True)
    assert post(token, details={"name": "Other"}).status_code == 403

    address = team.project.url("api-newer-details")
    assert [each["key"] for each in token.get(address).json()["differences"]] == ["ready_privacy"]
    assert post(token, address, version=2, take=["provider"]).status_code == 409
    assert post(token, address, version=2, keep=["ready_privacy"]).json()["differences"] == []
