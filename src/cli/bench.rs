//! `fieldscope bench`.

use serde_json::json;

use super::source::Edits;
use super::{print, tell};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::lab::bench::{self, Outcome};
use crate::text::prefixed;

#[derive(clap::Args)]
pub struct Bench {
    /// Workloads, gallery scenes or scene files; all the workloads if there are none
    workloads: Vec<String>,
    /// Print one JSON line a workload
    #[arg(long)]
    json: bool,
    /// Run small versions, which show that all works; their rates do not compare with the full ones
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    edits: Edits,
}

impl Bench {
    pub fn execute(self) -> Result<()> {
        let chosen = self.workloads.iter().map(|name| bench::find(name)).collect::<Result<Vec<_>>>()?;
        let names = if chosen.is_empty() { bench::names() } else { chosen };
        let (edits, gpu) = (self.edits.parse()?, Gpu::new()?.with_cache());
        tell(format!("Timing on {}", gpu.description()));
        let mut failures = 0;
        for name in &names {
            let outcome = bench::run(&gpu, name, self.quick, &edits);
            failures += usize::from(outcome.is_err());
            print(if self.json { self.json_line(&gpu, name, outcome) } else { text_line(name, outcome) })?;
        }
        match failures {
            0 => Ok(()),
            _ => Err(Error::failure(format!("{failures} of {} workloads gave no rate", names.len()))),
        }
    }

    fn json_line(&self, gpu: &Gpu, name: &str, outcome: Result<Outcome>) -> String {
        let line = match outcome {
            Ok(Outcome { rates: [rate, lowest, highest], unit, steps, memory, passes }) => {
                let passes: serde_json::Map<_, _> =
                    passes.into_iter().map(|(label, share)| (label.into(), json!(share))).collect();
                json!({
                    "workload": name, "rate": rate, "unit": unit, "lowest": lowest, "highest": highest, "steps": steps,
                    "memory": memory, "passes": passes, "quick": self.quick, "adapter": gpu.description(),
                })
            }
            Err(error) => json!({"workload": name, "error": error.to_string()}),
        };
        line.to_string()
    }
}

fn text_line(name: &str, outcome: Result<Outcome>) -> String {
    match outcome {
        Ok(Outcome { rates, unit, memory, passes, .. }) => {
            let passes: Vec<_> = passes.iter().map(|(label, share)| format!("{label} {:.0}%", 100.0 * share)).collect();
            let rate = prefixed(rates[0], "");
            format!("{name:15} {rate:>8} {unit:17} {:>8}  {}", prefixed(memory as f64, "B"), passes.join(", "))
        }
        Err(error) => format!("{name:15} no rate: {error}"),
    }
}
