//! A saw: a blade that moves along a track, and kills the player on touch.

use std::f32::consts::FRAC_PI_4;

use glam::{IVec2, Vec2};

use super::track::Track;
use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Horizon, Kind, Mail, Note, Part, Pen, Placement, Problem, Scene, TILE};

const WHINE: Cue = Cue::new("saw", &[Note::reed(1500, 1100, 200).loud(6), Note::hiss(7000, 5000, 200).loud(12)]);
const HEARING_DISTANCE: IVec2 = IVec2::splat(2 * TILE);
/// The index of the stamp that holds the last tick in which the player was near enough to hear the saw.
const HEARD_STAMP: usize = 0;

/// Returns the `saw` kind.
pub fn kind() -> Kind {
    Kind::new("saw", &["to", "path", "period", "wait", "phase", "size", "tag"], build_saw)
        .describe("Kills at a touch. It can travel along a path.")
        .help("to", "The far end of its track, measured from where it is placed.")
        .help("path", "Points that it passes on the way to `to`, measured from where it is placed.")
        .help("period", "The time for one trip out and back, including its waits.")
        .help("wait", "How long it rests at each end. This must be less than half of `period`.")
        .help("phase", "How much of its round trip is already done when it starts.")
        .help("size", "Its width and height.")
        .help("tag", "If given, it waits to start until a key or switch with this tag is triggered.")
}

/// Reads a saw's track, which is its path and timing. Then it builds the saw's `Part`: its update, its drawing, and its
/// promises to the level checker.
fn build_saw(place: &Placement) -> Result<Part, Problem> {
    let track = Track::read(place, place.area().size())?;
    let update = {
        let track = track.clone();
        move |saw: Entity, scene: &mut Scene| update_saw(saw, &track, scene)
    };
    let draw = {
        let track = track.clone();
        move |saw: &Entity, pen: &mut Pen| draw_saw(saw, &track, pen)
    };
    let part = Part::new(track.first_entity, update, draw)
        .aid(Aid::Nothing)
        .hurts_by_touch()
        .meets_only_the_guy()
        // It remembers when the player was last near, but all times from two ticks ago on act alike.
        .stamp_horizon(Horizon::Until(2))
        .glow(|saw| saw.size.x + TILE);
    Ok(track.declare(part))
}

/// Steps a saw by one tick: it hurts the player on touch, whines once as they come near, and moves along its `track`.
#[inline]
fn update_saw(mut saw: Entity, track: &Track, scene: &mut Scene) -> Entity {
    // The outer eighth on each side is harmless, so that what looks like a near miss is one.
    let margin = saw.size / 8;
    let deadly_middle = Entity { position: saw.position + margin, size: saw.size - margin * 2, ..saw };
    if scene.guy_meets(&deadly_middle) {
        scene.post_to_guy(Mail::HURT);
    }
    if scene.guy_touches(saw.body().grown(HEARING_DISTANCE)) {
        let was_near_last_tick = scene.age(saw.stamps[HEARD_STAMP]) <= 1;
        if !was_near_last_tick {
            scene.cue(WHINE);
        }
        saw.stamps[HEARD_STAMP] = scene.now();
    }
    track.advance(saw, scene)
}

/// Draws a saw's track, and then the saw as a disc with eight spinning teeth.
fn draw_saw(saw: &Entity, track: &Track, pen: &mut Pen) {
    let body = pen.body(saw);
    let palette = pen.palette;
    track.draw(palette.danger, pen);
    for tooth in 0..8 {
        let from_centre = Vec2::from_angle(pen.clock() * 9.0 + tooth as f32 * FRAC_PI_4) * body.size() * 0.45;
        pen.fill(Rect::around(body.centre() + from_centre, body.size() / 5.0), palette.danger);
    }
    pen.fill(body.part(0.1, 0.24, 0.8, 0.52), palette.danger);
    pen.fill(body.part(0.24, 0.1, 0.52, 0.8), palette.danger);
    let axle = body.part(0.38, 0.38, 0.24, 0.24);
    pen.fill(axle, palette.ground);
}
