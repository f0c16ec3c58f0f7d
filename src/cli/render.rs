//! `fieldscope render`.

use std::path::PathBuf;

use super::source::{Edits, Progress, Source, refuse_existing};
use crate::error::{Error, Result};
use crate::export::{Picture, PictureOptions};
use crate::figure::{Theme, Viewpoint};
use crate::gpu::Gpu;

/// The colour range grows at this many points of the run, as it would while someone watched.
const RANGE_UPDATES: u64 = 24;

#[derive(clap::Args)]
pub struct Render {
    /// A gallery name, a scene file or a snapshot
    scene: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Take this many more steps, instead of going to time.end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..1 << 53))]
    steps: Option<u64>,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1600x900", value_parser = parse_size)]
    size: [u32; 2],
    /// The colours of the background and the text
    #[arg(long, value_parser = ["dark", "light"], default_value = "dark", ignore_case = true)]
    theme: String,
    /// Fill the frame with the picture alone: no title, axes or colour bar
    #[arg(long)]
    bare: bool,
    /// Replace an existing file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    edits: Edits,
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|pixels| (16..=8192).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| "expected WIDTHxHEIGHT, such as 1920x1080, each from 16 to 8192".to_owned())
}

impl Render {
    pub fn execute(self) -> Result<()> {
        if !self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(Error::at("--out", "must end in .png").in_file(self.out.display()));
        }
        let source = Source::open(&self.scene, &self.edits)?;
        refuse_existing(&self.out, self.force)?;
        let as_it_stands = (source.is_snapshot() && source.setup.end.is_none()).then_some(0);
        let mut simulation = source.start(&Gpu::new()?)?;
        let steps = self.steps.or(as_it_stands).map_or_else(|| simulation.steps_to_end(), Ok)?;

        let mut progress = Progress::new(&simulation, steps);
        simulation.grow_ranges()?;
        for part in 0..RANGE_UPDATES {
            progress.advance(
                &mut simulation,
                steps * (part + 1) / RANGE_UPDATES - steps * part / RANGE_UPDATES,
                |_| Ok(()),
            )?;
            simulation.grow_ranges()?;
        }
        drop(progress);
        let theme = if self.theme.eq_ignore_ascii_case("light") { Theme::LIGHT } else { Theme::DARK };
        let options = PictureOptions { size: self.size, theme, viewpoint: Viewpoint::default(), bare: self.bare };
        Picture::draw(&mut simulation, options)?.save(&self.out)?;
        eprintln!("Wrote {}", self.out.display());
        Ok(())
    }
}
