//! Serves the roles view: rewrites a legend, and reads the map again.

use std::{fs, io};

use super::{is_read_only, write_atomically};
use crate::format::edits::with_line_endings_of;
use crate::format::{Files, LevelName};
use crate::rules::Kinds;
use crate::screens::{AppEvent, LegendRewrite};

/// Makes the change, if there is one, and gives the news of the map as it then is.
pub fn update_legend_and_read_roles(name: &LevelName, kinds: &Kinds, change: Option<LegendRewrite>) -> Vec<AppEvent> {
    let failure = change.and_then(|change| {
        let cause = rewrite(&change).err()?;
        Some(AppEvent::Notice(format!("{} was left as it is: {cause}", change.path.display())))
    });
    failure
        .into_iter()
        .chain([AppEvent::RoleMapRead(name.role_map(kinds, &mut Files::default()).map(Box::new))])
        .collect()
}

fn rewrite(LegendRewrite { path, before, after }: &LegendRewrite) -> io::Result<()> {
    let now = path
        .exists()
        .then(|| Files::default().read_text(path))
        .transpose()
        .map_err(|it| io::Error::other(it.cause.to_string()))?;
    if now.as_ref().map(|source| &source.text) != before.as_ref() {
        return Err(io::Error::other("it has just been changed by something else"));
    }
    if is_read_only(path) {
        return Err(io::Error::other("it is read-only"));
    }
    match after {
        Some(text) => {
            write_atomically(path, with_line_endings_of(&fs::read(path).unwrap_or_default(), text).as_bytes())
        }
        None => fs::remove_file(path),
    }
}
