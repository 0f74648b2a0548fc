"""Mail as the documents of an archive."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.utils import parsedate_to_datetime
from html.parser import HTMLParser
from itertools import chain, pairwise
from typing import Any

__all__ = ["document", "letters"]

_FIELDS = "from", "to", "cc", "bcc", "subject"
# Reading every header as plain text decodes it without judging it, and real mail breaks the rules.
_POLICY = policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))
_SEPARATOR = re.compile(rb"From \S* .*\d:\d\d|From \S*\s*$")
_HEADER = re.compile(rb"[!-9;-~]+:")
_ESCAPED = re.compile(rb">+From ")
# Mail programs put these labels on the wider sets, as the WHATWG's Encoding Standard records.
_WIDER = {
    "ascii": "utf-8",
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_INLINE_TAGS = {"a", "b", "em", "font", "i", "small", "span", "strong", "sub", "sup", "u", "wbr"}


def letters(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each letter of an mbox file, which is read as it is needed, after its line's number.

    Raises `ValueError` if the file begins with neither a `From ` line nor a header.
    """
    start, letter = 0, list[bytes]()
    for number, (line, following) in enumerate(pairwise(chain(lines, [b""])), 1):
        bare = line.removeprefix(codecs.BOM_UTF8)
        # Some programs leave a "From " in the text as it is.
        if _SEPARATOR.match(bare) and _HEADER.match(following):
            if start:
                yield start, _joined(letter)
            start, letter = number, []
        elif start:
            letter.append(line[1:] if _ESCAPED.match(line) else line)
        elif _HEADER.match(bare) and not bare.startswith((b"{", b"[")):
            start, letter = number, [bare]
        elif bare.strip():
            raise ValueError(f'this is not an mbox file: line {number} does not begin with "From "')
    if start:
        yield start, _joined(letter)


def _joined(lines: list[bytes]) -> bytes:
    return b"".join(lines).replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n"


def document(letter: bytes) -> dict[str, Any]:
    """A letter as `Archive.add` takes it.

    The id is its Message-ID, or else its SHA-256. The text has its subject, its plain and HTML
    parts and the names of its attachments. The note is its subject.
    """
    message = message_from_bytes(letter, policy=_POLICY)
    fields = {name: list(map(_clean, message.get_all(name, []))) for name in _FIELDS}
    subject = " ".join(fields["subject"])
    texts = (text for part in message.walk() for text in _texts(part, part is message))
    return {
        "id": _clean(message.get("message-id", "")) or hashlib.sha256(letter).hexdigest(),
        "text": "\n".join([subject, *texts]),
        "fields": fields,
        "date": _day(message.get("date", "")),
        "note": subject,
    }


def _clean(header: object) -> str:
    return str(header).encode(errors="replace").decode().strip()


def _day(header: str) -> str | None:
    try:
        return parsedate_to_datetime(str(header)).date().isoformat()
    except (ValueError, OverflowError):
        return None


def _texts(part: Message, is_whole: bool) -> Iterator[str]:
    yield _clean(part.get_filename(""))
    if not is_whole:
        yield _clean(part.get("subject", ""))
    # A multipart whose boundary is missing has its text as one piece.
    if part.get_content_maintype() in ("text", "multipart") and isinstance(
        content := part.get_payload(decode=True), bytes
    ):
        text = _decoded(content, part.get_content_charset("ascii"))
        yield _shown(text) if part.get_content_subtype() == "html" else text


def _decoded(content: bytes, charset: str) -> str:
    try:
        name = codecs.lookup(charset).name
        errors = "strict" if name == "ascii" else "replace"
        return _clean(content.decode(_WIDER.get(name, name), errors))
    except (LookupError, ValueError):
        pass
    # With no usable label, text that is not UTF-8 is nearly always from Western Windows.
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


class _ShownText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE_TAGS:
            self.pieces.append(" ")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.pieces.append(data)


def _shown(html: str) -> str:
    parser = _ShownText()
    # Python's parser raises at Outlook's marked sections, which browsers take for comments.
    parser.feed(html.replace("<![", "<!-["))
    parser.close()
    return "".join(parser.pieces)
