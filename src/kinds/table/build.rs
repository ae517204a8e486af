//! Makes the entities of one thing whose kind is a table.
//!
//! Nothing can be created during play, so the thing's body reserves every other entity that it may need:
//!
//! - one for each tag that it can set, which acts as a switch;
//! - one for each coin that it can give;
//! - a pool for each kind that it can emit.

use std::sync::Arc;

use glam::IVec2;

use super::picture::{Look, draw};
use super::states::{Action, GONE, State, Switching};
use super::traits::Traits;
use super::update::{self, Machine, Reserved};
use super::{Table, TableError, facts};
use crate::rules::{
    Aid, Area, Cue, Entity, Horizon, Kind, Mode, Part, Pen, Placement, Problem, Scene, Solidity, TILE, unknown_name,
};

/// The most bodies that one thing can have, counting itself and all that it can emit.
const MAX_BODIES: usize = 64;
/// The word in a state that stands for the thing's own tag.
const OWN_TAG: &str = "tag";

/// Builds the thing that is being placed, with all that it reserves.
pub fn build_thing(table: &Table, place: &Placement) -> Result<Part, Problem> {
    let traits = Traits::read(place, &table.traits)?;
    let size = traits.size.unwrap_or(place.area().size());
    let mut entity = place.entity(place.terrain.lifted_out_of_slopes(place.area().standing(size)));
    match traits.facing {
        "left" => entity.facing = -1,
        "right" => entity.facing = 1,
        _ => {}
    }
    Builder { place, emitters: Vec::new(), body_count: 0 }.body(table, &traits, entity, entity.body())
}

struct Builder<'a> {
    place: &'a Placement<'a>,
    /// The kinds whose bodies are being built. Each emits the next.
    emitters: Vec<&'static str>,
    body_count: usize,
}

