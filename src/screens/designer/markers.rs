//! Draws what the playtester has found on the level itself.

use glam::{IVec2, Vec2, vec2};

use crate::check::playtest::{Finding, FindingKind};
use crate::check::{CoinVerdict, Survey};
use crate::engine::{Color, Picture, Text};
use crate::rules::{Area, GameState, Tile};
use crate::screens::shared::colors::{BAD, GOOD, WARNING};
use crate::show::ViewTransform;
use crate::show::text_box::{TextBox, boxes_in};

const NEWS: Color = Color::hex(0x5ce1ff);
const TRAP: Color = Color::hex(0xff9a3c);

/// A cell, its label and their colour.
pub type Mark = (IVec2, String, Color);

pub fn of_finding(number: usize, finding: &Finding) -> Mark {
    let color = match finding.kind {
        _ if finding.is_error() => BAD,
        FindingKind::Fix(_) | FindingKind::Skip { .. } => NEWS,
        _ => WARNING,
    };
    (finding.cell, format!("#{number} {}", finding.kind.name()), color)
}

pub fn draw_frame(picture: &mut Picture, lens: ViewTransform, cell: IVec2, color: Color) {
    picture.outline(lens.rect(Area::of_cell(cell).rect()), 1.5, color);
}

/// Writes it over its cell or else under it, wherever the picture has no box of text yet.
pub fn draw_label(picture: &mut Picture, lens: ViewTransform, (cell, label, color): &Mark) {
    let frame = lens.rect(Area::of_cell(*cell).rect());
    let (text_box, anchor) = (TextBox::new(lens.viewport, 20, [(&**label, *color)]), vec2(0.5, 1.0));
    let is_free = |&point: &Vec2| {
        let area = text_box.area(point, anchor);
        !boxes_in(picture).any(|taken| taken.overlaps(area))
    };
    let points = [-1.0, -2.0, -3.0, 2.0, 3.0, 4.0, -4.0, -5.0, 5.0, 6.0]
        .map(|rows| vec2(frame.centre().x, frame.min.y + frame.size().y * rows));
    if let Some(point) = points.into_iter().filter(|_| frame.overlaps(lens.viewport.area())).find(is_free) {
        text_box.draw(picture, point, anchor);
    }
}

pub fn draw_reach(
    picture: &mut Picture,
    survey: &Survey,
    findings: &[Finding],
    state: &GameState,
    lens: ViewTransform,
) {
    let (terrain, visible) = (state.level().terrain(), lens.visible_area());
    for cell in visible.cells().filter(|&cell| terrain.has_cell(cell) && terrain.get(cell) != Tile::Solid) {
        let rect = lens.rect(Area::of_cell(cell).rect());
        let holds = |it: &Finding| match &it.kind {
            FindingKind::Trap { cells, .. } if cells.is_empty() => (it.cell - cell).abs().max_element() <= 1,
            FindingKind::Trap { cells, .. } => cells.binary_search_by_key(&(cell.y, cell.x), |it| (it.y, it.x)).is_ok(),
            _ => false,
        };
        if findings.iter().any(holds) {
            picture.fill(rect, TRAP.faded(0.5));
        } else if survey.seen.contains(cell) {
            picture.fill(rect, GOOD.faded(0.25));
        } else if !survey.allowed.contains(cell) {
            picture.fill(rect, Color::hex(0xa01020).faded(0.3));
        }
    }
    for &(coin, verdict) in survey.coins.iter().filter(|(coin, _)| state.entity(*coin).body().overlaps(visible)) {
        let (mark, color) = match verdict {
            CoinVerdict::Reached => ("+", GOOD),
            CoinVerdict::OutOfReach => ("x", BAD),
            CoinVerdict::Unknown => ("?", WARNING),
        };
        let rect = lens.rect(state.entity(coin).body().rect());
        picture.outline(rect.grown(2.0), 1.0, color);
        picture.write(Text::centred(vec2(rect.centre().x, rect.min.y - 9.0), mark, color, 1.0));
    }
}
