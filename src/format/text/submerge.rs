//! Puts water behind the things that stand in it.
//!
//! A cell of a text level has only one glyph, so a coin or a ladder in a pool would leave a dry hole there. "Liquid"
//! here means any material that the player can pass through.

use std::ops::Range;

use glam::{IVec2, ivec2};

use crate::rules::{Terrain, Tile};

/// The material number of a cell that has no material.
const NO_LIQUID: u8 = 0;

/// Puts water, or another liquid, behind the things in one `row` of a text level that stand in a pool. A cell has only
/// one glyph, so a coin in a pool would otherwise be a dry hole. Call it for the rows from the top down.
///
/// `occupied` says, for each column, whether the glyph there is anything but air or plain ground. Such a cell takes the
/// liquid that is directly above it. Failing that, it takes the liquid that encloses its run of occupied cells.
pub fn submerge_row(terrain: &mut Terrain, row: i32, occupied: &[bool]) {
    let mut is_hole = Vec::with_capacity(occupied.len());
    for (column, &is_occupied) in (0..).zip(occupied) {
        is_hole.push(is_occupied && terrain.material(ivec2(column, row)) == NO_LIQUID);
    }
    let mut run_start = 0;
    for run in is_hole.chunk_by(|one, next| one == next) {
        let columns = run_start..run_start + run.len() as i32;
        run_start = columns.end;
        if !run[0] {
            continue;
        }
        let enclosing = enclosing_liquid(terrain, row, columns.clone());
        for column in columns {
            let above = liquid_at(terrain, ivec2(column, row - 1));
            terrain.set_material(ivec2(column, row), if above == NO_LIQUID { enclosing } else { above });
        }
    }
}

/// Returns the material number of the liquid, such as water, that is beside or above a run of `columns` in `row`.
/// Returns `NO_LIQUID` if there is none, or if either end of the run is open to air.
fn enclosing_liquid(terrain: &Terrain, row: i32, columns: Range<i32>) -> u8 {
    let ends = [ivec2(columns.start - 1, row), ivec2(columns.end, row)];
    let is_air = |cell| terrain.get(cell) != Tile::Solid && liquid_at(terrain, cell) == NO_LIQUID;
    if ends.into_iter().any(is_air) {
        return NO_LIQUID;
    }
    let above = columns.map(|column| ivec2(column, row - 1));
    // `NO_LIQUID` is 0, so the largest number is a liquid if any of these cells has one.
    ends.into_iter().chain(above).map(|cell| liquid_at(terrain, cell)).max().unwrap_or(NO_LIQUID)
}

/// Returns the material number of the liquid in `cell`, such as water, or `NO_LIQUID`. A material that is ground, such
/// as ice, isn't a liquid.
fn liquid_at(terrain: &Terrain, cell: IVec2) -> u8 {
    let is_ground = terrain.get(cell) >= Tile::OneWay;
    if is_ground { NO_LIQUID } else { terrain.material(cell) }
}
