//! A map's pieces with their roles, as the editor shows and corrects them.
//!
//! A [`RoleMap`] can be made even from a map that gives no level, since that is when the designer needs it most.

mod choices;
mod geometry;
mod ground_choices;

use std::{collections::BTreeSet, fmt, path::PathBuf, sync::Arc};

use glam::{DVec2, IVec2};

use super::level::terrain::MapTerrainError;
use super::level::{self, doubts};
use super::model::{EditorMap, Piece};
use super::roles::RoleOptions;
use super::roles::ambiguous_names::AmbiguousKinds;
use super::roles::decision::{RoleDecisions, RoleExplanation};
use super::words::{GOAL, START};
use super::{reader::MapReader, roles};
use crate::format::{Files, LevelName, edits::LegendEdit, legend::Legend, level::LevelReader};
use crate::rules::{Area, Art, Detail, Kinds, LevelSpec, Problem, Topic};
pub use choices::{KeyChoice, KeyLabel, KeyScope, RoleChange};
pub use geometry::PieceShape;
pub(crate) use ground_choices::GroundChoice;

/// An editor's map with the role of each piece. Positions are in cells, from the map's own top left corner.
pub struct RoleMap {
    /// Where the map's legend is, or where a new one would be written.
    pub legend_path: PathBuf,
    /// The text of the legend, if the file exists.
    pub legend_text: Option<String>,
    /// The role of each piece.
    pub roles: RoleAssignment,
    /// The cell where the player starts, if the map gives a level and marks a start.
    pub start: Option<IVec2>,
    /// The cell of each goal, if the map gives a level.
    pub goals: Vec<IVec2>,
    /// Why the map gives no level, or none that has a goal.
    pub defect: Option<MapDefect>,
    /// The map's own art.
    pub art: Arc<Art>,
    /// For each layer, why each of its pieces has its role.
    explanations: Vec<Vec<RoleExplanation>>,
    map: EditorMap,
    legend: Legend,
    kinds: Kinds,
    /// For each layer that may be the ground, from the likeliest, the answer that says so.
    #[cfg_attr(not(has_editor), allow(dead_code))]
    pub(crate) ground_choices: Vec<GroundChoice>,
    options: RoleOptions,
    has_start_setting: bool,
}

impl fmt::Debug for RoleMap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("RoleMap").field("name", &self.map.name).field("defect", &self.defect).finish_non_exhaustive()
    }
}

/// Why a map gives no level that could be won.
#[derive(Debug)]
pub enum MapDefect {
    /// Nothing in the map is ground.
    NoGround,
    /// Every cell is solid.
    NoAir,
    /// The map gives a level, but the level has no goal.
    NoGoal,
    /// Building the level failed for another reason.
    Other(Problem),
}

/// Identifies a piece of a [`RoleMap`]: one object, or all the cells of a layer that hold one tile or IntGrid value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceId {
    layer: usize,
    piece: usize,
}

/// The role of every piece of a map. Index it with a [`PieceId`].
#[derive(Clone, Debug, PartialEq)]
pub struct RoleAssignment {
    layers: Vec<Vec<PieceRole>>,
}

/// The role of one piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceRole {
    /// The role's name, as a legend has it.
    pub role: &'static str,
    /// Whether the verdict may stay `unknown` until the designer confirms the role.
    pub is_in_doubt: bool,
}

/// A sentence for the editor about one piece: what it is, its role, and why it has that role.
pub struct PieceDescription<'a> {
    pub name: PieceName<'a>,
    pub layer: &'a str,
    pub role: &'static str,
    pub explanation: &'a RoleExplanation,
}

/// The best way to refer to a piece.
pub enum PieceName<'a> {
    /// By its class or its name.
    Word(&'a str),
    IntGridValue(u32),
    /// By its tileset and id, or by its global id.
    Tile(String),
    UnnamedObject,
}

/// The error that roles were asked for with a text level.
#[derive(Debug)]
pub struct NotAnEditorMap;

impl Detail for NotAnEditorMap {}

