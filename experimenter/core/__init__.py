"""The public functions on tables and models. None of them needs Django."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from experimenter.core.public.agreements import agreement
    from experimenter.core.public.audits import audit
    from experimenter.core.public.decompositions import decompose
    from experimenter.core.public.explanations import explain
    from experimenter.core.public.influences import influence
    from experimenter.core.public.mitigations import load_model, mitigate
    from experimenter.core.public.monitors import monitor
    from experimenter.core.public.probes import probe
    from experimenter.core.public.profiles import profile
    from experimenter.core.tables import read_table

__all__ = [
    "agreement",
    "audit",
    "decompose",
    "explain",
    "influence",
    "load_model",
    "mitigate",
    "monitor",
    "probe",
    "profile",
    "read_table",
]

#: Each is imported on first use, so that one command does not pay for starting all the others.
_MODULES = {
    "agreement": "public.agreements",
    "audit": "public.audits",
    "decompose": "public.decompositions",
    "explain": "public.explanations",
    "influence": "public.influences",
    "load_model": "public.mitigations",
    "mitigate": "public.mitigations",
    "monitor": "public.monitors",
    "probe": "public.probes",
    "profile": "public.profiles",
    "read_table": "tables",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
