"""What is missing is not deleted, and what is unknown is not current."""

import os

import pytest

from tests.docs_repo import DocsRepo
from tests.fakes.model_server import pseudo

EN, FR = "docs/en/api/page.md", "docs/fr/api/page.md"
CAN, NEVER = "You can delete the folder after the upgrade.", "Never delete the folder after the upgrade."
THEIRS = "Vous pouvez supprimer le dossier après la mise à niveau."
UPDATE = "Ne supprimez jamais le dossier après la mise à niveau."


def sync(docs, **options):
    docs.commit()
    run = docs.translate(**options)
    docs.commit()
    return run


@pytest.fixture
def edited(docs):
    """A person's edit is committed, and no run has seen it."""
    docs.write(EN, f"# Care\n\n{CAN}\n")
    docs.write("docs/en/guide/start.md", "Another page has its own words.\n")
    sync(docs)
    docs.replace(FR, pseudo(CAN), THEIRS)
    docs.commit()
    return docs


def make_shallow(docs):
    clone = docs.root.with_name("shallow")
    docs.git("clone", "-q", "--depth", "1", docs.root.as_uri(), str(clone))
    docs.root = clone


@pytest.mark.parametrize("committed", [False, True])
def test_an_edit_from_before_the_sources_change_is_revised(edited, committed):
    edited.replace(EN, CAN, NEVER)
    if committed:
        edited.commit()
    assert THEIRS in edited.translate().notes[0]["text"]
    assert pseudo(NEVER) in edited.read(FR)


def test_an_update_is_revised_if_the_source_changed_again_before_a_run(edited):
    edited.replace(EN, CAN, NEVER)
    edited.replace(FR, THEIRS, UPDATE)
    edited.commit()
    edited.replace(EN, "Never", "Always")
    sync(edited)
    assert pseudo("Always delete") in edited.read(FR)


def test_an_update_stays_if_another_block_changed_before_a_run(edited):
    edited.replace(EN, CAN, NEVER)
    edited.replace(FR, THEIRS, UPDATE)
    edited.commit()
    edited.replace(EN, "Care", "Upkeep")
    sync(edited)
    assert edited.read(FR) == f"# {pseudo('Upkeep')}\n\n{UPDATE}\n"


def test_a_shallow_clone_does_not_guess_which_page_changed_first(edited):
    edited.replace(EN, CAN, NEVER)
    edited.commit()
    make_shallow(edited)
    assert "--unshallow" in edited.translate(code=1).notes[0]["message"]
    edited.git("fetch", "-q", "--unshallow")
    edited.translate()
    assert pseudo(NEVER) in edited.read(FR)


@pytest.mark.parametrize("remedy", ["history", "statement"])
def test_a_shallow_clone_adopts_nothing_of_unknown_age(docs, remedy):
    docs.write(EN, f"{CAN}\n")
    docs.write(FR, f"{THEIRS}\n")
    docs.commit()
    docs.replace(EN, CAN, NEVER)
    docs.commit()
    make_shallow(docs)
    assert "--unshallow" in docs.translate(code=1).notes[0]["message"]
    assert docs.run("check").code == 0
    if remedy == "history":
        docs.git("fetch", "-q", "--unshallow")
    else:
        assert docs.run("adopt", "--from", "HEAD").code == 0
    docs.translate()
    assert docs.read(FR) == f"{pseudo(NEVER) if remedy == 'history' else THEIRS}\n"


@pytest.mark.parametrize(
    "folders",
    [
        "docs/en/guide docs/fr .para",
        "docs/en docs/fr/guide .para",
        "docs",
        "docs/en/guide docs/fr/guide .para",
    ],
)
def test_a_sparse_checkout_that_hides_work_is_refused(edited, folders):
    edited.git("sparse-checkout", "set", *folders.split())
    before, run = edited.files(), edited.run("translate")
    assert (run.code, edited.files()) == (2, before)
    edited.git(*run.err.split("`git ")[1].split("`")[0].split())
    edited.translate()
    assert THEIRS in edited.read(FR)


def test_a_sparse_checkout_may_leave_out_code_and_other_languages(edited):
    edited.write("src/notes.md", "Notes.\n")
    edited.write("docs/de/api/page.md", "Pflege\n")
    edited.commit()
    edited.git("sparse-checkout", "set", "docs/en", "docs/fr", ".para")
    assert edited.translate().totals["human"] == 1


