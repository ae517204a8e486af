//! Draws slopes and other terrain that does not follow the grid. A picture has only rectangles, so each shape is drawn
//! as a row of narrow vertical strips. Floating-point lengths are in level pixels, and whole numbers are in the rules'
//! units.

use glam::{IVec2, Vec2, ivec2, vec2};
use rustc_hash::FxHashSet;

use super::ground::GroundStyle;
use crate::engine::{Color, Picture, Rect};
use crate::rules::{Area, PIXEL, Shape, TILE, Terrain, Tile};

/// A shape that is only a line is drawn this thick, in level pixels.
pub const MIN_THICKNESS: f32 = 3.0;
/// The width of the strips of a shape whose top and bottom are both level, which does not need narrow ones.
const WIDE_STRIP: f32 = 4096.0;
/// The rim on the side of a shape is drawn in pieces of this height, each only where the side is open to the air.
const RIM_PIECE_HEIGHT: i32 = 4 * PIXEL;

/// Lists the shapes (slopes and other terrain that does not follow the grid) in or just outside the `visible` area,
/// each only once.
pub fn visible_shapes(terrain: &Terrain, visible: Area) -> Vec<Shape> {
    let mut seen = FxHashSet::default();
    terrain.shapes_near(visible.grown(IVec2::splat(TILE))).copied().filter(|&shape| seen.insert(shape)).collect()
}

/// Cuts the `visible` part of `shape`, such as a slope, into vertical strips that are `width` pixels wide, so that it
/// can be drawn with rectangles.
///
/// Each strip has the top and the bottom that the shape has at the strip's middle. Areas are in 1/256 pixel.
pub fn vertical_strips(shape: &Shape, visible: Area, width: f32) -> impl Iterator<Item = Area> {
    let width = (width * PIXEL as f32) as i32;
    let left = shape.extreme_x(-1, visible);
    let right = shape.extreme_x(1, visible);
    // Strips are aligned to multiples of their width, so that they do not shift as the view scrolls.
    let first = left.div_euclid(width);
    let end = if left <= right { (right - 1).max(left).div_euclid(width) + 1 } else { first };
    (first..end).map(move |index| {
        let strip_left = (index * width).max(left);
        let strip_right = ((index + 1) * width).min(right);
        let middle = Area::new(ivec2(strip_left.midpoint(strip_right), 0), IVec2::ZERO);
        Area { min: ivec2(strip_left, shape.top_over(middle)), max: ivec2(strip_right, shape.bottom_over(middle)) }
    })
}

/// Fills the inside of a solid or spiked `shape`, such as a slope. A one-way shape has no inside.
///
/// A solid shape that touches the bottom of the level is extended down to the bottom of the `visible` area, as the
/// tiles there are.
pub fn fill_shape(picture: &mut Picture, shape: &Shape, terrain: &Terrain, style: GroundStyle, visible: Area) {
    if shape.tile == Tile::OneWay {
        return;
    }
    let palette = style.palette;
    let color = if shape.tile == Tile::Spikes { palette.danger.mix(palette.ground, 0.35) } else { palette.ground };
    let is_rectangle = shape.top.downhill() == 0 && shape.bottom.downhill() == 0;
    let strip_width = if is_rectangle { WIDE_STRIP } else { style.strip_width() };

    // A shape that is only a line is thickened, so that it shows.
    let is_line = shape.top == shape.bottom;
    let needs_width = shape.bounds.size().x < 2 * PIXEL || (is_line && shape.top.is_steep());
    let needs_height = shape.bounds.size().y < 2 * PIXEL || is_line;
    let extra_width = if needs_width { vec2(style.edge_thickness() / 2.0, 0.0) } else { Vec2::ZERO };

    for mut strip in vertical_strips(shape, visible, strip_width) {
        if strip.max.y == terrain.bounds().max.y && shape.tile == Tile::Solid {
            strip.max.y = visible.max.y.max(strip.max.y);
        }
        let mut rect = strip.rect();
        if needs_height {
            rect.max.y = rect.min.y + style.edge_thickness();
        }
        picture.fill(Rect { min: rect.min - extra_width, max: rect.max + extra_width }, color);
    }
}

/// Draws the edges of `shape` where they are open to the air: a bright line along its top and a dim rim on its other
/// sides. A spiked shape gets teeth instead.
pub fn draw_edges(picture: &mut Picture, shape: &Shape, terrain: &Terrain, style: GroundStyle, visible: Area) {
    if shape.tile == Tile::Solid && style.has_fine_detail() {
        draw_side_rim(picture, shape, -1, terrain, style, visible);
        draw_side_rim(picture, shape, 1, terrain, style, visible);
    }
    for strip in vertical_strips(shape, visible, style.strip_width()) {
        match shape.tile {
            Tile::Solid => draw_solid_edges(picture, shape, strip, terrain, style),
            Tile::OneWay if is_top_open(strip, terrain) => draw_one_way_edge(picture, strip, style),
            Tile::Spikes => draw_teeth(picture, strip, style),
            _ => {}
        }
    }
}

/// Returns whether `point`, in 1/256 pixel, is clear of solid terrain, so that an edge beside it should be drawn. A
/// point above the top of the level does not count as open.
fn is_open_air(point: IVec2, terrain: &Terrain) -> bool {
    point.y > 0 && !terrain.touches(Area::new(point - 1, IVec2::splat(2)), Tile::Solid)
}

/// Returns whether there is open air just above the middle of `strip`, which is a thin vertical slice of a slope.
fn is_top_open(strip: Area, terrain: &Terrain) -> bool {
    is_open_air(ivec2(strip.centre().x, strip.min.y - PIXEL / 2), terrain)
}

