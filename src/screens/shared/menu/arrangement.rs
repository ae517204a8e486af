//! Fits a menu's text to a screen of any size, by wrapping it and dividing it into columns or pages.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Vec2;
use unicode_width::UnicodeWidthStr;

use super::content::{MenuContent, Row};
use super::spacing::{BUTTON_PADDING, CHAR_WIDTH, MAX_TEXT_COLUMNS, Spacing, columns_in};
use crate::show::text_box::wrap;

/// The widest that a row's label and value can be together, in characters.
const MAX_ROW_COLUMNS: usize = 68;
/// The narrowest that a menu's text area can be, in characters.
const MIN_MENU_COLUMNS: usize = 20;
/// A value goes under its label if putting it alongside would leave the label fewer characters than this.
const MIN_LABEL_COLUMNS: usize = 16;
const MAX_TITLE_LINES: usize = 3;

/// The text of one row, broken into lines.
pub struct RowText {
    pub label: Vec<String>,
    pub value: Vec<String>,
    /// Whether the value is under the label, rather than beside it.
    pub is_stacked: bool,
}

impl RowText {
    /// Wraps `row` to fit in `width`. `arrows_width` is the room that a value with arrows takes. If the row would need
    /// more than `max_lines`, its label is cut short.
    fn new(row: &Row, width: f32, arrows_width: f32, spacing: Spacing, max_lines: usize) -> Self {
        let all_columns = columns_in(width - 2.0 * spacing.indent);
        let columns_beside_value = if row.has_arrows {
            columns_in(width - spacing.indent - arrows_width)
        } else {
            all_columns.saturating_sub(value_columns(row))
        };
        let value = wrap_value(row, all_columns);
        let is_label_squeezed = columns_beside_value < row.label.width().min(MIN_LABEL_COLUMNS);
        let is_stacked = is_label_squeezed && !row.has_arrows && !row.value.is_empty();
        let label = if is_stacked {
            wrap_and_truncate(&row.label, all_columns, max_lines.saturating_sub(value.len()))
        } else {
            wrap_and_truncate(&row.label, columns_beside_value, max_lines)
        };
        Self { label, value, is_stacked }
    }

    /// Returns the number of lines that the row takes up.
    pub fn line_count(&self) -> usize {
        if self.is_stacked { self.label.len() + self.value.len() } else { self.label.len() }
    }
}

/// The part of a menu that is on the screen at one time.
pub struct Page {
    /// Indices into the wrapped lines of the menu's paragraphs.
    pub lines: Range<usize>,
    /// Indices into the menu's rows.
    pub rows: Range<usize>,
}

/// A menu's text, wrapped to one width and divided into pages. It has sizes, but no positions yet.
pub struct Arrangement {
    /// The menu's width, not counting its border and its scroll bar.
    pub width: f32,
    /// The number of columns of rows: 1 or 2.
    pub column_count: usize,
    /// The width of the buttons that turn the pages. It is 0 if there is only one page.
    pub scroll_bar_width: f32,
    pub title_lines: Vec<String>,
    pub title_height: f32,
    /// The wrapped lines of all the paragraphs.
    pub text_lines: Vec<String>,
    /// The height of the column heading. It is 0 if the heading is not shown.
    pub heading_height: f32,
    pub rows: Vec<RowText>,
    pub row_heights: Vec<f32>,
    /// The height of the space for notes, which is enough for the longest note.
    pub note_height: f32,
    pub pages: Vec<Page>,
    /// The height of the paragraphs and rows on the fullest page.
    pub body_height: f32,
}

impl Arrangement {
    /// Arranges a menu to fit in `space`. It uses one column on one page if that fits. Otherwise a menu of buttons (the
    /// style for a browser, where rows can be tapped) tries two columns. The last resort is one column on several
    /// pages.
    pub fn fit(content: &MenuContent, space: Vec2, spacing: Spacing) -> Self {
        let one_column = Self::new(content, space, spacing, 1, 0.0);
        if one_column.pages.len() == 1 {
            return one_column;
        }
        if spacing.has_buttons && content.rows.len() > 1 && columns_in(space.x) >= 2 * MIN_LABEL_COLUMNS {
            let two_columns = Self::new(content, space, spacing, 2, 0.0);
            if two_columns.height() <= space.y {
                return two_columns;
            }
        }
        let scroll_bar_width = if spacing.has_buttons { spacing.min_row_height } else { 6.0 * CHAR_WIDTH };
        Self::new(content, space, spacing, 1, scroll_bar_width)
    }

