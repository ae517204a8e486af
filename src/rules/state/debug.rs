//! How a state is printed, as when a test fails.

use std::fmt;

use glam::{IVec2, ivec2};

use crate::rules::{Area, GameState, Mode, cell_of};

/// The columns and rows that are drawn on each side of the guy.
const AROUND: IVec2 = ivec2(20, 8);

/// The entities that are awake, and then a grid of the tiles round the guy.
impl fmt::Debug for GameState {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("GameState")
            .field("tick", &self.tick)
            .field("awake", &self.active)
            .field("memory", &self.memory)
            .finish_non_exhaustive()?;

        let last_cell = self.level.terrain().size() - 1;
        let middle = cell_of(self.guy().body().centre()).clamp(IVec2::ZERO, last_cell);
        let first = (middle - AROUND).max(IVec2::ZERO);
        let last = (middle + AROUND).min(last_cell);
        writeln!(out, "\ntiles {first} to {last}:")?;
        for row in first.y..=last.y {
            let glyphs = (first.x..=last.x).map(|column| self.glyph_at(ivec2(column, row)));
            writeln!(out, "{}", String::from_iter(glyphs))?;
        }
        Ok(())
    }
}

impl GameState {
    /// The glyph of the guy or another entity whose middle is in `cell`, or else that of the terrain.
    fn glyph_at(&self, cell: IVec2) -> char {
        let terrain = self.level.terrain();
        let here = self.near(Area::of_cell(cell)).filter(|it| cell_of(it.body().centre()) == cell);
        match here.filter(|it| it.mode != Mode::TAKEN).last() {
            Some(entity) => self.level.part(entity.id).appearance.glyph,
            None => self.level.material(terrain.material(cell)).map_or(terrain.get(cell).glyph(), |it| it.glyph),
        }
    }
}
