//! What the pointer does on one panel, from pressing the button to letting it go.

use egui::{Align2, CursorIcon, Pos2, Rect, Sense, Ui, Vec2};

use super::curve::Curve;
use super::drag::Drag;
use super::gizmo::{Gizmo, draw_lines};
use super::mode::{Gesture, Mode, Selection};
use super::readout::{self, Ruler};
use super::sheet::Sheet;
use super::stroke::Stroke;
use super::{Tools, attach, outline};
use crate::app::entries;
use crate::error::{Error, Result};
use crate::figure::{Figure, Pane, Place, Theme, annotations, ladder};
use crate::scene::{Edit, Handle, Section, Settings, Tool, annotation};
use crate::simulation::{Annotation, Setup, Simulation};

impl Tools {
    /// Draws the run's figure, and lets the pointer work on it.
    pub fn picture(&mut self, ui: &Ui, place: Place, mut figure: Figure<'_>, setup: &Setup) -> Result<Vec<Edit>> {
        let panes = figure.draw(ui, place)?;
        let theme = figure.theme;
        let has_shift = ui.input(|input| input.modifiers.shift);
        let mut edits = self.obey_keys(ui, &setup.settings);
        for pane in &panes {
            let sheet = Sheet::of(figure.simulation, pane.placement);
            let annotations = annotations::place(ui.ctx(), figure.simulation, &pane.placement, &theme);
            let hand = Hand { ui, simulation: figure.simulation, setup, pane, sheet, annotations, theme, has_shift };
            let is_free = hand.work(self, &mut edits)?;
            figure.steer(pane, is_free)?;
        }
        if !ui.input(|input| input.pointer.primary_down()) {
            self.gesture = None;
        }
        let Tools { inspector, selection, old_warnings, mode, .. } = self;
        match panes.iter().find(|pane| pane.response.hover_pos().is_some()) {
            Some(pane) => readout::hover(ui, inspector, &mut figure, pane)?,
            None => inspector.forget(),
        }
        let is_at_work = matches!(mode, Mode::Add(..)) || selection.is_some();
        let old = old_warnings.as_ref().filter(|_| is_at_work);
        let warning = old.and_then(|old| setup.plan.warnings.iter().find(|warning| !old.contains(&warning.text)));
        if let Some((warning, rect)) = warning.zip(panes.first().map(|pane| pane.placement.rect)) {
            readout::chip(ui, rect, (rect.center_top(), Align2::CENTER_TOP), &warning.text, theme.warning, &theme);
        }
        Ok(edits)
    }
}

struct Hand<'a> {
    ui: &'a Ui,
    simulation: &'a Simulation,
    /// With the edits that are yet to land.
    setup: &'a Setup,
    pane: &'a Pane,
    /// Unless the panel shows something other than the box.
    sheet: Option<Sheet>,
    annotations: Vec<annotations::Placed>,
    theme: Theme,
    has_shift: bool,
}

