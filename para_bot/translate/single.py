"""The one message of a model that can only translate, and whether its reply holds more than the text."""

import re
from dataclasses import dataclass

from para_bot.translate.candidates import words
from para_bot.translate.model import Message

# What a line, a label, a path of headings and a further sentence each leave in a reply, in any language.
_TRACES = tuple(map(re.compile, (r"\n", "[:：]", "[>›]", r"[\[【]", r"[.!?।؟]\s+\S|[。！？](?=\s*\w)")))
_STOP = re.compile(r"[.!?।؟]\s|[。！？]")


@dataclass(frozen=True, slots=True)
class SingleMessage:
    content: str
    instructions: str  # the content without the text
    text: str  # as the model sees it
    before: str | None  # the translated sentences in the background; None if there is no background

    @property
    def messages(self) -> tuple[Message, ...]:
        return (Message("user", self.content),)

    def may_hold_background(self, reply: str) -> bool:
        """Whether the reply may have copied or translated some of the background.

        "Section : Installation. Lancez-le." for "Run it." has a colon and a sentence too many. A false alarm
        costs one request.
        """
        if self.before is None:
            return False
        if any(len(trace.findall(reply.strip())) > len(trace.findall(self.text)) for trace in _TRACES):
            return True
        written = "".join(words(reply))
        sentences = ("".join(words(sentence)) for sentence in _STOP.split(self.before))
        return any(sentence and sentence in written for sentence in sentences)
