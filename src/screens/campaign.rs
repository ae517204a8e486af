//! A game that is ready to play: its levels in their worlds, and what the player has achieved in them.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::format::pack::{GamePack, PackedLevel, trimmed_specs};
use crate::format::saves::{GameIds, Progress, ProgressId, layout_digest};
use crate::format::{Bundle, Files, GAME_FILE, GameLink, GameManifest, GameOutline, GhostFolder, LevelName, Replay};
use crate::rules::{Ability, Kinds, Level, Problem};

/// Winning a level unlocks this many of the levels after it, so that one hard level cannot stop a player.
const LEVELS_UNLOCKED_BY_A_WIN: usize = 2;

/// One level of a [`Campaign`].
#[derive(Clone)]
pub struct CampaignLevel {
    /// The key under which the player's progress in this level is saved.
    pub key: String,
    /// The name by which a replay refers to this level.
    pub name: LevelName,
    /// The index of the level's world, counted from 0.
    pub world: usize,
    /// The level itself.
    pub level: Arc<Level>,
    /// A winning run that the computer found, for the player to race. It is empty if the game has none stored.
    pub ghost: Replay,
}

/// A game's levels in the order of play, together with the player's progress and best runs.
///
/// ```
/// let campaign = boxhop::screens::Campaign::built_in(&boxhop::kinds::built_in())?;
/// assert_eq!(campaign.levels[0].key, "first-steps");
/// # Ok::<(), boxhop::Problem>(())
/// ```
#[derive(Clone, Default)]
pub struct Campaign {
    /// The game's name, its worlds and its ending.
    pub outline: GameOutline,
    /// The levels, world by world. It is empty when a level is played by itself.
    pub levels: Vec<CampaignLevel>,
    /// For each level's key, the keys under which boxhop 0.2 may have saved progress in that level.
    pub older_keys: BTreeMap<String, Vec<String>>,
    /// Warnings about stored ghost runs that could not be used.
    pub notes: Vec<String>,
    /// The levels and worlds that the player has won.
    pub progress: Progress,
    /// The player's best run of each level that has one, by the level's digest.
    pub best_runs: BTreeMap<u64, Replay>,
    /// Whether the program adds abilities of its own, which may use the A and B buttons.
    pub has_own_abilities: bool,
}

