import pytest
from helpers import page

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_the_methods_paragraph_says_what_ran(run, table):
    run("methods=[pso-bp-adaboost]", "boost.rule=rt", "boost.threshold=0.01", "bp.trainer=br", "bp.hidden=7")
    for fact in ("Kennedy", "AdaBoost.RT", "Bayesian", "7 tanh", "12 fitness evaluations", "64 for training"):
        assert fact in page()
    assert "Mirjalili" not in page() and "Drucker" not in page()
