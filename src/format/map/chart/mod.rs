//! A map's pieces with their roles, to be looked at and corrected. A map that makes no level has a chart too.
#![expect(missing_docs, reason = "it is public only for the screens' tests")]

mod choices;

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use glam::{DVec2, IVec2, Vec2};

use super::level::terrain::{no_air, no_terrain};
use super::level::{self, doubts};
use super::model::{EditorMap, MapLayer, OutlineForm, Piece};
use super::roles::decision::{RoleDecision, RoleDecisions, why};
use super::{reader::MapReader, roles, wording::quoted};
use crate::engine::Rect;
use crate::format::{Files, LevelName, edits::LegendEdit, legend::Legend};
use crate::rules::{Area, Art, Kinds, LevelSpec, Problem};
pub use choices::KeyChoice;

/// Lengths are in cells, from the map's own top left.
pub struct RoleMap {
    /// Where its legend is, or would be.
    pub legend_path: PathBuf,
    /// The text of that file, if there is one.
    pub legend_text: Option<String>,
    pub roles: RoleAssignment,
    pub start: Option<IVec2>,
    pub goals: Vec<IVec2>,
    /// Why it makes no level, or none that can be won.
    pub defect: Option<MapDefect>,
    pub art: Arc<Art>,
    /// Of each piece's role.
    reasons: Vec<Vec<String>>,
    map: EditorMap,
    legend: Legend,
    kinds: Kinds,
}

pub enum MapDefect {
    NoGround,
    NoAir,
    NoGoal,
    Other(Problem),
}

/// One object, or all of a layer's cells that hold one tile or value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceId {
    layer: usize,
    piece: usize,
}

/// The role of every piece.
#[derive(Clone, PartialEq)]
pub struct RoleAssignment(Vec<Vec<PieceRole>>);

#[derive(Clone, Copy, PartialEq)]
pub struct PieceRole {
    pub role: &'static str,
    /// Whether a verdict may wait for the designer to confirm it.
    pub is_in_doubt: bool,
}

/// Where a piece is.
pub enum PieceShape {
    Cell(Rect),
    Box(Rect),
    /// Its corners, with the first again if it is closed.
    Outline(Vec<Vec2>),
}

impl std::ops::Index<PieceId> for RoleAssignment {
    type Output = PieceRole;

    fn index(&self, id: PieceId) -> &PieceRole {
        &self.0[id.layer][id.piece]
    }
}

impl LevelName {
    /// Reads an editor's map for the roles view.
    pub fn role_map(&self, kinds: &Kinds, files: &mut Files) -> Result<RoleMap, Problem> {
        let legend_path = self.legend_to_write(files).unwrap_or_default();
        files.refuse_pipe(&legend_path)?;
        let is_text = Problem::new("a text level's glyphs are its roles; this view is for Tiled and LDtk maps");
        let chart =
            |reader: &MapReader, files: &mut Files| Ok(RoleMap::new(reader.read_map(files)?, reader, legend_path));
        let (chart, legend) = self.open(kinds, files, |_, _| Err(is_text), chart)?;
        Ok(RoleMap { legend_text: legend.map(|source| source.text.clone()), art: self.art(kinds, files)?, ..chart })
    }
}

impl RoleMap {
    fn new(map: EditorMap, MapReader { settings, kinds, .. }: &MapReader, legend_path: PathBuf) -> Self {
        let (decided, spec) = (
            roles::decide_roles(&map, &settings.legend, kinds),
            level::build_spec(&map, settings, kinds).map(|it| it.0),
        );
        let layers = map.layers.iter().zip(&decided);
        let reasons = layers.map(|(layer, all)| all.iter().map(|it| why(it.reason, layer)).collect()).collect();
        let below_the_sky = |spec: &LevelSpec, cell: IVec2| cell - (spec.terrain.size() - map.terrain.size());
        let goals = spec.iter().flat_map(|spec| {
            spec.things.iter().filter(|it| it.kind == "goal").map(|it| below_the_sky(spec, it.area.standing_cell()))
        });
        let goals: Vec<IVec2> = goals.collect();
        let lack = match &spec {
            Ok(_) => goals.is_empty().then_some(MapDefect::NoGoal),
            Err(problem) if problem.cause == no_terrain(&map, &decided).cause => Some(MapDefect::NoGround),
            Err(problem) if problem.cause == no_air(&map, &decided).cause => Some(MapDefect::NoAir),
            Err(problem) => Some(MapDefect::Other(problem.clone())),
        };
        let start = spec.as_ref().ok().and_then(|spec| Some(below_the_sky(spec, spec.start?)));
        let (reading, legend, kinds) =
            (RoleAssignment::of(&map, &decided, kinds), settings.legend.clone(), (*kinds).clone());
        let (legend_text, art) = Default::default();
        Self { legend_path, legend_text, roles: reading, start, goals, defect: lack, art, reasons, map, legend, kinds }
    }

    pub fn size(&self) -> IVec2 {
        self.map.terrain.size()
    }

    /// What puts the `start` or the `goal` in `cell`.
    pub fn edits_to_mark(&self, setting: &'static str, cell: IVec2) -> Vec<LegendEdit> {
        match self.map.rooms.iter().find(|room| room.area().contains(Area::of_cell(cell))) {
            Some(room) => {
                vec![
                    LegendEdit::ClearCell(setting),
                    LegendEdit::SetCell(setting, cell - room.corner, Some(room.map.name.clone())),
                ]
            }
            None if !self.map.rooms.is_empty() => Vec::new(),
            None => vec![LegendEdit::SetCell(setting, cell, self.map.is_room.then(|| self.map.name.clone()))],
        }
    }

