//! All that never changes during a run: the terrain, the tuning, and each entity's closures.

pub(super) mod ablation;
pub(super) mod index;
pub(super) mod relocation;
pub(super) mod spec;
pub(super) mod start;
pub(super) mod thing;

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use glam::IVec2;

use crate::rules::kind::instantiate::Instances;
use crate::rules::level::index::Index;
use crate::rules::level::start::{first_ground, is_supported, nearest_safe, solid_bodies};
use crate::rules::part::DozeCondition;
use crate::rules::state::shared_list::Sleepers;
use crate::rules::{
    AbilityInstance, Area, Entity, Given, Id, Kinds, LevelSpec, Material, Moveset, Part, Phase, Placement, Power,
    Problem, TICKS_PER_SECOND, Terrain, Tuning, unknown_name,
};

/// A level, ready to play. [`GameState::new`](crate::rules::GameState::new) starts a run of it.
pub struct Level {
    spec: LevelSpec,
    kinds: Kinds,
    /// What the guy can do as it begins.
    pub(in crate::rules) moveset: Moveset,
    /// Each material, then each ability: the order in which they act.
    pub(in crate::rules) abilities: Vec<AbilityInstance>,
    pub(in crate::rules) materials: Vec<Material>,
    /// The settings that have no field in a `TuningSpec`, and aren't at their defaults.
    later_settings: Vec<(String, String)>,
    /// In order of phase. An [`Id`] is an index here.
    pub(in crate::rules) parts: Vec<Part>,
    /// Of each, side by side, since they are read far more often than the rest.
    pub(in crate::rules) dozes: Vec<DozeCondition>,
    /// The last of the solids.
    pub(in crate::rules) loose: Range<usize>,
    pub(in crate::rules) solid_count: usize,
    pub(in crate::rules) guy: Id,
    /// The solids that aren't loose.
    pub(in crate::rules) solid_index: Index,
    /// An index that finds each of those everywhere.
    pub(in crate::rules) all_solids: Index,
    pub(in crate::rules) sleeper_index: Index,
    pub(in crate::rules) placed_sleepers: Sleepers,
    /// All the others.
    pub(in crate::rules) placed_stepped: Sleepers,
    tags: BTreeMap<String, Vec<Id>>,
    notes: Vec<crate::rules::Message>,
}

impl Level {
    /// Has each thing's kind make its closures.
    pub fn build(spec: LevelSpec, kinds: &Kinds) -> Result<Arc<Self>, Problem> {
        Self::build_at(TICKS_PER_SECOND, spec, kinds)
    }

    /// The same level for another delta time. It feels the same, but replays count 60 ticks a second.
    pub fn build_at(ticks_per_second: u32, mut spec: LevelSpec, kinds: &Kinds) -> Result<Arc<Self>, Problem> {
        let known = kinds.settings();
        if let Some((name, typed)) = spec.tuning.typed.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            return Err(unknown_name("tuning setting", name, known.iter().copied()).at(typed.place.clone()));
        }
        spec.tuning = spec.tuning.reconciled()?;
        let given = Given::new(&spec.tuning.typed, None, ticks_per_second);
        let tuning = tune(&spec, &given)?;
        let mut notes = Vec::new();
        let guy = starting_guy(&spec, &tuning, &mut notes)?;
        let (things, abilities, terrain) = (&spec.things[..], kinds.abilities(), &spec.terrain);
        let place = Placement { area: guy.body(), given: &given, things, abilities, terrain, tuning: &tuning, guy };
        let Instances { mut parts, abilities: learnt, materials } = Instances::new(&spec, &place, kinds)?;
        let first_of = |phase: Phase| parts.partition_point(|part| part.phase < phase);
        let (loose, guy) = (first_of(Phase::Loose)..first_of(Phase::Others), first_of(Phase::Guy));

        let (needless, fields) = (given.needless.take(), spec.tuning.listing());
        let is_later = |name: &String| !needless.contains(name) && fields.iter().all(|(field, _)| field != name);
        let later_settings = spec.tuning.typed.iter().filter(|(name, _)| is_later(name));
        let later_settings = later_settings.map(|(name, typed)| (name.clone(), typed.value.to_string())).collect();

        let entities: Vec<Entity> = parts.iter().map(|part| part.entity).collect();
        let wanted = entities[guy];
        let body = nearest_safe(&spec.terrain, &solid_bodies(&entities), wanted.body(), wanted.forward())
            .ok_or_else(|| Problem::new("there is no free place where the guy's body fits"))?;
        if body != wanted.body() {
            let (from, to) = (wanted.body().standing_cell(), body.standing_cell());
            let whither = if to == from { "clear".into() } else { format!("to the nearest free place, {to}") };
            let why = if spec.terrain.has_spikes(wanted.body()) { "is on spikes" } else { "doesn't fit" };
            notes.push(format!("the guy {why} at the start, {from}, so he is moved {whither}").into());
        }
        let grounded = is_supported(&spec.terrain, &entities, body);
        parts[guy].entity = Entity { position: body.min, grounded, ..wanted };

