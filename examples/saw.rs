//! A new kind of entity in one file: a lethal saw that runs to and fro. This is the whole program, every command
//! included. Try `cargo run --example saw -- play examples/saw.txt`.

use boxhop::engine::{Behaviour, Rect};
use boxhop::glam::Vec2;
use boxhop::rules::{Aid, Entity, Horizon, Kind, Mail, Part, Pen, Scene};

/// Returns a kind that goes to the offset `to` and back once in every `period`, and kills the player on touch.
fn saw() -> Kind {
    Kind::new("saw", &["to", "period"], |place| {
        let first = place.floating([0.75, 0.75]);
        let to = place.offset("to", [4.0, 0.0])?;
        let half_period = place.time("period", 2.0, 0.1..=60.0)? / 2;

        // The saw's progress rises from 0 to `half_period` on the way out, and falls to 0 on the way back.
        let progress = Behaviour::new(move |age| half_period - age.abs_diff(half_period));
        let to_offset =
            move |progress: u32| (to.as_i64vec2() * i64::from(progress) / i64::from(half_period)).as_ivec2();
        let path = progress.map(to_offset).repeat(2 * half_period);

        let update = move |saw: Entity, scene: &mut Scene| {
            if scene.guy_meets(&saw) {
                scene.post_to_guy(Mail::HURT);
            }
            Entity { position: first.position + path.at(scene.age(saw.since)), ..saw }
        };
        // `aid` and `mode_horizon` are optional: they let `check` prove more, and search faster.
        Ok(Part::new(first, update, draw).aid(Aid::Nothing).mode_horizon(move |_| Horizon::Repeats(2 * half_period)))
    })
}

/// Draws a square blade with eight teeth that spin round it.
fn draw(saw: &Entity, pen: &mut Pen) {
    let body = pen.body(saw);
    for tooth in 0..8 {
        let angle = pen.clock() * 9.0 + tooth as f32 * std::f32::consts::FRAC_PI_4;
        pen.fill(Rect::around(body.centre() + Vec2::from_angle(angle) * 7.0, Vec2::splat(4.0)), pen.palette.danger);
    }
    pen.fill(body.grown(-1.0), pen.palette.danger);
    pen.fill(body.grown(-4.0), pen.palette.ground);
}

fn main() -> std::process::ExitCode {
    boxhop::run(boxhop::kinds::built_in().with(saw()))
}
