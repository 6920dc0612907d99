"""Numbers, dates and lists follow the language, and nothing else does."""

import json
import random
import re
from datetime import date
from html import unescape

import lxml.etree
import numpy as np
import pandas as pd
import pytest
from babel.numbers import format_decimal
from django.http import QueryDict
from django.template import Context, Template
from django.utils import translation

from experimenter.core.public import audits
from experimenter.core.reports import phrases, rounding
from fbd_engine.core import bands, charts, formats, language, text, typed
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import message
from fbd_engine.editing import SEEN, EditForm
from fbd_engine.number_fields import NumberField, NumbersField, WholeNumberField

DAY = date(2027, 5, 1)
WRITTEN = {
    "en": "12,345 12.3% 0.8 2027-05-01",
    "de": "12.345 12,3\xa0% 0,8 01.05.2027",
    "fr": "12\xa0345 12,3\xa0% 0,8 1 mai 2027",
}


@pytest.mark.parametrize("code", WRITTEN)
@pytest.mark.parametrize("gettext", [language.gettext, translation.gettext, translation.gettext_lazy])
def test_a_sentence_s_figures_follow_the_language_but_not_its_text_years_or_ids(code, gettext):
    with language.speaking(code):
        said = gettext("{rows:,} {share:.1%} {limit} {day:%Y-%m-%d} | 2.1 {year} {own} {limit!s}").format(
            rows=np.int64(12345), share=0.1234, limit=0.8, day=DAY, year=2027, own="1,000.5 {x}"
        )
    assert said == f"{WRITTEN[code]} | 2.1 2027 1,000.5 {{x}} 0.8"


@pytest.mark.parametrize("code", ["de", "fr", "es", "it", "nl"])
def test_figures_are_babel_s_and_starting_values_are_read_back(code):
    chance = random.Random(0)
    with language.speaking(code):
        for _ in range(200):
            value = round(chance.uniform(-1, 1) * 10 ** chance.randrange(8), 3)
            peer = format_decimal(value, "#,##0.000", locale=code).replace("\u202f", "\xa0")
            assert formats.figure(value, ",.3f") == peer
            assert typed.number(typed.shown(value)) == value
            cuts = sorted(round(abs(value) % 300 * part, chance.randrange(4)) for part in (1, 2))
            for some in (cuts, cuts[:1]):
                assert typed.numbers(typed.shown_list(some)) == some


def test_rounding_stays_on_its_side_of_the_limit_and_lists_stay_readable():
    with language.speaking("de"):
        assert rounding.share(0.79996, at_least=0.8) == "79,996\xa0%"
        assert phrases.amount("impact_ratio", 0.79996, 0.8) == "0,79996"
        assert rounding.numbers([1234.5678, 1.5]) == ["1.235", "1,5"]
        assert text.listed(["1,5", "2", "3,5"]) == "1,5; 2 und 3,5"
        assert text.listed(["a", "b", "c"], joiner="or") == "a, b oder c"
        assert str(message("monitoring.month", month=3, year=2027)) == "März 2027"
        assert text.in_passing("Demografische Parität") == "Demografische Parität"
    with language.speaking("fr"):
        assert text.in_passing("Parité selon Kleinberg") == "parité selon Kleinberg"


def test_templates_follow_the_language_but_not_in_a_date_s_input():
    template = Template('{{ day|date:"j F Y" }} {{ day|date:"Y-m-d" }} {{ n|intcomma }} {{ n }}')
    with language.speaking("de"):
        assert template.render(Context({"day": DAY, "n": 12345})) == "1. Mai 2027 2027-05-01 12.345 12345"


@pytest.mark.parametrize("code", WRITTEN)
def test_either_mark_is_read_and_what_could_be_thousands_is_refused(code):
    clear = {"0,8": 0.8, "0.125": 0.125, " −1,5": -1.5, "1.000,5": 1000.5, "1,000.5": 1000.5, "1 000": 1000}
    with language.speaking(code):
        assert {each: typed.number(each) for each in clear} == clear
        assert WholeNumberField().clean(formats.figure(12000, ",")) == 12000
        for doubtful in ("1.000", "1,000", "2.500", "1,125" if code == "en" else "1.125"):
            with pytest.raises(InputError):
                typed.number(doubtful)
        for wrong in ("1,2,3", "1.2.3", "nan", "1e999", "12 34", "1,00.5"):
            with pytest.raises(InputError):
                typed.number(wrong)
        assert typed.numbers("25, 60") == typed.numbers("25 60") == typed.numbers("25;60") == [25, 60]
        assert typed.numbers("0,5; 1.5") == [0.5, 1.5]
        for doubtful in ("1,000", "1.000, 2.000", "1 500", "25,60 70" if code == "en" else "25,60"):
            with pytest.raises(InputError):
                typed.numbers(doubtful)


