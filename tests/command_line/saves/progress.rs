//! The player's progress file, as people edit it.

use boxhop::format::saves::WinRecord;

use super::{PROGRESS, home_with, new_store, win_of};

#[test]
fn a_bad_entry_in_the_progress_loses_no_other_win_and_unknown_keys_are_kept() {
    let typed = "version = 1\nplayer = 'Ada'\n\n[won.springs] # at last\ncoins = 'six'\ndeaths = 2\nstars = 3\n\n\
                 [won.ferry\ncoins = 9\nassisted = false\n\n[won.watch]\ncoins = 4\ndeaths = 0\nassisted = false\n";
    let home = home_with(PROGRESS, typed);
    let mut store = new_store(&home);
    let mut progress = store.progress();
    assert_eq!(progress.won["springs"], WinRecord { coins: 0, deaths: 2, assisted: true });
    assert_eq!((progress.won["watch"].coins, progress.won.len(), store.take_reports().len()), (4, 2, 4));

    store.save_progress(&win_of("dash"));
    assert!(home.read(PROGRESS).starts_with(&typed.replace("version = 1", "version = 2")), "{}", home.read(PROGRESS));
    store.save_progress(&win_of("springs"));
    store.save_progress(&win_of("ferry"));
    for name in ["dash", "springs", "ferry"] {
        progress.merge(&win_of(name));
    }
    assert_eq!(new_store(&home).progress(), progress);
}

#[test]
fn a_win_is_added_whether_the_tables_are_inline_dotted_or_sections() {
    for typed in ["won = { swarm = { coins = 1 } }", "won.swarm.coins = 1", "[won]\nswarm = { coins = 1 }"] {
        let home = home_with(PROGRESS, typed);
        let mut earned = win_of("dash");
        earned.merge(&win_of("swarm"));
        new_store(&home).save_progress(&earned);
        assert_eq!(new_store(&home).progress(), earned, "{typed}");
    }
}
