//! Draws a level's terrain in boxhop's own style, in level pixels.

use std::ops::RangeInclusive;

use glam::{IVec2, Vec2, ivec2, vec2};
use rustc_hash::FxHashSet;

use super::{TILE_PIXELS, noise::noise, shapes, tile_sprites};
use crate::engine::{Color, Picture, Rect};
use crate::rules::{Area, Level, Palette, Shape, Terrain, Tile};

/// Terrain is drawn without its sprites if a dot of the screen covers more level pixels than this.
const COARSEST_FOR_SPRITES: f32 = 3.0;

/// The colours of the terrain, and how much detail the screen can show.
#[derive(Clone, Copy)]
pub struct GroundStyle<'a> {
    pub palette: &'a Palette,
    /// The smallest length that shows on the screen, in level pixels. It is 1 in a window, and more in a terminal.
    resolution: f32,
}

impl GroundStyle<'_> {
    /// Returns whether to decorate the ground with rims, grass and flecks.
    pub fn has_fine_detail(self) -> bool {
        self.resolution <= 1.0 && !self.palette.is_plain()
    }

    /// Returns the thickness of the bright line on top of the ground, in the level's pixels. `resolution` is the size
    /// of the smallest dot that the screen can show, so the line is never thinner than that.
    pub fn edge_thickness(self) -> f32 {
        self.resolution.max(shapes::MIN_THICKNESS)
    }

    /// Returns the width of the vertical strips that a slope is drawn with: the narrowest that shows, but at least one
    /// pixel.
    pub fn strip_width(self) -> f32 {
        self.resolution.max(1.0)
    }

    /// Returns the colour of the dim rim on the sides and the underside of the ground.
    pub fn rim_color(self) -> Color {
        self.palette.ground.mix(self.palette.edge, 0.24)
    }

    /// Returns the colour of the dim line under one-way ground.
    pub fn one_way_support_color(self) -> Color {
        self.palette.edge.mix(self.palette.ground, 0.6)
    }
}

/// Draws the tiles and slopes of `level` in the `visible` area, with their sprites as they are at the time `millis`.
/// `resolution` is the smallest length that shows on the screen, in level pixels.
pub fn draw(level: &Level, visible: Area, resolution: f32, millis: u64) -> Picture {
    let terrain = level.terrain();
    let look = &level.spec().look;
    let mut sprites = Picture::default();
    let mut cells_with_sprites = FxHashSet::default();
    if !look.sprites.is_empty() && resolution <= COARSEST_FOR_SPRITES {
        let in_level =
            Area { min: visible.min.max(IVec2::ZERO), max: visible.max.min(terrain.bounds().max.with_y(i32::MAX)) };
        // A material is drawn later, over the entities.
        for cell in in_level.cells().filter(|&cell| terrain.material(cell) == 0) {
            if let Some(sheet) = tile_sprites::sheet_at(level, cell) {
                tile_sprites::draw(&mut sprites, level, sheet, cell, millis);
                cells_with_sprites.insert(cell);
            }
        }
    }
    let style = GroundStyle { palette: &look.palette, resolution };
    let is_drawn = |cell: IVec2| !cells_with_sprites.contains(&cell);
    let mut picture = draw_cells(terrain, style, visible, is_drawn, is_drawn);
    picture.shapes.extend(sprites.shapes);
    picture
}

/// Draws the tiles and slopes in the `visible` area. Spikes, ladders, grass and other details are drawn only in the
/// cells for which `has_details` is true.
///
/// `resolution` is the smallest length that shows on the screen, in level pixels.
pub fn draw_with_details(
    terrain: &Terrain,
    palette: &Palette,
    visible: Area,
    resolution: f32,
    has_details: impl Fn(IVec2) -> bool,
) -> Picture {
    draw_cells(terrain, GroundStyle { palette, resolution }, visible, |_| true, has_details)
}

/// Draws the slopes in the `visible` area, and the tiles there for which `is_drawn` is true.
fn draw_cells(
    terrain: &Terrain,
    style: GroundStyle,
    visible: Area,
    is_drawn: impl Fn(IVec2) -> bool,
    has_details: impl Fn(IVec2) -> bool,
) -> Picture {
    let GroundStyle { palette, resolution } = style;
    let mut picture = Picture::default();
    // Rows below the level are drawn too, because its bottom row is continued downward.
    let (first_visible, last_visible) = visible.cell_span();
    let first = first_visible.max(IVec2::ZERO);
    let last = ivec2(last_visible.x.min(terrain.size().x - 1), last_visible.y);

    for row in first.y..=last.y {
        let is_filled = |column| looks_solid(terrain, ivec2(column, row)) && is_drawn(ivec2(column, row));
        for_each_run(first.x..=last.x, row, is_filled, |run| picture.fill(run, palette.ground));
    }
    let mut shapes = shapes::visible_shapes(terrain, visible);
    for shape in &shapes {
        shapes::fill_shape(&mut picture, shape, terrain, style, visible);
    }
    // A whole tile is one dot or less, so no detail would show.
    if resolution >= TILE_PIXELS {
        return picture;
    }

    for cell in Area::of_cell(first).union(Area::of_cell(last)).cells() {
        if has_details(cell) {
            draw_tile_details(&mut picture, terrain, cell, style);
        }
    }
    for row in first.y..=last.y {
        draw_top_edges(&mut picture, terrain, first.x..=last.x, row, style, &is_drawn, &mut shapes);
    }
    for shape in &shapes {
        shapes::draw_edges(&mut picture, shape, terrain, style, visible);
    }
    picture
}

