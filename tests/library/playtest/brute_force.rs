//! The slack is within three ticks of what trying every timing gives, for each sort of move.

use boxhop::check::playtest::{EASY_WINDOW_TICKS, Slack};
use boxhop::{Buttons, GameState, Status, step_with};

use super::{playtest_fully, start_of};

const EASY: u32 = EASY_WINDOW_TICKS + 1;
/// The first change of buttons is tried at each tick before this, and the second at each of this many ticks after it.
const FIRST_TICKS: i32 = 200;
const DELAYS: i32 = 90;

/// Says which buttons are held at a tick, given the ticks of a first and a second change of buttons.
type Plan = fn(i32, [i32; 2]) -> Buttons;

fn held_if(is_held: bool, buttons: Buttons) -> Buttons {
    if is_held { buttons } else { Buttons::NONE }
}

const JUMP_THEN_DASH: Plan =
    |tick, [jump, dash]| Buttons::RIGHT | held_if(tick >= jump, Buttons::JUMP) | held_if(tick >= dash, Buttons::DASH);
const JUMP_TWICE: Plan =
    |tick, [first, second]| Buttons::RIGHT | held_if(tick >= first && tick != second - 1, Buttons::JUMP);
const JUMP_AND_LET_GO: Plan =
    |tick, [press, release]| Buttons::RIGHT | held_if((press..release).contains(&tick), Buttons::JUMP);
const SET_OFF_THEN_JUMP: Plan =
    |tick, [set_off, jump]| held_if(tick >= set_off, Buttons::RIGHT) | held_if(tick >= jump, Buttons::JUMP);

/// Tries `plan` with every timing, and returns the narrower window of the timing for which that is widest. When the first
/// change is moved, the second may stay or move with it.
fn brute_force_slack(start: &GameState, plan: Plan) -> u32 {
    let wins_with = |changes: [i32; 2]| {
        let mut state = start.clone();
        for tick in 0..changes[1] + 250 {
            if state.status() == Status::Playing {
                state = step_with(&state, plan(tick, changes));
            }
        }
        state.status() == Status::Won
    };
    let table: Vec<Vec<bool>> = (0..FIRST_TICKS)
        .map(|first| (0..DELAYS).map(|delay| delay > 1 && wins_with([first, first + delay])).collect())
        .collect();
    let wins = |first: i32, delay: i32| {
        (0..FIRST_TICKS).contains(&first) && (0..DELAYS).contains(&delay) && table[first as usize][delay as usize]
    };
    let window = |works: &dyn Fn(i32) -> bool| {
        let leeway = |sign: i32| (1..EASY as i32).take_while(|&ticks| works(sign * ticks)).count() as u32;
        (leeway(-1) + 1 + leeway(1)).min(EASY)
    };
    let timings = (0..FIRST_TICKS).flat_map(|first| (0..DELAYS).map(move |delay| (first, delay)));
    let slack_of = |(first, delay): (i32, i32)| {
        let of_first = window(&|ticks| wins(first + ticks, delay) || wins(first + ticks, delay - ticks));
        of_first.min(window(&|ticks| wins(first, delay + ticks)))
    };
    timings.filter(|&(first, delay)| wins(first, delay)).map(slack_of).max().unwrap_or(0)
}

/// Asserts that the slack of each level, given as settings and a grid, is close to that of `plan` and isn't easy.
#[track_caller]
fn assert_close_to_brute_force(plan: Plan, levels: impl IntoIterator<Item = (String, String)>) {
    let mut results = Vec::new();
    for (settings, grid) in levels {
        let start = start_of(&settings, &grid);
        let measured = match playtest_fully(&start).slack {
            Some(Slack::Easy) => EASY,
            Some(Slack::Tight(ticks, _)) => ticks,
            None => 0,
        };
        results.push((measured, brute_force_slack(&start, plan)));
    }
    let is_close = |&(measured, truth): &(u32, u32)| (1..EASY).contains(&truth) && measured.abs_diff(truth) <= 3;
    assert!(results.iter().all(is_close), "measured and true: {results:?}");
}

/// Returns a grid with a run-up of 10 tiles, a gap with this `middle` at the level of the ground, and the goal beyond.
fn gap_with(middle: &str) -> String {
    let air = ".".repeat(middle.len());
    let sky = format!("..........{air}...... ").repeat(8);
    format!("{sky}.@........{air}.....G ##########{middle}###### ##########{air}######")
}

#[test]
fn dashes() {
    let level = |width: usize| ("tuning.dash = true".into(), gap_with(&".".repeat(width)));
    assert_close_to_brute_force(JUMP_THEN_DASH, [11, 12, 13].map(level));
}

#[test]
fn air_jumps() {
    let level = |width: usize| ("tuning.air_jumps = 1".into(), gap_with(&".".repeat(width)));
    assert_close_to_brute_force(JUMP_TWICE, [15, 17, 18].map(level));
}

#[test]
fn wall_jumps() {
    // Only the top of the cliff can be touched, and it is too high for one jump.
    let level = |width: usize| {
        let row = |near: &str, far: &str| format!("{}{}{} ", near.repeat(10), ".".repeat(width), far.repeat(4));
        let rows = [
            row(".", ".").repeat(4),
            row(".", "G"),
            row(".", "#").repeat(2),
            row(".", "#").replacen("..", ".@", 1),
            row("#", "#"),
        ];
        ("tuning.wall_jump = true".into(), rows.concat())
    };
    assert_close_to_brute_force(JUMP_TWICE, [6, 7, 8].map(level));
}

#[test]
fn bounces() {
    let level =
        |before: usize| ("legend.S = 'spring'".into(), gap_with(&format!("{}S{}", ".".repeat(before), ".".repeat(8))));
    assert_close_to_brute_force(JUMP_AND_LET_GO, [7, 8, 9].map(level));
}

#[test]
fn saws() {
    let level = |period: f64| {
        let saw = format!("legend.Z = {{ kind = 'saw', size = [3, 1], to = [0, -2], period = {period} }}");
        (saw, "################ ################ ################ .@....Z........G ################".into())
    };
    assert_close_to_brute_force(SET_OFF_THEN_JUMP, [0.7, 0.9, 1.1].map(level));
}

#[test]
fn platforms() {
    // The goal is on the platform's path, and the platform is in reach only at the near end of that.
    let level = |gap: usize| {
        let air = ".".repeat(gap);
        let sky = format!("......{air}.......... ").repeat(5);
        let platform = "legend.P = { kind = 'platform', size = [3, 1], to = [7, 0], period = 2 }";
        (platform.into(), format!("{sky}.@....{air}........G. ######{air}P......... ######{air}.........."))
    };
    assert_close_to_brute_force(SET_OFF_THEN_JUMP, [7, 8, 9].map(level));
}
