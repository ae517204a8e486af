//! How a state is printed, as when a test fails.

use std::fmt;

use glam::{IVec2, ivec2};

use super::{GameState, Mode};
use crate::rules::{Area, cell_of};

/// The number of columns and rows that are drawn on each side of the player.
const GRID_RADIUS: IVec2 = ivec2(20, 8);

/// Prints the active entities, and then a text grid of the level around the player.
impl fmt::Debug for GameState {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("GameState")
            .field("tick", &self.tick)
            .field("active", &self.active())
            .field("memory", &self.memory)
            .finish_non_exhaustive()?;

        let last_cell = self.level.terrain().size() - 1;
        let middle = cell_of(self.guy().body().centre()).clamp(IVec2::ZERO, last_cell);
        let first = (middle - GRID_RADIUS).max(IVec2::ZERO);
        let last = (middle + GRID_RADIUS).min(last_cell);
        writeln!(out, "\ntiles {first} to {last}:")?;
        for row in first.y..=last.y {
            let line: String = (first.x..=last.x).map(|column| self.glyph_at(ivec2(column, row))).collect();
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}

impl GameState {
    /// Returns the character that stands for `cell` in a text grid: that of an entity whose centre is in the cell, or
    /// else that of the cell's material or tile.
    fn glyph_at(&self, cell: IVec2) -> char {
        let nearby = self.near(Area::of_cell(cell)).filter(|entity| !self.level.part(entity.id).is_bodiless(entity));
        let shown = nearby.filter(|entity| cell_of(entity.body().centre()) == cell && entity.mode != Mode::TAKEN);
        // The player is listed last, and so is drawn over anything else.
        if let Some(entity) = shown.last() {
            return self.level.part(entity.id).appearance.glyph;
        }
        let terrain = self.level.terrain();
        match self.level.material(terrain.material(cell)) {
            Some(material) => material.glyph,
            None => terrain.get(cell).glyph(),
        }
    }
}
