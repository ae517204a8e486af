//! Draws a map in a colour for each role.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, vec2};

use crate::engine::{Color, Drawable, Medium, Picture, Rect, Text, Viewport};
use crate::format::{PieceId, PieceRole, PieceShape, RoleAssignment, RoleMap};
use crate::show::text_box::INK;
use crate::show::{self, ViewTransform};

pub const PAPER: Color = Color::hex(0x0c0e18);
const SKY: Color = Color::hex(0x1a2032);
const DOUBT: Color = Color::hex(0xff70f0);
const BLINK_TICKS: u32 = 20;
/// A longer side of an outline gets no more dots.
const MOST_DOTS: f32 = 2000.0;

/// Each role that has a colour and a glyph of its own. The first six are terrain.
const LOOKS: [(&str, u32, char); 13] = [
    ("solid", 0x4c9cff, '#'),
    ("slope", 0x8c8cff, '/'),
    ("oneway", 0x40e8d0, '='),
    ("spikes", 0xff4848, '^'),
    ("ladder", 0xe0a868, 'H'),
    ("water", 0x78c8f0, '~'),
    ("empty", 0x9aa0b0, ','),
    ("decor", 0x88a890, ':'),
    ("start", 0xffffff, '@'),
    ("goal", 0x70ff70, 'G'),
    ("coin", 0xffd54a, 'o'),
    ("walker", 0xff9040, 'e'),
    ("checkpoint", 0xb8f080, 'C'),
];

/// What the picker's choice would make of the map.
#[derive(Clone, Copy)]
pub enum Outlook<'a> {
    Roles {
        reading: &'a RoleAssignment,
        selected: &'a BTreeSet<PieceId>,
    },
    /// The start or the goal would be at the cursor.
    Place(&'static str),
}

pub fn color(role: &str) -> Color {
    Color::hex(LOOKS.iter().find(|look| look.0 == role).map_or(0xc8a0ff, |look| look.1))
}

fn glyph(role: &str) -> char {
    LOOKS.iter().find(|look| look.0 == role).map_or(role.chars().next().unwrap_or('?'), |look| look.2)
}

/// Says which roles are in view.
pub fn draw(
    picture: &mut Picture,
    chart: &RoleMap,
    outlook: Option<Outlook>,
    cursor: IVec2,
    lens: ViewTransform,
    uptime: u32,
) -> BTreeSet<&'static str> {
    let (medium, seen) = (lens.viewport.medium, lens.visible_rect());
    let in_cells = ViewTransform { scale: lens.scale * 16.0, ..lens };
    let has_art = draw_art(picture, chart, lens);
    let (mut marks, mut roles, is_lit) =
        (Picture::default(), BTreeSet::new(), (uptime / BLINK_TICKS).is_multiple_of(2));
    for (id, figure) in chart.shapes_in(Rect { min: seen.min / 16.0, max: seen.max / 16.0 }) {
        let (meaning, is_selected) = match outlook {
            Some(Outlook::Roles { reading, selected }) => (reading[id], selected.contains(&id)),
            _ => (chart.roles[id], false),
        };
        let PieceRole { role, is_in_doubt: is_doubt } = meaning;
        let (is_inert, is_open) = (["empty", "decor"].contains(&role), is_doubt && role == "empty");
        let blinks = is_lit && (is_selected || role != chart.roles[id].role);
        let ink = if is_open { DOUBT } else { color(role) };
        let fill = match (blinks, is_inert && !is_open, has_art) {
            (true, ..) => ink.mix(Color::WHITE, 0.6).faded(0.6),
            (_, true, true) => ink.faded(0.0),
            (_, true, false) => ink.faded(0.16),
            (_, false, _) => ink.faded(if has_art { 0.5 } else { 0.7 }),
        };
        let is_thing = is_open || !is_inert && LOOKS[..6].iter().all(|look| look.0 != role);
        let mark = (is_thing || medium == Medium::Glyphs).then(|| if is_open { '?' } else { glyph(role) });
        roles.extend((!is_inert || is_open).then_some(if is_open { "?" } else { role }));
        match figure {
            PieceShape::Cell(cell) if mark.is_none() => extend_or_fill(picture, in_cells.rect(cell), fill),
            PieceShape::Cell(area) | PieceShape::Box(area) => {
                let area = in_cells.rect(area);
                // A zone may cover the whole map.
                let is_zone =
                    (is_thing || is_inert) && area.size().element_product() > 64.0 * in_cells.scale.element_product();
                picture.fill(area, fill.faded(if is_zone { 0.15 } else { 1.0 }));
                frame(&mut marks, area, ink.faded(if is_inert && !is_open { 0.4 } else { 1.0 }), medium);
                mark.into_iter()
                    .for_each(|mark| label(&mut marks, area, mark, !is_thing && !is_zone, ink, lens.viewport));
            }
            PieceShape::Outline(points) => {
                let points: Vec<Vec2> = points.iter().map(|&point| in_cells.point(point)).collect();
                dot(&mut marks, &points, if blinks { Color::WHITE } else { ink }, mark.unwrap_or('.'), lens.viewport);
                let first = Rect::around(points[0], in_cells.scale);
                mark.into_iter().for_each(|mark| label(&mut marks, first, mark, false, ink, lens.viewport));
            }
        }
    }
    picture.shapes.append(&mut marks.shapes);

    let cell = |cell: IVec2| in_cells.rect(Rect { min: cell.as_vec2(), max: cell.as_vec2() + 1.0 });
    let moved = if let Some(Outlook::Place(role)) = outlook { Some(role) } else { None };
    let places = chart.start.iter().map(|&cell| ("start", cell)).chain(chart.goals.iter().map(|&cell| ("goal", cell)));
    for (role, at) in places.filter(|&(role, _)| Some(role) != moved).chain(moved.map(|role| (role, cursor))) {
        picture.fill(cell(at), color(role).faded(0.85));
        let ink = if medium == Medium::Glyphs { color(role) } else { Color::BLACK };
        label(picture, cell(at), glyph(role), false, ink, lens.viewport);
        roles.insert(role);
    }
    draw_arrows(picture, in_cells.rect(Rect { min: Vec2::ZERO, max: chart.size().as_vec2() }), lens.viewport);
    match medium {
        Medium::Pixels => [(2.5, Color::BLACK), (1.5, Color::WHITE)]
            .into_iter()
            .for_each(|(out, ink)| picture.outline(cell(cursor).grown(out), 1.5, ink)),
        _ if is_lit => label(picture, cell(cursor), 'X', true, Color::WHITE, lens.viewport),
        _ => {}
    }
    roles
}

