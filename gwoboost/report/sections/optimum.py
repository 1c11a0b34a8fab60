"""The inputs that a model predicts to be best, for one goal or for two."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...data.read.cells import split_unit
from ...messages.values import Message, listed, listing, say, sentences
from ...stored.included import Goal, Optimum
from ..blocks import Block, Caption, Chart, Panel, Paragraph, Picture, ReportTable, Text, Trace
from ..fonts import Fonts
from ..naming import column, number, with_unit

LISTED_CANDIDATES = 5
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "*": " × "}


def optimum_blocks(optimum: Optimum, fonts: Fonts) -> Iterator[Block]:
    rules = say("discussion.rules", rules=listing(map(_set, optimum.rules))) if optimum.rules else ""
    model = say("discussion.final_model" if optimum.refitted else "discussion.first_model")
    opening = [say("discussion.optimised", model=model, goals=aims(optimum), rules=rules)]
    opening.append(say("discussion.within_domain" if optimum.within_domain else "discussion.anywhere"))
    yield Paragraph(sentences(opening))
    if is_front := len(optimum.columns.get("compromise", [])) > 1:
        yield Picture(Caption.of("front", sentences(_front_text(optimum))), front_chart(optimum, fonts))
    caveats = [say("discussion.past_the_record", target=split_unit(name)[0]) for name in past_the_record(optimum)]
    text = [finding(optimum), *_nearest_text(optimum), *ties(optimum), *caveats, say("discussion.confirm")]
    yield _table(optimum, is_front, sentences(text))


def aims(optimum: Optimum) -> Text:
    return listing((_aim(optimum, goal) for goal in optimum.goals), joint="clauses")


def _aim(optimum: Optimum, goal: Goal) -> Message:
    return say("discussion.maximise" if goal.maximise else "discussion.minimise", name=_name(optimum, goal))


def _set(expression: str) -> str:
    """As a typesetter would have it."""
    for typed_sign, sign in _SIGNS.items():
        expression = expression.replace(typed_sign, sign)
    return " ".join(expression.split())


def _target_of(optimum: Optimum, heading: str) -> str | None:
    return next((target for target in optimum.targets if heading == f"predicted_{target}"), None)


def _name_and_unit(optimum: Optimum, heading: str) -> tuple[Message | str, str]:
    if target := _target_of(optimum, heading):
        name, unit = split_unit(target)
        return say("label.in_prose", name=say("label.predicted_of", target=name)), unit
    return split_unit(heading) if heading in optimum.inputs else (_set(heading), "")


def _name(optimum: Optimum, goal: Goal) -> Message | str:
    return _name_and_unit(optimum, goal.column)[0]


def _values(optimum: Optimum, row: int) -> Text:
    values = []
    for heading in dict.fromkeys([*(g.column for g in optimum.goals), *(f"predicted_{t}" for t in optimum.targets)]):
        name, unit = _name_and_unit(optimum, heading)
        values.append(say("discussion.set_to", name=name, value=number(optimum.columns[heading][row], unit)))
    return listing(values, joint="clauses")


def _front_text(optimum: Optimum) -> Iterator[Message]:
    count = len(optimum.columns["compromise"])
    yield say("discussion.front", count=count, first=_values(optimum, 0), last=_values(optimum, -1))


def finding(optimum: Optimum) -> Message:
    marks = optimum.columns.get("compromise", [1])
    rules = say("discussion.under_rules", rules=listed(map(_set, optimum.rules)), count=len(optimum.rules))
    kind = "discussion.compromise" if len(marks) > 1 else "discussion.best"
    return say(kind, values=_values(optimum, marks.index(1)), rules=rules if optimum.rules else "")


def _nearest_text(optimum: Optimum) -> Iterator[Message]:
    row = optimum.columns.get("compromise", [1]).index(1)
    for target in optimum.targets:
        if measured := optimum.columns.get(f"nearest_{target}"):
            name, unit = split_unit(target)
            yield say("discussion.nearest", target=name, value=number(measured[row], unit))


def ties(optimum: Optimum) -> Iterator[Message]:
    """As where predictions stop at a ceiling."""
    goal, *others = optimum.goals
    values = optimum.columns[goal.column]
    if not others and _target_of(optimum, goal.column) and len(values) > 1 and len(set(values)) == 1:
        yield say("discussion.tied")


def past_the_record(optimum: Optimum) -> dict[str, tuple[float, float]]:
    """The measured range of each target that is predicted beyond it."""
    predicted = {target: optimum.columns[f"predicted_{target}"] for target in optimum.targets}
    return {
        target: ends
        for target, ends in optimum.targets.items()
        if ends and not ends[0] <= min(predicted[target]) <= max(predicted[target]) <= ends[1]
    }


def cells_of(values: list[Any]) -> list[str]:
    return column(values, like=[max(map(abs, values))]) if isinstance(values[0], float) else list(map(str, values))


def _table(optimum: Optimum, is_front: bool, discussion: Text) -> ReportTable:
    columns = optimum.columns
    count = len(columns[optimum.inputs[0]])
    shown = [(say("label.candidate", number=n + 1), n) for n in range(count)][:LISTED_CANDIDATES]
    if is_front:
        ends = [say("label.most" if g.maximise else "label.least", name=_name(optimum, g)) for g in optimum.goals]
        shown = [(ends[0], 0), (say("label.compromise"), columns["compromise"].index(1)), (ends[1], count - 1)]
    names: dict[str, Text] = {name: with_unit(*split_unit(name)) for name in optimum.inputs}
    objectives = [goal.column for goal in optimum.goals]
    names |= {each: _set(each) for each in objectives if each not in names and not _target_of(optimum, each)}
    for target in optimum.targets:
        name, unit = split_unit(target)
        kinds = [kind for kind in ("predicted", "lower", "upper", "nearest") if f"{kind}_{target}" in columns]
        names |= {f"{kind}_{target}": with_unit(say(f"label.{kind}_of", target=name), unit) for kind in kinds}
    rows = [[label, *cells_of([columns[name][row] for _, row in shown])] for name, label in names.items()]
    header = [say("label.variable"), *(label for label, _ in shown)]
    return ReportTable(Caption.of("front_points" if is_front else "candidates", discussion), header, rows)


def front_chart(optimum: Optimum, fonts: Fonts) -> Chart:
    x, y = (np.array(optimum.columns[goal.column], float) for goal in optimum.goals)
    chosen = np.array(optimum.columns["compromise"], bool)
    traces = [Trace("line", fonts.text(say("optimise.front")), x, y, style=1)]
    traces.append(Trace("star", fonts.label("compromise"), x[chosen], y[chosen], style=0))
    labels = [
        fonts.axis(target, "predicted_of")
        if (target := _target_of(optimum, goal.column))
        else _axis(optimum, goal, fonts)
        for goal in optimum.goals
    ]
    return Chart("front", [Panel(labels[0], labels[1], traces)], height=6.5)


def _axis(optimum: Optimum, goal: Goal, fonts: Fonts) -> str:
    return fonts.axis(goal.column) if goal.column in optimum.inputs else fonts.name(_set(goal.column), "objective", 70)
