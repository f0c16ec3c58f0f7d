//! Opens the window on a device with the adapter's full limits.

use std::sync::Arc;

use egui_wgpu::{RenderState, WgpuSetup, WgpuSetupCreateNew};

use super::{App, files};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::simulation::Simulation;

pub fn wgpu_setup() -> WgpuSetup {
    let (instance_descriptor, device_descriptor) = (Gpu::instance_descriptor(), Arc::new(Gpu::descriptor));
    WgpuSetupCreateNew { instance_descriptor, device_descriptor, ..WgpuSetupCreateNew::without_display_handle() }.into()
}

pub fn gpu_of(state: &RenderState) -> Gpu {
    Gpu::adopt(&state.adapter, state.device.clone(), state.queue.clone())
}

/// Runs the window until it is closed, beginning with the simulation that `start` makes.
pub fn open_window(start: impl FnOnce(&Gpu) -> Result<Simulation>) -> Result<()> {
    // Asked first, because its message says what to install.
    Gpu::find_adapter()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("fieldscope")
        .with_inner_size([1360.0, 840.0])
        .with_min_inner_size([420.0, 320.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    options.wgpu_options.wgpu_setup = wgpu_setup();
    let create = |creation: &eframe::CreationContext<'_>| {
        let state = creation.wgpu_render_state.as_ref().ok_or("the window has no graphics device")?;
        let app = App::new(&creation.egui_ctx, start(&gpu_of(state))?, state.target_format, files::default_folder());
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    eframe::run_native("Fieldscope", options, Box::new(create)).map_err(|error| match error {
        eframe::Error::AppCreation(cause) => cause.downcast::<Error>().map_or_else(Error::failure, |error| *error),
        other => Error::failure(format!(
            "the window could not open: {other}. With no display, use `fieldscope render` or `fieldscope run`"
        )),
    })
}
