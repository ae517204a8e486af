//! What any editor's map holds, before anything in it has a role. Lengths are in cells.

use std::{ops::Range, path::PathBuf, sync::Arc};

use glam::{DAffine2, DVec2, IVec2, dvec2};
use rustc_hash::FxHashMap;

use super::limits::Quota;
use crate::engine::Color;
use crate::rules::{Area, FilePosition, Problem, SourceText, TILE, Terrain};

/// A level's pixels in a cell.
pub const CELL_PIXELS: f64 = 16.0;

pub struct EditorMap {
    pub name: String,
    /// Empty, and of the map's size.
    pub terrain: Terrain,
    pub layers: Vec<MapLayer>,
    pub notes: Vec<crate::rules::Message>,
    /// Set if the map is infinite: the editor's column and row of the terrain's top left cell.
    pub infinite_origin: Option<DVec2>,
    /// A cell's size in the editor's pixels.
    pub cell_size: DVec2,
    /// The file that it was read from, and its place there if it is a room of an LDtk project.
    pub source: Arc<SourceText>,
    pub span: Option<RoomSpan>,
    /// Whether it is of a file that holds rooms.
    pub is_room: bool,
    /// Those that it was joined from, if any. The start's is first.
    pub rooms: Vec<JoinedRoom>,
}

/// Where the text of a room is in its LDtk project, and that of the project's definitions.
#[derive(Clone)]
pub struct RoomSpan {
    pub room: Range<usize>,
    pub definitions: Option<Range<usize>>,
}

/// A room as it was before it was joined to others.
pub struct JoinedRoom {
    pub map: EditorMap,
    pub corner: IVec2,
    /// For each of its layers, the one of the whole that holds it, and the index there of its first piece.
    pub layers: Vec<(usize, usize)>,
}

impl JoinedRoom {
    pub fn area(&self) -> Area {
        self.map.terrain.bounds().moved(self.corner * TILE)
    }
}

impl EditorMap {
    /// One with no layers yet.
    pub fn new(name: String, terrain: Terrain, cell: DVec2, source: &Arc<SourceText>) -> Self {
        let (layers, notes, rooms, source) = (Vec::new(), Vec::new(), Vec::new(), source.clone());
        Self {
            name,
            terrain,
            layers,
            notes,
            infinite_origin: None,
            cell_size: cell,
            source,
            span: None,
            is_room: false,
            rooms,
        }
    }

    /// How many cells were drawn on.
    pub fn cell_count(&self) -> usize {
        let own = |map: &EditorMap| map.terrain.size().element_product() as usize;
        self.rooms.iter().map(|room| own(&room.map)).reduce(|all, one| all + one).unwrap_or(own(self))
    }

    /// Its own, or those of its rooms.
    pub fn room_names(&self) -> Vec<&str> {
        if self.rooms.is_empty() { vec![&self.name] } else { self.rooms.iter().map(|it| &*it.map.name).collect() }
    }
}

#[derive(Default)]
pub struct MapLayer {
    /// Its own, and then those of the groups round it, from the nearest.
    pub labels: Vec<Arc<LayerLabel>>,
    pub pieces: Vec<Piece>,
    pub blocks: Vec<CellBlock>,
    /// Why a layer that is only a picture is left out.
    pub art_only: Option<&'static str>,
    pub has_parallax: bool,
}

/// What a layer or a group is called.
pub struct LayerLabel {
    pub name: String,
    pub class: String,
    pub properties: Vec<Property>,
    pub place: FilePosition,
}

/// What gets a role: one object, or all of a layer's cells that hold one tile or value.
#[derive(Clone, Default)]
pub struct Piece {
    /// Its own class, or else its tile's.
    pub class: String,
    /// For an IntGrid value, its group.
    pub tile_class: String,
    pub name: String,
    pub properties: Vec<Property>,
    pub tile: Option<TileId>,
    pub int_grid: Option<u32>,
    /// The name of its layer, if it is an IntGrid value.
    pub int_grid_layer: String,
    /// Its tile's collision shapes, as if the tile were 1 x 1. A point is no shape.
    pub outlines: Arc<[(OutlineForm, Vec<DVec2>)]>,
    /// What those shapes are called, if anything.
    pub shape_label: Option<Arc<ShapeLabel>>,
    /// A tile whose shapes have different labels is one piece for each label. This is set in all but the first.
    pub is_extra_shape: bool,
    /// Puts those in its cell or its box, which is taken to be 1 x 1, with the tile's flips, size and offset.
    pub outline_transform: DAffine2,
    /// Of its tile, or else its box.
    pub pixels_high: f64,
    /// Whether its tile has no shapes, and is of another size than its cell.
    pub is_other_size_than_cell: bool,
    /// How many cells hold it; 1 for an object.
    pub count: usize,
    pub object: Option<MapObject>,
}

