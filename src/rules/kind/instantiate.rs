//! Runs each kind and each ability for one level, to make that level's parts, materials and moves.

use super::Instance;
use crate::rules::{
    AbilityInstance, Entity, Horizon, Id, Kind, Kinds, LevelFull, LevelSpec, Material, Mode, Moves, Part, Phase,
    Placement, Problem, Thing, unknown_name,
};

/// The most abilities in a program. A [`Power`](crate::rules::Power) has one bit of a `u64` for each.
const MAX_ABILITIES: usize = 64;
/// The index of the player's part, until the parts are sorted.
const GUY_INDEX: usize = 0;

/// Why a program's kinds and abilities can't be made into a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstantiateError {
    /// The program has more abilities than the limit.
    TooManyAbilities {
        /// The most that it may have.
        limit: usize,
    },
    /// Two abilities both control the player in the same mode.
    ModeClaimedTwice {
        /// The mode.
        mode: Mode,
        /// The name of the ability that was added first.
        first: &'static str,
        /// The name of the other.
        second: &'static str,
    },
}

/// Everything that the kinds and abilities have made for one level.
pub struct Instances {
    /// Sorted by phase. A part's id is its index here.
    pub parts: Vec<Part>,
    /// The moves of each material, and then those of each ability.
    pub abilities: Vec<AbilityInstance>,
    pub materials: Vec<Material>,
}

impl Instances {
    /// Runs the code of each kind and ability for the level that `spec` describes. That makes the level's parts (the
    /// unchanging half of each entity), its materials (terrain such as ice) and the abilities' moves.
    ///
    /// `level` is the placement of the player, whose parameters are the level's tuning settings.
    pub fn new(spec: &LevelSpec, level: &Placement, kinds: &Kinds) -> Result<Self, Problem> {
        let instances = Self::build_all(spec, level, kinds)?;
        let switches = instances.parts.iter().filter(|part| part.declared.is_controlled);
        let switched_tags: Vec<String> = switches.filter_map(|part| part.tag.clone()).collect();
        if switched_tags.is_empty() {
            return Ok(instances);
        }
        // A door must know whether its tag can be cleared again, and that shows only once everything has been built.
        Self::build_all(spec, &Placement { switched_tags: &switched_tags, ..*level }, kinds)
    }

    fn build_all(spec: &LevelSpec, level: &Placement, kinds: &Kinds) -> Result<Self, Problem> {
        let mut instances = Self { parts: Vec::new(), abilities: Vec::new(), materials: Vec::new() };

        let guy = Thing { glyph: Some('@'), ..Thing::new(Kind::GUY, level.guy.body()) };
        let guy_kind = find_kind(kinds, &guy, |kind| kind.name() == Kind::GUY && kind.tile().is_none())?;
        instances.add_thing(guy_kind, &guy, None, spec, level)?;
        instances.parts[GUY_INDEX].phase = Phase::Guy;

        for (index, thing) in spec.things.iter().enumerate() {
            let kind = find_kind(kinds, thing, |kind| kind.name() != Kind::GUY && kind.tile().is_none())?;
            instances.add_thing(kind, thing, Some(index), spec, level)?;
        }
        for thing in &spec.materials {
            let kind = find_kind(kinds, thing, |kind| kind.name() != Kind::GUY && kind.tile().is_some())?;
            instances.add_thing(kind, thing, None, spec, level)?;
        }
        instances.add_abilities(kinds, level)?;

        instances.merge_ability_declarations_into_guy();
        instances.make_coins_matter_if_needed();
        instances.sort_parts_by_phase();
        Ok(instances)
    }

    /// Builds one `thing` that the level places, by running the code of its `kind`, and adds the result. That is either
    /// a part (the unchanging half of an entity) or a material (terrain such as ice).
    ///
    /// `thing_index` is the thing's index in the spec's list of things, if it is in that list.
    fn add_thing(
        &mut self,
        kind: &Kind,
        thing: &Thing,
        thing_index: Option<usize>,
        spec: &LevelSpec,
        level: &Placement,
    ) -> Result<(), Problem> {
        let glyph = thing.glyph.or(kind.name().chars().next()).unwrap_or('*');
        match kind.instantiate(thing, level)? {
            Instance::Part(mut part) => {
                part.appearance.glyph = glyph;
                part.appearance.sprites = spec.look.art.sprites_of(thing);
                // A part that no other has reserved is its own owner.
                let index = self.parts.len();
                self.add_part(*part, kind.name(), index)?;
                for added in &mut self.parts[index..] {
                    added.thing_index = thing_index;
                }
            }
            Instance::Material(mut material) => {
                // The terrain numbers materials from 1.
                let number = self.materials.len() as u8 + 1;
                let moves = material.moves.take().unwrap_or_else(|| Moves::new().posts_no_mail());
                self.add_ability(AbilityInstance {
                    name: kind.name(),
                    moves,
                    required_power_bit: 0,
                    material: number,
                })?;
                self.materials.push(Material { glyph, ..*material });
            }
        }
        Ok(())
    }

