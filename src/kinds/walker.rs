//! Walks to and fro, turning at walls and ledges. A stomp kills it; any other touch kills the guy.

use glam::vec2;

use crate::engine::Rect;
use crate::rules::{Aid, Area, Cue, Entity, Horizon, Kind, Mail, Mode, PIXEL, Part, Pen, Range, Scene, TILE};

const WALK: Mode = Mode::new("walk");
const STOMPED: Mode = Mode::new("stomped");
/// How far below its top the guy's feet may already have been for a stomp.
const STOMP_DEPTH: i32 = 4 * PIXEL;

pub fn kind() -> Kind {
    Kind::new("walker", &["speed", "facing", "bounce"], |place| {
        let mut walker = Entity { mode: WALK, ..place.standing([0.875, 0.75]) };
        walker.facing = match place.text("facing", "")?.to_lowercase().as_str() {
            "" => walker.facing,
            "left" => -1,
            "right" => 1,
            _ => return Err(place.problem("facing", "must be \"left\" or \"right\"")),
        };
        let speed = place.speed("speed", 3.0)?;
        let height = place.length("bounce", 2.5, 0.25..=64.0)?;
        let bounce = place.tuning.launch_speed(height);
        Ok(Part::new(walker, move |walker, scene| update(walker, speed, bounce, scene), draw)
            .dozes([STOMPED, Mode::DEAD], Area::default())
            .range(Range::Walks)
            .aid(Aid::Lift(height))
            .hurts_by_touch()
            .meets_only_the_guy()
            .mode_horizon(|_| Horizon::Until(0))
            .points(STOMPED, 200)
            .cue_on(STOMPED, Cue::Stomp)
            .glow(|walker| if walker.mode == WALK { TILE } else { 0 }))
    })
}

#[inline]
fn update(walker: Entity, speed: i32, bounce: i32, scene: &mut Scene) -> Entity {
    if walker.mode != WALK {
        return walker;
    }
    if scene.guy_meets(&walker) {
        let (guy, top) = (scene.guy(), walker.position.y);
        let sank_by = guy.moved.y - walker.moved.y;
        if sank_by > 0 && guy.body().max.y - sank_by <= top + STOMP_DEPTH {
            scene.post_to_guy(Mail::bounce(bounce, top));
            return walker.begin(STOMPED, scene.now());
        }
        scene.post_to_guy(Mail::HURT);
    }
    let ride = scene.ride(&walker);
    if scene.mail.hurt || ride.crushed || scene.terrain().is_in_pit(walker.body()) {
        return walker.begin(Mode::DEAD, scene.now());
    }
    scene.patrol(Entity { position: ride.body.min, ..walker }, speed)
}

fn draw(walker: &Entity, pen: &mut Pen) {
    let (body, palette) = (pen.body(walker), pen.palette);
    if walker.mode != WALK {
        let left = 1.0 - pen.age(walker.since) * 2.5;
        if left > 0.0 {
            pen.fill(body.part(-0.15, 0.75, 1.3, 0.25), palette.danger.faded(left));
        }
        return;
    }
    let stride = [0.0, 1.0, 2.0, 1.0][pen.frame(walker, 4)];
    pen.fill(body.part(0.0, 0.0, 1.0, 0.82), palette.danger);
    pen.fill(body.part(0.08, 0.8, 0.25, 0.2).moved(vec2(stride, 0.0)), palette.danger);
    pen.fill(body.part(0.67, 0.8, 0.25, 0.2).moved(vec2(-stride, 0.0)), palette.danger);
    let gaze = body.centre() + vec2(2.0 * f32::from(walker.facing), -1.5);
    for side in [-1.0, 1.0] {
        pen.fill(Rect::around(gaze + vec2(2.5 * side, 0.0), vec2(3.0, 2.0)), palette.ground);
        pen.fill(Rect::around(gaze + vec2(3.5 * side, -1.5), vec2(2.0, 1.0)), palette.ground);
    }
}
