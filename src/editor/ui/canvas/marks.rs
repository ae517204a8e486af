//! The small marks over the level: findings, the selection, what a tag joins, and the cell under the pointer.

use egui::{Align2, Color32, FontId, Painter, Shape, Stroke, StrokeKind, vec2};
use glam::{IVec2, Vec2};

use super::Camera;
use crate::check::Verdict;
use crate::editor::session::Session;
use crate::editor::tools::{Tool, thing_at};
use crate::editor::ui::palette::{INVISIBLE_ICON, Palette};
use crate::editor::ui::{findings, theme};
use crate::rules::{Area, Level, Part, cell_of};

/// The most lines that are drawn from one thing, and the most cells of a copy that follow the pointer.
const MAX_LINKS: usize = 50;
const MAX_PASTE_PREVIEW_CELLS: usize = 5_000;

/// Lists the things that the tag of the thing in `cell` joins it to, each by its kind and its cell.
pub fn joined_things(level: &Level, cell: IVec2) -> Vec<(&'static str, IVec2)> {
    let origin_of = |part: &Part| Some(cell_of(level.spec().things[part.thing_index?].area.min));
    let triggers = |trigger: &Part, other: &Part| trigger.tag.is_some() && trigger.tag == other.declared.needs_tag;
    let mut joined = Vec::new();
    for own in level.parts().iter().filter(|part| origin_of(part) == Some(cell)) {
        let others = level.parts().iter().filter(|other| triggers(own, other) || triggers(other, own));
        joined.extend(others.filter_map(|other| Some((other.kind, origin_of(other)?))));
    }
    joined
}

pub fn draw(painter: &Painter, camera: &Camera, palette: &Palette, pointer: Option<Vec2>, session: &Session) {
    let pointed_cell = pointer.map(|pointer| pointer.floor().as_ivec2());
    let cell_rect = |cell: IVec2| camera.cells_rect(cell, cell);
    painter.rect_stroke(camera.level_rect(), 0.0, (1.0, theme::HOVERED), StrokeKind::Outside);
    if let Some(level) = session.project.level() {
        for thing in level.spec().things.iter().filter(|thing| palette.is_invisible(&thing.kind)) {
            let centre = cell_rect(cell_of(thing.area.min)).center();
            painter.text(
                centre,
                Align2::CENTER_CENTER,
                INVISIBLE_ICON.unicode(),
                FontId::proportional(14.0),
                theme::TEXT,
            );
        }
        let pointed_thing = pointed_cell.and_then(|cell| thing_at(level, cell));
        for cell in session.tools.selected_cell().into_iter().chain(pointed_thing) {
            for (_, other) in joined_things(level, cell).into_iter().take(MAX_LINKS) {
                let ends = [cell_rect(cell).center(), cell_rect(other).center()];
                painter.extend(Shape::dashed_line(&ends, Stroke::new(1.5, theme::WARNING), 6.0, 4.0));
                painter.circle_stroke(ends[1], camera.tile_size * 0.7, (1.5, theme::WARNING));
            }
        }
    }
    draw_findings(painter, camera, session);

    let tools = &session.tools;
    if let Some(cell) = tools.preview.cell {
        let centre = cell_rect(cell).center();
        let radius = camera.tile_size.max(14.0);
        painter.circle_stroke(centre, radius, (6.0, theme::BACKDROP));
        painter.circle_stroke(centre, radius, (3.0, theme::WARNING));
    }
    if let Some(area) = tools.selection {
        let rect = camera.cells_rect(area.min, area.max);
        painter.rect(rect, 1.0, theme::ACCENT.gamma_multiply(0.2), (1.5, Color32::WHITE), StrokeKind::Outside);
        if area.min != area.max {
            let size = format!("{} × {}", area.size().x, area.size().y);
            painter.text(
                rect.center_top() - vec2(0.0, 3.0),
                Align2::CENTER_BOTTOM,
                size,
                FontId::proportional(12.0),
                Color32::WHITE,
            );
        }
    }
    match (pointed_cell, &tools.clipboard) {
        (Some(cell), Some(clip)) if tools.is_pasting => {
            let area = clip.area_at(cell);
            let mut cells = egui::Mesh::default();
            for &offset in clip.contents.iter().flat_map(|(_, cells)| cells).take(MAX_PASTE_PREVIEW_CELLS) {
                cells.add_colored_rect(cell_rect(area.min + offset), Color32::from_white_alpha(110));
            }
            painter.add(cells);
            painter.rect_stroke(camera.cells_rect(area.min, area.max), 1.0, (1.5, Color32::WHITE), StrokeKind::Outside);
        }
        (Some(cell), _) if tools.tool != Tool::JumpArc && camera.is_in_level(cell.as_vec2() + 0.5) => {
            let color = if tools.tool == Tool::Eraser { theme::BAD } else { Color32::WHITE };
            painter.rect(cell_rect(cell), 1.0, color.gamma_multiply(0.15), (1.0, color), StrokeKind::Inside);
        }
        _ => {}
    }
}

/// In play, labels each thing in the `visible` area with its state, if its kind is the designer's own or is the selected one.
pub fn draw_states(painter: &Painter, to_screen: &dyn Fn(Vec2) -> egui::Pos2, visible: Area, session: &Session) {
    let Some(state) = session.player.state() else { return };
    let level = state.level();
    let selected_kind = session.selected_thing().map(|(_, stamp)| stamp.kind);
    let is_watched = |part: &Part| {
        let is_own = || level.spec().kind_tables.iter().any(|table| table.kind == part.kind);
        part.declared.states.is_some() && (selected_kind == Some(part.kind) || is_own())
    };
    let watched = state.near(visible).filter(|entity| {
        let part = level.part(entity.id);
        entity.body().overlaps(visible) && is_watched(part) && !part.is_bodiless(entity)
    });
    let mut labels: Vec<egui::Rect> = Vec::new();
    for entity in watched {
        let body = entity.body().rect();
        let text = painter.layout_no_wrap(entity.mode.to_string(), FontId::proportional(12.0), theme::TEXT);
        let bottom = to_screen(body.centre().with_y(body.min.y)) - vec2(0.0, 6.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(bottom, text.size());
        if !labels.iter().any(|other| other.intersects(rect)) {
            painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3.0, theme::BACKDROP.gamma_multiply(0.8));
            painter.galley(rect.min, text, theme::TEXT);
            labels.push(rect.expand(3.0));
        }
    }
}

/// Frames the cell of each finding and gives it its number in the list. The cell that stops a win is framed too.
fn draw_findings(painter: &Painter, camera: &Camera, session: &Session) {
    let Some(playtest) = session.results.report() else { return };
    let frame = |cell: IVec2, color: Color32| {
        let rect = camera.cells_rect(cell, cell);
        let rect = rect.union(egui::Rect::from_center_size(rect.center(), vec2(8.0, 8.0)));
        painter.rect_stroke(rect, 2.0, (2.0, color), StrokeKind::Outside);
        rect
    };
    if let Some(cell) = playtest.report.cell {
        frame(cell, if playtest.report.verdict == Verdict::Unbeatable { theme::BAD } else { theme::WARNING });
    }
    for (number, finding) in (1..).zip(&playtest.findings) {
        let color = findings::color_of(finding);
        let badge = frame(finding.cell, color).right_top() + vec2(5.0, -5.0);
        painter.circle_filled(badge, 8.0, color);
        painter.text(badge, Align2::CENTER_CENTER, format!("{number}"), FontId::proportional(12.0), Color32::BLACK);
    }
}
