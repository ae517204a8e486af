//! The roguelike look: the level as it is typed, a character to a tile.

use glam::IVec2;

use super::darkness::Lights;
use super::{ViewState, ViewTransform};
use crate::engine::{Color, Drawable, Picture, Text};
use crate::rules::{Area, Entity, GameState, Mode, PIXEL, Pen, Tile, cell_of};

const GUY: Color = Color::hex(0x5c8cff);

pub fn draw(state: &GameState, stage: &ViewState, lens: ViewTransform) -> Picture {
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

    for cell in
        visible.cells().filter(|&cell| level.terrain().has_cell(cell) && !level.terrain().is_between_rooms(cell))
    {
        let (tile, glyph) = (level.terrain().get(cell), level.terrain().glyph(cell));
        let color = match glyph {
            '.' => Color::hex(0x3a3a3a),
            '^' => palette.danger,
            _ => palette.edge,
        };
        let is_in_front = [Tile::Spikes, Tile::Ladder].contains(&tile) || glyph != tile.glyph();
        match level.material(level.terrain().material(cell)).filter(|_| !is_in_front) {
            Some(material) => put(cell, material.glyph, palette.accent),
            None => put(cell, glyph, color),
        }
    }
    for (id, flock) in &stage.flocks {
        let hostile = level.part(*id).appearance.flock.is_some_and(|look| look.hostile);
        for boid in flock.boids().filter(|boid| boid.number < 12) {
            let cell = (boid.position / 16.0).floor().as_ivec2();
            put(cell, if hostile { '*' } else { '\'' }, if hostile { palette.danger } else { palette.gold });
        }
    }
    for entity in state.near_including_dormant(visible).filter(|entity| entity.body().overlaps(visible)) {
        let glyph = level.part(entity.id).appearance.glyph;
        if entity.id == state.guy().id {
            put(cell_of(entity.body().centre()), if entity.mode == Mode::DEAD { '%' } else { glyph }, GUY);
        } else if let Some((area, color)) = appearance(entity, state) {
            cells(area, visible).for_each(|cell| put(cell, glyph, color));
        }
    }
    picture
}

/// The cells whose middles an area covers, and at least the one of its own middle.
fn cells(area: Area, visible: Area) -> impl Iterator<Item = IVec2> {
    let half = Area::of_cell(IVec2::ZERO).centre();
    let middle = cell_of(area.centre());
    let (first, last) = (cell_of(area.min + half - 1).min(middle), cell_of(area.max - half).max(middle));
    let (near, far) = visible.cell_span();
    Area::of_cell(first.max(near)).union(Area::of_cell(last.min(far))).cells()
}

/// How much of its body an entity's own picture covers opaquely, and the most vivid colour there. One that is hidden or
/// fading has neither.
fn appearance(entity: &Entity, state: &GameState) -> Option<(Area, Color)> {
    let mut pen = Pen::new(state, 1.0);
    (state.level().part(entity.id).appearance.draw)(entity, &mut pen);
    let body = entity.body();
    let patches = pen.picture.shapes.iter().filter_map(|shape| match shape {
        Drawable::Rect(rect, color) if color.is_opaque() && rect.overlaps(body.rect()) => {
            let [min, max] =
                [rect.min, rect.max].map(|corner| (corner * PIXEL as f32).as_ivec2().clamp(body.min, body.max));
            Some((Area { min, max }, *color))
        }
        _ => None,
    });
    let vividness = |&Color([red, green, blue, _]): &Color| red.max(green).max(blue) - red.min(green).min(blue);
    patches.reduce(|all, one| (all.0.union(one.0), std::cmp::max_by_key(all.1, one.1, vividness)))
}
