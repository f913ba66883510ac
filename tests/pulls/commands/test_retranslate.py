import json

import pytest

from tests.fakes.github import Hook, Refusal
from tests.fakes.model_server import pseudo
from tests.pulls.project import (
    BRANCH,
    CODE,
    FIRST,
    GUIDE,
    GUIDE_EN,
    INDEX,
    INDEX_EN,
    MINE,
    SECOND,
    THIRD,
    WELCOME,
    Project,
    botches,
)

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

COMMENT = {"event": "issue_comment", "payload": {"issue": {"number": 1, "pull_request": {}}}}


def anew(text):
    """Another translation than `pseudo` gives."""
    return pseudo(text).replace("ǒ", "ô").replace("ĕ", "ê")


def opened(project):
    project.run()
    project.model.answer = anew
    return project


def test_it_redoes_a_page_with_an_instruction_and_replies_once(anywhere):
    opened(anywhere).correct(FIRST, MINE)
    comment = anywhere.comment('/retranslate guide.md use the informal "tu"')
    anywhere.run(**COMMENT)
    assert anywhere.read(GUIDE).endswith(f"{MINE}\n\n{anew(SECOND)}\n\n{anew(THIRD)}\n")
    assert pseudo(WELCOME) in anywhere.read(INDEX)
    assert "use the informal" in json.dumps(anywhere.model.chats[-1])
    [reply] = anywhere.replies()
    assert f"Translated 3 units again in `{GUIDE}`" in reply
    assert "- Before: Meaning not checked" in reply
    assert "- After: Meaning not checked" in reply
    if anywhere.is_gitea:
        assert anywhere.call("GET", f"/issues/comments/{comment}/reactions").json()[0]["content"] == "eyes"
    assert anywhere.run(**COMMENT).asked == []
    assert (len(anywhere.replies()), len(anywhere.reviews())) == (1, 2)


def test_it_reacts_before_it_starts_and_really_tries_again(project, github):
    project.run()
    first = [chat["options"] for chat in project.model.chats]
    comment, seen = project.comment("/retranslate"), []
    project.model.answer = lambda text: seen.append(set(github.reactions)) or pseudo(text)
    assert project.run(**COMMENT).asked
    assert seen[0] == {(comment, "eyes")}
    assert project.model.chats[-1]["options"]["seed"] not in {options.get("seed") for options in first}
    assert "The text came out the same." in project.replies()[0]


def test_force_redoes_a_persons_text_and_quotes_it(project):
    opened(project).correct(FIRST, MINE)
    project.comment("/retranslate --force docs/fr/")
    project.run(**COMMENT)
    assert anew(FIRST) in project.read(GUIDE)
    assert MINE in project.reviews()[1]


def test_force_spares_a_page_that_was_edited_after_it_was_asked_for(project, github):
    opened(project).comment("/retranslate --force")
    github._comments[1][0]["created_at"] = "2020-01-01T00:00:00Z"
    project.correct(FIRST, MINE)
    project.run(**COMMENT)
    assert f"{MINE}\n\n{anew(SECOND)}" in project.read(GUIDE)
    assert anew(WELCOME) in project.read(INDEX)
    assert f"People's text stays in `{GUIDE}`" in project.replies()[0]


def test_a_command_is_not_obeyed_again_when_its_reply_is_deleted(project, github):
    opened(project).comment("/retranslate --force")
    project.run(**COMMENT)
    del github._comments[1][-1]
    assert project.run().asked == []


def test_failed_redoes_only_what_failed(project):
    project.push({INDEX_EN: f"{CODE}\n"})
    project.model.answer = botches
    opened(project).comment("/retranslate --failed")
    [asked] = project.run(**COMMENT).asked
    assert asked.startswith("Run")
    before, after = (line for line in project.replies()[0].splitlines() if line.startswith("- "))
    assert "1 unit pending" in before
    assert "Meaning not checked; none pending" in after
    assert project.status()[0] == "success"


def test_it_redoes_only_this_pull_requests_units_from_the_current_source(project):
    project.run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, "Press the green button.")
    opened(project).edit(GUIDE_EN, "green", "yellow")
    project.comment("/retranslate", number=2)
    assert project.run().asked == ["Press the yellow button."]


