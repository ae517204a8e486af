//! Turns a [`LevelSpec`], which is plain data, into a [`Level`] that can be played.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::start::{first_ground, is_supported, nearest_safe, solid_bodies};
use super::{Blocks, Level, SpatialIndex};
use crate::rules::kind::instantiate::Instances;
use crate::rules::state::SharedList;
use crate::rules::{
    Area, Detail, Entity, Given, Id, Kinds, LevelSpec, Message, Moveset, Part, Phase, Placement, Power, Problem,
    TICKS_PER_SECOND, Terrain, Tuning, unknown_name,
};

/// Why the player can't be put into a level.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StartError {
    /// The `body` setting, in tiles, is larger than the level, which has `level_size` columns and rows.
    BodyLargerThanLevel { body: [f64; 2], level_size: IVec2 },
    /// No start is marked, and there is no ground to choose one on.
    NoStartOrGround,
    /// There is no safe place in the level that is large enough for the player.
    NoRoomForBody,
}

impl Detail for StartError {}

/// Why the player starts somewhere that the level doesn't mark. Places are cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StartNote {
    /// No start is marked, so `cell` was chosen.
    Guessed { cell: IVec2 },
    /// The marked start is deadly or too cramped. If `to` equals `from`, the player was only shifted within the cell.
    Moved { from: IVec2, to: IVec2, was_on_spikes: bool },
}

impl Detail for StartNote {}

impl Level {
    /// Builds a playable level from `spec`, by having the kind of each of its things make that thing's closures.
    ///
    /// # Errors
    /// If a setting, a kind or a parameter is unknown or out of range, or if there is nowhere for the player to start.
    pub fn build(spec: LevelSpec, kinds: &Kinds) -> Result<Arc<Self>, Problem> {
        Self::build_at(TICKS_PER_SECOND, spec, kinds)
    }

    /// Builds a playable level from `spec` that runs at `ticks_per_second`. It feels the same at any rate, but replays
    /// always count 60 ticks a second.
    pub fn build_at(ticks_per_second: u32, mut spec: LevelSpec, kinds: &Kinds) -> Result<Arc<Self>, Problem> {
        let kinds = &*kinds.with_tables(&spec.kind_tables)?;
        reject_unknown_settings(&spec, kinds)?;
        spec.tuning.update_fields();
        let settings = spec.tuning.given_values();
        let given = Given::new(&settings, None, ticks_per_second).recording();
        let tuning = read_tuning(&spec, &given)?;

        let mut notes: Vec<Message> = kinds.notes().cloned().collect();
        let marked_guy = guy_at_marked_start(&spec, &tuning, &mut notes)?;
        let placement = Placement {
            area: marked_guy.body(),
            given: &given,
            things: &spec.things,
            kinds,
            switched_tags: &[],
            terrain: &spec.terrain,
            tuning: &tuning,
            guy: marked_guy,
        };
        let Instances { mut parts, abilities, materials } = Instances::new(&spec, &placement, kinds)?;
        // Only now that the abilities have read their settings is every default known.
        let at_default = given.take_log().given_as_default;
        let mut changed_settings = settings.clone();
        changed_settings.retain(|name, _| !at_default.contains(name));

        let first_index_of = |phase: Phase| parts.partition_point(|part| part.phase < phase);
        let loose = first_index_of(Phase::Loose)..first_index_of(Phase::Others);
        let guy_index = first_index_of(Phase::Guy);
        parts[guy_index].entity = guy_at_safe_start(parts[guy_index].entity, &parts, &spec.terrain, &mut notes)?;
        for part in &parts {
            if let Some(note) = &part.appearance.note {
                notes.push(note.clone());
            }
        }

        let (non_sleepers, sleepers) = parts.split_at(guy_index + 1);
        let blocks = Blocks::new(spec.terrain.bounds(), &parts);
        let mut level = Self {
            moveset: Moveset::new(&abilities, &tuning, Power::default()),
            guy: parts[guy_index].entity.id,
            solid_index: SpatialIndex::new(spec.terrain.bounds(), &parts[..loose.start]),
            sleeper_index: SpatialIndex::new(spec.terrain.bounds(), &parts[guy_index + 1..blocks.indexes.start]),
            blocks,
            placed_sleepers: SharedList::new(&first_values(sleepers)),
            placed_non_sleepers: SharedList::new(&first_values(non_sleepers)),
            tags: ids_by_tag(&parts),
            kinds: kinds.clone(),
            spec,
            abilities,
            materials,
            changed_settings,
            loose,
            parts,
            notes,
        };
        for unused in level.find_unused_settings() {
            level.notes.push(unused.into());
        }
        Ok(Arc::new(level))
    }

