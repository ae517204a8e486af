//! Everything that never changes during a run: the terrain, the tuning, and each entity's closures.

mod ablation;
mod blocks;
pub(super) mod build;
mod index;
mod relocation;
pub(super) mod spec;
pub(super) mod start;
pub(super) mod thing;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use glam::IVec2;

use super::state::SharedList;
use super::{
    AbilityInstance, Entity, Id, Kinds, LevelSpec, Material, Message, Moveset, Parameters, Part, Power, RoomsLeftOut,
    SpriteSheet, Terrain, Tuning,
};
use blocks::Blocks;
use index::SpatialIndex;

/// A level that is ready to play. It never changes, and every run of it shares it.
///
/// ```
/// use boxhop::rules::Level;
/// use boxhop::{GameState, format, kinds};
///
/// let kinds = kinds::built_in();
/// let spec = format::parse_level("@.o.G\n#####", &kinds)?;
/// let level = Level::build(spec, &kinds)?;
/// assert_eq!(level.coins(), 1);
/// let start = GameState::new(level);
/// assert_eq!(start.coins(), 0);
/// # Ok::<(), boxhop::Problem>(())
/// ```
pub struct Level {
    spec: LevelSpec,
    kinds: Kinds,
    /// The player's tuning and abilities at the start, before any power changes them.
    pub(super) moveset: Moveset,
    /// The moves of each material and then of each ability, which is the order in which they act.
    abilities: Vec<AbilityInstance>,
    /// The materials in the order of their numbers, which count from 1.
    materials: Vec<Material>,
    /// The tuning settings that the level gives a value other than their default.
    changed_settings: Parameters,
    /// The unchanging half of each entity, in order of phase. An [`Id`] is an index into this list.
    pub(super) parts: Vec<Part>,
    /// The indexes in `parts` of the loose solids. The other solids come before them.
    pub(super) loose: Range<usize>,
    /// The player's id. The sleepers come after it, and the last of those are the blocks.
    pub(super) guy: Id,
    /// An index of the solids that are neither loose nor blocks.
    pub(super) solid_index: SpatialIndex,
    /// An index of the sleepers that aren't blocks.
    pub(super) sleeper_index: SpatialIndex,
    pub(super) blocks: Blocks,
    /// The first value of each sleeper. States share this list until they change it.
    pub(super) placed_sleepers: SharedList,
    /// The first value of each entity that isn't a sleeper.
    pub(super) placed_non_sleepers: SharedList,
    /// The entities that have each tag. The tags are in lower case.
    tags: BTreeMap<String, Vec<Id>>,
    /// What was guessed or moved while the level was built.
    notes: Vec<Message>,
}

impl Level {
    /// Returns the kinds that the level was built with.
    pub(crate) fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// Returns the plain data that the level was built from.
    pub fn spec(&self) -> &LevelSpec {
        &self.spec
    }

    /// Returns the level's tiles and shapes.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.spec.terrain
    }

    /// Returns how the player moves at the start, before any power changes it. It is in units and ticks.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.moveset.tuning
    }

    /// Returns the tuning settings that the level gives a value other than their default, in order of name.
    pub(crate) fn changed_settings(&self) -> &Parameters {
        &self.changed_settings
    }

    /// Returns the movement settings and abilities that the player would have with `power`, the sum of what some
    /// pick-ups give.
    pub(crate) fn moveset_with(&self, power: Power) -> Moveset {
        Moveset::new(&self.abilities, self.tuning(), power)
    }

    /// Returns the tuning and abilities that the player would have after collecting every power in the level.
    pub(crate) fn best_moveset(&self) -> Moveset {
        let all_powers = self.parts.iter().filter_map(Part::granted_power).fold(Power::default(), Power::union);
        self.moveset_with(all_powers)
    }

    /// Returns the entities that were given `tag`, in any letter case. A tag is a name that links entities, such as a
    /// key and its doors.
    #[inline]
    pub(crate) fn tagged(&self, tag: &str) -> &[Id] {
        // Most callers pass lower case already, which saves making a string in every tick.
        let mut ids = self.tags.get(tag);
        if ids.is_none() && tag.contains(char::is_uppercase) {
            ids = self.tags.get(&tag.to_lowercase());
        }
        ids.map_or(&[], Vec::as_slice)
    }

    /// Returns the moves of every material and every ability in the level, whether or not the player has them yet.
    pub(crate) fn abilities(&self) -> &[AbilityInstance] {
        &self.abilities
    }

    /// Returns the material (a special terrain, such as ice) that the terrain's cells refer to by `number`. Materials
    /// count from 1, and 0 gives `None`.
    #[inline]
    pub(crate) fn material(&self, number: u8) -> Option<&Material> {
        self.materials.get(usize::from(number).checked_sub(1)?)
    }

    /// Returns the level's materials. The one that the terrain numbers 1 is first.
    #[inline]
    pub(crate) fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Returns the cell that the player's feet start in.
    pub fn start(&self) -> IVec2 {
        self.part(self.guy).entity.body().standing_cell()
    }

    /// Yields a note on each thing that was guessed, moved or left out while the level was read and built.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.note_messages().map(Message::as_str)
    }

    /// Yields the [`notes`](Self::notes) with their details.
    pub(crate) fn note_messages(&self) -> impl Iterator<Item = &Message> {
        self.spec.notes.iter().chain(&self.notes)
    }

    /// Returns the note that names the other rooms of the level's file, if some aren't part of the level.
    pub(crate) fn rooms_left_out(&self) -> Option<&RoomsLeftOut> {
        self.spec.notes.iter().find_map(|note| note.detail())
    }

    /// Returns the name of `entity`'s kind.
    pub fn kind_of(&self, entity: &Entity) -> &'static str {
        self.part(entity.id).kind
    }

    /// Returns the sprite sheet of the entities of `part`, with its key: that of the legend's key that placed it, or else that
    /// of its kind.
    pub(crate) fn sprite_sheet_of(&self, part: &Part) -> Option<(&String, &SpriteSheet)> {
        let sheets = &self.spec.look.sprites;
        let thing = part.thing_index.map(|index| &self.spec.things[index]).filter(|thing| thing.kind == part.kind);
        thing.and_then(|thing| sheets.get_key_value(thing.key.as_deref()?)).or(sheets.get_key_value(part.kind))
    }

    /// Returns whether any entity in the level can run a cutscene.
    pub(crate) fn has_cutscenes(&self) -> bool {
        self.parts.iter().any(|part| part.appearance.cutscene.is_some())
    }

    /// Returns whether the level has any solid entity, such as a platform, a door or a crate.
    #[inline]
    pub(super) fn has_solids(&self) -> bool {
        self.loose.end > 0 || !self.blocks.is_empty()
    }

    /// Returns how many coins the level holds.
    pub fn coins(&self) -> usize {
        self.parts.iter().filter(|part| part.is_coin).count()
    }

    /// Returns the unchanging half of the entity `id`: its closures, its declarations and its first value.
    #[inline]
    pub(crate) fn part(&self, id: Id) -> &Part {
        &self.parts[id.index()]
    }

    /// Returns the unchanging half of every entity, in order of id.
    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Returns the unchanging half of each entity that isn't a sleeper. Sleepers, such as coins, are updated only when
    /// disturbed. These are updated in every tick, unless they are in a far room. The player's is last.
    pub(super) fn non_sleepers(&self) -> &[Part] {
        &self.parts[..=self.guy.index()]
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Level")
            .field("name", &self.spec.name)
            .field("size", &self.terrain().size())
            .field("entities", &self.parts.len())
            .finish_non_exhaustive()
    }
}
