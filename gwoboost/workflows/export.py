"""`gwoboost export`."""

from pathlib import Path

from ..experiment.folder.overwrite import own_output
from ..messages.errors import UserError
from ..messages.values import listing
from ..model.export import export_groups, sheet_of
from ..model.model import Model
from ..runtime.matfile import write_mat
from ..runtime.sheets import write_workbook


def export_model(model: Model, path: Path, force: bool) -> None:
    if path.suffix.lower() not in (".xlsx", ".mat"):
        raise UserError("files.suffix", path=path, suffixes=listing([".xlsx", ".mat"], joint="or"))
    groups = export_groups(model)
    with own_output(path, "export", force):
        if path.suffix.lower() == ".mat":
            write_mat(path, groups)
        else:
            write_workbook(path, {name: sheet_of(values) for name, values in groups.items()})