    /// Arranges a menu with its rows in `column_count` columns. One column is divided into as many pages as `space`
    /// requires. Two columns are always on one page, even if that is taller than `space`.
    fn new(content: &MenuContent, space: Vec2, spacing: Spacing, column_count: usize, scroll_bar_width: f32) -> Self {
        let width = preferred_width(content, spacing, column_count).min(space.x - scroll_bar_width);
        let row_width = width / column_count as f32;
        let text_columns = spacing.text_columns(width);

        // The title, the note and the heading are on every page. The paragraphs and the rows share the height that is
        // left.
        let title_arrow_width = if content.title_has_arrows { spacing.arrow_width } else { 0.0 };
        let title_lines =
            wrap_and_truncate(&content.title, columns_in(width - 2.0 * title_arrow_width), MAX_TITLE_LINES);
        let title_height = title_height(content, title_lines.len(), space, spacing);
        let note_height = note_height(content, text_columns, spacing);
        let heading_height = heading_height(content, row_width, space.y - title_height - note_height, spacing);
        let height_left = space.y - title_height - note_height - heading_height;

        let arrows_width = width_of_value_with_arrows(content, spacing);
        let max_row_lines = ((height_left - BUTTON_PADDING) / spacing.line_height) as usize;
        let rows: Vec<RowText> =
            content.rows.iter().map(|row| RowText::new(row, row_width, arrows_width, spacing, max_row_lines)).collect();
        let mut row_heights: Vec<f32> = rows.iter().map(|row| spacing.row_height(row.line_count())).collect();
        let text_lines: Vec<String> = content.paragraphs.iter().flat_map(|text| wrap(text, text_columns)).collect();

        let (pages, body_height) = if column_count == 1 {
            paginate(text_lines.len(), &row_heights, height_left, spacing)
        } else {
            // Rows of equal height keep the two columns lined up.
            let tallest_row = row_heights.iter().copied().fold(0.0, f32::max);
            row_heights.fill(tallest_row);
            let rows_height = tallest_row * rows.len().div_ceil(column_count) as f32;
            let only_page = Page { lines: 0..text_lines.len(), rows: 0..rows.len() };
            (vec![only_page], spacing.paragraph_height(text_lines.len()) + rows_height)
        };
        Self {
            width,
            column_count,
            scroll_bar_width,
            title_lines,
            title_height,
            text_lines,
            heading_height,
            rows,
            row_heights,
            note_height,
            pages,
            body_height,
        }
    }

    /// Returns the height of the whole menu, which is the same on every page.
    pub fn height(&self) -> f32 {
        self.title_height + self.heading_height + self.body_height + self.note_height
    }
}

/// Returns the height of the area for a menu's title, which has `line_count` lines. `space` is the size of the screen.
fn title_height(content: &MenuContent, line_count: usize, space: Vec2, spacing: Spacing) -> f32 {
    if content.title.is_empty() {
        return spacing.outer_margin();
    }
    if !spacing.has_buttons {
        // There is a blank line above the title and another below it.
        return (line_count + 2) as f32 * spacing.line_height;
    }
    // On a low screen the title gives up some height, unless it has arrows that must stay large enough to tap.
    let is_compact = space.y < 6.0 * spacing.min_row_height && !content.title_has_arrows;
    let min_height = if is_compact { 24.0 } else { spacing.min_row_height.max(30.0) };
    (line_count as f32 * spacing.line_height + 4.0).max(min_height)
}

/// Returns the height of the area at the bottom of a menu. It fits the longest note of any row, so that the menu does
/// not change size as the cursor moves.
fn note_height(content: &MenuContent, text_columns: usize, spacing: Spacing) -> f32 {
    // Many rows share a note, and the set makes sure that each is wrapped only once.
    let notes: BTreeSet<&String> = content.rows.iter().map(|row| &row.note).filter(|note| !note.is_empty()).collect();
    let most_lines = notes.into_iter().map(|note| wrap(note, text_columns).len()).max().unwrap_or(0);
    spacing.paragraph_height(most_lines) + spacing.outer_margin()
}

/// Returns the height of a menu's column heading. It is 0 if there is no heading, if the heading is wider than a row,
/// or if showing it would leave room for fewer than four rows in `height_left`.
fn heading_height(content: &MenuContent, row_width: f32, height_left: f32, spacing: Spacing) -> f32 {
    let fits_across = content.heading.width() <= columns_in(row_width - 2.0 * spacing.indent);
    let fits_down = height_left >= 4.0 * spacing.min_row_height + spacing.line_height;
    if !content.heading.is_empty() && fits_across && fits_down { spacing.line_height } else { 0.0 }
}

