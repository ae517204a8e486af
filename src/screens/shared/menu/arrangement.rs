//! Fits a menu's words to a screen of any size. The rows go in one column if they fit, or else in two, or else on
//! several pages.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec2;
use unicode_width::UnicodeWidthStr;

use super::content::{Content, Row};
use crate::engine::{Text, Viewport};
use crate::show::text_box::wrap;

pub const LETTER: f32 = Text::CELL.x;
// In letters.
const LONGEST_LINE: usize = 48;
const LONGEST_ROW: usize = 68;
const NARROWEST_MENU: usize = 20;
/// A value goes under its label if it would leave the label less than this.
const LEAST_LABEL: usize = 16;
const MOST_TITLE_LINES: usize = 3;

/// Sizes in units. A window or a terminal has whole cells, and a page has buttons that a finger can hit.
#[derive(Clone, Copy)]
pub struct Spacing {
    pub has_buttons: bool,
    /// From one line of text to the next.
    pub line: f32,
    /// The least height of a row.
    pub target: f32,
    /// The width of an arrow's target.
    pub arrow: f32,
    /// Between the frame and the rows.
    pub border: f32,
    /// Between the sides of a row and its text.
    pub indent: f32,
    /// Between the text, the rows and the note.
    pub gap: f32,
}

impl Spacing {
    const CELLS: Self =
        Self { has_buttons: false, line: 16.0, target: 16.0, arrow: 24.0, border: 0.0, indent: 32.0, gap: 16.0 };

    pub fn new(least_target: Option<f32>, viewport: Viewport) -> Self {
        let Some(target) = least_target else { return Self::CELLS };
        let border = if viewport.size.min_element() < 220.0 { 2.0 } else { 6.0 };
        Self { has_buttons: true, line: 11.0, target, arrow: target, border, indent: 7.0, gap: 4.0 }
    }

    fn row_height(self, lines: usize) -> f32 {
        self.target.max(lines as f32 * self.line + if self.has_buttons { 7.0 } else { 0.0 })
    }

    /// The height of so many lines with a gap after them.
    pub fn block(self, lines: usize) -> f32 {
        if lines == 0 { 0.0 } else { lines as f32 * self.line + self.gap }
    }
}

/// A row's text, broken into lines.
pub struct RowText {
    pub label: Vec<String>,
    pub value: Vec<String>,
    /// Whether the value is under the label.
    pub is_stacked: bool,
}

impl RowText {
    /// `arrows` is the room that a value with arrows takes. A label that needs over `most_lines` is cut short.
    fn new(row: &Row, width: f32, arrows: f32, spacing: Spacing, most_lines: usize) -> Self {
        let columns = letters_in(width - 2.0 * spacing.indent);
        let beside = if row.has_arrows {
            letters_in(width - spacing.indent - arrows)
        } else {
            columns.saturating_sub(room_for_value(row))
        };
        let is_stacked = !row.has_arrows && !row.value.is_empty() && beside < row.label.width().min(LEAST_LABEL);
        let value = if row.value.is_empty() {
            Vec::new()
        } else if row.has_arrows || row.value.width() <= columns {
            vec![row.value.clone()]
        } else {
            // The gaps between a value's columns are closed up.
            let cells = row.value.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
            wrap(&Vec::from_iter(cells).join(" / "), columns)
        };
        let room = most_lines.saturating_sub(if is_stacked { value.len() } else { 0 });
        Self { label: wrap_within(&row.label, if is_stacked { columns } else { beside }, room), value, is_stacked }
    }

    pub fn line_count(&self) -> usize {
        if self.is_stacked { self.label.len() + self.value.len() } else { self.label.len() }
    }
}

/// Which lines of the text and which rows are shown together.
pub struct Page {
    pub lines: Range<usize>,
    pub rows: Range<usize>,
}

/// One way of arranging a menu: its text wrapped to a width, and shared among pages.
pub struct Arrangement {
    /// Without the border and the scroll bar.
    pub width: f32,
    pub columns: usize,
    pub scroll_bar: f32,
    pub title: Vec<String>,
    pub title_height: f32,
    pub lines: Vec<String>,
    pub heading_height: f32,
    pub rows: Vec<RowText>,
    pub heights: Vec<f32>,
    pub note_height: f32,
    pub pages: Vec<Page>,
    /// Of the fullest page.
    pub body_height: f32,
}

impl Arrangement {
    pub fn best(content: &Content, space: Vec2, spacing: Spacing) -> Self {
        let single = Self::new(content, space, spacing, 1, 0.0);
        if single.pages.len() == 1 {
            return single;
        }
        if spacing.has_buttons && content.rows.len() > 1 && letters_in(space.x) >= 2 * LEAST_LABEL {
            let double = Self::new(content, space, spacing, 2, 0.0);
            if double.height() <= space.y {
                return double;
            }
        }
        Self::new(content, space, spacing, 1, if spacing.has_buttons { spacing.target } else { 6.0 * LETTER })
    }

