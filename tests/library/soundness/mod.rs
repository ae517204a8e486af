//! Tests that real play never contradicts a proof, with or without deaths.
//!
//! | tests | levels that they try |
//! | --- | --- |
//! | `random_rooms` | random rooms with extreme tunings |
//! | `combinations` | tiny levels in which each pair or triple of mechanics touches |
//! | `longest_jump` | gaps that the longest possible jump only just crosses |
//! | `known_holes` | levels in which a proof was once false |
//! | `dropped_proofs` | levels with a kind that does more than it declares |
//!
//! The other modules generate those levels. An ordinary run tries the same levels every time. `scripts/soundness` makes
//! larger runs on fresh levels, for as long as it is asked to.

mod combinations;
mod dropped_proofs;
mod fine_rooms;
mod joined_rooms;
mod known_holes;
mod level_builder;
mod longest_jump;
mod mechanics;
mod random_rooms;
mod random_settings;
pub mod random_tables;
mod rooms;
mod shaped_rooms;
mod user_kinds;

use boxhop::check::{CoinVerdict, Contradiction, Report, Survey, Verdict};
use boxhop::rules::Mode;
use boxhop::{GameState, Status};

const DEFAULT_SEED: u64 = 1;

/// Returns the seed of this test run. `scripts/soundness` sets a fresh one each time.
fn run_seed() -> u64 {
    match std::env::var("BOXHOP_SEED") {
        Ok(seed) => seed.parse().expect("BOXHOP_SEED must be a whole number"),
        Err(_) => DEFAULT_SEED,
    }
}

/// Returns `ordinary` in an ordinary test run, and `long` in a run of `scripts/soundness`.
fn by_run_size<T>(ordinary: T, long: T) -> T {
    if std::env::var_os("BOXHOP_SEED").is_some() { long } else { ordinary }
}

/// Describes a contradiction, with the replay lines that lead to it.
fn describe_contradiction(contradiction: &Contradiction) -> String {
    let holds = contradiction.inputs.iter().flat_map(|inputs| inputs.runs());
    let lines: Vec<String> = holds.map(|(buttons, ticks)| format!("{ticks},{buttons}")).collect();
    format!("{contradiction}, after {}", lines.join(" "))
}

fn is_unbeatable(survey: &Survey) -> bool {
    survey.report.as_ref().is_ok_and(|report| report.verdict == Verdict::Unbeatable)
}

/// Checks that nothing which `survey` rules out happens in `states`, which come from real play: no cell, no win and no
/// coin. It also fails if the survey had to drop a proof.
fn check_survey_against_play(survey: &Survey, states: &[GameState]) -> Result<(), String> {
    if let Ok(Report { contradiction: Some(contradiction), .. }) = &survey.report {
        return Err(format!("the proof was dropped, since {}", describe_contradiction(contradiction)));
    }
    let terrain = states[0].level().terrain();
    let is_ruled_out = |cell| terrain.has_cell(cell) && !survey.allowed.contains(cell);
    if let Some(state) = states.iter().find(|state| state.guy().body().cells().any(is_ruled_out)) {
        return Err(format!("after {} deaths the player got to {:?}", state.deaths(), state.guy()));
    }
    if let Some(cell) = survey.seen.iter().find(|&cell| is_ruled_out(cell)) {
        return Err(format!("the search took the player to {cell}"));
    }
    if is_unbeatable(survey) && states.iter().any(|state| state.status() == Status::Won) {
        return Err("the player won".into());
    }
    for &(coin, verdict) in &survey.coins {
        if verdict == CoinVerdict::OutOfReach && states.iter().any(|state| state.entity(coin).mode == Mode::TAKEN) {
            return Err("the player took a coin that was ruled out".into());
        }
    }
    Ok(())
}
