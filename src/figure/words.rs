//! A cue's words: its caption, and its question as far as the clicks have brought it.

use egui::{Context, FontId};

use super::Theme;
use super::flow::{Flow, Part};
use super::theme::semibold;
use super::typeset::Block;
use crate::scene::lecture::Cue;

const FONT: FontId = FontId::proportional(16.0);

pub fn has_words(cue: &Cue) -> bool {
    !cue.caption.is_empty() || cue.question.is_some()
}

/// The letter that a class calls a choice by.
pub fn letter(index: usize) -> char {
    ('A'..='Z').nth(index).unwrap_or('?')
}

pub fn words(context: &Context, cue: &Cue, clicks: usize, width: f32, theme: &Theme) -> Flow {
    let mut flow = Flow::default();
    let text = |text: &str, font, color, width| Part::Text(Block::new(context, text.trim(), font, color, width));
    if !cue.caption.is_empty() {
        flow.push_row([text(&cue.caption, FONT, theme.text, width)]);
    }
    let Some(question) = &cue.question else { return flow };
    let is_answered = clicks >= cue.question_clicks();
    flow.push_row([text(&question.text, semibold(FONT.size), theme.warning, width)]);
    for (index, choice) in question.choices.iter().enumerate() {
        let [mark, color] = match question.correct.filter(|_| is_answered) {
            Some(correct) if correct == index => [theme.good; 2],
            Some(_) => [theme.muted; 2],
            None => [theme.accent, theme.text],
        };
        let parts = [
            text(&format!("{}.", letter(index)), semibold(FONT.size), mark, width),
            text(choice, FONT, color, width - 30.0),
            Part::Space(egui::vec2(6.0, 0.0)),
        ];
        if index == 0 { flow.push_row(parts) } else { flow.push(parts) }
    }
    if is_answered && !question.answer.is_empty() {
        flow.push_row([text(&question.answer, FONT, theme.good, width)]);
    }
    flow
}
