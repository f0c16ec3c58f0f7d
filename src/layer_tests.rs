//! The code keeps to the layers of `docs/architecture.md`, and its imports form no circle within a folder.

use std::collections::{BTreeMap, BTreeSet};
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
    vec![(path.to_owned(), code.collect::<Vec<_>>().join("\n"))]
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

#[test]
fn the_session_has_no_interface_no_files_no_threads_and_no_waiting() {
    let foreign = ["egui", "eframe", "crate::figure", "crate::render", "crate::export", "pollster", "rayon"];
    let files = ["fs::", "File::", "files::write", "files::unused", "Scene::open", "Snapshot::open", "Document::open"];
    let asks_the_disk = [".exists(", ".is_file(", ".is_dir(", ".metadata(", ".read_dir(", ".save("];
    let waits = ["thread", "block_on", "sleep", ".recv(", ".recv_timeout(", ".join()", ".lock(", ".wait(", ".finish("];
    // Every method of a simulation that waits for the GPU is in this file.
    let waiting = names_after(include_str!("simulation/waiting.rs"), " fn ").map(|name| format!(".{name}("));
    let banned = foreign.into_iter().chain(files).chain(asks_the_disk).chain(waits).map(str::to_owned).chain(waiting);
    let banned: Vec<String> = banned.collect();
    let sources = sources(Path::new("src/session"));
    assert!(sources.len() > 10 && banned.iter().any(|call| call == ".advance("));
    for (path, code) in sources {
        assert_eq!(banned.iter().find(|word| code.contains(*word)), None, "in {}", path.display());
    }
}

/// A module or an item, as in `["scene", "shape", "Shape"]`.
type ItemPath = Vec<String>;

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Reads one path from the start of `text`. Braces make several of it, as in `a::{b, c::d}`.
fn read_paths(text: &mut &str, prefix: &[String]) -> Vec<ItemPath> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        *text = rest;
        let mut paths = Vec::new();
        loop {
            paths.extend(read_paths(text, prefix));
            let (skipped, rest) = text.split_at(text.find([',', '}']).unwrap() + 1);
            *text = rest;
            if skipped.ends_with('}') {
                return paths;
            }
        }
    }
    let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    let path = [prefix, &[name.to_owned()]].concat();
    *text = rest.strip_prefix("::").unwrap_or(rest);
    match name {
        "" if !rest.starts_with(['*', '<']) => Vec::new(),
        "" | "self" if !prefix.is_empty() => vec![prefix.to_vec()],
        _ if rest.starts_with("::") => read_paths(text, &path),
        _ => vec![path],
    }
}

struct Module {
    code: String,
    /// Every path in the code, the names that stand alone included.
    paths: Vec<ItemPath>,
    /// Those of its top-level `use` statements.
    imports: Vec<ItemPath>,
}

impl Module {
    fn new(code: String) -> Self {
        let mut paths = Vec::new();
        let mut rest = code.as_str();
        while let Some(start) = rest.find(is_in_name) {
            rest = &rest[start..];
            paths.extend(read_paths(&mut rest, &[]));
        }
        let statements = ["\nuse ", "\npub use ", ") use "].into_iter().flat_map(|start| code.split(start).skip(1));
        let imports = statements.flat_map(|mut statement| read_paths(&mut statement, &[])).collect();
        Self { code, paths, imports }
    }

    /// Whether it does more with an imported name than hand it on.
    fn uses(&self, name: &str) -> bool {
        let hands_on = |statement: &str| ["pub use ", ") use ", "mod "].iter().any(|start| statement.contains(start));
        let statements = self.code.split(';').filter(|statement| !hands_on(statement));
        statements.flat_map(|statement| statement.split(|c| !is_in_name(c))).any(|word| word == name)
    }

    fn defines(&self, path: &[String]) -> bool {
        let words: Vec<&str> = self.code.split(|c| !is_in_name(c)).collect();
        let keywords = ["fn", "struct", "enum", "trait", "type", "const", "static"];
        words.windows(2).any(|pair| keywords.contains(&pair[0]) && path.iter().any(|name| name == pair[1]))
    }

