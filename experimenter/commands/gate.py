"""Asks a server whether the project's release may ship. Whatever is not a clear yes is a failure."""

import argparse
import json
import os
import re
import sys
from http.client import HTTPException
from typing import Any
from urllib import error, parse, request

from fbd_engine.core.errors import InputError

_REFUSALS = {
    401: "The server does not accept the token in FBD_TOKEN. Create one on its API tokens page.",
    403: "This token may not read the project. An ingest-only token cannot ask the gate.",
    404: "The server has no such project for this token. Check the project's name and --url.",
}


class _Stay(request.HTTPRedirectHandler):
    """A redirect would take the token to an address that the user never named."""

    def redirect_request(self, *_: Any) -> None:
        return None


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd gate",
        description="Exit with 0 only if the project's release is approved, current and not in breach. "
        "The API token is read from FBD_TOKEN.",
        allow_abbrev=False,
    )
    parser.add_argument("project", help="the project's name in its address, such as credit-scoring")
    parser.add_argument("--url", required=True, help="the server's address")
    parser.add_argument("--release", metavar="NAME", help="also require that this is the release's name")
    parser.add_argument("--timeout", type=float, default=30, metavar="SECONDS", help="default: %(default)s")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(argv)
    token = os.environ.get("FBD_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError("Put an API token in the variable FBD_TOKEN. Create one on the API tokens page.")
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", options.url):
        raise InputError("--url must be the server's address, starting with http:// or https://.")
    if not 0 < options.timeout <= 3600:
        raise InputError("--timeout must be above 0 and at most 3600 seconds.")
    address = (
        f"{options.url.rstrip('/')}/api/v1/projects/{parse.quote(options.project, safe='')}/release-gate/"
    )
    if options.release is not None:
        address += f"?{parse.urlencode({'release': options.release})}"
    answer = _ask(address, token, options.timeout)
    print(json.dumps({"format": 1} | answer, indent=2) if options.json else _in_words(answer))
    if answer["checkpoint"] is None:
        print(f"fbd: {answer['reasons'][0]}", file=sys.stderr)
    return 0 if answer["ok"] is True else 1


def _ask(address: str, token: str, timeout: float) -> dict[str, Any]:
    try:
        asked = request.Request(
            address, headers={"Authorization": f"Bearer {token}", "Accept": "application/json"}
        )
        with request.build_opener(_Stay).open(asked, timeout=timeout) as reply:
            body = reply.read(2**20)
    except error.HTTPError as refused:
        with refused:
            reason = _REFUSALS.get(
                refused.code, f"The server answered with status {refused.code}. Check --url."
            )
    except (OSError, HTTPException, ValueError) as failure:
        reason = f"The server could not be reached: {getattr(failure, 'reason', failure)}."
    else:
        try:
            answer: dict[str, Any] = json.loads(body)
            _in_words(answer)
            if answer["checkpoint"] and answer["ok"] is (not answer["reasons"]):
                return answer
        except (ValueError, KeyError, TypeError):
            pass
        reason = "The answer did not come from a Fair-by-Design gate. Check --url."
    return {"ok": False, "release": None, "reasons": [reason], "warnings": [], "checkpoint": None}


def _in_words(answer: dict[str, Any]) -> str:
    release, checkpoint = answer["release"], answer["checkpoint"]
    subject = f"Release {release['number']}, “{release['name']}”" if release else "The project"
    lines = [f"{subject}: {'may ship' if answer['ok'] is True else 'must not ship'}."]
    lines += [f"  - {each}" for each in answer["reasons"]] + [
        f"  Note: {each}" for each in answer["warnings"]
    ]
    if checkpoint:
        lines.append(f"Checkpoint: {json.dumps(checkpoint, separators=(',', ':'))}")
    # What people typed must not send the terminal, or a CI runner, commands.
    return "\n".join(re.sub("[\x00-\x1f\x7f-\x9f]", " ", line) for line in lines)
