//! Rebuilds when a shader or an asset is added, and gives the program for Windows its icon and manifest.

fn main() -> std::io::Result<()> {
    for folder in ["assets", "shaders", "packaging"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "windows") {
        winresource::WindowsResource::new()
            .set("ProductName", "Fieldscope")
            .set("FileDescription", "Fieldscope")
            .set_icon("packaging/fieldscope.ico")
            .set_manifest_file("packaging/windows/manifest.xml")
            .compile()?;
    }
    Ok(())
}
