#!/usr/bin/python3
"""Draws the plots of the docs from the tables that stand beside them. Needs python3-matplotlib."""

from itertools import takewhile
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parent.parent / "docs"


def table(page: str, heading: str) -> list[list[str]]:
    """The heading and the rows of the table whose first cell is `heading`."""
    text = (DOCS / page).read_text()
    lines = takewhile(bool, text[text.index(f"| {heading} |") :].splitlines())
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines if "---" not in line]


def save(name: str, x_label: str, y_label: str) -> None:
    plt.xlabel(x_label)
    plt.ylabel(y_label)
    plt.grid(alpha=0.3)
    plt.savefig(DOCS / name, bbox_inches="tight", metadata={"Date": None, "Creator": None})
    plt.clf()


def plot_speed() -> None:
    for name, precision, milliseconds, *_ in table("speed.md", "`vtest.avi`, every tenth frame")[1:]:
        point, own = (float(milliseconds), float(precision)), name.startswith("subcat")
        plt.semilogx(*point, "o", color="C1" if own else "C0")
        place = {"xytext": (0, 6 if own else -7), "textcoords": "offset points", "va": "bottom" if own else "top"}
        label = name.replace("`", "").removeprefix("Yolo-Fastest, ").replace(", ", "\n")
        plt.annotate(label, point, ha="center", size=9 if own else 7, **place)
    plt.plot([], "o", color="C0", label="Yolo-Fastest, by input and runtime")
    plt.legend(loc="center right")
    plt.xticks(ticks := [3, 5, 10, 20, 30], [str(tick) for tick in ticks])
    plt.minorticks_off()
    plt.margins(0.12, 0.2)
    save("speed.svg", "milliseconds a frame, one thread", "AP on vtest.avi")


def plot_subcategories() -> None:
    heading, *rows = table("paper.md", "K")
    sizes = [int(row[0]) for row in rows]
    for column in (1, 2):
        plt.plot(sizes, [float(row[column]) for row in rows], "o-", label=heading[column])
    plt.xticks(sizes)
    plt.legend()
    save("subcategories.svg", "subcategories, K", "11-point AP on val")


def main() -> None:
    plt.rcParams.update({"figure.figsize": (6.5, 3.2), "svg.fonttype": "none", "svg.hashsalt": "subcat"})
    plot_speed()
    plot_subcategories()


if __name__ == "__main__":
    main()
