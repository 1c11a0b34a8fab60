"""From bytes to text."""

ENCODINGS = ["utf-8", "gb18030", "windows-1252"]  # after any byte-order mark; no guess by letter counts is as safe


def decode(raw: bytes, encoding: str | None = None) -> str:
    if encoding or raw.isascii():
        return raw.decode(encoding or "ascii").removeprefix("\ufeff")
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(raw, user_encodings=ENCODINGS).unicode_markup or ""
