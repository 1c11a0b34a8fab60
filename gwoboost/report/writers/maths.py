"""LaTeX formulas as MathML, as Word's equations, and as runs of ordinary text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring
from xml.sax.saxutils import escape

from latex2mathml.converter import convert

_PARTS = {
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mfrac": ("f", "num", "den"),
}
_RELATIONS = "+−=,"


class Run(NamedTuple):
    text: str
    italic: bool
    position: str = ""  # or subscript, or superscript


@cache
def mathml(tex: str, display: bool = False) -> str:
    return convert(tex, display="block" if display else "inline")


@cache
def _tree(tex: str) -> Element:
    return fromstring(convert(tex, xmlns=""))


def _is_variable(node: Element) -> bool:
    return node.tag == "mi" and len(node.text or "") == 1 and node.get("mathvariant") != "normal"


def is_symbol(tex: str) -> bool:
    """Whether ordinary text can show it."""
    return not re.search(r"\\(sum|prod|frac|left|sqrt)", tex)


def runs(tex: str) -> Iterator[Run]:
    """For a symbol in a sentence, which has at most a subscript and a superscript."""
    return _runs(_tree(tex), "")


def _runs(node: Element, position: str) -> Iterator[Run]:
    if node.tag == "mover":
        yield Run(f"{''.join(node[0].itertext())}\u0302", True, position)
    elif node.text:
        yield Run(node.text, _is_variable(node), position)
    else:
        scripts = {"msub": "subscript", "msup": "superscript"}
        for number, child in enumerate(node):
            yield from _runs(child, scripts.get(node.tag, position) if number else position)


def word_equation(tex: str) -> str:
    """The children of an m:oMath element."""
    return _row(_tree(tex))


def _row(nodes: Iterable[Element]) -> str:
    """Word puts what is summed inside the sum, where MathML puts it after."""
    rest = list(nodes)
    parts = []
    while rest:
        node = rest.pop(0)
        if node.tag in ("msubsup", "munderover") and node[0].text in ("∑", "∏"):
            end = next((i for i, n in enumerate(rest) if n.tag == "mo" and (n.text or "") in _RELATIONS), len(rest))
            limits = f"<m:sub>{_node(node[1])}</m:sub><m:sup>{_node(node[2])}</m:sup>"
            sign = f'<m:naryPr><m:chr m:val="{node[0].text}"/><m:limLoc m:val="undOvr"/></m:naryPr>'
            parts.append(f"<m:nary>{sign}{limits}<m:e>{_row(rest[:end])}</m:e></m:nary>")
            del rest[:end]
        else:
            parts.append(_node(node))
    return "".join(parts)


def _node(node: Element) -> str:
    if node.tag in _PARTS:
        whole, *names = _PARTS[node.tag]
        parts = "".join(f"<m:{name}>{_node(child)}</m:{name}>" for name, child in zip(names, node, strict=True))
        return f"<m:{whole}>{parts}</m:{whole}>"
    if node.tag == "msqrt":
        return f'<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{_row(node)}</m:e></m:rad>'
    if node.tag == "mover":  # \hat is the only accent in use
        return f'<m:acc><m:accPr><m:chr m:val="\u0302"/></m:accPr><m:e>{_node(node[0])}</m:e></m:acc>'
    if len(node) and node[0].get("fence"):
        fences = f'<m:dPr><m:begChr m:val="{node[0].text}"/><m:endChr m:val="{node[-1].text}"/></m:dPr>'
        return f"<m:d>{fences}<m:e>{_row(node[1:-1])}</m:e></m:d>"
    text = "\u2003" if node.tag == "mspace" else node.text
    if not text:
        return _row(node)
    upright = "<m:rPr><m:nor/></m:rPr>" if not _is_variable(node) and (text.isalpha() or text in "%\u2003") else ""
    return f'<m:r>{upright}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'
