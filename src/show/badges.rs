//! What the guy holds and has left, down the left edge of the screen.

use glam::vec2;
use unicode_width::UnicodeWidthStr;

use super::text_box::TextBox;
use crate::engine::{Medium, Picture, Rect, Text, Viewport};
use crate::rules::Badge;

/// More than this many are shown as a number.
const MOST_PIPS: u32 = 10;

/// They begin a line down, below the count of coins and lives.
pub fn draw(picture: &mut Picture, badges: Vec<Badge>, viewport: Viewport) {
    let is_fine = viewport.medium == Medium::Pixels;
    let (left, pitch) = if is_fine { (6.0, 20.0) } else { (0.0, Text::CELL.y) };
    let mut shown: Vec<Badge> = Vec::new();
    for badge in badges {
        if shown.len() < (viewport.size.y / pitch / 2.0) as usize && !shown.contains(&badge) {
            shown.push(badge);
        }
    }
    for (row, Badge { text, color, pips: (lit, all) }) in shown.into_iter().enumerate() {
        let (corner, lit) = (vec2(left, left + pitch * (row + 1) as f32), lit.min(all));
        let pips = match all {
            0 => String::new(),
            _ if all > MOST_PIPS => format!(" {lit}/{all}"),
            // Room for the squares that are drawn there.
            _ if is_fine => format!(" {}", "\u{a0}".repeat(all as usize)),
            _ => format!(" {}{}", "#".repeat(lit as usize), "-".repeat((all - lit) as usize)),
        };
        let text: String = text.chars().take(24).collect();
        TextBox::new(viewport, 40, [((text.clone() + &pips).as_str(), color)]).draw(picture, corner, vec2(0.0, 0.0));
        for pip in (0..all).filter(|_| is_fine && all <= MOST_PIPS) {
            let column = (text.width() + 1) as f32 + pip as f32;
            let square = Rect::new(corner.x + 7.0 + column * Text::CELL.x, corner.y + 6.0, 6.0, 6.0);
            picture.fill(square, color.faded(if pip < lit { 1.0 } else { 0.25 }));
        }
    }
}
