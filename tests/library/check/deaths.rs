//! `check` allows for levels in which dying takes the player somewhere new.

use boxhop::check::{CoinVerdict, Options, Verdict, check, survey};
use boxhop::glam::ivec2;
use boxhop::{Buttons, GameState, Status, step_with};

use super::{STATES, assert_unbeatable, level};

/// Asserts that the verdict is unknown with a reason that has `words` in it, and comes with a run that wins by dying.
#[track_caller]
fn assert_won_by_dying(start: &GameState, words: &str) {
    let found = survey(start, &Options::states(STATES));
    assert!(found.coins.iter().all(|&(_, verdict)| verdict != CoinVerdict::OutOfReach));
    let report = found.report.unwrap();
    assert!(matches!(report.verdict, Verdict::Unknown(_)) && report.reason.contains(words), "{report:?}");
    let end = report.dying.unwrap().inputs().fold(start.clone(), |state, buttons| step_with(&state, buttons));
    assert!(end.status() == Status::Won && end.deaths() > 0);
}

#[test]
fn a_checkpoint_that_only_the_players_head_can_touch_is_a_way_up_after_a_death() {
    let room = |floor| level("", &format!("......G ....... C...o.. ======= . . @...... {floor}"));
    assert_won_by_dying(&room("####.##"), "only with a death");
    assert_unbeatable(&room("#######"), "too high", ivec2(6, 2));
}

#[test]
fn a_key_is_kept_through_a_death() {
    let well = format!("....D.. @.....G {}#k^#### #######", "#..#### ".repeat(5));
    assert_won_by_dying(
        &level("[legend]\nk = 'key'\nD = { kind = 'door', size = [1, 2] }", &well),
        "comes back at [0, 1]",
    );
}

#[test]
fn a_pit_can_be_escaped_by_dying_only_if_it_has_spikes() {
    let fallen = |bottom| {
        let start = level("", &format!("@....G {}#{bottom}## ######", "#...## ".repeat(5)));
        (0..70).fold(start, |state, tick| step_with(&state, if tick < 10 { Buttons::RIGHT } else { Buttons::NONE }))
    };
    assert_won_by_dying(&fallen("..^"), "comes back at [0, 0]");
    assert_eq!(check(&fallen("..."), &Options::states(0)).unwrap().verdict, Verdict::Unbeatable);
}
