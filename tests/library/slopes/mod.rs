//! Slopes, half tiles and solids off the grid.

mod checking;
mod ground;
mod laws;
mod others;
mod steep;

use std::fmt::Write;

use boxhop::glam::{DVec2, IVec2, dvec2};
use boxhop::rules::{TILE, tiles};
use boxhop::{GameState, kinds};

use crate::common;
use crate::common::drawn::{self, Drawn};

/// Gentle slopes both ways, a half tile, sloping roofs, and one-way slopes.
const LEGEND: &str = "[legend]
a = { kind = 'slope', left = 0, right = 0.5 }
b = { kind = 'slope', left = 0.5, right = 1 }
c = { kind = 'slope', left = 1, right = 0.5 }
d = { kind = 'slope', left = 0.5, right = 0 }
_ = { kind = 'slope', left = 0.5, right = 0.5 }
v = { kind = 'slope', left = 0, right = 1, ceiling = true }
w = { kind = 'slope', left = 1, right = 0, ceiling = true }
u = { kind = 'slope', left = 0, right = 1, oneway = true }
n = { kind = 'slope', left = 1, right = 0, oneway = true }
X = 'crate'";

/// The y of the floor of an [`empty_room`], in tiles.
const FLOOR: f64 = 11.0;
/// The height of a full jump with the default tuning, in tiles.
const JUMP_HEIGHT: f64 = 3.25;
/// The player's size with the default tuning, in tiles.
const BODY: DVec2 = dvec2(0.75, 0.875);

/// Starts the level `grid`, with the polygons and lines of `drawn` added to it. `more_settings` goes after [`LEGEND`], so
/// it may hold further lines of the legend and then other sections.
fn start(more_settings: &str, grid: &str, drawn: &[Drawn]) -> GameState {
    let text = common::text(&format!("{LEGEND}\n{more_settings}"), grid);
    drawn::start(&kinds::built_in(), &text, drawn).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Plays `inputs`, which are replay lines such as `"30,R 5,J"`, and returns the state after each tick.
fn play(start: &GameState, inputs: &str) -> Vec<GameState> {
    boxhop::play(start, inputs).unwrap().states.split_off(1)
}

/// Plays `inputs`, which are replay lines such as `"30,R 5,J"`, and returns the last state.
fn end(start: &GameState, inputs: &str) -> GameState {
    play(start, inputs).pop().unwrap()
}

/// Returns the grid of an empty room of 30 x 12 cells, with the player standing on its floor in `column`.
fn empty_room(column: usize) -> String {
    let air = ".".repeat(30);
    let rows_of_air = format!("{air} ").repeat(10);
    format!("{rows_of_air}{}@{} {}", &air[..column], &air[column + 1..], "#".repeat(30))
}

/// Returns the middle of the bottom of the player, in tiles.
fn feet(state: &GameState) -> DVec2 {
    let feet = state.guy().body().feet();
    dvec2(tiles(feet.x), tiles(feet.y))
}

/// Describes the player and the shapes near them, for the message of a failed assertion.
fn surroundings(state: &GameState) -> String {
    let guy = state.guy();
    let near = guy.body().grown(IVec2::splat(TILE / 2));
    let mut text = format!("tick {}: {:?}\n{guy:?}", state.tick(), guy.body());
    for shape in state.level().terrain().shapes() {
        if shape.bounds().overlaps(near) {
            write!(text, "\n{shape:?}").unwrap();
        }
    }
    text
}

/// Asserts that in each of `states` after the first, the player is on the ground and moves sideways at their own speed,
/// which never drops.
#[track_caller]
fn assert_runs_smoothly(states: &[GameState]) {
    for pair in states.windows(2) {
        let before = pair[0].guy();
        let guy = pair[1].guy();
        let keeps_speed = guy.moved.x == guy.velocity.x && guy.velocity.x.abs() >= before.velocity.x.abs();
        assert!(guy.grounded && keeps_speed && guy.moved.x != 0, "{}", surroundings(&pair[1]));
    }
}
