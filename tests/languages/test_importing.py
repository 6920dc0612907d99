"""Words that are translated on import stay in that language, and a job imports in its starter's."""

SCRIPT = """
import pkgutil, sys
from importlib import import_module

import django

django.setup()
from django.utils.translation import trans_real

OURS = ("fbd_engine", "fairbridge", "experimenter", "synthetic", "compliance")


def note(message, *_rest):
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame.f_globals["__name__"].startswith(OURS):
        print(frame.f_globals["__name__"], frame.f_lineno, message)
    return message


for name in ("gettext", "ngettext"):
    setattr(django.utils.translation._trans, name, note)
    setattr(trans_real, name, note)
import_module("fbd_engine.urls")
for package in map(import_module, OURS):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
"""


def test_nothing_is_translated_on_import(installation):
    imported = installation.python("-c", SCRIPT)
    assert imported.returncode == 0, imported.stderr
    assert imported.stdout.splitlines() == []
