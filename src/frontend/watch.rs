//! Reloads a level whenever one of its files is saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::format::{Files, LevelName};
use crate::rules::Kinds;
use crate::screens::News;

/// A save is several writes and renames. It is taken as over after this much quiet, or at worst after the second.
const SETTLE: (Duration, Duration) = (Duration::from_millis(30), Duration::from_millis(120));

/// Sends the news of each save until nobody listens. `files` are those that the level was last read from.
pub fn watch(name: LevelName, kinds: Kinds, files: &Files, news: Sender<News>) -> notify::Result<()> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender)?;
    let mut wanted = follow(&mut watcher, files)?;
    thread::spawn(move || {
        while wait_for_save(&events, &wanted).is_some() {
            let mut files = Files::default();
            let level = name.load(&kinds, &mut files);
            // A broken level may not name all its files, so those already known stay watched.
            wanted.extend(follow(&mut watcher, &files).unwrap_or_default());
            if news.send(News::Reloaded(level)).is_err() {
                break;
            }
        }
    });
    Ok(())
}

/// Watches each file's folder, since editors save by renaming, and gives the paths that events will name.
fn follow(watcher: &mut impl Watcher, files: &Files) -> notify::Result<BTreeSet<PathBuf>> {
    let mut wanted = BTreeSet::new();
    // A link can be saved at either end.
    let ends = files.paths.iter().flat_map(|path| [std::path::absolute(path), path.canonicalize()]);
    for path in ends.flatten() {
        let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) else { continue };
        let real_folder = folder.canonicalize()?;
        watcher.watch(&real_folder, RecursiveMode::NonRecursive)?;
        wanted.insert(real_folder.join(path.strip_prefix(folder).unwrap_or(Path::new(""))));
    }
    Ok(wanted)
}

fn wait_for_save(events: &Receiver<notify::Result<Event>>, wanted: &BTreeSet<PathBuf>) -> Option<()> {
    let matters = |event: notify::Result<Event>| {
        event.is_ok_and(|event| {
            let changes = match event.kind {
                EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
                kind => !matches!(kind, EventKind::Modify(ModifyKind::Metadata(_))),
            };
            changes && event.paths.iter().any(|changed| wanted.iter().any(|path| path.starts_with(changed)))
        })
    };
    while !matters(events.recv().ok()?) {}
    let (first, mut last) = (Instant::now(), Instant::now());
    while let Some(left) = (last + SETTLE.0).min(first + SETTLE.1).checked_duration_since(Instant::now()) {
        if events.recv_timeout(left).is_ok_and(matters) {
            last = Instant::now();
        }
    }
    Some(())
}
