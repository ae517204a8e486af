//! A level as plain data. Every file reader produces a [`LevelSpec`], and [`Level::build`](crate::rules::Level::build)
//! turns it into a level that can be played.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::{Area, Detail, FilePosition, Look, Message, Problem, Terrain, Thing, TuningSpec};

/// The most things that a level can have, coins included.
pub const MAX_ENTITIES: usize = 10_000;

/// A guess about an editor's map that could change whether its level can be won.
///
/// It is either a piece of the map whose role is unknown, or a choice between several starts. `check` gives no
/// verdict that depends on a doubt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// The box of the piece that was left out. It is `None` if the doubt is about the start.
    pub area: Option<Area>,
    /// If the doubt is about the start, where the player's feet would be at each start that is marked.
    pub possible_starts: Vec<IVec2>,
    /// The legend key that selects the piece. It is empty if the doubt is about the start.
    pub key: String,
    /// Whether the piece is an object, and not some tiles.
    pub is_object: bool,
    /// Whether the piece may move, and so matter outside its box.
    pub may_move: bool,
    /// What is in doubt, such as "the `Warp` at [1, 2]" or "several starts are marked".
    pub subject: Message,
    /// What the designer can do to settle it.
    pub advice: Message,
}

/// A guess about an editor's map that no evidence backs. Unlike a [`Doubt`], it doesn't withhold a verdict: the verdict is true
/// of the level as it was read, and states the guess.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumption {
    /// What it is about.
    pub topic: Topic,
    /// Whether a win rests on it. If not, only a failure to win does.
    pub affects_a_win: bool,
    /// What is assumed, such as "the start is at [1, 8], since none is marked".
    pub statement: Message,
    /// What the designer can do to settle it.
    pub advice: Message,
}

/// What an [`Assumption`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Which layer is the ground.
    Ground,
    /// What some other tiles or objects are.
    Pieces,
    /// Where the player starts.
    Start,
    /// Where the level ends.
    Goal,
    /// Whether the goal is locked.
    Lock,
    /// How the player moves.
    Moves,
}

/// An entry in a level's `needs` or `optional` list: something that helps the player to win.
#[derive(Clone, Debug)]
pub struct NamedAid {
    /// The name of a move, a kind, a tag or a legend key, or `death`.
    pub name: String,
    /// Where it was written, for error messages.
    pub place: Option<FilePosition>,
}

/// The note that a level's file has other rooms, which aren't part of the level.
#[derive(Debug, Clone)]
pub(crate) struct RoomsLeftOut {
    /// The room that the level was read from.
    pub first_room: String,
    pub others: Vec<String>,
}

impl Detail for RoomsLeftOut {}

/// A limit on the contents of a level that has been exceeded.
#[derive(Debug)]
pub(crate) enum LevelFull {
    Entities,
    Materials,
}

impl Detail for LevelFull {}

/// Everything that was read from a level's files, as plain data.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LevelSpec {
    /// The name that is shown to the player.
    pub name: String,
    /// The tiles and shapes that the level is built of.
    pub terrain: Terrain,
    /// The cell where the player starts. If it is `None`, the player starts on the leftmost ground.
    pub start: Option<IVec2>,
    /// Everything that is placed in the level, apart from the player.
    pub things: Vec<Thing>,
    /// How the player moves.
    pub tuning: TuningSpec,
    /// One thing for each combination of a [terrain kind](crate::rules::Kind::terrain) and its parameters, such as a
    /// conveyor of one speed. The terrain refers to them by number, counting from 1.
    pub materials: Vec<Thing>,
    /// The kinds that the level or its game defines. Each has the name of one, and the keys of its table as parameters.
    pub kind_tables: Vec<Thing>,
    /// How the level is drawn.
    pub look: Look,
    /// What was guessed, approximated or left out while the files were read.
    #[serde(skip)]
    pub notes: Vec<Message>,
    /// The guesses that could change whether the level can be won.
    #[serde(skip)]
    pub doubts: Vec<Doubt>,
    /// The guesses that a verdict states.
    #[serde(skip)]
    pub assumptions: Vec<Assumption>,
    /// The aids that every win must use. `playtest` reports an error if a win skips one.
    #[serde(skip)]
    pub needs: Vec<NamedAid>,
    /// The aids that a win may skip without a warning from `playtest`, and the sorts of warning that it leaves out.
    #[serde(skip)]
    pub optional: Vec<NamedAid>,
    /// Where the first row of the grid is in its file, if this is a text level.
    #[serde(skip)]
    pub grid_position: Option<FilePosition>,
}