    /// Adds `part`, the unchanging half of an entity, and each extra entity that it reserves, as a sentry reserves its
    /// shot. Each is given an id, an owner and the name of its `kind`. `owner_index` is the index of the owner of
    /// `part`.
    fn add_part(&mut self, mut part: Part, kind: &'static str, owner_index: usize) -> Result<(), Problem> {
        let index = self.parts.len();
        let Ok(id) = u16::try_from(index) else {
            return Err(Problem::new(LevelFull::Entities));
        };
        let kind = if part.kind.is_empty() { kind } else { part.kind };
        let reserved_parts = std::mem::take(&mut part.reserved_parts);
        part.kind = kind;
        part.entity.id = Id(id);
        part.owner = Id(owner_index as u16);
        self.parts.push(part);
        for reserved in reserved_parts {
            let reserved_id = Id(self.parts.len() as u16);
            self.add_part(reserved, kind, index)?;
            self.parts[index].reserved_ids.push(reserved_id);
        }
        Ok(())
    }

    /// Has each of the program's abilities make its moves for this level. One that the tuning switches off is added
    /// too, but stays locked until a pick-up gives it to the player.
    fn add_abilities(&mut self, kinds: &Kinds, level: &Placement) -> Result<(), Problem> {
        if kinds.abilities().len() > MAX_ABILITIES {
            return Err(Problem::new(InstantiateError::TooManyAbilities { limit: MAX_ABILITIES }));
        }
        for (index, ability) in kinds.abilities().iter().enumerate() {
            let required_power_bit = if ability.is_switched_off(level)? { 1 << index } else { 0 };
            let moves = (ability.instantiate)(level)?;
            self.add_ability(AbilityInstance { name: ability.name, moves, required_power_bit, material: 0 })?;
        }
        Ok(())
    }

    /// Adds `ability`, and any entities that it reserves for the player, such as a shot.
    ///
    /// Fails if it claims a mode (an activity of the player's, such as dashing) that an ability of another name has
    /// claimed.
    fn add_ability(&mut self, mut ability: AbilityInstance) -> Result<(), Problem> {
        for mode in ability.moves.claimed_modes() {
            let is_rival = |other: &&AbilityInstance| {
                other.name != ability.name && other.moves.claimed_modes().any(|claimed| claimed == mode)
            };
            if let Some(rival) = self.abilities.iter().find(is_rival) {
                let error = InstantiateError::ModeClaimedTwice { mode, first: rival.name, second: ability.name };
                return Err(Problem::new(error));
            }
        }
        for reserved in ability.moves.reserved_parts.drain(..) {
            self.add_part(reserved, ability.name, GUY_INDEX)?;
        }
        self.abilities.push(ability);
        Ok(())
    }

    /// Makes what the player's entity promises to the level checker cover the abilities too, since those run inside the
    /// player's update.
    ///
    /// Two promises are affected. One is whether the entity sends messages to others. The other is its horizons: after
    /// how many ticks the time since its activity began, or since a moment that it recorded, stops mattering.
    fn merge_ability_declarations_into_guy(&mut self) {
        let declared = &mut self.parts[GUY_INDEX].declared;
        let mut ability_horizons = Vec::new();
        for AbilityInstance { moves, .. } in &self.abilities {
            if moves.posts_mail {
                declared.meets_only_the_guy = false;
            }
            if let Horizon::Until(ticks) = &mut declared.stamp_horizon {
                *ticks = moves.stamp_horizon.max(*ticks);
            }
            ability_horizons.extend(moves.horizons.iter().copied());
        }
        let own_horizon = std::mem::replace(&mut declared.mode_horizon, Box::new(|_| Horizon::Forever));
        declared.mode_horizon =
            Box::new(move |guy: &Entity| match ability_horizons.iter().find(|&&(mode, _)| mode == guy.mode) {
                Some(&(_, horizon)) => horizon,
                None => own_horizon(guy),
            });
    }

    /// Makes the search for a win keep track of coins, if the level has a door that coins open. Otherwise coins are
    /// bystanders: entities that the search ignores because they affect nothing.
    fn make_coins_matter_if_needed(&mut self) {
        if self.parts.iter().any(|part| part.declared.needs_coins > 0) {
            for coin in self.parts.iter_mut().filter(|part| part.is_coin) {
                coin.declared.is_bystander = false;
            }
        }
    }

    /// Sorts the parts into the order in which a tick updates them, and renumbers their ids and their owners' ids to match.
    fn sort_parts_by_phase(&mut self) {
        self.parts.sort_by_key(|part| part.phase);
        let mut new_id_of = vec![Id::default(); self.parts.len()];
        for (index, part) in self.parts.iter().enumerate() {
            new_id_of[part.entity.id.index()] = Id(index as u16);
        }
        for part in &mut self.parts {
            part.entity.id = new_id_of[part.entity.id.index()];
            for id in part.reserved_ids.iter_mut().chain([&mut part.owner]) {
                *id = new_id_of[id.index()];
            }
        }
    }
}

/// Returns the kind that `thing` names, if `is_allowed` accepts it. Otherwise the error lists the kinds that it does accept.
fn find_kind<'a>(kinds: &'a Kinds, thing: &Thing, is_allowed: impl Fn(&Kind) -> bool) -> Result<&'a Kind, Problem> {
    match kinds.get(&thing.kind) {
        Some(kind) if is_allowed(kind) => Ok(kind),
        _ => {
            let allowed_names = kinds.placeable().filter(|kind| is_allowed(kind)).map(Kind::name);
            Err(unknown_name("kind", &thing.kind, allowed_names).at(thing.place.clone()))
        }
    }
}
