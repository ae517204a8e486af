//! What is laid over whole cells of the level: where the player can get, the roles in a map, and the grid.

use egui::{Align2, Color32, FontId, Painter, Pos2, StrokeKind};
use glam::{IVec2, Vec2, ivec2, vec2};

use super::Camera;
use crate::check::playtest::FindingKind;
use crate::editor::session::Session;
use crate::editor::ui::{roles, theme};
use crate::engine::{Color, Picture, Rect};
use crate::format::PieceShape;
use crate::rules::Tile;

/// The grid is drawn only if tiles are at least this large, in points.
const MIN_TILE_SIZE_FOR_GRID: f32 = 8.0;
/// An object that covers more cells than this is probably a zone, so it is only outlined.
const MAX_TINTED_OBJECT_CELLS: f32 = 64.0;
/// The most objects of a map that are labelled at once.
const MAX_LABELS: usize = 200;

fn to_engine_rect(rect: egui::Rect) -> Rect {
    Rect { min: vec2(rect.min.x, rect.min.y), max: vec2(rect.max.x, rect.max.y) }
}

/// Tints the open cells: green where a search has taken the player, red in a soft lock, and dark where it is proved that
/// they can't get. A cell about which nothing is known stays as it is.
pub fn draw_reach(picture: &mut Picture, camera: &Camera, session: &Session) {
    let Some((survey, level)) = session.results.survey.as_ref().zip(session.project.level()) else { return };
    let strength = if session.results.is_survey_current { 1.0 } else { 0.6 };
    let traps: Vec<&Vec<IVec2>> = session
        .results
        .findings()
        .iter()
        .filter_map(|finding| if let FindingKind::Trap { cells, .. } = &finding.kind { Some(cells) } else { None })
        .collect();
    // The cells of a trap are sorted by row, and then by column.
    let is_in_trap = |cell: IVec2| {
        traps.iter().any(|cells| cells.binary_search_by_key(&(cell.y, cell.x), |other| (other.y, other.x)).is_ok())
    };
    let color_at = |cell: IVec2| match () {
        () if level.terrain().get(cell) == Tile::Solid => None,
        () if is_in_trap(cell) => Some(theme::to_engine_color(theme::BAD).faded(0.5)),
        () if survey.seen.contains(cell) => Some(theme::to_engine_color(theme::GOOD).faded(0.4 * strength)),
        () if !survey.allowed.contains(cell) => Some(Color::BLACK.faded(0.55 * strength)),
        () => None,
    };
    let (first, last) = camera.visible_cells();
    for y in first.y..=last.y {
        let colors: Vec<Option<Color>> = (first.x..=last.x).map(|x| color_at(ivec2(x, y))).collect();
        let mut x = first.x;
        for run in colors.chunk_by(|one, next| one == next) {
            if let Some(color) = run[0] {
                picture.fill(to_engine_rect(camera.cells_rect(ivec2(x, y), ivec2(x + run.len() as i32 - 1, y))), color);
            }
            x += run.len() as i32;
        }
    }
}

/// Tints each piece of a map by its role, and labels its objects. The pieces that a choice of role would change are lit.
pub fn draw_roles(picture: &mut Picture, painter: &Painter, camera: &Camera, session: &Session) {
    let Some(map) = session.project.roles() else { return };
    let sky = session.project.sky_above_map().as_vec2();
    let to_screen = |cells: Vec2| camera.to_screen(cells + sky);
    let visible = Rect { min: camera.to_tiles(camera.area.min) - sky, max: camera.to_tiles(camera.area.max) - sky };
    let has_selection = session.tools.selection.is_some();
    let mut labels = 0;
    for (piece, shape) in map.shapes_in(visible) {
        let lit_pieces = if has_selection { &session.tools.highlighted_pieces } else { &session.tools.preview.pieces };
        let is_lit = lit_pieces.contains(&piece);
        let role = map.roles[piece];
        if map.is_replaced_by_setting(role.role) {
            continue;
        }
        // With no art and no level, even decoration must be seen to be clicked.
        let is_only_drawing = map.art.is_empty() && session.project.level().is_none();
        let Some(color) =
            is_lit.then_some(Color32::WHITE).or(roles::color_of(role)).or(is_only_drawing.then_some(Color32::GRAY))
        else {
            continue;
        };
        let tint = theme::to_engine_color(color).faded(if is_lit { 0.6 } else { 0.3 });
        let label_at: Pos2 = match shape {
            PieceShape::Cell(cell) => {
                picture.fill(to_engine_rect(egui::Rect::from_min_max(to_screen(cell.min), to_screen(cell.max))), tint);
                continue;
            }
            PieceShape::Box(area) => {
                let rect = egui::Rect::from_min_max(to_screen(area.min), to_screen(area.max));
                if area.size().element_product() <= MAX_TINTED_OBJECT_CELLS || role.role == "solid" {
                    picture.fill(to_engine_rect(rect), tint);
                }
                painter.rect_stroke(rect, 0.0, (1.0, color), StrokeKind::Inside);
                rect.center_top()
            }
            PieceShape::Outline(corners) => {
                painter.line(corners.iter().map(|&corner| to_screen(corner)).collect(), (1.5, color));
                corners.first().map_or(Pos2::ZERO, |&corner| to_screen(corner))
            }
        };
        if camera.tile_size >= MIN_TILE_SIZE_FOR_GRID && labels < MAX_LABELS && role.role != "solid" {
            labels += 1;
            let label = if role.is_in_doubt { "?" } else { role.role };
            let text = painter.layout_no_wrap(label.into(), FontId::proportional(11.0), color);
            let place = Align2::CENTER_BOTTOM.anchor_size(label_at, text.size());
            painter.rect_filled(place.expand2(egui::vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(170));
            painter.galley(place.min, text, color);
        }
    }
}

/// Draws a faint line between the cells, and covers whatever has been drawn outside the level.
pub fn draw_grid_and_surround(picture: &mut Picture, camera: &Camera) {
    let level = to_engine_rect(camera.level_rect().intersect(camera.area));
    if camera.tile_size >= MIN_TILE_SIZE_FOR_GRID {
        let (first, last) = camera.visible_cells();
        let color = Color::WHITE.faded(0.06);
        for x in first.x + 1..=last.x {
            picture.fill(
                Rect::new(camera.to_screen(vec2(x as f32, 0.0)).x.round(), level.min.y, 1.0, level.size().y),
                color,
            );
        }
        for y in first.y + 1..=last.y {
            picture.fill(
                Rect::new(level.min.x, camera.to_screen(vec2(0.0, y as f32)).y.round(), level.size().x, 1.0),
                color,
            );
        }
    }
    let area = to_engine_rect(camera.area);
    let backdrop = theme::to_engine_color(theme::BACKDROP);
    picture.fill(Rect { max: area.max.with_y(level.min.y), ..area }, backdrop);
    picture.fill(Rect { min: area.min.with_y(level.max.y), ..area }, backdrop);
    picture.fill(Rect { min: level.min.with_x(area.min.x), max: level.max.with_x(level.min.x) }, backdrop);
    picture.fill(Rect { min: level.min.with_x(level.max.x), max: level.max.with_x(area.max.x) }, backdrop);
}
