"""The plots, as small SVG files that are the same whenever they are drawn from the same results."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .results import Results, label, time_of
from .tables import count, number, times

Axes = Any  # Matplotlib's, which the type checker need not have installed.
Data = TypeVar("Data")

COLOURS = {"throng": "#0072b2", "box3d": "#e69f00", "jolt": "#009e73", "bullet": "#cc79a7"}
SHADES = ["#c6dbef", "#9ecae1", "#4292c6", "#08519c"]


def save(file: Path, draw: Callable[[Axes, Data], None], results: Data) -> None:
    import matplotlib  # type: ignore[import-not-found, unused-ignore]
    from matplotlib.figure import Figure  # type: ignore[import-not-found, unused-ignore]

    style = {"svg.fonttype": "none", "svg.hashsalt": "throng", "font.size": 9, "legend.frameon": False}
    with matplotlib.rc_context(style | {"axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure(figsize=(7.5, 3.2), layout="constrained")
        axes = figure.subplots()
        draw(axes, results)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        figure.savefig(file, metadata={"Date": None, "Creator": None} if file.suffix == ".svg" else None)


def bars(
    axes: Axes, groups: list[str], series: list[tuple[str, str, list[float]]], text: Callable[[float], str]
) -> None:
    """Each series is a name, a colour, and one value for each group."""
    width = 0.84 / len(series)
    for i, (name, colour, values) in enumerate(series):
        places = [group + (i - (len(series) - 1) / 2) * width for group in range(len(groups))]
        drawn = axes.bar(places, values, width, label=label(name), color=colour)
        axes.bar_label(drawn, [text(value) for value in values], fontsize=7)
    axes.set_xticks(range(len(groups)), groups)


def set_title(axes: Axes, results: Results) -> None:
    axes.set_title(f"{results.plan.bodies:,} bodies, {count(results.plan.threads, 'thread')}")


def use_log_axes(axes: Axes, x: str, y: str) -> None:
    axes.set(xscale="log", yscale="log", xlabel=x, ylabel=y)
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        axis.get_major_locator().set_params(subs=(1,) if high / low > 200 else (1, 2, 5))
        axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
        axis.set_minor_formatter(lambda *_: "")
    axes.grid(alpha=0.25)


def race(axes: Axes, results: Results) -> None:
    scenes = results.plan.scenes
    series = [(e, COLOURS[e], [results.ms(scene=s, engine=e) for s in scenes]) for e in results.values("engine")]
    bars(axes, scenes, series, number)
    axes.set_ylabel("ms per step (less is better)")
    set_title(axes, results)


def lanes(axes: Axes, results: Results) -> None:
    scenes, isas = results.plan.scenes, results.values("isa")
    series = [
        (isa, shade, [results.ms(scene=s, isa="scalar") / results.ms(scene=s, isa=isa) for s in scenes])
        for isa, shade in zip(isas, SHADES[-len(isas) :], strict=True)
    ]
    bars(axes, scenes, series, times)
    axes.set_ylabel("speed of the whole step over scalar")
    set_title(axes, results)


def sizes(axes: Axes, results: Results) -> None:
    for i, scene in enumerate(results.plan.scenes):
        for threads in results.values("threads", scene=scene):
            counts = results.values("bodies", scene=scene, threads=threads)
            ms = [results.ms(scene=scene, threads=threads, bodies=bodies) for bodies in counts]
            name = f"{scene}, {count(threads, 'thread')}"
            axes.plot(counts, ms, "o--" if threads == 1 else "o-", color=f"C{i}", label=name)
    use_log_axes(axes, "bodies", "ms per step")


def substeps(axes: Axes, results: Results) -> None:
    for i, scene in enumerate(results.plan.scenes):
        for engine in results.values("engine"):
            counts = results.values("substeps", engine=engine)
            runs = [results.best(scene=scene, engine=engine, substeps=passes) for passes in counts]
            points = [(time_of(run), 1000 * run["mean_depth"]) for run in runs]
            line = ["o-", "s--", "^:"][i % 3]
            axes.plot(*zip(*points, strict=True), line, color=COLOURS[engine], label=f"{label(engine)}, {scene}")
            for passes, point in zip(counts, points, strict=True):
                axes.annotate(passes, point, xytext=(4, 4), textcoords="offset points", fontsize=7)
    use_log_axes(axes, "ms per step, with the substeps beside each point", "mean overlap, mm")
    set_title(axes, results)
