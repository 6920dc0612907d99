from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from fbd_engine.core.errors import InputError


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST and settings.DEFAULT_FROM_EMAIL)


def checked_address(address: str, field: str) -> str:
    try:
        validate_email(address)
    except ValidationError:
        raise InputError(_("Enter an email address, with a name, an @ and a domain."), field=field) from None
    if len(address) > 254:
        raise InputError(_("This is too long for an email address."), field=field)
    return address


def send(address: str, subject: str, body: str, **headers: str) -> None:
    headers["Auto-Submitted"] = "auto-generated"
    EmailMessage(" ".join(subject.split()), body, to=[address], headers=headers).send()
