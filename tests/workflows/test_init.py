import numpy as np
import pytest
from helpers import ROOT, SMALL, made_up, read


def test_init_writes_a_config_that_runs_and_overwrites_nothing(cli):
    made_up().rename(columns={"y": "强度: NO"}).to_excel("数据集.xlsx", index=False)
    cli("init", "数据集.xlsx")
    assert "强度: NO" in cli("run", "数据集.yaml", *SMALL).out
    assert "already exists" in cli("init", "数据集.xlsx", code=2).err


@pytest.mark.parametrize("name", [path.stem for path in sorted((ROOT / "configs").glob("*.yaml"))])
def test_every_example_runs(cli, name):
    cli("init", "--example", name)
    cli(
        "run",
        f"{name}.yaml",
        *SMALL,
        *(["--set=split.test=900"] if name == "rivals" else []),  # its baselines take long on all the rows
        "--set=bp.epochs=10",
        "--set=bp.steps=100",
        "--set=search.iterations=0",
        "--out=out",
    )
    tested = read("out/predictions.csv").query("method == 'bp' and part == 'test'")
    assert len(tested) == {"hardware": 40, "concrete": 30, "load": 1718, "rivals": 900}.get(name, 101)
    assert np.corrcoef(tested.actual, tested.predicted)[0, 1] > 0.5
