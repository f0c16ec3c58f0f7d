//! Text boxes that save as they are typed in, show their mathematics, and take symbols from a picker.

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Button, FontId, Id, TextEdit, Ui, vec2};

use crate::app::style::named;
use crate::figure::Theme;
use crate::figure::typeset::{self, Block};
use crate::text::plain;

#[rustfmt::skip]
const SYMBOLS: &[&str] = &[
    r"\alpha", r"\beta", r"\gamma", r"\delta", r"\varepsilon", r"\theta", r"\kappa", r"\lambda", r"\mu", r"\nu", r"\xi", r"\pi", r"\rho", r"\sigma",
    r"\tau", r"\varphi", r"\chi", r"\psi", r"\omega", r"\Gamma", r"\Delta", r"\Phi", r"\Psi", r"\Omega", r"\hbar", r"\partial", r"\nabla", r"\infty",
    r"\times", r"\cdot", r"\pm", r"\approx", r"\propto", r"\le", r"\ge", r"\ll", r"\to", r"\perp", r"\int", r"\oint", r"\sum", r"\sin",
    "x^{2}", "x_{0}", r"\frac{a}{b}", r"\sqrt{x}", r"\vec{E}", r"\hat{p}", r"\langle x\rangle",
];
const COLUMNS: usize = 7;

#[derive(Default)]
pub struct Fields {
    /// The box that had the keyboard last, and its text. The lecture's own lags behind, and has no space at its end.
    typing: Option<(Id, String)>,
    /// The symbol that has just been picked.
    picked: Option<&'static str>,
}

/// Puts TeX in before the character `at`, between dollars unless it is within a formula. Returns where it ends.
fn insert(text: &mut String, at: usize, tex: &str) -> usize {
    let at = text.char_indices().nth(at).map_or(text.len(), |(offset, _)| offset);
    let is_in_formula = text[..at].replace("$$", "$").matches('$').count() % 2 == 1;
    let piece = if is_in_formula { format!("{tex} ") } else { format!("${tex}$") };
    text.insert_str(at, &piece);
    text[..at + piece.len()].chars().count()
}

impl Fields {
    pub fn picker(&mut self, ui: &mut Ui, theme: &Theme) {
        let menu = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            for row in SYMBOLS.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for tex in row {
                        let text = format!("${tex}$");
                        let button = named(ui.add_sized(vec2(36.0, 30.0), Button::new("")), &plain(&text));
                        let symbol = Block::line(ui.ctx(), &text, FontId::proportional(15.0), theme.text);
                        symbol.paint(ui.painter(), button.rect.center(), Align2::CENTER_CENTER);
                        self.picked = button.on_hover_text(*tex).clicked().then_some(*tex).or(self.picked);
                    }
                });
            }
        };
        let is_ready = self.typing.is_some();
        let button = ui.add_enabled_ui(is_ready, |ui| ui.menu_button("Symbols", menu));
        button.response.on_disabled_hover_text("Click in a text first");
    }

    /// Returns the text whenever it changes. `is_behind` says that `stored` may be yet to take the last change.
    pub fn edit(
        &mut self,
        ui: &mut Ui,
        name: &str,
        stored: &str,
        is_behind: bool,
        style: impl FnOnce(&mut String) -> TextEdit<'_>,
    ) -> Option<String> {
        let id = ui.scope_id().with(name);
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let own = self.typing.as_ref().filter(|(own, _)| *own == id).map(|(_, text)| text);
        let mut text =
            own.filter(|text| has_focus || is_behind || text.trim() == stored).map_or(stored, |text| text).to_owned();
        let picked = self.picked.take_if(|_| own.is_some());
        if let Some(tex) = picked {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let at = state.cursor.char_range().map_or(usize::MAX, |range| range.primary.index.into());
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(insert(&mut text, at, tex)))));
            state.store(ui.ctx(), id);
        }
        let response = named(ui.add(style(&mut text).id(id)), name);
        if picked.is_some() {
            response.request_focus();
        }
        let is_changed = response.changed() || picked.is_some();
        if response.has_focus() || is_changed {
            self.typing = Some((id, text.clone()));
        }
        is_changed.then_some(text)
    }
}

/// A text as the class will read it, if it holds mathematics.
pub fn preview(ui: &mut Ui, text: &str, theme: &Theme) {
    if text.contains('$') {
        typeset::label(ui, text, FontId::proportional(14.0), theme.accent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_gets_dollars_only_outside_a_formula() {
        for (before, at, after, end) in [
            ("é b", 2, r"é $\pi$b", 7),
            ("$2r$", 2, r"$2\pi r$", 6),
            ("$$a$$", 3, r"$$a\pi $$", 7),
            ("", 9, r"$\pi$", 5),
        ] {
            let mut text = before.to_owned();
            assert_eq!((insert(&mut text, at, r"\pi"), &text[..]), (end, after));
        }
    }
}
