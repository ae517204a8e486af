//! A coin: it is collected by a touch, and stays collected after a death.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Aid, Cue, Entity, Kind, Mode, Part, Pen, Scene, TILE};

/// The coin's width in pixels, in each frame of its spin.
const SPIN_WIDTHS: [f32; 8] = [8.0, 8.0, 8.0, 7.0, 5.0, 2.0, 5.0, 7.0];
/// How long a ring is shown where a coin was collected.
const RING_SECONDS: f32 = 0.25;

/// Returns the `coin` kind: a harmless pick-up that is worth 100 points.
pub fn kind() -> Kind {
    Kind::new("coin", &[], |place| {
        Ok(Part::new(place.floating([0.75, 0.75]), collect_on_touch, draw_coin)
            .asleep()
            .bystander()
            .aid(Aid::Nothing)
            .harmless()
            .meets_only_the_guy()
            .coin()
            .outlasts_death(|_| true)
            .points(Mode::TAKEN, 100)
            .cue_on(Mode::TAKEN, Cue::Coin)
            .glow(|coin| if coin.mode == Mode::TAKEN { 0 } else { TILE }))
    })
    .describe("Is worth 100 points. A door can ask for a number of coins.")
}

/// Steps a pick-up by one tick: it enters [`Mode::TAKEN`] when the player touches it.
pub fn collect_on_touch(item: Entity, scene: &mut Scene) -> Entity {
    if scene.guy_touches(item.body()) { item.keep(Mode::TAKEN, scene.now()) } else { item }
}

/// Draws a spinning coin or, just after it is collected, a ring that grows and fades.
fn draw_coin(coin: &Entity, pen: &mut Pen) {
    let centre = pen.body(coin).centre();
    let gold = pen.palette.gold;
    if coin.mode != Mode::TAKEN {
        let width = SPIN_WIDTHS[pen.frame(coin, SPIN_WIDTHS.len())];
        pen.fill(Rect::around(centre, vec2(width, 6.0)), gold);
        pen.fill(Rect::around(centre, vec2((width - 3.0).max(2.0), 10.0)), gold);
        pen.fill(Rect::around(centre, vec2(width / 4.0, 4.0)), gold.mix(pen.palette.ground, 0.3));
    } else if pen.age(coin.since) < RING_SECONDS {
        let progress = pen.age(coin.since) / RING_SECONDS;
        pen.outline(Rect::around(centre, vec2(8.0, 8.0)).grown(6.0 * progress), 1.0, gold.faded(1.0 - progress));
    }
}
