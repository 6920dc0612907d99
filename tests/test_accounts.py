import pytest
from django.core.exceptions import PermissionDenied

from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.models import User
from fbd_engine.services import accounts, projects
from tests.team import PASSWORD

FIRST = {"name": "First", "username": "first", "password": PASSWORD, "again": PASSWORD}


def test_the_administrator_can_be_created_only_with_the_printed_code_and_only_once(db, client):
    code = accounts.setup_code()
    for wrong in ("", "?code=", "?code=guess", "?code=é"):
        assert client.post(f"/setup/{wrong}", FIRST).status_code == 403
    assert not User.objects.exists()
    assert client.post(f"/setup/?code={code}", FIRST).status_code == 302
    assert client.post(f"/setup/?code={code}", FIRST | {"username": "second"}).status_code == 403
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"password": "short"}, "too short"),
        ({"username": "OWNER"}, "is taken"),
        ({"username": "a b"}, "valid username"),
    ],
)
def test_a_bad_account_is_refused_with_the_cause(team, values, message):
    with pytest.raises(InputError, match=message):
        accounts.create_account(
            actor=team.admin, **{"username": "new", "name": "New", "password": PASSWORD} | values
        )


def test_only_an_administrator_manages_accounts_and_cannot_lock_themselves_out(team):
    with pytest.raises(PermissionDenied):
        accounts.update_account(
            team.owner, actor=team.owner, is_officer=True, is_superuser=True, is_active=True
        )
    with pytest.raises(Blocked, match="lock yourself out"):
        accounts.update_account(
            team.admin, actor=team.admin, is_officer=False, is_superuser=False, is_active=True
        )


def test_changing_a_password_needs_the_current_one(team, client):
    client.force_login(team.owner)
    assert (
        client.post("/account/password/", {"current": "wrong", "password": "a brand new phrase"}).status_code
        == 400
    )
    assert (
        client.post("/account/password/", {"current": PASSWORD, "password": "a brand new phrase"}).status_code
        == 302
    )
    assert client.login(username="owner", password="a brand new phrase")


def test_a_demo_account_has_no_password_until_one_is_set_and_never_replaces_a_person(team):
    assert not accounts.demo_account("demo-owner", "Demo owner", password=None).has_usable_password()
    with pytest.raises(Blocked, match="a person has it"):
        accounts.demo_account("owner", "Demo owner", password="anything at all")


def test_a_project_always_keeps_an_owner(team):
    with pytest.raises(Blocked, match="needs an owner"):
        projects.set_member(team.project, actor=team.owner, username="owner", role="reviewer")
    with pytest.raises(Blocked, match="needs an owner"):
        projects.remove_member(team.project, actor=team.owner, user=team.owner)


def test_every_project_gets_an_address_of_its_own(team):
    names = ("Loans", "Loans", "Δάνεια")
    assert [projects.create_project(actor=team.owner, name=name).slug for name in names] == [
        "loans-2",
        "loans-3",
        "project",
    ]


def test_demo_accounts_are_closed_outside_the_demo_and_reopened_for_it(team, client):
    for _ in range(2):
        accounts.demo_account("demo-officer", "Demo officer", password=PASSWORD, is_officer=True)
        assert client.login(username="demo-officer", password=PASSWORD)
        accounts.close_demo_accounts()
        assert not client.login(username="demo-officer", password=PASSWORD)
    assert client.login(username="officer", password=PASSWORD)
