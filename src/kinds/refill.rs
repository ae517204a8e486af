//! A crystal that gives back the guy's dashes and air jumps, if he has spent any, and then grows again.

use glam::{Vec2, vec2};

use crate::engine::{Color, Rect};
use crate::rules::{Aid, Burst, Cue, Entity, Horizon, Hue, Kind, Mail, Mode, Note, Part, Pen, Scene, TILE};

const CRYSTAL: Color = Color::hex(0x7dffb0);
const CHIME: Cue = Cue::new("refill", &[Note::sine(1319, 2093, 160), Note::sine(2637, 2637, 180).after(50).loud(10)])
    .with(Burst::sparks(Hue::Guy, 12, 24).weight(0));

pub fn kind() -> Kind {
    Kind::new("refill", &["back"], |place| {
        let back = place.time("back", 2.5, 0.05..=3600.0)?;
        let update = move |it: Entity, scene: &mut Scene| {
            let is_there = it.mode != Mode::TAKEN || scene.age(it.since) >= back;
            if !(is_there && scene.guy_needs_refill() && scene.guy_touches(it.body())) {
                return it;
            }
            scene.post_to_guy(Mail::REFILL);
            it.begin(Mode::TAKEN, scene.now())
        };
        Ok(Part::new(place.floating([1.0, 1.0]), update, move |it, pen| draw(it, back, pen))
            .asleep()
            .aid(Aid::Refill)
            .harmless()
            .meets_only_the_guy()
            .mode_horizon(move |it| Horizon::Until(if it.mode == Mode::TAKEN { back } else { 0 }))
            .cue_on(Mode::TAKEN, CHIME)
            .glow(|_| 2 * TILE))
    })
}

/// A diamond, which fills up from below while it is away.
fn draw(it: &Entity, back: u32, pen: &mut Pen) {
    let centre = pen.body(it).centre() + Vec2::Y * (pen.clock() * 4.0).sin();
    let grown = if it.mode == Mode::TAKEN { pen.state.age(it.since) as f32 / back as f32 } else { 1.0 };
    for (row, width) in [2.0, 6.0, 10.0, 13.0, 10.0, 6.0, 2.0].into_iter().enumerate() {
        let opacity = if grown >= 1.0 {
            1.0
        } else if grown * 7.0 > row as f32 {
            0.35
        } else {
            0.12
        };
        let color = CRYSTAL.mix(pen.palette.guy, if row > 3 { 0.55 } else { 0.0 });
        pen.fill(Rect::around(centre + vec2(0.0, 6.0 - 2.0 * row as f32), vec2(width, 2.0)), color.faded(opacity));
    }
}