/// Divides a menu's `line_count` lines of text, and then its rows, among pages that are at most `max_height` high.
/// Returns the pages, and the height of the fullest one.
fn paginate(line_count: usize, row_heights: &[f32], max_height: f32, spacing: Spacing) -> (Vec<Page>, f32) {
    let mut pages = Vec::new();
    let mut fullest_height = 0.0_f32;

    // Text gets pages of its own, each with a "More" button, until what is left fits above the first row.
    let lines_per_page = (((max_height - spacing.min_row_height - spacing.gap) / spacing.line_height) as usize).max(1);
    let mut next_line = 0;
    while next_line < line_count && spacing.paragraph_height(line_count - next_line) + row_heights[0] > max_height {
        let end = line_count.min(next_line + lines_per_page);
        pages.push(Page { lines: next_line..end, rows: 0..0 });
        fullest_height = fullest_height.max(spacing.paragraph_height(end - next_line) + spacing.min_row_height);
        next_line = end;
    }

    // Rows fill each page in turn. Every page gets at least one row, even if that row is too tall.
    let mut page = Page { lines: next_line..line_count, rows: 0..0 };
    let mut page_height = spacing.paragraph_height(page.lines.len());
    for (row, row_height) in row_heights.iter().enumerate() {
        if page_height + row_height > max_height && !page.rows.is_empty() {
            pages.push(page);
            page = Page { lines: 0..0, rows: row..row };
            page_height = 0.0;
        }
        page.rows.end = row + 1;
        page_height += row_height;
        fullest_height = fullest_height.max(page_height);
    }
    pages.push(page);
    (pages, fullest_height)
}

/// Returns the width at which none of a menu's text has to be wrapped, apart from lines that are very long. The width
/// is an even number of characters, so that the menu can be centred in a terminal.
fn preferred_width(content: &MenuContent, spacing: Spacing, column_count: usize) -> f32 {
    let arrow_columns = columns_in(width_of_value_with_arrows(content, spacing)) + 1;
    let mut row_columns = content.heading.width();
    for row in &content.rows {
        let right_side = if row.has_arrows { arrow_columns } else { value_columns(row) };
        row_columns = row_columns.max(row.label.width() + right_side);
    }
    let row_width = row_columns.min(MAX_ROW_COLUMNS).next_multiple_of(2) as f32 * CHAR_WIDTH + 2.0 * spacing.indent;

    let texts = content.paragraphs.iter().chain(content.rows.iter().map(|row| &row.note));
    let longest_line = texts.flat_map(|text| text.lines()).map(|line| line.width()).max().unwrap_or(0);
    // The title is drawn at double size.
    let title_arrow_columns = if content.title_has_arrows { 6 } else { 0 };
    let title_columns = (2 * content.title.width()).min(MAX_TEXT_COLUMNS) + title_arrow_columns;
    let text_columns = longest_line.min(MAX_TEXT_COLUMNS).max(title_columns).max(MIN_MENU_COLUMNS);
    let margin_columns = 4;
    let text_width = (text_columns + margin_columns).next_multiple_of(2) as f32 * CHAR_WIDTH;

    text_width.max(row_width * column_count as f32)
}

/// Returns the width that is reserved for a setting's value and the two arrows beside it, as in `< 50% >`. All rows use
/// the widest such value, so that their arrows line up.
pub fn width_of_value_with_arrows(content: &MenuContent, spacing: Spacing) -> f32 {
    // The minimum fits the longest value of any setting, so that an arrow stays under the pointer as the value changes.
    let min_columns = if spacing.has_buttons { "100%".len() } else { "display".len() };
    let widths = content.rows.iter().filter(|row| row.has_arrows).map(|row| row.value.width());
    widths.fold(min_columns, usize::max) as f32 * CHAR_WIDTH + 2.0 * spacing.arrow_width
}

/// Returns how many characters a row's value takes, including the space between it and the label.
fn value_columns(row: &Row) -> usize {
    if row.value.is_empty() { 0 } else { row.value.width() + 1 }
}

/// Breaks a row's value into lines of at most `columns` characters. A value that is too wide is usually a padded line
/// of a table, so its padding is first replaced with slashes.
fn wrap_value(row: &Row, columns: usize) -> Vec<String> {
    if row.value.is_empty() {
        return Vec::new();
    }
    if row.has_arrows || row.value.width() <= columns {
        return vec![row.value.clone()];
    }
    let cells: Vec<&str> = row.value.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
    wrap(&cells.join(" / "), columns)
}

/// Wraps `text` to `columns` characters. If that gives more than `max_lines`, the rest is replaced with an ellipsis. At
/// least one line is always kept.
fn wrap_and_truncate(text: &str, columns: usize, max_lines: usize) -> Vec<String> {
    let max_lines = max_lines.max(1);
    let mut lines = wrap(text, columns);
    if lines.len() > max_lines {
        lines.truncate(max_lines);
        let last_line = &mut lines[max_lines - 1];
        last_line.pop();
        last_line.push('…');
    }
    lines
}
