//! Makes text from an untrusted file safe to print on a terminal.

/// Returns whether `character` could send a command to a terminal, end a line, or reverse the direction of writing.
fn is_control(character: char) -> bool {
    let is_separator_or_direction_mark =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || is_separator_or_direction_mark
}

/// Replaces each control character in `text` with `�`, so that the text can't send commands to a terminal.
///
/// Newlines are kept, and a tab becomes a space.
pub fn printable(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' => ' ',
        '\n' => '\n',
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// Makes `text` [`printable`] and turns its newlines into spaces, so that it can't imitate a line of boxhop's output.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// Rewrites each control character in JSON or TOML text as a `\uXXXX` escape, except for tabs and newlines.
///
/// The result parses to the same value, and is safe to print on a terminal.
pub fn escape_control_characters(code: &str) -> String {
    let mut escaped = String::with_capacity(code.len());
    for character in code.chars() {
        if is_control(character) && !matches!(character, '\t' | '\n') {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
