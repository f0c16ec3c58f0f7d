//! The keys of `[grid]`. Each solver declares that section itself, with its own kinds of edge.

use super::*;

pub const SIZE: Param = Param::number("size", "Size", "The box, centred on the origin.")
    .per_axis()
    .range(1e-9, 1e9)
    .unit("length")
    .required();
pub const CELLS: Param =
    Param::integer("cells", "Cells", "The spacing is size / cells. By default it is chosen to suit the scene.")
        .per_axis()
        .range(1.0, 1e8)
        .incidental();
pub const ARTEFACT: Param = shown(
    "artefact",
    "Show artefacts",
    Kind::Flag,
    "Lets the run go on where its grid is too coarse or its audit fails. The picture then says so.",
);

pub const fn boundary(choices: &'static [Choice], default: &'static str) -> Param {
    let help = "One for all edges, one an axis, or a `[low, high]` pair an axis.";
    Param::choice("boundary", "Edges", choices, help).arity(Arity::PerSide).default(default)
}
