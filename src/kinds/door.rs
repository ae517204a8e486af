//! A door: a solid that opens once its tag is triggered, or once the player has enough coins.

use glam::{IVec2, vec2};

use super::icon;
use super::tag::Tag;
use crate::engine::{Color, Rect};
use crate::rules::{
    Aid, Area, Cue, Entity, Horizon, Kind, Mode, Note, Part, Pen, Placement, Problem, Scene, Solidity, TILE, Value,
};

const OPEN: Mode = Mode::new("open");
/// The mode of a door that has shut again. One that has never opened is in [`Mode::IDLE`].
const SHUT: Mode = Mode::new("shut");
/// How near the player must come for an unlocked door to open. They see it happen, and don't have to slow down for it.
const OPENING_DISTANCE: IVec2 = IVec2::new(2 * TILE, 3 * TILE);
const SLAM: Cue = Cue::new("shut", &[Note::reed(170, 70, 160).loud(25), Note::hiss(1200, 300, 110).loud(18)]);

/// What opens one door.
#[derive(Clone)]
struct DoorConfig {
    tag: Tag,
    /// Whether the tag must be triggered. This is false only for a door that has `coins` and no `tag`.
    needs_tag: bool,
    /// How many coins the player must have.
    coins: usize,
    /// Whether a switch has its tag. If so, it opens wherever the player is.
    has_switch: bool,
    /// Whether a `held` switch has its tag. If so, it shuts again when that is released.
    shuts_again: bool,
}

/// Returns the `door` kind.
pub fn kind() -> Kind {
    Kind::new("door", &["tag", "size", "coins"], build_door)
        .describe("Is solid until its key, its switch or enough coins open it.")
        .help("tag", "The tag of the keys and switches that open it.")
        .help("size", "Its width and height. It grows to the right and downward.")
        .help("coins", "How many coins the player needs to open it. The player keeps them.")
}

/// Reads a door's parameters and builds its `Part`: its update, its drawing, and what it tells the level checker about
/// how it opens.
fn build_door(place: &Placement) -> Result<Part, Problem> {
    let config = read_config(place)?;
    let body = Area::new(place.area().min, place.size("size", place.area().size())?);
    let update = {
        let config = config.clone();
        move |door: Entity, scene: &mut Scene| update_door(door, &config, scene)
    };
    let draw = {
        let config = config.clone();
        move |door: &Entity, pen: &mut Pen| draw_door(door, &config, pen)
    };
    let mut part = Part::new(Entity::new(body), update, draw)
        .solid(Solidity::Solid, body)
        .aid(Aid::Footing)
        .harmless()
        .meets_only_the_guy()
        .opened_for(config.coins)
        .mode_horizon(|_| Horizon::Until(0))
        .outlasts_death(|_| true)
        .cue_on(OPEN, Cue::Door)
        .cue_on(SHUT, SLAM)
        .glow(|_| 3 * TILE / 2);
    // Without a switch it can open only when the player is near, so its update is skipped until then.
    if !config.has_switch {
        part = part.dozes([Mode::IDLE, OPEN], body.grown(OPENING_DISTANCE));
    }
    if config.needs_tag {
        part = part.opened_by(config.tag.name);
    }
    if config.shuts_again {
        part = part.shuts_again();
    }
    Ok(part)
}

/// Reads a door's `tag` and `coins`, and looks through the level for switches that have the same tag.
fn read_config(place: &Placement) -> Result<DoorConfig, Problem> {
    let tag = Tag::read(place)?;
    let coins = place.count("coins", 0, 0..=10_000)? as usize;
    let needs_tag = coins == 0 || place.value("tag").is_some();
    // A lever acts as a held switch does.
    let mut has_switch = needs_tag && place.is_tag_switched(&tag.name);
    let mut shuts_again = has_switch;
    for thing in place.things() {
        if needs_tag && thing.kind == "switch" && tag.matches(thing) {
            has_switch = true;
            shuts_again |= thing.parameters.get("held").is_some_and(|held| held.value == Value::Flag(true));
        }
    }
    Ok(DoorConfig { tag, needs_tag, coins, has_switch, shuts_again })
}

