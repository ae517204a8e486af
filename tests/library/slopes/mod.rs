//! Slopes, half tiles and solids off the grid.

mod checking;
mod ground;
mod laws;
mod others;
mod steep;

use crate::common;
use crate::common::drawn::{self, Drawn};
use boxhop::rules::tiles;
use boxhop::{GameState, kinds};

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

/// `more` is further lines of the legend, and then any other sections.
fn start(more: &str, grid: &str, drawn: &[Drawn]) -> GameState {
    let text = common::text(&format!("{LEGEND}\n{more}"), grid);
    drawn::start(&kinds::built_in(), &text, drawn).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Every state after the first.
fn play(start: &GameState, inputs: &str) -> Vec<GameState> {
    boxhop::play(start, inputs).unwrap().states.split_off(1)
}

fn end(start: &GameState, inputs: &str) -> GameState {
    play(start, inputs).pop().unwrap()
}

/// A room of 30 x 12 with a floor at row 11, and him on it at `column`.
fn room(column: usize) -> String {
    let air = ".".repeat(30);
    format!("{}{}@{} {}", format!("{air} ").repeat(10), &air[..column], &air[column + 1..], "#".repeat(30))
}

/// The x of his middle and the y of his feet, in tiles.
fn feet(state: &GameState) -> [f64; 2] {
    state.guy().body().feet().to_array().map(tiles)
}

/// The guy and the shapes round him, for a failure to show.
fn scene(state: &GameState) -> String {
    let near = state.guy().body().grown(boxhop::glam::IVec2::splat(boxhop::rules::TILE / 2));
    let shapes = state.level().terrain().shapes().iter().filter(|shape| shape.bounds().overlaps(near));
    shapes.fold(format!("tick {}: {:?}\n{:?}", state.tick(), state.guy().body(), state.guy()), |all, shape| {
        format!("{all}\n{shape:?}")
    })
}

/// He is on the ground in every tick, and goes across at his own speed.
#[track_caller]
fn assert_smooth(states: &[GameState]) {
    for pair in states.windows(2) {
        let [before, guy] = [pair[0].guy(), pair[1].guy()];
        let keeps_speed = guy.moved.x == guy.velocity.x && guy.velocity.x.abs() >= before.velocity.x.abs();
        assert!(guy.grounded && keeps_speed && guy.moved.x != 0, "{}", scene(&pair[1]));
    }
}
