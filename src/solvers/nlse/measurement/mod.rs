//! Measurement: detections that build up dot by dot, and measurements that collapse the state. Both draw by Born's rule,
//! on the GPU, from numbers that depend only on the seed and on how many have been drawn.

mod collapse;
pub mod laboratory;
pub mod outputs;
mod tally;
