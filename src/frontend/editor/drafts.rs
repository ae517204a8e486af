//! Keeps an editor's unsaved work in the user's data folder, so that it outlasts a crash or a closed window.
//!
//! Each running editor has a draft file of its own, and holds a lock on a file beside it. So two editors never write the
//! same draft, and a draft whose lock is free has been left behind and may be restored.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};
use std::{io, process};

use crate::editor::{Draft, Editor, Event};
use crate::frontend::{FrontendError, SaveFolders, write_atomically};
use crate::rules::Problem;

const EXTENSION: &str = "draft";
/// The pause after each write. At most this much work is lost in a crash.
const PAUSE_BETWEEN_WRITES: Duration = Duration::from_millis(100);

/// Writes the latest draft on a thread of its own. Dropping it waits for that to be done.
pub struct DraftKeeper {
    drafts: Option<Sender<Option<Draft>>>,
    /// It ends with whether a draft was left in the folder, or with the error of its last write.
    thread: Option<JoinHandle<io::Result<bool>>>,
}

/// The place of one editor's draft.
struct DraftFile {
    /// It is `None` if the user has no data folder.
    path: Option<PathBuf>,
    /// It is held from the first write on.
    lock: Option<File>,
}

impl DraftKeeper {
    /// Gives `editor` the latest draft of its level or game that was left behind, if there is one, and keeps its drafts from
    /// now on. Failures are sent to `events`.
    pub fn restore(folders: Option<&SaveFolders>, editor: &mut Editor, events: Sender<Event>) -> Self {
        let folder = folders.map(|folders| folders.data.join("boxhop").join("drafts"));
        let restored = folder.iter().flat_map(|folder| newest_first(folder)).find_map(|path| {
            let draft = Draft::from_bytes(&fs::read(&path).ok()?).filter(|draft| editor.can_restore(draft))?;
            let lock = Some(lock_draft(&path).ok()?);
            // A draft that can't be restored now is left for another time.
            editor.restore(&draft).then_some(DraftFile { path: Some(path), lock })
        });
        let file = restored.unwrap_or_else(|| {
            let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            DraftFile {
                path: folder.map(|folder| folder.join(format!("{}-{}.{EXTENSION}", now.as_millis(), process::id()))),
                lock: None,
            }
        });
        let (sender, drafts) = mpsc::channel();
        Self { drafts: Some(sender), thread: Some(thread::spawn(move || file.write_each(&drafts, &events))) }
    }

    pub fn keep(&self, draft: Option<Draft>) {
        if let Some(drafts) = &self.drafts {
            _ = drafts.send(draft);
        }
    }

    /// Waits for the last draft to be written. Returns whether there is one.
    pub fn finish(&mut self) -> io::Result<bool> {
        self.drafts = None;
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(false))
    }
}

impl Drop for DraftKeeper {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

impl DraftFile {
    fn write_each(mut self, drafts: &Receiver<Option<Draft>>, events: &Sender<Event>) -> io::Result<bool> {
        let mut result = Ok(self.lock.is_some());
        while let Ok(first) = drafts.recv() {
            let draft = drafts.try_iter().last().unwrap_or(first);
            let has_failed_before = result.is_err();
            result = self
                .write(draft.as_ref())
                .map(|()| draft.is_some())
                .map_err(|cause| FrontendError::DraftNotKept(cause).into());
            if let Err(error) = &result
                && !has_failed_before
            {
                _ = events.send(Event::Failed(Problem::new(io::Error::to_string(error))));
            }
            thread::sleep(PAUSE_BETWEEN_WRITES);
        }
        result
    }

    fn write(&mut self, draft: Option<&Draft>) -> io::Result<()> {
        match (draft, &self.path) {
            (Some(_), None) => Err(io::ErrorKind::NotFound.into()),
            (Some(draft), Some(path)) => {
                if self.lock.is_none() {
                    fs::create_dir_all(path.with_file_name(""))?;
                    self.lock = Some(lock_draft(path)?);
                }
                write_atomically(path, &draft.to_bytes().map_err(io::Error::other)?)
            }
            (None, Some(path)) if self.lock.is_some() => {
                fs::remove_file(path)?;
                self.lock = None;
                fs::remove_file(path.with_extension("lock"))
            }
            (None, _) => Ok(()),
        }
    }
}

/// Takes the lock of the draft at `path`. Fails if a running editor holds it.
fn lock_draft(path: &Path) -> io::Result<File> {
    let lock = File::create(path.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

/// Lists the drafts in `folder`.
fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|path| path.extension() == Some(EXTENSION.as_ref())).collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().and_then(|metadata| metadata.modified()).ok()));
    paths
}
