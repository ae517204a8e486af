//! The files that hold the player's best run of each level.

use boxhop::rules::RULES_VERSION;

use super::{best_run_path, best_run_ticks, home_with, new_store, recorded_run, sample_level};
use crate::common::Home;

#[test]
fn a_best_run_from_older_rules_stays_the_best_while_its_checksums_agree() {
    let old = recorded_run("60,R").to_string().replace(&format!("rules {RULES_VERSION}"), "rules 0");
    let home = home_with(&best_run_path("replay"), &old);
    new_store(&home).save_best(&sample_level(), &recorded_run("9\n60,R"));
    assert_eq!(best_run_ticks(&mut new_store(&home)), Some(recorded_run("60,R").tape.ticks()));
    assert_eq!(home.read(&best_run_path("replay")), old);
}

#[test]
fn a_best_run_that_no_longer_wins_is_ignored_and_is_backed_up_when_it_is_replaced() {
    let home = Home::new();
    let slow = recorded_run("9\n60,R");
    let win = recorded_run("60,R").to_string();
    let stale = [win.replace(",R", ",L"), win.replace(",R", ",R,D"), recorded_run("5,R").to_string()];
    for (number, old) in (1..).zip(&stale) {
        home.write(&best_run_path("replay"), old);
        let mut store = new_store(&home);
        assert_eq!(best_run_ticks(&mut store), None);
        assert_eq!(&home.read(&best_run_path("replay")), old);
        store.save_best(&sample_level(), &slow);
        assert_eq!(best_run_ticks(&mut store), Some(slow.tape.ticks()));
        assert!(store.take_reports()[0].ends_with(&format!(".old-{number}.replay")));
    }
    for (number, old) in (1..).zip(&stale) {
        assert_eq!(&home.read(&best_run_path(&format!("old-{number}.replay"))), old);
    }
}
