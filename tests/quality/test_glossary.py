import json
import subprocess
import sys

import pytest

from para_bot.errors import UsageError
from para_bot.quality.glossary import MAX_BYTES, Glossary, Term, Terms, parse_glossary

DATA = {
    "latency": {"zh": "响应延迟", "fr": "latence", "note": "Of a request, not a disk"},
    "Git": {"keep": True},
    "library": {"fr": ["bibliothèque", "biblio"], "forbidden": {"fr": ["librairie"]}},
}
YAML = """\
latency: {zh: 响应延迟, FR: latence, note: "Of a request, not a disk"}
Git: {keep: yes}
library:
  fr: [bibliothèque, biblio]
  forbidden: {fr: librairie}
"""
CSV = """\
term,fr,zh,note,keep,forbidden fr
latency,latence,响应延迟,"Of a request, not a disk",,
Git,,,,yes,
library,bibliothèque | biblio,,,,librairie
"""
FRENCH = [
    Term("latency", "latence", "Of a request, not a disk"),
    Term("Git", "Git"),
    Term("library", "bibliothèque", forbidden=("librairie",), variants=("biblio",)),
]


def read(text, name="g.csv", **options):
    return parse_glossary(text.encode(), name, **options)


def separated(by):
    return CSV.replace(",", by).replace(f"request{by}", "request,")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.json", json.dumps(DATA)),
        ("G.JSON", "\ufeff" + json.dumps(DATA, indent=2).replace("\n", "\r\n")),
        ("g.yml", YAML),
        ("g.csv", CSV),
        ("g.csv", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("g.csv", CSV.replace("\n", "\r")),
        ("g.csv", "sep=;\n" + separated(";")),
        ("g.tsv", separated("\t")),
        ("g.csv", "Our terms,,,,,\n,,,,,\n" + CSV.replace("\nGit", "\n\n,,,,,\nGit")),
        ("g.csv", "".join(f",{line},,\n" for line in CSV.splitlines())),
        (
            "g.csv",
            CSV.replace(
                "term,fr,zh,note,keep,forbidden fr",
                "English, French ,ZH,Notes,Do not translate,Forbidden (fr)",
            ),
        ),
        ("g.csv", "# row," + CSV.rstrip().replace("\n", "\n7,")),
        ("g.csv", CSV.replace("yes", "TRUE").replace("latence", " latence\u00a0")),
        ("g.csv", CSV + CSV),
        ("g.csv", "Status," + CSV.rstrip().replace("\n", "\napproved,").replace("note", "Remarks")),
        ("g.csv", CSV.replace(",zh,", ",Chinese (Simplified),").replace("latency", "latency\0")),
    ],
)
def test_every_form_gives_the_same_terms(name, text):
    assert list(read(text, name).terms("fr")) == FRENCH


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.xlsx", b"PK\xff", "must end in .json"),
        ("g.csv", "term,fr\nkey,clé".encode("cp1252"), "Save it as UTF-8"),
        ("g.csv", "term,fr\nkey,cle".encode("utf-16"), "Save it as UTF-8"),
        ("g.csv", b"key,cle\n", "no header row"),
        ("g.csv", b"term,Frnech\nkey,cle", "`Frnech` is not"),
        ("g.csv", b"term,jp\nkey,x", "`jp` is not"),
        ("g.csv", b"title\nterm,fr\nkey,a,b", "line 3: `b` has no column"),
        ("g.csv", b"term,fr\n,cle", "line 2: a term must have"),
        ("g.csv", b'term,fr\nkey,"cle\nlock,verrou', "each quote is closed"),
        ("g.csv", b"term,fr\nkey,a\nkey,b", "line 3: `key` is already `a`"),
        ("g.csv", b"term,keep\nkey,maybe", "takes yes or no"),
        ("g.csv", b"term,fr\nkey,#N/A", "spreadsheet error"),
        ("g.csv", b"term,fr,forbidden fr\nkey,a,a", "both the translation and forbidden"),
        ("g.json", b'{"key": {"fr": "a"},\n}', "line 2: not valid JSON"),
        ("g.json", b'{"key": {"fr": "a"}, "key": {"fr": "b"}}', "`key` is there twice"),
        ("g.json", b'{"key": "cle"}', "`key` needs a map of languages"),
        ("g.json", b'["key"]', "must be a map"),
        ("g.yml", b"404: {fr: introuvable}", "in quotes"),
        pytest.param("g.json", b"[" * 100_000, "not valid JSON", id="deep"),
        pytest.param("g.json", b" " * (MAX_BYTES + 1), "larger than", id="large"),
    ],
)
def test_bad_file_is_refused_with_the_cause(name, content, message):
    with pytest.raises(UsageError, match=f"^{name}.*{message}"):
        parse_glossary(content, name)


@pytest.mark.parametrize("name", ["g.json", "g.yml", "g.csv"])
def test_empty_file_is_an_empty_glossary(name):
    assert read("\n", name) == Glossary()


@pytest.mark.parametrize(
    ("lang", "target"),
    [
        ("zh-CN", "延迟"),
        ("zh-Hans", "延迟"),
        ("zh-TW", None),
        ("pt_BR", "br"),
        ("pt-PT", "pt"),
        ("no", "n"),
        ("de", None),
    ],
)
def test_regional_code_falls_back_within_its_script(lang, target):
    glossary = read("lag: {zh: 延迟, pt: pt, pt-BR: br, no: n}", "g.yaml")
    assert next((term.target for term in glossary.terms(lang)), None) == target
    assert glossary.languages == {"zh", "pt", "pt-br", "no"}


