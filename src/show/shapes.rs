//! Draws slopes and other shapes, as upright strips of rectangles.

use glam::{IVec2, Vec2, ivec2, vec2};
use rustc_hash::FxHashSet;

use crate::engine::{Color, Drawable as Drawn, Picture, Rect};
use crate::rules::{Area, PIXEL, Palette, Pen, Shape, TILE, Terrain, Tile};

/// A line of no thickness is drawn this thick, in pixels.
const THINNEST: f32 = 3.0;

/// Those in `visible`, once each.
pub fn within(terrain: &Terrain, visible: Area) -> Vec<Shape> {
    let mut seen = FxHashSet::default();
    terrain.shapes_near(visible.grown(IVec2::splat(TILE))).copied().filter(|&shape| seen.insert(shape)).collect()
}

/// `shape` in strips of `width` pixels, each as high as its middle is.
fn strips(shape: &Shape, visible: Area, width: f32) -> impl Iterator<Item = Area> {
    let (width, left, right) =
        ((width * PIXEL as f32) as i32, shape.extreme_x(-1, visible), shape.extreme_x(1, visible));
    (left.div_euclid(width)..=(right - 1).max(left).div_euclid(width)).filter(move |_| left <= right).map(
        move |strip| {
            let (from, to) = ((strip * width).max(left), ((strip + 1) * width).min(right));
            let middle = Area::new(ivec2(from.midpoint(to), 0), IVec2::ZERO);
            Area { min: ivec2(from, shape.top_over(middle)), max: ivec2(to, shape.bottom_over(middle)) }
        },
    )
}

/// Their insides. Those at the level's bottom go on down, as its tiles do.
pub fn fill(picture: &mut Picture, shapes: &[Shape], terrain: &Terrain, palette: &Palette, visible: Area, finest: f32) {
    for shape in shapes.iter().filter(|shape| shape.tile != Tile::OneWay) {
        let is_box = shape.top.downhill() == 0 && shape.bottom.downhill() == 0;
        let color = if shape.tile == Tile::Spikes { palette.danger.mix(palette.ground, 0.35) } else { palette.ground };
        for mut strip in strips(shape, visible, if is_box { 4096.0 } else { finest.max(1.0) }) {
            if strip.max.y == terrain.bounds().max.y && shape.tile == Tile::Solid {
                strip.max.y = visible.max.y.max(strip.max.y);
            }
            // However thin it is, it must show.
            let (rect, least) = (strip.rect(), THINNEST.max(finest));
            let is_upright = shape.bounds.size().x < 2 * PIXEL || shape.top == shape.bottom && shape.top.is_steep();
            let wider = Vec2::X * if is_upright { least / 2.0 } else { 0.0 };
            let is_flat = shape.top == shape.bottom || shape.bounds.size().y < 2 * PIXEL;
            let max = if is_flat { rect.max.with_y(rect.min.y + least) } else { rect.max };
            picture.fill(Rect { min: rect.min - wider, max: max + wider }, color);
        }
    }
}

/// A lit edge on each top that is open to the air, and a rim on the other sides.
pub fn trim(picture: &mut Picture, shapes: &[Shape], terrain: &Terrain, palette: &Palette, visible: Area, finest: f32) {
    let (rim, has_detail) = (palette.ground.mix(palette.edge, 0.24), finest <= 1.0 && !palette.is_plain());
    let is_open = |x: i32, y: i32| y > 0 && !terrain.touches(Area::new(ivec2(x, y) - 1, IVec2::splat(2)), Tile::Solid);
    let thickness = finest.max(THINNEST);
    for shape in shapes {
        let Area { min, max } = shape.bounds;
        for (x, side) in [(min.x, -1), (max.x, 1)].into_iter().filter(|_| has_detail && shape.tile == Tile::Solid) {
            let end = Area::new(ivec2(x, 0), IVec2::ZERO);
            let (top, bottom) = (shape.top_over(end).max(visible.min.y), shape.bottom_over(end).min(visible.max.y));
            for y in (top..bottom).step_by(4 * PIXEL as usize).filter(|y| is_open(x + side * PIXEL / 2, y + PIXEL)) {
                let inner = (x - side * TILE / 10).clamp(min.x, max.x);
                let part = Area { min: ivec2(x.min(inner), y), max: ivec2(x.max(inner), bottom.min(y + 4 * PIXEL)) };
                picture.fill(part.rect(), rim);
            }
        }
        for strip in strips(shape, visible, finest.max(1.0)) {
            let (rect, middle) = (strip.rect(), strip.centre().x);
            let band = |from: f32, depth: f32| Rect::new(rect.min.x, rect.min.y + from, rect.size().x, depth);
            // It ends at the shape's underside, unless there is more ground there.
            let is_open_below = shape.top != shape.bottom && is_open(middle, strip.max.y + PIXEL / 2);
            let cut = |band: Rect| if is_open_below { Rect { max: band.max.min(rect.max), ..band } } else { band };
            let is_lit = is_open(middle, strip.min.y - PIXEL / 2);
            match shape.tile {
                Tile::Spikes => {
                    // Teeth that hang inward from its outline, which is where it kills.
                    let tooth = [2.0, 4.0, 6.0, 4.0][(middle / PIXEL).rem_euclid(4) as usize];
                    let teeth = band(0.0, if has_detail { tooth } else { thickness });
                    picture.fill(Rect { max: teeth.max.min(rect.max.max(rect.min + 1.0)), ..teeth }, palette.danger);
                }
                Tile::OneWay if is_lit => {
                    picture.fill(band(0.0, thickness), palette.edge);
                    if (2..14).contains(&(middle / PIXEL).rem_euclid(16)) {
                        picture.fill(band(3.0, 2.0), palette.edge.mix(palette.ground, 0.6));
                    }
                }
                Tile::Solid => {
                    if has_detail && is_open_below && strip.max.y < terrain.bounds().max.y {
                        picture.fill(Rect { min: rect.min.with_y((rect.max.y - 1.6).max(rect.min.y)), ..rect }, rim);
                    }
                    if is_lit && has_detail && shape.top != shape.bottom {
                        picture.fill(cut(band(0.0, 5.0)), rim);
                    }
                    if is_lit && !shape.top.is_steep() {
                        picture.fill(cut(band(0.0, thickness)), palette.edge);
                    }
                }
                _ => {}
            }
        }
    }
}

