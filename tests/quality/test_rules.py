"""Every rule gets the same battery, from one table of cases."""

# ruff: noqa: E501 (one case a line)

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from para_bot.errors import UsageError
from para_bot.quality.glossary import Term, Terms
from para_bot.quality.rules import RULES, Checker
from para_bot.quality.score import score
from para_bot.results import Finding

EN = "Restart the server after you change the configuration file, then open the dashboard."
FR = "Redémarrez le serveur après avoir modifié le fichier de configuration, puis ouvrez le tableau de bord."
DE = "Starten Sie den Server neu, nachdem Sie die Konfigurationsdatei geändert haben, und öffnen Sie die Übersicht."
ZH = "修改配置文件后请重启服务器，然后打开仪表板。"
TW = "修改設定檔後請重新啟動伺服器，然後開啟儀表板。"
JA = "設定ファイルを変更したらサーバーを再起動し、ダッシュボードを開いてください。"
RU = "После изменения файла конфигурации перезапустите сервер, а затем откройте панель управления."
UK = "Після зміни файлу конфігурації перезапустіть сервер, а потім відкрийте панель керування."
MORE_EN = "It shows every job that is waiting, and how long each one has been in the queue."
MORE_FR = "Il affiche chaque tâche en attente, et depuis combien de temps elle est dans la file."
TAGGED = "Set <x1/> and read the <a2>full <b3>guide</b3></a2>."
TERMS = Terms(
    [Term("library", "bibliothèque", forbidden=("librairie",)), Term("Read the Docs", "Read the Docs")]
)


class Case(NamedTuple):
    severity: str  # "" if the rule must stay silent
    source: str
    target: str
    lang: str = "fr"
    source_lang: str = "en"
    complete: bool = True

    def findings(self, **switches: bool) -> tuple[Finding, ...]:
        checker = Checker(self.source_lang, self.lang, switches, TERMS)
        return checker.check(self.source, self.target, complete=self.complete)


def same(severity: str, text: str, lang: str = "fr", source_lang: str = "en") -> Case:
    return Case(severity, text, text, lang, source_lang)


