//! A level as plain data: what every reader yields and [`Level::build`](crate::rules::Level::build) takes.

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::{Area, FilePosition, Look, Problem, Terrain, Thing, TuningSpec};

/// The most things in a level, coins included.
pub const MAX_ENTITIES: usize = 10_000;

/// What a map may mean that its level doesn't hold. `check` gives no verdict that it could change.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The box of a thing that was left out. With none, it is the start that was guessed.
    pub area: Option<Area>,
    /// Where his feet would begin, were this the start. A start that was guessed and has none may be on any ledge.
    pub possible_starts: Vec<IVec2>,
    /// Whether the thing may go elsewhere.
    pub may_move: bool,
    /// Names it.
    pub subject: String,
    /// Says how to settle it.
    pub advice: String,
}

/// Some help that a win may, or may not, do without.
#[derive(Clone, Debug)]
pub struct NamedAid {
    /// A move, a kind, a tag, a legend's key, or `death`.
    pub name: String,
    /// For messages.
    pub place: Option<FilePosition>,
}

/// Everything that was read from a level's files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LevelSpec {
    /// Shown to the player.
    pub name: String,
    /// The tiles.
    pub terrain: Terrain,
    /// The guy's cell. Without one, the level finds him some ground.
    pub start: Option<IVec2>,
    /// All but the guy.
    pub things: Vec<Thing>,
    /// The feel.
    pub tuning: TuningSpec,
    /// One thing of each sort of [terrain kind](crate::rules::Kind::terrain). The terrain numbers them from 1.
    pub materials: Vec<Thing>,
    /// How it is drawn.
    pub look: Look,
    /// What was guessed, approximated or left out in reading.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// What of that could change a verdict.
    #[serde(skip)]
    pub doubts: Vec<Doubt>,
    /// What `playtest` holds every win to.
    #[serde(skip)]
    pub needs: Vec<NamedAid>,
    /// What it needn't say that a win can do without.
    #[serde(skip)]
    pub optional: Vec<NamedAid>,
}

impl LevelSpec {
    /// A level of bare terrain with the default tuning and look.
    pub fn new(name: &str, terrain: Terrain) -> Self {
        Self {
            name: name.into(),
            terrain,
            start: None,
            things: Vec::new(),
            tuning: TuningSpec::default(),
            materials: Vec::new(),
            look: Look::default(),
            notes: Vec::new(),
            doubts: Vec::new(),
            needs: Vec::new(),
            optional: Vec::new(),
        }
    }

    /// Adds a thing, unless the level is full.
    pub fn add(&mut self, thing: Thing) -> Result<(), Problem> {
        if self.things.len() >= MAX_ENTITIES {
            return Err(Problem::new("too many entities; the limit is 10,000, coins included").at(thing.place));
        }
        self.things.push(thing);
        Ok(())
    }

    /// The number of the material that `thing`, of a terrain kind, is made of. Those alike share one.
    pub fn intern_material(&mut self, thing: &Thing) -> Result<u8, Problem> {
        let known = self.materials.iter().position(|it| it.kind == thing.kind && it.parameters == thing.parameters);
        let number = u8::try_from(known.unwrap_or(self.materials.len()) + 1);
        let too_many = || Problem::new("too many sorts of terrain; the limit is 255, counting each set of parameters");
        let number = number.map_err(|_| too_many().at(thing.place.clone()))?;
        self.materials.extend(known.is_none().then(|| thing.clone()));
        Ok(number)
    }

    /// The box of a goal that is the level's right edge: a sliver that the guy overlaps just when he touches it.
    pub fn right_edge_goal_area(&self) -> Area {
        let corner = self.terrain.bounds().max;
        Area { min: ivec2(corner.x - 1, 0), max: corner }
    }
}
