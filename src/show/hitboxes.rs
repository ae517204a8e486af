//! The debugging overlay (F3): hitboxes, the outlines of slopes, speeds, modes, and the arc of the last jump.

use glam::{Vec2, vec2};

use super::text_box::{AvoidedArea, TextBox};
use super::{TILE_PIXELS, ViewState, ViewTransform, shapes};
use crate::engine::{Color, Medium, Picture, Rect, Text};
use crate::rules::{Entity, GameState, Mode, Terrain, Tile, tiles};

const HITBOX: Color = Color::hex(0x50ff90);
const LETHAL: Color = Color::hex(0xffffff);
const WALKABLE_SLOPE: Color = Color::hex(0x50c8ff);
const STEEP_SLOPE: Color = Color::hex(0xff9040);
const JUMP_ARC: Color = Color::hex(0xffe040);
/// The thickness of every line, in picture units. A thinner line would lose pixels on a screen with one pixel to a
/// unit.
const LINE_WIDTH: f32 = 1.0;
/// The heights above an entity at which its label may go, in order of preference.
const LABEL_HEIGHTS: [f32; 3] = [7.0, 17.0, 27.0];

/// Draws the debugging overlay on top of a `picture` of `state`.
pub fn draw(picture: &mut Picture, state: &GameState, view_state: &ViewState, transform: ViewTransform) {
    draw_terrain_outlines(picture, state.level().terrain(), transform);
    for &point in &view_state.jump_arc {
        picture.fill(Rect::around(transform.point(point), Vec2::splat(2.0)), JUMP_ARC);
    }
    draw_entity_hitboxes(picture, state, transform);

    let lines = player_readout(state, &view_state.jump_arc);
    let text_box = TextBox::new(transform.viewport, 40, lines.iter().map(|line| (line, HITBOX)));
    let bottom_left = vec2(0.0, transform.viewport.size.y - Text::CELL.y);
    text_box.draw_avoiding(picture, bottom_left, Vec2::Y, &AvoidedArea::touch_controls(&view_state.touch_controls));
}

/// Outlines the lethal part of each spike tile. In a window it also outlines each slope, in a colour that shows whether
/// it is lethal, too steep to stand on, or walkable.
fn draw_terrain_outlines(picture: &mut Picture, terrain: &Terrain, transform: ViewTransform) {
    let visible = transform.visible_area();
    for cell in visible.cells().filter(|&cell| terrain.get(cell) == Tile::Spikes) {
        picture.outline(transform.rect(terrain.spike_hitbox(cell).rect()), LINE_WIDTH, LETHAL);
    }
    if transform.viewport.medium != Medium::Pixels {
        return;
    }
    let mut outlines = Picture::default();
    for shape in shapes::visible_shapes(terrain, visible) {
        let color = if shape.tile == Tile::Spikes {
            LETHAL
        } else if shape.top.is_steep() {
            STEEP_SLOPE
        } else {
            WALKABLE_SLOPE
        };
        shapes::draw_outline(&mut outlines, &shape, visible, LINE_WIDTH / transform.scale.x, color);
    }
    picture.add_transformed(outlines, transform.scale.x, transform.offset);
}

/// Outlines the body of each visible entity. In a window, each entity but the player also gets a label with its speed
/// and its mode (its current state, such as dead). A label moves up if another is in its place, and is left out if
/// there is no room.
fn draw_entity_hitboxes(picture: &mut Picture, state: &GameState, transform: ViewTransform) {
    let visible = transform.visible_area();
    let mut label_areas: Vec<Rect> = Vec::new();
    for entity in state.near_including_dormant(visible).filter(|entity| entity.body().overlaps(visible)) {
        if state.level().part(entity.id).is_bodiless(entity) {
            continue;
        }
        let rect = transform.rect(entity.body().rect());
        picture.outline(rect, LINE_WIDTH, HITBOX);

        let label = mode_and_speed(entity, state);
        if transform.viewport.medium != Medium::Pixels || entity.id == state.guy().id || label.is_empty() {
            continue;
        }
        for height in LABEL_HEIGHTS {
            let text = Text::centred(vec2(rect.centre().x, rect.min.y - height), &label, HITBOX, 1.0);
            if !label_areas.iter().any(|other| other.overlaps(text.area())) {
                // Only a thin band is reserved, because a line of text is mostly blank above and below its letters.
                label_areas.push(text.area().part(0.0, 0.45, 1.0, 0.1));
                picture.write(text);
                break;
            }
        }
    }
}

/// Formats an entity's label for the debugging overlay: its mode (its current state, such as dead), and its speed in
/// tiles a second. The idle mode and a speed of zero are left out.
fn mode_and_speed(entity: &Entity, state: &GameState) -> String {
    let mode = if entity.mode == Mode::IDLE { String::new() } else { entity.mode.to_string() };
    let speed = entity.moved.as_dvec2().length() * tiles(1) * f64::from(state.level().tuning().ticks_per_second);
    if speed == 0.0 { mode } else { format!("{mode} {speed:.1}") }
}

/// Formats the debugging overlay's lines about the player.
///
/// They give the player's mode (current state) and its age in ticks, the position in tiles, the velocity in tiles a
/// second, and the values that abilities have stored. The last line is the height and length of the last jump, in
/// tiles. `jump_arc` is that jump's path, in level pixels.
fn player_readout(state: &GameState, jump_arc: &[Vec2]) -> Vec<String> {
    let guy = state.guy();
    let ticks_per_second = f64::from(state.level().tuning().ticks_per_second);
    let mut lines = vec![
        format!("tick {}  {} for {}", state.tick(), guy.mode, state.age(guy.since)),
        format!("x {:7.3}  vx {:6.2}", tiles(guy.position.x), tiles(guy.velocity.x) * ticks_per_second),
        format!("y {:7.3}  vy {:6.2}", tiles(guy.position.y), tiles(guy.velocity.y) * ticks_per_second),
    ];
    for (name, value) in state.memory.named_values() {
        lines.push(format!("{name} {value}"));
    }
    if let [take_off, .., landing] = *jump_arc {
        let peak_y = jump_arc.iter().map(|point| point.y).fold(take_off.y, f32::min);
        let height = (take_off.y - peak_y) / TILE_PIXELS;
        let length = (landing.x - take_off.x).abs() / TILE_PIXELS;
        lines.push(format!("jump {height:.2} high, {length:.2} far"));
    }
    lines
}