    /// Builds this level again, after `change` has edited a copy of the data that it was built from.
    pub(crate) fn rebuilt_with(&self, change: impl FnOnce(&mut LevelSpec)) -> Result<Arc<Self>, Problem> {
        let mut spec = self.spec.clone();
        change(&mut spec);
        Self::build_at(self.tuning().ticks_per_second, spec, &self.kinds)
    }
}

/// Fails if `spec` has a tuning setting that neither the rules nor any ability in `kinds` reads.
fn reject_unknown_settings(spec: &LevelSpec, kinds: &Kinds) -> Result<(), Problem> {
    let known = kinds.settings();
    for (name, setting) in spec.tuning.typed.iter() {
        if !known.contains(&name.as_str()) {
            return Err(unknown_name("tuning setting", name, known.iter().copied()).at(setting.place.clone()));
        }
    }
    Ok(())
}

/// Converts the level's settings to units and ticks, and checks that the player's body is no larger than the level.
fn read_tuning(spec: &LevelSpec, given: &Given) -> Result<Tuning, Problem> {
    let tuning = Tuning::read(given)?;
    if tuning.body.cmpgt(spec.terrain.bounds().max).any() {
        let error = StartError::BodyLargerThanLevel { body: spec.tuning.body, level_size: spec.terrain.size() };
        return Err(Problem::new(error).at(given.position_of("body")));
    }
    Ok(tuning)
}

/// Returns the player's entity standing at the level's start, whether or not it fits there. If no start is marked, the
/// leftmost ground is used, and a note is added to `notes`.
fn guy_at_marked_start(spec: &LevelSpec, tuning: &Tuning, notes: &mut Vec<Message>) -> Result<Entity, Problem> {
    let cell = match spec.start {
        Some(cell) => cell,
        None => {
            let cell =
                first_ground(&spec.terrain, tuning.body).ok_or_else(|| Problem::new(StartError::NoStartOrGround))?;
            notes.push(StartNote::Guessed { cell }.into());
            cell
        }
    };
    let body = spec.terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(tuning.body));
    // Facing the middle of the level makes a mirrored level start mirrored.
    let facing = if body.centre().x <= spec.terrain.bounds().centre().x { 1 } else { -1 };
    Ok(Entity { facing, ..Entity::new(body) })
}

/// Returns the player's entity, `guy`, at the nearest place where it fits among `terrain` and the solids in `parts` and
/// isn't on spikes. If it has to be moved, a note is added to `notes`.
fn guy_at_safe_start(
    guy: Entity,
    parts: &[Part],
    terrain: &Terrain,
    notes: &mut Vec<Message>,
) -> Result<Entity, Problem> {
    let entities = first_values(parts);
    let Some(body) = nearest_safe(terrain, &solid_bodies(&entities), guy.body(), guy.forward()) else {
        return Err(Problem::new(StartError::NoRoomForBody));
    };
    if body != guy.body() {
        let was_on_spikes = terrain.has_spikes(guy.body());
        notes.push(
            StartNote::Moved { from: guy.body().standing_cell(), to: body.standing_cell(), was_on_spikes }.into(),
        );
    }
    Ok(Entity { position: body.min, grounded: is_supported(terrain, &entities, body), ..guy })
}

/// Returns each entity as it is when a run starts. `parts` are the entities' unchanging definitions.
fn first_values(parts: &[Part]) -> Vec<Entity> {
    parts.iter().map(|part| part.entity).collect()
}

/// Groups the ids of the entities in `parts` by their tag, the name that links a key to its doors, for example.
/// Entities with no tag are left out.
fn ids_by_tag(parts: &[Part]) -> BTreeMap<String, Vec<Id>> {
    let mut ids: BTreeMap<String, Vec<Id>> = BTreeMap::new();
    for part in parts {
        if let Some(tag) = &part.tag {
            ids.entry(tag.clone()).or_default().push(part.entity.id);
        }
    }
    ids
}
