//! Adds lines to a legend file, and leaves all that it holds as it was typed.

use super::toml_tree::{self, TomlEntry, quote_string};
use crate::engine::one_line;
use crate::rules::{Problem, SourceText};

/// A line of the legend that `inspect --write-legend` writes.
pub struct LegendSuggestion {
    pub key: String,
    pub role: &'static str,
    pub comment: String,
    /// Otherwise the whole line is a comment.
    pub is_active: bool,
}

impl LegendSuggestion {
    fn pair(&self) -> String {
        format!("{} = \"{}\"", quote_string(&self.key), self.role)
    }

    fn line(&self, prefix: &str) -> String {
        format!("{}{prefix}{}  # {}\n", if self.is_active { "" } else { "# " }, self.pair(), one_line(&self.comment))
    }

    /// Whether `legend` has it as a comment, from an earlier run or because the user has switched it off.
    fn is_comment_in(&self, legend: &str) -> bool {
        let key = quote_string(&self.key);
        let mut comments = legend.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        comments.any(|comment| {
            let rest = comment.trim_start().trim_start_matches("legend.").strip_prefix(&key);
            rest.is_some_and(|rest| rest.trim_start().starts_with('='))
        })
    }
}

/// The text of a legend file: `existing`, with `suggestions` added to its `legend` table.
pub fn add_suggestions(existing: &str, suggestions: &[LegendSuggestion]) -> Result<String, Problem> {
    let text = if existing.is_empty() || existing.ends_with('\n') { existing.into() } else { format!("{existing}\n") };
    let new: Vec<&LegendSuggestion> = suggestions.iter().filter(|it| !it.is_comment_in(existing)).collect();
    if new.is_empty() {
        return Ok(text);
    }
    let table = legend_table(&text).map(|table| table.place.offset());
    // Which fits depends on how the table was typed. The parser is asked, with a key that no legend can have.
    let probe = LegendSuggestion { key: String::new(), role: "", comment: String::new(), is_active: true };
    let fits = |insertion: &Insertion| {
        let probed = legend_table(&insertion.add(&text, table.unwrap_or(0), &[&probe]));
        probed.is_some_and(|table| table.table().is_ok_and(|entries| entries.iter().any(|it| it.key.is_empty())))
    };
    let insertion =
        [Insertion::UnderHeader, Insertion::NewHeader, Insertion::Dotted, Insertion::Inline].into_iter().find(fits);
    let insertion =
        insertion.ok_or_else(|| Problem::new("can't add to this legend; put its keys under a `[legend]` line"))?;
    Ok(insertion.add(&text, table.unwrap_or(0), &new))
}

/// The ways in which TOML lets keys join a table.
enum Insertion {
    UnderHeader,
    NewHeader,
    Dotted,
    Inline,
}

impl Insertion {
    /// `table` is the offset at which the table begins in `text`.
    fn add(&self, text: &str, table: usize, new: &[&LegendSuggestion]) -> String {
        let lines = |prefix| new.iter().map(|it| it.line(prefix)).collect::<String>();
        let line_start = text[..table].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[table..].find('\n').map_or(text.len(), |at| table + at + 1);
        match self {
            Self::UnderHeader => [&text[..line_end], &lines(""), &text[line_end..]].concat(),
            Self::NewHeader => [text, if text.is_empty() { "" } else { "\n" }, "[legend]\n", &lines("")].concat(),
            Self::Dotted => [&text[..line_start], &lines("legend."), &text[line_start..]].concat(),
            Self::Inline => {
                let (active, offered): (Vec<&LegendSuggestion>, _) = new.iter().partition(|it| it.is_active);
                let comments: String = offered.iter().map(|it| it.line("")).collect();
                let pairs: String = active.iter().map(|it| format!(" {},", it.pair())).collect();
                let (opening, rest) = text[line_start..].split_at(text.ceil_char_boundary(table + 1) - line_start);
                let pairs = if rest.trim_start().starts_with('}') { pairs.trim_end_matches(',') } else { &pairs };
                [&text[..line_start], &comments, opening, pairs, rest].concat()
            }
        }
    }
}

fn legend_table(text: &str) -> Option<TomlEntry> {
    let entries = toml_tree::parse(&SourceText::new("legend", text)).ok()?;
    entries.into_iter().find(|entry| entry.key == "legend")
}
