//! The player never respawns where another death is certain.

use boxhop::Status;
use boxhop::rules::TILE;

use super::player_column;
use crate::common::{end, play, text};

/// Plays `inputs`, which must kill the player exactly once, and then waits a long time. Returns the player's column.
#[track_caller]
fn column_after_respawn(level: &str, inputs: &str) -> i32 {
    let last = end(level, &format!("{inputs} 900"));
    assert_eq!((last.deaths(), last.status()), (1, Status::Playing));
    player_column(&last)
}

/// Returns a legend in which `D` is a director that runs `script`, a TOML list.
fn director_legend(script: &str) -> String {
    format!("legend.D = {{ kind = 'director', script = {script} }}")
}

#[test]
fn the_player_respawns_at_the_last_checkpoint_that_can_be_survived() {
    let over_a_pit = format!("......CCCCC........ @.C...............G ####{}#", ".".repeat(14));
    assert_eq!(column_after_respawn(&text("", &over_a_pit), "18,R 6,R,J 16,R"), 2);

    let legend = "[legend]\nc = 'crumble'\nW = { kind = 'swarm', speed = 50, range = 1.5 }";
    let on_a_crumbling_block = format!("@.C...... ####..... {} ......C.. ......c..", ". ".repeat(8));
    assert_eq!(column_after_respawn(&text(legend, &on_a_crumbling_block), "32,R 80"), 2);

    let beside_a_swarm = "@....C.W ########";
    assert_eq!(column_after_respawn(&text(legend, beside_a_swarm), "30,R"), 0);
}

#[test]
fn a_checkpoint_in_the_air_is_used_if_the_player_can_steer_from_it_to_safety() {
    let states = play(&text("", "@ . C . . . . ....#"), "90");
    let respawned = states.iter().find(|state| state.deaths() == 1 && state.status() == Status::Playing).unwrap();
    assert_eq!(respawned.guy().body().max.y, 3 * TILE);
}

#[test]
fn a_script_that_steers_the_player_into_a_pit_does_so_only_once() {
    for (seconds, ground_length) in [(2, 3), (9, 3), (9, 60)] {
        let legend = director_legend(&format!("['steer right', 'wait {seconds}', 'release']"));
        let grid = format!("D@{}G {}", ".".repeat(ground_length + 9), "#".repeat(ground_length));
        assert!(column_after_respawn(&text(&legend, &grid), "0") < ground_length as i32);
    }
}

#[test]
fn a_respawn_restarts_a_script_unless_that_would_march_the_player_to_their_death() {
    let level = |pause: f64, ground: &str| {
        let legend = director_legend(&format!("['wait {pause}', 'steer right', 'wait 0.5', 'release', 'wait at 19']"));
        text(&legend, &format!("D @........C.........G {ground}"))
    };
    let checkpoint_column = 9;
    for pause in [0.0, 4.0] {
        let inputs = format!("{} 45,R", pause * 60.0 + 40.0);
        assert_eq!(column_after_respawn(&level(pause, "###########......###"), &inputs), checkpoint_column);
    }
    // With the pit further off, the script runs again and walks the player on from the checkpoint.
    assert_eq!(column_after_respawn(&level(0.0, "################...#"), "100,R"), 15);
}