impl Campaign {
    /// Loads boxhop's own game, with no progress.
    pub fn built_in(kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, &mut Files::from_bundle(Bundle::built_in()))?;
        // A built-in level has the same key and name here as when it is played by itself, so both share one saved
        // record.
        for level in &mut campaign.levels {
            level.key = level.name.key();
            level.name = LevelName::built_in(&level.key);
        }
        campaign.older_keys.clear();
        Ok(campaign)
    }

    /// Loads a game whose files are embedded in the program as a `bundle`.
    pub fn from_bundle(bundle: &Bundle, kinds: &Kinds) -> Result<Self, Problem> {
        Self::from_bundle_files(&mut Files::from_bundle(bundle.clone()), kinds)
    }

    /// Loads a game from the `files` of an embedded bundle. Its levels get names that do not refer to any path on disk.
    pub(crate) fn from_bundle_files(files: &mut Files, kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, files)?;
        for level in &mut campaign.levels {
            level.name = embedded_level_name(&campaign.outline, &level.key, None);
        }
        Ok(campaign)
    }

    /// Loads the game that the `game.toml` at `path` describes, with all of its levels.
    pub fn read(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        // Levels often share maps and images, and the cache reads each of those only once.
        files.with_temporary_cache(|files| Self::read_levels(path, kinds, files))
    }

    /// Reads the `game.toml` at `path`, and then each level that it lists and that level's ghost, which is a stored
    /// winning run for the player to race. It fails if a world requires more coins than the levels before it contain.
    fn read_levels(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        let game = GameManifest::read(path, kinds, files)?;
        let ghosts = GhostFolder::read(&game, path, files);
        let mut levels = Vec::new();
        let mut older_keys = BTreeMap::new();
        for listed in game.levels {
            let level = listed.name.load_if_changed(kinds, files)?;
            let ghost = ghosts.ghost_for(&listed, &level);
            older_keys.insert(listed.key.clone(), listed.older_keys);
            levels.push(CampaignLevel { key: listed.key, name: listed.name, world: listed.world, level, ghost });
        }
        game.outline.check_coin_requirements(levels.iter().map(|entry| (entry.world, entry.level.coins())))?;
        Ok(Self { older_keys, notes: ghosts.notes, ..Self::new(game.outline, levels, kinds) })
    }

    /// Creates a campaign with no progress, and notes whether `kinds` has any ability that is not built in.
    fn new(outline: GameOutline, levels: Vec<CampaignLevel>, kinds: &Kinds) -> Self {
        let built_in_kinds = crate::kinds::built_in();
        let is_built_in =
            |ability: &Ability| built_in_kinds.abilities().iter().any(|known| known.source_path == ability.source_path);
        let has_own_abilities = !kinds.abilities().iter().all(is_built_in);
        Self { outline, levels, has_own_abilities, ..Self::default() }
    }

    /// Serialises the game's levels and ghosts (stored winning runs to race), for embedding in an exported web page.
    /// Progress is not included.
    pub fn pack(&self) -> Result<Vec<u8>, Problem> {
        let specs = trimmed_specs(self.levels.iter().map(|entry| &*entry.level));
        let mut levels = Vec::new();
        for (entry, spec) in self.levels.iter().zip(specs) {
            // Only the ghost's inputs are kept. The rest of a replay could reveal paths on the author's disk.
            let mut ghost = Replay::default();
            ghost.tape = entry.ghost.tape.clone();
            let has_joined_rooms = !entry.level.terrain().rooms().is_empty();
            levels.push(PackedLevel {
                key: entry.key.clone(),
                older_keys: self.older_keys_of(&entry.key),
                world: entry.world,
                room: if has_joined_rooms { None } else { entry.name.room.clone() },
                spec,
                ghost_inputs: ghost.to_string(),
            });
        }
        GamePack { outline: self.outline.clone(), levels }.to_bytes()
    }

    /// Loads a game from the `bytes` that [`pack`](Self::pack) made.
    pub fn unpack(bytes: &[u8], kinds: &Kinds) -> Result<Self, Problem> {
        let pack = GamePack::from_bytes(bytes)?;
        let mut levels = Vec::new();
        let mut older_keys = BTreeMap::new();
        for packed in pack.levels {
            older_keys.insert(packed.key.clone(), packed.older_keys);
            levels.push(CampaignLevel {
                name: embedded_level_name(&pack.outline, &packed.key, packed.room),
                key: packed.key,
                world: packed.world,
                level: Level::build(packed.spec, kinds)?,
                ghost: packed.ghost_inputs.parse()?,
            });
        }
        Ok(Self { older_keys, ..Self::new(pack.outline, levels, kinds) })
    }

    /// Lists the keys (saved names) and digests (hashes of contents) by which saved progress is matched to this game's
    /// levels and worlds.
    ///
    /// Fill in [`best_runs`](Self::best_runs) first. A best run records its level's name, which helps to match progress
    /// that was saved under an older key.
    pub fn ids(&self) -> GameIds {
        let mut ids = GameIds::default();
        for entry in &self.levels {
            let digest = entry.level.digest();
            let best_run = self.best_runs.get(&digest);
            ids.levels.push(ProgressId {
                key: entry.key.clone(),
                digest: format!("{digest:016x}"),
                layout: format!("{:016x}", layout_digest(entry.level.spec())),
                older_keys: self.older_keys_of(&entry.key),
                name_in_best: best_run.and_then(|run| run.level.as_ref()).map(LevelName::recorded_key),
            });
        }
        for (index, world) in self.outline.worlds.iter().enumerate() {
            let world_id = ProgressId::for_world(&world.name, &ids.levels[self.levels_in_world(index)]);
            ids.worlds.push(world_id);
        }
        ids
    }

    /// Merges `stored` progress into the campaign's. It may have been saved by another version of this game, in which
    /// the levels had other names.
    pub fn add_progress(&mut self, stored: &Progress) {
        self.progress.merge(&stored.matched_to(&self.ids()));
    }

    /// Returns `edited`, which is a new version of this game, with the player's progress and best runs copied into it.
    pub fn carry_progress_to(&self, edited: Self) -> Self {
        let mut progress = self.progress.clone();
        // Storing a hash of each won level lets a level that was only renamed keep its progress.
        progress.update_digests(&self.ids());
        Self { progress: progress.matched_to(&edited.ids()), best_runs: self.best_runs.clone(), ..edited }
    }

    /// Returns the keys under which boxhop 0.2 may have saved progress in the level that now has `key`.
    fn older_keys_of(&self, key: &str) -> Vec<String> {
        self.older_keys.get(key).cloned().unwrap_or_default()
    }

    /// Returns whether the player has won the level at `level_index`.
    pub(super) fn is_won(&self, level_index: usize) -> bool {
        self.progress.won.contains_key(&self.levels[level_index].key)
    }

    /// Returns whether the player may play the level at `level_index`. A level that has been won is always unlocked.
    /// Any other level needs enough coins for its world and, unless it is the first, a win in one of the two levels
    /// before it.
    pub(super) fn is_unlocked(&self, level_index: usize) -> bool {
        if self.is_won(level_index) {
            return true;
        }
        let mut previous_levels = level_index.saturating_sub(LEVELS_UNLOCKED_BY_A_WIN)..level_index;
        let has_been_reached = level_index == 0 || previous_levels.any(|previous| self.is_won(previous));
        has_been_reached && self.coins_needed_for(self.levels[level_index].world) == 0
    }

    /// Returns how many more coins the player must collect to unlock `world`.
    pub(super) fn coins_needed_for(&self, world: usize) -> u64 {
        u64::from(self.outline.worlds[world].coins).saturating_sub(self.total_coins_found())
    }

    /// Adds up the most coins that the player has collected in each level.
    pub(super) fn total_coins_found(&self) -> u64 {
        self.levels.iter().map(|entry| self.coins_found_in(entry)).sum()
    }

    /// Returns the most coins that the player has collected in a win of one level. The count is capped at the coins
    /// that the level has now, because it may have had more when it was won.
    pub(super) fn coins_found_in(&self, entry: &CampaignLevel) -> u64 {
        let Some(record) = self.progress.won.get(&entry.key) else { return 0 };
        u64::from(record.coins).min(entry.level.coins() as u64)
    }

    /// Returns the index of the first level that the player has not won, or 0 if every level is won.
    pub(super) fn first_unwon_level(&self) -> usize {
        (0..self.levels.len()).find(|&index| !self.is_won(index)).unwrap_or(0)
    }

    /// Returns the indices of the levels that belong to `world`.
    pub(super) fn levels_in_world(&self, world: usize) -> Range<usize> {
        let start = self.levels.partition_point(|entry| entry.world < world);
        let end = self.levels.partition_point(|entry| entry.world <= world);
        start..end
    }

    /// Returns whether the level at `level_index` is the last of the whole game.
    pub(super) fn is_last_level(&self, level_index: usize) -> bool {
        level_index + 1 == self.levels.len()
    }

    /// Returns whether the level at `level_index` is the last of its world.
    pub(super) fn is_last_level_of_world(&self, level_index: usize) -> bool {
        level_index + 1 == self.levels_in_world(self.levels[level_index].world).end
    }

    /// Returns whether both campaigns list the same level keys, in the same order and the same worlds. The contents of
    /// the levels are not compared.
    pub(super) fn has_same_levels_as(&self, other: &Self) -> bool {
        let ours = self.levels.iter().map(|entry| (&entry.key, entry.world));
        let theirs = other.levels.iter().map(|entry| (&entry.key, entry.world));
        ours.eq(theirs)
    }
}

impl fmt::Debug for CampaignLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("CampaignLevel")
            .field("key", &self.key)
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Campaign {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Campaign")
            .field("name", &self.outline.name)
            .field("levels", &self.levels)
            .finish_non_exhaustive()
    }
}

/// Names a level of a game that is embedded in a program or a web page. Such a level has no path, so it is identified
/// by the game's name and the level's `key`.
fn embedded_level_name(outline: &GameOutline, key: &str, room: Option<String>) -> LevelName {
    let game = GameLink::Embedded { game: outline.name.clone(), level: key.into() };
    LevelName { game: Some(game), room, ..LevelName::default() }
}
