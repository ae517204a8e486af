//! The roguelike look: the level as it is typed, a character to a tile.

use glam::{IVec2, Vec2};

use super::darkness::Lights;
use super::{Lens, Stage};
use crate::engine::{Color, Picture, Shape, Text};
use crate::rules::{Area, Entity, GameState, Mode, Pen, Tile, cell_of};

const GUY: Color = Color::hex(0x5c8cff);

pub fn draw(state: &GameState, stage: &Stage, lens: Lens) -> Picture {
    let (level, visible) = (state.level(), lens.visible_area());
    let palette = level.spec().look.palette;
    let lights = level.spec().look.dark.then(|| Lights::new(state, visible, 1.0));
    let mut picture = Picture::new(Color::BLACK);
    let mut put = |cell: IVec2, glyph: char, color: Color| {
        let rect = Area::of_cell(cell).rect();
        if lights.as_ref().is_none_or(|lights| lights.gloom(rect.centre()) < 1.0) {
            let text = Text::new(lens.point(rect.min), glyph.encode_utf8(&mut [0; 4]), color);
            picture.write(Text { bold: color == GUY, ..text });
        }
    };

    for cell in visible.cells().filter(|&cell| level.terrain().has(cell)) {
        let tile = level.terrain().get(cell);
        let color = match tile {
            Tile::Empty | Tile::Decor => Color::hex(0x3a3a3a),
            Tile::Spikes => palette.danger,
            Tile::Solid | Tile::OneWay | Tile::Ladder => palette.edge,
        };
        put(cell, tile.glyph(), color);
    }
    for (id, flock) in &stage.flocks {
        let hostile = level.part(*id).flock.is_some_and(|look| look.hostile);
        for boid in flock.boids().filter(|boid| boid.number < 12) {
            let cell = (boid.position / 16.0).floor().as_ivec2();
            put(cell, if hostile { '*' } else { '\'' }, if hostile { palette.danger } else { palette.gold });
        }
    }
    for entity in state.entities_for(visible).filter(|entity| entity.body().overlaps(visible)) {
        if let Some(color) = if entity.id == state.guy().id { Some(GUY) } else { main_color(entity, state) } {
            let glyph = if color == GUY && entity.mode == Mode::DEAD { '%' } else { level.part(entity.id).glyph };
            cells(entity.body(), visible).for_each(|cell| put(cell, glyph, color));
        }
    }
    picture
}

/// The cells whose middles a body covers, and at least the one of its own middle.
fn cells(body: Area, visible: Area) -> impl Iterator<Item = IVec2> {
    let half = Area::of_cell(IVec2::ZERO).centre();
    let middle = cell_of(body.centre());
    let (first, last) = (cell_of(body.min + half).min(middle), cell_of(body.max - half).max(middle));
    let (near, far) = visible.cell_span();
    Area::of_cell(first.max(near)).union(Area::of_cell(last.min(far))).cells()
}

/// The most vivid opaque colour in an entity's own picture. One that is hidden or fading has none.
fn main_color(entity: &Entity, state: &GameState) -> Option<Color> {
    let mut pen = Pen::new(state, 1.0);
    (state.level().part(entity.id).draw)(entity, &mut pen);
    let body = entity.body().rect();
    let colors = pen.picture.shapes.iter().filter_map(|shape| match shape {
        Shape::Rect(rect, color) if color.is_opaque() && rect.overlaps(body) && rect.size() != Vec2::ZERO => {
            Some(*color)
        }
        _ => None,
    });
    colors.max_by_key(|&Color([red, green, blue, _])| red.max(green).max(blue) - red.min(green).min(blue))
}
