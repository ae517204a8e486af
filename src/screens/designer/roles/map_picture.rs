//! Draws a map with each piece tinted by its role. A piece is one object, or all the cells of a layer that hold one
//! tile.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, vec2};

use super::role_style::{self, UNASSIGNED};
use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text, Viewport};
use crate::format::{PieceId, PieceRole, PieceShape, RoleAssignment, RoleMap};
use crate::show::text_box::BOX_BACKGROUND;
use crate::show::{self, TILE_PIXELS, ViewTransform};

/// The colour of the screen around the map.
pub const BACKGROUND: Color = Color::hex(0x0c0e18);
/// The colour of the map's empty cells.
const SKY: Color = Color::hex(0x1a2032);
/// Something that blinks is on for this many ticks, and then off for as many.
const BLINK_TICKS: u32 = 20;
/// The most dots on one side of an outline, however long the side is.
const MAX_DOTS_PER_SIDE: f32 = 2000.0;
/// An object that covers more than this many cells is drawn faintly, so that it does not hide the map.
const LARGE_OBJECT_CELLS: f32 = 64.0;

/// How the map would change if the choice that is highlighted in the picker were confirmed.
#[derive(Clone, Copy)]
pub enum Preview<'a> {
    /// The pieces would have these `roles`. `selected` holds the pieces that the choice is aimed at.
    Roles { roles: &'a RoleAssignment, selected: &'a BTreeSet<PieceId> },
    /// This marker, `"start"` or `"goal"`, would move to the cursor.
    MovedMarker(&'static str),
}

/// How one piece of the map is drawn.
struct PieceStyle {
    /// The piece's role, or [`UNASSIGNED`] if it got none although it may need one.
    role: &'static str,
    /// Whether the piece is an object, as opposed to terrain or something that has no effect.
    is_object: bool,
    /// Whether the piece is lit up at this moment, because the picker's choice would affect it.
    is_highlighted: bool,
    fill: Color,
    /// The character to write on the piece, if any.
    glyph: Option<char>,
}

impl PieceStyle {
    /// Decides how to tint and label a piece of a map that has the role `piece_role`.
    ///
    /// A piece is one object of the map, or all the cells of a layer that hold one tile. Its role is what it is taken
    /// to be, such as solid ground or a coin. Over the map's own art, tints are fainter.
    fn new(piece_role: PieceRole, is_highlighted: bool, has_art: bool, medium: Medium) -> Self {
        // A piece that is "empty" only by a guess is shown as having no role, so that the designer notices it.
        let role = if piece_role.is_in_doubt && piece_role.role == "empty" { UNASSIGNED } else { piece_role.role };
        let color = role_style::color(role);
        let fill = if is_highlighted {
            color.mix(Color::WHITE, 0.6).faded(0.6)
        } else if role_style::is_inert(role) {
            color.faded(if has_art { 0.0 } else { 0.16 })
        } else {
            color.faded(if has_art { 0.5 } else { 0.7 })
        };
        let is_object = !role_style::is_inert(role) && !role_style::is_terrain(role);
        let glyph = (is_object || medium == Medium::Glyphs).then(|| role_style::glyph(role));
        Self { role, is_object, is_highlighted, fill, glyph }
    }
}

/// Draws `map` with each tile and object tinted by its role, which is what it was read as, such as ground or a coin. It
/// also draws the start, the goals and the `cursor`. Returns the roles that are in view, for the colour key.
///
/// A `preview` is a change that the designer has not confirmed yet. The map is drawn as if it were made, and whatever
/// it affects blinks. `uptime` is the game's clock in ticks, which times the blinking.
pub fn draw(
    picture: &mut Picture,
    map: &RoleMap,
    preview: Option<Preview>,
    cursor: IVec2,
    transform: ViewTransform,
    uptime: u32,
) -> BTreeSet<&'static str> {
    let is_blink_on = (uptime / BLINK_TICKS).is_multiple_of(2);
    let has_art = draw_dimmed_art(picture, map, transform);
    let visible = transform.visible_rect();
    let visible_cells = Rect { min: visible.min / TILE_PIXELS, max: visible.max / TILE_PIXELS };
    // The shapes of pieces are measured in cells, not in pixels.
    let cell_transform = ViewTransform { scale: transform.scale * TILE_PIXELS, ..transform };

    let mut visible_roles = BTreeSet::new();
    // Outlines and labels are collected separately, so that no tint is drawn over them.
    let mut foreground = Picture::default();
    for (piece, shape) in map.shapes_in(visible_cells) {
        let (piece_role, is_selected) = match preview {
            Some(Preview::Roles { roles, selected }) => (roles[piece], selected.contains(&piece)),
            _ => (map.roles[piece], false),
        };
        let is_affected = is_selected || piece_role.role != map.roles[piece].role;
        let style = PieceStyle::new(piece_role, is_affected && is_blink_on, has_art, transform.viewport.medium);
        if !role_style::is_inert(style.role) {
            visible_roles.insert(style.role);
        }
        draw_piece(picture, &mut foreground, shape, &style, cell_transform);
    }
    picture.shapes.append(&mut foreground.shapes);

    for (role, cell) in start_and_goals(map, preview, cursor) {
        draw_marker(picture, role, cell_area(cell, cell_transform), transform.viewport);
        visible_roles.insert(role);
    }
    let map_area = cell_transform.rect(Rect { min: Vec2::ZERO, max: map.size().as_vec2() });
    draw_scroll_arrows(picture, map_area, transform.viewport);
    draw_cursor(picture, cell_area(cursor, cell_transform), is_blink_on, transform.viewport);
    visible_roles
}

