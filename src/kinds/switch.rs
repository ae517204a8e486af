//! A plate that acts as a key once the guy or a crate is on it or, if it must be held, only while one is.

use glam::vec2;

use super::emblem;
use super::lock::Lock;
use crate::engine::Rect;
use crate::rules::{Aid, Burst, Cue, Entity, Horizon, Kind, Mode, Note, Part, Pen, Plate, Range, Scene, TILE};

const UP: Mode = Mode::new("up");
const PRESS: Cue =
    Cue::new("press", &[Note::hiss(3000, 1500, 25), Note::sine(440, 440, 70), Note::sine(660, 660, 110).after(60)])
        .with(Burst::dust(4, 10));
const RELEASE: Cue = Cue::new("release", &[Note::sine(660, 660, 60), Note::sine(440, 440, 90).after(50)]);

pub fn kind() -> Kind {
    Kind::new("switch", &["tag", "held"], |place| {
        let (lock, is_held, switch) = (Lock::of(place)?, place.flag("held", false)?, place.standing([0.875, 0.25]));
        let update = move |switch: Entity, scene: &mut Scene| match scene.guy_touches(switch.body())
            || scene.loose_in(switch.body()).any(|it| it.mode != Mode::DEAD)
        {
            true => switch.keep(Mode::TAKEN, scene.now()),
            false if is_held && switch.mode == Mode::TAKEN => switch.begin(UP, scene.now()),
            false => switch,
        };
        let tag = lock.tag.clone();
        let part = Part::new(switch, update, move |switch, pen| draw(switch, &lock, is_held, pen))
            .tag(tag)
            .range(Range::Within(switch.body()))
            .aid(Aid::Nothing)
            .harmless()
            .meets_only_the_guy()
            .mode_horizon(|_| Horizon::Until(0))
            .cue_on(Mode::TAKEN, PRESS)
            .cue_on(UP, RELEASE)
            .glow(|_| 3 * TILE / 2);
        Ok(if is_held { part.plate(Plate::Held) } else { part.plate(Plate::Latched).outlasts_death(|_| true) })
    })
}

/// A flat plate under the outline of a load if it must be held, and otherwise a tall button. An arrow points at it.
fn draw(switch: &Entity, lock: &Lock, is_held: bool, pen: &mut Pen) {
    let (body, color) = (pen.body(switch), lock.color(&pen.palette));
    let mut cap = if is_held { body.part(0.0, -0.25, 1.0, 1.0) } else { body.part(0.25, -0.9, 0.5, 1.6) };
    if switch.mode == Mode::TAKEN {
        cap.min.y = body.max.y - 3.0;
        pen.fill(body.part(0.1, -2.0, 0.8, 2.5), color.faded(0.18));
    } else {
        emblem::step_here(vec2(cap.centre().x, cap.min.y + 1.0), color, pen);
        if is_held {
            pen.outline(Rect { min: cap.min - vec2(0.0, 13.0), max: cap.max }, 1.0, color.faded(0.4));
        }
    }
    pen.fill(cap, color);
    pen.fill(body.part(-0.07, 0.6, 1.14, 0.4), color.mix(pen.palette.ground, 0.6));
}