        let index = |members: &[Part], is_bounded: bool| {
            Index::new(terrain.bounds(), members.iter().map(|part| (part.entity.id, is_bounded.then_some(part.bounds))))
        };
        let mut tags: BTreeMap<String, Vec<Id>> = BTreeMap::new();
        for part in &parts {
            part.tag.iter().for_each(|tag| tags.entry(tag.clone()).or_default().push(part.entity.id));
            notes.extend(part.appearance.note.clone().map(Into::into));
        }
        Ok(Arc::new(Self {
            moveset: Moveset::new(&learnt, &tuning, Power::default()),
            solid_count: loose.end,
            dozes: parts.iter().map(|part| part.doze).collect(),
            guy: entities[guy].id,
            solid_index: index(&parts[..loose.start], true),
            all_solids: index(&parts[..loose.start], false),
            sleeper_index: index(&parts[guy + 1..], true),
            placed_sleepers: Sleepers::new(&entities[guy + 1..]),
            placed_stepped: Sleepers::new(&Vec::from_iter(parts[..=guy].iter().map(|part| part.entity))),
            spec,
            kinds: kinds.clone(),
            abilities: learnt,
            materials,
            later_settings,
            loose,
            parts,
            tags,
            notes,
        }))
    }

    /// The same with a `change` to what it was built from.
    pub(crate) fn rebuilt_with(&self, change: impl FnOnce(&mut LevelSpec)) -> Result<Arc<Self>, Problem> {
        let mut spec = self.spec.clone();
        change(&mut spec);
        Self::build_at(self.tuning().ticks_per_second, spec, &self.kinds)
    }

    pub(crate) fn kinds(&self) -> &Kinds {
        &self.kinds
    }

    /// What it was built from.
    pub fn spec(&self) -> &LevelSpec {
        &self.spec
    }

    /// The tiles.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.spec.terrain
    }

    /// The feel, in units and ticks, before any power changes it.
    #[inline]
    pub fn tuning(&self) -> &Tuning {
        &self.moveset.tuning
    }

    /// The name and the value of each setting that a digest and a replay hold: the first release's always, and any
    /// other only while it isn't at its default. So adding a setting changes no digest.
    pub fn settings(&self) -> Vec<(String, String)> {
        let first = self.spec.tuning.listing().map(|(name, value)| (name.to_owned(), value));
        first.into_iter().chain(self.later_settings.iter().cloned()).collect()
    }

    /// What the guy could do once he was given `power`.
    pub(crate) fn moveset_with(&self, power: Power) -> Moveset {
        Moveset::new(&self.abilities, self.tuning(), power)
    }

    /// What he could do with every power in the level.
    pub(crate) fn best_moveset(&self) -> Moveset {
        self.moveset_with(self.parts.iter().filter_map(Part::granted_power).fold(Power::default(), Power::union))
    }

    /// The entities that were given `tag`.
    #[inline]
    pub(crate) fn tagged(&self, tag: &str) -> &[Id] {
        let in_lower_case = || tag.contains(char::is_uppercase).then(|| self.tags.get(&tag.to_lowercase()))?;
        self.tags.get(tag).or_else(in_lower_case).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn abilities(&self) -> &[AbilityInstance] {
        &self.abilities
    }

    /// The material that the terrain gives this `number`.
    #[inline]
    pub(crate) fn material(&self, number: u8) -> Option<&Material> {
        self.materials.get(usize::from(number).checked_sub(1)?)
    }

    #[inline]
    pub(crate) fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The cell that the guy's feet start in.
    pub fn start(&self) -> IVec2 {
        self.part(self.guy).entity.body().standing_cell()
    }

    /// What was guessed, moved or left out, in reading it and in building it.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.spec.notes.iter().chain(&self.notes).map(crate::rules::Message::as_str)
    }

    /// Returns the note that names the other rooms of the level's file, if some aren't part of the level.
    pub(crate) fn rooms_left_out(&self) -> Option<&crate::rules::RoomsLeftOut> {
        self.spec.notes.iter().find_map(|note| note.detail())
    }

    /// The name of an entity's kind.
    pub fn kind_of(&self, entity: &Entity) -> &'static str {
        self.part(entity.id).kind
    }

    pub(crate) fn has_cutscenes(&self) -> bool {
        self.parts.iter().any(|part| part.appearance.cutscene.is_some())
    }

    /// How many coins it holds.
    pub fn coins(&self) -> usize {
        self.parts.iter().filter(|part| part.is_coin).count()
    }

    #[inline]
    pub(crate) fn part(&self, id: Id) -> &Part {
        &self.parts[id.index()]
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Sleepers come after all those that are stepped in every tick in which they are awake.
    #[inline]
    pub(in crate::rules) fn stepped_count(&self) -> usize {
        self.guy.index() + 1
    }
}

fn tune(spec: &LevelSpec, given: &Given) -> Result<Tuning, Problem> {
    let tuning = Tuning::read(&spec.tuning, given)?;
    if tuning.body.cmpgt(spec.terrain.bounds().max).any() {
        let ([width, height], IVec2 { x: columns, y: rows }) = (spec.tuning.body, spec.terrain.size());
        let cause = format!("a `body` of {width} x {height} tiles doesn't fit a level of {columns} x {rows}");
        return Err(Problem::new(cause).at(given.problem("body", "").place));
    }
    Ok(tuning)
}

fn starting_guy(spec: &LevelSpec, tuning: &Tuning, notes: &mut Vec<crate::rules::Message>) -> Result<Entity, Problem> {
    let cell = match spec.start {
        Some(cell) => cell,
        None => {
            let cell = first_ground(&spec.terrain, tuning.body).ok_or_else(|| {
                Problem::new("there is no start, and no ground to stand on; add an `@` (in a map, an object named Player), or the setting `start = [column, row]`")
            })?;
            notes.push(format!("no start is marked, so the guy starts on the leftmost ground, at {cell}").into());
            cell
        }
    };
    let body = spec.terrain.lifted_out_of_slopes(Area::of_cell(cell).standing(tuning.body));
    // Facing the middle, a mirrored level starts mirrored.
    let facing = if body.centre().x <= spec.terrain.bounds().centre().x { 1 } else { -1 };
    Ok(Entity { facing, ..Entity::new(body) })
}
