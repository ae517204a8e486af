//! Particles of sparks and dust, kept in the entity-component store. Lengths are in level pixels, and times are in
//! ticks.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::noise::noise;
use crate::engine::ecs::{Component, World};
use crate::engine::{Color, Picture, Rect};
use crate::rules::{Burst, Cue, Entity, GameState, Hue, Palette, pixels};

/// The most particles at once, so that they cannot slow a frame down however much happens.
const MAX_PARTICLES: usize = 2000;
/// The fraction of its velocity that a particle keeps from one tick to the next.
const DRAG: f32 = 0.92;
/// A player who is running at full speed kicks up dust once in this many ticks.
const FOOTSTEP_TICKS: u32 = 7;

#[derive(Clone, Copy)]
struct Position(Vec2);

#[derive(Clone, Copy)]
struct Velocity(Vec2);

/// How much longer a particle lasts.
#[derive(Clone, Copy)]
struct Lifetime {
    /// Goes from 1 when the particle appears to 0 when it disappears.
    remaining: f32,
    lost_per_tick: f32,
}

/// The properties of a particle that never change.
#[derive(Clone, Copy)]
struct ParticleStyle {
    color: Color,
    size: f32,
    /// The downward acceleration. It is negative for dust, which rises.
    gravity: f32,
}

impl Component for Position {}
impl Component for Velocity {}
impl Component for Lifetime {}
impl Component for ParticleStyle {}

impl ParticleStyle {
    /// Returns the colour, size and gravity of the particles in `burst`, a puff of dust or a spray of sparks. A burst
    /// with no hue is dust. Sparks are larger in a faster burst.
    fn new(burst: Burst, palette: &Palette) -> Self {
        let color = match burst.hue {
            None => palette.guy.faded(0.75),
            Some(Hue::Edge) => palette.edge,
            Some(Hue::Danger) => palette.danger,
            Some(Hue::Gold) => palette.gold,
            Some(Hue::Accent) => palette.accent,
            Some(Hue::Guy) => palette.guy,
        };
        let size = if burst.hue.is_none() { 3.5 } else { (2.0 + f32::from(burst.speed) / 18.0).min(5.0) };
        Self { color, size, gravity: f32::from(burst.weight) / 100.0 }
    }
}

/// All the particles of one run.
#[derive(Clone, Default)]
pub struct Sparks {
    world: World,
}

impl Sparks {
    /// Moves and ages every particle by one tick, and then adds new ones.
    ///
    /// `cues` are the events of the tick that led to `state`, such as a coin being collected, each with the entity that
    /// caused it. Some give off a burst of particles. A running player also kicks up dust. A level with a plain
    /// palette, which is drawn as bare rectangles, gets no particles.
    pub fn step(&mut self, state: &GameState, cues: &[(Cue, Entity)]) {
        let world = &mut self.world;
        world.cmap(|(Velocity(velocity), style): (_, ParticleStyle)| {
            Velocity(velocity * DRAG + Vec2::Y * style.gravity)
        });
        world.cmap(|(Position(position), Velocity(velocity))| Position(position + velocity));
        world.cmap(|life: Lifetime| Lifetime { remaining: life.remaining - life.lost_per_tick, ..life });
        world.despawn_if(|life: Lifetime| life.remaining <= 0.0);

        let palette = &state.level().spec().look.palette;
        if palette.is_plain() {
            return;
        }
        for (cue, entity) in cues {
            if let Some(burst) = cue.burst {
                self.spawn_burst(burst, palette, entity, state.tick());
            }
        }
        let guy = state.guy();
        let is_running = guy.grounded && guy.velocity.x.abs() >= state.level().tuning().run_speed;
        if is_running && state.tick().is_multiple_of(FOOTSTEP_TICKS) {
            self.spawn_burst(Burst::dust(1, 10), palette, guy, state.tick());
        }
    }

    /// Adds the particles of one `burst`. Sparks fly in all directions from the centre of `source`, and dust spreads
    /// sideways and a little upward from its feet. `tick` seeds the random variation.
    fn spawn_burst(&mut self, burst: Burst, palette: &Palette, source: &Entity, tick: u32) {
        let is_dust = burst.hue.is_none();
        let max_speed = f32::from(burst.speed) / 10.0;
        let max_velocity = if is_dust { vec2(max_speed, 0.5) } else { Vec2::splat(max_speed) };
        let max_ticks = if is_dust { 22.0 } else { 20.0 + f32::from(burst.count) };
        let origin = if !is_dust {
            source.body().centre()
        } else if source.grounded {
            source.body().feet()
        } else {
            // The source has just jumped, and the dust belongs on the ground that it left.
            source.body().feet() - source.moved
        };

        let count = usize::from(burst.count).min(MAX_PARTICLES.saturating_sub(self.world.len()));
        for index in 0..count as i32 {
            let random = |stream: i32| noise(tick.cast_signed(), 3 * index + stream);
            // Each particle gets its own slice of the circle, so that the burst is even.
            let mut direction = Vec2::from_angle(TAU * (index as f32 + random(0)) / f32::from(burst.count));
            if is_dust {
                direction.y = -direction.y.abs();
            }
            let lifetime = Lifetime { remaining: 1.0, lost_per_tick: 1.0 / (max_ticks * (0.6 + 0.4 * random(1))) };
            let velocity = direction * max_velocity * (0.4 + 0.6 * random(2));
            self.world.spawn((
                Position(pixels(origin)),
                Velocity(velocity),
                lifetime,
                ParticleStyle::new(burst, palette),
            ));
        }
    }

    /// Adds the particles to `picture`. They shrink as they age.
    ///
    /// `tick_fraction` places them between ticks: 0 is the previous tick, and 1 is the current one.
    pub fn draw(&self, picture: Picture, tick_fraction: f32) -> Picture {
        self.world.fold_draw(picture, |picture, particle: (Position, Velocity, Lifetime, ParticleStyle)| {
            let (Position(position), Velocity(velocity), lifetime, style) = particle;
            let centre = position - velocity * (1.0 - tick_fraction);
            picture.fill(Rect::around(centre, Vec2::splat(style.size * lifetime.remaining.sqrt())), style.color);
        })
    }
}
