"""`pull_request.combine`: all languages in one pull request, on the fake GitHub and on Gitea."""

import json

import pytest

from tests.fakes.judge import DOUBTFUL, seeing
from tests.fakes.model_server import pseudo
from tests.pulls.branch.test_purges import LEAKED, SECRET, history, purge
from tests.pulls.commands.test_answers import JUDGED
from tests.pulls.project import FIRST, GUIDE, GUIDE_EN, INDEX, MINE, NEW, SECOND, THIRD
from tests.pulls.test_auto_merge import meanwhile  # noqa: F401 - a fixture

pytestmark = pytest.mark.real  # real git, and npm for GitHub's OpenAPI description

ALL, GUIDE_DE, INDEX_DE = "para/all", "docs/de/guide.md", "docs/de/index.md"


def combine(project, languages=("fr", "de"), pull_request=None, **keys):
    project.branch = ALL
    languages = languages if isinstance(languages, dict) else list(languages)
    project.configure(languages=languages, pull_request={"combine": True} | (pull_request or {}), **keys)
    return project


def statuses(project):
    listed = sorted(project.call("GET", f"/commits/{project.tip()}/statuses").json(), key=lambda x: x["id"])
    return {x["context"].removeprefix("para-bot/"): x.get("state") or x["status"] for x in listed}


def doubting(project, languages=("fr", "de"), **keys):
    project.model.screen = seeing({pseudo("window"): DOUBTFUL})
    combine(project, languages, **JUDGED | keys).run()
    assert statuses(project) == {"fr": "failure", "de": "failure"}
    return project


def test_one_pull_request_has_a_review_and_a_status_for_each_language(anywhere):
    run = combine(anywhere).run()
    pull, tip = anywhere.pull(), anywhere.tip()
    assert (pull["head"]["ref"], pull["title"]) == (ALL, "Translations: 4 pages in 2 languages")
    assert anywhere.diff() == [GUIDE_DE, INDEX_DE, GUIDE, INDEX]
    assert ["## French" in x for x in anywhere.reviews()] == [True, False]
    assert all(f"- **{name}** (" in pull["body"] for name in ("French", "German"))
    assert statuses(anywhere) == {"fr": "success", "de": "success"}
    assert {lang: x["number"] for lang, x in json.loads(run.outputs["pull_requests"]).items()} == {
        "fr": 1,
        "de": 1,
    }
    assert anywhere.run().asked == []
    assert (anywhere.tip(), len(anywhere.reviews()), anywhere.pull()["body"]) == (tip, 2, pull["body"])

    anywhere.merge()
    anywhere.edit(GUIDE_EN, SECOND, NEW)
    assert len(anywhere.run().asked) == 2
    assert (anywhere.diff(), len(anywhere.reviews(2))) == ([GUIDE_DE, GUIDE], 2)
    anywhere.edit(GUIDE_EN, NEW, SECOND)
    assert (anywhere.run().asked, anywhere.pulls(), anywhere.tip()) == ([], [], "")


def test_a_language_with_nothing_to_add_gets_a_status_and_no_review(project):
    combine(project, ["fr"]).run()
    project.merge()
    combine(project).run()
    assert statuses(project) == {"fr": "success", "de": "success"}
    project.run()
    assert (len(project.reviews(2)), "French" in project.pull()["body"]) == (1, False)


def test_a_run_of_one_language_hides_no_others_failure(project):
    doubting(project).edit(GUIDE_EN, SECOND, NEW)
    project.run("--lang", "fr")
    assert statuses(project) == {"fr": "success", "de": "failure"}


def test_a_command_is_for_the_language_that_it_names(anywhere):
    doubting(anywhere).comment("/accept")
    anywhere.comment("/accept de/guide.md")
    anywhere.run()
    assert statuses(anywhere) == {"fr": "failure", "de": "success"}
    anywhere.comment_on_line("/accept", anywhere.read(GUIDE).split("\n").index(pseudo(SECOND)) + 1)
    anywhere.comment("/retranslate --lang de index.md")
    anywhere.run()
    assert statuses(anywhere) == {"fr": "success", "de": "success"}
    replies = anywhere.replies()
    expected = ("`--lang fr` or `--lang de`", f"in `{GUIDE_DE}`", f"again in `{INDEX_DE}`", f"in `{GUIDE}`")
    assert [sum(words in reply for reply in replies) for words in expected] == [1] * len(replies)


def test_a_languages_reviewer_approves_that_language_alone_and_its_notices_then_go(anywhere):
    doubting(anywhere, {"fr": {}, "de": {"reviewers": ["ana"]}}, notice=True).approve()
    tip = anywhere.tip()
    anywhere.run()
    assert (statuses(anywhere), anywhere.tip()) == ({"fr": "failure", "de": "success"}, tip)
    anywhere.merge()
    assert anywhere.run().asked == []
    assert (anywhere.diff(), "para:notice" in anywhere.read(GUIDE_DE)) == ([GUIDE_DE, INDEX_DE], False)


