//! Real play never contradicts a proof, with deaths or without.
//!
//! This file tries random rooms, and `meetings` tries every pair and triple of mechanics. Each run tries the same levels;
//! `scripts/soundness` tries fresh ones for as long as it is asked to.

mod dropped_proofs;
mod joined;
mod known_holes;
mod mechanics;
mod meetings;
mod rooms;
mod shaped;
mod site;
mod strangers;
mod thorny;

use std::cell::Cell;

use crate::common;
use crate::common::dice::Dice;
use crate::common::drawn::{self, Drawn};
use boxhop::check::{CoinVerdict, Options, Report, Survey, Verdict, check, survey};
use boxhop::rules::{Kinds, Mode, TILE};
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// How many rooms of each sort are tried.
const CASES: u32 = 100;
const USUAL_SEED: u64 = 1;

/// The seed of this run. `scripts/soundness` sets a fresh one each time.
fn run_seed() -> u64 {
    std::env::var("BOXHOP_SEED").map_or(USUAL_SEED, |seed| seed.parse().expect("BOXHOP_SEED must be a whole number"))
}

/// Plays at random, through deaths, mostly on from the states that are furthest out or have changed the most. Gives
/// every state that he is alive in.
fn wander(start: &GameState, dice: &mut Dice) -> Vec<GameState> {
    let mut states = vec![start.clone()];
    for _ in 0..150 {
        let aim = [dice.pick(&[-1, 0, 1, 1]), dice.pick(&[-3, -1, 0, 1])];
        let wants_change = dice.below(3) == 0;
        let rank = |state: &&GameState| {
            let change = (state.respawn() != start.respawn(), state.score());
            (wants_change.then_some(change), state.guy().position.dot(aim.into()))
        };
        let mut state =
            [(); 12].map(|()| &states[dice.below(states.len())]).into_iter().max_by_key(rank).unwrap().clone();
        let (often, seldom) =
            (Buttons::from_bits_retain(dice.below(256) as u8), Buttons::from_bits_retain(dice.below(256) as u8));
        let buttons = often & (seldom | Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP);
        let ends = state.tick() + dice.pick(&[1, 1, 2, 5, 20, 40]);
        while state.status() == Status::Dead || state.status() == Status::Playing && state.tick() < ends {
            let next = step_with(&state, buttons);
            if state.status() == Status::Playing && next.status() == Status::Dead {
                // The last moment is where a rule is likeliest to give.
                let escapes = [Buttons::LEFT, Buttons::RIGHT].map(|way| step_with(&state, way | Buttons::JUMP));
                states.extend(escapes.into_iter().filter(|escape| escape.status() != Status::Dead));
            }
            state = next;
            states.extend((state.status() != Status::Dead).then(|| state.clone()));
        }
    }
    states
}

fn holds(found: &Survey, states: &[GameState]) -> Result<(), String> {
    if let Ok(Report { contradiction: Some(contradiction), .. }) = &found.report {
        return Err(format!("the proof was dropped, since {}", meetings::describe(contradiction)));
    }
    let terrain = states[0].level().terrain();
    let is_ruled_out = |cell| terrain.has_cell(cell) && !found.allowed.contains(cell);
    if let Some(state) = states.iter().find(|state| state.guy().body().cells().any(is_ruled_out)) {
        return Err(format!("after {} deaths he got to {:?}", state.deaths(), state.guy()));
    }
    if let Some(cell) = found.seen.iter().find(|&cell| is_ruled_out(cell)) {
        return Err(format!("the search took him to {cell}"));
    }
    if is_unbeatable(found) && states.iter().any(|state| state.status() == Status::Won) {
        return Err("he won".into());
    }
    let mut ruled_out = found.coins.iter().filter(|(_, finding)| *finding == CoinVerdict::OutOfReach);
    match ruled_out.any(|&(coin, _)| states.iter().any(|state| state.entity(coin).mode == Mode::TAKEN)) {
        true => Err("he took a coin".into()),
        false => Ok(()),
    }
}

fn is_unbeatable(found: &Survey) -> bool {
    found.report.as_ref().is_ok_and(|report| report.verdict == Verdict::Unbeatable)
}

