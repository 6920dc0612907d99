import pytest

from experimenter.core.models import sandbox


@pytest.fixture(scope="module", autouse=True)
def child():
    """One process serves a module, since starting it costs more than most tests."""
    with sandbox.session():
        yield
