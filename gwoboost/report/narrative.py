"""The methods paragraph and the parameter table, written from what ran."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..core.train.loop import SECOND_ORDER
from ..experiment.results import Results
from ..fit.baselines import LEARNED
from ..fit.designs import FITTED_ROWS, HELD_ROWS, SMALL_EPOCHS, searched_genes
from ..messages.errors import listing
from .words import WORDS, Words, title


def describe(design: dict[str, Any]) -> str:
    """A network in a few words, by its config keys."""
    keys = ["rate"] * (design["trainer"] not in SECOND_ORDER) + ["dropout"] * (design["trainer"] == "adam")
    extras = [f"{key} {design[key]:g}" for key in (*keys, "decay", "huber", "rank", "bins") if design[key]]
    extras += [key for key in ("log_target", "bypass") if design[key]]
    return ", ".join([f"{'-'.join(map(str, design['hidden']))} {design['activation']}", design["trainer"], *extras])


class Narrative:
    def __init__(self, results: Results, say: Words) -> None:
        self.results, self.config, self.say = results, results.config, say
        self.cited: list[str] = []
        self.trials = [trials[0] for trials in results.trials.values()]
        self.optimisers = [name for name, found in self.trials[0].searches.items() if len(found.history)]  # that ran
        methods = self.config.networks.values()
        self.built_as_bp = [method for method in methods if not (method.ensemble and self.config.boost.members)]
        self.ensembles = {method.ensemble for method in self.config.networks.values()} - {None}
        parts = (self._data(), self._network(), self._search(), self._boosting(), self._comparison())
        self.paragraph = say("space").join(sentence for part in parts for sentence in part)
        self.references = [f"[{number}] {WORDS['papers'][key]}" for number, key in enumerate(self.cited, 1)]

    def _cite(self, key: str) -> str:
        if key not in WORDS["papers"]:
            return ""
        self.cited += [] if key in self.cited else [key]
        return f"{self.say('space')}[{self.cited.index(key) + 1}]"

    def _text(self, key: str, /, **values: Any) -> str:
        return self.say(f"text.{key}", **{"cite": self._cite(key)} | values)

    def _data(self) -> Iterator[str]:
        record, data, trial, seeds = (self.results.folder.record, self.config.data, self.trials[0], self.results.seeds)
        features = [*record["features"], *([self._text("own_past")] if data.lags else [])]
        yield self._text(
            "data", target=self.say.listed(self.results.trials), features=listing(features or ["time"], 20)
        )
        if data.lags:
            known = self._text("known", names=self.say.listed(data.known_ahead)) if data.known_ahead else ""
            lags = f"1-{data.lags}" if isinstance(data.lags, int) else self.say.listed(data.lag_list)
            yield self._text("lags", horizon=data.horizon, lags=lags, known=known)
        if record["cycles"]:
            yield self._text("calendar", cycles=self.say.listed(map(self._text, record["cycles"])))
        if record["categorical"]:
            yield self._text("categories")
        if data.missing == "median":
            yield self._text("imputed")
        kind = "separate" if self.config.split.test_path else record["split"]
        yield self._text(kind, train=len(trial.rows["train"]), test=len(trial.rows["test"]))
        yield self._text("seeds" if len(seeds) > 1 else "seed", count=len(seeds), first=seeds[0], last=seeds[-1])
        if kind == "random" and self.config.split.seed is not None:
            yield self._text("one_split")
        yield self._text("no_leak")

    def _network(self) -> Iterator[str]:
        bp = self.config.bp
        if not self.config.networks:
            return

        def extras(*keys: str) -> str:
            return "".join(self._text(key, value=getattr(bp, key)) for key in keys if getattr(bp, key))

        yield self._text(bp.scaling, extras=extras("rank", "bins", "log_target", "bypass"))
        if bp.sample and len(self.trials[0].rows["train"]) > 2 * bp.sample:
            yield self._text("sample", rows=bp.sample)
        if not self.built_as_bp:
            return
        searched = self.config.search.over_weights and all(method.optimiser for method in self.built_as_bp)
        start = "searched" if searched else bp.start if bp.activation in ("tanh", "logistic") else "small"
        stopping = self._text("stopping", patience=bp.patience, share=100 * bp.held_share) if bp.held_share else ""
        yield self._text(
            "network",
            cite=self._cite("bp"),
            hidden="-".join(map(str, bp.hidden)),
            activation=bp.activation,
            start=self._text(start),
            trainer=self._text(bp.trainer),
            epochs=bp.epochs,
            extras=extras("decay", "huber", *["dropout"] * (bp.trainer == "adam")) + stopping,
        )

    def _search(self) -> Iterator[str]:
        search = self.config.search
        if names := [name.replace("random", "sampling") for name in self.optimisers]:
            named = self.say.listed(self._text(name) if name in WORDS["text"] else title(name) for name in names)
            details = asdict(search) | {
                "over": self.say.listed(searched_genes(self.config)),
                "rows": self._text(search.fitness),
            }
            key = "search_weights" if search.over_weights else "search_designs"
            sentence = self._text(key, optimisers=named, budget=search.budget, most=FITTED_ROWS + HELD_ROWS, **details)
            yield sentence[0].upper() + sentence[1:]
            if "trainer" in search.over:
                yield self._text("small_designs", epochs=min(SMALL_EPOCHS, self.config.bp.epochs))
        if search.start_from:
            yield self._text("reused", file=search.start_from.name)
        chosen = {
            m.optimiser: name for name, m in self.config.networks.items() if m.optimiser and not search.over_weights
        }
        for trial in self.trials:
            for optimiser, name in chosen.items():
                if inside := trial.outcomes[name].inside:
                    who = title(optimiser) + (f" ({trial.target})" if len(self.trials) > 1 else "")
                    yield self._text(
                        "best_design", seed=self.config.seed, optimiser=who, design=describe(inside.designs[0])
                    )

    def _boosting(self) -> Iterator[str]:
        boost, networks = self.config.boost, self.config.networks
        details = asdict(boost) | {key: self._text(getattr(boost, key)) for key in ("loss", "combine", "sampling")}
        for kind, key in (("adaboost", boost.rule), ("average", "average")):
            names = [name for name, method in networks.items() if method.ensemble == kind]
            sizes = [len(o.inside.rounds) for _, name, _, o in self.results.outcomes() if name in names and o.inside]
            if sizes:
                count = f"{min(sizes)}-{max(sizes)}" if min(sizes) < max(sizes) else sizes[0]
                yield self._text(key, **details | {"learners": count})
        if self.ensembles and boost.learners == "auto":
            yield self._text("auto")
        if self.ensembles and boost.members:
            yield self._text("members", builds="; ".join(describe(asdict(m)) for m in self.config.members))
        if any(method.optimiser and method.ensemble for method in networks.values()):
            yield self._text("alpha_start" if self.config.search.over_weights else "leaders")

    def _comparison(self) -> Iterator[str]:
        if names := [title(name) for name in self.results.methods if name in LEARNED]:
            yield self._text("baselines", names=self.say.listed(names))
        if "persistence" in self.results.methods:
            yield self._text("persistence")
        if self.config.interval:
            yield self._text("interval", level=100 * self.config.interval, rows=self.trials[0].calibration_rows)
        for name in self.results.tests["test"][:1]:
            yield self._text(name, cite=self._cite(name), holm=self._cite("holm"))

    def parameters(self) -> list[list[str]]:
        """The settings that took effect."""
        config, bp, boost = self.config, self.config.bp, self.config.boost
        keys = ["recipe"]
        if config.networks:
            names = ["hidden", "activation", "trainer"] * bool(self.built_as_bp) + ["epochs", "goal", "scaling"]
            names += ["validation", "patience"] * bool(bp.held_share) + ["rate"] * (bp.trainer not in SECOND_ORDER)
            names += ["batch", "steps", "dropout"] * (bp.trainer == "adam")
            keys += [f"bp.{name}" for name in [*names, "decay", "huber", "rank", "bins", "log_target", "bypass"]]
        if self.optimisers:
            keys += [f"search.{name}" for name in ("population", "iterations", "bound", "epochs", "fitness")]
        if self.ensembles:
            rule = ["loss"] if boost.rule == "r2" else ["threshold", "power"]
            keys += [f"boost.{name}" for name in ("rule", "learners", *rule, "rate", "sampling", "combine")]
        values = {key: value for key in [*keys, "interval"] if (value := config.get(key)) or key.startswith("search.")}
        return [
            [key, "-".join(map(str, v)) if isinstance(v, tuple) else f"{v:g}" if type(v) is float else str(v)]
            for key, v in values.items()
        ]
