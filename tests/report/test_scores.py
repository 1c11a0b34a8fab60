import docx
import numpy as np
import pandas as pd
import pytest
from helpers import held_out


@pytest.mark.office
def test_the_best_value_of_every_metric_is_bold_and_rpd_is_the_sd_over_the_rmse(run):
    rng = np.random.default_rng(0)
    heights, wavelengths = rng.uniform(1, 2, (60, 2)), np.linspace(0, 1, 40)
    spectra = heights @ [wavelengths, 1 - wavelengths] + rng.normal(0, 0.001, (60, 40))
    pd.DataFrame(spectra).add_prefix("nm").assign(y=heights @ [3, 1] + rng.normal(0, 0.1, 60)).to_csv(
        "table.csv", index=False
    )
    run("methods=[pls, bp]", "recipe=classic", "bp.trainer=gd", "bp.epochs=1")
    table = next(
        table for table in docx.Document("out/report.docx").tables if "RPD" in [c.text for c in table.rows[0].cells]
    )
    header, good, poor = (row.cells[1:8] for row in table.rows)
    assert [cell.text for cell in header] == ["MSE", "RMSE", "MAE", "MAPE (%)", "R2", "R", "RPD"]
    assert all(cell.paragraphs[0].runs[0].bold for cell in good)
    assert not any(cell.paragraphs[0].runs[0].bold for cell in poor)
    rows = held_out(method="pls")
    rpd = rows.actual.std(ddof=1) / np.sqrt(((rows.actual - rows.predicted) ** 2).mean())
    assert float(good[-1].text) == pytest.approx(rpd, rel=0.005)
