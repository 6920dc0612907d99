from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core import checks
from django.utils.module_loading import import_string

from fbd_engine import languages


class EngineConfig(AppConfig):
    name = "fbd_engine"

    def ready(self) -> None:
        checks.register(check_wiring)
        languages.take_over()
        user_logged_in.connect(languages.note_at_sign_in)


def check_wiring(**_: Any) -> list[checks.CheckMessage]:
    """A gate check that cannot be imported must stop the server, not open the gate."""
    from fbd_engine import wiring

    errors: list[checks.CheckMessage] = []
    for path in wiring.every_path():
        try:
            import_string(path)
        except ImportError as error:
            errors.append(checks.Error(f"{path} cannot be imported: {error}", id="fbd_engine.E001"))
    return errors
