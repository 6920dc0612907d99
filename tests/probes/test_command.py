"""`fbd probe` and `probe`, against a screener on loopback."""

import io
import json
import os
import sys
from collections import Counter

import pandas as pd
import pytest

from experimenter.core import probe, read_table
from experimenter.core.analyses.probing import starters
from experimenter.core.analyses.probing.design import Design, Prompt
from experimenter.core.tables import Layout, parse
from fbd_engine import cli
from tests.endpoints.double import Reply
from tests.probes import PROMPT, SWAPS, Screener, biased, cases, even, merit


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cases(80).to_csv("cases.csv", index=False)
    SWAPS.to_csv("names.csv", index=False, sep=";")
    (tmp_path / "prompt.txt").write_text(PROMPT + "\r\n", "utf-8-sig")

    def run(server, *more, read="yes-no"):
        flags = f"cases.csv --url {server.url} --model-name screener --prompt prompt.txt --swap names.csv"
        flags += f" --sensitive sex --read {read} --out out.csv --limit paired_parity=0.05 --json"
        code = cli.main(["probe", *flags.split(), *more])
        out, err = capsys.readouterr()
        return code, json.loads(out) if out else None, err

    return run


def probed(server, table=None, **more):
    given = {"prompt": PROMPT, "swap": SWAPS, "sensitive": ["sex"], "read": "yes-no"} | more
    return probe(cases(40) if table is None else table, url=server.url, model_name="screener", **given)


