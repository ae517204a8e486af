//! Which material, such as ice, water or a conveyor belt, each cell is made of.
//!
//! A material is known here only by its number, which counts from 1. The number 0 means none.

use glam::IVec2;

use super::{Passing, Terrain};
use crate::rules::{Area, TILE, cell_of};

impl Terrain {
    /// Returns which material, such as ice or water, `cell` is made of, or 0 for none. Materials are numbered by
    /// [`LevelSpec::intern_material`](crate::rules::LevelSpec::intern_material).
    #[inline]
    pub fn material(&self, cell: IVec2) -> u8 {
        self.index_of(cell).and_then(|index| self.materials.get(index)).map_or(0, |&number| number)
    }

    /// Gives `cell` the material with this `number`, or none for 0. It does nothing if the cell is outside the grid.
    pub fn set_material(&mut self, cell: IVec2, number: u8) {
        if let Some(index) = self.index_of(cell) {
            self.enable_materials();
            self.materials[index] = number;
        }
    }

    /// Makes room for a material in every cell. Until this is called, the terrain is taken to have no materials at all.
    pub(super) fn enable_materials(&mut self) {
        self.materials.resize(self.tiles.len(), 0);
    }

    /// Yields each cell that has a material, with the material's number.
    pub fn materials(&self) -> impl Iterator<Item = (IVec2, u8)> {
        let with_material = self.materials.iter().enumerate().filter(|(_, number)| **number != 0);
        with_material.map(|(index, &number)| (self.cell_at(index), number))
    }

    /// Returns the number of the material, such as ice, that `body` stands on, or 0 for none. If it stands on several
    /// cells, the one nearest to its middle counts. A tie goes to the direction `forward`: -1 for left, 1 for right.
    #[inline]
    pub fn material_under(&self, body: Area, forward: i32) -> u8 {
        if self.materials.is_empty() {
            return 0;
        }
        match self.ground_cell_under(body, forward) {
            Some(cell) if self.get(cell).is_ground() => self.material(cell),
            _ => self.shapes_under(body).map(|shape| shape.material).max().unwrap_or(0),
        }
    }

    /// Returns the cell that `body` stands on. Of several it picks the one nearest to the body's middle, and then the one
    /// in the direction `forward`.
    fn ground_cell_under(&self, body: Area, forward: i32) -> Option<IVec2> {
        if body.max.y % TILE != 0 {
            return None;
        }
        let ground_cells = body.strip_below().cells().filter(|&cell| self.is_ground(cell, Passing::Nothing));
        ground_cells.min_by_key(|&cell| {
            let offset = Area::of_cell(cell).centre().x - body.centre().x;
            (offset.abs(), -offset * forward)
        })
    }

    /// Returns the number of the material, such as water, that the middle of `body` is in, or 0 for none. Ground doesn't
    /// count. On the line between two cells, the one in the direction `forward` counts.
    #[inline]
    pub fn material_around(&self, body: Area, forward: i32) -> u8 {
        if self.materials.is_empty() {
            return 0;
        }
        let middle = if forward < 0 { body.centre() - IVec2::X } else { body.centre() };
        let cell = cell_of(middle);
        if self.get(cell).is_ground() { 0 } else { self.material(cell) }
    }
}
