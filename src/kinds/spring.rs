//! A spring: it throws the player up to one height, or sideways at one speed, however they arrive.

use glam::{IVec2, ivec2};

use super::icon;
use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Kind, Mail, Mode, Part, Pen, Placement, Problem, Scene, TILE};

const SPRUNG: Mode = Mode::new("sprung");

/// Where a spring stands and how it throws.
struct Spring {
    entity: Entity,
    /// What it sends to a player who touches it.
    mail: Mail,
    /// What it declares about that mail, for proofs.
    aid: Aid,
}

/// Returns the `spring` kind.
pub fn kind() -> Kind {
    Kind::new("spring", &["height", "direction"], build_spring)
        .describe("Throws the player a fixed distance.")
        .help("height", "How high it throws the player or, if it faces sideways, how far.")
        .help("direction", "The way that it throws.")
}

/// Reads a spring's parameters and builds a part that throws the player whenever they touch it.
fn build_spring(place: &Placement) -> Result<Part, Problem> {
    let height = place.length("height", 6.0, 0.25..=64.0)?;
    let direction = match place.choice("direction", "up", &["up", "left", "right"])? {
        "left" => IVec2::NEG_X,
        "right" => IVec2::X,
        _ => IVec2::NEG_Y,
    };
    let Spring { entity, mail, aid } =
        if direction.x == 0 { upward_spring(place, height) } else { sideways_spring(place, direction.x, height) };
    let update = move |spring: Entity, scene: &mut Scene| {
        if !scene.guy_touches(spring.body()) {
            return spring;
        }
        scene.post_to_guy(mail);
        spring.begin(SPRUNG, scene.now())
    };
    Ok(Part::new(entity, update, move |spring, pen| draw_spring(spring, direction, height, pen))
        .asleep()
        .bystander()
        .aid(aid)
        .harmless()
        .meets_only_the_guy()
        .cue_on(SPRUNG, Cue::Spring)
        .glow(|_| 3 * TILE / 2))
}

/// Makes a spring that stands on the floor of its cell, and bounces the player `height` above its top.
fn upward_spring(place: &Placement, height: i32) -> Spring {
    let entity = place.standing([0.875, 0.375]);
    // `mail` is the message that bounces the player, and `aid` declares that bounce to the level checker.
    let mail = Mail::bounce(place.tuning.launch_speed(height), entity.position.y);
    Spring { entity, mail, aid: Aid::Lift(height) }
}

/// Makes a spring that throws the player left (`direction` is -1) or right (1), in a hop one tile high. They travel
/// `distance` before they can steer again. The spring stands against the opposite side of its cell.
fn sideways_spring(place: &Placement, direction: i32, distance: i32) -> Spring {
    let centred = place.floating([0.375, 0.875]).body();
    let spare_width = place.area().size().x - centred.size().x;
    let body = centred.moved(ivec2(-direction * spare_width / 2, 0));
    let sideways_speed = distance / place.tuning.throw_ticks as i32;
    let velocity = ivec2(direction * sideways_speed, -place.tuning.launch_speed(TILE));
    // The message to the player both throws them and gives back their dashes and air jumps. `aid` declares the throw to
    // the level checker.
    Spring { entity: Entity::new(body), mail: Mail { push: velocity, ..Mail::REFILL }, aid: Aid::Push(velocity) }
}

/// Draws a spring as three coils and a pad, pointing in `direction`. It stretches and wobbles just after a throw.
fn draw_spring(spring: &Entity, direction: IVec2, height: i32, pen: &mut Pen) {
    let body = pen.body(spring);
    let palette = pen.palette;
    let age = pen.age(spring.since);
    let stretch = if spring.mode == SPRUNG { 9.0 * (-age * 7.0).exp() * (age * 28.0).cos().abs() } else { 0.0 };
    let length = 6.0 + stretch;

    // Makes a rectangle in the spring's own axes: `along` is measured from its base, and `aside` from its middle line.
    let outward = direction.as_vec2();
    let piece = |aside: f32, along: f32, width: f32, thickness: f32| {
        let centre = body.centre() + outward * (along - 3.0) + outward.perp() * aside;
        Rect::around(centre, outward.abs() * thickness + outward.perp().abs() * width)
    };
    for (index, lean) in [-0.7, 0.7, -0.7].into_iter().enumerate() {
        let coil = piece(lean, length * (0.1 + 0.23 * index as f32), 7.0, length * 0.17);
        pen.fill(coil, palette.guy.mix(palette.sky, 0.3));
    }
    let pad = piece(0.0, length - 1.5, 14.0, 3.0);
    pen.fill(pad, palette.accent);
    draw_strength_arrows(body, direction, height, pen);
}

/// Draws a row of flickering arrows that lead away from a spring's `body`. There is one for about every three tiles of
/// `height`, up to six, so that the player can see how strong the spring is.
fn draw_strength_arrows(body: Rect, direction: IVec2, height: i32, pen: &mut Pen) {
    let arrow: &[&str] = match direction.x {
        0 => &["..#..", ".#.#.", "#...#"],
        1 => &["#..", ".#.", "..#", ".#.", "#.."],
        _ => &["..#", ".#.", "#..", ".#.", "..#"],
    };
    let count = ((height + TILE) / (3 * TILE)).clamp(1, 6);
    let wave_position = (pen.clock() * 1.5).fract();
    for index in 0..count {
        let behind_wave = (wave_position - index as f32 / count as f32).rem_euclid(1.0);
        let color = pen.palette.accent.faded(0.9 - 0.6 * behind_wave);
        icon::draw(arrow, body.centre() + direction.as_vec2() * (9.0 + 5.5 * index as f32), 1.5, color, pen);
    }
}