    fn piece(&self, id: PieceId) -> &Piece {
        &self.map.layers[id.layer].pieces[id.piece]
    }

    fn ids(&self) -> impl Iterator<Item = PieceId> {
        let layers = self.map.layers.iter().enumerate();
        layers.flat_map(|(layer, it)| (0..it.pieces.len()).map(move |piece| PieceId { layer, piece }))
    }

    /// All that is drawn in `area`, from back to front.
    pub fn shapes_in(&self, area: Rect) -> Vec<(PieceId, PieceShape)> {
        let (min, max, mut figures) = (area.min.as_dvec2(), area.max.as_dvec2(), Vec::new());
        let rect = |min: DVec2, max: DVec2| Rect { min: min.as_vec2(), max: max.as_vec2() };
        for (layer, drawn) in self.map.layers.iter().enumerate() {
            for block in &drawn.blocks {
                let size = DVec2::new(block.width as f64, (block.cells.len() / block.width) as f64);
                let within = |point: DVec2| ((point - block.corner) / block.cell_side).clamp(DVec2::ZERO, size);
                let (first, end) = (within(min).floor().as_usizevec2(), within(max).ceil().as_usizevec2());
                for (column, row) in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |column| (column, row)))
                {
                    let cell = rect(block.corner_of(column, row), block.corner_of(column + 1, row + 1));
                    let piece = (block.cells[row * block.width + column] as usize).checked_sub(1);
                    figures.extend(piece.map(|piece| (PieceId { layer, piece }, PieceShape::Cell(cell))));
                }
            }
            for (piece, object) in
                drawn.pieces.iter().enumerate().filter_map(|(at, it)| Some((at, it.object.as_ref()?)))
            {
                let ((near, far), points) = (object.bounds(), &object.points);
                // A point or a flat line must be large enough to see and to click on.
                let bounds = Rect::around(near.midpoint(far).as_vec2(), (far - near).as_vec2().max(Vec2::splat(0.5)));
                let is_upright =
                    object.form == OutlineForm::Box && points.iter().all(|it| it.x == near.x || it.x == far.x);
                let closing = points.first().filter(|_| object.form != OutlineForm::Line);
                let figure = || match is_upright {
                    true => PieceShape::Box(bounds),
                    false => PieceShape::Outline(points.iter().chain(closing).map(|it| it.as_vec2()).collect()),
                };
                figures.extend(bounds.overlaps(area).then(|| (PieceId { layer, piece }, figure())));
            }
        }
        figures
    }

    /// The pieces in `cell`, with the likeliest to be meant first: small objects, then tiles, and decor last of each.
    pub fn pieces_at(&self, cell: IVec2) -> Vec<PieceId> {
        let area = Rect::around(cell.as_vec2() + 0.5, Vec2::splat(0.8));
        let mut ids: Vec<PieceId> = self.shapes_in(area).into_iter().rev().map(|(id, _)| id).collect();
        ids.dedup();
        ids.sort_by_key(|&id| {
            let size =
                self.piece(id).object.as_ref().map(|it| (it.bounds().1 - it.bounds().0).element_product() as u64);
            (size.map_or(1, |cells| if cells <= 16 { 0 } else { 2 }), self.roles[id].role == "decor")
        });
        ids
    }

    /// A cell of each object that is in doubt, and of each such layer of tiles, from left to right.
    pub fn doubtful_cells(&self) -> Vec<IVec2> {
        let of_layer = |(layer, meanings): (&MapLayer, &Vec<PieceRole>)| {
            let pieces = layer.pieces.iter().zip(meanings).filter(|(_, it)| it.is_in_doubt);
            let tile = pieces
                .clone()
                .next()
                .and_then(|_| layer.filled_cells().find(|&(piece, ..)| meanings[piece].is_in_doubt));
            let objects = pieces.filter_map(|(piece, _)| Some(piece.object.as_ref()?.centre()));
            Vec::from_iter(objects.chain(tile.map(|(_, min, max)| min.midpoint(max))))
        };
        let middles = self.map.layers.iter().zip(&self.roles.0).flat_map(of_layer);
        let cells = BTreeSet::from_iter(middles.map(|middle| middle.floor().as_ivec2().to_array()));
        cells.into_iter().map(IVec2::from).filter(|&cell| self.map.terrain.has_cell(cell)).collect()
    }

    /// What a piece is, what it was taken for, and why.
    pub fn describe(&self, id: PieceId) -> String {
        let (name, layer) = (name_of(self.piece(id)), quoted(self.map.layers[id.layer].name()));
        match (self.roles[id].role, &self.reasons[id.layer][id.piece]) {
            ("empty", why) if why != "the legend" => format!("{name} in {layer} is left out: {why}"),
            (role, why) => format!("{name} in {layer} is {role}, by {why}"),
        }
    }
}

impl RoleAssignment {
    fn of(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Self {
        let meaning = |(it, is_doubt): (&RoleDecision, bool)| PieceRole { role: it.role.name(), is_in_doubt: is_doubt };
        let layers = decided.iter().zip(doubts::in_doubt(map, decided, kinds));
        Self(layers.map(|(decisions, doubted)| decisions.iter().zip(doubted).map(meaning).collect()).collect())
    }
}

fn name_of(piece: &Piece) -> String {
    let tile = piece.tile.as_ref().and_then(|tile| tile.full_name().or(tile.number.map(|number| number.to_string())));
    let number = piece.int_grid.map(|value| format!("value {value}")).or(tile.map(|tile| format!("tile {tile}")));
    let word = [&piece.class, &piece.name].into_iter().find(|name| !name.is_empty()).map(|name| quoted(name));
    word.or(number).unwrap_or_else(|| "an object".into())
}