class Limits(EditForm):
    limit = NumberField()
    rows = WholeNumberField()
    cuts = NumbersField()


def opened(code, stored):
    """What a browser would send back."""
    with language.speaking(code):
        form = Limits(initial=stored | {"cuts": typed.shown_list(stored["cuts"])})
        page = f"{form.seen()}{''.join(map(str, form))}"
    return {name: unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', page)}


def saved(code, stored, sent):
    (data := QueryDict(mutable=True)).update(sent)
    with language.speaking(code):
        form = Limits(data, initial=stored | {"cuts": typed.shown_list(stored["cuts"])})
        return form.cleaned_data if form.is_valid() else set(form.errors), form.edited


def test_two_people_edit_in_different_languages():
    stored = {"limit": 1.125, "rows": 1000, "cuts": [2.5, 60]}
    german, english = opened("de", stored), opened("en", stored)
    assert (german["limit"], german["cuts"], english["limit"]) == ("1,125", "2,5; 60", "1.125")
    assert json.loads(german[SEEN])["limit"] == json.loads(english[SEEN])["limit"]
    assert saved("de", stored, german) == (stored, set())
    assert saved("de", stored, german | {"limit": "1.1250", "rows": "1.000"}) == (stored, set())
    later, _edited = saved("en", stored, english | {"limit": "1,25"})
    assert saved("de", later, german | {"rows": "2.000"}) == (
        stored | {"limit": 1.25, "rows": 2000},
        {"rows"},
    )
    assert saved("de", later, german | {"limit": "1,5"})[0] == {"limit"}
    assert saved("de", stored, german | {"rows": "1,000"})[0] == {"rows"}


def test_a_longer_legend_is_wrapped_and_a_longer_label_is_set_smaller():
    words = "Linie: was der Zufall zulässt, bei einem Intervall von fünfundneunzig Prozent"
    with language.speaking("de"):
        drawn = charts.footed("", [charts.text(0, 0, words[:20], "start", "", room=110)], [words], 50, 320)
    label, *legend = lxml.etree.fromstring(drawn).findall("{*}text")
    assert (label.text, label.get("font-size")) == (words[:20], "9.8")
    assert len(legend) == 2 and " ".join(line.text for line in legend) == words
    assert 'viewBox="0 0 320 72"' in drawn


def test_an_audit_s_json_and_csv_are_the_same_in_every_language(tmp_path):
    frame = pd.DataFrame({"sex": ["f", "m", "m", None] * 300, "hired": [1, 0, 1] * 400, "good": [1, 0] * 600})

    def given(code):
        with language.speaking(code):
            audit = audits.audit(frame, sensitive="sex", decision="hired", outcome="good", favourable=1)
            audit.export(tmp_path / "groups.csv")
            return json.dumps(audit.to_dict()), (tmp_path / "groups.csv").read_bytes(), str(audit)

    english, german = given("en"), given("de")
    assert english[:2] == german[:2]
    assert "66.67%" in english[2] and "66,67\xa0%" in german[2]


def test_a_group_that_was_not_recorded_is_named_in_the_language_only_when_shown(monkeypatch):
    monkeypatch.setattr(
        bands, "pgettext", lambda _context, words: words.replace("not recorded", "nicht erfasst")
    )
    frame = pd.DataFrame({"sex": ["f", "m", None] * 400, "hired": [1, 1, 0, 0, 1, 0] * 200})
    with language.speaking("de"):
        audit = audits.audit(frame, sensitive="sex", decision="hired", favourable=1)
        assert "sex nicht erfasst" in str(audit) and "sex not recorded" not in str(audit)
        assert "nicht erfasst" not in json.dumps(audit.to_dict())
        assert bands.with_bands_shown("f / age not recorded (a)") == "f / age nicht erfasst (a)"
