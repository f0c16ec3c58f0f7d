//! What is kept between launches for one adapter and driver: the variants that were fastest, and compiled pipelines.
//! All of it can be worked out again, so a file that cannot be read or written is passed over.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::files;

/// Pipelines that no release uses any more would otherwise pile up. Past this many bytes they start afresh.
const LARGEST: usize = 128 << 20;

#[derive(Default)]
pub struct Cache {
    /// Both files' path, less the extension.
    stem: Option<PathBuf>,
    choices: BTreeMap<String, String>,
    pub pipelines: Option<wgpu::PipelineCache>,
    /// The bytes of the pipelines when they were last read or written.
    kept: usize,
}

impl Cache {
    pub fn open(folder: &Path, adapter: &str, device: &wgpu::Device) -> Self {
        let stem = folder.join(format!("adapter-{:08x}", crc32fast::hash(adapter.as_bytes())));
        let read = |extension| std::fs::read(stem.with_extension(extension)).unwrap_or_default();
        let stored = read("pipelines");
        let intact = stored.split_first_chunk().filter(|(sum, data)| crc32fast::hash(data).to_le_bytes() == **sum);
        let data = intact.map(|(_, data)| data).filter(|data| data.len() <= LARGEST);
        let descriptor = wgpu::PipelineCacheDescriptor { label: None, data, fallback: true };
        // SAFETY: the checksum shows that these are the bytes that `get_data` gave, and wgpu refuses another driver's.
        let create = || unsafe { device.create_pipeline_cache(&descriptor) };
        Self {
            choices: serde_json::from_slice(&read("json")).unwrap_or_default(),
            pipelines: device.features().contains(wgpu::Features::PIPELINE_CACHE).then(create),
            kept: data.map_or(0, <[u8]>::len),
            stem: Some(stem),
        }
    }

    pub fn choice(&self, task: &str) -> Option<String> {
        self.choices.get(task).cloned()
    }

    pub fn remember(&mut self, task: String, choice: String) {
        self.choices.insert(task, choice);
        if let Some(stem) = &self.stem {
            _ = files::write(&stem.with_extension("json"), |file| {
                Ok(serde_json::to_writer_pretty(file, &self.choices)?)
            });
        }
    }

    /// Writes the pipelines, if there are more than before.
    pub fn keep_pipelines(&mut self) {
        let data =
            self.pipelines.as_ref().and_then(wgpu::PipelineCache::get_data).filter(|data| data.len() != self.kept);
        let Some((stem, data)) = self.stem.as_ref().zip(data) else { return };
        let sum = crc32fast::hash(&data).to_le_bytes();
        _ = files::write(&stem.with_extension("pipelines"), |file| {
            file.write_all(&sum).and_then(|()| file.write_all(&data))
        });
        self.kept = data.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_remembered_for_its_own_adapter_and_damaged_files_are_passed_over() {
        let gpu = crate::Gpu::new().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let open = |adapter| Cache::open(folder.path(), adapter, &gpu.device);
        let mut cache = open("one");
        cache.remember("light".to_owned(), "wide".to_owned());
        cache.keep_pipelines();
        assert_eq!(open("one").choice("light").as_deref(), Some("wide"));
        assert_eq!(open("one").kept, cache.kept);
        assert_eq!(open("another").choice("light"), None);
        for file in folder.path().read_dir().unwrap() {
            std::fs::write(file.unwrap().path(), "{\"light\": \"wi").unwrap();
        }
        assert_eq!((open("one").choice("light"), open("one").kept), (None, 0));
    }
}
