//! Recognises what people type round a level's grid that isn't a row of it: comments, titles and misplaced settings.

/// The line above and below a level's settings.
pub const FENCE: &str = "+++";

const COMMENT_MARKERS: [&str; 4] = ["#", "//", ";", "--"];
const MOVE_THE_COMMENT: &str = "move it to the top of the file, between two `+++` lines, and begin it with `#`";

/// Whether the `lines` above the settings are only comments, and not rows of a grid.
pub fn are_comments(lines: &str) -> bool {
    let is_marked = |line: &str| line.trim().is_empty() || after_marker(line).is_some();
    lines.lines().all(is_marked) && lines.lines().filter_map(after_marker).any(has_a_word)
}

/// Why a `line` of the grid has a glyph that is unknown, if the cause is something other than a missing legend.
/// The glyph is at `offset`.
pub fn cause_of_unknown_glyph(line: &str, offset: usize) -> Option<String> {
    let (before, after) = line.split_at(offset);
    let trimmed = line.trim();
    let is_setting = trimmed.split_once('=').is_some_and(|(key, value)| {
        line.contains(" = ") || is_a_name(key) && value.starts_with(|next: char| next.is_alphanumeric() || next == '"')
    });
    let is_section = trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).is_some_and(is_a_name);
    let is_other_fence = ["---", "++", "```", "~~~"].iter().any(|start| trimmed.starts_with(start))
        && (trimmed.len() <= 4 || trimmed.starts_with("```") || trimmed.starts_with("+++ "));
    let has_comment = COMMENT_MARKERS.iter().any(|marker| {
        let start = line.find(&format!(" {marker} ")).map(|at| at + 1);
        start.is_some_and(|at| at <= offset + marker.len() && has_a_word(&line[at..]))
    });
    if after.starts_with('\t') {
        Some("a tab in the grid has no one width; write empty cells as dots".into())
    } else if trimmed == FENCE || is_setting || is_section {
        Some("settings must come first in the file, between two `+++` lines".into())
    } else if is_other_fence {
        Some(format!("`{trimmed:.20}` doesn't begin or end the settings; those lie between two lines of just `+++`"))
    } else if has_comment || after_marker(line).is_some_and(is_prose) {
        Some(format!("the grid can't hold a comment; {MOVE_THE_COMMENT}"))
    } else if is_prose(trimmed) && before.chars().all(|letter| letter.is_alphabetic() || letter == ' ') {
        let glyph = after.chars().next()?;
        Some(format!(
            "unknown glyph `{glyph}`; give it a kind under `[legend]`. If this line is a title or a comment, {MOVE_THE_COMMENT}"
        ))
    } else {
        None
    }
}

/// A comment such as `# Go`, whose letters all happen to be glyphs, and the message for it.
///
/// It is told from a row only in a grid whose other rows have dots for air, and no spaces.
pub fn comment_of_glyphs(grid: &str) -> Option<(&str, String)> {
    let is_comment = |line: &str| {
        let text = line.strip_prefix("# ").unwrap_or_default();
        text.starts_with(char::is_alphabetic) && !text.contains('#') && has_a_word(text)
    };
    let lines = || grid.lines().map(str::trim_end);
    let comment = lines().find(|line| is_comment(line))?;
    let rows = || lines().filter(|line| !is_comment(line));
    let is_dotted = rows().any(|row| row.contains('.')) && !rows().any(|row| row.contains(' '));
    let cause = format!(
        "this looks like a comment, which the grid can't hold; {MOVE_THE_COMMENT}. If it is a row, write its spaces as dots"
    );
    is_dotted.then_some((comment, cause))
}

fn after_marker(line: &str) -> Option<&str> {
    COMMENT_MARKERS.iter().find_map(|marker| line.trim_start().strip_prefix(marker))
}

/// Whether `text` has two different letters side by side. A run of one letter is more likely a row of coins.
fn has_a_word(text: &str) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(one, next)| one != next && one.is_alphabetic() && next.is_alphabetic())
}

/// Whether `text` is mostly words, with none of the runs of signs that rows have.
fn is_prose(text: &str) -> bool {
    let text = text.trim_start_matches(['#', '/', ';', '-']).trim();
    let letters = text.chars().filter(|letter| letter.is_alphanumeric()).count();
    has_a_word(text)
        && letters >= 3
        && letters * 2 > text.chars().count()
        && !text.contains("..")
        && !text.contains('#')
}

fn is_a_name(text: &str) -> bool {
    text.len() > 2
        && text.chars().all(|letter| letter.is_ascii_lowercase() || "_.".contains(letter))
        && has_a_word(text)
}
