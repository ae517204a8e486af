//! A piece of a level that is being moved, or has been copied.

use glam::IVec2;

use super::CellRect;
use crate::format::editing::{LevelText, Stamp};
use crate::rules::Problem;

/// The contents of some cells. It holds what they stand for and not their glyphs, so it can be pasted into another level.
/// Air is left out, so that it doesn't cut a hole round what is put down.
#[derive(Clone)]
pub struct Clip {
    pub size: IVec2,
    /// Each stamp with its cells, counted from the top left corner.
    pub contents: Vec<(Stamp, Vec<IVec2>)>,
}

impl Clip {
    pub fn copy(text: &LevelText, area: CellRect) -> Self {
        let mut contents: Vec<(Stamp, Vec<IVec2>)> = Vec::new();
        for cell in area.cells().filter(|&cell| *text.get(cell) != Stamp::AIR) {
            match contents.iter_mut().find(|(stamp, _)| stamp == text.get(cell)) {
                Some((_, cells)) => cells.push(cell - area.min),
                None => contents.push((text.get(cell).clone(), vec![cell - area.min])),
            }
        }
        Self { size: area.size(), contents }
    }

    /// Puts the contents down with their top left corner in the cell `corner`.
    pub fn paste(&self, text: &mut LevelText, corner: IVec2) -> Result<(), Problem> {
        self.contents.iter().try_for_each(|(stamp, cells)| text.paint(cells.iter().map(|&cell| cell + corner), stamp))
    }

    /// Returns where the clip goes when it is held by its middle at the cell `pointer`.
    pub fn area_at(&self, pointer: IVec2) -> CellRect {
        let min = pointer - self.size / 2;
        CellRect { min, max: min + self.size - 1 }
    }
}
