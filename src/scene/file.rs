//! The text of a scene: from its own file, or from a picture of it.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::nearest;

pub const MAX_BYTES: usize = 1 << 20;
/// The name of the text chunk in which a PNG holds its scene.
pub const PNG_KEYWORD: &str = "Fieldscope scene";

pub fn too_large() -> Error {
    Error::input("is too large: a scene or a lecture may be 1 MiB at most")
}

/// Refuses a path that leads nowhere, if it looks like one of the `known` names or only lacks its extension.
pub fn refuse_unknown_name(path: &Path, known: &[&str]) -> Result<()> {
    let (name, known) = (path.to_string_lossy(), known.iter().copied());
    let is_bare = path.extension().is_none() && path.components().count() == 1;
    let with_extension = format!("{name}.toml");
    let meant = if Path::new(&with_extension).is_file() {
        Some(with_extension.as_str())
    } else if is_bare {
        nearest(&name, known.clone()).or(known.clone().find(|known| known.contains(&*name)))
    } else {
        known.clone().find(|known| name.strip_suffix(".toml") == Some(known))
    };
    if path.exists() || !(is_bare || meant.is_some()) {
        return Ok(());
    }
    let hint = meant.map_or("`fieldscope list` names them".to_owned(), |meant| format!("did you mean \"{meant}\"?"));
    Err(Error::input(format!("no gallery scene or file is called \"{name}\"; {hint}")))
}

pub fn text(path: &Path) -> Result<String> {
    let unreadable = |error: std::io::Error| Error::input(format!("cannot be read: {error}"));
    if path.is_dir() {
        return Err(Error::input("is a folder; name a scene in it, or a snapshot such as state.npz"));
    }
    let file = File::open(path).map_err(unreadable)?;
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "png" => return embedded(file),
        "gif" | "mp4" | "csv" | "npy" | "zip" | "jpg" | "jpeg" | "h5" | "pvd" | "vti" | "vtp" | "visit" => {
            return Err(Error::input(
                "holds no scene: of the exports, only figures (.png) and snapshots (.npz) open again",
            ));
        }
        _ => {}
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|_| Error::input("is not UTF-8 text; save it with the UTF-8 encoding"))
}

fn embedded(file: File) -> Result<String> {
    let damaged = |error: png::DecodingError| Error::input(format!("cannot be read as a PNG: {error}"));
    let reader = png::Decoder::new(BufReader::new(file)).read_info().map_err(damaged)?;
    let chunk = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD).cloned();
    let mut chunk = chunk.ok_or_else(|| {
        Error::input("holds no scene: it is not Fieldscope's figure of a run, or another program has saved it since")
    })?;
    chunk.decompress_text_with_limit(MAX_BYTES).and_then(|()| chunk.get_text()).map_err(damaged)
}
