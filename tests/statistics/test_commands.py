import json
from hashlib import sha256

import pytest
from pypdf import PdfReader

from experimenter.core import audit, profile, read_table
from fbd_engine.cli import main
from tests.team import table

FLAGS = ["--sensitive", "sex", "--outcome", "repaid", "--favourable", "yes", "--decision", "approved"]
ROLES = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"], "decision": "approved"}


@pytest.fixture
def fbd(capsys):
    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def loans(tmp_path):
    (tmp_path / "loans.csv").write_bytes(table(0.45, 0.6))
    return tmp_path / "loans.csv"


def test_the_commands_print_what_the_functions_return(fbd, loans):
    audited, profiled = (
        json.loads(fbd(command, loans, *FLAGS, "--json")[1]) for command in ("audit", "profile")
    )
    assert audited.pop("provenance")["layout"]["separator"] == "comma"
    assert audited == audit(read_table(loans), **ROLES).to_dict()
    assert profiled == profile(read_table(loans), **ROLES).to_dict()
    assert audited["verdict"] is None


@pytest.mark.parametrize(
    ("limit", "verdict", "status"), [(0.3, "pass", 0), (0.15, "inconclusive", 1), (0.05, "fail", 1)]
)
def test_only_a_pass_exits_with_0(fbd, loans, limit, verdict, status):
    found, printed, _ = fbd("audit", loans, *FLAGS, "--limit", f"demographic_parity={limit}")
    assert (found, printed.splitlines()[-1]) == (status, f"Verdict: {verdict}")
    assert printed.startswith(
        f"{verdict.capitalize()}. The “Male” group was given the favourable decision 60% of the time, "
        "and the “Female” group 45%."
    )


@pytest.mark.parametrize(
    ("more", "named"),
    [
        (["--sensitive", "Sex"], "Did you mean “sex”"),
        (["--limit", "parity=0.1"], "no metric “parity”"),
        (["--limit", "demographic_parity"], "METRIC=0.1"),
        (["--limit", "demographic_parity=nan"], "between 0 and 1"),
        (["--bands", "income=30,10", "--sensitive", "income"], "rising numbers"),
        (["--reference", "sex=Men"], "Its groups are “Female” and “Male”"),
        (["--rename", "Female=F"], "COL:OLD=NEW"),
        (["--count", "name"], "must hold numbers"),
        (["--sheet", "Data"], "not a workbook"),
        (["--export", "out.pdf"], ".csv or .xlsx"),
        (["--report", "out.docx"], "must end in .pdf"),
        (["--group-names", "sex:Woman=Women"], "Its groups are “Female” and “Male”"),
        (["--group-names", "sex:Female=male"], "would both be called “male”"),
        (["--group-names", "sex:Female="], "Enter the name for sex Female"),
        (["--group-names", "income:1=Poor"], "not a sensitive column"),
        (["--words", "good=repaid"], "good_outcome"),
        (["--min-group", "0"], "at least 1"),
        (["--reproduce", __file__], "not a result saved"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(fbd, loans, more, named):
    status, printed, complaint = fbd("audit", loans, *FLAGS, *more)
    assert (status, printed) == (2, "")
    assert named in complaint


def test_a_saved_audit_is_reproduced_and_a_changed_table_is_not(fbd, loans, tmp_path):
    saved = tmp_path / "result.json"
    saved.write_text(fbd("audit", loans, *FLAGS, "--search", "--seed", 4, "--json")[1])
    assert fbd("audit", loans, "--reproduce", saved)[:2] == (0, "Reproduced: every figure is the same.\n")
    loans.write_bytes(table(0.46, 0.6))
    status, printed, _ = fbd("audit", loans, "--reproduce", saved)
    assert (status, "SHA-256 differs" in printed, "and is now" in printed) == (1, True, True)


def test_the_commands_need_neither_django_nor_a_data_folder(uninstalled, loans):
    code = (
        "import sys; from fbd_engine.cli import main; sys.exit(main(sys.argv[1:]) or 'django' in sys.modules)"
    )
    report = loans.with_suffix(".pdf")
    for command, more in (("audit", ["--report", report]), ("profile", [])):
        assert uninstalled.python("-c", code, command, loans, *FLAGS, *more).returncode == 0
    first, second = (page.extract_text() for page in PdfReader(report).pages)
    assert loans.name in first and sha256(loans.read_bytes()).hexdigest() in second
    assert not uninstalled.data.exists()


def test_the_published_figures_come_from_the_files_as_they_are(fbd, shared):
    def grouping(file, flags):
        return json.loads(fbd("audit", shared / "data" / file, *flags.split(), "--json")[1])["groupings"][0]

    def gap(file, flags):
        return [check["value"] for check in grouping(file, flags)["checks"][:2]]

    def near(*expected):
        return pytest.approx(expected, abs=1e-6)

    merged = " ".join(
        f"--rename column_9:{race}=Other" for race in ("Black", "Asian-Pac-Islander", "Amer-Indian-Eskimo")
    )
    assert gap("adult.data", "--sensitive column_10 --outcome column_15 --favourable >50K") == near(
        0.196276, 0.358023
    )
    assert gap("adult.data", f"--sensitive column_9 {merged} --outcome column_15 --favourable >50K") == near(
        0.103278, 0.596348
    )
    assert gap(
        "adult.test",
        "--sensitive column_10 --outcome column_15 --rename column_15:<=50K.=low --favourable >50K.",
    ) == near(0.190980, 0.363010)
    assert gap("SouthGermanCredit.asc", "--sensitive gastarb --outcome kredit --favourable 1") == near(
        0.199265, 1 / 1.287694
    )
    women = grouping(
        "berkeley-counts.csv",
        "--sensitive Gender --outcome Admit --favourable Admitted --count Freq --given Dept",
    )["groups"][0]
    assert [women["n"], women["rates"]["conditional_demographic_disparity"]["value"]] == near(1835, -0.019283)
    high_only = (
        "--sensitive race --outcome two_year_recid --favourable 0 --score decile_score --cutoff 8 "
        "--lower-is-favourable"
    )
    assert [
        round(each["rates"]["fnr"]["value"], 4) for each in grouping("compas.csv", high_only)["groups"][:3:2]
    ] == [0.1582, 0.0544]


def test_the_small_files_warn_and_condition_as_expected(fbd, shared):
    flags = ["--sensitive", "group", "--outcome", "outcome", "--favourable", "yes"]
    assert (
        "too small to judge (under 30 rows): group C"
        in fbd("audit", shared / "cases/files/tiny-group.csv", *flags)[2]
    )
    simpson = json.loads(
        fbd("audit", shared / "cases/files/simpson.csv", *flags, "--given", "unit", "--json")[1]
    )
    assert simpson["groupings"][0]["groups"][1]["rates"]["conditional_demographic_disparity"][
        "value"
    ] == pytest.approx(-0.079365079365)


def test_a_flag_that_cannot_matter_is_accepted_and_said_to_have_no_effect(fbd, loans):
    status, _, warned = fbd("profile", loans, *FLAGS, "--min-group", "50")
    assert status == 0 and "--min-group has no effect" in warned and "--reference" not in warned
