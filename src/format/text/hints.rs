//! Recognises the things that people type around a level's grid: comments, titles and misplaced settings.

use super::{FENCE, TextLevelError};

const COMMENT_MARKERS: [&str; 4] = ["#", "//", ";", "--"];

/// Returns whether `text` holds only comments and blank lines. At least one comment must have a word in it, because a
/// row of solid ground also begins with `#`.
pub fn is_only_comments(text: &str) -> bool {
    let is_comment_or_blank = |line: &str| line.trim().is_empty() || comment_text(line).is_some();
    text.lines().all(is_comment_or_blank) && text.lines().filter_map(comment_text).any(has_a_word)
}

/// Looks for a better explanation of the unknown glyph at `offset` in `line` than a missing legend: for example, that
/// the line is a setting or a comment.
pub fn explain_unknown_glyph(line: &str, offset: usize) -> Option<TextLevelError> {
    let glyph = line[offset..].chars().next()?;
    let trimmed = line.trim();
    let follows_only_words = line[..offset].chars().all(|letter| letter.is_alphabetic() || letter == ' ');
    if glyph == '\t' {
        Some(TextLevelError::TabInGrid)
    } else if trimmed == FENCE || looks_like_toml(line) {
        Some(TextLevelError::SettingInGrid)
    } else if looks_like_other_fence(trimmed) {
        Some(TextLevelError::WrongFence { line: trimmed.into() })
    } else if is_in_trailing_comment(line, offset) || comment_text(line).is_some_and(is_prose) {
        Some(TextLevelError::CommentInGrid)
    } else if is_prose(trimmed) && follows_only_words {
        Some(TextLevelError::UnknownGlyphInWords { glyph })
    } else {
        None
    }
}

/// Finds a comment such as `# Go`, whose letters all happen to be valid glyphs.
///
/// Such a line can be told from a row only if the other rows use dots for air, and have no spaces.
pub fn find_comment_made_of_glyphs(grid: &str) -> Option<&str> {
    let is_comment = |line: &str| {
        let text = line.strip_prefix("# ").unwrap_or_default();
        text.starts_with(char::is_alphabetic) && !text.contains('#') && has_a_word(text)
    };
    let lines = || grid.lines().map(str::trim_end);
    let comment = lines().find(|line| is_comment(line))?;
    let rows = || lines().filter(|line| !is_comment(line));
    let uses_only_dots_for_air = rows().any(|row| row.contains('.')) && !rows().any(|row| row.contains(' '));
    uses_only_dots_for_air.then_some(comment)
}

/// Returns whether `line` looks like `key = value` or `[section]`.
fn looks_like_toml(line: &str) -> bool {
    let trimmed = line.trim();
    let is_setting = trimmed.split_once('=').is_some_and(|(key, value)| {
        let starts_like_value = value.starts_with(|next: char| next.is_alphanumeric() || next == '"');
        line.contains(" = ") || (looks_like_key(key) && starts_like_value)
    });
    let is_section = trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).is_some_and(looks_like_key);
    is_setting || is_section
}

/// Returns whether `text` could be the name of a setting, such as `jump_height`.
fn looks_like_key(text: &str) -> bool {
    text.len() > 2
        && text.chars().all(|letter| letter.is_ascii_lowercase() || "_.".contains(letter))
        && has_a_word(text)
}

/// Returns whether `line` is a near miss for `+++`, or the fence of another format, such as YAML's `---`. A fence is
/// the line that goes above and below a text level's settings.
fn looks_like_other_fence(line: &str) -> bool {
    let is_short_fence = line.len() <= 4 && ["---", "++", "~~~"].iter().any(|start| line.starts_with(start));
    is_short_fence || line.starts_with("```") || line.starts_with("+++ ")
}

/// Returns whether the character at `offset` is in a comment that follows a row, as in `##### # the cellar`.
fn is_in_trailing_comment(line: &str, offset: usize) -> bool {
    COMMENT_MARKERS.iter().any(|marker| {
        let Some(space) = line.find(&format!(" {marker} ")) else { return false };
        let comment_start = space + 1;
        comment_start <= offset + marker.len() && has_a_word(&line[comment_start..])
    })
}

/// If `line` begins with a comment marker such as `#` or `//`, returns the rest of it.
fn comment_text(line: &str) -> Option<&str> {
    COMMENT_MARKERS.iter().find_map(|marker| line.trim_start().strip_prefix(marker))
}

/// Returns whether `text` has two different letters side by side. A run of one letter is more likely a row of coins.
fn has_a_word(text: &str) -> bool {
    let mut neighbours = text.chars().zip(text.chars().skip(1));
    neighbours.any(|(one, next)| one != next && one.is_alphabetic() && next.is_alphabetic())
}

/// Returns whether `text` is mostly words, with none of the dots and `#`s that a row of the grid has.
fn is_prose(text: &str) -> bool {
    let text = text.trim_start_matches(['#', '/', ';', '-']).trim();
    let letters = text.chars().filter(|letter| letter.is_alphanumeric()).count();
    let is_mostly_letters = letters >= 3 && letters * 2 > text.chars().count();
    has_a_word(text) && is_mostly_letters && !text.contains("..") && !text.contains('#')
}
