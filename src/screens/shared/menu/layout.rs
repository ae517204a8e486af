//! Where each part of a menu's current page is on the screen, and what a click there hits.

use glam::{Vec2, vec2};

use super::arrangement::{Arrangement, Page, RowText, width_of_value_with_arrows};
use super::content::{Cursor, MenuContent};
use super::spacing::{CHAR_WIDTH, Spacing};
use crate::engine::{Rect, Text, Viewport};
use crate::show::text_box::wrap;

/// Something in a menu that can be clicked. A `step` is -1 for left or up, and 1 for right or down.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// The row at this index.
    Row(usize),
    /// One of the arrows beside a row's value.
    ValueArrow { row: usize, step: i32 },
    /// One of the arrows beside the title.
    TitleArrow { step: i32 },
    /// One of the arrows that turn the page.
    PageArrow { step: i32 },
    /// The button that leads on from a page that has only text.
    More,
    /// The button that closes the menu.
    Close,
}

impl Target {
    /// Returns the index of the row that this target is part of, if it is part of one.
    pub fn row(self) -> Option<usize> {
        match self {
            Self::Row(row) | Self::ValueArrow { row, .. } => Some(row),
            _ => None,
        }
    }
}

/// Lines of text that are centred in an area.
pub struct TextBlock {
    pub area: Rect,
    pub lines: Vec<String>,
}

/// The positions of everything on the page of a menu that the cursor is on.
pub struct MenuLayout {
    pub spacing: Spacing,
    /// The cursor, moved if necessary to a row and a page that exist.
    pub cursor: Cursor,
    /// The area of the whole menu.
    pub frame: Rect,
    pub title: TextBlock,
    pub text: TextBlock,
    pub note: TextBlock,
    /// The area of the heading above each column of rows.
    pub headings: Vec<Rect>,
    /// The text of every row, including the rows of other pages.
    pub rows: Vec<RowText>,
    /// The clickable areas. Where they overlap, a later one is on top of an earlier one.
    pub targets: Vec<(Target, Rect)>,
    /// The index of the current page, counted from 0.
    pub page_index: usize,
    pages: Vec<Page>,
}

impl MenuLayout {
    /// Lays out the page of a menu that `cursor` is on. If there is a `min_button_size`, the rows are buttons of at
    /// least that size. Otherwise they are lines of text.
    pub fn new(content: &MenuContent, cursor: Cursor, viewport: Viewport, min_button_size: Option<f32>) -> Self {
        let spacing = Spacing::new(min_button_size, viewport);
        let arrangement = Arrangement::fit(content, available_space(viewport, spacing), spacing);
        let frame = frame_area(content, &arrangement, viewport, spacing);
        let (cursor, page_index) = locate_cursor(cursor, &arrangement);
        let page = &arrangement.pages[page_index];
        let left = frame.min.x + spacing.border;
        let width = arrangement.width;

        let title_area = Rect::new(left, frame.min.y, width, arrangement.title_height);
        let text_area = Rect::new(left, title_area.max.y, width, page.lines.len() as f32 * spacing.line_height);
        let note_area = Rect::new(left, frame.max.y - arrangement.note_height, width, arrangement.note_height);
        let rows_top = title_area.max.y + spacing.paragraph_height(page.lines.len()) + arrangement.heading_height;

        let (mut targets, headings) = place_rows(content, &arrangement, page, vec2(left, rows_top), spacing);
        if page.rows.is_empty() {
            let height = spacing.min_row_height;
            targets.push((Target::More, Rect::new(left, note_area.min.y - height, width, height)));
        }
        if content.title_has_arrows {
            targets.extend(title_arrow_targets(title_area, width, spacing));
        }
        if arrangement.pages.len() > 1 {
            let bar = Rect { min: vec2(left + width, frame.min.y), max: frame.max - vec2(spacing.border, 0.0) };
            targets.extend(scroll_bar_targets(bar, spacing));
        }

        let note_lines = wrap(&content.rows[cursor.row].note, spacing.text_columns(width));
        Self {
            spacing,
            cursor,
            frame,
            text: TextBlock { area: text_area, lines: arrangement.text_lines[page.lines.clone()].to_vec() },
            title: TextBlock { area: title_area, lines: arrangement.title_lines },
            note: TextBlock { area: note_area, lines: note_lines },
            headings,
            rows: arrangement.rows,
            targets,
            page_index,
            pages: arrangement.pages,
        }
    }

    /// Returns the topmost clickable thing at `point`, if there is one.
    pub fn target_at(&self, point: Vec2) -> Option<Target> {
        let (target, _) = self.targets.iter().rfind(|(_, area)| area.contains(point))?;
        Some(*target)
    }

    /// Returns the clickable area of `wanted`, or `None` if it is not on the current page.
    pub fn area_of(&self, wanted: Target) -> Option<Rect> {
        let (_, area) = self.targets.iter().find(|(target, _)| *target == wanted)?;
        Some(*area)
    }

    /// Returns the number of pages that the menu is divided into.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// Returns whether the current page has only text, and no rows to choose from.
    pub fn shows_only_text(&self) -> bool {
        self.pages[self.page_index].rows.is_empty()
    }

    /// Returns a cursor at the top of the page that is `step` pages further on. If there is no such page, it returns
    /// the current cursor.
    pub fn cursor_after_turning(&self, step: i32) -> Cursor {
        match self.page_index.checked_add_signed(step as isize) {
            Some(index) if index < self.pages.len() => Cursor { row: self.pages[index].rows.start, text_page: index },
            _ => self.cursor,
        }
    }
}

