//! The handles that are dragged on the level: its four edges, and the selected thing's destination, path and size.
//!
//! A thing's handles follow from the types of its kind's parameters, so users' own kinds get them too.

use egui::{
    Color32, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Stroke, StrokeKind, Ui,
    WidgetInfo, vec2,
};
use glam::{IVec2, Vec2};

use super::Camera;
use crate::editor::session::Session;
use crate::editor::ui::theme;
use crate::format::editing::{Margins, Stamp};
use crate::rules::{ParameterInfo, Value, ValueType};

const RADIUS: f32 = 6.0;
/// Sizes are dragged in steps of this many tiles, and offsets in whole tiles.
const SIZE_STEP: f32 = 0.5;
const EDGES: [(IVec2, &str); 4] =
    [(IVec2::NEG_X, "Left edge"), (IVec2::X, "Right edge"), (IVec2::NEG_Y, "Top edge"), (IVec2::Y, "Bottom edge")];

/// Lets the designer drag each handle, and returns the shapes that show them.
pub fn interact(ui: &Ui, camera: &mut Camera, session: &mut Session) -> Vec<Shape> {
    let mut shapes = Vec::new();
    camera.release();
    if session.project.text().is_some() {
        for (side, name) in EDGES {
            shapes.push(edge_handle(ui, side, name, camera, session));
        }
    }
    if let Some((cell, stamp)) = session.selected_thing().filter(|_| !session.tools.is_dragging()) {
        let grows_upward = session.project.has_table(stamp.kind);
        let mut handles = ThingHandles {
            ui,
            camera,
            cell,
            stamp: stamp.clone(),
            size: Vec2::ONE,
            grows_upward,
            shapes,
            change: None,
        };
        handles.add_all(&session.project.level_kinds().parameter_table(stamp.kind).unwrap_or_default());
        shapes = handles.shapes;
        if let Some(stamp) = handles.change {
            session.change_selected_thing(Some(Id::unique("handle")), &stamp);
        }
    }
    shapes
}

fn handle(ui: &Ui, rect: Rect, name: &str, cursor: CursorIcon) -> (Response, Color32) {
    let response = ui.interact(rect, Id::unique(("handle", name)), Sense::drag()).on_hover_and_drag_cursor(cursor);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    let color = if response.hovered() || response.dragged() { Color32::WHITE } else { theme::INFO };
    (response, color)
}

/// Adds the handle that grows or crops the level at the edge that faces `side`.
fn edge_handle(ui: &Ui, side: IVec2, name: &str, camera: &mut Camera, session: &mut Session) -> Shape {
    let outward = vec2(side.x as f32, side.y as f32);
    let level = camera.level_rect();
    // It lies in the middle of as much of its edge as is in view.
    let along = vec2(1.0, 1.0) - outward.abs();
    let middle = level.intersect(camera.area).center().to_vec2() * along
        + (level.center() + outward * level.size() / 2.0).to_vec2() * outward.abs();
    let rect = Rect::from_center_size((middle + outward * 10.0).to_pos2(), along * 44.0 + outward.abs() * 6.0);
    let cursor = if side.x == 0 { CursorIcon::ResizeVertical } else { CursorIcon::ResizeHorizontal };
    let (response, _) = handle(ui, rect.expand(5.0), name, cursor);

    let applied_id = response.id.with("applied");
    let applied: i32 = if response.drag_started() { 0 } else { ui.data(|data| data.get_temp(applied_id)).unwrap_or(0) };
    ui.data_mut(|data| data.insert_temp(applied_id, applied));
    if let (Some(dragged), Some(text)) = (response.total_drag_delta(), session.project.text()) {
        let first_length = text.size().dot(side.abs()) - applied;
        let cells = ((dragged.dot(outward) / camera.tile_size).round() as i32).max(1 - first_length);
        let growth = side.abs() * cells;
        let is_before = side.element_sum() < 0;
        let margins = if is_before {
            Margins { before: growth, ..Margins::default() }
        } else {
            Margins { after: growth, ..Margins::default() }
        };
        camera.hold(egui::Vec2::ZERO);
        if cells != applied && session.edit(Some(response.id), |project| project.resize(margins)) {
            session.tools.selection = None;
            ui.data_mut(|data| data.insert_temp(applied_id, cells));
            // What was there stays where it is on the screen.
            camera.hold(outward * (f32::from(is_before) * (cells - applied) as f32 * camera.tile_size));
        }
    }
    let is_lit = response.hovered() || response.dragged();
    response.on_hover_text("Drag to grow or crop the level");
    Shape::rect_filled(rect, 3.0, if is_lit { theme::TEXT } else { theme::HOVERED })
}

