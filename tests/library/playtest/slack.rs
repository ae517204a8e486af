use boxhop::check::playtest::{EASY_WINDOW_TICKS, Slack};
use boxhop::{Buttons, GameState, Status, step_with};

use crate::playtest::{common, test, test_from};

fn gap(tuning: &str, width: usize, rise: usize) -> GameState {
    let row = |near: &str, far: &str| format!("{}{}{} ", near.repeat(12), ".".repeat(width), far.repeat(9));
    let top = format!(".@{}", &row(".", if rise > 0 { "#" } else { "G" })[2..]);
    let above = row(".", "G").repeat(usize::from(rise > 0)) + &row(".", "#").repeat(rise.saturating_sub(1));
    let grid = format!("{}{above}{top}{}", row(".", ".").repeat(6), row("#", "#"));
    boxhop::start(&common::text(&format!("[tuning]\n{tuning}"), &grid)).unwrap()
}

/// On how many ticks of a run from the start a held jump wins.
fn true_window(start: &GameState) -> u32 {
    let wins = |&press: &u32| {
        let buttons = |tick| if tick < press { Buttons::RIGHT } else { Buttons::RIGHT | Buttons::JUMP };
        let play = |state: GameState, tick| {
            if state.status() == Status::Playing { step_with(&state, buttons(tick)) } else { state }
        };
        (0..400).fold(start.clone(), play).status() == Status::Won
    };
    (0..200).filter(wins).count() as u32
}

#[test]
fn on_a_lone_gap_it_is_within_three_ticks_of_the_true_window() {
    let tunings = ["", "jump_height = 4.5", "run_speed = 8", "coyote = 0"];
    let (mut tight, mut easy) = (0, 0);
    for (tuning, width, rise) in
        tunings.into_iter().flat_map(|it| (2..11).flat_map(move |width| [(it, width, 0), (it, width, 2)]))
    {
        let start = gap(tuning, width, rise);
        let truth = true_window(&start);
        if truth > 0 {
            let (ticks, column) = match test_from(&start).slack.unwrap() {
                Slack::Easy => (EASY_WINDOW_TICKS + 1, 11),
                Slack::Tight(ticks, cell) => (ticks, cell.x),
            };
            assert!(
                ticks.abs_diff(truth.min(EASY_WINDOW_TICKS + 1)) <= 3,
                "{tuning} {width} {rise}: {ticks}, not {truth}"
            );
            assert!((6..14).contains(&column), "{tuning} {width} {rise}: at {column}");
            *(if truth > EASY_WINDOW_TICKS { &mut easy } else { &mut tight }) += 1;
        }
    }
    assert!(tight > 20 && easy > 10, "{tight} {easy}");
}

#[test]
fn it_is_that_of_the_easiest_route_and_not_of_the_quickest() {
    let air = "...................... ".repeat(5);
    let leap = format!("{air}.@...................G ######.........#######");
    let Some(Slack::Tight(..10, _)) = test("", &leap).slack else { panic!() };
    let way_round = "######.........####### ".to_owned() + "########.....######### ######################";
    let start = boxhop::start(&common::text("", &format!("{leap} {way_round}"))).unwrap();
    let found = test_from(&start);
    assert_eq!(found.slack, Some(Slack::Easy));

    let (mut state, mut has_gone_down) = (start, false);
    for buttons in found.route.unwrap().inputs() {
        state = step_with(&state, buttons);
        has_gone_down |= state.guy().grounded && state.guy().body().standing_cell().y > 5;
    }
    assert!(has_gone_down && state.status() == Status::Won);
}

#[test]
fn of_several_jumps_the_hardest_is_marked() {
    let air = format!("{} ", ".".repeat(40)).repeat(5);
    let grid = format!("{air}.@{}G #####...#####.........#######.....######", ".".repeat(37));
    let Some(Slack::Tight(..10, cell)) = test("", &grid).slack else { panic!() };
    assert!((11..15).contains(&cell.x), "{cell}");
}

#[test]
fn a_level_that_isnt_won_has_none() {
    assert_eq!(test("", "@.#.G #####").slack, None);
}

#[test]
fn a_drop_is_made_at_leisure_and_a_platform_that_waits_is_as_far_off_as_ground() {
    assert_eq!(test("", "@....... ###==### ........ ........ G....... ########").slack, Some(Slack::Easy));
    let legend = "legend.P = { kind = 'platform', to = [0, -1], size = [4, 1], on_touch = true }";
    let slack = |far: &str| test(legend, &format!(". . . . @................G ######........{far}")).slack;
    assert!(
        matches!([slack("####"), slack("P")], [Some(Slack::Tight(one, _)), Some(Slack::Tight(other, _))] if one.abs_diff(other) <= 3)
    );
}
