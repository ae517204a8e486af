//! The text of a level, as settings and a grid of glyphs that can be painted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::{IVec2, ivec2};

use super::{GlyphTable, Stamp, TomlText};
use crate::format::legend::glyphs;
use crate::format::text::{FENCE, grid, split_header};
use crate::rules::{Problem, SourceText};

const LEGEND: &str = "legend";

/// How many cells to add at each edge of a level. A negative number crops it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    /// At the left and at the top.
    pub before: IVec2,
    /// At the right and at the bottom.
    pub after: IVec2,
}

/// A text level that is being changed. Printing it gives the text back, and differs only where it has been changed.
#[derive(Clone)]
pub struct LevelText {
    /// The text above the grid, as it was read.
    head: String,
    pub settings: TomlText,
    rows: Vec<Row>,
    /// Everything after the last glyph of the grid's last line.
    ending: String,
    width: usize,
    table: GlyphTable,
    /// How many cells hold each glyph.
    counts: BTreeMap<char, usize>,
}

/// One line of the grid.
#[derive(Clone, Default)]
struct Row {
    glyphs: Vec<char>,
    /// The line as it was typed, until it is changed. It may hold marks that aren't glyphs.
    typed: Option<String>,
}

impl LevelText {
    /// Splits the `text` of a level whose glyphs stand for what `table` says.
    pub fn parse(text: &str, table: GlyphTable) -> Result<Self, Problem> {
        let source = SourceText::new("", text);
        let (settings, below_settings) = split_header(&source)?;
        let grid_text = grid::trim_blank_lines(below_settings);
        let grid_text = grid_text.strip_suffix('\n').unwrap_or(grid_text);
        let grid_start = source.position_of(grid_text).offset();

        let to_row =
            |line: &str| Row { glyphs: glyphs(line).map(|(_, glyph)| glyph).collect(), typed: Some(line.into()) };
        let rows: Vec<Row> = grid_text.split('\n').map(to_row).collect();
        let mut level = Self {
            head: source.text[..grid_start].into(),
            settings: TomlText(source.text[settings].into()),
            ending: source.text[grid_start + grid_text.len()..].into(),
            width: rows.iter().map(Row::visible_length).max().unwrap_or(0),
            rows,
            table,
            counts: BTreeMap::new(),
        };
        level.count_glyphs();
        Ok(level)
    }

    /// Returns the settings above the grid in the `text` of a level.
    pub fn settings_of(text: &str) -> Result<TomlText, Problem> {
        let (settings, _) = split_header(&SourceText::new("", text))?;
        Ok(TomlText(text[settings].into()))
    }

    /// Returns the `text` of a level after `change` has edited its settings. The `+++` lines come and go with them.
    pub fn with_edited_settings(
        text: &str,
        change: impl FnOnce(&mut TomlText) -> Result<(), Problem>,
    ) -> Result<String, Problem> {
        let source = SourceText::new("", text);
        let (range, below_settings) = split_header(&source)?;
        let mut settings = TomlText(text[range.clone()].into());
        change(&mut settings)?;
        let (above, below) = (&text[..range.start], &text[range.end..]);
        Ok(match settings.0.as_str() {
            settings if settings == &text[range] => text.into(),
            settings if above.is_empty() => format!("{FENCE}\n{settings}{FENCE}\n{text}"),
            "" if above.trim() == FENCE => below_settings.into(),
            settings => format!("{above}{settings}{below}"),
        })
    }

    fn count_glyphs(&mut self) {
        self.counts.clear();
        for run in self.rows.iter().flat_map(|row| row.glyphs.chunk_by(char::eq)) {
            *self.counts.entry(run[0]).or_default() += run.len();
        }
    }

