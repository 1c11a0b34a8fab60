"""The networks, and how they were trained."""

from collections.abc import Iterator

from ...core.activations import ACTIVATIONS
from ...core.scaling import ARD_ROWS
from ...core.train.spec import reads
from ...experiment.analysis.results import Results
from ...messages.values import Listing, Message, listed, listing, say, sentences
from ...stored.trials import Training
from ..blocks import Block, Equation, Paragraph
from ..layout import paragraph
from ..naming import span, titles
from .facts import Design, design_was_searched, designs_of, details_of, settings_of

ONE_LAYER = r"g = \sum_{j=1}^{H} v_j f\left(\sum_{i=1}^{d} w_{ij} z_i + b_j\right) + b_0"
LAYERS = r"h_0 = z, \quad h_l = f\left(W_l h_{l-1} + b_l\right), \quad g = v \cdot h_M + b_0"
BYPASS = r" + \sum_{i=1}^{p} c_i x_i"
STRUCTURE = {"hidden", "activation", "trainer", "epochs"}
_ENCODING = ("rank", "bins", "ard", "log_target", "bypass")
_TRAINING = ("rate", "decay", "auto_decay", "chosen_decay", "huber", "dropout", "sample")


def layers(design: Design) -> str:
    return "-".join(map(str, design["hidden"]))


def describe(design: Design) -> Listing:
    """A network in a few words."""
    extras = [say(f"design.{key}", value=design[key]) for key in _used(design, [*_TRAINING[:-1], *_ENCODING])]
    return listing([f"{layers(design)} {design['activation']}", say(f"design.{design['trainer']}"), *extras], 20)


def describe_network(network: Training) -> Listing:
    inputs = [say("design.inputs", value=network.inputs)] if network.inputs else []
    return listing([*describe(network.design).items, *inputs], 20)


def network_blocks(results: Results) -> Iterator[Block]:
    designs = designs_of(results, results.config.networks)
    yield paragraph(*_preparation_text(results))
    own, others = list(_network_text(results)), list(_other_networks_text(results))
    if others:
        yield paragraph(*own)
    yield paragraph(*(others or own), say("method.network_equation"))
    one_layer = all(len(design["hidden"]) == 1 for design in designs)
    yield Equation(ONE_LAYER if one_layer else LAYERS)
    symbols = say("method.one_layer_symbols" if one_layer else "method.layers_symbols")
    yield Paragraph(sentences([symbols, say("method.prediction_equation")]), indented=False)
    is_bounded = results.every_fit[0].bounded and any(design["tame"] for design in designs)
    yield from _prediction_blocks(designs, is_series=bool(results.config.data.lags), is_bounded=is_bounded)


def _prediction_blocks(designs: list[Design], is_series: bool, is_bounded: bool) -> Iterator[Block]:
    """From a network's output to the target's units."""
    has_bypass = any(design.get("bypass") for design in designs)
    level = "y_0 + " if is_series else ""
    value = "c_0 + q g" + (BYPASS if has_bypass else "")
    logs = {bool(design.get("log_target")) for design in designs}
    if False in logs:
        yield Equation(rf"\hat{{y}} = {level}{value}")
    if len(logs) > 1:
        yield Paragraph(say("method.log_equation"), indented=False)
    if True in logs:
        yield Equation(rf"\hat{{y}} = {level}\exp\left({value}\right)")
    symbols = [say("method.prediction_symbols")]
    if has_bypass:
        symbols.append(say("method.bypass_symbols"))
    if is_bounded:
        symbols.append(say("method.bounds_symbols", log=say("method.bounds_of_a_log") if True in logs else ""))
    elif has_bypass and any(design.get("tame") for design in designs):
        symbols.append(say("method.reach_symbols"))
    if True in logs:
        symbols.append(say("method.log_symbols"))
    if is_series:
        symbols.append(say("method.level_symbols"))
    yield Paragraph(sentences(symbols), indented=False)


def _preparation_text(results: Results) -> Iterator[Message]:
    methods = list(results.config.networks)
    common = settings_of(results, methods)
    if "scaling" in common:
        yield say(f"method.{common['scaling']}")
    tamed = [details.tamed_cells for details in details_of(results, methods)]
    if any(tamed):
        yield say("method.tamed", cells=span(tamed), count=max(tamed))
    slips = [len(trial.slips) for trial in results.every_fit]
    if any(slips):
        yield say("method.slips", cells=span(slips), count=max(slips))


def _fixed(results: Results) -> tuple[list[str], list[str]]:
    """The methods whose design was not searched: those with the plain network, and those with boost.members."""
    config = results.config
    fixed = [method for method in config.networks if not design_was_searched(results, method)]
    mixed = [method for method in fixed if config.networks[method].ensemble and config.boost.members]
    return [method for method in fixed if method not in mixed], mixed


def _network_text(results: Results) -> Iterator[Message]:
    methods = list(results.config.networks)
    common = settings_of(results, methods)
    plain, _ = _fixed(results)
    if common.keys() >= STRUCTURE:
        yield from _design_text(results, methods, common, say("method.every_network"))
    if plain:
        own = settings_of(results, plain)
        if not common.keys() >= STRUCTURE:
            yield from _design_text(results, plain, own, say("method.network_of", methods=titles(plain)))
        elif extras := _clauses(own, [key for key in (*_ENCODING, *_TRAINING) if key not in common]):
            yield say("method.own_settings", methods=titles(plain), settings=listed(extras))
    if unsearched := [method for method in plain if not results.config.networks[method].optimiser]:
        design = designs_of(results, unsearched)[0]
        start = design["start"] if ACTIVATIONS[design["activation"]].active_reach else "small"
        yield say("method.start", methods=titles(unsearched), start=say(f"method.{start}"))


def _other_networks_text(results: Results) -> Iterator[Message]:
    searched = [method for method in results.config.networks if design_was_searched(results, method)]
    if searched and not settings_of(results, searched).keys() >= STRUCTURE:
        most_epochs = dict(sorted((design["trainer"], design["epochs"]) for design in designs_of(results, searched)))
        ways = [say("method.trained_by", trainer=say(f"method.{name}"), epochs=n) for name, n in most_epochs.items()]
        yield say("method.searched_networks", methods=titles(searched), trainers=listing(ways, joint="or"))
    if any(design.get("ard") for design in designs_of(results, results.config.networks)):
        yield say("method.ard", rows=ARD_ROWS)
    if mixed := _fixed(results)[1]:
        first = next(details_of(results, mixed))
        builds = [describe(network.design) for network in first.networks[: len(results.config.members)]]
        yield say("method.members", methods=titles(mixed), builds=listing(builds, 30, "semicolon"))


def _design_text(results: Results, methods: list[str], design: Design, whose: Message) -> Iterator[Message]:
    yield say(
        "method.network",
        whose=whose,
        layers=len(design["hidden"]),
        hidden=layers(design),
        activation=design["activation"],
        trainer=say(f"method.{design['trainer']}"),
        epochs=design["epochs"],
    )
    if clauses := _clauses(design, [*_ENCODING, *_TRAINING]):
        yield say("method.also", settings=listed(clauses))
    held = [network.held_rows for details in details_of(results, methods) for network in details.networks]
    if design.get("validation") and reads(design["trainer"], "validation") and 0 not in held:
        yield say("method.stopping", patience=design["patience"], share=100 * design["validation"])


def _clauses(design: Design, keys: list[str]) -> list[Message]:
    return [say(f"method.with_{key}", value=design[key]) for key in _used(design, keys)]


def _used(design: Design, keys: list[str]) -> list[str]:
    return [key for key in keys if design.get(key) and reads(design["trainer"], key)]
