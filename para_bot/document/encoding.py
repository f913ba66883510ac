"""From a page's bytes to its text, and back to bytes as the file was saved."""

from dataclasses import dataclass, field

from para_bot.errors import PageError

MAX_PAGE_BYTES = 2_000_000
TRANSLATION_GROWTH = 4  # how many times as large as that a translation may be


@dataclass(frozen=True, slots=True)
class Notice:
    """What a translation tells its readers about itself. It is in the file, and not in the page's text."""

    text: str
    digest: str  # of the text as Para bot wrote it
    line: int = field(default=0, compare=False)  # of the page's text, after which it stands
    lines: int = field(default=0, compare=False)  # that it takes in the file


@dataclass(frozen=True, slots=True)
class Encoding:
    """How a file is saved. Everything else works on text with LF line ends and a final newline."""

    bom: bool = False
    newline: str = "\n"
    final_newline: bool = True
    lines: tuple[int, ...] = field(
        default=(), kw_only=True
    )  # the file's for each of the text's, if they differ
    notice: Notice | None = field(default=None, kw_only=True)  # `encode` does not put it back

    def encode(self, text: str) -> bytes:
        text = text if self.final_newline else text.removesuffix("\n")
        return text.replace("\n", self.newline).encode("utf-8-sig" if self.bom else "utf-8")

    def of_source(self) -> "Encoding":
        """Return the encoding, knowing that its file is the source of the text that it will save."""
        return self

    @property
    def is_misspelt(self) -> bool:
        """Whether the file must be saved anew even if its text stays, as when it names the wrong language."""
        return False

    def with_parts_of(self, other: "Encoding") -> "Encoding":
        """Return an encoding that can also save blocks which were read from another file of this format."""
        del other  # a plain page's text holds all of its file
        return self

    def comments_missing_from(self, content: bytes) -> list[str]:
        """Return the file's comments that its text leaves out and that a new version of it has lost."""
        del content  # a plain page's text holds all of its file
        return []

    def shown(self, text: str) -> str:
        """Return a piece of the text as people know it, without what decoding added."""
        return text

    def line_in_file(self, line: int) -> int:
        """Return the line of the file on which a line of the text is saved."""
        if self.notice and line > self.notice.line:
            return line + self.notice.lines
        return self.lines[min(line, len(self.lines)) - 1] if line and self.lines else line


def decode(data: bytes, limit: int) -> tuple[str, Encoding]:
    """Return a file's text and how it was saved, or raise `PageError` if it is too long or no text."""
    if len(data) > limit:
        raise PageError(f"it is larger than {limit:,} bytes. Split it, or exclude it")
    try:
        saved = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PageError(f"it is not UTF-8 (line {line}). Save it as UTF-8") from None
    if "\0" in saved:
        raise PageError("it holds NUL characters, so it is not UTF-8 text. Save it as UTF-8")
    text, newline = saved, "\n"
    if "\r" in saved:
        text = saved.replace("\r\n", "\n").replace("\r", "\n")
        newline = "\r\n" if saved.count("\r\n") * 2 > text.count("\n") else "\n"
    whole = text.endswith("\n") or not text
    return text if whole else text + "\n", Encoding(data.startswith(b"\xef\xbb\xbf"), newline, whole)