impl Builder<'_> {
    /// Builds a body that begins as `entity`, and whose home is anywhere in `homes`.
    fn body(&mut self, table: &Table, traits: &Traits, entity: Entity, homes: Area) -> Result<Part, Problem> {
        let is_emitted = !self.emitters.is_empty();
        let mut states = table.states.clone();
        for tag in states.iter_mut().flat_map(State::tags_mut).filter(|tag| *tag == OWN_TAG) {
            tag.clone_from(&traits.tag);
        }
        let entity = match is_emitted {
            true => Entity { mode: GONE, ..entity },
            false => Entity { mode: states[0].mode, solidity: states[0].solidity, ..entity },
        };
        let roaming = facts::roaming(&states, traits.leash, self.place.terrain);
        let mut machine = Machine {
            is_solid: states.iter().any(|state| state.solidity != Solidity::None),
            feels_touch: states.iter().any(State::feels_touch),
            states,
            tuning: self.place.tuning.clone(),
            placed_at: entity.position,
            roaming,
            range: Area { min: homes.min + roaming.min, max: homes.max + roaming.max },
            most: traits.most as usize,
            reserved: Vec::new(),
        };
        self.body_count += 1;
        self.emitters.push(table.name);
        let reserved_parts = self.reserve(&mut machine, &entity)?;
        self.emitters.pop();

        let machine = Arc::new(machine);
        let look = Look::new(traits, machine.clone());
        let update = {
            let machine = machine.clone();
            move |entity: Entity, scene: &mut Scene| update::step(entity, &machine, scene)
        };
        let part = Part::new(entity, update, move |entity: &Entity, pen: &mut Pen| draw(entity, &look, pen))
            .glow(|entity| if entity.mode == GONE { 0 } else { 3 * TILE / 2 });
        let part = facts::declare(part, &machine, self.place);
        let part = reserved_parts.into_iter().fold(part, Part::with);
        Ok(if is_emitted { part.controlled().of_kind(table.name) } else { part })
    }

    /// Builds the entities that `machine` needs for its actions, and lists them in it in the same order.
    fn reserve(&mut self, machine: &mut Machine, entity: &Entity) -> Result<Vec<Part>, Problem> {
        let mut parts = Vec::new();
        let mut reserved: Vec<Reserved> = Vec::new();
        for (index, state) in
            machine.states.iter().enumerate().filter(|&(index, _)| facts::is_ever_entered(&machine.states, index))
        {
            for (position, action) in state.actions.iter().enumerate() {
                let is_reserved = |wanted: Reserved| reserved.contains(&wanted);
                match action {
                    Action::Switch(Switching::Set | Switching::Flip, tag)
                        if !is_reserved(Reserved::Tag(tag.clone())) =>
                    {
                        parts.push(tag_part(tag, entity.body()).steps_to_trigger(facts::steps_to_set(tag, machine)));
                        reserved.push(Reserved::Tag(tag.clone()));
                    }
                    Action::Coin => {
                        parts.push(coin_part(facts::place_to_head_for(machine, entity)));
                        reserved.push(Reserved::Coin { state: index, position });
                    }
                    Action::Emit(kind, typed_at) if !is_reserved(Reserved::Emitted(kind.clone())) => {
                        let pool = self.pool(kind, machine, entity).map_err(|problem| problem.at(typed_at.clone()))?;
                        reserved.extend(pool.iter().map(|_| Reserved::Emitted(kind.clone())));
                        parts.extend(pool);
                    }
                    _ => {}
                }
            }
        }
        machine.reserved = reserved;
        Ok(parts)
    }

    /// Builds all the things of the kind called `name` that `emitter`, whose body is `entity`, can have at once.
    fn pool(&mut self, name: &str, emitter: &Machine, entity: &Entity) -> Result<Vec<Part>, Problem> {
        let table = self.table_named(name)?;
        if self.emitters.contains(&table.name) {
            let kinds = self.emitters.iter().copied().chain([table.name]).collect();
            return Err(Problem::new(TableError::EmitsItself { kinds }));
        }
        let size = table.traits.size.unwrap_or(IVec2::splat(TILE));
        let waiting = Entity::new(Area::new(entity.position, size));
        let homes = emitter.range.grown(size);
        let mut pool = Vec::new();
        for _ in 0..emitter.most {
            if self.body_count >= MAX_BODIES {
                return Err(Problem::new(TableError::EmitsTooMany { limit: MAX_BODIES }));
            }
            pool.push(self.body(&table, &table.traits, waiting, homes)?);
        }
        Ok(pool)
    }

    fn table_named(&self, name: &str) -> Result<Table, Problem> {
        let kinds = self.place.kinds();
        match kinds.get(name).map(Kind::table) {
            Some(Some(definition)) => Table::read(definition),
            Some(None) => Err(Problem::new(TableError::EmitsRustKind { name: name.into() })),
            None => {
                let with_tables = kinds.placeable().filter(|kind| kind.is_table());
                Err(unknown_name("kind", name, with_tables.map(Kind::name)))
            }
        }
    }
}

/// Builds an entity that can't be seen, and changes only when it gets a signal from a body.
fn signalled_part(first_mode: Mode, area: Area) -> Part {
    let update = move |entity: Entity, scene: &mut Scene| update::obey_signal(entity, first_mode, scene);
    Part::new(Entity { mode: first_mode, ..Entity::new(area) }, update, |_, _| {})
        .asleep()
        .controlled()
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
}

/// Builds the entity that is in [`Mode::TAKEN`] while its owner has `tag` set.
fn tag_part(tag: &str, area: Area) -> Part {
    signalled_part(Mode::new("unset"), area).tag(tag)
}

/// Builds a coin that its owner gives. The search for it heads for `area`.
fn coin_part(area: Area) -> Part {
    signalled_part(Mode::new("unpaid"), area)
        .bystander()
        .coin()
        .outlasts_death(|_| true)
        .points(Mode::TAKEN, 100)
        .cue_on(Mode::TAKEN, Cue::Coin)
}
