//! Hides the lines of a file that aren't valid TOML, so that the rest can be read and edited.

use toml_edit::{Document, TomlError};

use crate::format::saves::{SaveFault, SaveWarning};
use crate::rules::Message;

/// Replaces a bad line, followed by that line's index. TOML sees a comment, and no real text has this noncharacter.
const PLACEHOLDER: &str = "#\u{fdd0}";
/// In a file that has a bad line, one entry such as `key = [...]` may span at most this many lines.
const MAX_LINES_IN_ENTRY: usize = 32;
/// A file with more bad lines than this isn't a player's file with a few mistakes.
const MAX_BAD_LINES: usize = 40;
/// A larger file isn't searched for bad lines, because the search takes quadratic time.
const MAX_BYTES_TO_REPAIR: usize = 32 << 10;

/// Turns `text` into valid TOML by replacing each bad line with a placeholder, so line numbers don't change. Returns
/// the TOML, and a warning for each mistake. Fails with the first error if the file is beyond repair.
pub fn hide(text: &str) -> Result<(String, Vec<SaveWarning>), Message> {
    match Document::parse(text) {
        Ok(_) => return Ok((text.into(), Vec::new())),
        Err(error) if text.len() > MAX_BYTES_TO_REPAIR => return Err(error.message().into()),
        Err(_) => {}
    }
    let lines: Vec<&str> = text.lines().collect();
    let is_header = |index: usize| lines[index].trim_start().starts_with('[');
    let mut valid_toml = String::new();
    let mut warnings: Vec<SaveWarning> = Vec::new();
    let mut index = 0;
    while index < lines.len() {
        match append_entry(&mut valid_toml, &lines[index..]) {
            Ok(line_count) => index += line_count,
            Err(_) if warnings.len() == MAX_BAD_LINES => return Err(warnings.swap_remove(0).cause),
            Err(error) => {
                let fault = SaveFault::BadToml { is_header: is_header(index), cause: error.message().into() };
                warnings.push(SaveWarning { line: index + 1, cause: fault.into() });
                // The entries under a bad header are hidden too, or they would join the table above it.
                let end = if is_header(index) {
                    (index + 1..lines.len()).find(|&later| is_header(later)).unwrap_or(lines.len())
                } else {
                    index + 1
                };
                for hidden in index..end {
                    valid_toml += &format!("{PLACEHOLDER}{hidden}\n");
                }
                index = end;
            }
        }
    }
    Ok((valid_toml, warnings))
}

/// Appends to `valid_toml` the one entry that `lines` begin with, and returns how many lines it took. An entry such as
/// a list can span several, so lines are added one at a time until the whole text parses.
///
/// If it never does, `valid_toml` is left unchanged, and the error is the one that the first line alone gave.
fn append_entry(valid_toml: &mut String, lines: &[&str]) -> Result<usize, TomlError> {
    let mut longer = valid_toml.clone();
    let mut first_error = None;
    for (index, line) in lines.iter().take(MAX_LINES_IN_ENTRY).enumerate() {
        longer += line;
        longer.push('\n');
        match Document::parse(longer.as_str()).map(drop) {
            Ok(()) => {
                *valid_toml = longer;
                return Ok(index + 1);
            }
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    first_error.map_or(Ok(0), Err)
}

/// If `line` is a placeholder, returns the line of the `original` text that it replaced. A placeholder is a comment
/// that `hide` put in place of a line that wasn't valid TOML, and holds that line's index.
pub fn restore<'a>(line: &str, original: &'a str) -> Option<&'a str> {
    let index = line.strip_prefix(PLACEHOLDER)?.parse().ok()?;
    original.lines().nth(index)
}
