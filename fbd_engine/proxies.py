"""Whose X-Forwarded headers are believed. Waitress by itself compares the peer with one address, as text."""

import logging
import re
import socket
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from waitress.proxy_headers import proxy_headers_middleware

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

logger = logging.getLogger(__name__)

#: A proxy in a container may start after the server, and come back at another address.
LOOK_UP_SECONDS = 30
#: The last label has a letter, so that a mistyped address is not taken for a name.
_HOST_NAME = re.compile(r"([\w-]{1,63}\.)*(?=[\d_-]*[a-z])[\w-]{1,63}\.?", re.ASCII | re.IGNORECASE)

Network = IPv4Network | IPv6Network


@dataclass(frozen=True)
class Proxies:
    networks: list[Network]
    names: list[str]

    def __contains__(self, peer: str) -> bool:
        period = int(time.monotonic() // LOOK_UP_SECONDS)
        named = [network for name in self.names for network in _look_up(name, period)]
        return any(ip_address(peer) in network for network in [*self.networks, *named])


def parse(text: str) -> Proxies:
    networks: list[Network] = []
    names = []
    for entry in text.replace(",", " ").split():
        if entry == "*":
            networks += [ip_network("0.0.0.0/0"), ip_network("::/0")]
        elif _HOST_NAME.fullmatch(entry):
            names.append(entry)
        else:
            networks.append(_network(entry))
    return Proxies(networks, names)


def _network(entry: str) -> Network:
    try:
        return ip_network(entry.removeprefix("[").removesuffix("]"), strict=False)
    except ValueError:
        raise InputError(
            _(
                "FBD_TRUSTED_PROXY holds “{entry}”. Give addresses, ranges such as 10.0.0.0/24, or host "
                "names, separated by commas, with no port and no http://."
            ).format(entry=entry)
        ) from None


@lru_cache(maxsize=64)
def _look_up(name: str, _period: int) -> list[Network]:
    try:
        return [ip_network(found[4][0]) for found in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)]
    except OSError:
        logger.warning("FBD_TRUSTED_PROXY names %s, which has no address, so it is not believed yet", name)
        return []


def behind(proxies: Proxies, application: WSGIApplication) -> WSGIApplication:
    """A proxy's request gets its visitor's address and scheme. Anyone else's loses those headers."""
    believing: WSGIApplication = proxy_headers_middleware(
        application, trusted_proxy="*", trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"}
    )
    ignoring: WSGIApplication = proxy_headers_middleware(application)
    reported: set[str] = set()

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        peer, names_visitor = environ["REMOTE_ADDR"], "HTTP_X_FORWARDED_FOR" in environ
        # A health check has neither header, and never waits for a name to be looked up.
        if (names_visitor or "HTTP_X_FORWARDED_PROTO" in environ) and peer in proxies:
            return believing(environ, start_response)
        # Only the first few, since anyone can send the header.
        if names_visitor and peer not in reported and len(reported) < 10:
            reported.add(peer)
            logger.warning(
                "%s sends X-Forwarded-For, but is not in FBD_TRUSTED_PROXY. If it is your proxy, add it, or "
                "everyone behind it shares one limit on sign-in attempts.",
                peer,
            )
        return ignoring(environ, start_response)

    return answer
