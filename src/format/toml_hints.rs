//! Says what was probably meant by a line that isn't valid TOML.

/// The advice for a mistake that lies between the text `before` it and the text `after`.
pub fn hint(before: &str, after: &str) -> Option<String> {
    let left = before.rsplit('\n').next().unwrap_or_default();
    let right = after.lines().next().unwrap_or_default();
    let line = [left, right].concat();
    if left.contains('\u{a0}') || right.starts_with('\u{a0}') {
        return Some("the line has a no-break space, so type a plain one".into());
    }
    if let Some(advice) = line_hint(line.trim()) {
        return Some(advice.into());
    }
    if is_in_double_quotes(left) && (left.contains('\\') || right.starts_with('\\')) {
        return Some("in a path, part folders with `/`".into());
    }
    if is_in_double_quotes(&line) && !line.contains(CURLY_QUOTES) && is_in_double_quotes(left) {
        return Some("the closing quote is missing".into());
    }
    // The value begins after the last sign that can come before one.
    let start = left.rfind(['=', '[', '{', ',']).map_or(0, |at| at + 1);
    let value = line[start..].trim_start();
    if right.starts_with(CURLY_QUOTES) || value.starts_with(CURLY_QUOTES) || line.trim_end().ends_with(CURLY_QUOTES) {
        return Some("use straight quotes".into());
    }
    if left.ends_with(|last: char| last.is_ascii_digit()) && right.starts_with(',') {
        let is_fraction = right[1..].starts_with(|next: char| next.is_ascii_digit());
        let advice = "a fraction takes a `.`, and a list goes in square brackets";
        return Some(if is_fraction || right.trim() != "," { advice } else { NO_ENDING }.into());
    }
    if !left.contains('=') || line.trim_start().starts_with('=') {
        return key_hint(line.trim()).map(String::from);
    }
    value_hint(value)
}

const CURLY_QUOTES: [char; 5] = ['“', '”', '‘', '’', '„'];
const NO_ENDING: &str = "a line ends with no `,` or `;`";
const COMMENT: &str = "a comment begins with `#`";

fn is_in_double_quotes(start_of_line: &str) -> bool {
    start_of_line.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1
}

/// For a line that is wrong as a whole.
fn line_hint(line: &str) -> Option<&'static str> {
    let key = line.split('=').next().unwrap_or_default().trim();
    if line.starts_with("[world]") || line.starts_with("[voice]") {
        Some("put each in double brackets")
    } else if line == "+++" || line == "---" || line.starts_with("```") {
        Some("such a line has no place among settings, so delete it")
    } else if key.len() > 1 && ["//", "/*", ";", "--"].iter().any(|marker| line.starts_with(marker)) {
        Some(COMMENT)
    } else if let Some((name, value)) = line.split_once(':')
        && name.chars().all(|letter| letter.is_alphanumeric() || "_\" ".contains(letter))
        && (value.is_empty() || value.starts_with(' ') || !value.contains('='))
        && name.matches('"').count() % 2 == 0
    {
        Some("a setting is written with `=`, as in `name = \"Cave\"`")
    } else {
        None
    }
}

/// For a mistake before a line's first `=`.
fn key_hint(line: &str) -> Option<&'static str> {
    let key = line.split('=').next().unwrap_or_default().trim();
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    if !line.contains('=') || key.starts_with(['"', '\'', '[']) || !key.is_empty() && key.chars().all(is_bare) {
        None
    } else if key.chars().all(|letter| is_bare(letter) || letter == ' ') && key.contains(' ') {
        Some("join the words of a setting's name with `_`")
    } else {
        Some("put a sign or a selector in quotes")
    }
}

/// For a mistake in the value that `text` starts with.
fn value_hint(text: &str) -> Option<String> {
    let value = text.split([',', ']', '}', '#']).next().unwrap_or_default().trim();
    if text.starts_with('#') && text[1..].starts_with(|next: char| next.is_ascii_hexdigit()) {
        return Some("put a colour in quotes, since `#` begins a comment".into());
    } else if value.is_empty() {
        return text.is_empty().then(|| "the value is missing".into());
    } else if value.contains(" //") {
        return Some(COMMENT.into());
    } else if value.ends_with(';') || value.starts_with(['"', '\'']) && text.trim_end().ends_with(',') {
        return Some(NO_ENDING.into());
    }
    let advice = match value.to_lowercase().as_str() {
        "true" | "false" if text.trim_end().ends_with(',') && value.starts_with(['t', 'f']) => NO_ENDING,
        "true" | "false" if value.contains(char::is_uppercase) => "type it in lower case",
        "true" | "false" => return None,
        "yes" | "on" | "y" => "write `true`",
        "no" | "off" | "n" => "write `false`",
        _ if value.starts_with('(') => "a list goes in square brackets, as in [6, 0]",
        _ if value.starts_with(['−', '–', '—']) => "type a minus as a plain `-`",
        _ if value.starts_with(char::is_alphabetic) => "put text in quotes",
        _ => return number_hint(value),
    };
    Some(advice.into())
}

/// For a `value` that starts with a number, which may have a unit after it.
fn number_hint(value: &str) -> Option<String> {
    let length = value.find(|next: char| !next.is_ascii_digit() && !"+-.".contains(next)).unwrap_or(value.len());
    let number: f64 = value[..length].parse().ok().filter(|number: &f64| number.abs() < 1e15)?;
    let unit = value[length..].trim().to_lowercase();
    Some(match unit.as_str() {
        "" if number.to_string() == value => return None,
        "" => format!("write it as `{number}`"),
        "ms" => format!("a number takes no unit, and times are in seconds, so write `{}`", number / 1000.0),
        "px" | "pixels" => "a number takes no unit, and lengths are in tiles, but for a sprite's `frame`".into(),
        "frames" | "ticks" => "a number takes no unit, and times are in seconds".into(),
        "%" => "write the number without `%`".into(),
        _ if unit.starts_with(['/', '*']) => "TOML does no arithmetic, so write the result as a decimal".into(),
        _ if unit.contains(|next: char| next.is_ascii_digit()) => {
            "put text in quotes, and several numbers in a list, as in [3, 1]".into()
        }
        _ => format!("a number takes no unit, so write `{number}`; text goes in quotes"),
    })
}

/// The first line under `[legend]` that gives a kind to the glyph `#` without quotes. TOML takes it for a comment.
pub fn unquoted_hash_key(text: &str) -> Option<&str> {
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
