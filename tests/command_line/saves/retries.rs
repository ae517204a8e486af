//! A save or a read that fails is tried again, and a file that can't be read isn't taken for damaged.

use std::fs;

use boxhop::format::saves::Preferences;

use super::{PROGRESS, best_run_ticks, new_store, recorded_run, sample_level, win_of};
use crate::common::Home;

#[test]
fn whatever_could_not_be_saved_is_saved_at_the_next_try() {
    let home = Home::new();
    let blocked_locks = ["config/boxhop/.lock", "data/boxhop/.lock"].map(|name| home.path(name));
    // A folder in place of a lock file makes every save fail.
    for lock in &blocked_locks {
        fs::create_dir_all(lock).unwrap();
    }
    let mut store = new_store(&home);
    let quiet = Preferences { volume: 0, ..store.preferences() };
    store.save_preferences(&quiet);
    store.save_progress(&win_of("dash"));
    store.save_best(&sample_level(), &recorded_run("60,R"));
    store.save_best(&sample_level(), &recorded_run("9\n60,R"));
    store.retry();
    assert_eq!(store.take_reports().len(), 2);

    for lock in &blocked_locks {
        fs::remove_dir(lock).unwrap();
    }
    store.retry();
    let mut later = new_store(&home);
    assert_eq!((later.preferences(), later.progress()), (quiet, win_of("dash")));
    assert_eq!(best_run_ticks(&mut later), Some(recorded_run("60,R").tape.ticks()));
}

#[cfg(unix)]
#[test]
fn progress_that_cannot_be_read_for_a_while_is_left_alone_and_is_read_later() {
    let home = Home::new();
    new_store(&home).save_progress(&win_of("ferry"));
    // A folder that is a link to itself fails every read, whoever the user is.
    fs::rename(home.path("data"), home.path("away")).unwrap();
    std::os::unix::fs::symlink("data", home.path("data")).unwrap();
    let mut store = new_store(&home);
    assert!(store.progress().won.is_empty());
    let reports = store.take_reports();
    assert!(matches!(&reports[..], [only] if only.contains("can't be read")), "{reports:?}");
    store.save_progress(&win_of("dash"));
    assert_eq!(store.retry(), None);

    fs::remove_file(home.path("data")).unwrap();
    fs::rename(home.path("away"), home.path("data")).unwrap();
    let mut both = win_of("ferry");
    both.merge(&win_of("dash"));
    assert_eq!(store.retry(), Some(both));
    assert!(!home.path(format!("{PROGRESS}.damaged-1")).exists());
}
