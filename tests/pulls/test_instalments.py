"""A pull request's life when there is more work than it takes, and what its reviewer is shown."""

from tests.fakes.model_server import pseudo
from tests.pulls.project import FIRST, GUIDE, GUIDE_EN, INDEX, INDEX_EN, MINE, NEW, PAGES, SECOND, WELCOME

DEEP_EN, DEEP = "docs/en/more/deep.md", "docs/fr/more/deep.md"


def test_merging_an_instalment_starts_the_next(anywhere):
    anywhere.push({
        ".para.yml": anywhere.config(pull_request={"max_pages": 2}),
        INDEX_EN: f"{PAGES[INDEX_EN]}\nRead [the rest](more/deep.md) too.\n",
        DEEP_EN: "# Deep down\n",
    })  # fmt: skip
    anywhere.run()
    state, words = anywhere.status()
    assert (anywhere.diff(), state, words[-17:]) == ([GUIDE, INDEX], "success", "1 more page waits")
    assert "(../en/more/deep.md)" in anywhere.read(INDEX)
    seen = anywhere.tip(), anywhere.pull()["body"], anywhere.reviews()
    assert "**This is one instalment:** 1 more page waits." in seen[1]
    assert anywhere.run().asked == []
    assert (anywhere.tip(), anywhere.pull()["body"], anywhere.reviews()) == seen

    commit = anywhere.edit(INDEX_EN, "manual", "handbook")
    anywhere.run()
    assert (anywhere.diff(), anywhere.status()) == ([GUIDE, INDEX], (state, words))
    review = anywhere.reviews()[-1]
    assert f"/commit/{commit})" in review
    assert f"<ins><b>handbook</b></ins>. | {pseudo('Welcome to the handbook.')} |" in review

    anywhere.merge()
    assert len(anywhere.run().asked) == 1
    assert (anywhere.diff(), anywhere.status()[0]) == ([INDEX, DEEP], "success")
    assert "(more/deep.md)" in anywhere.read(INDEX)
    assert "wait" not in anywhere.status()[1] + anywhere.pull()["body"]
    anywhere.merge()
    assert (anywhere.run().asked, anywhere.pulls()) == ([], [])


def test_a_command_and_a_narrowed_run_keep_to_the_instalment(project):
    project.configure(pull_request={"max_pages": 1})
    project.run()
    status = project.status()
    project.comment("/retranslate")
    project.run("--path", GUIDE_EN)
    assert (project.diff(), project.status(), len(project.replies())) == ([INDEX], status, 1)


def test_a_pull_request_that_only_adopts_says_so(anywhere):
    anywhere.push({GUIDE: pseudo(PAGES[GUIDE_EN]), INDEX: pseudo(PAGES[INDEX_EN])})
    anywhere.run()
    body = anywhere.pull()["body"]
    assert (anywhere.diff(), "only adopts existing translations" in body) == ([], True)
    assert "existing pages adopted" in anywhere.reviews()[0]
    anywhere.run()
    assert anywhere.pull()["body"] == body
    anywhere.edit(INDEX_EN, WELCOME, NEW)
    anywhere.run()
    assert "only adopts" not in anywhere.pull()["body"]


def test_a_proposal_is_offered_as_a_suggestion(anywhere):
    anywhere.configure(hand_edits="suggest")
    anywhere.run()
    anywhere.correct(FIRST, MINE.replace(" le ", "\nle "))
    anywhere.edit(GUIDE_EN, FIRST, "Install the old program last.")
    anywhere.run()
    assert "le programme." in anywhere.read(GUIDE)
    state, words = anywhere.status()
    assert (state, "1 unit stale" in words) == ("failure", True)
    assert "### Stale: 1 unit" in anywhere.reviews()[-1]
    [(path, line, comment)] = anywhere.inline()
    assert (path, line) == (GUIDE, 4)
    assert "<del>first</del>" in comment

    anywhere.edit(GUIDE_EN, SECOND, NEW)
    anywhere.run()
    assert len(anywhere.inline()) == 1
    lines = anywhere.read(GUIDE).split("\n")
    lines[2:4] = comment.partition("```suggestion\n")[2].rpartition("\n```")[0].split("\n")
    anywhere.push({GUIDE: "\n".join(lines)}, "para/fr")
    anywhere.run()
    assert anywhere.status()[0] == "success"
