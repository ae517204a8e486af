//! What a menu says, independent of the size of the screen.

/// The text of a menu. Every piece of text is wrapped to fit the screen, but never at a no-break space.
#[derive(Default)]
pub struct MenuContent {
    /// A menu with an empty title is placed at the bottom of the screen. Any other menu is centred.
    pub title: String,
    /// Whether there are clickable arrows beside the title, which act like the Left and Right keys.
    pub title_has_arrows: bool,
    /// Text that goes between the title and the rows.
    pub paragraphs: Vec<String>,
    /// A line that names the columns of the rows' values. It is left out if there is no room for it.
    pub heading: String,
    pub rows: Vec<Row>,
    /// Whether pressing Up on the first row stays there, instead of wrapping around to the last row.
    pub stops_at_top: bool,
}

/// One choice in a menu.
#[derive(Default)]
pub struct Row {
    pub label: String,
    /// Shown at the right of the row, or under the label if the two do not fit on one line.
    pub value: String,
    /// Whether there are clickable arrows beside the value, which act like the Left and Right keys.
    pub has_arrows: bool,
    /// Shown at the bottom of the menu while the cursor is on this row.
    pub note: String,
}

impl Row {
    /// Creates a row with a `label` at its left and a `value`, which may be empty, at its right.
    pub fn new(label: &str, value: &str) -> Self {
        Self { label: label.into(), value: value.into(), ..Self::default() }
    }

    /// Adds a note, which is shown at the bottom of the menu while the cursor is on this row.
    pub fn with_note(self, note: impl ToString) -> Self {
        Self { note: note.to_string(), ..self }
    }
}

impl From<&str> for Row {
    fn from(label: &str) -> Self {
        Self::new(label, "")
    }
}

/// The player's position in a menu.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cursor {
    /// The index of the selected row.
    pub row: usize,
    /// How many pages of a long text the player has turned past. The rows are shown after the last such page.
    pub text_page: usize,
}

impl Cursor {
    /// Creates a cursor that selects the given `row`.
    pub fn at_row(row: usize) -> Self {
        Self { row, text_page: 0 }
    }
}