/// Returns whether `cell` is drawn as solid ground. A cell outside the level copies the nearest cell inside it.
///
/// Below the level, ground is also drawn under spikes, and everywhere if the level's bottom edge is a floor. That keeps
/// the bottom row from seeming to float.
fn looks_solid(terrain: &Terrain, cell: IVec2) -> bool {
    let nearest_tile = terrain.get(cell.clamp(IVec2::ZERO, terrain.size() - 1));
    let is_below_level = cell.y >= terrain.size().y;
    nearest_tile == Tile::Solid || (is_below_level && (terrain.floor || nearest_tile == Tile::Spikes))
}

/// Returns whether a solid shape, such as a slope, lies against the side of `cell` that faces in the direction `side`.
fn is_side_covered_by_shape(terrain: &Terrain, cell: IVec2, side: IVec2) -> bool {
    if terrain.shapes().is_empty() {
        return false;
    }
    // The cell is nudged one unit outward, and narrowed so that shapes which only touch its corners do not count.
    let probe = Area::of_cell(cell).moved(side).grown(side.perp().abs() * -2);
    terrain.touches_shape(probe, Tile::Solid)
}

/// Draws whatever `cell` has besides a plain fill: the texture of solid ground, or spikes, a ladder, one-way ground or
/// decoration.
fn draw_tile_details(picture: &mut Picture, terrain: &Terrain, cell: IVec2, style: GroundStyle) {
    let palette = style.palette;
    let rect = Area::of_cell(cell).rect();
    match terrain.get(cell) {
        // A material, such as ice, draws its own texture.
        Tile::Solid if terrain.material(cell) != 0 => {}
        _ if style.has_fine_detail() && looks_solid(terrain, cell) => draw_stone_texture(picture, terrain, cell, style),
        Tile::Solid | Tile::Empty => {}
        Tile::Decor => picture.fill(rect, palette.ground.faded(0.35)),
        Tile::Spikes => draw_spikes(picture, rect, terrain.spike_direction(cell).as_vec2(), style),
        Tile::Ladder => draw_ladder(picture, rect, palette),
        Tile::OneWay => {
            picture.fill(rect.part(0.0, 0.0, 1.0, style.edge_thickness() / TILE_PIXELS), palette.edge);
            picture.fill(rect.part(0.125, 0.1875, 0.75, 0.125), style.one_way_support_color());
        }
    }
}

/// Draws the bright line on the open tops of the solid tiles in one `row`. A top that a slope partly covers is not
/// drawn here. It is added to `partly_covered` as a shape, so that the caller can draw its line pixel by pixel.
fn draw_top_edges(
    picture: &mut Picture,
    terrain: &Terrain,
    columns: RangeInclusive<i32>,
    row: i32,
    style: GroundStyle,
    is_drawn: impl Fn(IVec2) -> bool,
    partly_covered: &mut Vec<Shape>,
) {
    let has_open_cell_above = |column| {
        let above = ivec2(column, row - 1);
        let cell = ivec2(column, row);
        looks_solid(terrain, cell)
            && !looks_solid(terrain, above)
            && terrain.get(above) != Tile::Spikes
            && is_drawn(cell)
    };
    let is_covered = |column| is_side_covered_by_shape(terrain, ivec2(column, row), IVec2::NEG_Y);
    if !terrain.shapes().is_empty() {
        for column in columns.clone() {
            if has_open_cell_above(column) && is_covered(column) {
                partly_covered.push(Shape::of_cell(ivec2(column, row)));
            }
        }
    }
    let is_fully_open = |column| has_open_cell_above(column) && !is_covered(column);
    let edge_height = style.edge_thickness() / TILE_PIXELS;
    for_each_run(columns, row, is_fully_open, |run| {
        picture.fill(run.part(0.0, 0.0, 1.0, edge_height), style.palette.edge)
    });
}

