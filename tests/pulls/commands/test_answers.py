"""`/accept`, approvals, `/glossary`, and `/retranslate` of merged pages, on the fake GitHub and on Gitea."""

import contextlib
import copy
import io
import itertools
import json
import shutil

import pytest

from para_bot.cli import main
from tests.fakes.github import Hook, git
from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.model_server import pseudo
from tests.pulls.commands.test_retranslate import COMMENT, anew
from tests.pulls.project import (
    BRANCH,
    CODE,
    FIRST,
    GUIDE,
    GUIDE_EN,
    INDEX,
    INDEX_EN,
    MINE,
    NEW,
    SECOND,
    THIRD,
    WELCOME,
    botches,
)
from tests.state.format_1 import in_format_1

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

REVIEW = {"event": "pull_request_review", "payload": {"pull_request": {"number": 1}}}
JUDGED = {"validator": {"rounds": 1, "judge": {}}}


def doubting(project, *words, **keys):
    """Open a first pull request in which the judge doubts the units that have these words."""
    project.model.screen = seeing({pseudo(word): DOUBTFUL for word in words or ["window"]})
    project.configure(**JUDGED | keys)
    project.run()
    assert project.status()[0] == "failure"
    return project


def totals(project):
    """What `para-bot status` says of the source branch."""
    git(project.clone, "checkout", "-q", "--detach", project.tip("main"))
    out = io.TextIOWrapper(io.BytesIO(), write_through=True)
    with contextlib.chdir(project.clone), contextlib.redirect_stdout(out):
        main(["status", "--json"])
    return json.loads(out.buffer.getvalue())["languages"][0]["totals"]


def test_accept_turns_it_green_and_the_finding_does_not_return(anywhere):
    doubting(anywhere).comment("/accept", who="eve")
    anywhere.approve("eve")
    log = anywhere.run(**COMMENT).log
    assert "Ignored /accept in #1 from eve" in log
    assert "Ignored an approval in #1 from eve" in log
    assert (anywhere.status()[0], anywhere.replies()) == ("failure", [])
    anywhere.comment("/accept guide.md")
    assert anywhere.run(**COMMENT).asked == []
    assert anywhere.status()[0] == "success"
    assert f"Accepted 1 unit in `{GUIDE}`" in anywhere.replies()[0]
    anywhere.merge()
    anywhere.edit(GUIDE_EN, THIRD, NEW)
    anywhere.run(event="schedule")
    assert anywhere.status()[0] == "success"
    assert "doubt" not in anywhere.pull()["body"]
    anywhere.merge()
    assert totals(anywhere)["reviewed"] == 0


def test_inline_it_accepts_only_that_line(anywhere):
    doubting(anywhere, "window", "done").comment_on_line("/accept this is fine", 5)
    anywhere.run()
    assert "1 unit in doubt" in anywhere.status()[1]
    anywhere.comment_on_line("/accept", 7)
    anywhere.run()
    assert anywhere.status()[0] == "success"


def test_on_a_finding_that_is_listed_once_it_accepts_each_place(anywhere):
    anywhere.push({f"docs/en/{name}.md": f"# About {name}\n\n{SECOND}\n" for name in ("x y", "été")})
    inline = doubting(anywhere, "window", "done").inline()
    [(path, line, body)] = (x for x in inline if "2 more places" in x[2])
    assert "If all of these are right" in body
    anywhere.comment_on_line("/accept", line, path=path)
    anywhere.run()
    assert "Accepted 3 units" in anywhere.replies()[0]
    assert "1 unit in doubt" in anywhere.status()[1]


def test_it_does_not_accept_what_came_after_the_comment(project, github):
    doubting(project, "window", "green")
    github._reviews[1][0]["submitted_at"] = "2020-01-01T00:00:00Z"
    project.edit(GUIDE_EN, THIRD, NEW)
    project.run()
    project.comment("/accept")
    github._comments[1][0]["created_at"] = "2020-01-02T00:00:00Z"
    project.run()
    assert "Accepted 1 unit" in project.replies()[0]
    assert "1 unit in doubt" in project.status()[1]


