//! Reads a text level: a grid of glyphs, with optional settings above it between two `+++` lines.

pub(super) mod grid;
mod hints;
mod submerge;
pub(super) mod write;

use std::collections::BTreeSet;
use std::{ops::Range, sync::Arc};

use super::legend::{self, Selector, glyphs};
use super::settings::{LevelSettings, no_such_room};
use super::{Files, edits::LegendSuggestion, toml_tree};
use crate::rules::{Detail, Kinds, LevelSpec, Problem, SourceText};
pub use write::{WriteError, write_level};

/// The line above and below a level's settings.
pub(super) const FENCE: &str = "+++";

/// The glyphs that need no legend, with their kinds. The two slopes are in [`grid::DEFAULT_SLOPES`].
const DEFAULT_GLYPHS: [(char, &str); 11] = [
    ('.', "empty"),
    (' ', "empty"),
    ('#', "solid"),
    ('=', "oneway"),
    ('^', "spikes"),
    ('H', "ladder"),
    ('@', "start"),
    ('G', "goal"),
    ('o', "coin"),
    ('e', "walker"),
    ('C', "checkpoint"),
];

/// A mistake in a text level, other than in the TOML of its settings.
#[derive(Debug)]
pub enum TextLevelError {
    UnclosedSettings,
    NoGrid,
    /// The line and the column are counted from 1.
    SecondStart {
        first_line: usize,
        first_column: usize,
    },
    UnknownGlyph {
        glyph: char,
        known: Vec<char>,
    },
    /// The glyph is in a line of words, which may be a title.
    UnknownGlyphInWords {
        glyph: char,
    },
    TabInGrid,
    SettingInGrid,
    /// A line such as `---` has been typed for `+++`.
    WrongFence {
        line: String,
    },
    CommentInGrid,
    /// A line such as `# Go` is a valid row, but is probably meant as a comment.
    RowLooksLikeComment,
}

impl Detail for TextLevelError {}

/// The comment on a line that `inspect --write-legend` suggests for a glyph.
pub enum GlyphComment {
    /// The glyph needs no legend.
    Default,
    /// The user must choose a kind. These are the special kinds of terrain, which are likely choices.
    Unknown { terrain_kinds: Vec<&'static str> },
}

impl Detail for GlyphComment {}

/// Reads a text level from a string. Any images that it names are read from the disk, relative to the working folder.
pub fn parse_level(text: &str, kinds: &Kinds) -> Result<LevelSpec, Problem> {
    parse_level_with(text, kinds, &mut Files::default())
}

fn parse_level_with(text: &str, kinds: &Kinds, files: &mut Files) -> Result<LevelSpec, Problem> {
    let source = SourceText::new("level", text.trim_start_matches('\u{feff}'));
    let reader = TextReader { source: &source, game_settings: LevelSettings::default(), legend: None, kinds };
    reader.read_spec(files)
}

/// Returns the glyph that stands for `kind` in a text level that has no legend, if there is one.
pub(super) fn default_glyph(kind: &str) -> Option<char> {
    DEFAULT_GLYPHS.iter().find(|&&(_, name)| name == kind).map(|&(glyph, _)| glyph)
}

/// A text level's file, together with everything else that affects how it is read.
pub struct TextReader<'a> {
    pub source: &'a Arc<SourceText>,
    /// The settings of the level's game, which its own settings override.
    pub game_settings: LevelSettings,
    /// A legend file, which overrides the level's own settings.
    pub legend: Option<&'a Arc<SourceText>>,
    pub kinds: &'a Kinds,
}

