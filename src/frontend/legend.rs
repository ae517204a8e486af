//! Changes a map's legend file while it is being played.

use std::{fs, io};

use super::{FrontendError, FrontendNotice, is_read_only, write_atomically};
use crate::format::edits::{LegendEdit, apply_edits, with_line_endings_of};
use crate::format::{Files, LevelName};

/// Makes `edits` to the legend file of the map `name` as it is now, or to a new one. Returns a notice if that fails.
pub fn edit_legend(name: &LevelName, edits: &[LegendEdit]) -> Result<(), FrontendNotice> {
    let mut files = Files::default();
    let path = name.legend_to_write(&files).unwrap_or_default();
    let mut write = || {
        if is_read_only(&path) {
            return Err(FrontendError::ReadOnly.into());
        }
        let old_text =
            if path.exists() { files.read_text(&path).map(|source| source.text.clone()) } else { Ok(String::new()) };
        let new_text = old_text.and_then(|text| apply_edits(&text, edits));
        let new_text = new_text.map_err(|problem| io::Error::other(problem.cause.to_string()))?;
        write_atomically(&path, with_line_endings_of(&fs::read(&path).unwrap_or_default(), &new_text).as_bytes())
    };
    write().map_err(|cause| FrontendNotice::LegendNotSaved { path: path.clone(), cause })
}
