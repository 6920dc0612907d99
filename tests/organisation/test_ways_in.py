"""Throttling, invitations, resets, tokens and the rules of single sign-on."""

import re
import threading
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.utils import timezone

from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.models import ApiToken, Attempt, AuditEvent, User
from fbd_engine.oidc import Person
from fbd_engine.services import accounts, identities, links, throttling, tokens
from tests.team import PASSWORD

NEW = {"password": "a brand new phrase", "again": "a brand new phrase"}


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    return (
        Client().post("/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address).status_code
    )


def later(monkeypatch, **span):
    moment = timezone.now() + timedelta(**span)
    monkeypatch.setattr(timezone, "now", lambda: moment)


def test_guessing_is_stopped_for_a_while_without_locking_the_person_out_elsewhere(team, monkeypatch):
    assert [sign_in(name, "wrong") for name in ("owner", "OWNER", "Owner", "owner", "owner")] == [200] * 5
    assert (sign_in("owner"), sign_in("reviewer"), sign_in("owner", address="127.0.0.2")) == (429, 302, 302)
    assert "owner" not in str(list(Attempt.objects.values()))
    later(monkeypatch, minutes=16)
    assert sign_in("owner") == 302


@pytest.mark.parametrize(("varied", "most"), [("name", 50), ("address", 25)])
def test_guessing_across_names_or_from_many_addresses_is_stopped_too(db, varied, most):
    for number in range(most):
        throttling.attempt("sign-in", **{"name": "same", "address": "same", varied: str(number)})
    with pytest.raises(throttling.Throttled):
        throttling.attempt("sign-in", **{"name": "same", "address": "same", varied: "fresh"})


def test_signing_in_often_is_not_guessing(team):
    assert {sign_in("owner") for _ in range(7)} == {302}


def test_an_invitation_works_once_for_seven_days_and_a_new_one_ends_the_last(team, client, monkeypatch):
    invited = accounts.create_account(actor=team.admin, username="invited", name="Invited")
    first, second = (links.invite(invited, actor=team.admin)[0] for _ in range(2))
    with monkeypatch.context() as patch:
        later(patch, days=8)
        assert client.get(second).status_code == 403
    assert [client.post(each, NEW).status_code for each in (first, second[:-1], second, second)] == [
        403,
        403,
        302,
        403,
    ]
    assert sign_in("invited", NEW["password"]) == 302


def test_a_reset_is_mailed_to_the_public_address_lasts_an_hour_and_ends_other_sessions(
    team, client, settings, mailoutbox, monkeypatch
):
    assert b"sends no email" in client.get("/sign-in/reset/").content
    settings.EMAIL_HOST, settings.DEFAULT_FROM_EMAIL = "mail.invalid", "fbd@example.invalid"
    settings.PUBLIC_URL = "https://fbd.example.invalid"
    User.objects.filter(username="owner").update(email="owner@example.invalid")
    (elsewhere := Client()).force_login(team.owner)
    pages = [
        re.sub(rb'value="\w{64}"', b"", client.post("/sign-in/reset/", {"name": name}, follow=True).content)
        for name in ("nobody", "Owner@example.invalid")
    ]
    assert pages[0] == pages[1]
    for thread in threading.enumerate():
        if thread.name == "reset-mail":
            thread.join()
    (mail,) = mailoutbox
    path = re.search(r"https://fbd\.example\.invalid(\S+)", mail.body)[1]
    with monkeypatch.context() as patch:
        later(patch, minutes=61)
        assert client.get(path).status_code == 403
    assert client.post(path, NEW).status_code == 302
    assert (elsewhere.get("/").status_code, sign_in("owner"), client.get("/").status_code) == (302, 200, 200)


def test_a_token_expires_and_an_administrator_can_revoke_it(team, client, monkeypatch):
    client.force_login(team.owner)
    page = client.post("/account/tokens/", {"name": "Pipeline", "project": team.project.pk, "expires": "30"})
    secret = re.search(r"fbd_[\w-]{43}", page.content.decode())[0]
    assert tokens.use_token(secret).user == team.owner
    with monkeypatch.context() as patch:
        later(patch, days=31)
        refused = Client().get("/api/v1/projects/", headers={"Authorization": f"Bearer {secret}"})
        assert (refused.status_code, "expired on" in refused.json()["detail"]) == (401, True)
    with pytest.raises(PermissionDenied):
        tokens.revoke_token(ApiToken.objects.get(), actor=team.reviewer)
    tokens.revoke_token(ApiToken.objects.get(), actor=team.admin)
    with pytest.raises(InputError, match="revoked"):
        tokens.use_token(secret)


def test_sign_on_never_finds_an_account_by_name_or_address_and_gives_no_powers(team, settings):
    settings.OIDC_ISSUER = "https://provider.invalid"
    User.objects.filter(username="admin").update(email="admin@example.invalid")
    namesake = Person("subject", "admin", "Administrator", "admin@example.invalid")
    with pytest.raises(Blocked, match="no account here"):
        identities.account_of(namesake)
    settings.OIDC_CREATES_ACCOUNTS = True
    made = identities.account_of(namesake)
    assert (made.username, made.is_superuser, made.has_usable_password()) == ("admin-2", False, False)
    assert identities.account_of(Person("subject", "renamed")) == made
    with pytest.raises(Blocked, match="another account"):
        identities.connect(namesake, actor=team.owner)
    accounts.update_account(made, actor=team.admin, is_officer=False, is_superuser=False, is_active=False)
    with pytest.raises(Blocked, match="not allowed to sign in"):
        identities.account_of(namesake)
    settings.OIDC_ISSUER = "https://another.invalid"
    assert identities.account_of(namesake) != made


def test_a_demo_account_is_shut_out_of_a_server_that_others_can_reach(db, client, settings):
    client.force_login(accounts.demo_account("demo-owner", "Demo owner", password=PASSWORD))
    assert client.get("/").status_code == 200
    settings.EXPOSED = True
    assert (client.get("/").status_code, sign_in("demo-owner")) == (302, 200)


def test_a_browser_left_signed_in_cannot_redirect_a_reset(team, client):
    client.force_login(team.admin)
    for typed, stored in (("wrong", ""), (PASSWORD, "new@example.invalid")):
        client.post("/notifications/", {"email": "new@example.invalid", "current": typed})
        assert User.objects.get(username="admin").email == stored
    assert AuditEvent.objects.filter(action="account.email_changed").count() == 1


def test_two_administrators_cannot_remove_each_other(team):
    second = accounts.create_account(actor=team.admin, username="second", name="Second", is_superuser=True)
    demoted = {"is_officer": False, "is_superuser": False, "is_active": True}
    accounts.update_account(User.objects.get(pk=second.pk), actor=team.admin, **demoted)
    with pytest.raises(PermissionDenied):
        accounts.update_account(team.admin, actor=second, **demoted)