impl LevelSpec {
    /// Creates a level that has only `terrain`, with the default tuning and look.
    pub fn new(name: &str, terrain: Terrain) -> Self {
        Self {
            name: name.into(),
            terrain,
            start: None,
            things: Vec::new(),
            tuning: TuningSpec::default(),
            materials: Vec::new(),
            kind_tables: Vec::new(),
            look: Look::default(),
            notes: Vec::new(),
            doubts: Vec::new(),
            assumptions: Vec::new(),
            needs: Vec::new(),
            optional: Vec::new(),
            grid_position: None,
        }
    }

    /// Returns whether anything about `topic` is only assumed.
    pub(crate) fn assumes(&self, topic: Topic) -> bool {
        self.assumptions.iter().any(|assumption| assumption.topic == topic)
    }

    /// Lists the pieces in doubt that a map has only one or two of, as it would of a start or a goal. The one that is furthest
    /// from the point `origin` comes first, and only the furthest of each sort is listed.
    pub(crate) fn rare_pieces_furthest_from(&self, origin: IVec2) -> Vec<&Doubt> {
        let mut by_key: BTreeMap<&str, Vec<&Doubt>> = BTreeMap::new();
        let is_small = |area: Area| (area.size() * 2).cmple(self.terrain.bounds().size()).any();
        for doubt in self.doubts.iter().filter(|doubt| doubt.area.is_some_and(is_small)) {
            by_key.entry(&doubt.key).or_default().push(doubt);
        }
        let distance = |doubt: &&Doubt| doubt.area.map(|area| area.centre().manhattan_distance(origin));
        let rare = by_key.into_values().filter(|alike| alike.len() <= 2);
        let mut pieces: Vec<&Doubt> = rare.filter_map(|alike| alike.into_iter().max_by_key(distance)).collect();
        pieces.sort_by_key(|doubt| Reverse(distance(doubt)));
        pieces
    }

    /// Adds `thing` to the level. Fails if the level already has [`MAX_ENTITIES`] things.
    pub fn add(&mut self, thing: Thing) -> Result<(), Problem> {
        if self.things.len() >= MAX_ENTITIES {
            return Err(Problem::new(LevelFull::Entities).at(thing.place));
        }
        self.things.push(thing);
        Ok(())
    }

    /// Returns the number by which the terrain's cells refer to the material that `thing` describes, such as ice or a
    /// conveyor of one speed. It adds the material if it is new. Numbers count from 1.
    ///
    /// Things with the same kind and parameters share a number. Fails if the level would have more than 255 materials.
    pub fn intern_material(&mut self, thing: &Thing) -> Result<u8, Problem> {
        let is_same = |material: &Thing| material.kind == thing.kind && material.parameters == thing.parameters;
        let index = self.materials.iter().position(is_same).unwrap_or(self.materials.len());
        let Ok(number) = u8::try_from(index + 1) else {
            return Err(Problem::new(LevelFull::Materials).at(thing.place.clone()));
        };
        if index == self.materials.len() {
            self.materials.push(thing.clone());
        }
        Ok(number)
    }

    /// Returns the box of a goal that is the level's right edge: a thin strip that the player overlaps on touching the
    /// edge.
    pub fn right_edge_goal_area(&self) -> Area {
        let bottom_right = self.terrain.bounds().max;
        Area { min: ivec2(bottom_right.x - 1, 0), max: bottom_right }
    }
}
