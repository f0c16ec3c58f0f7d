//! The ready-made objects and sources of the palette.

use crate::scene::{Icon, Tool};

const BOTH: (&str, &str) = ("fdtd.polarization", "both");

pub const OBJECTS: &[Tool] = &[
    Tool::new("block", "Glass block", Icon::Box, "shape = 'box', size = ['=L/5', '=L/3', '=L/3'], index = 1.5"),
    Tool::new("ball", "Glass ball or disc", Icon::Ball, "shape = 'ball', radius = '=L/8', index = 1.5"),
    Tool::new("rod", "Glass rod", Icon::Cylinder, "shape = 'cylinder', radius = '=L/10', length = '=L/2', index = 1.5")
        .axes(3, 3),
    Tool::new(
        "lens",
        "Lens",
        Icon::Lens,
        "shape = 'lens', radius = '=L/4', curvature = '=2/L', conic = -1, index = 1.5",
    ),
    Tool::new("prism", "Prism", Icon::Prism, "shape = 'prism', side = '=L/2.5', index = 1.5"),
    Tool::new(
        "polygon",
        "Glass polygon",
        Icon::Polygon,
        "shape = 'polygon', index = 1.5, \
         points = [['=-L/10', '=-L/8'], ['=L/10', '=-L/8'], ['=L/6', '=L/20'], [0, '=L/6'], ['=-L/6', '=L/20']]",
    ),
    Tool::new("mirror", "Flat mirror", Icon::Mirror, "shape = 'mirror', radius = '=L/5', thickness = '=4*h'"),
    Tool::new(
        "dish",
        "Parabolic mirror",
        Icon::Parabola,
        "shape = 'parabola', radius = '=L/4', focal_length = '=L/4', thickness = '=4*h'",
    ),
    Tool::new(
        "slits",
        "Wall with slits",
        Icon::Slits,
        "shape = 'slits', thickness = '=4*h', slit_width = '=L/20', slit_spacing = '=L/5'",
    ),
    Tool::new(
        "crystal",
        "Photonic crystal",
        Icon::Crystal,
        "shape = 'cylinder', radius = '=L/80', count = [5, 9, 1], pitch = '=L/16', index = 3",
    ),
    Tool::new(
        "region",
        "Glass region by formula",
        Icon::Region,
        "shape = 'region', inside = 'hypot(x, y) < 1 + 0.2*cos(5*atan2(x, y))', scale = '=L/8', index = 1.5",
    ),
    // A quarter of a wave thick, it reflects half of the light whose E lies along z.
    Tool::new(
        "splitter",
        "Beam splitter",
        Icon::Splitter,
        "shape = 'box', size = ['=wavelength/6.84', '=L/2.5', '=L/2.5'], angle = -45, index = 1.85",
    ),
    Tool::new(
        "polariser",
        "Polariser",
        Icon::Polarizer,
        "shape = 'box', size = ['=2*wavelength', '=L/2.5', '=L/2.5'], crystal = { conductivity = '=5/wavelength', axis = [0, 1, 1] }",
    )
    .in_plane(BOTH.0, BOTH.1),
    Tool::new(
        "plate",
        "Quarter-wave plate",
        Icon::WavePlate,
        "shape = 'box', size = ['=2.5*wavelength', '=L/2.5', '=L/2.5'], index = 1.2, crystal = { epsilon = 1.69, axis = [0, 1, 1] }",
    )
    .in_plane(BOTH.0, BOTH.1),
    Tool::new("electrode", "Electrode", Icon::Electrode, "shape = 'box', size = ['=L/3', '=4*h', '=L/3'], voltage = '=voltage'"),
    Tool::new("metal", "Metal ball or disc", Icon::Metal, "shape = 'ball', radius = '=L/10', conductor = true"),
    Tool::new("wire", "Wire with a current", Icon::Wire, "shape = 'cylinder', radius = '=L/30', current = '=current'"),
    Tool::new(
        "coil",
        "Coil",
        Icon::Coil,
        "shape = 'coil', radius = '=L/8', length = '=L/4', thickness = '=3*h', current = '=2*current'",
    ),
    Tool::new(
        "magnet",
        "Magnet",
        Icon::Magnet,
        "shape = 'box', size = ['=L/3', '=L/9', '=L/9'], magnetization = ['=8*current/L', 0]",
    ),
    Tool::new("iron", "Iron", Icon::Iron, "shape = 'box', size = '=L/6', mu = 100"),
    Tool::brush("glass", "Paint glass", Icon::Brush, "index = 1.5"),
    Tool::brush("metal", "Paint metal", Icon::Pen, "conductor = true"),
    Tool::brush("absorber", "Paint absorber", Icon::Spray, "conductivity = '=0.15/h'"),
    Tool::brush("gap", "Erase", Icon::Eraser, "index = 1"),
];

pub const CHARGES: &[Tool] = &[
    Tool::new("plus", "Positive charge", Icon::Positive, "charge = '=charge'").inherits(&["radius"]),
    Tool::new("minus", "Negative charge", Icon::Negative, "charge = '=-charge'").inherits(&["radius"]),
];

const TUNING: &[&str] = &["wavelength", "frequency"];

pub const SOURCES: &[Tool] = &[
    Tool::new("point", "Point source", Icon::Ripples, "kind = 'point', wavelength = '=18*h'").inherits(TUNING),
    Tool::new("line", "Line source", Icon::Antenna, "kind = 'line', size = [0, '=L/4', 0], wavelength = '=18*h'")
        .inherits(TUNING),
    Tool::new("wave", "Plane wave", Icon::PlaneWave, "kind = 'plane_wave', wavelength = '=18*h'").inherits(TUNING),
    Tool::new("beam", "Gaussian beam", Icon::Beam, "kind = 'gaussian_beam', waist = '=L/8', wavelength = '=18*h'")
        .inherits(TUNING),
    Tool::new(
        "pulse",
        "Laser pulses",
        Icon::Pulse,
        "kind = 'gaussian_beam', waist = '=L/8', wavelength = '=18*h', duration = '=25*h', repeat = '=250*h + L'",
    )
    .inherits(TUNING),
    Tool::new("lamp", "White lamp", Icon::Lamp, "kind = 'gaussian_beam', waist = '=L/8', spectrum = 'white'"),
    Tool::new(
        "mode",
        "Mode of a waveguide",
        Icon::Guide,
        "kind = 'mode', size = [0, '=L/3', '=L/3'], wavelength = '=18*h'",
    )
    .inherits(TUNING),
];
