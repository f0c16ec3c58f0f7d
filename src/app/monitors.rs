//! The screens that are plugged in.

use winit::window::Window;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Monitors {
    pub count: usize,
    /// The one that the first window is on.
    pub own: usize,
}

impl Monitors {
    pub fn of(window: &Window) -> Self {
        let own = window.current_monitor();
        let all: Vec<_> = window.available_monitors().collect();
        Self { count: all.len(), own: all.iter().position(|each| Some(each) == own.as_ref()).unwrap_or(0) }
    }

    pub fn other(self) -> Option<usize> {
        (0..self.count).find(|index| *index != self.own)
    }
}

/// winit 0.30 asks X11 for word of screens that come and go, but Xlib drops those events until libXrandr has been started.
#[cfg(target_os = "linux")]
pub fn listen(creation: &eframe::CreationContext<'_>) {
    use wgpu::rwh::{HasDisplayHandle, RawDisplayHandle};

    if let Ok(RawDisplayHandle::Xlib(handle)) = creation.display_handle().map(|handle| handle.as_raw())
        && let Some(display) = handle.display
        && let Ok(randr) = x11_dl::xrandr::Xrandr::open()
    {
        // SAFETY: the display is open, this is its event loop's thread, and x11-dl never unloads the library.
        unsafe { (randr.XRRQueryExtension)(display.as_ptr().cast(), &mut 0, &mut 0) };
    }
}
