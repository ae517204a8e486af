//! A level as plain data. Every file reader produces a [`LevelSpec`], and [`Level::build`](crate::rules::Level::build)
//! turns it into a level that can be played.

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::{Area, Detail, FilePosition, Look, Message, Problem, Terrain, Thing, TuningSpec};

/// The most things that a level can have, coins included.
pub const MAX_ENTITIES: usize = 10_000;

/// A guess about an editor's map that could change whether its level can be won.
///
/// It is either a piece of the map that was left out of the level, or a start that was guessed. `check` gives no
/// verdict that depends on a doubt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// The box of the piece that was left out. It is `None` if the doubt is about the start.
    pub area: Option<Area>,
    /// Where the player's feet would be, for each start that this doubt makes possible.
    ///
    /// If the doubt is about the start and this is empty, the real start may be on any ledge.
    pub possible_starts: Vec<IVec2>,
    /// Whether the piece may move, and so matter outside its box.
    pub may_move: bool,
    /// What is in doubt, such as "the `Warp` at [1, 2]" or "no start is marked".
    pub subject: Message,
    /// What the designer can do to settle it.
    pub advice: Message,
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
            needs: Vec::new(),
            optional: Vec::new(),
            grid_position: None,
        }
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
