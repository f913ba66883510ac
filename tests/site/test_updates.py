"""Anchors and tables of contents when the source moves on."""

from tests.fakes.model_server import pseudo

PAGE = "- [Set up](#set-up)\n- [Run it](#run-it)\n\n## Set up\n\n## Run it\n"


def test_a_renamed_heading_brings_its_anchor_and_its_entry(docs):
    docs.configure(anchors=True, dialect="vitepress")
    docs.write("docs/en/a.md", PAGE)
    docs.translate()
    docs.write("docs/en/a.md", PAGE.replace("Run it", "Start it").replace("run-it", "start-it"))
    docs.translate()
    assert docs.asked == ["Start it"]
    first, second = pseudo("Set up"), pseudo("Start it")
    assert docs.read("docs/fr/a.md") == (
        f"- [{first}](#set-up)\n- [{second}](#start-it)\n\n"
        f"## {first} {{#set-up}}\n\n## {second} {{#start-it}}\n"
    )


def test_an_entry_follows_a_heading_that_a_person_reworded(docs):
    docs.configure(anchors=True, dialect="vitepress")
    docs.write("docs/en/a.md", PAGE)
    docs.translate()
    docs.replace("docs/fr/a.md", f"## {pseudo('Run it')}", "## Lancer")
    docs.translate()
    assert "- [Lancer](#run-it)\n" in docs.read("docs/fr/a.md")


def test_anchors_and_contents_can_be_switched_without_the_model(docs):
    docs.write("docs/en/a.md", PAGE)
    docs.translate()
    docs.configure(anchors=True, languages={"fr": {"toc": False}})
    docs.translate()
    assert docs.asked == []
    assert docs.read("docs/fr/a.md").strip().split("\n\n") == [
        f'## <a id="set-up"></a>{pseudo("Set up")}',
        f'## <a id="run-it"></a>{pseudo("Run it")}',
    ]


def test_a_permalink_that_a_person_set_stays(docs):
    docs.write("docs/en/a.md", "---\ntitle: Start\npermalink: /start/\n---\nSome text.\n")
    docs.translate()
    docs.replace("docs/fr/a.md", "/start/", "/fr/start/")
    docs.replace("docs/en/a.md", "title: Start", "title: Begin")
    docs.translate()
    assert docs.read("docs/fr/a.md").startswith(f"---\ntitle: {pseudo('Begin')}\npermalink: /fr/start/\n")


def test_a_block_that_is_marked_later_goes_back_to_the_source(docs):
    docs.write("docs/en/a.md", "Some text.\n\nLegal text.\n")
    docs.translate()
    docs.replace("docs/en/a.md", "Legal", "<!-- para:skip -->\nLegal")
    docs.translate()
    assert docs.read("docs/fr/a.md") == pseudo("Some text.") + "\n\n<!-- para:skip -->\nLegal text.\n"
    docs.replace("docs/en/a.md", "<!-- para:skip -->\n", "")
    docs.translate()
    assert docs.read("docs/fr/a.md") == pseudo("Some text.\n\nLegal text.\n")
