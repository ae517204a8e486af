//! Checking for a target other than a win, and surveying all the coins.

use boxhop::GameState;
use boxhop::check::{CoinVerdict, Options, Target, Verdict, check, survey};
use boxhop::glam::ivec2;

use super::{STATES, assert_beatable, end_of_run, level};

#[test]
fn any_entity_can_be_the_target_and_any_state_can_be_the_start() {
    let first =
        level("", ".o........ .......... .......... .......... .......... .......o.. .......... o...@....G ##########");
    let coins: Vec<_> = first.of_kind("coin").map(|coin| coin.id).collect();
    let reach =
        |start: &GameState, coin| check(start, &Options { target: Target::Entity(coin), ..Options::states(STATES) });
    assert_eq!(reach(&first, coins[0]).unwrap().verdict, Verdict::Unbeatable);
    let second = end_of_run(&first, &reach(&first, coins[1]).unwrap());
    let third = end_of_run(&second, &reach(&second, coins[2]).unwrap());
    assert_eq!(third.coins(), 2);
    assert_beatable(&third);
}

#[test]
fn a_survey_goes_on_after_the_win_and_gives_each_coin_a_verdict() {
    let start = level(
        "[legend]\nw = 'saw'",
        "o...#................... ....#...........######## ....#..o........#....... ....#...........######## ....#G@...........wwww.o ########################",
    );
    let found = survey(&start, &Options::states(STATES));
    assert!(found.report.unwrap().tape().is_some());
    let verdicts: Vec<CoinVerdict> = found.coins.iter().map(|&(_, verdict)| verdict).collect();
    assert_eq!(verdicts, [CoinVerdict::OutOfReach, CoinVerdict::Reached, CoinVerdict::Unknown]);
    assert!(found.seen.contains(ivec2(17, 4)) && !found.seen.contains(ivec2(23, 4)));
    assert!(found.seen.iter().all(|cell| found.allowed.contains(cell)));
    assert!(!found.allowed.contains(ivec2(1, 4)) && !found.allowed.contains(ivec2(20, 2)));
}