/// Returns the size that a menu's contents may take up. For rows of text, it is rounded down to whole character cells.
fn available_space(viewport: Viewport, spacing: Spacing) -> Vec2 {
    let space = viewport.size - vec2(2.0 * spacing.border, 0.0);
    if spacing.has_buttons { space } else { (space / Text::CELL).floor() * Text::CELL }
}

/// Returns the area of the whole menu. It is centred on the screen, or at the bottom if the menu has no title.
fn frame_area(content: &MenuContent, arrangement: &Arrangement, viewport: Viewport, spacing: Spacing) -> Rect {
    let size = vec2(arrangement.width + arrangement.scroll_bar_width + 2.0 * spacing.border, arrangement.height());
    let anchor = vec2(0.5, if content.title.is_empty() { 1.0 } else { 0.5 });
    let grid = if spacing.has_buttons { Vec2::ONE } else { Text::CELL };
    let corner = ((viewport.size - size) * anchor / grid).floor().max(Vec2::ZERO) * grid;
    Rect { min: corner, max: corner + size }
}

/// Clamps `cursor` to a row and a page that exist, and returns it with the index of the page that it is on. The pages
/// that have only text come first. Once the cursor's `text_page` is past those, its row decides the page.
fn locate_cursor(cursor: Cursor, arrangement: &Arrangement) -> (Cursor, usize) {
    let text_page_count = arrangement.pages.iter().filter(|page| page.rows.is_empty()).count();
    let cursor =
        Cursor { row: cursor.row.min(arrangement.rows.len() - 1), text_page: cursor.text_page.min(text_page_count) };
    let page_index = if cursor.text_page < text_page_count {
        cursor.text_page
    } else {
        arrangement.pages.partition_point(|page| page.rows.end <= cursor.row)
    };
    (cursor, page_index)
}

/// Places the rows of `page` in their columns, starting at `top_left`. Returns the clickable areas of the rows and
/// their arrows, and the area of the heading above each column.
fn place_rows(
    content: &MenuContent,
    arrangement: &Arrangement,
    page: &Page,
    top_left: Vec2,
    spacing: Spacing,
) -> (Vec<(Target, Rect)>, Vec<Rect>) {
    let mut targets = Vec::new();
    let mut headings = Vec::new();
    let row_width = arrangement.width / arrangement.column_count as f32;
    let arrows_width = width_of_value_with_arrows(content, spacing);
    let arrows_margin = if spacing.has_buttons { 0.0 } else { spacing.indent - CHAR_WIDTH };
    let rows: Vec<usize> = page.rows.clone().collect();
    let rows_per_column = rows.len().div_ceil(arrangement.column_count).max(1);

    for (column, rows) in rows.chunks(rows_per_column).enumerate() {
        let left = top_left.x + column as f32 * row_width;
        let mut top = top_left.y;
        if arrangement.heading_height > 0.0 {
            headings.push(Rect::new(left, top - spacing.line_height, row_width, spacing.line_height));
        }
        for &row in rows {
            let height = arrangement.row_heights[row];
            targets.push((Target::Row(row), Rect::new(left, top, row_width, height)));
            if content.rows[row].has_arrows {
                let right = left + row_width - arrows_margin;
                let arrow_at = |x| Rect::new(x, top, spacing.arrow_width, height);
                targets.push((Target::ValueArrow { row, step: -1 }, arrow_at(right - arrows_width)));
                targets.push((Target::ValueArrow { row, step: 1 }, arrow_at(right - spacing.arrow_width)));
            }
            top += height;
        }
    }
    (targets, headings)
}

/// Returns the clickable areas of the arrows at the two ends of the `title` area, which is `width` wide.
fn title_arrow_targets(title: Rect, width: f32, spacing: Spacing) -> [(Target, Rect); 2] {
    let arrow_width = if spacing.has_buttons { spacing.arrow_width } else { 5.0 * CHAR_WIDTH };
    let arrow_at = |x| Rect::new(x, title.min.y, arrow_width, title.size().y);
    [
        (Target::TitleArrow { step: -1 }, arrow_at(title.min.x)),
        (Target::TitleArrow { step: 1 }, arrow_at(title.min.x + width - arrow_width)),
    ]
}

/// Divides the `bar` at the side of a menu of several pages into a "previous page" and a "next page" button. On a touch
/// screen it also gets a close button, because there is no Esc key and the "Back" row may be on another page.
fn scroll_bar_targets(mut bar: Rect, spacing: Spacing) -> Vec<(Target, Rect)> {
    let mut targets = Vec::new();
    let width = bar.size().x;
    if spacing.has_buttons {
        targets.push((Target::Close, Rect::new(bar.min.x, bar.min.y, width, spacing.min_row_height)));
        bar.min.y += spacing.min_row_height;
        bar.max.y -= spacing.border;
    }
    // One line between the two buttons is left for the page number.
    let height = (bar.size().y - spacing.line_height) / 2.0;
    targets.push((Target::PageArrow { step: -1 }, Rect::new(bar.min.x, bar.min.y, width, height)));
    targets.push((Target::PageArrow { step: 1 }, Rect::new(bar.min.x, bar.max.y - height, width, height)));
    targets
}
