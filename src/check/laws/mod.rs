//! Tests kinds and abilities against the *laws* that rewind, replays and `check` rely on.
//!
//! There are two groups of laws. `purity` tests that a run's future depends only on its state. `declarations`, `reach` and
//! `test_room` test that parts and abilities do no more than they declare, since proofs trust those declarations.

mod declarations;
mod purity;
mod reach;
mod sample_run;
mod test_room;
mod violation;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::rules::{GameState, Kinds, Level, TILE, Thing};
use sample_run::{SampleRun, random_tape};
use violation::LawResult;
pub use violation::{Law, LawViolation, ViolationDetail};

/// The number of random runs that are played in the level.
const RUN_COUNT: usize = 24;

/// Tests that the kinds and abilities in `level` keep every [`Law`], and returns the first violation that it finds.
/// `kinds` must be those that the level was built with.
///
/// It plays the level at random, from its start and from above its entities. It then plays empty rooms with the level's
/// tuning and every ability. The runs are the same on every call.
///
/// ```
/// let kinds = boxhop::kinds::built_in();
/// let start = boxhop::start_with(&kinds, "@..e..o.G\n#########")?;
/// boxhop::check::check_laws(start.level(), &kinds)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_laws(level: &Arc<Level>, kinds: &Kinds) -> Result<(), Box<LawViolation>> {
    let mut random = Pcg32::seed_from_u64(1);
    for feet in starting_places(level).into_iter().cycle().take(RUN_COUNT) {
        check_one_random_run(level, kinds, feet, &mut random)?;
    }
    test_room::check_abilities(level, kinds, &mut random)
}

/// Plays `level` once with random buttons, starting with the player's feet at `feet`. It tests the run against the
/// laws, the rules that kinds must keep for rewind, replays and proofs to work, and returns the first violation.
fn check_one_random_run(level: &Arc<Level>, kinds: &Kinds, feet: IVec2, random: &mut Pcg32) -> LawResult {
    // The level is built afresh, so that any state hidden in a part's closures can't come from an earlier run.
    let mut spec = level.spec().clone();
    let rebuilt = Level::build(spec.clone(), kinds).map_err(|problem| {
        let unplayed = SampleRun::without_ticks(GameState::new(level.clone()));
        unplayed.violation(0, None, ViolationDetail::CannotRebuild(problem))
    })?;
    let run = SampleRun::play(GameState::starting_at(rebuilt, feet), random_tape(random))?;
    purity::check_rewinding(&run)?;
    purity::check_horizons(&run)?;
    declarations::check_ranges(&run)?;
    declarations::check_interactions(&run)?;
    test_room::check_aids_and_reach(&run).map_err(|violation| test_room::blame_ability(violation, feet, kinds))?;

    reorder(&mut spec.things, random);
    let reordered = Level::build(spec, kinds)
        .map_err(|problem| run.violation(0, None, ViolationDetail::CannotBuildReordered(problem)))?;
    purity::check_order_does_not_matter(&run, GameState::starting_at(reordered, feet))
}

/// Puts a level's `things` in another order, to test that their order doesn't affect play. It reverses them and, about
/// half of the time, also rotates them by a random amount.
fn reorder(things: &mut [Thing], random: &mut Pcg32) {
    things.reverse();
    let rotation = random.next_u32() as usize % things.len().max(1);
    // Rotating two things would undo their reversal.
    if things.len() > 2 && !rotation.is_multiple_of(2) {
        things.rotate_left(rotation);
    }
}

/// Returns places to put the player's feet at the start of a run: the level's own start, then just above each entity.
///
/// The first entity of every kind comes before the second of any, so that even a few runs meet every kind.
fn starting_places(level: &Level) -> Vec<IVec2> {
    let mut count_by_kind = BTreeMap::new();
    let mut ranked_places = Vec::new();
    for part in level.parts() {
        let count: &mut u32 = count_by_kind.entry(part.kind).or_default();
        let above_entity = part.entity.body().feet() - IVec2::Y * (part.entity.size.y + TILE / 2);
        ranked_places.push((*count, above_entity));
        *count += 1;
    }
    ranked_places.sort_by_key(|&(rank, _)| rank);

    let mut places = vec![level.start() * TILE + ivec2(TILE / 2, TILE)];
    places.extend(ranked_places.into_iter().map(|(_, place)| place));
    places
}
