//! Checks that the player is always in view, unless a director points the camera elsewhere.

use crate::common::{play, seeded};
use boxhop::engine::{Medium, Rect, Text, Viewport};
use boxhop::glam::{Vec2, ivec2, vec2};
use boxhop::rules::{TILE, pixels};
use boxhop::show::ViewState;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;

const VIEWPORTS: [Viewport; 6] = [
    Viewport::WINDOW,
    Viewport { size: vec2(480.0, 270.0), medium: Medium::Pixels },
    Viewport { size: vec2(480.0, 900.0), medium: Medium::Pixels },
    Viewport { size: vec2(480.0, 256.0), medium: Medium::Blocks },
    Viewport { size: vec2(1600.0, 272.0), medium: Medium::Blocks },
    Viewport { size: vec2(480.0, 256.0), medium: Medium::Glyphs },
];

/// Returns the text of a level with the given `settings` and `rows` of sky. It has a spring `S` on each side of the
/// start, spikes further out, and a pit at the right.
fn hall(settings: &str, rows: usize) -> String {
    let floor = format!("{0}^{0}S..@..S{0}{0}^{0}", ".".repeat(16));
    let sky = format!("{}\n", ".".repeat(floor.len())).repeat(rows);
    format!("+++\n{settings}\n+++\n{sky}{floor}\n{}", "#".repeat(floor.len() - 8))
}

/// Looks for a viewport and a moment between ticks at which the player is not wholly on the screen. Returns the first
/// such viewport and fraction, with where the player is drawn. `ticks_moved` is how far the last update moved the run.
fn out_of_view(view_state: &ViewState, state: &GameState, ticks_moved: f32) -> Option<(Viewport, f32, Rect)> {
    for viewport in VIEWPORTS {
        for fraction in [0.0, 0.5, 1.0] {
            let ticks_behind = if viewport.medium == Medium::Glyphs { 0.0 } else { ticks_moved * (1.0 - fraction) };
            let body = state.guy().body().rect().moved(-pixels(state.guy().moved) * ticks_behind);
            // The camera does not follow the player down a pit, so the body is cut off at the bottom of the level.
            let bottom = vec2(f32::MAX, state.level().terrain().bounds().rect().max.y);
            let body = Rect { min: body.min.min(bottom), max: body.max.min(bottom) };
            let on_screen = view_state.transform(state, viewport, fraction).rect(body);
            if !is_visible(on_screen, viewport) {
                return Some((viewport, fraction, on_screen));
            }
        }
    }
    None
}

/// Returns whether the player's `body`, in picture units, is all inside `viewport`. If it is too large to fit, its
/// centre must be.
fn is_visible(body: Rect, viewport: Viewport) -> bool {
    // A terminal's first and last lines are covered by text.
    let text_line = if viewport.medium == Medium::Pixels { Vec2::ZERO } else { vec2(0.0, Text::CELL.y) };
    let rounding = if viewport.medium == Medium::Blocks { Text::CELL.x / 2.0 } else { 0.3 };
    let view = Rect { min: text_line, max: viewport.size - text_line }.grown(rounding);
    let fits = (body.size() + 64.0).cmple(view.size()).all();
    if fits { view.contains(body.min) && view.contains(body.max) } else { view.contains(body.centre()) }
}

/// Lets a camera follow the run made of `states`, and lists the ticks at which the player is out of view.
fn ticks_out_of_view(states: &[GameState]) -> Vec<u32> {
    let mut view_state = ViewState::new(&states[0]);
    let mut ticks = Vec::new();
    for (previous, state) in states.iter().zip(&states[1..]) {
        view_state.update(state, &state.cues_since(previous));
        if out_of_view(&view_state, state, 1.0).is_some() {
            ticks.push(state.tick());
        }
    }
    ticks
}

#[test]
fn the_player_stays_in_view_on_a_60_tile_spring_and_in_the_fall_after_it() {
    let states = play(&hall("legend.S = { kind = 'spring', height = 60 }\ntuning.max_fall = 60", 70), "18,R 400");
    assert!(states.iter().any(|state| state.guy().position.y < 15 * TILE));
    assert_eq!(ticks_out_of_view(&states), [0; 0]);
}

#[test]
fn the_player_stays_in_view_at_a_respawn_near_or_far() {
    for distance in [3, 7, 20, 29, 60] {
        let row = format!("{0}@{1}^{0}", ".".repeat(40), ".".repeat(distance));
        let states = play(&format!("{row}\n{}", "#".repeat(row.len())), "400,R");
        assert!(states.windows(2).any(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing));
        assert_eq!(ticks_out_of_view(&states), [0; 0], "{distance}");
    }
}