/// Returns the area of the picture that shows `cell`. `cell_transform` converts from cells to the picture.
fn cell_area(cell: IVec2, cell_transform: ViewTransform) -> Rect {
    cell_transform.rect(Rect { min: cell.as_vec2(), max: cell.as_vec2() + 1.0 })
}

/// Fills the map's area with a plain sky and, in a window, draws the map's own art there, dimmed. Returns whether it
/// drew art.
fn draw_dimmed_art(picture: &mut Picture, map: &RoleMap, transform: ViewTransform) -> bool {
    let bounds = transform.rect(Rect { min: Vec2::ZERO, max: map.size().as_vec2() * TILE_PIXELS });
    picture.fill(bounds, SKY);
    let has_art = !map.art.is_empty() && transform.viewport.medium == Medium::Pixels;
    if has_art {
        show::draw_art(picture, &map.art, transform);
        picture.fill(bounds, BACKGROUND.faded(0.35));
    }
    has_art
}

/// Draws one `shape` of a map's tile or object, in the colour of what it was read as, such as ground or a coin.
///
/// Its tint goes in `picture`. Its outline and label go in `foreground`, so that no later tint covers them.
/// `cell_transform` converts from cells to the picture.
fn draw_piece(
    picture: &mut Picture,
    foreground: &mut Picture,
    shape: PieceShape,
    style: &PieceStyle,
    cell_transform: ViewTransform,
) {
    let viewport = cell_transform.viewport;
    let color = role_style::color(style.role);
    match shape {
        PieceShape::Cell(cell) if style.glyph.is_none() => fill_merging(picture, cell_transform.rect(cell), style.fill),
        PieceShape::Cell(area) | PieceShape::Box(area) => {
            let area = cell_transform.rect(area);
            let is_large = area.size().element_product() > LARGE_OBJECT_CELLS * cell_transform.scale.element_product();
            let is_faint = is_large && !role_style::is_terrain(style.role);
            picture.fill(area, style.fill.faded(if is_faint { 0.15 } else { 1.0 }));
            if viewport.medium == Medium::Pixels {
                foreground.outline(area, 1.0, color.faded(if role_style::is_inert(style.role) { 0.4 } else { 1.0 }));
            }
            if let Some(glyph) = style.glyph {
                let placement =
                    if style.is_object || is_faint { GlyphPlacement::Once } else { GlyphPlacement::Repeated };
                write_glyph(foreground, area, glyph, placement, color, viewport);
            }
        }
        PieceShape::Outline(points) => {
            let points: Vec<Vec2> = points.iter().map(|&point| cell_transform.point(point)).collect();
            let line_color = if style.is_highlighted { Color::WHITE } else { color };
            draw_dotted_line(foreground, &points, line_color, style.glyph.unwrap_or('.'), viewport);
            if let Some(glyph) = style.glyph {
                let first_cell = Rect::around(points[0], cell_transform.scale);
                write_glyph(foreground, first_cell, glyph, GlyphPlacement::Once, color, viewport);
            }
        }
    }
}

/// Lists the map's start and goals, each as `"start"` or `"goal"` with its cell.
///
/// `preview` is a change that the designer has not confirmed yet. If it moves the start or the goal, that one is listed
/// at the `cursor` instead.
fn start_and_goals(map: &RoleMap, preview: Option<Preview>, cursor: IVec2) -> Vec<(&'static str, IVec2)> {
    let mut markers = Vec::new();
    if let Some(start) = map.start {
        markers.push(("start", start));
    }
    for &goal in &map.goals {
        markers.push(("goal", goal));
    }
    if let Some(Preview::MovedMarker(moved_role)) = preview {
        markers.retain(|&(role, _)| role != moved_role);
        markers.push((moved_role, cursor));
    }
    markers
}

