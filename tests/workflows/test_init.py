from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SMALL, made_up, read


def test_init_writes_a_config_that_runs_and_overwrites_nothing(cli):
    made_up().rename(columns={"y": "强度: NO"}).to_excel("数据集.xlsx", index=False)
    cli("init", "数据集.xlsx")
    assert "强度: NO" in cli("run", "数据集.yaml", *SMALL).out
    assert "already exists" in cli("init", "数据集.xlsx", code=2).err


@pytest.mark.parametrize("name", [path.stem for path in sorted((ROOT / "configs").glob("*.yaml"))])
@pytest.mark.office
def test_every_example_runs(cli, name):
    cli("init", "--example", name)
    config = Path(f"{name}.yaml")
    cli("check", config)  # which knows every method's name
    shorter = ["bp.epochs=3", "bp.steps=50", "methods=[bp]", "main=bp"]
    cli("run", config, *SMALL, *(f"--set={item}" for item in shorter), "--out=out")
    tested = read("out/predictions.csv").query("method == 'bp' and part == 'test'")
    sizes = {"hardware": 40, "concrete": 30, "load": 1718, "day-ahead": 1718, "journal": 180, "thesis": 206}
    assert len(tested) == sizes.get(name, 101)
    assert np.corrcoef(tested.actual, tested.predicted)[0, 1] > 0.5
