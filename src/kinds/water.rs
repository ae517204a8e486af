//! Water: terrain in which the player sinks slowly. Jump makes a swimming stroke, or a full jump at the surface.

use glam::{IVec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::{
    Burst, Cue, Guy, Hue, Kind, Material, Mode, Moves, Note, Pen, Placement, Problem, Reach, TILE, Tile, When, approach,
};

const SWIM: Mode = Mode::new("swim");
const WATER: Color = Color::hex(0x2f8fff);
const SPLASH: Cue = Cue::new("splash", &[Note::hiss(3500, 700, 260).loud(25), Note::sine(300, 110, 120)])
    .with(Burst::sparks(Hue::Guy, 12, 22).weight(14));
const STROKE: Cue =
    Cue::new("stroke", &[Note::sine(220, 480, 90).loud(25), Note::sine(330, 700, 70).after(60).loud(12)])
        .with(Burst::sparks(Hue::Guy, 4, 7).weight(-4));

// Speeds in tiles a second.
const STROKE_SPEED: f64 = 9.0;
const SINK_SPEED: f64 = 3.0;
const DIVE_SPEED: f64 = 8.0;
/// Gravity under water, in tiles a second per second.
const GRAVITY: f64 = 20.0;

/// How fast the player moves in water, in units a tick. No speed is more than the matching speed out of water.
#[derive(Clone, Copy)]
struct SwimSpeeds {
    sideways: i32,
    /// Upward, just after a stroke.
    stroke: i32,
    /// Downward, with no button held.
    sink: i32,
    /// Downward, with Down held.
    dive: i32,
    /// The downward speed gained in each tick.
    gravity: i32,
}

/// Returns the `water` kind.
pub fn kind() -> Kind {
    Kind::terrain("water", &[], Tile::Empty, build_water).describe("The player sinks slowly in it, and jumps to swim.")
}

/// Builds the water material: how it is drawn, and the swimming moves that the player has while in it. No swimming
/// speed is more than the level's matching speed out of water.
fn build_water(place: &Placement) -> Result<Material, Problem> {
    let tuning = place.tuning;
    let speeds = SwimSpeeds {
        sideways: tuning.run_speed * 3 / 5,
        stroke: place.per_tick(STROKE_SPEED).min(tuning.jump_speed),
        sink: place.per_tick(SINK_SPEED).min(tuning.max_fall),
        dive: place.per_tick(DIVE_SPEED).min(tuning.max_fall),
        gravity: place.per_tick(GRAVITY / f64::from(tuning.ticks_per_second)).max(1),
    };
    let moves = Moves::new()
        .posts_no_mail()
        .on(When::Start, |guy| guy.refill())
        .on(When::Move, move |guy| swim(guy, speeds))
        .on(When::Jump, move |guy| stroke_or_leap(guy, speeds))
        // For `check`: the time spent swimming makes no difference, and the player can swim anywhere in water.
        .horizon(SWIM, 0)
        .reach(|_| Reach::nothing().swims());
    Ok(Material::new(draw_water).gives(moves))
}

/// Returns whether the player is at the surface of the water: there is open air a little above their head.
fn is_at_surface(guy: &Guy) -> bool {
    let above = guy.body().moved(IVec2::NEG_Y * (guy.size.y / 2 + TILE / 2));
    // Water is a material, and 0 means that there is none.
    let has_material_above = guy.scene.terrain().material_around(above, guy.forward()) != 0;
    !has_material_above && !guy.scene.is_wall(above)
}

/// Sets the player's velocity for one tick in water: drag slows them to swimming speed, and they sink gently. A player who
/// is jumping out at the surface is left alone.
fn swim(guy: &mut Guy, speeds: SwimSpeeds) {
    if guy.is_jumping() && guy.velocity.y < 0 && is_at_surface(guy) {
        return;
    }
    let has_fallen_in = guy.mode != SWIM && guy.last_velocity.y > speeds.sink;
    if has_fallen_in {
        guy.cue(SPLASH);
    }
    guy.set_speed(apply_drag(guy.velocity.x, -speeds.sideways, speeds.sideways));

    // Starting from `last_velocity` discards the normal gravity that this tick has already applied.
    let sink_speed = if guy.held.down() > 0 { speeds.dive } else { speeds.sink };
    let vertical_speed = apply_drag(guy.last_velocity.y, -speeds.stroke, sink_speed);
    guy.velocity.y = approach(vertical_speed, sink_speed, speeds.gravity);
    guy.pose = Some(SWIM);
}

/// Removes two thirds of the amount by which `speed` lies outside `min..=max`.
fn apply_drag(speed: i32, min: i32, max: i32) -> i32 {
    (2 * speed.clamp(min, max) + speed) / 3
}

/// Handles a press of jump in water: a full jump at the surface, or an upward stroke below it.
fn stroke_or_leap(guy: &mut Guy, speeds: SwimSpeeds) {
    if is_at_surface(guy) {
        guy.leap(Mode::JUMP, guy.tuning.jump_speed);
        guy.cue(SPLASH);
    } else {
        guy.leap(SWIM, speeds.stroke);
        guy.pose = Some(SWIM);
        guy.cue(STROKE);
    }
}

/// Draws one cell of water. A cell at the surface is drawn as four strips whose tops ripple.
fn draw_water(cell: Rect, is_top: bool, pen: &mut Pen) {
    if !is_top {
        pen.fill(cell, WATER.faded(0.42));
        return;
    }
    for strip in 0..4 {
        let left = cell.min.x + 4.0 * strip as f32;
        let top = cell.min.y + 1.5 + (pen.clock() * 3.0 + left * 0.25).sin();
        pen.fill(Rect { min: vec2(left, top), max: vec2(left + 4.0, cell.max.y) }, WATER.faded(0.42));
        let foam = Rect::new(left, top, 4.0, 1.5);
        pen.fill(foam, WATER.mix(Color::WHITE, 0.7).faded(0.85));
    }
}
