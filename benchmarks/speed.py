"""Whole commands against the plain NumPy port, side by side, figures off.

    python benchmarks/speed.py TABLE.csv [TABLE.csv ...] [--seeds 6]

Each table has a header row, numbers only, and the target last.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pandas as pd
from measuring import NO_FIGURES, gwoboost, markdown, process


def measure(table: Path, seeds: int, scratch: Path) -> dict[str, object]:
    plain = process(sys.executable, Path(__file__).with_name("plain_numpy.py"), table)
    run = gwoboost("run", table, "--out", scratch / "run", sets=(*NO_FIGURES, "recipe=classic"))
    compare = gwoboost(
        "compare", table, "--seeds", seeds, "--out", scratch / "compare", sets=(*NO_FIGURES, "recipe=classic")
    )
    tuned = gwoboost("run", table, "--out", scratch / "tuned", sets=(*NO_FIGURES, "recipe=tuned"))
    record = json.loads((scratch / "compare" / "run.json").read_text(encoding="utf-8"))
    return {
        "plain port, s": plain.seconds,
        "`run`, s": run.seconds,
        "`run`, times faster": plain.seconds / run.seconds,
        "`compare` per seed, times faster": plain.seconds / compare.seconds * seeds,
        "tuned `run`, times faster": plain.seconds / tuned.seconds,
        "search epochs, plain port": float(json.loads(plain.output)["epochs"]),
        "search epochs, ours (mean)": record["searches"]["gwo"]["epochs"] / seeds,
        "largest process, MB": run.megabytes,
        "largest process, tuned, MB": tuned.megabytes,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=6)
    args = parser.parse_args()
    found = {}
    for path in args.tables:
        with tempfile.TemporaryDirectory() as folder:
            found[path.stem] = measure(path, args.seeds, Path(folder))
        print(path.stem, found[path.stem], file=sys.stderr, flush=True)
    print(markdown(pd.DataFrame(found)))