def test_inline_it_redoes_the_lines_as_the_reviewer_saw_them_even_a_persons(anywhere):
    opened(anywhere).correct(FIRST, MINE)
    anywhere.comment_on_line("/retranslate shorter", 3)
    anywhere.edit(GUIDE, "# ", "> Une note du traducteur.\n\n# ", BRANCH)
    run = anywhere.run(event="pull_request_review_comment", payload={"pull_request": {"number": 1}})
    assert run.asked == [FIRST]
    assert anywhere.read(GUIDE).endswith(f"\n\n{anew(FIRST)}\n\n{pseudo(SECOND)}\n\n{pseudo(THIRD)}\n")
    assert anywhere.read(GUIDE).startswith("> Une note")
    assert MINE in anywhere.reviews()[1]
    assert len(anywhere.replies()) == 1
    assert anywhere.run().asked == []


def test_inline_on_a_range_in_a_thread_and_on_a_file(project):
    opened(project).comment_on_line("These two are odd.", 7, start_line=5)
    [first] = project.call("GET", "/pulls/1/comments").json()
    project.comment_on_line("/retranslate", 7, in_reply_to=first["id"])
    project.comment_on_line("/retranslate", 1, path=INDEX, subject_type="file")
    project.run()
    assert project.read(GUIDE).endswith(f"{pseudo(FIRST)}\n\n{anew(SECOND)}\n\n{anew(THIRD)}\n")
    assert anew(WELCOME) in project.read(INDEX)
    replies = [x for x in project.call("GET", "/pulls/1/comments").json() if "Translated" in x["body"]]
    assert replies[0]["in_reply_to_id"] == first["id"]


def test_malformed_commands_get_the_usage(project):
    opened(project)
    for text in ("/retranslate --fialed", "/retranslate missing.md", "/retranslate a\n/retranslate b"):
        project.comment(text)
    project.comment_on_line("/retranslate", 1, path=".para/.gitignore")
    tip = project.tip()
    assert project.run(**COMMENT).asked == []
    problems = ("no option `--fialed`", "matches `missing.md`", "one `/retranslate`", "not a translated page")
    for reply, problem in zip(project.replies(), problems, strict=True):
        assert problem in reply
        assert "[--failed] [--force]" in reply
    project.run(**COMMENT)
    assert (len(project.replies()), project.tip()) == (4, tip)


def test_outsiders_and_quotations_are_ignored(anywhere):
    opened(anywhere).comment("/retranslate", who="eve")
    anywhere.comment("> /retranslate\n\n```\n/retranslate\n```")
    run = anywhere.run(**COMMENT)
    assert "from eve, who has no write access" in run.log
    assert (run.asked, anywhere.replies()) == ([], [])


def test_bots_are_ignored_and_an_outsiders_marker_answers_nothing(project, github):
    github.access["lint[bot]"] = "write"
    opened(project).comment("/retranslate guide.md", who="lint[bot]")
    comment = project.comment("/retranslate index.md")
    project.comment(f"<!-- para-bot answer comment-{comment} -->", who="eve")
    project.run(**COMMENT)
    assert anew(WELCOME) in project.read(INDEX)
    assert pseudo(FIRST) in project.read(GUIDE)


def test_pull_requests_that_are_not_the_bots_own_are_ignored(project, github):
    project.push({"x.txt": "x\n"}, "feature")
    for _ in range(2):
        project.call("POST", "/pulls", {"head": "feature", "base": "main", "title": "Mine"})
        github.pulls[0]["head"] = {"ref": BRANCH, "label": "acme:para/fr", "repo": {"full_name": "acme/fork"}}
    project.run()
    for number in (1, 2):
        project.comment("/retranslate", number=number)
        assert project.run(event="issue_comment", payload={"issue": {"number": number}}).asked == []
        assert project.replies(number) == project.reviews(number) == []
    assert project.run(event="issue_comment", payload={"issue": {"number": 99}}).asked == []


