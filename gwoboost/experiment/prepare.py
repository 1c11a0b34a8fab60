"""Every check that can be made before training, so that bad input costs no time and leaves no folder."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..config.schema import Config
from ..core.learner import check_size
from ..core.network import Network
from ..core.search.loop import OPTIMISERS
from ..data.dataset import Dataset, Samples, load_dataset
from ..data.split import split_kind, twin_notes
from ..fit.baselines import LEARNED, MAX_SVR_ROWS
from ..fit.settings import Optimisers
from ..messages.errors import UserError, listing, require
from ..model.records import AlphaWolf, load_model
from .trial import Experiment

MAX_PACK_CELLS = 50_000_000


def prepare(config: Config, seeds: Sequence[int], optimisers: Optimisers | None = None) -> Experiment:
    known = {**OPTIMISERS, **(optimisers or {})}
    for method in config.networks.values():
        config.check(method, known)
    if config.search.start_from and not any(method.optimiser == "gwo" for method in config.networks.values()):
        raise UserError(
            "search.start_from stands in for the GWO search, which no method uses. Remove it, or add gwo-bp."
        )
    if learned := [name for name in config.methods if name in LEARNED]:
        require("sklearn", "sklearn", f"The method {learned[0]} comes from scikit-learn, and")
    experiment = Experiment(config, load_dataset(config.data, config.split), known)
    for number, samples in enumerate(experiment.dataset.samples):
        if config.search.start_from:
            experiment.saved[samples.target] = _saved_wolf(experiment, number, seeds)
        rows = min(len(experiment.split(number, seed).train) for seed in seeds)
        check_sizes(config, samples, rows)
    return experiment


def check_sizes(config: Config, samples: Samples, rows: int) -> None:
    inputs = sum(len(set(values) - {""}) if values.dtype == object else 1 for values in samples.inputs.values())
    if "svr" in config.methods and rows > MAX_SVR_ROWS:
        raise UserError(
            f"svr takes at most {MAX_SVR_ROWS:,} training rows, and there are {rows:,}. Remove it from methods."
        )
    for design in [config.bp, *config.members] if config.networks else []:
        network = Network(inputs, design.hidden, design.activation)
        check_size(network, design, rows)
        searched = config.search.over_weights and any(method.optimiser for method in config.networks.values())
        if searched and network.size * config.search.population > MAX_PACK_CELLS:
            raise UserError(f"search.population × {network.size:,} weights is over {MAX_PACK_CELLS:,}. Lower either.")


def inspect(config: Config) -> tuple[Dataset, list[str]]:
    """The reading and its notes, shown even where the rows are too few to train on."""
    dataset = load_dataset(config.data, config.split)
    try:
        return dataset, opening_notes(Experiment(config, dataset, OPTIMISERS))
    except UserError as error:
        return dataset, [*dataset.notes, f"Warning: this cannot be trained as it is. {error}"]


def opening_notes(experiment: Experiment) -> list[str]:
    """How the table was read and split, for the console and run.json."""
    config, dataset = experiment.config, experiment.dataset
    kind, reason = split_kind(dataset, config.split)
    how = f"testing on {config.split.test_path.name}" if config.split.test_path else f"{kind} ({reason})"
    notes = list(dataset.notes)
    for number, samples in enumerate(dataset.samples):
        split = experiment.split(number, config.seed)
        calibration = f", {len(split.calibration):,} calibration" if config.interval else ""
        notes.append(
            f"Target {samples.target}, from {len(samples.inputs):,} inputs. Split: {how}; "
            f"{len(split.train):,} training{calibration} and {len(split.test):,} test rows."
        )
        notes += twin_notes(samples, split)
        trained = {name: values[split.train] for name, values in samples.inputs.items()}
        if constant := [name for name, values in trained.items() if (values == values[0]).all()]:
            notes.append(f"Left out as constant in the training rows: {listing(constant)}.")
        for name in sorted(dataset.categorical):
            if unseen := sorted(set(samples.inputs[name][split.test]) - set(trained[name]) - {""}):
                notes.append(
                    f"{name} has test categories unseen in training ({listing(unseen)}); an average one stands in."
                )
    return notes


def _saved_wolf(experiment: Experiment, number: int, seeds: Sequence[int]) -> AlphaWolf:
    config, samples = experiment.config, experiment.dataset.samples[number]
    path = config.search.start_from or ""
    part = next((part for part in load_model(path).targets if part.target == samples.target), None)
    if part is None or part.alpha is None:
        raise UserError(
            f"search.start_from: {path} holds no alpha wolf for {samples.target}. Give a run's alpha_wolf.npz."
        )
    wolf = part.alpha
    others = [key for key, value in config.position_meaning.items() if wolf.meaning.get(key, value) != value]
    others += ["data.features"] * ([item.name for item in part.schema.inputs] != list(samples.inputs))
    if others:
        raise UserError(
            f"search.start_from: {path} was searched with other values of {listing(others)}. "
            "Use the settings in its run's config.yaml, or remove search.start_from."
        )
    for seed in seeds:
        split = experiment.split(number, seed)
        # Counting copies lets a test row through whose searched twin is still a training row.
        gone = Counter(wolf.searched_rows.tolist()) - Counter(samples.fingerprints[split.train].tolist())
        unseen = np.concatenate([split.test, split.calibration])
        if leaked := [
            row for row, mark in zip(samples.rows[unseen], samples.fingerprints[unseen].tolist()) if mark in gone
        ]:
            raise UserError(
                f"search.start_from: {path} was searched on {len(leaked):,} rows that are test rows for seed {seed} "
                f"({listing(leaked, 5)}), which would leak them. Use that run's seed and split, or search afresh."
            )
    return wolf
