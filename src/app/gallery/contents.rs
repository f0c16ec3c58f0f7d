//! Gathers what the gallery shows, away from the frames: the catalog with the user's files, and the thumbnails.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use egui::{ColorImage, Context, TextureHandle};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use crate::scene::catalog::{Catalog, Entry};
use crate::scene::lecture::is_bundle;
use crate::session::{Job, Session, Storage};

static THUMBNAILS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/thumbnails");

pub struct Contents {
    pub catalog: Catalog,
    thumbnails: BTreeMap<String, TextureHandle>,
}

impl Contents {
    /// The `earlier` thumbnails are used again.
    pub fn gather(context: &Context, session: &Session, earlier: Option<&Self>) -> Job<Self> {
        let context = context.clone();
        let mut thumbnails = earlier.map(|earlier| earlier.thumbnails.clone()).unwrap_or_default();
        let folders = session.preferences.folders();
        let recent = session.preferences.recent.clone();
        Job::start(&*session.host, move |storage| {
            let catalog = Catalog::with(own_entries(storage, &folders, recent))?;
            for name in catalog.entries.iter().filter_map(|entry| entry.picture.as_ref()) {
                if !thumbnails.contains_key(name) {
                    let texture = thumbnail(name).map(|image| context.load_texture(name, image, Default::default()));
                    thumbnails.extend(texture.map(|texture| (name.clone(), texture)));
                }
            }
            Ok(Self { catalog, thumbnails })
        })
    }

    pub fn thumbnail(&self, entry: &Entry) -> Option<&TextureHandle> {
        self.thumbnails.get(entry.picture.as_ref()?)
    }
}

pub fn thumbnail(name: &str) -> Option<ColorImage> {
    let file = THUMBNAILS.get_file(format!("{name}.png"))?;
    let mut reader = png::Decoder::new(std::io::Cursor::new(file.contents())).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok().filter(|frame| frame.color_type == png::ColorType::Rgb)?;
    Some(ColorImage::from_rgb([frame.width as usize, frame.height as usize], &pixels))
}

/// By file name, so that numbering the files puts them in order.
fn own_entries(storage: &dyn Storage, folders: &[PathBuf], recent: Vec<PathBuf>) -> Vec<Entry> {
    let listed = folders.iter().filter_map(|folder| storage.list(folder)).flatten();
    let paths = listed.chain(recent).map(|path| std::path::absolute(&path).unwrap_or(path)).unique();
    let is_toml =
        |path: &PathBuf| path.extension().is_some_and(|found| found.eq_ignore_ascii_case("toml")) || is_bundle(path);
    let files = paths.filter(|path| is_toml(path) && storage.stamp(path).is_some());
    let files = files.sorted_by_cached_key(|path| path.file_name().unwrap_or_default().to_ascii_lowercase());
    files.filter_map(|path| entry(storage, &path)).collect()
}

/// A file that looks like ours but cannot be read is listed with the cause, so that it does not just vanish.
fn entry(storage: &dyn Storage, path: &Path) -> Option<Entry> {
    let is_ours = |text: &String| text.contains("solver") || text.contains("[[cue]]");
    match storage.open_document(path) {
        Ok(document) => Entry::of(&document),
        Err(cause) => storage.read(path).filter(is_ours).map(|_| Entry::damaged(path, &cause)),
    }
}
