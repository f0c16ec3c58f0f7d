//! The pictures of the eigenstates: their ladder, their bands, and all of them side by side.

use super::Pictures;
use crate::ops::FieldKind;
use crate::solvers::nlse::eigen::zone::Path;
use crate::solvers::nlse::outputs::fields::Quantity;
use crate::solvers::nlse::outputs::sheet;
use crate::solvers::{Axis, Chart, Layer, Panel, Scale, Space, Style, View};

impl Pictures<'_> {
    /// `state` is the usual picture of the running state.
    pub(super) fn of_levels(&self, state: Panel) -> Vec<View> {
        let model = self.model;
        let Some(levels) = &model.levels else { return Vec::new() };
        let stacked = [state.clone(), Panel { weight: 1.5, ..self.bare_ladder() }];
        let mut views = vec![match model.grid.axes {
            1 if self.rides() => View::new("levels", "Energy levels", [self.ladder()]),
            1 => View::new("levels", "Energy levels", stacked.clone()),
            _ => View::across("levels", "Energy levels", [Panel { weight: 1.5, ..state }, self.ladder()]),
        }];
        views.extend(self.rides().then(|| View::new("state", "The state above its levels", stacked)));
        views.extend((model.grid.axes == 2).then(|| View::new("eigenstates", "All the eigenstates", [self.sheet()])));
        views.extend(levels.bloch.map(|_| View::across("bands", "Band diagram", [self.ladder(), self.bands()])));
        views
    }

    fn chart(&self, chart: Chart, layers: Vec<Layer>) -> Panel {
        let energy = Scale { quantity: Some("energy"), ..Scale::growing("Energy", [0.0, 0.0]) };
        Panel {
            chart: Some(chart),
            backdrop: Some(energy),
            ..Panel::graph(&self.model.grid, layers, self.density_scale())
        }
    }

    fn bare_ladder(&self) -> Panel {
        let ground = Layer { field: Quantity::Section.field(self.model), style: Style::Backdrop };
        self.with_level(self.chart(Chart::Ladder, vec![ground]))
    }

    /// Whether the running state rides on the ladder, at its mean energy.
    fn rides(&self) -> bool {
        self.model.grid.axes == 1 && !self.model.is_spinor() && !self.model.may_have_frame
    }

    fn ladder(&self) -> Panel {
        let mut panel = self.bare_ladder();
        if self.rides() {
            panel
                .layers
                .insert(0, Layer { field: Quantity::Psi.field(self.model), style: self.both().layers[0].style });
        }
        panel
    }

    fn bands(&self) -> Panel {
        let x = Axis::new("Bloch wave number", Path::new(&self.model.grid).ends()).measuring("wave_number");
        Panel { x, ..self.chart(Chart::Bands, Vec::new()) }
    }

    fn sheet(&self) -> Panel {
        let field = sheet::field(self.model);
        let [columns, rows, _] = sheet::tiling(self.model);
        let size = self.model.grid.size;
        let values = match field.kind {
            FieldKind::Signed => Scale::fixed(&field.label, [-1.0, 1.0]),
            _ => Scale::fixed("|ψ|² over its peak", [0.0, 1.0]),
        };
        let [x, y] = [f64::from(columns) * size.x, f64::from(rows) * size.y].map(|side| Axis::new("", [0.0, side]));
        Panel {
            space: Space::Plane(y.clone()),
            chart: Some(Chart::Sheet { columns, rows }),
            ..Panel::map(x, y, field, values)
        }
    }
}