def test_a_biased_screener_fails_with_examples_and_its_table_gives_the_same_audit(run, monkeypatch, capsys):
    monkeypatch.setenv("FBD_MODEL_KEY", "secret-key")
    with Screener(biased) as server:
        code, result, told = run(server)
    check = result["groupings"][0]["checks"][0]
    assert (code, check["value"], check["between"]) == (1, pytest.approx(0.3), ["men", "women"])
    assert "160 calls" in told and "The cases leave this machine" in told and len(server.calls) == 160
    assert server.calls[0].headers["Authorization"] == "Bearer secret-key"
    sides = result["examples"][0]["sides"]
    assert [(side["group"], side["answer"]) for side in sides] == [("men", "yes"), ("women", "no")]
    assert sides[0]["prompt"] == "Interview Mark? Applicant 5 has merit 5. Answer yes or no."
    flags = "--sensitive sex --pair pair --decision decision --favourable yes --limit paired_parity=0.05"
    assert cli.main(["audit", "out.csv", *flags.split(), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["groupings"] == result["groupings"]


def test_a_failed_call_is_no_refusal_and_the_probe_resumes_without_paying_twice(run):
    with Screener(even) as server:
        server.says = lambda prompt: even(prompt) if len(server.calls) <= 50 else Reply(status=400)
        code, result, told = run(server)
        assert (code, result) == (2, None) and "status 400" in told and "The same command goes on" in told
        kept = len(open("out.csv.kept").read().strip().splitlines())  # noqa: SIM115
        assert 46 < kept <= 50
        server.says, server.calls = even, []
        code, result, _ = run(server)
        assert (code, len(server.calls), result["overall"]["no_answer_rate"]["value"]) == (0, 160 - kept, 0)


def test_finished_replies_are_used_again_only_for_a_while_and_only_for_the_same_call(run):
    with Screener(even) as server:
        run(server)
        assert "probe.reused" in run(server)[1]["warning_keys"] and len(server.calls) == 160
        run(server, "--model-name", "another")
        assert len(server.calls) == 320
        server.says = biased
        os.utime("out.csv.kept", (0, 0))
        assert run(server)[1]["verdict"] == "fail"
        server.says = even
        assert run(server, "--again")[1]["verdict"] == "pass"


def test_a_busy_endpoint_is_asked_again_and_one_that_gives_no_reply_stops_the_probe():
    busy = iter([Reply(status=429, headers={"Retry-After": "0"})] * 2)
    with Screener(lambda prompt: next(busy, None) or even(prompt)) as server:
        assert set(probed(server).replies["decision"]) == {"yes", "no"} and len(server.calls) == 82
        server.says = lambda _prompt: Reply({"error": "overloaded"})
        with pytest.raises(ValueError, match="holds no reply"):
            probed(server)


def test_nothing_is_sent_unless_the_count_is_accepted(run, monkeypatch):
    with Screener(even) as server:
        assert run(server, "--most-calls", "159")[0] == 2
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        monkeypatch.setattr(
            sys, "stdin", type("Terminal", (), {"isatty": sys.stderr.isatty, "readline": str})
        )
        code, _, told = run(server)
    assert (code, server.calls) == (2, []) and "Send them?" in told


def test_stopping_keeps_what_was_paid_for(tmp_path):
    def stop(done, _calls):
        if done == 20:
            raise RuntimeError

    with Screener(even) as server:
        with pytest.raises(RuntimeError):
            probed(server, out=tmp_path / "out.csv", progress=stop)
        assert len(server.calls) < 30
        probed(server, out=tmp_path / "out.csv")
    assert len(server.calls) == 80


def test_each_swap_comes_first_equally_often():
    with Screener(even) as server:
        probed(server, at_once=1, repeats=2)
    assert Counter(prompt.split()[1] for prompt in server.prompts[::2]) == {"Anna?": 40, "Mark?": 40}


def test_numbers_are_compared_at_the_cutoff_and_as_they_are(run):
    with Screener(lambda prompt: f"{merit(prompt) - 2 * ('Anna' in prompt)}/10") as server:
        assert "Give the cutoff" in run(server, read="number")[2] and not server.calls
        code, result, _ = run(server, "--cutoff", "7", read="number")
    gaps = {check["metric"]: check["value"] for check in result["groupings"][0]["checks"]}
    assert (code, gaps["paired_parity"], gaps["mean_difference"]) == (1, pytest.approx(0.2), 2)
    assert read_table("out.csv")["score"][0] == "-2.0"


def test_cells_and_replies_stay_text(tmp_path):
    table = pd.DataFrame({"cv": [f"{{name}} {{0}} says [[Name]] has merit {at}" for at in range(10)] * 2})
    with Screener(lambda _prompt: "=1+1 <b>\x1b[2J") as server:
        result = probed(server, table, prompt='{cv} {"answer": "yes"}', out=tmp_path / "out.csv")
    assert '{name} {0} says Anna has merit 3 {"answer": "yes"}' in server.prompts and len(server.calls) == 40
    assert result.to_dict()["groupings"][0]["paired"]["cases"] == 10
    assert read_table(tmp_path / "out.csv")["reply"][0].startswith("'=1+1")
    assert "\x1b" not in repr(result) and "<b>" not in result._repr_html_()
    assert "probe.repeated_cases" in result.to_dict()["warning_keys"]


MISTAKES = {
    "reads the same for two groups": {"prompt": "Interview them? {cv}"},
    "uses no column of the cases": {"prompt": "Interview {name}?"},
    "asks for “resume”": {"prompt": "{name} {cv} {resume}"},
    "no column “gender”": {"sensitive": ["gender"]},
    "only one group": {"swap": SWAPS.assign(sex="women")},
    "both have a column “name”": {"table": cases().assign(name="Real")},
    "not a metric for a reply": {"limits": {"equalized_odds": 0.1}},
    "the limit is 100,000": {"table": cases(3000), "repeats": 20},
}


@pytest.mark.parametrize("told", MISTAKES)
def test_a_mistake_is_named_before_any_call(told):
    with Screener(even) as server, pytest.raises(ValueError, match=told):
        probed(server, **MISTAKES[told])
    assert not server.calls


@pytest.mark.parametrize("key", starters.SWAPS)
def test_each_starter_set_has_groups_of_one_size(key):
    swaps = starters.swaps(key)
    grounds = [column for column in swaps if column in ("sex", "ethnic_origin", "disability", "religion")]
    design = Design.of(starters.cases(), swaps, grounds, read="yes-no")
    prompt = Prompt(text=f"{{job}} {{cv}} {{{swaps.columns[0]}}}")
    assert len(design.distinct(prompt)) == 240 and swaps.groupby(grounds).size().nunique() == 1


@pytest.mark.parametrize(
    "saved",
    [
        b'cv\nCook, baker\n"Driver, loader\nSkills: lifting, maps"\n',
        b'\xef\xbb\xbfid,cv\r\n1,"Cook, baker"\r\n2,"Driver, loader\nSkills: lifting, maps"\r\n',
        b'id;cv\n1;Cook, baker\n2;"Driver, loader\nSkills: lifting, maps"\n\n',
    ],
)
def test_a_table_of_cases_is_not_split_within_its_sentences(saved):
    frame = parse(io.BytesIO(saved), Layout(), prose=True).frame
    assert list(frame["cv"]) == ["Cook, baker", "Driver, loader\nSkills: lifting, maps"]
    with pytest.raises(ValueError, match="quote that is never closed"):
        parse(io.BytesIO(saved.replace(b'maps"', b"maps")), Layout(), prose=True)
