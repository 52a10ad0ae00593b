"""Usage: tables.py SITU CLASSES PART. Measures one part of run.sh, and prints its table in Markdown."""

import math
import os
import re
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Callable

from meter import Run, measure

HERE = Path(__file__).parent
SITU, CLASSES, PART = sys.argv[1:]
PYTHON, DATA, FILES = os.environ["PYTHON"], Path(os.environ["DATA"]), os.environ["FILES"]
SIZE, ROUNDS = float(os.environ["SIZE"]), int(os.environ["ROUNDS"])
# xarray adds floats in their own type and in an order of its own.
TOLERANCE = 1e-4

TITLES = {
    "steps.nc": "NetCDF-4, a chunk for each step",
    "boxes.nc": "NetCDF-4, default chunks",
    "packed.nc": "NetCDF-4, packed `int16`",
    "smooth.nc": "NetCDF-4, synthetic",
    "blosc.zarr": "Zarr 2, Blosc",
    "zstd.zarr": "Zarr 3, zstd",
    "smooth.zarr": "Zarr 2, synthetic",
}
SCANS = {"count": "count", "summary": "mean, least, greatest", "mean": "mean over time", "histogram": "histogram"}
ORDERS = {
    "outermost": "time outermost",
    "innermost": "time innermost",
    "months": "month by month",
    "sort": "a sort for each cell",
    "point": "one cell's series",
}
Command = list[object]


