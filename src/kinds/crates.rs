//! A box that falls, that the guy pushes and stands on, and that breaks if it is crushed.

use glam::ivec2;

use crate::engine::{Color, Event};
use crate::rules::{
    Aid, Area, Axis, Burst, Cue, Entity, Horizon, Kind, Mode, Note, Part, Passing, Pen, Range, Scene, Solidity, TILE,
    to_grid_line,
};

const WOOD: Color = Color::hex(0xd9a066);
const SCRAPE: Cue = Cue::new("scrape", &[Note::hiss(700, 450, 110).loud(14)]).with(Burst::dust(2, 8));
const THUD: Cue =
    Cue::new("thud", &[Note::sine(120, 45, 140).loud(40), Note::hiss(900, 300, 70)]).with(Burst::dust(8, 18)).jolt(30);

pub fn kind() -> Kind {
    Kind::new("crate", &["size"], |place| {
        let body = Area::new(place.area().min, place.size("size", place.area().size())?);
        // One that reaches into the ground stands on it.
        let lifts = [0, to_grid_line(body.max.y, -1), place.area().max.y - body.max.y];
        let free = lifts.into_iter().map(|lift| body.moved(ivec2(0, lift)));
        let free =
            [place.terrain.lifted_out_of_slopes(body)].into_iter().chain(free).find(|&it| place.terrain.is_free(it));
        let note =
            free.is_none().then(|| format!("the crate at {} is in a wall, so it is left out", body.standing_cell()));
        let speed = (place.tuning.run_speed / 2).min(place.per_tick(6.0));
        let has_landed = |before: &Entity, after: &Entity| after.grounded && before.velocity.y > TILE / 16;
        // Once for each tile that it is pushed.
        let scrapes = |before: &Entity, after: &Entity| {
            after.velocity.x != 0 && (before.velocity.x == 0 || before.position.x / TILE != after.position.x / TILE)
        };
        let part = Part::new(place.entity(free.unwrap_or(body)), move |it, scene| update(it, speed, scene), draw);
        let part =
            if free.is_some() { part.loose() } else { Part::new(Entity::new(body), |it, _| it, |_, _| {}).asleep() };
        Ok(if free.is_some() { part.range(Range::Pushed).aid(Aid::Footing) } else { part.aid(Aid::Nothing) }
            .hurts_by_touch()
            .meets_only_the_guy()
            .mode_horizon(|_| Horizon::Until(0))
            .cue(Event::new(move |before, after| has_landed(before, after).then_some(THUD)))
            .cue(Event::new(move |before, after| scrapes(before, after).then_some(SCRAPE)))
            .cue_on(Mode::DEAD, Cue::Crumble)
            .glow(|it| if it.mode == Mode::DEAD { 0 } else { it.size.x })
            .note(note))
    })
}

fn update(mut it: Entity, speed: i32, scene: &mut Scene) -> Entity {
    if it.mode == Mode::DEAD {
        return it;
    }
    let (wanted, ride) = (shove(&it, speed, scene), scene.ride(&it));
    if ride.crushed || scene.terrain().is_in_pit(it.body()) {
        return Entity { solidity: Solidity::None, ..it.begin(Mode::DEAD, scene.now()) };
    }
    it.position = ride.body.min;
    let step = scene.walk(it.body(), wanted);
    let hole = if step.y == 0 { scene.skipped_hole(it.body(), step.x) } else { None };
    it.position += hole.map_or(step, |hole| ivec2(hole, 0));
    it.velocity = ivec2(if step.x == wanted { wanted.signum() * speed } else { 0 }, scene.tuning().fall(it.velocity.y));
    it = scene.slide(it, Axis::Y, Passing::Nothing);
    Entity { grounded: it.velocity.y == 0, ..it }
}

/// How far the guy pushes it: so that it stays one step ahead of him.
fn shove(it: &Entity, speed: i32, scene: &Scene) -> i32 {
    let (guy, body, way) = (scene.guy(), it.body(), scene.guys_buttons().across());
    let gap = if way > 0 { body.min.x - guy.body().max.x } else { guy.position.x - body.max.x };
    let is_beside = (0..speed).contains(&gap) && guy.body().overlaps_along(Axis::Y, body);
    // Up a slope it may ride higher than his head, and he pushes from under its edge.
    let (headroom, is_behind) = (guy.position.y - body.max.y, (body.centre().x - guy.body().centre().x) * way > 0);
    let is_under = (0..speed).contains(&headroom) && gap < 0 && is_behind && scene.terrain().is_sloped_under(body);
    let (is_beside, gap) = if is_under { (true, 0) } else { (is_beside, gap) };
    // A tall guy pushes a stack by its lowest crate.
    let rides_a_pushed_one =
        || scene.loose().any(|under| under.velocity.x != 0 && body.rests_on(under.body().moved(-under.moved)));
    let is_pushed =
        is_beside && it.grounded && guy.grounded && guy.is_playing() && guy.forward() == way && !rides_a_pushed_one();
    if is_pushed { way * (speed - gap) } else { 0 }
}

/// Planks in a frame, with a brace.
fn draw(it: &Entity, pen: &mut Pen) {
    if it.mode != Mode::DEAD {
        let (body, dark) = (pen.body(it), WOOD.mix(pen.palette.ground, 0.5));
        pen.fill(body, dark);
        for step in 1..7 {
            pen.fill(
                body.part(step as f32 / 8.0 - 0.03, (7 - step) as f32 / 8.0 - 0.03, 0.19, 0.19),
                WOOD.mix(dark, 0.3),
            );
        }
        pen.outline(body, 2.0_f32.min(body.size().min_element() / 2.0), WOOD);
        pen.outline(body, 0.5, dark);
    }
}