def test_accept_counts_although_the_merge_came_first(project):
    doubting(project).comment("/accept")
    project.merge()
    project.run()
    assert "#2" in project.replies()[0]
    project.merge()
    assert totals(project)["below_threshold"] == 0


@pytest.mark.parametrize("answer", ["accept", "approve"])
def test_a_persons_finding_is_settled_but_not_a_broken_page(project, answer):
    def answered():
        project.comment("/accept") if answer == "accept" else project.approve()
        project.run()
        return project.status()[0]

    project.push({INDEX_EN: "Wait for 30 seconds.\n"})
    project.run()
    project.push({INDEX: "Attendez 45 secondes.\n"}, BRANCH)
    project.run()
    assert project.status()[0] == "failure"
    assert answered() == "success"
    project.edit(GUIDE, pseudo(SECOND), f"```\n{pseudo(SECOND)}", BRANCH)
    assert answered() == "failure"
    assert answer == "approve" or "is broken at line 5" in project.replies()[-1]


def test_an_approval_settles_adopted_text_but_leaves_a_proposal(project):
    project.push({GUIDE: f"# Le guide\n\n{MINE}\n\nOuvrez une fenêtre.\n\nFermez-la à la fin.\n"})
    project.model.screen = seeing({"fenêtre": DOUBTFUL})
    project.configure(**JUDGED, hand_edits="suggest")
    project.run()
    assert "1 unit in doubt" in project.status()[1]
    project.edit(GUIDE_EN, "first", "before all else")
    project.run()
    project.approve()
    project.run()
    assert project.status()[1].endswith("; 1 unit stale")
    project.comment("/accept")
    project.run()
    assert project.status()[0] == "success"
    assert MINE in project.read(GUIDE)


def test_an_answer_on_the_source_branch_joins_the_open_pull_request(project):
    doubting(project).merge()
    project.edit(GUIDE_EN, THIRD, NEW)
    project.run()
    assert project.status()[0] == "failure"
    git(project.clone, "checkout", "-q", "--detach", project.tip("main"))
    with contextlib.chdir(project.clone):
        assert main(["accept"]) == 0
    project.commit({}, "main")
    project.run()
    assert project.status()[0] == "success"


def test_a_pending_unit_stays_red(project):
    project.push({INDEX_EN: f"{CODE}\n"})
    project.model.answer = botches
    project.run()
    project.approve()
    project.comment("/accept")
    project.comment("/accept guide")
    tip = project.tip()
    project.run()
    assert (project.status()[0], project.tip()) == ("failure", tip)
    assert "1 unit without a translation cannot be accepted" in project.replies()[0]
    assert "`guide` is no page or folder" in project.replies()[1]


@pytest.mark.parametrize("method", ["squash", "merge", "rebase"])
def test_an_approval_is_green_with_no_commit_and_counts_after_the_merge(anywhere, method):
    tip = doubting(anywhere, notice=True).tip()
    noticed = anywhere.read(GUIDE)
    anywhere.approve()
    assert anywhere.run(**REVIEW).asked == []
    assert (anywhere.status()[0], anywhere.tip()) == ("success", tip)
    anywhere.merge(method)
    anywhere.delete_branch()
    assert anywhere.run().asked == []
    assert "`ana` approved #1:** 6 units reviewed, and the findings in 1 settled" in anywhere.reviews(2)[0]
    assert anywhere.status()[0] == "success"
    assert len(anywhere.read(GUIDE)) < len(noticed)
    anywhere.approve(number=2)
    anywhere.merge(method)
    anywhere.run(event="schedule")
    assert anywhere.pulls() == []
    assert (totals(anywhere)["reviewed"], totals(anywhere)["below_threshold"]) == (6, 0)


