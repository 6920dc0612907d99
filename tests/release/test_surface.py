"""Every function, flag and route that a release offered is still offered."""

import hashlib
from ast import literal_eval
from pathlib import Path

import pytest

from fbd_engine import __version__
from tests.release.snapshots import RELEASES, read
from tests.release.surface import SURFACES


def requires_less(statement, now):
    """A call that gives all that was required still works if some of it has become optional."""
    subject, _, then = statement.partition(" requires ")
    today = [each.partition(" requires ")[2] for each in now if each.startswith(f"{subject} requires ")]
    return bool(then and today) and all(set(literal_eval(each)) <= set(literal_eval(then)) for each in today)


def test_only_requiring_less_is_allowed():
    then = "audit requires ['frame', 'sensitive']"
    assert requires_less(then, {"audit requires ['frame']"})
    assert not requires_less(then, {"audit requires ['frame', 'on']"})
    assert not requires_less(then, {"monitor requires []"})


def test_there_is_a_record_of_this_series_of_versions():
    assert __version__.split(".")[:2] in [release.name.split(".")[:2] for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
@pytest.mark.parametrize("surface", SURFACES)
def test_all_that_was_true_of_the_surface_still_is(release, surface):
    now = SURFACES[surface]()
    lost = sorted(set(read(release / f"{surface}.txt.xz").splitlines()) - now)
    lost = [statement for statement in lost if not requires_less(statement, now)]
    assert not lost, "\n".join(["No longer true:", *lost[:60]])


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_released_migrations_are_untouched(release):
    recorded = dict(line.split()[::-1] for line in (release / "migrations.sha256").read_text().splitlines())
    root = Path(__file__).parents[2]
    assert {name: hashlib.sha256((root / name).read_bytes()).hexdigest() for name in recorded} == recorded
