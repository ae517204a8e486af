//! Reloads a level or a game whenever one of its files is saved.
//!
//! It polls each file by its path. A system's events follow a folder, not a path, so they go astray when a folder above
//! is renamed or a link is pointed elsewhere; and many mounts send none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rustc_hash::FxBuildHasher;

use crate::format::Files;
use crate::rules::Problem;
use crate::screens::AppEvent;

const POLL: Duration = Duration::from_millis(15);
/// Where files are many, large or far away, it rests this many times as long as a look took, up to a second.
const REST_PER_LOOK: u32 = 10;
/// A save is several writes and renames. It is taken as over after this much quiet, or after so many waits for that.
const SETTLE: (Duration, usize) = (Duration::from_millis(20), 6);
/// FAT's clock ticks every 2 seconds, and a second save within a tick can leave the same stamp.
const COARSEST_TICK: Duration = Duration::from_millis(2100);

/// Does the `read` again at each save, and sends that `as_news` until nobody listens. It was first done from `files`, no
/// earlier than `read_at`. What was made of the files that haven't changed is used again.
pub fn watch<T: 'static>(
    read: impl Fn(&mut Files) -> Result<T, Problem> + Send + 'static,
    as_news: fn(Result<T, Problem>) -> AppEvent,
    files: &Files,
    read_at: SystemTime,
    news: Sender<AppEvent>,
) {
    let paths = files.paths.iter().cloned().collect();
    let shared = Files { cache: files.cache.clone(), ..Files::default() }.with_cache();
    thread::spawn(move || {
        let mut watcher = Watcher::new(paths, read_at);
        loop {
            shared.invalidate(&watcher.wait_for_save());
            let mut files = shared.untracked();
            let outcome = read(&mut files);
            watcher.follow(files.paths, outcome.is_ok());
            if news.send(as_news(outcome)).is_err() {
                break;
            }
        }
    });
}

struct Watcher {
    files: BTreeMap<PathBuf, Watched>,
}

struct Watched {
    stamp: Option<Stamp>,
    /// Until then the stamp isn't to be trusted, and the file itself is read.
    doubt_until: Option<Instant>,
    /// Of what it held just before the level was last read, if it could be read.
    hash: Option<u64>,
}

impl Watched {
    fn new(path: &Path, hash: Option<u64>) -> Self {
        Self { stamp: stamp(path), doubt_until: Some(Instant::now() + COARSEST_TICK), hash }
    }
}

impl Watcher {
    fn new(paths: BTreeSet<PathBuf>, read_at: SystemTime) -> Self {
        let mut files = BTreeMap::new();
        for path in paths {
            let mut file = Watched::new(&path, hash(&path));
            if file.stamp.as_ref().and_then(|stamp| stamp.modified).is_some_and(|time| time > read_at) {
                // It was saved while it was being read.
                file.hash = None;
            }
            files.insert(path, file);
        }
        Self { files }
    }

    /// Gives the files that have changed.
    fn wait_for_save(&mut self) -> BTreeSet<PathBuf> {
        loop {
            let began = Instant::now();
            let changed = self.changed_files();
            if !changed.is_empty() {
                return changed;
            }
            thread::sleep((began.elapsed() * REST_PER_LOOK).clamp(POLL, Duration::from_secs(1)));
        }
    }

    /// The files that hold something new. Only those whose stamps are in doubt are read.
    fn changed_files(&mut self) -> BTreeSet<PathBuf> {
        let began = Instant::now();
        self.restamp();
        let mut changed = BTreeSet::new();
        if self.in_doubt().any(|(path, file)| hash(path) != file.hash) {
            for _ in 0..SETTLE.1 {
                thread::sleep(SETTLE.0);
                if !self.restamp() {
                    break;
                }
            }
            for (path, file) in self.in_doubt() {
                let new_hash = hash(path);
                if new_hash != file.hash {
                    file.hash = new_hash;
                    changed.insert(path.clone());
                }
            }
        }
        for (_, file) in self.in_doubt() {
            file.doubt_until = file.doubt_until.filter(|&until| began < until);
        }
        changed
    }

    fn in_doubt(&mut self) -> impl Iterator<Item = (&PathBuf, &mut Watched)> {
        self.files.iter_mut().filter(|(_, file)| file.doubt_until.is_some())
    }

    /// Says whether any stamp has changed.
    fn restamp(&mut self) -> bool {
        let mut has_changed = false;
        for (path, file) in &mut self.files {
            if stamp(path) != file.stamp {
                *file = Watched::new(path, file.hash);
                has_changed = true;
            }
        }
        has_changed
    }

    /// A broken level may not name all its files, so those already known stay watched. One that is new may have been
    /// saved since it was read, and so counts as a save.
    fn follow(&mut self, paths: Vec<PathBuf>, are_all: bool) {
        let paths = BTreeSet::from_iter(paths);
        if are_all {
            self.files.retain(|path, _| paths.contains(path));
        }
        for path in paths {
            self.files.entry(path).or_insert_with_key(|path| Watched::new(path, None));
        }
    }
}

