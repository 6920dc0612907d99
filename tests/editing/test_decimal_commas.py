"""A plan that is edited on a German page."""

from fairbridge.selectors import current_plan
from tests.editing.tabs import Tab, signed_in


def test_a_german_page_shows_and_takes_decimal_commas_and_leaves_the_rest_as_it_was(team):
    first = (
        team.to_risk().assess().adopt(primary="impact_ratio", limits={"impact_ratio": 0.9}, reason="Agreed.")
    )
    tab = Tab(signed_in(team.contributor, HTTP_ACCEPT_LANGUAGE="de"), team.project.url("plan"))
    assert tab.page.xpath("//input[@name='limit_impact_ratio']/@value") == ["0,9"]
    assert tab.save(limit_impact_ratio="1.000") == 400
    assert tab.save(limit_impact_ratio="0,95", reason="Strenger.") == 302, tab.problems
    second = current_plan(team.cycle)
    assert (second.limits, second.stress) == (first.limits | {"impact_ratio": 0.95}, first.stress)
