"""The speed-up of two RQ workers over one, for a comparison and for a stress test, in the same run.

    python benchmarks/workers.py [--rows 200000]

It needs the dev extra, PostgreSQL, Redis and SeaweedFS. It exits with 1 if the results differ. Each worker
has one thread, so that on one machine the second stands for a second machine.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests import servers
from tests.installation import Cluster

PREPARE = """
from synthetic.core.credit import credit_applications
from tests.team import Team
team = Team().to_development()
columns = dict(grounds=dict(sex="sex"), outcome="assessment", favourable=["sound"])
team.data(credit_applications({rows}, seed=3).to_csv(index=False).encode(), columns)
team.nominate(team.run(learner="boosting"))
"""
MEASURE = """
import json, time
from experimenter import selectors
from experimenter.services import comparisons
from synthetic.services import stress
from tests.organisation.test_spreading import without_times
from tests.team import Team
team, found = Team.resumed(), {}
dataset = selectors.datasets(team.cycle)[0]
for name, start in {
    "Comparison": lambda: comparisons.start_comparison(
        team.project, dataset, actor=team.owner, learner="boosting"
    ),
    "Stress test": lambda: stress.start_test(team.project, actor=team.owner, every_dial=True),
}.items():
    began, asked = time.monotonic(), start()
    while asked.job.is_active:
        time.sleep(0.25)
        asked.job.refresh_from_db()
    assert asked.job.state == "done", asked.job.message
    found[name] = time.monotonic() - began, without_times(type(asked).objects.get(pk=asked.pk).result.content)
print(json.dumps(found))
"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    rows, found = parser.parse_args().rows, []
    with tempfile.TemporaryDirectory() as folder, servers.PostgreSQL() as postgresql, servers.S3() as s3:
        for count in (1, 2):
            with (
                servers.Redis() as redis,
                Cluster(Path(folder, str(count)), postgresql, redis, s3, OMP_NUM_THREADS="1") as cluster,
            ):
                cluster.script(PREPARE.format(rows=rows))
                for machine in cluster.machines[:count]:
                    machine.work()
                found.append(json.loads(cluster.script(MEASURE, seconds=3600)))
                cluster.verifies()
    for name, (alone, result) in found[0].items():
        shared, same = found[1][name][0], found[1][name][1] == result
        print(
            f"{name}: {alone:.0f} s on one worker, {shared:.0f} s on two, a speed-up of {alone / shared:.2f}."
        )
        print("  The results are identical." if same else "  THE RESULTS DIFFER.")
    return int(any(found[0][name][1] != found[1][name][1] for name in found[0]))


if __name__ == "__main__":
    sys.exit(main())
