//! Each built-in kind, and how kinds affect each other, through the public API. This file holds the helpers.

mod crates;
mod directors;
mod doors;
mod enemies;
mod from_rust;
mod mail;
mod parameter_tables;
mod platforms;
mod portals;
mod powers;
mod progress;
mod springs;
mod terrain;

use boxhop::engine::{Drawable, Viewport};
use boxhop::rules::{Area, Cue, Kind, Mail, Mode, Part, Solidity, TILE, tiles};
use boxhop::{Buttons, Entity, GameState, Scene, Status, Story, kinds, update_guy};

use crate::common::{self, end, play, play_with, text};

/// The legend that [`play_with_usual_legend`] gives every level.
const LEGEND: &str = "[legend]\nX = 'crate'\nD = 'door'\nk = 'key'\ns = 'switch'\n_ = { kind = 'switch', held = true }\n\
                      r = { kind = 'refill', back = 1 }\nI = 'ice'\n'~' = 'water'\n'>' = 'conveyor'\n'<' = { kind = 'conveyor', speed = -9 }";

/// Plays `inputs` in a level whose `grid` has its rows separated by spaces. The lines of `more_settings` follow [`LEGEND`], so
/// they can add to it and then begin a `[tuning]`.
fn play_with_usual_legend(more_settings: &str, grid: &str, inputs: &str) -> Story {
    common::story(&format!("{LEGEND}\n{more_settings}"), grid, inputs)
}

/// Returns a level that has the given `legend` lines above its `grid`.
fn level_with_legend(legend: &str, grid: &str) -> String {
    format!("+++\n[legend]\n{legend}\n+++\n{grid}")
}

/// Returns the first entity of the named `kind`, and panics if there is none.
fn first_of_kind<'a>(kind: &str, state: &'a GameState) -> &'a Entity {
    state.of_kind(kind).next().unwrap()
}

/// Returns the name of the mode of the first entity of the named `kind`.
fn mode_of(kind: &str, state: &GameState) -> String {
    first_of_kind(kind, state).mode.to_string()
}

/// Returns the x of the left side of `entity`, in tiles.
fn left_edge(entity: &Entity) -> f64 {
    tiles(entity.position.x)
}

/// Returns the y of the bottom of `entity`, in tiles from the top of the level.
fn bottom_edge(entity: &Entity) -> f64 {
    tiles(entity.body().max.y)
}

/// Returns the y of the player's feet, in tiles from the top of the level.
fn feet_y(state: &GameState) -> f64 {
    bottom_edge(state.guy())
}

/// Returns the y of the player's feet at their highest in `states`, in tiles from the top of the level.
fn highest_feet_y(states: &[GameState]) -> f64 {
    states.iter().map(feet_y).fold(f64::MAX, f64::min)
}

/// Returns every cue that is given in the course of `states`, in order.
fn all_cues(states: &[GameState]) -> Vec<Cue> {
    states.array_windows().flat_map(|[before, after]| after.cues_since(before)).map(|(cue, _)| cue).collect()
}

/// Returns all the text that is drawn for `state`, with a `|` after each piece.
fn text_on_screen(state: &GameState) -> String {
    let picture = boxhop::view(state, &boxhop::show::ViewState::new(state), Viewport::WINDOW, 1.0);
    let mut all_text = String::new();
    for shape in &picture.shapes {
        if let Drawable::Text(piece) = shape {
            all_text += &piece.text;
            all_text.push('|');
        }
    }
    all_text
}
