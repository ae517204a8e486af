//! A block that gives way soon after the guy stands on it, and later comes back.

use glam::{IVec2, vec2};

use crate::rules::{Aid, Cue, Entity, Horizon, Kind, Mode, Part, Pen, Scene, Solidity, TILE};

const SHAKING: Mode = Mode::new("shaking");
const GONE: Mode = Mode::new("gone");

pub fn kind() -> Kind {
    Kind::new("crumble", &["delay", "back"], |place| {
        let delay = place.time("delay", 0.4, 0.0..=60.0)?;
        let back = place.time("back", 2.5, 0.05..=3600.0)?;
        let update = move |block: Entity, scene: &mut Scene| {
            let guy = scene.guy();
            match block.mode {
                Mode::IDLE if guy.grounded && guy.body().rests_on(block.body()) => block.begin(SHAKING, scene.now()),
                SHAKING if scene.age(block.since) >= delay => {
                    Entity { solidity: Solidity::None, ..block.begin(GONE, scene.now()) }
                }
                GONE if scene.age(block.since) >= back && !guy.body().overlaps(block.body()) => {
                    Entity { solidity: Solidity::Solid, ..block.begin(Mode::IDLE, scene.now()) }
                }
                _ => block,
            }
        };
        Ok(Part::new(Entity::new(place.area()), update, draw)
            .solid(Solidity::Solid, place.area())
            .dozes([Mode::IDLE; 2], place.area().grown(IVec2::Y))
            .aid(Aid::Footing)
            .waits_for_feet()
            .harmless()
            .meets_only_the_guy()
            .mode_horizon(move |block| Horizon::Until(if block.mode == Mode::IDLE { 0 } else { delay.max(back) }))
            .cue_on(GONE, Cue::Crumble)
            .glow(|_| TILE))
    })
}

/// Four loose stones.
fn draw(block: &Entity, pen: &mut Pen) {
    let (body, palette, age) = (pen.body(block), pen.palette, pen.age(block.since));
    if block.mode == GONE {
        pen.outline(body.grown(-1.0), 1.0, palette.edge.faded(0.2));
    }
    for (index, (x, y)) in [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.5, 0.5)].into_iter().enumerate() {
        let stone = body.part(x, y, 0.5, 0.5).grown(-0.5);
        let color = palette.edge.mix(palette.ground, 0.25 + 0.7 * y);
        let scatter = index as f32 * 1.9;
        match block.mode {
            SHAKING => {
                pen.fill(stone.moved(vec2((age * 70.0 + scatter).sin(), (age * 55.0 + scatter).cos() * 0.6)), color)
            }
            GONE if age < 0.4 => {
                pen.fill(stone.moved(vec2(0.0, age * age * (300.0 + 30.0 * scatter))), color.faded(1.0 - age * 2.5))
            }
            GONE => {}
            _ => pen.fill(stone, color),
        }
    }
}
