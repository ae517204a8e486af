//! Which cells each tool covers.

use std::collections::BTreeSet;

use glam::{IVec2, ivec2};

use crate::format::editing::{LevelText, Stamp};

/// A rectangle of cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRect {
    pub min: IVec2,
    pub max: IVec2,
}

impl CellRect {
    pub fn between(one: IVec2, other: IVec2) -> Self {
        Self { min: one.min(other), max: one.max(other) }
    }

    pub fn of_cell(cell: IVec2) -> Self {
        Self { min: cell, max: cell }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min + 1
    }

    pub fn contains(self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    pub fn moved(self, offset: IVec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| ivec2(x, y)))
    }
}

/// Lists the cells on the straight line after `from`, up to and including `to`.
pub fn line(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let steps = (to - from).abs().max_element();
    (1..=steps).map(move |step| from.as_vec2().lerp(to.as_vec2(), step as f32 / steps as f32).round().as_ivec2())
}

/// Lists the cells that hold the same as `first`, and are joined to it by their sides. No cell in `barriers` is entered.
pub fn region(text: &LevelText, first: IVec2, barriers: &[CellRect]) -> Vec<IVec2> {
    let stamp = text.get(first);
    let width = text.size().x;
    let mut is_seen = vec![false; text.size().element_product() as usize];
    for cell in barriers.iter().filter(|barrier| !barrier.contains(first)).flat_map(|barrier| barrier.cells()) {
        if text.contains(cell) {
            is_seen[(cell.y * width + cell.x) as usize] = true;
        }
    }
    let mut cells = Vec::new();
    let mut to_visit = vec![first];
    while let Some(cell) = to_visit.pop() {
        if text.contains(cell)
            && text.get(cell) == stamp
            && !std::mem::replace(&mut is_seen[(cell.y * width + cell.x) as usize], true)
        {
            cells.push(cell);
            to_visit.extend([IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|side| cell + side));
        }
    }
    cells
}

/// Returns the slope that suits `cell`: it leans on the ground beside it, or carries on a slope that meets it at a corner,
/// and hangs from the ceiling if there is no floor. If that slope is there already, it is turned round.
pub fn slope_for(text: &LevelText, cell: IVec2) -> Stamp {
    let is_solid = |offset: IVec2| *text.get(cell + offset) == Stamp::SOLID;
    let ceiling = is_solid(IVec2::NEG_Y) && !is_solid(IVec2::Y);
    let outward = if ceiling { 1 } else { -1 };
    let reasons_to_lean = |side: i32| {
        let carries_on = |offset: IVec2| *text.get(cell + offset) == Stamp::slope(side > 0, ceiling);
        2 * i32::from(is_solid(ivec2(side, 0)))
            + i32::from(carries_on(ivec2(side, outward)) || carries_on(ivec2(-side, -outward)))
    };
    let leans_right = reasons_to_lean(1) >= reasons_to_lean(-1);
    let is_there = *text.get(cell) == Stamp::slope(leans_right, ceiling);
    Stamp::slope(leans_right != is_there, ceiling)
}

/// A straight run of slopes, with the ground that holds it up.
pub struct Ramp {
    pub slope: Stamp,
    pub surface: Vec<IVec2>,
    pub filling: Vec<IVec2>,
}

/// Returns the ramp at 45 degrees from `from` to the column of `to`. Returns `None` if those are in one row or column.
pub fn ramp(from: IVec2, to: IVec2) -> Option<Ramp> {
    let step = (to - from).signum();
    if step.x == 0 || step.y == 0 {
        return None;
    }
    let surface: Vec<IVec2> = (0..=(to.x - from.x).abs()).map(|count| from + step * count).collect();
    let rows: BTreeSet<i32> = surface.iter().map(|cell| cell.y).collect();
    let filling = surface.iter().flat_map(|&cell| rows.range(cell.y + 1..).map(move |&y| cell.with_y(y))).collect();
    Some(Ramp { slope: Stamp::slope(step.x != step.y, false), surface, filling })
}
