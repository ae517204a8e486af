//! Does the file work for the roles view: saves a changed legend, and reads the map's roles again.

use std::{fs, io};

use super::{FrontendError, FrontendNotice, is_read_only, write_atomically};
use crate::format::edits::with_line_endings_of;
use crate::format::{Files, LevelName};
use crate::rules::Kinds;
use crate::screens::{AppEvent, LegendRewrite};

/// Writes `change` to the legend file, if there is a change, and then reads the roles of the map `name`. A role is what
/// a tile or an object is taken to be, such as ground or a coin. The legend file holds the designer's choices of role.
///
/// Returns the events for the app: a notice if the legend couldn't be saved, followed by the map's roles.
pub fn update_legend_and_read_roles(name: &LevelName, kinds: &Kinds, change: Option<LegendRewrite>) -> Vec<AppEvent> {
    let mut events = Vec::new();
    if let Some(change) = change
        && let Err(cause) = save_legend(&change)
    {
        events.push(AppEvent::Notice(FrontendNotice::LegendNotSaved { path: change.path, cause }.to_string()));
    }
    let roles = name.role_map(kinds, &mut Files::default());
    events.push(AppEvent::RoleMapRead(roles.map(Box::new)));
    events
}

/// Replaces a legend file with the text `change.after`, or deletes the file if that is `None`.
///
/// Fails if the file no longer holds `change.before`, so that an edit made in another program is never lost.
fn save_legend(change: &LegendRewrite) -> io::Result<()> {
    let path = &change.path;
    let mut current_text = None;
    if path.exists() {
        let source = Files::default().read_text(path).map_err(|problem| io::Error::other(problem.cause.to_string()))?;
        current_text = Some(source.text.clone());
    }
    if current_text != change.before {
        return Err(FrontendError::ChangedByAnotherProgram.into());
    }
    if is_read_only(path) {
        return Err(FrontendError::ReadOnly.into());
    }
    let Some(new_text) = &change.after else { return fs::remove_file(path) };
    let old_bytes = fs::read(path).unwrap_or_default();
    write_atomically(path, with_line_endings_of(&old_bytes, new_text).as_bytes())
}