/// Draws the start or a goal, according to `role`, as a bright square with a character on it.
fn draw_marker(picture: &mut Picture, role: &str, area: Rect, viewport: Viewport) {
    let color = role_style::color(role);
    picture.fill(area, color.faded(0.85));
    let text_color = if viewport.medium == Medium::Glyphs { color } else { Color::BLACK };
    write_glyph(picture, area, role_style::glyph(role), GlyphPlacement::Once, text_color, viewport);
}

/// Marks the selected cell's `area`: with a black and white frame in a window, or with a blinking `X` in a terminal.
fn draw_cursor(picture: &mut Picture, area: Rect, is_blink_on: bool, viewport: Viewport) {
    if viewport.medium == Medium::Pixels {
        picture.outline(area.grown(2.5), 1.5, Color::BLACK);
        picture.outline(area.grown(1.5), 1.5, Color::WHITE);
    } else if is_blink_on {
        write_glyph(picture, area, 'X', GlyphPlacement::Repeated, Color::WHITE, viewport);
    }
}

/// Draws an arrow at the left or right edge of the screen if the map, which is drawn in `map_area`, goes on beyond that
/// edge.
fn draw_scroll_arrows(picture: &mut Picture, map_area: Rect, viewport: Viewport) {
    let mut draw_arrow = |symbol, x| {
        let text = Text::centred(vec2(x, viewport.size.y / 2.0), symbol, Color::WHITE, 1.0);
        picture.fill(text.area(), BOX_BACKGROUND);
        picture.write(text);
    };
    if map_area.min.x < -1.0 {
        draw_arrow("<", 4.0);
    }
    if map_area.max.x > viewport.size.x + 1.0 {
        draw_arrow(">", viewport.size.x - 4.0);
    }
}

/// Fills `rect` with `color`. If the last thing in the picture is a rectangle of that colour which ends where this one
/// begins, that rectangle is widened instead. A row of like cells then costs only one rectangle.
fn fill_merging(picture: &mut Picture, rect: Rect, color: Color) {
    let Color([.., alpha]) = color;
    if alpha == 0 {
        return;
    }
    if let Some(Drawable::Rect(last, last_color)) = picture.shapes.last_mut()
        && *last_color == color
        && last.min.y == rect.min.y
        && last.max == vec2(rect.min.x, rect.max.y)
    {
        last.max = rect.max;
    } else {
        picture.fill(rect, color);
    }
}

/// How a character is written on an area.
#[derive(PartialEq)]
enum GlyphPlacement {
    /// One character goes in the middle of the area.
    Once,
    /// The area is covered with copies of the character.
    Repeated,
}

/// Writes `glyph` on the part of `area` that is on the screen. In a window the area is already tinted, so any `color`
/// but black is replaced with white, and a small area gets a half-size character.
fn write_glyph(
    picture: &mut Picture,
    area: Rect,
    glyph: char,
    placement: GlyphPlacement,
    color: Color,
    viewport: Viewport,
) {
    let is_window = viewport.medium == Medium::Pixels;
    let color = if is_window && color != Color::BLACK { Color::WHITE } else { color };
    let scale = if is_window && area.size().min_element() < 8.0 { 0.5 } else { 1.0 };
    let on_screen = Rect { min: area.min.max(Vec2::ZERO), max: area.max.min(viewport.size) };
    let counts = match placement {
        GlyphPlacement::Once => Vec2::ONE,
        GlyphPlacement::Repeated => (on_screen.size() / Text::CELL).round().max(Vec2::ONE),
    };
    let line = glyph.to_string().repeat(counts.x as usize);
    for row in 0..counts.y as u32 {
        let rows_below_middle = row as f32 - (counts.y - 1.0) / 2.0;
        let centre = on_screen.centre() + vec2(0.0, rows_below_middle * Text::CELL.y);
        picture.write(Text::centred(centre, &line, color, scale));
    }
}

/// Draws a line of closely spaced dots through `points`. In a terminal that shows glyphs, each dot is the character
/// `glyph`.
fn draw_dotted_line(picture: &mut Picture, points: &[Vec2], color: Color, glyph: char, viewport: Viewport) {
    let dot_size = if viewport.medium == Medium::Pixels { 1.5 } else { Text::CELL.x };
    for side in points.windows(2) {
        let gap_count = (side[0].distance(side[1]) / dot_size).ceil().clamp(1.0, MAX_DOTS_PER_SIDE);
        for index in 0..=gap_count as u32 {
            let dot = side[0].lerp(side[1], index as f32 / gap_count);
            if !viewport.area().contains(dot) {
                continue;
            }
            if viewport.medium == Medium::Glyphs {
                picture.write(Text::centred(dot, &glyph.to_string(), color, 1.0));
            } else {
                picture.fill(Rect::around(dot, Vec2::splat(dot_size)), color);
            }
        }
    }
}
