"""Commands of ``fbd``. Each module is listed in `fbd_engine.cli`."""

from io import StringIO


def open_installation() -> None:
    """Start Django, and bring the database up to date."""
    import django
    from django.core.management import call_command

    django.setup()
    call_command("check", stdout=StringIO())
    call_command("migrate", verbosity=0, interactive=False)
