"""Rules such as "cement + slag <= 400", parsed into linear form. Nothing in them is ever run."""

import ast
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy import ndarray

from ...data.read.cells import key, split_unit
from ...messages.errors import UserError, concerning
from ...messages.values import suggest

MAX_LENGTH = 1000
STRICT_MARGIN = 1e-6  # of the range of what a rule limits, so that age < 28 leaves 28 out
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "−": "-", "÷": "/"})


@dataclass(frozen=True)
class Rule:
    """factors · values <= limit, or == limit."""

    text: str
    factors: ndarray
    limit: float
    equality: bool


@dataclass(frozen=True)
class RuleReader:
    names: list[str]  # of the numbers that a rule may use
    lows: ndarray  # the least that each can be
    spans: ndarray  # how far each ranges
    categories: dict[str, tuple[str, ...]]

    def category_rule(self, text: str) -> tuple[str, set[str]] | None:
        """A category's name and the values that `kind = steel` or `kind != steel` leaves it."""
        match = re.fullmatch(r"(.+?) ?(!=|==?) ?(.+)", key(text).translate(_SIGNS))
        name = match and _spellings(list(self.categories)).get(match[1])
        if not (match and name):
            return None
        known = self.categories[name]
        written = re.split("[=＝≠]", text)[-1].strip(" '\"")
        value = written if written in known else key(written)
        if value not in known:
            raise UserError("optimise.no_category", rule=text, name=name, hint=suggest(value, known))
        return name, set(known) - {value} if match[2] == "!=" else {value}

    def rules(self, text: str) -> list[Rule]:
        with self._parsed(text, "optimise.not_a_rule") as tree:
            if not isinstance(tree, ast.Compare):
                raise UserError("optimise.not_a_rule")
            return list(self._comparisons(text, tree))

    def expression(self, text: str) -> ndarray:
        """A factor for each name, and then a constant. A name alone may be anything, even a number."""
        if name := text if text in self.names else _spellings(self.names).get(key(text)):
            return self._variable(self.names.index(name))
        with self._parsed(text, "optimise.not_an_objective") as tree:
            factors = None if isinstance(tree, ast.Compare) else self._linear(tree)
            if factors is None or not factors[:-1].any() or not np.isfinite(factors).all():
                raise UserError("optimise.not_an_objective")
            return factors

    @contextmanager
    def _parsed(self, text: str, refusal: str) -> Iterator[ast.expr]:
        with concerning(text[:80]):
            try:
                if len(text) > MAX_LENGTH:
                    raise UserError(refusal)
                yield ast.parse(self._with_placeholders(text), mode="eval").body
            except SyntaxError, RecursionError, OverflowError, MemoryError:
                raise UserError(refusal) from None

    def _with_placeholders(self, text: str) -> str:
        """Names may hold spaces and signs, so each becomes _0, _1, ... before the rule is parsed."""
        spellings = _spellings(self.names)
        text = " ".join(unicodedata.normalize("NFKC", text).split())
        known = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))

        def placeholder(found: re.Match[str]) -> str:
            name = found[0] if found[0] in self.names else spellings[key(found[0])]
            return f" _{self.names.index(name)} "

        exponent = r"(?<=\d)e[-+]\d"  # 2e-6 is a number, even beside a column called E
        name = rf"(?<![^\W\d])(?<!\.)(?!{exponent})(?:{known})(?![\w.])"
        text = re.sub(name, placeholder, text, flags=re.I).translate(_SIGNS)
        if unknown := re.search(r"(?<![\w.])[^\W\d_]\w*", text):
            raise UserError(
                "optimise.no_name", name=unknown[0], hint=suggest(unknown[0], [*self.names, *self.categories])
            )
        text = re.sub(r"(?<![\w.])([\d.]+) *(?=[_(])", r"\1*", text)  # 2 cement
        return re.sub(r"(?<![<>=!])=(?!=)", "==", text).strip()

    def _comparisons(self, text: str, tree: ast.Compare) -> Iterator[Rule]:
        sides = [self._fraction(side) for side in (tree.left, *tree.comparators)]
        for ((left, under_left), (right, under_right)), sign in zip(pairwise(sides), tree.ops, strict=True):
            if not isinstance(sign, ast.Lt | ast.LtE | ast.Gt | ast.GtE | ast.Eq):
                raise UserError("optimise.not_a_rule")
            difference = _product(left, under_right) - _product(right, under_left)
            difference *= -1 if isinstance(sign, ast.Gt | ast.GtE) else 1
            if not difference[:-1].any() or not np.isfinite(difference).all():
                raise UserError("optimise.not_a_rule")
            span = abs(difference[:-1]) @ self.spans or abs(difference[-1]) or 1
            margin = STRICT_MARGIN * span if isinstance(sign, ast.Lt | ast.Gt) else 0
            yield Rule(text, difference[:-1], -float(difference[-1] + margin), isinstance(sign, ast.Eq))

    def _fraction(self, node: ast.expr) -> tuple[ndarray, ndarray]:
        """A ratio such as water / cement is linear once it is multiplied out, if its divisor is never negative."""
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and self._linear(node.right)[:-1].any()):
            return self._linear(node), self._constant(1)
        divisor = self._linear(node.right)
        if (divisor < 0).any() or (self.lows[divisor[:-1] > 0] < 0).any():
            raise UserError("optimise.not_linear")
        return self._linear(node.left), divisor

    def _linear(self, node: ast.expr) -> ndarray:
        """A factor for each name, and then a constant."""
        match node:
            case ast.Constant(value=int() | float() as number):
                return self._constant(number)
            case ast.Name(id=name) if name[1:].isdigit() and int(name[1:]) < len(self.names):
                return self._variable(int(name[1:]))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
                return self._linear(operand) * (-1 if isinstance(sign, ast.USub) else 1)
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as sign, right=right):
                return self._linear(left) + self._linear(right) * (-1 if isinstance(sign, ast.Sub) else 1)
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                return _product(self._linear(left), self._linear(right))
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                *factors, divisor = self._linear(right)
                if divisor and not any(factors):
                    return self._linear(left) / divisor
        raise UserError("optimise.not_linear")

    def _variable(self, place: int) -> ndarray:
        return np.eye(1, len(self.names) + 1, place)[0]

    def _constant(self, number: float) -> ndarray:
        return np.append(np.zeros(len(self.names)), float(number))


def _product(first: ndarray, second: ndarray) -> ndarray:
    if first[:-1].any() and second[:-1].any():
        raise UserError("optimise.not_linear")
    return first * second[-1] if first[:-1].any() else second * first[-1]


def _spellings(names: list[str]) -> dict[str, str]:
    """A name may be given without its unit, if that leaves it unique. One that is only a number cannot be used."""
    stems = [key(split_unit(name)[0]) for name in names]
    spellings = {stem: name for stem, name in zip(stems, names, strict=True) if stems.count(stem) == 1}
    spellings |= {key(name): name for name in names}
    return {text: name for text, name in spellings.items() if not re.fullmatch(r"[\d.]*", text)} or {"\0": ""}
