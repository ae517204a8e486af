//! How a note or a problem names what is in a map.

use super::model::Piece;

const MOST_LISTED: usize = 12;
/// Characters of a name that a note shows.
const LONGEST_NAME: usize = 80;

pub fn quoted(name: &str) -> String {
    format!("`{name:.LONGEST_NAME$}`")
}

/// Names in backquotes: the first few, and how many more there are.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// `3 tiles`, `1 cell` or `2 objects`.
pub fn counted(count: usize, piece: &Piece) -> String {
    let noun = match (&piece.object, piece.int_grid) {
        (Some(_), _) => "object",
        (None, Some(_)) => "cell",
        (None, None) => "tile",
    };
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
