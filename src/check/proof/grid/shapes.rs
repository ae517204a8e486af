//! Works out the facts of a grid spot from slopes and other shapes.
//!
//! A spot that shapes only partly fill counts as free. So shapes restrict the player only where they block the whole
//! way from one spot to the next.

use glam::{IVec2, ivec2};

use super::{SpotFacts, SpotGrid};
use crate::check::proof::shape_cover::{is_buried_by_shapes, shapes_span};
use crate::rules::{Area, MAX_STEP_HEIGHT, Shape, TILE, Tile};

/// The top of a shape, where it passes through one spot.
struct Surface<'a> {
    shape: &'a Shape,
    /// The least y at which the player's feet can be on it in that spot.
    highest_feet: i32,
}

impl SpotGrid<'_> {
    /// Works out what slopes and other shapes add to the place at the column and row `spot`: ground, a steep slope, and
    /// barriers to its right and below it.
    pub(super) fn facts_from_shapes(&self, spot: IVec2) -> SpotFacts {
        let mut facts = SpotFacts::empty();
        if !self.terrain.has_shaped_ground(self.bottom_row(spot).grown(ivec2(1, self.body.y))) {
            return facts;
        }
        for surface in self.standable_surfaces(spot) {
            facts |= SpotFacts::GROUND | SpotFacts::SAFE_GROUND | SpotFacts::SHAPED_GROUND;
            facts |= self.facts_of_material(surface.shape.material);
        }
        if self.surfaces(spot).any(|surface| surface.shape.top.is_steep()) {
            facts |= SpotFacts::STEEP;
        }
        if self.shape_blocks_right(spot) {
            facts |= SpotFacts::SHAPE_RIGHT;
        }
        if self.shapes_block_below(spot) {
            facts |= SpotFacts::SHAPE_BELOW;
        }
        facts
    }

    /// Returns the least y of the player's feet when they stand in `spot`. That is the bottom of the spot, unless a
    /// shape there is higher.
    pub fn highest_feet(&self, spot: IVec2) -> i32 {
        let bottom = (spot.y + 1) * TILE;
        let has_shaped_ground =
            self.index(spot).is_some_and(|index| self.facts(index).contains(SpotFacts::SHAPED_GROUND));
        if !has_shaped_ground {
            return bottom;
        }
        self.standable_surfaces(spot).map(|surface| surface.highest_feet).fold(bottom, i32::min)
    }

    /// Returns the box of the cells of `spot` that are in the row of the player's feet.
    fn bottom_row(&self, spot: IVec2) -> Area {
        Area::new(spot * TILE, ivec2(self.spot_size.x, 1) * TILE)
    }

    /// Returns the top of each shape that the player's feet can touch in `spot`, however steep it is.
    fn surfaces(&self, spot: IVec2) -> impl Iterator<Item = Surface<'_>> {
        let row = self.bottom_row(spot);
        self.terrain.shapes_near(row.grown(IVec2::ONE)).filter_map(move |shape| {
            let left = shape.extreme_x(-1, row);
            let right = shape.extreme_x(1, row);
            let highest = shape.top_over(row);
            let lowest = shape.top.y_at(left, 1).max(shape.top.y_at(right, 1));
            let is_in_columns = left < right || shape.bounds.size().x == 0;
            let is_in_row = highest <= row.max.y && lowest > row.min.y;
            if shape.tile == Tile::Spikes || !is_in_columns || !is_in_row {
                return None;
            }
            let is_buried = highest == lowest && is_buried_by_shapes(self.terrain, left, right, highest);
            if is_buried { None } else { Some(Surface { shape, highest_feet: highest.max(row.min.y + 1) }) }
        })
    }

    /// Returns the top of each shape that the player may be able to stand on in `spot`. A steep slope counts only at
    /// its peak, or where other terrain could stop the slide.
    fn standable_surfaces(&self, spot: IVec2) -> impl Iterator<Item = Surface<'_>> {
        self.surfaces(spot).filter(move |&Surface { shape, highest_feet }| {
            let is_at_peak = highest_feet <= shape.bounds.min.y + MAX_STEP_HEIGHT;
            !shape.top.is_steep() || is_at_peak || self.may_stop_slide(spot, shape)
        })
    }

    /// Returns whether any terrain near `spot` could stop the player from sliding down the steep `slope`, so that they
    /// can stand in the valley between the two.
    fn may_stop_slide(&self, spot: IVec2, slope: &Shape) -> bool {
        let row = self.bottom_row(spot);
        let downhill = slope.top.downhill();
        let slope_x_at = |y: i32| slope.top.x_at(y, -downhill).clamp(row.min.x, row.max.x);
        let upper_end = slope_x_at(row.min.y);
        let beyond_lower_end = slope_x_at(row.max.y) + downhill * (self.body.x + TILE / 16);
        let swept = Area {
            min: ivec2(upper_end.min(beyond_lower_end), (row.min.y - self.body.y).max(0)),
            max: ivec2(upper_end.max(beyond_lower_end), row.max.y),
        };
        let is_in_the_way =
            |other: &Shape| other.tile != Tile::Spikes && other.top != slope.top && other.overlaps(swept);
        !self.terrain.is_free_of_cells(swept) || self.terrain.shapes_near(swept).any(is_in_the_way)
    }

    /// Returns whether one solid shape stops the player from crossing from `spot` into the next column, at every height
    /// at which their feet are in this row.
    fn shape_blocks_right(&self, spot: IVec2) -> bool {
        let edge = Area::new((spot + IVec2::X) * TILE, IVec2::Y * TILE);
        let lowest_head = self.lowest_feet(spot.y) - self.body.y;
        self.terrain.shapes_near(edge.grown(ivec2(1, self.body.y))).any(|shape| {
            shape.tile == Tile::Solid && shape.top_over(edge) <= edge.min.y && shape.bottom_over(edge) > lowest_head
        })
    }

    /// Returns whether solid shapes stop the player from sinking out of `spot` into the row below, anywhere across its
    /// column.
    fn shapes_block_below(&self, spot: IVec2) -> bool {
        let cell = Area::of_cell(spot);
        // The heights that the body covers when its feet have only just entered the row below.
        let body = Area { min: cell.min.with_y(cell.max.y + 1 - self.body.y), max: cell.max + IVec2::Y };
        shapes_span(self.terrain, body, |shape, x| {
            shape.top.y_at(x, 1) < body.max.y && shape.bottom.y_at(x, -1).min(shape.bounds.max.y) > body.min.y
        })
    }
}