#[test]
fn the_camera_returns_soon_after_a_director_looks_away_and_at_once_on_a_reload() {
    let script = "legend.D = { kind = 'director', script = ['camera 290 0', 'wait 2', 'camera'] }";
    let states = play(&format!("+++\n{script}\n+++\n@D\n{}", "#".repeat(300)), "300");
    let lost = ticks_out_of_view(&states);
    assert!(lost.contains(&120) && lost.iter().all(|&tick| tick < 150), "{lost:?}");

    let mut view_state = ViewState::new(&states[0]);
    for state in &states[..100] {
        view_state.update(state, &[]);
    }
    let reloaded = boxhop::start(&format!("@\n{}", "#".repeat(300))).unwrap();
    view_state.switch_level(&reloaded);
    assert_eq!(out_of_view(&view_state, &reloaded, 0.0), None);
}

/// Something that a random test does to a run.
#[derive(Clone, Debug)]
enum Act {
    /// Holds these buttons for this many ticks.
    Hold(Buttons, usize),
    /// Rewinds at this many ticks a step, for this many steps.
    Rewind(usize, usize),
    /// Reloads the level with the player at this column and row, and runs no tick afterwards.
    Reload(i32, i32),
}

/// Generates a random act. Most of them hold buttons.
fn any_act() -> impl Strategy<Value = Act> {
    let sides = prop::sample::select(vec![Buttons::NONE, Buttons::LEFT, Buttons::RIGHT, Buttons::RIGHT]);
    let moves = prop::sample::select(vec![Buttons::NONE, Buttons::JUMP, Buttons::DASH]);
    prop_oneof![
        6 => (sides, moves, 1..90usize).prop_map(|(side, other, ticks)| Act::Hold(side | other, ticks)),
        2 => (1..=3usize, 1..60usize).prop_map(|(speed, steps)| Act::Rewind(speed, steps)),
        1 => (0..90, 0..90).prop_map(|(column, row)| Act::Reload(column, row)),
    ]
}

/// Generates the start of a [`hall`] with extreme speeds, jumps, body sizes and springs.
fn any_hall() -> impl Strategy<Value = GameState> {
    let among = |values: &[f64]| prop::sample::select(values.to_vec());
    let speed = || among(&[1.0, 11.25, 60.0]);
    let side = || among(&[0.125, 0.875, 0.875, 4.0, 32.0]);
    let jump = (among(&[0.25, 3.25, 20.0, 64.0]), among(&[0.05, 0.35, 3.0]));
    let parts = (speed(), speed(), jump, [side(), side()], among(&[6.0, 64.0]), 3..90usize);
    parts.prop_filter_map("the tuning is refused", |(run, fall, (height, time), body, spring, rows)| {
        let settings = format!(
            "legend.S = {{ kind = 'spring', height = {spring} }}\n[tuning]\nrun_speed = {run}\nmax_fall = {fall}\n\
             jump_height = {height}\njump_time = {time}\nbody = {body:?}\ndash = true\nwall_jump = true"
        );
        boxhop::start(&hall(&settings, rows)).ok()
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_player_stays_in_view_at_any_tuning_through_play_rewinds_and_reloads(start in any_hall(), acts in prop::collection::vec(any_act(), 1..16)) {
        let mut view_state = ViewState::new(&start);
        let mut past = vec![start];
        for act in acts {
            let steps = match act {
                Act::Hold(_, steps) | Act::Rewind(_, steps) => steps,
                Act::Reload(column, row) => {
                    past = vec![GameState::starting_at(past[0].level().clone(), ivec2(column, row) * TILE)];
                    view_state.switch_level(&past[0]);
                    prop_assert_eq!(out_of_view(&view_state, &past[0], 0.0), None);
                    continue;
                }
            };
            for _ in 0..steps {
                let before = past[past.len() - 1].clone();
                match act {
                    Act::Rewind(speed, _) => past.truncate(past.len().saturating_sub(speed).max(1)),
                    Act::Hold(buttons, _) => past.push(step_with(&before, buttons)),
                    Act::Reload(..) => {}
                }
                let now = &past[past.len() - 1];
                view_state.update(now, &now.cues_since(&before));
                let ticks_moved = now.tick() as f32 - before.tick() as f32;
                prop_assert_eq!(out_of_view(&view_state, now, ticks_moved), None, "at tick {}", now.tick());
            }
        }
    }
}

#[test]
fn in_a_long_fall_the_landing_shows_well_before_the_player_gets_there() {
    let states = play(&format!("@\n{}{}", ".\n".repeat(60), format!("{}\n", "#".repeat(50)).repeat(30)), "240");
    let mut view_state = ViewState::new(&states[0]);
    let floor = 61.0 * 16.0;
    let mut ticks_with_floor_in_view = 0;
    for state in states.iter().skip(1).take_while(|state| !state.guy().grounded) {
        view_state.update(state, &[]);
        ticks_with_floor_in_view +=
            u32::from(view_state.transform(state, Viewport::WINDOW, 1.0).visible_rect().max.y > floor);
    }
    assert!(ticks_with_floor_in_view >= 36, "{ticks_with_floor_in_view} ticks");
}
