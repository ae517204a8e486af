//! Draws materials, such as ice and water, on tiles and on slopes. Lengths are in level pixels.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::entities::animation_millis;
use super::shapes::{self, MIN_THICKNESS};
use super::tile_sprites;
use crate::engine::{Drawable, Picture, Rect};
use crate::rules::{Area, Pen, Shape, TILE, Terrain, Tile};

/// Draws the materials, such as ice and water, of every cell and every slope in the `visible` area.
pub fn draw(visible: Area, pen: &mut Pen) {
    let level = pen.state.level();
    if level.materials().is_empty() {
        return;
    }
    let terrain = level.terrain();
    let visible_in_level = Area { min: visible.min.max(IVec2::ZERO), max: visible.max.min(terrain.bounds().max) };
    for cell in visible_in_level.cells() {
        draw_in_cell(cell, pen);
    }
    for shape in shapes::visible_shapes(terrain, visible) {
        draw_along_shape(&shape, visible, pen);
    }
}

/// Draws the material of one `cell`, such as ice or water, if it has one. The material is told whether this cell is its
/// top, so that water can draw a surface there.
fn draw_in_cell(cell: IVec2, pen: &mut Pen) {
    let level = pen.state.level();
    let terrain = level.terrain();
    let material_number = terrain.material(cell);
    let Some(material) = level.material(material_number) else { return };
    if let Some(sheet) = tile_sprites::sheet_at(level, cell) {
        let millis = animation_millis(pen);
        return tile_sprites::draw(&mut pen.picture, level, sheet, cell, millis);
    }
    let above = cell - IVec2::Y;
    let is_top = terrain.material(above) != material_number && terrain.get(above) != Tile::Solid;

    let first_shape = pen.picture.shapes.len();
    (material.draw)(Area::of_cell(cell).rect(), is_top, pen);
    // An open cell can still be partly filled by a slope, and water must not be drawn over that.
    let is_open_tile = terrain.get(cell) < Tile::OneWay;
    if is_open_tile && terrain.touches(Area::of_cell(cell), Tile::Solid) {
        clip_to_open_space(&mut pen.picture, first_shape, terrain, cell);
    }
}

/// Draws the material, such as ice, of a sloping `shape`, if it has one.
///
/// A material only knows how to draw a square cell. So that drawing is cut into strips one pixel wide, and each strip
/// is moved up or down to the slope's surface.
fn draw_along_shape(shape: &Shape, visible: Area, pen: &mut Pen) {
    let Some(material) = pen.state.level().material(shape.material) else { return };
    let first_column = shape.extreme_x(-1, visible).div_euclid(TILE);
    let last_column = (shape.extreme_x(1, visible) - 1).div_euclid(TILE);
    for column in first_column..=last_column {
        // The cell is in row 0, so that moving the drawing down by a strip's height puts it on that strip.
        let cell = Area::of_cell(ivec2(column, 0));
        let first_shape = pen.picture.shapes.len();
        (material.draw)(cell.rect(), true, pen);
        let flat_drawing = pen.picture.shapes.split_off(first_shape);
        for strip in shapes::vertical_strips(shape, cell, 1.0).map(Area::rect) {
            let clip = Rect { min: strip.min, max: strip.max.max(strip.min + vec2(0.0, MIN_THICKNESS)) };
            fill_clipped(&mut pen.picture, &flat_drawing, vec2(0.0, strip.min.y), clip);
        }
    }
}

/// Clips the rectangles of `picture`, from index `first_shape` on, to the parts of `cell` that no solid shape fills.
/// That keeps water from being drawn over a slope in the same cell.
fn clip_to_open_space(picture: &mut Picture, first_shape: usize, terrain: &Terrain, cell: IVec2) {
    let drawing = picture.shapes.split_off(first_shape);
    for strip in shapes::vertical_strips(&Shape::of_cell(cell), Area::of_cell(cell), 1.0) {
        // Find the top and the bottom of each solid shape along the strip's centre line.
        let centre_line = Area { min: strip.min.with_x(strip.centre().x), max: strip.max.with_x(strip.centre().x + 1) };
        let solids = terrain.shapes_near(centre_line).filter(|shape| shape.tile == Tile::Solid);
        let mut solid_spans: Vec<_> =
            solids.map(|shape| (shape.top_over(centre_line), shape.bottom_over(centre_line))).collect();
        solid_spans.sort_unstable();
        // An empty span at the strip's end closes the last gap.
        solid_spans.push((strip.max.y, strip.max.y));

        let mut gap_top = strip.min.y;
        for (solid_top, solid_bottom) in solid_spans {
            let gap = Area { min: strip.min.with_y(gap_top), max: strip.max.with_y(solid_top.min(strip.max.y)) };
            fill_clipped(picture, &drawing, Vec2::ZERO, gap.rect());
            gap_top = gap_top.max(solid_bottom);
        }
    }
}

/// Copies the rectangles of `drawing` into `picture`, moved by `offset` and cut to the area `clip`.
fn fill_clipped(picture: &mut Picture, drawing: &[Drawable], offset: Vec2, clip: Rect) {
    for shape in drawing {
        let &Drawable::Rect(rect, color) = shape else { continue };
        let clipped = Rect { min: (rect.min + offset).max(clip.min), max: (rect.max + offset).min(clip.max) };
        if clipped.min.cmplt(clipped.max).all() {
            picture.fill(clipped, color);
        }
    }
}
