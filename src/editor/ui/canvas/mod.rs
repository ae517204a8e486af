//! The middle of the window: the level, and what the pointer does on it.

mod camera;
mod handles;
mod marks;
mod paths;
mod tints;

use egui::{CursorIcon, Event, Key, PointerButton, Response, Sense, Ui};
use glam::{IVec2, Vec2, vec2};

use super::palette::Palette;
use super::theme;
use crate::check::has_goal;
use crate::editor::session::Session;
use crate::engine::{Medium, Picture, Rect, Viewport};
use crate::format::LevelName;
use crate::rules::{GameState, TILE};
use crate::show::{TILE_PIXELS, draw_art, plan_view};
use camera::Camera;
pub use marks::joined_things;
use paths::PathPainter;

/// How fast the arrow keys pan, in points a second.
const KEY_PAN_SPEED: f32 = 900.0;
/// How far the wheel must scroll to zoom by a factor of e, in points.
const SCROLL_PER_ZOOM: f32 = 200.0;

#[derive(Default)]
pub struct Canvas {
    pub camera: Camera,
    /// Where the pointer is in the level, in tiles.
    pub pointer: Option<Vec2>,
    /// Whether a map is shown without the tint of its roles.
    pub hides_roles: bool,
    /// Whether the designer has switched the tint of where the player can get on or off.
    reach_choice: Option<bool>,
    is_panning: bool,
    /// The level that the camera was last on.
    level_name: LevelName,
}

impl Canvas {
    /// Returns whether to show where the player can get. A level with no goal shows it unasked, since it has no verdict.
    pub fn shows_reach(&self, session: &Session) -> bool {
        self.reach_choice.unwrap_or_else(|| session.project.level().is_some_and(|level| !has_goal(level)))
    }

    pub fn toggle_reach(&mut self, session: &Session) {
        self.reach_choice = Some(!self.shows_reach(session));
    }

    /// Returns where the feet of a player who is put in the pointer's cell would be.
    pub fn feet_at_pointer(&self) -> Option<IVec2> {
        self.pointer.map(|pointer| (vec2(pointer.x, pointer.y.floor() + 1.0) * TILE as f32).as_ivec2())
    }

    /// Handles the pointer, and adds the marks that go over the level. Returns the picture of the level itself, in points.
    pub fn show(&mut self, ui: &mut Ui, palette: &Palette, session: &mut Session) -> Picture {
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        ui.set_clip_rect(area);
        if session.is_playing() {
            return show_play(ui, area, session);
        }
        if (&self.level_name.path, &self.level_name.room) != (&session.project.name.path, &session.project.name.room) {
            self.level_name = session.project.name.clone();
            self.camera.show_whole_level();
        }
        let window_centre = ui.ctx().content_rect().center();
        self.camera.update(area, window_centre, session.project.size());
        self.move_camera(ui, &response, session);
        self.use_tool(ui, &response, session);
        let handles = handles::interact(ui, &mut self.camera, session);
        // The edits of this frame are drawn in this frame.
        self.camera.update(area, window_centre, session.project.size());
        session.wishes.reach = self.shows_reach(session);

        let painter = ui.painter();
        let camera = &self.camera;
        let mut picture = draw_level(camera, session);
        if !self.hides_roles {
            tints::draw_roles(&mut picture, painter, camera, session);
        }
        if session.wishes.reach {
            tints::draw_reach(&mut picture, camera, session);
        }
        tints::draw_grid_and_surround(&mut picture, camera);
        let to_screen = |pixels: Vec2| camera.to_screen(pixels / TILE_PIXELS);
        let is_over_level = self.pointer.filter(|_| response.hovered() && !self.is_panning);
        PathPainter { painter, to_screen: &to_screen }.draw_all(session, is_over_level);
        marks::draw(painter, camera, palette, is_over_level, session);
        painter.extend(handles);
        picture
    }

