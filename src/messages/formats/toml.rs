//! Mistakes in the TOML of settings, legends, games and tunes.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::{Expected, TomlError, TomlHint};

impl Display for TomlError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::TooLarge => write!(out, "too much TOML; the limit is 1 MiB"),
            Self::CommonMistake(hint) => write!(out, "bad TOML: {hint}"),
            Self::Syntax(cause) => write!(out, "bad TOML: {cause}"),
            Self::UnquotedHashKey => {
                write!(out, "write `\"#\"` in quotes to mean the glyph; without them, this line is a comment")
            }
            Self::KeyBelongsAtTop { key, file, section } => {
                write!(out, "move `{key}` above the first `[[{section}]]` line; it applies to the whole {file}")
            }
            Self::WrongValue { key, expected } => write!(out, "`{key}` must be {expected}"),
            Self::QuotedNumber { key, expected } => write!(out, "`{key}` must be {expected}, without quotes"),
        }
    }
}

/// Completes the sentence "`key` must be ...".
impl Display for Expected {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Table => write!(out, "a table"),
            Self::PlainValue => write!(out, "a number, text, true, false or a list"),
            Self::Text => write!(out, "text in quotes"),
            Self::NonBlankText => write!(out, "text that isn't blank"),
            Self::ShortText => write!(out, "at most 2,000 characters long"),
            Self::Flag => write!(out, "true or false"),
            Self::Number => write!(out, "a number, without quotes"),
            Self::NumberInRange { min, max } => write!(out, "a number from {min} to {max}"),
            Self::WholeNumber => write!(out, "a whole number, 0 or more"),
            Self::WholePercent => write!(out, "a whole percentage, from 0 to 100"),
            Self::Color => write!(out, "a colour in quotes, such as \"#2b5f8f\""),
            Self::Cell => write!(out, "[column, row], in whole numbers from 0"),
            Self::CellOrRightEdge => write!(out, "\"right-edge\" or {}", Self::Cell),
            Self::SlopeHeight => write!(out, "a height from 0 to 1"),
            Self::ListOfNames => write!(out, "a list of names in quotes, such as [\"dash\", \"key\"]"),
            Self::ListOfLevels => {
                write!(out, "file names in quotes, or tables such as {{ file = \"rooms.ldtk\", room = \"Attic\" }}")
            }
            Self::WorldSection => write!(out, "a section that begins with a `[[world]]` line"),
            Self::GameId => write!(out, "up to 64 letters, digits, `-` and `_`"),
            Self::Notes => write!(out, "some notes, such as \"C4 E4 G4 -\""),
        }
    }
}

impl Display for TomlHint {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoBreakSpace => write!(out, "replace the no-break space in this line with a plain space"),
            Self::SingleBrackets => write!(out, "write each `[[world]]` or `[[voice]]` line with double brackets"),
            Self::FenceLine => write!(out, "this line isn't a setting, so delete it"),
            Self::WrongCommentMarker => write!(out, "a comment begins with `#`"),
            Self::ColonForEquals => write!(out, "a setting is written with `=`, as in `name = \"Cave\"`"),
            Self::BackslashInPath => write!(out, "separate the folders in a path with `/`, not `\\`"),
            Self::MissingClosingQuote => write!(out, "the closing quote is missing"),
            Self::CurlyQuotes => write!(out, "use straight quotes (\"), not curly ones"),
            Self::CommaInNumber => write!(out, "a decimal number takes a `.`, and a list goes in square brackets"),
            Self::TrailingPunctuation => write!(out, "a line has no `,` or `;` at its end"),
            Self::SpaceInKey => write!(out, "join the words of a setting's name with `_`"),
            Self::UnquotedKey => write!(out, "put quotes round what is before the `=`, as in \"*\" = \"spring\""),
            Self::UnquotedColor => write!(out, "put the colour in quotes, because `#` begins a comment"),
            Self::MissingValue => write!(out, "the value is missing"),
            Self::CapitalInFlag => write!(out, "write `true` and `false` in lower case"),
            Self::WordForFlag(flag) => write!(out, "write `{flag}` instead of this word"),
            Self::RoundBrackets => write!(out, "a list goes in square brackets, as in [6, 0]"),
            Self::TypographicMinus => write!(out, "type the minus sign as a plain `-`"),
            Self::UnquotedText => write!(out, "put text in quotes"),
            Self::MalformedNumber(number) => write!(out, "this number isn't valid; write it as `{number}`"),
            Self::Milliseconds { seconds } => {
                write!(out, "a number takes no unit, and times are in seconds, so write `{seconds}`")
            }
            Self::Pixels => {
                write!(out, "a number takes no unit; lengths are in tiles, except that a sprite's `frame` is in pixels")
            }
            Self::Frames => write!(out, "a number takes no unit, and times are in seconds"),
            Self::Percent => write!(out, "write the number without `%`"),
            Self::Arithmetic => write!(out, "TOML does no arithmetic, so write the result as a decimal"),
            Self::SeveralNumbers => write!(out, "put several numbers in a list, as in [3, 1], or put text in quotes"),
            Self::NumberWithUnit(number) => write!(out, "a number takes no unit, so write `{number}`"),
        }
    }
}