    fn new(content: &Content, space: Vec2, spacing: Spacing, columns: usize, scroll_bar: f32) -> Self {
        let width = wanted_width(content, spacing, columns).min(space.x - scroll_bar);
        let text_columns = text_columns(width, spacing);
        let title_arrows = if content.title_has_arrows { spacing.arrow } else { 0.0 };
        let title = wrap_within(&content.title, letters_in(width - 2.0 * title_arrows), MOST_TITLE_LINES);
        let title_height = if content.title.is_empty() {
            if spacing.has_buttons { spacing.border } else { spacing.gap }
        } else if spacing.has_buttons {
            let is_short_of_room = space.y < 6.0 * spacing.target && !content.title_has_arrows;
            (title.len() as f32 * spacing.line + 4.0).max(if is_short_of_room {
                24.0
            } else {
                spacing.target.max(30.0)
            })
        } else {
            (title.len() + 2) as f32 * spacing.line
        };
        let notes = BTreeSet::from_iter(content.rows.iter().map(|row| &row.note).filter(|note| !note.is_empty()));
        let note_lines = notes.into_iter().map(|note| wrap(note, text_columns).len()).max().unwrap_or(0);
        let note_height = spacing.block(note_lines) + if spacing.has_buttons { spacing.border } else { spacing.gap };

        let (row_width, mut room) = (width / columns as f32, space.y - title_height - note_height);
        let heading_fits = content.heading.width() <= letters_in(row_width - 2.0 * spacing.indent);
        let has_heading = !content.heading.is_empty() && heading_fits && room >= 4.0 * spacing.target + spacing.line;
        let heading_height = if has_heading { spacing.line } else { 0.0 };
        room -= heading_height;

        let (arrows, most_lines) = (arrows_width(content, spacing), ((room - 7.0) / spacing.line) as usize);
        let rows =
            Vec::from_iter(content.rows.iter().map(|row| RowText::new(row, row_width, arrows, spacing, most_lines)));
        let mut heights = Vec::from_iter(rows.iter().map(|row| spacing.row_height(row.line_count())));
        let lines = Vec::from_iter(content.paragraphs.iter().flat_map(|paragraph| wrap(paragraph, text_columns)));
        let (pages, body_height) = if columns == 1 {
            paginate(lines.len(), &heights, room, spacing)
        } else {
            let tallest = heights.iter().copied().fold(0.0, f32::max);
            heights.fill(tallest);
            let height = spacing.block(lines.len()) + tallest * rows.len().div_ceil(columns) as f32;
            (vec![Page { lines: 0..lines.len(), rows: 0..rows.len() }], height)
        };
        Self {
            width,
            columns,
            scroll_bar,
            title,
            title_height,
            lines,
            heading_height,
            rows,
            heights,
            note_height,
            pages,
            body_height,
        }
    }

    pub fn height(&self) -> f32 {
        self.title_height + self.heading_height + self.body_height + self.note_height
    }
}

/// Shares the lines of text and then the rows among pages that are `room` high. It also gives the fullest one's height.
fn paginate(lines: usize, heights: &[f32], room: f32, spacing: Spacing) -> (Vec<Page>, f32) {
    let (mut pages, mut fullest, mut first_line) = (Vec::new(), 0.0_f32, 0);
    let lines_on_a_page = (((room - spacing.target - spacing.gap) / spacing.line) as usize).max(1);
    while first_line < lines && spacing.block(lines - first_line) + heights[0] > room {
        let end = lines.min(first_line + lines_on_a_page);
        pages.push(Page { lines: first_line..end, rows: 0..0 });
        fullest = fullest.max(spacing.block(end - first_line) + spacing.target);
        first_line = end;
    }
    let mut page = Page { lines: first_line..lines, rows: 0..0 };
    let mut used = spacing.block(page.lines.len());
    for (row, height) in heights.iter().enumerate() {
        if used + height > room && !page.rows.is_empty() {
            pages.push(std::mem::replace(&mut page, Page { lines: 0..0, rows: row..row }));
            used = 0.0;
        }
        page.rows.end = row + 1;
        used += height;
        fullest = fullest.max(used);
    }
    pages.push(page);
    (pages, fullest)
}

/// The width at which nothing needs to be wrapped, unless it is very long.
fn wanted_width(content: &Content, spacing: Spacing, columns: usize) -> f32 {
    let arrows = letters_in(arrows_width(content, spacing)) + 1;
    let row = |row: &Row| row.label.width() + if row.has_arrows { arrows } else { room_for_value(row) };
    let rows = content.rows.iter().map(row).fold(content.heading.width(), usize::max).min(LONGEST_ROW);
    let texts = content.paragraphs.iter().chain(content.rows.iter().map(|row| &row.note));
    let longest = texts.flat_map(|text| text.lines()).map(|line| line.width()).max().unwrap_or(0).min(LONGEST_LINE);
    let title = (2 * content.title.width()).min(LONGEST_LINE) + if content.title_has_arrows { 6 } else { 0 };
    let for_text = (longest.max(title).max(NARROWEST_MENU) + 4).next_multiple_of(2) as f32 * LETTER;
    for_text.max((rows.next_multiple_of(2) as f32 * LETTER + 2.0 * spacing.indent) * columns as f32)
}

/// The room for the widest value that has arrows, with both arrows.
pub fn arrows_width(content: &Content, spacing: Spacing) -> f32 {
    let values = content.rows.iter().filter(|row| row.has_arrows).map(|row| row.value.width());
    // No value is narrower than "100%", so that an arrow stays under the pointer as the value changes.
    let letters = values.fold(if spacing.has_buttons { 4 } else { 7 }, usize::max);
    letters as f32 * LETTER + 2.0 * spacing.arrow
}

fn room_for_value(row: &Row) -> usize {
    if row.value.is_empty() { 0 } else { row.value.width() + 1 }
}

fn letters_in(width: f32) -> usize {
    (width / LETTER) as usize
}

/// Wraps `text`, and marks the cut if it needs over `most_lines`.
fn wrap_within(text: &str, columns: usize, most_lines: usize) -> Vec<String> {
    let mut lines = wrap(text, columns);
    if lines.len() > most_lines.max(1) {
        lines.truncate(most_lines.max(1));
        if let Some(last) = lines.last_mut() {
            last.pop();
            last.push('…');
        }
    }
    lines
}

pub fn text_columns(width: f32, spacing: Spacing) -> usize {
    letters_in(width - 2.0 * spacing.indent.min(2.0 * LETTER)).min(LONGEST_LINE)
}