/// The handles of one thing, while they are being added.
struct ThingHandles<'a> {
    ui: &'a Ui,
    camera: &'a Camera,
    cell: IVec2,
    stamp: Stamp,
    /// The size of its body, in tiles.
    size: Vec2,
    /// Whether it stands on the middle of the bottom of its cell. Otherwise its top left corner is that of its cell.
    grows_upward: bool,
    shapes: Vec<Shape>,
    /// The thing with its new parameters, if a handle has changed them.
    change: Option<Stamp>,
}

impl ThingHandles<'_> {
    fn add_all(&mut self, table: &[ParameterInfo]) {
        let of_type = |wanted: ValueType| table.iter().filter(move |row| row.value_type == wanted);
        let size = of_type(ValueType::Size)
            .next()
            .map(|row| (row, self.pair(&row.name).or(pair_of(row.default.as_ref())).unwrap_or(Vec2::ONE)));
        self.size = size.map_or(Vec2::ONE, |(_, size)| size);
        // A list of offsets is the path to the first offset.
        let mut path = of_type(ValueType::OffsetList).next();
        for row in of_type(ValueType::Offset) {
            self.add_destination(&row.name, path.take().map(|path| path.name.as_str()));
        }
        if let Some((row, size)) = size {
            self.add_size(&row.name, size);
        }
    }

    fn pair(&self, name: &str) -> Option<Vec2> {
        pair_of(self.stamp.parameters.get(name))
    }

    fn set(&mut self, name: &str, value: Option<Value>) {
        self.change = Some(self.stamp.clone().with(name, value)).filter(|changed| *changed != self.stamp);
    }

    /// Returns where the middle of the thing would be on the screen if it were moved by `offset`.
    fn point(&self, offset: Vec2) -> Pos2 {
        self.camera.to_screen(self.cell.as_vec2() + self.size / 2.0 + offset)
    }

    /// Adds a round handle at `offset`. Returns its response, and the whole offset that is nearest the pointer while it is dragged.
    fn add_point(&mut self, name: &str, offset: Vec2, is_placed: bool) -> (Response, Option<Vec2>) {
        let centre = self.point(offset);
        let (response, color) =
            handle(self.ui, Rect::from_center_size(centre, egui::Vec2::splat(2.5 * RADIUS)), name, CursorIcon::Move);
        if is_placed {
            self.shapes.extend([
                Shape::circle_filled(centre, RADIUS + 1.5, theme::BACKDROP),
                Shape::circle_filled(centre, RADIUS, color),
            ]);
        } else {
            self.shapes.push(Shape::circle_filled(centre, RADIUS, theme::BACKDROP.gamma_multiply(0.8)));
            let arms = [vec2(3.5, 0.0), vec2(0.0, 3.5)];
            self.shapes.extend(arms.map(|arm| Shape::line_segment([centre - arm, centre + arm], (1.5, color))));
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary));
        let has_moved = response.total_drag_delta().is_some_and(|moved| moved.length() > 2.0);
        (
            response,
            pointer.filter(|_| has_moved).map(|pointer| {
                (self.camera.to_tiles(pointer) - self.cell.as_vec2() - self.size / 2.0).round().as_ivec2().as_vec2()
            }),
        )
    }

    /// Adds the handle of the offset `name`, and those of the points in the list `path_name` that lead to it.
    fn add_destination(&mut self, name: &str, path_name: Option<&str>) {
        let destination = self.pair(name);
        if let Some(end) = destination {
            let path: Vec<Vec2> = match path_name.and_then(|name| self.stamp.parameters.get(name)) {
                Some(Value::List(points)) => points.iter().filter_map(|point| pair_of(Some(point))).collect(),
                _ => Vec::new(),
            };
            let track: Vec<Pos2> =
                [Vec2::ZERO].iter().chain(&path).chain([&end]).map(|&offset| self.point(offset)).collect();
            self.shapes.extend(Shape::dashed_line(&track, Stroke::new(1.5, theme::INFO), 6.0, 4.0));
            let corner = self.cell.as_vec2() + end;
            let body_at_end =
                Rect::from_min_max(self.camera.to_screen(corner), self.camera.to_screen(corner + self.size));
            self.shapes.push(Shape::rect_stroke(body_at_end, 1.0, (1.0, theme::INFO), StrokeKind::Inside));
            if let Some(path_name) = path_name {
                self.add_path(path_name, path, end);
            }
        }
        // With no destination yet, the handle waits above the thing.
        let (response, moved) = self.add_point(
            &format!("Handle of {name}"),
            destination.unwrap_or(Vec2::NEG_Y * 1.5),
            destination.is_some(),
        );
        response.on_hover_text("Drag to where it goes");
        if let Some(offset) = moved {
            self.set(name, Some(to_value(offset)));
        }
    }

    /// Adds a handle for each point of `path`, and a `+` in each gap that puts a new point there.
    fn add_path(&mut self, name: &str, path: Vec<Vec2>, end: Vec2) {
        let mut edited = path.clone();
        for index in 0..=path.len() {
            let before = index.checked_sub(1).map_or(Vec2::ZERO, |earlier| path[earlier]);
            let middle = before.midpoint(path.get(index).copied().unwrap_or(end));
            let (response, moved) = self.add_point(&format!("Add point {} of {name}", index + 1), middle, false);
            // The new point is added at the press, and the same handle then drags it.
            if response.drag_started_by(PointerButton::Primary) {
                edited.insert(index, middle.round());
            } else if let Some((point, offset)) = edited.get_mut(index).zip(moved) {
                *point = offset;
            }
            response.on_hover_text("Drag to bend the path");
        }
        for (index, &offset) in path.iter().enumerate() {
            let (response, moved) = self.add_point(&format!("Point {} of {name}", index + 1), offset, true);
            if response.drag_started_by(PointerButton::Secondary) {
                edited.remove(index);
            } else if let Some(offset) = moved {
                edited[index] = offset;
            }
            response.on_hover_text("Drag to move, or right-click to remove");
        }
        if edited != path {
            self.set(name, (!edited.is_empty()).then(|| Value::List(edited.into_iter().map(to_value).collect())));
        }
    }

    /// Adds a square handle that sets the size `name`, at a corner that moves as the thing grows.
    fn add_size(&mut self, name: &str, size: Vec2) {
        let (anchor, growth, cursor) = if self.grows_upward {
            (self.cell.as_vec2() + Vec2::new(0.5, 1.0), Vec2::new(0.5, -1.0), CursorIcon::ResizeNeSw)
        } else {
            (self.cell.as_vec2(), Vec2::ONE, CursorIcon::ResizeNwSe)
        };
        let corner = self.camera.to_screen(anchor + size * growth);
        if self.grows_upward {
            let body = Rect::from_two_pos(corner, self.camera.to_screen(anchor - size.with_y(0.0) * growth));
            self.shapes.push(Shape::rect_stroke(body, 0.0, (1.0, theme::INFO), StrokeKind::Outside));
        }
        let rect = Rect::from_center_size(corner, egui::Vec2::splat(1.5 * RADIUS));
        let (response, color) = handle(self.ui, rect.expand(2.0), &format!("Handle of {name}"), cursor);
        self.shapes
            .extend([Shape::rect_filled(rect.expand(1.5), 2.0, theme::BACKDROP), Shape::rect_filled(rect, 1.0, color)]);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            let dragged =
                ((self.camera.to_tiles(pointer) - anchor) / growth / SIZE_STEP).round().max(Vec2::ONE) * SIZE_STEP;
            if dragged != size {
                self.set(name, Some(to_value(dragged)));
            }
        }
        response.on_hover_text("Drag to resize");
    }
}

fn pair_of(value: Option<&Value>) -> Option<Vec2> {
    value?.as_pair().map(|pair| glam::DVec2::from(pair).as_vec2())
}

fn to_value(tiles: Vec2) -> Value {
    Value::from_pair(tiles.as_dvec2().into())
}
