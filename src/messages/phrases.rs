//! Phrases that many messages share.
#![allow(dead_code)]

use std::fmt::Display;

use glam::IVec2;

/// Writes a cell as a designer types it: `[3, 7]`.
pub(super) fn cell(cell: IVec2) -> String {
    format!("[{}, {}]", cell.x, cell.y)
}

/// Writes a count with a noun whose plural ends in "s": "1 coin", "2 coins".
pub(super) fn count(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// Joins `items` as a sentence does, with `conjunction` before the last one: "a, b and c".
pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}
