//! The window's icon: two sources' waves, interfering.

use egui::{Color32, IconData, Rect, pos2, vec2};

use crate::figure::Theme;

const SIDE: u32 = 128;
const CORNER: f32 = 0.2;
/// Radians across the icon.
const WAVENUMBER: f32 = 26.0;

pub fn draw() -> IconData {
    let theme = Theme::DARK;
    let core = Rect::from_center_size(pos2(0.5, 0.5), vec2(1.0, 1.0) * (0.96 - 2.0 * CORNER));
    let pixel = |index: u32| {
        let point = pos2((index % SIDE) as f32 + 0.5, (index / SIDE) as f32 + 0.5) / SIDE as f32;
        let wave: f32 = [0.33, 0.67].map(|y| (WAVENUMBER * point.distance(pos2(0.1, y))).cos()).iter().sum();
        let color: Color32 = theme.backdrop.lerp_to_gamma(theme.series(usize::from(wave > 0.0)), 0.5 * wave.abs());
        let cover = ((CORNER - core.distance_to_pos(point)) * SIDE as f32 + 0.5).clamp(0.0, 1.0);
        [color.r(), color.g(), color.b(), (255.0 * cover) as u8]
    };
    IconData { rgba: (0..SIDE * SIDE).flat_map(pixel).collect(), width: SIDE, height: SIDE }
}
