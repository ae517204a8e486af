//! A game, ready to be played: its levels in their worlds, and what the player has done in them.

use std::path::Path;
use std::{collections::BTreeMap, sync::Arc};

use crate::format::pack::{GamePack, PackedLevel, trimmed_specs};
use crate::format::saves::{GameIds, Progress, ProgressId, layout_digest};
use crate::format::{Bundle, Files, GAME_FILE, GameLink, GameManifest, GameOutline, GhostFolder, LevelName, Replay};
use crate::rules::{Ability, Kinds, Level, Problem};

/// One level of the campaign.
#[derive(Clone)]
pub struct CampaignLevel {
    /// What the player's progress calls it.
    pub key: String,
    /// What a replay of it does.
    pub name: LevelName,
    /// Its world, counted from 0.
    pub world: usize,
    /// The level.
    pub level: Arc<Level>,
    /// The search's winning run. It is empty if the game has kept none.
    pub ghost: Replay,
}

/// The levels, in order, and what the player has earned.
#[derive(Clone, Default)]
pub struct Campaign {
    /// Its name and its worlds.
    pub outline: GameOutline,
    /// Empty when one level is played by itself.
    pub levels: Vec<CampaignLevel>,
    /// What version 0.2 may have called each level, by its key.
    pub older_keys: BTreeMap<String, Vec<String>>,
    /// What was left out in reading it.
    pub notes: Vec<String>,
    /// Which are won.
    pub progress: Progress,
    /// The best run of each level that has one, by the level's digest.
    pub best_runs: BTreeMap<u64, Replay>,
    /// Whether the program has an ability that isn't built in, and so may use the buttons A and B.
    pub has_own_abilities: bool,
}

