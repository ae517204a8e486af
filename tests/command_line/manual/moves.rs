//! The distances that the manual quotes for each tuning are the ones that are measured in play.

use boxhop::check::{Options, Verdict, check};
use boxhop::rules::tiles;
use boxhop::{GameState, Story};

use super::{blocks, page};
use crate::common;

const MOVES_PAGE: &str = "docs/reference/moves.md";

/// Returns the cells, without backticks, of each row of the table under the given `heading` of the page on moves.
fn table_rows(heading: &str) -> Vec<Vec<String>> {
    let text = page(MOVES_PAGE).replace('`', "");
    let section = text.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let rows_after_header = section.lines().filter(|line| line.starts_with('|')).skip(2);
    rows_after_header.map(|row| row.trim_matches('|').split('|').map(|cell| cell.trim().into()).collect()).collect()
}

/// Returns whether `check` wins a level with the given `tuning` in which a run-up of 10 tiles leads over a `gap` and on to a
/// ledge of that `height`. The search must hold each set of buttons for `hold` ticks.
fn can_clear(tuning: &str, gap: usize, height: usize, hold: u32) -> bool {
    let mut grid = String::new();
    for height_of_row in (0..15).rev() {
        let near_side = match height_of_row {
            0 => "##########",
            1 => ".@........",
            _ => "..........",
        };
        let far_side = if height_of_row <= height {
            "######"
        } else if height_of_row == height + 1 {
            ".....G"
        } else {
            "......"
        };
        grid += &format!("{near_side}{}{far_side} ", ".".repeat(gap));
    }
    let start = boxhop::start(&common::text(tuning, &grid)).unwrap();
    check(&start, &Options { hold, ..Options::states(2_000_000) }).unwrap().tape().is_some()
}

/// Plays `inputs` with the given `tuning`, on a long floor under an open sky.
fn play_on_flat_ground(tuning: &str, inputs: &str) -> Story {
    common::story(tuning, &format!("{} @ {}", ". ".repeat(15), "#".repeat(99)), inputs)
}

/// Returns how many tiles the player travels sideways from take-off to landing, in a `story` with one jump.
fn jump_length(story: &Story) -> f64 {
    let mut length = 0;
    for [before, after] in story.states[1..].array_windows() {
        if !before.guy().grounded || !after.guy().grounded {
            length += after.guy().moved.x;
        }
    }
    tiles(length)
}

/// Returns how many tiles the player rises above their start in `story`.
fn jump_height(story: &Story) -> f64 {
    let top = story.states.iter().map(|state| state.guy().position.y).min().unwrap();
    tiles(story.states[0].guy().position.y - top)
}

/// Returns the seconds from the first of `states` until `condition` holds.
fn seconds_until(states: &[GameState], condition: impl Fn(&GameState) -> bool) -> f64 {
    states.iter().position(condition).unwrap() as f64 / 60.0
}

/// Asserts that `measured` equals the `quoted` figure when rounded to as many decimals, or to one if it has none.
#[track_caller]
fn assert_rounds_to(measured: f64, quoted: &str) {
    let quoted = quoted.trim_end_matches(" s");
    let decimals = quoted.split_once('.').map_or(1, |(_, decimals)| decimals.len());
    assert_eq!(format!("{measured:.decimals$}").parse::<f64>(), quoted.parse(), "{measured}");
}

/// Returns the tuning of each row of the table "How far the player gets", as TOML, with that row's figures.
pub fn quoted_distances() -> [(String, Vec<String>); 4] {
    let rows: [Vec<String>; 4] = table_rows("How far the player gets").try_into().unwrap();
    rows.map(|row| (format!("tuning = {{ {} }}", row[0].replace("the defaults", "")), row[1..].into()))
}

#[test]
fn each_plain_leap_is_as_long_as_the_manual_says() {
    for (tuning, figures) in quoted_distances() {
        let second_move = if tuning.contains("air_jumps") { "1,R 99,R,J" } else { "99,R,U,J,X" };
        let leap = play_on_flat_ground(&tuning, &format!("30,R 21,R,J {second_move}"));
        assert_rounds_to(jump_length(&leap), &figures[0]);
    }
}

#[test]
fn each_quoted_gap_and_ledge_is_won_and_one_a_tile_greater_is_not() {
    for (tuning, figures) in quoted_distances() {
        let figure = |column: usize| figures[column].parse::<usize>().unwrap();
        let widest_gap = figure(1);
        let highest_ledge = figure(3);
        for (hold, gap, ledge) in [(1, widest_gap, highest_ledge), (8, figure(2), figure(4))] {
            assert!(can_clear(&tuning, gap, 0, hold), "{tuning}: a gap of {gap}, holding {hold}");
            assert!(can_clear(&tuning, 0, ledge, hold), "{tuning}: a ledge of {ledge}, holding {hold}");
        }
        assert!(!can_clear(&tuning, widest_gap + 1, 0, 1), "{tuning}");
        assert!(!can_clear(&tuning, 0, highest_ledge + 1, 1), "{tuning}");
    }
}

#[test]
fn each_ready_tuning_is_that_of_its_level_and_gives_the_quoted_figures() {
    let rows = table_rows("Ready tunings");
    let tunings = blocks(MOVES_PAGE, "toml");
    assert_eq!(rows.len(), 3);
    assert_eq!(tunings.len(), 3);
    for (row, tuning) in rows.iter().zip(&tunings) {
        assert!(page(&format!("assets/levels/{}.txt", row[0])).contains(&format!("{tuning}\n[legend]")), "{}", row[0]);

        let run_and_stop = play_on_flat_ground(tuning, "99,R 99");
        let tapped_jump = play_on_flat_ground(tuning, "1,J 99");
        let running_jump = play_on_flat_ground(tuning, "99,R 150,R,J");
        let measured = [
            seconds_until(&run_and_stop.states, |state| state.guy().velocity.x == state.tuning().run_speed),
            tiles(run_and_stop.end().guy().position.x - run_and_stop.states[99].guy().position.x),
            jump_height(&tapped_jump),
            jump_height(&running_jump),
            seconds_until(&running_jump.states[100..], |state| state.guy().velocity.y >= 0),
            jump_length(&running_jump),
        ];
        assert_eq!(row.len(), measured.len() + 1);
        for (measured, quoted) in measured.into_iter().zip(&row[1..]) {
            assert_rounds_to(measured, quoted);
        }
    }
}

#[test]
fn the_tuning_guides_level_can_be_won_until_its_jump_is_lowered() {
    let level = &blocks("docs/guide/tuning.md", "level")[0];
    let verdict = |level: &str| check(&boxhop::start(level).unwrap(), &Options::states(200_000)).unwrap().verdict;
    assert!(matches!(verdict(level), Verdict::Beatable(_)));
    assert_eq!(verdict(&level.replace("jump_height = 3.25", "jump_height = 2")), Verdict::Unbeatable);
}

#[test]
fn the_cutscene_level_in_the_manual_can_be_won() {
    let start = boxhop::start(&blocks("docs/reference/built-in-kinds.md", "level")[0]).unwrap();
    assert!(check(&start, &Options { time: None, ..Options::default() }).unwrap().tape().is_some());
}
