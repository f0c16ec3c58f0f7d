//! Reads the command line, with plain words for the usual slips where clap's own would mislead.

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind};

use crate::error::{Error, Result};
use crate::scene::lecture::Document;
use crate::text::nearest;

pub fn parse<Arguments: Parser>() -> Result<Arguments> {
    let program = Arguments::command();
    let commands = || program.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    let first = std::env::args_os().nth(1).map(OsString::into_string).and_then(Result::ok);
    // Whatever is not a command is taken for a scene.
    let Some(first) = first.filter(|word| !word.starts_with('-') && commands().all(|command| command != word)) else {
        return Ok(Arguments::parse());
    };
    let meant = nearest(&first, commands().chain(Document::built_in_names()));
    if let Some(command) = meant.filter(|meant| commands().any(|name| name == *meant) && !Path::new(&first).exists()) {
        return Err(Error::input(format!("no command or scene is called \"{first}\"; did you mean \"{command}\"?")));
    }
    Arguments::try_parse().map_err(|error| {
        let stray = error.get(ContextKind::InvalidSubcommand).or(error.get(ContextKind::InvalidArg));
        match (error.kind(), stray) {
            (ErrorKind::UnknownArgument | ErrorKind::ArgumentConflict, Some(stray)) => Error::input(format!(
                "unexpected \"{stray}\": the window takes one scene, and no flag but --set. \
                 A command goes first, as in: fieldscope run SCENE --out DIR"
            )),
            _ => error.exit(),
        }
    })
}

/// A number of steps from `LEAST` up, which may be written as 1e5.
pub fn steps<const LEAST: u32>(text: &str) -> Result<u64, String> {
    let is_allowed = |steps: &f64| steps.fract() == 0.0 && (f64::from(LEAST)..=1e15).contains(steps);
    let steps = text.trim().parse().ok().filter(is_allowed).map(|steps| steps as u64);
    steps.ok_or_else(|| format!("expected a whole number from {LEAST} to 1e15, such as 2500 or 1e5"))
}
