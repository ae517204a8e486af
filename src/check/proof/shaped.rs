//! What slopes and other shapes make of a spot. A spot that they only partly fill counts as free, so they take nothing
//! from him but where they bar the whole way from one spot to the next.

use glam::{IVec2, ivec2};

use super::cover::{is_all_across, is_buried};
use super::grid::{FLOORED, Facts, GROUND, SAFE_GROUND, SHAPED_GROUND, STEEP, SpotGrid, WALLED};
use crate::rules::{Area, MAX_STEP_HEIGHT, Shape, TILE, Tile};

impl SpotGrid<'_> {
    /// A spot's columns, in the row of his feet.
    fn soles(&self, spot: IVec2) -> Area {
        Area::new(spot * TILE, ivec2(self.spot_size.x, 1) * TILE)
    }

    pub(super) fn look_at_shapes(&self, spot: IVec2) -> Facts {
        let (soles, fact) = (self.soles(spot), |fact: Facts, holds: bool| if holds { fact } else { 0 });
        if !self.terrain.has_shaped_ground(soles.grown(ivec2(1, self.body.y))) {
            return 0;
        }
        let on_ground = self.shaped_ground(spot).map(|(_, shape)| self.of_material(shape.material));
        on_ground.fold(0, |all, material| all | material | GROUND | SAFE_GROUND | SHAPED_GROUND)
            | fact(STEEP, self.tops(spot).any(|(shape, ..)| shape.top.is_steep()))
            | fact(WALLED, self.is_walled(spot))
            | fact(FLOORED, self.is_floored(spot))
    }

    /// The highest y at which he can stand in a spot that has ground.
    pub fn highest_feet(&self, spot: IVec2) -> i32 {
        let is_shaped = self.index(spot).is_some_and(|index| self.facts(index) & SHAPED_GROUND != 0);
        self.shaped_ground(spot).take_while(|_| is_shaped).map(|(feet, _)| feet).fold((spot.y + 1) * TILE, i32::min)
    }

    /// Each shape whose top his feet can be on in a spot, with the highest y at which they can.
    fn tops(&self, spot: IVec2) -> impl Iterator<Item = (&Shape, i32)> {
        let soles = self.soles(spot);
        self.terrain.shapes_near(soles.grown(IVec2::ONE)).filter_map(move |shape| {
            let [left, right] = [-1, 1].map(|side| shape.extreme_x(side, soles));
            let (highest, lowest) = (shape.top_over(soles), shape.top.y_at(left, 1).max(shape.top.y_at(right, 1)));
            let is_there = left < right || shape.bounds.size().x == 0;
            let is_open = || highest != lowest || !is_buried(self.terrain, left, right, highest);
            let holds = shape.tile != Tile::Spikes && is_there && highest <= soles.max.y && lowest > soles.min.y;
            (holds && is_open()).then_some((shape, highest.max(soles.min.y + 1)))
        })
    }

    /// Those of them that he may be able to stand on.
    fn shaped_ground(&self, spot: IVec2) -> impl Iterator<Item = (i32, &Shape)> {
        let may_hold = move |&(shape, feet): &(&Shape, i32)| {
            !shape.top.is_steep() || feet <= shape.bounds.min.y + MAX_STEP_HEIGHT || self.may_be_a_valley(spot, shape)
        };
        self.tops(spot).filter(may_hold).map(|(shape, feet)| (feet, shape))
    }

    /// Whether any terrain could keep him from sliding down a steep `slope`.
    fn may_be_a_valley(&self, spot: IVec2, slope: &Shape) -> bool {
        let (soles, downhill) = (self.soles(spot), slope.top.downhill());
        let ends = [soles.min.y, soles.max.y].map(|y| slope.top.x_at(y, -downhill).clamp(soles.min.x, soles.max.x));
        let furthest = ends[1] + downhill * (self.body.x + TILE / 16);
        let around = Area {
            min: ivec2(ends[0].min(furthest), (soles.min.y - self.body.y).max(0)),
            max: ivec2(ends[0].max(furthest), soles.max.y),
        };
        let is_opposite =
            |other: &Shape| other.tile != Tile::Spikes && other.top != slope.top && other.overlaps(around);
        !self.terrain.is_free_of_cells(around) || self.terrain.shapes_near(around).any(is_opposite)
    }

    /// Whether a solid is in the way of every body that has its feet in this row and reaches into the next column.
    fn is_walled(&self, spot: IVec2) -> bool {
        let line = Area::new((spot + IVec2::X) * TILE, IVec2::Y * TILE);
        let lowest_head = self.lowest_feet(spot.y) - self.body.y;
        self.terrain.shapes_near(line.grown(ivec2(1, self.body.y))).any(|shape| {
            shape.tile == Tile::Solid && shape.top_over(line) <= line.min.y && shape.bottom_over(line) > lowest_head
        })
    }

    /// Whether one is in the way of every body that has a toe in this column and its feet just below this row.
    fn is_floored(&self, spot: IVec2) -> bool {
        let cell = Area::of_cell(spot);
        let body = Area { min: cell.min.with_y(cell.max.y + 1 - self.body.y), max: cell.max + IVec2::Y };
        is_all_across(self.terrain, body, |shape, x| {
            shape.top.y_at(x, 1) < body.max.y && shape.bottom.y_at(x, -1).min(shape.bounds.max.y) > body.min.y
        })
    }
}
