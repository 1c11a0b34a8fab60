"""Plain text as LaTeX that pdfLaTeX and XeLaTeX both set."""

import re
import unicodedata
from functools import cache

from ...messages.language import is_chinese
from ...runtime.sheets import printable

_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "`": "'",
    "\u2008": r"\hphantom{.}",
    "\u2007": r"\hphantom{0}",
    "‰": r"\textperthousand{}",
}
_SYMBOLS = {
    "±": r"\pm", "×": r"\times", "−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∞": r"\infty",
    "√": r"\surd", "→": r"\rightarrow", "←": r"\leftarrow", "↑": r"\uparrow", "↓": r"\downarrow", "∑": r"\Sigma",
    "∆": r"\Delta", "∂": r"\partial", "∼": r"\sim", "⋅": r"\cdot", "·": r"\cdot", "′": "'", "°": r"^\circ",
}  # fmt: skip
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_LATIN_TWINS = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧος", "ABEZHIKMNOPTXos", strict=True))
_ALWAYS_SET = "–—‘’“”…€"


def tex_text(text: str) -> str:
    return "".join(map(_character, re.sub(r"[^\S\u2007\u2008]+", " ", printable(text))))


@cache
def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character in _SYMBOLS:
        return f"${{{_SYMBOLS[character]}}}$"
    if character in _GREEK:
        name = unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
        return f"${{\\{name if character.islower() else name.capitalize()}}}$"
    form = unicodedata.decomposition(character)
    plain = unicodedata.normalize("NFKC", character)
    if form.startswith(("<sub>", "<super>")):
        return rf"\text{'sub' if form.startswith('<sub>') else 'super'}script{{{tex_text(plain)}}}"
    if is_chinese(character) or character in _ALWAYS_SET:
        return character
    if plain != character:  # ℃, µ, ㎡, Ⅱ
        return tex_text(plain.replace("⁄", "/"))
    if ord(character) < 0x100 and character not in "«»ÐðÞþ":
        return character
    if (bare := unicodedata.normalize("NFD", character)[0]).isascii():  # not every engine has every accent
        return bare
    return _LATIN_TWINS.get(character, f"{{[}}U+{ord(character):04X}{{]}}")
