import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import para_bot
from para_bot.config import load_config
from para_bot.errors import ServiceError, UsageError
from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.model_server import pseudo

ENV = {"PYTHONPATH": str(Path(__file__).parents[2]), "PATH": os.environ["PATH"], "TERM": "xterm"}


@pytest.fixture
def site(docs):
    docs.configure(languages=["fr", "tr"])
    docs.write("docs/en/index.md", "Welcome to the manual.\n")
    docs.write("docs/en/billing/cycle.md", "You pay once a month.\n")
    docs.commit(
        env=os.environ | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2020-01-01T12:00:00")
    )
    return docs


def written(docs):
    return sorted(path for path in docs.files() if path.startswith(("docs/fr", "docs/tr")))


@pytest.mark.parametrize(
    "selection",
    [
        ("--file", "billing/cycle.md"),
        ("--file", "./docs/en/billing/cycle.md"),
        ("--file", "docs\\tr\\billing\\cycle.md"),
        ("--dir", "billing/"),
        ("--since", "24 hours ago"),
        ("--since", "2.days.ago"),
        ("--since", "yesterday"),
        ("--since", "HEAD~1"),
        ("--since", "2021-06-01", "--dir", "docs/en"),
    ],
)
def test_a_selection_narrows_the_run(site, selection):
    site.replace("docs/en/billing/cycle.md", "month", "year")
    site.commit()
    site.translate("--lang", "tr", *selection)
    assert written(site) == ["docs/tr/billing/cycle.md"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (("--file", "biling/cycle.md"), 2, "Did you mean `docs/en/billing/cycle.md`?"),
        (("--dir", "../elsewhere"), 2, "matches no page"),
        (("--lang", "fe"), 2, "Did you mean `fr`?"),
        (("--since", "banana"), 2, "neither a revision"),
        (("--since", "release-1.2"), 2, "neither a revision"),
        (("--since", "1.2.0"), 2, "neither a revision"),
        (("--since", "HEAD~7"), 2, "neither a revision"),
        (("--since", "--output=x"), 2, "neither a revision"),
        (("--since", "HEAD"), 0, "No selected page has changed"),
        (("--resink",), 2, "--resync"),
    ],
)
def test_a_selection_that_matches_nothing_says_so(site, arguments, code, message):
    run = site.run("translate", *arguments)
    assert (run.code, written(site)) == (code, [])
    assert message in run.err


def test_an_old_commit_counts_from_when_it_was_merged(site):
    site.git("checkout", "-q", "-b", "topic")
    site.replace("docs/en/billing/cycle.md", "month", "year")
    site.commit(env=os.environ | {"GIT_COMMITTER_DATE": "2020-02-01T12:00:00"})
    site.git("checkout", "-q", "main")
    site.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    site.translate("--lang", "tr", "--since", "24 hours ago")
    assert written(site) == ["docs/tr/billing/cycle.md"]


def test_redo_brings_drafts_before_the_judge_and_spares_people(site):
    site.translate("--lang", "fr")
    site.write("docs/fr/index.md", "Bienvenue dans le manuel.\n")
    site.configure(validator={"judge": {}})
    site.model.screen = seeing()
    assert site.translate("--lang", "fr", "--redo", "failed").totals["not_judged"] == 1
    site.model.answer = lambda text: "Vous payez une fois par mois."
    totals = site.translate("--lang", "fr", "--redo", "all").totals
    assert (totals["not_judged"], totals["human"], site.asked) == (0, 1, ["You pay once a month."])


def test_an_update_counts_only_the_units_that_it_wrote_or_tried(site):
    site.translate("--lang", "fr")
    site.write("docs/en/index.md", "Welcome to the manual.\n\nRead it with care.\n\nThen pay the bill.\n")
    site.model.answer = lambda text: "" if "pay" in text else pseudo(text)
    [language] = json.loads(site.run("translate", "--lang", "fr", "--json").out)["languages"]
    update = language["update_totals"]
    assert (update["units"], update["machine"], update["pending"], language["totals"]["units"]) == (
        2,
        1,
        1,
        4,
    )
    assert [page["update_totals"]["units"] for page in language["pages"]] == [0, 2]

    review = site.run("translate", "--lang", "fr", "--review").out
    assert (
        "No unit was translated.\n\n⚠️ **All selected pages:** 1 unit pending; meaning not checked." in review
    )


def test_failures_are_logged_and_debug_records_the_prompts(site):
    site.model.answer = lambda text: "" if "pay" in text else pseudo(text)
    run = site.run("translate", "--lang", "fr", "--debug")
    assert run.code == 1
    assert "[fr 1/2] created docs/fr/billing/cycle.md: 1 pending" in run.err
    assert "docs/fr/billing/cycle.md:1: pending" in run.out
    [failure] = map(json.loads, site.read(".para/logs/failures.jsonl").splitlines())
    assert (failure["source"], failure["status"]) == ("You pay once a month.", "pending")
    assert failure["attempts"][0]["findings"]
    assert len(site.read(".para/logs/trace.jsonl").splitlines()) == len(site.model.chats)
    assert "logs" not in site.git("status", "--porcelain", "-uall")