/// What can be learnt of a file without reading it.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Tells a file from another, or from its former self, that has been given the same time.
    identity: Identity,
}

#[cfg(unix)]
type Identity = (u64, u64, i64, i64);
#[cfg(not(unix))]
type Identity = Option<SystemTime>;

#[cfg(unix)]
fn identity(file: &Metadata) -> Identity {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn identity(file: &Metadata) -> Identity {
    file.created().ok()
}

fn stamp(path: &Path) -> Option<Stamp> {
    let file = path.metadata().ok().filter(Metadata::is_file)?;
    Some(Stamp { length: file.len(), modified: file.modified().ok(), identity: identity(&file) })
}

/// There is none for a pipe, which can't be read twice.
fn hash(path: &Path) -> Option<u64> {
    Files::default().read_bytes(path).ok().map(|bytes| FxBuildHasher.hash_one(bytes))
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    impl Watcher {
        fn sees_save(&mut self) -> bool {
            !self.changed_files().is_empty()
        }

        /// As if no file had been saved for a long time.
        fn trust_the_stamps(&mut self) {
            self.in_doubt().for_each(|(_, file)| file.doubt_until = None);
        }
    }

    /// Watches `top/middle/level.txt`, which has been quiet for long.
    fn quiet() -> (tempfile::TempDir, PathBuf, Watcher) {
        let folder = tempfile::tempdir().unwrap();
        let level = folder.path().join("top/middle/level.txt");
        save(&level, "one");
        let mut watcher = Watcher::new([level.clone()].into(), SystemTime::now());
        watcher.trust_the_stamps();
        (folder, level, watcher)
    }

    fn save(path: &Path, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn set_modified(path: &Path, time: SystemTime) {
        File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn a_save_is_seen_once_and_one_of_the_same_bytes_not_at_all() {
        let (_folder, level, mut watcher) = quiet();
        save(&level, "three");
        assert!(watcher.sees_save() && !watcher.sees_save());
        save(&level, "three");
        assert!(!watcher.sees_save());
    }

    #[test]
    fn a_save_reads_and_reports_only_the_file_that_changed() {
        let (_folder, level, _) = quiet();
        let other = level.with_file_name("other.txt");
        save(&other, "other");
        let mut watcher = Watcher::new([level.clone(), other.clone()].into(), SystemTime::now());
        watcher.trust_the_stamps();
        // If the other file were read, it would now seem to have changed.
        watcher.files.get_mut(&other).unwrap().hash = None;
        save(&level, "three");
        assert_eq!(watcher.changed_files(), [level].into());
    }

    #[test]
    fn a_second_save_that_leaves_the_same_stamp_is_seen() {
        let (_folder, level, mut watcher) = quiet();
        save(&level, "three");
        assert!(watcher.sees_save());
        save(&level, "seven");
        watcher.files.get_mut(&level).unwrap().stamp = stamp(&level);
        assert!(watcher.sees_save());
    }

    #[test]
    fn a_file_with_an_old_time_or_the_same_time_is_seen() {
        let (_folder, level, mut watcher) = quiet();
        for text in ["two", "six"] {
            save(&level.with_extension("new"), text);
            set_modified(&level.with_extension("new"), SystemTime::UNIX_EPOCH);
            fs::rename(level.with_extension("new"), &level).unwrap();
            watcher.trust_the_stamps();
            assert!(watcher.sees_save(), "{text}");
        }
    }

    #[test]
    fn a_save_while_the_level_was_first_read_is_seen() {
        let (_folder, level, _) = quiet();
        assert!(Watcher::new([level].into(), SystemTime::UNIX_EPOCH).sees_save());
    }

    #[test]
    fn saves_are_seen_after_a_folder_above_is_renamed() {
        let (folder, level, mut watcher) = quiet();
        fs::rename(folder.path().join("top"), folder.path().join("old")).unwrap();
        assert!(watcher.sees_save());
        for text in ["two", "three"] {
            save(&level, text);
            assert!(watcher.sees_save(), "{text}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn saves_are_seen_after_a_link_is_pointed_elsewhere() {
        let (folder, _, mut watcher) = quiet();
        let top = folder.path().join("top");
        fs::remove_dir_all(&top).unwrap();
        for target in ["first", "second"] {
            let level = folder.path().join(target).join("middle/level.txt");
            save(&level, target);
            std::os::unix::fs::symlink(target, &top).unwrap();
            assert!(watcher.sees_save(), "{target}");
            save(&level, "saved");
            assert!(watcher.sees_save(), "{target}");
            fs::remove_file(&top).unwrap();
        }
    }

    #[test]
    fn a_broken_level_keeps_its_files_and_a_whole_one_drops_those_it_no_longer_names() {
        let (folder, level, mut watcher) = quiet();
        let other = folder.path().join("other.txt");
        watcher.follow(vec![other.clone()], false);
        save(&level, "three");
        assert!(watcher.sees_save());
        watcher.follow(vec![other], true);
        save(&level, "four");
        assert!(!watcher.sees_save());
    }
}