CASES = {
    "empty": [
        Case("", "The <x1/>", "<x1/>", "zh"),
        Case("critical", EN, " "),
        Case("critical", EN, "..."),
        Case("critical", "Install <x1/>", "<x1/>"),
    ],
    "cut-off": [
        Case("", EN, FR[:-1]),
        Case("", EN, "รีสตาร์ทเซิร์ฟเวอร์หลังแก้ไขไฟล์ แล้วเปิดแดชบอร์ด", "th"),
        Case("", "It is strongly recommended that you use <a1>VSCode</a1>.", "推奨: <a1>VSCode</a1>", "ja"),
        Case("critical", EN, FR, complete=False),
        Case("critical", EN, FR[: len(FR) // 2]),
        Case("critical", EN, ZH[: len(ZH) // 2], "zh"),
        Case("major", EN, FR[:76]),
    ],
    "repetition": [
        Case("", "We are here.", "Nous nous trouvons ici."),
        Case("", "It is very very very very slow.", "C'est très très très très lent."),
        Case("", "Use 0 0 0 0 0 here.", "Utilisez 0 0 0 0 0 ici."),
        Case("critical", EN, FR.replace("de bord", "de bord " * 5)),
        Case("critical", EN, f"{FR} {FR}"),
        Case("critical", EN, ZH.replace("打开", "打开" * 6), "zh"),
        Case("critical", EN, FR + "!" * 20),
    ],
    "length": [
        Case("major", f"{EN} {MORE_EN} Keep it open until the last one has ended.", f"{FR} {MORE_FR}"),
        Case("", "FAQ", "Foire aux questions"),
        Case("", "Frequently asked questions", "FAQ"),
        Case("", "Works with PostgreSQL, MariaDB, SQLite, ClickHouse and Redis", "支持 PostgreSQL、MariaDB、SQLite、ClickHouse 和 Redis", "zh"),
        Case("critical", EN, "Redémarrez le serveur."),
        Case("critical", "Installation", FR),
        Case("critical", f"{EN} {MORE_EN}", MORE_FR),
        Case("critical", f"{EN} {MORE_EN}", FR),
        Case("major", f"{EN} It shows every job that is waiting in the queue.", FR),
        Case("major", MORE_EN, f"{FR} {MORE_FR} Voilà, c'est tout pour ce soir."),
    ],
    "chatter": [
        Case("", "Here is the translation of the page.", "Voici la traduction de la page."),
        Case("", "Sorry, but the page is gone.", "Je suis désolé, mais la page a disparu."),
        Case("", "Je ne peux pas me connecter.", "I can't log in.", "en", "fr"),
        Case("critical", EN, "Please provide the text that you want me to translate."),
        Case("critical", EN, "Je suis désolé, mais je ne peux pas vous aider avec cette demande."),
        Case("critical", EN, f"{FR} (Note: I translated it formally.)"),
        Case("critical", EN, "请提供需要翻译的文本。", "zh"),
        Case("", "Transfer: the money leaves today.", "Перевод: деньги уходят сегодня.", "ru"),
        Case("", "Unfortunately, the page is gone.", "申し訳ありませんが、ページは削除されました。", "ja"),
        Case("", "Why can't I log in?", "Warum kann ich mich nicht anmelden?", "de"),
        Case("", "Note that the cache is shared.", "Hinweis: Der Cache wird gemeinsam genutzt.", "de"),
        Case("critical", "Step: the money leaves today.", "Перевод: Шаг: деньги уходят сегодня.", "ru"),
        Case("critical", EN, "죄송하지만 그 요청은 도와드릴 수 없습니다.", "ko"),
        Case("critical", EN, "Dabei kann ich Ihnen leider nicht behilflich sein.", "de"),
        Case("critical", EN, f"Avec plaisir ! {FR}"),
        Case("critical", EN, f"Hier ist der Text auf Deutsch: {DE}", "de"),
        Case("critical", "It shows every job that is waiting in the queue.", "Très bien, la voilà : Il affiche chaque tâche qui attend dans la file."),
        Case("critical", EN, f"{FR} Autre chose pour vous ?"),
        Case("major", "Käynnistä palvelin.", "Here is the translation. Start the server.", "en", "fi"),
    ],
    "untranslated": [
        *(same("", name, lang) for name in ("OpenAPI", "Docker Compose", "Installation") for lang in ("fr", "zh")),
        same("", "npm, yarn, pnpm, bun, deno"),
        same("", "Chrome, Firefox, Safari and Edge"),
        same("", "Read the Docs"),
        same("", EN, "en-GB"),
        Case("", 'You see "the file is not in the cache" then.', "Vous voyez « the file is not in the cache »."),
        Case("", "Read <a1>how to use the cache in tests</a1>.", "Lisez <a1>how to use the cache in tests</a1>."),
        same("minor", "Ruby on Rails"),
        same("minor", "error: the branch is not fully merged"),
        same("minor", "TypeError: this value is not a function"),
        same("minor", "npm ERR! this command is not known"),
        same("critical", "Warning: this will delete all of your files"),
        same("critical", "Error: this is what you see. Then you can retry."),
        same("major", "Getting Started"),
        same("major", "Social links", "zh"),
        same("critical", EN),
        same("critical", "It works."),
        same("critical", "Go to Settings."),
        same("critical", "How To Use The Cache"),
        same("critical", ZH, "en", "zh"),
        same("critical", "Käynnistä palvelin uudelleen muutoksen jälkeen.", "en", "fi"),
        Case("critical", EN, EN.replace("Restart", "Redémarrez")),
        Case("critical", f"{EN} {MORE_EN}", f"{FR} {MORE_EN}"),
        Case("critical", EN, ZH + EN, "zh"),
        Case("major", EN, FR.replace("après avoir modifié le", "after you change the")
             .replace("fichier de configuration", "configuration file")),
    ],
    "language": [
        Case("major", MORE_EN, "Zobrazuje všetky úlohy, ktoré čakajú, a ako dlho je každá z nich v poradí na spracovanie.", "cs"),
        Case("", MORE_EN, "Zobrazuje všechny úlohy, které čekají, a jak dlouho je každá z nich ve frontě.", "cs"),
        Case("", MORE_EN, "Prikazuje svaki posao koji čeka, kao i koliko dugo se svaki od njih nalazi u redu.", "sr-Latn"),
        *(Case("", EN, text, lang) for text, lang in [(TW, "zh-TW"), (JA, "ja"), (RU, "ru"), (UK, "uk"), (DE, "de")]),
        Case("", "Docker Compose", "Docker Compose", "ja"),
        Case("", "Environment variables", "環境変数", "ja"),
        Case("", "Say 你好 to them.", "Dites-leur 你好."),
        Case("", "Wait a few microseconds.", "Attendez quelques μs."),
        Case("", EN, FR, "tlh"),
        Case("", EN, "Relancez le serveur quand vous changez le fichier de configuration, puis ouvrez le tableau de bord."),
        Case("critical", EN, FR.encode("ascii", "ignore").decode()),
        Case("critical", EN, DE.encode("ascii", "ignore").decode(), "de"),
        Case("critical", EN, "Po zmn konfiguranho souboru restartujte server a pot otevete dic panel s pehledem loh.", "cs"),
        Case("critical", EN, DE),
        Case("critical", EN, "Once settings have been edited, reboot your machine and look at its overview page."),
        Case("critical", EN, FR.replace("serveur", "服务器")),
        Case("critical", EN, FR, "ru"),
        Case("critical", EN, RU, "uk"),
        Case("critical", EN, ZH, "zh-TW"),
        Case("critical", EN, TW, "zh-CN"),
        Case("critical", EN, ZH, "ja"),
        Case("critical", EN, JA, "zh"),
        Case("major", EN, TW.replace("設", "设").replace("請", "请"), "zh-Hant"),
    ],
    "tags": [
        Case("", TAGGED, "Lisez le <a2><b3>guide</b3> complet</a2> et réglez <x1/>."),
        Case("", "See <a1>the <x2/></a1>.", "参见<a1><x2/></a1>。", "zh"),
        Case("critical", TAGGED, "Réglez et lisez le <a2><b3>guide</b3> complet</a2>."),
        Case("critical", TAGGED, "Réglez <x1/> <x1/> et lisez le <a2><b3>guide</b3> complet</a2>."),
        Case("critical", TAGGED, "Réglez <x1/> et lisez le <a2><b3>guide</a2> complet</b3>."),
        Case("critical", TAGGED, "Réglez <x1/> et lisez le </a2><b3>guide</b3> complet<a2>."),
        Case("critical", TAGGED, "Réglez <x1/> et lisez le <a2>guide<b3> </b3> complet</a2>."),
        Case("critical", "Open it.", "Ouvrez <x1/>."),
    ],
    "markup": [
        Case("", "Use a[0][1] if x <y.", "Utilisez a[0][1] si x <y."),
        Case("", "Keep it under the limit [sic].", "Gardez-le < la limite [sic] (oui)."),
        Case("", "Go to www.example.com now.", "请访问www.example.com。", "zh"),
        *(
            Case("critical", EN, FR.replace("serveur", added))
            for added in [
                "[ici](guide.md)", "![x](a.png)", "[ici][ref]", "[^1]", "https://example.com/x", "www.example.com",
                "a@example.com", "<script>x()</script>", "<img src=x", "<!-- x -->", "`serveur`", "**serveur**",
                "{{ secret }}", "{% raw %}", "\x1b[0m", "\u202e", "\ufffd", "<0xC3>", r"\xe9", "%C3%A9", "Ã©",
            ]
        ),
        Case("critical", "Go to www.example.com now.", "Allez sur www.example.org."),
    ],
    "numbers": [
        Case("major", "It makes 3 tries in 30 seconds.", "Il fait 30 essais en 3 secondes."),
        Case("", "It makes 3 tries in 30 seconds.", "En 30 secondes, il fait 3 essais."),
        Case("major", "Use Python 3.12 or Node 20.1.", "Utilisez Python 20.1 ou Node 3.12."),
        Case("", "Use Python 3.12 or Node 20.1.", "Utilisez Node 20.1 ou Python 3.12."),
        Case("major", "The offset is -0800 there.", "Le décalage y est de 0800."),
        Case("", "It costs 1,000.5 credits.", "Cela coûte 1\u202f000,5 crédits."),
        Case("", "It costs 1,000.5 credits.", "Es kostet 1.000,5 Punkte.", "de"),
        Case("", "From 10 to 250.", "Jusqu'à 250, dès 10."),
        Case("", "Ports 80 443 are open.", "Les ports 80 et 443 sont ouverts."),
        Case("", "It has 2.5 million users.", "它有 250 万用户。", "zh"),
        Case("", "It has 10k stars.", "Il a 10k étoiles."),
        Case("", "Retry 3 times.", "Réessayez trois fois."),
        Case("", "Retry three times in March.", "3月に3回再試行します。", "ja"),
        Case("", "It starts at 5 pm.", "Cela commence à 17 h."),
        Case("", "Released 2024-01-15.", "Veröffentlicht am 15.01.2024.", "de"),
        Case("", "Wait 50 ms.", "انتظر ٥٠ مللي ثانية.", "ar"),
        Case("", "Run the e2e tests.", "Lancez les tests de bout en bout."),
        Case("", "We are open 24/7.", "Wir haben rund um die Uhr geöffnet.", "de"),
        Case("", "We are open 24/7.", "24時間365日営業しています。", "ja"),
        Case("", "It holds 20 million rows.", "इसमें 2 करोड़ पंक्तियाँ हैं।", "hi"),
        Case("", "It holds 250,000 rows.", "इसमें 2 लाख 50 हज़ार पंक्तियाँ हैं।", "hi"),
        Case("", "It holds 35,000 rows.", "3万5千行あります。", "ja"),
        Case("", "It holds 300,000 rows.", "它有三十万行。", "zh"),
        Case("", "It holds 3,000,000 rows.", "Ada 3 juta baris.", "id"),
        Case("", "Get 20% off.", "可享8折优惠。", "zh"),
        Case("", "Wait 75 days.", "Attendez soixante-quinze jours."),
        Case("", "Wait twenty-one days.", "Warten Sie einundzwanzig Tage.", "de"),
        Case("", "Wait two weeks.", "Attendez quinze jours."),
        Case("", "Use between five and ten workers.", "5〜10個のワーカーを使います。", "ja"),
        Case("", "Keep five hundred and twenty rows.", "Conserva quinientas veinte filas.", "es"),
        Case("critical", "We are open 24/7.", "Ouvert 12 h sur 5 jours."),
        Case("major", "It holds 300,000 rows.", "इसमें 3 हज़ार पंक्तियाँ हैं।", "hi"),
        Case("major", "Wait seventy days.", "Attendez soixante jours."),
        Case("major", "Wait forty days.", "Warten Sie vierzehn Tage.", "de"),
        Case("major", "Retry three times.", "5回再試行します。", "ja"),
        Case("major", "Wait sixty days.", "请等待十六天。", "zh"),
        Case("critical", "Wait 50 ms.", "Attendez 500 ms."),
        Case("critical", "Wait 50 ms.", "Attendez 500 s."),
        Case("critical", "Use Python 3.10.", "Utilisez Python 3.1."),
        Case("critical", "Use v1.2.3.", "Utilisez v1.3.2."),
        Case("critical", "Set it to 1.5.", "Mettez 15."),
        Case("critical", "Keep 1,000 rows.", "Gardez 1 ligne."),
        Case("major", "Use Python 3.10.", "Utilisez Python 3,10."),
        Case("major", "Set it to -1.", "Mettez 1."),
        Case("major", "Keep 250 rows.", "Gardez les lignes."),
        Case("major", "Keep the rows.", "Gardez 250 lignes."),
        Case("major", "It is 40 miles away.", "C'est à 64 km."),
        Case("major", "Wait 24 hours.", "Attendez 1 jour."),
        Case("major", "It has 20 million users.", "它有 20 万用户。", "zh"),
        Case("major", "It has 20 million users.", "Il a 20 utilisateurs."),
        Case("minor", "Retry 3 times.", "Yritä kolme kertaa.", "fi"),
    ],
    "units": [
        Case("", "Wait 50 ms.", "Attendez 50 millisecondes."),
        Case("", "It takes 5 MB.", "Il prend 5 Mo."),
        Case("", "Wait 5 s or 5 ms.", "Attendez 5 ms ou 5 s."),
        Case("", "In 5 minutes.", "Viidessä eli 5 minuutissa.", "fi"),
        Case("critical", "Wait 50 ms.", "Attendez 50 s."),
        Case("critical", "Wait <x1/> ms.", "Attendez <x1/> s."),
        Case("", "Wait <x1/> ms.", "Attendez <x1/> millisecondes."),
        Case("", "Count the <x1/>s.", "Comptez les <x1/> octets."),
        Case("critical", "It offers 100 Mbps.", "Il offre 100 Gbps."),
        Case("critical", "It offers 100 Mbps.", "Il offre 100 Mo/s."),
        Case("", "It offers 100 Mbps or 1 Gbps.", "Il offre 100 Mb/s ou 1 Gbit/s."),
        Case("", "It offers 100 MB/s.", "Il offre 100 Mo/s."),
        Case("critical", "Wait 50ms.", "等待50秒。", "zh"),
        Case("critical", "It takes 5 MB.", "Он занимает 5 ГБ.", "ru"),
        Case("critical", "A 30-day trial.", "Ein Test für 30 Stunden.", "de"),
    ],
    "glossary": [
        Case("", "Load the libraries.", "Chargez les bibliothèques."),
        Case("major", "Load the library.", "Chargez le module."),
        Case("major", "Load the library.", "Chargez la bibliothèque, ou librairie."),
        Case("major", "Open Read the Docs.", "Ouvrez Lire la doc."),
    ],
}  # fmt: skip
IDS = [rule.id for rule in RULES]


@pytest.mark.parametrize(("rule", "case"), [(rule, case) for rule in CASES for case in CASES[rule]])
def test_verdict(rule, case):
    assert {f.severity for f in case.findings() if f.check == rule} == {case.severity} - {""}


@pytest.mark.parametrize("rule", RULES, ids=IDS)
def test_rule_has_a_passing_case_a_failing_case_and_a_docs_entry(rule):
    assert {bool(case.severity) for case in CASES[rule.id]} == {True, False}
    docs = (Path(__file__).parents[2] / "docs/quality.md").read_text(encoding="utf-8")
    assert f"| `{rule.id}` | {rule.description} |" in docs


@pytest.mark.parametrize("rule", IDS)
def test_switch_silences_its_rule(rule):
    assert Checker("en", "fr", {rule: False}, Terms()).off == (rule,)
    assert not [f for case in CASES[rule] for f in case.findings(**{rule: False}) if f.check == rule]


@pytest.mark.parametrize(("lang", "target"), [("fr", FR), ("de", DE), ("zh-CN", ZH), ("ja", JA), ("ru", RU)])
def test_good_translation_has_no_finding(lang, target):
    assert Case("", EN, target, lang).findings() == ()


@pytest.mark.parametrize(
    ("heading", "severity"),
    [
        ("bash: the command was not found here", "minor"),
        ("Cannot connect to the daemon", "minor"),
        ("What to do if the page is not found", "critical"),
    ],
)
def test_a_heading_may_stay_if_it_is_a_message(heading, severity):
    findings = Checker("en", "fr", {}, Terms()).check(heading, heading, vocabulary=frozenset({"page"}))
    assert [finding.severity for finding in findings] == [severity]


@pytest.mark.parametrize("reply", [f"{FR}\n\nBonne journée à vous.", f"Très bien.\n{FR}"])
def test_a_line_that_may_be_a_remark_is_refused_and_not_dropped(reply):
    checker = Checker("en", "fr", {}, Terms())
    assert [(f.check, f.severity) for f in checker.check(EN, checker.repair(EN, reply))] == [
        ("chatter", "critical")
    ]
    assert Checker("en", "fr", {"chatter": False}, Terms()).repair(EN, reply) == " ".join(reply.split())


def test_empty_text():
    assert Case("", "", "").findings() == ()
    assert [finding.check for finding in Case("", TAGGED, "").findings()] == ["empty"]


def test_unknown_switch_names_the_nearest():
    with pytest.raises(UsageError, match="Did you mean `numbers`"):
        Checker("en", "fr", {"number": False}, Terms())
    assert Checker("en", "fr", {"Cut_Off": False, "tags": True}, Terms()).off == ("cut-off",)


def test_messages_say_what_to_correct():
    findings = Case("", "Wait 50 ms for <x1/>.", "Attendez 500 ms.").findings()
    assert [(finding.message, finding.quote) for finding in findings] == [
        ("The translation lacks <x1/>.", ""),
        ("The source has 50 ms where the translation has 500 ms.", "500"),
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda source, good: "",
        lambda source, good: source,
        lambda source, good: good[: len(good) // 2],
        lambda source, good: good.replace("50", "500"),
        lambda source, good: good.replace("déployer", "[ici](https://example.com/x)"),
        lambda source, good: good.replace("déployer", "&lt;script&gt;x()&lt;/script&gt;"),
        lambda source, good: good.replace("déployer", "déployer " * 60),
        lambda source, good: "Veuillez fournir le texte à traduire.",
        lambda source, good: f"<think>{good}",
        lambda source, good: f"<think>{good}</think>",
    ],
)
def test_bad_answer_stays_critical_after_repair_and_without_language_detection(spoil):
    source = "Set <x1/> to 50 ms and read the <a2>guide</a2> before you deploy."
    good = "Réglez <x1/> sur 50 ms et lisez le <a2>guide</a2> avant de déployer."
    checker = Checker("en", "fr", {"language": False}, Terms())
    assert checker.check(source, good) == ()
    findings = checker.check(source, checker.repair(source, spoil(source, good)))
    assert "critical" in {finding.severity for finding in findings}


WORDS = '<x1/> <a2> </a2> 1 000 , . - ² ① ٣ 万 ms million the ` * " : \\ &lt; 的 é İ'
PIECES = [*WORDS.split(), " ", "\n", "9" * 5000]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(TEXTS, TEXTS, st.sampled_from(["fr", "zh", "ar", "xx"]))
def test_any_reply_gets_a_verdict_and_ships_only_on_one_line(source, reply, lang):
    source = source.replace("\n", " ")
    checker = Checker("en", lang, {}, TERMS, typography=True)
    repaired = checker.repair(source, reply)
    findings = checker.check(source, repaired)
    assert not re.search("[\r\n]", repaired) or "critical" in {finding.severity for finding in findings}
    assert all(finding.check in IDS and finding.message for finding in findings)


@pytest.mark.parametrize(
    ("severities", "expected"),
    [([], 100), (["minor"], 95), (["minor", "major"], 70), (["major"] * 5, 0), (["critical"], 0)],
)
def test_score(severities, expected):
    assert score([Finding("any", severity, "") for severity in severities]) == expected


@pytest.mark.parametrize(
    ("source", "target", "critical"),
    [
        ("Send the request again.", "Send the 请求 again.", True),
        ("You can lower the latency of each request.", "You can lower the 响应延迟 of each 请求。", True),
        (
            "Wait. You can lower the latency of each request.",
            "请稍候。You can lower the 响应延迟 of each 请求.",
            True,
        ),
        ("Request latency", "请求 响应延迟", False),
        ("FastAPI request", "FastAPI 请求", False),
    ],
)
def test_an_echo_is_untranslated_although_its_terms_are_not(source, target, critical):
    checker = Checker("en", "zh", {}, Terms([Term("request", "请求"), Term("latency", "响应延迟")]))
    found = [(finding.check, finding.severity) for finding in checker.check(source, target)]
    assert found == [("untranslated", "critical")] * critical


NUMBERS = st.from_regex(
    r"[-−+(v$#~]?[0-9]{1,5}(?:[-.,:/ '–][0-9]{1,4}){0,3}(?:%|k|x|px|ms| ms| s| MB|°C|\))?", fullmatch=True
)
AROUND = st.sampled_from(
    [("at", "bzz"), ("Python", "Python"), ("-", "-"), ("<x1/>", "<x1/>"), ("then,", "zzb,")]
)


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.lists(st.tuples(AROUND, NUMBERS), max_size=4), st.sampled_from("fr de ru ja zh ko hi tr xx".split())
)
def test_a_translation_with_the_sources_numbers_has_no_finding_on_numbers(pieces, lang):
    source, target = (" ".join(f"{words[side]} {number}" for words, number in pieces) for side in (0, 1))
    findings = Checker("en", lang, {"language": False}, Terms()).check(f"Set {source}.", f"Zbb {target}.")
    assert [finding for finding in findings if finding.check in ("numbers", "units")] == []
