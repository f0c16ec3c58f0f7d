use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::binning::{Pairs, Sweep};
use super::contestant::{Contestant, difference};
use super::report::{Entry, Quantity};
use super::runner::{Board, Check, Rung, Runner, entrant};
use super::*;
use crate::gpu::{Gpu, Shader};
use crate::ops::Binner;
use crate::testing::{assert_close, gpu};

/// Runs part of an experiment with no time to spare, so that each contestant is timed once.
fn run_on(gpu: &Gpu, name: &str, part: impl FnOnce(&mut Runner<'_>) -> Result<()>) -> Report {
    let board = Board::new(Experiment::find(name).unwrap().blank_report());
    gpu.guard(|| part(&mut Runner::new(gpu, &board, 0.0))).unwrap();
    board.report().clone()
}

fn measured(report: &Report, chart: usize) -> Vec<&Entry> {
    report.charts[chart].entries.iter().filter(|entry| !entry.is_published).collect()
}

/// Requires a time for every contestant of the chart, and answers much closer than the experiment itself asks.
#[track_caller]
fn assert_all_agree(report: &Report, chart: usize, tolerance: f64) {
    assert_eq!(report.failures, [""; 0]);
    for name in &report.charts[chart].contestants {
        assert!(measured(report, chart).iter().any(|entry| entry.contestant == *name), "{name} has no time");
    }
    for entry in measured(report, chart) {
        println!("{entry:?}");
        assert!(entry.value > 0.0 && entry.difference.unwrap() <= tolerance, "{entry:?}");
    }
}

#[test]
fn every_shader_fits_the_default_limits() {
    let ([global, regroup], [tiles, _]) = (pic::shaders(false), pic::shaders(true));
    let shaders = [
        fdtd::shader(),
        global,
        tiles,
        Binner::shader(&regroup, &Default::default()),
        nlse::shader::<f32>(),
        fracture::shader(),
    ];
    let plumbing = [Shader::new("lab/copy"), Binner::shader(&Shader::new("lab/pairs"), &Default::default())];
    shaders.into_iter().chain(plumbing).chain(binning::shaders()).for_each(|shader| shader.validate().unwrap());
}

#[test]
fn light_agrees_on_slabs_that_do_not_divide_the_grid() {
    let report = run_on(&gpu(), "fdtd", |runner| fdtd::race(runner, 0, [131, 61]));
    assert_all_agree(&report, 0, 2e-6);
    assert_eq!(measured(&report, 3).iter().map(|entry| entry.x.unwrap()).collect::<Vec<_>>(), [1.0, 2.0, 4.0, 8.0]);
}

#[test]
fn the_plasma_agrees_and_its_stages_add_up() {
    // With so few in each of 8192 cells, a workgroup's particles reach past its window.
    let report = run_on(&gpu(), "pic", |runner| pic::race(runner, 0, 45).and_then(|()| pic::race(runner, 1, 1)));
    for chart in 0..4 {
        assert_all_agree(&report, chart, 1e-3);
    }
    for entry in measured(&report, 0).into_iter().filter(|entry| entry.contestant != "GPU, fused") {
        assert_close(entry.stages.iter().map(|(_, seconds)| seconds).sum::<f64>() / entry.value, 1.0, 1e-9);
        assert_eq!(entry.part(&["Copying"]) > 0.0, entry.contestant == "Hybrid");
    }
}

#[test]
fn every_sort_is_right_with_long_lists_and_with_empty_ones() {
    // The lab's longest lists take more workgroups than one axis holds.
    crate::gpu::LOWERED_LIMIT.set(Some(3));
    let report = run_on(&gpu(), "binning", |runner| {
        let sizes = [(1 << 10, 12), (1 << 13, 1), (1 << 12, 17)];
        sizes.into_iter().try_for_each(|(count, bits)| binning::race(runner, Sweep::Cells, count, bits))
    });
    crate::gpu::LOWERED_LIMIT.set(None);
    assert_all_agree(&report, 1, 0.0);
    assert_all_agree(&report, 3, 0.0);
    assert_eq!(measured(&report, 1).len(), 9);
}

#[test]
fn the_check_of_a_sort_sees_disorder_and_loss() {
    let gpu = gpu();
    let pairs = Pairs::random(&gpu, 100, 4);
    let mut list: Vec<[u32; 2]> = stream::read(&gpu, &pairs.source, 100).unwrap();
    let misplaced = |list: &[[u32; 2]]| {
        gpu.write(&pairs.sorted, 0, list);
        pairs.misplaced(&gpu).unwrap()
    };
    assert!(misplaced(&list) > 0.3);
    list.sort_unstable();
    assert_eq!(misplaced(&list), 0.0);
    list[1] = list[0];
    assert_eq!(misplaced(&list), 0.01);
}

#[test]
fn the_soliton_agrees_in_both_precisions() {
    // It nearly fills so short a line, so the edges matter. The longer one spans three of the CPU's chunks.
    let gpu = Gpu::with_doubles().unwrap();
    let mut report = run_on(&gpu, "nlse", |runner| {
        [31, 17_000].into_iter().try_for_each(|points| nlse::race(runner, points))?;
        nlse::time_readbacks(runner, 300, 3)
    });
    report.charts[0].contestants.retain(|name| *name != "GPU, f64" || gpu.has_doubles());
    assert_all_agree(&report, 0, 3e-6);
    assert_all_agree(&report, 2, 3e-6);
}

#[test]
fn the_solitons_errors_are_those_of_second_and_fourth_order() {
    let rungs = [0.4, 0.2].map(|size| Rung { size, case: String::new(), cost: 1.0 });
    let report = run_on(&gpu(), "nlse", |runner| rungs.iter().try_for_each(|rung| nlse::measure_errors(runner, rung)));
    let errors: Vec<_> = measured(&report, 3).iter().map(|entry| entry.value).collect();
    assert_eq!(errors.len(), 6);
    for (error, expected) in errors.into_iter().zip([4.11e-2, 2.88e-3, 2.88e-3, 9.75e-3, 1.73e-4, 1.73e-4]) {
        assert_close(error / expected, 1.0, 0.1);
    }
}

#[test]
fn the_bundles_break_the_same_fibres() {
    let report = run_on(&gpu(), "fracture", |runner| {
        fracture::race(runner, 32, Check { steps: 12, tolerance: 1e-3 })?;
        fracture::race(runner, 256, Check { steps: 0, tolerance: 1e-3 })
    });
    assert_all_agree(&report, 0, 1e-3);
    assert_eq!(measured(&report, 1).len(), 4);
}

/// Takes a millisecond a step, and gives this answer.
struct Sleeper(f32);

impl Contestant for Sleeper {
    fn advance(&mut self, steps: u64) -> Result<()> {
        std::thread::sleep(Duration::from_millis(steps));
        Ok(())
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        Ok(vec![2.0, self.0])
    }
}

#[test]
fn a_wrong_answer_gets_no_time_and_nor_does_one_that_nothing_bears_out() {
    let race = |answers: &[(&'static str, f32)]| {
        run_on(&gpu(), "fracture", |runner| {
            let entrants = answers.iter().map(|&(name, answer)| entrant(name, move || Ok(Sleeper(answer)))).collect();
            let check = Check { steps: 0, tolerance: 1e-3 };
            runner.race(check, ("Own", &mut Sleeper(1.0)), entrants, |runner, entry| runner.add(0, entry))
        })
    };
    let report = race(&[("Wrong", 1.01), ("Right", 1.001), ("Blown up", f32::NAN)]);
    assert_eq!(measured(&report, 0).iter().map(|entry| entry.contestant).collect::<Vec<_>>(), ["Right", "Own"]);
    assert!(measured(&report, 0)[0].value >= 1e-3);
    assert!(report.failures.len() == 2 && report.failures[0].contains("\"Wrong\" gets no time"));
    assert!(measured(&race(&[("Wrong", 3.0)]), 0).is_empty());
    assert_eq!([difference(&[0.0], &[0.0]), difference(&[1.0], &[1.0, 1.0])], [f64::INFINITY; 2]);
}

#[test]
fn sizes_that_would_take_too_long_are_left_out_and_named() {
    let (gpu, board) = (gpu(), Board::new(Report::default()));
    let rungs = [1, 2, 100_000, 200_000].map(|size| Rung { size, case: format!("size {size}"), cost: size as f64 });
    let climbed = Runner::new(&gpu, &board, 30.0).climb(1.0, 1, &rungs, |_, rung| Sleeper(0.0).advance(rung.size));
    assert_eq!(climbed, Ok(2));
    assert_eq!(board.report().notes, ["Left out for lack of time: size 100000 and size 200000."]);
}

#[test]
fn cancelling_ends_a_long_timing_at_once() {
    let (gpu, board, started) = (gpu(), Board::new(Report::default()), Instant::now());
    let rungs = [Rung { size: (), case: String::new(), cost: 1.0 }];
    let climbed = Runner::new(&gpu, &board, 1000.0).climb(1.0, 1, &rungs, |runner, _| {
        std::thread::scope(|scope| {
            scope.spawn(|| Sleeper(0.0).advance(100).map(|()| board.is_cancelled.store(true, Ordering::Relaxed)));
            runner.time("Slow", &mut Sleeper(0.0), 0.0).map(drop)
        })
    });
    assert!(climbed.is_err() && started.elapsed().as_secs() < 20 && board.report().failures.is_empty());
}

#[test]
fn the_table_sets_published_figures_beside_measured_ones() {
    let experiment = Experiment::find("FDTD").unwrap();
    let mut report = experiment.blank_report();
    report.charts[0].entries.push(Entry { difference: Some(2e-7), ..Entry::new("GPU, plain", "Grid A", 0.1234) });
    let text = report.text(experiment);
    assert!(text.contains("Grid A  GPU, plain      123 ms      5.2 s           2e-7"), "{text}");
    assert!(text.contains("Grid A  CPU, 1 slab                 570 s"), "{text}");
    assert_eq!([1.0, 1e-3, 2.5e-11].map(|seconds| Quantity::Seconds.text(seconds)), ["1 s", "1 ms", "25 ps"]);
}
