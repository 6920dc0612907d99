"""Sends notices by email and webhook, at least once each."""

import hashlib
import hmac
import json
import re
import time
from contextlib import closing
from datetime import timedelta
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import urlsplit

from django.conf import settings
from django.utils import timezone

from experimenter.monitoring.models import Delivery, Destination, Notice
from experimenter.monitoring.services import payloads
from fbd_engine import access, languages, mail
from fbd_engine.core import language

#: The wait after each failed attempt, in minutes.
WAITS = (1, 5, 30, 120, 360, 720, 1440)
TIMEOUT_SECONDS = 10


class _Refused(Exception):
    pass


def send_due() -> None:
    """Stops after a while, so that slow receivers cannot hold up the rest of the schedule."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    due = Delivery.objects.filter(state=Delivery.State.QUEUED, due__lte=timezone.now())
    for delivery in due.select_related("notice__project", "destination", "user").order_by("due", "pk")[:200]:
        if time.monotonic() > deadline:
            return
        row, tried = Delivery.objects.filter(pk=delivery.pk), delivery.attempts
        # Claimed before it is sent, so that another worker skips it and a crash only delays it.
        again = timezone.now() + timedelta(minutes=WAITS[min(tried, len(WAITS) - 1)])
        if not row.filter(attempts=tried).update(attempts=tried + 1, due=again):
            continue
        try:
            _send(delivery)
        except (OSError, HTTPException, ValueError, _Refused) as error:
            state = Delivery.State.QUEUED if tried < len(WAITS) else Delivery.State.UNDELIVERED
            # A mail server's answer can quote the person's address.
            why = type(error).__name__ if delivery.user else str(error) or type(error).__name__
            row.update(state=state, error=" ".join(why.split())[:300])
        else:
            row.update(state=Delivery.State.DELIVERED, error="")


def _send(delivery: Delivery) -> None:
    notice, destination, user = delivery.notice, delivery.destination, delivery.user
    if destination and destination.kind == Destination.Kind.WEBHOOK:
        with language.english():
            _post(notice, destination)
    elif destination:
        with language.speaking(destination.language):
            if destination.kind == Destination.Kind.EMAIL:
                _email(notice, destination.address)
            else:
                _post(notice, destination)
    elif user and user.email and notice.project and access.rights(user, notice.project):
        with language.speaking(languages.of_person(user)):
            _email(notice, user.email)
    else:
        Delivery.objects.filter(pk=delivery.pk).delete()


def _email(notice: Notice, address: str) -> None:
    if not mail.is_set_up():
        raise _Refused("No mail server is set up.")
    title, detail = str(notice.words.title), str(notice.words.detail)
    body = "\n\n".join(filter(None, [title, detail, settings.PUBLIC_URL + notice.link]))
    domain = settings.DEFAULT_FROM_EMAIL.rpartition("@")[2].strip("> ")
    mail.send(address, payloads.headline(notice), body, **{"Message-ID": f"<{notice.pk}@{domain}>"})


def _post(notice: Notice, destination: Destination) -> None:
    """Straight to the address: no proxy, and no redirect is followed."""
    body = json.dumps(payloads.BY_KIND[destination.kind](notice)).encode()
    headers = {"Content-Type": "application/json"}
    if destination.secret:
        sent = str(int(time.time()))
        signature = hmac.new(destination.secret.encode(), f"{sent}.".encode() + body, hashlib.sha256)
        headers |= {"FBD-Timestamp": sent, "FBD-Signature": f"sha256={signature.hexdigest()}"}
    parts = urlsplit(destination.address)
    path = parts.path or "/"
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    with closing(kind(parts.netloc, timeout=TIMEOUT_SECONDS)) as connection:
        connection.request("POST", f"{path}?{parts.query}" if parts.query else path, body, headers)
        with connection.getresponse() as answer:
            if not 200 <= answer.status < 300:
                # Slack gives the cause as one word, such as channel_is_archived.
                word = re.fullmatch(rb"[a-z_]{1,60}", answer.read(61))
                cause = f" ({word[0].decode()})" if word else ""
                raise _Refused(f"It answered with status {answer.status}{cause}.")
