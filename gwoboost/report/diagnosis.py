"""What went wrong in training, and the settings that would help this run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..core.train.spec import SECOND_ORDER, reads
from ..experiment.analysis.results import Results
from ..fit.spaces.registry import space_for
from ..messages.values import Listing, Message, listing, say, warn
from ..stored.trials import Boosting, Cell, Outcome, TargetTrial
from .naming import titles

FLAT = 0.05
DIVERGED = 1.5
HEAVY_ROW = 0.3
GAP_RATIO = 2  # test RMSE over training RMSE
GAP_SHARE = 0.35  # the gap in MSE over the target's variance
HURT_RATIO = 1.5  # of RMSEs
HURT_SHARE = 0.01  # their gap over the target's SD
MANY_INPUTS = 12
ROWS_AN_INPUT = 15
IDLE = 0.05  # of the leading input's importance
IDLE_SHARE = 0.65  # of the inputs
PATIENT_SEARCH = 5  # iterations, before a flat curve means anything


def diagnosis(results: Results) -> list[Message]:
    """A fault is named if a method shows it in at least a third of the trials."""
    found = []
    for target, fits in results.fits.items():
        trials = fits if results.config.split.folds != "loo" else results.trials[target]
        showing: dict[tuple[str, str], list[TargetTrial]] = defaultdict(list)
        for trial in trials:
            for method in results.config.networks:
                for fault in _faults(trial, trial.outcomes[method]):
                    showing[fault, method].append(trial)
        usual = [pair for pair, where in showing.items() if 3 * len(where) >= len(trials)]
        for fault in dict.fromkeys(fault for fault, _ in usual):
            methods = [method for method in results.methods if (fault, method) in usual]
            trial = showing[fault, methods[0]][0]
            names = titles(methods)
            who = say("diagnosis.of_target", methods=names, target=target) if len(results.trials) > 1 else names
            often = say("diagnosis.often") if len(trials) > 1 else ""
            remedy = _remedy(fault, results, trial, methods[0])
            found.append(warn("diagnosis.fault", who=who, fault=say(f"diagnosis.{fault}"), often=often, remedy=remedy))
        if _cluttered(results, results.trials[target][0]):
            found.append(warn("diagnosis.cluttered", target=target))
        if slips := dict.fromkeys(cell for trial in fits for cell in trial.slips):
            cells = _cells(results, sorted(slips, key=lambda cell: cell.row), table=0)
            found.append(warn("diagnosis.slips", cells=cells, count=len(slips)))
    return found


def _cluttered(results: Results, trial: TargetTrial) -> bool:
    """Whether the rows are few for so many inputs, and most of the inputs do next to nothing."""
    if results.config.data.select or results.config.data.lags or not (results.config.searches and trial.importance):
        return False
    rises = trial.importance.permutation
    many = len(rises) >= MANY_INPUTS and trial.sizes["train"] < ROWS_AN_INPUT * len(rises)
    return many and (rises < IDLE * rises.max()).mean() >= IDLE_SHARE


def _faults(trial: TargetTrial, outcome: Outcome) -> Iterator[str]:
    if not outcome.details:
        return
    boosting = outcome.details.boosting
    search = trial.searches.get(outcome.details.optimiser or "")
    # A search of relevances starts from plain BP's settings, and is right to keep them if nothing clearly beats them.
    if search and search.space != "relevance" and search.algorithm != "random" and len(search.history) > PATIENT_SEARCH:
        room_to_gain = search.history[0] > 1e-3 * trial.variance
        if room_to_gain and not search.history[-1] < search.history[0]:
            yield "stalled"
    if outcome.spread < FLAT * trial.variance**0.5:
        yield "collapsed"
    if outcome.metrics["train"]["mse"] > DIVERGED * trial.variance:
        yield "diverged"
    if boosting and boosting.adaptive:
        if any(each.largest_weight > HEAVY_ROW for each in boosting.rounds):
            yield "heavy_row"
        if any(each.vote == 0 for each in boosting.rounds):
            yield "no_vote"
        if boosting.settings["rule"] == "rt" and any(each.error_rate == 0 for each in boosting.rounds):
            yield "no_miss"
    if is_wide_gap(outcome.metrics["train"]["mse"], outcome.metrics["test"]["mse"], trial.variance):
        still_wide = is_wide_gap(outcome.metrics["train"]["mse"], outcome.familiar_mse or 0, trial.variance)
        yield "outside" if trial.outside and not still_wide else "overfitted"
    if boosting and boosting.adaptive and _boosting_hurt(trial, outcome, boosting):
        yield "boosting_hurt"


def _boosting_hurt(trial: TargetTrial, outcome: Outcome, boosting: Boosting) -> bool:
    """Against the same network without boosting if the run has it, or else the first learner."""
    optimiser = outcome.details and outcome.details.optimiser
    single = trial.outcomes.get(f"{optimiser}-bp" if optimiser else "bp")
    alone = single.metrics["test"]["rmse"] if single else boosting.stages[0, 1]
    boosted = outcome.metrics["test"]["rmse"]
    return boosted > HURT_RATIO * alone and boosted - alone > HURT_SHARE * trial.variance**0.5


def is_wide_gap(train: float, test: float, variance: float) -> bool:
    return test > GAP_RATIO**2 * train and test - train > GAP_SHARE * variance


def _cells(results: Results, found: Sequence[Cell], table: int) -> Listing:
    data = results.config.data
    cells = []
    letters = {column.name: column.column for column in results.folder.record.tables[table].columns}
    for cell in found:
        lagged = data.lags and cell.name not in [*results.trials, *data.known_ahead]
        addressable = cell.name in letters and not (data.transpose or data.unroll or lagged)
        place = f"{letters[cell.name]}{cell.row}" if addressable else say("diagnosis.row", row=cell.row)
        cells.append(say("diagnosis.cell", place=place, name=cell.name, value=cell.value))
    return listing(cells)


def _remedy(fault: str, results: Results, trial: TargetTrial, method: str) -> Message:
    """Only changes that this run has not made already."""
    if fault == "outside":
        return say("diagnosis.check_cells", cells=_cells(results, trial.outside, table=-1))
    config = results.config
    details = trial.outcomes[method].details
    design = details.networks[0].design if details else {}
    lm = ["bp.trainer: lm"] if design["trainer"] not in SECOND_ORDER else []
    lower, higher, others = [], [], []
    match fault:
        case "collapsed":
            lower = ["bp.decay"] if design["decay"] else []
            higher = ["bp.epochs"]
            others = lm
        case "diverged":
            lower = ["bp.rate"] if reads(design["trainer"], "rate") else []
            higher = ["bp.epochs"]
            others = lm
        case "stalled":
            higher = ["search.epochs", "search.population"]
            higher += ["search.bound"] if space_for(config.search.over).bounded else []
        case "boosting_hurt":
            lower = ["boost.rate", "boost.learners"]
            others = ["boost.sampling: weights"] if config.boost.sampling == "resample" else []
        case "heavy_row":
            lower = ["boost.learners", "boost.rate"]
        case "no_vote" if config.boost.rule == "rt":
            higher = ["boost.threshold"]
        case "no_vote":
            lower = ["boost.learners"]
            others = ["boost.loss: square"] if config.boost.loss != "square" else []
        case "no_miss":
            lower = ["boost.threshold"]
        case "overfitted":
            lower, higher = ["bp.hidden"], ["bp.decay"]
            others = ["recipe: auto"] if config.recipe == "classic" else []
    changes = [say("diagnosis.lower", key=key) for key in lower] + [say("diagnosis.higher", key=key) for key in higher]
    return say("diagnosis.try", changes=listing([*changes, *others], joint="or"))
