import logging

import pytest
import requests
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.test import Client

from fbd_engine import backends, logs, variables
from fbd_engine.core.errors import InputError

PUBLIC = "fbd.example.invalid"


def test_behind_a_tls_proxy_the_deployment_check_is_clean_and_the_defaults_are_safe(installation):
    installation.env["FBD_PUBLIC_URL"] = f"https://{PUBLIC}"
    checked = installation.fbd("check", "--deploy", "--fail-level", "WARNING")
    assert (checked.returncode, "no issues (0 silenced)" in checked.stdout) == (0, True), checked.stderr
    assert "this machine only" in installation.fbd("serve", "--demo").stderr
    assert f"https://{PUBLIC}/setup/" in installation.serve("--no-worker")

    def get(path, host=PUBLIC, scheme="https"):
        headers = {"Host": host, "X-Forwarded-Proto": scheme}
        return requests.get(installation.address + path, headers=headers, allow_redirects=False, timeout=60)

    headers = get("/sign-in/").headers
    assert "Secure" in headers["Set-Cookie"] and "max-age=31536000" in headers["Strict-Transport-Security"]
    policy = headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy
    assert get("/sign-in/", scheme="http").headers["Location"] == f"https://{PUBLIC}/sign-in/"
    stranger = get("/sign-in/", host="another.invalid")
    assert (stranger.status_code, "FBD_PUBLIC_URL" in stranger.text) == (400, True)
    assert [get(path, "balancer.invalid", "http").status_code for path in ("/healthz", "/readyz")] == [
        200,
        200,
    ]


def test_a_setting_that_cannot_work_is_named_without_its_password(monkeypatch):
    given = {"S3_BUCKET": "$files", "EMAIL_STARTTLS": "required", "JOB_TIME_LIMIT_SECONDS": "2h"}
    for name, value in given.items():
        monkeypatch.setenv(f"FBD_{name}", value)
    for attempt, words in [
        (lambda: backends.database("mysql://name:private@host/db", None), "DATABASE_URL must look like"),
        (lambda: backends.database("postgresql://name:private@host:port/db", None), "DATABASE_URL must look"),
        (lambda: backends.queue("private@host"), "FBD_REDIS_URL must look like"),
        (lambda: backends.queue("redis://:private/word@host:6379/0"), "Percent-encode"),
        (backends.storages, "also set FBD_S3_ENDPOINT"),
        (lambda: variables.flag("FBD_EMAIL_STARTTLS", True), "must be true or false"),
        (lambda: variables.number("FBD_JOB_TIME_LIMIT_SECONDS", 3600), "with no unit"),
    ]:
        with pytest.raises(InputError, match=words) as refused:
            attempt()
        assert "private" not in str(refused.value)


def test_the_log_has_an_errors_kind_and_place_but_not_its_text():
    cell = "someone@example.invalid"
    try:
        try:
            int(cell)
        except ValueError as error:
            raise KeyError(cell) from error
    except KeyError as error:
        details = {
            "msg": "It failed: %s",
            "args": (error,),
            "exc_info": (KeyError, error, error.__traceback__),
        }
    text = logs.Discreet().format(logging.makeLogRecord(details))
    assert cell not in text
    assert all(each in text for each in ("It failed: KeyError", "ValueError", "int(cell)"))


def test_a_null_character_in_an_address_is_refused_and_an_unknown_api_route_answers_in_json(team, client):
    client.force_login(team.owner)
    assert client.get("/?q=%00").status_code == 400
    missing = client.get("/api/v1/nothing/")
    assert (missing.status_code, "/api/v1/docs/" in missing.json()["detail"]) == (404, True)


def test_with_the_database_down_pages_and_the_api_say_so(team, monkeypatch):
    def down(*_):
        raise OperationalError

    (client := Client(raise_request_exception=False)).force_login(team.owner)
    monkeypatch.setattr(CursorWrapper, "execute", down)
    replies = [client.get(path) for path in ("/", "/api/v1/projects/")]
    monkeypatch.undo()
    assert [(each.status_code, "database cannot be used" in each.text) for each in replies] == [
        (503, True)
    ] * 2
