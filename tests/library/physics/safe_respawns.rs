//! A respawn never kills a player who presses nothing for a second.

use boxhop::rules::{RESPAWN_TICKS, TILE};
use boxhop::{Status, Story};

use crate::common::story;

const LEGEND: &str = "[legend]\nX = 'crate'\nT = { kind = 'sentry', aim = 0.3, range = 4 }\n\
                      W = { kind = 'saw', to = [0, 3], period = 1.6 }\n\
                      P = { kind = 'platform', to = [0, 3], size = [1, 1], period = 1.6 }";
/// Things that kill a player who stands under them just after a respawn.
const DANGERS: [char; 4] = ['X', 'T', 'W', 'P'];
const CHECKPOINT_COLUMN: i32 = 8;

/// Has the player pass a checkpoint that lies under `danger`, die on spikes further on, and respawn. Returns the run from
/// the death onward, in which `inputs` begin at the respawn.
fn respawn_under(danger: char, inputs: &str) -> Story {
    let grid = format!("........{danger}...... . . .@......C....^. ###############");
    let run = story(LEGEND, &grid, "80 160,R");
    let dead = &run.states[run.ticks_of("death")[0] as usize];
    assert_eq!(run.count("checkpoint"), 1, "{danger}");
    assert!(dead.guy().position.x > 12 * TILE, "{danger} killed the player before the spikes did");
    boxhop::play(dead, &format!("{RESPAWN_TICKS} {inputs}")).unwrap()
}

#[test]
fn the_game_waits_for_a_press_after_a_respawn_that_would_be_deadly() {
    for danger in DANGERS {
        let idle = respawn_under(danger, "300");
        let last = idle.end();
        assert_eq!((last.deaths(), last.status()), (1, Status::Playing), "{danger}");
        assert!(last.awaits_input(), "{danger}");
        assert_eq!(last.guy().body().standing_cell().x, CHECKPOINT_COLUMN, "{danger}");
    }
}

#[test]
fn play_after_a_respawn_is_the_same_however_long_the_game_has_waited() {
    for danger in DANGERS {
        let positions_after_waiting = |ticks: u32| {
            let resumed = respawn_under(danger, &format!("{ticks} 30,L"));
            assert!(!resumed.end().awaits_input(), "{danger}");
            assert_eq!(resumed.end().deaths(), 1, "{danger}");
            Vec::from_iter(resumed.end().entities().map(|entity| entity.position))
        };
        assert_eq!(positions_after_waiting(0), positions_after_waiting(137), "{danger}");
    }
}

#[test]
fn the_game_does_not_wait_after_a_safe_respawn() {
    assert!(respawn_under('.', "5").states.iter().all(|state| !state.awaits_input()));
}
