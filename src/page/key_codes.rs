//! Translates a browser's `KeyboardEvent.code`, which names a key by its position on a US keyboard.

use crate::engine::Key;

/// The keys that a browser uses for its own shortcuts, with the names by which the script knows them.
pub const SHORTCUT_KEYS: [(&str, Key); 7] = [
    ("Control", Key::Control),
    ("Alt", Key::Alt),
    ("Meta", Key::Super),
    ("Tab", Key::Tab),
    ("F5", Key::Function(5)),
    ("F11", Key::Function(11)),
    ("F12", Key::Function(12)),
];

/// Returns the key that a browser means by `code`, such as `KeyW` or `ArrowLeft`. An unknown code gives
/// `Key::Other(0)`.
pub fn key_for_code(code: &str) -> Key {
    match code {
        "NumpadEnter" => return Key::Enter,
        "ContextMenu" => return Key::Menu,
        "ShiftLeft" | "ShiftRight" => return Key::Shift,
        "ControlLeft" | "ControlRight" => return Key::Control,
        "AltLeft" | "AltRight" => return Key::Alt,
        "MetaLeft" | "MetaRight" => return Key::Super,
        _ => {}
    }
    if let Some(character) = code.strip_prefix("Numpad").and_then(character_for_code) {
        return Key::Keypad(character);
    }
    if let Some(character) = character_for_code(code) {
        return Key::Char(character);
    }
    if let Some(number) = code.strip_prefix('F').and_then(|digits| digits.parse().ok()) {
        return Key::Function(number);
    }
    key_with_same_name(code.trim_start_matches("Arrow")).unwrap_or(Key::Other(0))
}

/// Returns the character that the key with this `code` types on a US keyboard, in lower case. For a key on the keypad,
/// pass the code without its `Numpad`.
fn character_for_code(code: &str) -> Option<char> {
    Some(match code {
        "Backquote" => '`',
        "Minus" | "Subtract" => '-',
        "Equal" => '=',
        "BracketLeft" => '[',
        "BracketRight" => ']',
        "Backslash" => '\\',
        "Semicolon" => ';',
        "Quote" => '\'',
        "IntlBackslash" => '<',
        "Comma" => ',',
        "Period" | "Decimal" => '.',
        "Slash" | "Divide" => '/',
        "Multiply" => '*',
        "Add" => '+',
        _ => code.trim_start_matches("Key").trim_start_matches("Digit").to_lowercase().parse().ok()?,
    })
}

/// Returns the key whose name in the player's settings is the browser's `name` in kebab case: `PageUp` is `page-up`.
fn key_with_same_name(name: &str) -> Option<Key> {
    let mut kebab_case = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !kebab_case.is_empty() {
            kebab_case.push('-');
        }
        kebab_case.push(letter.to_ascii_lowercase());
    }
    serde_json::from_value(kebab_case.into()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browsers_code_gives_the_key_at_that_position_on_a_us_keyboard() {
        for (code, key) in [
            ("KeyW", Key::Char('w')),
            ("Digit7", Key::Char('7')),
            ("ArrowLeft", Key::Left),
            ("BracketLeft", Key::Char('[')),
            ("ShiftRight", Key::Shift),
            ("Numpad0", Key::Keypad('0')),
            ("NumpadAdd", Key::Keypad('+')),
            ("F3", Key::Function(3)),
            ("Space", Key::Space),
            ("Backslash", Key::Char('\\')),
            ("IntlBackslash", Key::Char('<')),
            ("PageUp", Key::PageUp),
            ("Enter", Key::Enter),
            ("Escape", Key::Escape),
            ("Lang1", Key::Other(0)),
            ("", Key::Other(0)),
        ] {
            assert_eq!(key_for_code(code), key, "{code}");
        }
    }
}
