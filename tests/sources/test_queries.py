"""A query is a source of rows, which changes nothing and gives away no credentials."""

import json

import pytest
from sqlalchemy import NullPool, create_engine

from experimenter.core import audit
from experimenter.core.tables import Layout, parse, queries
from fbd_engine.core.errors import InputError
from tests.sources.tables import FLAGS, HIRED, applicants

PASSWORD = "never-shown-7"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


@pytest.fixture(scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def address(request, tmp_path_factory):
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path_factory.mktemp('hr') / 'hr #1.db'}"
    else:
        url = request.getfixturevalue("postgresql").new_database().replace("fbd@", f"fbd:{PASSWORD}@")
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    applicants(400, women=0.3).to_sql("applicants", engine, index=False)
    return url


def rows(address, query):
    return parse(queries.run(address, query), Layout()).frame.astype("str").to_numpy().tolist()


def test_the_command_audits_a_query_as_it_would_the_table(fbd, address, tmp_path, monkeypatch):
    (file := tmp_path / "hires.sql").write_text(
        "-- This year's\nSELECT sex, hired FROM applicants WHERE office LIKE 'L%' AND ':x' = ':x';\n",
        "utf-8-sig",
    )
    assert "set FBD_SQL_URL" in fbd("audit", file, *FLAGS)[2]
    monkeypatch.setenv("FBD_SQL_URL", address)
    status, printed, said = fbd("audit", file, *FLAGS, "--json")
    assert json.loads(printed)["groupings"] == audit(applicants(400, 0.3), **HIRED).to_dict()["groupings"]
    assert (status, PASSWORD in printed + said) == (0, False)


def test_cells_keep_their_values(address):
    assert rows(address, "SELECT '007' AS a, NULL AS b, 1.5 AS c, 'a,\"b' AS d") == [
        ["007", "", "1.5", 'a,"b']
    ]


def test_numbers_from_a_database_are_never_ambiguous(address):
    query = "SELECT sex, CASE hired WHEN 'yes' THEN 1.125 ELSE 2 END AS pay FROM applicants"
    found = audit(parse(queries.run(address, query), Layout()).frame, sensitive="sex", value="pay")
    assert found.to_dict()["overall"]["mean"]["value"] == pytest.approx(1.65)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM applicants",
        "DELETE FROM applicants RETURNING sex",
        "SELECT 1; DELETE FROM applicants",
        "SELECT 1; COMMIT; DELETE FROM applicants; COMMIT",
        "WITH gone AS (DELETE FROM applicants RETURNING sex) SELECT * FROM gone",
        "SELECT * INTO copied FROM applicants",
        "VACUUM INTO '{folder}/copy.db'",
        "ATTACH '{folder}/other.db' AS other",
        "SELECT missing FROM applicants",
        "SELECT sex FROM applicants WHERE 1 = 0",
        "-- nothing",
    ],
)
def test_only_a_select_with_rows_is_taken_and_nothing_changes(address, query, tmp_path):
    with pytest.raises(InputError) as refusal:
        queries.run(address, query.format(folder=tmp_path))
    assert refusal.value.field == "query"
    assert (rows(address, "SELECT count(*) AS n FROM applicants"), list(tmp_path.iterdir())) == (
        [["400"]],
        [],
    )


def test_a_query_ends_at_the_limits_of_rows_and_time(address, monkeypatch):
    monkeypatch.setenv("FBD_SQL_ROWS", "400")
    assert len(rows(address, "SELECT * FROM applicants")) == 400
    with pytest.raises(InputError, match="limit of 400 rows"):
        queries.run(address, ENDLESS.format("i"))
    monkeypatch.setenv("FBD_SQL_SECONDS", "1")
    with pytest.raises(InputError, match="time limit"):
        queries.run(address, ENDLESS.format("max(i)"))


def test_no_error_holds_the_address(address, tmp_path):
    for wrong in (
        f"{address}-missing",
        f"mysql://fbd:{PASSWORD}@/hr",
        PASSWORD,
        f"postgresql://fbd:{PASSWORD}/x",
    ):
        with pytest.raises(InputError) as refusal:
            queries.run(wrong, "SELECT 1")
        assert (PASSWORD in str(refusal.value), refusal.value.__cause__) == (False, None)
