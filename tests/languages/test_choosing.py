"""Who gets which language. Polish is added here as an organisation would add it."""

import json
import os
import subprocess
import sys

import pytest
from django.test import Client
from django.urls import reverse
from django.utils.translation import trans_real

from experimenter.core.analyses import experiments
from experimenter.monitoring.services import deliveries, notices
from experimenter.services import runs
from fbd_engine import cli, languages
from fbd_engine.backups import saving
from fbd_engine.core import catalogues, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import message, sentence_for
from fbd_engine.models import Job
from fbd_engine.services import jobs, links

OTHER_FILE = sentence_for("audit.other_file")
POLISH = {
    "Sign in": "Zaloguj się",
    "Your invitation": "Zaproszenie",
    "Reading the table": "Czytam tabelę",
    "usage: ": "użycie: ",
    "the following arguments are required: %s": "brakuje: %s",
    "There is no file {path}.": "Nie ma pliku {path}.",
    "Wrote {path}.": "Zapisano {plik}.",
    "This job has already ended.": "Już po wszystkim.",
    OTHER_FILE: "Inny plik: {name}.",
}


def forget():
    for remembered in (language._added, catalogues.layers, catalogues.translator, catalogues._reversed):
        remembered.cache_clear()
    languages._load.cache_clear()


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch, settings):
    """Writes an organisation's catalogue. The product's own are left out."""

    def write(code, words, folder=tmp_path / "locale"):
        (path := catalogues.path_in(folder, code)).parent.mkdir(parents=True, exist_ok=True)
        entries = (f'msgid "{english}"\nmsgstr "{other}"\n' for english, other in words.items())
        path.write_text("\n".join(entries), "utf-8-sig")
        forget()
        return path

    monkeypatch.setenv("FBD_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(catalogues, "BUILT_IN", tmp_path / "built-in")
    monkeypatch.setattr(trans_real, "_translations", {})
    write("pl", POLISH)
    yield write
    forget()


def said(code, sentence):
    with language.speaking(code):
        return language.gettext(sentence)


def spoken(response):
    return response.text.partition('<html lang="')[2].partition('"')[0]


def test_an_organisations_words_come_first_and_the_rest_stay(own):
    own("de", {"Sign in": "Anmelden", "Projects": "Projekte"}, catalogues.BUILT_IN)
    own("de", {"Projects": "Vorhaben", "Sign in": ""})
    own("de-at", {"Menu": "Auswahl"})
    for code in ("de", "de-at"):
        assert [said(code, "Sign in"), said(code, "Projects")] == ["Anmelden", "Vorhaben"]
        assert [catalogues.translator(code).gettext(each) for each in ("Sign in", "Projects")] == [
            "Anmelden",
            "Vorhaben",
        ]
    assert (said("de", "Menu"), said("de-at", "Menu")) == ("Menu", "Auswahl")


def test_a_faulty_entry_or_file_is_ignored_and_logged(own, caplog):
    assert said("pl", "Wrote {path}.") == "Wrote {path}."
    assert "{path} is missing" in caplog.text
    own("fr", {}).write_text("msgid oops\nnonsense")
    own("nonsense", {"Sign in": "?"})
    assert said("fr", "Your invitation") == "Your invitation"
    assert "nonsense" not in language.offered()
    assert "cannot be read as a gettext file" in caplog.text


def test_spanish_is_offered_for_pages_only_once_they_are_translated(own):
    own("es", {"Provider": "Proveedor"})
    assert language.offered() == language.IN_FULL | {"pl": "Polski"}
    own("es", {"Sign in": "Entrar"})
    assert "es" in language.offered()


def test_a_backup_holds_the_organisations_catalogues(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    assert saving.own_files() == ["locale/pl/LC_MESSAGES/django.po"]
    assert saving.MEMBER.fullmatch(saving.own_files()[0])


@pytest.mark.parametrize(
    ("accepted", "code"),
    [
        ("", "en"),
        ("de-CH,en;q=0.8", "de"),
        ("es,fr;q=0.5,en;q=0.4", "fr"),
        ("de;q=0,ja", "en"),
        (";;", "en"),
        ("pl", "pl"),
    ],
)
def test_the_browsers_language_is_the_default(db, client, accepted, code):
    page = client.get(reverse("sign-in"), headers={"Accept-Language": accepted})
    assert (spoken(page), "Zaloguj się" in page.text) == (code, code == "pl")
    assert "Accept-Language" in page["Vary"]
    assert language.current() == "en"


def test_a_choice_holds_before_signing_in_and_then_follows_the_person(team):
    browser, choose = Client(headers={"Accept-Language": "de"}), reverse("language")
    assert "Polski" in browser.get(choose).text
    assert browser.post(choose, {"language": "fr", "next": "//example.invalid/"}).url == reverse("projects")
    assert spoken(browser.get(reverse("sign-in"))) == "fr"
    assert browser.post(choose, {"language": "es"}).status_code == 400
    browser.force_login(team.owner)
    assert browser.post(choose, {"language": "pl", "next": "/glossary/"}).url == "/glossary/"
    (elsewhere := Client()).force_login(team.owner)
    assert spoken(elsewhere.get(choose)) == "pl"
    browser.post(choose)
    browser.cookies.pop(languages.COOKIE)
    assert (spoken(browser.get(choose)), spoken(elsewhere.get(choose))) == ("de", "en")


def test_emails_go_in_the_recipients_language(team, settings, mailoutbox):
    settings.EMAIL_HOST, settings.DEFAULT_FROM_EMAIL = "localhost", "fbd@example.org"
    settings.PUBLIC_URL = "http://localhost"
    for person in (team.owner, team.reviewer):
        person.email = f"{person.username}@example.org"
        person.save()
    with language.speaking("pl"):
        Client().force_login(team.owner)
    Client().force_login(team.reviewer)
    title = message("audit.other_file", name="a")
    notices.tell(team.project, "review.approved", team.project, [team.owner, team.reviewer], title, "/")
    deliveries.send_due()
    assert {each.to[0]: "Inny plik" in each.subject for each in mailoutbox} == {
        team.owner.email: True,
        team.reviewer.email: False,
    }
    links.invite(team.owner, actor=team.admin)
    assert mailoutbox[-1].subject == "Fair-by-Design: Zaproszenie"


def test_each_reader_of_a_job_gets_their_own_language_and_the_api_english(team, client, monkeypatch):
    def read():
        page, api = (reverse(name, args=[team.project.slug, job.pk]) for name in ("job", "api-job"))
        asked = [(f"{page}?progress", "pl"), (f"{page}?progress", "en"), (api, "pl")]
        return [client.get(url, headers={"Accept-Language": code}).json()["message"] for url, code in asked]

    def refuse(*_, **__):
        seen.extend([language.current(), *read()])
        raise InputError(message("audit.other_file", name="a"))

    project, data, seen = team.to_development().project, team.data(), []
    client.force_login(team.owner)
    with language.speaking("pl"):
        job = runs.start_run(project, data, actor=team.owner).job
    monkeypatch.setattr(experiments, "conduct", refuse)
    jobs.perform(jobs.claim(job.pk))
    assert seen == ["pl", "Czytam tabelę", "Reading the table", "Reading the table"]
    english = OTHER_FILE.format(name="a")
    assert (Job.objects.get().message, read()) == (english, ["Inny plik: a.", english, english])
    refusal = client.delete(
        reverse("api-job", args=[project.slug, job.pk]), headers={"Accept-Language": "pl"}
    )
    assert refusal.json()["detail"] == "This job has already ended."


def test_a_commands_help_and_errors_follow_the_flag(capsys):
    assert cli.main(["--language", "PL", "verify", "--pdf", "x.pdf"]) == 2
    assert capsys.readouterr().err == "fbd: Nie ma pliku x.pdf.\n"
    with pytest.raises(SystemExit):
        cli.main(["gate", "--language=pl"])
    told = capsys.readouterr().err
    assert told.startswith("użycie: fbd gate [-h] [--language CODE]")
    assert "brakuje: project, --url" in told
    for wrong in (["--language", "es"], ["--language"]):
        assert cli.main(["verify", *wrong]) == 2
        assert "en, de, fr, pl" in capsys.readouterr().err


def test_json_is_the_same_in_any_language_while_warnings_are_translated(own, tmp_path, capsys):
    (file := tmp_path / "rows.csv").write_text("sex;hired\n" + "f;yes\nm;no\nm;yes\n;no\n" * 5)
    command = [
        "audit",
        str(file),
        "--sensitive",
        "sex",
        "--decision",
        "hired",
        "--favourable-decision",
        "yes",
    ]
    cli.main([*command, "--json"])
    english = capsys.readouterr()
    forms = sentence_for(json.loads(english.out)["warning_keys"][0])
    sentence = forms if isinstance(forms, str) else forms[0]
    entry = f'msgid "{sentence}"\nmsgstr "PL {sentence}"\n'
    if not isinstance(forms, str):
        entry = f'msgid "{sentence}"\nmsgid_plural "{forms[1]}"\n'
        entry += "".join(f'msgstr[{number}] "PL {form}"\n' for number, form in enumerate(forms))
    own("pl", {}).write_text(entry, "utf-8")
    cli.main([*command, "--json", "--language", "pl"])
    polish = capsys.readouterr()
    assert polish.out == english.out
    assert "fbd: PL " in polish.err


def test_a_command_on_files_needs_no_django_and_in_english_no_babel():
    script = (
        "import sys; from fbd_engine import cli; cli.main(sys.argv[1:]); "
        "print(*sorted({'django', 'babel'} & set(sys.modules)))"
    )

    def run(*flags):
        command = [sys.executable, "-c", script, "verify", "--pdf", "x.pdf", *flags]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ, check=True)
        return done.stdout.strip(), done.stderr.splitlines()[-1]

    assert run() == ("", "fbd: There is no file x.pdf.")
    assert run("--language", "pl") == ("babel", "fbd: Nie ma pliku x.pdf.")
