from copy import deepcopy

import pytest
from django.db import transaction

from tests.retraining.support import ROLES, Provider, loans


@pytest.fixture(scope="module")
def _released(django_db_setup, django_db_blocker):
    """Made once for a module. Each test's own transaction is rolled back to this."""
    with django_db_blocker.unblock(), transaction.atomic():
        team = Provider().plan()
        assert team.send_model(loans(1), learner="logistic", columns=ROLES).verdict == "pass"
        yield team.first_release()
        transaction.set_rollback(True)


@pytest.fixture
def live(_released, db):
    """A provider with a model in service, whose technical file plans retraining."""
    return deepcopy(_released)
