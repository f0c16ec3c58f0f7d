//! The code keeps to the layers of `docs/architecture.md`.

use std::path::{Path, PathBuf};

use crate::solvers::REGISTRY;

/// The modules in each row of the page's first table, from the top.
fn layers() -> Vec<Vec<&'static str>> {
    let rows = include_str!("../docs/architecture.md").lines().skip_while(|line| !line.starts_with("| `"));
    let modules = |row: &'static str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect();
    rows.take_while(|line| line.starts_with('|')).map(modules).collect()
}

/// Each file under `path` without its comments and tests, which may use any module.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    let name = path.file_stem().unwrap().to_str().unwrap();
    if name.ends_with("tests") || ["testing", "properties", "portability", "lib", "main"].contains(&name) {
        return Vec::new();
    }
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
    vec![(path.to_owned(), code.collect())]
}

/// The name after each `prefix`. It is empty before a brace.
fn names_after<'a>(code: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(prefix).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn imports_point_down_the_layers() {
    let (layers, files) = (layers(), sources(Path::new("src")));
    let rank = |module: &str| layers.iter().position(|row| row.contains(&module));
    assert!(files.len() > 100);
    for (path, code) in files {
        let own = path.with_extension("").iter().nth(1).unwrap().to_string_lossy().into_owned();
        assert!(rank(&own).is_some(), "docs/architecture.md does not list {own}");
        // A name from the crate's root has no rank, so it is refused too: it would hide which layer is meant.
        for used in names_after(&code, "crate::").filter(|used| *used != own) {
            assert!(rank(used) > rank(&own), "{} uses crate::{used}, which is not below it", path.display());
        }
    }
}

#[test]
fn no_solver_uses_another() {
    for method in REGISTRY {
        for (path, code) in sources(&Path::new("src/solvers").join(method.name)) {
            for other in REGISTRY.iter().filter(|other| other.name != method.name) {
                assert!(!code.contains(&format!("::{}::", other.name)), "{} uses {}", path.display(), other.name);
            }
        }
    }
}
