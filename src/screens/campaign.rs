//! A game, ready to be played: its levels in their worlds, and what the player has done in them.

use std::path::Path;
use std::{collections::BTreeMap, sync::Arc};

use crate::format::pack::{Pack, Packed};
use crate::format::saves::Progress;
use crate::format::{Bundle, Files, GAME_FILE, Game, InGame, LevelName, Outline, Replay};
use crate::rules::{Ability, Kinds, Level, Problem};

/// One level of the campaign.
#[derive(Clone)]
pub struct Stop {
    /// What the player's progress calls it.
    pub key: String,
    /// What a replay of it does.
    pub name: LevelName,
    /// Its world, counted from 0.
    pub world: usize,
    /// The level.
    pub level: Arc<Level>,
    /// The search's winning run. It is empty if the game has kept none.
    pub proof: Replay,
}

/// The levels, in order, and what the player has earned.
#[derive(Clone, Default)]
pub struct Campaign {
    /// Its name and its worlds.
    pub outline: Outline,
    /// Empty when one level is played by itself.
    pub stops: Vec<Stop>,
    /// Which are won.
    pub progress: Progress,
    /// The best run of each level that has one, by the level's digest.
    pub bests: BTreeMap<u64, Replay>,
    /// Whether the program has an ability that isn't built in, and so may use the buttons A and B.
    pub has_own_abilities: bool,
}

impl Campaign {
    /// The built-in one, with nothing earned yet.
    pub fn build(kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, &mut Files::of(Bundle::built_in()))?;
        campaign.stops.iter_mut().for_each(|stop| stop.name = LevelName::of_built_in(&stop.key));
        Ok(campaign)
    }

    /// The one that a program carries.
    pub fn carried(bundle: &Bundle, kinds: &Kinds) -> Result<Self, Problem> {
        let mut campaign = Self::read(GAME_FILE.as_ref(), kinds, &mut Files::of(bundle.clone()))?;
        campaign.stops.iter_mut().for_each(|stop| stop.name = pathless(&campaign.outline, &stop.key, None));
        Ok(campaign)
    }

    /// That of the `game.toml` at `path`.
    pub fn read(path: &Path, kinds: &Kinds, files: &mut Files) -> Result<Self, Problem> {
        let (Game { outline, levels }, mut stops) = (Game::read(path, kinds, files)?, Vec::new());
        for listed in levels {
            let (level, ghost) =
                (listed.name.load(kinds, files)?, files.linked(path, &format!("ghosts/{}.replay", listed.key)));
            let proof = if files.has_file(&ghost) { Replay::read(&ghost, files)? } else { Replay::default() };
            stops.push(Stop { key: listed.key, name: listed.name, world: listed.world, level, proof });
        }
        outline.require_coins(stops.iter().map(|it| (it.world, it.level.coins())))?;
        Ok(Self::of(outline, stops, kinds))
    }

    fn of(outline: Outline, stops: Vec<Stop>, kinds: &Kinds) -> Self {
        let stock = crate::kinds::built_in();
        let is_own = |ability: &Ability| stock.abilities().iter().all(|known| known.origin != ability.origin);
        Self { outline, stops, has_own_abilities: kinds.abilities().iter().any(is_own), ..Self::default() }
    }

    /// What a page holds of it.
    pub fn pack(&self) -> Result<Vec<u8>, Problem> {
        let packed = |Stop { key, name, world, level, proof }: &Stop| {
            let mut inputs = Replay::default();
            inputs.tape = proof.tape.clone();
            let room = name.room.clone().filter(|_| level.terrain().rooms().is_empty());
            Packed { key: key.clone(), world: *world, room, spec: level.spec().clone(), proof: inputs.to_string() }
        };
        Pack { outline: self.outline.clone(), levels: self.stops.iter().map(packed).collect() }.bytes()
    }

    /// The same again.
    pub fn unpack(bytes: &[u8], kinds: &Kinds) -> Result<Self, Problem> {
        let Pack { outline, levels } = Pack::of(bytes)?;
        let stop = |Packed { key, world, room, spec, proof }| {
            let (name, level) = (pathless(&outline, &key, room), Level::build(spec, kinds)?);
            Ok(Stop { key, name, world, level, proof: proof.parse()? })
        };
        let stops = levels.into_iter().map(stop).collect::<Result<_, Problem>>()?;
        Ok(Self::of(outline, stops, kinds))
    }

    pub(super) fn is_won(&self, stop: usize) -> bool {
        self.progress.won.contains_key(&self.stops[stop].key)
    }

    /// A win opens the next two levels, so that no one level can stop a player. A world may want coins too.
    pub(super) fn is_open(&self, stop: usize) -> bool {
        let follows_a_win = stop == 0 || (stop.saturating_sub(2)..stop).any(|earlier| self.is_won(earlier));
        self.is_won(stop) || follows_a_win && self.coins_lacking(self.stops[stop].world) == 0
    }

    /// How many more must be found before a world opens.
    pub(super) fn coins_lacking(&self, world: usize) -> u64 {
        u64::from(self.outline.worlds[world].coins).saturating_sub(self.coins_found())
    }

    pub(super) fn coins_found(&self) -> u64 {
        self.stops.iter().map(|stop| self.coins_in(stop)).sum()
    }

    /// The level may have had more when he won it.
    pub(super) fn coins_in(&self, stop: &Stop) -> u64 {
        self.progress.won.get(&stop.key).map_or(0, |it| u64::from(it.coins).min(stop.level.coins() as u64))
    }

    pub(super) fn first_unwon(&self) -> usize {
        (0..self.stops.len()).find(|&stop| !self.is_won(stop)).unwrap_or(0)
    }

    pub(super) fn stops_of(&self, world: usize) -> std::ops::Range<usize> {
        self.stops.partition_point(|stop| stop.world < world)..self.stops.partition_point(|stop| stop.world <= world)
    }

    /// Whether the two have the same levels in the same worlds, whatever is in them.
    pub(super) fn is_laid_out_as(&self, other: &Self) -> bool {
        self.stops.iter().map(|it| (&it.key, it.world)).eq(other.stops.iter().map(|it| (&it.key, it.world)))
    }
}

fn pathless(outline: &Outline, key: &str, room: Option<String>) -> LevelName {
    LevelName {
        game: Some(InGame::Carried { game: outline.name.clone(), level: key.into() }),
        room,
        ..LevelName::default()
    }
}
