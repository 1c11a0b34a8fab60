"""The data, and how it was split."""

from collections.abc import Iterable, Iterator

from ...data.read.cells import split_unit
from ...data.time.series import lag_names
from ...experiment.analysis.results import Results
from ...messages.values import Message, listed, listing, say
from ..naming import numeral, span

NAMED_INPUTS = 16


def inputs_text(results: Results) -> Iterator[Message]:
    record = results.folder.record
    data = results.config.data
    never_varied = set.intersection(*(set(trial.constant) for trial in results.every_fit))
    features = [name for name in record.features if name not in never_varied]
    inputs: list[object] = [*_bare(features)]
    if len(features) > NAMED_INPUTS:
        inputs = [say("method.many_inputs", count=len(features), first=features[0], last=features[-1])]
    inputs += [say("method.own_past")] if data.lags else []
    yield say(
        "method.inputs", targets=listed(_bare(results.trials)), inputs=listed(inputs or [say("method.calendar_alone")])
    )
    if data.lags:
        yield say("method.lags", horizon=data.horizon, lags=lag_names(data.lag_list, data.horizon))
        if data.group:
            yield say("method.each_group", name=data.group)
        if lagged := [name for name in features if name not in data.known_ahead]:
            yield say("method.lagged_inputs", names=listed(lagged), horizon=data.horizon)
        if data.known_ahead:
            yield say("method.known_ahead", names=listed(data.known_ahead))
        if results.config.networks:
            yield say("method.learnt_change")
    if record.cycles:
        weekend = say("method.weekend") if "weekday" in record.cycles else ""
        yield say("method.calendar", cycles=listed(say(f"method.{cycle}") for cycle in record.cycles), weekend=weekend)
    if categories := [name for name in record.categorical if name in features]:
        yield say("method.categories", names=listed(categories))
    if data.missing == "median":
        yield say("method.imputed")


def _bare(names: Iterable[str]) -> list[str]:
    """Without their units."""
    return [split_unit(name)[0] for name in names]


def split_text(results: Results) -> Iterator[Message]:
    config = results.config
    seeds = results.seeds
    kind = "separate" if config.split.separate else results.folder.record.split
    sentences = {}
    for target, fits in results.fits.items():
        sizes = {part: span(trial.sizes[part] for trial in fits) for part in ("train", "test")}
        wording = f"method.{kind}_folds" if config.split.folds else f"method.{kind}"
        sentences[target] = say(wording, **sizes, folds=max(job.fold or 1 for job in results.jobs[target]))
    first = next(iter(sentences.values()))
    if all(sentence == first for sentence in sentences.values()):
        yield first
    else:
        yield from (
            say("label.lead_in", target=split_unit(target)[0], text=sentence) for target, sentence in sentences.items()
        )
    if kind == "random" and config.data.group:
        yield say("method.groups_together", name=config.data.group)
    elif kind == "random" and any(trial.grouped for trial in results.every_fit):
        yield say("method.twins_together")
    if kind == "chronological" and config.data.horizon > 1:
        yield say("method.gap", steps=config.data.horizon - 1)
    if len(seeds) == 1:
        yield say("method.seed", seed=seeds[0])
    else:
        yield say("method.seeds", count=len(seeds), first=seeds[0], last=seeds[-1])
        yield say("method.one_split" if results.shared_test or config.split.folds == "loo" else "method.own_splits")
    yield say("method.no_leak_folds" if config.split.folds else "method.no_leak")
    for target, fits in results.fits.items():
        for side in ("floor", "ceiling"):
            yield from _limit_text(target, side, [getattr(trial.limits, side) for trial in fits])


def _limit_text(target: str, side: str, limits: list[float | None]) -> Iterator[Message]:
    """`limits` has one entry for each split."""
    kept = [limit for limit in limits if limit is not None]
    if kept:
        values = listing((numeral(limit, "g") for limit in sorted(set(kept))), joint="or")
        where = say("method.in_some_splits", count=len(kept), total=len(limits)) if len(kept) < len(limits) else ""
        yield say(f"method.{side}", target=split_unit(target)[0], limit=values, where=where)
