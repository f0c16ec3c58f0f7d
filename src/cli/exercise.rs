//! `fieldscope exercise`.

use std::path::PathBuf;

use super::source::{Edits, Source, refuse_existing};
use super::tell;
use crate::error::{Error, Result};
use crate::scene;

#[derive(clap::Args)]
pub struct Exercise {
    /// A gallery name, a scene file or a picture that Fieldscope drew
    scene: PathBuf,
    /// The scene file to write
    #[arg(long, value_name = "FILE.toml")]
    out: PathBuf,
    /// The sliders that students may move. The others are fixed
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    free: Vec<String>,
    /// A variable to hide, for students to find by measuring
    #[arg(long, value_name = "NAME")]
    unknown: Option<String>,
    /// What students are to do, in place of the scene's note
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    task: String,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Exercise {
    pub fn execute(self) -> Result<()> {
        if self.out.extension().is_none_or(|found| !found.eq_ignore_ascii_case("toml")) {
            return Err(Error::at("--out", "must end in .toml").in_file(self.out.display()));
        }
        let free = self.free.iter().map(|name| name.trim().to_owned()).collect();
        let setup = Source::open(&self.scene, &self.edits)?.resolved()?.setup;
        let exercise = setup.exercise(&scene::Exercise { free, unknown: self.unknown, task: self.task })?;
        refuse_existing(&self.out, self.force)?;
        exercise.save(&self.out)?;
        tell(format!("Wrote {}", self.out.display()));
        Ok(())
    }
}
