//! One layer of an editor's map.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use rustc_hash::FxHashMap;

use super::art::LayerArt;
use super::{Piece, Property, round_to_game_units};
use crate::format::map::limits::Quota;
use crate::rules::{FilePosition, Problem};

/// A layer of tiles, IntGrid values or objects. A group is not a layer here: it only adds a label to the layers in it.
#[derive(Default)]
pub struct MapLayer {
    /// The layer's own label, followed by those of the groups that contain it, from the innermost.
    pub labels: Vec<Arc<LayerLabel>>,
    pub pieces: Vec<Piece>,
    /// Which piece is in each cell. An object layer has no blocks.
    pub blocks: Vec<CellBlock>,
    /// Set if the layer can only be art, and has no effect on play.
    pub art_only: Option<ArtOnlyReason>,
    pub has_parallax: bool,
    /// How to draw the layer. `None` if it is hidden in the editor, or if the map was read without its art.
    pub art: Option<LayerArt>,
}

/// The name, class and properties of a layer or a group.
pub struct LayerLabel {
    pub name: String,
    pub class: String,
    pub properties: Vec<Property>,
    pub place: FilePosition,
}

/// Why a layer has no effect on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ArtOnlyReason {
    /// It is one of Tiled's image layers.
    ImageLayer,
    /// It is one of LDtk's auto-layers.
    AutoLayer,
    /// It is a Tiled layer of a type that boxhop doesn't know.
    UnknownLayerType,
}

/// A rectangle of a layer's cells.
#[derive(Clone)]
pub struct CellBlock {
    /// The top left corner, in the map's cells.
    pub corner: DVec2,
    /// The column and row that Tiled gives the top left cell. Unlike `corner`, it ignores the layer's offset and never
    /// changes, so art can be placed exactly by it. It is zero in LDtk.
    pub editor_corner: DVec2,
    /// The side of one of the block's cells, in the map's cells. LDtk layers can have grids of different sizes.
    pub cell_side: f64,
    /// The number of cells in a row.
    pub width: usize,
    /// The cells, row by row. Each is 0 if it is empty, and otherwise 1 more than the index of its piece in the layer.
    pub cells: Vec<u32>,
}

impl MapLayer {
    /// Returns the layer's own name in the editor.
    pub fn name(&self) -> &str {
        &self.labels[0].name
    }

    /// Returns how many tiles, IntGrid cells or objects were placed in the layer.
    pub fn piece_count(&self) -> usize {
        // A tile can be split into several pieces, by its collision shapes. Only the first of them is counted.
        self.pieces.iter().filter(|piece| !piece.is_extra_shape).map(|piece| piece.count).sum()
    }

    /// Iterates over the layer's cells that aren't empty. Each item is the index of the cell's piece, and the cell's
    /// top left and bottom right corners.
    pub fn filled_cells(&self) -> impl Iterator<Item = (usize, DVec2, DVec2)> {
        self.blocks.iter().flat_map(|block| {
            block.filled_cells().map(|FilledCell { piece, column, row }| {
                (piece, block.corner_of(column, row), block.corner_of(column + 1, row + 1))
            })
        })
    }

    /// Returns the centre of each piece. For a tile that is painted several times, it is that of the last.
    pub fn piece_centres(&self) -> Vec<DVec2> {
        let of_object = |piece: &Piece| piece.object.as_ref().map_or(DVec2::ZERO, |object| object.centre());
        let mut centres: Vec<DVec2> = self.pieces.iter().map(of_object).collect();
        for (piece, min, max) in self.filled_cells() {
            centres[piece] = min.midpoint(max);
        }
        centres
    }

    /// Estimates the bytes of memory that the layer's cells and pieces use.
    pub fn bytes(&self) -> usize {
        let cell_bytes: usize = self.blocks.iter().map(|block| size_of_val(&block.cells[..])).sum();
        let piece_bytes: usize = self.pieces.iter().map(Piece::bytes).sum();
        cell_bytes + piece_bytes
    }

    /// Adds a piece to the layer. Fails if its memory is more than is left in the quota.
    pub fn add_piece(&mut self, piece: Piece, memory_budget: &mut Quota) -> Result<(), Problem> {
        memory_budget.spend(piece.bytes())?;
        self.pieces.push(piece);
        Ok(())
    }

