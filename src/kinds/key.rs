//! A key: once it is collected, it unlocks every door that has the same tag.

use glam::{Vec2, vec2};

use super::coin::collect_on_touch;
use super::icon;
use super::tag::Tag;
use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Horizon, Kind, Mode, Part, Pen, Placement, Problem, TILE};

/// Returns the `key` kind.
pub fn kind() -> Kind {
    Kind::new("key", &["tag"], build_key)
        .describe("Opens each door that has the same tag.")
        .help("tag", "The tag of the doors, platforms and saws that it triggers.")
}

/// Builds the part for one key. It stays collected after a death, and shows a badge while the player has it.
fn build_key(place: &Placement) -> Result<Part, Problem> {
    let tag = Tag::read(place)?;
    let draw = {
        let tag = tag.clone();
        move |key: &Entity, pen: &mut Pen| draw_key(key, &tag, pen)
    };
    Ok(Part::new(place.floating([0.875, 0.875]), collect_on_touch, draw)
        .asleep()
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .tag(&tag.name)
        .mode_horizon(|_| Horizon::Until(0))
        .outlasts_death(|_| true)
        .points(Mode::TAKEN, 250)
        .cue_on(Mode::TAKEN, Cue::Key)
        .hud(move |_, pen| pen.badge(format!("{} key", tag.name).trim_start(), tag.color(&pen.palette)))
        .glow(|key| if key.mode == Mode::TAKEN { 0 } else { 2 * TILE }))
}

/// Draws a key that bobs up and down, unless it has been collected. Its handle has the shape of its tag's symbol.
fn draw_key(key: &Entity, tag: &Tag, pen: &mut Pen) {
    if key.mode == Mode::TAKEN {
        return;
    }
    let centre = pen.body(key).centre() + Vec2::Y * (pen.clock() * 3.0).sin() * 1.5;
    let color = tag.color(&pen.palette);
    match tag.symbol() {
        Some(symbol) => icon::draw(symbol, centre - vec2(5.0, 0.0), 2.0, color, pen),
        None => pen.outline(Rect::around(centre - vec2(4.0, 0.0), vec2(7.0, 8.0)), 2.0, color),
    }
    let shaft = Rect::new(-1.0, -1.0, 9.0, 2.0);
    let short_tooth = Rect::new(2.5, 1.0, 2.0, 2.0);
    let long_tooth = Rect::new(6.0, 1.0, 2.0, 3.0);
    for piece in [shaft, short_tooth, long_tooth] {
        pen.fill(piece.moved(centre), color);
    }
}
