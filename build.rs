//! Shaders and assets are embedded by folder, so a new file must trigger a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=shaders");
}
