//! Makes text from a file safe to show.

/// Whether it could command a terminal, end a line, or turn the direction of writing.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with every control character but the newline made visible, so that it can't command a terminal.
pub fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => ' ',
        '\n' => '\n',
        _ if is_control(character) => '\u{fffd}',
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// [`printable`], and on one line, so that it can't pass for a line of the program's own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// JSON or TOML with every control character but the tab and the newline as an escape, which means the same.
pub fn escape_control_characters(code: &str) -> String {
    let mut escaped = String::with_capacity(code.len());
    for character in code.chars() {
        match is_control(character) && !matches!(character, '\t' | '\n') {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}
