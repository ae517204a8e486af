//! Draws badges, which list what the player is carrying and what they have left, down the left edge of the screen.

use glam::{Vec2, vec2};
use unicode_width::UnicodeWidthStr;

use super::text_box::TextBox;
use crate::engine::{Medium, Picture, Rect, Text, Viewport};
use crate::rules::Badge;

/// A badge's count is drawn as a row of small squares, called pips, if it goes up to at most this. Otherwise it is a
/// number.
const MAX_PIPS: u32 = 10;
/// A badge's text is cut off after this many characters.
const MAX_TEXT_LENGTH: usize = 24;

/// Draws `badges` in a column, starting below the line that counts coins and lives. Identical badges are drawn once,
/// and the column takes up at most half of the screen's height.
///
/// A badge is a small label for something that the player carries or has left, with an optional count.
pub fn draw(picture: &mut Picture, badges: Vec<Badge>, viewport: Viewport) {
    let is_window = viewport.medium == Medium::Pixels;
    let margin = if is_window { 6.0 } else { 0.0 };
    let row_height = if is_window { 20.0 } else { Text::CELL.y };
    let max_rows = (viewport.size.y / row_height / 2.0) as usize;

    let mut shown: Vec<Badge> = Vec::new();
    for badge in badges {
        if shown.len() < max_rows && !shown.contains(&badge) {
            shown.push(badge);
        }
    }
    for (row, badge) in shown.iter().enumerate() {
        draw_badge(picture, badge, vec2(margin, margin + row_height * (row + 1) as f32), viewport);
    }
}

/// Draws one `badge`, a label for something that the player carries or has left, at `top_left`.
///
/// Its text is followed by its count. A small count is a row of pips (little squares, or `###--` in a terminal), and a
/// large one is a number such as `7/20`.
fn draw_badge(picture: &mut Picture, badge: &Badge, top_left: Vec2, viewport: Viewport) {
    let (filled, total) = badge.pips;
    let filled = filled.min(total);
    let has_square_pips = viewport.medium == Medium::Pixels && total <= MAX_PIPS;
    let count = match total {
        0 => String::new(),
        _ if total > MAX_PIPS => format!(" {filled}/{total}"),
        // These no-break spaces make room in the box for the squares that are drawn below.
        _ if has_square_pips => format!(" {}", "\u{a0}".repeat(total as usize)),
        _ => format!(" {}{}", "#".repeat(filled as usize), "-".repeat((total - filled) as usize)),
    };
    let text: String = badge.text.chars().take(MAX_TEXT_LENGTH).collect();
    TextBox::new(viewport, 40, [(format!("{text}{count}"), badge.color)]).draw(picture, top_left, Vec2::ZERO);

    if has_square_pips {
        for pip in 0..total {
            let column = (text.width() + 1) as f32 + pip as f32;
            let square = Rect::new(top_left.x + 7.0 + column * Text::CELL.x, top_left.y + 6.0, 6.0, 6.0);
            picture.fill(square, badge.color.faded(if pip < filled { 1.0 } else { 0.25 }));
        }
    }
}