/// The picture of each one's material, bent to follow its top.
pub fn draw_materials(visible: Area, pen: &mut Pen) {
    let level = pen.state.level();
    for shape in within(level.terrain(), visible) {
        let Some(material) = level.material(shape.material) else { continue };
        for column in shape.extreme_x(-1, visible).div_euclid(TILE)..=(shape.extreme_x(1, visible) - 1).div_euclid(TILE)
        {
            let (cell, first) = (Area::of_cell(ivec2(column, 0)), pen.picture.shapes.len());
            (material.draw)(cell.rect(), true, pen);
            let level_picture: Vec<Drawn> = pen.picture.shapes.drain(first..).collect();
            for strip in strips(&shape, cell, 1.0).map(Area::rect) {
                let max = strip.max.max(strip.min + vec2(0.0, THINNEST));
                fill_within(&mut pen.picture, &level_picture, vec2(0.0, strip.min.y), Rect { max, ..strip });
            }
        }
    }
}

/// Cuts all that was drawn in `cell`, from the `first` rectangle on, to the part of it that no shape fills.
pub fn keep_out_of_the_ground(picture: &mut Picture, first: usize, terrain: &Terrain, cell: IVec2) {
    let drawn: Vec<Drawn> = picture.shapes.drain(first..).collect();
    for strip in strips(&Shape::of_cell(cell), Area::of_cell(cell), 1.0) {
        let middle = Area { min: strip.min.with_x(strip.centre().x), max: strip.max.with_x(strip.centre().x + 1) };
        let solid = terrain.shapes_near(middle).filter(|shape| shape.tile == Tile::Solid);
        let mut spans: Vec<_> = solid.map(|shape| (shape.top_over(middle), shape.bottom_over(middle))).collect();
        spans.sort_unstable();
        let mut top = strip.min.y;
        for (ground, below) in spans.into_iter().chain([(strip.max.y, strip.max.y)]) {
            let open = Area { min: strip.min.with_y(top), max: strip.max.with_y(ground.min(strip.max.y)) };
            fill_within(picture, &drawn, Vec2::ZERO, open.rect());
            top = top.max(below);
        }
    }
}

/// Fills what is `within` a box of each rectangle that was `drawn`, an `offset` away.
fn fill_within(picture: &mut Picture, drawn: &[Drawn], offset: Vec2, within: Rect) {
    for drawn in drawn {
        let &Drawn::Rect(rect, color) = drawn else { continue };
        let part = Rect { min: (rect.min + offset).max(within.min), max: (rect.max + offset).min(within.max) };
        if part.min.cmplt(part.max).all() {
            picture.fill(part, color);
        }
    }
}

/// The outline of `shape`, in a line of `width` pixels.
pub fn outline(picture: &mut Picture, shape: &Shape, visible: Area, width: f32, color: Color) {
    for strip in strips(shape, visible, width) {
        let is_end = strip.min.x == shape.bounds.min.x || strip.max.x == shape.bounds.max.x;
        let [top, bottom] = [(shape.top, strip.min.y), (shape.bottom, strip.max.y)].map(|(edge, y)| {
            let steepness = (edge.along.y as f32 / edge.along.x as f32).abs().max(1.0);
            Rect::around(
                vec2(strip.rect().centre().x, y as f32 / PIXEL as f32),
                vec2(width, width * steepness.min(64.0)),
            )
        });
        match is_end {
            true => picture.fill(Rect { min: top.min, max: bottom.max }, color),
            false => [top, bottom].into_iter().for_each(|dot| picture.fill(dot, color)),
        }
    }
}