/// Attacks the proof in rooms of one sort. Since a bound that proved nothing would pass too, at least `share` of them
/// must be proved unbeatable, and some won.
fn attack(room: fn(&mut Dice) -> String, share: f64) {
    attack_drawn(|dice| (room(dice), Vec::new()), share);
}

/// The same, with shapes drawn over each room.
fn attack_drawn(room: impl Fn(&mut Dice) -> (String, Vec<Drawn>), share: f64) {
    attack_altered(room, |start, _, _| start.clone(), share);
}

/// The same, with each start passed through `alter`, which is given a seed.
fn attack_altered(
    room: impl Fn(&mut Dice) -> (String, Vec<Drawn>),
    alter: fn(&GameState, &Kinds, u64) -> GameState,
    share: f64,
) {
    let config = Config { max_shrink_iters: 0, rng_seed: RngSeed::Fixed(run_seed()), ..common::seeded(CASES) };
    let (kinds, proved, won) = (strangers::kinds(), Cell::new(0), Cell::new(0));
    // A guy with rules of his own turns every proof off, even if they are the usual rules.
    let unproved = kinds.clone().with(boxhop::kinds::guy(boxhop::update_guy));
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        let dice = &mut Dice::new(seed);
        let (text, shapes) = room(dice);
        let plain =
            |kinds| drawn::start(kinds, &text, &shapes).unwrap_or_else(|problem| panic!("{problem} in\n{text}"));
        let start = alter(&plain(&kinds), &kinds, seed);
        let text = format!(
            "{text}with {shapes:?} in {:?}",
            Vec::from_iter(start.level().terrain().rooms().iter().map(|it| &it.name))
        );
        let (found, states) = (survey(&start, &Options::states(2_000)), wander(&start, dice));
        if is_unbeatable(&found) {
            let report = check(&alter(&plain(&unproved), &unproved, seed), &Options::states(2_000)).unwrap();
            prop_assert!(report.tape().or(report.dying.as_ref()).is_none(), "{report:?} in\n{text}");
        }
        holds(&found, &states).map_err(|lie| TestCaseError::fail(format!("{lie} in\n{text}")))?;
        proved.set(proved.get() + u32::from(is_unbeatable(&found)));
        won.set(won.get() + u32::from(found.report.is_ok_and(|report| report.tape().is_some())));

        // A trap is proved from where he has come to rest.
        let (midway, rest) = (&states[dice.below(states.len())], dice.pick(&[0, 60]));
        let rested = (0..rest).fold(midway.clone(), |state, _| step_with(&state, Buttons::NONE));
        let midway = if rested.status() == Status::Playing { &rested } else { midway };
        let (found, states) = (survey(midway, &Options::states(300)), wander(midway, dice));
        holds(&found, &states).map_err(|lie| TestCaseError::fail(format!("from {midway:?} {lie} in\n{text}")))
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    println!("of {CASES} rooms, {} were proved unbeatable and {} were won", proved.get(), won.get());
    // A fresh seed may fall short by chance.
    if run_seed() == USUAL_SEED {
        assert!(f64::from(proved.get()) > f64::from(CASES) * share && won.get() > CASES / 50);
    }
}

#[test]
fn in_the_open_he_gets_no_further_than_the_bound() {
    attack(rooms::open, 0.1);
}

#[test]
fn nor_past_a_wall_or_a_door_whatever_is_beside_it() {
    attack(rooms::divided, 0.1);
}

#[test]
fn nor_when_he_is_rammed_at_one() {
    attack(rooms::rammed, 0.1);
}

#[test]
fn nor_round_one_at_the_levels_edge() {
    attack(rooms::on_the_brink, 0.1);
}

#[test]
fn nor_with_crates_and_switches() {
    attack(rooms::cluttered, 0.1);
}

#[test]
fn nor_with_any_moves_in_mid_air() {
    attack(rooms::airy, 0.1);
}

#[test]
fn nor_past_spikes_and_under_ceilings() {
    attack(thorny::course, 0.2);
}

#[test]
fn nor_up_a_wall_that_spikes_line() {
    attack(thorny::cliff, 0.1);
}

