"""What Jupyter and its services add to a notebook's Markdown: formulas, and buttons that open it."""

import json

import pytest

from tests.fakes.model_server import pseudo


def translated(docs, text):
    cell = {"cell_type": "markdown", "metadata": {}, "source": f"Boil the water.\n\n{text}"}
    docs.configure(files=[{"source": "docs/en", "target": "docs/{lang}/{path}", "notebooks": True}])
    docs.write("docs/en/tea.ipynb", json.dumps({"cells": [cell], "nbformat": 4, "nbformat_minor": 4}))
    docs.translate()
    assert {page["action"] for page in docs.translate().pages} == {"unchanged"}
    source = json.loads(docs.read("docs/fr/tea.ipynb"))["cells"][0]["source"]
    assert pseudo("Boil the water.") in source
    return source


@pytest.mark.parametrize(
    "formula",
    [
        "\\begin{align*}\nheat &= mass \\\\\n\ntime &= heat\n\\end{align*}",
        "\\begin{equation} heat = mass \\end{equation}",
        "\\begin{equation}\\begin{split} heat \\end{split} = mass\\end{equation}",
        "\\(heat = mass\\)",
    ],
)
@pytest.mark.parametrize(
    "around", ["{}", "It holds that\n{}\nfor each cup.", "It holds that {} for each cup."]
)
def test_latex_stays(docs, formula, around):
    formula = formula.replace("\n\n", "\n") if around != "{}" else formula
    assert formula in translated(docs, around.format(formula))


@pytest.mark.parametrize(
    "button",
    [
        "[![Open](https://a.test/b.svg)](https://colab.test/github/a/b/blob/main/docs/{}/tea.ipynb#top)",
        '<a href="https://kaggle.test/welcome?src=https://forge.test/a/b/blob/v1/docs/{}/tea.ipynb">Run</a>',
        "[Run](https://binder.test/v2/gh/a/b/HEAD?labpath=docs%2F{}%2Ftea.ipynb)",
        "[Run][it]\n\n[it]: https://binder.test/v2/gh/a/b/HEAD?urlpath=lab/tree/docs/{}/tea.ipynb",
    ],
)
def test_a_button_opens_the_translation(docs, button):
    url = button.format("fr").rpartition("https://")[2].partition(".ipynb")[0]
    assert url in translated(docs, button.format("en"))


def test_a_link_to_another_notebook_stays(docs):
    url = "https://colab.test/github/a/b/blob/main/old/docs/en/tea.ipynb"
    assert url in translated(docs, f"[Run]({url})")
