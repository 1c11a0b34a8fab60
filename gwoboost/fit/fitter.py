"""Scale → search → train → boost, for any method on one set of training rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import cycle, islice

import numpy as np
from numpy import ndarray

from ..core.boost import boost
from ..core.learner import Ensemble
from ..core.metrics import rmse
from ..core.search.registry import OPTIMISERS
from ..core.streams import stream
from ..messages.errors import UserError
from ..messages.values import say, suggest
from ..runtime.pools import Pool
from ..runtime.timing import timed
from ..stored.trials import Round
from .networks import NetworkTrainer, TrainedNetwork, TrainingTask
from .problem import Problem
from .searching import SearchOutcome, run_search
from .settings import Method, Optimisers, Progress, Settings, no_progress
from .spaces.base import NetworkPlan, Space
from .spaces.leave_one_out import with_chosen_decay
from .spaces.registry import space_for

AUTO_LEARNERS, AUTO_SHARE = 30, 0.2


@dataclass(frozen=True)
class Fitted:
    ensemble: Ensemble
    networks: list[TrainedNetwork]
    held: ndarray  # the rows that only stopped a single network's training
    rounds: list[Round] = field(default_factory=list)
    equal_votes: bool = True
    seconds: float = 0.0  # that it would have taken alone, on one core


def check_method(method: Method, settings: Settings, optimisers: Optimisers) -> None:
    if method.optimiser is None:
        return
    if method.optimiser not in optimisers:
        raise UserError("fit.no_optimiser", name=method.optimiser, hint=suggest(method.optimiser, optimisers))
    space_for(settings.search.over).check(settings, method)


@dataclass
class Fitter:
    """Methods fitted by one Fitter share its scaling, its early-stopping rows and its searches."""

    problem: Problem
    settings: Settings
    pool: Pool = field(default_factory=Pool)
    progress: Progress = no_progress
    optimisers: Optimisers = field(default_factory=lambda: OPTIMISERS)
    searches: dict[str, SearchOutcome] = field(default_factory=dict)  # by optimiser
    _begun: dict[Method, tuple[ndarray, Iterator[tuple[int, TrainedNetwork]]]] = field(default_factory=dict)
    _setup_seconds: float = 0.0

    def fit(self, method: Method) -> Fitted:
        fitted = self._fit(method)
        searching = self.searches[method.optimiser].seconds if method.optimiser else 0
        training = sum(network.seconds for network in fitted.networks)
        return replace(fitted, seconds=fitted.seconds + self._setup_seconds + searching + training)

    def _fit(self, method: Method) -> Fitted:
        if not method.ensemble:
            self.begin(method)
            held, training = self._begun.pop(method)
            ((_, network),) = training
            return Fitted(network.as_ensemble, [network], held)
        count = self.settings.boost.learners
        count, seconds = self._best_count(method) if count == "auto" else (count, 0.0)
        return replace(self._boosted(method, count, np.arange(len(self.problem.y))), seconds=seconds)

    def begin(self, method: Method) -> None:
        """Sets a worker training a single network, which `fit` collects."""
        if method not in self._begun:
            (plan,) = self._plans(method, 1)
            fold = self.problem.stopping_fold(plan.design.held_share)
            task = TrainingTask(plan, fold, None, stream(self.problem.seed, "bp"))
            self._begun[method] = fold.held, self._trainer.train_all([task], self.pool)

    @cached_property
    def _sized(self) -> Settings:
        """With each `auto` of the networks worked out."""
        rows = len(self.problem.y)
        inputs = int((np.ptp(self.problem.x, axis=0) > 0).sum())
        sized, self._setup_seconds = timed(
            self.settings.with_designs, lambda design: with_chosen_decay(design.on(rows, inputs), self.problem)
        )
        return sized

    @cached_property
    def _trainer(self) -> NetworkTrainer:
        return NetworkTrainer(self.problem)

    @cached_property
    def _space(self) -> Space:
        return space_for(self.settings.search.over).on(self.problem, self._sized)

    def _plans(self, method: Method, count: int) -> list[NetworkPlan]:
        check_method(method, self.settings, self.optimisers)
        if method.optimiser is None:
            designs = self._sized.members if method.ensemble else [self._sized.bp]
            return [NetworkPlan(design) for design in islice(cycle(designs), count)]
        space = self._space
        searched = self._search(space, method.optimiser)
        if method.ensemble:
            return space.learners(searched.position, searched.leaders, count)
        return [space.decode(searched.position)]

    def _search(self, space: Space, optimiser: str) -> SearchOutcome:
        if optimiser not in self.searches:
            rng = stream(self.problem.seed, "search")  # every optimiser gets the same first population
            report = partial(self.progress, say("progress.search", optimiser=optimiser))
            self.searches[optimiser] = run_search(space, self.optimisers[optimiser], rng, self.pool, report)
        return self.searches[optimiser]

    def _boosted(self, method: Method, count: int, rows: ndarray) -> Fitted:
        problem = self.problem
        spec = self.settings.boost
        splitter = problem.splitter.within(rows)
        stage = say("progress.method", method=str(method))
        plans = self._plans(method, count)
        networks: list[TrainedNetwork] = []

        def task(number: int, weights: ndarray) -> TrainingTask:
            plan = plans[number]
            rng = stream(problem.seed, "learner", number)
            if spec.sampling == "resample":
                return TrainingTask(plan, splitter.resample(weights, plan.design.held_share, rng).of(rows), None, rng)
            in_loss = np.zeros(len(problem.y))
            in_loss[rows] = weights * len(rows)
            return TrainingTask(plan, splitter.hold_share(plan.design.held_share, rng).of(rows), in_loss, rng)

        def learn(numbers: range, weights: ndarray) -> list[ndarray]:
            trained, predictions = {}, {}
            tasks = [task(number, weights) for number in numbers]
            for place, network in self._trainer.train_all(tasks, self.pool if len(tasks) > 1 else Pool()):
                trained[place] = network
                predictions[place] = network.as_ensemble.predict(problem.x)[rows]
                self.progress(stage, min(count - 1, numbers.start + len(trained)), count)
            networks.extend(trained[place] for place in sorted(trained))
            return [predictions[place] for place in sorted(trained)]

        self.progress(stage, 0, count)
        adaptive = method.ensemble == "adaboost"
        rounds = boost(learn, problem.y[rows], count, spec, adaptive)
        del networks[len(rounds) :]  # if a perfect learner ended it early
        self.progress(stage, count, count)
        equal_votes = not adaptive or bool(method.optimiser and self._space.equal_votes)
        if equal_votes:
            rounds = [each.model_copy(update={"vote": 1.0}) for each in rounds]
        members = [network.as_ensemble.members[0] for network in networks]
        votes = np.array([each.vote for each in rounds])
        ensemble = Ensemble.of(members, votes, spec.combine if adaptive else "mean")
        return Fitted(ensemble, networks, held=rows[:0], rounds=rounds, equal_votes=equal_votes)

    def _best_count(self, method: Method) -> tuple[int, float]:
        """Boost on most of the training rows, and see how many learners predict the rest best; and the seconds."""
        problem = self.problem
        fitted, held = problem.splitter.hold_share(AUTO_SHARE, stream(problem.seed, "learners"))
        if not len(held):
            return 1, 0.0
        trial = self._boosted(method, AUTO_LEARNERS, fitted)
        ensemble = trial.ensemble
        stages = ensemble.stages(ensemble.outputs(problem.x[held]))
        errors = [rmse(problem.y[held], predicted) for predicted in stages]
        return 1 + int(np.argmin(errors)), sum(network.seconds for network in trial.networks)
