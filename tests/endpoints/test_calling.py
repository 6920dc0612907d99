import gzip
import threading
import time
import traceback

import pytest

from fbd_engine.core import calling
from fbd_engine.core.calling import Caller, Cancelled, Refused
from fbd_engine.core.errors import InputError, Unavailable
from tests.endpoints.double import Double, Reply

KEY = "sk-very-secret"


def test_a_passing_failure_is_tried_again_after_the_pause_that_the_server_asks_for():
    replies = iter([Reply(status=503), Reply(status=429, headers={"Retry-After": "1"}), {"ok": 1}])
    with Double(lambda call: next(replies)) as server:
        began = time.monotonic()
        assert Caller(server.url, KEY).post("/x", {"a": "é"}) == {"ok": 1}
    assert time.monotonic() - began >= 1
    assert [(call.path, call.body) for call in server.calls] == [("/x", {"a": "é"})] * 3
    assert server.calls[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("reply", "error", "words", "calls"),
    [
        (Reply(status=307, headers={"Location": "/elsewhere"}), Refused, "never followed", 1),
        (Reply({"error": {"message": f"Wrong key {KEY[:8]}***"}}, 401), Refused, "did not accept the key", 1),
        (Reply({"error": {"message": f"No age for {KEY}\x1b"}}, 400), Refused, "said “No age for …”", 1),
        (Reply({"error": "busy"}, 503, {"Retry-After": "soon"}), Unavailable, "“busy”.*5 times", 5),
        (Reply(status=429, headers={"Retry-After": "3600"}), Unavailable, "60 minutes", 1),
        (Reply(pieces=[b"<html>"]), InputError, "not JSON", 1),
        (Reply(pieces=[b"[" * 5000]), InputError, "not JSON", 1),
        (Reply(pieces=[b"[1"], headers={"Content-Length": "9"}), Unavailable, "broke off", 5),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(reply, error, words, calls):
    with Double(lambda call: reply) as server, pytest.raises(error, match=words) as raised:
        Caller(server.url, KEY).post("/x", {})
    assert [call.path for call in server.calls] == ["/x"] * calls
    assert KEY[:8] not in "".join(traceback.format_exception(raised.value)) + repr(Caller(server.url, KEY))


def test_a_reply_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(calling, "LARGEST_REPLY", 2**20)
    flood = Reply(pieces=[gzip.compress(b" " * 2**21 + b"1")], headers={"Content-Encoding": "gzip"})
    with Double(lambda call: flood) as server, pytest.raises(InputError, match="larger than 1 MiB"):
        Caller(server.url).get()


def test_a_trickle_does_not_get_past_the_time_limit():
    def trickle():
        while True:
            time.sleep(0.01)
            yield b" "

    with Double(lambda call: Reply(pieces=trickle())) as server, pytest.raises(Unavailable, match="within"):
        Caller(server.url, seconds=0.1).get()


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("http://models.invalid/v1", KEY),
        ("https://me:pw@models.invalid", ""),
        ("https://models.invalid/?key=1", ""),
        ("ftp://models.invalid", ""),
        ("https://models.invalid", f"{KEY}\r\nX: 1"),
    ],
)
def test_an_address_that_could_give_a_key_away_is_refused_before_any_call(url, key):
    with pytest.raises(InputError) as raised:
        calling.checked_address(url, key)
    assert KEY not in str(raised.value)


def test_calls_run_together_and_at_the_stated_rate():
    together, told = threading.Barrier(3, timeout=20), []

    def answer(call):
        together.wait()
        return call.body * 2

    with Double(answer) as server:
        began = time.monotonic()
        replies = dict(Caller(server.url, at_once=3, per_minute=1200).post_each("", range(6), told.append))
    assert (replies, told) == ({n: n * 2 for n in range(6)}, [1, 2, 3, 4, 5, 6])
    assert time.monotonic() - began >= 0.25


def test_an_answer_that_was_under_way_at_a_failure_is_kept_and_no_other_call_begins():
    together, kept = threading.Barrier(2, timeout=20), {}

    def answer(call):
        together.wait()
        if call.body == 0:
            return Reply(status=400)
        caller._stopped.wait(20)
        return "paid for"

    with Double(answer) as server, pytest.raises(Refused):
        caller = Caller(server.url, at_once=2)
        for position, reply in caller.post_each("", range(50)):
            kept[position] = reply
    assert (kept, len(server.calls)) == ({1: "paid for"}, 2)


def test_cancelling_ends_a_pause():
    def answer(call):
        threading.Timer(0.05, caller.cancel).start()
        return Reply(status=429, headers={"Retry-After": "200"})

    with Double(answer) as server, pytest.raises(Cancelled):
        caller = Caller(server.url)
        list(caller.post_each("", range(5)))
    assert len(server.calls) == 1
