"""The plots of a report. Unsolved runs are always drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from consist.drawing.canvas import PALETTE, logarithmic
from consist.runs import figures
from consist.runs.figures import Row, grouped

_FLOOR = 1e-4  # seconds


def _name(text: str) -> str:
    """Legends skip labels that start with an underscore, and SVG cannot hold control characters."""
    return " " * text.startswith("_") + "".join(c if c.isprintable() else "?" for c in text)


def cactus(axes: Any, times: Mapping[str, Sequence[float]]) -> None:
    """From each solver's times, infinite where it gave no answer."""
    for name, own in times.items():
        solved = sorted(max(seconds, _FLOOR) for seconds in own if seconds < np.inf)
        axes.plot(
            range(1, len(solved) + 1),
            solved,
            marker="o" if len(solved) < 150 else "",
            markersize=3,
            label=f"{_name(name)} ({len(solved)} of {len(own)})",
        )
    axes.set(xlabel="instances solved", ylabel="seconds for each", xlim=(0, 1.02 * max(map(len, times.values()))))
    if any(min(own) < np.inf for own in times.values()):
        logarithmic(axes, "y")
    axes.legend()


def _shown(row: Row) -> float:
    return max(row.seconds if row.solved else row.time_limit or row.seconds, _FLOOR)


def scatter(axes: Any, first: Sequence[Row], second: Sequence[Row]) -> None:
    other = {(row.instance, row.seed): row for row in second}
    pairs = [(row, other[row.instance, row.seed]) for row in first if (row.instance, row.seed) in other]
    kinds = {"yes": "o", "no": "s", "unsolved by one or both": "x"}
    for kind, marker in kinds.items():
        own = [(a, b) for a, b in pairs if (a.answer if a.solved and b.solved else "unsolved by one or both") == kind]
        if own:
            axes.scatter(
                [_shown(a) for a, _ in own], [_shown(b) for _, b in own], s=18, marker=marker, alpha=0.7, label=kind
            )
    ends = [function(map(_shown, [*first, *second])) * factor for function, factor in ((min, 0.7), (max, 1.4))]
    axes.plot(ends, ends, color="#999999", linewidth=0.8)
    axes.set(xlabel=f"{_name(first[0].engine)}, seconds", ylabel=f"{_name(second[0].engine)}, seconds")
    logarithmic(axes, "xy")
    if pairs:
        axes.legend()


def scaling(axes: Any, rows: Sequence[Row]) -> None:
    for number, (engine, own) in enumerate(grouped(rows, lambda row: row.engine).items()):
        colour, fit = PALETTE[number % len(PALETTE)], figures.growth(own)
        for solved, marker, label in ((True, "o", f"{_name(engine)}"), (False, "^", f"{_name(engine)}, unsolved")):
            if part := [row for row in own if row.solved == solved]:
                label += f": {str(fit).split(';')[0]}" if fit and solved else ""
                axes.scatter(
                    [row.parameters["size"] for row in part],
                    list(map(_shown, part)),
                    s=16 if solved else 45,
                    marker=marker,
                    color=colour,
                    alpha=0.6,
                    label=label,
                )
        if fit:
            known = [size for size, seconds in figures.medians(own).items() if seconds < np.inf]
            sizes = np.linspace(min(known), max(known), 50)
            axes.plot(sizes, fit.at(sizes), color=colour, linewidth=1)
    axes.set(xlabel="size n", ylabel="seconds")
    logarithmic(axes, "y")
    axes.legend()


def transition(axes: Any, settings: Mapping[str, Sequence[Row]]) -> None:
    """The band spans what the unsolved instances could make of the share."""
    for setting, rows in settings.items():
        shares = figures.shares_of_yes(rows)
        low, high = np.array(list(shares.values())).T
        (line,) = axes.plot(list(shares), (low + high) / 2, marker="o", markersize=4, label=_name(setting))
        axes.fill_between(list(shares), low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    axes.axhline(0.5, color="#999999", linewidth=0.8)
    axes.set(xlabel="sets a point", ylabel="share of instances that are yes", ylim=(-0.03, 1.03))
    axes.legend()
