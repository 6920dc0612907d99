import socket

import pytest
import requests

from fbd_engine import proxies
from fbd_engine.core.errors import InputError

VISITOR = "203.0.113.7"


def seen_as(trusted, peer):
    """The address and the scheme that the application is given. No connection is made."""
    application = proxies.behind(proxies.parse(trusted), lambda environ, _: environ)
    headers = {"HTTP_X_FORWARDED_FOR": f"198.51.100.1, {VISITOR}", "HTTP_X_FORWARDED_PROTO": "https"}
    environ = application({"REMOTE_ADDR": peer, "wsgi.url_scheme": "http", **headers}, None)
    return environ["REMOTE_ADDR"], environ["wsgi.url_scheme"]


@pytest.mark.parametrize(
    ("trusted", "inside", "outside"),
    [
        ("10.0.0.5", "10.0.0.5", "10.0.0.50"),
        ("172.16.0.0/12", "172.18.0.2", "172.32.0.1"),
        ("10.0.0.5/24", "10.0.0.9", "::1"),
        (" 10.0.0.5, 10.0.0.6 ", "10.0.0.6", "10.0.0.7"),
        ("[FD00:0::1]", "fd00::1", "fd00::2"),
        ("fd00::/8", "fd00::1", "10.0.0.5"),
        ("localhost", "127.0.0.1", "10.0.0.5"),
    ],
)
def test_only_a_named_proxy_is_believed_and_another_is_logged(caplog, trusted, inside, outside):
    assert (seen_as(trusted, inside), caplog.text) == ((VISITOR, "https"), "")
    assert seen_as(trusted, outside) == (outside, "http")
    assert f"{outside} sends X-Forwarded-For, but is not in FBD_TRUSTED_PROXY" in caplog.text


def test_a_star_believes_everyone_and_nothing_believes_no_one():
    assert [seen_as(trusted, "10.0.0.5")[0] for trusted in ("*", "")] == [VISITOR, "10.0.0.5"]


@pytest.mark.parametrize(
    "entry", ["10.0.0.300", "10.0.0.0/33", "10.0.0.*", "10.0.0.5:80", "http://proxy", "a..b"]
)
def test_what_is_no_address_range_or_name_is_refused(entry):
    with pytest.raises(InputError, match=r"FBD_TRUSTED_PROXY holds .* with no port"):
        proxies.parse(f"127.0.0.1,{entry}")


def test_a_proxy_that_starts_later_or_moves_is_followed_by_its_name(monkeypatch, caplog):
    def look_up(*_, **__):
        if address is None:
            raise socket.gaierror
        return [(None, None, None, "", (address, 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(proxies, "LOOK_UP_SECONDS", 1e-9)
    believed = []
    for address in (None, "10.0.0.5", "10.0.0.6"):  # noqa: B007
        believed.append(seen_as("proxy.invalid", "10.0.0.5")[0] == VISITOR)
    assert believed == [False, True, False]
    assert "names proxy.invalid, which has no address" in caplog.text


@pytest.mark.slow
def test_people_behind_a_proxy_in_a_range_do_not_share_a_sign_in_limit(installation):
    installation.env["FBD_TRUSTED_PROXY"] = "127.0.0.0/8"
    installation.script("from tests.team import Team; Team()")
    installation.serve("--no-worker")

    def guess(visitor):
        token = "a" * 32
        return requests.post(
            f"{installation.address}/sign-in/",
            {"username": "owner", "password": "wrong", "csrfmiddlewaretoken": token},
            cookies={"csrftoken": token},
            headers={"X-Forwarded-For": visitor},
            timeout=60,
        ).status_code

    assert [guess(visitor) for visitor in [VISITOR] * 6 + ["203.0.113.8"]] == [200] * 5 + [429, 200]
