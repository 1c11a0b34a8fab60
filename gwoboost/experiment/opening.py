"""How the table was read and split, for the console and run.json."""

from ..data.grouping import split_kind
from ..data.series import lag_names
from ..data.split import Split, twin_notes
from ..messages.values import Message, listing, say
from .plan import Experiment


def opening_notes(experiment: Experiment) -> list[Message]:
    config, dataset = experiment.config, experiment.dataset
    kind, reason = split_kind(dataset, config.split)
    how = say(f"split.{kind}", why=reason)
    if config.split.separate:
        test_path, variables = config.split.test_path, config.split.test_variables
        how = say("split.separate", file=listing(variables or ()) if not test_path else test_path.name)
    notes = list(dataset.notes)
    if dataset.series.lags:
        notes.append(say("series.lags", lags=lag_names(dataset.series.lags, dataset.series.horizon)))
    for number, samples in enumerate(dataset.samples):
        split = experiment.split(number, config.seed)
        notes.append(
            say("split.summary", target=samples.target, inputs=len(samples.inputs), how=how, rows=_sizes(split))
        )
        notes += twin_notes(samples, split, experiment.splitters[number])
        trained = {name: values[split.train] for name, values in samples.inputs.items()}
        if constant := [name for name, values in trained.items() if (values == values[0]).all()]:
            notes.append(say("split.constant_inputs", names=listing(constant)))
        for name in sorted(dataset.categorical):
            if unseen := sorted(set(samples.inputs[name][split.test]) - set(trained[name]) - {""}):
                notes.append(say("split.unseen", name=name, values=listing(unseen)))
    return notes


def _sizes(split: Split) -> Message:
    train, calibration, test = len(split.train), len(split.calibration), len(split.test)
    if calibration:
        return say("split.rows_with_calibration", train=train, calibration=calibration, test=test)
    return say("split.rows", train=train, test=test)
