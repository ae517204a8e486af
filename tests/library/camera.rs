//! The guy is always in view, unless a director has the camera look elsewhere.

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

/// A hall with a spring on each side of the start, spikes further out, and a pit at the right.
fn hall(settings: &str, rows: usize) -> String {
    let floor = format!("{0}^{0}S..@..S{0}{0}^{0}", ".".repeat(16));
    let sky = format!("{}\n", ".".repeat(floor.len())).repeat(rows);
    format!("+++\n{settings}\n+++\n{sky}{floor}\n{}", "#".repeat(floor.len() - 8))
}

/// Where he is in each view, if that isn't wholly inside it. `pace` is the ticks that the last step moved by.
fn out_of_view(stage: &ViewState, state: &GameState, pace: f32) -> Option<(Viewport, f32, Rect)> {
    let moments = VIEWPORTS.into_iter().flat_map(|viewport| [0.0, 0.5, 1.0].map(|fraction| (viewport, fraction)));
    let mut misses = moments.filter_map(|(viewport, fraction)| {
        let lag = if viewport.medium == Medium::Glyphs { 0.0 } else { pace * (1.0 - fraction) };
        let body = state.guy().body().rect().moved(-pixels(state.guy().moved) * lag);
        // He isn't followed down a pit.
        let bottom = vec2(f32::MAX, state.level().terrain().bounds().rect().max.y);
        let lens = stage.transform(state, viewport, fraction);
        let guy = lens.rect(Rect { min: body.min.min(bottom), max: body.max.min(bottom) });
        // A terminal's first and last lines are text.
        let text = if viewport.medium == Medium::Pixels { Vec2::ZERO } else { vec2(0.0, Text::CELL.y) };
        let rounding = if viewport.medium == Medium::Blocks { Text::CELL.x / 2.0 } else { 0.3 };
        let view = Rect { min: text, max: viewport.size - text }.grown(rounding);
        let fits = (guy.size() + 64.0).cmple(view.size()).all();
        let wanted = if fits { [guy.min, guy.max] } else { [guy.centre(); 2] };
        (!wanted.into_iter().all(|point| view.contains(point))).then_some((viewport, fraction, guy))
    });
    misses.next()
}

/// The ticks at which he is out of view.
fn lost_in(states: &[GameState]) -> Vec<u32> {
    let mut stage = ViewState::new(&states[0]);
    let is_lost = |pair: &&[GameState]| {
        stage.update(&pair[1], &pair[1].cues_since(&pair[0]));
        out_of_view(&stage, &pair[1], 1.0).is_some()
    };
    states.windows(2).filter(is_lost).map(|pair| pair[1].tick()).collect()
}

#[test]
fn on_a_spring_of_60_and_in_the_fall_after_it() {
    let states = play(&hall("legend.S = { kind = 'spring', height = 60 }\ntuning.max_fall = 60", 70), "18,R 400");
    assert!(states.iter().any(|state| state.guy().position.y < 15 * TILE));
    assert_eq!(lost_in(&states), [0; 0]);
}

#[test]
fn at_a_respawn_near_or_far() {
    for distance in [3, 7, 20, 29, 60] {
        let row = format!("{0}@{1}^{0}", ".".repeat(40), ".".repeat(distance));
        let states = play(&format!("{row}\n{}", "#".repeat(row.len())), "400,R");
        assert!(states.windows(2).any(|pair| pair[0].status() == Status::Dead && pair[1].status() == Status::Playing));
        assert_eq!(lost_in(&states), [0; 0], "{distance}");
    }
}

#[test]
fn a_director_may_look_away_and_then_the_camera_is_soon_back() {
    let script = "legend.D = { kind = 'director', script = ['camera 290 0', 'wait 2', 'camera'] }";
    let states = play(&format!("+++\n{script}\n+++\n@D\n{}", "#".repeat(300)), "300");
    let lost = lost_in(&states);
    assert!(lost.contains(&120) && lost.iter().all(|&tick| tick < 150), "{lost:?}");

    let mut stage = ViewState::new(&states[0]);
    states[..100].iter().for_each(|state| stage.update(state, &[]));
    let reloaded = boxhop::start(&format!("@\n{}", "#".repeat(300))).unwrap();
    stage.switch_level(&reloaded);
    assert_eq!(out_of_view(&stage, &reloaded, 0.0), None);
}

#[derive(Clone, Debug)]
enum Act {
    Hold(Buttons, usize),
    /// At this speed, for so many steps.
    Rewind(usize, usize),
    /// With the guy put in this cell, and no tick after it.
    Reload(i32, i32),
}

fn act() -> impl Strategy<Value = Act> {
    let sides = prop::sample::select(vec![Buttons::NONE, Buttons::LEFT, Buttons::RIGHT, Buttons::RIGHT]);
    let moves = prop::sample::select(vec![Buttons::NONE, Buttons::JUMP, Buttons::DASH]);
    prop_oneof![
        6 => (sides, moves, 1..90usize).prop_map(|(side, other, ticks)| Act::Hold(side | other, ticks)),
        2 => (1..=3usize, 1..60usize).prop_map(|(speed, steps)| Act::Rewind(speed, steps)),
        1 => (0..90, 0..90).prop_map(|(column, row)| Act::Reload(column, row)),
    ]
}

fn any_hall() -> impl Strategy<Value = GameState> {
    let among = |values: &[f64]| prop::sample::select(values.to_vec());
    let (speed, side) = (|| among(&[1.0, 11.25, 60.0]), || among(&[0.125, 0.875, 0.875, 4.0, 32.0]));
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
    fn at_any_tuning_through_play_rewinds_and_reloads(start in any_hall(), acts in prop::collection::vec(act(), 1..16)) {
        let (mut stage, mut past) = (ViewState::new(&start), vec![start]);
        for act in acts {
            let steps = match act {
                Act::Hold(_, steps) | Act::Rewind(_, steps) => steps,
                Act::Reload(column, row) => {
                    past = vec![GameState::starting_at(past[0].level().clone(), ivec2(column, row) * TILE)];
                    stage.switch_level(&past[0]);
                    prop_assert_eq!(out_of_view(&stage, &past[0], 0.0), None);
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
                stage.update(now, &now.cues_since(&before));
                let pace = now.tick() as f32 - before.tick() as f32;
                prop_assert_eq!(out_of_view(&stage, now, pace), None, "at tick {}", now.tick());
            }
        }
    }
}

#[test]
fn in_a_long_fall_the_landing_shows_well_before_he_gets_there() {
    let states = play(&format!("@\n{}{}", ".\n".repeat(60), format!("{}\n", "#".repeat(50)).repeat(30)), "240");
    let (mut stage, floor, mut warning) = (ViewState::new(&states[0]), 61.0 * 16.0, 0);
    for state in states.iter().skip(1).take_while(|state| !state.guy().grounded) {
        stage.update(state, &[]);
        warning += u32::from(stage.transform(state, Viewport::WINDOW, 1.0).visible_rect().max.y > floor);
    }
    assert!(warning >= 36, "{warning} ticks");
}
