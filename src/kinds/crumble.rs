//! A crumbling block: it gives way soon after the player stands on it, and later comes back.

use glam::{IVec2, vec2};

use crate::rules::{Aid, Cue, Entity, Horizon, Kind, Mode, Part, Pen, Placement, Problem, Scene, Solidity, TILE};

const SHAKING: Mode = Mode::new("shaking");
const GONE: Mode = Mode::new("gone");
/// How long the stones are seen to fall after the block gives way.
const FALL_SECONDS: f32 = 0.4;

/// Returns the `crumble` kind.
pub fn kind() -> Kind {
    Kind::new("crumble", &["delay", "back"], build_block)
        .describe("Gives way soon after the player stands on it, and later comes back.")
        .help("delay", "How long it holds after the player steps on it.")
        .help("back", "How long it is gone before it comes back.")
}

/// Reads a crumbling block's parameters and builds its `Part`: its update, its drawing, and its promises to the level
/// checker.
fn build_block(place: &Placement) -> Result<Part, Problem> {
    let shake_ticks = place.time("delay", 0.4, 0.0..=60.0)?;
    let gone_ticks = place.time("back", 2.5, 0.05..=3600.0)?;
    let longest_timer = shake_ticks.max(gone_ticks);
    let update = move |block: Entity, scene: &mut Scene| update_block(block, shake_ticks, gone_ticks, scene);
    Ok(Part::new(Entity::new(place.area()), update, draw_block)
        .solid(Solidity::Solid, place.area())
        // An untouched block needs no update until the player is right on top of it.
        .dozes([Mode::IDLE; 2], place.area().grown(IVec2::Y))
        .aid(Aid::Footing)
        .waits_for_feet()
        .harmless()
        .meets_only_the_guy()
        // For how many ticks the time since it last changed can matter. An untouched block has no timer running.
        .mode_horizon(move |block| Horizon::Until(if block.mode == Mode::IDLE { 0 } else { longest_timer }))
        .cue_on(GONE, Cue::Crumble)
        .glow(|_| TILE))
}

/// Steps a crumbling block by one tick. Once the player stands on it, it shakes for `shake_ticks` and then stops being
/// solid. It comes back after `gone_ticks`, or later if the player is in the way.
#[inline]
fn update_block(block: Entity, shake_ticks: u32, gone_ticks: u32, scene: &mut Scene) -> Entity {
    let guy = scene.guy();
    match block.mode {
        Mode::IDLE if guy.grounded && guy.body().rests_on(block.body()) => block.begin(SHAKING, scene.now()),
        SHAKING if scene.age(block.since) >= shake_ticks => {
            Entity { solidity: Solidity::None, ..block.begin(GONE, scene.now()) }
        }
        GONE if scene.age(block.since) >= gone_ticks && !guy.body().overlaps(block.body()) => {
            Entity { solidity: Solidity::Solid, ..block.begin(Mode::IDLE, scene.now()) }
        }
        _ => block,
    }
}

/// Draws a crumbling block as four stones, which shake, then fall and fade. A faint outline shows where it will come back.
fn draw_block(block: &Entity, pen: &mut Pen) {
    let body = pen.body(block);
    let palette = pen.palette;
    let age = pen.age(block.since);
    if block.mode == GONE {
        pen.outline(body.grown(-1.0), 1.0, palette.edge.faded(0.2));
    }
    for (index, (x, y)) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.5, 0.5)].into_iter().enumerate() {
        let stone = body.part(x, y, 0.5, 0.5).grown(-0.5);
        let color = palette.edge.mix(palette.ground, 0.25 + 0.7 * y);
        // This makes each stone move a little differently.
        let variation = index as f32 * 1.9;
        match block.mode {
            SHAKING => {
                let shake = vec2((age * 70.0 + variation).sin(), (age * 55.0 + variation).cos() * 0.6);
                pen.fill(stone.moved(shake), color);
            }
            GONE if age < FALL_SECONDS => {
                let fall = vec2(0.0, age * age * (300.0 + 30.0 * variation));
                pen.fill(stone.moved(fall), color.faded(1.0 - age / FALL_SECONDS));
            }
            GONE => {}
            _ => pen.fill(stone, color),
        }
    }
}
