//! Which part of the map the roles view shows, and how large.

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Medium, Text, Viewport};
use crate::show::{TILE_PIXELS, ViewTransform};

/// The zoom levels in a window, as the size of a map cell in picture units.
const WINDOW_CELL_SIZES: [f32; 8] = [4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0];
/// The zoom levels in a terminal, which are whole numbers of blocks.
const TERMINAL_CELL_SIZES: [f32; 3] = [8.0, 16.0, 32.0];
/// The height that is left for text above the map.
const TOP_BAR_HEIGHT: f32 = 32.0;
/// The height that is left for text below the map.
const BOTTOM_BAR_HEIGHT: f32 = 64.0;
/// When the cursor is moved by keys, the view scrolls to keep it this many cells from the edges.
const SCROLL_MARGIN: f32 = 3.0;

/// The things that the camera's view depends on, apart from the camera itself.
#[derive(Clone, Copy)]
pub struct Framing {
    /// The size of the map, in cells.
    pub map_size: IVec2,
    /// The cell that the designer has selected.
    pub cursor: IVec2,
    pub viewport: Viewport,
}

impl Framing {
    /// Returns the size of the part of the screen that shows the map, between the bars of text.
    fn map_area_size(self) -> Vec2 {
        (self.viewport.size - vec2(0.0, TOP_BAR_HEIGHT + BOTTOM_BAR_HEIGHT)).max(Vec2::ONE)
    }

    /// Returns the cell sizes that the designer can zoom between, from the smallest.
    fn zoom_levels(self) -> &'static [f32] {
        if self.viewport.medium == Medium::Pixels { &WINDOW_CELL_SIZES } else { &TERMINAL_CELL_SIZES }
    }

    /// Returns the cell size to use until the designer zooms. It is the largest that shows the whole map, unless that
    /// would make the cells too small to see, in which case the map scrolls.
    fn default_cell_size(self) -> f32 {
        let size_to_fit = self.map_area_size() / self.map_size.as_vec2();
        // A long, thin map is fitted by its short side, with cells of up to 12 units, and scrolls along its long side.
        let size_for_long_map = size_to_fit.max_element().min(12.0);
        let wanted = size_to_fit.min_element().max(size_for_long_map).max(8.0);
        self.zoom_levels().iter().copied().rfind(|&size| size <= wanted).unwrap_or(8.0)
    }
}

/// The scroll position and zoom of the roles view.
#[derive(Default)]
pub struct MapCamera {
    /// The point of the map that is in the middle of the view, in cells. Until the view is moved, it follows the
    /// cursor.
    centre: Option<Vec2>,
    /// The size of a cell in picture units, once the designer has zoomed.
    chosen_cell_size: Option<f32>,
}

impl MapCamera {
    /// Returns the size of one map cell in picture units. In a terminal that shows only text, a cell is always one
    /// character.
    fn cell_size(&self, framing: Framing) -> Vec2 {
        if framing.viewport.medium == Medium::Glyphs {
            return Text::CELL;
        }
        Vec2::splat(self.chosen_cell_size.unwrap_or_else(|| framing.default_cell_size()))
    }

    /// Returns half of the number of cells that fit across and down the view.
    fn half_view_in_cells(&self, framing: Framing) -> Vec2 {
        framing.map_area_size() / self.cell_size(framing) / 2.0
    }

    /// Returns the point of the map that is in the middle of the view, in cells. The view does not scroll past the
    /// map's edges, and a map that is smaller than the view is centred.
    fn clamped_centre(&self, framing: Framing) -> Vec2 {
        let half_view = self.half_view_in_cells(framing);
        let map_size = framing.map_size.as_vec2();
        let map_centre = map_size / 2.0;
        let wanted = self.centre.unwrap_or(framing.cursor.as_vec2());
        wanted.clamp(half_view.min(map_centre), (map_size - half_view).max(map_centre))
    }

    /// Returns the transform from the map's pixels to the picture.
    pub fn transform(&self, framing: Framing) -> ViewTransform {
        let viewport = framing.viewport;
        let cell_size = self.cell_size(framing);
        let view_centre = framing.map_area_size() / 2.0 + vec2(0.0, TOP_BAR_HEIGHT);
        let offset = view_centre - self.clamped_centre(framing) * cell_size;
        let grid = if viewport.medium == Medium::Pixels { Vec2::ONE } else { Text::CELL };
        ViewTransform { scale: cell_size / TILE_PIXELS, offset: (offset / grid).round() * grid, viewport }
    }

    /// Returns the map's cell that is drawn at `point` on the screen, or `None` if that point is outside the map.
    pub fn cell_at(&self, point: Vec2, framing: Framing) -> Option<IVec2> {
        let transform = self.transform(framing);
        let cell = ((point - transform.offset) / transform.scale / TILE_PIXELS).floor().as_ivec2();
        let is_in_map = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(framing.map_size).all();
        is_in_map.then_some(cell)
    }

    /// Slides the map across the screen by `distance` picture units. From then on the view no longer follows the
    /// cursor.
    pub fn drag(&mut self, distance: Vec2, framing: Framing) {
        self.centre = Some(self.clamped_centre(framing) - distance / self.cell_size(framing));
    }

    /// Scrolls as little as possible to bring `cell` into view, a few cells away from the edges.
    pub fn scroll_to(&mut self, cell: IVec2, framing: Framing) {
        let cell_centre = cell.as_vec2() + 0.5;
        let max_distance = (self.half_view_in_cells(framing) - SCROLL_MARGIN).max(Vec2::ZERO);
        self.centre = Some(self.clamped_centre(framing).clamp(cell_centre - max_distance, cell_centre + max_distance));
    }

    /// Zooms in by one level if `step` is 1, or out if it is -1, and centres the view on the cursor.
    pub fn zoom(&mut self, step: isize, framing: Framing) {
        let levels = framing.zoom_levels();
        let current_level = levels.partition_point(|&size| size < self.cell_size(framing).y);
        let new_level = current_level.saturating_add_signed(step).min(levels.len() - 1);
        self.chosen_cell_size = Some(levels[new_level]);
        self.centre = Some(framing.cursor.as_vec2());
    }
}
