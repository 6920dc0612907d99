from datetime import datetime, timedelta

import pytest
from django.test import Client
from django.utils import timezone


@pytest.fixture
def wait(monkeypatch):
    """Call it with a number of days, to move the product's clock on."""
    ahead = [timedelta()]

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + sum(ahead, timedelta())

    monkeypatch.setattr(timezone, "datetime", Later)
    return lambda days: ahead.append(timedelta(days))


@pytest.fixture
def as_(team):
    """A client that is signed in as one of the team."""

    def signed_in(role):
        client = Client()
        client.force_login(getattr(team, role))
        return client

    return signed_in


@pytest.fixture(autouse=True)
def own_keys(settings, tmp_path):
    settings.DATA_DIR = tmp_path
