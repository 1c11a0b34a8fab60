"""Finds an installed font for Chinese text, so that no figure shows empty boxes."""

import re
from functools import cached_property
from pathlib import Path

from ..messages.language import current_language
from ..messages.values import say

# File names on Windows, macOS and Linux, best first.
_CJK_FILES = (
    r"msyh\.", "simhei", "simsun", r"deng\.", "pingfang", "hiragino sans gb", "stheiti", "songti", "arial unicode",
    "notosanssc", "notosanscjk.*regular", "sourcehansans.*regular", "wqy", "droidsansfallback", "cjk", "uming",
)  # fmt: skip


class Fonts:
    def __init__(self) -> None:
        self.files: list[str] = []  # needed beside matplotlib's own font
        self.lacking = False

    def language(self) -> str:
        """That of the report, if it can be drawn."""
        return current_language() if self.drawable(str(say("label.actual"))) else "en"

    def drawable(self, text: str) -> bool:
        needed = {ord(letter) for letter in text if ord(letter) > 0xFF and letter != "−"}
        if needed and (needed := needed - self._default):
            file, characters = self._cjk
            if not needed <= characters:
                self.lacking = True
                return False
            self.files[:] = [file]
        return True

    @cached_property
    def _default(self) -> set[int]:
        from matplotlib import font_manager

        return set(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())

    @cached_property
    def _cjk(self) -> tuple[str, set[int]]:
        """From the disk and not matplotlib's cache, which misses a font installed after the warning."""
        from matplotlib import font_manager

        installed = sorted(font_manager.findSystemFonts())
        for file in (f for pattern in _CJK_FILES for f in installed if re.search(pattern, Path(f).name.lower())):
            try:
                return file, set(font_manager.get_font(file).get_charmap())
            except (OSError, RuntimeError):
                continue
        return "", set()
