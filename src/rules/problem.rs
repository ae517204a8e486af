//! A mistake in a user's file, with its cause and its position.

use std::{fmt, path::PathBuf, sync::Arc};

use unicode_width::UnicodeWidthStr;

use super::{Detail, Message};
use crate::engine::{one_line, printable};

/// How many characters of a long line are quoted on each side of a mistake.
const QUOTED_CHARACTERS: usize = 36;
/// A known name is suggested for an unknown one if their Jaro-Winkler similarity, from 0 to 1, is above this.
const MIN_SIMILARITY: f64 = 0.75;

/// The path and the text of a file that has been read.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceText {
    /// The path as the user gave it.
    pub path: PathBuf,
    /// The contents, with every line ending converted to `\n`.
    pub text: String,
}

impl SourceText {
    /// Stores `text` with its line endings converted to `\n`. Every [`FilePosition`] in the text shares the result.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        Arc::new(Self { path: path.into(), text })
    }

    /// Returns the file's name without its folder and its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// Returns the position of the character that is `offset` bytes into the text.
    pub fn position_at(self: &Arc<Self>, offset: usize) -> FilePosition {
        FilePosition { source: self.clone(), offset: self.text.floor_char_boundary(offset) }
    }

    /// Returns the position at which `piece` begins. It must be a slice of this very text, not just an equal string.
    pub fn position_of(self: &Arc<Self>, piece: &str) -> FilePosition {
        self.position_at(piece.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

/// The position of one character in a [`SourceText`]. With `{:?}` it prints as `path:line:column`.
#[derive(Clone)]
pub struct FilePosition {
    source: Arc<SourceText>,
    offset: usize,
}

impl FilePosition {
    /// Returns the file that this position is in.
    pub(crate) fn source(&self) -> &SourceText {
        &self.source
    }

    /// Returns the position that is this many `bytes` further on.
    pub(crate) fn advanced(&self, bytes: usize) -> Self {
        self.source.position_at(self.offset + bytes)
    }

    /// Returns the position of the first occurrence of `text` from this position on.
    pub(crate) fn find(&self, text: &str) -> Option<Self> {
        Some(self.advanced(self.source.text.get(self.offset..)?.find(text)?))
    }

    /// Returns the number of bytes before this position in the file's text.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Returns the line number, counted from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.offset].matches('\n').count() + 1
    }

    /// Returns the column number, counted in characters from 1.
    pub fn column(&self) -> usize {
        self.line_before().chars().count() + 1
    }

    /// Returns the text from the start of the line up to this position.
    fn line_before(&self) -> &str {
        self.source.text[..self.offset].rsplit('\n').next().unwrap_or_default()
    }

    /// Returns the text from this position to the end of the line.
    fn line_after(&self) -> &str {
        self.source.text[self.offset..].split('\n').next().unwrap_or_default()
    }
}

impl fmt::Debug for FilePosition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.source.path.display(), self.line(), self.column())
    }
}

/// The error for a level, a legend, a replay or another file that can't be used. It is safe to print on a terminal.
///
/// ```
/// let problem = boxhop::start("@.?\n###").unwrap_err();
/// assert!(problem.headline().starts_with("level:1:3: unknown glyph `?`"));
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong and, if it is known, how to mend it.
    pub cause: Message,
    /// The file that the problem is in. It is shown only if there is no `place`.
    pub file: Option<String>,
    /// The character at which the problem is.
    pub place: Option<FilePosition>,
}

impl Problem {
    /// Creates a problem that has no file or position yet.
    pub fn new(cause: impl Into<Message>) -> Self {
        Self { cause: cause.into(), file: None, place: None }
    }

    /// Sets the problem's position, unless it already has one.
    pub fn at(self, place: impl Into<Option<FilePosition>>) -> Self {
        Self { place: self.place.or(place.into()), ..self }
    }

    /// Sets the problem's file, unless it already has one.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string())), ..self }
    }

    /// Returns the position and the cause on one line, without quoting the file.
    pub fn headline(&self) -> String {
        one_line(&match (&self.place, &self.file) {
            (Some(place), _) => format!("{place:?}: {}", self.cause),
            (None, Some(file)) => format!("{file}: {}", self.cause),
            (None, None) => self.cause.to_string(),
        })
    }
}

impl fmt::Display for Problem {
    /// Writes the headline. If the problem has a position, also quotes that line, with a `^` under the mistake.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.headline())?;
        let Some(place) = &self.place else { return Ok(()) };

        let before = place.line_before();
        let quote_start = before.char_indices().nth_back(QUOTED_CHARACTERS).map_or(0, |(offset, _)| offset);
        let before = printable(&before[quote_start..]);
        let after = printable(&format!("{:.QUOTED_CHARACTERS$}", place.line_after()));

        let line_number = place.line().to_string();
        let margin = " ".repeat(line_number.len());
        let indent = " ".repeat(before.width());
        write!(out, "\n {line_number} | {before}{after}\n {margin} | {indent}^")
    }
}

impl std::error::Error for Problem {}

/// A name that the user has typed, which isn't among those that boxhop knows.
#[derive(Debug)]
pub(crate) struct UnknownName {
    /// The noun for what was named, such as "kind" or "palette".
    pub what: String,
    pub name: String,
    /// The known name that was probably meant.
    pub suggestion: Option<String>,
    pub known: Vec<String>,
}

impl Detail for UnknownName {}

/// Returns the problem that `name` isn't one of the `known` names, with a suggestion if one of them is similar.
/// `what` is the noun for what was named, such as "kind" or "palette".
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    unknown_name_meaning(what, name, known, None)
}

/// Returns the problem that `name` isn't one of the `known` names. If `synonym` is one of them, it is suggested in place
/// of a name that is only spelt alike.
pub(crate) fn unknown_name_meaning<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    synonym: Option<&str>,
) -> Problem {
    let known: Vec<String> = known.into_iter().map(String::from).collect();
    let name: String = name.chars().take(QUOTED_CHARACTERS).collect();
    let known_synonym = known.iter().find(|known_name| Some(known_name.as_str()) == synonym);
    let suggestion = known_synonym.or_else(|| similar_name(&name, &known)).cloned();
    Problem::new(UnknownName { what: what.into(), name, suggestion, known })
}

/// Finds the `known` name that is most like `typed`, ignoring letter case. Returns `None` if none is close.
fn similar_name<'a>(typed: &str, known: &'a [String]) -> Option<&'a String> {
    let typed = typed.to_lowercase();
    let similarity = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    let by_similarity = |one: &&String, other: &&String| similarity(one).total_cmp(&similarity(other));

    // Jaro-Winkler scores short words badly, such as `kye` for `key`, so a single typing error is looked for first.
    let is_one_error_away =
        |name: &&String| typed.chars().count() >= 3 && strsim::damerau_levenshtein(&typed, &name.to_lowercase()) <= 1;
    if let Some(name) = known.iter().filter(is_one_error_away).max_by(by_similarity) {
        return Some(name);
    }
    known.iter().max_by(by_similarity).filter(|name| similarity(name) > MIN_SIMILARITY)
}
