mod audit;
mod collisions;
mod densities;
mod diagnostics;
mod edges;
mod faint;
mod inflow;
mod input;
mod loading;
mod matter;
mod monitors;
mod orbits;
mod physics;
mod properties;
mod scheme;
mod space;
mod static_fields;
mod steering;

/// Three unlike species, hot enough to be relativistic, in fields of every component.
const MIXTURE: &str = r#"
    solver = "pic"
    variables = { cells = 37, k = "2*pi/(0.1*cells)" }
    grid = { size = ["0.1*cells"], cells = ["cells"] }
    probe = [{ name = "gauss", quantity = "gauss_residual" }]
    time = { sample_every = 20 }
    laser = []
    curve = []
    phase_space = {}
    [pic]
    background_b = [0.3, -0.2, 0.5]
    initial = { ex = 0.01, ey = "0.05*cos(k*x)", ez = "0.03*sin(2*k*x)", bx = 0.1, by = "0.04*sin(k*x)", bz = 0.02 }
    [[species]]
    name = "electrons"
    per_cell = 9
    thermal = [0.8, 0.3, 0.5]
    loading = "random"
    displacement = ["0.03*sin(k*x)"]
    [[species]]
    name = "ions"
    charge = 2
    mass = 7
    density = 0.3
    per_cell = 4
    thermal = 0.05
    kick = ["0.1*cos(k*x)", 0.02, "0.1*sin(k*x)"]
    [[species]]
    name = "beam"
    density = 0.1
    per_cell = 1
    drift = [-0.98, 0.1, 0]
"#;

/// The same on a plane of oblong cells.
const PLANE: &str = r#"
    solver = "pic"
    variables = { nx = 19, ny = 13, k = "2*pi/(0.1*nx)", q = "2*pi/(0.13*ny)" }
    grid = { size = ["0.1*nx", "0.13*ny"], cells = ["nx", "ny"] }
    probe = [{ name = "gauss", quantity = "gauss_residual" }]
    time = { sample_every = 10 }
    laser = []
    curve = []
    phase_space = {}
    [pic]
    background_b = [0.3, -0.2, 0.5]
    smoothing = 0
    initial = { ex = "0.02*sin(k*x + q*y)", ez = "0.03*cos(k*x - q*y)", bx = "0.1*cos(q*y)", by = 0.04, bz = "0.02*sin(k*x)" }
    [[species]]
    name = "electrons"
    per_cell = 5
    thermal = [0.8, 0.6, 0.5]
    loading = "random"
    displacement = ["0.03*sin(k*x)", "0.02*cos(q*y + k*x)"]
    [[species]]
    name = "ions"
    charge = 2
    mass = 7
    density = 0.3
    per_cell = 2
    drift = [-0.7, 0.65, 0.1]
"#;
