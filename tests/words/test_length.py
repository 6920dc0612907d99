"""No page shows more than 400 words, folds a required field, or asks for percentages and advises 0.51."""

import json
import shutil

import pytest
from django.http import HttpResponse

from tests.words import visible

#: The demo is finished work, and the other examples stop halfway.
WALK = """
from compliance.example import portfolio
from tests.words import visible
assert portfolio.complete(lambda line: None)
visible.faults_in_installation()
"""


@pytest.mark.slow
def test_no_page_of_the_examples_is_hard_going(demo, uninstalled):
    shutil.copytree(demo.data, uninstalled.data)
    found = json.loads(uninstalled.script(WALK))
    assert len(found) > 60
    assert {page: faults for page, faults in found.items() if faults} == {}


@pytest.mark.parametrize(
    ("body", "faults"),
    [
        ("word " * 400, []),
        ("<details open><summary>More</summary><p>" + "word " * 400, ["401 words"]),
        ("<details><summary>More</summary><p>" + "word " * 400, []),
        ("<details><summary>More</summary><p><input name=day required>", ["“day” is required, but folded"]),
        ("<div class=field><label>Women, in %</label><p>Such as 0.51", ["“Women, in %” advises a fraction"]),
        ("<div class=field><label>Women, in %</label><p>Such as 51, or 0.5%", []),
    ],
)
def test_each_fault_is_recognised(body, faults):
    assert visible.faults(HttpResponse(f'<main id="main">{body}</main>')) == faults