#[test]
fn nor_over_a_gap_that_is_only_just_too_wide() {
    attack(thorny::brink, 0.2);
}

#[test]
fn nor_out_of_a_cellar_under_loose_stones_or_with_a_crate() {
    attack(thorny::cellar, 0.1);
}

#[test]
fn nor_by_dying() {
    attack(rooms::deadly, 0.1);
}

#[test]
fn nor_with_the_help_of_a_users_kinds() {
    attack(rooms::strange, 0.05);
}

#[test]
fn nor_with_shapes_scattered_over_any_room() {
    attack_drawn(shaped::scattered, 0.05);
}

#[test]
fn nor_past_a_wall_or_up_a_cliff_that_is_a_shape() {
    attack_drawn(shaped::barrier, 0.1);
}

#[test]
fn nor_by_sliding_off_a_slope_or_along_a_roof() {
    attack_drawn(shaped::chute, 0.05);
}

#[test]
fn nor_to_a_goal_in_a_cell_that_a_shape_cuts() {
    attack_drawn(shaped::enclosure, 0.05);
}

#[test]
fn nor_among_joined_rooms_where_things_wait_and_he_comes_back_elsewhere() {
    let sorts = [
        rooms::open,
        rooms::divided,
        rooms::rammed,
        rooms::deadly,
        rooms::cluttered,
        rooms::strange,
        thorny::course,
        thorny::cellar,
    ];
    let room = |dice: &mut Dice| {
        if dice.below(5) == 0 { shaped::scattered(dice) } else { (dice.pick(&sorts)(dice), Vec::new()) }
    };
    attack_altered(room, joined::divided, 0.1);
}

/// Random play seldom makes the very longest jump. So here every one is tried, with jump let go for a tick or not, and the
/// far side is then put where the best of them only just lands.
#[test]
fn nor_by_the_longest_jump_of_all() {
    let kinds = strangers::kinds();
    let count = u64::from(CASES / 4);
    for seed in run_seed() * count..(run_seed() + 1) * count {
        let dice = &mut Dice::new(seed);
        let (tuning, rise) = (thorny::jumper(dice), dice.pick(&[0, 0, 1]));
        let level = |gap: usize, width: f64| {
            let (air, sky) = (".".repeat(gap), ".\n".repeat(7));
            let far =
                [format!("......{air}..G"), format!(".@....{air}{}", ["...", "###"][rise]), format!("######{air}###")];
            let text = format!("+++\n{tuning}body = [{width:?}, 1]\n+++\n{sky}{}", far.join("\n"));
            boxhop::start_with(&kinds, &text).unwrap_or_else(|problem| panic!("{problem}"))
        };
        let best = |start: &GameState| {
            let runs = std::iter::successors(Some(start.clone()), |state| Some(step_with(state, Buttons::RIGHT)));
            let near_the_edge =
                runs.take(200).filter(|it| it.guy().body().max.x > 6 * TILE && it.deaths() == 0).take(30);
            let jump = |from: &GameState, let_go: u32| {
                let buttons = |tick| if tick == let_go { Buttons::RIGHT } else { Buttons::RIGHT | Buttons::JUMP };
                let flight = (0..100).scan(from.clone(), |state, tick| {
                    *state = step_with(state, buttons(tick));
                    Some(state.clone())
                });
                flight
                    .take_while(|it| it.status() == Status::Playing)
                    .find(|it| it.guy().grounded && it.guy().body().min.x > 6 * TILE)
            };
            near_the_edge.into_iter().find_map(|from| (8..30).chain([100]).find_map(|let_go| jump(&from, let_go)))
        };
        let Some(gap) = (2..20).take_while(|&gap| best(&level(gap, 1.25)).is_some()).last() else { continue };
        let narrowest = [0.5, 0.25, 0.125, 0.0625, 0.03125, 0.015625]
            .into_iter()
            .fold(1.25, |width, less| if best(&level(gap, width - less)).is_some() { width - less } else { width });
        let start = level(gap, narrowest);
        let lie = holds(&survey(&start, &Options::states(400_000)), &[best(&start).unwrap()]);
        assert_eq!(lie, Ok(()), "a gap of {gap} with a body of {narrowest} and {tuning}");
    }
}
