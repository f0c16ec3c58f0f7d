//! The boundary conditions of every solver. Each offers those that it has.

use super::schema::{Choice, Word, words};

words! {
    pub enum Boundary {
        Periodic = "periodic" => "Periodic",
        /// A perfectly matched layer, backed by a conductor.
        Pml = "pml" => "Absorbing",
        /// A perfect electric conductor.
        Pec = "pec" => "Conducting",
        /// The same, which also reflects particles.
        Reflecting = "reflecting" => "Reflecting",
        /// The Silver–Müller condition for fields, an exit for particles, and a free edge for a fibre bundle.
        Open = "open" => "Open",
        /// Dirichlet: ψ = 0.
        Zero = "zero" => "Hard wall",
        /// Modulus-squared Dirichlet: |ψ|² keeps its value.
        Msd = "msd" => "Steady background",
        /// Dirichlet: ψ keeps its value.
        Fixed = "fixed" => "Fixed value",
        /// A complex absorbing potential.
        Absorbing = "absorbing" => "Absorbing",
    }
}

impl Boundary {
    pub const fn choice(self) -> Choice {
        Self::CHOICES[self as usize]
    }
}