    fn move_camera(&mut self, ui: &Ui, response: &Response, session: &mut Session) {
        let is_typing = ui.ctx().text_edit_focused();
        let is_down = |key: Key| !is_typing && ui.input(|input| input.key_down(key));
        if response.drag_started() {
            self.is_panning = response.dragged_by(PointerButton::Middle) || is_down(Key::Space);
        }
        self.is_panning &= response.dragged();
        if self.is_panning {
            self.camera.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer()) {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            self.camera.pan(egui::vec2(scroll.x, 0.0));
            if scroll.y != 0.0 || pinch != 1.0 {
                self.camera.zoom(pinch * (scroll.y / SCROLL_PER_ZOOM).exp(), pointer);
            }
        }
        let axis = |less: Key, more: Key| f32::from(is_down(less)) - f32::from(is_down(more));
        let direction = egui::vec2(axis(Key::ArrowLeft, Key::ArrowRight), axis(Key::ArrowUp, Key::ArrowDown));
        if direction != egui::Vec2::ZERO {
            self.camera.pan(direction * KEY_PAN_SPEED * ui.input(|input| input.stable_dt).min(0.05));
            ui.ctx().request_repaint();
        }
        let is_playing_back = session.is_playing_back;
        if let Some(run) = session.shown_run().filter(|_| is_playing_back) {
            self.camera.follow(run.points[run.position as usize].body.centre() / TILE_PIXELS);
        }
    }

    fn use_tool(&mut self, ui: &Ui, response: &Response, session: &mut Session) {
        let pointer = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer() || response.dragged());
        self.pointer = pointer.map(|pointer| self.camera.to_tiles(pointer));
        if response.drag_started()
            && !self.is_panning
            && let Some(position) = self.pointer
        {
            ui.memory_mut(|memory| memory.stop_text_input());
            if ui.input(|input| input.modifiers.alt) {
                session.pick_stamp(position.floor().as_ivec2());
            } else {
                session.press(position, response.dragged_by(PointerButton::Secondary));
            }
        } else if session.tools.is_dragging() {
            // Every point that the pointer has passed counts, so that a quick curve isn't cut short.
            let point_of = |event: &Event| match *event {
                Event::PointerMoved(point) | Event::PointerButton { pos: point, .. } => {
                    Some(self.camera.to_tiles(self.camera.area.clamp(point)))
                }
                _ => None,
            };
            session.drag(ui.input(|input| input.events.iter().filter_map(point_of).collect::<Vec<Vec2>>()));
            if !response.dragged() {
                session.release();
            }
        }
    }
}

/// Draws the level at rest, or at the moment of the run on show. A map that gives no level yet has only its art.
fn draw_level(camera: &Camera, session: &mut Session) -> Picture {
    let is_demo = session.demo.is_some();
    let start = session.project.loaded.start.clone();
    let is_current =
        |state: &GameState| start.as_ref().is_some_and(|start| std::sync::Arc::ptr_eq(start.level(), state.level()));
    // A trail from before an edit would show the level as it was.
    let moment = session
        .shown_run()
        .filter(|run| run.position > 0)
        .map(|run| run.state())
        .filter(|state| is_demo || is_current(state));

    let mut level_picture = Picture::default();
    match (moment.or(start), session.project.roles()) {
        (Some(state), _) => level_picture = plan_view(&state, camera.transform()),
        (None, Some(map)) => draw_art(&mut level_picture, &map.art, camera.transform()),
        (None, None) => {}
    }
    let mut picture = Picture::default();
    picture.add_transformed(level_picture, 1.0, vec2(camera.area.min.x, camera.area.min.y));
    picture
}

/// Draws the level in play as the game would, with the trail of the run before and any pinned jump.
fn show_play(ui: &Ui, area: egui::Rect, session: &Session) -> Picture {
    let size = vec2(area.width(), area.height());
    // Half steps keep the view close to what a player sees, and the pixels close to even.
    let scale = (((size / Viewport::WINDOW.size).min_element() * 2.0).round() / 2.0).max(0.5);
    let viewport = Viewport { size: size / scale, medium: Medium::Pixels };
    let mut picture = Picture::default();
    let Some((game_picture, transform)) = session.player.view(viewport, session.tick_fraction()) else {
        return picture;
    };
    let corner = vec2(area.min.x, area.min.y);
    picture.fill(Rect { min: corner, max: corner + size }, game_picture.background);
    picture.add_transformed(game_picture, scale, corner);

    let to_screen = |pixels: Vec2| <[f32; 2]>::from(corner + transform.point(pixels) * scale).into();
    PathPainter { painter: ui.painter(), to_screen: &to_screen }.draw_all(session, None);
    marks::draw_states(ui.painter(), &to_screen, transform.visible_area(), session);
    ui.painter().rect_stroke(area, 0.0, (2.0, theme::PLAY), egui::StrokeKind::Inside);
    picture
}