@pytest.mark.parametrize(
    ("header", "served", "not_served"),
    [
        ("English (en),French (fr)", "fr", "de"),
        ("en (English),fr (French)", "fr-CA", "de"),
        ("en-US,fr-FR", "fr", "fr-CA"),
        ("English (US),French (Canada)", "fr-CA", "fr-FR"),
        ("term,Portuguese (Brazil)", "pt-BR", "pt-PT"),
        ("term,Portuguese (pt-BR)", "pt", "pt-PT"),
        ("term,Chinese (Taiwan)", "zh-TW", "zh"),
        ("term,Traditional Chinese (zh-TW)", "zh-TW", "zh-CN"),
        ("term,fr-FR,fr-CA", "fr-FR", "fr"),
    ],
)
def test_a_column_may_name_its_language_and_region(header, served, not_served):
    glossary = read(f"{header}\nlag,x" + ",y" * (header.count(",") - 1))
    assert [list(glossary.terms(lang)) for lang in (served, not_served)] == [[Term("lag", "x")], []]


def test_terms_are_in_the_column_of_the_source_language():
    terms = read("en,fr\nnewspaper,journal", source_lang="fr").terms("en")
    assert terms.find("Les journaux") == (Term("journal", "newspaper"),)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Libraries and caches", ["library", "Cache"]),
        ("A <b1>pull</b1>-request, then requests", ["pull request", "request"]),
        ("Pull <x1/> request", ["request"]),
        ("Pull. Request", ["request"]),
        ("Go and rest", ["Go"]),
        ("go, REST's", ["REST"]),
        ("cached in a librarylike Google", []),
        ("C++ and C", ["C++"]),
        ("使用响应延迟和Go", ["响应延迟", "Go"]),
    ],
)
def test_find(text, found):
    translated = ["library", "Cache", "pull request", "request", "REST", "响应延迟"]
    terms = Terms([*(Term(source, "x") for source in translated), Term("Go", "Go"), Term("C++", "C++")])
    assert [term.source for term in terms.find(text)] == found


def test_terms_that_differ_only_in_case_are_told_apart():
    terms = Terms([Term("issue", "problème"), Term("Issue", "Ticket")])
    assert [term.target for term in terms.find("An issue with an Issue")] == ["problème", "Ticket"]


@pytest.mark.parametrize(
    ("term", "translation", "obeyed"),
    [
        (Term("x", "demande de fusion"), "Les <b1>Demandes</b1> de fusion", True),
        (Term("x", "demande de fusion"), "Les demandes de tirage", False),
        (Term("x", "Knopf"), "Die Startknöpfe", True),
        (Term("x", "запрос на слияние"), "в запросах на слияния", True),
        (Term("x", "istek"), "İsteği gönderin", True),
        (Term("request", "requête"), "Envoyez la request", False),
        (Term("model", "modèle"), "Les Models", False),
        (Term("model", "modèle"), "Les modèles (models)", True),
        (Term("server", "Server"), "Des Servers", True),
        (Term("request", "HTTP-Request"), "Zwei HTTP-Requests", True),
        (Term("x", "clé"), "Le cycle", False),
        (Term("x", "响应延迟"), "降低响应延迟。", True),
        (Term("x", "响应延迟"), "降低响应时间。", False),
        (Term("x", "œil", variants=("yeux",)), "Les yeux", True),
        (Term("Docker Compose", "Docker Compose"), "Die Docker-Compose-Datei", True),
        (Term("GitHub", "GitHub"), "Sur Github", False),
        (Term("webhook", "webhook"), "Die Webhooks", True),
        (Term("x", "", forbidden=("librairie",)), "Les librairies", False),
        (Term("x", "", forbidden=("lib",)), "Un logiciel libre", True),
        (Term("x", "响应延迟", forbidden=("延迟",)), "响应延迟", True),
        (Term("x", "响应延迟", forbidden=("延迟",)), "响应延迟即延迟", False),
        (Term("x", "paquet", forbidden=("paquetage",)), "Le paquetage", False),
    ],
)
def test_obeyed_by(term, translation, obeyed):
    assert term.obeyed_by(translation) is obeyed


def test_fingerprints_follow_what_is_demanded_and_nothing_else():
    assert Term("a", "b", "one note").fingerprint == Term("a", "b", "another").fingerprint
    others = [
        Term("a", "b"),
        Term("a", "c"),
        Term("a", "b", forbidden=("c",)),
        Term("a", "b", variants=("c",)),
    ]
    assert len({term.fingerprint for term in others}) == 4
    assert Terms(FRENCH).fingerprint == Terms(FRENCH[::-1]).fingerprint != Terms(FRENCH[1:]).fingerprint


def test_an_idle_run_imports_nothing_heavy():
    code = (
        "import sys, para_bot.quality.score, para_bot.quality.glossary as g;"
        "g.parse_glossary(b'term,fr,zh', 'g.csv').terms('zh-CN').fingerprint;"
        "print({'numpy', 'babel', 'py3langid', 'para_bot.quality.rules'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
