//! Which part of the level is in view, and how large.

use egui::{Pos2, Rect, vec2};
use glam::{IVec2, Vec2};

use crate::engine::{Medium, Viewport};
use crate::show::{TILE_PIXELS, ViewTransform};

/// The room that is left round the whole level for the handles at its edges, in points.
const MARGIN: f32 = 22.0;
const MAX_FITTED_TILE_SIZE: f32 = 40.0;
const MAX_TILE_SIZE: f32 = 128.0;
const ZOOM_PER_STEP: f32 = 1.25;
/// A place that the camera goes to is shown with tiles of at least this size.
const MIN_READABLE_TILE_SIZE: f32 = 8.0;

pub struct Camera {
    /// The side of a tile, in points.
    pub tile_size: f32,
    /// Where the level's top left corner is on the screen.
    origin: Pos2,
    /// The part of the screen that shows the level.
    pub area: Rect,
    level_size: IVec2,
    /// Whether the whole level is kept in view. That ends once the designer pans or zooms.
    shows_whole_level: bool,
    /// Whether an edge of the level is being dragged, so that the view must not be fitted to its new size yet.
    is_held: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            tile_size: TILE_PIXELS,
            origin: Pos2::ZERO,
            area: Rect::ZERO,
            level_size: IVec2::ONE,
            shows_whole_level: true,
            is_held: false,
        }
    }
}

impl Camera {
    /// Prepares to show a level of `level_size` tiles in `area` of a window whose middle is at `window_centre`.
    pub fn update(&mut self, area: Rect, window_centre: Pos2, level_size: IVec2) {
        self.area = area;
        self.level_size = level_size;
        if self.shows_whole_level && !self.is_held {
            let exact = self.fitted_tile_size();
            self.tile_size = if exact < 4.0 { exact } else { exact.floor() };
            // The level goes in the middle of the window, as nearly as the panels allow.
            let size = self.size_on_screen();
            let room = area.shrink(MARGIN);
            self.origin = (window_centre - size / 2.0).min(room.max - size).max(room.min).round();
        }
        // Some of the level always stays in view.
        let overlap = egui::Vec2::splat(2.0 * MARGIN);
        self.origin = self.origin.min(area.max - overlap).max(area.min + overlap - self.size_on_screen().max(overlap));
    }

    fn size_on_screen(&self) -> egui::Vec2 {
        vec2(self.level_size.x as f32, self.level_size.y as f32) * self.tile_size
    }

    fn fitted_tile_size(&self) -> f32 {
        let room = (self.area.size() - egui::Vec2::splat(2.0 * MARGIN)).max(egui::Vec2::splat(1.0));
        (room.x / self.level_size.x as f32).min(room.y / self.level_size.y as f32).min(MAX_FITTED_TILE_SIZE)
    }

    pub fn show_whole_level(&mut self) {
        self.shows_whole_level = true;
    }

    /// Keeps the view as it is until [`release`](Self::release), even if the level changes size. The level's top left
    /// corner moves by `shift`.
    pub fn hold(&mut self, shift: egui::Vec2) {
        self.origin += shift;
        self.is_held = true;
    }

    pub fn release(&mut self) {
        self.is_held = false;
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        if points != egui::Vec2::ZERO {
            self.origin += points;
            self.shows_whole_level = false;
        }
    }

    /// Enlarges the level by `factor`, and keeps what is at `anchor` in its place.
    pub fn zoom(&mut self, factor: f32, anchor: Pos2) {
        let least = (self.fitted_tile_size() / 2.0).min(4.0);
        let tile_size = (self.tile_size * factor).clamp(least, MAX_TILE_SIZE);
        self.pan((self.origin - anchor) * (tile_size / self.tile_size - 1.0));
        self.tile_size = tile_size;
    }

    pub fn zoom_by_steps(&mut self, steps: f32) {
        self.zoom(ZOOM_PER_STEP.powf(steps), self.area.center());
    }

    /// Moves the view so that the point at `tiles` is in its middle and large enough to read, unless it is well in view.
    pub fn bring_into_view(&mut self, tiles: Vec2) {
        let is_in_view = self.area.shrink(MARGIN).contains(self.to_screen(tiles));
        if !is_in_view || self.tile_size < MIN_READABLE_TILE_SIZE {
            self.tile_size = self.tile_size.max(if is_in_view { TILE_PIXELS } else { MIN_READABLE_TILE_SIZE });
            self.shows_whole_level = false;
            self.pan(self.area.center() - self.to_screen(tiles));
        }
    }

    /// Moves the view by as little as will keep the point at `tiles` away from its edges.
    pub fn follow(&mut self, tiles: Vec2) {
        if !self.area.contains_rect(self.level_rect()) {
            let point = self.to_screen(tiles);
            self.pan(self.area.shrink2(self.area.size() / 4.0).clamp(point) - point);
        }
    }

    pub fn to_screen(&self, tiles: Vec2) -> Pos2 {
        self.origin.round() + vec2(tiles.x, tiles.y) * self.tile_size
    }

    pub fn to_tiles(&self, point: Pos2) -> Vec2 {
        let tiles = (point - self.origin.round()) / self.tile_size;
        Vec2::new(tiles.x, tiles.y)
    }

    /// Returns where the cells from `first` to `last` are on the screen.
    pub fn cells_rect(&self, first: IVec2, last: IVec2) -> Rect {
        Rect::from_min_max(self.to_screen(first.as_vec2()), self.to_screen(last.as_vec2() + 1.0))
    }

    pub fn is_in_level(&self, tiles: Vec2) -> bool {
        self.level_rect().contains(self.to_screen(tiles))
    }

    pub fn level_rect(&self) -> Rect {
        self.cells_rect(IVec2::ZERO, self.level_size - 1)
    }

    /// Returns the first and the last cell of the level that are in view.
    pub fn visible_cells(&self) -> (IVec2, IVec2) {
        let cell_at = |point: Pos2| self.to_tiles(point).floor().as_ivec2().clamp(IVec2::ZERO, self.level_size - 1);
        (cell_at(self.area.min), cell_at(self.area.max))
    }

    /// Returns the transform from level pixels to a picture that covers the view.
    pub fn transform(&self) -> ViewTransform {
        let offset = self.origin.round() - self.area.min;
        let viewport = Viewport { size: Vec2::new(self.area.width(), self.area.height()), medium: Medium::Pixels };
        ViewTransform {
            scale: Vec2::splat(self.tile_size / TILE_PIXELS),
            offset: Vec2::new(offset.x, offset.y),
            viewport,
        }
    }
}
