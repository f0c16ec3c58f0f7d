//! Poisson's equation, −∇·ε∇u = ρ, in one to three dimensions, as a network of conductances between a lattice's nodes.
//! The GPU solves it in f32, by conjugate gradients with a multigrid preconditioner.

mod conjugate_gradient;
mod multigrid;
mod network;
mod refinement;
#[cfg(test)]
mod tests;

use crate::gpu::Shader;
pub use conjugate_gradient::ConjugateGradient;
pub use network::Network;

pub fn shaders() -> Vec<Shader> {
    multigrid::shaders().into_iter().chain(conjugate_gradient::shaders()).collect()
}
