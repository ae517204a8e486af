//! A solid that opens once something with its tag has been taken, or he has enough coins.

use glam::{IVec2, vec2};

use super::emblem;
use super::lock::Lock;
use crate::engine::Rect;
use crate::rules::{Aid, Area, Cue, Entity, Horizon, Kind, Mode, Note, Part, Pen, Scene, Solidity, TILE, Value};

const OPEN: Mode = Mode::new("open");
const SHUT: Mode = Mode::new("shut");
/// Near enough that it is open before he gets there, and that he sees it happen.
const NEAR: IVec2 = IVec2::new(2 * TILE, 3 * TILE);
const SLAM: Cue = Cue::new("shut", &[Note::reed(170, 70, 160).loud(25), Note::hiss(1200, 300, 110).loud(18)]);

#[derive(Clone)]
struct Door {
    lock: Lock,
    needs_lock: bool,
    coins: usize,
    /// A switch opens it at once, wherever he is.
    has_switch: bool,
    /// One that must be held lets it shut again.
    shuts: bool,
}

pub fn kind() -> Kind {
    Kind::new("door", &["tag", "size", "coins"], |place| {
        let (lock, coins) = (Lock::of(place)?, place.count("coins", 0, 0..=10_000)? as usize);
        let body = Area::new(place.area().min, place.size("size", place.area().size())?);
        let needs_lock = coins == 0 || place.value("tag").is_some();
        let switches = place.things().iter().filter(|it| needs_lock && it.kind == "switch" && lock.is_on(it));
        let are_held: Vec<bool> =
            switches.map(|it| it.parameters.get("held").is_some_and(|it| it.value == Value::Flag(true))).collect();
        let door = Door { lock, needs_lock, coins, has_switch: !are_held.is_empty(), shuts: are_held.contains(&true) };

        let (updated, drawn) = (door.clone(), door.clone());
        let part = Part::new(
            Entity::new(body),
            move |it, scene| update(it, &updated, scene),
            move |it, pen| draw(it, &drawn, pen),
        )
        .solid(Solidity::Solid, body)
        .aid(Aid::Footing)
        .harmless()
        .meets_only_the_guy()
        .opened_for(coins)
        .mode_horizon(|_| Horizon::Until(0))
        .outlasts_death(|_| true)
        .cue_on(OPEN, Cue::Door)
        .cue_on(SHUT, SLAM)
        .glow(|_| 3 * TILE / 2);
        let part = if door.has_switch { part } else { part.dozes([Mode::IDLE, OPEN], body.grown(NEAR)) };
        let part = if needs_lock { part.opened_by(door.lock.tag) } else { part };
        Ok(if door.shuts { part.shuts_again() } else { part })
    })
}

#[inline]
fn update(it: Entity, door: &Door, scene: &mut Scene) -> Entity {
    let is_unlocked =
        || (!door.needs_lock || door.lock.is_open(scene)) && (door.coins == 0 || scene.coins() >= door.coins);
    let is_clear = || {
        !scene
            .loose_in(it.body())
            .chain([scene.guy()])
            .any(|other| other.mode != Mode::DEAD && other.body().overlaps(it.body()))
    };
    match it.mode {
        OPEN if door.shuts && !is_unlocked() && is_clear() => {
            Entity { solidity: Solidity::Solid, ..it.begin(SHUT, scene.now()) }
        }
        OPEN => it,
        _ if (door.has_switch || scene.guy_touches(it.body().grown(NEAR))) && is_unlocked() => {
            Entity { solidity: Solidity::None, ..it.begin(OPEN, scene.now()) }
        }
        _ => it,
    }
}

/// It has its key's shape, a coin or bars, for what opens it.
fn draw(it: &Entity, door: &Door, pen: &mut Pen) {
    let (frame, palette, color) = (pen.body(it), pen.palette, door.lock.color(&pen.palette));
    let shut = match it.mode {
        OPEN => 1.0 - pen.age(it.since) * 6.0,
        SHUT => (0.4 + pen.age(it.since) * 10.0).min(1.0),
        _ => 1.0,
    };
    if shut <= 0.0 {
        return if door.shuts {
            pen.outline(frame, 1.0, color.faded(0.3))
        };
    }
    let (body, centre) = (frame.part(0.0, 0.0, 1.0, shut), frame.part(0.0, 0.0, 1.0, shut).centre());
    pen.fill(body, color.mix(palette.ground, 0.6));
    pen.outline(body, 1.0, color);
    if door.coins > 0 {
        let digits = door.coins.to_string();
        let width = 4.0 * digits.len() as f32 + 3.0;
        pen.fill(Rect::around(centre, vec2(width + 3.0, 7.0 * shut)), palette.gold);
        pen.fill(Rect::around(centre, vec2(width, 11.0 * shut)), palette.gold);
        if shut == 1.0 {
            emblem::number(&digits, centre, palette.ground, pen);
        }
        let is_near = pen.state.guy().body().overlaps(it.body().grown(2 * NEAR));
        if it.mode != OPEN && is_near {
            pen.say(&format!("{} of {} coins", pen.state.coins(), door.coins), Some(vec2(centre.x, frame.min.y - 6.0)));
        }
    } else if door.has_switch {
        [0.25, 0.625].into_iter().for_each(|left| pen.fill(body.part(left, 0.0, 0.125, 1.0), color));
    } else if let Some(mark) = door.lock.mark() {
        emblem::draw(&mark, centre, 2.0 * shut, color, pen);
    } else {
        pen.fill(Rect::around(centre - vec2(0.0, 2.0), vec2(4.0, 4.0 * shut)), color);
        pen.fill(Rect::around(centre + vec2(0.0, 1.0), vec2(2.0, 6.0 * shut)), color);
    }
}
