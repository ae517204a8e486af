//! Kinds that are written as tables, the ready kinds, and health and the attacks.

mod blocks;
mod checking;
mod combat;
mod mistakes;
mod words;

use boxhop::{Entity, GameState, Problem};

/// The ready kinds that the tests place, by their glyphs.
const LEGEND: &str = "[legend]\nf = 'flyer'\nh = 'hopper'\ns = 'spiny'\nc = 'cannon'\nt = 'timed_spikes'\nB = 'brick'\n\
                      P = 'prize'\nN = 'blink_on'\nF = 'blink_off'\nL = 'lever'\nR = 'red_block'\nU = 'blue_block'\nZ = 'boss'\n";

/// Reads a level with these `settings`, in which spaces part the rows of `grid`. `legend` adds lines to the legend.
fn try_start(settings: &str, legend: &str, grid: &str) -> Result<GameState, Problem> {
    let rows: Vec<&str> = grid.split_whitespace().collect();
    boxhop::start(&format!("+++\n{settings}\n{LEGEND}{legend}\n+++\n{}\n", rows.join("\n")))
}

#[track_caller]
fn start(settings: &str, legend: &str, grid: &str) -> GameState {
    try_start(settings, legend, grid).unwrap_or_else(|problem| panic!("{problem}"))
}

/// Starts a level in which `X` is a kind called `thing` that has these `states` and other `keys`.
#[track_caller]
fn with_thing(states: &str, keys: &str, grid: &str) -> GameState {
    start(&format!("[kinds.thing]\n{keys}\nstates = '''\n{states}\n'''"), "X = 'thing'", grid)
}

/// Returns the state after `inputs`, which are lines of a replay with spaces between them.
#[track_caller]
fn after(start: &GameState, inputs: &str) -> GameState {
    boxhop::play(start, &inputs.replace(' ', "\n")).unwrap().end().clone()
}

/// Returns the body of the first thing of `kind`.
#[track_caller]
fn first(state: &GameState, kind: &str) -> Entity {
    *state.of_kind(kind).next().expect(kind)
}

fn state_of(state: &GameState, kind: &str) -> String {
    first(state, kind).mode.to_string()
}
