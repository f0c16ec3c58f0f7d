//! An `[[annotation]]`, read and checked.

use glam::DVec3;

use crate::error::Result;
use crate::scene::annotation::*;
use crate::scene::{Grid, Settings, Table};
use crate::solvers::{Plan, View};
use crate::text::suggestion;

const MOST_CHARACTERS: usize = 400;

/// Where an annotation is at one moment, and what it says.
pub struct Annotation<'a> {
    pub form: Form,
    pub text: &'a str,
    /// A label has both at its middle.
    pub ends: [DVec3; 2],
    /// On a line, the share of the way up the panel at which each end lies.
    pub heights: Option<[f64; 2]>,
}

impl<'a> Annotation<'a> {
    pub fn read(table: &'a Table, settings: &Settings, time: f64) -> Result<Self> {
        let form = table.word(&KIND)?;
        let origin = settings.origin_of(table, time)?;
        let [from, to] = if form == Form::Label { [&AT, &AT] } else { [&FROM, &TO] };
        let heights = table.numbers(&HEIGHT)?;
        Ok(Self {
            form,
            text: table.text(&TEXT).unwrap_or_default().trim(),
            ends: [origin + table.vector(from)?, origin + table.vector(to)?],
            heights: (settings.axes == 1).then(|| [heights[0], heights[usize::from(form != Form::Label)]]),
        })
    }

    /// Refuses an entry that could never be drawn.
    pub fn check(table: &Table, settings: &Settings, plan: &Plan) -> Result<()> {
        if Annotation::read(table, settings, 0.0)?.text.chars().count() > MOST_CHARACTERS {
            return Err(table.error(&TEXT, format!("is longer than {MOST_CHARACTERS} characters")));
        }
        if settings.axes > 1 && table.is_written(&HEIGHT) {
            return Err(table.error(&HEIGHT, "is for a line; in a plane or in space the coordinates say where it is"));
        }
        let name = table.text(&VIEW).ok();
        let is_named = |view: &&View| name.is_none_or(|name| view.name.eq_ignore_ascii_case(name));
        let Some(most) = plan.views.iter().filter(is_named).map(|view| view.panels.len()).max() else {
            let name = name.unwrap_or_default();
            let hint = suggestion(name, plan.views.iter().map(|view| view.name.as_str()));
            return Err(table.error(&VIEW, format!("unknown view \"{name}\"{hint}")));
        };
        if table.number(&PANEL)? as usize > most {
            return Err(table.error(&PANEL, format!("must be at most {most}, as there are no more panels")));
        }
        Ok(())
    }

    /// Whether an entry belongs on a view's panel.
    pub fn is_on(table: &Table, view: &View, panel: usize, grid: &Grid) -> bool {
        let is_in_view = match table.text(&VIEW) {
            Ok(name) => view.name.eq_ignore_ascii_case(name),
            Err(_) => view.panels[panel].shows_box(grid),
        };
        is_in_view && !table.flag(&HIDDEN) && table.number(&PANEL).is_ok_and(|number| number as usize == panel + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Edit;
    use crate::scene::Effect;
    use crate::simulation::Setup;
    use crate::testing::scene;

    const BENCH: &str = "solver = 'fdtd'
        variables = { place = { value = 2, min = 0, max = 3 } }
        grid = { size = [12, 8], cells = [120, 80] }
        object = [
            { shape = 'ball', radius = 0.5, center = [-3, 0], epsilon = 2 },
            { name = 'lens', shape = 'ball', radius = 1, center = ['place', 1], epsilon = 2 },
            { shape = 'ball', radius = 0.5, center = [0, -2], epsilon = 2 },
        ]
        probe = [{ name = 'energy', quantity = 'energy' }]
        measure = [{ name = 'Energy', probe = 'energy', fit = 'last', theory = 0 }]
        annotation = [
            { text = 'Lens', at = [0, 1.5], follows = 'object.lens' },
            { kind = 'dimension', from = [0, 0], to = ['place', 0], follows = 'object.3' },
            { text = 'Free', at = [1, 1] },
        ]";

    fn bench(edits: &[Edit]) -> Result<Setup> {
        Setup::without_adapter(Setup::without_adapter(scene(BENCH, &[]))?.edited(edits)?)
    }

    fn tips(edits: &[Edit]) -> Vec<[f64; 2]> {
        let settings = bench(edits).unwrap().settings;
        let tip = |table| Annotation::read(table, &settings, 0.0).unwrap().ends[1].truncate().to_array();
        settings.list(&SECTION).iter().map(tip).collect()
    }

    #[test]
    fn they_follow_sliders_and_entries_through_renaming_and_removal() {
        let [lens, line, free] = [[2.0, 2.5], [2.0, -2.0], [1.0, 1.0]];
        assert_eq!(tips(&[]), [lens, line, free]);
        assert_eq!(tips(&[Edit::set("place", 3)]), [[3.0, 2.5], [3.0, -2.0], free]);
        let renamings = [Edit::set("object.lens.name", "eye"), Edit::set("object.3.name", "bead")];
        assert_eq!(tips(&renamings), [lens, line, free]);
        assert_eq!(tips(&[Edit::remove("object.lens.name"), Edit::remove("object.1")]), [lens, line, free]);
        assert_eq!(tips(&[Edit::remove("object.lens")]), [line, free]);
        assert_eq!(tips(&[Edit::parse("object=[]").unwrap()]), [free]);
    }

    #[test]
    fn they_change_neither_the_run_nor_its_theory() {
        let edited = bench(&[Edit::remove("annotation.1"), Edit::parse("annotation.2.at=[0, 0]").unwrap()]).unwrap();
        let effect = bench(&[]).unwrap().settings.effect_of_becoming(&edited.settings);
        assert_eq!(effect.unwrap().0, Effect::Display);
        assert!(!edited.scene.to_string().contains("withdrawn"));
    }

    #[test]
    fn one_that_could_not_be_drawn_is_refused_by_name() {
        let long = format!("annotation.3.text={}", "word ".repeat(100));
        for (edit, cause) in [
            ("annotation.3.follows=object.lenz", "did you mean \"object.lens\""),
            ("annotation.3.follows=probe.energy", "nothing with a place"),
            ("annotation.3.view=intensty", "did you mean \"intensity\""),
            ("annotation.3.panel=2", "at most 1"),
            ("annotation.3.height=0.5", "is for a line"),
            (&long, "400 characters"),
        ] {
            let error = bench(&[Edit::parse(edit).unwrap()]).err().unwrap().to_string();
            assert!(error.contains("annotation.3") && error.contains(cause), "{error}");
        }
    }
}
