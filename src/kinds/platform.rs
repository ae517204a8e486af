//! A solid that moves along a track, at once or after waiting for a tag or for the guy's feet.

use glam::{IVec2, ivec2, vec2};

use super::emblem;
use super::track::{Track, WAITING};
use crate::engine::{Event, Rect};
use crate::rules::{Aid, Cue, Entity, Kind, Note, Part, Pen, Solidity, TILE};

/// A thick one that stops from this speed is a crusher, and is heard.
const SLAM_SPEED: i32 = TILE / 15;
const SLAM: Cue = Cue::new("slam", &[Note::sine(110, 45, 220).loud(40), Note::hiss(900, 200, 140).loud(20)]).local();

pub fn kind() -> Kind {
    Kind::new("platform", &["to", "path", "period", "wait", "phase", "size", "oneway", "tag", "on_touch"], |place| {
        let track = Track::read(place, ivec2(3 * TILE, TILE / 2))?;
        let solidity = if place.flag("oneway", false)? { Solidity::OneWay } else { Solidity::Solid };
        let (updated, drawn) = (track.clone(), track.clone());
        let part =
            Part::new(track.first, move |it, scene| updated.advance(it, scene), move |it, pen| draw(it, &drawn, pen))
                .solid(solidity, track.range)
                .aid(Aid::Footing)
                .hurts_by_touch()
                .meets_only_the_guy()
                .glow(|_| 2 * TILE);
        let has_slammed = |before: &Entity, after: &Entity| {
            let is_heavy = after.size.y >= TILE && before.moved.abs().max_element() >= SLAM_SPEED;
            (is_heavy && after.moved == IVec2::ZERO).then_some(SLAM)
        };
        let part = if solidity == Solidity::Solid { part.cue(Event::new(has_slammed)) } else { part };
        Ok(track.lock.iter().fold(track.declare(part), |part, lock| part.opened_by(&lock.tag)))
    })
}

/// It has the colour of its tag. While it waits it is dim, with a lamp that blinks for its tag and an arrow for his feet.
fn draw(platform: &Entity, track: &Track, pen: &mut Pen) {
    let (body, palette) = (pen.body(platform), pen.palette);
    let color = track.lock.as_ref().map_or(palette.accent, |lock| lock.color(&palette));
    track.draw(color, pen);
    let (is_solid, dim) = (platform.solidity == Solidity::Solid, if platform.mode == WAITING { 0.4 } else { 0.0 });
    pen.fill(body, color.mix(palette.ground, 0.55 + dim / 2.0).faded(if is_solid { 1.0 } else { 0.4 }));
    pen.fill(Rect::new(body.min.x, body.min.y, body.size().x, body.size().y.min(3.0)), color.mix(palette.ground, dim));
    if platform.mode == WAITING && track.on_touch {
        emblem::step_here(vec2(body.centre().x, body.min.y), color, pen);
    }
    if platform.mode == WAITING && track.lock.is_some() && pen.clock().fract() < 0.6 {
        pen.fill(Rect::around(body.centre() + vec2(0.0, 1.0), vec2(6.0, 3.0)), color);
    }
}
