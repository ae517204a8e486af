//! The paths that are drawn over the level, in play too: the trail of a run, and the arcs of a jump.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, StrokeKind};
use glam::Vec2;

use crate::editor::jump_arc::{JumpArc, JumpStyle, TakeOff, jump_arcs};
use crate::editor::session::Session;
use crate::editor::tools::{Tool, take_off_at};
use crate::editor::trail::Trail;
use crate::editor::ui::{findings, theme};
use crate::engine::Rect;
use crate::rules::Status;
use crate::show::TILE_PIXELS;

/// A trail shows the player's body once in this many ticks.
const TICKS_PER_GHOST: usize = 6;
/// A longer step than this, in level pixels, is a warp or a respawn, and isn't joined up.
const MAX_STEP: f32 = 3.0 * TILE_PIXELS;
const TRAIL_COLOR: Color32 = Color32::from_rgb(0xff, 0xf2, 0xc8);
const ARC_COLOR: Color32 = Color32::from_rgb(0x7c, 0xf0, 0xff);

pub struct PathPainter<'a> {
    pub painter: &'a Painter,
    /// Converts a point from level pixels.
    pub to_screen: &'a dyn Fn(Vec2) -> Pos2,
}

impl PathPainter<'_> {
    /// Draws the run on show, and each jump that the designer has asked for. While they point at a slider and have pinned
    /// no jump, one from the start is shown.
    pub fn draw_all(&self, session: &Session, pointer: Option<Vec2>) {
        match (&session.demo, &session.trail) {
            (Some(demo), _) => {
                let finding = demo.finding.and_then(|index| session.results.findings().get(index));
                self.draw_trail(&demo.trail, finding.map_or(theme::GOOD, findings::color_of));
            }
            (None, Some(trail)) => {
                self.draw_trail(trail, TRAIL_COLOR.gamma_multiply(if session.is_playing() { 0.5 } else { 1.0 }))
            }
            (None, None) => {}
        }

        let Some(start) = &session.project.loaded.start else { return };
        let from_start = TakeOff { point: start.guy().body().feet(), direction: start.guy().forward() };
        let pinned = session.tools.pinned_jump.or(session.wishes.is_pointing_at_setting.then_some(from_start));
        let pointed =
            pointer.filter(|_| session.tools.tool == Tool::JumpArc && !session.tools.is_dragging()).map(take_off_at);
        for take_off in pinned.into_iter().chain(pointed) {
            for arc in jump_arcs(start.level(), &session.taken, take_off) {
                self.draw_arc(&arc);
            }
        }
    }

    fn rect(&self, rect: Rect) -> egui::Rect {
        egui::Rect::from_min_max((self.to_screen)(rect.min), (self.to_screen)(rect.max))
    }

    fn draw_trail(&self, trail: &Trail, color: Color32) {
        let in_view = self.painter.clip_rect().expand(40.0);
        let mut line: Vec<Pos2> = Vec::new();
        let mut ghosts = egui::Mesh::default();
        for (tick, pair) in trail.points.windows(2).enumerate() {
            let body = self.rect(pair[1].body);
            let is_joined =
                pair[0].body.centre().distance(pair[1].body.centre()) < MAX_STEP && in_view.contains(body.center());
            if !is_joined {
                self.painter.line(std::mem::take(&mut line), (1.5, color));
            } else if line.last().is_none_or(|last| last.distance(body.center()) >= 2.0) {
                line.push(body.center());
            }
            if is_joined && tick % TICKS_PER_GHOST == 0 && pair[0] != pair[1] {
                ghosts.add_colored_rect(body, color.gamma_multiply(0.22));
            }
            if pair[1].status == Status::Dead && pair[0].status != Status::Dead {
                self.draw_cross(body);
            }
        }
        self.painter.add(ghosts);
        self.painter.line(line, (1.5, color));
        if trail.position > 0 {
            self.painter.rect_stroke(
                self.rect(trail.points[trail.position as usize].body),
                1.0,
                (2.0, color),
                StrokeKind::Outside,
            );
        }
    }

    fn draw_cross(&self, body: egui::Rect) {
        self.painter.line_segment([body.left_top(), body.right_bottom()], (2.5, theme::BAD));
        self.painter.line_segment([body.left_bottom(), body.right_top()], (2.5, theme::BAD));
    }

    fn draw_arc(&self, arc: &JumpArc) {
        let points: Vec<Pos2> = arc.feet.iter().map(|&feet| (self.to_screen)(feet)).collect();
        if arc.style == JumpStyle::Held {
            self.painter.line(points, (2.0, ARC_COLOR));
            self.label_arc(arc);
        } else {
            self.painter.extend(Shape::dashed_line(&points, Stroke::new(1.5, ARC_COLOR), 4.0, 4.0));
        }
        let landing = self.rect(arc.landing.rect());
        if arc.is_fatal {
            self.draw_cross(landing);
        } else {
            self.painter.rect_stroke(landing, 1.0, (1.0, ARC_COLOR), StrokeKind::Inside);
        }
    }

    /// Writes how high and how far the jump goes, above its top.
    fn label_arc(&self, arc: &JumpArc) {
        let (first, last) = (arc.feet[0], arc.feet[arc.feet.len() - 1]);
        let top = arc.feet.iter().copied().min_by(|one, other| one.y.total_cmp(&other.y)).unwrap_or(first);
        let text =
            format!("{:.1} up, {:.1} across", (first.y - top.y) / TILE_PIXELS, (last.x - first.x).abs() / TILE_PIXELS);
        let galley = self.painter.layout_no_wrap(text, FontId::proportional(12.0), ARC_COLOR);
        let area = Align2::CENTER_BOTTOM.anchor_size((self.to_screen)(top) - egui::vec2(0.0, 8.0), galley.size());
        self.painter.rect_filled(area.expand(3.0), 4.0, theme::BACKDROP.gamma_multiply(0.8));
        self.painter.galley(area.min, galley, ARC_COLOR);
    }
}