@pytest.mark.parametrize("how", ["committed", "uncommitted", "by hand", "existing"])
def test_a_translation_returns_with_its_source(edited, how):
    source, theirs = edited.read(EN), edited.read(FR)
    edited.configure(languages={"fr": {"pages": "existing" if how == "existing" else "all"}})
    edited.git("rm", "-q", EN, *[FR] * (how == "by hand"))
    edited.translate() if how == "uncommitted" else sync(edited)
    assert not edited.exists(FR)
    edited.write(EN, f"{source}\nIt is new.\n")
    assert "restored" in edited.translate().notes[0]["message"]
    assert edited.read(FR) == f"{theirs}\n{pseudo('It is new.')}\n"


def test_a_translation_that_was_deleted_with_its_state_is_made_afresh(edited):
    edited.git("rm", "-q", FR, f".para/fr/{EN}.jsonl")
    sync(edited)
    assert pseudo(CAN) in edited.read(FR)


SETTINGS = [
    ("weight: 1\n", "weight: 2\n"),
    ("weight: 1\n", "weight: 1\ntoc: true\n"),
    ("rm -r old", "rm -rf old"),
    ("/a)", "/b)"),
    ("/c)", "/d)"),
    (" 12", " 13"),
    (" 7", " 8"),
]
PAGE = "---\nweight: 1\n---\n\n{} [Python 7](https://x.org/c)\n\n[{} 12](https://x.org/a)\n\n"
PAGE += "```sh\nrm -r old\n```\n"


@pytest.mark.parametrize("state", ["none", "recorded", "stale"])
@pytest.mark.parametrize(("old", "new"), SETTINGS)
def test_a_setting_that_changes_on_both_pages_leaves_the_prose_outdated(docs, old, new, state):
    docs.configure(hand_edits="suggest" if state == "stale" else "revise")
    docs.write(EN, PAGE.format(CAN, "Release"))
    docs.write(FR, PAGE.format(THEIRS, "Version"))
    docs.commit() if state == "none" else sync(docs)
    docs.replace(EN, CAN, NEVER)
    sync(docs, code=1) if state == "stale" else docs.commit()
    for page in (EN, FR):
        docs.replace(page, old, new)
    run = sync(docs, code=None)
    assert pseudo(NEVER) in docs.read(FR) or run.totals["stale"]


def test_many_commits_that_change_a_setting_hide_no_older_change(docs):
    docs.write(EN, f"---\nweight: 0\n---\n\n{CAN}\n")
    docs.write(FR, f"---\nweight: 0\n---\n\n{THEIRS}\n")
    docs.commit()
    docs.replace(EN, CAN, NEVER)
    for n in range(12):
        for page in (EN, FR):
            docs.replace(page, f"weight: {n}", f"weight: {n + 1}")
        docs.commit()
    docs.translate()
    assert docs.read(FR) == f"---\nweight: 12\n---\n\n{pseudo(NEVER)}\n"


@pytest.mark.parametrize("first", ["translate", "adopt"])
@pytest.mark.parametrize("pages", ["all", "existing"])
@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_translation_follows_a_rename_from_before_the_first_run(docs, tmp_path, first, pages, elsewhere):
    english = "# Care\n\nRinse the kettle 3 times with cold water before you use it for the first time.\n\n"
    french = "# Entretien\n\nRincez la bouilloire 3 fois à l'eau froide avant de vous en servir.\n\n"
    source = DocsRepo(tmp_path / "source", docs.model) if elsewhere else docs
    if elsewhere:
        docs.settings["files"][0]["repository"] = str(source.root)
    docs.configure(languages={"fr": {"pages": pages}})
    source.write(EN, f"{english}{CAN}\n")
    source.commit()
    docs.write(FR, f"{french}{THEIRS}\n")
    docs.write("docs/fr/own.md", "Une page à nous.\n")
    docs.commit()
    source.git("mv", EN, "docs/en/care.md")
    source.replace("docs/en/care.md", CAN, NEVER)
    source.commit(env=os.environ | {"GIT_COMMITTER_DATE": "2090-01-01T00:00:00Z"})
    docs.run(first)
    docs.translate()
    assert docs.read("docs/fr/care.md") == f"{french}{pseudo(NEVER)}\n"
    assert (docs.exists(FR), docs.exists("docs/fr/own.md")) == (False, True)


def test_a_translation_returns_with_a_source_in_another_repository(docs, tmp_path):
    source = DocsRepo(tmp_path / "source", docs.model)
    docs.settings["files"][0]["repository"] = str(source.root)
    docs.configure()
    source.write("docs/en/other.md", "Another page has its own words.\n")
    docs.write(FR, f"{THEIRS}\n")
    for is_there in (True, False, True):
        source.write(EN, f"{CAN}\n") if is_there else source.git("rm", "-q", EN)
        source.commit()
        sync(docs)
        assert docs.exists(FR) == is_there
    assert docs.read(FR) == f"{THEIRS}\n"
