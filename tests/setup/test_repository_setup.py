"""`init` and `doctor` with a source in another repository."""

from para_bot.config import Files, load_config
from tests.site.test_repositories import FRENCH, GUIDE, change_entry, commit

WORKFLOW = ".github/workflows/translate.yml"


def test_init_writes_the_entry_and_leaves_the_site_alone(docs, source):
    pages = {f"src/content/{name}.md": GUIDE for name in ("a", "b")}
    commit(source, pages | {"mkdocs.yml": "docs_dir: src/content\n"})
    source.git("branch", "1.10")
    (docs.root / ".para.yml").unlink()
    docs.write("mkdocs.yml", "docs_dir: src/content\n")
    docs.write("src/content/a.md", FRENCH)
    before, command = docs.files(), ("init", "--lang", "fr", "--repository", "../source", "--ref", "1.10")
    assert "Likely folders: src/content" in docs.run(*command).err
    assert docs.files() == before

    assert "Found translations: fr (1 page)" in docs.run(*command, "--source", "src/content").out
    entry = Files("src/content", "src/content/{path}", repository="../source", ref="1.10")
    assert load_config(docs.root, {}).files == (entry,)
    assert {path for path, _ in docs.files().items() - before.items()} == {".para.yml", WORKFLOW}
    assert "daily" in docs.read(WORKFLOW)

    before = docs.files()
    assert docs.run("init").code == docs.run(*command, "--source", "src/content").code == 0
    assert "since there are several languages" in docs.run("init", "--lang", "de").err
    assert docs.files() == before


def test_doctor_names_the_commit_or_says_once_why_it_cannot(docs, source):
    tip = commit(source, {"docs/guide.md": GUIDE})
    assert f"is commit {tip[:12]}" in docs.run("doctor").out
    change_entry(docs, repository="../nowhere")
    run = docs.run("doctor", "--json")
    failed = [check["subject"] for check in run.json["checks"] if check["outcome"] == "failed"]
    assert (run.code, failed) == (3, ["source"])
