//! What F3 shows: hitboxes, shapes, speeds, modes and the arc of the last jump.

use glam::{Vec2, vec2};

use super::text_box::{Obstacle, TextBox};
use super::{ViewState, ViewTransform, shapes};
use crate::engine::{Color, Medium, Picture, Rect, Text};
use crate::rules::{Entity, GameState, Mode, Tile, tiles};

const BOX: Color = Color::hex(0x50ff90);
const LETHAL: Color = Color::hex(0xffffff);
const GROUND: Color = Color::hex(0x50c8ff);
/// A slope that is too steep to stand on.
const STEEP: Color = Color::hex(0xff9040);
const ARC: Color = Color::hex(0xffe040);
/// In units. A thinner line, or smaller text, would lose pixels where a unit is only one.
const LINE: f32 = 1.0;

pub fn draw(picture: &mut Picture, state: &GameState, stage: &ViewState, lens: ViewTransform) {
    let (terrain, visible, guy) = (state.level().terrain(), lens.visible_area(), state.guy());
    for cell in visible.cells().filter(|&cell| terrain.get(cell) == Tile::Spikes) {
        picture.outline(lens.rect(terrain.spike_hitbox(cell).rect()), LINE, LETHAL);
    }
    let mut outlines = Picture::default();
    for shape in shapes::within(terrain, visible).iter().filter(|_| lens.viewport.medium == Medium::Pixels) {
        let color = if shape.tile == Tile::Spikes {
            LETHAL
        } else if shape.top.is_steep() {
            STEEP
        } else {
            GROUND
        };
        shapes::outline(&mut outlines, shape, visible, LINE / lens.scale.x, color);
    }
    picture.add_transformed(outlines, lens.scale.x, lens.offset);
    for point in &stage.arc {
        picture.fill(Rect::around(lens.point(*point), Vec2::splat(2.0)), ARC);
    }
    let rate = f64::from(state.level().tuning().ticks_per_second);
    let mut labels: Vec<Rect> = Vec::new();
    for entity in state.near_including_dormant(visible).filter(|entity| entity.body().overlaps(visible)) {
        let rect = lens.rect(entity.body().rect());
        picture.outline(rect, LINE, BOX);
        if lens.viewport.medium == Medium::Pixels && entity.id != guy.id {
            // A label goes up by a line or two if another is in its place.
            let label = label(entity, rate);
            let lines =
                [7.0, 17.0, 27.0].map(|up| Text::centred(vec2(rect.centre().x, rect.min.y - up), &label, BOX, 1.0));
            let is_free = |text: &Text| !labels.iter().any(|taken| taken.overlaps(text.area()));
            if let Some(text) = lines.into_iter().find(is_free).filter(|_| !label.is_empty()) {
                labels.push(text.area().part(0.0, 0.45, 1.0, 0.1));
                picture.write(text);
            }
        }
    }

    let mut lines = vec![
        format!("tick {}  {} for {}", state.tick(), guy.mode, state.age(guy.since)),
        format!("x {:7.3}  vx {:6.2}", tiles(guy.position.x), tiles(guy.velocity.x) * rate),
        format!("y {:7.3}  vy {:6.2}", tiles(guy.position.y), tiles(guy.velocity.y) * rate),
    ];
    lines.extend(state.memory.named_values().map(|(name, value)| format!("{name} {value}")));
    if let [first, .., last] = stage.arc[..] {
        let top = stage.arc.iter().map(|point| point.y).fold(first.y, f32::min);
        lines.push(format!("jump {:.2} high, {:.2} far", (first.y - top) / 16.0, (last.x - first.x).abs() / 16.0));
    }
    let text_box = TextBox::new(lens.viewport, 40, lines.iter().map(|line| (line.as_str(), BOX)));
    let obstacles = Obstacle::of_controls(&stage.controls);
    text_box.draw_in(picture, text_box.place(vec2(0.0, lens.viewport.size.y - Text::CELL.y), Vec2::Y, &obstacles).area);
}

fn label(entity: &Entity, rate: f64) -> String {
    let mode = if entity.mode == Mode::IDLE { String::new() } else { entity.mode.to_string() };
    let speed = entity.moved.as_dvec2().length() * tiles(1) * rate;
    if speed == 0.0 { mode } else { format!("{mode} {speed:.1}") }
}
