//! Once taken, it opens every door with the same tag.

use glam::{Vec2, vec2};

use super::coin::take_on_touch;
use super::emblem;
use super::lock::Lock;
use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Horizon, Kind, Mode, Part, Pen, TILE};

pub fn kind() -> Kind {
    Kind::new("key", &["tag"], |place| {
        let (lock, held) = (Lock::of(place)?, Lock::of(place)?);
        let tag = lock.tag.clone();
        Ok(Part::new(place.floating([0.875, 0.875]), take_on_touch, move |key, pen| draw(key, &lock, pen))
            .asleep()
            .aid(Aid::Nothing)
            .harmless()
            .meets_only_the_guy()
            .tag(tag)
            .mode_horizon(|_| Horizon::Until(0))
            .outlasts_death(|_| true)
            .points(Mode::TAKEN, 250)
            .cue_on(Mode::TAKEN, Cue::Key)
            .hud(move |_, pen| pen.badge(format!("{} key", held.tag).trim_start(), held.color(&pen.palette)))
            .glow(|key| if key.mode == Mode::TAKEN { 0 } else { 2 * TILE }))
    })
}

fn draw(key: &Entity, lock: &Lock, pen: &mut Pen) {
    if key.mode != Mode::TAKEN {
        let centre = pen.body(key).centre() + Vec2::Y * (pen.clock() * 3.0).sin() * 1.5;
        let color = lock.color(&pen.palette);
        match lock.mark() {
            Some(mark) => emblem::draw(&mark, centre - vec2(5.0, 0.0), 2.0, color, pen),
            None => pen.outline(Rect::around(centre - vec2(4.0, 0.0), vec2(7.0, 8.0)), 2.0, color),
        }
        for (x, y, width, height) in [(-1.0, -1.0, 9.0, 2.0), (2.5, 1.0, 2.0, 2.0), (6.0, 1.0, 2.0, 3.0)] {
            pen.fill(Rect::new(x, y, width, height).moved(centre), color);
        }
    }
}
