"""Draws the two tables under "Against the peers" in docs/results.md. Needs matplotlib.

Usage: python -m benchmarks plots
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

DOCS = Path(__file__).parent.parent / "docs"
OURS, THEIRS, SHORT = "#2563a8", "#a8b0ba", "#c2571a"
GOAL = 2


def table(heading: str) -> list[list[str]]:
    """The rows of the table whose first column has this heading."""
    rest = (DOCS / "results.md").read_text("utf-8").partition(f"\n| {heading} |")[2]
    lines = rest.partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]


def draw_speed(axes: Axes) -> None:
    rows = table("speed")
    ratios = np.array([float(row[2].removesuffix("x")) for row in rows])
    labels = [f"{job}\nagainst {peer}" for job, peer, *_ in rows]
    bars = axes.barh(labels, ratios - 1, left=1, color=np.where(ratios >= GOAL, OURS, SHORT))
    axes.bar_label(bars, [row[2] for row in rows], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.axvline(GOAL, color="black", linewidth=0.8, linestyle=":")
    axes.set(
        xscale="log", xlim=(0.125, 2 * ratios.max()), xlabel="times as fast; the goal is dotted"
    )
    axes.xaxis.set_major_formatter("{x:g}x")


def draw_quality(axes: Axes) -> None:
    rows = table("quality")
    places = np.arange(len(rows))
    for shift, column, colour, name in (-0.2, 1, OURS, "wikisense"), (0.2, 3, THEIRS, "the other"):
        scores = [float(row[column]) for row in rows]
        bars = axes.barh(places + shift, scores, 0.4, color=colour, label=name)
        axes.bar_label(bars, [row[column] for row in rows], padding=3)
    axes.set_yticks(places, [f"{row[0]}\nagainst {row[2]}" for row in rows])
    axes.set(xlim=(0, 1.05), xlabel="each row's own measure; higher is better")
    axes.legend(loc="lower right", frameon=False)


def main() -> None:
    plt.rcParams.update({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False})
    for name, draw in ("speed", draw_speed), ("quality", draw_quality):
        figure, axes = plt.subplots(figsize=(8, 0.8 + 0.42 * len(table(name))), layout="tight")
        draw(axes)
        axes.invert_yaxis()
        figure.savefig(DOCS / "images" / f"{name}.png", dpi=110)


if __name__ == "__main__":
    main()
