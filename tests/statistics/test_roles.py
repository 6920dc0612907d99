"""Each column role is declared once, and reaches every place that asks for it."""

import inspect
import json
from dataclasses import asdict

import pandas as pd

from experimenter.api.datasets import NewDataset
from experimenter.core import audit
from experimenter.core.observations.roles import ROLES, Roles, Takes, taking
from experimenter.core.reports.roles import role_facts
from experimenter.core.reports.words import Words
from experimenter.forms.uploads import ColumnsForm
from experimenter.models import DatasetVersion
from experimenter.services import datasets
from fbd_engine.cli import main
from tests.team import table


def test_every_role_is_a_keyword_an_api_field_and_a_flag_that_is_recorded(tmp_path, capsys):
    assert ROLES.keys() <= inspect.signature(audit).parameters.keys()
    assert ROLES.keys() - NewDataset().fields.keys() == {"sensitive"}
    (file := tmp_path / "loans.csv").write_bytes(b"Loans\n" + table())
    flags = (
        "--sensitive sex --decision approved --favourable yes --rename sex:Male=M --reference sex=M --json"
    )
    assert main(["audit", str(file), *flags.split()]) == 0
    printed = json.loads(capsys.readouterr().out)
    settings = printed["provenance"]["settings"]
    assert ROLES.keys() <= settings.keys()
    assert (settings["rename"], settings["reference"]) == ({"sex": {"Male": "M"}}, {"sex": "M"})
    assert printed["warnings"][0] == "1 line was skipped above the table."
    assert printed["warning_keys"][0] == "table.lines_skipped"
    assert len(printed["warnings"]) == len(printed["warning_keys"])


def test_the_form_asks_for_every_role_that_takes_a_column():
    sample = pd.DataFrame({"sex": ["F", "M"], "price": ["1", "2"], "speaker": ["a", "b"]})
    chosen = {"sensitive": ["sex"], "value": "price", "cluster": "speaker", "pair": "speaker"}
    form = ColumnsForm(sample, None, None, data=chosen)
    assert form.fields.keys() == {
        *taking(Takes.COLUMN, Takes.COLUMNS),
        "where",
        "unknown",
        "sources",
        "probable",
    }
    assert all(field.label for field in form.fields.values())
    assert form.is_valid()
    assert form.roles() == Roles.of(chosen)


def test_a_dataset_stored_with_default_words_and_before_a_role_existed_is_confirmed_again_unchanged():
    roles = asdict(Roles(sensitive=["sex"], decision="approved", favourable=["yes"]))
    older = {name: given for name, given in roles.items() if name != "template"}
    assert datasets.columns_of(
        DatasetVersion(layout={}, roles=older, words=asdict(Words(good_outcome="repaid")))
    ) == datasets.columns_of(DatasetVersion(layout={}, roles=roles, words={"good_outcome": "repaid"}))


def test_roles_are_described_with_how_their_columns_are_read():
    roles = Roles(
        sensitive=["sex"],
        decision="approved",
        favourable=["yes"],
        score="risk",
        cutoff=0.0,
        lower_is_favourable=True,
        rename={"sex": {"F": "Female"}},
    )
    assert role_facts(roles) == [
        ("What your system decided", "approved · favourable: yes"),
        ("Your system's score", "risk · lower is better · cutoff: 0.0"),
        ("Renamed", "sex: F → Female"),
    ]
