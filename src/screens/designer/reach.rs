//! The reach map (F2), which tints a level to show where the player can get to.

use glam::{IVec2, vec2};

use crate::check::playtest::{Finding, FindingKind};
use crate::check::{CoinVerdict, Survey};
use crate::engine::{Color, Picture, Text};
use crate::rules::{Area, GameState, Tile};
use crate::screens::shared::colors::{BAD, GOOD, WARNING};
use crate::show::ViewTransform;

const SOFT_LOCK: Color = Color::hex(0xff9a3c);
const UNREACHABLE: Color = Color::hex(0xa01020);

/// Tints each open cell that is in view, to show the designer where the player can get to.
///
/// A cell is orange if one of the playtest's `findings` says that the player gets stuck there. It is green if the
/// `survey`, an automatic exploration of the level, reached it, and red if it is proved to be out of reach. A cell
/// about which nothing is known is not tinted.
pub fn draw_cells(
    picture: &mut Picture,
    survey: &Survey,
    findings: &[Finding],
    state: &GameState,
    transform: ViewTransform,
) {
    let terrain = state.level().terrain();
    for cell in transform.visible_area().cells() {
        if !terrain.has_cell(cell) || terrain.get(cell) == Tile::Solid {
            continue;
        }
        let rect = transform.rect(Area::of_cell(cell).rect());
        if findings.iter().any(|finding| is_in_soft_lock(cell, finding)) {
            picture.fill(rect, SOFT_LOCK.faded(0.5));
        } else if survey.seen.contains(cell) {
            picture.fill(rect, GOOD.faded(0.25));
        } else if !survey.allowed.contains(cell) {
            picture.fill(rect, UNREACHABLE.faded(0.3));
        }
    }
}

/// Marks each coin that is in view with `+` if the `survey` (an automatic exploration of the level) reached it, `x` if
/// it is out of reach, or `?` if that is unknown.
pub fn draw_coins(picture: &mut Picture, survey: &Survey, state: &GameState, transform: ViewTransform) {
    for &(coin, verdict) in &survey.coins {
        let body = state.entity(coin).body();
        if !body.overlaps(transform.visible_area()) {
            continue;
        }
        let (symbol, color) = match verdict {
            CoinVerdict::Reached => ("+", GOOD),
            CoinVerdict::OutOfReach => ("x", BAD),
            CoinVerdict::Unknown => ("?", WARNING),
        };
        let rect = transform.rect(body.rect());
        picture.outline(rect.grown(2.0), 1.0, color);
        picture.write(Text::centred(vec2(rect.centre().x, rect.min.y - 9.0), symbol, color, 1.0));
    }
}

/// Returns whether a playtest's `finding` says that `cell` is part of a soft lock: a place where the player is alive
/// but can no longer win.
///
/// If the finding does not list its cells, its own cell and the eight around it count.
fn is_in_soft_lock(cell: IVec2, finding: &Finding) -> bool {
    let FindingKind::Trap { cells, .. } = &finding.kind else { return false };
    if cells.is_empty() {
        return (finding.cell - cell).abs().max_element() <= 1;
    }
    // The cells are sorted by row, and then by column.
    cells.binary_search_by_key(&(cell.y, cell.x), |other| (other.y, other.x)).is_ok()
}
