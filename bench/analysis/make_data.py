#!/usr/bin/python3
"""Usage: make_data.py FOLDER SCALE NAME...

Writes those of the named inputs of programs/ that are missing, and skips other names. Each has 30 to 60 MB times SCALE,
which multiplies its first dimension. The values are synthetic, and depend only on the name and the scale.
"""
import datetime
import pathlib
import sys
import zlib
from typing import Callable

import numpy as np

Random = np.random.RandomState


def temperature(random: Random, scale: int) -> np.ndarray:
    """Degrees Celsius by day, latitude and longitude, with gaps."""
    latitudes = np.radians(np.linspace(-88.75, 88.75, 72))[:, None]
    days = np.empty((1460 * scale, 72, 144), "f4")
    for number, day in enumerate(days):
        season = 12 * np.sin(latitudes) * np.sin(2 * np.pi * number / 365)
        day[:] = -15 + 44 * np.cos(latitudes) + season + random.normal(0, 3, day.shape)
        day[random.random_sample(day.shape) < 0.005] = np.nan
    return days


def film(random: Random, scale: int) -> np.ndarray:
    """Frames of bright discs on noise."""
    frames = random.randint(10, 70, (160 * scale, 512, 512), "u1")
    y, x = np.mgrid[-12:12, -12:12]
    for frame in frames:
        for top, left in random.randint(0, 512 - 24, (random.randint(40, 80), 2)):
            frame[top : top + 24, left : left + 24][np.hypot(y, x) < random.uniform(1, 12)] = random.randint(140, 256)
    return frames


def genome(random: Random, scale: int) -> np.ndarray:
    """Letters, with runs of N, and one site for a primer near the end."""
    bases = np.frombuffer(b"ACGT", "u1")[random.randint(0, 4, 40_000_000 * scale, "u1")]
    for start in random.randint(0, len(bases), 50 * scale):
        bases[start : start + 1000] = ord("N")
    bases[-100_024:-100_000] = np.frombuffer(b"AGAGTTTGATCATGGCTCAGGATG", "u1")
    return bases


def genotypes(random: Random, scale: int) -> np.ndarray:
    """Copies of the rarer allele, by variant and sample."""
    variants = np.empty((40_000 * scale, 1000), "i1")
    for variant in variants:
        variant[:] = random.binomial(2, random.uniform(0.1, 0.5), len(variant))
    return variants


def traces(random: Random, scale: int) -> np.ndarray:
    """Counts by station and sample. Four earthquakes reach each station a little later than the one before."""
    stations = np.empty((96 * scale, 120_000), "i4")
    time = np.arange(1500)
    for number, station in enumerate(stations):
        station[:] = random.normal(0, 200, len(station))
        for start in np.array([15_000, 48_000, 70_000, 101_000]) + 9 * (number % 96):
            station[start : start + len(time)] += (4000 * np.exp(-time / 300) * np.sin(time / 3)).astype("i4")
    return stations


def prices(random: Random, scale: int) -> np.ndarray:
    """Closing prices by stock and day."""
    volatility = random.uniform(0.005, 0.03, (2000 * scale, 1))
    return 100 * np.exp(np.cumsum(volatility * random.normal(0, 1, (len(volatility), 2520)), axis=1))


def trades(random: Random, scale: int) -> np.ndarray:
    """Rows of milliseconds, symbol, cents and shares. One near the end is out of order."""
    count = 1_250_000 * scale
    times = np.sort(random.randint(0, 6 * 3_600_000, count))
    times[-5000] -= 60_000
    symbols = random.randint(0, 200, count)
    cents = 1000 + 150 * symbols + random.randint(0, 100, count)
    return np.stack([times, symbols, cents, random.geometric(0.005, count)], axis=1).astype("i8")


def exposures(random: Random, scale: int) -> np.ndarray:
    """Photon counts of one field, by exposure, with cosmic rays."""
    sky = 400 + 20 * np.minimum(random.pareto(2, (1024, 1024)), 500)
    frames = np.empty((20 * scale, *sky.shape), "i2")
    for frame in frames:
        frame[:] = random.normal(sky, np.sqrt(sky))
        frame[random.random_sample(sky.shape) < 0.001] = 30_000
    return frames


def catalogue(random: Random, scale: int) -> np.ndarray:
    """Rows of right ascension, declination, flux and its error."""
    count = 1_250_000 * scale
    flux = 100 * (1 + random.pareto(1.5, count))
    declination = np.degrees(np.arcsin(random.uniform(-1, 1, count)))
    return np.stack([random.uniform(0, 360, count), declination, flux, np.sqrt(flux)], axis=1)


def labels(_: Random, scale: int) -> np.ndarray:
    """The class of each row of the features."""
    return Random(0).randint(0, 6, 300_000 * scale, "i1")


def features(random: Random, scale: int) -> np.ndarray:
    """Points around a centre for each class."""
    points = random.normal(0, 0.6, (6, 32)).astype("f4")[labels(random, scale)]
    return points + random.normal(0, 1, points.shape).astype("f4")


def write_rain(random: Random, scale: int, folder: pathlib.Path) -> None:
    """A file of millimetres for each day."""
    folder.mkdir(exist_ok=True)
    for day in range(120 * scale):
        date = datetime.date(2020, 1, 1) + datetime.timedelta(day)
        np.save(folder / f"{date}.npy", random.exponential(random.uniform(0.5, 4), (250, 400)).astype("f4"))


MAKERS: dict[str, Callable[[Random, int], np.ndarray]] = {
    f"{maker.__name__}.npy": maker
    for maker in (temperature, film, genome, genotypes, traces, prices, trades, exposures, catalogue, labels, features)
}


def main(folder: pathlib.Path, scale: int, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (folder / name).exists() or (name != "rain" and name not in MAKERS):
            continue
        random = Random(zlib.crc32(name.encode()))
        unfinished = folder / f"unfinished-{name}"
        if name == "rain":
            write_rain(random, scale, unfinished)
        else:
            np.save(unfinished, MAKERS[name](random, scale))
        unfinished.rename(folder / name)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
