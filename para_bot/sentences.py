"""Splits tagged text into sentences."""

import re

from para_bot.tags import TAG, is_balanced

_CLOSERS = re.compile(r"(?:</[abig]\d+>)*\s*")


def split_sentences(text: str, language: str) -> list[str]:
    """Pieces that join back into `text`, each with its trailing space. No pair of tags is cut."""
    import sentencex  # an idle run does without

    # The splitter sees a word for each hidden thing, and nothing for a pair's tags.
    plain, at = "", 0
    origin: list[int] = []  # for each character of `plain`, where its piece of `text` ends
    for tag in TAG.finditer(text):
        word = "Xx" if tag[0].startswith("<x") else ""
        plain += text[at : tag.start()] + word
        origin += [*range(at + 1, tag.start() + 1), *[tag.end()] * len(word)]
        at = tag.end()
    plain = (plain + text[at:]).replace("\n", " ")
    origin += range(at + 1, len(text) + 1)
    pieces: list[str] = []
    start = cursor = 0
    for sentence in sentencex.segment(re.split("[-_]", language)[0].lower(), plain):
        sentence = sentence.strip()
        found = plain.find(sentence, cursor)
        if not sentence or found < 0:
            continue
        cursor = found + len(sentence)
        closers = _CLOSERS.match(text, origin[cursor - 1])
        assert closers
        # Only a script with full stops of its own ends a sentence without a space.
        apart = closers[0][-1:].isspace() or closers.end() == len(text) or not sentence[-1].isascii()
        if (
            apart
            and any(map(str.isalnum, sentence))
            and closers.end() > start
            and is_balanced(text[start : closers.end()])
        ):
            pieces.append(text[start : closers.end()])
            start = closers.end()
    if pieces:
        pieces[-1] += text[start:]
    return pieces or [text]
