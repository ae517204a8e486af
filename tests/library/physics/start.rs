//! How the player is placed at the start of a run.

use boxhop::GameState;
use boxhop::glam::ivec2;
use boxhop::rules::TILE;

use super::platform_legend;
use crate::common::{end, text};

#[test]
fn the_player_starts_grounded_only_where_something_holds_them_up() {
    for (grid, is_grounded) in [("@.. ###", true), ("@.. ===", true), ("@.. P..", true), ("@.. ... ###", false)] {
        let start = end(&text(&platform_legend(""), grid), "0");
        assert_eq!(start.guy().grounded, is_grounded, "{grid}");
    }

    let level = end("@...\n#..#", "0").level().clone();
    for (column, is_grounded) in [(1, false), (3, true)] {
        let start = GameState::starting_at(level.clone(), ivec2(column * TILE + TILE / 2, TILE));
        assert_eq!(start.guy().grounded, is_grounded, "column {column}");
    }
}

#[test]
fn a_start_on_spikes_is_moved_off_them_with_a_note() {
    let last = end(&text("start = [1, 0]", "#^... #####"), "99");
    assert_eq!(last.deaths(), 0);
    assert!(last.level().notes().any(|note| note.contains("on spikes")));
}
