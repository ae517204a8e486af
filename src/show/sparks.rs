//! Sparks and dust, as entities of the component store.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::noise::noise;
use crate::engine::ecs::{Component, World};
use crate::engine::{Color, Picture, Rect};
use crate::rules::{Cue, Entity, GameState, Palette, pixels};

/// However many things happen at once, sparks can't slow the frame.
const MOST: usize = 2000;

#[derive(Clone, Copy)]
struct Position(Vec2);
#[derive(Clone, Copy)]
struct Velocity(Vec2);
/// From 1 down to 0, by the second number each tick.
#[derive(Clone, Copy)]
struct Life(f32, f32);
#[derive(Clone, Copy)]
struct Grain {
    color: Color,
    size: f32,
    weight: f32,
}

impl Component for Position {}
impl Component for Velocity {}
impl Component for Life {}
impl Component for Grain {}

struct Burst {
    count: i32,
    /// The fastest that one flies, across and down.
    speed: Vec2,
    ticks: f32,
    grain: Grain,
    from_feet: bool,
}

fn burst(cue: Cue, palette: &Palette) -> Burst {
    let dust = |count, across| {
        let grain = Grain { color: palette.guy.faded(0.75), size: 3.5, weight: -0.015 };
        Burst { count, speed: vec2(across, 0.5), ticks: 22.0, grain, from_feet: true }
    };
    let sparks = |count, speed, color, size, weight| {
        let grain = Grain { color, size, weight };
        Burst { count, speed: Vec2::splat(speed), ticks: 20.0 + count as f32, grain, from_feet: false }
    };
    match cue {
        Cue::Jump => dust(5, 1.0),
        Cue::Land => dust(8, 1.7),
        Cue::Spring => dust(8, 2.0),
        Cue::Dash => sparks(8, 1.6, palette.accent, 3.0, 0.0),
        Cue::Coin => sparks(8, 2.2, palette.gold, 3.0, 0.03),
        Cue::Key | Cue::Door => sparks(18, 3.0, palette.gold, 3.5, 0.03),
        Cue::Checkpoint => sparks(12, 2.2, palette.accent, 3.0, -0.03),
        Cue::Stomp => sparks(12, 2.8, palette.danger, 4.0, 0.12),
        Cue::Shot => sparks(5, 1.8, palette.danger, 2.5, 0.0),
        Cue::Crumble => sparks(6, 1.2, palette.edge, 2.5, 0.15),
        Cue::Death => sparks(22, 5.0, palette.guy, 5.5, 0.06),
        Cue::Win => sparks(48, 6.0, palette.gold, 4.5, 0.05),
    }
}

#[derive(Clone, Default)]
pub struct Sparks(World);

impl Sparks {
    pub fn step(&mut self, state: &GameState, cues: &[(Cue, Entity)]) {
        self.0.cmap(|(Velocity(velocity), grain): (_, Grain)| Velocity(velocity * 0.92 + Vec2::Y * grain.weight));
        self.0.cmap(|(Position(position), Velocity(velocity))| Position(position + velocity));
        self.0.cmap(|Life(left, each_tick)| Life(left - each_tick, each_tick));
        self.0.despawn_if(|Life(left, _)| left <= 0.0);

        let (palette, guy) = (&state.level().spec().look.palette, state.guy());
        if palette.is_plain() {
            return;
        }
        for (cue, entity) in cues {
            self.spawn(&burst(*cue, palette), entity, state.tick());
        }
        let running = guy.grounded && guy.velocity.x.abs() >= state.level().tuning().run_speed;
        if running && state.tick().is_multiple_of(7) {
            self.spawn(&Burst { count: 1, ..burst(Cue::Jump, palette) }, guy, state.tick());
        }
    }

    fn spawn(&mut self, burst: &Burst, from: &Entity, tick: u32) {
        let origin = pixels(if burst.from_feet {
            from.body().feet() - from.moved * i32::from(!from.grounded)
        } else {
            from.body().centre()
        });
        for index in 0..burst.count.min(MOST.saturating_sub(self.0.len()) as i32) {
            let random = |purpose: i32| noise(tick.cast_signed(), 3 * index + purpose);
            let heading = Vec2::from_angle(TAU * (index as f32 + random(0)) / burst.count as f32);
            let heading = if burst.from_feet { vec2(heading.x, -heading.y.abs()) } else { heading };
            let life = Life(1.0, 1.0 / (burst.ticks * (0.6 + 0.4 * random(1))));
            self.0.spawn((
                Position(origin),
                Velocity(heading * burst.speed * (0.4 + 0.6 * random(2))),
                life,
                burst.grain,
            ));
        }
    }

    pub fn draw(&self, picture: Picture, fraction: f32) -> Picture {
        self.0.fold_draw(picture, |picture, spark: (Position, Velocity, Life, Grain)| {
            let (Position(at), Velocity(velocity), Life(left, _), Grain { color, size, .. }) = spark;
            picture.fill(Rect::around(at - velocity * (1.0 - fraction), Vec2::splat(size * left.sqrt())), color);
        })
    }
}