def test_an_approval_reads_only_the_diff_at_its_commit(project):
    project.run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.push({INDEX_EN: None, "docs/en/home.md": project.read(INDEX_EN, "main")})
    project.run()
    project.approve(number=2)
    project.edit(GUIDE_EN, THIRD, "Leave the room.")
    project.run()
    project.merge()
    project.run()
    tip = project.tip()
    project.run()
    assert (project.tip(), len(project.reviews(3))) == (tip, 1)
    project.merge()
    assert totals(project)["reviewed"] == 1


def test_a_later_doubt_is_red_even_if_github_moves_the_approval_to_its_commit(project, github):
    doubting(project, "window", "green").approve()
    for day, review in enumerate(github._reviews[1], 1):
        review["submitted_at"] = f"2020-01-0{day}T00:00:00Z"
    project.edit(GUIDE_EN, THIRD, NEW)
    project.run()
    assert "1 unit in doubt" in project.status()[1]
    github._reviews[1][1]["commit_id"] = project.tip()
    project.run()
    assert "1 unit in doubt" in project.status()[1]


def test_an_approval_that_is_taken_back_settles_nothing(anywhere):
    review = doubting(anywhere).approve()
    anywhere.run(**REVIEW)
    anywhere.call(
        "POST" if anywhere.is_gitea else "PUT",
        f"/pulls/1/reviews/{review}/dismissals",
        {"message": "No."},
        "para",
    )
    anywhere.run(**REVIEW)
    assert anywhere.status()[0] == "failure"
    anywhere.approve()
    anywhere.call("POST", "/pulls/1/reviews", {"event": "REQUEST_CHANGES", "body": "Wait."})
    anywhere.run(**REVIEW)
    assert anywhere.status()[0] == "failure"


def test_an_automatic_merge_and_a_bots_approval_review_nothing(project, github, monkeypatch):
    monkeypatch.setattr("para_bot.pulls.auto_merge.sleep", lambda _: None)
    github.access["lint[bot]"] = "write"
    doubting(project, pull_request={"auto_merge": True}).approve("lint[bot]")
    project.comment("/accept")
    assert project.run().outputs["merged"] == "[1]"
    assert (project.pulls(), totals(project)["reviewed"]) == ([], 0)


def test_auto_merge_takes_an_approved_pull_request_and_then_its_record(project, monkeypatch):
    monkeypatch.setattr("para_bot.pulls.auto_merge.sleep", lambda _: None)
    doubting(project, pull_request={"auto_merge": True}, notice=True).approve()
    assert project.run(**REVIEW).outputs["merged"] == "[1, 2]"
    assert (totals(project)["reviewed"], "para:notice" in project.read(GUIDE, "main")) == (6, False)


def test_a_title_tells_approved_pages_from_updated_ones(project):
    project.push({"docs/en/last.md": f"{NEW}\n"})
    project.configure(pull_request={"max_pages": 1}, notice=True)
    project.run()
    project.approve()
    project.merge()
    project.run()
    assert project.pull()["title"] == "French: 1 new page, 1 approved (2 of 3)"
    project.approve(number=2)
    project.run()
    assert project.pull()["title"] == "French: 1 new page, 1 approved (2 of 3)"


def test_an_approved_instalment_leaves_the_next_its_room(project):
    project.configure(pull_request={"max_pages": 1})
    project.run()
    project.approve()
    project.merge()
    project.run()
    assert project.diff() == [GUIDE]
    project.merge()
    assert totals(project)["reviewed"] == 2


def test_an_approval_of_a_state_in_format_1_asks_the_model_nothing(project):
    state = f".para/fr/{GUIDE_EN}.jsonl"
    project.run()
    project.push({state: in_format_1(project.read(state).encode()).decode()}, BRANCH)
    project.approve()
    project.merge()
    asked = len(project.model.chats)
    project.run()
    project.merge()
    assert (totals(project)["reviewed"], len(project.model.chats)) == (6, asked)