    /// Gives the layer its cells, and makes one piece for each different number in them.
    ///
    /// The cells of `blocks` hold the editor's own numbers, such as tile ids, with 0 for an empty cell. `make_piece` is
    /// called once for each number, and the cells are rewritten to refer to the pieces.
    ///
    /// A piece stands for all the layer's cells that hold one number. Its size in bytes is taken from `memory`.
    pub fn set_cells(
        &mut self,
        mut blocks: Vec<CellBlock>,
        memory_budget: &mut Quota,
        mut make_piece: impl FnMut(u32) -> Piece,
    ) -> Result<(), Problem> {
        let mut piece_by_number = FxHashMap::default();
        for block in &mut blocks {
            // Maps have long runs of one tile, so each run is looked up only once.
            for run in block.cells.chunk_by_mut(|one, next| one == next) {
                let number = run[0];
                if number == 0 {
                    continue;
                }
                let index = *piece_by_number.entry(number).or_insert(self.pieces.len());
                if index == self.pieces.len() {
                    self.add_piece(make_piece(number), memory_budget)?;
                }
                self.pieces[index].count += run.len();
                run.fill(index as u32 + 1);
            }
        }
        self.blocks = blocks;
        Ok(())
    }

    /// Adds pieces that share their cells with existing ones, as the spikes on a ground tile do.
    ///
    /// Each of `extras` is the index of an existing piece, and a new piece to put in every cell that holds that one. A
    /// cell of a block holds only one piece, so each extra cell becomes a block of its own.
    pub fn stack_pieces(&mut self, extras: Vec<(usize, Piece)>, memory_budget: &mut Quota) -> Result<(), Problem> {
        if extras.is_empty() {
            return Ok(());
        }
        let mut extras_by_piece = vec![Vec::new(); self.pieces.len()];
        for (existing, extra) in extras {
            self.add_piece(Piece { count: self.pieces[existing].count, ..extra }, memory_budget)?;
            // A cell refers to a piece by 1 more than its index, which for the newest piece is the list's length.
            extras_by_piece[existing].push(self.pieces.len() as u32);
        }
        let mut extra_blocks = Vec::new();
        for block in &self.blocks {
            for FilledCell { piece, column, row } in block.filled_cells() {
                for &extra in &extras_by_piece[piece] {
                    memory_budget.spend(CellBlock::SINGLE_CELL_BYTES)?;
                    extra_blocks.push(CellBlock::single_cell(block.corner_of(column, row), block.cell_side, extra));
                }
            }
        }
        self.blocks.append(&mut extra_blocks);
        Ok(())
    }
}

/// A cell of a [`CellBlock`] that isn't empty.
pub struct FilledCell {
    /// The index of the cell's piece in the layer.
    pub piece: usize,
    pub column: usize,
    pub row: usize,
}

impl CellBlock {
    /// Roughly the memory that a block of one cell takes, with its allocation.
    const SINGLE_CELL_BYTES: usize = 112;

    /// Makes a block of just one cell, whose top left is at `corner`. That and `cell_side` are in the map's cells.
    ///
    /// `cell_value` is what the cell holds: 0 for nothing, or else a number that stands for a tile or other piece.
    pub fn single_cell(corner: DVec2, cell_side: f64, cell_value: u32) -> Self {
        Self { corner, editor_corner: DVec2::ZERO, cell_side, width: 1, cells: vec![cell_value] }
    }

    /// Returns the position in the map of the top left corner of the block's cell in this column and row.
    pub fn corner_of(&self, column: usize, row: usize) -> DVec2 {
        round_to_game_units(self.corner + dvec2(column as f64, row as f64) * self.cell_side)
    }

    /// Iterates over the block's cells that aren't empty, row by row.
    pub fn filled_cells(&self) -> impl Iterator<Item = FilledCell> {
        let filled = self.cells.iter().enumerate().filter(|&(_, &cell)| cell != 0);
        filled.map(|(index, &cell)| FilledCell {
            piece: cell as usize - 1,
            column: index % self.width,
            row: index / self.width,
        })
    }
}