def test_config_prompts_glossary_and_source_come_from_the_source_branch(project):
    settings = {"glossary": "docs/fr/terms.json", "prompts": "docs/fr/prompts"}
    project.push(
        {settings["glossary"]: "{}\n", "docs/fr/prompts/.keep": "", ".para.yml": project.config(**settings)}
    )
    planted = {
        ".para.yml": project.config(style={"instructions": "PLANTED"}),
        settings["glossary"]: "PLANTED, and not JSON\n",
        "docs/fr/prompts/translator.txt": "PLANTED\n",
        GUIDE_EN: "PLANTED\n",
        "docs/en/extra.md": "PLANTED\n",
    }
    opened(project).push(planted, BRANCH)
    project.comment("/retranslate")
    project.run(**COMMENT)
    assert anew(FIRST) in project.read(GUIDE)
    assert "PLANTED" not in json.dumps(project.model.chats)
    assert {path: project.read(path) for path in planted} == planted


def test_any_run_picks_up_unanswered_commands_on_any_page(project, github):
    opened(project)
    for text in ("Hello.", "Nice.", "/retranslate index.md", "Well.", "/retranslate guide.md"):
        project.comment(text)
    github.page_size = 2
    project.run(event="push")
    project.run(event="push")
    github.page_size = 100
    assert [INDEX in reply for reply in project.replies()] == [True, False]


def test_on_a_closed_pull_request_it_opens_a_new_one(project):
    opened(project).close()
    project.comment("/retranslate index.md")
    project.run(**COMMENT)
    assert project.pull()["number"] == 2
    assert anew(WELCOME) in project.read(INDEX)
    assert "#2" in project.replies()[0]
    assert project.run(**COMMENT).asked == []


def test_on_a_merged_pull_request_it_needs_a_page(project):
    opened(project).merge()
    project.comment("/retranslate")
    assert project.run(**COMMENT).asked == []
    assert "is merged" in project.replies()[0]
    assert project.pulls() == []


def test_a_reply_that_could_not_be_posted_is_posted_later_with_no_new_work(project, github):
    opened(project).comment("/retranslate")
    github.hooks.append(Hook("POST /issues/1/comments", Refusal(502, "Bad Gateway"), times=5))
    project.run(**COMMENT, code=3)
    assert project.run().asked == []
    assert len(project.replies()) == 1
    assert len(project.reviews()) == 2


def test_a_failed_model_server_is_not_called_a_success(project):
    opened(project).comment("/retranslate")
    project.model.model = "other:latest"
    project.run(**COMMENT, code=3)
    assert "The model server failed, so this is unfinished" in project.replies()[0]
    assert pseudo(FIRST) in project.read(GUIDE)


def test_gitea_obeys_nobody_unless_the_bot_is_an_administrator(tmp_path, model, gitea):
    repository = gitea.create_repository("plain", bot_access="write")
    project = opened(Project(tmp_path, model, f"{gitea.url}/api/v1", repository, gitea.tokens))
    project.comment("/retranslate")
    run = project.run(**COMMENT)
    assert "Make the token's user an administrator" in run.log
    assert (run.asked, len(project.reviews())) == ([], 1)


def test_a_refused_reaction_or_thread_does_not_stop_it(project, github):
    opened(project).comment_on_line("/retranslate", 3)
    github.hooks.append(Hook("POST .*/reactions", Refusal(403, "Insufficient scopes")))
    github.hooks.append(Hook("POST /pulls/1/comments", Refusal(404, "Not Found")))
    assert "Could not react" in project.run().log
    assert anew(FIRST) in project.read(GUIDE)
    assert (project.run().asked, len(project.replies())) == ([], 1)


def test_on_a_pull_request_whose_branch_was_deleted_it_starts_afresh(project):
    opened(project).delete_branch()
    project.comment("/retranslate")
    project.run(**COMMENT)
    assert anew(FIRST) in project.read(GUIDE)
    assert "afresh" in project.replies()[0]


def test_a_dry_run_neither_reacts_nor_replies(project, github):
    opened(project).comment("/retranslate index.md")
    tip = project.tip()
    assert "Translated 2 units again" in project.run("--dry-run", **COMMENT).log
    assert (project.tip(), project.replies(), github.reactions) == (tip, [], set())


def test_attempts_that_all_fail_are_said_to_have_failed(project):
    project.run()
    project.model.answer = lambda text: "https://example.org/made-up"
    project.comment("/retranslate index.md")
    project.run()
    assert "For 2 units, no attempt could be used." in project.replies()[0]
    assert "· unchanged" in project.reviews()[-1]
    assert "Rejected attempt" in project.reviews()[-1]
