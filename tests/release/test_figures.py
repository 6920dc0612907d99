"""Given a release's own tables, each command gives that release's fields, figures, files and exit status."""

import json
import tarfile
from functools import cache

import pytest

from tests.release import running
from tests.release.comparing import assert_kept, is_english
from tests.release.snapshots import RELEASES, read

_VERDICTS = r"\.status|.*\.verdict "
_BY_REGION = r"\.status|\.json\.verdict|\.json\.groupings\[[02]\]\.checks\[[01]\]"
#: Results that were wrong in a release: the paths that depart from it, and the right verdict.
CORRECTED = {
    # Blank decisions could hide a breach.
    "0.1.0-audit-lower-scores": (_VERDICTS, "inconclusive"),
    # Everybody got the same decision.
    "0.1.0-audit-one-decision": (_VERDICTS, "not_computable"),
    # Error rates were given, though only the approved have outcomes.
    "0.1.0-audit-outcomes-of-the-approved": (r"\.status|\.json\.(?!rows|.*selection_rate)", "not_computable"),
    # Nine people were counted twice.
    "0.1.0-audit-untidy": (r"\.json\.(?!rows|verdict)", "fail"),
    "0.1.0-profile-untidy": (r"\.json\.(proxies|associations|predictability|representation|warnings)", None),
    # A few people of unknown region held back a pass, though they could not have hidden a breach.
    "0.1.0-audit-intersections": (_BY_REGION, "fail"),
    "0.1.0-audit-reference": (_BY_REGION, "pass"),
    "0.1.0-audit-small-group": (_BY_REGION, "pass"),
    # A label that the baseline never had was found a week late.
    "0.1.0-monitor-weeks": (
        r"\.json\.periods\[17\]\.(drift\[5\]|alerts)|\.json\.periods\[18\]\.alerts\[2\]\.repeat",
        None,
    ),
    # Drift could not be checked on so few rows, and nothing said so.
    "0.1.0-monitor-no-limit": (r"\.json\.(periods\[[234]\]\.notes|warnings) had 0 entries", None),
    # A builder's question was put before it was known that the system is not bought in.
    "0.1.0-advise-not-ai": (r"\.json\.next_questions\.label_makers is gone", None),
}
CASES = [
    pytest.param(release, case | {"name": f"{release.name}-{name}"}, id=f"{release.name}-{name}")
    for release in RELEASES
    for name, case in json.loads(read(release / "commands.json.xz")).items()
]
ANSWERED = [each for each in CASES if "json" in each.values[1]["observed"]]
SAVED = [each for each in ANSWERED if each.values[1]["arguments"][0] == "audit"]


@cache
def _inputs(release):
    with tarfile.open(release / "inputs.tar.xz") as archive:
        return {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}


@pytest.fixture
def folder(release, tmp_path):
    for name, content in _inputs(release).items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


@pytest.mark.parametrize(("release", "case"), CASES)
def test_json_is_as_released(folder, case):
    observed = running.observe(folder, case["arguments"])
    paths, verdict = CORRECTED.get(case["name"], (None, None))
    assert_kept(case["observed"], observed, paths)
    assert verdict is None or observed["json"]["verdict"] == verdict


@pytest.mark.parametrize(("release", "case"), ANSWERED)
def test_terminal_shows_the_result_in_english(folder, case):
    status, printed, _ = running.fbd(folder, *case["arguments"])
    verdict = CORRECTED.get(case["name"], (None, None))[1]
    assert status == (case["observed"]["status"] if verdict is None else int(verdict != "pass"))
    assert is_english(printed), printed


@pytest.mark.parametrize(("release", "case"), SAVED)
def test_saved_result_reproduces(folder, case):
    (folder / "saved.json").write_text(json.dumps(case["observed"]["json"]))
    table = case["arguments"][1]
    status, printed, _ = running.fbd(folder, "audit", table, "--reproduce", "saved.json", "--json")
    if case["name"] in CORRECTED:
        assert (status, json.loads(printed)["difference_keys"][0]) == (1, "audit.earlier_rules")
    else:
        assert_kept({"format": 1, "reproduced": True, "differences": []}, json.loads(printed))
        assert status == 0
