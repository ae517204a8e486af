//! Steps the body of a thing whose kind is a table.
//!
//! In each tick the body feels the player, does to them what its state says, moves, and then takes the first exit that holds.

use glam::{I64Vec2, IVec2, ivec2};

use super::contact::{self, Contact};
use super::motion::{self, Movement};
use super::states::{Action, Event, GONE, Motion, State, Switching};
use crate::rules::{Area, Cue, Entity, Id, Mail, Mode, Number, Scene, Solidity, Tuning, units};

/// The signals that a body sends to the entities of its tags and its coins.
const SET: Number = Number::new("set");
const CLEAR: Number = Number::new("clear");

/// The index in a body's `memo` of its flags. The other two numbers are the offset of its home from where it was placed.
pub const FLAGS: usize = 0;
/// The flag of a body that was put somewhere new in its last update, without passing through the space between.
pub const HAS_WARPED: i32 = 1;
/// The flag of a body that has left the ground in its present `hop`.
pub const HAS_HOPPED: i32 = 2;

/// All that the update of one body knows. It never changes.
pub struct Machine {
    pub states: Vec<State>,
    /// The level's tuning before any power changes it, so that the body always falls and hops alike.
    pub tuning: Tuning,
    pub placed_at: IVec2,
    /// The least and the greatest offset of the body from its home.
    pub roaming: Area,
    /// Everywhere that the body can be, whatever its home.
    pub range: Area,
    /// Whether it is solid or one-way in any state.
    pub is_solid: bool,
    /// Whether any of its states [feels a touch](State::feels_touch).
    pub feels_touch: bool,
    pub most: usize,
    /// What each of the entities that it has reserved is for.
    pub reserved: Vec<Reserved>,
}

#[derive(PartialEq)]
pub enum Reserved {
    Tag(String),
    /// The coin of the action at this position in this state.
    Coin {
        state: usize,
        position: usize,
    },
    /// A thing of the kind with this name.
    Emitted(String),
}

impl Machine {
    /// Returns the state that `entity` is in, or `None` if it is gone.
    pub fn state_of(&self, entity: &Entity) -> Option<&State> {
        self.states.iter().find(|state| state.mode == entity.mode)
    }

    pub fn ticks(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.tuning.ticks_per_second)).round() as u32
    }

    pub fn per_tick(&self, tiles_per_second: f64) -> i32 {
        units(tiles_per_second / f64::from(self.tuning.ticks_per_second))
    }

    /// Returns the position that `entity` is leashed to: where it was placed, or where it was emitted.
    pub fn home_of(&self, entity: &Entity) -> IVec2 {
        self.placed_at + ivec2(entity.memo[1], entity.memo[2])
    }

    /// Yields the reserved entities whose purpose passes `test`.
    fn reserved_for<'a>(
        &self,
        scene: &Scene<'a>,
        test: impl Fn(&Reserved) -> bool,
    ) -> impl Iterator<Item = &'a Entity> {
        scene.reserved().zip(&self.reserved).filter(move |(_, purpose)| test(purpose)).map(|(entity, _)| entity)
    }
}

/// Returns `entity` as it is one tick later.
pub fn step(mut entity: Entity, machine: &Machine, scene: &mut Scene) -> Entity {
    let Some(state) = machine.state_of(&entity) else { return appear_if_emitted(entity, machine, scene) };
    if entity.memo[FLAGS] & HAS_WARPED != 0 {
        entity.moved = IVec2::ZERO;
        entity.memo[FLAGS] &= !HAS_WARPED;
    }
    let contact = contact::feel_and_respond(&mut entity, state, machine, scene);
    let movement = motion::advance(&mut entity, state, machine, scene);
    if movement.is_destroyed {
        return vanish(entity, scene);
    }

    let exit = state.exits.iter().find(|exit| holds(&exit.event, &entity, contact, movement, machine, scene));
    match exit.map(|exit| exit.to) {
        None => with_solidity_of(state, entity, scene),
        Some(Some(next)) => {
            let entity = enter(entity, &machine.states[next], machine, scene);
            perform_actions(&entity, next, machine, scene);
            entity
        }
        Some(None) => {
            if state.solidity != Solidity::None && !contact.is_stomped {
                scene.cue(Cue::Crumble);
            } else if contact.is_hit {
                scene.cue(Cue::Stomp);
            }
            vanish(entity, scene)
        }
    }
}

fn holds(
    event: &Event,
    entity: &Entity,
    contact: Contact,
    movement: Movement,
    machine: &Machine,
    scene: &Scene,
) -> bool {
    let is_within = |tiles: f64| {
        let to_guy = I64Vec2::from(scene.guy().body().centre() - entity.body().centre());
        to_guy.length_squared() <= i64::from(units(tiles)).pow(2)
    };
    match *event {
        Event::After(seconds) => scene.age(entity.since) >= machine.ticks(seconds),
        Event::Near(tiles) => scene.guy().is_playing() && is_within(tiles),
        Event::Far(tiles) => !is_within(tiles),
        Event::Touched => contact.is_touched,
        Event::Stomped => contact.is_stomped,
        Event::Stood => contact.is_stood_on,
        Event::Bumped => contact.is_bumped,
        Event::Hit => contact.is_hit,
        Event::Jumped => scene.guy_has_just_jumped(),
        Event::Landed => movement.has_landed,
        Event::Blocked => movement.is_blocked,
        Event::If(ref tag) => scene.is_tag_set(tag),
        Event::Unless(ref tag) => !scene.is_tag_set(tag),
    }
}

