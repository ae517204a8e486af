//! A mistake in a user's file, told with its cause and its place.

use std::{fmt, path::PathBuf, sync::Arc};

use unicode_width::UnicodeWidthStr;

use super::Message;
use crate::engine::{one_line, printable};

/// Characters shown on each side of a mistake in a long line.
const CONTEXT: usize = 36;

/// A file's name and text.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceText {
    /// As the user gave it.
    pub path: PathBuf,
    /// With `\n` ending each line.
    pub text: String,
}

impl SourceText {
    /// A source to share among the places in it. Line endings of any platform become `\n`.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() };
        Arc::new(Self { path: path.into(), text })
    }

    /// The file's name, without its folder and its extension.
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// The place `offset` bytes into the text.
    pub fn position_at(self: &Arc<Self>, offset: usize) -> FilePosition {
        FilePosition { source: self.clone(), offset: self.text.floor_char_boundary(offset) }
    }

    /// The place of `piece`, which must be a slice of the text.
    pub fn position_of(self: &Arc<Self>, piece: &str) -> FilePosition {
        self.position_at(piece.as_ptr().addr() - self.text.as_ptr().addr())
    }
}

/// One character of a [`Source`].
#[derive(Clone)]
pub struct FilePosition {
    source: Arc<SourceText>,
    offset: usize,
}

impl FilePosition {
    /// The file that it is in.
    pub(crate) fn source(&self) -> &SourceText {
        &self.source
    }

    /// How many bytes into the text it is.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The line's number, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.offset].matches('\n').count() + 1
    }

    /// The character's number in its line, from 1.
    pub fn column(&self) -> usize {
        self.halves().0.chars().count() + 1
    }

    /// The line before the place, and from it on.
    fn halves(&self) -> (&str, &str) {
        let (before, after) = self.source.text.split_at(self.offset);
        (before.rsplit('\n').next().unwrap_or(""), after.split('\n').next().unwrap_or(""))
    }
}

impl fmt::Debug for FilePosition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.source.path.display(), self.line(), self.column())
    }
}

/// Why a level, a legend or a replay can't be used. Its text is safe to print on a terminal.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What is wrong and, where it is known, what would be right.
    pub cause: Message,
    /// The file, for a problem with no one place.
    pub file: Option<String>,
    /// Where it is.
    pub place: Option<FilePosition>,
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(cause: impl Into<Message>) -> Self {
        Self { cause: cause.into(), file: None, place: None }
    }

    /// Gives it a place, unless it has one.
    pub fn at(self, place: impl Into<Option<FilePosition>>) -> Self {
        Self { place: self.place.or(place.into()), ..self }
    }

    /// Gives it a file, unless it has one.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: self.file.or_else(|| Some(file.to_string())), ..self }
    }

    /// The place and the cause, without the quoted line.
    pub fn headline(&self) -> String {
        one_line(&match (&self.place, &self.file) {
            (Some(place), _) => format!("{place:?}: {}", self.cause),
            (None, Some(file)) => format!("{file}: {}", self.cause),
            (None, None) => self.cause.to_string(),
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.headline())?;
        let Some(place) = &self.place else { return Ok(()) };
        let (before, after) = place.halves();
        let before = printable(&before[before.char_indices().nth_back(CONTEXT).map_or(0, |(at, _)| at)..]);
        let after = printable(&after.chars().take(CONTEXT).collect::<String>());
        let line = place.line().to_string();
        write!(out, "\n {line} | {before}{after}\n {} | {}^", " ".repeat(line.len()), " ".repeat(before.width()))
    }
}

impl std::error::Error for Problem {}

/// The problem that `name` is no known `what`: it names the nearest one, and lists them all.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    let known: Vec<&str> = known.into_iter().collect();
    let name: String = name.chars().take(CONTEXT).collect();
    let likeness = |candidate: &str| strsim::jaro_winkler(&name.to_lowercase(), &candidate.to_lowercase());
    let nearest = known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    Problem::new(match nearest {
        None => format!("unknown {what} `{name}`; there are none"),
        Some(nearest) if likeness(nearest) > 0.75 => {
            format!("unknown {what} `{name}`: did you mean `{nearest}`? Known: {}", known.join(", "))
        }
        Some(_) => format!("unknown {what} `{name}`. Known: {}", known.join(", ")),
    })
}
