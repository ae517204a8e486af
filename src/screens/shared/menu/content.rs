//! What a menu says, whatever the size of the screen.

/// The words of a menu. Each text is wrapped to fit, but never at a no-break space.
#[derive(Default)]
pub struct Content {
    /// A menu with no title sits at the foot of the screen.
    pub title: String,
    /// Whether there are arrows beside the title, which do what Left and Right do.
    pub title_has_arrows: bool,
    /// Between the title and the rows.
    pub paragraphs: Vec<String>,
    /// Names the columns of the rows' values. It is left out where there is no room.
    pub heading: String,
    pub rows: Vec<Row>,
    /// Whether Up on the first row stays there, and doesn't go round to the last.
    pub stops_at_top: bool,
}

#[derive(Default)]
pub struct Row {
    pub label: String,
    /// At the right, or under the label if they don't fit on one line.
    pub value: String,
    /// Whether there are arrows beside the value, which do what Left and Right do.
    pub has_arrows: bool,
    /// At the foot of the menu while the cursor is on this row.
    pub note: String,
}

impl Row {
    pub fn new(label: &str, value: &str) -> Self {
        Self { label: label.into(), value: value.into(), ..Self::default() }
    }
}

impl From<&str> for Row {
    fn from(label: &str) -> Self {
        Self::new(label, "")
    }
}

/// Where the player is in a menu.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cursor {
    pub row: usize,
    /// How many pages of a long text have been passed. The rows come after the last.
    pub text_page: usize,
}

impl Cursor {
    pub fn at(row: usize) -> Self {
        Self { row, text_page: 0 }
    }
}
