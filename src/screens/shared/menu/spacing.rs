//! The measurements of a menu. There are two styles: rows of text for a window or a terminal, and large buttons for a
//! browser's page, where a finger must be able to hit them.

use crate::engine::{Text, Viewport};

/// The width of one character, in picture units.
pub const CHAR_WIDTH: f32 = Text::CELL.x;
/// The longest line of a menu's paragraphs and notes, in characters.
pub const MAX_TEXT_COLUMNS: usize = 48;
/// The space above and below the text of a button, added together.
pub const BUTTON_PADDING: f32 = 7.0;

/// The sizes of the parts of a menu, in picture units.
#[derive(Clone, Copy)]
pub struct Spacing {
    /// Whether rows are drawn as buttons, rather than as lines of text.
    pub has_buttons: bool,
    pub line_height: f32,
    pub min_row_height: f32,
    /// The width of the clickable area of an arrow.
    pub arrow_width: f32,
    /// The space between the menu's frame and its rows.
    pub border: f32,
    /// The space between each side of a row and its text.
    pub indent: f32,
    /// The vertical space between the paragraphs, the rows and the note.
    pub gap: f32,
}

impl Spacing {
    /// The sizes for a window or a terminal, which are all whole character cells.
    const TEXT_ROWS: Self = Self {
        has_buttons: false,
        line_height: 16.0,
        min_row_height: 16.0,
        arrow_width: 24.0,
        border: 0.0,
        indent: 32.0,
        gap: 16.0,
    };

    /// Returns the sizes for buttons of at least `min_button_size`, or for plain rows of text if that is `None`.
    pub fn new(min_button_size: Option<f32>, viewport: Viewport) -> Self {
        let Some(button_size) = min_button_size else { return Self::TEXT_ROWS };
        let is_tiny_screen = viewport.size.min_element() < 220.0;
        Self {
            has_buttons: true,
            line_height: 11.0,
            min_row_height: button_size,
            arrow_width: button_size,
            border: if is_tiny_screen { 2.0 } else { 6.0 },
            indent: 7.0,
            gap: 4.0,
        }
    }

    /// Returns the height of a row that has `line_count` lines of text.
    pub fn row_height(self, line_count: usize) -> f32 {
        let padding = if self.has_buttons { BUTTON_PADDING } else { 0.0 };
        self.min_row_height.max(line_count as f32 * self.line_height + padding)
    }

    /// Returns the height of a paragraph of `line_count` lines, including the gap after it. No lines take no room.
    pub fn paragraph_height(self, line_count: usize) -> f32 {
        if line_count == 0 { 0.0 } else { line_count as f32 * self.line_height + self.gap }
    }

    /// Returns the empty space at the bottom of a menu, and at the top of a menu that has no title.
    pub fn outer_margin(self) -> f32 {
        if self.has_buttons { self.border } else { self.gap }
    }

    /// Returns how many characters fit on a line of a paragraph or a note, in a menu that is `width` wide.
    pub fn text_columns(self, width: f32) -> usize {
        let margin = self.indent.min(2.0 * CHAR_WIDTH);
        columns_in(width - 2.0 * margin).min(MAX_TEXT_COLUMNS)
    }
}

/// Returns how many whole characters fit in `width` picture units.
pub fn columns_in(width: f32) -> usize {
    (width / CHAR_WIDTH) as usize
}