    fn implements(&self, name: &str) -> bool {
        let headers = self.code.lines().filter(|line| line.starts_with("impl"));
        let mut types = headers.filter_map(|line| line.trim_end_matches(" {").rsplit(' ').next());
        types.any(|implemented| implemented.split('<').next() == Some(name))
    }
}

/// The module that defines what `path` names within `from`, found by following imports.
fn defining_module(modules: &BTreeMap<ItemPath, Module>, from: &[String], path: &[String]) -> ItemPath {
    let Some((first, rest)) = path.split_first() else { return from.to_vec() };
    let child = [from, &path[..1]].concat();
    match first.as_str() {
        "crate" => defining_module(modules, &[], rest),
        "super" => defining_module(modules, &from[..from.len() - 1], rest),
        "self" => defining_module(modules, from, rest),
        _ if modules.contains_key(&child) => defining_module(modules, &child, rest),
        _ => {
            let paths = modules.get(from).into_iter().flat_map(|module| &module.imports);
            let mut imports = paths.filter(|import| is_ours(modules, from, import));
            let import = imports.find(|import| import.last() == Some(first));
            import.map_or(from.to_vec(), |import| defining_module(modules, from, &[import, rest].concat()))
        }
    }
}

/// Whether a path within `from` leads to another of this crate's modules.
fn is_ours(modules: &BTreeMap<ItemPath, Module>, from: &[String], path: &[String]) -> bool {
    let is_child = modules.contains_key(&[from, &path[..1]].concat());
    path.len() > 1 && (is_child || ["crate", "super", "self"].contains(&path[0].as_str()))
}

/// A folder's `mod.rs` counts as one of its modules, but a file may hold an `impl` of a type that is defined there.
#[test]
fn imports_form_no_circle_within_a_folder() {
    let module = |(path, code): (PathBuf, String)| {
        let names = path.with_extension("");
        let names = names.iter().skip(1).map(|name| name.to_string_lossy().into_owned());
        (names.filter(|name| name != "mod").collect(), Module::new(code))
    };
    let modules: BTreeMap<ItemPath, Module> = sources(Path::new("src")).into_iter().map(module).collect();
    let mut imports: BTreeMap<[String; 2], BTreeSet<&str>> = BTreeMap::new();
    for (user, module) in &modules {
        for path in module.paths.iter().filter(|path| is_ours(&modules, user, path)) {
            let name = &path[path.len() - 1];
            let owner = defining_module(&modules, user, path);
            let is_extension = user.starts_with(&owner) && module.implements(name);
            // Such as the folder in `pub(in …)`, or a module that only tests have.
            let is_no_item = user.starts_with(&owner) && !modules.get(&owner).is_some_and(|owner| owner.defines(path));
            if owner == *user || is_extension || is_no_item || !module.uses(name) {
                continue;
            }
            let depth = user.iter().zip(&owner).take_while(|(a, b)| a == b).count();
            let member =
                |path: &ItemPath| format!("{}/{}", user[..depth].join("/"), path.get(depth).map_or("mod", |name| name));
            imports.entry([member(user), member(&owner)]).or_default().insert(name);
        }
    }
    assert!(imports.len() > 300);
    let reaches = |from: &String, to: &String| {
        let mut reached = BTreeSet::new();
        let mut frontier = vec![from];
        while let Some(next) = frontier.pop() {
            let used = imports.keys().filter(|[user, _]| user == next).map(|[_, owner]| owner);
            frontier.extend(used.filter(|owner| reached.insert(*owner)));
        }
        reached.contains(to)
    };
    let in_circles = imports.iter().filter(|([user, owner], _)| reaches(owner, user));
    let lines: Vec<_> = in_circles.map(|([user, owner], names)| format!("{user} uses {owner}: {names:?}")).collect();
    assert!(lines.is_empty(), "these imports lie on circles:\n{}", lines.join("\n"));
}