@pytest.mark.parametrize(("screen", "passed", "requests"), [(seeing(), True, 2), (lambda _: 5.0, False, 1)])
def test_the_judge_is_calibrated_once_and_only_when_there_is_work(site, screen, passed, requests):
    site.model.screen = screen
    site.configure(languages=["fr"])
    site.translate()
    site.configure(validator={"judge": {}})
    site.write(".para/fr/judge.json", '{"judge":"fake:latest","stamp":"0a1b","verdict":"failed"}\n')
    site.model.chats.clear()
    assert (site.translate().json["languages"][0]["calibration"]["passed"], site.model.chats) == (False, [])
    site.replace("docs/en/index.md", "manual", "book")
    site.translate()
    site.replace("docs/en/index.md", "book", "guide")
    site.model.chats.clear()
    for _ in range(2):
        [language] = site.translate().json["languages"]
        assert language["calibration"]["passed"] == passed
    assert len(site.model.chats) == requests


def test_a_unit_in_doubt_ships_and_is_no_success(site):
    site.model.screen = seeing({pseudo("month"): DOUBTFUL})
    site.configure(languages=["fr"], validator={"judge": {}})
    run = site.run("translate", "--review")
    assert (run.code, "1 unit in doubt" in run.out, "✅" in run.out) == (1, True, False)
    assert "caught 32 of 32 spoilt translations" in run.out
    assert site.read("docs/fr/billing/cycle.md") == pseudo("You pay once a month.\n")


def test_text_keeps_its_calibration_outside_the_repository(site):
    site.model.screen = seeing()
    site.configure(validator={"judge": {}})
    before = site.files()
    costs = [site.run("text", "--lang", "fr", "--json", "docs/en/index.md").json["usage"] for _ in range(2)]
    assert ([cost["requests"] for cost in costs], site.files()) == ([66, 2], before)


def test_a_terminal_gets_a_progress_bar(site):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "para_bot", "translate", "--lang", "fr"]
    subprocess.run(command, cwd=site.root, env=ENV, stderr=theirs, stdout=subprocess.DEVNULL, check=True)
    shown = os.read(ours, 100_000).decode()
    os.close(ours), os.close(theirs)
    assert "━" in shown
    assert "created docs/fr/index.md" in shown


def test_an_idle_run_imports_nothing_heavy(site):
    site.translate()
    code = "import sys; from para_bot.cli import main; main(['translate']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=site.root, env=ENV, text=True).split()
    assert "up" in loaded
    assert not {"httpx", "git", "github", "markdown_it", "numpy", "rich", "babel", "filelock"} & set(loaded)


def test_python_and_standard_input_give_the_same_result(site):
    text = "## Pay\r\n\r\nRun `pay` once a **month**.\r\n"
    result = para_bot.translate_text(
        text, "tr", style="formal", config=load_config(site.root, {}), root=site.root
    )
    command = [sys.executable, "-m", "para_bot", "text", "--lang", "tr", "--style", "formal"]
    piped = subprocess.run(
        command, cwd=site.root, env=ENV, input=text.encode(), capture_output=True, check=True
    )
    assert piped.stdout.decode() == result.translation == pseudo(text).replace(pseudo("`pay`"), "`pay`")
    assert (result.score, result.complete) == (100, True)
    assert site.model.chats[0] == site.model.chats[-1]


def test_text_fails_loudly(site, monkeypatch):
    config = load_config(site.root, {})
    for arguments in (
        ("Hello there.", "zz"),
        ("Hello there.", "en"),
        ("a\0b", "fr"),
        ("x" * 2_000_001, "fr"),
    ):
        with pytest.raises(UsageError):
            para_bot.translate_text(*arguments, config=config)
    site.model.answer = lambda text: ""
    result = para_bot.translate_text("Hello there, my friend.", "fr", config=config)
    assert (result.translation, result.complete, result.score) == ("Hello there, my friend.", False, 0)
    monkeypatch.setenv("PARA_MODEL_URL", site.model.url)
    with pytest.raises(ServiceError, match="ollama pull"):
        para_bot.translate_text("Hello there.", "fr")


def test_bash_completes_commands_and_options(site):
    assert "_PARA_BOT_COMPLETE=bash_complete" in site.run("completion", "bash").out
    env = ENV | {
        "_PARA_BOT_COMPLETE": "bash_complete",
        "COMP_WORDS": "para-bot translate --res",
        "COMP_CWORD": "2",
    }
    assert (
        subprocess.check_output([sys.executable, "-m", "para_bot"], env=env, text=True) == "plain,--resync\n"
    )
    assert site.run("--version").out == f"para-bot {para_bot.__version__}\n"


def test_a_link_waits_for_a_page_that_the_selection_left_out(site):
    site.write("docs/en/index.md", "Read about [billing](billing/cycle.md).\n")
    site.translate("--lang", "fr", "--file", "index.md")
    assert "(../en/billing/cycle.md)" in site.read("docs/fr/index.md")
    site.translate("--lang", "fr")
    assert "(billing/cycle.md)" in site.read("docs/fr/index.md")
    assert site.asked == ["You pay once a month."]
