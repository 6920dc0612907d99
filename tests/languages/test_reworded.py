"""Words of ours that are stored in English reach each reader in their own language."""

from fbd_engine import gates, titles
from fbd_engine.core import language
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.phases import Phase
from tests.team import Team, table


def test_a_job_s_title_is_reworded_and_a_name_in_it_is_not():
    with language.speaking("de"):
        expected = language.gettext(titles.RELEASING).format(name="Notices")
        assert titles.reworded("Releasing “Notices”") == expected != "Releasing “Notices”"
        assert language.gettext("Notices") in titles.reworded("Issuing “Notices”")
        assert titles.reworded("Something else") == "Something else"


def test_a_group_that_is_not_recorded_is_named_in_the_language():
    with language.speaking("de"):
        assert with_bands_shown("f / not recorded") == f"f / {language.gettext('not recorded')}"


def test_a_waiver_s_finding_is_restated_only_while_its_check_finds_the_same(db):
    team = Team()
    team.to_development()
    team.nominate(team.run(team.data(table(women=0.2, men=0.6))))
    key = next(check.key for check in team.gate(Phase.DEVELOPMENT).checks if check.needs_waiver)
    waiver = team.waive(Phase.DEVELOPMENT, key)
    with language.speaking("de"):
        assert gates.waived_finding(waiver) == team.check(Phase.DEVELOPMENT, key).finding != waiver.finding
        waiver.finding = "Something that it found earlier."
        assert gates.waived_finding(waiver) == waiver.finding