def test_anyone_elses_approval_settles_doubts_and_is_no_reading(project):
    doubting(project, notice=True).approve()
    project.run()
    assert statuses(project) == {"fr": "success", "de": "success"}
    project.merge()
    project.run()
    assert all("para:notice" in project.read(page, ALL) for page in (GUIDE, GUIDE_DE))


def test_another_languages_page_is_merged_unit_by_unit(project):
    combine(project).run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, f"{SECOND} {NEW}")
    project.run()
    project.edit(GUIDE_DE, pseudo(FIRST), "Auf dem Zweig.", ALL)
    project.edit(GUIDE_DE, pseudo(FIRST), "Auf der Basis.")
    project.edit(GUIDE_DE, pseudo(THIRD), MINE)
    assert project.run("--lang", "fr").asked == []
    page, review = project.read(GUIDE_DE), project.reviews(2)[-1]
    assert (MINE in page, pseudo(NEW) in page) == (True, True)
    assert {"Auf dem Zweig." in page, "Auf der Basis." in page} == {True, False}
    assert all(words in page + review for words in ("Auf dem Zweig.", "Auf der Basis."))
    assert project.run().asked == []
    project.merge()


def test_a_page_that_cannot_be_merged_holds_up_every_language(project):
    combine(project).run()
    project.merge()
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    tip = project.tip()
    project.edit(GUIDE_DE, pseudo(THIRD), "<<<<<<< HEAD\nEins\n=======\nZwei\n>>>>>>> other")
    project.run()
    assert (project.tip(), "success" in statuses(project).values()) == (tip, False)


def test_a_purge_is_not_over_until_every_language_is_clean(project):
    clean = combine(project).tip("main")
    project.push(LEAKED)
    project.run()
    purge(project, clean)
    project.run("--lang", "fr")
    assert "Do not merge yet" in project.reviews()[-1]
    assert statuses(project)["de"] == "pending"
    project.run()
    assert SECRET not in history(project)
    assert statuses(project) == {"fr": "success", "de": "success"}


def test_a_closed_pull_request_stays_closed_until_a_source_changes(project):
    combine(project).run()
    project.close()
    project.run()
    assert project.pulls() == []
    project.edit(GUIDE_EN, SECOND, NEW)
    project.run()
    assert (len(project.diff()), len(project.reviews(2))) == (4, 2)


def test_languages_share_an_instalment_and_auto_merge_goes_through_them(anywhere):
    anywhere.model.screen = seeing()
    combine(anywhere, pull_request={"max_pages": 2}, **JUDGED).run()
    assert sorted(path[:7] for path in anywhere.diff()) == ["docs/de", "docs/fr"]
    combine(anywhere, pull_request={"max_pages": 2, "auto_merge": True}, **JUDGED)
    assert "this run has not updated de" in anywhere.run("--lang", "fr").log
    assert anywhere.run().outputs["merged"] == "[1, 2]"
    assert all(anywhere.read(page, "main") for page in (GUIDE, INDEX, GUIDE_DE, INDEX_DE))


def test_auto_merge_waits_for_the_worst_language(project):
    doubting(project, pull_request={"auto_merge": True}).comment("/accept --lang de")
    run = project.run()
    assert (run.outputs["merged"], "is not merged: fr: 1 unit" in run.log) == ("[]", True)


def test_open_pull_requests_go_on_when_the_key_changes(project):
    def branches():
        project.run()
        return [pull["head"]["ref"] for pull in project.pulls()]

    assert branches() == ["para/fr"]
    combine(project)
    assert branches() == ["para/fr", ALL]
    project.configure(languages=["fr", "de"])
    assert (branches(), project.diff()) == (["para/fr", ALL], [GUIDE_DE, INDEX_DE])


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_language_that_leaves_the_config_leaves_the_pull_request_but_for_peoples_edits(project, is_edited):
    combine(project).run()
    if is_edited:
        project.edit(GUIDE_DE, pseudo(FIRST), "Von Hand.", ALL)
    assert combine(project, ["fr"]).run().asked == []
    assert project.diff() == [GUIDE_DE] * is_edited + [GUIDE, INDEX]
    assert "`de` has left the config" in project.reviews()[-1]
    tip = project.tip()
    project.run()
    assert (project.tip(), "German" in project.pull()["body"]) == (tip, False)


def test_an_approval_from_before_the_key_was_set_is_recorded(project):
    project.run()
    project.approve()
    project.merge()
    combine(project).run()
    assert "`ana` approved #1:** 6 units reviewed" in project.reviews(2)[0]