def files_in(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def data(name: str, size: float = SIZE) -> Path:
    """Makes it if it is missing, and reads it into the page cache."""
    path = DATA / f"{size:g}" / name
    if not path.exists():
        measure(PYTHON, HERE / "make_data.py", path.parent, size, name)
    for file in files_in(path):
        with file.open("rb") as stream:
            while stream.read(1 << 20):
                pass
    return path


def situ(device: str, *program: object) -> Command:
    return [SITU, "run", "--quiet", "--device", device, "-cp", CLASSES, *program]


def xarray(path: Path, scan: str) -> Command:
    return [PYTHON, HERE / "xarray_scans.py", path, scan]


def numbers(run: Run, line: int) -> list[float]:
    return [float(word) for word in run.output.splitlines()[line].split()]


def agree(ours: float, theirs: float) -> bool:
    """Counts must be equal."""
    if ours.is_integer() and theirs.is_integer():
        return ours == theirs
    return math.isclose(ours, theirs, rel_tol=TOLERANCE, abs_tol=TOLERANCE / 10)


def check(ours: Run, theirs: Run) -> None:
    if not all(agree(*pair) for pair in zip(numbers(ours, 0), numbers(theirs, 0), strict=True)):
        sys.exit(f"the results differ: {numbers(ours, 0)} and {numbers(theirs, 0)}")


def typical(runs: list[Run]) -> Run:
    return Run(runs[-1].output, median(run.seconds for run in runs), median(run.processor_seconds for run in runs),
               median(run.megabytes for run in runs), max(run.descriptors for run in runs))


def in_turns(*commands: Command) -> list[Run]:
    """Each command's medians. All must print the results of the last."""
    rounds = [[measure(*command) for command in commands] for _ in range(ROUNDS)]
    for runs in rounds:
        for run in runs:
            check(run, runs[-1])
    return [typical(list(runs)) for runs in zip(*rounds)]


def row(*cells: object) -> None:
    print("|" + "".join(f" {cell} |" if cell != "" else " |" for cell in cells), flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|" + "---|" * len(cells))


def chosen(*names: str) -> list[str]:
    return [name for name in names if re.search(FILES, name)]


def stored_megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in files_in(path)) / 1e6


def scans() -> None:
    names = chosen(*TITLES)
    if measure(PYTHON, "-c", "import zarr; print(zarr.__version__)").output.startswith("2."):
        names = [name for name in names if name != "zstd.zarr"]
    heading("File", "Scan", "xarray, processor s", "`cpu` over xarray", "`node` over xarray",
            "Wall s: `cpu` / `node` / xarray", "Peak MB: `cpu` / `node` / xarray")
    for name in names:
        path = data(name)
        title = f"{TITLES[name]}, {stored_megabytes(path):,.0f} MB"
        for scan in SCANS:
            runs = in_turns(situ("cpu", "Scans", path, scan), situ("node", "Scans", path, scan), xarray(path, scan))
            peer = runs[-1].processor_seconds
            row(title, SCANS[scan], f"{peer:.1f}", *(f"{run.processor_seconds / peer:.2f}" for run in runs[:-1]),
                " / ".join(f"{run.seconds:.1f}" for run in runs), " / ".join(f"{run.megabytes:,.0f}" for run in runs))
            title = ""


def growth() -> None:
    heading("Peak MB of a count, at a quarter of the steps / at all", "`cpu`", "`node`", "xarray")
    for name in chosen("steps.nc", "boxes.nc", "blosc.zarr"):
        sizes = [in_turns(situ("cpu", "Scans", path, "count"), situ("node", "Scans", path, "count"),
                          xarray(path, "count")) for path in (data(name, SIZE / 4), data(name))]
        row(TITLES[name], *(f"{small.megabytes:,.0f} / {large.megabytes:,.0f}" for small, large in zip(*sizes)))


def decodings(path: Path, order: str) -> str:
    """What `explain` says of a loop's chunks, without its reason. The run also compiles the loop."""
    text = measure(SITU, "explain", "--quiet", "--device", "cpu", "-cp", CLASSES, HERE / "Orders.java", path, order)
    lines = re.findall(r"decoded: (.*) \(measured\)", text.output)
    return " and ".join(re.sub(r", since [^;]*| went through a| file", "", line) for line in lines)


def orders() -> None:
    heading("Chunks", "Loop", "Decoded", "Processor s", "Over the first", "Wall s", "Peak MB")
    expected: dict[str, Run] = {}
    for name in chosen("steps.nc", "boxes.nc", "series.nc"):
        path, first = data(name), 0.0
        shape = re.findall(r" u: .*chunks \[(.*?)\]", measure(SITU, "info", path).output)[0].replace(", ", " × ")
        for order in ORDERS:
            decoded = decodings(path, order)
            [run] = in_turns(situ("cpu", "Orders", path, order))
            if order not in expected:
                expected[order] = measure(*xarray(path, order))
            check(run, expected[order])
            first = first or run.processor_seconds
            row(shape, ORDERS[order], decoded, f"{run.processor_seconds:.1f}", f"{run.processor_seconds / first:.1f}",
                f"{run.seconds:.1f}", f"{run.megabytes:,.0f}")
            shape = ""


def days() -> None:
    heading("Files", "Reader", "Opening, s", "Messages", "Whole run, s", "Processor s", "Descriptors", "Peak MB")
    for pattern in ("u_*0.nc", "u_*.nc"):
        files = data("days") / pattern
        commands = {"`cpu`": situ("cpu", "Days", files), "`node`": situ("node", "Days", files)}
        if pattern == "u_*0.nc":
            commands["xarray"] = xarray(files, "days")
        count = f"{len(list(files.parent.glob(pattern))):,}"
        for reader, run in zip(commands, in_turns(*commands.values())):
            seconds, *messages = numbers(run, 1)
            row(count, reader, f"{seconds:.1f}", f"{messages[0]:.0f}" if reader == "`node`" else "",
                f"{run.seconds:.1f}", f"{run.processor_seconds:.1f}", run.descriptors, f"{run.megabytes:,.0f}")
            count = ""


def link() -> None:
    """run.sh starts this part inside bench/link."""
    path = data("decades.nc")
    expected = measure(*xarray(path, "climatology"))
    heading(f"A file of {stored_megabytes(path):,.0f} MB", "Wall s", "Times faster", "Round trips", "MB moved")
    with tempfile.TemporaryDirectory() as folder:
        fetch = measure("scp", "-q", f"server:{path}", folder)
        row("fetching it with `scp`", f"{fetch.seconds:.1f}", "", "", "")
        os.environ["SITU_CODE_CACHE"] = f"{folder}/code"
        for order, title in (("days", "one loop over the days"), ("months", "a loop for each month")):
            command = situ("node", "--via", "server", "Climatology", path, order)
            for label, run in ((f"{title}, first run", measure(*command)), (title, in_turns(command)[0])):
                check(run, expected)
                trips, moved_bytes = numbers(run, 1)
                row(label, f"{run.seconds:.1f}", f"{fetch.seconds / run.seconds:.1f}", f"{trips:.0f}",
                    f"{moved_bytes / 1e6:.1f}")


PARTS: dict[str, Callable[[], None]] = {part.__name__: part for part in (scans, growth, orders, days, link)}

if __name__ == "__main__":
    PARTS[PART]()