impl LevelName {
    /// Reads the Tiled or LDtk map that this names, with what each of its tiles and objects is taken to be (its role).
    ///
    /// The result is for the screen on which a designer corrects those roles. Fails for a level in boxhop's text
    /// format.
    pub fn role_map(&self, kinds: &Kinds, files: &mut Files) -> Result<RoleMap, Problem> {
        let legend_path = self.legend_to_write(files).unwrap_or_default();
        files.refuse_pipe(&legend_path)?;
        let mut role_map = self.with_reader(kinds, files, |reader, legend, files| {
            let LevelReader::Map(reader) = reader else { return Err(Problem::new(NotAnEditorMap)) };
            let mut role_map = RoleMap::new(reader.read_map(files)?, reader, legend_path);
            role_map.legend_text = legend.map(|source| source.text.clone());
            Ok(role_map)
        })?;
        role_map.art = self.art(kinds, files)?;
        Ok(role_map)
    }
}

impl RoleMap {
    /// Decides the roles of `map` by the settings of `reader`, and tries to build its level to find its start and
    /// goals.
    ///
    /// The result has no art and no legend text yet.
    fn new(map: EditorMap, reader: &MapReader, legend_path: PathBuf) -> Self {
        let built = level::build_spec(&map, reader.settings, reader.kinds);
        // The view must show the roles that the level is played with.
        let ambiguous_kinds = match &built {
            Ok((_, provenance)) => provenance.ambiguous_kinds,
            Err(_) => AmbiguousKinds::AsKinds,
        };
        let built = built.map(|(spec, _)| spec);
        let settings = reader.settings.for_rooms(&map.room_names());
        let options = RoleOptions { ambiguous_kinds, has_goal_setting: settings.has_goal() };
        let decided = roles::decide_roles_with(&map, &reader.settings.legend, reader.kinds, options);
        let ground_choices = ground_choices::list(&map, &decided);
        let mut explanations = Vec::new();
        for (layer, decisions) in map.layers.iter().zip(&decided) {
            explanations.push(decisions.iter().map(|decision| decision.explain(layer)).collect());
        }
        let roles = RoleAssignment::new(&map, &decided, reader.kinds);
        let mut role_map = Self {
            legend_path,
            legend_text: None,
            roles,
            start: None,
            goals: Vec::new(),
            defect: None,
            art: Arc::default(),
            explanations,
            map,
            legend: reader.settings.legend.clone(),
            kinds: reader.kinds.clone(),
            ground_choices,
            options,
            has_start_setting: settings.has_start(),
        };
        match built {
            Ok(spec) => role_map.take_start_and_goals(&spec),
            Err(problem) => role_map.defect = Some(MapDefect::from_problem(problem)),
        }
        role_map
    }

    /// Copies the start and the goals from the level `spec` that the map gives, and records a defect if it has no goal.
    fn take_start_and_goals(&mut self, spec: &LevelSpec) {
        // The level of an infinite map has rows of sky added above the map's own.
        let added_sky = spec.terrain.size() - self.size();
        self.start = spec.start.filter(|_| !spec.assumes(Topic::Start)).map(|cell| cell - added_sky);
        let goals = spec.things.iter().filter(|thing| thing.kind == GOAL);
        self.goals = goals.map(|goal| goal.area.standing_cell() - added_sky).collect();
        if self.goals.is_empty() {
            self.defect = Some(MapDefect::NoGoal);
        }
    }

    /// Returns the map's size in cells.
    pub fn size(&self) -> IVec2 {
        self.map.terrain.size()
    }

    /// Returns whether the pieces that have `role` have no effect, because the `start` or the `goal` setting replaces them.
    pub fn is_replaced_by_setting(&self, role: &str) -> bool {
        (role == START && self.has_start_setting) || (role == GOAL && self.options.has_goal_setting)
    }

    /// Returns the width and the height of one cell, in the pixels of the map's editor.
    pub fn cell_size(&self) -> DVec2 {
        self.map.cell_size
    }

    /// Returns the edits to the legend that put the start or the goal in `cell`. `setting` is `"start"` or `"goal"`.
    ///
    /// In a file of rooms, the cell is written relative to its room. A cell that lies between joined rooms gives no
    /// edits.
    pub fn edits_to_mark(&self, setting: &'static str, cell: IVec2) -> Vec<LegendEdit> {
        if self.map.rooms.is_empty() {
            let room = self.map.is_room.then(|| self.map.name.clone());
            return vec![LegendEdit::SetCell { setting, cell, room }];
        }
        let Some(room) = self.map.rooms.iter().find(|room| room.area().contains(Area::of_cell(cell))) else {
            return Vec::new();
        };
        // Joined rooms are one level, so the new mark replaces those in the other rooms.
        vec![
            LegendEdit::ClearCell { setting },
            LegendEdit::SetCell { setting, cell: cell - room.corner, room: Some(room.map.name.clone()) },
        ]
    }

