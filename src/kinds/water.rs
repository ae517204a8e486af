//! Terrain that the guy swims in. He sinks slowly, jump is a stroke, and at the surface it is a leap.

use glam::{IVec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::{Burst, Cue, Guy, Hue, Kind, Material, Mode, Moves, Note, Pen, Reach, TILE, Tile, When, approach};

const SWIM: Mode = Mode::new("swim");
const WATER: Color = Color::hex(0x2f8fff);
const SPLASH: Cue = Cue::new("splash", &[Note::hiss(3500, 700, 260).loud(25), Note::sine(300, 110, 120)])
    .with(Burst::sparks(Hue::Guy, 12, 22).weight(14));
const STROKE: Cue =
    Cue::new("stroke", &[Note::sine(220, 480, 90).loud(25), Note::sine(330, 700, 70).after(60).loud(12)])
        .with(Burst::sparks(Hue::Guy, 4, 7).weight(-4));

/// Speeds. None is more than he has out of water.
#[derive(Clone, Copy)]
struct Swim {
    across: i32,
    stroke: i32,
    sink: i32,
    dive: i32,
    /// What he gains in a tick toward sinking.
    weight: i32,
}

pub fn kind() -> Kind {
    Kind::terrain("water", &[], Tile::Empty, |place| {
        let tuning = place.tuning;
        let [sink, dive] = [3.0, 8.0].map(|speed| place.per_tick(speed).min(tuning.max_fall));
        let weight = place.per_tick(20.0 / f64::from(tuning.ticks_per_second)).max(1);
        let swim = Swim {
            across: tuning.run_speed * 3 / 5,
            stroke: place.per_tick(9.0).min(tuning.jump_speed),
            sink,
            dive,
            weight,
        };
        let moves = Moves::new()
            .posts_no_mail()
            .on(When::Start, |guy| guy.refill())
            .on(When::Move, move |guy| float(guy, swim))
            .on(When::Jump, move |guy| stroke(guy, swim))
            .horizon(SWIM, 0)
            .reach(|_| Reach::nothing().swims());
        Ok(Material::new(draw).gives(moves))
    })
}

/// Whether there is no water a little above his head.
fn is_at_surface(guy: &Guy) -> bool {
    let above = guy.body().moved(IVec2::NEG_Y * (guy.size.y / 2 + TILE / 2));
    guy.scene.terrain().material_around(above, guy.forward()) == 0 && !guy.scene.is_wall(above)
}

fn float(guy: &mut Guy, swim: Swim) {
    if guy.is_jumping() && guy.velocity.y < 0 && is_at_surface(guy) {
        return;
    }
    if guy.mode != SWIM && guy.last_velocity.y > swim.sink {
        guy.cue(SPLASH);
    }
    // Whatever speed he comes in with, the water soon takes away.
    let slowed = |speed: i32, least: i32, most: i32| (2 * speed.clamp(least, most) + speed) / 3;
    let sinking = if guy.held.down() > 0 { swim.dive } else { swim.sink };
    guy.set_speed(slowed(guy.velocity.x, -swim.across, swim.across));
    guy.velocity.y = approach(slowed(guy.last_velocity.y, -swim.stroke, sinking), sinking, swim.weight);
    guy.pose = Some(SWIM);
}

fn stroke(guy: &mut Guy, swim: Swim) {
    if is_at_surface(guy) {
        guy.leap(Mode::JUMP, guy.tuning.jump_speed);
        guy.cue(SPLASH);
    } else {
        guy.leap(SWIM, swim.stroke);
        guy.pose = Some(SWIM);
        guy.cue(STROKE);
    }
}

fn draw(cell: Rect, is_top: bool, pen: &mut Pen) {
    if !is_top {
        return pen.fill(cell, WATER.faded(0.42));
    }
    for ripple in 0..4 {
        let left = cell.min.x + 4.0 * ripple as f32;
        let top = cell.min.y + 1.5 + (pen.clock() * 3.0 + left * 0.25).sin();
        pen.fill(Rect { min: vec2(left, top), max: vec2(left + 4.0, cell.max.y) }, WATER.faded(0.42));
        pen.fill(Rect::new(left, top, 4.0, 1.5), WATER.mix(Color::WHITE, 0.7).faded(0.85));
    }
}
