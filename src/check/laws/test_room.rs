//! Tests abilities in large rooms with no entities, where nothing else can have helped the player.

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;

use super::sample_run::{RUN_TICKS, SampleRun, random_tape};
use super::violation::{Law, LawResult, LawViolation, ViolationDetail};
use super::{declarations, purity, reach};
use crate::rules::{
    Aid, Buttons, GameState, Kinds, Level, LevelSpec, Parameter, TILE, Terrain, Tile, Value, step_with,
};
use crate::timeline::Tape;

/// The level name that marks a test room.
const TEST_ROOM_NAME: &str = "an empty room";
const ROOM_COLUMNS: usize = 400;
const ROOM_ROWS: usize = 120;
/// The row from which the player is dropped in the empty room.
const DROP_ROW: i32 = 40;
/// In the spiked room, the spikes fill everything but a border of this many columns and rows.
const SPIKE_FREE_BORDER: IVec2 = ivec2(40, 20);
/// The row from which the player is dropped into the spikes.
const ROW_ABOVE_SPIKES: i32 = 15;
const RANDOM_RUN_COUNT: usize = 12;
const SPIKED_RUN_COUNT: usize = 2;
/// When a run taps a button repeatedly, it holds the button for this long each time.
const TAP_TICKS: u32 = 20;
/// The buttons that must have no effect unless an ability declares them.
const ABILITY_BUTTONS: [Buttons; 4] = [Buttons::UP, Buttons::DASH, Buttons::A, Buttons::B];

/// Returns whether `level` is one of the rooms that this module builds.
pub fn is_test_room(level: &Level) -> bool {
    level.spec().name == TEST_ROOM_NAME
}

/// Tests that every ability in `kinds`, such as the dash, does no more than it declares. It uses the movement settings
/// of `level`, in rooms with no entities, where nothing else can help the player.
///
/// The player runs along the floor of an empty room, falls through that room, and falls into a room full of spikes.
pub fn check_abilities(level: &Level, kinds: &Kinds, random: &mut Pcg32) -> LawResult {
    let Some(empty_room) = empty_room_like(level, kinds) else { return Ok(()) };
    let bounds = empty_room.terrain.bounds();
    let mut spiked_room = empty_room.clone();
    for cell in bounds.grown(-SPIKE_FREE_BORDER * TILE).cells() {
        spiked_room.terrain.set(cell, Tile::Spikes);
    }
    let mut tapes: Vec<Tape<Buttons>> = (0..RANDOM_RUN_COUNT).map(|_| random_tape(random)).collect();
    tapes.extend(sustained_tapes());

    let on_floor = bounds.feet();
    check_runs_in(empty_room.clone(), on_floor, &tapes, kinds)?;
    check_runs_in(empty_room, on_floor.with_y(DROP_ROW * TILE), &tapes, kinds)?;
    check_runs_in(spiked_room, on_floor.with_y(ROW_ABOVE_SPIKES * TILE), &tapes[..SPIKED_RUN_COUNT], kinds)
}

/// Describes a large room that has only a floor. It has the tuning of `level`, except that no ability is switched off.
fn empty_room_like(level: &Level, kinds: &Kinds) -> Option<LevelSpec> {
    let mut terrain = Terrain::new(ROOM_COLUMNS, ROOM_ROWS).ok()?;
    terrain.floor = true;
    let mut tuning = level.spec().tuning.clone();
    tuning.typed.retain(|name, setting| {
        let is_ability = kinds.abilities().iter().any(|ability| ability.name() == name);
        !(is_ability && setting.value == Value::Flag(false))
    });
    Some(LevelSpec { tuning, ..LevelSpec::new(TEST_ROOM_NAME, terrain) })
}

/// Plays each of `tapes` in `room`, starting with the player's feet at `feet`, and tests the laws that apply to abilities.
fn check_runs_in(room: LevelSpec, feet: IVec2, tapes: &[Tape<Buttons>], kinds: &Kinds) -> LawResult {
    let Ok(room) = Level::build(room, kinds) else { return Ok(()) };
    for tape in tapes {
        let run = SampleRun::play(GameState::starting_at(room.clone(), feet), tape.clone())?;
        purity::check_horizons(&run)?;
        let with_culprit = |violation| blame_ability(violation, feet, kinds);
        check_undeclared_buttons(&run).map_err(with_culprit)?;
        reach::check_reach(&run).map_err(with_culprit)?;
    }
    Ok(())
}

