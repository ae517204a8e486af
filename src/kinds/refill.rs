//! A refill: a crystal that gives back the dashes and air jumps that the player has used, and then grows again.

use glam::{Vec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::{
    Aid, Burst, Cue, Entity, Horizon, Hue, Kind, Mail, Mode, Note, Part, Pen, Placement, Problem, Scene, TILE,
};

const CRYSTAL: Color = Color::hex(0x7dffb0);
const CHIME: Cue = Cue::new("refill", &[Note::sine(1319, 2093, 160), Note::sine(2637, 2637, 180).after(50).loud(10)])
    .with(Burst::sparks(Hue::Guy, 12, 24).weight(0));

/// Returns the `refill` kind.
pub fn kind() -> Kind {
    Kind::new("refill", &["back"], build_refill)
        .describe("Gives back the dashes and air jumps that the player has used.")
        .help("back", "How long it is gone before it comes back.")
}

/// Builds a refill, a crystal that gives back the player's dashes and air jumps. Its `back` parameter is how long it
/// takes to grow again after that.
fn build_refill(place: &Placement) -> Result<Part, Problem> {
    let regrow_ticks = place.time("back", 2.5, 0.05..=3600.0)?;
    let update = move |refill: Entity, scene: &mut Scene| update_refill(refill, regrow_ticks, scene);
    Ok(Part::new(place.floating([1.0, 1.0]), update, move |refill, pen| draw_refill(refill, regrow_ticks, pen))
        .asleep()
        .aid(Aid::Refill)
        .harmless()
        .meets_only_the_guy()
        // Tells the level checker that its timer matters only until it has grown again.
        .mode_horizon(move |refill| Horizon::Until(if refill.mode == Mode::TAKEN { regrow_ticks } else { 0 }))
        .cue_on(Mode::TAKEN, CHIME)
        .glow(|_| 2 * TILE))
}

/// Steps a refill by one tick. A player who touches it, and has used a dash or an air jump, gets those back. It then can't
/// be used for `regrow_ticks`.
fn update_refill(refill: Entity, regrow_ticks: u32, scene: &mut Scene) -> Entity {
    let is_ready = refill.mode != Mode::TAKEN || scene.age(refill.since) >= regrow_ticks;
    if is_ready && scene.guy_needs_refill() && scene.guy_touches(refill.body()) {
        scene.post_to_guy(Mail::REFILL);
        return refill.begin(Mode::TAKEN, scene.now());
    }
    refill
}

/// Draws a refill as a bobbing diamond. After it is used it is faint, and fills up from below as it grows again.
fn draw_refill(refill: &Entity, regrow_ticks: u32, pen: &mut Pen) {
    /// The width of each row of the diamond in pixels, from the bottom up.
    const ROW_WIDTHS: [f32; 7] = [2.0, 6.0, 10.0, 13.0, 10.0, 6.0, 2.0];
    let centre = pen.body(refill).centre() + Vec2::Y * (pen.clock() * 4.0).sin();
    let growth =
        if refill.mode == Mode::TAKEN { pen.state.age(refill.since) as f32 / regrow_ticks as f32 } else { 1.0 };
    for (row, width) in ROW_WIDTHS.into_iter().enumerate() {
        let opacity = if growth >= 1.0 {
            1.0
        } else if growth * ROW_WIDTHS.len() as f32 > row as f32 {
            0.35
        } else {
            0.12
        };
        let highlight = if row > 3 { 0.55 } else { 0.0 };
        let color = CRYSTAL.mix(pen.palette.guy, highlight).faded(opacity);
        pen.fill(Rect::around(centre + vec2(0.0, 6.0 - 2.0 * row as f32), vec2(width, 2.0)), color);
    }
}