/// Returns a horizontal band across `strip`, a thin vertical slice of a slope. The band starts `depth` pixels below its
/// top and is `height` pixels high.
fn band(strip: Area, depth: f32, height: f32) -> Rect {
    let rect = strip.rect();
    Rect::new(rect.min.x, rect.min.y + depth, rect.size().x, height)
}

/// Draws a rim down the left (`side` is -1) or right (`side` is 1) end of a solid `shape`, wherever that end is open to
/// the air.
fn draw_side_rim(
    picture: &mut Picture,
    shape: &Shape,
    side: i32,
    terrain: &Terrain,
    style: GroundStyle,
    visible: Area,
) {
    let bounds = shape.bounds;
    let outer_x = if side < 0 { bounds.min.x } else { bounds.max.x };
    let inner_x = (outer_x - side * TILE / 10).clamp(bounds.min.x, bounds.max.x);
    let end = Area::new(ivec2(outer_x, 0), IVec2::ZERO);
    let top = shape.top_over(end).max(visible.min.y);
    let bottom = shape.bottom_over(end).min(visible.max.y);
    for y in (top..bottom).step_by(RIM_PIECE_HEIGHT as usize) {
        if is_open_air(ivec2(outer_x + side * PIXEL / 2, y + PIXEL), terrain) {
            let piece_bottom = bottom.min(y + RIM_PIECE_HEIGHT);
            let piece = Area { min: ivec2(outer_x.min(inner_x), y), max: ivec2(outer_x.max(inner_x), piece_bottom) };
            picture.fill(piece.rect(), style.rim_color());
        }
    }
}

/// Draws the top and bottom edges of one `strip` (a thin vertical slice) of a solid `shape`, where they are open to the
/// air. A top that is too steep to stand on gets no bright line.
fn draw_solid_edges(picture: &mut Picture, shape: &Shape, strip: Area, terrain: &Terrain, style: GroundStyle) {
    let rect = strip.rect();
    let is_line = shape.top == shape.bottom;
    let is_bottom_open = !is_line && is_open_air(ivec2(strip.centre().x, strip.max.y + PIXEL / 2), terrain);
    if style.has_fine_detail() && is_bottom_open && strip.max.y < terrain.bounds().max.y {
        let rim_top = (rect.max.y - 1.6).max(rect.min.y);
        picture.fill(Rect { min: rect.min.with_y(rim_top), max: rect.max }, style.rim_color());
    }
    if !is_top_open(strip, terrain) {
        return;
    }
    // Where the shape is thinner than a band, the band stops at its underside, unless there is more ground below.
    let top_band = |height| {
        let full = band(strip, 0.0, height);
        if is_bottom_open { Rect { min: full.min, max: full.max.min(rect.max) } } else { full }
    };
    if style.has_fine_detail() && !is_line {
        picture.fill(top_band(5.0), style.rim_color());
    }
    if !shape.top.is_steep() {
        picture.fill(top_band(style.edge_thickness()), style.palette.edge);
    }
}

/// Draws one `strip` (a thin vertical slice) of a slope that the player can jump up through. It matches one-way tiles:
/// a bright line, over a dimmer one that has a gap between tiles.
fn draw_one_way_edge(picture: &mut Picture, strip: Area, style: GroundStyle) {
    picture.fill(band(strip, 0.0, style.edge_thickness()), style.palette.edge);
    let pixel_in_tile = (strip.centre().x / PIXEL).rem_euclid(16);
    if (2..14).contains(&pixel_in_tile) {
        picture.fill(band(strip, 3.0, 2.0), style.one_way_support_color());
    }
}

/// Draws one `strip` (a thin vertical slice) of the teeth of a spiked slope. The teeth hang inward from its top, so
/// that nothing is drawn outside the area that kills.
fn draw_teeth(picture: &mut Picture, strip: Area, style: GroundStyle) {
    let tooth_length = [2.0, 4.0, 6.0, 4.0][(strip.centre().x / PIXEL).rem_euclid(4) as usize];
    let tooth = band(strip, 0.0, if style.has_fine_detail() { tooth_length } else { style.edge_thickness() });
    // The tooth ends at the shape's underside, but is always at least one pixel long.
    let limit = strip.rect().max.max(strip.rect().min + 1.0);
    picture.fill(Rect { min: tooth.min, max: tooth.max.min(limit) }, style.palette.danger);
}

/// Draws the outline of `shape` as a line that is `width` level pixels thick.
pub fn draw_outline(picture: &mut Picture, shape: &Shape, visible: Area, width: f32, color: Color) {
    for strip in vertical_strips(shape, visible, width) {
        // A steep edge needs taller dots, or there would be gaps between one strip's dot and the next.
        let dot = |edge_direction: IVec2, y: i32| {
            let steepness = (edge_direction.y as f32 / edge_direction.x as f32).abs().max(1.0);
            Rect::around(
                vec2(strip.rect().centre().x, y as f32 / PIXEL as f32),
                vec2(width, width * steepness.min(64.0)),
            )
        };
        let top = dot(shape.top.along, strip.min.y);
        let bottom = dot(shape.bottom.along, strip.max.y);
        let is_at_an_end = strip.min.x == shape.bounds.min.x || strip.max.x == shape.bounds.max.x;
        if is_at_an_end {
            picture.fill(Rect { min: top.min, max: bottom.max }, color);
        } else {
            picture.fill(top, color);
            picture.fill(bottom, color);
        }
    }
}
