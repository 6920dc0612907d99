"""Calls to a model behind an HTTP address. Every protocol goes through here, whatever it sends."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import requests
import urllib3

from fbd_engine import hosts, variables
from fbd_engine.core import unfolding
from fbd_engine.core.errors import Blocked, InputError, Unavailable
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message, verbatim
from fbd_engine.core.text import clean_text

LARGEST_REPLY = 32 * 2**20
#: Seconds. The first pause before trying again, which then doubles, and the longest that a server may ask.
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 300
_PASSING = {408, 425, 429, 500, 502, 503, 504}


class Refused(InputError):
    """The endpoint answered, but not with a success. Asking again would not help."""

    def __init__(self, words: str, status: int) -> None:
        super().__init__(words)
        self.status = status


class Failed(Unavailable):
    """Every attempt met an error in the server, which may be because of what it was sent."""


class Cancelled(Exception):
    """The caller was stopped before this call was made."""


class _Passing(Exception):
    """A failure that may be over soon. ``pause`` is how long the server asked to be left alone."""

    def __init__(self, words: str, pause: float | None = None, status: int | None = None) -> None:
        super().__init__(words)
        self.pause, self.status = pause, status


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """A redirect would take the key and the rows to an address that nobody named."""


def reason_to_keep(error: InputError) -> Message:
    """Why part of a result could not be computed. What is no fault of its rows is raised again.

    A result is in bundles, so it must not quote an endpoint, whose words can repeat the rows.
    """
    if isinstance(error, Failed) or (isinstance(error, Refused) and error.status in (400, 422)):
        return message("training.endpoint_refused")
    if isinstance(error, Refused | Unavailable | Blocked):
        raise error
    return verbatim(str(error))


def checked_address(url: str, key: str) -> str:
    """The address as it is called. A key travels only over TLS, or within this machine."""
    if key and not re.fullmatch(r"[!-~]{1,8000}", key):
        raise InputError(
            _("A key has no spaces, line ends or accents. Copy it again, without the word “Bearer”."),
            field="key",
        )
    url = clean_text(url, "url", limit=2000)
    return hosts.checked_url(url, _("The endpoint"), secure=bool(key), path=True, field="url").rstrip("/")


def key_from_environment() -> str:
    """For commands and the library. An installation uses only the keys that its administrator gave."""
    return variables.text("FBD_MODEL_KEY").strip()


@dataclass
class Caller:
    url: str
    key: str = field(default="", repr=False)
    #: For each attempt at a call, until the end of its reply.
    seconds: float = 60
    #: The most calls that `post_each` has under way.
    at_once: int = 1
    #: The most attempts that begin in a minute.
    per_minute: float | None = None
    attempts: int = 5

    def __post_init__(self) -> None:
        self.url = checked_address(self.url, self.key)
        self._turns, self._not_before, self._stopped = threading.Lock(), 0.0, threading.Event()

    def get(self, path: str = "") -> Any:
        return self._call("GET", path, None)

    def post(self, path: str, body: object) -> Any:
        """The reply's JSON. Raises `Refused`, or `Unavailable` once trying again has not helped."""
        return self._call("POST", path, body)

    def post_each(
        self, path: str, bodies: Iterable[object], progress: Callable[[int], None] = lambda _done: None
    ) -> Iterator[tuple[int, Any]]:
        """Each body's position and its reply, as they arrive. ``progress`` is told how many have.

        After a failure or `cancel`, no call begins. Those under way are still yielded before the error is
        raised, so that what was paid for can be kept. Closing the iterator early cancels too.
        """
        waiting, done = enumerate(bodies), 0
        under_way: dict[Future[Any], int] = {}
        failure: BaseException | None = None
        pool = ThreadPoolExecutor(self.at_once)
        try:
            while True:
                for position, body in islice(waiting, 0 if failure else self.at_once - len(under_way)):
                    under_way[pool.submit(self.post, path, body)] = position
                if not under_way:
                    break
                for call in wait(under_way, return_when=FIRST_COMPLETED).done:
                    position = under_way.pop(call)
                    if error := call.exception():
                        failure = failure or error
                        self.cancel()
                    else:
                        yield position, call.result()
                        progress(done := done + 1)
        finally:
            if under_way:
                self.cancel()
            pool.shutdown(wait=False)
        if failure:
            raise failure

    def cancel(self) -> None:
        """From any thread. Pauses end at once, and this caller makes no further call."""
        self._stopped.set()

    def _call(self, method: str, path: str, body: object) -> Any:
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        for attempt in range(self.attempts):
            self._wait_for_turn()
            try:
                return self._once(method, path, data)
            except _Passing as failure:
                cause, status = str(failure), failure.status
                pause = FIRST_PAUSE * 2**attempt if failure.pause is None else failure.pause
            if pause > LONGEST_PAUSE:
                words = _("The endpoint asks to be left alone for {minutes:,.0f} minutes. Try again then.")
                raise Unavailable(words.format(minutes=pause / 60))
            if attempt + 1 < self.attempts:
                with self._turns:
                    # Every thread pauses, since a server that is busy is busy for all of them.
                    self._not_before = max(self._not_before, time.monotonic() + pause)
        advice = _("It was tried {count} times. Check that it is running, then try again.")
        raise (Failed if status == 500 else Unavailable)(f"{cause} {advice.format(count=self.attempts)}")

    def _wait_for_turn(self) -> None:
        while not self._stopped.is_set():
            with self._turns:
                if (left := self._not_before - time.monotonic()) <= 0:
                    self._not_before = time.monotonic() + (60 / self.per_minute if self.per_minute else 0)
                    return
            self._stopped.wait(left)
        raise Cancelled

    @cached_property
    def _session(self) -> requests.Session:
        session = _Session()
        session.mount(self.url, requests.adapters.HTTPAdapter(pool_maxsize=self.at_once))
        session.headers.update(dict.fromkeys(["Accept", "Content-Type"], "application/json"))
        # Always given, so that credentials are never taken from a .netrc file instead.
        session.auth = self._authorise
        return session

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self.key:
            request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def _once(self, method: str, path: str, data: bytes | None) -> Any:
        deadline = time.monotonic() + self.seconds
        # Causes are left off these errors, since a library's can quote the request.
        try:
            with self._session.request(
                method, self.url + path, data=data, timeout=self.seconds, stream=True
            ) as reply:
                content = _read(reply, deadline)
        except requests.exceptions.SSLError:
            raise Unavailable(
                _(
                    "No secure connection could be made to the endpoint. If its certificate is from a "
                    "private authority, name that authority's certificate in SSL_CERT_FILE."
                )
            ) from None
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            words = _("The endpoint did not answer within {seconds:g} seconds.")
            raise _Passing(words.format(seconds=self.seconds)) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise _Passing(_("The endpoint could not be reached, or broke off its answer.")) from None
        if reply.status_code // 100 != 2:
            raise self._failure(reply, content)
        try:
            return unfolding.load_json(content)
        except ValueError:
            raise InputError(
                _("The endpoint's answer is not JSON that can be read. Check its address and protocol.")
            ) from None

    def _failure(self, reply: requests.Response, content: bytes) -> Exception:
        status = reply.status_code
        if status // 100 == 3:
            words = _(
                "The endpoint answered with a redirect, which is never followed. Give its final address."
            )
            return Refused(words, status)
        if status in (401, 403):
            # Its words are not quoted, since some servers repeat part of the key.
            words = _(
                "The endpoint did not accept the key, or needs one (status {status}). A command reads it "
                "from FBD_MODEL_KEY. In an installation, an administrator enters it."
            )
            return Refused(words.format(status=status), status)
        words = _("The endpoint answered with status {status}.").format(status=status)
        if said := self._quotable(content):
            words = _("The endpoint answered with status {status}, and said “{said}”.")
            words = words.format(status=status, said=said)
        if status in _PASSING:
            return _Passing(words, _asked_pause(reply), status)
        if status in (404, 405):
            return Refused(f"{words} {_('Check its address and protocol.')}", status)
        return Refused(words, status)

    def _quotable(self, content: bytes) -> str:
        """The reason in an error's JSON, in any of the protocols' shapes. Other pages say nothing useful."""
        try:
            said = unfolding.load_json(content)
        except ValueError:
            return ""
        for name in ("error", "detail", "message"):
            if isinstance(said, dict):
                said = said.get(name, said)
        if not isinstance(said, str):
            return ""
        text = " ".join((said.replace(self.key, "…") if self.key else said).split())
        # MLflow repeats the rows that it was sent, and gives the reason after them.
        return clean_text(text if len(text) < 400 else f"{text[:120]} … {text[-280:]}", "", required=False)


def _read(reply: requests.Response, deadline: float) -> bytes:
    """Piece by piece, so that neither a trickle nor a compressed flood gets past the limits."""
    content = bytearray()
    while piece := reply.raw.read1(2**16, decode_content=True):
        content += piece
        if len(content) > LARGEST_REPLY:
            words = _("The endpoint's answer is larger than {limit} MiB. Send fewer rows at a time.")
            raise InputError(words.format(limit=LARGEST_REPLY // 2**20))
        if time.monotonic() > deadline:
            raise requests.Timeout
    return bytes(content)


def _asked_pause(reply: requests.Response) -> float | None:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return None
