//! What holds at any speed, among moving solids, and after any death.

mod belts;
mod high_speed;
mod jump_buffer;
mod mail;
mod many_crates;
mod portals;
mod respawn_points;
mod rooms;
mod safe_respawns;
mod solids;
mod start;

use boxhop::GameState;
use boxhop::rules::TILE;

/// Returns a legend in which `D` is a door and `P` is a platform with these `parameters`.
fn platform_legend(parameters: &str) -> String {
    format!("[legend]\nD = 'door'\nP = {{ kind = 'platform', {parameters} }}")
}

/// Returns the column that the middle of the player is in.
fn player_column(state: &GameState) -> i32 {
    state.guy().body().centre().x / TILE
}
