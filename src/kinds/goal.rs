//! A goal: touching its box wins the level.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Aid, Entity, Kind, Mail, Part, Pen, Scene, TILE};

/// Returns the `goal` kind, which fills the area where it is placed.
pub fn kind() -> Kind {
    Kind::new("goal", &[], |place| {
        Ok(Part::new(Entity::new(place.area()), update_goal, draw_goal)
            .asleep()
            .aid(Aid::Wins)
            .harmless()
            .meets_only_the_guy()
            .glow(|_| 3 * TILE))
    })
    .describe("Touching it wins the level.")
}

/// Tells the player that they have won, if they touch the goal. The goal itself never changes.
fn update_goal(goal: Entity, scene: &mut Scene) -> Entity {
    if scene.guy_touches(goal.body()) {
        scene.post_to_guy(Mail::WIN);
    }
    goal
}

/// Draws a goal as a bright doorway that sends out rings.
fn draw_goal(goal: &Entity, pen: &mut Pen) {
    let gold = pen.palette.gold;
    // A goal at the level's right edge is only one unit wide, so it is widened enough to be seen.
    let body = pen.body(goal);
    let body = Rect { min: body.min.min(body.max - vec2(3.0, 0.0)), ..body };
    for ring in 0..2 {
        let spread = (pen.clock() * 0.6 + ring as f32 / 2.0).fract();
        pen.outline(body.grown(spread * 9.0), 1.0, gold.faded(0.7 * (1.0 - spread)));
    }
    pen.fill(body, gold.faded(0.35));
    pen.outline(body, 2.0_f32.min(body.size().x / 2.0), gold);
    let pulse = 5.0 + (pen.clock() * 4.0).sin();
    pen.fill(Rect::around(body.centre(), vec2(pulse, pulse).min(body.size())), pen.palette.guy);
}
