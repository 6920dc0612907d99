"""Makes SSL_CERT_FILE count for every connection. Python reads it, but requests and boto3 do not."""

import hashlib
import os
import ssl
from pathlib import Path

import certifi

from fbd_engine import datadir, variables
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def trust(folder: Path) -> None:
    """Each library takes one file, so it is given a copy of its usual one with the operator's added."""
    if not (named := variables.text("SSL_CERT_FILE")):
        return
    # boto3 falls back on the variable of requests, and requests on curl's.
    usual = {
        "REQUESTS_CA_BUNDLE": variables.text(
            "REQUESTS_CA_BUNDLE", variables.text("CURL_CA_BUNDLE", certifi.where())
        ),
        "AWS_CA_BUNDLE": variables.text("AWS_CA_BUNDLE"),
    }
    for variable, path in usual.items():
        if path == named:
            os.environ[variable] = named
        elif os.path.isfile(path):
            os.environ[variable] = str(_joined(Path(path), _certificates(named), folder))


def _certificates(path: str) -> str:
    try:
        ssl.create_default_context(cafile=path)
        return _text(Path(path))
    except OSError as error:
        raise InputError(
            _(
                "SSL_CERT_FILE must name a readable file of certificates in PEM form, and {path} is not one."
            ).format(path=path)
        ) from error


def _text(path: Path) -> str:
    """Only the comments between certificates can hold anything but ASCII."""
    return path.read_text("ascii", errors="ignore")


def _joined(usual: Path, added: str, folder: Path) -> Path:
    if added in (present := _text(usual)):
        return usual
    both = f"{present}\n{added}"
    path = folder / "authorities" / f"{hashlib.sha256(both.encode()).hexdigest()}.pem"
    try:
        datadir.secret(path, lambda: both)
    except OSError as error:
        raise InputError(
            _("Cannot write in {folder} ({cause}). Check that it has room.").format(
                folder=folder, cause=error.strerror
            )
        ) from error
    return path
