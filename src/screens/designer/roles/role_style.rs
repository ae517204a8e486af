//! The colour and the character that stand for each role in the roles view. Roles are named as in a legend file.

use std::collections::BTreeSet;

use glam::vec2;

use crate::engine::{Color, Picture, Rect, Text, Viewport};
use crate::show::text_box::BOX_BACKGROUND;

/// Stands in for the role of a piece that got none, although it may need one.
pub const UNASSIGNED: &str = "?";

/// Returns the colour, as `0xRRGGBB`, and the character that mark a map's tiles and objects with this `role`.
///
/// A role is what they were read as. Roles that are not listed share one colour and use their first letter.
fn style(role: &str) -> (u32, char) {
    match role {
        "solid" => (0x4c9cff, '#'),
        "slope" => (0x8c8cff, '/'),
        "oneway" => (0x40e8d0, '='),
        "spikes" => (0xff4848, '^'),
        "ladder" => (0xe0a868, 'H'),
        "water" => (0x78c8f0, '~'),
        "empty" => (0x9aa0b0, ','),
        "decor" => (0x88a890, ':'),
        "start" => (0xffffff, '@'),
        "goal" => (0x70ff70, 'G'),
        "coin" => (0xffd54a, 'o'),
        "walker" => (0xff9040, 'e'),
        "checkpoint" => (0xb8f080, 'C'),
        UNASSIGNED => (0xff70f0, '?'),
        _ => (0xc8a0ff, role.chars().next().unwrap_or('?')),
    }
}

/// Returns the colour that tints a map's tiles and objects that were read as `role`, such as "solid" or "coin".
pub fn color(role: &str) -> Color {
    let (hex, _) = style(role);
    Color::hex(hex)
}

/// Returns the character that labels a map's tiles and objects that were read as `role`, such as `#` for "solid".
pub fn glyph(role: &str) -> char {
    let (_, glyph) = style(role);
    glyph
}

/// Returns whether `role` is a sort of terrain, as opposed to an object such as a coin.
pub fn is_terrain(role: &str) -> bool {
    matches!(role, "solid" | "slope" | "oneway" | "spikes" | "ladder" | "water")
}

/// Returns whether a map's tiles and objects that were read as `role` have no effect on play.
pub fn is_inert(role: &str) -> bool {
    matches!(role, "empty" | "decor")
}

/// Draws the key to a tinted map. It writes each of `roles`, such as "solid" or "coin", in its own colour, on one
/// centred line whose bottom edge is at `bottom`.
pub fn draw_color_key(picture: &mut Picture, roles: &BTreeSet<&str>, viewport: Viewport, bottom: f32) {
    if roles.is_empty() {
        return;
    }
    let label = |role: &str| if role == UNASSIGNED { "? no role ".to_owned() } else { format!("{role} ") };
    let width_of = |role: &str| label(role).chars().count() as f32 * Text::CELL.x;
    let total_width: f32 = roles.iter().map(|role| width_of(role)).sum();

    // The line starts on a whole character, so that it also lines up in a terminal.
    let first_column = (((viewport.size.x - total_width) / 2.0).max(0.0) / Text::CELL.x).floor();
    let mut position = vec2(first_column * Text::CELL.x, bottom - Text::CELL.y);
    picture.fill(
        Rect::new(position.x - Text::CELL.x, position.y, total_width + Text::CELL.x, Text::CELL.y),
        BOX_BACKGROUND,
    );
    for role in roles {
        picture.write(Text::new(position, &label(role), color(role)));
        position.x += width_of(role);
    }
}
