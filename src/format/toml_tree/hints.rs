//! Works out what the user probably meant by a line that isn't valid TOML.

/// A common mistake in typing TOML. Its message says how to mend it.
#[derive(Debug, PartialEq)]
pub enum TomlHint {
    NoBreakSpace,
    /// `[world]` or `[voice]` for `[[world]]` or `[[voice]]`.
    SingleBrackets,
    /// A line such as `+++` or `---` among the settings.
    FenceLine,
    /// A comment that begins with `//`, `;` or the like.
    WrongCommentMarker,
    ColonForEquals,
    BackslashInPath,
    MissingClosingQuote,
    CurlyQuotes,
    /// A decimal comma, or a list without brackets.
    CommaInNumber,
    /// A `,` or a `;` at the end of a line.
    TrailingPunctuation,
    SpaceInKey,
    UnquotedKey,
    UnquotedColor,
    MissingValue,
    CapitalInFlag,
    /// A word such as `yes` or `off`, where this flag was meant.
    WordForFlag(bool),
    RoundBrackets,
    TypographicMinus,
    UnquotedText,
    /// A form such as `.5` or `04`, where this number was meant.
    MalformedNumber(f64),
    Milliseconds {
        seconds: f64,
    },
    Pixels,
    Frames,
    Percent,
    Arithmetic,
    /// A value such as `3x1`.
    SeveralNumbers,
    /// Some other unit after this number.
    NumberWithUnit(f64),
}

const CURLY_QUOTES: [char; 5] = ['“', '”', '‘', '’', '„'];
const NO_BREAK_SPACE: char = '\u{a0}';

/// Guesses the cause of a TOML syntax error, given the text `before` the error's position and the text `after` it.
pub fn guess_cause(before: &str, after: &str) -> Option<TomlHint> {
    // `left` and `right` are the two parts of the faulty line, before and after the error.
    let left = before.rsplit('\n').next().unwrap_or_default();
    let right = after.lines().next().unwrap_or_default();
    let line = [left, right].concat();
    if left.contains(NO_BREAK_SPACE) || right.starts_with(NO_BREAK_SPACE) {
        return Some(TomlHint::NoBreakSpace);
    }
    if let Some(hint) = guess_from_whole_line(line.trim()) {
        return Some(hint);
    }
    if ends_inside_quotes(left) && (left.contains('\\') || right.starts_with('\\')) {
        return Some(TomlHint::BackslashInPath);
    }
    if ends_inside_quotes(left) && ends_inside_quotes(&line) && !line.contains(CURLY_QUOTES) {
        return Some(TomlHint::MissingClosingQuote);
    }

    let value_start = left.rfind(['=', '[', '{', ',']).map_or(0, |separator| separator + 1);
    let value = line[value_start..].trim_start();
    if right.starts_with(CURLY_QUOTES) || value.starts_with(CURLY_QUOTES) || line.trim_end().ends_with(CURLY_QUOTES) {
        return Some(TomlHint::CurlyQuotes);
    }
    if left.ends_with(|last: char| last.is_ascii_digit()) && right.starts_with(',') {
        return Some(if right.trim() == "," { TomlHint::TrailingPunctuation } else { TomlHint::CommaInNumber });
    }
    if !left.contains('=') || line.trim_start().starts_with('=') {
        return guess_from_key(line.trim());
    }
    // A key is expected here, so any hint about a value would mislead.
    if ends_at_inline_key(&left[..value_start]) {
        return None;
    }
    guess_from_value(value)
}

/// Returns whether `text` opens a double-quoted string and doesn't close it.
fn ends_inside_quotes(text: &str) -> bool {
    let without_escapes = text.replace("\\\\", "").replace("\\\"", "");
    without_escapes.matches('"').count() % 2 == 1
}

/// Returns whether what follows `text` should be a key of an inline table, as it should after `x = { a = 1,`.
fn ends_at_inline_key(text: &str) -> bool {
    let mut open_brackets = Vec::new();
    for character in text.chars() {
        match character {
            '{' | '[' => open_brackets.push(character),
            '}' | ']' => _ = open_brackets.pop(),
            _ => {}
        }
    }
    open_brackets.last() == Some(&'{') && !text.ends_with('=')
}

/// Recognises a line that isn't meant as `key = value`, such as a comment in another language's style.
fn guess_from_whole_line(line: &str) -> Option<TomlHint> {
    if line.starts_with("[world]") || line.starts_with("[voice]") {
        return Some(TomlHint::SingleBrackets);
    }
    if line == "+++" || line == "---" || line.starts_with("```") {
        return Some(TomlHint::FenceLine);
    }
    // A lone `;` before an `=` is a glyph in a legend, not a comment.
    if key_of(line).len() > 1 && ["//", "/*", ";", "--"].iter().any(|marker| line.starts_with(marker)) {
        return Some(TomlHint::WrongCommentMarker);
    }
    let (name, value) = line.split_once(':')?;
    let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "_\" ".contains(letter));
    // In a legend, `tile:4 = "ice"` is a key that needs quotes.
    let is_selector = value.contains('=') && !value.starts_with(' ');
    let is_quoted = name.matches('"').count() % 2 == 1;
    (is_name && !is_selector && !is_quoted).then_some(TomlHint::ColonForEquals)
}