def test_a_bulk_redo_spares_what_is_approved(project):
    project.run()
    project.approve()
    project.model.answer = anew
    project.comment("/retranslate")
    assert project.run().asked == []
    project.comment("/retranslate index.md")
    project.run()
    assert (anew(WELCOME) in project.read(INDEX), pseudo(FIRST) in project.read(GUIDE)) == (True, True)


def test_glossary_mends_the_sentences_and_languages_do_not_conflict(anywhere):
    anywhere.configure(languages=["fr", "de"])
    anywhere.run()
    numbers = {pull["head"]["ref"]: pull["number"] for pull in anywhere.pulls()}
    anywhere.comment("/glossary program = ignored", "eve", numbers[BRANCH])
    anywhere.comment("/glossary window = fenêtre\n/glossary widnow = x", number=numbers[BRANCH])
    anywhere.comment("/glossary window = fenêtre", number=numbers["para/de"])
    anywhere.model.answer = lambda text: pseudo(text).replace(pseudo("window"), "fenêtre")
    assert anywhere.run().asked == [SECOND, SECOND]
    [reply] = anywhere.replies(numbers[BRANCH])
    assert "`window` = `fenêtre`, in 1 page\n- `widnow` = `x`, **in no source page" in reply
    git(anywhere.clone, "merge-tree", "--write-tree", anywhere.tip(), anywhere.tip("para/de"))
    anywhere.merge(number=numbers[BRANCH])
    assert "fenêtre" in anywhere.read(GUIDE, "main")
    assert anywhere.read(".para/fr/glossary.txt", "main") == "widnow = x\nwindow = fenêtre\n"
    assert anywhere.run().asked == []


def test_glossary_names_the_forms_of_a_verb_that_it_does_not_cover(project):
    project.push({"docs/en/pins.md": "Pinned files are cached. Pinning is cheap, so pin them.\n"})
    project.run()
    project.comment("/glossary pin = épingler\ncache = cache\npinning = épinglage")
    project.run()
    assert "The pages also have `pinned`, `cached`: settle" in project.replies()[0]


def test_glossary_takes_a_list_and_keeps_the_terms_of_both_branches(project):
    project.run()
    many = "".join(f"{'term' * 40}{number} = {'mot' * 40}\r\n" for number in range(220))
    project.comment(f"/glossary `b = deux`\r\n{many}See https://example.org/?q=1")
    project.run()
    assert "And 171 more terms." in project.replies()[0]
    project.push({".para/fr/glossary.txt": "a = un\n"})
    project.run()
    lines = project.read(".para/fr/glossary.txt").splitlines()
    assert (lines[:2], len(lines)) == (["a = un", "b = deux"], 222)


def test_a_command_on_an_older_pull_request_outlasts_the_run_that_it_started(anywhere, monkeypatch):
    monkeypatch.setattr("para_bot.forge.github_like._CLOSING", -1)  # Gitea's clock cannot be put on
    anywhere.configure(pull_request={"max_pages": 1})
    for _ in range(2):
        anywhere.run()
        anywhere.merge()
    anywhere.model.answer = anew
    anywhere.comment("/retranslate index.md")
    anywhere.run()
    assert (anywhere.diff(), len(anywhere.replies())) == ([INDEX], 1)


def test_an_idle_run_reads_the_dashboards_comments_once(project, github):
    project.configure(languages=["fr", "de"], dashboard=True)
    project.run()
    github.requests.clear()
    project.run()
    assert github.requests.count("GET /issues/3/comments") == 1


def test_a_term_that_changes_no_page_still_gets_a_pull_request(project):
    project.run()
    project.merge()
    project.comment("/glossary cache")
    project.comment("/glossary cache = antémémoire")
    project.run()
    assert "TERM = TRANSLATION" in project.replies()[0]
    project.run()
    assert project.read(".para/fr/glossary.txt") == "cache = antémémoire\n"
    assert "adopts" not in project.pull()["body"]


