//! How a message shows the names that it quotes from a map, which can be of any length and number.

/// The most names that a list shows.
const MAX_LISTED: usize = 12;
/// The most characters of a name that are shown.
const MAX_NAME_LENGTH: usize = 80;

/// Puts `name` in backquotes, cutting it short if it is very long.
pub(super) fn quoted(name: &str) -> String {
    format!("`{name:.MAX_NAME_LENGTH$}`")
}

/// Lists `names` in backquotes, with commas between them. A long list ends with how many more there are.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(MAX_LISTED).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