/// Returns the part of `line` before its first `=`, trimmed.
fn key_of(line: &str) -> &str {
    line.split('=').next().unwrap_or_default().trim()
}

/// Recognises a key that TOML doesn't allow without quotes.
fn guess_from_key(line: &str) -> Option<TomlHint> {
    let key = key_of(line);
    let is_bare_letter = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let is_valid = key.split('.').all(|part| !part.is_empty() && part.chars().all(is_bare_letter));
    if is_valid || !line.contains('=') || key.contains(['"', '\'']) || key.starts_with('[') {
        None
    } else if key.contains(' ') && key.chars().all(|letter| is_bare_letter(letter) || letter == ' ') {
        Some(TomlHint::SpaceInKey)
    } else {
        Some(TomlHint::UnquotedKey)
    }
}

/// Recognises a mistake in the value with which `rest_of_line` begins.
fn guess_from_value(rest_of_line: &str) -> Option<TomlHint> {
    if rest_of_line.is_empty() {
        return Some(TomlHint::MissingValue);
    }
    // In `sky = #2b5f8f`, TOML takes the colour for a comment.
    if let Some(after_hash) = rest_of_line.strip_prefix('#') {
        return after_hash.starts_with(|next: char| next.is_ascii_hexdigit()).then_some(TomlHint::UnquotedColor);
    }
    let value = rest_of_line.split([',', ']', '}', '#']).next().unwrap_or_default().trim();
    let ends_with_comma = rest_of_line.trim_end().ends_with(',');
    if value.contains(" //") {
        return Some(TomlHint::WrongCommentMarker);
    }
    if value.ends_with(';') || (value.starts_with(['"', '\'']) && ends_with_comma) {
        return Some(TomlHint::TrailingPunctuation);
    }
    match value.to_lowercase().as_str() {
        "true" | "false" if ends_with_comma && value.starts_with(['t', 'f']) => Some(TomlHint::TrailingPunctuation),
        "true" | "false" if value.contains(char::is_uppercase) => Some(TomlHint::CapitalInFlag),
        "true" | "false" => None,
        "yes" | "on" | "y" => Some(TomlHint::WordForFlag(true)),
        "no" | "off" | "n" => Some(TomlHint::WordForFlag(false)),
        // The next key has run into this value for want of a comma, which the parser's own message says.
        _ if value.contains('=') => None,
        _ if value.starts_with('(') => Some(TomlHint::RoundBrackets),
        _ if value.starts_with(['−', '–', '—']) => Some(TomlHint::TypographicMinus),
        _ if value.starts_with(char::is_alphabetic) => Some(TomlHint::UnquotedText),
        _ => guess_from_number(value),
    }
}

/// Recognises a number that is written in a form that TOML rejects, or that has a unit after it.
fn guess_from_number(value: &str) -> Option<TomlHint> {
    /// A larger number wouldn't print as it was typed.
    const LARGEST_EXACT: f64 = 1e15;

    let length = value.find(|next: char| !next.is_ascii_digit() && !"+-.".contains(next)).unwrap_or(value.len());
    let number: f64 = value[..length].parse().ok()?;
    if number.abs() >= LARGEST_EXACT || number.to_string() == value {
        return None;
    }
    let unit = value[length..].trim().to_lowercase();
    Some(match unit.as_str() {
        "" => TomlHint::MalformedNumber(number),
        "ms" => TomlHint::Milliseconds { seconds: number / 1000.0 },
        "px" | "pixels" => TomlHint::Pixels,
        "frames" | "ticks" => TomlHint::Frames,
        "%" => TomlHint::Percent,
        _ if unit.starts_with(['/', '*']) => TomlHint::Arithmetic,
        _ if unit.contains(|next: char| next.is_ascii_digit()) => TomlHint::SeveralNumbers,
        _ => TomlHint::NumberWithUnit(number),
    })
}

/// Finds the first line under `[legend]` that tries to give the glyph `#` a kind without quoting it, as in `# = "ice"`.
/// TOML reads such a line as a comment.
pub fn find_unquoted_hash_key(text: &str) -> Option<&str> {
    let mut is_in_legend = false;
    for line in text.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            is_in_legend = header.split(']').next().is_some_and(|name| name.trim() == "legend");
        }
        let value = line.strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix('='));
        if is_in_legend && value.is_some_and(|value| value.trim_start().starts_with(['"', '\'', '{'])) {
            return Some(line);
        }
    }
    None
}
