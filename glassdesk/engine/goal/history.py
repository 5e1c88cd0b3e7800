"""Years that really happened, as one scenario."""

import numpy as np

from glassdesk.errors import GlassdeskError
from glassdesk.formats import listed
from glassdesk.records.goal import Scenarios, Yearly

STAND_IN = "CASH"


def replay(record: Yearly, assets: tuple[str, ...], years: range) -> tuple[Scenarios, list[str]]:
    """With a remark for each gap. An asset earns what cash did in the years that it lacks."""
    if absent := [asset for asset in assets if asset not in record.assets]:
        raise GlassdeskError(
            f"The history has no column for {listed(absent)}; it has {listed(record.assets)}. "
            "To plan with a file's own assets, give it as the returns too (--returns)."
        )
    if absent_years := [year for year in years if year not in record.years]:
        raise GlassdeskError(f"The history has no {_spans(absent_years)}. Its years are {_spans(list(record.years))}.")
    # The year before the first is only looked at. Where the file lacks it, it counts as flat.
    rows = np.searchsorted(record.years, [years[0] - 1, *years])
    returns = record.returns[rows][:, [record.assets.index(asset) for asset in assets]]
    inflation = np.zeros(len(rows)) if record.inflation is None else record.inflation[rows]
    remarks = ["The file has no inflation, so its returns count as real."] * (record.inflation is None)
    if years[0] - 1 not in record.years:
        returns[0], inflation[0] = 0, 0
        remarks.append(f"The file has no {years[0] - 1}, so the first decision sees returns of zero.")
    cash = record.returns[rows, record.assets.index(STAND_IN)] if STAND_IN in record.assets else np.nan * inflation
    dated = np.array([years[0] - 1, *years])
    for asset, gaps in zip(assets, np.isnan(returns).T, strict=True):
        if gaps.any():
            remarks.append(f"{asset} has no returns for {_spans(dated[gaps].tolist())}, and earns what cash did then.")
    returns = np.where(np.isnan(returns), cash[:, None], returns)
    if (unknown := np.isnan(returns).any(axis=1) | np.isnan(inflation)).any():
        raise GlassdeskError(
            f"The history lacks inflation, or a return with no cash return to stand in, for "
            f"{_spans(dated[unknown].tolist())}. Fill the gaps or choose other years."
        )
    return Scenarios(assets, returns[None].astype(np.float32), inflation[None].astype(np.float32)), remarks


def _spans(years: list[int]) -> str:
    runs = np.split(years, np.flatnonzero(np.diff(years) > 1) + 1)
    return listed([f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs])