def test_retranslate_on_a_merged_pull_request_and_of_a_merged_page(anywhere):
    anywhere.run()
    anywhere.approve()
    anywhere.merge()
    anywhere.model.answer = anew
    anywhere.comment("/retranslate index.md")
    anywhere.run(**COMMENT)
    assert (anywhere.diff(), anew(WELCOME) in anywhere.read(INDEX)) == ([INDEX], True)
    assert "The result is in #2" in anywhere.replies()[0]
    anywhere.comment("/retranslate guide.md", number=2)
    anywhere.run()
    assert anew(FIRST) in anywhere.read(GUIDE)
    assert anywhere.run().asked == []


def test_commands_on_the_dashboard_go_to_one_language(anywhere):
    anywhere.configure(languages=["de", "fr"], dashboard=True)
    anywhere.run()
    anywhere.merge(number=next(x["number"] for x in anywhere.pulls() if x["head"]["ref"] == BRANCH))
    [issue] = (x["number"] for x in anywhere.call("GET", "/issues").json() if not x.get("pull_request"))
    german = anywhere.tip("para/de")
    anywhere.model.answer = anew
    anywhere.comment("/retranslate fr/guide.md", "eve", issue)
    for text in ("/retranslate guide.md", "/retranslate fr/index.md", "/glossary --lang fr cache = cache"):
        anywhere.comment(text, number=issue)
    anywhere.run()
    assert anywhere.run().asked == []
    replies = [x["body"] for x in anywhere.call("GET", f"/issues/{issue}/comments").json()][4:]
    expected = ("`--lang de` or `--lang fr`", "Translated 2 units", "Recorded in `.para/fr/glossary.txt`")
    assert all(text in reply for text, reply in zip(expected, replies, strict=True))
    assert (anywhere.diff(), anywhere.tip("para/de")) == ([INDEX], german)


@pytest.mark.parametrize("answer", ["/accept", "/glossary window = fenêtre", "approve"])
def test_a_kill_after_any_write_loses_no_answer(project, github, monkeypatch, answer):
    """Each run is cut off from the forge one write later than the last, and loses its disk."""
    monkeypatch.setattr("para_bot.pulls.posts.claim.LOOKS", 1)
    monkeypatch.setattr("para_bot.pulls.posts.claim.sleep", lambda _: None)
    doubting(project).model.answer = lambda text: pseudo(text).replace(pseudo("window"), "fenêtre")
    if answer == "approve":
        project.approve()
        project.merge()
    else:
        project.comment(answer)
    token, saved = github.tokens[github.token], _snapshot(github, project.folder / "saved")
    for writes in itertools.count(1):
        saved()
        left = iter(range(writes - 1, -99, -1))
        cut = Hook(
            "(POST|PATCH) (?!/git-upload).*",
            lambda left=left: next(left) or github.tokens.pop(github.token),
            True,
            99,
        )
        github.hooks[:] = [cut]
        project.run(code=None)
        if github.token in github.tokens:
            break
        github.hooks[:], github.tokens[github.token] = [], token
        shutil.rmtree(project.env["PARA_CACHE"], ignore_errors=True)
        project.run()
        assert project.status()[0] == "success", writes
        assert len(project.replies()) == (answer != "approve"), writes
        assert answer != "approve" or "6 units reviewed" in "".join(project.reviews(2)), writes
    assert writes > 5


def _snapshot(github, folder):
    """Return a function that puts the forge back as it is now."""
    shutil.copytree(github.bare, folder)
    names = ("pulls", "statuses", "_reviews", "_comments", "_inline")
    data = copy.deepcopy({name: getattr(github, name) for name in names})

    def restore():
        shutil.rmtree(github.bare)
        shutil.copytree(folder, github.bare)
        vars(github).update(copy.deepcopy(data))

    return restore
