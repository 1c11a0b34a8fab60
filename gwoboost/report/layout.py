"""Words a document's blocks in one language, and numbers its sections, tables, figures, equations and citations."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..config.schema import ReportSpec
from ..messages.language import current_language
from ..messages.markup import pieces, plain, unmarked
from ..messages.values import say
from ..runtime.sheets import printable
from .blocks import Block, Caption, Document, Equation, Heading, Label, Paragraph, Picture, ReportTable, Text
from .fonts import Fonts


def lay_out(title: Text, blocks: Iterable[Block], spec: ReportSpec, fonts: Fonts) -> Document:
    layout = _Layout(spec.chapter)
    shown = [block for block in blocks if spec.figures or not isinstance(block, Picture)]
    placed = [each for block in shown for each in layout.place(block)]
    return Document(
        title=layout.worded(title),
        language=layout.language,
        blocks=placed,
        cited=[*layout.cited],
        figure_width=spec.figure_width,
        fonts=fonts.files,
    )


class _Layout:
    def __init__(self, chapter: int | None) -> None:
        self.chapter = chapter
        self.language = current_language()
        self.counts: Counter[str] = Counter()
        self.section = [0, 0]
        self.cited: dict[str, None] = {}

    def worded(self, text: Text, language: str | None = None) -> str:
        words = printable(unmarked(text) if isinstance(text, str) else text.text(language or self.language))
        self.cited |= {piece.content: None for piece in pieces(words) if piece.kind == "cite"}
        return words

    def place(self, block: Block) -> Iterator[Block]:
        if isinstance(block, Heading):
            yield replace(block, text=self.worded(block.text), number=self._section(block))
        elif isinstance(block, Paragraph):
            yield replace(block, text=self.worded(block.text))
        elif isinstance(block, Equation):
            yield replace(block, label=self._label("equation", ""))
        elif isinstance(block, ReportTable | Picture):
            yield from self._captioned(block)
        else:
            yield block

    def _section(self, heading: Heading) -> str:
        if not heading.numbered:
            return ""
        major, minor = self.section
        self.section = [major + 1, 0] if heading.level == 1 else [major, minor + 1]
        return ".".join(str(number) for number in [self.chapter, *self.section] if number)

    def _label(self, kind: Any, word: str) -> Label:
        self.counts[kind] += 1
        return Label(kind, word, f"{self.chapter}-" if self.chapter else "", self.counts[kind])

    def _captioned(self, block: ReportTable | Picture) -> Iterator[Block]:
        kind = "figure" if isinstance(block, Picture) else "table"
        caption = block.caption
        word = say(f"label.{kind}")
        label = self._label(kind, word.text(self.language))
        if self.language != "en":
            english = f"{word.text('en')}{label.prefix}{label.number}\u2003{plain(self.worded(caption.title, 'en'))}"
            label = replace(label, english=english)
        if caption.intro:
            yield Paragraph(self.worded(caption.intro), refers_to=label)
        note = re.sub(" +", " ", self.worded(caption.note)).strip()  # some of its sentences may be empty
        worded = Caption(self.worded(caption.title), note=f"{say('label.note')}{note}" if note else "")
        if isinstance(block, ReportTable):
            header, *rows = ([*map(self.worded, row)] for row in [block.header, *block.rows])
            block = replace(block, header=header, rows=rows)
        yield replace(block, caption=worded, label=label)
