//! Opens the window on a device with the adapter's full limits, and opens it again if that device is lost.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_wgpu::{RenderState, WgpuSetup, WgpuSetupCreateNew};

use super::monitors::Monitors;
use super::{App, icon};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::scene::lecture::Lecture;
use crate::scene::{Scene, gallery};
use crate::session::{self, Folders};
use crate::simulation::Simulation;

/// Tells a new process how many before it failed in quick succession.
const RELAUNCHES: &str = "FIELDSCOPE_RELAUNCHES";
const MOST_RELAUNCHES: u32 = 3;
/// A process that lasts this long did not fail because of how it started.
const SETTLED: Duration = Duration::from_secs(20);
/// How long a GPU that is being reset is waited for.
const RESET: Duration = Duration::from_secs(15);

type Start = Box<dyn FnOnce(&Gpu) -> Result<Simulation>>;

/// What the window begins with.
pub enum Opening {
    /// The usual scene, or whatever a crash interrupted.
    Unasked,
    Run(Start),
    Lecture(Box<Lecture>),
}

pub fn wgpu_setup() -> WgpuSetup {
    let instance_descriptor = Gpu::instance_descriptor();
    let device_descriptor = Arc::new(Gpu::descriptor);
    WgpuSetupCreateNew { instance_descriptor, device_descriptor, ..WgpuSetupCreateNew::without_display_handle() }.into()
}

impl App {
    pub(super) fn launch(
        creation: &eframe::CreationContext<'_>,
        opening: Opening,
        folders: Folders,
        relaunches: u32,
    ) -> Result<Self> {
        let state = creation.wgpu_render_state.as_ref();
        let RenderState { adapter, device, queue, target_format, .. } =
            state.ok_or_else(|| Error::failure("the window has no graphics device"))?;
        let gpu = Gpu::adopt(adapter, device.clone(), queue.clone()).with_cache();
        let is_free = matches!(opening, Opening::Unasked);
        let usual = || Simulation::new(&gpu, Scene::open(gallery::OPENING)?);
        let (simulation, lecture) = match opening {
            Opening::Unasked => (usual()?, None),
            Opening::Run(start) => (start(&gpu)?, None),
            Opening::Lecture(lecture) => (usual()?, Some(lecture)),
        };
        let mut app = Self::new(&creation.egui_ctx, simulation, *target_format, folders);
        app.screen.audience.render_state = state.cloned();
        app.screen.audience.monitors = creation.winit_window().map(|window| Monitors::of(window)).unwrap_or_default();
        lecture.into_iter().for_each(|lecture| app.session.send(session::Command::Present(lecture)));
        app.finish_commands();
        app.session.greet(relaunches, is_free);
        app.finish_commands();
        app.screen.follow(&creation.egui_ctx, &mut app.session);
        Ok(app)
    }
}

/// Runs the window until it is closed.
pub fn open_window(opening: Opening) -> Result<()> {
    let started = Instant::now();
    let relaunches = std::env::var(RELAUNCHES).map_or(0, |count| count.parse().unwrap_or(0));
    // Asked first, because its message says what to install.
    while let Err(error) = Gpu::find_adapter() {
        if relaunches == 0 || started.elapsed() > RESET {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(500));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("fieldscope")
        .with_icon(icon::draw())
        .with_inner_size([1360.0, 840.0])
        .with_min_inner_size([420.0, 320.0]);
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    options.wgpu_options.wgpu_setup = wgpu_setup();
    let start_again = move || relaunch(if started.elapsed() > SETTLED { 1 } else { relaunches + 1 });
    let own = |folder: Option<std::path::PathBuf>| folder.unwrap_or_else(std::env::temp_dir).join("fieldscope");
    let documents = dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Fieldscope");
    let folders = Folders { documents, config: own(dirs::config_dir()), cache: own(dirs::cache_dir()) };
    let create = move |creation: &eframe::CreationContext<'_>| {
        let app = App {
            relaunch: Box::new(start_again),
            awake: Some(Default::default()),
            ..App::launch(creation, opening, folders, relaunches)?
        };
        #[cfg(target_os = "linux")]
        super::monitors::listen(creation);
        relaunch_on_panic(start_again);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("Fieldscope", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::AppCreation(cause) => cause.downcast::<Error>().map_or_else(Error::failure, |error| *error),
        other => {
            // winit puts the path of its own source before the cause.
            let whole = other.to_string();
            let cause = whole.rsplit(": ").next().unwrap_or_default().trim_end_matches('.');
            Error::failure(format!(
                "the window could not open: {cause}. With no display, use `fieldscope render` or `fieldscope run`"
            ))
        }
    })
}

/// eframe panics in the frame in which its device is lost, and cannot open a second window after that.
fn relaunch_on_panic(start_again: impl Fn() + Send + Sync + 'static) {
    let report = std::panic::take_hook();
    let window = std::thread::current().id();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        if std::thread::current().id() == window {
            start_again();
        }
    }));
}

/// Ends this process in favour of a new one with the same arguments.
fn relaunch(count: u32) {
    let failure = match std::env::current_exe() {
        Ok(_) if count > MOST_RELAUNCHES => format!("it has failed {count} times in a row"),
        Ok(program) => {
            eprintln!("The window failed; starting it again.");
            replace_with(Command::new(program).args(std::env::args_os().skip(1)).env(RELAUNCHES, count.to_string()))
                .to_string()
        }
        Err(error) => error.to_string(),
    };
    eprintln!("error: the window cannot be started again: {failure}");
    std::process::exit(1);
}

#[cfg(unix)]
fn replace_with(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn replace_with(command: &mut Command) -> std::io::Error {
    command.spawn().map_or_else(|error| error, |_| std::process::exit(0))
}
