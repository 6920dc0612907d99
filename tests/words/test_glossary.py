import lxml.html
import pytest
from django.template import Context, Template

from fbd_engine import glossary
from fbd_engine.core import blocks
from fbd_engine.core.metrics import METRICS, OTHER_NAMES


def explained(body, **context):
    page = Template(f"{{% explained %}}<main>{body}</main>{{% endexplained %}}").render(Context(context))
    return lxml.html.fromstring(f"<div>{page}</div>")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Two PROXIES, and a proxy.", ["Proxy"]),
        ("The intervals of the held-out\n rows", ["Held-out rows", "Interval"]),
        ("Investigate the seedling in gate_number", []),
        ("The unfavourable decision", []),
    ],
)
def test_a_term_is_found_once_in_any_spelling_and_only_as_whole_words(text, names):
    assert [term.name for term in glossary.used_in(text)] == names


def test_no_spelling_has_two_meanings():
    for terms in glossary.by_subject().values():
        for term in terms:
            assert all(glossary.used_in(spelling) == [term] for spelling in term.spellings), term.name


def test_every_metric_on_offer_is_explained():
    offered = [metric.label for key, metric in METRICS.items() if key not in OTHER_NAMES]
    assert [label for label in offered if not glossary.used_in(label)] == []


def test_a_page_explains_the_terms_in_its_template_and_its_blocks_and_none_in_its_markup():
    parts = [blocks.text("Krippendorff's alpha <b>is</b> low.")]
    page = explained('<a href="/drift/" class="gate">A waiver</a>{% blocks parts %}', parts=parts)
    assert page.xpath("//footer//dt/text()") == ["Krippendorff's alpha", "Waiver"]
    assert page.xpath("//main//p/text()") == ["Krippendorff's alpha <b>is</b> low."]
    assert not explained("Nothing hard.").xpath("//footer")


def test_the_glossary_lists_each_term_once(team, client):
    client.force_login(team.auditor)
    names = lxml.html.fromstring(client.get("/glossary/").content).xpath("//dt/text()")
    assert names == [term.name for terms in glossary.by_subject().values() for term in terms]
