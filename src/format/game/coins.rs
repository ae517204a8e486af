//! Checks that the player can find enough coins to open every world of a game.

use super::{GameError, GameManifest, GameOutline, ListedLevel, MAX_LEVELS};
use crate::check::{CoinVerdict, Options, survey};
use crate::format::Files;
use crate::rules::{GameState, Kinds, Problem};

/// The budget for surveying one level. It can be small, because a coin is ruled out by a proof and not by a search.
const SURVEY_STATES: u64 = 5_000;
/// The count for a level that can't be loaded. It is as high as it can be without a sum overflowing.
const UNLIMITED_COINS: usize = u32::MAX as usize / MAX_LEVELS;

impl GameOutline {
    /// Fails if a world can never be opened, because it needs more coins than the worlds before it have. `levels`
    /// gives, for each level, the index of its world and its number of coins.
    pub(crate) fn check_coin_requirements(&self, levels: impl Iterator<Item = (usize, usize)>) -> Result<(), Problem> {
        let mut coins_by_world = vec![0; self.worlds.len()];
        for (world, coins) in levels {
            coins_by_world[world] += coins;
        }
        let mut available = 0;
        for (world, coins) in self.worlds.iter().zip(coins_by_world) {
            if available < world.coins as usize {
                return Err(Problem::new(GameError::TooFewCoins { available }).at(world.coins_position.clone()));
            }
            available += coins;
        }
        Ok(())
    }
}

impl GameManifest {
    /// Fails if a world needs more coins than the player can reach in the worlds before it. Only coins that are proved
    /// to be out of reach are discounted.
    pub(crate) fn check_reachable_coins(&self, kinds: &Kinds, files: &Files) -> Result<(), Problem> {
        // Counting loads and searches each level, so it stops before the last world that needs any coins.
        let last_world_with_a_price = self.outline.worlds.iter().rposition(|world| world.coins > 0).unwrap_or(0);
        let files = files.untracked().with_cache();
        let levels_that_matter = self.levels.iter().filter(|level| level.world < last_world_with_a_price);
        let counts = levels_that_matter.map(|level| (level.world, count_reachable_coins(level, kinds, &files)));
        self.outline.check_coin_requirements(counts)
    }
}

/// Counts the coins of a level that aren't proved to be out of reach. A level that can't be loaded is assumed to have
/// plenty, because its own error is reported elsewhere. It is an upper limit: a coin that the short search can't decide
/// about is counted.
fn count_reachable_coins(listed: &ListedLevel, kinds: &Kinds, files: &Files) -> usize {
    let Ok(level) = listed.name.load(kinds, &mut files.untracked_without_pixels()) else { return UNLIMITED_COINS };
    let coins = survey(&GameState::new(level), &Options::states(SURVEY_STATES)).coins;
    coins.iter().filter(|(_, verdict)| *verdict != CoinVerdict::OutOfReach).count()
}
