//! The schema as Markdown, for `describe` and for the reference page.

use itertools::Itertools;

use super::schema::{Arity, Effect, Kind, Param, Section};

pub fn markdown(sections: &[Section]) -> String {
    let section = |section: &Section| {
        let heading = match section.most {
            Some(most) if section.grows_live => format!("`[[{}]]`, up to {most}; adding one acts live", section.key),
            Some(most) => format!("`[[{}]]`, up to {most}", section.key),
            None => format!("`[{}]`", section.key),
        };
        let columns = "| Key | Takes | Default | A change | Meaning |\n|---|---|---|---|---|";
        format!("\n### {heading}\n\n{columns}\n{}", rows("", section.params))
    };
    sections.iter().map(section).collect()
}

fn rows(prefix: &str, params: &[Param]) -> String {
    let row = |param: &Param| {
        let key = format!("{prefix}{}", param.key);
        let default = match (param.default, param.required) {
            (Some(default), _) => format!("`{}`", default.replace('\'', "\"")),
            (None, true) => "required".to_owned(),
            (None, false) => String::new(),
        };
        let effect = match param.effect {
            Effect::Restart => "restarts",
            Effect::Live | Effect::Display => "acts live",
        };
        let only = param.only.map(|(key, words)| format!(" Only where `{key}` is {}.", quoted(words.iter().copied())));
        let meaning = format!("{}{}", param.help, only.unwrap_or_default()).replace('|', "\\|");
        let inner = if let Kind::Table(params) = param.kind { rows(&format!("{key}."), params) } else { String::new() };
        format!("| `{key}` | {} | {default} | {effect} | {meaning} |\n{inner}", takes(param))
    };
    params.iter().map(row).collect()
}

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!("`{word}`")).join(", ")
}

fn takes(param: &Param) -> String {
    let kind = match param.kind {
        Kind::Number => "number".to_owned(),
        Kind::Integer => "whole number".to_owned(),
        Kind::Flag => "`true` or `false`".to_owned(),
        Kind::Text => "text".to_owned(),
        Kind::Choice(choices) => quoted(choices.iter().map(|(word, _)| *word)),
        Kind::Formula { space: true, time: true } => "formula of position and `t`".to_owned(),
        Kind::Formula { space: true, .. } => "formula of position".to_owned(),
        Kind::Formula { .. } => "formula of `t`".to_owned(),
        Kind::Table(_) => "table".to_owned(),
    };
    let count = match param.arity {
        Arity::One | Arity::PerSide => None,
        Arity::PerAxis => Some("one an axis".to_owned()),
        Arity::Exactly(count) => Some(format!("a list of {count}")),
        Arity::Pairs => Some("a list of pairs".to_owned()),
        Arity::Any => Some("a list".to_owned()),
    };
    let count = count.map(|count| if param.spreads { count + " or one for all" } else { count });
    let unit = (!param.unit.is_empty()).then(|| param.unit.to_owned());
    [Some(kind), param.range_text(), count, unit].into_iter().flatten().join("; ")
}
