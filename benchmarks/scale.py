"""Commands and saved models on made-up tables from 20 to 1,000,000 rows, and up to 16,000 features.

python benchmarks/scale.py [rows] [wide] [files]
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from measuring import NO_FIGURES, best_of, gwoboost, made_up, markdown, process

from gwoboost import load_model
from gwoboost.data.loading import load_dataset
from gwoboost.data.spec import DataSpec, SplitSpec

BOSTON = Path(__file__).parents[1] / "data" / "boston.csv"


def saved(folder: Path, rows: int, features: int) -> Path:
    made_up(rows, features).to_csv(path := folder / f"{rows}x{features}.csv", index=False)
    return path


def by_rows(folder: Path) -> dict[str, dict[str, float]]:
    """20 features, and every default."""
    found = {}
    for rows in (20, 1000, 100_000, 1_000_000):
        table, out = saved(folder, rows, 20), folder / f"run{rows}"
        run = gwoboost("run", table, "--out", out)
        copy = f"import pandas; pandas.read_csv({str(table)!r}).to_csv({str(folder / 'copy.csv')!r}, index=False)"
        predict = gwoboost("predict", out, table, "-o", folder / "predicted.csv").seconds
        frame = made_up(rows, 20)
        found[f"{rows:,} rows"] = {
            "`check`, s": gwoboost("check", table).seconds,
            "`run`, s": run.seconds,
            "`run`, largest process in MB": run.megabytes,
            "`report`, s": gwoboost("report", out).seconds,
            "`optimise`, s": gwoboost("optimise", out, "--maximise", "y").seconds,
            "`export`, s": gwoboost("export", out, "-o", folder / "model.xlsx").seconds,
            "`predict`, s": predict,
            "`predict` ÷ pandas reading and writing": predict / process(sys.executable, "-c", copy).seconds,
            "`load_model().predict`, s": best_of(partial(load_model(out).predict, frame), 1),
        }
        print(found[f"{rows:,} rows"], file=sys.stderr, flush=True)
    return found


def wide(folder: Path) -> dict[str, dict[str, float]]:
    """Every default, figures off."""
    tables = [BOSTON, *(saved(folder, *shape) for shape in ((1000, 3), (50, 401), (50, 2000), (50, 16_000)))]
    return {
        table.stem: {
            f"{recipe} `run`, s": gwoboost(
                "run", table, "--out", folder / f"{recipe}-{table.stem}", sets=(*NO_FIGURES, f"recipe={recipe}")
            ).seconds
            for recipe in ("auto", "robust")
        }
        for table in tables
    }


def files(folder: Path) -> dict[str, dict[str, float]]:
    table, series, few, out = saved(folder, 100_000, 20), folder / "series.csv", folder / "few.csv", folder / "boston"
    hours = pd.date_range("2010-01-01", periods=100_000, freq="h", name="time")
    made_up(100_000, 3).set_index(hours).to_csv(series)
    pd.read_csv(BOSTON).head(100).to_csv(few, index=False)
    gwoboost("run", BOSTON, "--out", out)
    timings = json.loads((out / "run.json").read_text(encoding="utf-8"))["timings"]

    def read(path: Path, lags: int = 0) -> float:
        return best_of(lambda: load_dataset(DataSpec(path, lags=lags), SplitSpec()), 5)

    ratios = {
        "reading 100,000 rows ÷ `pandas.read_csv`": read(table) / best_of(lambda: pd.read_csv(table), 5),
        "reading with 168 lags ÷ reading without": read(series, 168) / read(series),
        "`predict` on 100 rows ÷ `import pandas`": min(gwoboost("predict", out, few).seconds for _ in range(7))
        / min(process(sys.executable, "-c", "import pandas").seconds for _ in range(7)),
        "Boston's figures and documents ÷ its training": timings["report_seconds"] / timings["training_seconds"],
    }
    return {"ratio": ratios}


if __name__ == "__main__":
    parts = {"rows": by_rows, "wide": wide, "files": files}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            print(markdown(pd.DataFrame(parts[name](Path(scratch)))), flush=True)