/// The map's own art, dimmed, and whether it has any.
fn draw_art(picture: &mut Picture, chart: &RoleMap, lens: ViewTransform) -> bool {
    let bounds = lens.rect(Rect { min: Vec2::ZERO, max: chart.size().as_vec2() * 16.0 });
    picture.fill(bounds, SKY);
    let has_art = !chart.art.is_empty() && lens.viewport.medium == Medium::Pixels;
    if has_art {
        show::draw_art(picture, &chart.art, lens);
        picture.fill(bounds, PAPER.faded(0.35));
    }
    has_art
}

/// One at each side where the `map` goes on out of view.
fn draw_arrows(picture: &mut Picture, map: Rect, viewport: Viewport) {
    for (is_cut, arrow, x) in
        [(map.min.x < -1.0, "<", 4.0), (map.max.x > viewport.size.x + 1.0, ">", viewport.size.x - 4.0)]
    {
        let text = Text::centred(vec2(x, viewport.size.y / 2.0), arrow, Color::WHITE, 1.0);
        if is_cut {
            picture.fill(text.area(), INK);
            picture.write(text);
        }
    }
}

/// Joins a rectangle to the last, if it goes on from it in the same colour.
fn extend_or_fill(picture: &mut Picture, rect: Rect, color: Color) {
    match picture.shapes.last_mut() {
        _ if color.0[3] == 0 => {}
        Some(Drawable::Rect(last, ink))
            if *ink == color && last.max == vec2(rect.min.x, rect.max.y) && last.min.y == rect.min.y =>
        {
            last.max = rect.max
        }
        _ => picture.fill(rect, color),
    }
}

fn frame(picture: &mut Picture, area: Rect, color: Color, medium: Medium) {
    if medium == Medium::Pixels {
        picture.outline(area, 1.0, color);
    }
}

/// Writes `glyph` in the middle of `area`, or all over it if it `fills` it.
fn label(picture: &mut Picture, area: Rect, glyph: char, fills: bool, color: Color, viewport: Viewport) {
    let (shown, is_fine) =
        (Rect { min: area.min.max(Vec2::ZERO), max: area.max.min(viewport.size) }, viewport.medium == Medium::Pixels);
    let count = if fills { (shown.size() / Text::CELL).round().max(Vec2::ONE) } else { Vec2::ONE };
    let color = if is_fine && color != Color::BLACK { Color::WHITE } else { color };
    let scale = if is_fine && area.size().min_element() < 8.0 { 0.5 } else { 1.0 };
    for row in 0..count.y as u32 {
        let centre = shown.centre() + vec2(0.0, row as f32 - (count.y - 1.0) / 2.0) * Text::CELL;
        picture.write(Text::centred(centre, &glyph.to_string().repeat(count.x as usize), color, scale));
    }
}

fn dot(picture: &mut Picture, points: &[Vec2], color: Color, glyph: char, viewport: Viewport) {
    let side = if viewport.medium == Medium::Pixels { 1.5 } else { Text::CELL.x };
    for ends in points.windows(2) {
        let count = (ends[0].distance(ends[1]) / side).ceil().clamp(1.0, MOST_DOTS);
        let dots = (0..=count as u32).map(|at| ends[0].lerp(ends[1], at as f32 / count));
        for dot in dots.filter(|&dot| viewport.area().contains(dot)) {
            match viewport.medium {
                Medium::Glyphs => picture.write(Text::centred(dot, glyph.encode_utf8(&mut [0; 4]), color, 1.0)),
                _ => picture.fill(Rect::around(dot, Vec2::splat(side)), color),
            }
        }
    }
}

/// Names the colours, in a line that ends at `bottom`.
pub fn draw_key(picture: &mut Picture, roles: &BTreeSet<&str>, viewport: Viewport, bottom: f32) {
    let name =
        |&role: &&str| if role == "?" { ("? no role ".into(), DOUBT) } else { (format!("{role} "), color(role)) };
    let names: Vec<(String, Color)> = roles.iter().map(name).collect();
    let width = names.iter().map(|(name, _)| name.chars().count()).sum::<usize>() as f32 * Text::CELL.x;
    let mut at =
        vec2((((viewport.size.x - width) / 2.0).max(0.0) / Text::CELL.x).floor() * Text::CELL.x, bottom - Text::CELL.y);
    picture.fill(
        Rect::new(at.x - Text::CELL.x, at.y, width + Text::CELL.x, Text::CELL.y),
        INK.faded(names.len().min(1) as f32),
    );
    for (name, color) in names {
        picture.write(Text::new(at, &name, color));
        at.x += name.chars().count() as f32 * Text::CELL.x;
    }
}
