//! What stands behind a field of a condensate.

/// What the solver has to bring up to date before a field is read. A first number is that of a component.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    State(usize),
    NormSums(usize),
    /// The weights of the region with this number, or else the exact solution.
    Formula(usize, Option<usize>),
    Powers(usize),
    Spectrum(usize),
    /// The Fourier transforms of all components.
    Waves,
    Diagram,
    SpinSums,
    /// With the level that is asked for.
    Levels(usize),
    Sheet,
    /// That of the instrument with this number.
    Tally(usize),
    Particle,
}

/// The rows of a recording: a space-time diagram, or the trail on the Bloch sphere.
pub const ROWS: u32 = 256;
