"""A site's config keeps its settings, when `init` edits it and when its labels are translated."""

import pytest
import yaml

from para_bot.generators.common.script import parse_script, parts_of, text_of
from para_bot.generators.docusaurus import turn_on as docusaurus
from para_bot.generators.mkdocs import turn_on as mkdocs
from tests.fakes.model_server import pseudo
from tests.generators.starters import DOCUSAURUS, MKDOCS, VITEPRESS, init

BODY = "{themeConfig: {nav: [{text: 'Guide', link: '/'}]},\n};\n"


@pytest.mark.parametrize(
    "start",
    ["import a from 'a'; export default ", "import a from 'a' /* one\ntwo */\nexport default ",
     "import a from 'a'; const b = `\n`;\nexport default ", "export default", "#!/bin/node\nexport default "],
)  # fmt: skip
def test_the_import_is_a_statement_of_its_own(docs, start):
    path = "docs/.vitepress/config.mjs"
    init(docs, VITEPRESS | {path: start + BODY})
    root = parse_script(docs.read(path))
    statements = [text_of(each) for each in parts_of(root)]
    assert not root.has_error
    assert any(each.startswith("import { withLanguages }") for each in statements)
    assert statements[-1].startswith("export default withLanguages({")


@pytest.mark.parametrize(
    ("files", "module", "writer", "old", "new"),
    [
        (MKDOCS, mkdocs, "yaml_with", "font: false", "font: 'false'"),
        (MKDOCS, mkdocs, "yaml_with", "[search, blog]", "[search, blog"),
        (DOCUSAURUS, docusaurus, "script_with", "title:", "name:"),
        (DOCUSAURUS, docusaurus, "script_with", "title:", "{title:"),
    ],
)
def test_a_faulty_edit_is_left_to_a_person(docs, monkeypatch, files, module, writer, old, new):
    write = getattr(module, writer)
    monkeypatch.setattr(module, writer, lambda *args, **named: write(*args, **named).replace(old, new))
    assert "It was not edited" in init(docs, files).out
    assert all(docs.read(path) == text for path, text in files.items())


def test_norwegian_is_no_boolean(docs):
    config = "site_name: Tea\nplugins:\n- i18n:\n    languages:\n    - {locale: en, default: true}\n"
    init(docs, {"mkdocs.yml": config, "docs/index.md": "# Tea\n"}, "--lang", "no")
    languages = yaml.safe_load(docs.read("mkdocs.yml"))["plugins"][0]["i18n"]["languages"]
    assert "no" in [each["locale"] for each in languages]


@pytest.mark.parametrize(
    ("params", "setting"),
    [
        ('[[params.meta]]\nname = "robots"\ncontent = "%s"', "NOINDEX"),
        ('meta = [{name = "description", content = "All birds"}, {content = "%s"}]', "width=device-width"),
        ('[[params.meta]]\nproperty = "og:type"\ncontent = "%s"', "Website"),
        ('[params.csp]\ncontent = "%s"', "default-src 'self'"),
        ('[params.comments]\nlabel = "%s"', "comment"),
        ('[params.date]\ntext = "%s"', "January 2, 2006"),
        ('[[params.cards]]\ntitle = "All birds"\ntext = "%s"', "text-large font-bold"),
        ('[languages.en.params.message]\ntitle = "All birds"\ntype = "%s"', "warning"),
    ],
)  # fmt: skip
def test_a_setting_of_hugo_under_a_key_for_text_stays(docs, params, setting):
    files = {"source": "content", "target": "content/{dir}/{stem}.{lang}{ext}", "dialect": "hugo"}
    docs.configure(files=[files], navigation=["."])
    docs.write("hugo.toml", f'baseURL = "/"\n[params]\ntagline = "fast, small"\n{params % setting}\n')
    docs.write("content/a.md", "Some text.\n")
    docs.translate()
    catalog = docs.read("config/_default/languages.fr.json")
    assert pseudo("fast, small") in catalog
    assert ("All birds" in params) == (pseudo("All birds") in catalog)
    assert not any(setting.split()[0] in text for text in docs.asked)
