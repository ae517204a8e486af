//! The playtester measures how exactly the hardest press of the easiest route must be timed.

use boxhop::check::playtest::{EASY_WINDOW_TICKS, Slack};
use boxhop::{Buttons, GameState, Status, step_with};

use super::{playtest_fully, playtest_grid, start_of};

/// Returns the start of a level with a run-up of 12 tiles, a gap of `width` tiles, and a far side that is `rise` higher.
fn level_with_gap(tuning: &str, width: usize, rise: usize) -> GameState {
    let row = |near: &str, far: &str| format!("{}{}{} ", near.repeat(12), ".".repeat(width), far.repeat(9));
    let mut grid = row(".", ".").repeat(6);
    if rise > 0 {
        grid += &row(".", "G");
        grid += &row(".", "#").repeat(rise - 1);
    }
    let start_row = row(".", if rise > 0 { "#" } else { "G" });
    grid += &format!(".@{}", &start_row[2..]);
    grid += &row("#", "#");
    start_of(&format!("[tuning]\n{tuning}"), &grid)
}

/// Runs right from `start`, tries starting a held jump on every tick, and counts the ticks on which that wins.
fn brute_force_window(start: &GameState) -> u32 {
    let wins_by_jumping_at = |jump_tick: u32| {
        let mut state = start.clone();
        for tick in 0..400 {
            if state.status() != Status::Playing {
                break;
            }
            state = step_with(&state, if tick < jump_tick { Buttons::RIGHT } else { Buttons::RIGHT | Buttons::JUMP });
        }
        state.status() == Status::Won
    };
    (0..200).filter(|&tick| wins_by_jumping_at(tick)).count() as u32
}

#[test]
fn the_slack_of_a_single_gap_is_within_three_ticks_of_its_true_window() {
    let mut tight_cases = 0;
    let mut easy_cases = 0;
    let mut easier_cases = 0;
    for tuning in ["", "jump_height = 4.5", "run_speed = 8", "coyote = 0"] {
        for (width, rise) in (2..11).flat_map(|width| [(width, 0), (width, 2)]) {
            let start = level_with_gap(tuning, width, rise);
            let true_window = brute_force_window(&start);
            if true_window == 0 {
                continue;
            }
            let case = format!("tuning `{tuning}`, width {width}, rise {rise}");
            let measured = match playtest_fully(&start).slack.unwrap() {
                Slack::Easy => EASY_WINDOW_TICKS + 1,
                Slack::Tight(ticks, cell) => {
                    assert!((6..14).contains(&cell.x), "{case}: marked at {cell}");
                    ticks
                }
            };
            let expected = true_window.min(EASY_WINDOW_TICKS + 1);
            assert!(measured + 3 >= expected, "{case}: {measured}, not {true_window}");
            // The playtester may find a way that is easier than any running jump: from a standstill over a narrow gap, or
            // with a hop before the jump, so that an early press is buffered.
            if true_window <= 20 && measured > expected + 3 {
                assert!(measured <= expected + start.tuning().jump_buffer, "{case}: {measured}, not {true_window}");
                easier_cases += 1;
            }
            if true_window > EASY_WINDOW_TICKS {
                easy_cases += 1;
            } else {
                tight_cases += 1;
            }
        }
    }
    assert!(easier_cases <= 3, "{easier_cases} are easier than any running jump");
    assert!(tight_cases > 20 && easy_cases > 10, "{tight_cases} tight, {easy_cases} easy");
}

#[test]
fn the_slack_is_that_of_the_easiest_route_and_not_of_the_quickest() {
    let sky = "...................... ".repeat(5);
    let wide_gap = format!("{sky}.@...................G ######.........#######");
    assert!(matches!(playtest_grid("", &wide_gap).slack, Some(Slack::Tight(..10, _))));

    let start =
        start_of("", &format!("{wide_gap} ######.........####### ########.....######### ######################"));
    let found = playtest_fully(&start);
    assert_eq!(found.slack, Some(Slack::Easy));

    let mut state = start;
    let mut has_stood_in_gap = false;
    for buttons in found.route.unwrap().inputs() {
        state = step_with(&state, buttons);
        has_stood_in_gap |= state.guy().grounded && state.guy().body().standing_cell().y > 5;
    }
    assert!(has_stood_in_gap && state.status() == Status::Won);
}

#[test]
fn the_tightest_timing_names_the_hardest_of_several_jumps() {
    let sky = format!("{} ", ".".repeat(40)).repeat(5);
    let grid = format!("{sky}.@{}G #####...#####.........#######.....######", ".".repeat(37));
    let found = playtest_grid("", &grid);
    let Some(Slack::Tight(ticks @ ..10, cell)) = found.slack else { panic!("{:?}", found.slack) };
    assert!((11..15).contains(&cell.x), "{cell}");
    let words = found.tightest_timing().unwrap().to_string();
    assert!(
        words.starts_with(&format!("tightest timing: the jump at {cell} has a window of {ticks} frame")),
        "{words}"
    );
}

#[test]
fn a_level_that_cannot_be_won_has_no_slack() {
    assert_eq!(playtest_grid("", "@.#.G #####").slack, None);
}

#[test]
fn dropping_through_a_one_way_platform_needs_no_timing() {
    assert_eq!(playtest_grid("", "@....... ###==### ........ ........ G....... ########").slack, Some(Slack::Easy));
}

#[test]
fn a_jump_to_a_waiting_platform_has_about_the_same_slack_as_a_jump_to_ground() {
    let legend = "legend.P = { kind = 'platform', to = [0, -1], size = [4, 1], on_touch = true }";
    let window_of_jump_to =
        |far_side: &str| match playtest_grid(legend, &format!(". . . . @................G ######........{far_side}"))
            .slack
        {
            Some(Slack::Tight(ticks, _)) => ticks,
            other => panic!("{other:?}"),
        };
    assert!(window_of_jump_to("####").abs_diff(window_of_jump_to("P")) <= 3);
}

#[test]
fn a_level_and_its_mirror_image_have_the_same_slack() {
    let sky = "........................... ".repeat(6);
    let grid = format!(
        "{sky}........................G.. ......................##### .@....................##### ########..............#####"
    );
    let mirrored: Vec<String> = grid.split(' ').map(|row| row.chars().rev().collect()).collect();
    let slacks = [grid.clone(), mirrored.join(" ")].map(|grid| playtest_grid("tuning.air_jumps = 1", &grid).slack);
    let [Some(Slack::Tight(ticks, _)), Some(Slack::Tight(mirrored_ticks, _))] = slacks else { panic!("{slacks:?}") };
    assert!(ticks.abs_diff(mirrored_ticks) <= 2, "{slacks:?}");
}

#[test]
fn a_release_is_timed_too_even_within_one_ledge() {
    let found =
        playtest_grid("", "################ ....^^^^^^^^.... ................ @......^^......G ################");
    assert!(matches!(found.slack, Some(Slack::Tight(..=6, _))), "{:?}", found.slack);
}