/// Steps a door by one tick.
///
/// An unlocked door opens when the player is near, or at once if it has a switch. A door with a held switch shuts again
/// when it is no longer unlocked and nothing is in the doorway.
#[inline]
fn update_door(door: Entity, config: &DoorConfig, scene: &mut Scene) -> Entity {
    if door.mode == OPEN {
        if config.shuts_again && !is_unlocked(config, scene) && !is_doorway_occupied(door.body(), scene) {
            return Entity { solidity: Solidity::Solid, ..door.begin(SHUT, scene.now()) };
        }
        return door;
    }
    let may_open = config.has_switch || scene.guy_touches(door.body().grown(OPENING_DISTANCE));
    if may_open && is_unlocked(config, scene) {
        return Entity { solidity: Solidity::None, ..door.begin(OPEN, scene.now()) };
    }
    door
}

/// Returns whether a door has all that it needs to open. If it needs a key or a switch, one with its tag must be
/// collected or pressed. If it has a price, the player must have enough coins.
fn is_unlocked(config: &DoorConfig, scene: &Scene) -> bool {
    if config.needs_tag && !config.tag.is_triggered(scene) {
        return false;
    }
    config.coins == 0 || scene.coins() >= config.coins
}

/// Returns whether a living player or an unbroken crate overlaps `doorway`.
fn is_doorway_occupied(doorway: Area, scene: &Scene) -> bool {
    let is_in_the_way = |entity: &Entity| entity.mode != Mode::DEAD && entity.body().overlaps(doorway);
    scene.loose_in(doorway).any(is_in_the_way) || is_in_the_way(scene.guy())
}

/// Draws a door, which slides up as it opens. Its face shows what opens it: a number of coins, bars for a switch, its
/// key's symbol, or a keyhole.
fn draw_door(door: &Entity, config: &DoorConfig, pen: &mut Pen) {
    let doorway = pen.body(door);
    let color = config.tag.color(&pen.palette);
    let closed_fraction = match door.mode {
        OPEN => 1.0 - pen.age(door.since) * 6.0,
        SHUT => (0.4 + pen.age(door.since) * 10.0).min(1.0),
        _ => 1.0,
    };
    if closed_fraction <= 0.0 {
        if config.shuts_again {
            pen.outline(doorway, 1.0, color.faded(0.3));
        }
        return;
    }
    let panel = doorway.part(0.0, 0.0, 1.0, closed_fraction);
    pen.fill(panel, color.mix(pen.palette.ground, 0.6));
    pen.outline(panel, 1.0, color);

    if config.coins > 0 {
        draw_price(door, config.coins, panel, closed_fraction, pen);
    } else if config.has_switch {
        for bar_left in [0.25, 0.625] {
            pen.fill(panel.part(bar_left, 0.0, 0.125, 1.0), color);
        }
    } else if let Some(symbol) = config.tag.symbol() {
        icon::draw(symbol, panel.centre(), 2.0 * closed_fraction, color, pen);
    } else {
        draw_keyhole(panel, closed_fraction, color, pen);
    }
}

/// Draws a coin on a door's `panel`, bearing the number of `coins` that open it. A player who is near is also told how many
/// they have. The coin shrinks with `closed_fraction` as the door opens.
fn draw_price(door: &Entity, coins: usize, panel: Rect, closed_fraction: f32, pen: &mut Pen) {
    let centre = panel.centre();
    let digits = coins.to_string();
    let width = 4.0 * digits.len() as f32 + 3.0;
    pen.fill(Rect::around(centre, vec2(width + 3.0, 7.0 * closed_fraction)), pen.palette.gold);
    pen.fill(Rect::around(centre, vec2(width, 11.0 * closed_fraction)), pen.palette.gold);
    if closed_fraction == 1.0 {
        icon::draw_digits(&digits, centre, pen.palette.ground, pen);
    }
    let is_guy_near = pen.state.guy().body().overlaps(door.body().grown(2 * OPENING_DISTANCE));
    if door.mode != OPEN && is_guy_near {
        pen.say(&format!("{} of {coins} coins", pen.state.coins()), Some(vec2(centre.x, panel.min.y - 6.0)));
    }
}

/// Draws a keyhole in the middle of a door's `panel`. It shrinks with `closed_fraction` as the door opens.
fn draw_keyhole(panel: Rect, closed_fraction: f32, color: Color, pen: &mut Pen) {
    pen.fill(Rect::around(panel.centre() - vec2(0.0, 2.0), vec2(4.0, 4.0 * closed_fraction)), color);
    pen.fill(Rect::around(panel.centre() + vec2(0.0, 1.0), vec2(2.0, 6.0 * closed_fraction)), color);
}
