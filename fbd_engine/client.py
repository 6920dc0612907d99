"""A project on a running server, from a notebook or a pipeline. It needs no Django.

The API answers in English. Those of its sentences that stand whole in a catalogue are translated here.
"""

import json
import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import requests
import urllib3

from fbd_engine.core import model_files, sending
from fbd_engine.core.errors import InputError, Unavailable
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.text import printable

__all__ = ["Client", "GateAnswer", "Submitted"]

_LARGEST_REPLY = 2**26
#: Seconds: the first pause between two looks at a submission, and the longest.
_PAUSES = (0.5, 10.0)
_MOST_MISSED_LOOKS = 5
_NOT_OURS = N_("The answer did not come from Fair-by-Design. Check the server's address.")
_REFUSALS = {
    401: N_("The server does not accept the token in FBD_TOKEN. Create one on its API tokens page."),
    404: N_(
        "The server has no such project for this token. Check the project's name and the server's address."
    ),
}
_VERDICTS = {
    "pass": N_("Verdict: pass"),
    "fail": N_("Verdict: fail"),
    "inconclusive": N_("Verdict: inconclusive"),
    "not_computable": N_("Verdict: not computable"),
    None: N_("Verdict: not judged"),
}


class Refused(InputError):
    """The server answered with this status, and not with a success."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(printable([message]))
        self.status = status


@dataclass(frozen=True, repr=False)
class Submitted:
    """What became of a submission. It is true only if the plan and its stress tests were passed."""

    #: ``pass``, ``fail``, ``inconclusive`` or ``not_computable``, or None if the plan sets no limit.
    verdict: str | None
    #: The address of its page, on which a retrain is also reviewed.
    link: str
    #: Such as ``tested``, ``in_review`` or ``full_path``.
    stage: str
    #: Of the file that would ship, or None if no file decides.
    model_digest: str | None
    _json: dict[str, Any]
    _text: str

    def to_dict(self) -> dict[str, Any]:
        """The JSON that ``fbd submit --json`` prints."""
        return self._json

    def __bool__(self) -> bool:
        return self.verdict in ("pass", None)

    def __repr__(self) -> str:
        return self._text


@dataclass(frozen=True, repr=False)
class GateAnswer:
    """It is true only if the release may ship."""

    ok: bool
    #: Why it must not.
    reasons: list[str]
    _json: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """The JSON that ``fbd gate --json`` prints."""
        return {"format": 1} | self._json

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        answer = self._json
        release, checkpoint = answer["release"], answer["checkpoint"]
        if release:
            said = (
                _("Release {number}, “{name}”: may ship.")
                if self.ok
                else _("Release {number}, “{name}”: must not ship.")
            )
            lines = [said.format(number=release["number"], name=release["name"])]
        else:
            lines = [_("The project: may ship.") if self.ok else _("The project: must not ship.")]
        # A server of version 0.1.0 sends no doubts.
        if answer.get("doubts"):
            lines[0] += " " + _("Its latest live decisions cannot support a pass.")
        if self.ok and answer.get("model"):
            lines.append(
                "  " + _("This is its model, with the digest {digest}.").format(digest=answer["model"])
            )
        lines += [f"  - {_(reason)}" for reason in self.reasons]
        lines += ["  " + _("Note: {warning}").format(warning=_(warning)) for warning in answer["warnings"]]
        if checkpoint:
            lines.append(
                _("Checkpoint: {checkpoint}").format(checkpoint=json.dumps(checkpoint, separators=(",", ":")))
            )
        return printable(lines)


class Client:
    """One project on a server.

    Args:
        url: The server's address.
        project: The project's name in its address, such as ``credit-scoring``.
        token: An API token for the project. By default it is read from ``FBD_TOKEN``.
        timeout: The seconds to wait for each answer.
    """

    def __init__(self, url: str, project: str, *, token: str | None = None, timeout: float = 600) -> None:
        self._token = (os.environ.get("FBD_TOKEN", "") if token is None else token).strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise InputError(
                _("Put an API token in the variable FBD_TOKEN. Create one on the API tokens page.")
            )
        if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", url):
            raise InputError(_("The URL must be the server's address, starting with http:// or https://."))
        if not 0 < timeout <= 3600:
            raise InputError(_("The timeout must be above 0 and at most 3600 seconds."))
        self._address = f"{url.rstrip('/')}/api/v1/projects/{quote(project, safe='')}/"
        self._timeout = timeout

    def submit(
        self,
        data: Any,
        model: Any = None,
        *,
        name: str = "",
        note: str = "",
        learner: str = "",
        favourable_class: object = (),
        model_details: Mapping[str, Any] | None = None,
        save: str | os.PathLike[str] | None = None,
        wait: float = 3600,
        progress: Callable[[str], None] = lambda _words: None,
        **columns: Any,
    ) -> Submitted:
        """Upload, run the plan and its stress tests, and wait. After a release, this starts a retrain.

        Args:
            data: A DataFrame or a file. To submit it is to declare that the model was not built on its rows.
            model: A file, an MLflow folder, an endpoint's address, or a fitted LightGBM, XGBoost, CatBoost or
                scikit-learn model. With none, the earlier run is repeated on the new table.
            name: What the release of a retrain will be called.
            note: Words for the reviewer.
            learner: In place of a model: ``logistic``, ``boosting`` or ``forest``, to train on the server.
            favourable_class: The model's class that is good for the person, or a list of them.
            model_details: What the model's file does not say, such as the ``levels`` of its categories.
            save: Where to write the file that a fitted model is sent as. That file is the one to ship.
            wait: The most seconds to wait for the tests.
            progress: Is told each step, in words.
            **columns: The roles that `audit` takes, such as ``sensitive`` and ``outcome``, and ``grounds``,
                ``inputs`` or ``layout``. Those that are left out are the earlier dataset's.
        """
        fields = {"name": name, "note": note, "learner": learner, "columns": sending.columns(columns)}
        files, details = {"data": sending.table(data)}, model_details
        if model_files.is_url(model):
            fields["endpoint"] = model
        elif model is not None:
            files["model"], details = sending.model(model, details, save)
        fields["details"] = sending.as_json(details) if details else ""
        given = {key: value for key, value in fields.items() if value}
        form = given | {"favourable_class": sending.labels(favourable_class)}
        progress(_("Uploading."))
        try:
            key = quote(self.ask("model-submissions/", form, files=files)["id"], safe="")
            return self._submitted(self._finished(f"model-submissions/{key}/", wait, progress))
        except (KeyError, TypeError) as error:
            raise InputError(_(_NOT_OURS)) from error

    def _finished(self, path: str, wait: float, progress: Callable[[str], None]) -> dict[str, Any]:
        deadline, pause, told, missed = time.monotonic() + wait, _PAUSES[0], "", 0
        while True:
            try:
                answer, missed = self.ask(path), 0
            except Unavailable:
                # The tests go on while a server restarts.
                if (missed := missed + 1) == _MOST_MISSED_LOOKS:
                    raise
            else:
                if answer["standing"]["stage"] != "working":
                    return dict(answer)
                if told != answer["standing"]["message"]:
                    progress(printable([_(told := answer["standing"]["message"])]))
                if time.monotonic() > deadline:
                    link = self._page(answer["submission"]["link"])
                    raise Unavailable(
                        _(
                            "The tests have not finished after {wait:g} seconds. They go on if the server "
                            "has a worker. Follow them at {link}"
                        ).format(wait=wait, link=link)
                    )
            time.sleep(pause)
            pause = min(pause * 1.25, _PAUSES[1])

    def _page(self, path: str) -> str:
        return printable([urlsplit(self._address)._replace(path=path).geturl()])

    def _submitted(self, answer: dict[str, Any]) -> Submitted:
        standing, link = answer["standing"], self._page(answer["submission"]["link"])
        told = [_(standing["message"]), *(f"  - {_(reason)}" for reason in standing["reasons"])]
        if standing["stage"] == "stopped":
            raise InputError(printable([*told, link]))
        told += ["  " + _("To do: {task}").format(task=_(task["message"])) for task in standing["tasks"]]
        verdict = standing["verdict"]
        told += [_(_VERDICTS[verdict]), link]
        about = answer["submission"] | standing | {"link": link}
        about |= {key: answer[key] for key in ("model_digest", "comparison")}
        whole = answer["audit"] | {"verdict": verdict, "link": link, "submission": about}
        text = printable([*answer["text"].splitlines(), "", *told])
        return Submitted(verdict, link, standing["stage"], answer["model_digest"], whole, text)

    def gate(self, model: str | os.PathLike[str] | None = None, *, release: str | None = None) -> GateAnswer:
        """Whether the release may ship. Whatever is not a clear yes is a no, even a server that is down.

        Args:
            model: The file or MLflow folder that is about to ship. It must be the released one.
            release: The name that the release must have.
        """
        if not isinstance(model, str | Path | None):
            raise InputError(_("Give the path of the model's file, since that file is what ships."))
        asked = {"release": release, "model": None if model is None else model_files.digest(model)}
        query = urlencode({key: value for key, value in asked.items() if value is not None})
        try:
            answer = self.ask(f"release-gate/?{query}" if query else "release-gate/")
        except InputError as failure:
            is_forbidden = isinstance(failure, Refused) and failure.status == 403
            unread = _("This token may not read the project. An ingest-only token cannot ask the gate.")
            return _no(unread if is_forbidden else str(failure))
        with suppress(KeyError, TypeError, AttributeError):
            found = GateAnswer(answer["ok"] is True, answer["reasons"], dict(answer))
            repr(found)
            if found.ok and answer.get("model") != asked["model"]:
                return _no(_("The server did not compare the model. It needs to be upgraded."))
            if answer["ok"] is (not found.reasons) and (answer["checkpoint"] or found.reasons):
                return found
        return _no(_(_NOT_OURS))

    def ask(
        self, path: str, body: Any = None, *, files: Mapping[str, tuple[str, bytes]] | None = None
    ) -> Any:
        """Call any route under the project's address in the API, and return its JSON.

        Args:
            path: Such as ``releases/``.
            body: With one, the request is a POST.
            files: By field, a file's name and bytes. The body is then sent as a form.
        """
        sent = {"data": body, "files": files} if files else {"json": body}
        try:
            # A redirect would take the token and the rows to an address that the user never named.
            with requests.request(
                "GET" if body is None and not files else "POST",
                self._address + path,
                headers={"Accept": "application/json"},
                auth=self._with_token,
                timeout=self._timeout,
                allow_redirects=False,
                stream=True,
                **sent,
            ) as reply:
                status, text = reply.status_code, reply.raw.read(_LARGEST_REPLY, decode_content=True)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as failure:
            raise Unavailable(
                _("The server could not be reached: {cause}.").format(cause=_cause_of(failure))
            ) from failure
        try:
            answer = json.loads(text)
        except (ValueError, RecursionError):
            answer = None
        if status in (502, 503, 504):
            raise Unavailable(printable([_refusal(status, answer)]))
        if not 200 <= status < 300:
            raise Refused(_refusal(status, answer), status)
        if answer is None:
            raise InputError(_(_NOT_OURS))
        return answer

    def _with_token(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _no(reason: str) -> GateAnswer:
    nothing: dict[str, Any] = {"release": None, "doubts": [], "warnings": [], "checkpoint": None}
    return GateAnswer(False, [reason], {"ok": False, "reasons": [reason]} | nothing)


def _cause_of(failure: BaseException) -> str:
    while inner := failure.__cause__ or failure.__context__:
        failure = inner
    return str(failure)


def _refusal(status: int, answer: Any) -> str:
    if status in _REFUSALS:
        return _(_REFUSALS[status])
    if not (isinstance(answer, dict) and isinstance(answer.get("detail"), str)):
        return _("The server answered with status {status}. Check its address.").format(status=status)
    return " ".join([_(answer["detail"]), *_faults(answer.get("errors"))])


def _faults(errors: Any, name: str = "") -> Sequence[str]:
    if isinstance(errors, dict):
        return [fault for key, inner in errors.items() for fault in _faults(inner, key)]
    return [f"--{name.replace('_', '-')}: {errors[0]}"] if isinstance(errors, list) and errors else []
