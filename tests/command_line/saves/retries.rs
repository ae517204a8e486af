//! A save or a read that fails is tried again, and a file that can't be read isn't taken for damaged.

use std::fs;

use boxhop::format::saves::Preferences;

use super::{PROGRESS, best_ticks, level, run, store, win_of};
use crate::common::Home;

#[test]
fn whatever_could_not_be_saved_is_saved_at_the_next_try() {
    let home = Home::new();
    let blocked_locks = ["config/boxhop/.lock", "data/boxhop/.lock"].map(|name| home.path(name));
    blocked_locks.iter().for_each(|lock| fs::create_dir_all(lock).unwrap());
    let mut game = store(&home);
    let quiet = Preferences { volume: 0, ..game.preferences() };
    game.save_preferences(&quiet);
    game.save_progress(&win_of("dash"));
    game.save_best(&level(), &run("60,R"));
    game.save_best(&level(), &run("9\n60,R"));
    game.retry();
    assert_eq!(game.take_reports().len(), 2);

    blocked_locks.iter().for_each(|lock| fs::remove_dir(lock).unwrap());
    game.retry();
    let mut later = store(&home);
    assert_eq!((later.preferences(), later.progress()), (quiet, win_of("dash")));
    assert_eq!(best_ticks(&mut later), Some(run("60,R").tape.ticks()));
}

#[cfg(unix)]
#[test]
fn progress_that_cannot_be_read_for_a_while_is_left_alone_and_is_read_later() {
    let home = Home::new();
    store(&home).save_progress(&win_of("ferry"));
    // A folder that is a link to itself fails every read, whoever the user is.
    fs::rename(home.path("data"), home.path("away")).unwrap();
    std::os::unix::fs::symlink("data", home.path("data")).unwrap();
    let mut game = store(&home);
    assert!(game.progress().won.is_empty());
    let reports = game.take_reports();
    assert!(matches!(&reports[..], [only] if only.contains("can't be read")), "{reports:?}");
    game.save_progress(&win_of("dash"));
    assert_eq!(game.retry(), None);

    fs::remove_file(home.path("data")).unwrap();
    fs::rename(home.path("away"), home.path("data")).unwrap();
    let mut both = win_of("ferry");
    both.merge(&win_of("dash"));
    assert_eq!(game.retry(), Some(both));
    assert!(!home.path(format!("{PROGRESS}.damaged-1")).exists());
}