/// Which tile a piece is.
#[derive(Clone)]
pub struct TileId {
    /// What the key `tile:NUMBER` calls it: Tiled's global id, or LDtk's id. It has none if, in its world, that number
    /// means another tile.
    pub number: Option<u32>,
    pub tileset: Arc<TilesetId>,
    /// Its id in the tileset.
    pub local: u32,
}

/// Which tileset a tile is from, whichever map uses it.
#[derive(Default, PartialEq, Eq)]
pub struct TilesetId {
    /// What the key `tile:TILESET/ID` calls it. It may be empty.
    pub name: String,
    /// Tells apart tilesets of one name: where its image really is, or else its own file.
    pub file: Option<PathBuf>,
}

/// The class, the name and the properties of a tile's collision shape.
pub struct ShapeLabel {
    pub class: String,
    pub name: String,
    pub properties: Vec<Property>,
    /// Whether the tile also has shapes with another label, or with none.
    pub has_others: bool,
}

#[derive(Clone)]
pub struct MapObject {
    /// What an [`Item::Reference`] calls it.
    pub id: String,
    pub form: OutlineForm,
    pub points: Vec<DVec2>,
    /// Whether it is only words on the map.
    pub is_text: bool,
    pub place: FilePosition,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutlineForm {
    /// Four corners, which may be turned, or all be one point.
    Box,
    Polygon,
    Line,
}

/// A rectangle of a layer's cells.
#[derive(Clone)]
pub struct CellBlock {
    pub corner: DVec2,
    /// The side of one of its cells.
    pub cell_side: f64,
    pub width: usize,
    /// Row by row: 0 for nothing, or else one more than an index into the layer's pieces.
    pub cells: Vec<u32>,
}

#[derive(Clone)]
pub struct Property {
    pub name: String,
    /// One for a plain value, and none if it is unset.
    pub values: Vec<PropertyValue>,
    pub place: FilePosition,
}

#[derive(Clone)]
pub enum PropertyValue {
    /// Any scalar, as it is written: editors let users type a number or a flag as text.
    Text(String),
    /// A way from the object.
    Offset(DVec2),
    Reference(String),
}

impl MapLayer {
    pub fn name(&self) -> &str {
        &self.labels[0].name
    }

    /// How many tiles, cells or objects it holds.
    pub fn piece_count(&self) -> usize {
        self.pieces.iter().filter(|piece| !piece.is_extra_shape).map(|piece| piece.count).sum()
    }

    /// Each cell of its blocks that holds a piece: the piece's index, and the cell's top left and bottom right.
    pub fn filled_cells(&self) -> impl Iterator<Item = (usize, DVec2, DVec2)> {
        self.blocks.iter().flat_map(|block| {
            block.cells.iter().enumerate().filter(|&(_, &cell)| cell != 0).map(|(index, &cell)| {
                let (column, row) = (index % block.width, index / block.width);
                (cell as usize - 1, block.corner_of(column, row), block.corner_of(column + 1, row + 1))
            })
        })
    }

    pub fn bytes(&self) -> usize {
        let cells = self.blocks.iter().map(|block| size_of_val(&block.cells[..]));
        cells.chain(self.pieces.iter().map(Piece::bytes)).sum()
    }

    pub fn add(&mut self, piece: Piece, quota: &mut Quota) -> Result<(), Problem> {
        quota.spend(piece.bytes())?;
        self.pieces.push(piece);
        Ok(())
    }

    /// Adds another `piece` in every cell of the piece at the index that goes with it.
    pub fn stack(&mut self, extras: Vec<(usize, Piece)>, quota: &mut Quota) -> Result<(), Problem> {
        if extras.is_empty() {
            return Ok(());
        }
        let mut stacked = vec![Vec::new(); self.pieces.len() + 1];
        for (under, piece) in extras {
            self.add(Piece { count: self.pieces[under].count, ..piece }, quota)?;
            stacked[under + 1].push(self.pieces.len() as u32);
        }
        let mut blocks = Vec::new();
        for block in &self.blocks {
            for (index, &cell) in block.cells.iter().enumerate() {
                for &extra in &stacked[cell as usize] {
                    quota.spend(2 * size_of::<CellBlock>())?;
                    let corner = block.corner_of(index % block.width, index / block.width);
                    blocks.push(CellBlock { corner, cell_side: block.cell_side, width: 1, cells: vec![extra] });
                }
            }
        }
        self.blocks.append(&mut blocks);
        Ok(())
    }

