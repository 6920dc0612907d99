"""Checks on the addresses that an operator or an administrator gives."""

import ipaddress
from urllib.parse import urlsplit

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def name_in(url: str) -> str:
    name = urlsplit(url).hostname or ""
    return f"[{name}]" if ":" in name else name


def checked_url(
    url: str, name: str, *, secure: bool = False, path: bool = False, field: str | None = None
) -> str:
    """An empty one passes. With ``secure``, only this machine may be reached without TLS."""
    if not url:
        return url
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or parts.username or parts.query or parts.fragment or " " in url or not url.isprintable():
        raise InputError(
            _("{name} must be an address that starts with https://, and has no query or password.").format(
                name=name
            ),
            field=field,
        )
    if parts.path.strip("/") and not path:
        raise InputError(
            _("{name} must have no path. Give the server a host name of its own.").format(name=name),
            field=field,
        )
    if secure and parts.scheme == "http" and not is_loopback(name_in(url)):
        raise InputError(
            _("{name} must start with https://, since tokens are sent to it.").format(name=name), field=field
        )
    return url
