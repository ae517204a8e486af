//! Draws what signs and directors say, in a box that keeps clear of the player and of the touch controls.

use glam::vec2;

use super::text_box::{AvoidedArea, BoxPosition, TextBox};
use super::{ViewState, ViewTransform};
use crate::engine::{Medium, Picture, Rect, Text};
use crate::rules::{GameState, Speech, TICKS_PER_SECOND};

/// How far above the ground the player's head gets in a normal jump, in level pixels.
const JUMP_HEADROOM: f32 = 68.0;
/// A text that is too long for one box is shown a page at a time. Each page stays for this many ticks for each of its
/// lines.
const TICKS_PER_LINE: u32 = 3 * TICKS_PER_SECOND / 2;

/// Draws `speech`, the words of a sign or a cutscene, in a box above its speaker or near the top of the screen.
///
/// Three widths of box are tried. The one that least covers the player, the touch controls and other text is used.
pub fn draw(
    picture: &mut Picture,
    speech: &Speech,
    state: &GameState,
    view_state: &ViewState,
    transform: ViewTransform,
) {
    let viewport = transform.viewport;
    let (normal_columns, point, anchor) = match speech.above {
        Some(speaker) => (30, transform.point(speaker), vec2(0.5, 1.0)),
        None => (52, vec2(viewport.size.x / 2.0, (viewport.size.y / 7.0).clamp(26.0, 48.0)), vec2(0.5, 0.0)),
    };
    let text = view_state.key_names.substitute(speech.text.clone());
    let color = state.level().spec().look.palette.guy;
    let avoided = areas_to_avoid(picture, state, view_state, transform);
    // A box may take up half of the screen's height.
    let max_lines = ((viewport.size.y / Text::CELL.y / 2.0) as usize).max(2);
    let page_index = (state.tick() / TICKS_PER_LINE) as usize / max_lines;

    // The normal width wins a tie. A wider box is less tall, and a narrower one may fit between the touch controls.
    let candidates = [normal_columns, 72, 20].map(|columns| TextBox::new(viewport, columns, [(&text, color)]));
    let fewest_lines = candidates.iter().map(TextBox::line_count).min().unwrap_or(0);
    let mut best: Option<(TextBox, BoxPosition)> = None;
    for candidate in candidates {
        // A box is split into pages only if no other width would need fewer lines.
        if candidate.line_count() > max_lines.max(fewest_lines) {
            continue;
        }
        let text_box = candidate.page(max_lines, page_index);
        let position = text_box.best_position(point, anchor, &avoided);
        if best.as_ref().is_none_or(|(_, best_position)| position.cost < best_position.cost) {
            best = Some((text_box, position));
        }
    }
    if let Some((text_box, position)) = best {
        text_box.draw_in(picture, position.area);
    }
}

/// Lists the parts of the screen that a box of speech should not cover. From the most important to the least, they are
/// the player, the touch controls, other boxes, the height that the player jumps through, the counters at the top, and
/// the screen's sides.
fn areas_to_avoid(
    picture: &Picture,
    state: &GameState,
    view_state: &ViewState,
    transform: ViewTransform,
) -> Vec<AvoidedArea> {
    let screen = transform.viewport.size;
    let is_window = transform.viewport.medium == Medium::Pixels;
    let guy = state.guy();
    let body = guy.body().rect();
    let mut avoided = AvoidedArea::boxes_and_touch_controls(picture, &view_state.touch_controls);
    avoided.push(AvoidedArea { area: transform.rect(body).grown(5.0), weight: 1000.0 });

    // Keeping out of the whole height of a jump saves the box from dodging each time that the player jumps.
    let take_off_y = match view_state.jump_arc.first() {
        Some(take_off) if !guy.grounded => take_off.y,
        _ => body.max.y,
    };
    let ground_y = take_off_y.clamp(body.max.y, body.max.y + JUMP_HEADROOM);
    let top = transform.point(vec2(0.0, ground_y - JUMP_HEADROOM)).y;
    let bottom = transform.point(vec2(0.0, ground_y + 4.0)).y;
    avoided.push(AvoidedArea { area: Rect::new(0.0, top, screen.x, bottom - top), weight: 1.0 });

    let counters_height = if is_window { 26.0 } else { Text::CELL.y };
    avoided.push(AvoidedArea { area: Rect::new(0.0, 0.0, screen.x, counters_height), weight: 0.5 });
    if is_window {
        for left in [0.0, screen.x - 4.0] {
            avoided.push(AvoidedArea { area: Rect::new(left, 0.0, 4.0, screen.y), weight: 0.1 });
        }
    }
    avoided
}
