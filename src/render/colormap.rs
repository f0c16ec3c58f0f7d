//! Colour maps: diverging for signed fields, perceptually uniform for magnitudes, cyclic for phase.

use glam::Vec3;

use crate::ops::FieldKind;

/// Where hue shows phase, brightness is the density to this power.
pub const BRIGHTNESS_POWER: f32 = 0.7;

/// Ice blue through near black to warm white, rising evenly in lightness on both sides.
const GLOW: [u32; 11] =
    [0xd6f4ff, 0x6cc7f5, 0x2f8fe0, 0x1f56a8, 0x162b57, 0x0a0c12, 0x4d1c22, 0x96301f, 0xd95f1e, 0xf7a543, 0xffedc2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColorMap {
    /// Zero is dark, so that waves glow.
    DivergingDark,
    DivergingLight,
    Sequential,
    Cyclic,
    /// For particles, which must stand out from any of the others.
    Particles,
}

impl ColorMap {
    pub fn for_field(kind: FieldKind, dark: bool) -> Self {
        match kind {
            FieldKind::Signed if dark => Self::DivergingDark,
            FieldKind::Signed => Self::DivergingLight,
            FieldKind::Phase | FieldKind::Complex => Self::Cyclic,
            FieldKind::Points => Self::Particles,
            _ => Self::Sequential,
        }
    }

    /// Where a value falls in the map once weak values are boosted: an inverse hyperbolic sine about zero.
    pub fn bend(self, along: f32, boost: f32) -> f32 {
        let bent = |value: f32| if boost > 1e-3 { (boost * value).asinh() / boost.asinh() } else { value };
        match self {
            Self::DivergingDark | Self::DivergingLight => 0.5 + 0.5 * bent(2.0 * along - 1.0),
            Self::Sequential => bent(along),
            Self::Cyclic | Self::Particles => along,
        }
    }

    /// The sRGB colour a share `along` of the way through.
    pub fn color(self, along: f32) -> Vec3 {
        let bytes = |rgb: [u8; 3]| Vec3::from_array(rgb.map(f32::from)) / 255.0;
        let named = |gradient: colorous::Gradient, along: f32| bytes(gradient.eval_continuous(along.into()).as_array());
        match self {
            Self::DivergingDark => {
                let place = along.clamp(0.0, 1.0) * (GLOW.len() - 1) as f32;
                let below = (place as usize).min(GLOW.len() - 2);
                let stop = |index: usize| bytes([16, 8, 0].map(|shift| (GLOW[index] >> shift) as u8));
                stop(below).lerp(stop(below + 1), place - below as f32)
            }
            Self::DivergingLight => named(colorous::RED_BLUE, 1.0 - along),
            Self::Sequential => named(colorous::INFERNO, along),
            Self::Particles => named(colorous::VIRIDIS, 0.35 + 0.65 * along),
            Self::Cyclic => named(colorous::RAINBOW, along),
        }
    }
}

/// The sRGB of linear light at full brightness, as `seen_color` in `render/image.wgsl` gives it.
pub fn seen_hue(linear: Vec3) -> Vec3 {
    let paled = (linear - 0.3 * linear.min_element().min(0.0)).max(Vec3::ZERO);
    (paled / paled.max_element().max(f32::MIN_POSITIVE)).powf(1.0 / 2.2)
}
