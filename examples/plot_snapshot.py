"""Plots a field of a snapshot, with any particles over it.

    fieldscope run double-slit --out slit
    python examples/plot_snapshot.py slit/state.npz ez --out slit.png
"""

import argparse

import matplotlib.pyplot as plt
import numpy as np


def plot(path: str, name: str | None) -> None:
    state = np.load(path)
    # A field is an array that has coordinates.
    fields = [key for key in state if f"{key}_x" in state]
    name = name or max(fields, key=lambda key: np.abs(state[key]).max())
    if name not in fields:
        raise SystemExit(f"{path} has no field {name}; it has {', '.join(fields)}")

    values, label = state[name], name
    if np.iscomplexobj(values):
        values, label = np.abs(values) ** 2, f"|{name}|²"
    if values.ndim == 3:
        values = values[len(values) // 2]  # The middle of z.

    _, axes = plt.subplots(layout="constrained")
    axes.set(title=f"t = {state['time']:.4g}", xlabel="x", ylabel=label if values.ndim == 1 else "y")
    if values.ndim == 1:
        axes.plot(state[f"{name}_x"], values)
        return
    reach = np.abs(values).max()
    colours = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach} if values.min() < 0 else {}
    plt.colorbar(axes.pcolormesh(state[f"{name}_x"], state[f"{name}_y"], values, **colours), label=label)
    axes.set_aspect("equal")
    for key in state:
        if key.endswith("_position") and not key.startswith("_state/"):
            axes.plot(*state[key][:, :2].T, "k,")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshot")
    parser.add_argument("field", nargs="?", help="by default the strongest")
    parser.add_argument("--out", help="a picture to write, instead of opening a window")
    arguments = parser.parse_args()
    plot(arguments.snapshot, arguments.field)
    if arguments.out:
        plt.savefig(arguments.out, dpi=150)
    else:
        plt.show()
