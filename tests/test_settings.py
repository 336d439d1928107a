import os

import pytest

from bot.errors import BotError
from bot.settings.loading import load_settings


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_environment_wins_over_dotenv_which_wins_over_the_file(tmp_path, monkeypatch):
    (tmp_path / "footnote.yaml").write_text("port: 1\nsync_hours: 1\nreviewers: [U1]\n")
    (tmp_path / ".env").write_text("PORT=2\nFOOTNOTE_SYNC_HOURS=2\n")
    monkeypatch.setenv("PORT", "3")
    monkeypatch.setenv("FOOTNOTE_ALLOWED_HOSTS", "wiki.internal, 10.0.0.5")

    settings = load_settings()

    assert (settings.port, settings.sync_hours, settings.reviewers) == (3, 2, ("U1",))
    assert settings.allowed_hosts == ("wiki.internal", "10.0.0.5")


def test_a_variable_that_nearly_names_a_setting_gets_a_warning(monkeypatch, caplog):
    for name in ("FOOTNOTE_REDIS_URL", "FOOTNOTE_REVIEWER", "FOOTNOTE_PORT"):
        monkeypatch.setenv(name, "x")

    load_settings()

    assert sorted(caplog.messages) == [
        "FOOTNOTE_REDIS_URL is not a setting. Did you mean REDIS_URL?",
        "FOOTNOTE_REVIEWER is not a setting. Did you mean FOOTNOTE_REVIEWERS?",
    ]


def test_an_empty_variable_is_unset_except_that_it_turns_ocr_off(tmp_path):
    (tmp_path / ".env").write_text("PORT=\nFOOTNOTE_OCR_LANGUAGES=\n")

    assert (load_settings().port, load_settings().ocr_languages) == (3000, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_settings_file_is_read_however_it_was_saved(tmp_path, monkeypatch, encoding):
    (tmp_path / "other.YML").write_bytes("model: modèle\r\n\r\nport: 1\r\n".encode(encoding))
    monkeypatch.setenv("FOOTNOTE_CONFIG", "other.YML")

    assert (load_settings().model, load_settings().port) == ("modèle", 1)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("reviewer: [U1]", "Did you mean reviewers?"),
        ("port: many", "port in footnote.yaml can't be used"),
        ("port: 1\n  model: [", "line 2"),
        ("- port", "one `name: value` a line"),
        ("reviewers: [ann@example.com]", "reviewers in footnote.yaml"),
    ],
)
def test_a_bad_settings_file_gets_one_line_and_no_traceback(footnote, tmp_path, text, advice):
    (tmp_path / "footnote.yaml").write_text(text)

    ran = footnote("list")

    [line] = ran.err.splitlines()
    assert ran.status == 1
    assert advice in line


def test_a_named_settings_file_must_exist(monkeypatch):
    monkeypatch.setenv("FOOTNOTE_CONFIG", "missing.yaml")

    with pytest.raises(BotError, match=r"missing\.yaml"):
        load_settings()


def test_secrets_are_never_shown(monkeypatch):
    for name in ("SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("REDIS_URL", "redis://:hunter2@127.0.0.1")
    settings = load_settings()
    monkeypatch.setenv("DATABASE_URL", "mysql://me:hunter2@127.0.0.1")

    with pytest.raises(BotError, match="DATABASE_URL") as refusal:
        load_settings()

    assert "hunter2" not in f"{settings!r} {settings.behind_answers()} {refusal.value}"


def test_the_s3_client_is_given_what_dotenv_says_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"AWS_REGION": "set"})
    (tmp_path / ".env").write_text("AWS_REGION=other\nAWS_ENDPOINT=here\nSLACK_BOT_TOKEN=x\n")

    load_settings()

    assert os.environ == {"AWS_REGION": "set", "AWS_ENDPOINT": "here"}
