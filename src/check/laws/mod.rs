//! Holds kinds and abilities to the laws that rewind, replays and `check` rest on.

mod arena;
mod flights;
mod promises;
mod purity;
mod sample;

use std::sync::Arc;

use glam::IVec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::rules::{Entity, GameState, Kinds, Level, TILE};
use crate::timeline::Tape;
pub use sample::{Law, LawViolation};
use sample::{Sample, play, random_tape};

const RUNS: usize = 24;
/// Plays `level` at random, from its start and from beside its entities, and then an empty room with its tuning and
/// every ability. It returns the first [`Law`] that is broken. `kinds` are those that it was built with. The
/// runs are the same every time.
///
/// ```
/// let kinds = boxhop::kinds::built_in();
/// let start = boxhop::start_with(&kinds, "@..e..o.G\n#########")?;
/// boxhop::check::check_laws(start.level(), &kinds)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check_laws(level: &Arc<Level>, kinds: &Kinds) -> Result<(), Box<LawViolation>> {
    let mut random = Pcg32::seed_from_u64(1);
    for feet in starts(level).into_iter().cycle().take(RUNS) {
        // Each run has closures of its own, so that what one hides in them can't come from an earlier run.
        let mut spec = level.spec().clone();
        let start = |spec| Level::build(spec, kinds).map(|level| GameState::starting_at(level, feet));
        let unplayed = Sample { states: vec![GameState::new(level.clone())], tape: Tape::default() };
        let first = start(spec.clone()).map_err(|why| unplayed.breach(Law::Repeatable, 0, None, why.headline()))?;
        let run = play(first, random_tape(&mut random))?;
        purity::rewind(&run)?;
        purity::horizons(&run)?;
        promises::ranges(&run)?;
        promises::mail(&run)?;
        arena::reach(&run).map_err(|breach| arena::blame_an_ability(*breach, feet, kinds))?;

        spec.things.reverse();
        let turn = random.next_u32() as usize % spec.things.len().max(1);
        spec.things.rotate_left(if turn.is_multiple_of(2) { 0 } else { turn });
        purity::reorder(&run, start(spec).map_err(|why| run.breach(Law::Orderless, 0, None, why.headline()))?)?;
    }
    arena::try_abilities(level, kinds, &mut random)
}

/// Places for the guy's feet: his own, then above the first entity of each kind, then above the second, and so on.
fn starts(level: &Level) -> Vec<IVec2> {
    let mut counts = std::collections::BTreeMap::new();
    let mut entities: Vec<(u32, &Entity)> = (level.parts().iter())
        .map(|part| (*counts.entry(part.kind).and_modify(|count| *count += 1).or_insert(0), &part.entity))
        .collect();
    entities.sort_by_key(|&(earlier, _)| earlier);
    let above = |entity: &Entity| entity.body().feet() - IVec2::Y * (entity.size.y + TILE / 2);
    let own = level.start() * TILE + IVec2::new(TILE / 2, TILE);
    [own].into_iter().chain(entities.into_iter().map(|(_, entity)| above(entity))).collect()
}
