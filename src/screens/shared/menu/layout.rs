//! Where each part of a menu's present page goes, and what a click there does.

use glam::{Vec2, vec2};

use super::arrangement::{Arrangement, LETTER, Page, RowText, Spacing, arrows_width, text_columns};
use super::content::{Content, Cursor};
use crate::engine::{Rect, Text, Viewport};
use crate::show::text_box::wrap;

/// What a click can hit. A step is -1 for left or up.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Row(usize),
    Arrow(usize, i32),
    TitleArrow(i32),
    Page(i32),
    /// The one row of a page that has only text.
    More,
    Close,
}

/// Lines of text that are centred in an area.
pub struct Block {
    pub area: Rect,
    pub lines: Vec<String>,
}

/// The page of a menu that the cursor is on.
pub struct Layout {
    pub spacing: Spacing,
    /// The cursor, moved if need be to a place that exists.
    pub cursor: Cursor,
    pub frame: Rect,
    pub title: Block,
    pub text: Block,
    pub note: Block,
    /// One over each column.
    pub headings: Vec<Rect>,
    /// The text of every row, shown or not.
    pub rows: Vec<RowText>,
    /// Later ones lie over earlier ones.
    pub targets: Vec<(Target, Rect)>,
    /// From 0.
    pub page: usize,
    pages: Vec<Page>,
}

impl Layout {
    /// With a `least_target`, in units, the rows are buttons of at least that size.
    pub fn new(content: &Content, cursor: Cursor, viewport: Viewport, least_target: Option<f32>) -> Self {
        let spacing = Spacing::new(least_target, viewport);
        let mut space = viewport.size - vec2(2.0 * spacing.border, 0.0);
        if !spacing.has_buttons {
            space = (space / Text::CELL).floor() * Text::CELL;
        }
        let arrangement = Arrangement::best(content, space, spacing);
        let size = vec2(arrangement.width + arrangement.scroll_bar + 2.0 * spacing.border, arrangement.height());
        let anchor = vec2(0.5, if content.title.is_empty() { 1.0 } else { 0.5 });
        let step = if spacing.has_buttons { Vec2::ONE } else { Text::CELL };
        let corner = ((viewport.size - size) * anchor / step).floor().max(Vec2::ZERO) * step;

        let Arrangement { width, columns, ref pages, ref heights, .. } = arrangement;
        let text_pages = pages.iter().filter(|page| page.rows.is_empty()).count();
        let cursor = Cursor { row: cursor.row.min(heights.len() - 1), text_page: cursor.text_page.min(text_pages) };
        let page = if cursor.text_page < text_pages {
            cursor.text_page
        } else {
            pages.partition_point(|page| page.rows.end <= cursor.row)
        };

        let (frame, left) = (Rect { min: corner, max: corner + size }, corner.x + spacing.border);
        let title =
            Block { area: Rect::new(left, corner.y, width, arrangement.title_height), lines: arrangement.title };
        let lines = arrangement.lines[pages[page].lines.clone()].to_vec();
        let rows_top = title.area.max.y + spacing.block(lines.len()) + arrangement.heading_height;
        let text = Block { area: Rect::new(left, title.area.max.y, width, lines.len() as f32 * spacing.line), lines };
        let note_top = frame.max.y - arrangement.note_height;
        let note = Block {
            area: Rect::new(left, note_top, width, arrangement.note_height),
            lines: wrap(&content.rows[cursor.row].note, text_columns(width, spacing)),
        };

        let (mut targets, mut headings, row_width) = (Vec::new(), Vec::new(), width / columns as f32);
        let (shown, arrows) = (Vec::from_iter(pages[page].rows.clone()), arrows_width(content, spacing));
        for (column, rows) in shown.chunks(shown.len().div_ceil(columns).max(1)).enumerate() {
            let (x, mut y) = (left + column as f32 * row_width, rows_top);
            if arrangement.heading_height > 0.0 {
                headings.push(Rect::new(x, y - spacing.line, row_width, spacing.line));
            }
            for &row in rows {
                targets.push((Target::Row(row), Rect::new(x, y, row_width, heights[row])));
                if content.rows[row].has_arrows {
                    let right = x + row_width - if spacing.has_buttons { 0.0 } else { spacing.indent - LETTER };
                    for (step, x) in [(-1, right - arrows), (1, right - spacing.arrow)] {
                        targets.push((Target::Arrow(row, step), Rect::new(x, y, spacing.arrow, heights[row])));
                    }
                }
                y += heights[row];
            }
        }
        if shown.is_empty() {
            targets.push((Target::More, Rect::new(left, note_top - spacing.target, width, spacing.target)));
        }
        if content.title_has_arrows {
            let arrow = spacing.arrow.max(if spacing.has_buttons { 0.0 } else { 5.0 * LETTER });
            for (step, x) in [(-1, left), (1, left + width - arrow)] {
                targets.push((Target::TitleArrow(step), Rect::new(x, corner.y, arrow, title.area.size().y)));
            }
        }
        if pages.len() > 1 {
            let bar = Rect { min: vec2(left + width, corner.y), max: frame.max - vec2(spacing.border, 0.0) };
            targets.extend(scroll_bar(bar, spacing));
        }
        let Arrangement { rows, pages, .. } = arrangement;
        Self { spacing, cursor, frame, title, text, note, headings, rows, targets, page, pages }
    }

    pub fn target_at(&self, point: Vec2) -> Option<Target> {
        self.targets.iter().rfind(|(_, area)| area.contains(point)).map(|&(target, _)| target)
    }

    pub fn area_of(&self, wanted: Target) -> Option<Rect> {
        self.targets.iter().find(|&&(target, _)| target == wanted).map(|&(_, area)| area)
    }

    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn shows_only_text(&self) -> bool {
        self.pages[self.page].rows.is_empty()
    }

    /// The cursor at the top of the page that is `step` further on. It stays as it is if there is no such page.
    pub fn turn_page(&self, step: i32) -> Cursor {
        match self.page.checked_add_signed(step as isize).filter(|&page| page < self.pages.len()) {
            Some(page) => Cursor { row: self.pages[page].rows.start, text_page: page },
            None => self.cursor,
        }
    }
}

/// The targets down the side of a menu of several pages. A finger has no Esc, and "Back" may be on another page.
fn scroll_bar(mut bar: Rect, spacing: Spacing) -> Vec<(Target, Rect)> {
    let mut targets = Vec::new();
    if spacing.has_buttons {
        targets.push((Target::Close, Rect::new(bar.min.x, bar.min.y, bar.size().x, spacing.target)));
        bar.min.y += spacing.target;
        bar.max.y -= spacing.border;
    }
    let half = (bar.size().y - spacing.line) / 2.0;
    targets.push((Target::Page(-1), Rect::new(bar.min.x, bar.min.y, bar.size().x, half)));
    targets.push((Target::Page(1), Rect::new(bar.min.x, bar.max.y - half, bar.size().x, half)));
    targets
}
