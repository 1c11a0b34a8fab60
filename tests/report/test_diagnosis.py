import numpy as np
import pytest
from helpers import made_up, page, record

pytestmark = pytest.mark.filterwarnings("error:Glyph")


def test_a_healthy_run_has_no_diagnosis(run):
    made_up(300).to_csv("table.csv", index=False)
    run("search.iterations=10", "search.population=8")
    assert record()["warnings"] == []


@pytest.mark.parametrize(
    ("sets", "fault"),
    [
        (["bp.decay=10"], "collapsed"),
        (["search.iterations=6", "search.epochs=0", "search.bound=1e-12"], "stalled"),
        (["boost.rule=rt", "boost.threshold=0.5", "bp.hidden=1"], "weight rose above 0.3"),
        (["boost.rule=rt", "boost.threshold=1e-9"], "no vote"),
        (["methods=[bp]", "bp.validation=0", "bp.hidden=40", "data.target=noise"], "wide gap"),
    ],
)
def test_each_failure_is_diagnosed(run, table, sets, fault):
    table.loc[7, "y"] = 15
    table.insert(0, "noise", np.random.default_rng(1).normal(size=80))
    table.to_csv("table.csv", index=False)
    assert fault in run(*sets).err
    assert fault in page()
