"""Usage: chart.py start-up|speed-up BENCH.jsonl... >docs/NAME.svg. Draws one of the manual's charts."""

import fileinput
import json
import math
import statistics
import sys
from typing import Any

WAYS = {"online, cold": ("source", "#8a8f98"), "portable, cold": ("portable image", "#e0a030"),
        "native, cold": ("native image", "#2470b8")}
DRIVERS = {"pocl3": "PoCL 3.1", "pocl7": "PoCL 7.1", "intel": "Intel CPU", "nvidia": "NVIDIA"}
KINDS = ["products", "matrix times vector", "column statistics", "distances and filters", "stencils", "elementwise"]
COLOURS = {"nvidia": "#3a9a4a", "pocl7": "#2470b8", "pocl3": "#8fb8e0", "intel": "#e0a030"}
LEFT, TOP, DECADE, DECADES, ROW = 170, 64, 130, 4, 30


def position(value: float, decade: float = DECADE) -> float:
    return round(LEFT + decade * math.log10(value), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="6" fill="{colour}" fill-opacity="0.85"/>'


def line(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="#ddd"/>'


def draw(title: str, legend: dict[str, str], ticks: dict[float, str], rows: dict[str, dict[str, float]]) -> str:
    """Each row maps labels of the legend to positions."""
    right, bottom = max(ticks), TOP + ROW * len(rows)
    shapes = [text(10, 20, title)]
    for index, (label, colour) in enumerate(legend.items()):
        shapes += [dot(LEFT + 130 * index, 42, colour), text(LEFT + 130 * index + 12, 46, label)]
    for x, tick in ticks.items():
        shapes += [line(x, TOP, x, bottom), text(x, bottom + 18, tick, "middle")]
    for index, (name, dots) in enumerate(rows.items()):
        y = TOP + ROW * (index + 0.5)
        shapes += [line(LEFT, y, right, y), text(LEFT - 20, y + 4, name, "end")]
        shapes += [dot(x, y, legend[label]) for label, x in dots.items()]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{right + 40}" height="{bottom + 30}" '
            'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
            + "\n".join(shapes) + "\n</svg>")


def start_up(records: list[dict[str, Any]]) -> str:
    rows: dict[str, dict[str, float]] = {}
    for record in records:
        if record["benchmark"] == "startup" and record["subject"] in WAYS and record["problem"] in ("vadd", "basic"):
            name = f'{DRIVERS[record["driver"]]}, {record["problem"]}.cl'
            rows.setdefault(name, {})[WAYS[record["subject"]][0]] = position(record["median"])
    return draw("From an open context to the first finished launch, with cold caches", dict(WAYS.values()),
                {position(10**power): f"{10**power} ms" for power in range(DECADES + 1)}, rows)


def speed_up(records: list[dict[str, Any]]) -> str:
    rows: dict[str, dict[str, float]] = {kind: {} for kind in KINDS}
    for driver in COLOURS:
        ratios = [record["ratio"] for record in records if record["benchmark"] == "plain"
                  and record["driver"] == driver and record["subject"].startswith("speed-up")]
        # Each half of the benchmark has two kernels of each kind, at two sizes.
        for index, kind in enumerate(KINDS if ratios else []):
            own = [ratio for place, ratio in enumerate(ratios) if place // 4 % len(KINDS) == index]
            rows[kind][DRIVERS[driver]] = position(statistics.geometric_mean(own), 3 * DECADE)
    return draw("Plainly written kernels: speed against the driver's own build",
                {DRIVERS[driver]: colour for driver, colour in COLOURS.items()},
                {position(times, 3 * DECADE): f"{times}x" for times in (1, 2, 3, 5, 10, 20)}, rows)


if __name__ == "__main__":
    chart = {"start-up": start_up, "speed-up": speed_up}[sys.argv[1]]
    print(chart([json.loads(record) for record in fileinput.input(sys.argv[2:])]))
