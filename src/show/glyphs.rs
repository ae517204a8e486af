//! The roguelike look for terminals: one character for each tile, as in a level's text file.

use glam::IVec2;

use super::darkness::Lights;
use super::{TILE_PIXELS, ViewState, ViewTransform};
use crate::engine::{Color, Drawable, Picture, Text};
use crate::rules::{Area, Entity, GameState, Level, Mode, PIXEL, Pen, Tile, cell_of};

const GUY_COLOR: Color = Color::hex(0x5c8cff);
const EMPTY_COLOR: Color = Color::hex(0x3a3a3a);
/// Only this many boids of each flock are drawn. A whole flock would cover the level with characters.
const MAX_BOIDS: u32 = 12;

/// A picture to which characters are added by cell.
struct GlyphCanvas {
    picture: Picture,
    transform: ViewTransform,
    /// It is present only in a dark level.
    lights: Option<Lights>,
}

impl GlyphCanvas {
    /// Writes `glyph` in `cell`, unless that cell is in full darkness. The player's glyph is bold.
    fn put(&mut self, cell: IVec2, glyph: char, color: Color) {
        let rect = Area::of_cell(cell).rect();
        if self.lights.as_ref().is_none_or(|lights| lights.darkness_at(rect.centre()) < 1.0) {
            let text = Text::new(self.transform.point(rect.min), glyph.encode_utf8(&mut [0; 4]), color);
            self.picture.write(Text { bold: color == GUY_COLOR, ..text });
        }
    }
}

/// Draws the visible part of a level as characters: first the terrain, then the flocks, and then the entities.
pub fn draw(state: &GameState, view_state: &ViewState, transform: ViewTransform) -> Picture {
    let level = state.level();
    let visible = transform.visible_area();
    let lights = level.spec().look.dark.then(|| Lights::new(state, visible, 1.0));
    let mut canvas = GlyphCanvas { picture: Picture::new(Color::BLACK), transform, lights };

    for cell in visible.cells() {
        if level.terrain().has_cell(cell) && !level.terrain().is_between_rooms(cell) {
            let (glyph, color) = terrain_glyph(level, cell);
            canvas.put(cell, glyph, color);
        }
    }
    draw_flocks(&mut canvas, level, view_state);
    for entity in state.near_including_dormant(visible).filter(|entity| entity.body().overlaps(visible)) {
        if level.part(entity.id).is_bodiless(entity) {
            continue;
        }
        let glyph = level.part(entity.id).appearance.glyph;
        if entity.id == state.guy().id {
            canvas.put(cell_of(entity.body().centre()), if entity.mode == Mode::DEAD { '%' } else { glyph }, GUY_COLOR);
        } else if let Some((area, color)) = opaque_area_and_color(entity, state) {
            for cell in cells_covered(area, visible) {
                canvas.put(cell, glyph, color);
            }
        }
    }
    canvas.picture
}

/// Returns the character and the colour of the terrain in `cell`. A material such as water has its own character, but
/// spikes, ladders and slopes are shown in front of it.
fn terrain_glyph(level: &Level, cell: IVec2) -> (char, Color) {
    let terrain = level.terrain();
    let palette = &level.spec().look.palette;
    let tile = terrain.get(cell);
    let glyph = terrain.glyph(cell);
    // The terrain's character differs from its tile's only where there is an off-grid shape, such as a slope.
    let has_slope = glyph != tile.glyph();
    let hides_material = has_slope || matches!(tile, Tile::Spikes | Tile::Ladder);
    if !hides_material && let Some(material) = level.material(terrain.material(cell)) {
        return (material.glyph, palette.accent);
    }
    let color = match glyph {
        '.' => EMPTY_COLOR,
        '^' => palette.danger,
        _ => palette.edge,
    };
    (glyph, color)
}

/// Draws a few boids of each flock: `*` for a hostile swarm, and `'` for fireflies.
fn draw_flocks(canvas: &mut GlyphCanvas, level: &Level, view_state: &ViewState) {
    let palette = &level.spec().look.palette;
    for (id, flock) in &view_state.flocks {
        let is_hostile = level.part(*id).appearance.flock.is_some_and(|look| look.hostile);
        let (glyph, color) = if is_hostile { ('*', palette.danger) } else { ('\'', palette.gold) };
        for boid in flock.boids().filter(|boid| boid.number < MAX_BOIDS) {
            canvas.put((boid.position / TILE_PIXELS).floor().as_ivec2(), glyph, color);
        }
    }
}

/// Iterates over the `visible` cells whose centres `area` covers. The cell that holds the area's own centre is always
/// included, so that something smaller than a cell still shows.
fn cells_covered(area: Area, visible: Area) -> impl Iterator<Item = IVec2> {
    let half_cell = Area::of_cell(IVec2::ZERO).centre();
    let centre_cell = cell_of(area.centre());
    let first = cell_of(area.min + half_cell - 1).min(centre_cell);
    let last = cell_of(area.max - half_cell).max(centre_cell);
    let (first_visible, last_visible) = visible.cell_span();
    Area::of_cell(first.max(first_visible)).union(Area::of_cell(last.min(last_visible))).cells()
}

/// Works out how `entity` should look as characters, by having its kind draw it on a scratch picture. Returns the part
/// of its body that is drawn opaquely, and the most vivid colour there. Returns `None` for an entity that is hidden or
/// fading.
fn opaque_area_and_color(entity: &Entity, state: &GameState) -> Option<(Area, Color)> {
    let mut pen = Pen::new(state, 1.0);
    (state.level().part(entity.id).appearance.draw)(entity, &mut pen);
    let body = entity.body();
    let point_in_body = |point: glam::Vec2| (point * PIXEL as f32).as_ivec2().clamp(body.min, body.max);

    let mut result: Option<(Area, Color)> = None;
    for shape in &pen.picture.shapes {
        let &Drawable::Rect(rect, color) = shape else { continue };
        if !color.is_opaque() || !rect.overlaps(body.rect()) {
            continue;
        }
        let area = Area { min: point_in_body(rect.min), max: point_in_body(rect.max) };
        result = Some(match result {
            None => (area, color),
            Some((total_area, best_color)) => {
                (total_area.union(area), std::cmp::max_by_key(best_color, color, vividness))
            }
        });
    }
    result
}

/// Measures how far a colour is from grey, as the difference between its strongest and its weakest channel.
fn vividness(&Color([red, green, blue, _]): &Color) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}