/// Returns runs in which the player keeps running right while holding or tapping each ability button, with and without
/// jump. Random play seldom keeps anything up for long enough to show how far it can go.
fn sustained_tapes() -> Vec<Tape<Buttons>> {
    let all_at_once = ABILITY_BUTTONS.into_iter().fold(Buttons::NONE, |all, button| all | button);
    let mut tapes = Vec::new();
    for ability_buttons in ABILITY_BUTTONS.into_iter().chain([Buttons::NONE, all_at_once]) {
        for held in [ability_buttons, ability_buttons | Buttons::JUMP] {
            for hold_ticks in [RUN_TICKS, TAP_TICKS] {
                let mut tape = Tape::default();
                while tape.ticks() < RUN_TICKS {
                    tape.push(Buttons::RIGHT | held, hold_ticks);
                    tape.push(Buttons::RIGHT, 1);
                }
                tapes.push(tape);
            }
        }
    }
    tapes
}

/// Tests that `run` goes the same way without each ability button that no ability declares. That matters because the
/// search never presses such a button.
///
/// Only a run in a test room is tested, since in a real level an entity may read the button.
fn check_undeclared_buttons(run: &SampleRun) -> LawResult {
    let start = run.start();
    let player = start.guy().id;
    if !is_test_room(start.level()) || start.level().part(player).declared.aid == Aid::Unknown {
        return Ok(());
    }
    for button in ABILITY_BUTTONS.into_iter().filter(|&button| !start.ability_buttons().has(button)) {
        let mut without_button = start.clone();
        for (tick, original) in run.states.iter().enumerate().skip(1) {
            without_button = step_with(&without_button, original.buttons() - button);
            if without_button.guy() != original.guy() {
                return Err(run.violation(tick, Some(player), ViolationDetail::UndeclaredButton(button)));
            }
        }
    }
    Ok(())
}

/// Tests that the player gets no further in `run` than the declarations allow. An entity's aid declares how much it can
/// help the player, and an ability's reach declares how far it can take them.
pub fn check_aids_and_reach(run: &SampleRun) -> LawResult {
    declarations::check_aids(run)?;
    reach::check_reach(run)
}

/// If the player's own moves broke a declaration, works out which ability is at fault and names it in `violation`. It
/// plays the run again from `feet` with each ability in `kinds` switched off in turn, last first, until the run passes.
///
/// Any other violation is returned unchanged.
pub fn blame_ability(mut violation: Box<LawViolation>, feet: IVec2, kinds: &Kinds) -> Box<LawViolation> {
    if matches!(violation.law, Law::Reach | Law::Buttons) {
        let mut names = kinds.abilities().iter().rev().map(|ability| ability.name());
        if let Some(culprit) = names.find(|name| keeps_laws_without_ability(&violation, name, feet, kinds)) {
            violation.kind = Some(culprit);
        }
    }
    violation
}

/// Plays the run of `violation` again from `feet`, with one ability switched off and any pickup that grants it removed.
/// Returns whether the run then keeps the laws on reach and buttons.
fn keeps_laws_without_ability(violation: &LawViolation, ability: &str, feet: IVec2, kinds: &Kinds) -> bool {
    let mut spec = violation.start.level().spec().clone();
    spec.tuning.typed.insert(ability.into(), Parameter { value: Value::Flag(false), place: None });
    let ability_as_value = Value::Text(ability.into());
    spec.things.retain(|thing| thing.parameters.values().all(|parameter| parameter.value != ability_as_value));

    let Ok(level) = Level::build(spec, kinds) else { return false };
    let Ok(run) = SampleRun::play(GameState::starting_at(level, feet), violation.tape.clone()) else { return false };
    check_aids_and_reach(&run).is_ok() && check_undeclared_buttons(&run).is_ok()
}
