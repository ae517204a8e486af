//! A respawn never kills a player who presses nothing for a second.

use boxhop::rules::TILE;
use boxhop::{Status, Story};

const LEGEND: &str = "[legend]\nX = 'crate'\nT = { kind = 'sentry', aim = 0.3, range = 4 }\n\
                      W = { kind = 'saw', to = [0, 3], period = 1.6 }\n\
                      P = { kind = 'platform', to = [0, 3], size = [1, 1], period = 1.6 }";

/// The player waits, runs past a checkpoint under `danger`, dies on spikes, and then does as `later` says.
fn after_a_death(danger: char, later: &str) -> Story {
    let grid = format!("........{danger}...... . . .@......C....^. ###############");
    let run = crate::common::story(LEGEND, &grid, "80 160,R");
    let death = run.ticks_of("death")[0];
    assert!(run.count("checkpoint") == 1 && run.states[death as usize].guy().position.x > 12 * TILE, "{danger}");
    let from = &run.states[death as usize];
    boxhop::play(from, &format!("24 {later}")).unwrap()
}

#[test]
fn everything_waits_for_the_player_where_a_respawn_would_be_deadly() {
    for danger in ['X', 'T', 'W', 'P'] {
        let idle = after_a_death(danger, "300");
        assert_eq!((idle.end().deaths(), idle.end().status()), (1, Status::Playing), "{danger}");
        assert!(idle.end().awaits_input() && idle.end().guy().body().standing_cell().x == 8, "{danger}");
    }
}

#[test]
fn the_first_press_plays_the_same_however_long_the_player_has_waited() {
    for danger in ['X', 'T', 'W', 'P'] {
        let places = |wait: u32| {
            let resumed = after_a_death(danger, &format!("{wait} 30,L"));
            assert!(!resumed.end().awaits_input() && resumed.end().deaths() == 1, "{danger}");
            Vec::from_iter(resumed.end().entities().map(|entity| entity.position))
        };
        assert_eq!(places(0), places(137), "{danger}");
    }
}

#[test]
fn nothing_waits_after_a_safe_respawn() {
    assert!(after_a_death('.', "5").states.iter().all(|state| !state.awaits_input()));
}
