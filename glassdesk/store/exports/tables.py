"""Decision records as JSON Lines, CSV and Parquet."""

import csv
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from glassdesk.store.exports.records import Record

ROWS_AT_ONCE = 1000


def write_jsonl(path: Path, records: Iterable[Record]) -> None:
    with path.open("wb") as file:
        file.writelines(to_json(record, inf_nan_mode="null") + b"\n" for record in records)


def write_csv(path: Path, records: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for position, record in enumerate(records):
            row = {name: value for name, value in record.items() if name != "narratives"} | record.get("narratives", {})
            row |= {"notes": "\n".join(row["notes"])} if "notes" in row else {}
            if not position:
                writer.writerow(row)
            writer.writerow(map(_cell, row.values()))


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | bool):
        return to_json(value).decode()
    # A spreadsheet would run text that starts like a formula.
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def write_parquet(path: Path, records: Iterable[Record]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    rows = (record | {"provenance": to_json(record["provenance"]).decode()} for record in records)
    batch = list(islice(rows, ROWS_AT_ONCE))
    written, stored = (pa.schema({name: _types(day)[name] for name in batch[0]}) for day in (pa.string(), pa.date32()))
    with parquet.ParquetWriter(path, stored, compression="zstd") as writer:
        while batch:
            writer.write_table(pa.Table.from_pylist(batch, written).cast(stored))
            batch = list(islice(rows, ROWS_AT_ONCE))


def _types(day: Any) -> dict[str, Any]:
    """Stated, since a first batch of stays would not show what an order looks like."""
    import pyarrow as pa

    def of(kind: Any, names: str) -> dict[str, Any]:
        return dict.fromkeys(names.split(), kind)

    text, number = pa.string(), pa.float64()
    texts = pa.struct(of(text, "novice expert"))
    order = of(text, "ticker status reason") | of(number, "estimate requested filled price fee") | {"fill_date": day}
    bar = of(text, "feature") | of(number, "value error reading reference_reading ordinary")
    explanation = of(text, "target ticker unit reference method writer") | of(pa.int64(), "seed samples")
    explanation |= of(number, "output base_value residual trust")
    explanation |= {"attributions": pa.list_(pa.struct(bar)), "narratives": texts}
    return {
        **of(text, "agent action market_regime provenance"),
        **of(number, "preference gain cost eta cash value turbulence"),
        **of(pa.bool_(), "switched in_sample advisory caught_up flagged"),
        **of(pa.map_(text, number), "holdings proposal"),
        "date": day,
        "orders": pa.list_(pa.struct(order)),
        "notes": pa.list_(text),
        "narratives": texts,
        "retold": pa.list_(
            pa.struct(of(text, "ticker audience mode asked writer model check text") | {"prompt_version": pa.int64()})
        ),
        "explanations": pa.list_(pa.struct(explanation)),
    }
