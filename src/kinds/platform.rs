//! A platform: a solid that moves along a track. It may first wait for a tag, or for the player to stand on it.

use glam::{IVec2, ivec2, vec2};

use super::icon;
use super::track::{Track, WAITING};
use crate::engine::{Event, Rect};
use crate::rules::{Aid, Cue, Entity, Kind, Note, Part, Pen, Placement, Problem, Scene, Solidity, TILE};

const PARAMETERS: &[&str] = &["to", "path", "period", "wait", "phase", "size", "oneway", "tag", "on_touch"];
/// A thick platform that stops from at least this speed is heard to slam.
const SLAM_SPEED: i32 = TILE / 15;
const SLAM: Cue = Cue::new("slam", &[Note::sine(110, 45, 220).loud(40), Note::hiss(900, 200, 140).loud(20)]).local();

/// Returns the `platform` kind.
pub fn kind() -> Kind {
    Kind::new("platform", PARAMETERS, build_platform)
        .describe("Carries the player along a path and back.")
        .help("to", "The far end of its track, measured from where it is placed.")
        .help("path", "Points that it passes on the way to `to`, measured from where it is placed.")
        .help("period", "The time for one trip out and back, including its waits.")
        .help("wait", "How long it rests at each end. This must be less than half of `period`.")
        .help("phase", "How much of its round trip is already done when it starts.")
        .help("size", "Its width and height.")
        .help("oneway", "Whether the player can jump up through it.")
        .help("tag", "If given, it waits to start until a key or switch with this tag is triggered.")
        .help("on_touch", "Whether it waits to start until the player stands on it.")
}

/// Reads a moving platform's track, which is its path and timing. Then it builds the platform's `Part`: its update, its
/// drawing, and its promises to the level checker.
fn build_platform(place: &Placement) -> Result<Part, Problem> {
    let track = Track::read(place, ivec2(3 * TILE, TILE / 2))?;
    let solidity = if place.flag("oneway", false)? { Solidity::OneWay } else { Solidity::Solid };
    let update = {
        let track = track.clone();
        move |platform: Entity, scene: &mut Scene| track.advance(platform, scene)
    };
    let draw = {
        let track = track.clone();
        move |platform: &Entity, pen: &mut Pen| draw_platform(platform, &track, pen)
    };
    let mut part = Part::new(track.first_entity, update, draw)
        .solid(solidity, track.range)
        .aid(Aid::Footing)
        .hurts_by_touch()
        .meets_only_the_guy()
        .glow(|_| 2 * TILE);
    if solidity == Solidity::Solid {
        part = part.cue(Event::new(slam_cue));
    }
    if let Some(tag) = &track.start_tag {
        part = part.opened_by(&tag.name);
    }
    Ok(track.declare(part))
}

/// Returns a slam if a platform that is at least a tile thick has just stopped from a high speed, as a crusher does.
fn slam_cue(before: &Entity, after: &Entity) -> Option<Cue> {
    let is_thick = after.size.y >= TILE;
    let was_fast = before.moved.abs().max_element() >= SLAM_SPEED;
    (is_thick && was_fast && after.moved == IVec2::ZERO).then_some(SLAM)
}

/// Draws a platform and its track, in the colour of its tag. While it waits it is dim, with an arrow if it waits to be
/// stood on, and a blinking lamp if it waits for a tag.
fn draw_platform(platform: &Entity, track: &Track, pen: &mut Pen) {
    let body = pen.body(platform);
    let palette = pen.palette;
    let color = track.start_tag.as_ref().map_or(palette.accent, |tag| tag.color(&palette));
    track.draw(color, pen);

    let is_waiting = platform.mode == WAITING;
    let dimness = if is_waiting { 0.4 } else { 0.0 };
    let opacity = if platform.solidity == Solidity::Solid { 1.0 } else { 0.4 };
    pen.fill(body, color.mix(palette.ground, 0.55 + dimness / 2.0).faded(opacity));
    let top_edge = Rect::new(body.min.x, body.min.y, body.size().x, body.size().y.min(3.0));
    pen.fill(top_edge, color.mix(palette.ground, dimness));

    if is_waiting && track.starts_on_touch {
        icon::draw_step_here_arrow(vec2(body.centre().x, body.min.y), color, pen);
    }
    if is_waiting && track.start_tag.is_some() && pen.clock().fract() < 0.6 {
        let lamp = Rect::around(body.centre() + vec2(0.0, 1.0), vec2(6.0, 3.0));
        pen.fill(lamp, color);
    }
}
