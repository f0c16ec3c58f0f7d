//! Colours and type, shared by the window and by exported pictures.

use std::borrow::Cow;
use std::sync::Arc;

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub dark: bool,
    /// Behind the picture.
    pub backdrop: Color32,
    /// Behind panels and bars.
    pub surface: Color32,
    /// Behind controls and cards.
    pub raised: Color32,
    pub rule: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
    series: [u32; 8],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    pub const DARK: Self = Self {
        dark: true,
        backdrop: rgb(0x0c0f15),
        surface: rgb(0x141922),
        raised: rgb(0x222a38),
        rule: rgb(0x2b3445),
        text: rgb(0xe8ecf3),
        muted: rgb(0x9aa6ba),
        accent: rgb(0x56b9f5),
        good: rgb(0x5fd49a),
        warning: rgb(0xf5c05a),
        bad: rgb(0xff7d74),
        series: [0x56b9f5, 0xff9a4d, 0x5fd49a, 0xe98ae0, 0xf2dc6b, 0xa89bff, 0xff7d74, 0x9fb3c8],
    };

    pub const LIGHT: Self = Self {
        dark: false,
        backdrop: rgb(0xffffff),
        surface: rgb(0xf3f5f9),
        raised: rgb(0xe0e5ee),
        rule: rgb(0xd0d7e2),
        text: rgb(0x18202e),
        muted: rgb(0x556176),
        accent: rgb(0x1470c4),
        good: rgb(0x13804a),
        warning: rgb(0x9a6200),
        bad: rgb(0xc4302b),
        series: [0x1470c4, 0xdd5f12, 0x13804a, 0xb03aa5, 0x9a7d00, 0x6450d6, 0xc4302b, 0x556176],
    };

    /// The colour of the so-manyth curve or species.
    pub fn series(&self, index: usize) -> Color32 {
        rgb(self.series[index % self.series.len()])
    }

    /// That of the so-manyth curve from theory over a plot.
    pub fn theory(&self, index: usize) -> Color32 {
        [self.text, self.series(3), self.series(2), self.series(4)][index % 4]
    }
}

pub fn opaque(color: glam::Vec3) -> Color32 {
    let [r, g, b] = (color * 255.0).round().to_array().map(|channel| channel as u8);
    Color32::from_rgb(r, g, b)
}

const SEMIBOLD: &str = "Inter SemiBold";

pub fn semibold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(SEMIBOLD.into()))
}

/// Those of KaTeX's faces that TeX can ask for.
const MATH_FACES: &str = "Main-Regular Main-Bold Main-Italic Main-BoldItalic Math-Italic Math-BoldItalic AMS-Regular \
    Caligraphic-Regular Fraktur-Regular Fraktur-Bold SansSerif-Regular SansSerif-Bold SansSerif-Italic Script-Regular \
    Size1-Regular Size2-Regular Size3-Regular Size4-Regular Typewriter-Regular";

pub fn math_font(face: &str, size: f32) -> FontId {
    let face = MATH_FACES.split(' ').find(|known| *known == face).unwrap_or("Main-Regular");
    FontId::new(size, FontFamily::Name(format!("KaTeX_{face}").into()))
}

/// Embedded fonts only, so that every machine shows the same. egui's own Hack fills in the mathematical signs.
pub fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let faces: [(&str, FontFamily, &[u8]); 2] = [
        ("Inter", FontFamily::Proportional, include_bytes!("../../assets/fonts/Inter-Regular.otf")),
        (SEMIBOLD, semibold(1.0).family, include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts.families.insert(family, vec![name.to_owned(), "Hack".to_owned()]);
    }
    for face in MATH_FACES.split(' ') {
        let name = format!("KaTeX_{face}");
        let Some(Cow::Borrowed(bytes)) = ratex_katex_fonts::ttf_bytes(&format!("{name}.ttf")) else { continue };
        fonts.font_data.insert(name.clone(), Arc::new(FontData::from_static(bytes)));
        // They lack µ, ħ and upright Greek.
        fonts.families.insert(math_font(face, 1.0).family, vec![name, "Inter".to_owned(), "Hack".to_owned()]);
    }
    fonts
}
