"""What a pull request's title says, and the HTML report that a run leaves."""

from para_bot.report.title import Contents, render_title, retitled
from tests.fakes.model_server import pseudo
from tests.pulls.project import FIRST, GUIDE, GUIDE_EN, INDEX, INDEX_EN, MINE, NEW, WELCOME


def test_instalments_are_numbered_and_the_next_change_is_not(anywhere):
    anywhere.push({f"docs/en/{name}.md": f"All about {name}.\n" for name in ("ants", "bees", "cats")})
    anywhere.configure(pull_request={"max_pages": 2})
    titles = []
    for _ in range(3):
        anywhere.run()
        titles.append(anywhere.pull()["title"])
        anywhere.merge()
    assert titles == [
        "French: 2 new pages (1 of 3)",
        "French: 2 new pages (2 of 3)",
        "French: 1 new page (3 of 3)",
    ]
    anywhere.edit(GUIDE_EN, FIRST, NEW)
    anywhere.run()
    assert anywhere.pull()["title"] == "French: 1 updated page"
    anywhere.call("PATCH", "/pulls/4", {"title": "docs: French: 1 updated page [DOC-7]"})
    anywhere.push({INDEX_EN: None})
    anywhere.run()
    assert anywhere.pull()["title"] == "docs: French: 1 updated page, 1 removed [DOC-7]"


def test_a_title_that_a_person_wrote_stays(project):
    project.run()
    project.call("PATCH", "/pulls/1", {"title": "French: ready for the launch"})
    project.push({"docs/en/new.md": f"{NEW}\n"})
    project.run()
    assert project.pull()["title"] == "French: ready for the launch"


def test_a_pull_request_that_only_adopts_says_so(project):
    project.push({GUIDE_EN: f"{FIRST}\n", GUIDE: f"{MINE}\n", INDEX_EN: None})
    project.run()
    assert project.pull()["title"] == "French: 1 existing page adopted"


def test_each_title_of_para_bots_is_known_again():
    kinds = [
        Contents(),
        Contents(has_labels=True),
        Contents(adopted=1200),
        Contents(1, 2000, 3),
        Contents(removed=2),
    ]
    titles = [render_title("pt-BR", contents, 2, 12) for contents in kinds]
    assert {retitled(f"WIP: {title}", "pt-BR", "Next") for title in titles} == {"WIP: Next"}
    assert retitled("Update the French translation", "fr", "Next") == "Next"


def test_a_run_writes_the_pages_of_each_pull_request_that_it_reviews(project, tmp_path):
    file = tmp_path / "out/report.html"
    project.configure(languages=["fr", "de"])
    assert project.run("--html", str(file)).outputs["report"] == str(file)
    assert all(text in file.read_text() for text in (GUIDE, "docs/de/index.md", WELCOME, pseudo(WELCOME)))
    assert "/acme/docs/actions/runs/7#artifacts)" in project.reviews()[0]
    assert project.run("--html", str(file)).outputs["report"] == ""
    project.merge(number=1)
    project.edit(GUIDE_EN, "first", "last")
    project.run("--html", str(file), "--lang", "fr")
    assert INDEX not in file.read_text()
    assert all(
        text in file.read_text() for text in ("<del>first</del>", "<ins>last</ins>", f"/retranslate {GUIDE}")
    )


def test_a_review_links_to_no_report_that_is_not_written(project):
    assert project.run().outputs["report"] == ""
    assert "#artifacts" not in project.reviews()[0]


def test_the_title_counts_a_file_of_labels_as_the_body_does(project):
    project.push({"mkdocs.yml": "site_name: Tea\ndocs_dir: docs/en\nnav:\n  - Start here: index.md\n"})
    project.configure(navigation=["."])
    project.run()
    pull = project.pull()
    assert (pull["title"], "(3 pages)" in pull["body"]) == ("French: 3 new pages", True)
