//! The files that the editor has changed or may change: what they hold now, and what is stored.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::editing::{TextFile, TomlText};
use crate::format::{Bundle, Files};
use crate::rules::Problem;

/// The bytes of a file, or `None` if there is no such file.
pub type Contents = Option<Arc<[u8]>>;

/// The contents of each of several files.
pub type Snapshot = BTreeMap<PathBuf, Contents>;

/// One file that the host should write.
#[derive(Clone, Debug)]
pub struct FileWrite {
    /// Where to write it. Its folder may not exist yet.
    pub path: PathBuf,
    /// What to write, or `None` to delete a file that the editor made and the designer has undone.
    pub contents: Contents,
}

/// Work that hasn't been saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// The level and the game that were open.
    pub(super) subjects: Vec<PathBuf>,
    pub(super) files: BTreeMap<PathBuf, OpenFile>,
}

impl Draft {
    /// The first line of a stored draft, which gives the version of its format.
    const HEADER: &[u8] = b"boxhop draft 1\n";

    /// Returns the bytes to store. It fails if a path isn't Unicode.
    pub fn to_bytes(&self) -> Result<Vec<u8>, String> {
        postcard::to_extend(self, Self::HEADER.to_vec()).map_err(|error| error.to_string())
    }

    /// Reads a stored draft. Returns `None` if it is damaged, or is in a later format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(Self::HEADER)?).ok()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct OpenFile {
    /// What the file held when it was last read or written.
    stored: Contents,
    current: Contents,
    /// Whether another program has saved the file while it had unsaved changes here. It isn't written until the designer
    /// has said which version to keep.
    has_conflict: bool,
}

impl OpenFile {
    fn is_unsaved(&self) -> bool {
        self.current != self.stored
    }
}

/// The open files, each by its [identity](Files::identity_of), over the files that are stored.
pub struct Workspace {
    stored: Files,
    open: BTreeMap<PathBuf, OpenFile>,
    /// Grows whenever anything here changes.
    pub revision: u64,
    /// Tells apart the files of designers who have the same paths, as all do in a browser.
    pub seed: u64,
}

impl Workspace {
    pub fn new(stored: Files, seed: u64) -> Self {
        Self { stored: stored.with_cache(), open: BTreeMap::new(), revision: 0, seed }
    }

    pub fn set_stored(&mut self, files: Bundle) {
        self.stored.bundle = Some(files);
    }

    /// Returns a source that reads the files as they are in the editor.
    pub fn files(&self) -> Files {
        let mut contents = BTreeMap::new();
        for (path, file) in self.open.iter().filter(|(_, file)| file.current.is_some() || file.stored.is_some()) {
            // A file that will be deleted reads as empty until then.
            contents.insert(path.clone(), file.current.clone().unwrap_or_default());
        }
        self.stored.with_unsaved(contents)
    }

    /// Forgets the images, maps and games' settings that have been read, since their files may have changed.
    pub fn clear_cache(&mut self) {
        self.stored = Files { cache: None, ..self.stored.untracked() }.with_cache();
    }

    pub fn identity_of(&self, path: &Path) -> PathBuf {
        self.stored.identity_of(path)
    }

    fn read_stored(&self, path: &Path) -> Result<Contents, Problem> {
        if !self.stored.contains(path) {
            return Ok(None);
        }
        Ok(Some(self.stored.untracked().read_bytes(path)?.into()))
    }

    fn open_file(&mut self, path: &Path) -> Result<&mut OpenFile, Problem> {
        let identity = self.identity_of(path);
        let file = match self.open.remove(&identity) {
            Some(file) => file,
            None => {
                let stored = self.read_stored(path)?;
                OpenFile { current: stored.clone(), stored, has_conflict: false }
            }
        };
        Ok(self.open.entry(identity).or_insert(file))
    }

    /// Returns the text of the file at `path`, which is empty if there is no such file.
    pub fn read(&mut self, path: &Path) -> Result<TextFile, Problem> {
        TextFile::decode(path, self.open_file(path)?.current.as_deref().unwrap_or_default())
    }

    /// Returns whether there is a file at `path`, or will be once the editor's files are saved.
    pub fn has_file(&self, path: &Path) -> bool {
        match self.open.get(&self.identity_of(path)) {
            Some(file) => file.current.is_some(),
            None => self.stored.contains(path),
        }
    }

    pub fn write(&mut self, path: &Path, contents: Contents) -> Result<(), Problem> {
        self.open_file(path)?.current = contents;
        self.revision += 1;
        Ok(())
    }

    /// Replaces the text of the file at `path` with what `change` makes of it. A file that doesn't exist starts empty, and is
    /// made only if it gets some text.
    pub fn edit_text(
        &mut self,
        path: &Path,
        change: impl FnOnce(&str) -> Result<String, Problem>,
    ) -> Result<(), Problem> {
        let mut file = self.read(path)?;
        let new_text = change(file.text()).map_err(|problem| problem.in_file(path.display()))?;
        if new_text == file.text() {
            return Ok(());
        }
        let is_needless = new_text.is_empty() && self.open_file(path)?.stored.is_none();
        file.set_text(new_text);
        self.write(path, (!is_needless).then(|| file.encode().into()))
    }