fn enter(entity: Entity, state: &State, machine: &Machine, scene: &Scene) -> Entity {
    // Only a hop may rise, since the proofs count on that.
    let mut entity = Entity { velocity: ivec2(0, entity.velocity.y.max(0)), ..entity.begin(state.mode, scene.now()) };
    entity.memo[FLAGS] &= !HAS_HOPPED;
    if state.motion == Some(Motion::Home) && entity.position != machine.home_of(&entity) {
        entity.position = machine.home_of(&entity);
        entity.memo[FLAGS] |= HAS_WARPED;
    }
    if !matches!(state.motion, Some(Motion::Fall | Motion::Walk { .. } | Motion::Hop { .. })) {
        entity.velocity = IVec2::ZERO;
    }
    with_solidity_of(state, entity, scene)
}

/// Gives `entity` the solidity of `state`. It stays open for as long as the player or a crate is inside it.
fn with_solidity_of(state: &State, entity: Entity, scene: &Scene) -> Entity {
    let is_occupied = || {
        let is_inside = |other: &Entity| other.mode != Mode::DEAD && other.body().overlaps(entity.body());
        is_inside(scene.guy()) || scene.loose_in(entity.body()).any(is_inside)
    };
    let becomes_solid = state.solidity == Solidity::Solid && entity.solidity != Solidity::Solid;
    // A solid that had warped would sweep along whatever was between its two places.
    let must_wait = entity.memo[FLAGS] & HAS_WARPED != 0 || (becomes_solid && is_occupied());
    Entity { solidity: if must_wait { Solidity::None } else { state.solidity }, ..entity }
}

fn vanish(entity: Entity, scene: &Scene) -> Entity {
    Entity { solidity: Solidity::None, velocity: IVec2::ZERO, memo: [0; 3], ..entity.begin(GONE, scene.now()) }
}

fn appear_if_emitted(entity: Entity, machine: &Machine, scene: &Scene) -> Entity {
    let Some(spawned) = scene.spawned(&entity) else { return entity };
    let offset = spawned.position - machine.placed_at;
    let emitted = Entity { memo: [HAS_WARPED, offset.x, offset.y], ..spawned };
    enter(emitted, &machine.states[0], machine, scene)
}

fn perform_actions(entity: &Entity, state: usize, machine: &Machine, scene: &mut Scene) {
    for (position, action) in machine.states[state].actions.iter().enumerate() {
        match action {
            Action::Switch(switching, tag) => switch(*switching, tag, machine, scene),
            Action::Emit(kind, _) => emit(kind, entity, machine, scene),
            Action::Coin => signal_own(&Reserved::Coin { state, position }, machine, scene),
            Action::Sound(cue) => scene.cue(*cue),
        }
    }
}

/// Sends [`SET`] to the entity that the body has reserved for `purpose`.
fn signal_own(purpose: &Reserved, machine: &Machine, scene: &mut Scene) {
    let own = machine.reserved_for(scene, |other| other == purpose).next();
    if let Some(own) = own {
        scene.post(own.id, Mail::number(SET, 1));
    }
}

/// Sets or clears `tag`. Clearing lets go of it for every thing that has set it, but leaves keys and switches alone.
fn switch(switching: Switching, tag: &str, machine: &Machine, scene: &mut Scene) {
    let is_set_by_a_table = |entity: &&Entity| entity.mode == Mode::TAKEN && scene.is_controlled(entity);
    let setters: Vec<Id> = scene.tagged(tag).filter(is_set_by_a_table).map(|entity| entity.id).collect();
    if switching == Switching::Set || (switching == Switching::Flip && setters.is_empty()) {
        signal_own(&Reserved::Tag(tag.into()), machine, scene);
    } else {
        for setter in setters {
            scene.post(setter, Mail::number(CLEAR, 1));
        }
    }
}

/// Has a thing of `kind` appear in front of `emitter`, if one is free and there is room.
fn emit(kind: &str, emitter: &Entity, machine: &Machine, scene: &mut Scene) {
    let is_free = |thing: &&Entity| scene.is_free_to_spawn(thing);
    let all_pools = machine.reserved_for(scene, |purpose| matches!(purpose, Reserved::Emitted(_)));
    if all_pools.filter(|thing| !is_free(thing)).count() >= machine.most {
        return;
    }
    let is_of_kind = |purpose: &Reserved| matches!(purpose, Reserved::Emitted(name) if name == kind);
    let Some(thing) = machine.reserved_for(scene, is_of_kind).find(is_free) else { return };

    let body = emitter.body();
    let left = if emitter.facing > 0 { body.max.x } else { body.min.x - thing.size.x };
    let top = (body.centre().y - thing.size.y / 2).min(body.max.y - thing.size.y);
    let position = ivec2(left, top);
    if scene.terrain().is_free(Area::new(position, thing.size)) {
        scene.spawn_entity(thing.id, position, emitter.forward());
    }
}

/// Steps the entity of a tag or a coin, which is in `first_mode` until it is set. Of two signals in one tick, setting wins.
pub fn obey_signal(entity: Entity, first_mode: Mode, scene: &Scene) -> Entity {
    if scene.mail.numbers.get(SET) > 0 {
        entity.keep(Mode::TAKEN, scene.now())
    } else if scene.mail.numbers.get(CLEAR) > 0 {
        entity.keep(first_mode, scene.now())
    } else {
        entity
    }
}