impl Hand<'_> {
    /// Returns whether the main button is free to move the view.
    fn work(&self, tools: &mut Tools, edits: &mut Vec<Edit>) -> Result<bool> {
        let response = &self.pane.response;
        let panel = self.pane.placement.index;
        let pointer = self.ui.input(|input| input.pointer.clone());
        let is_pressed = pointer.primary_down() && response.is_pointer_button_down_on() || response.clicked();
        let position = pointer.interact_pos();
        let mut is_free = matches!(tools.mode, Mode::Select);
        if let Some(pressed) = pointer.press_origin().or(position).filter(|_| is_pressed && tools.gesture.is_none()) {
            tools.gesture = Some((panel, Gesture::Spent));
            tools.gesture = Some((panel, self.begin(tools, pressed, edits)?));
        }
        if let Some((_, mut gesture)) = tools.gesture.take_if(|(own, _)| *own == panel) {
            is_free = matches!(gesture, Gesture::Free);
            position.map_or(Ok(()), |position| self.go_on(tools, &mut gesture, position, edits))?;
            tools.gesture = Some((panel, gesture));
        }
        self.draw(tools);
        Ok(is_free)
    }

    fn begin(&self, tools: &mut Tools, pressed: Pos2, edits: &mut Vec<Edit>) -> Result<Gesture> {
        let setup = self.setup;
        let placement = self.pane.placement;
        tools.old_warnings = Some(setup.plan.warnings.iter().map(|warning| warning.text.clone()).collect());
        Ok(match (tools.mode, &self.sheet) {
            (Mode::Ruler, _) => {
                let view = self.simulation.view().name.clone();
                let start = readout::point_at(self.simulation, placement, pressed);
                tools.ruler = start.map(|start| Ruler { view, panel: placement.index, ends: [start; 2] });
                Gesture::Measure
            }
            (Mode::Select, None) => Gesture::Free,
            (Mode::Select, Some(sheet)) => {
                if let Some(gizmo) = tools.selection.and_then(|selection| self.gizmo(selection, &setup.settings))
                    && let Some(knob) = gizmo.knob_at(pressed)
                {
                    return Ok(Gesture::Drag(Drag::begin(&gizmo, Some(knob), pressed, sheet).into()));
                }
                let Some((selection, gizmo)) = self.pick(pressed, tools.selection) else { return Ok(Gesture::Free) };
                tools.selection = Some(selection);
                Gesture::Drag(Drag::begin(&gizmo, None, pressed, sheet).into())
            }
            (Mode::Add(..), None) => Err(Error::input("this panel does not show the box; choose a view that does"))?,
            (Mode::Add(section, tool), Some(sheet)) => match sheet.spot(pressed) {
                Some(_) if Curve::is_drawn_by(tool) => Gesture::Draw(
                    section,
                    tool,
                    Curve::begin(self.simulation, placement, &self.entry(section, tool)?, pressed),
                ),
                Some(spot) if tool.paints => {
                    let radius = 0.5 * tools.brush_width(setup) * sheet.grid.finest_spacing();
                    let (stroke, edit) = Stroke::begin(section, self.entry(section, tool)?, spot, radius, sheet);
                    edits.push(edit);
                    Gesture::Paint(stroke)
                }
                Some(spot) => Gesture::Place(section, tool, spot, pressed),
                None => Gesture::Free,
            },
        })
    }

    fn go_on(&self, tools: &mut Tools, gesture: &mut Gesture, position: Pos2, edits: &mut Vec<Edit>) -> Result<()> {
        let is_over = !self.ui.input(|input| input.pointer.primary_down());
        match (gesture, &self.sheet) {
            (Gesture::Free, _) if self.pane.response.clicked() => {
                tools.selection = None;
                edits.extend(self.loading(position));
            }
            (Gesture::Draw(section, tool, curve), Some(sheet)) => {
                curve.extend(position, self.has_shift);
                if let Some(entry) = curve.finished(self.entry(section, tool)?, sheet.grain()).filter(|_| is_over) {
                    edits.push(Edit::append(section.key, entry));
                }
            }
            (Gesture::Measure, _) => {
                let end = readout::point_at(self.simulation, self.pane.placement, position);
                tools.ruler.iter_mut().zip(end).for_each(|(ruler, end)| ruler.ends[1] = end);
                tools.ruler.take_if(|ruler| is_over && ruler.ends[0] == ruler.ends[1]);
            }
            (Gesture::Drag(drag), Some(sheet)) => {
                // A wall may fill the ladder, and must not hide its rungs.
                if self.pane.response.clicked() && tools.selection.is_some_and(|own| own.section.key == "wall") {
                    edits.extend(self.loading(position));
                }
                let has_moved = drag.follow(position, self.has_shift, sheet);
                if if drag.waits() { is_over } else { has_moved } {
                    edits.extend(drag.edits.iter().cloned());
                }
            }
            // Its entry may have been refused.
            (Gesture::Paint(stroke), Some(sheet)) if self.setup.settings.find(&stroke.key).is_some() => {
                edits.extend(stroke.extend(position, self.has_shift, sheet))
            }
            (&mut Gesture::Place(section, tool, start, pressed), Some(sheet)) if is_over => {
                let mut entry = self.entry(section, tool)?;
                let end = sheet.follow(position, start).unwrap_or(start.point);
                entries::put(&mut entry, section, [start.point, end], &sheet.grid, sheet.grain());
                if section.key == annotation::SECTION.key {
                    self.attach(&mut entry, [pressed, position], sheet);
                }
                edits.extend(entries::addition(section, tool, entry, &self.setup.settings));
                if !self.has_shift {
                    tools.select_next(section, &self.setup.settings);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The edits that load the level at a position, or with Shift, mix it with the others.
    fn loading(&self, position: Pos2) -> Vec<Edit> {
        let level = ladder::level_at(self.simulation, &self.pane.placement, position);
        let edits = self
            .simulation
            .ladder()
            .zip(level)
            .map(|(own, level)| (own.loading)(&self.setup.settings, level, self.has_shift));
        edits.filter(|_| !self.setup.settings.is_exercise()).unwrap_or_default()
    }

    fn entry(&self, section: &Section, tool: &Tool) -> Result<toml_edit::InlineTable> {
        entries::entry(section, tool, self.setup, self.simulation.view())
    }

    fn gizmo<'b>(&'b self, selection: Selection, settings: &'b Settings) -> Option<Gizmo<'b>> {
        let sheet = self.sheet.as_ref()?;
        let table = selection.table(settings)?;
        let mut gizmo = Gizmo::new(selection.section, table, sheet, settings)?;
        if selection.section.key != annotation::SECTION.key {
            return Some(gizmo);
        }
        let placed = self.annotations.iter().find(|placed| placed.index == selection.index);
        gizmo.caption = placed.and_then(|placed| Some(placed.caption.as_ref()?.rect));
        Annotation::is_on(table, self.simulation.view(), self.pane.placement.index, &sheet.grid).then_some(gizmo)
    }

    /// A new annotation follows the thing that it stands on or points at.
    fn attach(&self, entry: &mut toml_edit::InlineTable, ends: [Pos2; 2], sheet: &Sheet) {
        if sheet.grid.axes == 1 {
            attach::set_heights(entry, ends.map(|end| end.y), sheet);
        }
        if self.pane.placement.index > 0 {
            attach::set_panel(entry, &self.simulation.view().name, self.pane.placement.index);
        }
        let Some((_, thing)) = self.pick(ends[1], None) else { return };
        if let Some((path, centre)) = self.setup.settings.places(sheet.time).find(|(path, _)| *path == thing.table.path)
        {
            attach::follow(entry, path, centre, sheet);
        }
    }

    /// Every entry that has a place, the topmost first.
    fn gizmos(&self) -> impl Iterator<Item = (Selection, Gizmo<'_>)> {
        let lists = self.setup.settings.sections.iter().filter(|(section, _)| !section.handles.is_empty());
        let all = lists.flat_map(|&(section, ref list)| {
            (0..list.len()).map(move |index| Selection { section, index, of: list.len() })
        });
        all.rev().filter_map(|selection| Some((selection, self.gizmo(selection, &self.setup.settings)?)))
    }

    /// Points come before lines, and lines before areas, which they could otherwise never be picked from.
    fn pick(&self, position: Pos2, selected: Option<Selection>) -> Option<(Selection, Gizmo<'_>)> {
        let spot = self.sheet.as_ref()?.spot(position);
        let touched = self.gizmos().filter(|(_, gizmo)| gizmo.is_touched(position));
        let touched = touched.min_by_key(|(selection, gizmo)| {
            (gizmo.size_if_marked_at(position).unwrap_or(u32::MAX), Some(selection.id()) != selected.map(Selection::id))
        });
        touched.or_else(|| self.gizmos().find(|(_, gizmo)| spot.is_some_and(|spot| gizmo.covers(spot.point))))
    }

    fn draw(&self, tools: &Tools) {
        let placement = self.pane.placement;
        let hover = self.pane.response.hover_pos();
        let is_here = |ruler: &&Ruler| (&ruler.view, ruler.panel) == (&self.simulation.view().name, placement.index);
        if let Some(ruler) = tools.ruler.as_ref().filter(is_here).filter(|ruler| ruler.ends[0] != ruler.ends[1]) {
            ruler.draw(self.ui, self.simulation, placement, &self.theme);
        }
        if hover.is_some() && !matches!(tools.mode, Mode::Select) {
            self.ui.set_cursor_icon(CursorIcon::Crosshair);
        }
        if matches!(tools.mode, Mode::Select) && hover.is_some_and(|position| !self.loading(position).is_empty()) {
            self.ui.set_cursor_icon(CursorIcon::PointingHand);
        }
        let Some(sheet) = &self.sheet else { return };
        let painter = self.ui.painter().with_clip_rect(sheet.rect());
        let color = Theme::DARK.series(4);
        let gesture = tools.gesture.as_ref().map(|(_, gesture)| gesture);
        if !matches!(tools.mode, Mode::Select) {
            draw_lines(&painter, &sheet.borders(), self.theme.accent);
        }
        match (tools.mode, hover, gesture) {
            (Mode::Select, Some(position), None) => {
                self.gizmos().for_each(|(_, gizmo)| gizmo.draw_marker(&painter, Theme::DARK.muted));
                if let Some((_, gizmo)) = self.pick(position, tools.selection) {
                    gizmo.draw_outline(&painter, Theme::DARK.muted);
                    self.ui.set_cursor_icon(CursorIcon::Grab);
                }
            }
            (_, _, Some(Gesture::Draw(.., curve))) => draw_lines(&painter, &curve.lines(), color),
            (Mode::Add(_, tool), Some(position), _) if tool.paints && !Curve::is_drawn_by(tool) => {
                let radius = 0.5 * tools.brush_width(self.setup) * sheet.grid.finest_spacing();
                let lines = sheet.spot(position).map_or(Vec::new(), |spot| outline::disc(sheet, spot, radius));
                draw_lines(&painter, &lines, color);
            }
            (_, Some(position), Some(Gesture::Place(section, tool, start, pressed))) => {
                let is_line = |handle: &Handle| matches!(handle, Handle::Ends(first, _) if tool.entry.contains(first));
                if section.handles.iter().any(is_line) {
                    let ends = [start.point, sheet.follow(position, *start).unwrap_or(start.point)];
                    let is_free = sheet.grid.axes == 1 && section.key == annotation::SECTION.key;
                    let line = if is_free { [*pressed, position] } else { ends.map(|end| sheet.screen(end)) };
                    draw_lines(&painter, &[line], color);
                }
            }
            (_, _, Some(Gesture::Drag(_))) => self.ui.set_cursor_icon(CursorIcon::Grabbing),
            _ => {}
        }
        // A drag that waits to be let go is shown where it would leave the entry.
        let preview = match gesture {
            Some(Gesture::Drag(drag)) if drag.waits() => self.setup.draft(&drag.edits).ok(),
            _ => None,
        };
        let settings = &preview.as_ref().unwrap_or(self.setup).settings;
        if let Some(gizmo) = tools.selection.and_then(|selection| self.gizmo(selection, settings)) {
            gizmo.draw_outline(&painter, color);
            gizmo.draw_knobs(&painter, color, hover);
            self.name_knobs(&gizmo, hover.filter(|_| gesture.is_none()));
        }
    }

    /// For screen readers, and beside the one under the pointer.
    fn name_knobs(&self, gizmo: &Gizmo<'_>, hover: Option<Pos2>) {
        for knob in &gizmo.knobs {
            let rect = Rect::from_center_size(gizmo.position(knob), Vec2::splat(12.0));
            let response = self.ui.interact(rect, self.pane.response.id.with(&knob.label), Sense::hover());
            response
                .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("{} handle", knob.label)));
        }
        if let Some(knob) = hover.and_then(|position| gizmo.knob_at(position)) {
            let corner = (gizmo.position(knob) - Vec2::Y * 4.0, Align2::CENTER_BOTTOM);
            readout::chip(self.ui, self.pane.placement.rect, corner, &knob.label, self.theme.text, &self.theme);
            self.ui.set_cursor_icon(CursorIcon::Grab);
        }
    }
}
