import secrets
from uuid import UUID

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from fbd_engine import access, mail
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.text import clean_text
from fbd_engine.models import User
from fbd_engine.services import ledger

#: How an erased account's username starts. No other username can hold a colon.
ERASED_USERNAME = "erased:"


def is_erased(user: User) -> bool:
    return user.username.startswith(ERASED_USERNAME)


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_code() -> str:
    """Proves that whoever creates the administrator can read the server's console or its secret key."""
    return salted_hmac("fbd.setup", str(ledger.system_chain_id()), algorithm="sha256").hexdigest()[:32]


def is_setup_code(code: str) -> bool:
    return needs_administrator() and secrets.compare_digest(code.encode(), setup_code().encode())


def create_administrator(*, code: str, username: str, name: str, password: str) -> User:
    user = new_user(username, name, password, is_superuser=True)
    with ledger.system_chain() as chain:
        if not is_setup_code(code):
            raise PermissionDenied(_("This set-up link is wrong or has been used."))
        add(chain, user, actor=user)
    return user


def create_account(
    *,
    actor: User,
    username: str,
    name: str,
    password: str = "",
    email: str = "",
    is_officer: bool = False,
    is_superuser: bool = False,
) -> User:
    """With no password, it waits for its holder to accept an invitation."""
    access.require_administrator(actor)
    user = new_user(username, name, password or None, is_officer=is_officer, is_superuser=is_superuser)
    user.email = email and mail.checked_address(email, "email")
    with ledger.system_chain() as chain:
        add(chain, user, actor=actor)
    return user


def demo_account(username: str, name: str, *, password: str | None, is_officer: bool = False) -> User:
    """Find or create an account for the example project. With no password, nobody can sign in to it."""
    with ledger.system_chain() as chain:
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            user = User(username=username, name=name, is_officer=is_officer, is_demo=True)
            user.set_unusable_password()
            add(chain, user, actor=None)
        elif not user.is_demo:
            raise Blocked(
                _("The example needs the username {name}, but a person has it.").format(name=username)
            )
        elif user.name != name:
            # The last example was played in another language.
            user.name = name
            user.save(update_fields=["name"])
        _set_active(chain, user, True)
    # Checking against no password takes as long as hashing one, and the server's start waits for it.
    if password and not (user.has_usable_password() and user.check_password(password)):
        user.set_password(password)
        _save_password(user, actor=None)
    return user


def close_demo_accounts() -> None:
    """One of them reads every project, so they must not outlast the demo."""
    if demo := list(User.objects.filter(is_demo=True)):
        with ledger.system_chain() as chain:
            for user in demo:
                _set_active(chain, user, False)


def _set_active(chain: UUID, user: User, active: bool) -> None:
    if user.is_active != active:
        user.is_active = active
        user.save(update_fields=["is_active"])
        log(chain, user, None, "account.changed")


def update_account(user: User, *, actor: User, is_officer: bool, is_superuser: bool, is_active: bool) -> None:
    with ledger.system_chain() as chain:
        # Read under the lock, so that two administrators cannot remove each other at once.
        access.require_administrator(User.objects.get(pk=actor.pk))
        if user == actor and not (is_superuser and is_active):
            raise Blocked(_("You cannot lock yourself out. Ask another administrator to make this change."))
        user.refresh_from_db()
        if is_erased(user):
            raise Blocked(_("This account is erased. Create a new one."))
        before = _powers(user)
        user.is_officer, user.is_superuser, user.is_active = is_officer, is_superuser, is_active
        user.save(update_fields=["is_officer", "is_superuser", "is_active"])
        log(chain, user, actor, "account.changed", before=before, after=_powers(user))


def _powers(user: User) -> dict[str, str]:
    held = {
        gettext_noop("Compliance officer"): user.is_officer,
        gettext_noop("Administrator"): user.is_superuser,
        gettext_noop("Can sign in"): user.is_active,
    }
    return {name: "yes" if value else "no" for name, value in held.items()}


def set_password(user: User, *, actor: User, password: str) -> None:
    if actor != user:
        access.require_administrator(actor)
    choose_password(user, password)
    _save_password(user, actor=actor)


def set_email(*, actor: User, email: str) -> None:
    """A password can be reset from this address, so the caller first asks for the present one."""
    actor.email = email and mail.checked_address(email, "email")
    with ledger.system_chain() as chain:
        if User.objects.filter(pk=actor.pk).exclude(email=actor.email).update(email=actor.email):
            log(chain, actor, actor, "account.email_changed")


def set_language(*, actor: User, code: str) -> None:
    """It changes nothing but what this person is shown, so it is no event."""
    actor.language = code
    actor.save(update_fields=["language"])


def _save_password(user: User, *, actor: User | None) -> None:
    with ledger.system_chain() as chain:
        user.save(update_fields=["password"])
        log(chain, user, actor, "account.password_changed")


def new_user(username: str, name: str, password: str | None, **flags: bool) -> User:
    username = User.normalize_username(clean_text(username, "username", limit=150))
    try:
        User.username_validator(username)
    except ValidationError as error:
        raise InputError(" ".join(error.messages), field="username") from error
    user = User(username=username, name=clean_text(name, "name", limit=150), **flags)
    user.set_unusable_password()
    if password is not None:
        choose_password(user, password)
    return user


def choose_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages), field="password") from error
    user.set_password(password)


def add(chain: UUID, user: User, *, actor: User | None) -> None:
    """This and `log` are steps of a service that holds the system chain."""
    if user.username.casefold() in map(str.casefold, User.objects.values_list("username", flat=True)):
        raise InputError(_("That username is taken. Choose another."), field="username")
    user.save()
    log(chain, user, actor, "account.created")


def log(chain: UUID, user: User, actor: User | None, action: str, **data: object) -> None:
    flags = {"officer": user.is_officer, "administrator": user.is_superuser, "active": user.is_active}
    ledger.append(chain, actor, action, user.pk, {"username": user.username, **flags, **data})
    ledger.checkpoint(chain)
