//! A sign: it shows its text while the player is near.

use glam::{IVec2, vec2};

use crate::rules::{Aid, Entity, Kind, Part, Pen, Placement, Problem, TILE};

const READING_DISTANCE: IVec2 = IVec2::new(5 * TILE / 2, 3 * TILE);

/// Returns the `sign` kind.
pub fn kind() -> Kind {
    Kind::new("sign", &["text"], build_sign)
        .describe("Shows its text while the player is near.")
        .help("text", "The words to show.")
}

/// Reads a sign's text and builds its part. A sign is only drawn, so its update does nothing.
fn build_sign(place: &Placement) -> Result<Part, Problem> {
    let text = place.text("text", "")?;
    Ok(Part::new(place.standing([0.875, 0.875]), |sign, _| sign, move |sign, pen| draw_sign(sign, &text, pen))
        .asleep()
        .bystander()
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .glow(|_| TILE))
}

/// Draws a board on a post, and shows `text` above it while the player is near.
fn draw_sign(sign: &Entity, text: &str, pen: &mut Pen) {
    let body = pen.body(sign);
    let palette = pen.palette;
    let wood = palette.edge.mix(palette.ground, 0.45);
    let post = body.part(0.42, 0.6, 0.16, 0.4);
    let board = body.part(0.0, 0.0, 1.0, 0.65);
    pen.fill(post, wood);
    pen.fill(board, wood);
    // Two strokes suggest writing.
    pen.fill(body.part(0.15, 0.15, 0.7, 0.1), palette.guy);
    pen.fill(body.part(0.15, 0.38, 0.45, 0.1), palette.guy);
    if !text.is_empty() && pen.state.guy().body().overlaps(sign.body().grown(READING_DISTANCE)) {
        pen.say(text, Some(vec2(body.centre().x, body.min.y - 56.0)));
    }
}