    /// Returns the piece of the map that `id` identifies.
    fn piece(&self, id: PieceId) -> &Piece {
        &self.map.layers[id.layer].pieces[id.piece]
    }

    /// Returns the id of every piece of the map, layer by layer.
    fn piece_ids(&self) -> impl Iterator<Item = PieceId> {
        let piece_counts = self.map.layers.iter().map(|layer| layer.pieces.len()).enumerate();
        piece_counts.flat_map(|(layer, count)| (0..count).map(move |piece| PieceId { layer, piece }))
    }

    /// Returns the cells that the designer should look at, from left to right, because a guess about what is there
    /// could change whether the level can be won.
    ///
    /// There is one cell for each such object, and one for each layer that has such tiles.
    pub fn doubtful_cells(&self) -> Vec<IVec2> {
        let mut points: Vec<DVec2> = Vec::new();
        for (layer, roles) in self.map.layers.iter().zip(&self.roles.layers) {
            if !roles.iter().any(|role| role.is_in_doubt) {
                continue;
            }
            for (piece, role) in layer.pieces.iter().zip(roles) {
                if role.is_in_doubt
                    && let Some(object) = &piece.object
                {
                    points.push(object.centre());
                }
            }
            if let Some((_, min, max)) = layer.filled_cells().find(|&(index, ..)| roles[index].is_in_doubt) {
                points.push(min.midpoint(max));
            }
        }
        let sorted_cells: BTreeSet<[i32; 2]> = points.iter().map(|point| point.floor().as_ivec2().to_array()).collect();
        sorted_cells.into_iter().map(IVec2::from).filter(|&cell| self.map.terrain.has_cell(cell)).collect()
    }

    /// Returns a sentence that names the piece `id`, and gives its role and the reason for it.
    pub fn describe(&self, id: PieceId) -> String {
        let description = PieceDescription {
            name: PieceName::of(self.piece(id)),
            layer: self.map.layers[id.layer].name(),
            role: self.roles[id].role,
            explanation: &self.explanations[id.layer][id.piece],
        };
        description.to_string()
    }
}

impl MapDefect {
    /// Classifies the `problem` that stopped a map's level from being built.
    fn from_problem(problem: Problem) -> Self {
        match problem.cause.detail::<MapTerrainError>() {
            Some(MapTerrainError::NoGround { .. }) => Self::NoGround,
            Some(MapTerrainError::NoAir { .. }) => Self::NoAir,
            None => Self::Other(problem),
        }
    }
}

impl RoleAssignment {
    /// Records the `decided` role of each tile and object of `map`, and whether that role is in doubt: a guess that
    /// could change whether the level can be won.
    fn new(map: &EditorMap, decided: &RoleDecisions, kinds: &Kinds) -> Self {
        let mut layers = Vec::new();
        for (decisions, in_doubt) in decided.iter().zip(doubts::pieces_in_doubt(map, decided, kinds)) {
            let pieces = decisions.iter().zip(in_doubt);
            layers.push(
                pieces.map(|(decision, is_in_doubt)| PieceRole { role: decision.role.name(), is_in_doubt }).collect(),
            );
        }
        Self { layers }
    }
}

impl std::ops::Index<PieceId> for RoleAssignment {
    type Output = PieceRole;

    fn index(&self, id: PieceId) -> &PieceRole {
        &self.layers[id.layer][id.piece]
    }
}

impl<'a> PieceName<'a> {
    /// Chooses how to refer to `piece`: by its class or name if it has one, and otherwise by its IntGrid value or its
    /// tile.
    fn of(piece: &'a Piece) -> Self {
        if let Some(word) = [&piece.class, &piece.name].into_iter().find(|word| !word.is_empty()) {
            return Self::Word(word);
        }
        if let Some(value) = piece.int_grid {
            return Self::IntGridValue(value);
        }
        if let Some(tile) = &piece.tile
            && let Some(id) = tile.full_name().or(tile.number.map(|number| number.to_string()))
        {
            return Self::Tile(id);
        }
        Self::UnnamedObject
    }
}
