//! The ready-made imprints, potentials and instruments of the palette. A height of a/h² stops every wave that is resolved.

use crate::scene::{Icon, Tool};

pub const IMPRINTS: &[Tool] = &[
    Tool::new(
        "packet",
        "Wave packet",
        Icon::Pulse,
        "kind = 'packet', width = '=min(L/12, 24*h)', amplitude = 1, wave_vector = ['=0.4/h', 0, 0]",
    ),
    Tool::new(
        "soliton",
        "Bright soliton",
        Icon::Soliton,
        "kind = 'bright_soliton', width = '=8*h', wave_vector = ['=0.1/h']",
    )
    .axes(1, 1),
    Tool::new("dip", "Dark soliton", Icon::Dip, "kind = 'dark_soliton', mach = 0.3"),
    Tool::new("vortex", "Vortex", Icon::Anticlockwise, "kind = 'vortex'").axes(2, 2),
    Tool::new("antivortex", "Antivortex", Icon::Clockwise, "kind = 'vortex', charge = -1").axes(2, 2),
    Tool::new("vortex", "Vortex line", Icon::Anticlockwise, "kind = 'vortex', direction = [0, 0, 1]").axes(3, 3),
    Tool::new("pair", "Vortex pair", Icon::Pair, "kind = 'vortex_pair', radius = '=8*h'").axes(2, 3),
    Tool::new("ring", "Vortex ring", Icon::Ring, "kind = 'vortex_ring', radius = '=L/5'").axes(3, 3),
    Tool::new("gas", "Random vortices", Icon::Swirls, "kind = 'vortex_gas'").axes(2, 3),
];

pub const BUTTONS: &[Tool] = &[Tool::unplaced(
    "button",
    "Button",
    "label = 'Send a packet', kind = 'packet', width = '=min(L/12, 24*h)', amplitude = 1",
)];

pub const OBSTACLES: &[Tool] =
    &[Tool::new("obstacle", "Soft obstacle", Icon::Bump, "radius = '=6*h', height = '=0.3*a/h^2 + 2*abs(s)'")];

pub const LANDSCAPES: &[Tool] = &[
    Tool::new("trap", "Harmonic well", Icon::Well, "kind = 'harmonic', frequency = '=min(1.6*a/(h*L), 400*a/L^2)'"),
    Tool::new("step", "Step", Icon::Step, "kind = 'step', direction = [1, 0, 0], height = '=0.12*a/h^2'"),
    Tool::new(
        "lattice",
        "Lattice",
        Icon::Lattice,
        "kind = 'lattice', spacing = ['=12*h', '=12*h', '=12*h'], height = '=0.15*a/h^2'",
    ),
    Tool::new("nucleus", "Coulomb centre", Icon::Funnel, "kind = 'coulomb', strength = '=0.25*a/h'"),
    Tool::brush(
        "curve",
        "Draw the potential",
        Icon::Pen,
        "kind = 'curve', points = [['=-L/8', 0], ['=L/8', '=0.3*a/h^2']]",
    )
    .axes(1, 1),
];

pub const DETECTORS: &[Tool] = &[
    Tool::new(
        "screen",
        "Detecting screen",
        Icon::Hits,
        "kind = 'screen', from = [0, '=-L/4', '=-L/4'], to = [0, '=L/4', '=L/4']",
    )
    .axes(2, 3),
    Tool::unplaced("dots", "Detections from |ψ|²", "kind = 'density', rate = '=a/h^2'"),
];

pub const MEASUREMENTS: &[Tool] = &[
    Tool::unplaced("position", "Of position", "observable = 'position'"),
    Tool::unplaced("momentum", "Of momentum", "observable = 'momentum'"),
    Tool::unplaced("energy", "Of energy", "observable = 'energy'"),
    Tool::unplaced("spin", "Of spin", "observable = 'spin'"),
];

pub const LEVELS: &[Tool] = &[Tool::unplaced("level", "Level", "number = 1")];

pub const WALLS: &[Tool] = &[
    Tool::new("barrier", "Barrier", Icon::Box, "shape = 'box', size = ['=5*h'], height = '=0.18*a/h^2'").axes(1, 1),
    Tool::new("block", "Block", Icon::Box, "shape = 'box', size = ['=L/12', '=L/3', '=L/3'], height = '=a/h^2'")
        .axes(2, 3),
    Tool::new("ball", "Ball or disc", Icon::Ball, "shape = 'ball', radius = '=L/12', height = '=a/h^2'").axes(2, 3),
    Tool::new(
        "lens",
        "Lens",
        Icon::Lens,
        "shape = 'lens', radius = '=L/4', curvature = '=2/L', conic = -1, height = '=-0.2*a/h^2'",
    )
    .axes(2, 3),
    Tool::new(
        "slits",
        "Wall with slits",
        Icon::Slits,
        "shape = 'slits', thickness = '=4*h', slit_width = '=10*h', slit_spacing = '=28*h', height = '=a/h^2'",
    )
    .axes(2, 3),
    Tool::brush("wall", "Paint a wall", Icon::Brush, "height = '=a/h^2'"),
    Tool::brush("well", "Paint a well", Icon::Spray, "height = '=-0.2*a/h^2'"),
    Tool::brush("gap", "Erase", Icon::Eraser, "height = 0"),
];

pub const REGIONS: &[Tool] = &[Tool::unplaced("region", "Region", "inside = 'x > 0'")];