impl Campaign {
    /// The built-in one, with nothing earned yet.
    pub fn built_in(kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, &mut Files::from_bundle(Bundle::built_in()))?;
        // A built-in level goes by its name, here and when it is played alone.
        for course in &mut campaign.levels {
            course.key = course.name.key();
            course.name = LevelName::built_in(&course.key);
        }
        campaign.older_keys.clear();
        Ok(campaign)
    }

    /// The one that a program carries.
    pub fn from_bundle(bundle: &Bundle, kinds: &Kinds) -> Result<Self, Problem> {
        Self::from_bundle_files(&mut Files::from_bundle(bundle.clone()), kinds)
    }

    /// The same, from the `files` of its bundle.
    pub(crate) fn from_bundle_files(files: &mut Files, kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, files)?;
        campaign.levels.iter_mut().for_each(|course| course.name = pathless(&campaign.outline, &course.key, None));
        Ok(campaign)
    }

    /// That of the `game.toml` at `path`.
    pub fn read(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        files.with_temporary_cache(|files| Self::read_levels(path, kinds, files))
    }

    fn read_levels(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        let game = GameManifest::read(path, kinds, files)?;
        let ghosts = GhostFolder::read(&game, path, files);
        let (mut courses, mut older_keys) = (Vec::new(), BTreeMap::new());
        for listed in game.levels {
            let level = listed.name.load_if_changed(kinds, files)?;
            let ghost = ghosts.ghost_for(&listed, &level);
            older_keys.insert(listed.key.clone(), listed.older_keys);
            courses.push(CampaignLevel { key: listed.key, name: listed.name, world: listed.world, level, ghost });
        }
        game.outline.check_coin_requirements(courses.iter().map(|it| (it.world, it.level.coins())))?;
        Ok(Self { older_keys, notes: ghosts.notes, ..Self::of(game.outline, courses, kinds) })
    }

    fn of(outline: GameOutline, courses: Vec<CampaignLevel>, kinds: &Kinds) -> Self {
        let stock = crate::kinds::built_in();
        let is_own = |ability: &Ability| stock.abilities().iter().all(|known| known.source_path != ability.source_path);
        Self { outline, levels: courses, has_own_abilities: kinds.abilities().iter().any(is_own), ..Self::default() }
    }

    /// What a page holds of it.
    pub fn pack(&self) -> Result<Vec<u8>, Problem> {
        let packed = |(CampaignLevel { key, name, world, level, ghost }, spec): (&CampaignLevel, _)| {
            let mut inputs = Replay::default();
            inputs.tape = ghost.tape.clone();
            let room = name.room.clone().filter(|_| level.terrain().rooms().is_empty());
            PackedLevel {
                key: key.clone(),
                older_keys: self.older_keys_of(key),
                world: *world,
                room,
                spec,
                ghost_inputs: inputs.to_string(),
            }
        };
        let specs = trimmed_specs(self.levels.iter().map(|course| &*course.level));
        GamePack { outline: self.outline.clone(), levels: self.levels.iter().zip(specs).map(packed).collect() }
            .to_bytes()
    }

    /// The same again.
    pub fn unpack(bytes: &[u8], kinds: &Kinds) -> Result<Self, Problem> {
        let GamePack { outline, levels } = GamePack::from_bytes(bytes)?;
        let older_keys = levels.iter().map(|packed| (packed.key.clone(), packed.older_keys.clone())).collect();
        let course = |PackedLevel { key, world, room, spec, ghost_inputs: proof, .. }| {
            let (name, level) = (pathless(&outline, &key, room), Level::build(spec, kinds)?);
            Ok(CampaignLevel { key, name, world, level, ghost: proof.parse()? })
        };
        let courses = levels.into_iter().map(course).collect::<Result<_, Problem>>()?;
        Ok(Self { older_keys, ..Self::of(outline, courses, kinds) })
    }

    /// What stored progress is matched to. Fill in `bests` first: they show which level an old record is of.
    pub fn ids(&self) -> GameIds {
        let mut ids = GameIds::default();
        for CampaignLevel { key, level, .. } in &self.levels {
            let digest = level.digest();
            ids.levels.push(ProgressId {
                key: key.clone(),
                digest: format!("{digest:016x}"),
                layout: format!("{:016x}", layout_digest(level.spec())),
                older_keys: self.older_keys_of(key),
                name_in_best: self
                    .best_runs
                    .get(&digest)
                    .and_then(|best| best.level.as_ref())
                    .map(LevelName::recorded_key),
            });
        }
        for (index, world) in self.outline.worlds.iter().enumerate() {
            let world = ProgressId::for_world(&world.name, &ids.levels[self.courses_of(index)]);
            ids.worlds.push(world);
        }
        ids
    }

    /// Adds progress that was stored for this game, in any of its versions.
    pub fn add_progress(&mut self, stored: &Progress) {
        self.progress.merge(&stored.matched_to(&self.ids()));
    }

    /// The `new` version of this game, with all that the player has earned in this one.
    pub fn carry_progress_to(&self, new: Self) -> Self {
        let mut progress = self.progress.clone();
        progress.update_digests(&self.ids());
        Self { progress: progress.matched_to(&new.ids()), best_runs: self.best_runs.clone(), ..new }
    }

    fn older_keys_of(&self, key: &str) -> Vec<String> {
        self.older_keys.get(key).cloned().unwrap_or_default()
    }

    pub(crate) fn is_won(&self, course: usize) -> bool {
        self.progress.won.contains_key(&self.levels[course].key)
    }

    /// A win opens the next two levels, so that no one level can stop a player. A world may want coins too.
    pub(crate) fn is_open(&self, course: usize) -> bool {
        let follows_a_win = course == 0 || (course.saturating_sub(2)..course).any(|earlier| self.is_won(earlier));
        self.is_won(course) || follows_a_win && self.coins_lacking(self.levels[course].world) == 0
    }

    /// How many more must be found before a world opens.
    pub(crate) fn coins_lacking(&self, world: usize) -> u64 {
        u64::from(self.outline.worlds[world].coins).saturating_sub(self.coins_found())
    }

    pub(crate) fn coins_found(&self) -> u64 {
        self.levels.iter().map(|course| self.coins_in(course)).sum()
    }

    /// The level may have had more when he won it.
    pub(crate) fn coins_in(&self, course: &CampaignLevel) -> u64 {
        self.progress.won.get(&course.key).map_or(0, |it| u64::from(it.coins).min(course.level.coins() as u64))
    }

    pub(crate) fn first_unwon(&self) -> usize {
        (0..self.levels.len()).find(|&course| !self.is_won(course)).unwrap_or(0)
    }

    pub(crate) fn courses_of(&self, world: usize) -> std::ops::Range<usize> {
        self.levels.partition_point(|course| course.world < world)
            ..self.levels.partition_point(|course| course.world <= world)
    }

    /// Whether the two have the same levels in the same worlds, whatever is in them.
    pub(crate) fn is_laid_out_as(&self, other: &Self) -> bool {
        self.levels.iter().map(|it| (&it.key, it.world)).eq(other.levels.iter().map(|it| (&it.key, it.world)))
    }
}

fn pathless(outline: &GameOutline, key: &str, room: Option<String>) -> LevelName {
    LevelName {
        game: Some(GameLink::Embedded { game: outline.name.clone(), level: key.into() }),
        room,
        ..LevelName::default()
    }
}