    pub fn edit_toml(
        &mut self,
        path: &Path,
        change: impl FnOnce(&mut TomlText) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        self.edit_text(path, |text| {
            let mut toml = TomlText(text.into());
            change(&mut toml)?;
            Ok(toml.0)
        })
    }

    pub fn snapshot(&self) -> Snapshot {
        self.open.iter().map(|(path, file)| (path.clone(), file.current.clone())).collect()
    }

    /// Returns each file that differs from the `earlier` snapshot, with its contents then and now.
    pub fn changes_since(&self, earlier: &Snapshot) -> BTreeMap<PathBuf, [Contents; 2]> {
        let mut changes = BTreeMap::new();
        for (path, file) in &self.open {
            let before = earlier.get(path).unwrap_or(&file.stored);
            if *before != file.current {
                changes.insert(path.clone(), [before.clone(), file.current.clone()]);
            }
        }
        changes
    }

    /// Gives each of these open `files` its contents on one `side` of a step.
    pub fn apply(&mut self, files: &BTreeMap<PathBuf, [Contents; 2]>, side: usize) {
        for (path, contents) in files {
            if let Some(file) = self.open.get_mut(path) {
                file.current = contents[side].clone();
            }
        }
        self.revision += 1;
    }

    /// Reads each open file again, and takes in what other programs have saved. A file that has unsaved changes too is
    /// marked as a conflict instead. One that has gone or can't be read stays as it is here.
    pub fn take_in_saves(&mut self) {
        for path in Vec::from_iter(self.open.keys().cloned()) {
            let Ok(stored @ Some(_)) = self.read_stored(&path) else { continue };
            let Some(file) = self.open.get_mut(&path).filter(|file| file.stored != stored) else { continue };
            if !file.is_unsaved() {
                file.current = stored.clone();
            }
            file.stored = stored;
            file.has_conflict = file.is_unsaved();
            self.revision += 1;
        }
    }

    /// Returns a file that both the editor and another program have changed, if there is one.
    pub fn conflict(&self) -> Option<&PathBuf> {
        self.open.iter().find(|(_, file)| file.has_conflict && file.is_unsaved()).map(|(path, _)| path)
    }

    /// Ends the conflict in the file at `path`. Returns the version that is stored, and the editor's.
    pub fn end_conflict(&mut self, path: &Path) -> Result<[Contents; 2], Problem> {
        self.revision += 1;
        let file = self.open_file(path)?;
        file.has_conflict = false;
        Ok([file.stored.clone(), file.current.clone()])
    }

    /// Lists what a save must write. New files come first, so that no stored file ever names one that isn't there.
    pub fn writes(&self) -> Vec<FileWrite> {
        let is_due = |(path, file): &(&PathBuf, &OpenFile)| {
            file.is_unsaved() || (file.current.is_some() && !self.stored.contains(path))
        };
        let mut files: Vec<(&PathBuf, &OpenFile)> = self.open.iter().filter(is_due).collect();
        files.sort_by_key(|(_, file)| (file.current.is_none(), file.stored.is_some()));
        files.into_iter().map(|(path, file)| FileWrite { path: path.clone(), contents: file.current.clone() }).collect()
    }

    pub fn mark_saved(&mut self, write: &FileWrite) {
        if let Some(file) = self.open.get_mut(&write.path) {
            file.stored = write.contents.clone();
            file.has_conflict = false;
        }
        self.revision += 1;
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.open.values().any(OpenFile::is_unsaved)
    }

    pub fn unsaved_paths(&self) -> Vec<PathBuf> {
        self.open.iter().filter(|(_, file)| file.is_unsaved()).map(|(path, _)| path.clone()).collect()
    }

    pub fn is_open(&self, path: &Path) -> bool {
        self.open.contains_key(&self.identity_of(path))
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.open.keys()
    }

    /// Returns the unsaved work on the level and the game at the paths `subjects`.
    pub fn draft(&self, subjects: Vec<PathBuf>) -> Draft {
        let mut files = self.open.clone();
        files.retain(|_, file| file.is_unsaved());
        Draft { subjects, files }
    }

    /// Gives each file of `draft` its unsaved contents. One that has been saved since then is a conflict.
    pub fn restore(&mut self, draft: &Draft) -> Result<(), Problem> {
        for (path, drafted) in &draft.files {
            let file = self.open_file(path)?;
            file.current = drafted.current.clone();
            file.has_conflict = drafted.has_conflict || (file.stored.is_some() && file.stored != drafted.stored);
        }
        self.revision += 1;
        Ok(())
    }
}