    /// Returns the number of columns and rows.
    pub fn size(&self) -> IVec2 {
        ivec2(self.width as i32, self.rows.len() as i32)
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size()).all()
    }

    fn glyph_at(&self, cell: IVec2) -> Option<char> {
        let row = self.rows.get(usize::try_from(cell.y).ok()?)?;
        row.glyphs[..row.visible_length()].get(usize::try_from(cell.x).ok()?).copied()
    }

    /// Returns what is in `cell`. That is air outside the grid, and past the end of a short row.
    pub fn get(&self, cell: IVec2) -> &Stamp {
        static AIR: Stamp = Stamp::AIR;
        self.glyph_at(cell).and_then(|glyph| self.table.0.get(&glyph)).unwrap_or(&AIR)
    }

    /// Lists the cells whose stamp passes `test`, row by row.
    pub fn cells_where(&self, test: impl Fn(&Stamp) -> bool) -> Vec<IVec2> {
        let wanted: Vec<char> = self
            .table
            .0
            .iter()
            .filter(|&(glyph, stamp)| self.count(*glyph) > 0 && test(stamp))
            .map(|(&glyph, _)| glyph)
            .collect();
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(&self.rows).filter(|_| !wanted.is_empty()) {
            cells.extend((0..).zip(&row.glyphs).filter(|(_, glyph)| wanted.contains(glyph)).map(|(x, _)| ivec2(x, y)));
        }
        cells
    }

    /// Lists what the level's glyphs stand for, whether or not its grid uses them, each with the number of its cells.
    pub fn stamps(&self) -> impl Iterator<Item = (&Stamp, usize)> {
        self.table.0.iter().map(|(&glyph, stamp)| (stamp, self.count(glyph)))
    }

    /// Returns the glyphs that have a meaning at present.
    pub fn known_glyphs(&self) -> BTreeSet<char> {
        self.table.0.keys().copied().collect()
    }

    fn count(&self, glyph: char) -> usize {
        self.counts.get(&glyph).copied().unwrap_or(0)
    }

    /// Puts `stamp` in each of `cells` that is inside the level. A level has only one start, so painting one moves it.
    pub fn paint(&mut self, cells: impl IntoIterator<Item = IVec2>, stamp: &Stamp) -> Result<(), Problem> {
        let mut cells: Vec<IVec2> = cells.into_iter().filter(|&cell| self.contains(cell)).collect();
        if *stamp == Stamp::START
            && let Some(&last) = cells.last()
        {
            let mut old_starts = self.cells_where(|other| *other == Stamp::START);
            old_starts.retain(|&cell| cell != last);
            self.paint(old_starts, &Stamp::AIR)?;
            cells = vec![last];
        }
        cells.retain(|&cell| self.get(cell) != stamp);
        if cells.is_empty() {
            return Ok(());
        }
        let glyph = self.glyph_for(stamp)?;
        let air = self.glyph_for(&Stamp::AIR)?;
        for cell in cells {
            let row = &mut self.rows[cell.y as usize];
            if row.glyphs.len() <= cell.x as usize {
                *self.counts.entry(air).or_default() += cell.x as usize + 1 - row.glyphs.len();
                row.glyphs.resize(cell.x as usize + 1, air);
            }
            row.typed = None;
            let old_glyph = std::mem::replace(&mut row.glyphs[cell.x as usize], glyph);
            self.counts.entry(old_glyph).and_modify(|count| *count -= 1);
            *self.counts.entry(glyph).or_default() += 1;
        }
        self.keep_size()
    }

    /// Gives the things in `cells`, which are all alike, the parameters of `stamp`.
    ///
    /// If they are all the cells of a glyph whose line is in this file, that line is changed in place and the grid stays as
    /// it is. `is_overridden` says whether the level's legend file has a line for a glyph.
    pub fn change_things(
        &mut self,
        cells: &[IVec2],
        stamp: &Stamp,
        is_overridden: impl Fn(&str) -> bool,
    ) -> Result<(), Problem> {
        let Some(glyph) = cells.first().and_then(|&cell| self.glyph_at(cell)) else { return Ok(()) };
        let key = glyph.to_string();
        let has_all_cells =
            cells.len() == self.count(glyph) && cells.iter().all(|&cell| self.glyph_at(cell) == Some(glyph));
        let is_new = self.stamps().all(|(known, _)| known != stamp);
        if !(has_all_cells && is_new && self.settings.contains(&[LEGEND, &key]) && !is_overridden(&key)) {
            return self.paint(cells.iter().copied(), stamp);
        }
        let old = self.table.0.insert(glyph, stamp.clone()).unwrap_or(Stamp::AIR);
        if !self.settings.contains(&[LEGEND, &key, "kind"]) {
            return self.settings.set_toml(&[LEGEND, &key], &stamp.to_toml());
        }
        for name in old.parameters.keys().filter(|&name| !stamp.parameters.contains_key(name)) {
            self.settings.remove(&[LEGEND, &key, name])?;
        }
        for (name, value) in stamp.parameters.iter().filter(|&(name, value)| old.parameters.get(name) != Some(value)) {
            self.settings.set(&[LEGEND, &key, name], value)?;
        }
        Ok(())
    }

    /// Returns the level's most used glyph for `stamp`. If it has none, a line for one is added to its legend.
    fn glyph_for(&mut self, stamp: &Stamp) -> Result<char, Problem> {
        let known = self.table.0.iter().filter(|&(_, known)| known == stamp).map(|(&glyph, _)| glyph);
        // Of unused glyphs, a space is the last choice, since it can't be seen.
        if let Some(glyph) = known.max_by_key(|&glyph| (self.count(glyph), glyph != ' ')) {
            return Ok(glyph);
        }
        self.add_glyph(stamp)
    }

    fn add_glyph(&mut self, stamp: &Stamp) -> Result<char, Problem> {
        let glyph = self.table.free_glyph(stamp.kind)?;
        self.settings.set_toml(&[LEGEND, &glyph.to_string()], &stamp.to_toml())?;
        self.table.0.insert(glyph, stamp.clone());
        Ok(glyph)
    }

    /// Removes the legend's lines for glyphs that the grid doesn't use, except those of the `kept` glyphs.
    pub fn remove_unused_glyphs(&mut self, kept: &BTreeSet<char>) {
        for glyph in self.known_glyphs().difference(kept) {
            if self.count(*glyph) == 0 {
                // A line that somebody has rewritten as a section of its own can't be removed, and does no harm.
                _ = self.settings.remove(&[LEGEND, &glyph.to_string()]);
            }
        }
    }

    /// Adds or removes cells at the edges. New cells at the sides and the bottom carry on any solid ground that meets them.
    pub fn resize(&mut self, margins: Margins) -> Result<(), Problem> {
        let old = self.clone();
        let size = (old.size() + margins.before + margins.after).max(IVec2::ONE);
        let air = self.glyph_for(&Stamp::AIR)?;
        let glyph_of = |cell: IVec2| {
            let source = cell - margins.before;
            let nearest = source.clamp(ivec2(0, i32::MIN), old.size() - 1);
            let is_copied = source == nearest || *old.get(nearest) == Stamp::SOLID;
            old.glyph_at(nearest).filter(|_| is_copied).unwrap_or(air)
        };
        let keeps_columns = margins.before.x == 0 && margins.after.x == 0;
        self.rows.clear();
        for y in 0..size.y {
            let old_row = usize::try_from(y - margins.before.y).ok().and_then(|index| old.rows.get(index));
            self.rows.push(match old_row.filter(|_| keeps_columns) {
                Some(row) => row.clone(),
                None => Row { glyphs: (0..size.x).map(|x| glyph_of(ivec2(x, y))).collect(), typed: None },
            });
        }
        self.width = size.x as usize;
        self.count_glyphs();
        self.keep_size()
    }

    /// A reader ignores spaces at the end of a row, and blank rows at the top and the bottom. Where that would make the
    /// level smaller, this puts a visible glyph for air at the end of the row.
    fn keep_size(&mut self) -> Result<(), Problem> {
        for index in [0, self.rows.len() - 1] {
            let row = &self.rows[index];
            let is_dropped = row.visible_length() == 0 && row.glyphs.len() < self.width;
            if is_dropped || self.rows.iter().all(|row| row.visible_length() < self.width) {
                let visible_air = self.table.0.iter().find(|&(&glyph, stamp)| glyph != ' ' && *stamp == Stamp::AIR);
                let air = match visible_air {
                    Some((&glyph, _)) => glyph,
                    None => self.add_glyph(&Stamp::AIR)?,
                };
                let row = &mut self.rows[index];
                row.glyphs.truncate(row.visible_length());
                row.glyphs.resize(self.width, air);
                row.typed = None;
                self.count_glyphs();
            }
        }
        Ok(())
    }
}

impl Row {
    /// Returns the number of glyphs before any white space at the end.
    fn visible_length(&self) -> usize {
        self.glyphs.iter().rposition(|glyph| !glyph.is_whitespace()).map_or(0, |last| last + 1)
    }
}

impl fmt::Display for LevelText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let replace_settings = |settings: &mut TomlText| {
            settings.clone_from(&self.settings);
            Ok(())
        };
        out.write_str(&Self::with_edited_settings(&self.head, replace_settings).map_err(|_| fmt::Error)?)?;
        for (index, row) in self.rows.iter().enumerate() {
            if index > 0 {
                out.write_str("\n")?;
            }
            match &row.typed {
                Some(line) => out.write_str(line)?,
                None => out.write_str(&String::from_iter(&row.glyphs))?,
            }
        }
        out.write_str(&self.ending)
    }
}
