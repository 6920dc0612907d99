import pytest

from fbd_engine.core import calling


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(calling, "FIRST_PAUSE", 0.001)