impl TextReader<'_> {
    /// Reads the level's settings and its grid.
    pub fn read_spec(&self, files: &mut Files) -> Result<LevelSpec, Problem> {
        let (settings, grid) = self.settings_and_grid(files)?;
        // A text level has no rooms, so a start or a goal that names one is a mistake.
        settings.check_rooms(|room| Err(no_such_room(room)))?;
        let mut spec = grid::read(self.source, grid, &settings, self.kinds)?;
        // One legend may serve many levels, so a glyph that this level doesn't use needs no note.
        let is_glyph = |selector: &Selector| matches!(selector, Selector::Glyph(_));
        spec.notes.extend(legend::unused_key_notes(&settings.legend, is_glyph));
        let terrain_glyphs = grid::terrain_glyphs_with_sprites(grid, &settings, self.kinds);
        let mut spec = settings.apply(spec)?;
        spec.look.terrain_glyphs = terrain_glyphs.into();
        Ok(spec)
    }

    /// Suggests a line of a legend for each glyph in the grid that the settings don't mention yet.
    pub fn suggestions(&self, files: &mut Files) -> Result<Vec<LegendSuggestion>, Problem> {
        let (settings, grid) = self.settings_and_grid(files)?;
        let used_glyphs: BTreeSet<char> = grid::rows(grid).flat_map(glyphs).map(|(_, glyph)| glyph).collect();
        let mut suggestions = Vec::new();
        for glyph in used_glyphs {
            let is_default_slope = grid::DEFAULT_SLOPES.iter().any(|&(slope_glyph, _)| slope_glyph == glyph);
            if !is_default_slope && !settings.legend.contains_key(&Selector::Glyph(glyph)) {
                suggestions.push(self.suggestion_for(glyph));
            }
        }
        Ok(suggestions)
    }

    /// Suggests a line of a legend for `glyph`: its default kind if it has one, and otherwise harmless decor.
    fn suggestion_for(&self, glyph: char) -> LegendSuggestion {
        let key = glyph.to_string();
        if let Some(&(_, role)) = DEFAULT_GLYPHS.iter().find(|&&(default, _)| default == glyph) {
            // The line is commented out, or it would override whatever the level's own legend later says of the glyph.
            return LegendSuggestion { key, role, comment: GlyphComment::Default.into(), is_active: false };
        }
        let terrain_kinds = self.kinds.placeable().filter(|kind| kind.tile().is_some()).map(|kind| kind.name());
        let comment = GlyphComment::Unknown { terrain_kinds: terrain_kinds.collect() }.into();
        LegendSuggestion { key, role: "decor", comment, is_active: true }
    }

    /// Combines the game's, the level's and the legend file's settings, and returns them with the text of the grid.
    pub(super) fn settings_and_grid(&self, files: &mut Files) -> Result<(LevelSettings, &str), Problem> {
        let (header, grid) = split_header(self.source)?;
        let mut settings = self.game_settings.clone();
        settings.overlay(&toml_tree::parse_span(self.source, header)?, &self.source.path, self.kinds, files)?;
        if let Some(legend) = self.legend {
            settings.overlay_legend_file(legend, self.kinds, files)?;
        }
        Ok((settings, grid::trim_blank_lines(grid)))
    }
}

/// Splits a text level into the byte range of the settings between its `+++` lines, and the text that follows them.
///
/// If the file doesn't begin with settings, the range is empty and the text is the whole file.
pub(super) fn split_header(source: &Arc<SourceText>) -> Result<(Range<usize>, &str), Problem> {
    let text = source.text.as_str();
    let Some(opening) = find_fence(text, 0) else { return Ok((0..0, text)) };
    let above = &text[..opening.start];
    // Only comments may come before the settings. Below anything else, a `+++` line is part of the grid.
    if !above.trim().is_empty() && !hints::is_only_comments(above) {
        return Ok((0..0, text));
    }
    match find_fence(text, opening.end) {
        Some(closing) => Ok((opening.end..closing.start, &text[closing.end..])),
        None => Err(Problem::new(TextLevelError::UnclosedSettings).at(source.position_at(opening.start))),
    }
}

/// Returns the byte range of the first `+++` line in `text` from the offset `start` on, including its line ending.
fn find_fence(text: &str, mut start: usize) -> Option<Range<usize>> {
    for line in text[start..].split_inclusive('\n') {
        if line.trim() == FENCE {
            return Some(start..start + line.len());
        }
        start += line.len();
    }
    None
}
