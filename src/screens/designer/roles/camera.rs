//! Which part of the map is in view, and how large.

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Medium, Text, Viewport};
use crate::show::ViewTransform;

/// The picture's units to a cell, in a window and in a terminal.
const SIZES: [f32; 8] = [4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0];
const BLOCK_SIZES: [f32; 3] = [8.0, 16.0, 32.0];
/// The space that is left for text above the map and below it.
const BARS: (f32, f32) = (32.0, 64.0);
/// The keys keep the cursor this many cells from the edges.
const MARGIN: f32 = 3.0;

/// Until it is moved it shows as much as it can round the cursor.
#[derive(Default)]
pub struct Camera {
    /// In cells.
    centre: Option<Vec2>,
    cell: Option<f32>,
}

fn sizes(viewport: Viewport) -> &'static [f32] {
    if viewport.medium == Medium::Pixels { &SIZES } else { &BLOCK_SIZES }
}

fn space(viewport: Viewport) -> Vec2 {
    (viewport.size - vec2(0.0, BARS.0 + BARS.1)).max(Vec2::ONE)
}

impl Camera {
    fn cell(&self, map: IVec2, viewport: Viewport) -> Vec2 {
        // A long map is scrolled along, and not shown as a thread.
        let fit = space(viewport) / map.as_vec2();
        let fit = fit.min_element().max(fit.max_element().min(12.0)).max(8.0);
        let usual = sizes(viewport).iter().rfind(|&&size| size <= fit).copied().unwrap_or(8.0);
        if viewport.medium == Medium::Glyphs { Text::CELL } else { Vec2::splat(self.cell.unwrap_or(usual)) }
    }

    /// The cell in the middle of the view, and half of how many it shows.
    fn view(&self, map: IVec2, cursor: IVec2, viewport: Viewport) -> (Vec2, Vec2) {
        let (half, middle) = (space(viewport) / self.cell(map, viewport) / 2.0, map.as_vec2() / 2.0);
        let centre = self.centre.unwrap_or(cursor.as_vec2());
        (centre.clamp(half.min(middle), (map.as_vec2() - half).max(middle)), half)
    }

    pub fn lens(&self, map: IVec2, cursor: IVec2, viewport: Viewport) -> ViewTransform {
        let (cell, (centre, _)) = (self.cell(map, viewport), self.view(map, cursor, viewport));
        let step = if viewport.medium == Medium::Pixels { Vec2::ONE } else { Text::CELL };
        let offset = space(viewport) / 2.0 + vec2(0.0, BARS.0) - centre * cell;
        ViewTransform { scale: cell / 16.0, offset: (offset / step).round() * step, viewport }
    }

    pub fn cell_at(&self, point: Vec2, map: IVec2, cursor: IVec2, viewport: Viewport) -> Option<IVec2> {
        let lens = self.lens(map, cursor, viewport);
        let cell = ((point - lens.offset) / lens.scale / 16.0).floor().as_ivec2();
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(map)).all().then_some(cell)
    }

    pub fn drag(&mut self, by: Vec2, map: IVec2, cursor: IVec2, viewport: Viewport) {
        self.centre = Some(self.view(map, cursor, viewport).0 - by / self.cell(map, viewport));
    }

    /// Keeps a cursor that has moved in view.
    pub fn follow(&mut self, from: IVec2, to: IVec2, map: IVec2, viewport: Viewport) {
        let ((centre, half), to) = (self.view(map, from, viewport), to.as_vec2() + 0.5);
        let slack = (half - MARGIN).max(Vec2::ZERO);
        self.centre = Some(centre.clamp(to - slack, to + slack));
    }

    pub fn zoom(&mut self, step: i32, map: IVec2, cursor: IVec2, viewport: Viewport) {
        let sizes = sizes(viewport);
        let now = sizes.partition_point(|&size| size < self.cell(map, viewport).y);
        self.cell = Some(sizes[now.saturating_add_signed(step as isize).min(sizes.len() - 1)]);
        self.centre = Some(cursor.as_vec2());
    }
}
