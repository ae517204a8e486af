//! Hides the lines of a file that aren't TOML, so that the rest can be read and edited, and puts them back after.

use toml_edit::Document;

use super::SaveWarning;

/// Stands in for a hidden line, with its index after it. To TOML it is a comment, and no text holds that character.
const HIDDEN: &str = "#\u{fdd0}";
/// The most lines of one `key = [...]`, in a file that has a slip.
const LONGEST_ENTRY: usize = 32;
/// Past either of these it is some other file, and not a player's with a few slips.
const MOST_SLIPS: usize = 40;
const MOST_BYTES: usize = 32 << 10;

/// `text` as valid TOML with every line in its place, and why each that is hidden can't be read.
pub fn hide_slips(text: &str) -> Result<(String, Vec<SaveWarning>), String> {
    match Document::parse(text) {
        Ok(_) => return Ok((text.into(), Vec::new())),
        Err(error) if text.len() > MOST_BYTES => return Err(error.message().into()),
        Err(_) => {}
    }
    let lines: Vec<&str> = text.lines().collect();
    let is_header = |index: usize| lines[index].trim_start().starts_with('[');
    let (mut valid, mut slips, mut next) = (String::new(), Vec::<SaveWarning>::new(), 0);
    while next < lines.len() {
        let grown_to = |end: usize| Document::parse(format!("{valid}{}\n", lines[next..end].join("\n")));
        let longest = lines.len().min(next + LONGEST_ENTRY);
        let longer = |error| (next + 2..=longest).find_map(|end| Some((end, grown_to(end).ok()?))).ok_or(error);
        match grown_to(next + 1).map(|grown| (next + 1, grown)).or_else(longer) {
            Ok((end, grown)) => (valid, next) = (grown.raw().into(), end),
            Err(_) if slips.len() == MOST_SLIPS => return Err(slips.swap_remove(0).cause),
            Err(error) => {
                // What is under a broken header would fall into the table before it.
                let (end, what) = match is_header(next) {
                    true => ((next + 1..lines.len()).find(|&index| is_header(index)).unwrap_or(lines.len()), "table"),
                    false => (next + 1, "line"),
                };
                let cause = format!("this {what} is bad TOML, and isn't used ({})", error.message());
                slips.push(SaveWarning { line: next + 1, cause });
                valid.extend((next..end).map(|index| format!("{HIDDEN}{index}\n")));
                next = end;
            }
        }
    }
    Ok((valid, slips))
}

/// The line of `original` that `line` stands in for, if any.
pub fn hidden<'a>(line: &str, original: &'a str) -> Option<&'a str> {
    original.lines().nth(line.strip_prefix(HIDDEN)?.parse().ok()?)
}

/// The comment at the end of `line`. A `#` within quotes begins none.
pub fn comment(line: &str) -> Option<&str> {
    let mut hashes = line.match_indices('#').map(|(at, _)| line.split_at(at));
    hashes.find(|(before, _)| before.matches(['"', '\'']).count() % 2 == 0).map(|(_, comment)| comment)
}
