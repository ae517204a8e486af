//! Proofs tend to go wrong where two mechanics meet. So these tests put each pair and triple of mechanics together in a
//! tiny level, and check every claim of the proofs against random play there.

use boxhop::check::audit;
use boxhop::rules::{Kinds, Solidity};
use boxhop::{Buttons, GameState, Status, step_with};

use crate::common::dice::Dice;
use crate::common::drawn;
use crate::soundness::level_builder::LevelBuilder;
use crate::soundness::mechanics::{MOVING, Mechanic, OTHERS};
use crate::soundness::{by_run_size, describe_contradiction, joined_rooms, run_seed, user_kinds};

/// The ticks of random play from a level's start, and from each other state that is tried.
const TICKS_FROM_THE_START: u64 = 8_000;
const TICKS_FROM_ELSEWHERE: u64 = 2_000;

/// Returns every way to choose `size` of the `mechanics`, where order is ignored and one may be chosen more than once.
fn combinations(mechanics: &[Mechanic], size: usize) -> Vec<Vec<Mechanic>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let mut all = Vec::new();
    for (index, &first) in mechanics.iter().enumerate() {
        for mut rest in combinations(&mechanics[index..], size - 1) {
            rest.push(first);
            all.push(rest);
        }
    }
    all
}

/// Returns the first state of a level where `mechanics` meet, and a description from which to make it again.
fn build_level(mechanics: &[Mechanic], kinds: &Kinds, seed: u64) -> (GameState, String) {
    let mut level = LevelBuilder::new(seed);
    let mut remaining = mechanics.to_vec();
    while !remaining.is_empty() {
        let mechanic = remaining.swap_remove(level.dice.below(remaining.len()));
        (mechanic.add)(&mut level);
        let plain_columns = level.dice.pick(&[0, 0, 0, 1]);
        level.lay_ground('#', plain_columns);
    }
    let text = level.finish();
    let mut start = drawn::start(kinds, &text, &level.shapes).unwrap_or_else(|problem| panic!("{problem} in\n{text}"));
    if level.is_joined {
        start = joined_rooms::cut_into_rooms(&start, kinds, seed);
    }
    let rooms: Vec<&String> = start.level().terrain().rooms().iter().map(|room| &room.name).collect();
    let description = format!("{text}with the shapes {:?} and the rooms {rooms:?}", level.shapes);
    (start, description)
}

/// Audits the proofs from `start`, from the top of each solid, and from a state in the middle of a run, as for a trap.
/// Returns whether the proofs from `start` rule anything out.
fn audit_level(start: &GameState, seed: u64) -> Result<bool, String> {
    let first =
        audit(start, TICKS_FROM_THE_START, seed).map_err(|contradiction| describe_contradiction(&contradiction))?;
    let mut dice = Dice::new(seed);
    let mut midway = first.states[dice.below(first.states.len())].clone();
    for _ in 0..dice.pick(&[0, 90, 90]) {
        let next = step_with(&midway, Buttons::NONE);
        if next.status() == Status::Playing {
            midway = next;
        }
    }
    let mut others = vec![midway];
    for solid in start.entities().filter(|entity| entity.solidity != Solidity::None) {
        others.push(GameState::starting_at(start.level().clone(), solid.body().feet().with_y(solid.position.y)));
    }
    for other in others {
        if let Err(contradiction) = audit(&other, TICKS_FROM_ELSEWHERE, dice.below(usize::MAX) as u64) {
            return Err(format!("{}, from {other:?}", describe_contradiction(&contradiction)));
        }
    }
    Ok(first.is_bounded)
}

/// Builds and audits a number of `levels` for each of the `combinations`, and fails with every contradiction found.
fn assert_proofs_hold(combinations: &[Vec<Mechanic>], levels: u64) {
    let kinds = user_kinds::kinds();
    let mut seeds = Dice::new(run_seed());
    let mut failures = Vec::new();
    let mut bounded = 0;
    for mechanics in combinations {
        for _ in 0..levels {
            let seed = seeds.below(usize::MAX) as u64;
            let (start, description) = build_level(mechanics, &kinds, seed);
            match audit_level(&start, seed) {
                Ok(is_bounded) => bounded += u64::from(is_bounded),
                Err(failure) => {
                    let names: Vec<&str> = mechanics.iter().map(|mechanic| mechanic.name).collect();
                    failures.push(format!("Where {names:?} meet, with seed {seed}, {failure}\n{description}"));
                }
            }
        }
    }
    let total = combinations.len() as u64 * levels;
    println!("of {total} levels, {bounded} had a proof that ruled out some cells");
    assert!(failures.is_empty(), "{} of {total} levels failed.\n{}", failures.len(), failures.join("\n\n"));
    assert!(bounded > total * 3 / 4, "proofs that rule out nothing can't be contradicted");
}

#[test]
fn proofs_hold_where_any_two_mechanics_meet() {
    assert_proofs_hold(&combinations(&[MOVING, OTHERS].concat(), 2), 1);
}

#[test]
fn proofs_hold_where_two_things_that_move_the_player_meet() {
    assert_proofs_hold(&combinations(MOVING, 2), by_run_size(2, 8));
}

#[test]
fn proofs_hold_where_kinds_that_are_written_as_tables_meet() {
    let names = ["table_kind", "ready_kind", "lever_and_blocks", "combat", "locked_goal"];
    let mut mechanics = [MOVING, OTHERS].concat();
    mechanics.retain(|mechanic| names.contains(&mechanic.name));
    assert_proofs_hold(&combinations(&mechanics, 2), by_run_size(6, 30));
}

#[test]
fn proofs_hold_where_three_things_that_move_the_player_meet() {
    assert_proofs_hold(&combinations(MOVING, 3), by_run_size(1, 3));
}

#[test]
fn proofs_hold_where_any_three_mechanics_meet() {
    // One run tries one share of all the triples. Runs with consecutive seeds try the shares in turn.
    let shares: u64 = by_run_size(128, 32);
    let triples = combinations(&[MOVING, OTHERS].concat(), 3).into_iter();
    let share: Vec<_> = triples.skip((run_seed() % shares) as usize).step_by(shares as usize).collect();
    assert_proofs_hold(&share, 1);
}

#[test]
fn a_level_with_any_mechanic_is_the_same_level_as_a_tiled_map() {
    let kinds = user_kinds::kinds();
    let mut refused = Vec::new();
    let slope_height = regex_lite::Regex::new(r"(?:left|right) = ([\d.]+)").unwrap();
    for (seed, mechanics) in (0..).zip(combinations(&[MOVING, OTHERS].concat(), 2)).step_by(3) {
        let (_, description) = build_level(&mechanics, &kinds, seed);
        // The shapes and the rooms that are added to the text are left out, since only a text level is exported.
        let text = description.split("with the shapes").next().unwrap();
        let mut heights = slope_height.captures_iter(text).map(|found| found[1].parse::<f64>().unwrap());
        if heights.any(|height| height.fract() != 0.0 && (height - height.round()).abs() <= 1.0 / 16.0) {
            // A map rounds such a slope, so the level is refused.
            continue;
        }
        let start = boxhop::start_with(&kinds, text).unwrap();
        // The writer reads its map back, and fails unless the digest is the same.
        if boxhop::format::write_tiled_map(start.level(), "map.tmx".as_ref(), &kinds, &Default::default()).is_err() {
            refused.push(text.to_owned());
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