/// Finds each unbroken run of `columns` in `row` for which `is_included` is true, and calls `on_run` with its area in
/// level pixels.
pub fn for_each_run(
    columns: RangeInclusive<i32>,
    row: i32,
    is_included: impl Fn(i32) -> bool,
    mut on_run: impl FnMut(Rect),
) {
    let area = |first, last| Area::of_cell(ivec2(first, row)).union(Area::of_cell(ivec2(last, row))).rect();
    let last_column = *columns.end();
    let mut run_start = None;
    for column in columns {
        if is_included(column) {
            run_start.get_or_insert(column);
        } else if let Some(first) = run_start.take() {
            on_run(area(first, column - 1));
        }
    }
    if let Some(first) = run_start {
        on_run(area(first, last_column));
    }
}

/// Decorates a solid `cell`. Each open side gets a rim. An open top gets a fringe and sometimes a tuft of grass, and a
/// cell that is covered from above sometimes gets a fleck. The random choices depend only on the cell, so they never
/// change.
fn draw_stone_texture(picture: &mut Picture, terrain: &Terrain, cell: IVec2, style: GroundStyle) {
    let palette = style.palette;
    let rim = style.rim_color();
    let rect = Area::of_cell(cell).rect();
    let is_open = |side| !looks_solid(terrain, cell + side) && !is_side_covered_by_shape(terrain, cell, side);
    // Each stream number gives an independent random value from 0 to 1.
    let random = |stream| noise(cell.x, cell.y * 8 + stream);
    let random_offset = |stream| (random(stream) * 12.0).floor();

    if is_open(IVec2::NEG_X) {
        picture.fill(rect.part(0.0, 0.0, 0.1, 1.0), rim);
    }
    if is_open(IVec2::X) {
        picture.fill(rect.part(0.9, 0.0, 0.1, 1.0), rim);
    }
    if is_open(IVec2::Y) {
        picture.fill(rect.part(0.0, 0.9, 1.0, 0.1), rim);
    }
    if is_open(IVec2::NEG_Y) {
        picture.fill(Rect::new(rect.min.x, rect.min.y + 3.0, TILE_PIXELS, 2.0), rim);
        picture.fill(Rect::new(rect.min.x + random_offset(0), rect.min.y + 5.0, 4.0, 2.0), rim);
        if random(1) < 0.4 {
            let tuft_x = rect.min.x + random_offset(2);
            picture.fill(Rect::new(tuft_x, rect.min.y - 2.0, 1.0, 2.0), palette.edge);
            picture.fill(Rect::new(tuft_x + 2.0, rect.min.y - 3.0, 1.0, 3.0), palette.edge);
        }
    } else if random(3) < 0.3 {
        let fleck = Rect::new(rect.min.x + random_offset(4), rect.min.y + random_offset(5), 4.0, 2.0);
        picture.fill(fleck, palette.ground.mix(palette.edge, 0.08));
    }
}

/// Draws spikes in `cell` that point in `direction`. They are two stepped teeth, or a bar with one point if the screen
/// is coarse.
fn draw_spikes(picture: &mut Picture, cell: Rect, direction: Vec2, style: GroundStyle) {
    let color = style.palette.danger;
    let base_centre = cell.centre() - direction * (TILE_PIXELS / 2.0);
    let sideways = direction.perp();
    let size = |width: f32, length: f32| sideways.abs() * width + direction.abs() * length;

    let dot = style.resolution;
    if dot > 2.0 {
        picture.fill(Rect::around(base_centre + direction * dot / 2.0, size(TILE_PIXELS, dot)), color);
        picture.fill(Rect::around(base_centre + direction * dot, size(dot, 2.0 * dot)), color);
        return;
    }
    let step_length = 2.5;
    for tooth_offset in [-4.0, 4.0] {
        for (step, width) in [8.0, 6.0, 4.0, 2.0].into_iter().enumerate() {
            let centre = base_centre + sideways * tooth_offset + direction * (step_length * (step as f32 + 0.5));
            picture.fill(Rect::around(centre, size(width, step_length)), color);
        }
    }
}

/// Draws one `cell` of a ladder, which is two rails and two rungs.
fn draw_ladder(picture: &mut Picture, cell: Rect, palette: &Palette) {
    let color = palette.edge.mix(palette.ground, 0.2);
    let mut bar = |corner: Vec2, size: Vec2| {
        picture.fill(Rect { min: cell.min + corner, max: cell.min + (corner + size) }, color)
    };
    for rail_x in [2.0, 12.0] {
        bar(vec2(rail_x, 0.0), vec2(2.0, TILE_PIXELS));
    }
    for rung_y in [0.0, 8.0] {
        bar(vec2(4.0, rung_y), vec2(8.0, 2.0));
    }
}
