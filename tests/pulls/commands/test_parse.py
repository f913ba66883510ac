import pytest

from para_bot.errors import UsageError
from para_bot.pulls.commands.parse import USAGES, Command, choose_pages, find_commands, parse_command


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("/retranslate", [""]),
        ("  /Retranslate  a.md \r\n", ["a.md"]),
        ("Too stiff.\n/retranslate be brief\nand kind\n\nThanks!", ["be brief\nand kind"]),
        ("> /retranslate a.md\n\n/retranslate b.md", ["b.md"]),
        ("/retranslate a.md\n/retranslate b.md", ["a.md", "b.md"]),
        ("/retranslate: keep `x`", ["keep `x`"]),
        ("> /retranslate", []),
        ("> You wrote\n/retranslate", []),
        ("```\n/retranslate\n```", []),
        ("~~~text\n/retranslate", []),
        ("    /retranslate", []),
        ("`/retranslate`", []),
        ("Try `this\n/retranslate` later", []),
        ("<!--\n/retranslate\n-->", []),
        ("Hm <!--\n/retranslate\n-->", []),
        ("You could use /retranslate here", []),
        ("/retranslated", []),
        *((usage, []) for usage in USAGES.values()),
        ("/acceptance criteria", []),
    ],
)
def test_finding_commands(body, found):
    assert find_commands(body) == [("retranslate", text) for text in found]


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ("", Command()),
        ('guide.md use the informal "tu"', Command(("guide.md",), instruction='use the informal "tu"')),
        ("--failed api/ a.MDX", Command(("api/", "a.MDX"), failed=True)),
        ('a.md, `b.md`, "my page.md"', Command(("a.md", "b.md", "my page.md"))),
        ("docs\\fr\\a.md", Command(("docs/fr/a.md",))),
        ("fr.json a.ipynb b.YML c.toml.", Command(("fr.json", "a.ipynb", "b.YML", "c.toml"))),
        ("--force be brief", Command(force=True, instruction="be brief")),
        ("leave --force in English", Command(instruction="leave --force in English")),
        ("a.md --failed keep `--force`", Command(("a.md",), failed=True, instruction="keep `--force`")),
        ("—FAILED", Command(failed=True)),
        ("-- tu/vous: use tu", Command(instruction="tu/vous: use tu")),
        ("-- keep --force as it is", Command(instruction="keep --force as it is")),
        ("a.md - shorter", Command(("a.md",), instruction="shorter")),
        ("keep --verbose and setup.md", Command(instruction="keep --verbose and setup.md")),
    ],
)
def test_parsing(arguments, command):
    assert parse_command(arguments) == command


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--faild", "no option `--faild`"),
        ("word " * 300, "longer than 1,000"),
        ("be brief --force", "put it before the instruction"),
    ],
)
def test_malformed(arguments, problem):
    with pytest.raises(UsageError, match=problem):
        parse_command(arguments)


PAGES = {f"docs/fr/{x}": f"docs/en/{x}" for x in ("index.md", "api/index.md", "api/a.md", "cli/a.md")}


@pytest.mark.parametrize(
    ("paths", "chosen"),
    [
        ([], list(PAGES)),
        (["index.md"], ["docs/fr/index.md"]),
        (["./docs/en/cli/a.md", "CLI/A.md"], ["docs/fr/cli/a.md"]),
        (["api/"], ["docs/fr/api/index.md", "docs/fr/api/a.md"]),
    ],
)
def test_choosing_pages(paths, chosen):
    assert list(choose_pages(paths, PAGES, {})) == chosen


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("a.md", "could be `docs/fr/api/a.md` or"),
        ("dex.md", "No translated page"),
        ("../../secret.md", "No translated page"),
    ],
)
def test_paths_that_name_no_one_page(path, problem):
    with pytest.raises(UsageError, match=problem):
        choose_pages([path], PAGES, {})
