//! Ice: solid terrain on which the player is slow to speed up and to stop.

use crate::engine::{Color, Rect};
use crate::rules::{Burst, Cue, Guy, Kind, Material, Moves, Note, Pen, Reach, Tile, When};

const ICE: Color = Color::hex(0xa8e4ff);
const GRIP_PERCENT: i32 = 12;
const SKID: Cue = Cue::new("skid", &[Note::hiss(7000, 4500, 260).loud(14)]).with(Burst::dust(4, 12));

/// Returns the `ice` kind: solid terrain that reduces the grip of a player who stands on it.
pub fn kind() -> Kind {
    Kind::terrain("ice", &[], Tile::Solid, |_| {
        let moves = Moves::new().posts_no_mail().on(When::Start, slip).reach(|_| Reach::nothing());
        Ok(Material::new(draw_ice).gives(moves))
    })
    .describe("Solid ground on which the player is slow to speed up and to stop.")
}

/// Reduces the player's grip for this tick, and plays a skid if they try to stop or turn at full speed.
fn slip(guy: &mut Guy) {
    guy.grip = GRIP_PERCENT;
    let is_fast = guy.velocity.x.abs() >= guy.tuning.run_speed;
    let is_braking = guy.across != guy.velocity.x.signum();
    if guy.grounded && is_fast && is_braking {
        guy.cue(SKID);
    }
}

/// Draws one cell of ice, with a diagonal glint. A cell at the top also has a frosty edge.
fn draw_ice(cell: Rect, is_top: bool, pen: &mut Pen) {
    pen.fill(cell, ICE.mix(pen.palette.ground, if is_top { 0.3 } else { 0.45 }));
    for step in [0.0, 1.0, 2.0, 3.0] {
        pen.fill(cell.part(0.2 + 0.11 * step, 0.72 - 0.11 * step, 0.12, 0.12), Color::WHITE.faded(0.35));
    }
    if is_top {
        pen.fill(cell.part(0.0, 0.0, 1.0, 0.19), ICE.mix(Color::WHITE, 0.6));
    }
}
