//! Sorts of entity and of terrain, and the register that a level is built from.

pub(super) mod instantiate;
pub(super) mod material;
pub(super) mod placement;

use std::sync::Arc;

use crate::rules::{
    Ability, Entity, Given, Material, Part, Placement, Problem, Terrain, Thing, Tile, Tuning, unknown_name,
};

type Place = dyn Fn(&Placement) -> Result<Instance, Problem> + Send + Sync;

pub(in crate::rules) enum Instance {
    Part(Box<Part>),
    Material(Box<Material>),
}

/// One sort of entity: a name for legends, and a function that makes a [`Part`] wherever a level places one.
#[derive(Clone)]
pub struct Kind {
    name: &'static str,
    parameters: &'static [&'static str],
    instantiate: Arc<Place>,
    tile: Option<Tile>,
    /// Where `place` is in the program's source, which is all that tells two kinds of one name apart.
    pub(crate) source_path: &'static str,
}

impl Kind {
    /// The name of the kind that the player moves.
    pub const GUY: &str = "guy";

    /// A kind that takes the named `parameters`, which `place` reads from its [`Placement`].
    pub fn new(
        name: &'static str,
        parameters: &'static [&'static str],
        place: impl Fn(&Placement) -> Result<Part, Problem> + Send + Sync + 'static,
    ) -> Self {
        let origin = std::any::type_name_of_val(&place);
        let place = Arc::new(move |at: &Placement| Ok(Instance::Part(Box::new(place(at)?))));
        Self { name, parameters, instantiate: place, tile: None, source_path: origin }
    }

    /// A kind that is terrain. Its cells are `tile`, with the [`Material`] that `place` makes, once for all of them.
    pub fn terrain(
        name: &'static str,
        parameters: &'static [&'static str],
        tile: Tile,
        place: impl Fn(&Placement) -> Result<Material, Problem> + Send + Sync + 'static,
    ) -> Self {
        let origin = std::any::type_name_of_val(&place);
        let place = Arc::new(move |at: &Placement| Ok(Instance::Material(Box::new(place(at)?))));
        Self { name, parameters, instantiate: place, tile: Some(tile), source_path: origin }
    }

    /// Its name in a legend.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of its parameters.
    pub fn parameters(&self) -> &'static [&'static str] {
        self.parameters
    }

    /// What its cells are, if it is terrain.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// Fails, listing the known parameters, if it has none called `name`.
    pub(crate) fn check_parameter(&self, name: &str) -> Result<(), Problem> {
        match self.parameters.contains(&name) {
            true => Ok(()),
            false => Err(unknown_name(&format!("{} parameter", self.name), name, self.parameters.iter().copied())),
        }
    }

    /// The part that `thing` would be by itself, unless it is terrain. It fails if its parameters are wrong.
    pub(crate) fn instantiate_alone(
        &self,
        thing: &Thing,
        terrain: &Terrain,
        tuning: &Tuning,
        kinds: &Kinds,
    ) -> Result<Option<Box<Part>>, Problem> {
        let (area, given) = (thing.area, &Given::new(&thing.parameters, None, tuning.ticks_per_second));
        let level = Placement {
            area,
            given,
            things: &[],
            abilities: &kinds.abilities,
            terrain,
            tuning,
            guy: Entity::new(area),
        };
        self.instantiate(thing, &level).map(|placed| if let Instance::Part(part) = placed { Some(part) } else { None })
    }

    /// Places `thing` in the `level` that any placement describes.
    pub(in crate::rules) fn instantiate(&self, thing: &Thing, level: &Placement) -> Result<Instance, Problem> {
        for (name, parameter) in thing.parameters.iter() {
            self.check_parameter(name).map_err(|problem| problem.at(parameter.place.clone()))?;
        }
        let given = &Given::new(&thing.parameters, Some(&thing.kind), level.tuning.ticks_per_second);
        let Placement { things, abilities, terrain, tuning, guy, .. } = *level;
        let placement = Placement { area: thing.area, given, things, abilities, terrain, tuning, guy };
        (self.instantiate)(&placement).map_err(|problem| problem.at(thing.place.clone()))
    }
}

/// The kinds and the abilities that levels may use. [`kinds::built_in`](crate::kinds::built_in) is the usual start.
#[derive(Clone, Default)]
pub struct Kinds {
    kinds: Vec<Kind>,
    abilities: Vec<Ability>,
}

impl Kinds {
    /// The name of each kind and each ability, with that of the function that makes it.
    pub(crate) fn source_paths(&self) -> Vec<(&'static str, &'static str)> {
        let of_kinds = self.placeable().chain(self.get(Kind::GUY)).map(|kind| (kind.name(), kind.source_path));
        of_kinds.chain(self.abilities().iter().map(|ability| (ability.name(), ability.source_path))).collect()
    }

    /// These and `kind`, which replaces any of the same name.
    pub fn with(mut self, kind: Kind) -> Self {
        self.kinds.retain(|known| known.name != kind.name);
        self.kinds.push(kind);
        self
    }

    /// These and `ability`, which acts after those that are there, or in the place of one of the same name.
    pub fn with_ability(mut self, ability: Ability) -> Self {
        match self.abilities.iter_mut().find(|known| known.name == ability.name) {
            Some(known) => *known = ability,
            None => self.abilities.push(ability),
        }
        self
    }

    /// The kind called `name`.
    pub fn get(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    /// Every kind that a legend can place: all but the guy.
    pub fn placeable(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().filter(|kind| kind.name != Kind::GUY)
    }

    /// The abilities, in the order in which they act.
    pub fn abilities(&self) -> &[Ability] {
        &self.abilities
    }

    /// The name of everything that `[tuning]` can set.
    pub fn settings(&self) -> Vec<&'static str> {
        let of_abilities = self.abilities.iter().flat_map(|it| it.settings.iter().chain([&it.name]));
        let mut names = Vec::new();
        for &name in Tuning::SETTINGS.iter().chain(of_abilities) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }
}