    /// Takes `blocks` whose cells hold the editor's own numbers, and makes a piece of each number but 0.
    pub fn fill(
        &mut self,
        mut blocks: Vec<CellBlock>,
        quota: &mut Quota,
        mut piece_of: impl FnMut(u32) -> Piece,
    ) -> Result<(), Problem> {
        let mut indices = FxHashMap::default();
        let runs = blocks.iter_mut().flat_map(|block| block.cells.chunk_by_mut(|one, next| one == next));
        for run in runs.filter(|run| run[0] != 0) {
            let index = *indices.entry(run[0]).or_insert(self.pieces.len());
            if index == self.pieces.len() {
                self.add(piece_of(run[0]), quota)?;
            }
            self.pieces[index].count += run.len();
            run.fill(index as u32 + 1);
        }
        self.blocks = blocks;
        Ok(())
    }
}

impl TileId {
    /// `TILESET/ID`, if its tileset has a name.
    pub fn full_name(&self) -> Option<String> {
        (!self.tileset.name.is_empty()).then(|| format!("{}/{}", self.tileset.name, self.local))
    }
}

impl CellBlock {
    pub fn corner_of(&self, column: usize, row: usize) -> DVec2 {
        round_to_game_units(self.corner + dvec2(column as f64, row as f64) * self.cell_side)
    }
}

impl Piece {
    fn bytes(&self) -> usize {
        let points = self.object.as_ref().map_or(0, |object| size_of_val(&object.points[..]));
        let names = self.class.len() + self.tile_class.len() + self.name.len() + self.int_grid_layer.len();
        size_of::<Self>() + points + names + self.properties.iter().map(Property::bytes).sum::<usize>()
    }

    /// Whether its tile has collision shapes.
    pub fn has_collision_shapes(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// Whether its tile's shapes are more than boxes.
    pub fn has_sloped_shapes(&self) -> bool {
        self.outlines.iter().any(|(form, _)| *form != OutlineForm::Box)
    }

    /// A property that is set, in any letter case.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name.trim().eq_ignore_ascii_case(name) && !property.is_blank())
    }
}

impl MapObject {
    pub fn bounds(&self) -> (DVec2, DVec2) {
        bounding_box(&self.points)
    }

    /// Puts a box of 1 x 1 where it is: turned as it is if it is a box, and otherwise upright round it.
    pub fn unit_box_transform(&self) -> DAffine2 {
        let (min, max) = self.bounds();
        match self.points[..] {
            [first, across, _, down] if self.form == OutlineForm::Box => {
                DAffine2::from_cols(across - first, down - first, first)
            }
            _ => DAffine2::from_scale_angle_translation(max - min, 0.0, min),
        }
    }

    /// Whether it only marks a place or shows words, and so has no outline to collide with.
    pub fn is_point_or_text(&self) -> bool {
        self.is_text || self.points.iter().all(|&point| point == self.points[0])
    }

    pub fn centre(&self) -> DVec2 {
        let (min, max) = self.bounds();
        min.midpoint(max)
    }
}

/// The corners of an upright box, clockwise from the top left.
pub fn box_corners(corner: DVec2, size: DVec2) -> Vec<DVec2> {
    [dvec2(0.0, 0.0), dvec2(1.0, 0.0), dvec2(1.0, 1.0), dvec2(0.0, 1.0)].map(|unit| corner + unit * size).into()
}

impl PropertyValue {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl Property {
    /// Its value, if that is one scalar.
    pub fn text(&self) -> Option<&str> {
        if let [only] = &self.values[..] { only.text() } else { None }
    }

    /// True or empty, so that its name says what a thing is.
    pub fn is_true(&self) -> bool {
        self.says("true") || self.says("")
    }

    pub fn is_false(&self) -> bool {
        self.says("false")
    }

    pub fn is_blank(&self) -> bool {
        self.values.is_empty() || self.says("")
    }

    pub fn bytes(&self) -> usize {
        let text = |item: &PropertyValue| {
            if let PropertyValue::Text(text) | PropertyValue::Reference(text) = item { text.len() } else { 0 }
        };
        size_of::<Self>()
            + self.name.len()
            + size_of_val(&self.values[..])
            + self.values.iter().map(text).sum::<usize>()
    }

    fn says(&self, word: &str) -> bool {
        self.text().is_some_and(|text| text.trim().eq_ignore_ascii_case(word))
    }
}

/// Rounded to the game's units, so that a box turned by a right angle lies on the grid again.
pub fn round_to_game_units(point: DVec2) -> DVec2 {
    // Adding zero makes a negative zero positive.
    (point * f64::from(TILE)).round() / f64::from(TILE) + 0.0
}

/// The top left and bottom right of the upright box round `points`.
pub fn bounding_box(points: &[DVec2]) -> (DVec2, DVec2) {
    points.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}

/// An image as an editor's file names it.
pub struct ImageRef {
    pub from: Arc<SourceText>,
    pub name: String,
    /// The colour that stands for no colour.
    pub clear: Option<Color>,
}

/// Where a room lies, in the editor's pixels.
pub struct RoomPosition {
    /// Its world and its depth. Rooms join only in one plane.
    pub plane: String,
    pub corner: DVec2,
    /// If that is known before it is read.
    pub size: Option<DVec2>,
    /// The size that a Tiled world lists for it, which may be out of date.
    pub listed_size: Option<DVec2>,
    /// Whether its place comes only from its order in a list, as in LDtk's linear layouts.
    pub is_in_a_row: bool,
}
